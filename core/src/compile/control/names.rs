//! Finds a signal by the name that expressions and rig files give it.

use crate::rig::def::{Coordinate, Parameter, RigDef, Signal};
use crate::rig::{BoneId, ControlId, JointId, MorphId, SliderId};

const OF_A_BONE: [&str; 6] = ["x", "y", "z", "rx", "ry", "rz"];
const OF_A_JOINT: [&str; 6] = ["slide_x", "slide_y", "slide_z", "twist", "swing_y", "swing_z"];

fn find<T>(list: &[T], is_it: impl Fn(&T) -> bool) -> Option<u32> {
    list.iter().position(is_it).map(|index| index as u32)
}

impl RigDef<'_> {
    /// The signal of this name.
    ///
    /// | Name | Signal |
    /// |---|---|
    /// | `time` | The time |
    /// | A slider's or a morph's | Its value |
    /// | `BONE.x`, `y`, `z`, `rx`, `ry`, `rz` | Its control's coordinate or, if it has none, how far it is from rest |
    /// | `BONE.pose_x` and so on, `BONE.bend` | How far it is from rest |
    /// | `JOINT.slide_x`, `slide_y`, `slide_z`, `twist`, `swing_y`, `swing_z` | Where it is |
    /// | `JOINT.target_twist` and so on | Where its drives aim |
    pub fn find_signal(&self, name: &str) -> Option<Signal> {
        let parameter = self.model.and_then(|model| {
            let slider = find(model.sliders, |slider| slider.name == name).map(|k| Parameter::Slider(SliderId(k)));
            slider.or_else(|| find(model.morphs, |morph| morph.name == name).map(|k| Parameter::Morph(MorphId(k))))
        });
        let coordinate = || name.rsplit_once('.').and_then(|(part, coordinate)| self.find_coordinate(part, coordinate));
        (name == "time").then_some(Signal::Time).or(parameter.map(Signal::Parameter)).or_else(coordinate)
    }

    pub(super) fn find_coordinate(&self, part: &str, word: &str) -> Option<Signal> {
        let coordinate = |names: [&str; 6], prefix: &str| {
            names.iter().position(|&name| word.strip_prefix(prefix) == Some(name)).map(|k| Coordinate::ALL[k])
        };
        let joint = || find(self.joints, |joint| joint.name == part).map(JointId);
        if let Some(coordinate) = coordinate(OF_A_JOINT, "") {
            return Some(Signal::Joint(joint()?, coordinate));
        }
        if let Some(coordinate) = coordinate(OF_A_JOINT, "target_") {
            return Some(Signal::JointTarget(joint()?, coordinate));
        }
        let model = self.model?;
        let bone = BoneId(find(model.bones, |bone| bone.name == part)?);
        match (coordinate(OF_A_BONE, ""), find(model.controls, |control| control.bone == bone)) {
            (Some(coordinate), Some(control)) => {
                Some(Signal::Parameter(Parameter::Control(ControlId(control), coordinate)))
            }
            _ if word == "bend" => Some(Signal::Bend(bone)),
            (own, _) => Some(Signal::Bone(bone, own.or(coordinate(OF_A_BONE, "pose_"))?)),
        }
    }
}
