//! The first pass of the direct solve, from the leaves to the root.
//!
//! With δ the change of a link's velocity at its joint point and F the joint's impulse, its whole subtree obeys
//! H·δ + g = F. The joint allows δ = y + e + S·z, where y is the parent's δ. Linear drives on the free axes add
//! D to the diagonal and b to the residual:
//!
//! ```text
//! L·Lᵀ = Sᵀ·H·S + D;   V = L⁻¹·Sᵀ·H;   γ = L⁻¹·(Sᵀ·(H·e + g) + b)
//! ```
//!
//! In the coordinates Lᵀ·z the free axes have unit inertia, and the joint's rows leave Lᵀ·z = c − R·Rᵀ·(V·y + γ). So the
//! parent feels H′ = H − Wᵀ·W with W = Rᵀ·V, and g′ = H·e + g + Vᵀ·(c − R·Rᵀ·γ).

use super::inertia::{FLOOR, Subtree};
use super::{Dynamics, rows, spring};
use crate::geom::{V6, W6};
use crate::num::{Q, Real, Wide};
use crate::state::records::Slot;
use crate::state::scratch::{Axis, Emitted, Row};

/// The stiffest that a drive is taken to be, in link units: a million times the inertia of all that it moves.
const DRIVE_GAIN_MAX: Real = Real::power_of_two(20);

/// Runs `$body` with `$n` as a constant for hinges and ball joints, so that their loops unroll.
macro_rules! by_axis_count {
    ($emitted:expr, |$n:ident, $linear_count:ident| $body:expr) => {
        match ($emitted.axis_count as usize, $emitted.linear_count as usize) {
            (1, 0) => {
                let ($n, $linear_count) = (1, 0);
                $body
            }
            (3, 0) => {
                let ($n, $linear_count) = (3, 0);
                $body
            }
            ($n, $linear_count) => $body,
        }
    };
}
pub(super) use by_axis_count;

impl Dynamics<'_> {
    pub(super) fn factor(&mut self, index: usize) {
        let (body, link) = (&self.state.bodies[index], &self.scratch.links[index]);
        let mut subtree = Subtree::gather(&self.rig.bodies.at(index), body, link, self.scratch.links);
        let (emitted, parent) = (&link.emitted, link.parent as usize);
        subtree.residual = subtree.residual + subtree.inertia.impulse(subtree.units.velocity(emitted.correction));

        let coupled = self.state.coupled.get(index).map(|memory| (memory, self.rig.bodies.at(index).backing));
        let last = rows::LastSolve { parent_change: &body.parent_change, coupled };
        let has_parent = parent < self.scratch.links.len();
        let axes = &mut self.scratch.axes[emitted.first_axis as usize..];
        let rows = &mut self.scratch.rows[emitted.first_row as usize..][..emitted.row_count as usize];
        let restricted = by_axis_count!(emitted, |n, linear_count| {
            let axes = &mut axes[..n];
            release(&subtree, emitted, axes, linear_count);
            pass_on(&mut subtree, axes, linear_count, rows, &last, has_parent)
        });

        let sibling =
            self.scratch.links.get_mut(parent).map(|parent| core::mem::replace(&mut parent.first_child, index as u32));
        let link = &mut self.scratch.links[index];
        (link.units, link.mass, link.inertia, link.residual) =
            (subtree.units, subtree.mass, subtree.inertia, subtree.residual);
        (link.restricted, link.next_sibling) = (restricted.into(), sibling.unwrap_or(u32::MAX));
    }
}

/// Cholesky over the free axes: fills L, V and γ.
#[inline(always)]
fn release(subtree: &Subtree, emitted: &Emitted, axes: &mut [Axis], linear_count: usize) {
    let units = subtree.units;
    for k in 0..axes.len() {
        let (earlier, rest) = axes.split_at_mut(k);
        let (axis, linear) = (&mut rest[0], k < linear_count);
        let mut column = subtree.inertia.times_part(axis.direction, linear);
        let mut push = subtree.residual.part(linear).along(axis.direction);
        for (lower, other) in axis.lower.iter_mut().zip(earlier) {
            *lower = other.released.part(linear).dot(axis.direction).round(30);
            column = column - W6 { angular: other.released.angular * *lower, linear: other.released.linear * *lower };
            push -= other.gamma.scale(*lower);
        }
        let column = V6 { angular: column.angular.round(30), linear: column.linear.round(30) };
        let mut pivot = column.part(linear).dot(axis.direction).max(FLOOR.widen(30)).to_real(60);

        if linear && !emitted.curvature_mass.is_zero() {
            // A curved limit adds mass to the sliding axes, and damps them once that mass dominates.
            let extra = emitted.curvature_mass.shift(-units.inertia(true));
            pivot += extra;
            push += axis.spring.speed.widen(18).times(extra * extra / pivot);
        }
        if axis.slot != Slot::EMPTY {
            let (rho, tau) = spring::resolve(&axis.spring, pivot.shift(units.inertia(linear)));
            let gain = axis.spring.gain.shift(-units.inertia(linear));
            let gain = if gain.exceeds(DRIVE_GAIN_MAX) { DRIVE_GAIN_MAX } else { gain };
            pivot += gain.scale(rho);
            axis.inverse_pivot = pivot.rsqrt();
            axis.gamma =
                push.times(axis.inverse_pivot) + tau.times((gain * axis.inverse_pivot).shift(units.arm(linear)));
        } else {
            axis.inverse_pivot = pivot.rsqrt();
            axis.gamma = push.times(axis.inverse_pivot);
        }
        axis.released = V6 {
            angular: column.angular.times_within(axis.inverse_pivot),
            linear: column.linear.times_within(axis.inverse_pivot),
        };
    }
}

/// Turns H and g into H′ and g′. Returns whether a row is on.
#[inline(always)]
fn pass_on(
    subtree: &mut Subtree,
    axes: &mut [Axis],
    linear_count: usize,
    rows: &mut [Row],
    last: &rows::LastSolve,
    has_parent: bool,
) -> bool {
    let n = axes.len();
    let (mut motion, mut yielded) = ([Wide::ZERO; 6], [V6::ZERO; 6]);
    let restricted = !rows.is_empty() && rows::attach(subtree.units, axes, linear_count, rows, last, &mut motion[..n]);
    for (k, axis) in axes.iter().enumerate() {
        if restricted {
            let along = (0..n).fold(Wide::ZERO, |sum, m| sum + axes[m].gamma.scale(axis.mobility[m]));
            (0..n).for_each(|m| motion[m] -= along.scale(axis.mobility[m]));
            yielded[k] = combine(axes, &axis.mobility);
        } else {
            (motion[k], yielded[k]) = (-axis.gamma, axis.released);
        }
    }
    for (axis, motion) in axes.iter().zip(motion) {
        subtree.residual = subtree.residual + W6::of(&axis.released, motion);
    }
    // Without a parent that can move, y is zero and H′ is never used.
    if has_parent {
        subtree.inertia.yield_to(&yielded[..n]);
    }
    restricted
}

/// Vᵀ·weights.
#[inline(always)]
fn combine(axes: &[Axis], weights: &[Q; 6]) -> V6 {
    let terms =
        axes.iter().zip(weights).map(|(axis, &weight)| (axis.released.angular * weight, axis.released.linear * weight));
    let sum = terms.fold(W6::ZERO, |sum, (angular, linear)| sum + W6 { angular, linear });
    V6 { angular: sum.angular.round(30), linear: sum.linear.round(30) }
}
