//! Finds where two shapes touch, or soon will: one normal, and up to four points.

use super::convex::Convex;
use super::{Length, Manifold, Point, Solid, faces, general, rounded, rounded_box};
use crate::geom::V3;
use crate::num::{LOCAL, Q};
use crate::rig::records::Form;

/// Each halves the way to a grazing impact, and finishes a square one.
const ADVANCES_MAX: usize = 6;
/// m: about 4 µm. The normal of a ball of 10 mm is then true to 0.03 rad.
const ARRIVED: Length = Q::power_of_two(-18);

#[derive(Clone, Copy, Default)]
pub struct Patch {
    /// From A to B.
    pub normal: V3,
    /// The least distance between the shapes along it, which is negative while they overlap.
    pub separation: Length,
    pub count: usize,
    /// On B's surface, and their distances from A's.
    pub points: [Point; 4],
    pub gaps: [Length; 4],
    /// How far B had moved, relative to A, where the points were found.
    pub advanced: Point,
}

/// What is looked for.
#[derive(Clone, Copy)]
pub struct Reach {
    /// Points with a wider gap are left out.
    pub margin: Length,
    /// Shapes that overlap a box by less than this, sideways, only graze it.
    pub slop: Length,
    /// A joint may bend their path, so that they do not go as they are swept.
    pub may_swerve: bool,
}

impl Patch {
    /// One that is further apart than any margin.
    pub const APART: Self = Self::along(V3::ZERO, Q::MAX);

    pub const fn along(normal: V3, separation: Length) -> Self {
        Self { normal, separation, count: 0, points: [V3::ZERO; 4], gaps: [Q::ZERO; 4], advanced: V3::ZERO }
    }

    #[inline]
    pub fn add(&mut self, point: Point, gap: Length) {
        if self.count < 4 {
            (self.points[self.count], self.gaps[self.count]) = (point, gap);
            self.count += 1;
        }
    }

    /// For points that were found with A and B the other way round.
    pub fn exchange(&mut self) {
        for k in 0..self.count.min(4) {
            self.points[k] -= V3::of(self.normal, self.gaps[k]);
        }
        self.normal = -self.normal;
    }

    /// Where B touches A as it moves by `sweep`. Of a pair, only A can be a plane.
    pub fn find(a: &Convex, b: &Convex, sweep: Point, reach: Reach) -> Self {
        if a.solid.form == Form::PLANE {
            let normal = a.solid.axes.0[1];
            return if b.solid.form.is_primitive() {
                Self::on_plane(&a.solid, &b.solid, reach.margin)
            } else {
                general::on_plane(normal, a.solid.center.along(normal), b, reach)
            };
        }
        let mut patch = Self::swept(sweep, reach, |advanced| Self::at_rest(a, &b.moved(advanced), sweep, reach));
        if sweep.peak() >= reach.slop.over::<4>() {
            let is_on_b = b.solid.size.peak() <= a.solid.size.peak();
            patch.add_core(if is_on_b { b } else { a }, is_on_b, sweep);
        }
        patch
    }

    /// `at` gives the patch once B has moved so far.
    ///
    /// A pair that would meet is first moved to where it does, by conservative advancement. So the normal is that of the
    /// impact, and a near miss is a miss.
    #[inline(always)]
    pub(super) fn swept(sweep: Point, reach: Reach, mut at: impl FnMut(Point) -> Self) -> Self {
        let (mut advanced, mut left, mut advances) = (V3::ZERO, sweep, 0);
        loop {
            let mut patch = at(advanced);
            // Boxes that graze have no points yet. Just past their edges, it shows which faces will meet.
            let room = match patch.count {
                0 => patch.separation.max(Q::ZERO).saturating_add(reach.slop.twice()),
                _ => patch.separation,
            };
            let is_over = sweep.peak() < reach.slop.over::<4>() || advances == ADVANCES_MAX || room < ARRIVED;
            let approach = if is_over { Q::ZERO } else { -left.along(patch.normal) };
            if approach <= patch.separation.max(Q::ZERO) {
                patch.take_back(advanced, reach);
                return patch;
            }
            let step = if approach > room { left.times(room.to_real() / approach.to_real()) } else { left };
            (advanced, left, advances) = (advanced + step, left - step, advances + 1);
        }
    }

    /// Gives it another normal. The points of a round B follow, so that they put no torque on it.
    pub(super) fn lean_to(&mut self, normal: V3, b: &Convex) {
        let lowest = |normal: V3| b.face(-normal).polygon.corners().first().copied().unwrap_or_default();
        let shift = if b.is_round() && b.face(-normal).polygon.corners().len() <= 2 {
            lowest(normal) - lowest(self.normal)
        } else {
            V3::ZERO
        };
        (self.points, self.normal) = (self.points.map(|point| point + shift), normal);
    }

    /// For points that were found with B moved so far.
    #[inline(always)]
    pub(super) fn take_back(&mut self, advanced: Point, reach: Reach) {
        if !advanced.is_zero() {
            let closed = advanced.along(self.normal);
            // B has gone past, and is now on the wrong side of this plane. It would be forced on against its joint.
            if reach.may_swerve && closed > self.separation.max(Q::ZERO).saturating_add(reach.slop) {
                self.count = 0;
            }
            for k in 0..self.count.min(4) {
                self.gaps[k] -= closed;
                self.points[k] -= advanced;
            }
            self.advanced = advanced;
        }
    }

    /// Points on a surface follow its turning only to first order, so an impact that spins a shape can swing it through a
    /// thin wall. In a fast pair the smaller shape therefore has a core as well: a ball at its centre, which no spin moves.
    pub(super) fn add_core(&mut self, smaller: &Convex, is_on_b: bool, sweep: Point) {
        let (Solid { size, center, .. }, core) = (smaller.solid, smaller.inner_radius().half());
        let by_gap = |k: &usize| self.gaps[*k];
        let (Some(nearest), Some(furthest)) = ((0..self.count).min_by_key(by_gap), (0..self.count).max_by_key(by_gap))
        else {
            return;
        };
        if size[0] == Q::ZERO || sweep.peak() <= core {
            return;
        }
        let (normal, on_b) = (self.normal, self.points[nearest]);
        let (point, gap) = if is_on_b {
            let point = center - V3::of(normal, core);
            (point, self.gaps[nearest] + (point - on_b).along(normal))
        } else {
            let gap = (on_b - center).along(normal) - core;
            (center - self.advanced + V3::of(normal, (on_b + self.advanced - center).along(normal)), gap)
        };
        let place = if self.count < 4 { self.count } else { furthest };
        (self.points[place], self.gaps[place], self.count) = (point, gap, self.count.max(place + 1));
    }

    fn at_rest(a: &Convex, b: &Convex, sweep: Point, reach: Reach) -> Self {
        if !(a.solid.form.is_primitive() && b.solid.form.is_primitive()) {
            return general::collide(a, b, sweep, reach);
        }
        let (a, b) = (&a.solid, &b.solid);
        match (a.form, b.form) {
            (Form::BOX, Form::BOX) => faces::collide(a, b, reach),
            (Form::BOX, _) => Self::on_box(a, b, sweep, reach),
            (_, Form::BOX) => {
                let mut patch = Self::on_box(b, a, -sweep, reach);
                patch.exchange();
                patch
            }
            _ => Self::of_rounded(rounded::collide, a, b, reach.margin),
        }
    }

    fn on_plane(plane: &Solid, b: &Solid, margin: Length) -> Self {
        let mut patch = Self::along(plane.axes.0[1], Q::MAX);
        let mut add = |point: Point| {
            let gap = patch.normal.dot(point - plane.center).narrow::<LOCAL>();
            patch.separation = patch.separation.min(gap);
            if gap <= margin {
                patch.add(point, gap);
            }
        };
        if b.form == Form::BOX {
            faces::facing(b.center, &b.axes, b.size, plane.axes.0[1]).into_iter().for_each(add);
        } else {
            let (lowest, along) = (b.center - V3::of(plane.axes.0[1], b.size[1]), V3::of(b.axes.0[0], b.size[0]));
            add(lowest + along);
            if b.size[0] != Q::ZERO {
                add(lowest - along);
            }
        }
        patch
    }

    /// A ball or a capsule that comes towards an edge, and is within the slop of clearing it, gets the normal of the face
    /// that it is about to be on. The edge's own would trip it at each seam of a floor.
    #[inline(never)]
    fn on_box(block: &Solid, rounded: &Solid, sweep: Point, reach: Reach) -> Self {
        let mut patch = Self::of_rounded(rounded_box::collide, block, rounded, reach.margin);
        if patch.count == 0 || sweep.is_zero() {
            return patch;
        }
        let (leaning, radius) = (block.axes.project(patch.normal).round(), rounded.size[1]);
        let face = faces::largest(leaning);
        let normal = if leaning[face].is_negative() { -block.axes.0[face] } else { block.axes.0[face] };
        let (aside, clearance) =
            (patch.normal - normal, radius.saturating_add(patch.separation).scale(leaning[face].abs()) - radius);
        if clearance >= -reach.slop && clearance < reach.slop && sweep.dot(aside).is_negative() {
            patch.points = patch.points.map(|point| point + V3::of(aside, radius));
            patch.normal = normal;
        }
        patch
    }

    /// Each point keeps its own gap, and takes the normal of the nearest.
    #[inline(always)]
    pub(super) fn of_rounded(collide: fn(&Solid, &Solid, &mut Manifold), a: &Solid, b: &Solid, margin: Length) -> Self {
        let mut found = Manifold::within(margin);
        collide(a, b, &mut found);
        let Some(nearest) = found.nearest() else { return Self::APART };
        let mut patch = Self::along(nearest.normal, nearest.gap);
        found.touches().iter().for_each(|touch| patch.add(touch.points[1], touch.gap));
        patch
    }
}
