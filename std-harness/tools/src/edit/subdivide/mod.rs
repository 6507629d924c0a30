//! More triangles: each becomes four, and the surface is then rounded by Loop's rules.
//!
//! Places and blend shapes follow the same rules, so a shape that is applied after subdivision is the subdivided shape. Weights,
//! UVs and colours stay at the old vertices and are straight between them.

mod cage;
mod shading;
mod split;

use std::collections::HashSet;

use glam::DVec3;
use sinew_model::{Mesh, limits};

use super::weld::weld;
use super::{Editor, Report, within};
use cage::{Cage, Kind, onward};
use split::{gather, split, spread};

const STEPS_MAX: u32 = 8;
/// A new vertex may have this many bones, or as many as any old one.
const INFLUENCES_USUAL: usize = 4;
/// The cosine between two normals at one point, below which the edge is hard. Compression turns a normal by less.
const HARD: f64 = 0.9995;

impl Editor {
    /// Subdivides the picked meshes so many times. A hard edge that bends by more than `crease` rad stays sharp, and with no
    /// `crease` the whole surface stays where it is.
    pub fn subdivide(&mut self, steps: u32, crease: Option<f64>) -> Report {
        within("a number of steps", steps.into(), 1.0..=STEPS_MAX.into())?;
        crease.map(|crease| within("an angle in degrees", crease.to_degrees(), 0.0..=180.0)).transpose()?;
        let ranges = Vec::from_iter(self.sheets(|_| true).into_iter().map(|sheet| sheet.meshes));
        let added = ranges.iter().flat_map(|range| &self.model.meshes[range.clone()]).map(|mesh| growth(mesh, steps));
        let added = added.fold(0, usize::saturating_add);
        if added == 0 {
            return Err("there are no triangles to subdivide; give a model that has a mesh".into());
        }
        if limits::VERTICES.check(self.model.vertex_count().saturating_add(added)).is_err() {
            let most = limits::VERTICES.max;
            return Err(format!("this would add {added} vertices, and a model may have {most}; give fewer --steps"));
        }
        let (before, mut lines) = (self.model.surface(None), Vec::new());
        for range in &ranges {
            let meshes = self.model.meshes[range.clone()].iter_mut();
            let mut meshes = Vec::from_iter(meshes.filter(|mesh| !mesh.triangles.is_empty()));
            let skins = meshes.iter().flat_map(|mesh| &mesh.skin);
            let influences_max =
                skins.flat_map(|skin| &skin.influences).map(Vec::len).fold(INFLUENCES_USUAL, usize::max);
            match crease {
                Some(crease) => round(&mut meshes, steps, crease, influences_max),
                None => (0..steps).for_each(|_| meshes.iter_mut().for_each(|mesh| split(mesh, influences_max))),
            }
        }
        let after = self.model.surface(None);
        for range in ranges {
            let meshes = &self.model.meshes[range.clone()];
            let count: usize = meshes.iter().map(|mesh| mesh.triangles.len()).sum();
            let pairs = range.flat_map(|mesh| before[mesh].iter().zip(&after[mesh]));
            let moved = pairs.map(|(old, new)| old.distance(*new)).fold(0.0, f64::max) * 1e3;
            let (name, old) = (&meshes[0].name, count >> (2 * steps));
            lines.push(format!("mesh {name:?}: triangles {old} to {count}; its vertices moved by up to {moved:.1} mm"));
        }
        Ok(lines)
    }
}

/// How many drawn vertices a mesh gains.
fn growth(mesh: &Mesh, steps: u32) -> usize {
    let faces = mesh.drawn_triangles();
    let sides = faces.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let edges = HashSet::<_>::from_iter(sides.map(|[a, b]| [a.min(b), a.max(b)])).len();
    let along = (1_usize << steps) - 1;
    edges.saturating_mul(along).saturating_add(faces.len().saturating_mul(along * (along - 1) / 2))
}

/// `meshes` are those of one node.
fn round(meshes: &mut [&mut Mesh], steps: u32, crease: f64, influences_max: usize) {
    let (mut points, count) = weld(meshes.iter().map(|mesh| &**mesh));
    let faces = meshes
        .iter()
        .zip(&points)
        .flat_map(|(mesh, points)| mesh.triangles.iter().map(|corners| corners.map(|vertex| points[vertex as usize])));
    let mut cage = Cage::new(count, faces.collect());
    mark_creases(&mut cage, meshes, crease);
    for _ in 0..steps {
        let places = at_points(cage.points, &points, meshes.iter().map(|mesh| mesh.positions.clone()));
        let (rules, finer) = (cage.rules(&places, crease), cage.finer());
        let mut faces = finer.faces.iter();
        let old_points = points.clone();
        for (mesh, points) in meshes.iter_mut().zip(&mut points) {
            split(mesh, influences_max);
            points.resize(mesh.positions.len(), 0);
            for (vertices, face) in mesh.triangles.iter().zip(faces.by_ref()) {
                for (&vertex, &point) in vertices.iter().zip(face) {
                    points[vertex as usize] = point;
                }
            }
        }
        let places = cage.refine(&rules, &places);
        for (mesh, points) in meshes.iter_mut().zip(&points) {
            mesh.positions = at_vertices(&places, points);
        }
        for (shape, target) in targets(meshes) {
            let parts = |mesh: &Mesh| spread(&mesh.shapes[shape].targets[target], mesh.positions.len());
            let (offsets, normals): (Vec<_>, Vec<_>) = meshes.iter().map(|mesh| parts(mesh).into()).unzip();
            let offsets = cage.refine(&rules, &at_points(cage.points, &old_points, offsets));
            for ((mesh, points), normals) in meshes.iter_mut().zip(&points).zip(normals) {
                gather(&mut mesh.shapes[shape].targets[target], at_vertices(&offsets, points), normals);
            }
        }
        cage = finer;
    }
    shading::renew(meshes, &cage, &points);
}

/// The place of each target among the blend shapes, which the meshes of a node have alike.
fn targets(meshes: &[&mut Mesh]) -> Vec<(usize, usize)> {
    let shapes = meshes.iter().take(1).flat_map(|mesh| mesh.shapes.iter().enumerate());
    shapes.flat_map(|(index, shape)| (0..shape.targets.len()).map(move |target| (index, target))).collect()
}

/// From values at the vertices of each mesh to one at each of `count` points.
fn at_points(count: usize, points: &[Vec<u32>], values: impl IntoIterator<Item = Vec<DVec3>>) -> Vec<DVec3> {
    let mut all = vec![DVec3::ZERO; count];
    for (&point, value) in points.iter().zip(values).flat_map(|(points, values)| points.iter().zip(values)) {
        all[point as usize] = value;
    }
    all
}

fn at_vertices(values: &[DVec3], points: &[u32]) -> Vec<DVec3> {
    points.iter().map(|&point| values[point as usize]).collect()
}

/// An edge is a crease if its normals break and its faces meet at more than `crease` rad. So a box stays a box, and a limb that is
/// only shaded flat is rounded.
fn mark_creases(cage: &mut Cage, meshes: &[&mut Mesh], crease: f64) {
    let (mut of_faces, mut of_corners) = (Vec::new(), Vec::new());
    for mesh in meshes {
        let normals = mesh.surface.attribute("NORMAL");
        for face in mesh.drawn_triangles() {
            let [a, b, c] = mesh.corners(face);
            of_faces.push((b - a).cross(c - a).normalize_or_zero());
            of_corners.extend(face.map(|drawn| normals.and_then(|normals| normals.vector(drawn).try_normalize())));
        }
    }
    for edge in cage.edges.iter_mut().filter(|edge| edge.kind == Kind::Smooth) {
        let [one, other] = edge.corners;
        let breaks = |[a, b]: [usize; 2]| of_corners[a].zip(of_corners[b]).is_some_and(|(a, b)| a.dot(b) < HARD);
        let is_hard = breaks([one, onward(other, 1)]) || breaks([onward(one, 1), other]);
        if is_hard && of_faces[one / 3].dot(of_faces[other / 3]) < libm::cos(crease) {
            edge.kind = Kind::Crease;
        }
    }
}
