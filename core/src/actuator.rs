//! From a joint's angle, or any other signal, to a pulse width or a bus position, and back.

use crate::num::{Fx, Long, product, quotient};
use crate::rig::model::records::SignalRecord;
use crate::rig::table::Table;
use crate::rig::{Command, OutputId, Rig};

/// Follows the table's straight lines from column `from` to the other. That column all rises or all falls.
fn look_up(table: Table<[Long; 2]>, from: usize, value: Fx) -> Fx {
    let point = |index: usize| table.get(index as u32).map(|pair| (pair[from].fx(), pair[1 - from].fx()));
    let Some(((first, _), (last, _))) = point(0).zip(point(table.len().wrapping_sub(1))) else { return Fx::ZERO };
    let next = table.partition_point(|pair| (pair[from].fx() <= value) == (first < last));
    match (point(next.wrapping_sub(1)), point(next)) {
        (Some((x0, y0)), Some((x1, y1))) => {
            y0.saturating_add(product(quotient(value.saturating_sub(x0), x1.saturating_sub(x0)), y1.saturating_sub(y0)))
        }
        (before, after) => before.or(after).map_or(Fx::ZERO, |(_, end)| end),
    }
}

pub fn output_for(table: Table<[Long; 2]>, signal: Fx) -> Fx {
    look_up(table, 0, signal)
}

pub fn signal_for(table: Table<[Long; 2]>, output: Fx) -> Fx {
    look_up(table, 1, output)
}

impl Rig<'_> {
    /// The value of what an output follows that gives this pulse width in µs, or this bus position. A position past the end
    /// of the table counts as that end. `None` if the rig has no such output.
    #[doc(hidden)]
    pub fn signal_at(&self, id: OutputId, position: Fx) -> Option<Fx> {
        Some(signal_for(self.heap.table(self.output_records().get(id.0)?.table), position))
    }

    /// The command that does `share` (0 to 1) of what [`Command::AimOutput`] does, counting from rest. With it, an aim
    /// fades out as a clip fades in. `None` unless the output's [input](Self::output_input) is a parameter.
    #[doc(hidden)]
    pub fn share_of_aim(&self, id: OutputId, position: Fx, share: Fx) -> Option<Command> {
        let record = self.output_records().get(id.0).filter(|record| record.input.kind() == SignalRecord::SCALAR)?;
        let model = self.model()?;
        let scalar = model.scalars.get(record.input.index)?;
        let ([low, high], rest) = (scalar.range.map(Long::fx), scalar.rest.fx());
        let aim = signal_for(self.heap.table(record.table), position).max(low).min(high);
        let value = rest.saturating_add(product(aim.saturating_sub(rest), share.clamp(Fx::ZERO, Fx::ONE)));
        Some(Command::Set(model.parameter(record.input.index), value))
    }
}
