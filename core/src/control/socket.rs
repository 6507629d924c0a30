//! Items that move from one holder to another.

use super::{Graph, remembered};
use crate::num::Q;
use crate::rig::model::nodes::SocketRecord;
use crate::rig::model::records::Placement;
use crate::rig::records::NONE;
use bytemuck::{Pod, Zeroable};

/// A socket's memory.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Held {
    /// Whether a command has set `holder`. Until then the definition's counts.
    is_set: u32,
    holder: u32,
    /// Whether it has been held, and where in the world it last was.
    was_held: u32,
    last: Placement,
}

impl Held {
    /// A bone, or none.
    pub fn give_to(&mut self, holder: u32) {
        (self.is_set, self.holder) = (1, holder);
    }
}

impl Graph<'_> {
    pub(super) fn socket(&mut self, record: &SocketRecord, memory: u32, weight: Q) -> Option<()> {
        let held: &mut Held = remembered(self.memory, memory)?;
        let pose = match if held.is_set == 0 { record.holder } else { held.holder } {
            NONE if held.was_held == 0 => return None,
            NONE => self.placement.inverse() * held.last.get(),
            holder => {
                let pose = self.skeleton.pose(holder);
                (held.was_held, held.last) = (1, Placement::new(self.placement * pose));
                pose
            }
        };
        self.weighted(record.item, weight, |skeleton| skeleton.set_pose(record.item, pose))
    }
}
