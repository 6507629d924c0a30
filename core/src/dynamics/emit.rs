//! What a joint hands to the solver in each kick: its free axes, what its locks demand, and its limits and drives.
//!
//! Everything is first worked out for B relative to A, in world axes at B's origin. If the child is A, directions are
//! turned round as they are handed over.

use super::Dynamics;
use super::frames::{End, JointPose};
use crate::geom::{M3, V3, V6, W3};
use crate::num::{Packed, Q, Real, Wide};
use crate::rig::Rig;
use crate::rig::records::{JointRecord, NONE};
use crate::state::records::{JointState, Slot};
use crate::state::scratch::{Axis, Emitted, Link, Row, Spring};
use crate::state::{Flags, JointParts};

/// One joint in one pose.
pub struct Emitter<'a> {
    pub rig: &'a Rig<'a>,
    pub record: &'a JointRecord,
    pub parts: JointParts<'a>,
    pub links: &'a [Link],
    pub pose: &'a JointPose,
    /// From the centres of mass of A and of B to B's origin.
    pub levers: [V3; 2],
    /// The axes of A, if the joint slides, and B's position along the unlocked ones (m, Q32).
    pub slide_axes: M3,
    pub position: W3,
    /// The relative velocity before the kick, and as it stands with the locks' demands added.
    pub before: V6,
    pub velocity: V6,
    /// Emit every limit, however distant.
    pub watch_all: bool,
    /// The pose that the angular limits are measured in.
    pub ahead: &'a JointPose,
    /// It has no pivots of its own, so every drive is a row.
    pub closes_loop: bool,
    pub flags: &'a mut Flags,
    pub out: Emitted,
    pub axes: &'a mut [Axis],
    pub rows: &'a mut [Row],
}

impl Dynamics<'_> {
    /// Emits the joint that holds `body`, or six free axes if none does. It is emitted `again` when a solve has turned it
    /// further than its limits allowed for.
    pub(super) fn emit_link(&mut self, body: usize, again: bool) {
        let record = self.rig.bodies.at(body);
        let held = record.joint != NONE && self.joint_acts(record.joint as usize);
        let emitted = if held {
            let solved = again.then(|| self.scratch.links[body].emitted.expected_spin);
            self.emit_joint(
                record.joint as usize,
                &self.rig.joints.at(record.joint as usize),
                record.first_axis,
                solved,
                false,
            )
            .0
        } else {
            float(record.first_axis, self.scratch.axes)
        };
        let parent = self.scratch.links.get(record.parent as usize).filter(|_| held);
        let offset = parent.map_or(V3::ZERO, |parent| emitted.lever_parent.saturating_add(-parent.emitted.lever_child));
        let link = &mut self.scratch.links[body];
        (link.joint, link.parent) = if held { (record.joint, record.parent) } else { (NONE, NONE) };
        (link.emitted, link.offset) = (emitted, offset);
    }

    /// False for a joint that is broken, or that is free on every axis and has no drive on.
    #[inline(always)]
    pub(super) fn joint_acts(&mut self, joint: usize) -> bool {
        let record = self.rig.joints.at(joint);
        let parts = self.state.joints.parts(joint, &record);
        if record.can_break() && parts.joint.has(JointState::BROKEN) {
            return false;
        }
        record.locked | record.limited != 0
            || parts.joint.drive.acts()
            || parts.swing.is_some_and(|swing| swing.drive.acts())
            || parts.slide.is_some_and(|slide| slide.drives.iter().any(|drive| drive.acts()))
    }

    /// Emits a joint that closes a loop, with B as its child. Also gives the relative velocity that its locks want.
    pub(super) fn emit_loop(&mut self, joint: usize, record: &JointRecord, first_axis: u32) -> (Emitted, V6) {
        self.emit_joint(joint, record, first_axis, None, true)
    }

    #[inline(never)]
    fn emit_joint(
        &mut self,
        joint: usize,
        record: &JointRecord,
        first_axis: u32,
        solved_spin: Option<V3>,
        closes_loop: bool,
    ) -> (Emitted, V6) {
        let (bodies, links) = (&*self.state.bodies, &*self.scratch.links);
        let side = |side: usize| {
            let index = record.bodies[side] as usize;
            bodies.get(index).zip(links.get(index))
        };
        let (a, b) = (side(0), side(1));
        let pose = JointPose::new(
            End::new(record, 0, a.map(|(body, link)| (body, &link.axes))),
            End::new(record, 1, b.map(|(body, link)| (body, &link.axes))),
        );
        let (mut ahead, mut expected_spin) = (&pose, V3::ZERO);
        let advanced;
        if let Some(spin) = solved_spin {
            // At most a radian on each axis, which `turn` can follow.
            expected_spin = spin.within(self.rig.clock.frequency_q12.widen(10).saturate());
            let (spin, time) =
                (if record.child_is_a() { -expected_spin } else { expected_spin }, self.rig.clock.step_q32);
            let rotation = super::body::turn(spin, time.saturating_add(time)) * pose.b.rotation;
            advanced = JointPose::new(pose.a, End { rotation, ..pose.b });
            ahead = &advanced;
        }
        let mut emitter = Emitter {
            rig: self.rig,
            record,
            parts: self.state.joints.parts(joint, record),
            links,
            pose: &pose,
            levers: [pose.a.lever, pose.b.lever],
            slide_axes: M3::IDENTITY,
            position: W3::ZERO,
            before: V6::ZERO,
            velocity: V6::ZERO,
            watch_all: closes_loop || solved_spin.is_some(),
            ahead,
            closes_loop,
            flags: &mut self.state.progress.flags,
            out: Emitted { first_row: record.first_row, expected_spin, ..unconstrained(first_axis) },
            axes: &mut self.scratch.axes[first_axis as usize..],
            rows: &mut self.scratch.rows[record.first_row as usize..],
        };
        emitter.lock(
            [a, b].map(|end| end.map_or(&V6::ZERO, |(body, _)| &body.velocity)),
            [a, b].map(|end| end.map_or(&V6::ZERO, |(_, link)| &link.before)),
        );
        if record.is_hinge() {
            emitter.track_twist();
        }
        if record.limited != 0 {
            emitter.limits();
        }
        emitter.drives();
        (emitter.out, emitter.velocity)
    }
}

#[inline(always)]
fn unconstrained(first_axis: u32) -> Emitted {
    Emitted {
        clearance: Wide::LIMIT,
        curvature_mass: Real::ZERO,
        lever_parent: V3::ZERO,
        lever_child: V3::ZERO,
        correction: V6::ZERO,
        expected_spin: V3::ZERO,
        padding: 0,
        first_axis,
        axis_count: 0,
        linear_count: 0,
        first_row: 0,
        row_count: 0,
        narrowness: Packed::ZERO,
    }
}

/// A floating root: six free axes at the centre of mass.
fn float(first_axis: u32, pool: &mut [Axis]) -> Emitted {
    for (k, axis) in pool[first_axis as usize..][..6].iter_mut().enumerate() {
        (axis.direction, axis.slot, axis.spring.speed) = (M3::IDENTITY.0[k % 3], Slot::EMPTY, Q::ZERO);
    }
    Emitted { axis_count: 6, linear_count: 3, ..unconstrained(first_axis) }
}

impl Emitter<'_> {
    /// From B relative to A, to the child relative to the parent.
    #[inline(always)]
    pub fn childward(&self, direction: V3) -> V3 {
        if self.record.child_is_a() { -direction } else { direction }
    }

    /// The speed along a direction, with the locks' demands added: Q22.
    #[inline(always)]
    pub fn speed(&self, direction: V3, linear: bool) -> Q {
        direction.dot(self.velocity.part(linear)).narrow(30)
    }

    /// The speed along a direction before the kick: Q22.
    #[inline(always)]
    pub fn speed_before(&self, direction: V3, linear: bool) -> Q {
        direction.dot(self.before.part(linear)).narrow(30)
    }

    pub fn push_row(&mut self, slot: Slot, direction: V3, spring: Spring, bound: Packed) {
        let direction = self.childward(direction);
        let impulse = self.parts.impulse(slot).map_or(Packed::ZERO, |impulse| *impulse);
        let row = &mut self.rows[self.out.row_count as usize];
        (row.slot, row.direction, row.spring, row.bound, row.impulse) = (slot, direction, spring, bound, impulse);
        self.out.row_count += 1;
    }
}
