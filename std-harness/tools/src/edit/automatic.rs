//! Automatic weights by heat diffusion, after Baran and Popović's "Automatic Rigging and Animation of 3D Characters".
//!
//! Each vertex is warmed by the nearest bone that it sees, more strongly the nearer it is, and heat spreads along the surface. It sees
//! a bone if the way there never passes out through the surface, so fingers and limbs that touch do not warm one another. A bone's
//! weights w are the temperatures when it alone is hot:
//!
//! ```text
//! (L + A·H)·w = A·H·p      L the cotangent Laplacian, A the areas, H = 1/distance², p = 1 where the bone is nearest
//! ```

use glam::{DAffine3, DVec3};
use sinew_model::humanoid::{Part, Role, Side};
use sinew_model::{Influence, Model, Nearest, Sheet, along_segment, extent};

use super::multigrid::Multigrid;
use super::partition::Partition;
use super::{Editor, Report, keep, seams};

const WEIGHT_MIN: f64 = 0.01;
const INFLUENCES_MAX: usize = 4;
/// A bone that a vertex does not see counts as this much further away.
const HIDDEN_PENALTY: f64 = 32.0;
/// A loose part, such as a plate of armour, of which less than this share sees a bone takes no notice of what it sees.
const SEEING_MIN: f64 = 0.1;
/// Heat from a shin reaches the sole, and from a foot the tips of the toes, which would then sink into the floor as those lean. So the
/// weight of each ends this share of its own length past the next joint.
const SOLE_FADES: [([Part; 2], f64); 2] = [([Part::LowerLeg, Part::Foot], 0.08), ([Part::Foot, Part::Toes], 0.4)];

impl Editor {
    /// From these bones or, if there are none, from the whole skeleton.
    pub fn weigh_automatically(&mut self, names: &[String]) -> Report {
        let mut bones = names.iter().map(|name| self.find_bone(name)).collect::<Result<Vec<_>, _>>()?;
        if bones.is_empty() {
            let floor_root = self.floor_root();
            bones = self.bones_to_weigh().into_iter().filter(|&bone| Some(bone) != floor_root).collect();
        }
        bones.sort_unstable();
        bones.dedup();
        if bones.is_empty() {
            return Err("there is no skeleton to weight to; give a rig's file, and add the mesh with --add".into());
        }
        let (before, rest) = (self.model.clone(), self.model.rest_matrices());
        // New weights would bend a posed mesh otherwise, so it is bound again where it is.
        let mut posed = self.unskinned()?;
        posed.retain(|sheet| !sheet.is_bound_in(&rest));
        let mut lines =
            Vec::from_iter(posed.iter().map(|sheet| format!("mesh {:?}: bound again in the stored pose", sheet.name)));
        posed.into_iter().flat_map(|sheet| sheet.meshes).for_each(|mesh| self.model.meshes[mesh].bind_in(&rest));
        let (sheets, origins) = (self.unskinned()?, Vec::from_iter(rest.iter().map(|matrix| matrix.translation)));
        let segments = segments(&self.model, &bones, &origins);
        let end = |side, part| {
            let bone = self.map.get(Role(side, part))?;
            Some((bones.binary_search(&bone).ok()?, origins[bone]))
        };
        let handovers = Side::BOTH.into_iter().flat_map(|side| {
            SOLE_FADES.map(|(parts, fade)| Some(([end(side, parts[0])?, end(side, parts[1])?], fade)))
        });
        let handovers = Vec::from_iter(handovers.flatten());
        let mut weights = seams::across(&sheets, &rest, |whole| {
            let mut weights = diffuse(whole, &whole.positions, 1.0, &segments);
            handovers.iter().for_each(|&(ends, fade)| hand_over(&whole.positions, &mut weights, ends, fade));
            weights
        })
        .into_iter();
        lines.extend(self.set_weights(sheets, |_, sheet| {
            let placement = sheet.placement(&rest);
            sheet.bindings.clear();
            bones.iter().for_each(|&bone| _ = sheet.bind(bone, &rest, placement));
            sheet.influences = weights.next().unwrap_or_default();
            Ok(())
        })?);
        self.check_kept(&before, None, false).map(|()| lines)
    }

    /// Of a humanoid with no skin yet, the hips and what hangs from them, without the markers at the ends.
    fn bones_to_weigh(&self) -> Vec<usize> {
        let (model, mut bones) = (&self.model, skeleton(&self.model));
        if self.map.missing().is_empty() && model.weighted_bones().is_empty() {
            let is_part = |bone: usize| self.map.0.values().any(|&part| part == bone);
            let is_marker = |bone: usize| {
                model.bones[bone].name.to_lowercase().ends_with("end")
                    && model.bones.iter().all(|own| own.parent != Some(bone))
            };
            bones.retain(|&bone| model.lineage(bone).any(is_part) && !is_marker(bone));
        }
        bones
    }
}

/// Gives a bone's weight past its child's joint to that child. Each of the two comes as its binding and its origin.
fn hand_over(
    points: &[DVec3],
    weights: &mut [Vec<Influence>],
    [(parent, from), (child, joint)]: [(usize, DVec3); 2],
    fade: f64,
) {
    for (point, own) in points.iter().zip(weights) {
        let share = ((*point - joint).dot(joint - from) / (fade * joint.distance_squared(from))).min(1.0);
        if let Some(held) = own.iter_mut().find(|held| held.binding == parent && share > 0.0) {
            let weight = held.weight * share;
            held.weight -= weight;
            own.push(Influence { binding: child, weight });
            *own = Influence::tidy(std::mem::take(own)).unwrap_or_default();
            keep(own, WEIGHT_MIN, INFLUENCES_MAX);
        }
    }
}

/// For a sheet that lies at `placement` when the skeleton is in `pose`. `bones` rise, and each gets a binding.
pub(super) fn weights(
    model: &Model,
    sheet: &mut Sheet,
    bones: &[usize],
    pose: &[DAffine3],
    placement: DAffine3,
) -> Vec<Vec<Influence>> {
    let segments = segments(model, bones, &Vec::from_iter(pose.iter().map(|matrix| matrix.translation)));
    let points = Vec::from_iter(sheet.positions.iter().map(|&point| placement.transform_point3(point)));
    let bindings = Vec::from_iter(bones.iter().map(|&bone| sheet.bind(bone, pose, placement)));
    let mut weights = diffuse(sheet, &points, placement.matrix3.determinant().signum(), &segments);
    weights.iter_mut().flatten().for_each(|one| one.binding = bindings[one.binding]);
    weights
}

/// The bones that skins use or, if there are none, the nodes that hold no mesh and hang together.
pub(super) fn skeleton(model: &Model) -> Vec<usize> {
    let is_bare = |node: usize| model.meshes.iter().all(|mesh| mesh.bone != node);
    let mut bones = Vec::from_iter(model.weighted_bones());
    if bones.is_empty() {
        let links = model.bones.iter().enumerate().filter_map(|(bone, own)| Some([bone, own.parent?]));
        bones.extend(links.filter(|link| link.iter().all(|&node| is_bare(node))).flatten());
    }
    bones
}

/// For each bone, a segment to each of its children. One with none goes to its end marker, or on for half the length of its parent.
fn segments(model: &Model, bones: &[usize], origins: &[DVec3]) -> Vec<Vec<[DVec3; 2]>> {
    let above = |bone: usize| model.lineage(bone).skip(1).find(|above| bones.binary_search(above).is_ok());
    let parents = Vec::from_iter(bones.iter().map(|&bone| above(bone)));
    let of = |(&bone, parent): (&usize, &Option<usize>)| {
        let children = bones.iter().zip(&parents).filter(|(_, parent)| **parent == Some(bone));
        let mut ends = Vec::from_iter(children.map(|(&child, _)| origins[child]));
        if ends.is_empty() {
            let is_marker = |node: &usize| {
                model.bones[*node].parent == Some(bone) && model.meshes.iter().all(|mesh| mesh.bone != *node)
            };
            ends.extend(
                (0..origins.len()).filter(is_marker).map(|node| origins[node]).filter(|end| *end != origins[bone]),
            );
        }
        if ends.is_empty() {
            ends.push(origins[bone] + parent.map_or(DVec3::ZERO, |parent| (origins[bone] - origins[parent]) / 2.0));
        }
        ends.into_iter().map(|end| [origins[bone], end]).collect()
    };
    bones.iter().zip(&parents).map(of).collect()
}

/// The bones that warm a vertex.
#[derive(Default)]
struct Sight {
    /// Several if they are equally near.
    bones: Vec<usize>,
    /// With the penalty, if they are hidden.
    distance: f64,
    is_hidden: bool,
}

impl Sight {
    /// No bone counts as nearer than `closest`.
    fn new(point: DVec3, normal: DVec3, segments: &[Vec<[DVec3; 2]>], surface: &Nearest, closest: f64) -> Self {
        const TIE: f64 = 1.0001;
        let feet = segments.iter().enumerate().flat_map(|(bone, own)| {
            own.iter().map(move |&[from, to]| (bone, from.lerp(to, along_segment(from, to, point))))
        });
        let mut feet = Vec::from_iter(feet.map(|(bone, foot)| (point.distance(foot).max(closest), bone, foot)));
        let nearest = feet.iter().map(|foot| foot.0).fold(f64::MAX, f64::min);
        feet.retain(|foot| foot.0 <= nearest * HIDDEN_PENALTY * TIE);
        feet.sort_by(|a, b| a.0.total_cmp(&b.0));
        let outward = normal.normalize_or_zero();
        let mut best = Self { distance: f64::INFINITY, ..Self::default() };
        for (distance, bone, foot) in feet {
            if distance > best.distance * TIE {
                break;
            }
            // The way starts just under the skin, so that one which only grazes it passes out too.
            let is_hidden = (foot - point).dot(outward) > 0.1 * distance
                || surface.is_left_between(point - outward * closest, foot);
            let distance = if is_hidden { distance * HIDDEN_PENALTY } else { distance };
            if distance * TIE < best.distance {
                best = Self { bones: vec![bone], distance, is_hidden };
            } else if distance <= best.distance * TIE && !best.bones.contains(&bone) {
                best.bones.push(bone);
            }
        }
        best
    }
}

/// `outward` is −1 if the points are mirrored, so that the triangles wind the other way.
fn diffuse(sheet: &Sheet, points: &[DVec3], outward: f64, segments: &[Vec<[DVec3; 2]>]) -> Vec<Vec<Influence>> {
    let (welds, count) = (sheet.welds(), points.len());
    let (mut links, mut areas, mut normals) = (Vec::new(), vec![0.0; count], vec![DVec3::ZERO; count]);
    for [a, b, c] in sheet.triangles.iter().map(|corners| corners.map(|at| welds[at as usize])) {
        let normal = (points[b] - points[a]).cross(points[c] - points[a]);
        for [at, from, to] in [[a, b, c], [b, c, a], [c, a, b]].into_iter().filter(|_| normal.length().is_normal()) {
            let cotangent = (points[from] - points[at]).dot(points[to] - points[at]) / normal.length();
            // An obtuse corner would give a negative link, and with it negative weights.
            links.push((from, to, cotangent.clamp(0.0, 100.0) / 2.0));
            areas[at] += normal.length() / 6.0;
            normals[at] += normal * outward;
        }
    }
    let outward_triangles = sheet.triangles.iter().map(|&[a, b, c]| if outward < 0.0 { [a, c, b] } else { [a, b, c] });
    let (surface, closest) = (Nearest::new(points, outward_triangles), (1e-4 * extent(points)).max(1e-12));
    let sight = |vertex: usize| {
        if welds[vertex] == vertex {
            Sight::new(points[vertex], normals[vertex], segments, &surface, closest)
        } else {
            Sight::default()
        }
    };
    let mut parts = Partition::new(count);
    links.iter().for_each(|&(a, b, _)| parts.join(a, b));
    let (sights, parts) = (Vec::from_iter((0..count).map(sight)), parts.into_leaders());
    let mut seeing = vec![(0.0, 0.0); count];
    for vertex in 0..count {
        seeing[parts[vertex]].0 += f64::from(!sights[vertex].is_hidden) * areas[vertex];
        seeing[parts[vertex]].1 += areas[vertex];
    }
    let (mut warmth, mut nearest) = (Vec::new(), Vec::new());
    for (vertex, sight) in sights.into_iter().enumerate() {
        let (seen, whole) = seeing[parts[vertex]];
        let distance =
            if sight.is_hidden && seen < SEEING_MIN * whole { sight.distance / HIDDEN_PENALTY } else { sight.distance };
        warmth.push(Some(areas[vertex] / (distance * distance)).filter(|warmth| warmth.is_normal()).unwrap_or(1.0));
        nearest.push(sight.bones);
    }
    let (matrix, mut influences) = (Multigrid::new(&warmth, &links), vec![Vec::new(); count]);
    for first in (0..segments.len()).step_by(4) {
        let bindings = [0, 1, 2, 3].map(|part| first + part);
        let heat = |(warmth, near): (&f64, &Vec<usize>)| {
            bindings.map(|binding| if near.contains(&binding) { warmth / near.len() as f64 } else { 0.0 }).into()
        };
        for (own, weights) in influences.iter_mut().zip(matrix.solve(warmth.iter().zip(&nearest).map(heat).collect())) {
            let strong = bindings.into_iter().zip(weights.to_array()).filter(|(_, weight)| *weight >= WEIGHT_MIN);
            own.extend(strong.map(|(binding, weight)| Influence { binding, weight }));
        }
    }
    let finish = |&vertex: &usize| {
        let mut own = Influence::tidy(influences[vertex].clone())
            .unwrap_or_else(|| Influence::whole(nearest[vertex].first().copied().unwrap_or(0)));
        keep(&mut own, WEIGHT_MIN, INFLUENCES_MAX);
        own
    };
    welds.iter().map(finish).collect()
}
