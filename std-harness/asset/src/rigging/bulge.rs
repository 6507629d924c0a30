//! Muscles that bulge: the bone that one adds, and the skin that it takes.

use glam::{DAffine3, DQuat, DVec3};
use sinew_core::{BonePoint, BulgeDef};
use sinew_model::{Binding, Bone, Influence, Local, Mesh, Model, along_bone_axes};

use super::bone::{RANGE, find_bone};
use super::graph::Scope;
use super::node::ANY_BONE;
use super::parameter::range;
use super::{ControlNode, NodeKind, each};
use crate::Part;
use crate::prelude::*;

const ANY_POINT: BonePoint = BonePoint::new(ANY_BONE, sinew_core::Vec3::ZERO);
const BULGE: BulgeDef = BulgeDef::new(ANY_BONE, ANY_POINT, ANY_POINT);

keys! {
    pub struct Bulge {
        /// The [point](flesh.md#muscles) where it starts. It rolls with that bone.
        origin [required]: MuscleEnd;
        /// The point where it ends.
        insertion [required]: MuscleEnd;
        /// A bone that lies along it, and carries its skin.
        bone [otherwise("a new one, with the node's name")]: Option<String>;
        /// It takes a share of the skin within this distance of its line.
        radius: Option<f64>, optional(Within(Kind::Length, 1e-6..=1e3, "write a length from 1 um to 1 km"));
        /// The least and the most of its length, as a share of that at rest.
        range [assumed(format_args!("[{}, {}]", BULGE.range[0], BULGE.range[1]))]: Option<[f64; 2]>, Kind::Ratio;
    }
}

keys! {
    pub struct MuscleEnd {
        /// The bone that carries it. A name alone is that bone's origin.
        bone [required, written_short]: String;
        /// In the bone's own axes, whatever their scale.
        position: Vector, Kind::Length;
        /// In place of `position`: in model space at rest.
        at [excludes("position")]: Option<Vector>, Kind::Length;
    }
}

/// A lighter share of a vertex is not worth an influence.
const SHARE_MIN: f64 = 1e-3;
/// Two bones whose skin matrices are this close have the same stored pose, as a share of the matrix's size.
const SAME_POSE: f64 = 1e-5;

/// A muscle at rest.
struct Line {
    bones: [usize; 2],
    /// In model space.
    ends: [DVec3; 2],
}

impl MuscleEnd {
    /// Its bone, and its place in model space at rest.
    fn locate(&self, model: &Model) -> Lowered<(usize, DVec3)> {
        let bone = find_bone(model, "bone", &self.bone)?;
        let matrix = model.rest_matrix(bone);
        let carried = matrix.transform_point3(DVec3::from(self.position) / along_bone_axes(&matrix, DVec3::ONE));
        let place = self.at.map_or(carried, DVec3::from);
        if !matrix.inverse().is_finite() {
            return Err(Refusal::new("bone", "is scaled to nothing at rest; choose another"));
        }
        if place.abs().max_element() > RANGE {
            return Err(Refusal::new("", format!("is too far; keep each coordinate within ±{RANGE} m")));
        }
        Ok((bone, place))
    }
}

impl Line {
    fn new(model: &Model, bulge: &Bulge) -> Lowered<Self> {
        let origin = bulge.origin.locate(model).map_err(|refusal| refusal.under("origin"))?;
        let insertion = bulge.insertion.locate(model).map_err(|refusal| refusal.under("insertion"))?;
        if origin.1 == insertion.1 {
            return Err(Refusal::new("insertion", "is where the origin is at rest; give them places apart"));
        }
        Ok(Self { bones: [origin.0, insertion.0], ends: [origin.1, insertion.1] })
    }

    /// A child of the origin's bone, at the origin and with its Y towards the insertion.
    fn bone_rest(&self, model: &Model) -> Local {
        let to_parent = model.rest_matrix(self.bones[0]).inverse();
        let [origin, insertion] = self.ends.map(|end| to_parent.transform_point3(end));
        let rotation = DQuat::from_rotation_arc(DVec3::Y, (insertion - origin).normalize_or(DVec3::Y));
        Local { translation: origin, rotation, ..Local::IDENTITY }
    }

    /// How much of a point's skin the muscle takes: all of it midway and within half of the radius, and less and less
    /// towards the ends and the radius.
    fn share(&self, point: DVec3, radius: f64) -> f64 {
        let (offset, line) = (point - self.ends[0], self.ends[1] - self.ends[0]);
        let along = (offset.dot(line) / line.length_squared()).clamp(0.0, 1.0);
        let inward = (2.0 - 2.0 * offset.reject_from(line).length() / radius).clamp(0.0, 1.0);
        let belly = 4.0 * along * (1.0 - along);
        belly * belly * inward * inward * (3.0 - 2.0 * inward)
    }
}

/// Adds a bone for each bulge that names none, so that tubes and outfits can be bound to it.
pub(super) fn add_bones(model: &mut Model, nodes: &[ControlNode]) -> Lowered<()> {
    each("nodes", nodes, |node| {
        let NodeKind::Bulge(bulge @ Bulge { bone: None, .. }) = &node.kind else { return Ok(()) };
        let unnamed = || Refusal::new("", "has no bone; give `bone`, or a `name` for the one that it adds");
        let name = node.name.clone().ok_or_else(unnamed)?;
        if model.find_bone(&name).is_some() {
            return Err(Refusal::new("name", "is that of a bone; give that as `bone`, or choose another name"));
        }
        check_name(&name, None)?;
        let line = Line::new(model, bulge)?;
        model.bones.push(Bone { name, parent: Some(line.bones[0]), rest: line.bone_rest(model) });
        Ok(())
    })
    .map(drop)
}

/// Once the rest pose is final: gives each bulge its `bone` and its ends their `position`, and lets it take its skin.
pub(super) fn settle_all(model: &mut Model, nodes: &mut [ControlNode]) -> Lowered<()> {
    for (index, node) in nodes.iter_mut().enumerate() {
        if let NodeKind::Bulge(bulge) = &mut node.kind {
            settle(model, bulge, node.name.as_deref()).map_err(|refusal| refusal.of(Part::Rigging("nodes", index)))?;
        }
    }
    Ok(())
}

fn settle(model: &mut Model, bulge: &mut Bulge, name: Option<&str>) -> Lowered<()> {
    let (line, is_added) = (Line::new(model, bulge)?, bulge.bone.is_none());
    let bone = find_bone(model, "bone", bulge.bone.get_or_insert_with(|| name.unwrap_or_default().to_owned()))?;
    let mut bindings = model.meshes.iter().flat_map(|mesh| &mesh.skin).flat_map(|skin| &skin.bindings);
    let is_bound = bindings.any(|binding| binding.bone == bone);
    if is_added && !is_bound {
        model.bones[bone].rest = line.bone_rest(model);
    }
    for ((end, bone), place) in [&mut bulge.origin, &mut bulge.insertion].into_iter().zip(line.bones).zip(line.ends) {
        if end.at.take().is_some() {
            let matrix = model.rest_matrix(bone);
            end.position = along_bone_axes(&matrix, matrix.inverse().transform_point3(place)).to_array();
        }
    }
    match bulge.radius {
        Some(_) if is_bound => {
            Err(Refusal::new("radius", "is for a bone with no skin yet, and this has some; leave it out"))
        }
        Some(radius) if !take_skin(model, &line, bone, radius) => {
            Err(Refusal::new("radius", "reaches no skin of the origin's bone; widen it, or move the ends"))
        }
        _ => Ok(()),
    }
}

/// Moves weight to `muscle` from the origin's bone and from those below it, short of the insertion's. False if there was none.
fn take_skin(model: &mut Model, line: &Line, muscle: usize, radius: f64) -> bool {
    let (rest, mut gives) = (model.rest_matrices(), vec![false; model.bones.len()]);
    for bone in model.parents_first() {
        let is_below = model.bones[bone].parent.is_some_and(|parent| gives[parent]);
        gives[bone] = bone == line.bones[0] || is_below && bone != line.bones[1];
    }
    let mut has_taken = false;
    // The meshes of one node share a skin.
    for meshes in model.meshes.chunk_by_mut(|a, b| a.bone == b.bone) {
        has_taken |= take_from(meshes, &rest, &gives, muscle, &|point| line.share(point, radius));
    }
    has_taken
}

/// The muscle is bound as the bone that gives most is, and takes only from those that are bound alike. So no vertex moves at
/// rest, even if that is not the pose of the binding.
fn take_from(
    meshes: &mut [Mesh],
    rest: &[DAffine3],
    gives: &[bool],
    muscle: usize,
    share: &dyn Fn(DVec3) -> f64,
) -> bool {
    let Some(bindings) = meshes[0].skin.as_ref().map(|skin| skin.bindings.clone()) else { return false };
    let matrices = Vec::from_iter(bindings.iter().map(|binding| rest[binding.bone] * binding.inverse_bind));
    let share_at = |position: DVec3, influences: &[Influence]| {
        let pulls = influences.iter().map(|own| matrices[own.binding].transform_point3(position) * own.weight);
        Some(share(pulls.sum())).filter(|&share| share >= SHARE_MIN).unwrap_or(0.0)
    };
    let mut given = vec![0.0; bindings.len()];
    for mesh in &*meshes {
        let Some(skin) = mesh.skin.as_ref().filter(|skin| skin.bindings == bindings) else { continue };
        for (&position, influences) in mesh.positions.iter().zip(&skin.influences) {
            let share = share_at(position, influences);
            let givers = influences.iter().filter(|own| gives[bindings[own.binding].bone]);
            givers.for_each(|own| given[own.binding] += share * own.weight);
        }
    }
    let Some(most) = (0..given.len()).filter(|&own| given[own] > 0.0).max_by(|&a, &b| given[a].total_cmp(&given[b]))
    else {
        return false;
    };
    let slack = SAME_POSE * sinew_model::stretch(&matrices[most]).max(1.0);
    let is_giver = |binding: usize| given[binding] > 0.0 && matrices[binding].abs_diff_eq(matrices[most], slack);
    for mesh in meshes {
        let Some(skin) = mesh.skin.as_mut().filter(|skin| skin.bindings == bindings) else { continue };
        skin.bindings.push(Binding { bone: muscle, inverse_bind: rest[muscle].inverse() * matrices[most] });
        for (&position, influences) in mesh.positions.iter().zip(&mut skin.influences) {
            let (share, mut weight) = (share_at(position, influences), 0.0);
            for own in influences.iter_mut().filter(|own| is_giver(own.binding)) {
                weight += own.weight * share;
                own.weight *= 1.0 - share;
            }
            if weight > 0.0 {
                influences.push(Influence { binding: bindings.len(), weight });
                *influences = Influence::tidy(std::mem::take(influences)).unwrap_or_default();
            }
        }
    }
    true
}

impl Scope<'_, '_> {
    /// It has been settled.
    pub fn bulge(&self, bulge: &Bulge) -> Lowered<BulgeDef> {
        let point =
            |field, end: &MuscleEnd| Ok(BonePoint::new(self.bone(field, &end.bone)?, end.position.lower(field)?));
        let bone = self.bone("bone", bulge.bone.as_deref().unwrap_or_default())?;
        let mut def = BulgeDef::new(bone, point("origin", &bulge.origin)?, point("insertion", &bulge.insertion)?);
        def.range = bulge.range.map_or(Ok(def.range), |given| range("range", given))?;
        Ok(def)
    }
}
