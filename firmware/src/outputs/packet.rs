//! The packets of the two servo buses.
//!
//! ```text
//! Dynamixel 2.0:  FF FF FD 00  id  length:2  instruction  parameters  crc:2     FF FF FD in the body gains an FD
//! Feetech STS:    FF FF        id  length    instruction  parameters  sum
//! ```
//!
//! In an answer, a Dynamixel's instruction is 55 and then an error byte, and a Feetech servo's is an error byte.

use crc::{CRC_16_UMTS, Crc};
use heapless::Vec;

use crate::program::BusKind;

/// Room for a position to each of 32 Dynamixels, stuffed throughout.
pub type Packet = Vec<u8, 256>;

const BROADCAST: u8 = 0xFE;
const READ: u8 = 0x02;
const REBOOT: u8 = 0x08;
const SYNC_WRITE: u8 = 0x83;
const DYNAMIXEL_HEADER: [u8; 4] = [0xFF, 0xFF, 0xFD, 0x00];
const DYNAMIXEL_STATUS: u8 = 0x55;
static DYNAMIXEL_CRC: Crc<u16> = Crc::<u16>::new(&CRC_16_UMTS);

/// The address of one or more registers, and their size in bytes.
pub type Span = [u8; 2];

/// What a servo says to a read.
#[derive(Debug, PartialEq)]
pub struct Answer {
    pub error: u8,
    /// Zeros follow what was read. With no more than this, an answer fits a UART's FIFO of 32 bytes.
    pub data: [u8; 12],
}

/// Writes one register of several servos, none of which answers.
pub fn sync_write(kind: BusKind, span: Span, values: impl Iterator<Item = (u8, u32)>) -> Packet {
    let data =
        values.flat_map(|(id, value)| [id].into_iter().chain(value.to_le_bytes().into_iter().take(span[1].into())));
    packet(kind, BROADCAST, SYNC_WRITE, &span, data)
}

pub fn read(kind: BusKind, id: u8, span: Span) -> Packet {
    packet(kind, id, READ, &span, core::iter::empty())
}

/// Only a Dynamixel has this instruction. It answers with no data.
pub fn reboot(id: u8) -> Packet {
    packet(BusKind::Dynamixel, id, REBOOT, &[], core::iter::empty())
}

/// The length of a read, or of a sync write with this much data.
pub fn request_bytes(kind: BusKind, data: usize) -> usize {
    data + if kind == BusKind::Dynamixel { 14 } else { 8 }
}

/// The length of an answer with this much data, before any stuffing.
pub fn answer_bytes(kind: BusKind, data: usize) -> usize {
    data + if kind == BusKind::Dynamixel { 11 } else { 6 }
}

fn packet(kind: BusKind, id: u8, instruction: u8, span: &[u8], data: impl Iterator<Item = u8>) -> Packet {
    let mut packet = Packet::new();
    match kind {
        BusKind::Dynamixel => {
            packet.extend(DYNAMIXEL_HEADER.into_iter().chain([id, 0, 0, instruction]));
            for byte in span.iter().flat_map(|&low| [low, 0]).chain(data) {
                packet.extend([byte]);
                if packet.ends_with(&DYNAMIXEL_HEADER[..3]) {
                    packet.extend([0xFD]);
                }
            }
            packet[5] = (packet.len() - 5) as u8;
            packet.extend(DYNAMIXEL_CRC.checksum(&packet).to_le_bytes());
        }
        BusKind::Feetech => {
            packet.extend([0xFF, 0xFF, id, 0, instruction].into_iter().chain(span.iter().copied()).chain(data));
            packet[3] = (packet.len() - 3) as u8;
            packet.extend([feetech_sum(&packet[2..])]);
        }
    }
    packet
}

fn feetech_sum(bytes: &[u8]) -> u8 {
    !bytes.iter().fold(0_u8, |sum, byte| sum.wrapping_add(*byte))
}

/// The answer of servo `id` with `size` bytes of data, wherever it is in `heard`. The echo of a Feetech read has the form
/// of an answer with 2 bytes, so no such read is made.
pub fn find_answer(kind: BusKind, id: u8, size: usize, heard: &[u8]) -> Option<Answer> {
    (0..heard.len()).find_map(|start| {
        let (error, data) = match (kind, &heard[start..]) {
            (BusKind::Dynamixel, bytes @ &[0xFF, 0xFF, 0xFD, 0, from, length, 0, DYNAMIXEL_STATUS, error, ..]) => {
                let (body, crc) = bytes.get(..7 + usize::from(length))?.split_last_chunk()?;
                let is_sound = from == id && *crc == DYNAMIXEL_CRC.checksum(body).to_le_bytes();
                (error, body.get(9..).filter(|_| is_sound)?)
            }
            (BusKind::Feetech, bytes @ &[0xFF, 0xFF, from, length, error, ..]) => {
                let (sum, body) = bytes.get(2..4 + usize::from(length))?.split_last()?;
                (error, body.get(3..).filter(|_| from == id && *sum == feetech_sum(body))?)
            }
            _ => return None,
        };
        let is_stuffing = |at: usize| kind == BusKind::Dynamixel && data[..at].ends_with(&DYNAMIXEL_HEADER[..3]);
        let (mut answer, mut count) = (Answer { error, data: [0; 12] }, 0);
        for at in (0..data.len()).filter(|&at| !is_stuffing(at)) {
            *answer.data.get_mut(count)? = data[at];
            count += 1;
        }
        (count == size).then_some(answer)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::BusKind::{Dynamixel, Feetech};
    use super::*;

    fn bytes(hex: &str) -> std::vec::Vec<u8> {
        hex.split(' ').map(|byte| u8::from_str_radix(byte, 16).unwrap()).collect()
    }

    fn answer(error: u8, read: &[u8]) -> Option<Answer> {
        Some(Answer { error, data: core::array::from_fn(|at| read.get(at).copied().unwrap_or(0)) })
    }

    /// The makers' SDKs built these bytes.
    #[test]
    fn packets_are_the_makers() {
        let goals = |kind, span| sync_write(kind, span, [(1, 2048), (2, 1024)].into_iter());
        assert_eq!(
            goals(Dynamixel, [116, 4])[..],
            bytes("FF FF FD 00 FE 11 00 83 74 00 04 00 01 00 08 00 00 02 00 04 00 00 98 4C")
        );
        assert_eq!(goals(Feetech, [42, 2])[..], bytes("FF FF FE 0A 83 2A 02 01 00 08 02 00 04 39"));
        assert_eq!(read(Dynamixel, 1, [132, 4])[..], bytes("FF FF FD 00 01 07 00 02 84 00 04 00 1D 15"));
        assert_eq!(read(Feetech, 1, [56, 2])[..], bytes("FF FF 01 04 02 38 02 BE"));
        assert_eq!(reboot(1)[..], bytes("FF FF FD 00 01 03 00 08 2F 4E"));
    }

    #[test]
    fn only_a_sound_answer_from_the_right_servo_counts() {
        for (kind, size, hex) in
            [(Dynamixel, 4, "FF FF FD 00 01 08 00 55 00 00 08 00 00 1C 38"), (Feetech, 2, "FF FF 01 04 00 00 08 F2")]
        {
            let sound = bytes(hex);
            assert_eq!(find_answer(kind, 1, size, &[&[0xFF, 0][..], &sound, &[0]].concat()), answer(0, &[0, 8]));
            assert_eq!(find_answer(kind, 2, size, &sound), None);
            assert_eq!(find_answer(kind, 1, size + 1, &sound), None);
            assert_eq!(find_answer(kind, 1, 4, &read(kind, 1, [9, 4])), None, "an echo");
            for bit in 0..sound.len() * 8 {
                let mut damaged = sound.clone();
                damaged[bit / 8] ^= 1 << (bit % 8);
                assert_eq!(find_answer(kind, 1, size, &damaged), None);
            }
        }
        assert_eq!(find_answer(Feetech, 1, 2, &bytes("FF FF 01 04 20 00 08 D2")), answer(0x20, &[0, 8]));
    }

    #[test]
    fn a_header_in_the_body_is_stuffed_and_counted() {
        let packet = sync_write(Dynamixel, [116, 4], [(1, 0x00FD_FFFF)].into_iter());
        assert_eq!(packet[5..packet.len() - 2], bytes("0D 00 83 74 00 04 00 01 FF FF FD FD 00"));

        let mut stuffed = bytes("FF FF FD 00 01 0A 00 55 80 FF FF FD FD FD 07");
        stuffed.extend(DYNAMIXEL_CRC.checksum(&stuffed).to_le_bytes());
        assert_eq!(find_answer(Dynamixel, 1, 5, &stuffed), answer(0x80, &[0xFF, 0xFF, 0xFD, 0xFD, 7]));
    }

    /// Bytes among which headers and short lengths are common.
    fn noise(length_max: usize) -> impl Strategy<Value = std::vec::Vec<u8>> {
        let marks = prop::sample::select(&[0xFF, 0xFF, 0xFF, 0xFD, 0, DYNAMIXEL_STATUS][..]);
        prop::collection::vec(prop_oneof![3 => marks, 1 => 0..16_u8, 1 => any::<u8>()], 0..=length_max)
    }

    fn seeded() -> ProptestConfig {
        let seed = std::env::var("SINEW_FUZZ_SEED").map_or(0, |text| text.parse().unwrap());
        ProptestConfig { cases: 2_000, rng_seed: RngSeed::Fixed(seed), failure_persistence: None, ..Default::default() }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn fuzz_an_answer_is_found_amid_noise_and_after_any_sealed_packet(
            (before, after, body, data) in (noise(24), noise(24), noise(20), noise(12)),
            is_dynamixel: bool,
            size in 0..14_usize,
        ) {
            let kind = if is_dynamixel { Dynamixel } else { Feetech };
            let (id, other) = (0x77, 1);
            let sealed = |id, body: &[u8]| match kind {
                Dynamixel => packet(kind, id, DYNAMIXEL_STATUS, &[], body.iter().copied()),
                Feetech => packet(kind, id, body.first().copied().unwrap_or(0), &[], body.iter().skip(1).copied()),
            };
            prop_assume!(![&before, &body].iter().any(|bytes| bytes.contains(&id)));
            let heard = [&before[..], &sealed(other, &body), &sealed(id, &[&[0x20], &data[..]].concat()), &after].concat();
            if let Some(found) = find_answer(kind, other, size, &heard) {
                prop_assert!(found.data[size..].iter().all(|&byte| byte == 0));
            }
            prop_assert_eq!(find_answer(kind, id, data.len(), &heard), answer(0x20, &data));
        }
    }
}
