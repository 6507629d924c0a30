//! A joint's drives: for each, a direction, the error along it, and the speed that its damper aims for.
//!
//! A drive along a free axis is linear while it is under its cap, so it goes straight into that axis's pivot. Any other
//! becomes a row.

use super::emit::Emitter;
use super::spring::Gains;
use crate::geom::V3;
use crate::num::{PI, Packed, Q, Real, Wide, sin_cos, wrap_angle};
use crate::rig::def::SpringLaw;
use crate::state::records::{DriveState, JointState, Slot};
use core::ops::Range;

/// A drive that is on.
#[derive(Clone, Copy)]
pub struct Drive {
    gains: Gains,
    pub has_spring: bool,
    /// Its largest impulse.
    pub bound: Packed,
    pub acceleration: bool,
    /// It has no cap, or is expected to stay well under it. The solve checks that afterwards.
    pub is_linear: bool,
}

/// Where a drive acts.
#[derive(Clone, Copy)]
pub enum Line {
    /// Along this one of the free axes.
    Free(usize),
    Across(V3),
}

impl Emitter<'_> {
    #[inline(always)]
    pub(super) fn drives(&mut self) {
        if self.record.slides() {
            self.linear_drives();
        }
        if self.record.is_hinge() {
            self.hinge_drive();
        } else if self.record.swings() {
            self.turning_drives();
        }
    }

    /// Drive `number`: X, Y, Z, twist or slerp, swing.
    #[inline(always)]
    pub(super) fn switched_on(&self, state: &DriveState, number: usize) -> Option<Drive> {
        if !state.acts() {
            return None;
        }
        let (clock, weight) = (&self.rig.clock, self.record.weight.get());
        let acceleration = self.parts.joint.has(JointState::ACCELERATION << number);
        Some(Drive {
            is_linear: state.force_max == Packed::NONE,
            gains: Gains::new(
                state.spring.get(),
                state.damper.get(),
                if acceleration { Real::ONE } else { weight },
                clock,
            ),
            bound: Packed::or_none(state.force_max.optional().map(|force| force * clock.step * weight)),
            has_spring: !state.spring.is_zero(),
            acceleration,
        })
    }

    /// The drive as it is expected to act on these axes, given its largest error and the most that a speed is off its aim.
    #[inline(always)]
    pub(super) fn foreseen(&mut self, drive: &Drive, axes: Range<usize>, error: Wide, slip: Q) -> Drive {
        if drive.is_linear || drive.acceleration {
            return *drive;
        }
        let mut last = 0;
        for axis in axes {
            last = last.max(self.parts.impulse(Slot::drive(axis)).map_or(0, |impulse| impulse.size()));
        }
        // The last impulse must have been a little under the cap.
        let is_linear = drive.bound.get().exceeds(drive.gains.most(error, slip))
            && last.saturating_add(1 << 22) < drive.bound.size();
        Drive { is_linear, ..*drive }
    }

    /// A drive along one of the free axes.
    #[inline(always)]
    fn push_on_axis(&mut self, axis: usize, drive: &Drive, free: usize, error: Wide, target_speed: Q) {
        let slip = self.axes[free].spring.speed.saturating_add(-target_speed);
        let drive = self.foreseen(drive, axis..axis + 1, error, slip);
        self.push_drive(axis, &drive, Line::Free(free), error, target_speed);
    }

    fn linear_drives(&mut self) {
        for (free, k) in (0..3).filter(|&k| !self.record.is_locked(k)).enumerate() {
            let Some(slide) = &self.parts.slide else { return };
            if let Some(drive) = self.switched_on(&slide.drives[k], k) {
                let (error, speed) = (self.position[k] - slide.target[k].widen(7), slide.target_velocity[k]);
                self.push_on_axis(k, &drive, free, error, speed);
            }
        }
    }

    #[inline(always)]
    fn hinge_drive(&mut self) {
        let joint = &*self.parts.joint;
        let Some(drive) = self.switched_on(&joint.drive, 3) else { return };
        let (angle, target, speed) = (joint.twist.get(), joint.target_twist.get(), joint.target_spin[0]);
        let physx = self.rig.spring_law() == SpringLaw::Physx;
        let error = if joint.has(JointState::TARGET_COUNTS_TURNS) {
            angle - target
        } else if self.record.is_limited(3) && !physx {
            let middle = joint.twist_middle(self.record);
            angle - middle - wrap_angle(target - middle)
        } else {
            wrap_angle(angle - target)
        };
        let free = self.out.linear_count as usize;
        if !physx {
            return self.push_on_axis(3, &drive, free, error, speed);
        }
        let (sin, cos) = sin_cos(error.within(PI).half());
        if joint.has(JointState::SLERP) && drive.has_spring {
            let direction = self.childward(self.axes[free].direction).scale(cos.half());
            self.push_drive(3, &drive, Line::Across(direction), sin.widen(2), speed.scale(cos.half()));
        } else {
            self.push_drive(3, &drive, Line::Free(free), sin.widen(3), speed);
        }
    }

    #[inline(always)]
    pub(super) fn push_drive(&mut self, axis: usize, drive: &Drive, line: Line, error: Wide, target_speed: Q) {
        let linear = axis < 3;
        let (direction, speed) = match line {
            Line::Free(k) => (self.childward(self.axes[k].direction), self.axes[k].spring.speed),
            Line::Across(direction) => (direction, self.speed(direction, linear)),
        };
        let mut spring = drive.gains.spring(error, self.speed_before(direction, linear), speed, target_speed);
        if drive.acceleration {
            let response = self.response(0, direction, linear) + self.response(1, direction, linear);
            spring.gain = spring.gain / response.larger(Real::power_of_two(-80));
        }
        match line {
            Line::Free(k) if drive.is_linear && !self.closes_loop => {
                let own = &mut self.axes[k];
                (own.spring, own.slot, own.bound) = (spring, Slot::drive(axis), drive.bound);
            }
            _ => self.push_row(Slot::drive(axis), direction, spring, drive.bound),
        }
    }

    /// j·M⁻¹·j of body A or B alone.
    fn response(&self, side: usize, direction: V3, linear: bool) -> Real {
        let index = self.record.bodies[side];
        let Some(body) = self.rig.bodies.get(index).filter(|body| body.is_dynamic()) else { return Real::ZERO };
        let (torque, bits) = if linear { (self.levers[side].cross(direction).narrow(30), 55) } else { (direction, 60) };
        let torque = self.links[index as usize].axes.project(torque).0.map(|x| x.to_real(bits));
        let sliding = if linear { body.mass.get().recip() } else { Real::ZERO };
        torque.into_iter().zip(body.moments).fold(sliding, |sum, (torque, moment)| sum + torque * torque / moment.get())
    }
}
