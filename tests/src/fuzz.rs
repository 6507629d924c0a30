//! Seeded damage to bytes, and the mending of checksums that lets it reach what lies behind them.
//!
//! `SINEW_FUZZ_SEED` and `SINEW_FUZZ_CASES` replace the seed and the number of cases of every test that uses this.

use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use sinew_core::{Rig, hash_state};

use crate::random::Random;

fn setting(name: &str) -> Option<u64> {
    let text = std::env::var(name).ok()?;
    Some(text.parse().unwrap_or_else(|_| panic!("{name} is {text:?}; give a whole number")))
}

/// The first seed, and how many cases to run.
pub fn plan(usual_cases: u64) -> (u64, u64) {
    (setting("SINEW_FUZZ_SEED").unwrap_or(0), setting("SINEW_FUZZ_CASES").unwrap_or(usual_cases))
}

/// Runs cases that each have a seed of their own, and names the seeds of those that panic. A case gives whether its input
/// was accepted, and a fifth of them must be, or the checks at the door would be all that is tested.
pub fn run(usual_cases: u64, mut case: impl FnMut(&mut Random) -> bool) {
    let ((first, cases), mut accepted) = (plan(usual_cases), 0);
    let seeds = (0..cases).map(|index| first.wrapping_add(index));
    try_each(seeds, |seed| accepted += u64::from(case(&mut Random(seed))));
    assert!(cases < 100 || accepted >= cases / 5, "only {accepted} of {cases} cases were accepted");
}

/// Fails with the seeds whose case panics or hangs.
pub fn try_each(seeds: impl Iterator<Item = u64>, mut case: impl FnMut(u64)) {
    let (begun, watched) = channel();
    std::thread::spawn(move || end_a_hang(&watched));
    let fails = |&seed: &u64| {
        _ = begun.send(seed);
        catch_unwind(AssertUnwindSafe(|| case(seed))).is_err()
    };
    let failed: Vec<u64> = seeds.filter(fails).take(20).collect();
    assert!(failed.is_empty(), "run again with SINEW_FUZZ_CASES=1 and a SINEW_FUZZ_SEED of {failed:?}");
}

/// A case that never ends cannot be stopped, so the whole process is.
fn end_a_hang(seeds: &Receiver<u64>) {
    let Ok(mut seed) = seeds.recv() else { return };
    loop {
        match seeds.recv_timeout(Duration::from_secs(60)) {
            Ok(next) => seed = next,
            Err(RecvTimeoutError::Disconnected) => return,
            Err(RecvTimeoutError::Timeout) => {
                // Past the test runner's capture, which would lose it.
                _ = writeln!(std::io::stderr(), "a case hangs; run it with SINEW_FUZZ_CASES=1 SINEW_FUZZ_SEED={seed}");
                std::process::exit(1);
            }
        }
    }
}

/// Changes one word, or two that lie together, in a way that often makes a nearly sound index, count or number.
pub fn spoil(random: &mut Random, words: &mut [u32]) {
    if words.is_empty() {
        return;
    }
    let at = random.below(words.len());
    let (old, other, any) = (words[at], words[random.below(words.len())], random.word() as u32);
    let ends = [0, u32::MAX, 1 << 31, u32::MAX >> 1];
    let near = [old.wrapping_add(1), old.wrapping_sub(1), old ^ 1 << (any % 32), old.wrapping_neg()];
    let far = [any % 8, any % 64, any >> (any % 32), any, other];
    let kind = random.below(3);
    words[at] = random.pick([&ends[..], &near, &far][kind]);
    if let Some(high) = words.get_mut(at + 1).filter(|_| random.chance(0.1)) {
        *high = random.pick(&ends);
    }
}

/// Changes, adds or removes a byte, or cuts the bytes short.
pub fn spoil_bytes(random: &mut Random, bytes: &mut Vec<u8>) {
    if bytes.is_empty() {
        return;
    }
    let (at, any) = (random.below(bytes.len()), random.word() as u8);
    match random.below(10) {
        0 => bytes.truncate(at),
        1 => bytes.insert(at, any),
        2 => _ = bytes.remove(at),
        3..6 => bytes[at] ^= 1 << (any % 8),
        _ => bytes[at] = random.pick(&[0, 1, 31, 0x7F, 0xFF, any]),
    }
}

/// The little-endian words of `bytes`.
pub fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect()
}

/// The reverse of [`words`].
pub fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Mends the checksum of a rig image, and of the images of its kinds.
pub fn seal_image(image: &mut [u32]) {
    let magic = u32::from_le_bytes(Rig::MAGIC);
    for start in (0..image.len().saturating_sub(5)).rev() {
        if image[start] == magic {
            let end = start.saturating_add(image[start + 2] as usize).clamp(start + 5, image.len());
            let checksum = hash_state(&image[start + 5..end]);
            (image[start + 3], image[start + 4]) = (checksum as u32, (checksum >> 32) as u32);
        }
    }
}

/// Makes up to `changes` changes to a rig image. Each is kept if the image still loads, and the last may be even if not.
pub fn spoil_image(random: &mut Random, image: &mut Vec<u32>, changes: usize) {
    for left in (0..changes).rev() {
        let mut changed = image.clone();
        // The counts come first.
        let reach = if random.chance(0.15) { changed.len().min(48) } else { changed.len() };
        spoil(random, &mut changed[..reach]);
        seal_image(&mut changed);
        if left == 0 || Rig::from_bytes(bytemuck::cast_slice(&changed)).is_ok() {
            *image = changed;
        }
    }
}
