//! The ways in which a figure may stand: along Y or Z, about a plane in which much of its surface is mirrored.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DQuat, DVec3};
use sinew_model::Up;

/// Cells along the longest side of the grid that tells whether a mirror image lies on the surface.
const CELLS: usize = 96;
/// Points that mark the surface in that grid. Every so many of them are mirrored.
const SAMPLES: usize = 30_000;
const MIRRORED_STEP: usize = 47;
const HEADINGS: u32 = 36;
/// The least share of the surface that is mirrored. A figure in mid stride has about half.
const SYMMETRY_MIN: f64 = 0.35;
/// rad. A plane this near to an axis is square to it.
const SQUARE: f64 = 0.06;

pub(super) struct Bearing {
    /// From a space with Y up and X across the plane, to that of the triangles.
    pub turn: DQuat,
    /// The part of that which is not about the vertical.
    pub stood: DQuat,
    /// Where the plane cuts that X.
    pub offset: f64,
    pub is_square: bool,
}

struct Surface {
    low: DVec3,
    cell: f64,
    is_marked: Vec<bool>,
    mirrored: Vec<DVec3>,
}

#[derive(Clone, Copy)]
struct Plane {
    heading: f64,
    offset: f64,
    symmetry: f64,
}

/// Points spread evenly over the area, by the R2 sequence within each triangle.
fn samples(points: &[DVec3], triangles: &[[u32; 3]]) -> Vec<DVec3> {
    let corners = |triangle: &[u32; 3]| triangle.map(|at| points[at as usize]);
    let areas = Vec::from_iter(triangles.iter().map(corners).map(|[a, b, c]| (b - a).cross(c - a).length()));
    let (density, mut due, mut samples) = (SAMPLES as f64 / areas.iter().sum::<f64>(), 0.0, Vec::new());
    for (triangle, area) in triangles.iter().zip(areas).filter(|_| density.is_normal()) {
        due += area * density;
        while (samples.len() as f64) < due {
            let [u, v] = [0.754_877_666, 0.569_840_291].map(|step| (samples.len() as f64 * step).fract());
            let ([u, v], [a, b, c]) = (if u + v > 1.0 { [1.0 - u, 1.0 - v] } else { [u, v] }, corners(triangle));
            samples.push(a + (b - a) * u + (c - a) * v);
        }
    }
    samples
}

impl Surface {
    fn index(&self, point: DVec3) -> Option<usize> {
        let DVec3 { x, y, z } = (point - self.low) / self.cell;
        let is_within = x.min(y).min(z) >= 0.0 && x.max(y).max(z) < CELLS as f64;
        is_within.then(|| (x as usize * CELLS + y as usize) * CELLS + z as usize)
    }

    fn plane(&self, stood: DQuat, heading: f64, offset: f64) -> Plane {
        let normal = stood * DQuat::from_rotation_y(heading) * DVec3::X;
        let images = self.mirrored.iter().map(|&point| point + normal * (2.0 * (offset - point.dot(normal))));
        let hits = images.filter(|&image| self.index(image).is_some_and(|at| self.is_marked[at])).count();
        Plane { heading, offset, symmetry: hits as f64 / self.mirrored.len() as f64 }
    }

    /// The best with this heading. It is sought about the median, which a prop on one side draws aside.
    fn best_at(&self, stood: DQuat, heading: f64) -> Plane {
        let normal = stood * DQuat::from_rotation_y(heading) * DVec3::X;
        let mut offsets = Vec::from_iter(self.mirrored.iter().map(|point| point.dot(normal)));
        let median = *offsets.select_nth_unstable_by(self.mirrored.len() / 2, f64::total_cmp).1;
        let about = |centre: f64, step: f64, count: i32| {
            best((-count..=count).map(|k| self.plane(stood, heading, centre + f64::from(k) * step * self.cell)))
        };
        about(about(median, 0.8, 4).offset, 0.2, 2)
    }
}

fn best(planes: impl Iterator<Item = Plane>) -> Plane {
    let none = Plane { heading: 0.0, offset: 0.0, symmetry: 0.0 };
    planes.fold(none, |best, plane| if plane.symmetry > best.symmetry { plane } else { best })
}

/// The likeliest first. A figure's front and back can be as alike as its sides, so the plane across the best is offered too.
pub(super) fn likely(points: &[DVec3], triangles: &[[u32; 3]]) -> Vec<Bearing> {
    let samples = samples(points, triangles);
    let (low, high) = samples.iter().fold((DVec3::MAX, DVec3::MIN), |(low, high), &at| (low.min(at), high.max(at)));
    if samples.is_empty() {
        return Vec::new();
    }
    let cell = (high - low).max_element() / (CELLS - 1) as f64;
    let mirrored = samples.iter().copied().step_by(MIRRORED_STEP).collect();
    let mut surface = Surface { low: low - cell / 2.0, cell, is_marked: vec![false; CELLS.pow(3)], mirrored };
    for &sample in &samples {
        if let Some(at) = surface.index(sample) {
            surface.is_marked[at] = true;
        }
    }
    let (step, mut found) = (PI / f64::from(HEADINGS), Vec::new());
    for stood in [Up::Y, Up::Z].map(|up| up.turn().inverse()) {
        let rough = best((0..HEADINGS).map(|k| surface.best_at(stood, f64::from(k) * step)));
        let fine = best((-3..=3).map(|k| surface.best_at(stood, rough.heading + f64::from(k) * step / 5.0)));
        let square = (fine.heading / FRAC_PI_2).round() * FRAC_PI_2;
        let is_square = (fine.heading - square).abs() < SQUARE;
        let tallness = (high - low).dot(stood * DVec3::Y).abs() / (high - low).max_element();
        for quarter in [0.0, FRAC_PI_2] {
            let heading = (if is_square { square } else { fine.heading } + quarter + FRAC_PI_2) % PI - FRAC_PI_2;
            let Plane { offset, symmetry, .. } = surface.best_at(stood, heading);
            // A figure is most often modelled about its origin.
            let offset = if offset.abs() < cell / 2.0 { 0.0 } else { offset };
            let bearing = Bearing { turn: stood * DQuat::from_rotation_y(heading), stood, offset, is_square };
            found.extend((symmetry >= SYMMETRY_MIN).then_some((symmetry + tallness, bearing)));
        }
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    found.into_iter().map(|entry| entry.1).collect()
}
