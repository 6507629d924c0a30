//! What a joint carries: its load, the geometric stiffness that the load calls for, and breaking.
//!
//! A force through a lever turns with the body, which makes it a stiff spring about the other axes. The solve is
//! explicit in that, so a light link under a heavy load would shake. It is given the inertia that keeps it stable:
//! h·(|f·lever| + |τ|₁) for an impulse (τ, f).

use super::{Dynamics, Guess};
use crate::geom::{Scaled, V3, V6, W6};
use crate::num::{Packed, Q, Real, Wide};
use crate::rig::records::NONE;
use crate::state::records::{JointState, Slot};

impl Dynamics<'_> {
    /// Splits the joint's impulse F = H′·y + g′ into that of its drives and that of its locks and limits. Returns whether
    /// the drives that were taken to be linear stayed under their caps.
    #[inline]
    pub(super) fn find_load(&mut self, index: usize, ends_tick: bool) -> Guess {
        let link = &mut self.scratch.links[index];
        let Some(record) = self.rig.joints.get(link.joint) else { return Guess::Right };
        let mut parts = self.state.joints.parts(link.joint as usize, &record);
        let (emitted, units) = (&link.emitted, link.units);
        let mut whole = link.residual;
        if link.parent != NONE {
            whole = whole + link.inertia.impulse(units.velocity(self.state.bodies[index].parent_change));
        }

        // One shift takes the whole and every row to words under 2^25, so that their sums fit a `Scaled`.
        let rows = &self.scratch.rows[emitted.first_row as usize..][..emitted.row_count as usize];
        let size = |x: Wide| x.0 ^ x.0 >> 63;
        let peak = (0..3).fold(1 << 24, |peak, k| peak | size(whole.angular[k]) | size(whole.linear[k]));
        let excess = 39 - rows.iter().fold(peak, |peak, row| peak | size(row.link_impulse)).leading_zeros();
        let word = |x: Wide| Q((x.0 >> excess) as i32);
        let whole = V6 { angular: V3(whole.angular.0.map(word)), linear: V3(whole.linear.0.map(word)) };
        let exponent = |linear: bool| units.impulse(linear) - 40 + excess as i32;

        // What is left once the rows are taken off is carried by the locks, and along a free axis by the drive in its pivot.
        let (mut left, mut limits, mut cone_pushes) = (whole, V6::ZERO, false);
        parts.forget_impulses();
        for row in rows.iter().filter(|row| row.link_impulse != Wide::ZERO) {
            let (impulse, linear) = (row.direction.scale(word(row.link_impulse)), row.slot.is_linear());
            *left.part_mut(linear) -= impulse;
            if !row.slot.is_drive() {
                *limits.part_mut(linear) += impulse;
            }
            cone_pushes |= row.slot == Slot::SWING_LIMIT;
            parts.impulse(row.slot).into_iter().for_each(|kept| *kept = row.impulse);
        }
        let (mut driven, mut guess) = (W6::ZERO, Guess::Right);
        let axes = &self.scratch.axes[emitted.first_axis as usize..][..emitted.axis_count as usize];
        for axis in axes.iter().filter(|axis| axis.slot != Slot::EMPTY) {
            let linear = axis.slot.is_linear();
            let impulse = left.part(linear).dot(axis.direction).round(30);
            if linear {
                driven.linear += axis.direction * impulse
            } else {
                driven.angular += axis.direction * impulse
            }
            if ends_tick || axis.bound != Packed::NONE {
                let impulse = Packed::of_word(impulse, exponent(linear));
                parts.impulse(axis.slot).into_iter().for_each(|kept| *kept = impulse);
                if impulse.size() > axis.bound.size() {
                    let is_far = impulse.get().abs().exceeds(axis.bound.get().shift(1));
                    guess = guess.max(if is_far { Guess::Overrun } else { Guess::Wrong });
                }
            }
        }
        let load = left + limits - V6 { angular: driven.angular.round(30), linear: driven.linear.round(30) };
        link.load = [false, true].map(|linear| Scaled { v: load.part(linear), exponent: exponent(linear) });

        // The torque is put in the format of a force times a lever.
        let force = if emitted.linear_count == 0 { load.linear } else { whole.linear };
        let torque = load.angular.map(Q::abs);
        let mut torque = (torque[0] + torque[1] + torque[2]).widen((25 + units.length) as u32);
        if cone_pushes && !emitted.narrowness.is_zero() {
            // A narrow cone turns its torque faster than the body turns.
            torque = torque.times(emitted.narrowness.get());
        }
        let needed = |lever: V3| (force.dot(lever).abs() + torque).to_real(25 - exponent(true));
        let (parent, lever_parent) = (link.parent as usize, emitted.lever_parent);
        link.stiffening_needed += needed(emitted.lever_child);
        if guess != Guess::Right {
            link.emitted.clearance = Wide(-1);
        }
        if let Some(parent) = self.scratch.links.get_mut(parent) {
            parent.stiffening_needed += needed(lever_parent);
        }
        guess
    }

    /// Adds a substep's load to the joint's total, and breaks the joint if it is too great.
    #[inline(always)]
    pub(super) fn add_load(&mut self, joint: u32, [torque, force]: [Scaled; 2]) {
        let Some(record) = self.rig.joints.get(joint) else { return };
        let mut parts = self.state.joints.parts(joint as usize, &record);
        parts.joint.torque += torque;
        parts.joint.force += force;
        let exceeds = |load: Scaled, bound: Packed| {
            bound.optional().is_some_and(|bound: Real| load.length_squared().exceeds(bound))
        };
        if exceeds(force, record.break_force) || exceeds(torque, record.break_torque) {
            parts.joint.set(JointState::BROKEN | JointState::JUST_BROKE, true);
            parts.forget_impulses();
        }
    }
}
