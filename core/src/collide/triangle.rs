//! One triangle of a mesh against a convex shape.
//!
//! The side that counts is the one that the shape's centre is on. Two kinds of contact are made:
//!
//! - Each corner of the shape that lies over the triangle gets the triangle's own normal. On flat ground and in hollows that is
//!   all there is, so nothing can catch on an inner edge.
//! - If the shape reaches a ridge or a rim, their nearest points are found. They count only if their normal is one that the
//!   whole surface has there, and is nearer to this triangle's than to its neighbour's.

use super::convex::{Convex, Face, Outline};
use super::gjk;
use super::patch::{Patch, Reach};
use super::polygon::Polygon;
use super::{Length, Point, Solid, general};
use crate::geom::{M3, V3, W3};
use crate::num::{LOCAL, Q, WHOLE, Wide};
use crate::rig::records::Form;
use crate::rig::solids::{Fold, TriangleMesh, TriangleRecord};

/// rad: how far a normal may lean past what an edge allows, for the errors of a search.
const LEAN: Q = Q::power_of_two(-9);
/// The sine of half of 45°.
const SHARP: Q = Q::ratio(38, 100);
/// m: a triangle with a corner further away is cut down.
const WHOLE_WITHIN: Wide = Wide::ratio(32, 1);

/// m: an edge or a plane that is further is out of any reach.
const FAR: Wide = Wide::ratio(80, 1);

/// A triangle, as seen from a point.
pub struct Triangle {
    steps: [V3<WHOLE>; 3],
    pub corners: [W3; 3],
    /// Towards that point.
    pub normal: V3,
    /// m: of that point above its plane.
    pub height: Wide,
    /// Whether its corners run clockwise from there.
    is_reversed: bool,
}

#[derive(Clone, Copy)]
struct Edge {
    /// In the triangle's plane, and how far that way the edge is.
    outward: V3,
    offset: Length,
    bend: Bend,
    /// Of half the angle of the bend.
    sine: Q,
    cosine: Q,
    /// Whether the shape's centre is on the same side of the neighbour as of this triangle.
    is_shared: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Bend {
    Flat,
    Hollow,
    Ridge,
    Rim,
}

impl Edge {
    fn excess(&self, point: Point) -> Length {
        point.along(self.outward).saturating_add(-self.offset).max(-Q::MAX)
    }

    fn stands_out(&self) -> bool {
        matches!(self.bend, Bend::Ridge | Bend::Rim)
    }

    /// The sine and the cosine of the whole angle.
    fn whole(&self) -> [Q; 2] {
        [self.sine.scale(self.cosine).twice(), Q::ONE - self.sine.scale(self.sine) - self.sine.scale(self.sine)]
    }

    /// Whether a corner with this gap is the triangle's to hold. One that has sunk into a neighbour is not, nor is one that only
    /// grazes a ridge.
    fn holds(&self, point: Point, gap: Length, overlap: Length, slop: Length) -> bool {
        let (excess, depth) = (self.excess(point), (-gap).max(Q::ZERO));
        match self.bend {
            Bend::Flat => excess <= overlap,
            Bend::Hollow if self.is_shared => {
                excess <= overlap.saturating_add(depth).saturating_add(slop.twice().twice())
            }
            _ => (-excess).scale(self.cosine.max(self.sine)) >= depth.saturating_add(slop).scale(self.sine),
        }
    }

    /// Whether a contact on this edge with this normal is the triangle's to make. A neighbour that sees the shape from behind makes none.
    fn allows(&self, normal: V3, own: V3) -> bool {
        let [sine, cosine] = match self.bend {
            Bend::Rim => return true,
            Bend::Ridge if self.is_shared => [self.sine, self.cosine],
            Bend::Ridge => self.whole(),
            Bend::Flat | Bend::Hollow => [Q::ZERO, Q::ONE],
        };
        normal.along(self.outward).scale(cosine) - normal.along(own).scale(sine) <= LEAN
    }
}

impl Triangle {
    /// `origin` is measured from the mesh's centre.
    #[inline(always)]
    pub fn new(mesh: &TriangleMesh, steps: [V3<WHOLE>; 3], origin: W3) -> Self {
        let corners = steps.map(|corner| mesh.point(corner) - origin);
        let front = (steps[1] - steps[0]).cross(steps[2] - steps[0]).direction();
        let behind = corners[0].along(front);
        let is_reversed = behind.is_positive();
        Self { steps, corners, normal: if is_reversed { -front } else { front }, height: behind.abs(), is_reversed }
    }

    /// The way out across the edge that leaves a corner, and how far that way it is.
    pub fn side(&self, corner: usize) -> (V3, Wide) {
        let across = (self.steps[(corner + 1) % 3] - self.steps[corner]).cross(self.normal).direction();
        let outward = if self.is_reversed { -across } else { across };
        (outward, self.corners[corner].along(outward))
    }

    fn edge(&self, corner: usize, fold: Fold) -> Edge {
        let ((outward, offset), sine) = (self.side(corner), fold.sine());
        let bend = match fold {
            Fold::FLAT => Bend::Flat,
            Fold::RIM => Bend::Rim,
            _ if (fold.0 > 0) != self.is_reversed => Bend::Ridge,
            _ => Bend::Hollow,
        };
        let mut edge =
            Edge { outward, offset: offset.within(FAR).narrow(), bend, sine, cosine: Q::ONE, is_shared: true };
        if bend != Bend::Flat {
            edge.cosine = (Q::ONE - sine.scale(sine)).to_real().sqrt().to_word();
            let [sine, cosine] = edge.whole();
            edge.is_shared = !(self.height.scale(cosine)
                + offset.scale(if bend == Bend::Hollow { sine } else { -sine }))
            .is_negative();
        }
        edge
    }

    /// Of a large triangle, only what is within `kept` of the point's foot.
    pub fn face(&self, kept: Wide) -> Face {
        let (normal, order) = (self.normal, if self.is_reversed { [0, 2, 1] } else { [0, 1, 2] });
        if self.corners.iter().all(|corner| corner.is_within(WHOLE_WITHIN.max(kept))) {
            return Face { normal, polygon: Polygon::of(order.into_iter().map(|k| self.corners[k].round())) };
        }
        let (foot, [u, v]) =
            (V3::of(normal, (-self.height).narrow()), normal.tangents().map(|axis| V3::of(axis, kept.narrow())));
        let mut polygon = Polygon::of([foot + u + v, foot - u + v, foot - u - v, foot + u - v].into_iter());
        for (outward, offset) in (0..3).map(|corner| self.side(corner)) {
            polygon.cut(outward, offset.within(FAR).narrow(), Q::ZERO);
        }
        Face { normal, polygon }
    }
}

impl Face {
    /// `None` if nothing is left of it.
    pub fn as_convex(&self) -> Option<Convex<'_>> {
        let corners = self.polygon.corners();
        let center = *corners.first()? + (corners[corners.len() / 2] - corners[0]).map(Q::half);
        Some(Convex {
            solid: Solid { form: Form::MESH, center, axes: M3::IDENTITY, size: V3::ZERO },
            outline: Outline::Flat(self),
            down: V3::ZERO,
        })
    }
}

pub const FLOORS: usize = 3;

/// A shape at the origin, and its motion.
pub struct Visitor<'a> {
    pub shape: Convex<'a>,
    /// m: of the ball that holds it.
    pub radius: Length,
    pub sweep: Point,
    pub reach: Reach,
    /// m: how far it may stray from its sweep.
    pub leeway: Length,
    /// Directions in which it is likely to be held up, and how far along each it is sure to stay.
    pub floors: [(V3, Wide); FLOORS],
}

impl Visitor<'_> {
    /// Gives `found` each patch, whose A is the triangle.
    pub fn meet(&self, triangle: &Triangle, record: &TriangleRecord, found: &mut impl FnMut(&Patch)) {
        let (normal, Reach { margin, slop, .. }) = (triangle.normal, self.reach);
        // What does not rise above the floor that the shape is on cannot stop it from the side, as the walls of a floor's tiles would.
        let is_under = |&(up, bottom): &(V3, Wide), normal: V3| {
            normal.along(up) < general::STEEP
                && !up.is_zero()
                && triangle.corners.iter().all(|corner| corner.along(up) < bottom + slop.widen())
        };
        let found = &mut |patch: &Patch| {
            if patch.count != 0 && !self.floors.iter().any(|floor| is_under(floor, patch.normal)) {
                found(patch);
            }
        };
        let height = triangle.height.min(FAR).narrow::<LOCAL>();
        let (gap, approach) = (height.saturating_add(-self.shape.extent(-normal)), -self.sweep.along(normal));
        if gap.saturating_add(-approach.max(Q::ZERO)) > self.leeway {
            return;
        }
        let mut edges = [Edge {
            outward: normal,
            offset: Q::MAX,
            bend: Bend::Flat,
            sine: Q::ZERO,
            cosine: Q::ONE,
            is_shared: true,
        }; 3];
        let mut reaches_out = false;
        for (corner, edge) in edges.iter_mut().enumerate() {
            *edge = triangle.edge(corner, record.fold(corner));
            let reach = |way: V3| {
                self.shape.extent(way).saturating_add(self.sweep.along(way).max(Q::ZERO)).saturating_add(self.leeway)
            };
            if edge.offset.is_negative() && reach(-edge.outward) < -edge.offset {
                return;
            }
            reaches_out =
                reaches_out || edge.stands_out() && (!edge.offset.is_positive() || reach(edge.outward) >= edge.offset);
        }

        // A shape that comes from afar is moved to where it lands. One that is nearly there must be held where it is.
        let lands = gap > slop.twice() && approach > gap;
        let advanced = if lands { self.sweep.times(gap.to_real() / approach.to_real()) } else { V3::ZERO };
        let (mut patch, mut holds_all) = (Patch { advanced, ..Patch::along(normal, gap) }, true);
        // A ball over a fold that counts as flat has its lowest points a little to either side of it.
        let (overlap, face) = (self.radius.over::<256>() + slop.over::<8>(), self.shape.face(-normal));
        let lowest = self.shape.support(-normal) - V3::of(normal, self.shape.radius());
        let gap_of = |point: Point| height.saturating_add(point.along(normal));
        let is_missed =
            face.polygon.corners().iter().all(|&corner| gap_of(corner) > gap.saturating_add(slop.over::<16>()));
        // Four points of a cap will do, and the first must be among them.
        let step = if self.shape.is_round() && face.polygon.corners().len() > 4 { 2 } else { 1 };
        for &corner in face
            .polygon
            .corners()
            .iter()
            .step_by(step)
            .chain(is_missed.then_some(&lowest))
            .filter(|&&corner| gap_of(corner) <= margin)
        {
            let landed = gap_of(corner).saturating_add(advanced.along(normal));
            // A corner far behind the plane may have gone round the triangle. The line to it from the centre shows where it went through.
            let through = if landed < -slop.twice() {
                corner.times(height.to_real() / (height - landed).to_real())
            } else {
                corner
            };
            if !edges.iter().all(|edge| edge.holds(through + advanced, landed.max(-slop.twice()), overlap, slop)) {
                holds_all = false;
                continue;
            }
            if patch.count == patch.points.len() {
                found(&patch);
                patch.count = 0;
            }
            patch.add(corner, gap_of(corner));
        }
        found(&patch);
        let is_whole = holds_all && face.polygon.corners().iter().all(|&corner| gap_of(corner) <= margin);
        if reaches_out && !is_whole {
            self.meet_edges(triangle, &edges, gap, found);
        }
    }

    /// `gap` is the shape's from the triangle's plane.
    #[inline(never)]
    fn meet_edges(&self, triangle: &Triangle, edges: &[Edge; 3], gap: Length, found: &mut impl FnMut(&Patch)) {
        let face = triangle.face((self.radius.wide() + self.reach.margin.wide()).refine() + Wide::ratio(1, 1));
        let (Some(flat), slop) = (face.as_convex(), self.reach.slop) else { return };
        let mut last = None;
        Patch::swept(self.sweep, self.reach, |advanced| {
            last = gjk::nearest(&flat, &self.shape.moved(advanced), self.reach.margin).map(|near| (near, advanced));
            last.map_or(Patch::APART, |(near, _)| Patch { count: 1, ..Patch::along(near.normal, near.separation) })
        });
        let Some((near, advanced)) = last else { return };
        let leans = |normal: V3| normal.along(face.normal) < Q::ONE - LEAN.scale(LEAN);
        if near.separation.saturating_add((self.sweep - advanced).along(near.normal).min(Q::ZERO)) > self.leeway {
            return;
        }
        // Each point is judged alone: a ridge may hold the shape although the triangle's nearest corner is a neighbour's.
        let all = general::around(&flat, &self.shape.moved(advanced), near, self.reach);
        let mut patch = Patch::along(all.normal, all.separation);
        let is_flush = gap.saturating_add(advanced.along(face.normal)).is_within(slop);
        let mut is_at_seam = false;
        for k in 0..all.count {
            let point = all.points[k] - V3::of(all.normal, all.gaps[k]);
            let mut met = edges.iter().filter(|edge| edge.excess(point) > -slop.over::<8>() - gjk::TOLERANCE);
            is_at_seam |= met.clone().any(|edge| edge.stands_out() && edge.sine > SHARP);
            if !leans(all.normal)
                || met.clone().any(Edge::stands_out) && met.all(|edge| edge.allows(all.normal, face.normal))
            {
                patch.add(all.points[k], all.gaps[k]);
            }
        }
        // A rim or a sharp ridge may be a seam, where another piece of the same floor begins.
        if is_at_seam && is_flush && general::trips(all.normal, face.normal, self.sweep) {
            patch.count *= usize::from(all.normal.along(face.normal) >= general::STEEP);
            patch.lean_to(face.normal, &self.shape);
        }
        patch.take_back(advanced, self.reach);
        found(&patch);
    }
}
