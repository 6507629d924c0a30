//! Two slots of flash for each kind of content, so that a power cut leaves the old or the new.
//!
//! ```text
//! | calibration 0 | calibration 1 | program 0 ... | program 1 ... |      slot: | header, seal | content ... |
//! ```
//!
//! An upload fills the slot that is not in use. Its header is the one write that makes it count. The seal follows, and
//! tells a slot that was once sound from one that was never finished. Last, the old slot is erased, so that damage to
//! the new one cannot bring it back unnoticed. `docs/board-formats.md` gives the bytes.

use core::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{Flash, Refusal, checksum};

/// The bytes that are programmed at once.
pub const PAGE: usize = 256;
/// The bytes that are erased at once.
pub const SECTOR: usize = 4096;

const MAGIC: u32 = u32::from_le_bytes(*b"SNWF");
const VERSION: u32 = 1;
const SEAL: Range<usize> = 32..36;

/// A kind of content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Area {
    /// A [`Program`](crate::program::Program).
    Program,
    /// A [`Calibration`](crate::program::Calibration).
    Calibration,
}

fn slots(flash_bytes: usize, area: Area) -> [Range<usize>; 2] {
    let (start, size) = match area {
        Area::Calibration => (0, SECTOR),
        Area::Program => (2 * SECTOR, (flash_bytes / SECTOR).saturating_sub(2) / 2 * SECTOR),
    };
    [start..start + size, start + size..start + 2 * size]
}

pub(crate) fn capacity(flash_bytes: usize, area: Area) -> usize {
    slots(flash_bytes, area)[0].len().saturating_sub(PAGE)
}

/// What a sound slot holds.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Stored<'a> {
    /// As it was uploaded.
    pub bytes: &'a [u8],
    /// The [`checksum`] of those bytes.
    pub checksum: u32,
    slot: usize,
    sequence: u32,
    version: u32,
}

/// The content of `area`, or `None` if no upload to it was ever finished.
pub fn read(flash: &[u8], area: Area) -> Result<Option<Stored<'_>>, Refusal> {
    let is_sealed = |slot: &Range<usize>| flash.get(slot.start..).and_then(|slot| slot.get(SEAL)) == Some(&[0; 4]);
    match newest(flash, area) {
        Some(stored) if stored.version > VERSION => Err(Refusal::Newer(area)),
        Some(stored) if stored.version != VERSION => Err(Refusal::Unreadable(area)),
        None if slots(flash.len(), area).iter().any(is_sealed) => Err(Refusal::Damaged(area)),
        stored => Ok(stored),
    }
}

fn newest(flash: &[u8], area: Area) -> Option<Stored<'_>> {
    let sound = |(slot, range): (usize, Range<usize>)| {
        let (page, content) = flash.get(range)?.split_at_checked(PAGE)?;
        let words: [u32; 6] = core::array::from_fn(|index| u32::from_le_bytes(page.as_chunks().0[index]));
        let [MAGIC, version, sequence, length, sum, header_sum] = words else { return None };
        let bytes = content.get(..length as usize)?;
        let is_sound = checksum(&page[..20]) == header_sum && checksum(bytes) == sum;
        is_sound.then_some(Stored { bytes, checksum: sum, slot, sequence, version })
    };
    slots(flash.len(), area).into_iter().enumerate().filter_map(sound).max_by_key(|stored| stored.sequence)
}

/// An upload under way. Dropping it changes nothing that [`read`] gives.
#[derive(Debug)]
pub struct Writer {
    /// Where the slot that it fills starts, and the other.
    start: usize,
    other: usize,
    sequence: u32,
    length: usize,
    written: usize,
}

impl Writer {
    /// Makes room for `length` bytes.
    pub fn begin(flash: &mut impl Flash, area: Area, length: u32) -> Result<Self, Refusal> {
        let room = capacity(flash.bytes().len(), area) as u32;
        if length > room {
            return Err(Refusal::Flash(length, room));
        }
        let (old, sequence) = newest(flash.bytes(), area).map_or((1, 0), |old| (old.slot, old.sequence));
        let starts = slots(flash.bytes().len(), area).map(|slot| slot.start);
        let (start, other) = (starts[1 - old], starts[old]);
        flash.erase(start);
        Ok(Self { start, other, sequence: sequence.wrapping_add(1), length: length as usize, written: 0 })
    }

    /// Stores the next [`PAGE`] bytes, or the last few. A page that comes twice is stored once.
    pub fn write(&mut self, flash: &mut impl Flash, offset: usize, bytes: &[u8]) -> Result<(), Refusal> {
        if offset < self.written {
            return Ok(());
        }
        if offset > self.written || bytes.is_empty() || bytes.len() != PAGE.min(self.length - offset) {
            return Err(Refusal::OutOfTurn);
        }
        let place = self.start + PAGE + offset;
        if place.is_multiple_of(SECTOR) {
            flash.erase(place);
        }
        let mut page = [0xFF; PAGE];
        page[..bytes.len()].copy_from_slice(bytes);
        flash.program(place, &page);
        self.written += bytes.len();
        Ok(())
    }

    /// The content as the flash holds it, if it is whole and has the checksum `sum`.
    pub fn read_back<'a>(&self, flash: &'a [u8], sum: u32) -> Result<&'a [u8], Refusal> {
        if self.written != self.length {
            return Err(Refusal::OutOfTurn);
        }
        let bytes = &flash[self.start + PAGE..][..self.length];
        if checksum(bytes) == sum { Ok(bytes) } else { Err(Refusal::WriteFailed) }
    }

    /// Makes the content count. `sum` is one that [`read_back`](Self::read_back) has accepted.
    pub fn commit(self, flash: &mut impl Flash, sum: u32) -> Result<(), Refusal> {
        let mut page = [0xFF; PAGE];
        let words = [MAGIC, VERSION, self.sequence, self.length as u32, sum].map(u32::to_le_bytes);
        page[..20].copy_from_slice(words.as_flattened());
        page[20..24].copy_from_slice(&checksum(words.as_flattened()).to_le_bytes());
        flash.program(self.start, &page);
        if flash.bytes()[self.start..][..PAGE] != page {
            return Err(Refusal::WriteFailed);
        }
        page[SEAL].fill(0);
        flash.program(self.start, &page);
        flash.erase(self.other);
        Ok(())
    }
}
