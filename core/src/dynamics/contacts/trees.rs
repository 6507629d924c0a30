//! Contacts on trees of joints.
//!
//! Impulses always reach the trees exactly, by one pass from the leaves to the root. The rows' y, which are far dearer, only
//! guide the sweeps, so those of a tick's first solve serve the later ones too. That same pass shows how far the trees' true
//! response has moved from them, as when a limit comes on. They are then traced again.

use super::Manifolds;
use super::response::{GUARDED_FROM, TOLERANCE};
use super::rows::{IMPULSE_MAX, words_of};
use crate::dynamics::Dynamics;
use crate::geom::V6;
use crate::num::{ARM, DRIFT, FINE, Q, Real, SPEED, Wide};
use crate::state::contacts::{Mover, NORMAL, ROWS, Rows};
use crate::state::scratch::Link;
use core::ops::Range;

/// The rows' y are out of date if the square of the true u's distance from theirs is over this share of their |u|².
const OUT_OF_DATE: Real = Real::power_of_two(-3);
/// Past this share, the solve is repeated with new ones.
const MISLEADING: Real = Real::power_of_two(-2);

/// Rows that reach the root and rows that end at cuts can between them overshoot by half. More shows that they are out of date.
const EXCESS_MAX: Q = Q::ratio(5, 8);

/// m/s or rad/s: with a larger error or change of spin the speeds may have saturated, and the last impulses are dropped. That happens
/// when they held a rigid row, such as a drive's speed limit, which has since been found to be at its cap.
const RUNAWAY: Q<SPEED> = Q::ratio(200, 1);

/// Which manifolds give their impulses.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Push {
    All,
    /// All, but not to the trees that still hold them.
    WarmStart,
    Swept,
}

impl Dynamics<'_> {
    /// Finds the impulses of the island's contacts and ties, and hands them to the trees.
    #[inline(never)]
    pub(in crate::dynamics) fn couple_with_contacts(&mut self, island: usize, members: usize) {
        let (manifolds, head) = (self.manifolds_of(island), self.mover_of(self.member(0)).head as usize);
        let is_bound = self.scratch.contacts.movers[head].has(Mover::BOUND);
        let tied = self.has_ties(island).then_some(island);
        let has_cuts = self.scratch.contacts.used.cuts != 0
            && (0..members).any(|member| self.cut_axes(self.member(member)).is_some());
        let has_kept = (0..members).any(|member| self.is_kept_link(self.member(member)));
        // A tie's rows reach the roots, so a contact's must too if the two are to know of each other.
        self.scratch.contacts.used.may_cut = has_cuts && tied.is_none();

        self.begin_coupling(members);
        let machine = tied.filter(|&island| self.is_tied_machine(island, members));
        if machine.is_none() {
            self.push_trees(manifolds, Push::WarmStart, |rows, _| rows.impulses);
        }
        self.carry(members, false);
        let mut worst = self.measure_trees(members, manifolds, tied);
        let links = || (0..members).map(|member| &self.scratch.links[self.member(member)]);
        // Without its ties a link may seem flung by a load that it has long borne, so it must just have passed a cap.
        let is_flung = |link: &Link| link.standing == Link::OVER_CAP && link.change.angular.peak() > RUNAWAY;
        let share = match worst {
            _ if machine.is_some() => None,
            _ if worst > RUNAWAY || links().any(is_flung) => Some(Q::ZERO),
            // The errors so far are those of the trees without their ties, against which the last impulses could seem too large.
            _ if worst <= GUARDED_FROM || has_kept || tied.is_some() => None,
            _ => self.scratch.contacts.guard(manifolds, self.energy_of_u(members)),
        };
        if let Some(share) = share {
            self.push_trees(manifolds, Push::All, |rows, _| {
                let before = rows.impulses;
                rows.impulses = before.map(|impulse| impulse.scale(share));
                core::array::from_fn(|row| rows.impulses[row] - before[row])
            });
            self.carry(members, false);
            worst = self.measure_trees(members, manifolds, tied);
        }
        // What a drive or a tie does to a held tree changes too much for any y to last.
        if is_bound || !self.part.is_whole() {
            self.forget_responses(manifolds, false);
        } else if has_kept {
            self.forget_responses(manifolds, true);
        }
        for is_repeated in [false, true] {
            if worst <= TOLERANCE && !is_bound {
                break;
            }
            self.clear_u(members);
            if tied.is_some() {
                self.build_ties(island, members);
                self.solve_equalities(island);
                worst = Q::MAX;
            }
            if self.scratch.contacts.used.may_cut && self.lacks_responses(manifolds, worst) {
                self.measure_cuts(members, manifolds, worst);
            }
            let has_old = self.enter_manifolds(manifolds, worst, Self::trace_trees);
            machine.inspect(|&island| self.engage_ties(island, manifolds));
            self.sweep_island(head, members, manifolds, tied);
            self.push_trees(manifolds, Push::Swept, |rows, given| {
                core::array::from_fn(|row| rows.impulses[row] - given[row])
            });
            tied.inspect(|&island| self.finish_ties(island));
            if self.scratch.contacts.used.may_cut {
                self.carry_with_cuts(members, manifolds);
                break;
            }
            if !has_old || is_bound || is_repeated {
                self.carry(members, false);
                break;
            }
            let expected = self.energy_of_u(members);
            let mismatch = self.carry(members, true);
            if !mismatch.exceeds(expected * OUT_OF_DATE) {
                break;
            }
            self.forget_responses(manifolds, false);
            if !mismatch.exceeds(expected * MISLEADING) {
                break;
            }
            worst = self.measure_trees(members, manifolds, tied);
        }
        self.end_coupling(members);
    }

    /// Rows that end at cuts do not foretell u, but only bound its energy. If they turn out too low, all but the right share
    /// of the correction is taken back.
    fn carry_with_cuts(&mut self, members: usize, manifolds: Manifolds) {
        let expected = self.energy_of_u(members);
        self.carry(members, false);
        let energy = self.energy_of_u(members);
        if !energy.exceeds(expected + expected * OUT_OF_DATE) {
            return;
        }
        let excess = Q::ONE - (expected / energy).to_word();
        self.push_trees(manifolds, Push::Swept, |rows, given| {
            let back = core::array::from_fn(|row| (given[row] - rows.impulses[row]).scale(excess));
            rows.impulses = core::array::from_fn(|row| rows.impulses[row] + back[row]);
            back
        });
        self.carry(members, false);
        if excess > EXCESS_MAX {
            self.forget_responses(manifolds, false);
        }
    }

    fn lacks_responses(&self, mut manifolds: Manifolds, worst: Q<SPEED>) -> bool {
        let rows = &*self.scratch.contacts.rows;
        core::iter::from_fn(|| manifolds.next(rows))
            .any(|slot| !rows[slot].has(Rows::TRACED) && rows[slot].could_act(worst))
    }

    /// A body's part of u: that of its free axes, and that of its cut.
    #[inline(always)]
    fn axes_of(&self, body: usize) -> [Range<usize>; 2] {
        let emitted = &self.scratch.links[body].emitted;
        let first = emitted.first_axis as usize;
        [first..first + emitted.axis_count as usize, self.cut_axes(body).map_or(0..0, |first| first..first + 6)]
    }

    fn clear_u(&mut self, members: usize) {
        for member in 0..members {
            for axis in self.axes_of(self.member(member)).into_iter().flatten() {
                self.scratch.coupling.u[axis] = Wide::ZERO;
            }
        }
    }

    /// |u|²: J.
    fn energy_of_u(&self, members: usize) -> Real {
        let mut energy = Real::ZERO;
        for body in (0..members).map(|member| self.member(member)) {
            let (mass, [own, cut]) = (self.scratch.links[body].units.mass, self.axes_of(body));
            let square = |axes: Range<usize>| {
                self.scratch.coupling.u[axes].iter().map(|u| square(u.shift(-mass))).sum::<Wide<FINE>>()
            };
            energy += (square(own) + square(cut)).to_real_from(2 * mass);
        }
        energy
    }

    fn forget_responses(&mut self, mut manifolds: Manifolds, spares_kept: bool) {
        while let Some(slot) = manifolds.next(self.scratch.contacts.rows) {
            let contacts = &self.scratch.contacts;
            let is_new = |&end: &u32| {
                let mover = &contacts.movers[end as usize];
                mover.root != 0 && !self.is_kept_link(mover.body as usize)
            };
            if !spares_kept || contacts.rows[slot].kernel.ends.iter().any(is_new) {
                self.scratch.contacts.rows[slot].set(Rows::TRACED, false);
            }
        }
    }

    /// Gives the links the impulses that `impulses` picks from each manifold, and from those that it has already given.
    fn push_trees(
        &mut self,
        mut manifolds: Manifolds,
        push: Push,
        impulses: impl Fn(&mut Rows, &[Wide<SPEED>; ROWS]) -> [Wide<SPEED>; ROWS],
    ) {
        while let Some(slot) =
            manifolds.next_with(self.scratch.contacts.rows, if push == Push::Swept { Rows::SWEPT } else { 0 })
        {
            let contacts = &mut self.scratch.contacts;
            let response = contacts.responses.get(contacts.rows[slot].response as usize);
            let impulses =
                impulses(&mut contacts.rows[slot], response.map_or(&[Wide::ZERO; ROWS], |response| &response.given));
            if impulses != [Wide::ZERO; ROWS] {
                self.push_links(slot, &impulses, push == Push::WarmStart);
            }
        }
    }

    #[inline(never)]
    fn push_links(&mut self, slot: usize, impulses: &[Wide<SPEED>; ROWS], spares_kept: bool) {
        let (rows, (impulses, exponent)) = (&self.scratch.contacts.rows[slot], words_of(impulses));
        let force = rows.kernel.force(&impulses);
        for (side, force) in [-force, force].into_iter().enumerate() {
            let mover = &self.scratch.contacts.movers[rows.kernel.end(side)];
            if mover.root == 0 || spares_kept && self.is_kept_link(mover.body as usize) {
                continue;
            }
            let link = &self.scratch.links[mover.body as usize];
            let exponent = exponent + 2 * rows.unit - link.units.impulse(true);
            // With 7 bits less, no lever overflows it.
            let own = mover.moment(rows.kernel.turning(side, &impulses).floor::<{ ARM - 7 }>());
            let torque =
                own - force.floor::<{ ARM - 2 }>().moment(link.emitted.lever_child.reinterpret()).reinterpret();
            let sum = &mut self.scratch.coupling.bodies[mover.body as usize].impulse;
            sum.angular += torque.shift_as(exponent - link.units.length);
            sum.linear += force.shift_as(exponent);
        }
    }

    /// Takes the links' impulses into the trees' factors, and sets u to what they really do. If it `compares`, it instead
    /// returns the square of how far that is from u: J.
    #[inline(never)]
    fn carry(&mut self, members: usize, compares: bool) -> Real {
        let mut mismatch = Real::ZERO;
        for member in (0..members).rev() {
            let body = self.member(member);
            let (yielded, [own, cut]) = (self.carry_impulse(body).unwrap_or_default(), self.axes_of(body));
            let (mass, mut sum) = (self.scratch.links[body].units.mass, Wide::ZERO);
            for (u, yielded) in self.scratch.coupling.u[own].iter_mut().zip(yielded) {
                if compares {
                    sum += square(yielded - u.shift(-mass));
                } else {
                    *u = yielded.shift(mass);
                }
            }
            if compares {
                mismatch += sum.to_real_from(2 * mass);
            } else if !cut.is_empty() {
                self.scratch.coupling.u[cut].fill(Wide::ZERO);
            }
        }
        mismatch
    }

    /// Finds the bodies' velocities with the impulses so far, and the rows' errors. Returns the largest.
    fn measure_trees(&mut self, members: usize, manifolds: Manifolds, tied: Option<usize>) -> Q<SPEED> {
        for member in 0..members {
            let body = self.member(member);
            self.substitute(body, false);
            if tied.is_some() {
                self.prepare_link(body);
            }
            let place = self.scratch.contacts.places[body] as usize;
            let mover = &self.scratch.contacts.movers[place];
            if mover.has(Mover::FRAMED) {
                self.scratch.contacts.velocities[place] = mover.own_terms(&self.solved_velocity(body));
            }
        }
        self.scratch.contacts.measure(manifolds)
    }

    /// Moves the island's gaps on by a drift of `time`, at the bodies' present velocities. Then aims them for a kick whose
    /// next comes after `interval`. Contacts are not found again for the parts of a substep.
    pub(in crate::dynamics) fn follow_gaps(&mut self, island: usize, members: usize, time: Q<DRIFT>, interval: Real) {
        let contacts = &mut self.scratch.contacts;
        for &body in &self.scratch.members[..members] {
            let velocity: V6 = self.state.bodies[body as usize].velocity;
            contacts.set_solved(body as usize, velocity);
        }
        let (share, pace) = (time.to_real() * self.rig.clock.frequency, self.rig.clock.step / interval);
        let mut manifolds = Manifolds(self.scratch.coupling.bodies[island].first_contact);
        while let Some(slot) = manifolds.next(contacts.rows) {
            let rows = &mut contacts.rows[slot];
            let speeds = rows.speeds(NORMAL, rows.velocities(contacts.velocities));
            rows.gaps = core::array::from_fn(|k| rows.gaps[k].saturating_add(speeds[NORMAL + k].times(share)));
            rows.aim(rows.gaps.map(|gap| gap.times(pace)), &speeds, self.rig.settings.bounce_threshold);
        }
    }

    /// Multiplies the island's impulses by 2^`exponent`, as its kicks change their length. With `is_summed`, they are first
    /// counted as given.
    pub(in crate::dynamics) fn pace_impulses(&mut self, island: usize, is_summed: bool, exponent: i32) {
        let (mut manifolds, contacts) = (self.manifolds_of(island), &mut self.scratch.contacts);
        while let Some(slot) = manifolds.next(contacts.rows) {
            let rows = &mut contacts.rows[slot];
            if is_summed {
                rows.add_to_sums(self.state.bodies, contacts.movers);
                rows.set(Rows::SUMMED, true);
            }
            rows.impulses = rows.impulses.map(|impulse| impulse.shift(exponent).within(IMPULSE_MAX));
        }
    }
}

#[inline(always)]
fn square(speed: Wide<FINE>) -> Wide<FINE> {
    let speed = speed.narrow::<SPEED>();
    (speed * speed).floor()
}
