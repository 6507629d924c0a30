//! How each part of a humanoid is turned from the T-pose, whatever its bone's own axes and whatever pose it was bound in.
//!
//! In the T-pose the figure faces +Z with its left towards +X, its arms are level with their elbows pointing back, its legs
//! hang straight and its feet are flat. A part's *frame* takes it from there to where it is.

use std::collections::BTreeMap;

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::{ARM, LEG, Map, Part, Role, Side};
use crate::{Model, nearest_axis};

/// Cosines. A trunk this near to an axis stands along it, and so does a line between the hips.
const UPRIGHT: f64 = 0.9;
const SQUARE: f64 = 0.985;
/// Sines. A limb that is bent this far shows its hinge, and a leg that is splayed this far takes its foot with it.
const CLEAR_BEND: f64 = 0.26;
const CLEAR_SPLAY: f64 = 0.2;

pub struct Stance {
    pub map: Map,
    /// The X and the Y of each part's frame, in its bone's own space.
    pub(super) axes: BTreeMap<Role, [DVec3; 2]>,
    /// The whole figure's turn about Y at rest, in quarter turns.
    pub facing: DQuat,
    /// rad below level.
    pub arm_drop: f64,
    /// m from hip to ankle.
    pub leg_length: f64,
}

impl Role {
    /// The way that its bone runs in the T-pose.
    pub fn direction(self) -> DVec3 {
        match self.1 {
            Part::UpperLeg | Part::LowerLeg => DVec3::NEG_Y,
            Part::Foot | Part::Toes => DVec3::Z,
            _ if self.0 == Side::Middle => DVec3::Y,
            _ => DVec3::X * self.0.sign(),
        }
    }

    /// For a part of a limb, the axis in the T-pose about which its knee or its elbow bends.
    pub fn hinge(self) -> DVec3 {
        if LEG.contains(&self.1) { DVec3::X } else { DVec3::NEG_Y * self.0.sign() }
    }

    /// The part whose origin it points at, if its direction is to be matched.
    pub fn next(self) -> Option<Self> {
        let part = match self.1 {
            Part::Hand => Part::Finger(2, 0),
            Part::Finger(finger @ 1.., joint @ ..2) => Part::Finger(finger, joint + 1),
            part => ARM.windows(2).chain(LEG.windows(2)).find(|pair| pair[0] == part)?[1],
        };
        Some(Self(self.0, part))
    }
}

/// The rotation with this Y, and an X as near as can be to this one.
pub(super) fn frame_of(x: DVec3, y: DVec3) -> DQuat {
    let y = y.normalize_or(DVec3::Y);
    let x = x.reject_from_normalized(y).try_normalize().unwrap_or_else(|| y.any_orthonormal_vector());
    DQuat::from_mat3(&DMat3::from_cols(x, y, x.cross(y))).normalize()
}

/// The shortest turn between two directions, or none if either has no length.
pub(super) fn arc(from: DVec3, to: DVec3) -> DQuat {
    from.try_normalize()
        .zip(to.try_normalize())
        .map_or(DQuat::IDENTITY, |(from, to)| DQuat::from_rotation_arc(from, to))
}

/// A humanoid with each bone at a matrix.
pub(super) struct Posture<'a> {
    pub map: &'a Map,
    pub pose: &'a [DAffine3],
}

impl Posture<'_> {
    /// Zero for a part that it lacks.
    pub fn at(&self, side: Side, part: Part) -> DVec3 {
        self.map.get(Role(side, part)).map_or(DVec3::ZERO, |bone| self.pose[bone].translation)
    }

    /// Half way between the two sides.
    pub fn both(&self, part: Part) -> DVec3 {
        self.at(Side::Left, part).midpoint(self.at(Side::Right, part))
    }

    /// From the right side to the left.
    pub fn across(&self, part: Part) -> DVec3 {
        self.at(Side::Left, part) - self.at(Side::Right, part)
    }

    pub fn trunk(&self) -> DVec3 {
        self.both(Part::UpperArm) - self.both(Part::UpperLeg)
    }

    pub fn body(&self) -> DQuat {
        let snapped = |line: DVec3, cosine| {
            Some(nearest_axis(line)).filter(|axis| axis.dot(line) > cosine * line.length()).unwrap_or(line)
        };
        let across = self.across(Part::UpperLeg) + self.across(Part::UpperArm);
        frame_of(snapped(across, SQUARE), snapped(self.trunk(), UPRIGHT))
    }

    /// Each part's frame, as the places of the joints give it.
    pub fn frames(&self) -> BTreeMap<Role, DQuat> {
        let (Self { map, pose }, body) = (self, self.body());
        let at = |side, part| self.at(side, part);
        let line = |role: Role| Some(pose[map.get(role.next()?)?].translation - at(role.0, role.1));

        let mut frames: BTreeMap<Role, DQuat> = BTreeMap::new();
        for &role in map.0.keys() {
            let above = map.above(role).and_then(|above| frames.get(&above)).copied().unwrap_or(body);
            let mut frame = line(role).map_or(above, |line| arc(above * role.direction(), line) * above);
            if let (Part::UpperArm | Part::UpperLeg, Some(upper), Some(lower)) =
                (role.1, line(role), role.next().and_then(line))
            {
                let bend = upper.normalize_or_zero().cross(lower.normalize_or_zero());
                if bend.length() > CLEAR_BEND && bend.dot(frame * role.hinge()) > 0.0 {
                    frame = arc(frame * role.hinge(), bend) * frame;
                }
            }
            if role.1 == Part::Foot {
                let leg = (body.inverse() * (at(role.0, Part::Foot) - at(role.0, Part::UpperLeg))).with_z(0.0);
                let is_splayed = leg.x.abs() > CLEAR_SPLAY * leg.length();
                frame = if is_splayed { body * arc(DVec3::NEG_Y, leg) } else { body };
            }
            frames.insert(role, frame);
        }
        frames
    }
}

impl Stance {
    /// The error is the rest of a sentence about the skeleton.
    pub fn new(model: &Model, map: &Map) -> Result<Self, String> {
        let missing = map.missing();
        if !missing.is_empty() {
            return Err(format!("has no bone that is known as {}", missing.join(", ")));
        }
        let pose = model.bind_matrices();
        let posture = Posture { map, pose: &pose };
        let (at, body, frames) = (|side, part| posture.at(side, part), posture.body(), posture.frames());
        let in_bone = |(role, frame): (&Role, &DQuat)| {
            let inverse = pose[map.0[role]].matrix3.inverse();
            (*role, [DVec3::X, DVec3::Y].map(|axis| inverse * (*frame * axis)))
        };
        let axes: BTreeMap<Role, [DVec3; 2]> = frames.iter().map(in_bone).collect();
        let lengths =
            |limb: [Part; 3]| Side::BOTH.map(|side| [0, 1].map(|k| at(side, limb[k]).distance(at(side, limb[k + 1]))));
        let is_sound = [ARM, LEG].into_iter().flat_map(lengths).flatten().all(|length| length > 1e-9);
        if !is_sound || !axes.values().flatten().all(|axis| axis.is_finite()) {
            return Err("has a limb of no length or no scale".into());
        }
        let drop = |side| {
            let arm = body.inverse() * (at(side, Part::LowerArm) - at(side, Part::UpperArm));
            libm::atan2(-arm.y, arm.with_y(0.0).length())
        };
        Ok(Self {
            map: map.clone(),
            axes,
            facing: frame_of(nearest_axis((body * DVec3::X).with_y(0.0)), DVec3::Y),
            arm_drop: (drop(Side::Left) + drop(Side::Right)) / 2.0,
            leg_length: lengths(LEG).as_flattened().iter().sum::<f64>() / 2.0,
        })
    }

    /// The same, for what needs each foot to hang from its leg.
    pub fn jointed(model: &Model, map: &Map) -> Result<Self, String> {
        let stance = Self::new(model, map)?;
        let Some(pair) = map.loose_feet(model).pop() else { return Ok(stance) };
        let [foot, shin] = pair.map(|bone| &model.bones[bone].name);
        Err(format!(
            "has a foot {foot:?} that does not hang from {shin:?}, as `sinew skeleton reparent` or the key model.join_limbs would make it"
        ))
    }

    /// A part's frame, in a pose that is given as each bone's matrix. The skeleton must have the part.
    pub fn frame(&self, role: Role, pose: &[DAffine3]) -> DQuat {
        let [x, y] = self.axes[&role].map(|axis| pose[self.map.0[&role]].transform_vector3(axis));
        frame_of(x, y)
    }

    /// Where a part is. The skeleton must have it.
    pub fn position(&self, role: Role, pose: &[DAffine3]) -> DVec3 {
        pose[self.map.0[&role]].translation
    }
}
