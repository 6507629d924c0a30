//! Recordings on disk: reading them, and explaining where a replay or another recording differs.

mod diff;

use std::fs::File;
use std::io::{self, Read};
use std::ops::RangeInclusive;
use std::path::Path;

use sinew_asset::check_memory;
use sinew_core::trace::{Recording, Replay, TraceError};
use sinew_core::{Place, Rig, Simulation};
use sinew_model::Error;

use crate::csv::seconds;

pub use diff::diff;

/// The bytes of a recording, aligned so that they can be read in place.
pub struct RecordingFile {
    name: String,
    words: Vec<u32>,
    length: usize,
}

impl RecordingFile {
    /// Reads the file at `path`, without checking it.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let name = path.display().to_string();
        match read_if_recording(path) {
            Ok(bytes) => Ok(Self::from_bytes(&name, &bytes)),
            Err(error) => Err(Error::new(name, format!("cannot be read: {error}; check the path"))),
        }
    }

    /// Copies `bytes`. Messages call them `name`.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Self {
        let mut words = vec![0; bytes.len().div_ceil(size_of::<u32>())];
        bytemuck::cast_slice_mut(&mut words)[..bytes.len()].copy_from_slice(bytes);
        Self { name: name.to_owned(), words, length: bytes.len() }
    }

    /// As they are stored.
    #[doc(hidden)]
    pub fn bytes(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.words)[..self.length]
    }

    /// Checks the bytes. The error names the place at which they are cut or damaged.
    pub fn open(&self) -> Result<Opened<'_>, Error> {
        self.salvage().and_then(|(opened, fault)| fault.map_or(Ok(opened), Err))
    }

    /// The whole ticks before the place at which the bytes are cut or damaged, and the error that names that place.
    pub fn salvage(&self) -> Result<(Opened<'_>, Option<Error>), Error> {
        let named = |error: TraceError| Error::new(self.name.as_str(), error.to_string());
        let (recording, fault) = Recording::salvage(self.bytes()).map_err(named)?;
        // A few bytes of runs can stand for a state of any size.
        check_memory(recording.rig()).map_err(|refusal| Error::new(self.name.as_str(), refusal.problem))?;
        Ok((Opened { name: &self.name, recording }, fault.map(named)))
    }
}

/// Stops after the first bytes if they show some other kind of file, which may be huge or endless.
fn read_if_recording(path: &Path) -> io::Result<Vec<u8>> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    file.by_ref().take(Recording::MAGIC.len() as u64).read_to_end(&mut bytes)?;
    if bytes == Recording::MAGIC {
        file.read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// A sound recording, and what messages call it.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Opened<'a> {
    /// Its file.
    pub name: &'a str,
    /// What it holds.
    pub recording: Recording<'a>,
}

/// The outcome of a replay.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Every tick matched. This is the hash of the last state.
    Matches(u64),
    /// One did not. This names it and, where a snapshot allows, the body or joint and the field.
    Mismatch(String),
}

impl<'a> Opened<'a> {
    /// A replay at tick 0.
    pub fn replay(&self) -> Result<Replay<'a>, Error> {
        Replay::new(&self.recording, Simulation::new(self.recording.rig()))
            .map_err(|error| Error::new(self.name, format!("tick 0: the first state cannot be used: {error}")))
    }

    /// The simulation's ticks at the first state and at the last. The first is 0 unless the recording began in mid-run.
    pub fn span(&self) -> Result<RangeInclusive<u32>, Error> {
        let first = self.replay()?.simulation().tick();
        Ok(first..=first.saturating_add(self.recording.tick_count()))
    }

    /// Replays every tick, and calls `on_tick` with the count of those that have matched.
    pub fn verify(&self, on_tick: impl FnMut(u32)) -> Result<Verdict, Error> {
        self.verify_from(0, on_tick)
    }

    /// The same, from the last snapshot that is not after tick `from` of the simulation.
    pub fn verify_from(&self, from: u32, mut on_tick: impl FnMut(u32)) -> Result<Verdict, Error> {
        let (rig, mut replay) = (self.recording.rig(), self.replay()?);
        let first = replay.simulation().tick();
        let mut outcome = Some(replay.seek(from.saturating_sub(first)));
        while outcome == Some(Ok(())) {
            on_tick(replay.position());
            outcome = replay.step();
        }
        let Some(Err(mismatch)) = outcome else { return Ok(Verdict::Matches(replay.simulation().hash())) };
        let cause = match replay.evidence() {
            Some(evidence) => {
                let recorded: Vec<u32> = evidence.snapshot.words().collect();
                let states = [&recorded[..], replay.simulation().state()];
                let [recorded, replayed] = distinguish(states.map(|state| (rig, evidence.word, state)));
                let (tick, field) = (first.saturating_add(evidence.tick), word_name(rig, evidence.word));
                format!("in the snapshot of tick {tick}, {field} is {recorded}, and the replay has {replayed}")
            }
            None => "no field can be named, as the next snapshot does not differ".to_owned(),
        };
        let (tick, recorded, replayed) = (first.saturating_add(mismatch.tick), mismatch.recorded, mismatch.replayed);
        Ok(Verdict::Mismatch(format!(
            "mismatch at {}: recorded hash {recorded:016x}, replayed {replayed:016x}; {cause}",
            moment(rig, tick)
        )))
    }
}

/// A tick and its time, as in "tick 30 (0.500 s)".
#[doc(hidden)]
pub fn moment(rig: Rig<'_>, tick: u32) -> String {
    format!("tick {tick} ({:.3} s)", seconds(rig, tick))
}

fn place_name(rig: Rig<'_>, place: Place) -> String {
    let model = rig.model();
    let named = |noun: &str, name: Option<&str>| format!("{noun} {:?}", name.unwrap_or_default());
    match place {
        Place::Body(id) => format!("body {:?}", rig.body_name(id)),
        Place::Joint(id) => format!("joint {:?}", rig.joint_name(id)),
        Place::Rod(index) => format!("rod {index}"),
        Place::Gear(index) => format!("gear {index}"),
        Place::Model => "the model".to_owned(),
        Place::Layer(index) => format!("layer {index}"),
        Place::Bone(id) => named("bone", model.map(|model| model.bone_name(id))),
        Place::Morph(id) => named("morph", model.map(|model| model.morph_name(id))),
        Place::Slider(id) => named("slider", model.map(|model| model.slider_name(id))),
        Place::Control(id) => named("control", model.and_then(|model| Some(model.bone_name(model.control(id)?.bone)))),
        Place::Clip(id) => named("clip", model.map(|model| model.clip_name(id))),
        Place::Mask(id) => named("mask", model.map(|model| model.mask_name(id))),
        Place::Output(id) => named("output", Some(rig.output_name(id))),
        Place::Kind(id) => named("kind", Some(rig.kind_name(id))),
        _ => "the rig".to_owned(),
    }
}

/// What a word of the state belongs to, as in `body "shin", position[1]` or `instance 2 of "crate", body "lid", …`.
fn word_name(rig: Rig<'_>, word: usize) -> String {
    let Some(field) = rig.state_field(word) else { return format!("word {word} of the state") };
    let owner = match field.instance {
        None => place_name(rig, field.place),
        Some((kind, slot)) => {
            let part = rig
                .kind(kind)
                .filter(|_| field.place != Place::Rig)
                .map(|rig| format!(", {}", place_name(rig, field.place)));
            format!("instance {slot} of {:?}{}", rig.kind_name(kind), part.unwrap_or_default())
        }
    };
    format!("{owner}, {field}")
}

/// The values of the fields that hold two words, each given with its rig and state. If they print alike, the bits of
/// the words are added.
fn distinguish(words: [(Rig<'_>, usize, &[u32]); 2]) -> [String; 2] {
    let value = |(rig, word, state): (Rig<'_>, usize, &[u32])| match (rig.state_field(word), state.get(word)) {
        (Some(field), Some(bits)) if field.name == "vertex_hash" => format!("{bits:08x}"),
        (field, _) => field.map_or_else(String::new, |field| field.value(state).to_string()),
    };
    let alike = value(words[0]) == value(words[1]);
    words.map(|one @ (_, word, state)| match state.get(word) {
        Some(bits) if alike => format!("{} (word {bits:#010x})", value(one)),
        _ => value(one),
    })
}
