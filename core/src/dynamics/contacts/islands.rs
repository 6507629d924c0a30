//! Chooses how each island is solved, and how far its rows give.

use super::Manifolds;
use super::rows::{unit_for, words_of};
use crate::dynamics::Dynamics;
use crate::geom::{V6, W3, W6};
use crate::num::{ARM, Q, Real, SPEED, UNIT, Wide};
use crate::rig::records::NONE;
use crate::state::contacts::{Contacts, LINES_MAX, Method, Mover, NORMAL, ROWS, Rows};
use crate::state::find;
use crate::state::records::LINEAR_SPEED_MAX;

/// An island is hard while the contacts between its trees make fewer loops than this. A direct solve grows with their square.
const LOOPS_MAX: u32 = 8;
/// The same, if the masses of its trees span more than `UNEVEN` to 1, which soft rows cannot carry, or `ALIKE` for a few with joints.
const UNEVEN_LOOPS_MAX: u32 = 64;
const UNEVEN: Real = Real::power_of_two(4);
/// So many trees that float and are within `ALIKE` to 1 of one another sink into each other by under a millimetre.
const FEW_TREES: u32 = 3;
const ALIKE: Real = Real::power_of_two(2);
/// Several jointed trees with so many links in all, as two fighters have, are soft unless masses are uneven or something much
/// heavier is on them. A direct solve of their axes would cost more than all else.
const FIGURE_LINKS: u32 = 24;
/// m/s: after a faster impact, the sums of a crowd's sweep could pass the range of a word.
const CROWD_SPEED_MAX: Q<SPEED> = Q::ratio(96, 1);
/// A stack is narrow enough for a direct solve, whatever its loops, with at most so many bodies in a layer and in all.
const TALL_LAYER_MAX: i32 = 5;
const TALL_BODIES_MAX: u32 = 128;
/// The words of a direct solve resolve 2^−26, and its smallest pivot is the root of 2^−this.
const HARDNESS_MAX: i32 = 16;
/// What a tower of 40 boxes needs; the least for an island with loops; and what a drive of a thousand times its weight needs.
const HARDNESS_MIN: i32 = 12;
const LOOPED_HARDNESS_MIN: i32 = 7;
const HELD_HARDNESS_MIN: i32 = 14;
/// m/s: the most that a soft row gives way between trees that cannot float apart, unless they are to part faster.
const SINK_SPEED_MAX: Real = Real::power_of_two(-8);

/// The least share of its trees' mobility that a row is taken to have, in foretelling its load.
const MOBILITY_MIN: Real = Real::power_of_two(-24);

/// What an island is made of.
struct Census {
    trees: u32,
    /// The trees that have joints, and their links.
    figures: u32,
    links: u32,
    lightest_figure: Real,
    /// Manifolds between two trees that are next to each other.
    pairs: u32,
    lightest: Real,
    heaviest: Real,
    mass: Real,
    fastest: Q<SPEED>,
    /// The flags of all its movers.
    flags: u32,
}

impl Rows {
    /// A soft row's r is 2^−this over the pair's reduced mass. Fewer points are each stiffer. With twice the stiffness, the
    /// warm start shakes a pyramid of boxes.
    #[inline(always)]
    fn hardness(&self) -> u32 {
        5 - self.count.min(3)
    }
}

impl Census {
    fn loops(&self) -> u32 {
        (self.pairs + 1).saturating_sub(self.trees)
    }

    fn spans(&self, ratio: Real) -> bool {
        self.heaviest.exceeds(self.lightest * ratio)
    }

    /// Enough for its lightest tree to carry it all within a third of a millimetre at the defaults, and no harder: rounding then
    /// decides how redundant rows share a load. A stack with no loops has few of those, and must be stiff enough not to buckle.
    fn hardness(&self, is_bound: bool, is_tall: bool) -> i32 {
        let load = (self.mass / self.lightest).magnitude();
        // An impact sinks in by as much more as it is faster than 1 m/s.
        let impact = self.fastest.wide().magnitude().max(0);
        // A machine's own parts bear its drives, whatever they weigh.
        if self.loops() >= 2 && !(is_bound && self.trees - self.figures < FEW_TREES) {
            return (load + 1 + i32::from(is_tall)).clamp(LOOPED_HARDNESS_MIN, HARDNESS_MAX);
        }
        let needed = load + 2 + i32::from(self.trees > 2) + impact;
        needed.clamp(if is_bound { HELD_HARDNESS_MIN } else { HARDNESS_MIN }, HARDNESS_MAX)
    }

    fn is_hard(&self, has_joints: bool, is_bound: bool) -> bool {
        if has_joints && (self.trees == 1 || !is_bound && self.trees <= FEW_TREES && !self.spans(ALIKE)) {
            return false;
        }
        if self.figures >= 2
            && self.links >= FIGURE_LINKS
            && !self.spans(UNEVEN)
            && !self.heaviest.exceeds(self.lightest_figure.twice())
        {
            return false;
        }
        if !has_joints && self.fastest > CROWD_SPEED_MAX {
            return true;
        }
        self.loops()
            < if self.spans(if has_joints && self.trees <= FEW_TREES { ALIKE } else { UNEVEN }) {
                UNEVEN_LOOPS_MAX
            } else {
                LOOPS_MAX
            }
    }
}

impl Dynamics<'_> {
    /// Returns whether any island is to be solved.
    pub(super) fn update_islands(&mut self) -> bool {
        if !core::mem::replace(&mut self.scratch.contacts.used.are_islands_known, true) {
            self.link_islands();
        }
        let contacts = &mut self.scratch.contacts;
        let flags = contacts.spread(Mover::CHANGED | Mover::UNSOLVED);
        if flags & Mover::CHANGED != 0 {
            contacts.prepare_changed();
        }
        flags & Mover::UNSOLVED != 0
    }

    fn link_islands(&mut self) {
        self.join_trees_and_ties();
        for rank in self.scratch.contacts.slots() {
            let contacts = &self.scratch.contacts;
            let rows = &contacts.rows[contacts.slot_at(rank)];
            let end = |side: usize| &contacts.movers[rows.kernel.end(side)];
            if rows.has(Rows::LINKED) && end(0).root != 0 {
                let sets = &mut *self.scratch.coupling.islands;
                let (a, b) = (find(sets, end(0).body as usize), find(sets, end(1).body as usize));
                sets[b] = a as u32;
            }
        }
        self.list_members_and_ties();
        let (contacts, coupling) = (&mut self.scratch.contacts, &mut self.scratch.coupling);
        for rank in contacts.slots().rev() {
            let slot = contacts.slot_at(rank);
            let rows = &mut contacts.rows[slot];
            if rows.has(Rows::LINKED) {
                let island = find(coupling.islands, contacts.movers[rows.kernel.end(1)].body as usize);
                rows.next = core::mem::replace(&mut coupling.bodies[island].first_contact, slot as u32);
            }
        }
        (contacts.used.is_scheduled, contacts.used.arranged) = (false, 0);
        for place in 1..contacts.used.movers {
            let mover = &self.scratch.contacts.movers[place];
            if mover.root != 0 && self.scratch.coupling.bodies[mover.body as usize].first_member != NONE {
                self.choose_method(mover.body as usize);
            }
        }
    }

    fn choose_method(&mut self, island: usize) {
        let (members, has_ties) = (self.gather_island(island), self.has_ties(island));
        let (members, mut manifolds) = (&self.scratch.members[..members], self.manifolds_of(island));
        let contacts = &mut self.scratch.contacts;
        let mut census = Census {
            trees: 0,
            figures: 0,
            links: 0,
            lightest_figure: Real::power_of_two(200),
            pairs: 0,
            lightest: Real::power_of_two(200),
            heaviest: Real::ZERO,
            mass: Real::ZERO,
            fastest: Q::ZERO,
            flags: 0,
        };
        for &body in members {
            let place = contacts.places[body as usize];
            let mover = &contacts.movers[place as usize];
            census.flags |= mover.flags;
            census.fastest = census.fastest.max(mover.planned.linear.peak());
            census.links += u32::from(mover.has(Mover::JOINTED));
            if mover.root == place {
                if mover.has(Mover::JOINTED) {
                    (census.figures, census.lightest_figure) =
                        (census.figures + 1, census.lightest_figure.min(mover.tree_mass));
                }
                (census.trees, census.mass) = (census.trees + 1, census.mass + mover.tree_mass);
                census.lightest = census.lightest.min(mover.tree_mass);
                census.heaviest = census.heaviest.larger(mover.tree_mass);
            }
        }
        // Otherwise its results would follow from whatever made another island change.
        if census.flags & Mover::RELINKED == 0 {
            return;
        }
        let touches = manifolds.0 != NONE;
        while let Some(rows) = contacts.rows.get_mut(manifolds.0 as usize) {
            rows.set(Rows::TRACED, false);
            let [a, b] = [0, 1].map(|side| contacts.movers[rows.kernel.end(side)].root);
            (census.pairs, manifolds.0) =
                (census.pairs + u32::from(a != 0 && a != b && !rows.has(Rows::FAR)), rows.next);
        }
        let (has_joints, is_bound) =
            (has_ties || census.flags & Mover::JOINTED != 0, has_ties || census.flags & Mover::HELD != 0);
        let is_tall = !has_joints && census.loops() >= LOOPS_MAX && self.is_tall(members, census.trees);
        let contacts = &mut self.scratch.contacts;
        let is_hard =
            6 * census.trees as usize <= LINES_MAX as usize && (is_tall || census.is_hard(has_joints, is_bound));
        let method = match () {
            _ if has_joints => Method::TREES,
            _ if !touches => Method::FLIGHT,
            _ if is_hard => Method::STACK,
            _ => Method::CROWD,
        };
        let hardness = if touches { census.hardness(is_bound, is_tall) } else { 0 };
        let head = members.first().map_or(0, |&body| contacts.places[body as usize]);
        for &body in members {
            let mover = &mut contacts.movers[contacts.places[body as usize] as usize];
            (mover.head, mover.method, mover.hardness) = (head, method, hardness);
            mover.flags = mover.flags & !Mover::RELINKED | Mover::CHANGED;
            mover.set(Mover::HARD, is_hard);
            mover.set(Mover::DIRECT, is_hard || (is_bound || census.flags & Mover::LIMP != 0) && census.trees == 1);
            mover.set(Mover::BOUND, is_bound);
            mover.set(Mover::THOROUGH, is_bound || census.trees <= FEW_TREES || census.spans(UNEVEN));
        }
    }

    /// Whether these bodies are a narrow stack that soft rows would let sink by a quarter of a layer, and so soon topple.
    //   n layers sink by g·h²·n²/2
    fn is_tall(&self, members: &[u32], count: u32) -> bool {
        let Some(first) = members.first().filter(|_| count <= TALL_BODIES_MAX) else { return false };
        let (fall, origin) = (self.rig.bodies.at(*first as usize).fall, self.pose_of(*first).0);
        let (down, mut low, mut high, mut thinness) = (fall.unit(), Wide::ZERO, Wide::ZERO, Wide::ZERO);
        for &body in members {
            let height = (self.state.bodies[body as usize].position.get() - origin).along(down);
            (low, high) = (low.min(height), high.max(height));
            thinness += self.mover_of(body as usize).thinness.wide();
        }
        let (count, layer) = (Real::from(count as i32), thinness.to_real().twice() / Real::from(count as i32));
        let layers = (high - low).to_real() / layer + Real::ONE;
        let sunk = fall.length() * self.clock.step * layers * layers.half();
        sunk > layer.over::<4>() && layers * Real::from(TALL_LAYER_MAX) >= count
    }

    #[inline(always)]
    pub(super) fn manifolds_of(&self, island: usize) -> Manifolds {
        Manifolds(self.scratch.coupling.bodies[island].first_contact)
    }

    /// Makes the bodies of a mover's island the members. Gives their number, and the body that names it if it is coupled.
    pub(super) fn gather_island_of(&mut self, place: usize) -> (usize, Option<usize>) {
        let island = find(self.scratch.coupling.islands, self.scratch.contacts.movers[place].body as usize);
        (self.gather_island(island), self.is_coupled(island).then_some(island))
    }
}

impl Contacts<'_> {
    /// Gives every mover those of these flags that any in its island has. Returns all that are set.
    fn spread(&mut self, flags: u32) -> u32 {
        let (movers, mut any) = (&mut self.movers[..self.used.movers], 0);
        for place in 1..movers.len() {
            let (own, head) = (movers[place].flags & flags, movers[place].head as usize);
            movers[head].flags |= own;
            any |= own;
        }
        for place in (1..movers.len()).filter(|_| any != 0) {
            movers[place].flags |= movers[movers[place].head as usize].flags & flags;
        }
        any
    }

    /// 1/kg: the r of a manifold's rows. With their `mobility`, it allows for the load that their errors foretell.
    pub(super) fn compliance(&self, rows: &Rows, is_hard: bool, mobility: Option<Real>) -> Real {
        let (a, b) = (&self.movers[rows.kernel.end(0)], &self.movers[rows.kernel.end(1)]);
        let inverse_mass = a.inverse_tree_mass + b.inverse_tree_mass;
        if is_hard {
            return Real::power_of_two(-b.hardness - 2 * unit_for(inverse_mass));
        }
        let soft = inverse_mass.shift(-(rows.hardness() as i32));
        if !b.has(Mover::BOUND) {
            return soft;
        }
        // Hardening stops shapes from sinking, but must not part them: where a joint or another contact leaves no way
        // out of an overlap, the impulse would then grow without end.
        let last = rows.impulses[NORMAL..].iter().copied().max().unwrap_or(Wide::ZERO).to_real_from(2 * rows.unit);
        let push_out = rows.kernel.biases[..rows.points()].iter().map(|&bias| -bias).fold(Q::ZERO, Q::max);
        let give_max = SINK_SPEED_MAX.larger(push_out.to_real());
        let shortfall = rows.excess[NORMAL..rows.len()].iter().map(|&excess| -excess).fold(Q::ZERO, Q::max).to_real();
        let unmet = (shortfall - give_max.scale(Q::ratio(9, 8))).max(Real::ZERO);
        let last = mobility.map_or(last, |mobility| last + unmet / mobility.larger(inverse_mass * MOBILITY_MIN));
        if (soft * last).exceeds(give_max) { give_max * last.recip_positive() } else { soft }
    }

    /// For the islands that have new rows: sets each row's law, and finds what the last impulses do to each body of a
    /// stack. A crowd finds that as it is solved.
    fn prepare_changed(&mut self) {
        for mover in self.movers[1..self.used.movers].iter_mut().filter(|mover| mover.has(Mover::CHANGED)) {
            mover.pushed = W6::ZERO;
        }
        for slot in self.slots() {
            let rows = &self.rows[slot];
            let Some(mover) = rows.has(Rows::LINKED).then(|| &self.movers[rows.kernel.end(1)]) else { continue };
            if !mover.has(Mover::CHANGED) {
                continue;
            }
            let (method, is_hard) = (mover.method, mover.has(Mover::HARD));
            let compliance = match method {
                Method::TREES => self.compliance(rows, is_hard, None).shift(2 * rows.unit).to_word(),
                Method::CROWD => rows.kernel.mobility.lower(rows.hardness()),
                _ => Q::power_of_two(-mover.hardness),
            };
            let rows = &mut self.rows[slot];
            rows.set_compliance(compliance);
            if method == Method::CROWD {
                rows.join_crowd();
                self.used.is_cold = true;
            }
            rows.set(Rows::HARD, is_hard);
            if method != Method::STACK || rows.impulses == [Wide::ZERO; ROWS] {
                continue;
            }
            let (kernel, (impulses, exponent)) = (&rows.kernel, words_of(&rows.impulses));
            let force = kernel.force(&impulses);
            for (side, force) in [-force, force].into_iter().enumerate().filter(|end| kernel.shares[end.0] != Q::ZERO) {
                // No impulse is so large that this would be a shift to the left.
                let (share, bits) =
                    (kernel.shares[side].reinterpret(), (ARM - UNIT - 1 - exponent).clamp(0, 63) as u32);
                let taken = |sum: W3<ARM>| sum.map(|x| x.half().scale(share).lower(bits).reinterpret());
                let sum = &mut self.movers[kernel.end(side)].pushed;
                *sum = *sum + W6 { angular: taken(kernel.turning(side, &impulses)), linear: taken(force) };
            }
        }
        for mover in self.movers[1..self.used.movers].iter_mut().filter(|mover| mover.has(Mover::CHANGED)) {
            mover.push = V6::from_fn(|linear| mover.pushed.part(linear).narrow::<SPEED>().within(LINEAR_SPEED_MAX));
            mover.set(Mover::CHANGED, false);
        }
    }
}
