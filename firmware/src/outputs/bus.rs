//! Servos on a half-duplex bus.

use embedded_hal::delay::DelayNs;
use embedded_io::{Read, ReadReady, Write};
use heapless::Vec;

use super::packet::{self, Register};
use crate::program::{BusKind, Channel, Port, Settings};
use crate::{Board, Position};

/// A Dynamixel waits up to 508 µs before it answers.
const ANSWER_MICROS: u32 = 1500;
const POLL_MICROS: u32 = 20;
/// More than an echo and an answer, and than a UART's FIFO.
const HEARD_MAX: usize = 64;

fn micros(bytes: usize, baud: u32) -> u32 {
    (bytes as u64 * 10_000_000 / u64::from(baud)) as u32
}

fn send(board: &mut impl Board, packet: &[u8]) {
    let mut bus = board.bus();
    // A bus that fails is found out when a channel starts.
    let _ = bus.write_all(packet).and_then(|()| bus.flush());
}

fn take_byte(board: &mut impl Board) -> Option<u8> {
    let (mut bus, mut byte) = (board.bus(), [0]);
    (bus.read_ready().ok()? && bus.read(&mut byte).ok()? == 1).then_some(byte[0])
}

/// Reads where the servo stands and makes that its goal, so that it does not jump when its torque comes on.
pub fn wake(board: &mut impl Board, kind: BusKind, id: u8, baud: u32) -> Option<u16> {
    let position = (0..2).find_map(|_| read_position(board, kind, id, baud))?;
    send(board, &packet::sync_write(kind, Register::Goal, [(id, position.into())].into_iter()));
    send(board, &packet::sync_write(kind, Register::Torque, [(id, 1)].into_iter()));
    Some(position)
}

fn read_position(board: &mut impl Board, kind: BusKind, id: u8, baud: u32) -> Option<u16> {
    // Some wirings echo all that is sent, and the last of it is still there.
    (0..HEARD_MAX).map_while(|_| take_byte(board)).for_each(drop);
    send(board, &packet::read_position(kind, id));
    let mut heard = Vec::<u8, HEARD_MAX>::new();
    for _ in 0..(ANSWER_MICROS + micros(15, baud)) / POLL_MICROS {
        while let Some(byte) = take_byte(board) {
            heard.push(byte).ok()?;
            if let Some(position) = packet::position(kind, id, &heard) {
                return Some(position);
            }
        }
        board.delay().delay_us(POLL_MICROS);
    }
    None
}

pub fn write<'a>(
    board: &mut impl Board,
    kind: BusKind,
    channels: impl Iterator<Item = (&'a Channel, Option<Position>)> + Clone,
) {
    let servos =
        channels.filter_map(|(channel, on)| if let Port::Bus(_, id) = channel.port { Some((id, on)) } else { None });
    let limp = servos.clone().filter(|servo| servo.1.is_none()).map(|(id, _)| (id, 0));
    if limp.clone().next().is_some() {
        send(board, &packet::sync_write(kind, Register::Torque, limp));
    }
    let goals = servos.filter_map(|(id, position)| Some((id, position?.round().saturating_to_num())));
    if goals.clone().next().is_some() {
        send(board, &packet::sync_write(kind, Register::Goal, goals));
    }
}

/// At most: two packets, and a goal for every servo.
pub fn write_micros(settings: &Settings) -> u32 {
    let servos = settings.channels.iter().filter(|channel| matches!(channel.port, Port::Bus(..))).count();
    match settings.bus() {
        Some(BusKind::Dynamixel) => micros(2 * 14 + 5 * servos, settings.bus_baud),
        Some(BusKind::Feetech) => micros(2 * 8 + 3 * servos, settings.bus_baud),
        None => 0,
    }
}
