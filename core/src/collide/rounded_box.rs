//! A box against a sphere or a capsule, worked out in the box's frame.

use super::{Manifold, Solid, direction_and_length};
use crate::geom::{M3, V3};
use crate::num::{Q, Real, Wide};

/// A capsule's segment in a box's frame: center + t·direction for t within ±`half_length`.
struct Segment {
    center: V3,
    direction: V3,
    half_length: Q,
    /// The box's half extents.
    half: V3,
}

pub fn collide(block: &Solid, rounded: &Solid, out: &mut Manifold) {
    let direction = block.axes.project(rounded.axes.0[0]).round(30);
    let segment =
        Segment { center: block.local(rounded.center), direction, half_length: rounded.size[0], half: block.size };
    let radius = rounded.size[1];
    let add = |out: &mut Manifold, feature: u32, t: Q, (normal, distance): (V3, Q)| {
        let point = block.world(segment.at(t) - normal.scale(radius));
        out.add(feature, block.axes.combine(normal).round(30), point, distance - radius);
    };

    let nearest = segment.nearest();
    let outside = direction_and_length(segment.beyond(nearest));
    let (normal, distance) = outside.unwrap_or_else(|| segment.way_out());
    if distance - radius > out.margin {
        return;
    }
    // A capsule that lies along the box is held at both ends of the part that is over it.
    let face = (1..3).fold(0, |face, k| if normal[k].abs() > normal[face].abs() { k } else { face });
    let ends = segment.over_face(face);
    // Whether two points are distinct is judged by the smaller shape.
    let size = radius.min(block.size.0.into_iter().fold(Q::ZERO, Q::max));
    if ends[1] - ends[0] > Q(size.0 >> 3) && (outside.is_some() || normal[face].abs() == Q::ONE) {
        for (feature, t) in (1..).zip(ends) {
            let over_face = (normal, segment.at(t).dot(normal).narrow(30) - segment.half[face]);
            add(out, feature, t, outside.and_then(|_| direction_and_length(segment.beyond(t))).unwrap_or(over_face));
        }
    }
    if out.lacks(distance - radius, Q(size.0 >> 8)) {
        add(out, 0, nearest, (normal, distance));
    }
}

impl Segment {
    fn at(&self, t: Q) -> V3 {
        self.center + self.direction.scale(t)
    }

    /// From the nearest point of the box to the point at `t`.
    fn beyond(&self, t: Q) -> V3 {
        let point = self.at(t);
        V3::from_fn(|k| point[k] - point[k].within(self.half[k]))
    }

    /// Where the line enters and leaves the slab of axis `k`, unless it runs along it.
    fn crossings(&self, k: usize) -> Option<[Q; 2]> {
        let inverse = (self.direction[k].abs().0 > 1 << 10).then(|| self.direction[k].to_real(30).recip())?;
        let [first, second] = [-self.half[k], self.half[k]].map(|side| (side - self.center[k]).times(inverse));
        Some([first.min(second), first.max(second)])
    }

    /// The t nearest to the box. The slope of the squared distance rises with t, and is linear between crossings.
    fn nearest(&self) -> Q {
        if self.half_length == Q::ZERO {
            return Q::ZERO;
        }
        let slope = |t: Q| (t, self.direction.dot(self.beyond(t)));
        let (mut low, mut high) = (slope(-self.half_length), slope(self.half_length));
        if low.1 >= Wide::ZERO || high.1 <= Wide::ZERO {
            return if low.1 >= Wide::ZERO { low.0 } else { high.0 };
        }
        for t in (0..3).filter_map(|k| self.crossings(k)).flatten() {
            if low.0 < t && t < high.0 {
                let here = slope(t);
                *if here.1 < Wide::ZERO { &mut low } else { &mut high } = here;
            }
        }
        low.0 + (high.0 - low.0).times((low.1.to_real(0) / (low.1 - high.1).to_real(0)).min(Real::ONE))
    }

    /// The part of the segment that is within the slabs beside `face`. A slab that it misses altogether is ignored.
    fn over_face(&self, face: usize) -> [Q; 2] {
        let slabs = (0..3).filter(|&k| k != face && self.half_length != Q::ZERO).filter_map(|k| self.crossings(k));
        slabs.fold([-self.half_length, self.half_length], |[low, high], [enters, leaves]| {
            if enters <= high && leaves >= low { [low.max(enters), high.min(leaves)] } else { [low, high] }
        })
    }

    /// For a segment that reaches into the box: the direction in which it gets out soonest, and its negative distance.
    fn way_out(&self) -> (V3, Q) {
        let separation = |axis: V3| {
            let along = axis.dot(self.center).narrow(30);
            let width = axis.map(Q::abs).dot(self.half) + axis.dot(self.direction).round(30).abs() * self.half_length;
            (if along.0 < 0 { -axis } else { axis }, along.abs() - width.narrow(30))
        };
        let mut best = M3::IDENTITY.0.map(separation).into_iter().max_by_key(|side| side.1).unwrap_or_default();
        for edge in M3::IDENTITY.0.into_iter().filter(|_| self.half_length != Q::ZERO) {
            let across = edge.cross(self.direction).round(30);
            if across.peak().0 > 1 << 24 {
                // A face is preferred, since it gives two points.
                let side = separation(across.unit());
                best = if side.1 > best.1 - Q(best.1.0 >> 3) + Q(16) { side } else { best };
            }
        }
        best
    }
}
