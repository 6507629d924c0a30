//! The second pass of the direct solve, from the root to the leaves.
//!
//! ```text
//! x = V·y + γ − Σ a·π;   Lᵀ·z = −x;   δ = y + e + S·z
//! ```
//!
//! It is linear throughout. Clamping here would break the balance of impulses that the first pass assumed.

use super::factor::by_axis_count;
use super::{Dynamics, Guess, rows};
use crate::geom::{V3, V6, W3, W6};
use crate::num::Wide;
use crate::state::scratch::{Axis, Link, Row};

/// A hard limit is overrun if a substep would pass it by 2^−4 rad or m.
const OVERRUN_BITS: u32 = 4;

impl Dynamics<'_> {
    /// Fills the link's δ and its rows' impulses. Returns how the guesses about its limits and caps held.
    /// It is not yet `complete` if coupling rows are still to come.
    pub(super) fn substitute(&mut self, index: usize, complete: bool) -> Guess {
        let link = &self.scratch.links[index];
        let y = self.scratch.links.get(link.parent as usize).map_or(V6::ZERO, |parent| parent.change.at(link.offset));
        self.state.bodies[index].parent_change = y;
        let link = &mut self.scratch.links[index];
        let axes = &self.scratch.axes[link.emitted.first_axis as usize..];
        let rows = &mut self.scratch.rows[link.emitted.first_row as usize..][..link.emitted.row_count as usize];
        let rush = self.rig.clock.frequency_q12.widen(28 - OVERRUN_BITS);
        let (guess, spin) =
            by_axis_count!(link.emitted, |n, linear_count| solve_axes(link, &axes[..n], linear_count, rows, y, rush));

        if !complete {
            return guess;
        }
        if let Some(memory) = self.state.coupled.get_mut(index) {
            memory.free_change = link.change - y - link.emitted.correction;
        }
        // A negative clearance asks for the limits to be measured again.
        let surprise = spin.widen(0) - link.emitted.expected_spin.widen(0);
        let turning = surprise[0].abs() + surprise[1].abs() + surprise[2].abs();
        let past = (turning.saturate() * self.rig.clock.step_q32).drop_bits(22) - link.emitted.clearance;
        if past.0 > 0 {
            (link.emitted.clearance, link.emitted.expected_spin) = (Wide(-1), spin);
            return guess.max(if past.0 >> (32 - OVERRUN_BITS) > 0 { Guess::Overrun } else { Guess::Wrong });
        }
        guess
    }
}

/// Returns how the rows' gains held, and the spin about the free axes.
#[inline(always)]
fn solve_axes(link: &mut Link, axes: &[Axis], linear_count: usize, rows: &mut [Row], y: V6, rush: Wide) -> (Guess, V3) {
    let mut x = rows::push_on_axes(axes, link.units.velocity(y));
    let guess = rows::settle(link.units, rows, &mut x[..axes.len()], rush);
    let (mut free, mut spin) = (W6::ZERO, W3::ZERO);
    for (k, axis) in axes.iter().enumerate().rev() {
        let linear = k < linear_count;
        let z = (-x[k]).times(axis.inverse_pivot);
        (0..k).for_each(|m| x[m] += z.scale(axis.lower[m]));
        let speed = z.shift(-18 - link.units.arm(linear)).saturate();
        *free.part_mut(linear) += axis.direction * speed;
        if !linear && link.emitted.clearance != Wide::LIMIT {
            spin += axis.direction * axis.spring.speed.saturating_add(speed);
        }
    }
    let sum = |linear: bool| {
        (y.part(linear).widen(0) + link.emitted.correction.part(linear).widen(0) + free.part(linear).drop_bits(30))
            .saturate()
    };
    link.change = V6 { angular: sum(false), linear: sum(true) };
    (guess, spin.narrow(30))
}
