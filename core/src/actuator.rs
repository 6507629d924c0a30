//! From a joint's angle, or any other signal, to a pulse width or a bus position, and back.

use crate::num::{Fx, Long, product, quotient};
use crate::rig::table::Table;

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
