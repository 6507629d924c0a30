//! Where sound comes out, and the sounds that follow a program's rig.
//!
//! ```text
//! | for each clip: its first block, its samples, its DFPlayer track | blocks ... |
//! ```

use serde::{Deserialize, Serialize};

use crate::Speaker;
use crate::sound::adpcm::{BLOCK_BYTES, BLOCK_SAMPLES};

/// A DFPlayer Mini. The flash holds this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DfPlayer {
    /// The general pin that goes to its RX.
    pub pin: u8,
    /// Up to [`Self::VOLUME_MAX`].
    pub volume: u8,
}

impl DfPlayer {
    /// Its loudest.
    pub const VOLUME_MAX: u8 = 30;
}

/// What one clip plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SoundEntry {
    /// Its place among all the blocks.
    pub first_block: u32,
    /// At the [`Speaker`]'s rate, or 0 for none.
    pub samples: u32,
    /// On the DFPlayer's card, or 0 for none.
    pub track: u32,
}

impl SoundEntry {
    /// As it is stored.
    pub fn to_bytes(self) -> [[u8; 4]; 3] {
        [self.first_block, self.samples, self.track].map(u32::to_le_bytes)
    }
}

/// The sounds of a program.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sounds<'a> {
    entries: &'a [[[u8; 4]; 3]],
    blocks: &'a [[u8; BLOCK_BYTES]],
}

impl<'a> Sounds<'a> {
    /// `None` unless each of so many clips has its entry, and each entry its blocks. With no bytes, no clip has a sound.
    pub(super) fn from_bytes(bytes: &'a [u8], clips: usize) -> Option<Self> {
        if bytes.is_empty() {
            return Some(Self::default());
        }
        let (entries, blocks) = bytes.split_at_checked(clips.checked_mul(size_of::<[u32; 3]>())?)?;
        let sounds = Self { entries: entries.as_chunks().0.as_chunks().0, blocks: blocks.as_chunks().0 };
        let is_whole = |entry: SoundEntry| {
            let end = u64::from(entry.first_block) + u64::from(entry.samples.div_ceil(BLOCK_SAMPLES as u32));
            end <= sounds.blocks.len() as u64
        };
        (0..clips).map(|clip| sounds.entry(clip)).all(is_whole).then_some(sounds)
    }

    /// That of the clip at this place.
    pub fn entry(&self, clip: usize) -> SoundEntry {
        let [first_block, samples, track] =
            self.entries.get(clip).map_or([0; 3], |words| words.map(u32::from_le_bytes));
        SoundEntry { first_block, samples, track }
    }

    /// Those of every sound.
    pub fn blocks(&self) -> &'a [[u8; BLOCK_BYTES]] {
        self.blocks
    }
}

impl Speaker {
    /// The rates that divide a Pico's clocks exactly, and that a MAX98357A takes.
    #[doc(hidden)]
    pub const SAMPLE_RATES: [u32; 3] = [8000, 16_000, 32_000];

    /// The time of one sample.
    pub(crate) fn sample_nanos(self) -> u32 {
        1_000_000_000 / self.sample_rate
    }
}
