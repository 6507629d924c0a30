//! What a peer sends to each other on each tick of its clock, and how that travels through a socket of GGRS.
//!
//! A packet repeats all that its receiver is not yet known to have, so nothing is ever asked for or timed, and any packet
//! may be lost, late or doubled. A frame is a step of the match, counted from 0.

use std::ops::Range;

use bincode::Options;
use ggrs::Message;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::roster::{Position, Turn};
use crate::terms::Terms;

/// Rises with each change to this file's layouts. Release 0.1.0, which ran GGRS's own session, counts as 1.
pub const PROTOCOL: u16 = 4;
/// Bytes of frames or of a parcel in one answer, so that it fits one packet of any network.
pub const CARGO_BYTES: usize = 1000;

/// It reads the same whatever the game's inputs are.
#[derive(Serialize, Deserialize)]
pub struct Header {
    /// The sender's token: a number that it drew for this match.
    pub from: u32,
    /// The receiver's, once the sender has seen it. This tells a packet of this match from one of the match before.
    pub to: Option<u32>,
    /// Until the receiver is known to have them.
    pub terms: Option<Terms>,
}

/// What follows the header, unless the sender refuses to play.
#[derive(Serialize, Deserialize)]
pub enum Body<I> {
    Report(Report<I>),
    Call(Call),
    Answer(Answer),
}

/// From one member to another.
#[derive(Serialize, Deserialize)]
pub struct Report<I> {
    pub status: Status,
    pub turns: Vec<Stretch<I>>,
    /// Frames that the sender has confirmed, each with the checksum that it led to.
    pub checksums: Vec<(u32, u64)>,
}

/// Where the sender is. Each replaces the one before.
#[derive(Serialize, Deserialize)]
pub struct Status {
    /// The ticks of the sender's clock so far.
    pub clock: u32,
    /// The latest `clock` that it has had from the receiver.
    pub echo: Option<u32>,
    /// The ticks of its clock since it had everyone's terms.
    pub ready_for: Option<u32>,
    /// The next frame that it will play.
    pub frame: u32,
    /// The frames that it has confirmed.
    pub confirmed: u32,
    /// Its frame less the receiver's, when the receiver's last came.
    pub lead: i64,
    /// For each member whose turns it keeps.
    pub standings: Vec<Standing>,
}

/// What the sender knows of one member.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Standing {
    pub member: u32,
    /// It has their turns for this many frames.
    pub frames: u32,
    /// It will take no more packets from them.
    pub has_left: bool,
}

/// One member's turns for consecutive frames.
#[derive(Serialize, Deserialize)]
pub struct Stretch<I> {
    pub member: u32,
    pub first: u32,
    /// Each turn, and for how many frames it holds.
    pub runs: Vec<(Turn<I>, u8)>,
}

/// From a follower to a member.
#[derive(Serialize, Deserialize)]
pub struct Call {
    /// Those that it wants to play as: none, for a spectator.
    pub players: Vec<usize>,
    /// Whether it has lately heard any member.
    pub is_answered: bool,
    /// Only to its host.
    pub need: Option<Need>,
}

/// What a follower asks of its host.
#[derive(Serialize, Deserialize)]
pub struct Need {
    /// It wants the frames from here on. It gets a parcel if it has no position, or one that the host lacks.
    pub position: Option<Position>,
    /// Some that it lacks of that parcel.
    pub chunks: Vec<u32>,
    /// It asks to be admitted, with this id.
    pub member: Option<u32>,
}

/// From a member to a follower.
#[derive(Serialize, Deserialize)]
pub struct Answer {
    /// The sender's id.
    pub member: u32,
    /// The members who have not left, as far as it knows.
    pub company: usize,
    /// The frames that it can give.
    pub frames: Range<u32>,
    /// It has no room for the caller.
    pub is_full: bool,
    pub cargo: Option<Cargo>,
}

#[derive(Serialize, Deserialize)]
pub enum Cargo {
    Feed(Feed),
    Chunk(Chunk),
}

/// Consecutive frames.
#[derive(Serialize, Deserialize)]
pub struct Feed {
    pub first: u32,
    pub entries: Vec<Entry>,
    /// After the last.
    pub digest: u64,
}

/// One confirmed frame.
#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    /// Each member's turn, encoded.
    pub turns: Vec<u8>,
    /// Of the state that it led to.
    pub checksum: u64,
}

/// A piece of a parcel.
#[derive(Serialize, Deserialize)]
pub struct Chunk {
    /// The position that the follower called with. One that has moved on since needs no parcel.
    pub instead_of: Option<Position>,
    /// The parcel's frame, and the number of its chunks.
    pub frame: u32,
    pub count: u32,
    pub index: u32,
    pub bytes: Vec<u8>,
}

/// What came through the socket.
pub enum Received<I> {
    Packet(Header, Option<Body<I>>),
    /// A peer of another protocol wants to play, or else gives a [`notice`] of it.
    Protocol {
        theirs: u16,
        is_notice: bool,
    },
}

/// A socket of GGRS carries only `Message`s, and the one way to make or read one is through Serde. This has the layout of
/// the sort that carries inputs, with a packet as its bytes.
#[derive(Default, Serialize, Deserialize)]
struct Envelope<'a> {
    magic: u16,
    sort: u32,
    connections: u64,
    disconnect_requested: bool,
    start_frame: i32,
    ack_frame: i32,
    bytes: &'a [u8],
}

const SORT_SYNC_REQUEST: u32 = 0;
const SORT_INPUT: u32 = 2;

fn compact() -> impl Options {
    bincode::options().allow_trailing_bytes()
}

/// The bytes that a value takes in a packet.
pub fn size_of(value: &impl Serialize) -> u64 {
    compact().serialized_size(value).unwrap_or(0)
}

/// The same bytes on every machine. An input that cannot be written gives none here, and an error when it is sealed.
pub fn encode(value: &impl Serialize) -> Vec<u8> {
    compact().serialize(value).unwrap_or_default()
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    compact().deserialize(bytes).ok()
}

pub fn seal<I: Serialize>(header: &Header, body: Option<&Body<I>>) -> bincode::Result<Message> {
    enclose(&compact().serialize(&(header, body))?)
}

/// An empty envelope, which tells a caller of another protocol why it gets nothing else. No protocol may answer one.
pub fn notice() -> bincode::Result<Message> {
    enclose(&[])
}

fn enclose(bytes: &[u8]) -> bincode::Result<Message> {
    let envelope = Envelope { magic: PROTOCOL, sort: SORT_INPUT, bytes, ..Envelope::default() };
    bincode::deserialize(&bincode::serialize(&envelope)?)
}

pub fn open<I: DeserializeOwned>(message: &Message) -> Option<Received<I>> {
    let bytes = bincode::serialize(message).ok()?;
    if let (_, SORT_SYNC_REQUEST) = bincode::deserialize::<(u16, u32)>(&bytes).ok()? {
        return Some(Received::Protocol { theirs: 1, is_notice: false });
    }
    let envelope: Envelope<'_> = bincode::deserialize(&bytes).ok()?;
    if envelope.sort != SORT_INPUT || envelope.connections != 0 {
        return None;
    }
    if envelope.magic != PROTOCOL {
        return Some(Received::Protocol { theirs: envelope.magic, is_notice: envelope.bytes.is_empty() });
    }
    // Another game's inputs may not read as ours, and its terms must still be heard.
    let (header, body) = decode(envelope.bytes).or_else(|| Some((decode(envelope.bytes)?, None)))?;
    Some(Received::Packet(header, body))
}
