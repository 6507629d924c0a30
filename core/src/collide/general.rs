//! The patch of any two convex shapes. Their nearest points give the normal, and one's face is then cut to the sides of the other's.

use super::convex::{Convex, Face};
use super::gjk::{self, Near};
use super::patch::{Patch, Reach};
use super::polygon::{Gathering, Polygon};
use super::{Length, Point, rounded};
use crate::geom::V3;
use crate::num::Q;
use crate::rig::records::Form;

/// The cosines of 0.06 rad, within which a face's normal may be the true one; of 45°; and of 76°, past which a face is edge on.
const ALIGNED: Q = Q::ratio(511, 512);
pub const STEEP: Q = Q::ratio(181, 256);
const EDGE_ON: Q = Q::ratio(1, 4);

/// The gap between them along a direction from A to B.
fn gap_along(a: &Convex, b: &Convex, normal: V3) -> Length {
    (-b.extent(-normal)).saturating_add(-a.extent(normal))
}

/// Whether a contact with this normal would only trip B, which lies flush on the plane of a face, at the edge of that face.
pub fn trips(normal: V3, face: V3, sweep: Point) -> bool {
    normal.along(face) < STEEP || normal != face && sweep.dot(normal) < sweep.dot(face)
}

#[inline(never)]
pub fn collide(a: &Convex, b: &Convex, sweep: Point, reach: Reach) -> Patch {
    let Some(near) = gjk::nearest(a, b, reach.margin) else { return Patch::APART };
    let is_on_b = b.solid.size.peak() > a.solid.size.peak();
    let (larger, point) =
        if is_on_b { (b, near.point) } else { (a, near.point - V3::of(near.normal, near.separation)) };
    let flush = larger.find_face_at(point, reach.slop, |face| {
        let normal = if is_on_b { -face } else { face };
        let separation = (normal.along(near.normal) < Q::ONE - Q(1 << 10) && trips(near.normal, normal, sweep))
            .then(|| gap_along(a, b, normal))?;
        separation.is_within(reach.slop).then_some(near.along(normal, separation))
    });
    match flush {
        None => around(a, b, near, reach),
        // They meet edge to edge, and only graze.
        Some(flush) if flush.normal.along(near.normal) < STEEP => Patch::along(near.normal, near.separation),
        Some(flush) => between([a, b], &a.face(flush.normal), &b.face(-flush.normal), flush, false, reach),
    }
}

pub fn on_plane(normal: V3, offset: Length, b: &Convex, reach: Reach) -> Patch {
    let (mut found, lowest) = (Gathering::default(), b.support(-normal));
    let gap = |point: Point| point.along(normal).saturating_add(-offset);
    let mut patch = Patch::along(normal, gap(lowest));
    if patch.separation <= reach.margin {
        for &point in b.face(-normal).polygon.corners().iter().filter(|point| gap(**point) <= reach.margin) {
            found.add(point, gap(point), reach.slop);
        }
        if found.least_gap() > patch.separation.saturating_add(reach.slop.over::<16>()) {
            found.add(lowest, patch.separation, reach.slop);
        }
        found.finish(&mut patch, reach.slop);
    }
    patch
}

/// The patch about two shapes' nearest points.
pub fn around(a: &Convex, b: &Convex, mut near: Near, reach: Reach) -> Patch {
    let (mut on_a, mut on_b) = (a.face(near.normal), b.face(-near.normal));
    // A face's own normal is exact where that of a search is not, and does not flicker.
    let as_good = |normal: V3| {
        let separation = (normal.along(near.normal) > ALIGNED).then(|| gap_along(a, b, normal))?;
        (separation >= near.separation - reach.slop.over::<8>()).then_some(near.along(normal, separation))
    };
    let flat = |face: &Face, normal: V3| (face.polygon.corners().len() > 2).then_some(normal).and_then(as_good);
    if let Some(snapped) = flat(&on_a, on_a.normal).or_else(|| flat(&on_b, -on_b.normal)) {
        near = snapped;
        for (shape, face, normal) in [(a, &mut on_a, near.normal), (b, &mut on_b, -near.normal)] {
            if shape.is_round() {
                *face = shape.face(normal);
            }
        }
    } else if a.is_round() && b.is_round() {
        let patch = Patch::of_rounded(rounded::collide, &a.solid, &b.solid, reach.margin);
        let is_on_side = |shape: &Convex| {
            shape.solid.form == Form::ROUNDED
                || shape.solid.axes.0[0].along(patch.normal).is_within(Q::power_of_two(-8))
        };
        if patch.count != 0
            && is_on_side(a)
            && is_on_side(b)
            && patch.separation >= near.separation - reach.slop.over::<8>()
        {
            return patch;
        }
    }
    between([a, b], &on_a, &on_b, near, true, reach)
}

/// With `is_nearest`, the nearest point is added if the faces miss it.
fn between([a, b]: [&Convex; 2], on_a: &Face, on_b: &Face, near: Near, is_nearest: bool, reach: Reach) -> Patch {
    let (mut patch, mut found) = (Patch::along(near.normal, near.separation), Gathering::default());
    let squareness =
        |face: &Face| if face.polygon.corners().len() > 2 { face.normal.along(near.normal).abs() } else { Q::ZERO };
    let is_on_b = squareness(on_b) > squareness(on_a) + Q::power_of_two(-20);
    let (reference, incident, normal) = if is_on_b { (on_b, on_a, -near.normal) } else { (on_a, on_b, near.normal) };
    if squareness(reference) > EDGE_ON && (incident.polygon.corners().len() > 1 || !is_nearest) {
        let mut left = incident.polygon;
        let ends_there = |outward: V3| {
            let of_a = if is_on_b { -outward } else { outward };
            has_edge(a, on_a, of_a, reach.slop) && has_edge(b, on_b, -of_a, reach.slop)
        };
        // A deep overlap must be undone, even if it is narrow.
        if cut_to(&mut left, &reference.polygon, normal, reach.slop).is_some_and(ends_there)
            && near.separation >= -reach.slop.twice()
        {
            return patch;
        }
        let (origin, slant) = (reference.polygon.corners()[0], squareness(reference).to_real().recip_positive());
        for &point in left.corners() {
            let gap = (point - origin).along(reference.normal).times(slant);
            if gap <= reach.margin {
                found.add(
                    if is_on_b { point - V3::of(normal, gap) } else { point },
                    gap.max(near.separation),
                    reach.slop,
                );
            }
        }
    }
    if is_nearest && found.least_gap() > near.separation.saturating_add(reach.slop.over::<4>()) {
        found.add(near.point, near.separation, reach.slop);
    }
    found.finish(&mut patch, reach.slop);
    patch
}

/// Whether a shape turns away by 45° or more at this side of its face. The flank of a gear's tooth goes on, in facets.
fn has_edge(shape: &Convex, face: &Face, side: V3, slop: Length) -> bool {
    let (corners, slant) = (face.polygon.corners(), (face.normal.scale(STEEP) + side.scale(STEEP)).unit());
    let is_partial = shape.is_round() || corners.len() >= Polygon::FACE_MAX;
    is_partial
        || corners.iter().any(|corner| corner.along(slant) >= shape.extent(slant).saturating_add(-slop.over::<4>()))
}

/// Keeps what lies over `reference`, seen along `normal`. If two faces only graze, as a box does the next tile of a floor, it gives
/// the way out of `reference` there.
fn cut_to(incident: &mut Polygon, reference: &Polygon, normal: V3, slop: Length) -> Option<V3> {
    let (corners, is_face) = (reference.corners(), incident.corners().len() > 2);
    let (mut cuts, mut count) = ([(V3::ZERO, Q::ZERO); Polygon::FACE_MAX], 0);
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)).take(Polygon::FACE_MAX) {
        let outward = (to - from).cross(normal).direction();
        if incident.cut(outward, from.along(outward), slop.over::<16>()) {
            (cuts[count], count) = ((outward, from.along(outward)), count + 1);
        }
    }
    let is_narrow = |polygon: &Polygon, (outward, offset): (V3, Length), width: Length| {
        polygon.corners().iter().all(|corner| corner.along(outward) > offset - width)
    };
    let is_sliver =
        |&side: &(V3, Length)| is_narrow(incident, side, slop) && !is_narrow(reference, side, slop.twice().twice());
    cuts[..count]
        .iter()
        .copied()
        .find(is_sliver)
        .filter(|_| is_face && !incident.corners().is_empty())
        .map(|side| side.0)
}
