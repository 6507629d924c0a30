//! Warnings about values that are valid but were probably not meant.

use std::collections::HashMap;

use super::part::label;
use super::rigging::RigAction;
use super::{Action, Asset, BodyAction, JointAction, Origin, Rotation, Target};
use crate::tidy::digits;

/// Of a slider's range: a key this far past it is rounding.
const SLACK: f64 = 0.01;

impl Asset {
    /// One warning for each part with an angle that looks like degrees, unless `origin` gives it with a unit.
    pub fn doubts(&self, origin: &Origin<'_>) -> Vec<String> {
        let mut warnings = Vec::new();
        let mut doubt = |list: &str, index: usize, name: Option<&str>, mut angles: Vec<f64>| {
            angles.retain(|&angle| like_degrees([angle]).is_some());
            if angles.is_empty() {
                return;
            }
            let (meant, part) = (origin.angles_with_units(list, index), label(list, index, name));
            warnings.extend(angles.iter().find(|angle| !meant.contains(&angle.abs().to_bits())).map(|angle| {
                let fix = format!("for degrees write \"{angle} deg\", and if it is meant, \"{angle} rad\"");
                format!("{part}: an angle of {angle} is in radians, and is over a turn; {fix}")
            }));
        };
        for (index, body) in self.bodies.iter().enumerate() {
            let shapes = body.shapes.iter().map(|shape| shape.placement.rotation);
            doubt(
                "bodies",
                index,
                Some(&body.name),
                shapes.chain([body.placement.rotation]).flat_map(in_rotation).collect(),
            );
        }
        for (index, joint) in self.joints.iter().enumerate() {
            let limit = joint.twist_limit.range.into_iter().flatten();
            doubt("joints", index, Some(&joint.name), limit.chain(in_target(&joint.target)).collect());
        }
        for (index, event) in self.events.iter().enumerate() {
            let angles = match &event.action {
                Action::OnJoint(_, JointAction::SetTarget { target }) => in_target(target),
                Action::OnJoint(_, JointAction::SetLocalRotation { rotation }) => in_rotation(*rotation),
                Action::OnBody(_, BodyAction::Teleport(to) | BodyAction::MoveTo(to)) => {
                    to.rotation.map(in_rotation).unwrap_or_default()
                }
                Action::Rig(RigAction::Set { values }) => {
                    values.0.iter().filter(|set| is_an_angle(&set.0)).map(|set| set.1).collect()
                }
                _ => continue,
            };
            doubt("events", index, None, angles);
        }
        for (index, control) in self.rigging.controls.iter().enumerate() {
            doubt(
                "controls",
                index,
                Some(&control.bone),
                control.ranges[3..].iter().flatten().flatten().copied().collect(),
            );
        }
        for (index, bone) in self.rigging.bones.iter().enumerate() {
            doubt("bones", index, Some(&bone.name), bone.turn.angles.into_iter().flatten().collect());
        }
        for (index, clip) in self.rigging.clips.iter().enumerate() {
            let keys = clip.keys.0.iter().filter(|track| is_an_angle(&track.0)).flat_map(|track| &track.1);
            doubt("clips", index, Some(&clip.name), keys.flat_map(|key| key.value.clone()).collect());
        }
        warnings.extend(self.keys_out_of_range());
        warnings
    }

    /// A slider stops at the end of its range, so the most likely cause, degrees with no unit, would go unseen.
    fn keys_out_of_range(&self) -> impl Iterator<Item = String> {
        let ranges: HashMap<_, _> = self.rigging.sliders.iter().map(|own| (own.name.as_str(), own.range)).collect();
        let clips = self.rigging.clips.iter().enumerate();
        let tracks = clips.flat_map(|(index, clip)| clip.keys.0.iter().map(move |track| (index, clip, track)));
        tracks.filter_map(move |(index, clip, (name, keys))| {
            let [low, high] = *ranges.get(name.as_str())?;
            let allowed = low - SLACK * (high - low)..=high + SLACK * (high - low);
            let value = keys.iter().flat_map(|key| &key.value).find(|value| !allowed.contains(*value))?;
            let [value, low, high] = [*value, low, high].map(|number| digits(number, 4));
            Some(format!(
                "{}: a key of {name} is {value}, and that slider stops at {low} and {high}; widen its range, or give an angle its unit",
                label("clips", index, Some(&clip.name))
            ))
        })
    }
}

fn is_an_angle(name: &str) -> bool {
    [".rx", ".ry", ".rz", ".rotation"].iter().any(|end| name.ends_with(end))
}

/// The first angle that is probably in degrees.
pub fn like_degrees(angles: impl IntoIterator<Item = f64>) -> Option<f64> {
    angles.into_iter().find(|angle| angle.abs() >= 10.0 && angle.fract() == 0.0)
}

fn in_rotation(rotation: Rotation) -> Vec<f64> {
    match rotation {
        Rotation::Euler(angles) => angles.into(),
        Rotation::Xyzw(_) => Vec::new(),
    }
}

fn in_target(target: &Target) -> Vec<f64> {
    target.angle.into_iter().chain(target.rotation.into_iter().flat_map(in_rotation)).collect()
}
