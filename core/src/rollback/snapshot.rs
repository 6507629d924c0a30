//! A state as bytes that say which rig they belong to. `docs/snapshot-format.md` gives the layout.

use crate::rig::{Rig, swap_to_stored};
use crate::world::Simulation;
use core::fmt;
use xxhash_rust::xxh64::xxh64;

const MAGIC: [u8; 4] = *b"SNWS";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = 32;

/// Why a snapshot cannot be written or loaded. The simulation is left as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum SnapshotError {
    /// The bytes do not start with `SNWS`.
    NotASnapshot,
    /// It is of a format version that this build does not know.
    Version(u32),
    /// It is of this simulation revision, and the rig is of another.
    Revision(u32),
    /// It is of the rig with this hash, which is another.
    OtherRig(u64),
    /// There are too few bytes, or on loading too many.
    Length {
        /// Bytes.
        needed: usize,
        /// Bytes.
        found: usize,
    },
    /// The bytes have changed since they were saved.
    Checksum,
}

impl fmt::Display for SnapshotError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NotASnapshot => {
                f.write_str("this is not a snapshot, which starts with \"SNWS\"; make one with `save`")
            }
            Self::Version(version) => {
                write!(f, "the snapshot has format version {version}, and this build reads {VERSION}; update Sinew")
            }
            Self::Revision(revision) => {
                write!(f, "the snapshot is of simulation revision {revision}; load it into a rig of that revision")
            }
            Self::OtherRig(hash) => {
                write!(f, "the snapshot is of another rig, whose hash is {hash:016x}; load it into that one")
            }
            Self::Length { needed, found } => {
                write!(f, "a snapshot of this rig has {needed} bytes, not {found}; give all of it")
            }
            Self::Checksum => {
                f.write_str("the snapshot is damaged: its checksum does not match its bytes; get it again")
            }
        }
    }
}

impl core::error::Error for SnapshotError {}

impl Rig<'_> {
    /// The length of a snapshot of this rig.
    pub fn snapshot_bytes(&self) -> usize {
        self.state_words().saturating_mul(4).saturating_add(HEADER_BYTES)
    }
}

impl Simulation<'_> {
    /// Writes a snapshot to the start of `buffer`, which needs no alignment, and gives those bytes. They are the same on
    /// every machine.
    pub fn save<'b>(&self, buffer: &'b mut [u8]) -> Result<&'b [u8], SnapshotError> {
        let (rig, state, found) = (self.rig(), self.state(), buffer.len());
        let needed = HEADER_BYTES + size_of_val(state);
        let buffer = buffer.get_mut(..needed).ok_or(SnapshotError::Length { needed, found })?;
        let (header, body) = buffer.split_at_mut(HEADER_BYTES);
        body.as_chunks_mut().0.iter_mut().zip(state).for_each(|(bytes, word)| *bytes = word.to_le_bytes());
        let pair = |low: u32, high: u32| u64::from(low) | u64::from(high) << 32;
        let fields = [
            pair(u32::from_le_bytes(MAGIC), VERSION),
            pair(rig.revision(), state.len() as u32),
            rig.hash(),
            xxh64(body, 0),
        ];
        header.copy_from_slice(fields.map(u64::to_le_bytes).as_flattened());
        Ok(buffer)
    }

    /// Checks a snapshot and goes to its state. A peer that joins late starts here.
    pub fn load(&mut self, bytes: &[u8]) -> Result<(), SnapshotError> {
        let (rig, needed) = (self.rig(), HEADER_BYTES + size_of_val(self.state()));
        let wrong_length = SnapshotError::Length { needed, found: bytes.len() };
        if !bytes.starts_with(&MAGIC) {
            return Err(SnapshotError::NotASnapshot);
        }
        let (header, body) = bytes.split_first_chunk::<HEADER_BYTES>().ok_or(wrong_length)?;
        let [start, kind, hash, checksum] = bytemuck::cast::<_, [[u8; 8]; 4]>(*header).map(u64::from_le_bytes);
        match ((start >> 32) as u32, kind as u32) {
            (version, _) if version != VERSION => return Err(SnapshotError::Version(version)),
            (_, revision) if revision != rig.revision() => return Err(SnapshotError::Revision(revision)),
            _ if hash != rig.hash() => return Err(SnapshotError::OtherRig(hash)),
            _ if bytes.len() != needed => return Err(wrong_length),
            _ if kind >> 32 != body.len() as u64 / 4 || checksum != xxh64(body, 0) => {
                return Err(SnapshotError::Checksum);
            }
            _ => bytemuck::cast_slice_mut(self.state_mut()).copy_from_slice(body),
        }
        swap_to_stored(self.state_mut());
        Ok(())
    }
}
