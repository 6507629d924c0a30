//! The rounds of one solve of a stack or of trees: sweeps, and direct solves between them where the rows are hard.

use super::Manifolds;
use super::direct::Effort;
use super::response::TOLERANCE;
use crate::dynamics::Dynamics;
use crate::num::{Q, SPEED};
use crate::state::Flags;
use crate::state::contacts::{Mover, Rows};

/// Sweeps before the first direct solve. Between them they find which rows push and stick.
const PLAIN_ROUNDS: usize = 2;

/// How hard an island is worked. None of these is derived. `tests/physics/stacks.rs` and `ragdolls.rs` check them.
struct Plan {
    rounds: usize,
    /// It is solved once a sweep changes no speed by this, and 2^−`settled` of the first sweep's largest change.
    tolerance: Q<SPEED>,
    settled: u32,
    direct: Option<Effort>,
}

/// Soft rows damp what is left, so 2 mm/s will do.
const SOFT: Plan = Plan { rounds: 3, tolerance: Q::power_of_two(-9), settled: 5, direct: None };
const QUICK: Plan = Plan { rounds: 3, tolerance: TOLERANCE, settled: 5, direct: Some(Effort::new(4, 1)) };
const THOROUGH: Plan = Plan { rounds: 6, tolerance: TOLERANCE, settled: 8, direct: Some(Effort::new(8, 4)) };

impl Dynamics<'_> {
    /// Takes into the sweeps each manifold that could act, with its y from `trace` if it has none. Returns whether any had.
    pub(super) fn enter_manifolds(
        &mut self,
        mut manifolds: Manifolds,
        worst: Q<SPEED>,
        trace: fn(&mut Self, usize) -> Option<()>,
    ) -> bool {
        let mut has_old = false;
        self.scratch.contacts.used.hardness = self.mover_of(self.member(0)).hardness;
        while let Some(slot) = manifolds.next(self.scratch.contacts.rows) {
            let rows = &self.scratch.contacts.rows[slot];
            let mut is_swept = rows.could_act(worst);
            has_old |= is_swept && rows.has(Rows::TRACED);
            if is_swept && !rows.has(Rows::TRACED) && trace(self, slot).is_none() {
                self.state.progress.flags |= Flags::CONTACTS_FULL;
                is_swept = false;
            }
            self.scratch.contacts.enter(slot, is_swept);
        }
        has_old
    }

    /// With the ties of `tied`, if it is given.
    pub(super) fn sweep_island(&mut self, head: usize, members: usize, manifolds: Manifolds, tied: Option<usize>) {
        let machine = tied.filter(|&island| self.is_tied_machine(island, members));
        let Plan { rounds, mut tolerance, settled, mut direct } = match &self.scratch.contacts.movers[head] {
            mover if !mover.has(Mover::DIRECT) => SOFT,
            mover if mover.has(Mover::THOROUGH) => THOROUGH,
            _ => QUICK,
        };
        for round in 0..rounds {
            if let Some(effort) = direct.as_mut().filter(|_| round >= PLAIN_ROUNDS) {
                let ties = machine.map_or(0, |island| self.count_equalities(island));
                let is_whole = self.solve_directly(head, members, manifolds, ties, *effort);
                tied.inspect(|&island| self.solve_equalities(island));
                let is_shortened = is_whole && machine.is_some_and(|island| self.shorten_step(island, manifolds));
                effort.is_damped |= !is_whole || is_shortened;
            }
            let ties_changed = tied.is_some_and(|island| self.relax_ties(island));
            let largest = match machine {
                Some(island) => self.sweep_with_ties(island, manifolds),
                None => self.scratch.contacts.sweep(manifolds, self.scratch.coupling.u),
            };
            tied.inspect(|&island| self.solve_equalities(island));
            if round == 0 {
                tolerance += largest.lower(settled);
            }
            if largest < tolerance && !ties_changed {
                return;
            }
        }
    }
}
