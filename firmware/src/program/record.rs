//! How settings and calibration are stored: a word of version, a word of length, postcard, and zeros to a multiple of 4.
//!
//! A value may gain fields at its end. A shorter record reads as if zeros followed it, so zeros must encode their defaults.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Refusal;
use crate::store::Area;

/// The most bytes that [`Settings`](super::Settings) or a [`Calibration`](super::Calibration) can take.
pub const RECORD_BYTES_MAX: usize = 3584;

const VERSION: u32 = 2;
const HEADER_BYTES: usize = 8;

/// A calibration has gained no field, so it is written as version 1, which every board reads. That keeps its last zeros.
pub fn write<'a>(value: &impl Serialize, area: Area, buffer: &'a mut [u8; RECORD_BYTES_MAX]) -> &'a [u8] {
    buffer.fill(0);
    let written = postcard::to_slice(value, &mut buffer[HEADER_BYTES..]).unwrap_or_default();
    let (version, length) = match area {
        Area::Calibration => (1, written.len()),
        Area::Program => (VERSION, written.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)),
    };
    buffer[..HEADER_BYTES].copy_from_slice([version, length as u32].map(u32::to_le_bytes).as_flattened());
    &buffer[..HEADER_BYTES + length.next_multiple_of(4)]
}

/// The value that `bytes` start with, and the offset of what follows it.
pub fn read<T: DeserializeOwned>(bytes: &[u8], area: Area) -> Result<(T, usize), Refusal> {
    let word = |index: usize| bytes.as_chunks().0.get(index).map(|word| u32::from_le_bytes(*word));
    let value = || {
        let (record, mut padded) = (bytes.get(HEADER_BYTES..)?.get(..word(1)? as usize)?, [0; RECORD_BYTES_MAX]);
        padded.get_mut(..record.len())?.copy_from_slice(record);
        let (value, rest) = postcard::take_from_bytes(&padded).ok()?;
        Some((value, record.len(), RECORD_BYTES_MAX - rest.len()))
    };
    match word(0) {
        Some(1..=VERSION) => match value().ok_or(Refusal::Unreadable(area))? {
            (_, length, read) if read < length => Err(Refusal::Newer(area)),
            (value, length, _) => Ok((value, HEADER_BYTES + length.next_multiple_of(4))),
        },
        // Bytes that are no record at all seldom start with so small a number.
        Some(version) if version > VERSION && version < 256 => Err(Refusal::Newer(area)),
        _ => Err(Refusal::Unreadable(area)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shorter_record_gets_defaults_and_a_longer_one_is_newer() {
        let mut buffer = [0; RECORD_BYTES_MAX];
        let bytes = write(&(300_u32, true, 0_u8), Area::Program, &mut buffer);
        assert_eq!(read(bytes, Area::Program), Ok(((300_u32, true, None::<u16>, 0_u8), 12)));
        assert_eq!(read::<u32>(bytes, Area::Program), Err(Refusal::Newer(Area::Program)));
    }
}
