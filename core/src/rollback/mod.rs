//! Going back in time: snapshots that any machine can load, and a ring of recent states with their input.

mod history;
mod snapshot;

pub use history::{History, HistoryError};
pub use snapshot::SnapshotError;
