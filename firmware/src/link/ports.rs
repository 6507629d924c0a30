//! The board's end of the host ports. It never waits: a message that finds its queue full is dropped whole.

use embedded_io::{Read, ReadReady, Write, WriteReady};
use heapless::Deque;

use super::{Deframer, FRAME_BYTES_MAX, Frame, Heard, Reply, Request, encode};
use crate::{Board, HostPort, Refusal};

/// Silence after which half a frame is forgotten, so that it cannot swallow another protocol's bytes.
const FRAME_PAUSE_MICROS: u64 = 200_000;
/// The most bytes taken from a port between two looks at the clock.
const BYTES_AT_ONCE: usize = 64;
const QUEUE_BYTES: usize = 2048;

pub const PORTS: [HostPort; 2] = [HostPort::Usb, HostPort::Uart];

/// Who sent a request.
#[derive(Clone, Copy)]
pub struct Caller {
    pub port: HostPort,
    sequence: u8,
}

/// What came from a port.
#[allow(clippy::large_enum_variant, reason = "there is no heap to box it on")]
pub enum Arrival {
    Nothing,
    /// Bytes, but no whole request.
    Bytes,
    Request(Caller, Request),
}

#[derive(Default)]
struct Port {
    deframer: Deframer,
    heard_at: u64,
    queue: Deque<u8, QUEUE_BYTES>,
}

#[derive(Default)]
pub struct Ports {
    ports: [Port; 2],
    pub damaged_frames: u32,
}

/// The queue of one port, for another protocol.
pub struct Outbox<'a>(&'a mut Deque<u8, QUEUE_BYTES>);

impl Outbox<'_> {
    pub fn send(&mut self, message: &[u8]) {
        if message.len() <= QUEUE_BYTES - self.0.len() {
            self.0.extend(message);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Ports {
    pub fn outbox(&mut self, port: HostPort) -> Outbox<'_> {
        Outbox(&mut self.ports[port as usize].queue)
    }

    pub fn reply(&mut self, caller: Caller, reply: &Reply) {
        self.outbox(caller.port).send(encode(caller.sequence, reply, &mut [0; FRAME_BYTES_MAX]));
    }

    pub fn announce(&mut self, port: HostPort, reply: &Reply) {
        self.reply(Caller { port, sequence: 0 }, reply);
    }

    /// Reads up to the end of a request. `outside` gets each byte that is not of a frame, and `None` for each that is.
    pub fn receive(
        &mut self,
        board: &mut impl Board,
        port: HostPort,
        mut outside: impl FnMut(Option<u8>, Outbox<'_>),
    ) -> Arrival {
        let now = board.now();
        let (mut serial, mut arrival) = (board.host(port), Arrival::Nothing);
        for _ in 0..BYTES_AT_ONCE {
            let (state, mut byte) = (&mut self.ports[port as usize], [0]);
            if !(serial.read_ready().unwrap_or(false) && serial.read(&mut byte).is_ok_and(|count| count == 1)) {
                if now - state.heard_at > FRAME_PAUSE_MICROS {
                    state.deframer.reset();
                }
                break;
            }
            (state.heard_at, arrival) = (now, Arrival::Bytes);
            match state.deframer.push(byte[0]) {
                Heard::Outside => outside(Some(byte[0]), Outbox(&mut state.queue)),
                Heard::Inside => outside(None, Outbox(&mut state.queue)),
                Heard::Damaged => self.damaged_frames = self.damaged_frames.saturating_add(1),
                Heard::Frame(Frame { sequence, message, .. }) => match message {
                    Some(request) => return Arrival::Request(Caller { port, sequence }, request),
                    None => self.reply(Caller { port, sequence }, &Reply::Refused(Refusal::NotUnderstood)),
                },
            }
        }
        arrival
    }

    /// Hands the ports as much as they will take.
    pub fn flush(&mut self, board: &mut impl Board) {
        for (port, state) in PORTS.into_iter().zip(&mut self.ports) {
            let mut serial = board.host(port);
            while !state.queue.is_empty() && serial.write_ready().unwrap_or(false) {
                let Ok(count @ 1..) = serial.write(state.queue.as_slices().0) else { break };
                (0..count).for_each(|_| _ = state.queue.pop_front());
            }
        }
    }
}
