//! A joint's place and its target, each as six numbers: m along X, Y and Z, then the twist and the two swings in rad.

use crate::control::Joints;
use crate::dynamics::{Dynamics, JointPose};
use crate::geom::{Rotation, Vec3};
use crate::num::{Fx, wrap_angle};
use crate::rig::model::records::SignalRecord;
use crate::rig::records::JointRecord;
use crate::state::records::JointState;
use crate::state::{Clamp, State};

/// A hinge counts whole turns; any other joint's twist is within π of the middle of its range.
pub fn joint_angles(joint: &JointState, record: &JointRecord, rotation: Rotation) -> [Fx; 3] {
    let (middle, swing) = (joint.twist_middle(record), rotation.swing());
    let twist =
        if record.is_hinge() { joint.twist_at(rotation) } else { middle + wrap_angle(rotation.twist_angle() - middle) };
    [twist.into(), swing.swing_angle(1).to_fx(29), swing.swing_angle(2).to_fx(29)]
}

fn joint_target(state: &State, index: u32, record: &JointRecord) -> [Fx; 6] {
    let joint = &state.joints.all[index as usize];
    let position = state.joints.slides.get(record.slide as usize).map(|slide| Vec3::from_words(slide.target, 25));
    let angles = state.joints.swings.get(record.swing as usize).map(|swing| joint_angles(joint, record, swing.target));
    let Vec3 { x, y, z } = position.unwrap_or_default();
    let [twist, swing_y, swing_z] = angles.unwrap_or([joint.target_twist.fx(), Fx::ZERO, Fx::ZERO]);
    [x, y, z, twist, swing_y, swing_z]
}

impl Joints for Dynamics<'_> {
    fn read(&self, signal: SignalRecord) -> Fx {
        let (Some(record), k) = (self.rig.joints.get(signal.index), signal.coordinate()) else { return Fx::ZERO };
        if signal.kind() == SignalRecord::JOINT_TARGET {
            return joint_target(&self.state, signal.index, &record)[k];
        }
        let pose = JointPose::measure(&record, |body| self.state.bodies.get(body as usize));
        match k.checked_sub(3) {
            Some(k) => joint_angles(&self.state.joints.all[signal.index as usize], &record, pose.rotation)[k],
            None => pose.position()[k].into(),
        }
    }

    /// A target past its range is clamped with no flag, as a parameter is.
    fn steer(&mut self, signal: SignalRecord, value: Fx) {
        let (Some(record), k) = (self.rig.joints.get(signal.index), signal.coordinate()) else { return };
        let (mut target, clamp) = (joint_target(&self.state, signal.index, &record), &mut Clamp::default());
        target[k] = value;
        let ([x, y, z, angles @ ..], mut parts) = (target, self.state.joints.parts(signal.index as usize, &record));
        match k {
            0..3 => parts.set_target_position(Vec3::new(x, y, z), clamp),
            _ if record.swings() => parts.set_target_rotation(Rotation::from_swing_twist(angles)),
            _ => parts.set_target_angle(angles[0], clamp),
        }
    }
}
