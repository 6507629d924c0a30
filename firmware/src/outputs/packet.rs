//! The packets of the two servo buses.
//!
//! ```text
//! Dynamixel 2.0:  FF FF FD 00  id  length:2  instruction  parameters  crc:2     FF FF FD in the body gains an FD
//! Feetech STS:    FF FF        id  length    instruction  parameters  sum
//! ```

use crc::{CRC_16_UMTS, Crc};
use heapless::Vec;

use crate::program::BusKind;

/// Room for a position to each of 32 Dynamixels, stuffed throughout.
pub type Packet = Vec<u8, 256>;

const BROADCAST: u8 = 0xFE;
const READ: u8 = 0x02;
const SYNC_WRITE: u8 = 0x83;
const DYNAMIXEL_HEADER: [u8; 4] = [0xFF, 0xFF, 0xFD, 0x00];
const DYNAMIXEL_STATUS: u8 = 0x55;
static DYNAMIXEL_CRC: Crc<u16> = Crc::<u16>::new(&CRC_16_UMTS);

#[derive(Clone, Copy)]
pub enum Register {
    Torque,
    Goal,
    Position,
}

/// The register's address and its size in bytes.
fn place(kind: BusKind, register: Register) -> [u8; 2] {
    match (kind, register) {
        (BusKind::Dynamixel, Register::Torque) => [64, 1],
        (BusKind::Dynamixel, Register::Goal) => [116, 4],
        (BusKind::Dynamixel, Register::Position) => [132, 4],
        (BusKind::Feetech, Register::Torque) => [40, 1],
        (BusKind::Feetech, Register::Goal) => [42, 2],
        (BusKind::Feetech, Register::Position) => [56, 2],
    }
}

/// Writes one register of several servos, none of which answers.
pub fn sync_write(kind: BusKind, register: Register, values: impl Iterator<Item = (u8, u32)>) -> Packet {
    let size = place(kind, register)[1].into();
    let data = values.flat_map(|(id, value)| [id].into_iter().chain(value.to_le_bytes().into_iter().take(size)));
    packet(kind, BROADCAST, SYNC_WRITE, register, data)
}

pub fn read_position(kind: BusKind, id: u8) -> Packet {
    packet(kind, id, READ, Register::Position, core::iter::empty())
}

fn packet(kind: BusKind, id: u8, instruction: u8, register: Register, data: impl Iterator<Item = u8>) -> Packet {
    let [address, size] = place(kind, register);
    let mut packet = Packet::new();
    match kind {
        BusKind::Dynamixel => {
            packet.extend(DYNAMIXEL_HEADER.into_iter().chain([id, 0, 0, instruction, address, 0, size, 0]));
            for byte in data {
                packet.extend([byte]);
                if packet.ends_with(&DYNAMIXEL_HEADER[..3]) {
                    packet.extend([0xFD]);
                }
            }
            packet[5] = (packet.len() - 5) as u8;
            packet.extend(DYNAMIXEL_CRC.checksum(&packet).to_le_bytes());
        }
        BusKind::Feetech => {
            packet.extend([0xFF, 0xFF, id, 0, instruction, address, size].into_iter().chain(data));
            packet[3] = (packet.len() - 3) as u8;
            packet.extend([feetech_sum(&packet[2..])]);
        }
    }
    packet
}

fn feetech_sum(bytes: &[u8]) -> u8 {
    !bytes.iter().fold(0_u8, |sum, byte| sum.wrapping_add(*byte))
}

/// The position in the answer of servo `id` that `heard` ends with. A position below 0 or above 65,535 counts as no
/// answer, so an answer never needs unstuffing.
pub fn position(kind: BusKind, id: u8, heard: &[u8]) -> Option<u16> {
    match kind {
        BusKind::Dynamixel => {
            let (body, crc) = heard.last_chunk::<15>()?.split_at(13);
            let &[0xFF, 0xFF, 0xFD, 0, from, 8, 0, DYNAMIXEL_STATUS, 0, low, high, 0, 0] = body else { return None };
            (from == id && crc == DYNAMIXEL_CRC.checksum(body).to_le_bytes()).then_some(u16::from_le_bytes([low, high]))
        }
        // The echo of the request has this form too, but with an error.
        BusKind::Feetech => {
            let answer @ &[0xFF, 0xFF, from, 4, 0, low, high @ ..0x80, sum] = heard.last_chunk()? else { return None };
            (from == id && sum == feetech_sum(&answer[2..7])).then_some(u16::from_le_bytes([low, high]))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::BusKind::{Dynamixel, Feetech};
    use super::*;

    fn bytes(hex: &str) -> std::vec::Vec<u8> {
        hex.split(' ').map(|byte| u8::from_str_radix(byte, 16).unwrap()).collect()
    }

    /// The makers' SDKs built these bytes.
    #[test]
    fn packets_are_the_makers() {
        let goals = |kind| sync_write(kind, Register::Goal, [(1, 2048), (2, 1024)].into_iter());
        assert_eq!(
            goals(Dynamixel)[..],
            bytes("FF FF FD 00 FE 11 00 83 74 00 04 00 01 00 08 00 00 02 00 04 00 00 98 4C")
        );
        assert_eq!(goals(Feetech)[..], bytes("FF FF FE 0A 83 2A 02 01 00 08 02 00 04 39"));
        assert_eq!(read_position(Dynamixel, 1)[..], bytes("FF FF FD 00 01 07 00 02 84 00 04 00 1D 15"));
        assert_eq!(read_position(Feetech, 1)[..], bytes("FF FF 01 04 02 38 02 BE"));
    }

    #[test]
    fn only_a_sound_answer_from_the_right_servo_gives_a_position() {
        for (kind, hex) in
            [(Dynamixel, "FF FF FD 00 01 08 00 55 00 00 08 00 00 1C 38"), (Feetech, "FF FF 01 04 00 00 08 F2")]
        {
            let answer = bytes(hex);
            assert_eq!(position(kind, 1, &answer), Some(2048));
            assert_eq!(position(kind, 2, &answer), None);
            assert_eq!(position(kind, 1, &read_position(kind, 1)), None, "an echo");
            for bit in 0..answer.len() * 8 {
                let mut damaged = answer.clone();
                damaged[bit / 8] ^= 1 << (bit % 8);
                assert_eq!(position(kind, 1, &damaged), None);
            }
        }
    }

    #[test]
    fn a_header_in_the_body_is_stuffed_and_counted() {
        let packet = sync_write(Dynamixel, Register::Goal, [(1, 0x00FD_FFFF)].into_iter());
        assert_eq!(packet[5..packet.len() - 2], bytes("0D 00 83 74 00 04 00 01 FF FF FD FD 00"));
    }
}
