//! The nearest point of a surface, in logarithmic time.

use glam::DVec3;
use rstar::{AABB, PointDistance, RTree, RTreeObject, SelectionFunction};

/// A point of a surface, as shares of three of its vertices.
#[derive(Clone, Copy)]
pub struct Foot {
    pub corners: [u32; 3],
    pub shares: [f64; 3],
    pub distance: f64,
}

/// Where a line passes through a surface, as shares of three of its vertices.
pub struct Crossing {
    pub corners: [u32; 3],
    pub shares: [f64; 3],
    /// From the line's own point. It is negative behind that.
    pub distance: f64,
    /// Whether the line goes from the back of the triangle to its front.
    pub leaves: bool,
}

struct Facet {
    corners: [u32; 3],
    points: [DVec3; 3],
}

pub struct Nearest(RTree<Facet>);

#[cfg(test)]
thread_local!(static MEASURED: std::cell::Cell<usize> = const { std::cell::Cell::new(0) });

/// How far from `from` to `to` the nearest point to `point` is, from 0 to 1.
pub fn along_segment(from: DVec3, to: DVec3, point: DVec3) -> f64 {
    Some((point - from).dot(to - from) / from.distance_squared(to))
        .filter(|t| t.is_finite())
        .map_or(0.0, |t| t.clamp(0.0, 1.0))
}

impl Facet {
    fn foot(&self, point: DVec3) -> Foot {
        #[cfg(test)]
        MEASURED.set(MEASURED.get() + 1);
        let [a, b, c] = self.points;
        let foot = |shares: [f64; 3]| {
            let distance = point.distance(a * shares[0] + b * shares[1] + c * shares[2]);
            Foot { corners: self.corners, shares, distance }
        };
        let normal = (b - a).cross(c - a);
        let shares = [(b, c), (c, a), (a, b)].map(|(p, q)| (p - point).cross(q - point).dot(normal));
        let sum = shares[0] + shares[1] + shares[2];
        if sum.is_normal() && shares.iter().all(|&share| share >= 0.0) {
            return foot(shares.map(|share| share / sum));
        }
        let [t, u, v] = [(a, b), (b, c), (c, a)].map(|(from, to)| along_segment(from, to, point));
        let nearer = |one: Foot, other: Foot| if other.distance < one.distance { other } else { one };
        nearer(nearer(foot([1.0 - t, t, 0.0]), foot([0.0, 1.0 - u, u])), foot([v, 0.0, 1.0 - v]))
    }
}

impl RTreeObject for Facet {
    type Envelope = AABB<[f64; 3]>;

    fn envelope(&self) -> Self::Envelope {
        let [a, b, c] = self.points;
        AABB::from_corners(a.min(b).min(c).into(), a.max(b).max(c).into())
    }
}

impl PointDistance for Facet {
    fn distance_2(&self, point: &[f64; 3]) -> f64 {
        self.foot((*point).into()).distance.powi(2)
    }
}

/// A straight way from a point, for shares of `along` from 0 to 1. It selects the triangles in the boxes that it passes through.
#[derive(Clone, Copy)]
struct Sight {
    from: DVec3,
    along: DVec3,
    /// 1 over each part of `along`.
    inverse: DVec3,
    /// Boxes are this much larger, so that a way that lies in one of their sides is inside.
    pad: f64,
}

/// Of a way's length, or of a triangle's: one this near to the start is one that the way starts on, and one is this much wider, so
/// that no edge leaks.
const MARGIN: f64 = 1e-6;

impl Sight {
    fn new(from: DVec3, along: DVec3) -> Self {
        Self { from, along, inverse: along.recip(), pad: 1e-9 * along.length() }
    }

    /// Möller and Trumbore's test. The distance is a share of the way.
    fn crossing(&self, facet: &Facet) -> Option<Crossing> {
        let [a, b, c] = facet.points;
        let (normal, offset) = ((b - a).cross(c - a), self.from - a);
        let (speed, swept) = (self.along.dot(normal), self.along.cross(offset));
        let (t, u, v) = (-offset.dot(normal) / speed, (c - a).dot(swept) / speed, -(b - a).dot(swept) / speed);
        let is_inside = (MARGIN..1.0).contains(&t) && u.min(v) >= -MARGIN && u + v <= 1.0 + MARGIN;
        is_inside.then_some(Crossing {
            corners: facet.corners,
            shares: [1.0 - u - v, u, v],
            distance: t,
            leaves: speed > 0.0,
        })
    }
}

impl SelectionFunction<Facet> for Sight {
    fn should_unpack_parent(&self, bounds: &AABB<[f64; 3]>) -> bool {
        let low = (DVec3::from(bounds.lower()) - self.pad - self.from) * self.inverse;
        let high = (DVec3::from(bounds.upper()) + self.pad - self.from) * self.inverse;
        low.min(high).max_element().max(0.0) <= low.max(high).min_element().min(1.0)
    }
}

/// Whether the squares of distances to it are finite.
fn is_measurable(point: DVec3) -> bool {
    point.abs().cmplt(DVec3::splat(1e30)).all()
}

impl Nearest {
    /// A triangle may be a line or a point.
    pub fn new(positions: &[DVec3], triangles: impl IntoIterator<Item = [u32; 3]>) -> Self {
        let facets =
            triangles.into_iter().map(|corners| Facet { corners, points: corners.map(|at| positions[at as usize]) });
        Self(RTree::bulk_load(facets.filter(|facet| facet.points.into_iter().all(is_measurable)).collect()))
    }

    /// Whether the way between two points passes out through the surface, from the back of a triangle to its front.
    pub fn is_left_between(&self, from: DVec3, to: DVec3) -> bool {
        self.along(Sight::new(from, to - from)).any(|crossing| crossing.leaves)
    }

    /// Where the line through `point` along the unit vector `direction` crosses the surface, within `reach` either way. In no order.
    pub fn crossings(&self, point: DVec3, direction: DVec3, reach: f64) -> impl Iterator<Item = Crossing> {
        let all = self.along(Sight::new(point - direction * reach, direction * 2.0 * reach));
        all.map(move |crossing| Crossing { distance: (2.0 * crossing.distance - 1.0) * reach, ..crossing })
    }

    fn along(&self, sight: Sight) -> impl Iterator<Item = Crossing> {
        self.0.locate_with_selection_function(sight).filter_map(move |facet| sight.crossing(facet))
    }

    /// `None` if there is no surface.
    pub fn to(&self, point: DVec3) -> Option<Foot> {
        Some(self.0.nearest_neighbor(&Some(point).filter(|&point| is_measurable(point))?.into())?.foot(point))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A unit square of `side`² vertices, at a height.
    fn grid(side: u32, height: f64) -> (Vec<DVec3>, Vec<[u32; 3]>) {
        let step = 1.0 / f64::from(side - 1);
        let points =
            (0..side * side).map(|at| DVec3::new(f64::from(at % side) * step, f64::from(at / side) * step, height));
        let corners = (0..side * (side - 1)).filter(|at| at % side != side - 1);
        (
            points.collect(),
            corners.flat_map(|at| [[at, at + 1, at + side], [at + 1, at + side + 1, at + side]]).collect(),
        )
    }

    #[test]
    fn a_point_beyond_an_edge_or_a_corner_comes_to_it() {
        let (points, triangles) = grid(2, 0.0);
        let nearest = Nearest::new(&points, triangles);
        for (point, distance) in [([0.3, 0.4, 2.0], 2.0), ([0.5, -3.0, 4.0], 5.0), ([3.0, 3.0, 1.0], 3.0)] {
            assert!((nearest.to(point.into()).unwrap().distance - distance).abs() < 1e-12);
        }
    }

    #[test]
    fn a_way_leaves_only_through_the_back_of_a_triangle() {
        let (points, triangles) = grid(9, 0.0);
        let nearest = Nearest::new(&points, triangles);
        let leaves = |from: [f64; 3], to: [f64; 3]| nearest.is_left_between(from.into(), to.into());
        assert!(leaves([0.3, 0.4, -1.0], [0.6, 0.1, 1.0]) && leaves([0.55, 0.55, -1.0], [0.55, 0.55, 1.0]));
        assert!(!leaves([0.6, 0.1, 1.0], [0.3, 0.4, -1.0]) && !leaves([0.3, 0.4, -2.0], [0.3, 0.4, -1.0]));
        assert!(!leaves([0.3, 0.4, 0.0], [0.3, 0.4, 1.0]) && !leaves([1.1, 0.4, -1.0], [1.0, 0.4, 1.0]));
    }

    /// Each vertex is looked up by itself, so a sample of them gives the cost of all.
    #[test]
    fn a_vertex_costs_a_few_triangles_however_large_the_meshes() {
        let [small, large] = [(32, 100), (100, 317)].map(|(low, high)| {
            let (points, triangles) = grid(low, 0.0);
            let (nearest, before) = (Nearest::new(&points, triangles), MEASURED.get());
            let sample = Vec::from_iter(grid(high, 0.002).0.into_iter().step_by(37));
            assert!(sample.iter().all(|&point| (nearest.to(point).unwrap().distance - 0.002).abs() < 1e-12));
            (MEASURED.get() - before) as f64 / sample.len() as f64
        });
        println!("triangles measured for each of 10,000 vertices: {small:.1}; of 100,489: {large:.1}");
        assert!(large < 1.5 * small && large < 20.0);
    }
}
