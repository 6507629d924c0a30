//! The bodies that move in this tick, and the motion that their contacts are found for. All others cost a glance.

use crate::dynamics::Dynamics;
use crate::dynamics::body::drift_body;
use crate::geom::{M3, V3, V6};
use crate::num::{ARM, EXTENT, FX, LEVER, LOCAL, Q, Real, SPEED, UNIT, Wide};
use crate::rig::records::{BodyRecord, Form, NONE, ShapeRecord};
use crate::state::contacts::{CUT_BEYOND, CUT_EVERY, Contacts, Method, Mover};
use crate::state::takes_part;
use bytemuck::Zeroable;

/// m: shapes this close make a contact even at rest, unless they are thin.
pub const SKIN_MAX: Q<LOCAL> = Q::ratio(1, 512);
/// m: nothing further than this is looked for.
pub const TRAVEL_MAX: Wide = Wide::ratio(16, 1);
/// A row's lever over a radius of gyration. It is √3 at the corner of a box.
pub const ARM_MAX: Q<ARM> = Q::ratio(6, 1);
/// rad: a lever that turns by more in a tick would end a 128th of its length from where its row has it.
const TURN_MAX: Wide = Wide::ratio(1, 8);
/// m/s: a gap that is closed in one tick at a higher speed, over the substep, would not fit a word.
const CLOSING_MAX: Wide<SPEED> = Wide::ratio(64, 1);

/// m/s²: a drive that can give its tree more than this holds it to the world.
const YIELDING_MAX: Real = Real::power_of_two(8);

impl ShapeRecord {
    /// m: half its least thickness, up to [`TRAVEL_MAX`].
    #[inline(always)]
    pub(super) fn thinness(&self) -> Q<LOCAL> {
        let size = self.size.get();
        match self.form {
            Form::ROUNDED => size[1].floor().word(),
            Form::PLANE | Form::MESH => Q::MAX,
            _ => size[0].min(size[1]).min(size[2]).min(TRAVEL_MAX).floor().word(),
        }
    }

    /// m: an eighth of its thickness, up to [`SKIN_MAX`].
    #[inline(always)]
    pub(super) fn skin(&self) -> Q<LOCAL> {
        self.thinness().over::<4>().min(SKIN_MAX)
    }

    /// Whether no arm at its surface can pass [`ARM_MAX`], on this body.
    fn suits(&self, body: &BodyRecord) -> bool {
        let fits = |lever: Real, k: usize| {
            let radius = lever.scale(Q::ratio(1 << ARM, ARM_MAX.0.into()));
            body.moments[k].get().exceeds(radius * radius * body.mass.get())
        };
        fits(self.reach.saturating_add(self.radius).to_real(), 0) || {
            let (axes, size, center) = (self.rotation.axes(), self.size.get(), self.center.get());
            let extent = |k: usize| match self.form {
                Form::ROUNDED => center[k].abs() + size[0].scale(axes.0[0][k].abs()) + size[1],
                _ => center[k].abs() + size.along(axes.column(k).map(Q::abs)),
            };
            (0..3).all(|k| fits((extent((k + 1) % 3) + extent((k + 2) % 3)).to_real(), k))
        }
    }
}

impl BodyRecord {
    /// Whether it has the same moment about every axis, and neither damping nor a cap on its speed.
    #[inline(always)]
    fn is_plain(&self) -> bool {
        self.moments[0] == self.moments[2]
            && self.precession.iter().all(|precession| precession.rates == [Q::ZERO; 2])
            && [self.linear_decay, self.angular_decay] == [Q::ONE; 2]
            && [self.linear_speed_max, self.angular_speed_max] == [Self::UNCAPPED; 2]
    }
}

impl Mover {
    /// One that nothing can push.
    #[inline(always)]
    fn new(body: u32) -> Self {
        let (inverse_mass, inverse_tree_mass) = (Real::ZERO, Real::ZERO);
        Self {
            body,
            cut: NONE,
            inverse_mass,
            inverse_tree_mass,
            size: Q::MAX,
            slack: Q::MAX,
            thinness: TRAVEL_MAX.round(),
            flags: Self::RELINKED,
            ..Zeroable::zeroed()
        }
    }

    /// As (z, v).
    #[inline(always)]
    pub(super) fn own_terms(&self, velocity: &V6) -> V6 {
        let spin = self.axes.project(velocity.angular).round::<SPEED>();
        V6 { angular: V3::from_fn(|k| (spin[k] * self.radii[k]).narrow()), linear: velocity.linear }
    }

    /// The reverse.
    #[inline(always)]
    pub(super) fn world_terms(&self, velocity: &V6) -> V6 {
        let spin = self.over_radii.combine(velocity.angular);
        V6 { angular: V3::from_fn(|k| spin[k].narrow_in(self.length)), linear: velocity.linear }
    }

    /// A loose body has its own axes and radii. For any other, z is its spin at a length that keeps its arms in range.
    fn frame(&mut self, record: &BodyRecord, axes: &M3) {
        self.set(Self::FRAMED, true);
        if self.root == 0 || self.has(Self::JOINTED) {
            self.length = self.extent.to_real().over::<4>().magnitude().clamp(-16, 4);
            (self.axes, self.over_radii) = (M3::IDENTITY, M3::IDENTITY);
            self.radii = V3([Real::power_of_two(self.length).to_word(); 3]);
            return;
        }
        let square = |k: usize| record.moments[k].nonzero() * self.inverse_mass;
        let squares = [square(0), square(1), square(2)];
        let mut inverses = [squares[0].rsqrt(); 3];
        for k in 1..3 {
            inverses[k] = if record.moments[k] == record.moments[k - 1] { inverses[k - 1] } else { squares[k].rsqrt() };
        }
        self.length = (-inverses[0].magnitude()).clamp(-24, 6);
        self.radii = V3::from_fn(|k| (squares[k] * inverses[k]).to_word::<LEVER>());
        self.over_radii = M3::from_fn(|k| axes.0[k].scale(inverses[k].shift(self.length).to_word::<UNIT>()));
        self.axes = *axes;
    }
}

impl Contacts<'_> {
    /// Takes a solve's result for a body of a tree.
    pub(super) fn set_solved(&mut self, body: usize, velocity: V6) {
        let place = self.places[body] as usize;
        let mover = &mut self.movers[place];
        mover.solved = velocity;
        mover.set(Mover::KICKED, true);
        if mover.has(Mover::FRAMED) {
            self.velocities[place] = mover.own_terms(&velocity);
        }
    }

    #[inline(always)]
    pub(super) fn place_of(&self, body: u32) -> usize {
        self.places.get(body as usize).map_or(0, |&place| place as usize)
    }

    fn add_mover(&mut self, body: usize) -> &mut Mover {
        let place = self.used.movers;
        (self.places[body], self.used.movers) = (place as u32, place + 1);
        self.movers[place] = Mover::new(body as u32);
        &mut self.movers[place]
    }
}

impl Dynamics<'_> {
    #[inline(always)]
    pub(super) fn mover_of(&self, body: usize) -> &Mover {
        &self.scratch.contacts.movers[self.scratch.contacts.places[body] as usize]
    }

    /// Whether a body's island has contacts that are stiff enough for a direct solve.
    pub(in crate::dynamics) fn is_direct(&self, body: usize) -> bool {
        self.mover_of(body).has(Mover::DIRECT)
    }

    /// Whether it has a tie, or is held to the world.
    pub(in crate::dynamics) fn is_bound(&self, body: usize) -> bool {
        self.mover_of(body).has(Mover::BOUND)
    }

    pub(super) fn list_movers(&mut self) {
        let contacts = &mut self.scratch.contacts;
        contacts.movers[0] = Mover { flags: Mover::FRAMED, ..Mover::new(NONE) };
        (contacts.velocities[0], contacts.used) = (V6::ZERO, Default::default());
        contacts.used.movers = 1;
        contacts.places.fill(0);
        for (index, (body, record)) in self.state.bodies.iter().zip(self.rig.bodies.iter()).enumerate() {
            let moves = !(body.velocity.linear.is_zero() && body.velocity.angular.is_zero());
            if moves && !record.is_dynamic() && takes_part(self.state.activity, index) {
                contacts.add_mover(index);
            }
        }
        self.list_awake(1);
        for tie in 0..self.rig.ties.len() {
            self.rig.tied_bodies(&self.tie(tie)).into_iter().for_each(|body| self.hold_still(body));
        }
    }

    /// The flag for a tree of this mass with this joint at its root. One that can be pushed every way against the joint, as a
    /// character can against its muscle, loads its contacts no more than a fall would. So it is not held.
    fn hold_of(&mut self, joint: u32, mass: Real) -> u32 {
        let record = self.rig.joints.at(joint as usize);
        let is_free = record.locked | record.limited == 0 && !record.resists();
        let Some(slide) = self.state.joints.parts(joint as usize, &record).slide.filter(|_| is_free) else {
            return Mover::HELD;
        };
        let acting = || slide.drives.iter().filter(|drive| drive.acts());
        match () {
            () if acting()
                .any(|drive| drive.force_max.optional().is_none_or(|cap| cap.exceeds(mass * YIELDING_MAX))) =>
            {
                Mover::HELD
            }
            () if acting().next().is_none() => Mover::LIMP,
            () => 0,
        }
    }

    /// Lists the dynamic bodies that are awake and are not yet movers, and describes the movers from place `first` on.
    pub(super) fn list_awake(&mut self, first: usize) {
        for body in self.rig.order.iter().map(|body| *body as usize) {
            if !takes_part(self.state.activity, body) || self.scratch.contacts.places[body] != 0 {
                continue;
            }
            let (record, contacts) = (self.rig.bodies.at(body), &mut self.scratch.contacts);
            let (place, parent) = (contacts.used.movers, contacts.place_of(record.parent));
            let root = if parent == 0 { place } else { contacts.movers[parent].root as usize };
            let depth = if parent == 0 { 0 } else { contacts.movers[parent].depth + 1 };
            let mover = contacts.add_mover(body);
            mover.depth = depth;
            (mover.root, mover.inverse_mass) = (root as u32, record.mass.get().recip_positive());
            mover.set(Mover::JOINTED, record.joint != NONE);
            mover.set(Mover::PLAIN, record.is_plain() && self.state.progress.air_density.is_zero());
            let root = &mut contacts.movers[root];
            root.tree_mass = if parent == 0 { record.mass.get() } else { root.tree_mass + record.mass.get() };
            if let Some(joint) = self.rig.joints.get(record.joint) {
                root.set(if parent == 0 { Mover::HELD } else { Mover::JOINTED }, true);
                if depth > CUT_EVERY && depth % CUT_EVERY == CUT_BEYOND {
                    self.add_cut_above(body);
                }
                self.hold_still(joint.parent_first(joint.bodies)[0]);
            }
        }
        for place in first..self.scratch.contacts.used.movers {
            let mover = &self.scratch.contacts.movers[place];
            if mover.has(Mover::HELD) {
                let hold = self.hold_of(self.rig.bodies.at(mover.body as usize).joint, mover.tree_mass);
                self.scratch.contacts.movers[place].flags ^= Mover::HELD ^ hold;
            }
        }
        let contacts = &mut self.scratch.contacts;
        for place in first..contacts.used.movers {
            let (mover, root) = (&contacts.movers[place], contacts.movers[place].root as usize);
            contacts.movers[place].inverse_tree_mass = match root {
                _ if !mover.has(Mover::JOINTED) => mover.inverse_mass,
                _ if root == place => mover.tree_mass.recip_positive(),
                _ => contacts.movers[root].inverse_tree_mass,
            };
        }
        for shape in self.rig.shapes.iter() {
            let place = contacts.place_of(shape.body);
            if place < first || shape.collides_with == 0 {
                continue;
            }
            let mover = &mut contacts.movers[place];
            mover.reach = mover.reach.max(shape.reach);
            mover.extent = mover.extent.max(shape.reach.saturating_add(shape.radius));
            mover.thinness = mover.thinness.min(shape.thinness());
            mover.size = mover.size.min(shape.radius);
            mover.slack = mover.slack.min(shape.skin() + shape.thinness().over::<16>());
            if mover.root != 0 && !mover.has(Mover::JOINTED) && !shape.suits(&self.rig.bodies.at(shape.body as usize)) {
                mover.set(Mover::JOINTED, true);
            }
        }
    }

    /// A joint reads the link of a kinematic body that it hangs from, even if that body is still.
    fn hold_still(&mut self, body: u32) {
        if self.rig.bodies.get(body).is_some_and(|record| !record.is_dynamic()) {
            self.scratch.links[body as usize].begin_kick(&self.state.bodies[body as usize]);
        }
    }

    pub(in crate::dynamics) fn drift_movers(&mut self, half: bool) {
        let time = if half { self.clock.half_step() } else { self.clock.whole_step() };
        if self.has_solids() {
            (1..self.scratch.contacts.used.movers).for_each(|place| self.stop_short_of_meshes(place, time));
        }
        for mover in &self.scratch.contacts.movers[1..self.scratch.contacts.used.movers] {
            drift_body(self.rig, &mut self.state.bodies[mover.body as usize], time, &mut self.state.progress.flags);
        }
    }

    pub(super) fn accelerate_movers(&mut self) {
        for place in 1..self.scratch.contacts.used.movers {
            let mover = &mut self.scratch.contacts.movers[place];
            let (body, link) =
                (&mut self.state.bodies[mover.body as usize], &mut self.scratch.links[mover.body as usize]);
            // Any axes will do for such a body, so it keeps those of the tick's first kick.
            if self.substep == 0 || !mover.has(Mover::PLAIN) || mover.method == Method::TREES {
                self.accelerate_mover(place);
                continue;
            }
            link.before = body.velocity;
            body.velocity.linear += self.rig.bodies.at(mover.body as usize).fall;
            mover.solved = body.velocity;
            mover.flags = mover.flags & !Mover::KICKED | Mover::UNSOLVED | Mover::SKIMPED;
        }
    }

    /// The first part of its kick.
    #[inline(never)]
    pub(super) fn accelerate_mover(&mut self, place: usize) {
        let body = self.scratch.contacts.movers[place].body as usize;
        self.accelerate_body(body);
        let mover = &mut self.scratch.contacts.movers[place];
        mover.solved = self.state.bodies[body].velocity;
        mover.set(Mover::KICKED | Mover::SKIMPED, false);
        mover.set(Mover::UNSOLVED, mover.root != 0);
    }

    /// Gives a mover its axes and radii, if it has none yet.
    #[inline(always)]
    pub(super) fn frame_mover(&mut self, place: usize) {
        let (mover, velocities) = (&mut self.scratch.contacts.movers[place], &mut *self.scratch.contacts.velocities);
        if !mover.has(Mover::FRAMED) {
            let body = mover.body as usize;
            mover.frame(&self.rig.bodies.at(body), &self.scratch.links[body].axes);
            velocities[place] = mover.own_terms(&mover.solved);
        }
    }

    /// m: how far this speed goes in so many substeps.
    #[inline(always)]
    pub(super) fn travel_in(&self, speed: Wide<SPEED>, substeps: u32) -> Wide {
        ((speed.saturate() * self.clock.step_word).coarsen::<FX>() * substeps as i32).min(TRAVEL_MAX)
    }

    /// The kicks, this one included, before the pairs of a mover with these flags are found again.
    #[inline(always)]
    pub(super) fn horizon(&self, flags: u32) -> u32 {
        if flags & Mover::FAST != 0 { 1 } else { self.rig.settings.substeps - self.substep }
    }

    /// Has the mover's pairs found for the velocity that it has so far, with any impulse that is about to strike it.
    pub(super) fn plan(&mut self, place: usize) {
        let mover = &self.scratch.contacts.movers[place];
        let (link, is_kicked) = (&self.scratch.links[mover.body as usize], mover.has(Mover::KICKED));
        // Gravity is left out, since contacts mostly undo it. A slider would otherwise seem to dive at the next tile.
        let (mut planned, push) = (if is_kicked { mover.solved } else { link.before }, link.pushes.next[1]);
        if !(push.is_zero() || is_kicked) {
            let gained = push.times(mover.inverse_mass).to_wide_in::<SPEED>(0).saturate();
            planned.linear = planned.linear.saturating_add(gained);
        }
        let (substeps, speed, spin) =
            (self.rig.settings.substeps, planned.linear.length_bound(), planned.angular.length_bound());
        let turning = turning(spin, mover.reach);
        // A tooth slides along the next one by much of its thickness, long before its wheel has turned far.
        let has_teeth = mover.has(Mover::JOINTED) && mover.reach.half() > mover.size;
        let turns = mover.reach.is_positive() && self.travel_in(spin, substeps) > TURN_MAX
            || has_teeth && self.travel_in(turning, substeps) > mover.thinness.over::<4>().widen();
        let is_fast = turns
            || self.travel_in(speed, substeps) > mover.size.widen::<FX>().half()
            || (speed + turning) * substeps as i32 > CLOSING_MAX;
        let mover = &mut self.scratch.contacts.movers[place];
        (mover.planned, mover.turning) = (planned, turning.saturate());
        mover.leeway = mover.slack.times_as(self.clock.rate);
        mover.set(Mover::STALE, true);
        mover.set(Mover::TURNS, turns);
        mover.set(Mover::FAST, is_fast);
    }

    /// Before a kick. Returns whether there were any.
    pub(super) fn replan_fast_movers(&mut self) -> bool {
        let mut any = false;
        for place in 1..self.scratch.contacts.used.movers {
            let mover = &mut self.scratch.contacts.movers[place];
            if mover.has(Mover::FAST) {
                if mover.has(Mover::TURNS) {
                    mover.set(Mover::FRAMED, false);
                }
                self.plan(place);
                any = true;
            }
        }
        any
    }

    /// After a solve, for those that it would take too far from their plans. Returns whether there were any.
    pub(super) fn replan_struck_movers(&mut self) -> bool {
        let mut any = false;
        for place in 1..self.scratch.contacts.used.movers {
            let mover = &mut self.scratch.contacts.movers[place];
            if !mover.has(Mover::UNSOLVED) {
                continue;
            }
            mover.set(Mover::UNSOLVED, false);
            let change = mover.solved - mover.planned;
            let size = |v: V3<SPEED>| Q::<SPEED>(v[0].abs().0 | v[1].abs().0 | v[2].abs().0);
            let spun = (size(change.angular) * mover.reach).floor();
            if (size(change.linear).wide() + spun).twice() <= mover.leeway.wide() {
                continue;
            }
            let mover = &self.scratch.contacts.movers[place];
            let faster = turning(mover.solved.angular.length_bound(), mover.reach) - mover.turning.wide();
            let astray =
                mover.solved.linear.saturating_add(-mover.planned.linear).length_bound() + faster.max(Wide::ZERO);
            if self.travel_in(astray, self.horizon(mover.flags)) > mover.slack.widen() {
                self.plan(place);
                any = true;
            }
        }
        any
    }
}

/// m/s: how fast a spin moves a surface.
#[inline(always)]
fn turning(spin: Wide<SPEED>, reach: Q<EXTENT>) -> Wide<SPEED> {
    (spin.saturate() * reach).coarsen()
}
