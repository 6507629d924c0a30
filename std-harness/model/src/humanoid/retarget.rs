//! Playing one humanoid's clips on another.
//!
//! Each part of the target takes the frame that the source's has, so neither rest pose shows in the result and the limbs
//! point the same way. The hips travel in proportion to the length of the legs. The legs are then corrected, to keep the feet planted.

use std::collections::HashMap;

use glam::{DAffine3, DMat3, DQuat, DVec3, DVec4};

use super::plant::{self, Correction, Leg};
use super::sole::Sole;
use super::stance::arc;
use super::{LEG, Map, Part, Role, Side, Stance, TRUNK};
use crate::{Channel, Clip, Local, Model, Track};

/// The cosine of the most by which the bones of one skeleton differ between two of its files.
const SAME_AXES: f64 = 0.985;

/// Whether binding keys by bone name would go wrong: a limb has other names, or its bones have other axes or lengths.
pub(crate) fn needs_retargeting(
    (source, from): (&Model, &Map),
    (target, to): (&Model, &Map),
    is_unit_unknown: bool,
) -> bool {
    if target.likeness(source, is_unit_unknown).has_other_lengths {
        return true;
    }
    let same = target.bones_like(source);
    let run = |model: &Model, map: &Map, role: Role| {
        let [own, next] = [map.get(role)?, map.get(role.next()?)?].map(|bone| model.rest_matrix(bone));
        own.inverse().transform_point3(next.translation).try_normalize()
    };
    from.0.iter().filter(|entry| entry.0.is_required() && entry.0.0 != Side::Middle).any(|(&role, &bone)| {
        let runs = run(source, from, role).zip(run(target, to, role)).filter(|_| role.1 != Part::Hand);
        same[bone] != to.get(role) || runs.is_some_and(|(theirs, ours)| theirs.dot(ours) < SAME_AXES)
    })
}

/// The part of the source that a part of the target follows.
fn counterpart(role: Role, from: &Map, to: &Map) -> Option<Role> {
    let trunk = |map: &Map| {
        Vec::from_iter(TRUNK.map(|part| Role(Side::Middle, part)).into_iter().filter(|role| map.get(*role).is_some()))
    };
    let (theirs, ours) = (trunk(from), trunk(to));
    if let Some(place) = ours.iter().position(|own| *own == role) {
        // The tops match, and the rest are spread evenly.
        return theirs.get(((place + 1) * theirs.len() / ours.len()).saturating_sub(1)).copied();
    }
    // Motion capture often has one stub for all the fingers.
    let whole = if let Part::Finger(finger, _) = role.1 { Role(role.0, Part::Finger(finger, 2)) } else { role };
    from.get(whole).and(from.get(role)).map(|_| role)
}

fn between_hips(stance: &Stance, pose: &[DAffine3]) -> DVec3 {
    let [left, right] = Side::BOTH.map(|side| stance.position(Role(side, Part::UpperLeg), pose));
    left.midpoint(right)
}

fn lower_ankle(stance: &Stance, pose: &[DAffine3]) -> f64 {
    let [left, right] = Side::BOTH.map(|side| stance.position(Role(side, Part::Foot), pose).y);
    left.min(right)
}

/// The height of an ankle when its foot is on the ground: as at rest if the figure stands there, or else as in the clip.
fn standing_height(source: &Model, from: &Stance, clip: &Clip, times: &[f64]) -> f64 {
    let rest = source.rest_matrices();
    let at_rest = lower_ankle(from, &rest);
    if (0.0..0.25 * from.leg_length).contains(&at_rest) && between_hips(from, &rest).y > 0.5 * from.leg_length {
        return at_rest;
    }
    let some = times.iter().step_by(times.len().div_ceil(200));
    let mut heights: Vec<f64> =
        some.map(|&time| lower_ankle(from, &source.matrices(&source.locals(clip, time)))).collect();
    heights.sort_by(f64::total_cmp);
    heights[heights.len() / 10]
}

/// From the poses of one humanoid to those of another.
struct Transfer<'a> {
    from: &'a Stance,
    target: &'a Model,
    to: &'a Stance,
    order: Vec<usize>,
    rest: Vec<DAffine3>,
    /// For each bone of the target that follows the source, its part and the one that it follows.
    roles: HashMap<usize, (Role, Role)>,
    turn: DQuat,
    size: f64,
    /// The height of the source's ankle when its foot is on the ground, and of the target's.
    standing: [f64; 2],
    /// Each loose foot, its lower leg, and where it is on that. The stored pose may have parted them.
    loose_feet: Vec<(usize, usize, DVec3)>,
}

impl Transfer<'_> {
    /// Each bone in its parent's space and in the model's, with the hips still in their place at rest.
    fn pose(&self, theirs: &[DAffine3], correction: Option<&Correction>) -> (Vec<Local>, Vec<DAffine3>) {
        let Self { from, target, to, rest, turn, .. } = self;
        let (mut locals, mut ours) = (Vec::from_iter(target.bones.iter().map(|bone| bone.rest)), rest.clone());
        for &bone in &self.order {
            let (local, above) =
                (&mut locals[bone], target.bones[bone].parent.map_or(DAffine3::IDENTITY, |parent| ours[parent]));
            ours[bone] = above * local.matrix();
            let Some(&(role, followed)) = self.roles.get(&bone) else { continue };
            let mut change = *turn * from.frame(followed, theirs) * to.frame(role, &ours).inverse();
            // Twist bones and stretch can take a limb's next joint off the line of its frame.
            if let Some(next) = role.next().filter(|next| next.is_required()) {
                let loose = self.loose_feet.iter().find(|foot| foot.1 == bone).map(|foot| foot.2);
                let at_rest = loose.unwrap_or_else(|| rest[bone].inverse().transform_point3(to.position(next, rest)));
                let wanted = *turn * (from.position(next, theirs) - from.position(role, theirs));
                change = arc(change * ours[bone].transform_vector3(at_rest), wanted) * change;
            }
            let in_leg = LEG.into_iter().chain([Part::Toes]).position(|part| part == role.1);
            if let Some((correction, part)) = correction.zip(in_leg) {
                change = correction.turns[usize::from(role.0 == Side::Right)][part] * change;
            }
            let in_parent = above.matrix3.inverse() * DMat3::from_quat(change) * above.matrix3;
            let turned = (DQuat::from_mat3(&in_parent) * local.rotation).normalize();
            local.rotation = if turned.is_finite() { turned } else { local.rotation };
            ours[bone] = above * local.matrix();
        }
        (locals, ours)
    }

    /// How far the hips are to go from their place in `ours`.
    fn shift(&self, theirs: &[DAffine3], ours: &[DAffine3]) -> DVec3 {
        let ground = DVec3::Y * (self.standing[1] - self.size * self.standing[0]);
        ground + self.size * (self.turn * between_hips(self.from, theirs)) - between_hips(self.to, ours)
    }

    fn follows(&self, role: Role) -> bool {
        self.to.map.get(role).is_some_and(|bone| self.roles.contains_key(&bone))
    }

    fn legs(&self, theirs: &[DAffine3]) -> [Leg; 2] {
        /// In lengths of a leg: from the ankle to the ball of a foot that has no toes.
        const BALL: DVec3 = DVec3::new(0.0, -0.06, 0.15);
        let (Self { from, to, .. }, ours) = (self, self.pose(theirs, None).1);
        let shift = self.shift(theirs, &ours);
        Side::BOTH.map(|side| {
            let [thigh, shin, foot, toes] =
                [Part::UpperLeg, Part::LowerLeg, Part::Foot, Part::Toes].map(|part| Role(side, part));
            let (ankle, frame) = (from.position(foot, theirs), from.frame(foot, theirs));
            let ball =
                from.map.get(toes).map_or(ankle + frame * BALL * from.leg_length, |bone| theirs[bone].translation);
            let lowest = ankle.y.min(ball.y - (frame.inverse() * (ball - ankle)).y);
            let mut joints = [thigh, shin, foot].map(|role| to.position(role, &ours));
            if let Some(&(_, shin, on_leg)) = self.loose_feet.iter().find(|loose| Some(loose.0) == to.map.get(foot)) {
                joints[2] = ours[shin].transform_point3(on_leg);
            }
            Leg {
                source: [ankle, ball].map(|point| self.size * (self.turn * point)),
                clearance: self.size * (lowest - self.standing[0]),
                joints: joints.map(|joint| joint + shift),
                hinge: to.frame(thigh, &ours) * thigh.hinge(),
                frames: [foot, if self.follows(toes) { toes } else { foot }].map(|role| to.frame(role, &ours)),
            }
        })
    }
}

pub(crate) fn retarget(
    clip: &Clip,
    (source, from): (&Model, &Stance),
    (target, to): (&Model, &Stance),
    plants_feet: bool,
) -> Clip {
    let (times, rest, bound) = (clip.sample_times(), target.rest_matrices(), target.bound(&target.sheets()).bones);
    let followed = |(&role, &bone): (&Role, &usize)| Some((bone, (role, counterpart(role, &from.map, &to.map)?)));
    let on_leg =
        |[foot, shin]: [usize; 2]| (foot, shin, bound[shin].inverse().transform_point3(bound[foot].translation));
    let transfer = Transfer {
        from,
        target,
        to,
        order: target.parents_first(),
        roles: to.map.0.iter().filter_map(followed).collect(),
        turn: to.facing * from.facing.inverse(),
        size: to.leg_length / from.leg_length,
        standing: [standing_height(source, from, clip, &times), lower_ankle(to, &rest)],
        loose_feet: to.map.loose_feet(target).into_iter().map(on_leg).collect(),
        rest,
    };
    let source_at = |time: f64| source.matrices(&source.locals(clip, time));
    let corrections = plants_feet.then(|| {
        let skin = target.skin_points(1.0);
        let soles = Side::BOTH.map(|side| Sole::new(target, to, &skin, side, transfer.follows(Role(side, Part::Toes))));
        let poses = Vec::from_iter(times.iter().map(|&time| transfer.legs(&source_at(time))));
        plant::corrections(&times, &poses, &soles, to.leg_length)
    });

    let (count, hips) = (target.bones.len(), to.map.0[&Role::HIPS]);
    let (mut rotations, mut places) = (vec![Vec::<DVec4>::new(); count], vec![Vec::new(); count]);
    for (at, &time) in times.iter().enumerate() {
        let (theirs, correction) = (source_at(time), corrections.as_ref().map(|all| &all[at]));
        let (locals, ours) = transfer.pose(&theirs, correction);
        for &bone in transfer.roles.keys() {
            let key = DVec4::from(locals[bone].rotation);
            let is_flipped = rotations[bone].last().is_some_and(|last| last.dot(key) < 0.0);
            rotations[bone].push(if is_flipped { -key } else { key });
        }
        let shift = transfer.shift(&theirs, &ours) + DVec3::Y * correction.map_or(0.0, |own| own.rise);
        // What hangs from the hips is shifted with them.
        let shifted = |bone: usize| shift * f64::from(target.lineage(bone).any(|above| above == hips));
        let feet =
            transfer.loose_feet.iter().map(|&(foot, shin, ankle)| (foot, ours[shin].transform_point3(ankle) + shift));
        for (bone, place) in feet.chain([(hips, ours[hips].translation + shift)]) {
            let local = target.bones[bone]
                .parent
                .map(|parent| ours[parent].inverse().transform_point3(place - shifted(parent)));
            places[bone].push(local.unwrap_or(place).extend(0.0));
        }
    }
    let turned = rotations.into_iter().enumerate().map(|(bone, keys)| (Channel::Rotation(bone), keys));
    let placed = places.into_iter().enumerate().map(|(bone, keys)| (Channel::Translation(bone), keys));
    let keyed = turned.chain(placed).filter(|track| !track.1.is_empty());
    let mut tracks: Vec<Track> =
        keyed.map(|(channel, keys)| Track::linear(channel, times.iter().copied().zip(keys))).collect();
    let morphs = target.morphs_like(source);
    tracks.extend(clip.tracks.iter().filter_map(|track| match track.channel {
        Channel::Weight(morph) => Some(Track { channel: Channel::Weight(morphs[morph]?), ..track.clone() }),
        _ => None,
    }));
    Clip { name: clip.name.clone(), tracks, ..*clip }
}
