//! Contacts on a machine whose trees are tied together, such as a gripper with gears or a four-bar.
//!
//! A row's y knows only its own trees, and a light finger may be tied to a motor of a thousand times its inertia. Swept by
//! that y, the tie would take back nearly all of each step. So the rows' response is measured with the ties holding.

use super::Manifolds;
use crate::dynamics::Dynamics;
use crate::dynamics::solve::Coupled;
use crate::num::{Q, Real, SPEED, Wide};
use crate::state::contacts::{Mover, NORMAL, ROWS, Response, Rows};
use core::array::from_fn;

impl Dynamics<'_> {
    /// Whether it is worth the cost. The loops of a rig that floats, as of a walker or a grab, bear little more than its weight.
    pub(super) fn is_tied_machine(&self, island: usize, members: usize) -> bool {
        let is_held = || (0..members).any(|member| self.mover_of(self.member(member)).has(Mover::HELD));
        self.how_coupled(island) == Coupled::ByGears || is_held() && !self.has_net(island)
    }

    /// Readies the manifolds that have been entered. Their last impulses come in only here, as u: given to the trees
    /// without the ties, they could take a light link past the range of speeds.
    #[inline(never)]
    pub(super) fn engage_ties(&mut self, island: usize, manifolds: Manifolds) {
        // The ties' rows are new, and a direct solve has lines for them.
        self.scratch.contacts.used.arranged = 0;
        let mut walk = manifolds;
        while let Some(slot) = walk.next_with(self.scratch.contacts.rows, Rows::SWEPT) {
            self.measure_mobility(island, slot);
        }
        let without = self.work_of_impulses(manifolds);
        self.change_impulses(island, manifolds, |rows, response| {
            response.given = [Wide::ZERO; ROWS];
            rows.impulses
        });
        // As `guard` does. They may have been found against a drive or a friction that has since been held to its cap.
        let curvature = self.work_of_impulses(manifolds) - without;
        if curvature.is_positive() && -without < curvature.half() {
            let share: Q = ((-without).max(Real::ZERO) / curvature).to_word();
            self.change_impulses(island, manifolds, |rows, _| {
                let before = rows.impulses;
                rows.impulses = before.map(|impulse| impulse.scale(share));
                from_fn(|row| rows.impulses[row] - before[row])
            });
        }
    }

    /// Takes back part of a direct solve's step, if all of it has added energy. Returns whether it did.
    pub(super) fn shorten_step(&mut self, island: usize, manifolds: Manifolds) -> bool {
        let (contacts, mut walk, mut slope, mut curvature) =
            (&self.scratch.contacts, manifolds, Real::ZERO, Real::ZERO);
        while let Some(slot) = walk.next_with(contacts.rows, Rows::SWEPT) {
            let (rows, mut errors) = (&contacts.rows[slot], self.present_excess(slot));
            let response = &contacts.responses[rows.response as usize];
            (NORMAL..rows.len()).for_each(|row| errors[row] = rows.error(row, errors[row]));
            let before = rows.work(&response.changes, &response.errors).0;
            (slope, curvature) = (slope - before, curvature + rows.work(&response.changes, &errors).0 - before);
        }
        let is_too_long = curvature.is_positive() && slope < curvature.half();
        if is_too_long {
            let excess = Q::ONE - (slope.max(Real::ZERO) / curvature).to_word();
            self.change_impulses(island, manifolds, |rows, response| {
                let back = response.changes.map(|change| -change.scale(excess));
                rows.impulses = from_fn(|row| rows.impulses[row] + back[row]);
                back
            });
        }
        is_too_long
    }

    /// By a trial impulse on each row.
    fn measure_mobility(&mut self, island: usize, slot: usize) {
        let (mut last, mut mobility) = ([Wide::ZERO; ROWS], [[Q::ZERO; ROWS]; ROWS]);
        let before = self.excess_after(island, slot, &last);
        for row in 0..self.scratch.contacts.rows[slot].len() {
            let trial = from_fn(|own| if own == row { Wide::ratio(1, 1) } else { Wide::ZERO });
            let after = self.excess_after(island, slot, &from_fn(|own| trial[own] - last[own]));
            (mobility[row], last) = (from_fn(|own| after[own].saturating_add(-before[own])), trial);
            mobility[row][row] = mobility[row][row].max(Q::ZERO);
        }
        self.excess_after(island, slot, &last.map(|impulse| -impulse));
        let contacts = &mut self.scratch.contacts;
        contacts.responses[contacts.rows[slot].response as usize].mobility = mobility;
        contacts.enter(slot, true);
    }

    /// Σ λ·(speed + bias), at the present u: J.
    fn work_of_impulses(&self, mut manifolds: Manifolds) -> Real {
        let (contacts, mut sum) = (&self.scratch.contacts, Real::ZERO);
        while let Some(slot) = manifolds.next_with(contacts.rows, Rows::SWEPT) {
            sum += contacts.rows[slot].work(&contacts.rows[slot].impulses, &self.present_excess(slot)).0;
        }
        sum
    }

    /// Adds to u what the impulses that `change` gives for each manifold do, and has the ties hold again.
    fn change_impulses(
        &mut self,
        island: usize,
        mut manifolds: Manifolds,
        change: impl Fn(&mut Rows, &mut Response) -> [Wide<SPEED>; ROWS],
    ) {
        let contacts = &mut self.scratch.contacts;
        while let Some(slot) = manifolds.next_with(contacts.rows, Rows::SWEPT) {
            let rows = &mut contacts.rows[slot];
            let response = &mut contacts.responses[rows.response as usize];
            let impulses = change(rows, response);
            response.add_motion(rows, &impulses, contacts.columns, self.scratch.coupling.u);
        }
        self.solve_equalities(island);
    }

    fn present_excess(&self, slot: usize) -> [Q<SPEED>; ROWS] {
        let (contacts, rows) = (&self.scratch.contacts, &self.scratch.contacts.rows[slot]);
        contacts.responses[rows.response as usize].excess::<ROWS>(rows, contacts.columns, self.scratch.coupling.u)
    }

    /// Adds what these impulses do to u, and gives the manifold's speeds and biases once the ties hold again.
    fn excess_after(&mut self, island: usize, slot: usize, impulses: &[Wide<SPEED>; ROWS]) -> [Q<SPEED>; ROWS] {
        let (contacts, own) = (&self.scratch.contacts, self.scratch.contacts.rows[slot].response as usize);
        contacts.responses[own].add_motion(&contacts.rows[slot], impulses, contacts.columns, self.scratch.coupling.u);
        self.solve_equalities(island);
        self.present_excess(slot)
    }

    /// One pass, in which each manifold finds the ties holding. Returns about the largest change that it made to a row's speed.
    pub(super) fn sweep_with_ties(&mut self, island: usize, mut manifolds: Manifolds) -> Q<SPEED> {
        let mut largest = Q::ZERO;
        while let Some(slot) = manifolds.next_with(self.scratch.contacts.rows, Rows::SWEPT) {
            self.solve_equalities(island);
            largest.0 |= self.scratch.contacts.sweep_one(slot, self.scratch.coupling.u).0;
        }
        largest
    }
}
