//! Which bones get a body, and the skin that each stands for.

use std::collections::HashSet;

use glam::{DAffine3, DVec3};
use sinew_asset::rigging::Rigging;
use sinew_model::Model;
use sinew_model::humanoid::{Part, Role, Side, Stance, TRUNK};

use super::capsule::Capsule;

/// Each needs a collision layer, and the ground has one.
const SEGMENTS_MAX: usize = 31;
/// A vertex counts for each bone that has this much of it, so that coarse meshes give every bone both of its ends.
const WEIGHT_MIN: f64 = 0.35;
/// As shares of the model's size: the shortest body, and the thinnest.
const LENGTH_MIN: f64 = 0.04;
const RADIUS_MIN: f64 = 0.008;

/// A bone that gets a body. Lengths are in model space at rest.
pub(super) struct Segment {
    pub bone: usize,
    pub role: Option<Role>,
    /// An earlier segment. Only the first has none.
    pub parent: Option<usize>,
    pub origin: DVec3,
    pub capsule: Capsule,
    /// Its mass, in any unit that all share.
    pub share: f64,
}

fn span(points: impl Iterator<Item = DVec3>) -> f64 {
    let (low, high) = points.fold((DVec3::MAX, DVec3::MIN), |(low, high), point| (low.min(point), high.max(point)));
    (high - low).max_element().max(0.0)
}

/// m: the longest side of the box round the skin or, if there is none, round the bones that clips move.
pub(super) fn size(model: &Model, skin: &[Vec<DVec3>]) -> f64 {
    if skin.iter().any(|points| !points.is_empty()) {
        return span(skin.iter().flatten().copied());
    }
    let (rest, bones) = (model.rest_matrices(), model.bones.iter().enumerate());
    span(
        bones
            .filter_map(|(bone, own)| own.parent.map(|parent| [bone, parent]))
            .flatten()
            .map(|bone| rest[bone].translation),
    )
}

/// Four-legged animals often have the bone names of a human.
pub(super) fn is_upright(model: &Model, stance: &Stance) -> bool {
    let pose = model.bind_matrices();
    let at = |part| Side::BOTH.map(|side| stance.position(Role(side, part), &pose)).iter().sum::<DVec3>();
    let [trunk, legs] = [at(Part::UpperArm) - at(Part::UpperLeg), at(Part::UpperLeg) - at(Part::Foot)];
    trunk.normalize_or_zero().dot(legs.normalize_or_zero()) > 0.7
}

/// A part's share of a human's mass in percent, near to Dempster's. The bones of the trunk divide theirs.
fn human_share(role: Role, trunk_count: usize) -> Option<f64> {
    Some(match role.1 {
        Part::Hips => 14.0,
        Part::Spine | Part::Chest | Part::UpperChest => 32.0 / trunk_count as f64,
        Part::Neck | Part::Foot => 1.5,
        Part::Head => 6.6,
        Part::Shoulder => 1.8,
        Part::UpperArm => 2.8,
        Part::LowerArm => 1.6,
        Part::Hand => 0.6,
        Part::UpperLeg => 10.0,
        Part::LowerLeg => 4.6,
        Part::Toes | Part::Finger(..) => return None,
    })
}

/// From the leaves up, a bone gets a body once the skin that it has gathered is long enough.
fn by_size(model: &Model, skin: &[Vec<DVec3>], length_min: f64) -> Vec<bool> {
    let (mut gathered, mut is_chosen) = (skin.to_vec(), vec![false; skin.len()]);
    for bone in model.parents_first().into_iter().rev() {
        is_chosen[bone] = !skin[bone].is_empty() && span(gathered[bone].iter().copied()) >= length_min;
        if let Some(parent) = model.bones[bone].parent.filter(|_| !is_chosen[bone]) {
            let points = std::mem::take(&mut gathered[bone]);
            gathered[parent].extend(points);
        }
    }
    is_chosen
}

/// Points round each bone, for a skeleton that has no skin.
fn stand_in_skin(model: &Model, rest: &[DAffine3], size: f64) -> Vec<Vec<DVec3>> {
    let mut skin = vec![Vec::new(); rest.len()];
    for (bone, parent) in model.bones.iter().enumerate().filter_map(|(bone, own)| Some((bone, own.parent?))) {
        let ends = [rest[parent].translation, rest[bone].translation];
        let Some(axis) = (ends[1] - ends[0]).try_normalize() else { continue };
        let ((x, y), radius) = (axis.any_orthonormal_pair(), (0.3 * ends[0].distance(ends[1])).min(0.035 * size));
        skin[parent].extend(ends.into_iter().flat_map(|end| [x, y, -x, -y].map(|side| end + side * radius)));
    }
    skin
}

pub(super) fn segments(model: &Model, stance: Option<&Stance>, rigging: &Rigging) -> Vec<Segment> {
    let (rest, mut skin) = (model.rest_matrices(), model.skin_points(WEIGHT_MIN));
    let size = size(model, &skin);
    if skin.iter().all(Vec::is_empty) {
        skin = stand_in_skin(model, &rest, size);
    }
    if !size.is_normal() {
        return Vec::new();
    }
    // A bone that bulges or sways gets no body of its own, so its skin counts as its parent's.
    let soft = HashSet::<&str>::from_iter(rigging.soft_bones());
    for bone in model.parents_first().into_iter().rev().filter(|&bone| soft.contains(model.bones[bone].name.as_str())) {
        let points = std::mem::take(&mut skin[bone]);
        model.bones[bone].parent.into_iter().for_each(|parent| skin[parent].extend(&points));
    }
    let trunk_count = stance.map_or(0, |stance| stance.map.0.keys().filter(|role| TRUNK.contains(&role.1)).count());
    let role_of = |bone: usize| stance?.map.0.iter().find(|entry| *entry.1 == bone).map(|entry| *entry.0);
    let human = |bone: usize| human_share(role_of(bone)?, trunk_count);
    let is_chosen = match stance {
        Some(_) => (0..rest.len()).map(|bone| human(bone).is_some()).collect(),
        None => {
            let lengths = std::iter::successors(Some(LENGTH_MIN * size), |length| Some(length * 1.2));
            let mut choices = lengths.map(|length| by_size(model, &skin, length));
            choices
                .find(|chosen| chosen.iter().filter(|&&is_chosen| is_chosen).count() <= SEGMENTS_MAX)
                .unwrap_or_default()
        }
    };
    let owner = |bone: usize| model.lineage(bone).find(|&own| is_chosen[own]);
    let mut clouds = vec![Vec::new(); rest.len()];
    (0..rest.len())
        .filter_map(|bone| Some((bone, owner(bone)?)))
        .for_each(|(bone, own)| clouds[own].extend(&skin[bone]));

    let mut loose: Vec<Segment> = Vec::new();
    for bone in model.parents_first().into_iter().filter(|&bone| is_chosen[bone]) {
        let (role, origin, cloud) = (role_of(bone), rest[bone].translation, &mut clouds[bone]);
        let next = role.and_then(Role::next).filter(|next| !next.is_finger()).and_then(|next| stance?.map.get(next));
        let end = next.map(|next| rest[next].translation);
        // A limb reaches from joint to joint, however its skin is weighted.
        if end.is_some() || cloud.is_empty() {
            cloud.extend([origin].into_iter().chain(end));
        }
        let capsule = Capsule::around(cloud, end.and_then(|end| (end - origin).try_normalize()), RADIUS_MIN * size);
        let share = human(bone).unwrap_or_else(|| capsule.volume());
        loose.push(Segment { bone, role, parent: None, origin, capsule, share });
    }
    join(model, loose)
}

/// One tree. A segment hangs from that of its nearest ancestor or, if it has none, from the nearest in space.
fn join(model: &Model, mut loose: Vec<Segment>) -> Vec<Segment> {
    let bones: Vec<usize> = loose.iter().map(|segment| segment.bone).collect();
    let above = |segment: &Segment| model.lineage(segment.bone).skip(1).find(|bone| bones.contains(bone));
    let weight = |top: &Segment| -> f64 {
        loose
            .iter()
            .filter(|segment| model.lineage(segment.bone).any(|bone| bone == top.bone))
            .map(|own| own.share)
            .sum()
    };
    let rank = |index: usize| if loose[index].role == Some(Role::HIPS) { f64::MAX } else { weight(&loose[index]) };
    let Some(root) = (0..loose.len()).max_by(|&a, &b| rank(a).total_cmp(&rank(b))) else { return loose };
    let mut tree = vec![loose.remove(root)];
    loop {
        let gap = |(own, parent): (usize, usize)| {
            let (own, other) = (&loose[own], &tree[parent]);
            match above(own) {
                Some(bone) => (bone == other.bone).then_some(-1.0),
                None => Some(other.capsule.nearest(own.origin).distance(own.origin)),
            }
        };
        let pairs = (0..loose.len()).flat_map(|own| (0..tree.len()).map(move |parent| (own, parent)));
        let Some(((own, parent), _)) =
            pairs.filter_map(|pair| Some((pair, gap(pair)?))).min_by(|a, b| a.1.total_cmp(&b.1))
        else {
            return tree;
        };
        tree.push(Segment { parent: Some(parent), ..loose.remove(own) });
    }
}
