//! The second pass of the direct solve, from the root to the leaves.
//!
//! ```text
//! x = V·y + γ − Σ a·π;   Lᵀ·z = −x;   δ = y + e + S·z
//! ```
//!
//! It is linear throughout. Clamping here would break the balance of impulses that the first pass assumed.

use super::factor::by_axis_count;
use super::{Dynamics, rows};
use crate::geom::{V6, W6};
use crate::num::Wide;
use crate::state::scratch::{Axis, Link, Row};

impl Dynamics<'_> {
    /// Fills the link's δ and its rows' impulses. Returns whether the guesses about its limits and caps held.
    /// It is not yet `complete` if coupling rows are still to come.
    pub(super) fn substitute(&mut self, index: usize, complete: bool) -> bool {
        let link = &self.scratch.links[index];
        let y = self.scratch.links.get(link.parent as usize).map_or(V6::ZERO, |parent| parent.change.at(link.offset));
        self.state.bodies[index].parent_change = y;
        let link = &mut self.scratch.links[index];
        let axes = &self.scratch.axes[link.emitted.first_axis as usize..];
        let rows = &mut self.scratch.rows[link.emitted.first_row as usize..][..link.emitted.row_count as usize];
        let (held, turning) =
            by_axis_count!(link.emitted, |n, linear_count| solve_axes(link, &axes[..n], linear_count, rows, y));

        if !complete {
            return true;
        }
        if let Some(memory) = self.state.coupled.get_mut(index) {
            memory.free_change = link.change - y - link.emitted.correction;
        }
        // A negative clearance asks for the limits that were left out.
        if (turning.saturate() * self.rig.clock.step_q32).drop_bits(22) > link.emitted.clearance {
            link.emitted.clearance = Wide(-1);
            return false;
        }
        held
    }
}

/// Returns whether the rows' gains were right, and a bound on how fast the joint now turns (Q22).
#[inline(always)]
fn solve_axes(link: &mut Link, axes: &[Axis], linear_count: usize, rows: &mut [Row], y: V6) -> (bool, Wide) {
    let mut x = rows::push_on_axes(axes, link.units.velocity(y));
    let held = rows::settle(link.units, rows, &mut x[..axes.len()]);
    let (mut free, mut turning) = (W6::ZERO, Wide::ZERO);
    for (k, axis) in axes.iter().enumerate().rev() {
        let linear = k < linear_count;
        let z = (-x[k]).times(axis.inverse_pivot);
        (0..k).for_each(|m| x[m] += z.scale(axis.lower[m]));
        let speed = z.shift(-18 - link.units.arm(linear)).saturate();
        *free.part_mut(linear) += axis.direction * speed;
        if !linear {
            turning += (axis.spring.speed.widen(0) + speed.widen(0)).abs();
        }
    }
    let sum = |linear: bool| {
        (y.part(linear).widen(0) + link.emitted.correction.part(linear).widen(0) + free.part(linear).drop_bits(30))
            .saturate()
    };
    link.change = V6 { angular: sum(false), linear: sum(true) };
    (held, turning)
}
