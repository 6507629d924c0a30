//! A joint's drives: for each, a direction, the error along it, and the speed that its damper aims for.
//!
//! An uncapped drive along a free axis is linear, so it goes straight into that axis's pivot. Any other becomes a row.

use super::emit::Emitter;
use super::spring::Gains;
use crate::geom::{M3, Rotation, V3};
use crate::num::{Packed, Q, Real, Wide, sin_cos, wrap_angle};
use crate::rig::def::SpringLaw;
use crate::state::records::{DriveState, JointState, Slot};

/// A drive that is on.
#[derive(Clone, Copy)]
struct Drive {
    gains: Gains,
    /// Its largest impulse.
    bound: Packed,
    acceleration: bool,
}

/// Where a drive acts.
#[derive(Clone, Copy)]
enum Line {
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
            self.ball_drives();
        }
    }

    /// Drive `number`: X, Y, Z, twist or slerp, swing.
    #[inline(always)]
    fn switched_on(&self, state: &DriveState, number: usize) -> Option<Drive> {
        if !state.acts() {
            return None;
        }
        let (clock, weight) = (&self.rig.clock, self.record.weight.get());
        let acceleration = self.parts.joint.has(JointState::ACCELERATION << number);
        Some(Drive {
            gains: Gains::new(
                state.spring.get(),
                state.damper.get(),
                if acceleration { Real::ONE } else { weight },
                clock,
            ),
            bound: Packed::or_none(state.force_max.optional().map(|force| force * clock.step * weight)),
            acceleration,
        })
    }

    fn linear_drives(&mut self) {
        for (free, k) in (0..3).filter(|&k| !self.record.is_locked(k)).enumerate() {
            let Some(slide) = &self.parts.slide else { return };
            if let Some(drive) = self.switched_on(&slide.drives[k], k) {
                let (error, speed) = (self.position[k] - slide.target[k].widen(7), slide.target_velocity[k]);
                self.push_drive(k, &drive, Line::Free(free), error, speed);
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
            return self.push_drive(3, &drive, Line::Free(free), error, speed);
        }
        let (sin, cos) = sin_cos(error.within(crate::num::PI).half());
        if joint.has(JointState::SLERP) && !joint.drive.spring.is_zero() {
            let direction = self.childward(self.axes[free].direction).scale(cos.half());
            self.push_drive(3, &drive, Line::Across(direction), sin.widen(2), speed.scale(cos.half()));
        } else {
            self.push_drive(3, &drive, Line::Free(free), sin.widen(3), speed);
        }
    }

    /// The drives of a joint that swings. With δ the rotation from the target to B, the errors are δ's rotation vector.
    #[inline(always)]
    fn ball_drives(&mut self) {
        let Some(swing) = &self.parts.swing else { return };
        let slerp = self.parts.joint.has(JointState::SLERP);
        let twist_drive = self.switched_on(&self.parts.joint.drive, 3);
        let swing_drive = if slerp { twist_drive } else { self.switched_on(&swing.drive, 4) };
        if twist_drive.is_none() && swing_drive.is_none() {
            return;
        }
        let delta = (swing.target.inverse() * self.pose.rotation).shortest();
        let errors = match (self.rig.spring_law(), twist_drive) {
            (SpringLaw::Physx, Some(drive)) if slerp => return self.physx_slerp(&drive, delta),
            // 2·δ.x, and then how far δ turns X out of line.
            (SpringLaw::Physx, _) => V3([delta.v[0], -delta.axis(0)[2].half(), delta.axis(0)[1].half()]),
            (SpringLaw::Linear, _) => delta.vector(),
        };
        let mut speeds = self.parts.joint.target_spin;
        if slerp && !speeds.is_zero() {
            speeds = self.pose.rotation.inverse().rotate(speeds);
        }
        let (first, free_count) = (self.out.linear_count as usize, self.out.axis_count - self.out.linear_count);
        for (k, drive) in [&twist_drive, &swing_drive, &swing_drive].into_iter().enumerate() {
            // With one angle locked, the two free axes are not B's, so a slerp drive needs all three of those.
            let acts = !self.record.is_locked(3 + k) || slerp && free_count == 2;
            let Some(drive) = drive.as_ref().filter(|_| acts) else { continue };
            let line = match free_count {
                1 => Line::Free(first),
                2 => Line::Across(self.pose.b.rotation.axis(k)),
                _ => Line::Free(first + k),
            };
            self.push_drive(3 + k, drive, line, errors[k].widen(3), speeds[k]);
        }
    }

    /// PhysX drives each of δ.x, δ.y and δ.z to zero, along its own gradient. Without a spring it damps about world axes.
    fn physx_slerp(&mut self, drive: &Drive, delta: Rotation) {
        let spin = self.pose.a.rotation.rotate(self.parts.joint.target_spin);
        for (k, unit) in M3::IDENTITY.0.into_iter().enumerate() {
            let direction = if self.parts.joint.drive.spring.is_zero() {
                unit
            } else {
                self.pose.b.rotation.rotate((unit * delta.w + unit.cross(delta.v)).round(31))
            };
            self.push_drive(3 + k, drive, Line::Across(direction), delta.v[k].widen(2), direction.dot(spin).narrow(30));
        }
    }

    #[inline(always)]
    fn push_drive(&mut self, axis: usize, drive: &Drive, line: Line, error: Wide, target_speed: Q) {
        let linear = axis < 3;
        let (direction, speed) = match line {
            Line::Free(k) => (self.childward(self.axes[k].direction), self.axes[k].spring.speed),
            Line::Across(direction) => (direction, self.speed(direction, linear)),
        };
        let mut spring = drive.gains.spring(error, self.speed_before(direction, linear), speed, target_speed);
        if drive.acceleration {
            spring.gain = spring.gain / self.response(direction, linear).larger(Real::power_of_two(-80));
        }
        match line {
            Line::Free(k) if drive.bound == Packed::NONE => {
                (self.axes[k].spring, self.axes[k].slot) = (spring, Slot::drive(axis))
            }
            _ => self.push_row(Slot::drive(axis), direction, spring, drive.bound),
        }
    }

    /// j·M⁻¹·j of the two bodies alone.
    fn response(&self, direction: V3, linear: bool) -> Real {
        let mut sum = Real::ZERO;
        for (index, lever) in self.record.bodies.into_iter().zip(self.levers) {
            let Some(body) = self.rig.bodies.get(index).filter(|body| body.is_dynamic()) else { continue };
            let (torque, bits) = if linear { (lever.cross(direction).narrow(30), 55) } else { (direction, 60) };
            let torque = self.links[index as usize].axes.project(torque);
            for (torque, moment) in torque.0.map(|x| x.to_real(bits)).into_iter().zip(body.moments) {
                sum += torque * torque / moment.get();
            }
            if linear {
                sum += body.mass.get().recip();
            }
        }
        sum
    }
}
