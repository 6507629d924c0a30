//! An animatronic controller and a force-feedback glove, for any board with `embedded-hal`.
//!
//! A port implements [`Board`] and [`Flash`] and calls [`run`]. The rig, its shows, its wiring and its calibration all
//! come over the serial link, so one image serves every figure. `docs/boards.md` is the user's manual, and
//! `docs/porting.md` the porter's.
//!
//! ```text
//! each tick:   outputs -> relays, LEDs, pixels
//!              host, sensors, triggers -> commands -> sound, and Simulation::step -> outputs
//! each frame:  outputs -> calibration -> safety gate -> PWM, PCA9685, servo bus
//! ```
//!
//! Only what this documentation shows is public. Hidden items are shared with the same version of the harness's crates, and may
//! change; the bytes of the link and of the flash do not.

#![no_std]

#[cfg(test)]
extern crate std;

/// Logs over defmt, if that feature is on.
macro_rules! log {
    ($level:ident, $text:literal $(, $value:expr)*) => {{
        #[cfg(feature = "defmt")]
        defmt::$level!($text $(, $value)*);
        #[cfg(not(feature = "defmt"))]
        let _ = ($(&$value),*);
    }};
}

mod board;
mod controller;
mod effects;
mod inputs;
#[doc(hidden)]
pub mod link;
mod memory;
mod outputs;
mod preset;
#[doc(hidden)]
pub mod program;
mod protocols;
mod refusal;
mod safety;
mod selftest;
mod service;
mod sound;
#[doc(hidden)]
pub mod store;
mod supply;
mod trial;

pub use board::{Board, Flash, HostPort, Model, PowerOff, Serial, Speaker, SpeakerPins, Wiring};
#[doc(hidden)]
pub use effects::{Relay, brightest_pixels};
#[doc(hidden)]
pub use inputs::{SHOW_MASKS, show_layers};
pub use outputs::end_pca9685_pulses;
#[doc(hidden)]
pub use outputs::{ALL_CALL as PCA9685_ALL_CALL, survey};
#[doc(hidden)]
pub use preset::{FIRST_ANALOG_PIN, Job, JobPins, PIO_SERVOS_MAX, Preset};
#[doc(hidden)]
pub use protocols::curve as bottango_curve;
#[doc(hidden)]
pub use refusal::Refusal;
#[doc(hidden)]
pub use sound::{DFPLAYER_PLAY, adpcm};
pub use store::{PAGE, SECTOR};

use service::Shell;

/// A pulse width in µs, or a bus servo's position in its own counts.
type Position = sinew_core::fixed::types::I20F12;

/// The checksum of frames and of flash: the CRC-32 of zip and Ethernet.
#[doc(hidden)]
pub fn checksum(bytes: &[u8]) -> u32 {
    static CRC: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);
    CRC.checksum(bytes)
}

/// Runs the firmware. `memory` is the [`Model::ram_bytes`] that a rig may use. It returns only if
/// [`Board::wait`] says so.
pub fn run(board: &mut impl Board, flash: &mut impl Flash, memory: &mut [u64]) -> PowerOff {
    let mut shell = Shell::new(board);
    loop {
        // The controller reads the rig in place, so it must end before the flash can change.
        let errand = controller::run(board, &mut shell, flash.bytes(), memory);
        if let Err(off) = errand.and_then(|errand| service::serve(board, &mut shell, flash, memory, errand)) {
            return off;
        }
    }
}
