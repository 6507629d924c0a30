//! A mesh as convex hulls, for a body that moves. Parry splits a concave one, by the V-HACD of Mamou and Ghorbel.

use std::collections::HashSet;
use std::fmt;

use glam::{DMat3, DVec3};
use parry3d_f64::math::Vector as Point;
use parry3d_f64::transformation::vhacd::{VHACD, VHACDParameters};
use sinew_asset::Hull;
use sinew_asset::math::{Vector, ZERO};
use sinew_asset::tidy::{digits, rounded};

/// The corners that one hull keeps, and that each of several does.
pub(crate) const WHOLE_CORNERS: u32 = 64;
const PART_CORNERS: u32 = 32;
/// A part is cut in two while more than this share of the whole's hull lies within its own hull and outside the mesh.
const CONCAVITY: f64 = 0.03;
/// Parry stops at twice this many.
const PARTS: u32 = 8;
/// Voxels along its longest side.
const RESOLUTION: u32 = 64;

/// Why a mesh has no hulls, with its size.
#[derive(Clone, Copy)]
pub(crate) enum Unfit {
    TooLarge(DVec3),
    TooThin(DVec3),
}

/// The rest of a sentence about the mesh.
impl fmt::Display for Unfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::TooLarge(size) => write!(f, "is {}, and no hull can be over 32 m across", size_text(size)),
            Self::TooThin(size) => write!(f, "is {}, and so is no more than a line", size_text(size)),
        }
    }
}

pub(crate) fn size_text(size: DVec3) -> String {
    let [x, y, z] = size.to_array().map(|part| digits(part, 4));
    format!("{x} by {y} by {z} m")
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Split {
    Never,
    IfConcave,
}

/// Makes the hulls of one mesh, at any number of sizes. A stretch keeps a part convex, so the mesh is split at most once.
#[derive(Default)]
pub(crate) struct Splitter {
    /// The corners of each, before any stretch.
    parts: Option<Vec<Vec<DVec3>>>,
}

impl Splitter {
    /// The hulls of the mesh times `stretch`, and where their origin is.
    pub fn hulls(
        &mut self,
        vertices: &[Vector],
        triangles: &[[u32; 3]],
        stretch: DMat3,
        split: Split,
    ) -> Result<(Vec<Hull>, Vector), Unfit> {
        let own = distinct(vertices, triangles);
        let [low, high] = bounds(own.as_flattened().iter().map(|&corner| stretch * corner));
        let size = high - low;
        if size.max_element() > 2.0 * Hull::REACH || !size.is_finite() {
            return Err(Unfit::TooLarge(size));
        }
        let is_near = low.abs().max(high.abs()).max_element() <= Hull::REACH;
        let origin = if is_near { ZERO } else { low.midpoint(high).to_array().map(|part| rounded(part, 6)) };
        let place = |point: DVec3| stretch * point - DVec3::from(origin);
        let around = |points: &[DVec3], corners_max| {
            let mut points = Vec::from_iter(points.iter().map(|&point| place(point).to_array()));
            points.sort_unstable_by_key(|point| point.map(f64::to_bits));
            points.dedup();
            Hull::around(&points, corners_max)
        };
        let whole = around(own.as_flattened(), WHOLE_CORNERS).ok_or(Unfit::TooThin(size))?;
        if split == Split::Never || stands_for(&whole, own.iter().map(|corners| corners.map(place)), size) {
            return Ok((vec![whole], origin));
        }
        let parts = self.parts.get_or_insert_with(|| decompose(&own));
        let parts = Vec::from_iter(parts.iter().filter_map(|part| around(part, PART_CORNERS)));
        Ok((if parts.len() > 1 { parts } else { vec![whole] }, origin))
    }
}

fn bounds(points: impl Iterator<Item = DVec3>) -> [DVec3; 2] {
    points.fold([DVec3::INFINITY, DVec3::NEG_INFINITY], |[low, high], point| [low.min(point), high.max(point)])
}

/// The corners of each triangle that repeats no earlier one.
fn distinct(vertices: &[Vector], triangles: &[[u32; 3]]) -> Vec<[DVec3; 3]> {
    let mut seen = HashSet::new();
    let is_new = |corners: &[Vector; 3]| {
        let mut key = corners.map(|corner| corner.map(|part| (part + 0.0).to_bits()));
        key.sort_unstable();
        seen.insert(key)
    };
    let all = triangles.iter().map(|corners| corners.map(|corner| vertices[corner as usize]));
    all.filter(is_new).map(|corners| corners.map(DVec3::from)).collect()
}

/// Whether a mesh of this size need not be split, since its hull is a sheet or is nearly the same solid.
fn stands_for(hull: &Hull, triangles: impl Iterator<Item = [DVec3; 3]> + Clone, size: DVec3) -> bool {
    let (volume, center) = hull.measures();
    // Voxels cannot tell the sides of a sheet apart.
    if volume < libm::pow(size.max_element() / f64::from(RESOLUTION), 3.0) * f64::from(RESOLUTION) {
        return true;
    }
    let about_center = triangles.clone().map(|corners| corners.map(|corner| corner - DVec3::from(center)));
    let filled: f64 = about_center.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
    if filled.abs() < (1.0 - CONCAVITY) * volume {
        return false;
    }
    // Shells that overlap are in that sum twice, so it can hide a hollow. The room over their triangles shows it.
    let depth = depth_in(hull);
    let room = |[a, b, c]: [DVec3; 3]| depth((a + b + c) / 3.0) * (b - a).cross(c - a).length() / 2.0;
    triangles.map(room).sum::<f64>() <= CONCAVITY * volume
}

/// How far a point is inside it, or 0.
fn depth_in(hull: &Hull) -> impl Fn(DVec3) -> f64 + use<> {
    let plane = |corners: [Vector; 3]| {
        let [a, b, c] = corners.map(DVec3::from);
        (b - a).cross(c - a).try_normalize().map(|normal| (normal, normal.dot(a)))
    };
    let planes = Vec::from_iter(hull.triangles().into_iter().filter_map(plane));
    move |point| planes.iter().map(|(normal, offset)| offset - normal.dot(point)).fold(f64::INFINITY, f64::min).max(0.0)
}

/// The share of a mesh's surface that its hulls cover over, so that nothing can touch it. They have their origin `at` this point.
pub(crate) fn share_buried(vertices: &[Vector], triangles: &[[u32; 3]], hulls: &[Hull], at: Vector) -> f64 {
    const SAMPLES_MAX: usize = 1024;
    let faces = Vec::from_iter(
        distinct(vertices, triangles).into_iter().map(|face| face.map(|corner| corner - DVec3::from(at))),
    );
    let ([low, high], depths) =
        (bounds(faces.as_flattened().iter().copied()), Vec::from_iter(hulls.iter().map(depth_in)));
    let clearance = (high - low).max_element() / f64::from(RESOLUTION);
    let (mut buried, mut all) = (0.0, 0.0);
    for &[a, b, c] in faces.iter().step_by(faces.len().div_ceil(SAMPLES_MAX).max(1)) {
        let across = (b - a).cross(c - a);
        // Both sides, since a file's winding may be either way.
        let sides = |reach: f64| [reach, -reach].map(|side| (a + b + c) / 3.0 + across.normalize_or_zero() * side);
        let is_covered = sides(clearance).iter().all(|&point| depths.iter().any(|depth| depth(point) > 0.0));
        let is_inner = || sides(clearance / 256.0).iter().all(|&point| is_within(&faces, point));
        all += across.length();
        buried += if is_covered && !is_inner() { across.length() } else { 0.0 };
    }
    buried / all
}

/// Whether a ray from the point leaves more shells than it enters, or fewer.
fn is_within(faces: &[[DVec3; 3]], point: DVec3) -> bool {
    const ASKEW: DVec3 = DVec3::new(0.53, 0.61, 0.59);
    let crossing = |face: &[DVec3; 3]| {
        let [a, b, c] = face.map(|corner| corner - point);
        let signs = [a.cross(b).dot(ASKEW), b.cross(c).dot(ASKEW), c.cross(a).dot(ASKEW), a.cross(b).dot(c)];
        i32::from(signs.iter().all(|&sign| sign > 0.0)) - i32::from(signs.iter().all(|&sign| sign < 0.0))
    };
    faces.iter().map(crossing).sum::<i32>() != 0
}

/// The corners of each convex part. Parry gets the mesh at a size of 1, whatever its unit.
fn decompose(triangles: &[[DVec3; 3]]) -> Vec<Vec<DVec3>> {
    let parameters = VHACDParameters {
        concavity: CONCAVITY,
        resolution: RESOLUTION,
        max_convex_hulls: PARTS,
        ..VHACDParameters::default()
    };
    let [low, high] = bounds(triangles.as_flattened().iter().copied());
    let (middle, size) = (low.midpoint(high), (high - low).max_element());
    let shrunk = triangles.as_flattened().iter().map(|&corner| Point::from(((corner - middle) / size).to_array()));
    let corners = Vec::from_iter(shrunk);
    let indices =
        Vec::from_iter((0..triangles.len() as u32).map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner)));
    let parts =
        VHACD::decompose(&parameters, &corners, &indices, true).compute_primitive_intersections(&corners, &indices);
    let grown = |part: &Vec<Point>| outermost(part).into_iter().map(|point| point * size + middle).collect();
    parts.iter().map(grown).collect()
}

/// Of a part's thousands of points, the furthest in each of some hundreds of directions. A hull keeps far fewer.
fn outermost(points: &[Point]) -> Vec<DVec3> {
    const STEPS: i32 = 4;
    let mut points = Vec::from_iter(points.iter().map(|point| point.to_array()));
    points.sort_unstable_by_key(|point| point.map(f64::to_bits));
    points.dedup();
    let steps = || -STEPS..=STEPS;
    let ways = steps().flat_map(|x| steps().flat_map(move |y| steps().map(move |z| [x, y, z])));
    let furthest = |way: [i32; 3]| {
        // A little askew, so that no face or edge of a box is square to it.
        let [x, y, z] = (DVec3::from(way.map(f64::from)) + DVec3::new(0.011, 0.023, 0.037)).to_array();
        let along = points.iter().map(|point| (point[0] * x + point[1] * y + point[2] * z, point));
        along.max_by(|a, b| a.0.total_cmp(&b.0)).map(|found| DVec3::from(*found.1))
    };
    ways.filter(|way| way.iter().any(|step| step.abs() == STEPS)).filter_map(furthest).collect()
}
