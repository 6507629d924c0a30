//! A joint's free axes, and the change of velocity that its locked axes demand.
//!
//! With u the relative velocity and β = 1/(2h), each locked direction n demands −n·(n·u + β·error). The free axes S and
//! the locked directions make an orthonormal basis, so the sum is e = S·Sᵀ·d − d, where d = u + β·error.

use super::emit::Emitter;
use super::frames::relative;
use crate::geom::{V3, V6, W3};
use crate::num::Wide;
use crate::rig::records::JointRecord;
use crate::state::Flags;
use crate::state::records::Slot;

/// m, Q32: the longest lever or gap that fits a word.
const REACH_MAX: i64 = 1 << 38;

impl Emitter<'_> {
    /// Fills the levers, the free axes, the correction and both relative velocities.
    #[inline(always)]
    pub(super) fn lock(&mut self, velocities: [&V6; 2], before: [&V6; 2]) {
        let mut gap = self.pose.span;
        if self.record.slides() {
            gap = self.slide(velocities[0]);
            self.before.linear = relative(before, self.levers).linear;
        }
        self.before.angular = before[1].angular - before[0].angular;
        [self.out.lever_parent, self.out.lever_child] = self.record.parent_first(self.levers);
        let (gap, angle) = (self.short(gap), self.turn());
        let (gap, angle) = (self.chased(gap, 25), self.chased(angle, 29));

        // Errors are Q25 and Q29, and the frequency is Q12; one more bit makes the half.
        let (u, frequency) = (relative(velocities, self.levers), self.rig.clock.frequency_q12);
        let curving = if self.record.slides() { W3::ZERO } else { self.curving(velocities) };
        let demand = V6 {
            angular: (u.angular.widen(20) + angle * frequency).narrow(20),
            linear: (u.linear.widen(16) + gap * frequency + curving).narrow(16),
        };
        let (linear_count, axis_count) = (self.out.linear_count as usize, self.out.axis_count as usize);
        let mut correction = V6::ZERO;
        for (linear, free) in [(true, 0..linear_count), (false, linear_count..axis_count)] {
            let demand = demand.part(linear);
            if free.len() < 3 {
                let allowed = self.axes[free].iter().map(|axis| axis.direction * axis.direction.dot(demand).narrow(30));
                *correction.part_mut(linear) = allowed.fold(-demand.widen(30), |sum, part| sum + part).narrow(30);
            }
        }
        self.velocity = u + correction;
        for k in 0..axis_count {
            let direction = self.axes[k].direction;
            self.axes[k].spring.speed = self.speed(direction, k < linear_count);
            self.axes[k].direction = self.childward(direction);
        }
        self.out.correction = if self.record.child_is_a() { V6::ZERO - correction } else { correction };
    }

    /// The mean speed, in Q38, at which the two anchors will curve apart in the next substep. Meeting it beforehand keeps
    /// a whirling joint shut. Meeting all of it can feed a whip a little energy, so 1/4 is left to the error's term, or
    /// 1/16 if the joint has a damper.
    //   (h/2)·w × (w × lever), of B less that of A
    #[inline(always)]
    fn curving(&self, velocities: [&V6; 2]) -> W3 {
        let own = |side: usize| {
            let spin = velocities[side].angular;
            let half_turn = (spin * self.rig.clock.step_q32).drop_bits(25).within(Wide(1 << 28)).words();
            half_turn.cross(spin.cross(self.levers[side]).narrow(25))
        };
        let whole = (own(1) - own(0)).drop_bits(14);
        whole - whole.lower(if self.parts.joint.drive.damper.is_zero() { 2 } else { 4 })
    }

    /// As much of an error, with `bits` fraction bits, as closes at no more than 32 m/s or rad/s.
    #[inline(always)]
    fn chased(&self, error: V3, bits: u32) -> V3 {
        let (peak, bound) = (error.peak().widen(0), Wide(self.rig.clock.step_q32.widen(6).0 >> (32 - bits)));
        if peak <= bound { error } else { error.times(bound.to_real(0) / peak.to_real(0)) }
    }

    /// From Q32 to Q25.
    #[inline(always)]
    fn short(&mut self, length: W3) -> V3 {
        if length.0.iter().any(|x| x.0.wrapping_add(REACH_MAX) as u64 >= 2 * REACH_MAX as u64 - 64) {
            *self.flags |= Flags::REACH_SATURATED;
            return length.narrow(7);
        }
        length.round(7)
    }

    #[inline(always)]
    fn free(&mut self, direction: V3) {
        let axis = &mut self.axes[self.out.axis_count as usize];
        (axis.direction, axis.slot) = (direction, Slot::EMPTY);
        self.out.axis_count += 1;
    }

    /// Frees the unlocked linear axes, which are A's, and lengthens A's lever to B's origin. Returns the gap.
    //
    // The lever must span the gap too, however small. Otherwise the force along the slide acts at two points a gap apart,
    // and that couple spins a whirling body up until it flies apart.
    fn slide(&mut self, velocity_a: &V6) -> W3 {
        self.slide_axes = self.pose.a.rotation.axes();
        let mut travel = W3::ZERO;
        for k in (0..3).filter(|&k| !self.record.is_locked(k)) {
            let axis = self.slide_axes.0[k];
            self.position[k] = self.pose.span.along(axis);
            travel += W3::of(axis, self.position[k]);
            self.free(axis);
        }
        self.out.linear_count = self.out.axis_count;
        // A rail that cannot turn needs no lever, so it may be of any length.
        if self.rig.bodies.get(self.record.bodies[0]).is_some_and(|a| a.is_dynamic()) || !velocity_a.angular.is_zero() {
            self.levers[0] = self.short(self.levers[0].widen(7) + self.pose.span);
        }
        self.pose.span - travel
    }

    /// Frees the unlocked angular axes. Returns the error of the locked ones: rad, Q29.
    #[inline(always)]
    fn turn(&mut self) -> V3 {
        let (pose, locked) = (self.pose, self.record.locked >> 3);
        if locked.count_ones() == 1 {
            return self.turn_on_two_axes();
        }
        if locked == 0b111 {
            return pose.a.rotation.rotate(pose.rotation.v);
        }
        if locked == 0 {
            pose.b.rotation.axes().0.into_iter().for_each(|axis| self.free(axis));
            return V3::ZERO;
        }
        // The free axis is the child's, and the error is a_k × b_k.
        let k = (!locked).trailing_zeros() as usize;
        let (a, b) = (pose.a.rotation.axis(k), pose.b.rotation.axis(k));
        self.free(if self.record.child_is_a() { a } else { b });
        a.cross(b).round(31)
    }

    fn turn_on_two_axes(&mut self) -> V3 {
        let along_b = self.pose.b.rotation.axis(0);
        if self.record.locked & JointRecord::TWIST != 0 {
            // The gradient of q.x, which lies half way between the two X axes.
            let q = self.pose.rotation;
            let gradient = V3([q.w, -q.v[2], q.v[1]]);
            let locked = if gradient.is_zero() { along_b } else { self.pose.b.rotation.rotate(gradient.unit()) };
            locked.tangents().into_iter().for_each(|axis| self.free(axis));
            return locked.scale(self.pose.rotation.v[0]);
        }
        let (locked, sine) = self.pose.latitude(if self.record.is_locked(4) { 1 } else { 2 });
        self.free(along_b);
        self.free(locked.cross(along_b).round(30));
        (locked * sine).round(31)
    }
}
