//! The pages of the link and the flash say what the firmware does, and both can grow.

use std::fmt::Debug;

use serde::de::DeserializeOwned;
use sinew_firmware::Flash;
use sinew_firmware::program::{Calibration, Program, RECORD_BYTES_MAX};
use sinew_tests::manual::{hex_blocks, numbered};

use super::*;

const LINK_PAGE: &str = include_str!("../../../docs/link-format.md");

/// A slot of calibration, and a program.
fn worked_flash() -> [Vec<u8>; 2] {
    let [slot, settings] = hex_blocks(include_str!("../../../docs/board-formats.md")).try_into().unwrap();
    [slot, [settings, hex_blocks(include_str!("../../../docs/rig-format.md")).remove(1)].concat()]
}

fn boot(slot: &[u8], program: &[u8]) -> Unit {
    let mut flash = MockFlash::new(&Model::pico());
    flash.bytes_mut()[..slot.len()].copy_from_slice(slot);
    flash.store(Area::Program, program).unwrap();
    Unit::power_up(flash, &upload(SLIDERS, &["outputs.pwm.pin=3"]), Bench::default())
}

#[test]
fn the_worked_frames_get_their_replies() {
    let [body, aim, done, newer, refused] = hex_blocks(LINK_PAGE).try_into().unwrap();
    let message = postcard::to_slice(&Request::Aim(0, 1700), &mut [0; 8]).unwrap().to_vec();
    assert_eq!(body, [&[1, 1], &message[..], &checksum(&body[..6]).to_le_bytes()].concat());
    assert_eq!(aim, frame(&Request::Aim(0, 1700)));
    let mut unit = Unit::armed(SLIDERS, &[]);
    assert_eq!([unit.send(&aim), unit.send(&newer)], [done, refused]);
    unit.wait(1.0);
    unit.assert_at(0, 1700.0, 0.0);
}

/// The name of each kind that there is, by its number.
fn kinds<T: DeserializeOwned + Debug>() -> Vec<(u32, String)> {
    let kind = |number: u8| {
        let value: T = postcard::from_bytes(&[&[number][..], &[0; 64]].concat()).ok()?;
        Some((number.into(), format!("{value:?}").split(['(', ' ']).next()?.to_owned()))
    };
    (0..100).filter_map(kind).filter(|kind| kind.1 != "Unknown").collect()
}

#[test]
fn messages_have_the_numbers_that_the_page_gives() {
    assert_eq!(numbered(LINK_PAGE, "Requests"), kinds::<Request>());
    assert_eq!(numbered(LINK_PAGE, "Replies"), kinds::<Reply>());
    assert_eq!(numbered(LINK_PAGE, "Refusals"), kinds::<Refusal>());
}

#[test]
fn a_host_takes_a_later_boards_longer_status_and_new_refusal() {
    fn heard(message: &impl serde::Serialize) -> Option<Reply> {
        let (mut deframer, mut buffer) = (Deframer::default(), [0; FRAME_BYTES_MAX]);
        link::encode(1, message, &mut buffer).iter().find_map(|&byte| match deframer.push(byte) {
            Heard::Frame(frame) => frame.message,
            _ => None,
        })
    }
    let status = Reply::Status(Unit::armed(SLIDERS, &[]).status());
    assert_eq!(heard(&(&status, "a new value")), Some(status));
    assert_eq!(heard(&(1_u32, 99_u32, "its value")), Some(Reply::Refused(Refusal::Unknown)));
}

#[test]
fn the_longest_status_fits_a_frame() {
    // Every number is at its largest, in the order of the page's table.
    let (short, word) = (u16::MAX, u32::MAX);
    let head = (3_u32, 4_u32, Some(Refusal::SliderRange(i64::MIN, i64::MIN)), true, true, word, Some(word));
    let lists =
        (vec![(short, true, true, word); 32], vec![(short, short, true); 16], Some(([word; 5], vec![word; 16])));
    let status = (head, word, u64::MAX, true, Some((short, word)), [word; 7], lists);
    let (mut deframer, mut buffer) = (Deframer::default(), [0; FRAME_BYTES_MAX]);
    let last = link::encode(1, &status, &mut buffer)
        .iter()
        .map(|&byte| deframer.push(byte))
        .fold(Heard::Outside, |_, last| last);
    let Heard::Frame(link::Frame { message: Some(Reply::Status(status)), .. }) = last else { panic!("{last:?}") };
    assert_eq!((status.channels.len(), status.profile.unwrap().phases.len()), (32, 16));
}

#[test]
fn the_worked_flash_runs_and_is_written_again() {
    let [slot, program] = worked_flash();
    let mut unit = boot(&slot, &program);
    unit.wait(2.0);
    unit.assert_at(0, 1900.0, 0.0);

    let (mut flash, buffer) = (MockFlash::new(&Model::pico()), &mut [0; RECORD_BYTES_MAX]);
    flash.store(Area::Calibration, Calibration::from_bytes(&slot[PAGE..]).unwrap().to_bytes(buffer)).unwrap();
    assert!(flash.bytes().starts_with(&slot));
    assert!(program.starts_with(Program::head(&Program::read_head(&program).unwrap().0, buffer)));
}

#[test]
fn what_a_later_release_stores_is_refused_as_newer() {
    let [mut slot, program] = worked_flash();
    let mut unit = boot(&slot, &program);
    unit.ask(Request::Stop).unwrap();
    let rig_version = Program::read_head(&program).unwrap().1 + 4;
    for (area, sound, at) in
        [(Area::Calibration, &slot[PAGE..], 0), (Area::Program, &program, 0), (Area::Program, &program, rig_version)]
    {
        let mut newer = sound.to_vec();
        newer[at] = 3;
        assert_eq!(unit.store(area, &newer), Err(Refusal::Newer(area)));
    }
    slot[4] = 2;
    let sum = checksum(&slot[..20]);
    slot[20..24].copy_from_slice(&sum.to_le_bytes());
    assert_eq!(boot(&slot, &program).ask(Request::Arm(None)), Err(Refusal::Newer(Area::Calibration)));
}
