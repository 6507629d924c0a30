//! What a surface encloses, as cells.
//!
//! A cell is inside if the surface hides it from at least five of the six directions along the axes. So holes, faces that are turned
//! inwards and parts that overlap do no harm, and the gap under an arm, which is open to the front and the back, stays a gap.

use glam::{DAffine3, DVec3};

use super::bearing::Bearing;

/// Cells from the lowest point to the highest, unless the box round the surface would then have more than the second number.
const ROWS: f64 = 160.0;
const CELLS_MAX: f64 = 2e6;
/// A bulky figure has no thin limbs to resolve, so its cells are made larger until about so many are inside.
const INSIDE_MAX: f64 = 120_000.0;
/// Empty cells on every side, so that no route reaches the edge.
pub(super) const MARGIN: usize = 6;

pub(super) struct Solid {
    size: [usize; 3],
    /// For each cell of the grid, how far the nearest empty one is.
    pub depths: Vec<f32>,
    /// Those that are inside, in rising order.
    pub cells: Vec<usize>,
    /// For each X and Y, the greatest depth along Z.
    front: Vec<f32>,
    /// For each Z and X, the lowest Y of the surface.
    undersides: Vec<f64>,
    to_model: DAffine3,
    /// The length of a cell, in the space of the triangles.
    pub cell: f64,
    /// Cells from the lowest point to the highest.
    pub stature: f64,
}

/// For each line of cells along `axis`, where it first and last meets the surface.
fn spans(points: &[[f64; 3]], triangles: &[[u32; 3]], size: [usize; 3], axis: usize) -> Vec<[f64; 2]> {
    /// Of a triangle: it is this much wider, so that no line slips between two.
    const SLACK: f64 = 1e-9;
    let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
    let mut spans = vec![[f64::MAX, f64::MIN]; size[u] * size[v]];
    for &[a, b, c] in triangles {
        let (a, b, c) = (points[a as usize], points[b as usize], points[c as usize]);
        let area = (b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u]);
        let lines = |k: usize| a[k].min(b[k]).min(c[k]).ceil() as usize..a[k].max(b[k]).max(c[k]) as usize + 1;
        for i in lines(u) {
            for j in lines(v) {
                let (du, dv) = (i as f64 - a[u], j as f64 - a[v]);
                let to_b = (du * (c[v] - a[v]) - dv * (c[u] - a[u])) / area;
                let to_c = (dv * (b[u] - a[u]) - du * (b[v] - a[v])) / area;
                if to_b >= -SLACK && to_c >= -SLACK && to_b + to_c <= 1.0 + SLACK {
                    let hit = a[axis] + to_b * (b[axis] - a[axis]) + to_c * (c[axis] - a[axis]);
                    let span = &mut spans[i * size[v] + j];
                    *span = [span[0].min(hit), span[1].max(hit)];
                }
            }
        }
    }
    spans
}

/// The cells that are hidden from five directions or more, in rising order.
fn hidden([along_x, along_y, along_z]: &[Vec<[f64; 2]>; 3], size: [usize; 3]) -> Vec<[usize; 3]> {
    let sides = |[first, last]: [f64; 2], at: usize| u8::from(first < at as f64) + u8::from(last > at as f64);
    let mut cells = Vec::new();
    for x in MARGIN..size[0] - MARGIN {
        for y in MARGIN..size[1] - MARGIN {
            let span = along_z[x * size[1] + y];
            if span[0] > span[1] {
                continue;
            }
            for z in MARGIN..size[2] - MARGIN {
                if sides(span, z) + sides(along_x[y * size[2] + z], x) + sides(along_y[z * size[0] + x], y) >= 5 {
                    cells.push([x, y, z]);
                }
            }
        }
    }
    cells
}

impl Solid {
    /// `None` if it encloses nothing, or is far wider than it is tall.
    pub fn new(points: &[DVec3], triangles: &[[u32; 3]], bearing: &Bearing) -> Option<Self> {
        let mut solid = Self::with_rows(points, triangles, bearing, ROWS)?;
        let excess = solid.cells.len() as f64 / INSIDE_MAX;
        if excess > 1.2 {
            solid = Self::with_rows(points, triangles, bearing, solid.stature / libm::cbrt(excess))?;
        }
        solid.measure_depths();
        Some(solid)
    }

    fn with_rows(points: &[DVec3], triangles: &[[u32; 3]], bearing: &Bearing, rows: f64) -> Option<Self> {
        let upright =
            DAffine3::from_translation(DVec3::NEG_X * bearing.offset) * DAffine3::from_quat(bearing.turn.inverse());
        let points = Vec::from_iter(points.iter().map(|&point| upright.transform_point3(point)));
        let mut is_used = vec![false; points.len()];
        triangles.iter().flatten().for_each(|&at| is_used[at as usize] = true);
        let used = points.iter().zip(is_used).filter(|entry| entry.1);
        let (low, high) = used.fold((DVec3::MAX, DVec3::MIN), |(low, high), (&at, _)| (low.min(at), high.max(at)));
        let extent = (high - low).with_x(2.0 * high.x.max(-low.x));
        if !extent.y.is_normal() || extent.max_element() > 3.0 * extent.y {
            return None;
        }
        let cell = (extent.y / rows).max(libm::cbrt(extent.element_product() / CELLS_MAX));
        // An odd count, so that the plane of symmetry runs through cells.
        let size = (extent / cell).to_array().map(|cells| (cells.ceil() as usize + 2 * MARGIN) | 1);
        let corner = DVec3::new(0.0, low.y, low.z) / cell - DVec3::new(0.0, 1.0, 1.0) * (MARGIN as f64 - 0.5);
        let middle = DVec3::X * (size[0] / 2) as f64;
        let points = Vec::from_iter(points.iter().map(|&point| (point / cell - corner + middle).to_array()));
        let mut spans = [0, 1, 2].map(|axis| spans(&points, triangles, size, axis));
        let undersides = spans[1].iter().map(|span| span[0]).collect();
        // Where the views through two holes cross, a hollow is left. The cells round it hide it the second time.
        for [x, y, z] in hidden(&spans, size) {
            for (axis, line, at) in [(0, y * size[2] + z, x), (1, z * size[0] + x, y), (2, x * size[1] + y, z)] {
                let span = &mut spans[axis][line];
                *span = [span[0].min(at as f64), span[1].max(at as f64)];
            }
        }
        let cells = hidden(&spans, size).into_iter().map(|[x, y, z]| (x * size[1] + y) * size[2] + z).collect();
        let to_model =
            upright.inverse() * DAffine3::from_scale(DVec3::splat(cell)) * DAffine3::from_translation(corner);
        let (depths, front) = (vec![0.0; size.iter().product()], vec![0.0; size[0] * size[1]]);
        let solid = Self { size, depths, cells, front, undersides, to_model, cell, stature: extent.y / cell };
        (!solid.cells.is_empty()).then_some(solid)
    }

    /// From a cell to each of the 26 round it, with the distance. The first half lead to earlier cells.
    pub fn steps(&self) -> Vec<(isize, f32)> {
        let step = |k: isize| {
            let [x, y, z] = [k / 9 - 1, k / 3 % 3 - 1, k % 3 - 1];
            ((x * self.size[1] as isize + y) * self.size[2] as isize + z, ((x * x + y * y + z * z) as f32).sqrt())
        };
        (0..27).filter(|&k| k != 13).map(step).collect()
    }

    /// Rosenfeld and Pfaltz's two passes.
    fn measure_depths(&mut self) {
        let steps = self.steps();
        let (earlier, later) = steps.split_at(steps.len() / 2);
        self.cells.iter().for_each(|&cell| self.depths[cell] = f32::MAX);
        let forth = self.cells.iter().map(|&cell| (cell, earlier));
        for (cell, steps) in forth.chain(self.cells.iter().rev().map(|&cell| (cell, later))) {
            for &(step, length) in steps {
                self.depths[cell] = self.depths[cell].min(self.depths[cell.wrapping_add_signed(step)] + length);
            }
        }
        for &cell in &self.cells {
            self.front[cell / self.size[2]] = self.front[cell / self.size[2]].max(self.depths[cell]);
        }
    }

    pub fn rows(&self) -> usize {
        self.size[1]
    }

    pub fn place(&self, cell: usize) -> DVec3 {
        let (line, z) = (cell / self.size[2], cell % self.size[2]);
        DVec3::new((line / self.size[1]) as f64 - (self.size[0] / 2) as f64, (line % self.size[1]) as f64, z as f64)
    }

    fn indices(&self, place: DVec3) -> [usize; 3] {
        let from_corner = place + DVec3::X * (self.size[0] / 2) as f64;
        [0, 1, 2].map(|axis| (from_corner[axis].round() as usize).min(self.size[axis] - 1))
    }

    pub fn cell_at(&self, place: DVec3) -> usize {
        let [x, y, z] = self.indices(place);
        (x * self.size[1] + y) * self.size[2] + z
    }

    pub fn depth(&self, place: DVec3) -> f64 {
        self.depths[self.cell_at(place)].into()
    }

    /// The greatest depth along Z.
    pub fn thickness(&self, x: f64, y: f64) -> f64 {
        self.front[self.cell_at(DVec3::new(x, y, 0.0)) / self.size[2]].into()
    }

    /// The height of the lowest surface on the vertical through a place.
    pub fn underside(&self, place: DVec3) -> f64 {
        let [x, _, z] = self.indices(place);
        self.undersides[z * self.size[0] + x]
    }

    /// Seen from the front, how far from the middle the part at `from` reaches on the side of this sign: to a gap, or to the
    /// groove between it and a part that it touches.
    pub fn flank(&self, sign: f64, from: f64, y: f64) -> f64 {
        let (mut x, mut peak, mut groove) = (from.round().max(0.0), 0.0, (0.0, 0.0));
        loop {
            let (thickness, rise) = (self.thickness(sign * x, y), f64::max(0.9, 0.15 * groove.0));
            if thickness == 0.0 {
                return x - 0.5;
            } else if thickness > groove.0 + rise && peak > groove.0 + rise {
                return groove.1;
            } else if thickness >= peak || thickness < groove.0 {
                (peak, groove) = (thickness.max(peak), (thickness, x));
            }
            x += 1.0;
        }
    }

    pub fn in_model(&self, place: DVec3) -> DVec3 {
        self.to_model.transform_point3(place)
    }
}
