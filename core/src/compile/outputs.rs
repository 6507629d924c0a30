//! Compiles signals, and the outputs that follow them.

use super::error::{CompileError, Problem};
use super::model::RANGE;
use super::writer::Writer;
use crate::num::Long;
use crate::rig::def::{OutputDef, RigDef, Signal};
use crate::rig::model::records::{OutputRecord, SignalRecord};
use crate::rig::{OutputId, Place};

impl RigDef<'_> {
    pub(super) fn signal(
        &self,
        place: Place,
        field: &'static str,
        signal: Signal,
    ) -> Result<SignalRecord, CompileError> {
        let bone = |index| place.within(field, self.model.map_or(&[][..], |model| model.bones), index);
        let joint = |index| place.within(field, self.joints, index);
        let (code, index) = match signal {
            Signal::Parameter(parameter) => {
                let index = self.model.and_then(|model| model.scalar(parameter));
                (SignalRecord::SCALAR, index.ok_or(place.error(field, Problem::Missing))?)
            }
            Signal::Time => (SignalRecord::TIME, 0),
            Signal::Bone(id, coordinate) => (SignalRecord::BONE + coordinate as u32, bone(id.0)?),
            Signal::Bend(id) => (SignalRecord::BEND, bone(id.0)?),
            Signal::Joint(id, coordinate) => (SignalRecord::JOINT + coordinate as u32, joint(id.0)?),
            Signal::JointTarget(id, coordinate) => (SignalRecord::JOINT_TARGET + coordinate as u32, joint(id.0)?),
        };
        Ok(SignalRecord { code, index })
    }

    /// They go first in the heap.
    pub(super) fn write_outputs(&self, heap: &mut Writer) -> Result<(), CompileError> {
        heap.table(self.outputs, |heap, index, def| self.write_output(Place::Output(OutputId(index)), def, heap))
            .map(drop)
    }

    fn write_output(&self, place: Place, def: &OutputDef, heap: &mut Writer) -> Result<OutputRecord, CompileError> {
        place.checked(|clamp| {
            clamp.count("table", def.table.len(), [2, 1 << 16]);
            def.table.iter().flat_map(|&(x, y)| [x, y]).for_each(|value| _ = clamp.fx("table", value, RANGE));
            Ok(())
        })?;
        let rises = def.table[0].1 < def.table[1].1;
        if !def.table.is_sorted_by(|a, b| a.0 < b.0 && a.1 != b.1 && (a.1 < b.1) == rises) {
            return Err(place.error("table", Problem::NotOneWay));
        }
        Ok(OutputRecord {
            signal: self.signal(place, "signal", def.signal)?,
            input: self.signal(place, "input", def.input.map_or(def.signal, Signal::Parameter))?,
            table: heap.list(def.table.iter().map(|&(signal, output)| [Long::from(signal), output.into()])),
        })
    }
}
