//! What a joint carries: its load, the geometric stiffness that the load calls for, and breaking.
//!
//! A force through a lever turns with the body, which makes it a stiff spring about the other axes. The solve is
//! explicit in that, so a light link under a heavy load would shake. It is given the inertia that keeps it stable:
//! h·(|f·lever| + |τ|₁) for an impulse (τ, f).

use super::{Dynamics, Guess};
use crate::geom::{Scaled, W3};
use crate::num::{Packed, Real, Wide};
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

        // What is left once the rows are taken off is carried by the locks, and along a free axis by the drive in its pivot.
        let in_si = |impulse: W3, linear: bool| Scaled::new(impulse, units.impulse(linear) - 40);
        let (mut left, mut limits, mut cone_pushes) = (whole, [Scaled::ZERO; 2], false);
        parts.forget_impulses();
        let rows = &self.scratch.rows[emitted.first_row as usize..][..emitted.row_count as usize];
        for row in rows.iter().filter(|row| row.link_impulse != Wide::ZERO) {
            let (impulse, linear) = (W3::of(row.direction, row.link_impulse), row.slot.is_linear());
            *left.part_mut(linear) -= impulse;
            if !row.slot.is_drive() {
                limits[usize::from(linear)] += in_si(impulse, linear);
            }
            cone_pushes |= row.slot == Slot::SWING_LIMIT;
            parts.impulse(row.slot).into_iter().for_each(|kept| *kept = row.impulse);
        }
        let mut left = [in_si(left.angular, false), in_si(left.linear, true)];
        let axes = &self.scratch.axes[emitted.first_axis as usize..][..emitted.axis_count as usize];
        let mut guess = Guess::Right;
        for axis in axes.iter().filter(|axis| axis.slot != Slot::EMPTY) {
            let left = &mut left[usize::from(axis.slot.is_linear())];
            let impulse = left.v.dot(axis.direction).round(30);
            left.v -= axis.direction.scale(impulse);
            if ends_tick || axis.bound != Packed::NONE {
                let impulse = Packed::new(Real::from_word(impulse.0, left.exponent));
                parts.impulse(axis.slot).into_iter().for_each(|kept| *kept = impulse);
                if impulse.size() > axis.bound.size() {
                    let is_far = impulse.get().abs().exceeds(axis.bound.get().shift(1));
                    guess = guess.max(if is_far { Guess::Overrun } else { Guess::Wrong });
                }
            }
        }
        link.load = [left[0] + limits[0], left[1] + limits[1]];

        let force = if emitted.linear_count == 0 { link.load[1] } else { in_si(whole.linear, true) };
        let mut torque = link.load[0].norm_1();
        if cone_pushes && !emitted.narrowness.is_zero() {
            // A narrow cone turns its torque faster than the body turns.
            torque = torque * emitted.narrowness.get();
        }
        let (parent, lever_parent) = (link.parent as usize, emitted.lever_parent);
        link.stiffening_needed += force.dot(emitted.lever_child, 25).abs() + torque;
        if guess != Guess::Right {
            link.emitted.clearance = Wide(-1);
        }
        if let Some(parent) = self.scratch.links.get_mut(parent) {
            parent.stiffening_needed += force.dot(lever_parent, 25).abs() + torque;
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
