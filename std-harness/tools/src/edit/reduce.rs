//! Fewer triangles, by Garland and Heckbert's quadric error metric.
//!
//! Each step moves one point onto a neighbour, so the vertices that are left keep their weights, UVs and blend shapes as they
//! are. Seams and borders resist by planes that stand on them, and a point's difference from its neighbour in weights and blend
//! shapes costs as a distance would.
//!
//! A step is rough if it opens a seam, folds a face or pinches the surface. It is taken only where every neat one left is far worse,
//! so that a small part goes before a limb does.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DMat4, DVec3, DVec4};
use sinew_model::{Attribute, Influence, Mesh, Model, Nearest, is_degenerate};

use super::weld::weld;
use super::{Editor, Report};

/// How much more a plane on a seam or a border counts than one of the surface.
const SEAM_STIFFNESS: f64 = 8.0;
/// Of an edge's length: the distance that a whole change of weights along it counts as.
const WEIGHT_DISTANCE: f64 = 0.25;
/// The cosine of the most that a step may turn a triangle.
const TURN_MAX: f64 = 0.2;
/// A rough step costs as much more as moving the point's whole area by this many times the step's length.
const ROUGH_DISTANCE: f64 = 8.0;
/// A point with more faces than this is costed when its turn comes, and not each time that a neighbour goes.
const FACES_USUAL: usize = 32;
/// The bits of a cost that the queue leaves out. Steps within a sixteenth of each other then go in the order of their points, which suits the cache.
const FINE_BITS: u32 = 48;
/// So many vertices measure the result.
const SAMPLES: usize = 5000;

/// All the drawn vertices of a node's meshes that lie at one place, and move together.
#[derive(Default)]
struct Point {
    place: DVec3,
    quadric: DMat4,
    area: f64,
    faces: Vec<usize>,
    /// Its mesh, and its vertex in that.
    source: (usize, usize),
    /// How often it has changed.
    version: u32,
    /// Its step in the queue was costed before a neighbour went.
    is_stale: bool,
}

struct Face {
    mesh: usize,
    /// Its place among the mesh's triangles.
    index: usize,
    points: [usize; 3],
    drawn: [u32; 3],
    is_gone: bool,
    has_moved: bool,
}

struct Reduction<'a> {
    model: &'a Model,
    points: Vec<Point>,
    faces: Vec<Face>,
    /// For each mesh, how many faces it has left.
    counts: Vec<usize>,
    /// For each mesh, and each vertex: how far its blend shapes take it, each in a direction of its own.
    marks: Vec<Vec<DVec3>>,
    queue: BinaryHeap<Reverse<Step>>,
    has_been_rough: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Step {
    /// The bits of a number of 0 or more, which sort as it does.
    cost: u64,
    from: usize,
    /// That of `from`.
    version: u32,
    to: usize,
    is_rough: bool,
}

fn quadric(normal: DVec3, through: DVec3, weight: f64) -> DMat4 {
    let plane = normal.extend(-normal.dot(through));
    DMat4::from_cols(plane * plane.x, plane * plane.y, plane * plane.z, plane * plane.w) * weight
}

impl<'a> Reduction<'a> {
    fn new(model: &'a Model, meshes: &[usize]) -> Self {
        let (sheets, count) = (model.sheets(), model.meshes.len());
        let (bound, mut points, mut faces) = (model.bound(&sheets), Vec::<Point>::new(), Vec::new());
        let (mut counts, mut marks) = (vec![0; count], vec![Vec::new(); count]);
        for (sheet, placement) in sheets.iter().zip(bound.placements) {
            let (welds, count) = weld(model.meshes[sheet.meshes.clone()].iter());
            let mut known = vec![None; count];
            for index in sheet.meshes.clone().filter(|index| meshes.contains(index)) {
                let mesh = &model.meshes[index];
                marks[index] = shape_marks(mesh, sinew_model::stretch(&placement));
                for (face, drawn) in
                    mesh.drawn_triangles().into_iter().enumerate().filter(|face| !is_degenerate(mesh.corners(face.1)))
                {
                    let corners = drawn.map(|drawn| {
                        let vertex = mesh.surface.vertices[drawn as usize] as usize;
                        *known[welds[index - sheet.meshes.start][vertex] as usize].get_or_insert_with(|| {
                            let place = placement.transform_point3(mesh.positions[vertex]);
                            points.push(Point {
                                place,
                                quadric: DMat4::ZERO,
                                source: (index, vertex),
                                ..Point::default()
                            });
                            points.len() - 1
                        })
                    });
                    corners.iter().for_each(|&point| points[point].faces.push(faces.len()));
                    faces.push(Face {
                        mesh: index,
                        index: face,
                        points: corners,
                        drawn,
                        is_gone: false,
                        has_moved: false,
                    });
                    counts[index] += 1;
                }
            }
        }
        let mut reduction =
            Self { model, points, faces, counts, marks, queue: BinaryHeap::new(), has_been_rough: false };
        (0..reduction.faces.len()).for_each(|face| reduction.add_planes(face));
        reduction
    }

    fn add_planes(&mut self, face: usize) {
        let corners = self.faces[face].points;
        let [a, b, c] = corners.map(|point| self.points[point].place);
        let (normal, area) = ((b - a).cross(c - a).normalize_or_zero(), (b - a).cross(c - a).length() / 2.0);
        for (from, to) in [0, 1, 2].map(|side| (corners[side], corners[(side + 1) % 3])) {
            let (start, edge) = (self.points[from].place, self.points[to].place - self.points[from].place);
            let continues =
                |&other: &usize| other != face && [from, to].iter().all(|&end| self.is_alike(face, other, end));
            if !self.fewer_faces(from, to).iter().any(continues) {
                let wall =
                    quadric(edge.cross(normal).normalize_or_zero(), start, SEAM_STIFFNESS * edge.length_squared());
                [from, to].into_iter().for_each(|end| self.points[end].quadric += wall);
            }
            self.points[from].quadric += quadric(normal, start, area);
            self.points[from].area += area;
        }
    }

    /// Those of either point, which include all that lie between the two.
    fn fewer_faces(&self, one: usize, other: usize) -> &[usize] {
        std::cmp::min_by_key(&self.points[one].faces, &self.points[other].faces, |faces| faces.len())
    }

    fn drawn_at(&self, face: usize, point: usize) -> Option<u32> {
        let face = &self.faces[face];
        Some(face.drawn[face.points.iter().position(|&own| own == point)?])
    }

    /// Whether two faces meet at a point with one material, and the same UVs and colours. A hard edge is no seam.
    fn is_alike(&self, one: usize, other: usize, point: usize) -> bool {
        let (Some(a), Some(b)) = (self.drawn_at(one, point), self.drawn_at(other, point)) else { return false };
        let ([one, other], mesh) =
            ([one, other].map(|face| &self.faces[face]), &self.model.meshes[self.faces[one].mesh]);
        let material = |face: &Face| mesh.surface.face_materials.get(face.index);
        let is_painted = |own: &&Attribute| ["TEXCOORD", "COLOR"].iter().any(|kind| own.name.starts_with(kind));
        one.mesh == other.mesh
            && material(one) == material(other)
            && mesh.surface.attributes.iter().filter(is_painted).all(|own| own.element(a) == own.element(b))
    }

    fn neighbours(&self, point: usize) -> Vec<usize> {
        let mut all = Vec::from_iter(self.points[point].faces.iter().flat_map(|&face| self.faces[face].points));
        all.retain(|&other| other != point);
        all.sort_unstable();
        all.dedup();
        all
    }

    fn cost(&self, from: usize, to: usize) -> f64 {
        let (own, other) = (&self.points[from], &self.points[to]);
        let weights = |point: &Point| {
            self.model.meshes[point.source.0].skin.as_ref().map_or(&[][..], |skin| &skin.influences[point.source.1])
        };
        let shared = |one: &Influence| {
            weights(other).iter().find(|own| own.binding == one.binding).map(|own| own.weight.min(one.weight))
        };
        let unshared = Influence::sum(weights(own)) - weights(own).iter().filter_map(shared).sum::<f64>();
        let [a, b] =
            [own, other].map(|point| self.marks[point.source.0].get(point.source.1).copied().unwrap_or_default());
        let drift =
            (WEIGHT_DISTANCE * unshared).powi(2) * own.place.distance_squared(other.place) + a.distance_squared(b);
        let place: DVec4 = other.place.extend(1.0);
        // On a flat surface the shortest edge goes first.
        (place.dot(own.quadric * place)).max(0.0) + own.area * (drift + 1e-6 * own.place.distance_squared(other.place))
    }

    /// For each face of `from` that stays, the drawn vertex that it gets at `to`. `None` if the step may not be made.
    fn plan(&self, Step { from, to, is_rough, .. }: Step) -> Option<Vec<(usize, u32)>> {
        let (going, staying): (Vec<usize>, Vec<usize>) =
            self.points[from].faces.iter().partition(|&&face| self.faces[face].points.contains(&to));
        let empties = |&face: &usize| {
            let mesh = self.faces[face].mesh;
            self.counts[mesh] <= going.iter().filter(|&&other| self.faces[other].mesh == mesh).count()
        };
        if going.is_empty() || going.iter().any(empties) {
            return None;
        }
        // More common neighbours than faces between them would pinch the surface.
        let is_common = |point: &usize| {
            let joins = |&face: &usize| [*point, to].iter().all(|end| self.faces[face].points.contains(end));
            *point != to && self.fewer_faces(*point, to).iter().any(joins)
        };
        if !is_rough && self.neighbours(from).into_iter().filter(is_common).count() > going.len() {
            return None;
        }
        let moved = |&face: &usize| {
            let normal = |at: usize| {
                let [a, b, c] =
                    self.faces[face].points.map(|point| self.points[if point == from { at } else { point }].place);
                (b - a).cross(c - a).normalize_or_zero()
            };
            let same = going.iter().find(|&&other| {
                self.faces[other].mesh == self.faces[face].mesh
                    && self.drawn_at(other, from) == self.drawn_at(face, from)
            });
            let alike = same.or_else(|| going.iter().find(|&&other| self.is_alike(face, other, from)));
            let any = || {
                self.points[to].faces.iter().find(|&&other| is_rough && self.faces[other].mesh == self.faces[face].mesh)
            };
            let is_upright = is_rough || normal(from).dot(normal(to)) > TURN_MAX;
            Some((face, self.drawn_at(*alike.or_else(any).filter(|_| is_upright)?, to)?))
        };
        staying.iter().map(moved).collect()
    }

    /// Queues the cheapest step of a point: of all, or only of those that may be made.
    fn enqueue(&mut self, from: usize, is_checked: bool) {
        self.points[from].version += 1;
        let (Point { place, area, version, .. }, mut steps) = (&self.points[from], Vec::new());
        for to in self.neighbours(from) {
            let cost = self.cost(from, to);
            let rough_cost = cost + area * (ROUGH_DISTANCE * place.distance(self.points[to].place)).powi(2);
            let neat = Step { cost: cost.to_bits(), from, version: *version, to, is_rough: false };
            steps.push(neat);
            steps.extend(is_checked.then_some(Step { cost: rough_cost.to_bits(), is_rough: true, ..neat }));
        }
        steps.sort_unstable();
        let cheapest = steps.into_iter().find(|&step| !is_checked || self.plan(step).is_some());
        self.queue.extend(cheapest.map(|step| Reverse(Step { cost: step.cost >> FINE_BITS, ..step })));
    }

    /// Until no more than `most` faces are left, or no step can be made.
    fn run(&mut self, most: usize) {
        (0..self.points.len()).for_each(|point| self.enqueue(point, false));
        let mut left: usize = self.counts.iter().sum();
        while let Some(Reverse(step @ Step { from, version, to, .. })) = self.queue.pop().filter(|_| left > most) {
            if version != self.points[from].version {
                continue;
            }
            if std::mem::take(&mut self.points[from].is_stale) {
                self.enqueue(from, false);
                continue;
            }
            let Some(plan) = self.plan(step) else {
                self.enqueue(from, true);
                continue;
            };
            self.has_been_rough |= step.is_rough;
            let touched = self.neighbours(from);
            let Point { quadric, area, faces, .. } =
                std::mem::replace(&mut self.points[from], Point { version: u32::MAX / 2, ..Point::default() });
            self.points[to].quadric += quadric;
            self.points[to].area += area;
            for face in faces {
                let own = &mut self.faces[face];
                if let Some(&(_, drawn)) = plan.iter().find(|step| step.0 == face) {
                    let corner = own.points.iter().position(|&point| point == from).unwrap_or_default();
                    (own.points[corner], own.drawn[corner], own.has_moved) = (to, drawn, true);
                    self.points[to].faces.push(face);
                } else {
                    own.is_gone = true;
                    self.counts[own.mesh] -= 1;
                    left -= 1;
                    own.points.iter().for_each(|&point| self.points[point].faces.retain(|&other| other != face));
                }
            }
            for point in touched {
                if self.points[point].faces.len() > FACES_USUAL {
                    self.points[point].is_stale = true;
                } else {
                    self.points[point].is_stale = false;
                    self.enqueue(point, false);
                }
            }
        }
    }

    /// Each of these meshes with the faces that are left. One that had none of any area stays as it is.
    fn meshes(&self, picked: &[usize]) -> Vec<(usize, Mesh)> {
        let count = self.model.meshes.len();
        let (mut kept, mut moved) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        for face in self.faces.iter().filter(|face| !face.is_gone) {
            moved[face.mesh].extend(face.has_moved.then_some(kept[face.mesh].len()));
            kept[face.mesh].push((face.index, face.drawn));
        }
        let reduced = |&index: &usize| {
            let mut mesh = self.model.meshes[index].clone();
            if !kept[index].is_empty() {
                let is_faceted = super::facets::is_faceted(&mesh);
                mesh.keep_faces(&kept[index]);
                super::facets::mend_normals(&mut mesh, &moved[index], is_faceted);
            }
            (index, mesh)
        };
        picked.iter().map(reduced).collect()
    }
}

/// For each vertex, the sum of its offsets, each turned its shape's own way so that two shapes do not cancel. Empty with no shapes.
fn shape_marks(mesh: &Mesh, scale: f64) -> Vec<DVec3> {
    let mut marks = vec![DVec3::ZERO; if mesh.shapes.is_empty() { 0 } else { mesh.positions.len() }];
    for (turn, target) in (0_u32..).zip(mesh.shapes.iter().flat_map(|shape| &shape.targets)) {
        let turn = glam::DQuat::from_scaled_axis(DVec3::new(1.0, 1.7, 2.3) * f64::from(turn));
        target.offsets.iter().for_each(|offset| marks[offset.vertex as usize] += turn * offset.position * scale);
    }
    marks
}

/// The picked meshes with fewer triangles.
pub(super) struct Reduced {
    /// Each with the place of the mesh that it is made from.
    pub meshes: Vec<(usize, Mesh)>,
    pub report: String,
}

impl Editor {
    /// Leaves at most so many triangles in all the picked meshes.
    pub fn reduce(&mut self, most: usize) -> Report {
        let mut lines = Vec::new();
        for Reduced { meshes, report } in self.reductions(&[most])? {
            meshes.into_iter().for_each(|(index, mesh)| self.model.meshes[index] = mesh);
            lines.push(report);
        }
        Ok(lines)
    }

    /// One for each of `counts`, which fall. Each carries on from the one before, and is measured against the whole meshes.
    pub(super) fn reductions(&mut self, counts: &[usize]) -> Result<Vec<Reduced>, String> {
        let (mut picked, model) =
            (Vec::from_iter(self.sheets(|_| true).into_iter().flat_map(|sheet| sheet.meshes)), &self.model);
        picked.retain(|&mesh| !model.meshes[mesh].triangles.is_empty());
        if picked.is_empty() {
            return Err("there are no triangles to reduce; give a model that has a mesh".into());
        }
        let old: usize = picked.iter().map(|&mesh| model.meshes[mesh].triangles.len()).sum();
        let (mut reduction, mut all) = (Reduction::new(model, &picked), Vec::new());
        for &most in counts {
            reduction.run(most);
            if reduction.has_been_rough {
                self.notes
                    .file("to get so few triangles, some seams moved, faces folded or small parts went; allow more to keep them");
            }
            let meshes = reduction.meshes(&picked);
            let new: usize = meshes.iter().map(|(_, mesh)| mesh.triangles.len()).sum();
            if new > most {
                return Err(format!("its meshes and materials need {new} triangles at least; allow that many"));
            }
            let furthest = furthest(model, &meshes);
            let (millimetres, percent) = (furthest * 1e3, 100.0 * furthest / model.size());
            let report = format!(
                "triangles: {old} to {new}; the surface strays by about {millimetres:.1} mm, {percent:.2}% of its size"
            );
            all.push(Reduced { meshes, report });
        }
        Ok(all)
    }
}

/// m from a sample of the model's vertices to the reduced meshes, at most.
fn furthest(model: &Model, reduced: &[(usize, Mesh)]) -> f64 {
    let (surfaces, step) = (model.surface(None), model.vertex_count().div_ceil(SAMPLES).max(1));
    let (mut points, mut faces, mut samples) = (Vec::new(), Vec::new(), Vec::new());
    for (index, mesh) in reduced {
        let own = &surfaces[*index];
        faces.extend(mesh.triangles.iter().map(|corners| corners.map(|at| at + points.len() as u32)));
        points.extend(own);
        samples.extend(model.meshes[*index].triangles.iter().step_by(2 * step).map(|corners| own[corners[0] as usize]));
    }
    let nearest = Nearest::new(&points, faces);
    samples.into_iter().filter_map(|point| nearest.to(point)).fold(0.0, |most, foot| foot.distance.max(most))
}
