//! Copying weights from one side of a figure to the other, in its bind pose, whichever meshes the two sides are in.

use glam::DVec3;
use sinew_model::humanoid::other_side;
use sinew_model::{Bound, Influence, Mirror, Nearest, extent, joined, nearest_axis};

use super::{Editor, Report, by_bone, mix};

/// Shares of the figure's size: a vertex this near the plane is on it, and another mesh must be this much nearer to be its twin.
const ON_PLANE: f64 = 1e-5;
const NEARER: f64 = 1e-3;
/// Of its mesh's size: a vertex this far from the other side has no twin.
const TWIN_DISTANCE_MAX: f64 = 0.05;

impl Editor {
    /// `from_left` says whether the figure's own left is the side that stays.
    pub fn mirror(&mut self, from_left: bool) -> Report {
        let partners = Mirror::new(&self.model, &self.map).partners;
        let is_left = |bone: usize| {
            let (name, role) = (&self.model.bones[bone].name, self.map.0.iter().find(|entry| *entry.1 == bone));
            // Every word for left sorts before its word for right.
            role.map_or_else(|| other_side(name).is_some_and(|other| *name < other), |role| role.0.0.sign() > 0.0)
        };
        let (targets, all) = (self.skinned()?, self.all_skinned());
        let is_bound = |bone: usize| all.iter().flat_map(|sheet| &sheet.bindings).any(|binding| binding.bone == bone);
        let is_source = |&bone: &usize| partners[bone] != bone && is_left(bone) == from_left && is_bound(bone);
        let pairs = Vec::from_iter((0..partners.len()).filter(is_source).map(|bone| [bone, partners[bone]]));
        let bound = self.model.bound(&all);
        let (points, triangles) =
            joined(all.iter().enumerate().map(|(index, sheet)| (sheet, bound.points(index, sheet))));
        let (size, whole) = (extent(&points), Nearest::new(&points, triangles));
        let (middle, normal) = plane(&bound, &pairs, size)
            .ok_or("no mesh is bound to a left and a right bone; name them in pairs, such as arm.l and arm.r")?;
        let swap = |own: Vec<Influence>| {
            Vec::from_iter(own.iter().map(|one| Influence { binding: partners[one.binding], ..*one }))
        };
        let swapped = Vec::from_iter(all.iter().flat_map(by_bone).map(swap));

        let (mut lopsided, mut twins) = (Vec::new(), 0);
        let lines = self.reweigh(targets, |_, sheet| {
            let index = super::place_among(&all, sheet);
            let first: usize = all[..index].iter().map(|other| other.positions.len()).sum();
            let own_points = &points[first..][..sheet.positions.len()];
            let own_triangles = sheet.triangles.iter().map(|corners| corners.map(|at| at + first as u32));
            let (own, reach) = (Nearest::new(&points, own_triangles), TWIN_DISTANCE_MAX * extent(own_points));
            for (vertex, (&point, weights)) in own_points.iter().zip(by_bone(sheet)).enumerate() {
                let height = (point - middle).dot(normal);
                let mirrored = if height.abs() <= ON_PLANE * size {
                    mix([(&weights, 0.5), (&swapped[first + vertex], 0.5)])
                } else if height < 0.0 {
                    let image = point - 2.0 * height * normal;
                    let foot = own.to(image).filter(|foot| foot.distance <= NEARER * size).or_else(|| whole.to(image));
                    let foot = foot.filter(|foot| foot.distance <= reach);
                    lopsided.extend(foot.is_none().then(|| sheet.name.clone()));
                    twins += usize::from(foot.is_some());
                    foot.and_then(|foot| mix(foot.corners.map(|at| &swapped[at as usize]).into_iter().zip(foot.shares)))
                } else {
                    None
                };
                if let Some(mut mirrored) = mirrored {
                    super::keep(&mut mirrored, 1e-4, 8);
                    for one in &mut mirrored {
                        one.binding = sheet.bind(one.binding, &bound.bones, bound.placements[index]);
                    }
                    sheet.influences[vertex] = mirrored;
                }
            }
            Ok(())
        })?;
        if twins == 0 {
            let side = if from_left { "right" } else { "left" };
            return Err(format!(
                "no vertex on the {side} has a twin on the other side; check --from, and pick the mesh that is to change"
            ));
        }
        lopsided
            .iter()
            .for_each(|name| self.notes.object(name, "vertices with no twin on the other side kept their weights"));
        Ok(lines)
    }
}

/// A point of the plane between the pairs of bones as they were bound, and its normal towards the first of each.
fn plane(bound: &Bound, pairs: &[[usize; 2]], size: f64) -> Option<(DVec3, DVec3)> {
    let pairs = Vec::from_iter(pairs.iter().map(|pair| pair.map(|bone| bound.bones[bone].translation)));
    let across = pairs.iter().map(|[own, other]| own - other).sum::<DVec3>().try_normalize()?;
    let middle = pairs.iter().map(|[own, other]| own.midpoint(*other)).sum::<DVec3>() / pairs.len() as f64;
    // Bones are placed by hand, and a mesh is mirrored exactly, so a mesh's axis or origin that is near is the one meant.
    let frame = bound.placements[0];
    let axis = frame.transform_vector3(nearest_axis(frame.matrix3.transpose() * across)).normalize_or(across);
    let normal = if axis.dot(across) > 0.98 { axis } else { across };
    let is_centred = (middle - frame.translation).dot(normal).abs() < 0.01 * size;
    Some((if is_centred { frame.translation } else { middle }, normal))
}
