//! How settings and calibration are stored: a word of version, a word of length, postcard, and zeros to a multiple of 4.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Refusal;
use crate::store::Area;

/// The most bytes that [`Settings`](super::Settings) or a [`Calibration`](super::Calibration) can take.
pub const RECORD_BYTES_MAX: usize = 2048;

const VERSION: u32 = 1;
const HEADER_BYTES: usize = 8;

pub fn write<'a>(value: &impl Serialize, buffer: &'a mut [u8; RECORD_BYTES_MAX]) -> &'a [u8] {
    buffer.fill(0);
    let length = postcard::to_slice(value, &mut buffer[HEADER_BYTES..]).map_or(0, |bytes| bytes.len());
    buffer[..HEADER_BYTES].copy_from_slice([VERSION, length as u32].map(u32::to_le_bytes).as_flattened());
    &buffer[..HEADER_BYTES + length.next_multiple_of(4)]
}

/// The value that `bytes` start with, and the offset of what follows it.
pub fn read<T: DeserializeOwned>(bytes: &[u8], area: Area) -> Result<(T, usize), Refusal> {
    let word = |index: usize| bytes.as_chunks().0.get(index).map(|word| u32::from_le_bytes(*word));
    let value = || {
        let record = bytes.get(HEADER_BYTES..)?.get(..word(1)? as usize)?;
        let (value, []) = postcard::take_from_bytes(record).ok()? else { return None };
        Some((value, HEADER_BYTES + record.len().next_multiple_of(4)))
    };
    match word(0) {
        Some(VERSION) => value().ok_or(Refusal::Unreadable(area)),
        // Bytes that are no record at all seldom start with so small a number.
        Some(2..256) => Err(Refusal::Newer(area)),
        _ => Err(Refusal::Unreadable(area)),
    }
}
