//! Spheres and capsules against each other: the nearest points of two segments.

use super::{Manifold, Solid, direction_and_length};
use crate::geom::V3;
use crate::num::{Q, Wide};

/// Q60: capsules with the square of their sine below this lie side by side, and touch at two points.
const PARALLEL: Wide = Wide(1 << 54);

pub fn collide(a: &Solid, b: &Solid, out: &mut Manifold) {
    let (axis_a, axis_b, span) = (a.axes.0[0], b.axes.0[0], b.center - a.center);
    let (half_a, half_b, radii) = (a.size[0], b.size[0], a.size[1] + b.size[1]);
    let (cos, along_a, along_b) =
        (axis_a.dot(axis_b).round(30), axis_a.dot(span).narrow(30), axis_b.dot(span).narrow(30));
    let sine_squared = (Q::ONE * Q::ONE - cos * cos).max(Wide(1 << 36));

    // The point of B's segment nearest to s along A's, and the way there from A's.
    let nearest_on_b = |s: Q| (s.scale(cos) - along_b).within(half_b);
    let between = |s: Q, t: Q| span + (axis_b * t - axis_a * s).narrow(30);
    let s = (along_a - along_b.scale(cos)).times(sine_squared.to_real(60).recip_positive()).within(half_a);
    let t = nearest_on_b(s);
    let s = (t.scale(cos) + along_a).within(half_a);
    let (way, reach) = (between(s, t), radii.saturating_add(out.margin));
    if way.dot(way) > reach * reach {
        return;
    }
    let touch = |way: V3, t: Q| {
        // Segments that cross part along their common normal.
        let across = || if sine_squared > PARALLEL { axis_a.cross(axis_b).round(30).unit() } else { a.axes.0[1] };
        let (normal, distance) = direction_and_length(way).unwrap_or_else(|| (across(), Q::ZERO));
        (normal, b.center + (axis_b * t - normal * b.size[1]).narrow(30), distance - radii)
    };

    let shadow = half_b.scale(cos.abs());
    let ends = [(along_a - shadow).max(-half_a), (along_a + shadow).min(half_a)];
    if sine_squared < PARALLEL && ends[1] - ends[0] > Q(radii.0 >> 3) {
        for (feature, s) in (1..).zip(ends) {
            let (normal, point, gap) = touch(between(s, nearest_on_b(s)), nearest_on_b(s));
            out.add(feature, normal, point, gap);
        }
    }
    let (normal, point, gap) = touch(way, t);
    if out.lacks(gap, Q(radii.0 >> 9)) {
        out.add(0, normal, point, gap);
    }
}
