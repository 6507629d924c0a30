//! What peers must have in common, and how two differ.

use serde::{Deserialize, Serialize};

use crate::packet::PROTOCOL;
use crate::{Error, Mode};

/// What a peer takes the match to be.
#[derive(Clone, Serialize, Deserialize)]
pub struct Terms {
    pub revision: u32,
    pub rig: u64,
    pub mode: Mode,
    /// The checksum of the starting state.
    pub start: u64,
    pub players: usize,
    /// The players of each machine, at the start.
    pub machines: Vec<Vec<usize>>,
    /// The first player of the machine whose terms these are.
    pub player: usize,
    pub last_tick: Option<u32>,
}

impl Terms {
    fn spelt_out(&self) -> [(&'static str, String); 8] {
        [
            ("simulation revision", self.revision.to_string()),
            ("rig hash", format!("{:016x}", self.rig)),
            ("mode", format!("{:?}", self.mode)),
            ("starting state", format!("{:016x}", self.start)),
            ("number of players", self.players.to_string()),
            ("grouping of players by machine", format!("{:?}", self.machines)),
            ("place in the list of players", self.player.to_string()),
            ("last tick", self.last_tick.map_or("none".to_owned(), |tick| tick.to_string())),
        ]
    }

    /// The first thing in `theirs` that is not what we expect of `player`.
    pub fn mismatch(&self, theirs: &Self, player: usize) -> Option<Mismatch> {
        let expected = Self { player, ..self.clone() };
        let mut pairs = expected.spelt_out().into_iter().zip(theirs.spelt_out());
        let ((what, ours), (_, theirs)) = pairs.find(|(ours, theirs)| ours != theirs)?;
        Some(Mismatch { player, what, ours, theirs })
    }

    /// The same for a match that is under way, whose start and players we take as they are.
    pub fn mismatch_under_way(&self, theirs: &Self) -> Option<Mismatch> {
        let Self { revision, rig, mode, last_tick, .. } = *self;
        Self { revision, rig, mode, last_tick, ..theirs.clone() }.mismatch(theirs, theirs.player)
    }
}

/// The fields of [`Error::Incompatible`], which every later `advance` gives again.
#[derive(Clone)]
pub struct Mismatch {
    pub player: usize,
    pub what: &'static str,
    pub ours: String,
    pub theirs: String,
}

impl Mismatch {
    pub fn of_protocol(player: usize, theirs: u16) -> Self {
        Self { player, what: "protocol", ours: PROTOCOL.to_string(), theirs: theirs.to_string() }
    }
}

impl From<Mismatch> for Error {
    fn from(Mismatch { player, what, ours, theirs }: Mismatch) -> Self {
        Self::Incompatible { player, what, ours, theirs }
    }
}
