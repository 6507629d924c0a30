//! Hulls and triangle meshes, which any number of shapes can share.

use super::Material;
use crate::geom::Vec3;
use crate::num::Fx;

/// The convex hull of some points.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct HullDef<'a> {
    /// m, in the shape's space, within ±16: 4 to [`POINTS_MAX`](Self::POINTS_MAX) of them, in any order. Those that repeat
    /// or lie inside do no harm. The hull must be at least 0.01 mm thick.
    pub points: &'a [Vec3],
    /// The most corners that it keeps, 4 to [`CORNERS_MAX`](Self::CORNERS_MAX), which is the default. The point that
    /// stands out the furthest is taken first. A hull's cost grows with its corners.
    pub corners_max: u32,
}

impl<'a> HullDef<'a> {
    /// The most points.
    pub const POINTS_MAX: u32 = 1 << 20;
    /// The most corners.
    pub const CORNERS_MAX: u32 = 255;

    /// The hull of these points.
    pub const fn new(points: &'a [Vec3]) -> Self {
        Self { points, corners_max: Self::CORNERS_MAX }
    }
}

/// Triangles, which stop things from both sides. Equal vertices are joined, and triangles that repeat or have no area are
/// left out.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TriangleMeshDef<'a> {
    /// Up to [`TRIANGLES_MAX`](Self::TRIANGLES_MAX) of them, within ±10,000 m in the shape's space.
    pub triangles: Triangles<'a>,
    /// Up to 255 surfaces for its triangles. Default: none.
    pub materials: &'a [Material],
    /// For each triangle, 0 for the shape's own material, or else 1 more than a place in `materials`. Default: empty, for
    /// all 0.
    pub triangle_materials: &'a [u8],
}

impl<'a> TriangleMeshDef<'a> {
    /// The most triangles. There may be three times as many vertices.
    pub const TRIANGLES_MAX: u32 = 1 << 22;

    /// A mesh of these triangles, each of which names three vertices.
    pub const fn new(vertices: &'a [Vec3], triangles: &'a [[u32; 3]]) -> Self {
        Self { triangles: Triangles::List { vertices, triangles }, materials: &[], triangle_materials: &[] }
    }

    /// A [height field](Triangles::HeightField).
    pub const fn height_field(heights: &'a [Fx], columns: u32, cell: Fx) -> Self {
        Self { triangles: Triangles::HeightField { heights, columns, cell }, materials: &[], triangle_materials: &[] }
    }
}

/// Where a mesh's triangles are.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Triangles<'a> {
    /// Given one by one.
    List {
        /// m.
        vertices: &'a [Vec3],
        /// Places in `vertices`.
        triangles: &'a [[u32; 3]],
    },
    /// Over a grid that is centred on the shape's origin. Each cell has two triangles, and the cells are counted row by row.
    #[non_exhaustive]
    HeightField {
        /// m along Y, row by row. A row runs along +X, and the rows follow one another along +Z.
        heights: &'a [Fx],
        /// The heights in a row: 2 or more. There must also be 2 rows or more.
        columns: u32,
        /// m between two neighbours, 0.0001 or more.
        cell: Fx,
    },
}
