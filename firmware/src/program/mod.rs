//! What a board stores: a program, which is a rig and its settings, and the calibration of one unit.

mod blender_range;
mod calibration;
mod check;
mod effect;
mod guard;
mod pinout;
mod record;
mod rule;
mod settings;
mod sounds;

pub use blender_range::BlenderRange;
pub use calibration::{Calibration, Curve, SensorRange};
pub use check::{Flaw, Spot};
pub use effect::{DARK_PIXEL_MILLIAMPS, EFFECTS_MAX, Effect, EffectKind, PIXELS_MAX, Strip};
pub use guard::{Guard, Quantity, Reaction, TAPS_MAX, Tap};
pub use pinout::PinFault;
pub use record::RECORD_BYTES_MAX;
pub use rule::{Cause, PLAYLIST_MAX, Rule};
pub use settings::*;
pub use sounds::{DfPlayer, SoundEntry, Sounds};

use sinew_core::{ImageError, Rig, Simulation};

use crate::store::Area;
use crate::{Board, Model, Refusal};

/// Its own, and a copy for a recording to start from.
const STATES: usize = 2;

/// A checked view of an upload: the settings, the rig image, and any sounds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Program<'a> {
    /// Its clips are the shows, and its outputs the channels and the effects.
    pub rig: Rig<'a>,
    /// How it is wired.
    pub settings: Settings,
    /// Those of its shows.
    pub sounds: Sounds<'a>,
}

/// A bit for each of these pins.
fn mask(pins: impl IntoIterator<Item = u8>) -> u32 {
    pins.into_iter().fold(0, |mask, pin| mask | 1_u32.checked_shl(pin.into()).unwrap_or(0))
}

impl<'a> Program<'a> {
    /// Writes the bytes that go before the rig image.
    pub fn head<'b>(settings: &Settings, buffer: &'b mut [u8; RECORD_BYTES_MAX]) -> &'b [u8] {
        record::write(settings, Area::Program, buffer)
    }

    /// The settings that `bytes` start with, and the offset of the rig image.
    pub fn read_head(bytes: &[u8]) -> Result<(Settings, usize), Refusal> {
        record::read(bytes, Area::Program)
    }

    /// Checks `bytes`, which must be aligned to 4.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Refusal> {
        let (settings, offset) = Self::read_head(bytes)?;
        let (rest, unreadable) = (bytes.get(offset..).unwrap_or_default(), Refusal::Unreadable(Area::Program));
        let length = settings.rig_bytes.map_or(rest.len(), |length| length as usize);
        let (image, sounds) = rest.split_at_checked(length).ok_or(unreadable)?;
        match Rig::from_bytes(image) {
            Ok(rig) if settings.check(rig).is_ok() => {
                let sounds = Sounds::from_bytes(sounds, rig.model().map_or(0, |model| model.clips().len()));
                Ok(Self { rig, settings, sounds: sounds.ok_or(unreadable)? })
            }
            Err(ImageError::Version(_) | ImageError::Revision(_)) => Err(Refusal::Newer(Area::Program)),
            _ => Err(unreadable),
        }
    }

    /// The RAM that it needs: scratch, state, and a copy of the state for a recording to start from.
    pub fn ram_bytes(&self) -> usize {
        crate::memory::needed(self.rig, STATES)
    }

    /// The rig at its first tick in `memory`, and room for a copy of its state.
    pub(crate) fn start<'m>(
        &self,
        board: &mut impl Board,
        memory: &'m mut [u64],
    ) -> Result<(Simulation<'m>, &'m mut [u32]), Refusal>
    where
        'a: 'm,
    {
        if self.settings.needs_lights_or_sound() && !board.has_lights_and_sound() {
            return Err(Refusal::Unequipped);
        }
        crate::memory::start(board, self.rig, STATES, memory)
    }

    /// Checks that `model` has the RAM and the pins for it.
    pub fn fit(&self, model: &Model) -> Result<(), Refusal> {
        let needed = u32::try_from(self.ram_bytes()).unwrap_or(u32::MAX);
        if needed > model.ram_bytes {
            return Err(Refusal::Ram(needed, model.ram_bytes));
        }
        if let Some(preset) = self.settings.preset_on(model) {
            return self.settings.pinout(preset).map(|_| ()).map_err(|_| Refusal::Wiring);
        }
        match self.settings.pins().find(|(.., pin)| *pin >= model.pins) {
            Some((.., pin)) => Err(Refusal::Pin(pin, model.pins)),
            None => Ok(()),
        }
    }

    /// µs from one tick to the next, to the nearest.
    pub fn tick_micros(&self) -> u32 {
        (sinew_core::Fx::from_num(1_000_000) / self.rig.rate_hz()).round().to_num()
    }

    /// The µs of each tick that are left for the simulation, once the outputs are sent and a tenth is kept for hosts.
    pub fn step_budget_micros(&self) -> u32 {
        let (tick, frame) = (u64::from(self.tick_micros()), u64::from(self.settings.frame_micros));
        (tick * 9 / 10).saturating_sub(u64::from(crate::outputs::frame_micros(&self.settings)) * tick / frame) as u32
    }
}
