//! Finds the manifold of a pair of shapes, or keeps the one that it has.
//!
//! Contacts are speculative: one is made as soon as two shapes could meet, and then only stops them from closing more than
//! their gap. So nothing passes through anything, at any speed.

use super::movers::TRAVEL_MAX;
use super::search::Search;
use crate::collide::Solid;
use crate::collide::convex::Convex;
use crate::collide::patch::{Patch, Reach};
use crate::dynamics::Dynamics;
use crate::geom::{M3, Position, Rotation, V3, W3};
use crate::num::{FX, LEVER, LOCAL, Q, SPEED, UNIT, WHOLE, Wide};
use crate::rig::records::{Form, ShapeRecord};
use crate::state::contacts::{Mover, NORMAL, Rows, TWIST};
use crate::state::coupling::Placed;
use crate::state::records::ManifoldState;
use bytemuck::Zeroable;

/// m: the most of a box that a test keeps, so that its lengths fit [`LOCAL`] words with the widest margin.
const RADIUS_MAX: Wide = Wide::ratio(28, 1);
/// A manifold is kept until a component of a body's rotation has changed by this, which is a turn of 2 mrad.
const TURNED: Q = Q::power_of_two(-10);

/// Takes a new manifold.
pub type Offer<'a, D> = dyn FnMut(&mut D, &ManifoldState) + 'a;

/// Two shapes that may collide. The second is on a dynamic body.
pub struct Pair {
    pub shapes: [u32; 2],
    pub bodies: [u32; 2],
    /// Their places among the movers.
    pub ends: [usize; 2],
    /// m: each shape's skin, and the widest gap that could close.
    skins: [Q<LOCAL>; 2],
    margin: Q<LOCAL>,
    /// The substeps that it is found for.
    horizon: u32,
}

impl Dynamics<'_> {
    #[inline(always)]
    pub(super) fn pair(&self, [first, second]: [usize; 2]) -> Option<Pair> {
        let mut indices = [first.min(second), first.max(second)];
        if !self.may_collide(&self.rig.shapes.at(indices[0]), &self.rig.shapes.at(indices[1])) {
            return None;
        }
        if !self.is_dynamic(self.rig.shapes.at(indices[1]).body) {
            indices.swap(0, 1);
        }
        let (a, b, contacts) = (self.rig.shapes.at(indices[0]), self.rig.shapes.at(indices[1]), &self.scratch.contacts);
        if b.form == Form::PLANE || b.form == Form::MESH {
            return None;
        }
        let (ends, skins) = ([contacts.place_of(a.body), contacts.place_of(b.body)], [a.skin(), b.skin()]);
        let (on_a, on_b) = (&contacts.movers[ends[0]], &contacts.movers[ends[1]]);
        let closing = on_b.planned.linear.saturating_add(-on_a.planned.linear).length_bound();
        let horizon = self.horizon(on_a.flags | on_b.flags);
        let travel = self.travel_in(closing + on_a.turning.wide() + on_b.turning.wide(), horizon);
        let margin = skins[0] + skins[1] + travel.round();
        Some(Pair { shapes: indices.map(|index| index as u32), bodies: [a.body, b.body], ends, skins, margin, horizon })
    }

    /// Where a body's centre of mass is, and how it is turned.
    #[inline(always)]
    pub(super) fn pose_of(&self, body: u32) -> (W3, Rotation) {
        self.state
            .bodies
            .get(body as usize)
            .map_or((W3::ZERO, Rotation::IDENTITY), |body| (body.position.get(), body.rotation))
    }

    /// Whether its A is a mesh.
    #[inline(always)]
    fn is_on_mesh(&self, pair: &Pair) -> bool {
        self.rig.shapes.at(pair.shapes[0] as usize).form == Form::MESH
    }

    /// Gives `found` each patch of the pair, with the origin that its points are measured from and the material of its triangles.
    #[inline(always)]
    pub(super) fn find_patches(&mut self, pair: &Pair, mut found: impl FnMut(&Patch, W3, u8)) {
        if self.is_on_mesh(pair) {
            self.find_on_mesh(pair, &mut found);
        } else {
            let (patch, origin) = self.patch_of(pair);
            found(&patch, origin, 0);
        }
    }

    /// Places its shapes, and gives how B moves relative to A and what is looked for.
    #[inline(always)]
    pub(super) fn prepare_pair(&mut self, pair: &Pair) -> (V3<LOCAL>, Reach) {
        let (a, b) = (self.rig.shapes.at(pair.shapes[0] as usize), self.rig.shapes.at(pair.shapes[1] as usize));
        // The broad phase has just placed every plane, and every shape that is stale.
        for side in 0..2 {
            let (end, shape) = (pair.ends[side], if side == 0 { &a } else { &b });
            if shape.form != Form::PLANE && !self.scratch.contacts.movers[end].has(Mover::STALE) {
                self.scratch.coupling.placed[pair.shapes[side] as usize] =
                    Placed::new(shape, self.state.bodies.get(shape.body as usize));
            }
        }
        let closing =
            self.planned_velocity(pair.shapes[1], &b).saturating_add(-self.planned_velocity(pair.shapes[0], &a));
        let sweep =
            (closing * self.clock.step_word).coarsen::<FX>().map(|x| x * pair.horizon as i32).within(TRAVEL_MAX);
        let may_swerve = pair.ends.iter().any(|&end| self.scratch.contacts.movers[end].has(Mover::JOINTED));
        let reach = Reach { margin: pair.margin, slop: pair.skins[0].min(pair.skins[1]).half(), may_swerve };
        (sweep.round(), reach)
    }

    /// That of a placed shape's own centre. A wheel's tooth moves though the wheel goes nowhere.
    #[inline(always)]
    pub(super) fn planned_velocity(&self, index: u32, shape: &ShapeRecord) -> V3<SPEED> {
        let place = self.scratch.contacts.place_of(shape.body);
        let mover = &self.scratch.contacts.movers[place];
        let is_plain = shape.center.get() == W3::ZERO && !mover.has(Mover::JOINTED);
        if is_plain || place == 0 || [Form::PLANE, Form::MESH].contains(&shape.form) {
            return mover.planned.linear;
        }
        mover.planned.linear.saturating_add(self.added_by_spin(&mover.planned.angular, index, shape.body))
    }

    /// A shape that whirls round its joint, or round its body's centre, goes along a chord and not along the tangent.
    #[inline(never)]
    fn added_by_spin(&self, spin: &V3<SPEED>, shape: u32, body: u32) -> V3<SPEED> {
        let (center, rotation) = self.pose_of(body);
        let lever: V3<LEVER> = (self.scratch.coupling.placed[shape as usize].center.get() - center).narrow();
        let tangent = spin.cross(lever).narrow();
        if spin.is_within(self.clock.turn_rate_max) {
            return tangent;
        }
        let joint = self.rig.joints.get(self.rig.bodies.at(body as usize).joint);
        let anchor =
            joint.map_or(V3::ZERO, |joint| rotation.axes().combine(joint.parent_first(joint.anchors)[1]).narrow());
        let (whirling, turn): (V3<SPEED>, V3) =
            (spin.cross(lever.saturating_add(-anchor)).narrow(), (*spin * self.clock.step_word).narrow());
        tangent.saturating_add(turn.cross(whirling).narrow())
    }

    #[inline(never)]
    fn patch_of(&mut self, pair: &Pair) -> (Patch, W3) {
        let (sweep, reach) = self.prepare_pair(pair);
        let (a, b) = (self.rig.shapes.at(pair.shapes[0] as usize), self.rig.shapes.at(pair.shapes[1] as usize));
        let placed = [
            &self.scratch.coupling.placed[pair.shapes[0] as usize],
            &self.scratch.coupling.placed[pair.shapes[1] as usize],
        ];
        let smaller = usize::from(a.form == Form::PLANE || b.radius <= a.radius);
        let origin = placed[smaller].center.get();
        let kept =
            [a.radius, b.radius][smaller].widen::<FX>().min(RADIUS_MAX) + pair.margin.widen() + Wide::ratio(1, 1);
        let solids = [Solid::new(&a, placed[0], origin, kept), Solid::new(&b, placed[1], origin, kept)];
        let hulls = [self.rig.hull_if_any(pair.shapes[0], &a), self.rig.hull_if_any(pair.shapes[1], &b)];
        let down = if [a.form, b.form].contains(&Form::CYLINDER) {
            self.rig.bodies.at(b.body as usize).fall.unit()
        } else {
            V3::ZERO
        };
        let convex = |side: usize| Convex { down, ..Convex::new(solids[side], hulls[side].as_ref()) };
        (Patch::find(&convex(0), &convex(1), sweep, reach), origin)
    }

    /// Whether the manifold still describes the pair. Its rows allow for what little the bodies have moved.
    #[inline(always)]
    pub(super) fn is_kept(&self, manifold: &ManifoldState, pair: &Pair, search: Search) -> bool {
        let skin = pair.skins[0] + pair.skins[1];
        if manifold.count == 0 || manifold.shapes != pair.shapes || pair.margin > manifold.margin + skin.half() {
            return false;
        }
        let ((a, turn_a), (b, turn_b)) = (self.pose_of(pair.bodies[0]), self.pose_of(pair.bodies[1]));
        let is_near =
            |now: Rotation, then: Rotation| (now.v - then.v).is_within(TURNED) && (now.w - then.w).is_within(TURNED);
        search == Search::Further
            || (b - a - manifold.offset.get()).is_within(skin.over::<4>().widen())
                && is_near(turn_a, manifold.rotations[0])
                && is_near(turn_b, manifold.rotations[1])
    }

    /// Gives `offer` each of the pair's new manifolds that has no place in the pool yet. A sleeper that it touches is only woken.
    /// With `is_repeated`, the pool was full when this search first came by.
    #[inline(always)]
    pub(super) fn visit_pair(
        &mut self,
        shapes: [usize; 2],
        search: Search,
        is_repeated: bool,
        offer: &mut Offer<'_, Self>,
    ) {
        let Some(pair) = self.pair(shapes) else { return };
        if pair.ends[1] == 0 || pair.ends[0] == 0 && self.is_dynamic(pair.bodies[0]) {
            self.visit_sleeper(&pair);
        } else if self.is_on_mesh(&pair) {
            self.visit_mesh(&pair, search, is_repeated, offer);
        } else if let Some(manifold) = self.visit_solids(&pair, search) {
            offer(self, &manifold);
        }
    }

    #[inline(never)]
    fn visit_sleeper(&mut self, pair: &Pair) {
        let mut touches = false;
        self.find_patches(pair, |patch, _, _| touches |= patch.count != 0);
        if touches {
            self.wake(&pair.bodies);
            self.scratch.contacts.used.has_woken = true;
            for slot in self.slots_of_parts(pair).into_iter().flatten() {
                self.scratch.contacts.rows[slot].search = self.scratch.contacts.used.search;
            }
        }
    }

    /// Leaves a manifold as it is. Its rows are built again if they must be.
    #[inline(always)]
    pub(super) fn keep_manifold(&mut self, slot: usize, pair: &Pair) {
        let contacts = &self.scratch.contacts;
        let is_framed = |end: usize| contacts.movers[end].has(Mover::FRAMED);
        if !(contacts.rows[slot].has(Rows::BUILT) && is_framed(pair.ends[0]) && is_framed(pair.ends[1])) {
            self.outdate(slot);
        }
    }

    #[inline(always)]
    fn visit_solids(&mut self, pair: &Pair, search: Search) -> Option<ManifoldState> {
        let now = self.scratch.contacts.used.search;
        let Some(slot) = self.slot_of(pair.shapes, 0) else {
            let (patch, origin) = self.patch_of(pair);
            return (patch.count != 0).then(|| self.manifold(pair, &patch, origin));
        };
        if core::mem::replace(&mut self.scratch.contacts.rows[slot].search, now) == now {
            return None;
        }
        if self.is_kept(&self.state.manifolds.pool[slot], pair, search) {
            self.keep_manifold(slot, pair);
            return None;
        }
        let (patch, origin) = self.patch_of(pair);
        if patch.count != 0 || search != Search::Further {
            self.outdate(slot);
            let mut manifold = self.manifold(pair, &patch, origin);
            manifold.inherit(&self.state.manifolds.pool[slot]);
            self.state.manifolds.pool[slot] = manifold;
        }
        None
    }

    pub(super) fn manifold(&self, pair: &Pair, patch: &Patch, origin: W3) -> ManifoldState {
        let ((a, turn_a), (b, turn_b)) = (self.pose_of(pair.bodies[0]), self.pose_of(pair.bodies[1]));
        // The gaps already hold how far it was advanced along the normal.
        let aside = patch.advanced - V3::of(patch.normal, patch.advanced.along(patch.normal));
        let mut manifold = ManifoldState {
            shapes: pair.shapes,
            count: patch.count as u32,
            normal: patch.normal,
            span: (b - a + aside.widen()).narrow(),
            offset: Position::new(b - a),
            rotations: [turn_a, turn_b],
            margin: pair.margin,
            skin: pair.skins[0].min(pair.skins[1]),
            gaps: [patch.gaps[0]; 4],
            ..Zeroable::zeroed()
        };
        for k in 0..patch.count.min(4) {
            manifold.levers[k] = (origin - b + patch.points[k].widen()).narrow();
            manifold.gaps[k] = patch.gaps[k];
        }
        if patch.count != 0 {
            manifold.place_friction(pair.skins[0] + pair.skins[1]);
            let thinness =
                |side: usize| self.rig.shapes.at(pair.shapes[side] as usize).thinness().scale(Q::ratio(7, 8));
            let half_gap = manifold.least_gap().half();
            if half_gap > manifold.skin && half_gap > thinness(0).min(thinness(1)) {
                manifold.flags = Rows::FAR;
            }
        }
        manifold
    }
}

impl ManifoldState {
    #[inline(always)]
    pub(super) fn points(&self) -> usize {
        (self.count as usize).min(4)
    }

    #[inline(always)]
    pub(super) fn frame(&self) -> M3 {
        M3([self.tangent, self.normal.cross(self.tangent).round(), self.normal])
    }

    #[inline(always)]
    pub(super) fn least_gap(&self) -> Q<LOCAL> {
        self.gaps[0].min(self.gaps[1]).min(self.gaps[2].min(self.gaps[3]))
    }

    /// Friction acts at the mean of the points, each weighted by how far it is within `band` of the lowest. Their spread
    /// about that is a root mean square.
    fn place_friction(&mut self, band: Q<LOCAL>) {
        (self.middle, self.tangent) = (self.levers[0], self.normal.tangents()[0]);
        let (count, lowest, mut weights) = (self.points(), self.least_gap(), [Q::<LOCAL>::ZERO; 4]);
        if count <= 1 {
            return;
        }
        for k in 0..count {
            weights[k] = (lowest + band - self.gaps[k]).max(Q::ZERO).min(band);
        }
        let inverse = weights.iter().map(|weight| weight.wide()).sum::<Wide<LOCAL>>().to_real().recip_positive();
        let weights = weights.map(|weight| weight.times_as::<UNIT>(inverse));
        self.middle = self.mean_lever(weights);
        let square =
            |k: usize| (self.levers[k] - self.middle).dot(self.levers[k] - self.middle).over::<4>().scale(weights[k]);
        self.spread = (0..count).map(square).sum::<Wide<{ 2 * LEVER }>>().to_real().sqrt().twice().to_word();
    }

    /// Takes the impulses of the manifold that it replaces. Each point's goes to the nearest new point.
    pub(super) fn inherit(&mut self, old: &Self) {
        if self.count == 0 || old.shapes != self.shapes {
            return;
        }
        for (&lever, &impulse) in old.levers.iter().zip(&old.impulses[NORMAL..]).filter(|old| old.1.is_positive()) {
            let distance = |&k: &usize| -> Wide<LEVER> { (self.levers[k] - lever).wide().norm_1() };
            let nearest = &mut self.impulses[NORMAL + (0..self.points()).min_by_key(distance).unwrap_or(0)];
            *nearest = nearest.saturating_add(impulse);
        }
        let friction = old.frame().combine(V3([old.impulses[0], old.impulses[1], Q::ZERO])).round::<WHOLE>();
        let [first, second, _] = self.frame().project(friction).round().0;
        self.impulses[..NORMAL].copy_from_slice(&[first, second, old.impulses[TWIST]]);
        self.rolling = old.rolling;
        (self.exponent, self.flags) = (old.exponent, self.flags | old.flags & !Rows::FAR);
    }

    /// From B's centre of mass to the mean of these points' levers.
    fn mean_lever(&self, weights: [Q; 4]) -> V3<LEVER> {
        (0..self.points()).fold(W3::ZERO, |sum, k| sum + self.levers[k] * weights[k]).round()
    }
}
