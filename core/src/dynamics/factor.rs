//! The first pass of the direct solve, from the leaves to the root.
//!
//! This is the articulated-body algorithm (Featherstone, Rigid Body Dynamics Algorithms, 2008, chapter 7), in impulses and
//! changes of velocity, with each joint's inverse taken by Cholesky's method.
//!
//! ```text
//! δ   the change of a link's velocity at its joint point     y   the parent's δ, at that point
//! F   the joint's impulse on the link                        e   the change that the locks demand
//! H   the subtree's articulated inertia                      S   the joint's free axes: its motion subspace
//! g   its bias impulse, so that H·δ + g = F                  z   the change of speed along them
//! D   what linear drives add to the diagonal                 b   what they add to the bias
//! ```
//!
//! The joint allows δ = y + e + S·z. So:
//!
//! ```text
//! L·Lᵀ = Sᵀ·H·S + D;   V = L⁻¹·Sᵀ·H;   γ = L⁻¹·(Sᵀ·(H·e + g) + b)
//! ```
//!
//! In the coordinates Lᵀ·z the free axes have unit inertia, and the joint's rows leave Lᵀ·z = c − R·Rᵀ·(V·y + γ), with the
//! R and c of `rows.rs`. So the parent feels H′ = H − Wᵀ·W with W = Rᵀ·V, and g′ = H·e + g + Vᵀ·(c − R·Rᵀ·γ).

use super::freedom::with_freedom;
use super::inertia::{FLOOR, Subtree};
use super::rows::{self, LastSolve, Rows};
use super::solve::{Caps, Coupled, Guessing};
use super::{Dynamics, spring};
use crate::geom::{V6, W6};
use crate::num::{FINE, Long, Q, Real, UNIT, Wide};
use crate::rig::features::HAS_CONTACTS;
use crate::rig::records::NONE;
use crate::state::scratch::{Axis, Link, Row};

/// The stiffest that a drive is taken to be, in link units: a million times the inertia of all that it moves. More would not
/// fit a pivot.
const DRIVE_GAIN_MAX: Real = Real::power_of_two(20);

impl Dynamics<'_> {
    #[inline(never)]
    pub(super) fn factor(&mut self, index: usize, guessing: &Guessing) {
        let (record, body, links) = (self.rig.bodies.at(index), &self.state.bodies[index], &mut *self.scratch.links);
        let subtree = Subtree::gather(&record, body, &links[index], links);
        let parent = links.get_mut(links[index].parent as usize);
        let next_sibling = parent.map_or(NONE, |parent| core::mem::replace(&mut parent.first_child, index as u32));
        let parent_change = match links[index].emitted.row_count {
            0 => V6::ZERO,
            _ => (guessing.parent_change)(body, &links[index], links),
        };
        let link = &mut links[index];
        Subtree { units: link.units, mass: link.mass, inertia: link.inertia, residual: link.residual } = subtree;
        link.next_sibling = next_sibling;

        let axes = &mut self.scratch.axes[link.emitted.first_axis as usize..];
        link.residual = link.respond(&link.emitted.correction);
        release(link, axes, self.scratch.rows, guessing);
        let restricted = link.emitted.row_count != 0 && {
            let memory = self.state.coupled.get(index).filter(|_| HAS_CONTACTS);
            let resists = || self.rig.joints.get(link.joint).is_some_and(|joint| joint.resists());
            let uses_active_set = HAS_CONTACTS
                && guessing.coupled != Coupled::Not
                && guessing.caps == Caps::Pinned
                && (guessing.is_machine && link.emitted.axis_count == 1 || resists());
            let coupled = memory.map(|memory| (memory, record.reflected));
            let rows = Rows::of(&self.rig.settings.counts, &link.emitted, self.scratch.rows, self.scratch.coefficients);
            restrict(link, axes, rows, &LastSolve { parent_change: &parent_change, coupled, uses_active_set, guessing })
        };
        link.emitted.restricted = restricted.into();
        if !restricted {
            pass_on(link, axes);
        }
    }
}

/// Fills L, V and γ.
#[inline(never)]
fn release(link: &Link, axes: &mut [Axis], rows: &[Row], guessing: &Guessing) {
    with_freedom!(link.emitted, |freedom| {
        let axes = &mut axes[..freedom.count];
        freedom.for_each(
            #[inline(always)]
            |k| release_axis(link, &mut axes[..k + 1], rows, freedom.is_linear(k), guessing),
        );
    });
}

/// One column of Cholesky's method, for the last of these axes.
#[inline(always)]
fn release_axis(link: &Link, axes: &mut [Axis], rows: &[Row], linear: bool, guessing: &Guessing) {
    let Some((axis, earlier)) = axes.split_last_mut() else { return };
    let mut column = link.inertia.times_part(axis.direction, linear);
    let mut push = link.residual.part(linear).along(axis.direction);
    for (lower, other) in axis.lower.iter_mut().zip(earlier) {
        *lower = other.released.part(linear).dot(axis.direction).round::<UNIT>();
        column = column - other.released.times(*lower);
        push -= other.gamma.get().scale(*lower);
    }
    let column = column.round::<UNIT>();
    let mut pivot = column.part(linear).dot(axis.direction).floor::<FINE>().max(FLOOR.widen());
    if !link.emitted.curvature_inertia[usize::from(linear)].is_zero() {
        curve(link, axis, linear, guessing, &mut pivot, &mut push);
    }
    let mut driven = Wide::ZERO;
    if let Some(Row { spring, .. }) = rows.get(axis.drive as usize) {
        let gain = spring.gain.nonzero().shift(-link.units.inertia(linear));
        let gain = if gain.magnitude() >= DRIVE_GAIN_MAX.magnitude() { DRIVE_GAIN_MAX } else { gain };
        let diagonal = gain.to_wide_within::<FINE>();
        let (rho, tau) = spring::resolve_between(spring, diagonal, pivot, guessing.has_meek_springs);
        axis.inverse_pivot = (pivot + diagonal.scale(rho)).to_real().rsqrt();
        driven = tau.times((gain * axis.inverse_pivot).shift(link.units.arm(linear)));
    } else {
        axis.inverse_pivot = pivot.to_real().rsqrt();
    }
    axis.gamma = Long::new(push.times(axis.inverse_pivot) + driven);
    axis.released.angular = column.angular.times_within(axis.inverse_pivot);
    axis.released.linear = column.linear.times_within(axis.inverse_pivot);
}

/// A curved limit adds inertia to the free axes, and damps them once that inertia dominates.
#[inline(never)]
fn curve(link: &Link, axis: &Axis, linear: bool, guessing: &Guessing, pivot: &mut Wide<FINE>, push: &mut Wide<FINE>) {
    let inertia = link.emitted.curvature_inertia[usize::from(linear)].get();
    let extra = inertia.shift(-link.units.inertia(linear)).min(DRIVE_GAIN_MAX);
    // A slide is damped only once its curvature outweighs the mass, so that a rope can be whirled.
    let spared = if linear && guessing.refines { pivot.to_real().min(extra) } else { Real::ZERO };
    *pivot += extra.to_wide();
    let damper = extra * (extra - spared) / pivot.to_real();
    *push += axis.speed.widen::<FINE>().times(damper.shift(link.units.arm(linear)));
}

/// Turns H and g into H′ and g′, where no row is on: R = 1 and c = 0.
#[inline(never)]
fn pass_on(link: &mut Link, axes: &[Axis]) {
    with_freedom!(link.emitted, |freedom| {
        let (axes, mut residual) = (&axes[..freedom.count], link.residual);
        for axis in axes {
            residual = residual - W6::of(&axis.released, axis.gamma.get());
        }
        link.residual = residual;
        // Without a parent that can move, y is zero and H′ is never used.
        if link.parent != NONE {
            link.inertia.yield_to(freedom.count, |k| &axes[k].released);
        }
    });
}

/// Attaches the rows. If any is on, turns H and g into H′ and g′, and says so.
#[inline(never)]
fn restrict(link: &mut Link, axes: &mut [Axis], rows: Rows, last: &LastSolve) -> bool {
    with_freedom!(link.emitted, |freedom| {
        let n = freedom.count;
        let (axes, motion) = (&mut axes[..n], &mut [Wide::ZERO; 6][..n]);
        if !rows::attach(link.units, axes, freedom.linear_count, rows, last, motion) {
            return false;
        }
        // Each column of R gives a row of W, and takes its part of R·Rᵀ·γ from c.
        let mut yielded = [V6::ZERO; 6];
        for (Axis { mobility: column, .. }, yielded) in axes.iter().zip(&mut yielded) {
            let push: Wide<FINE> = axes.iter().zip(column).map(|(axis, &r)| axis.gamma.get().scale(r)).sum();
            for (motion, &r) in motion.iter_mut().zip(column) {
                *motion -= push.scale(r);
            }
            *yielded = combine(axes, column);
        }
        for (axis, &motion) in axes.iter().zip(&*motion) {
            link.residual = link.residual + W6::of(&axis.released, motion);
        }
        if link.parent != NONE {
            link.inertia.yield_to(n, |k| &yielded[k]);
        }
        true
    })
}

/// Vᵀ·weights.
#[cfg_attr(not(built_for_size), inline(always))]
fn combine(axes: &[Axis], weights: &[Q; 6]) -> V6<UNIT> {
    let mut sum = W6::ZERO;
    for (axis, &weight) in axes.iter().zip(weights) {
        sum = sum + axis.released.times(weight);
    }
    sum.round()
}
