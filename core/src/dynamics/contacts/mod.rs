//! Contacts. Pairs are found once a tick, and their rows serve all its substeps. `docs/solver.md` has the reasons.
//!
//! A body's velocity is (z, v), where z is its spin in its own axes times its radii of gyration. Both are in m/s, and a loose
//! body's energy is m·(z² + v²)/2, so a row holds no mass. An impulse is in m/s too: N·s over the manifold's mass unit.
//!
//! ```text
//! λ   a row's impulse        r   its compliance        h   the substep        μ   the coefficient of friction
//!
//! speed = direction·(v_B − v_A) + arm_A·z_A + arm_B·z_B
//! a normal row:   speed + bias + r·λ ≥ 0,   λ ≥ 0,   and one of the two is 0
//! friction:       speed = 0,   or |λ| = μ·Σ normal λ and λ opposes the speed
//! ```

#![expect(clippy::needless_range_loop, reason = "a row is one index into several arrays")]

#[cfg(has_avx2_path)]
mod avx2;
mod backstop;
mod crowds;
mod cuts;
mod direct;
mod filter;
mod islands;
mod kernel;
mod lanes;
mod launch;
mod linkages;
mod manifolds;
mod movers;
mod parts;
mod pool;
mod rebounds;
mod response;
mod rolling;
mod rounds;
mod rows;
mod search;
mod stacks;
mod surfaces;
mod touching;
mod trace;
mod trees;

use super::{Dynamics, Island, Phase};
use crate::state::contacts::{Method, Mover, Rows};
use search::Search;

/// How often in a kick a body that has been struck may look for what it can now reach. Each time, one more body of a row
/// that is not yet touching passes the blow on.
const RETRIES_MAX: usize = 3;

/// Walks the manifolds of an island.
#[derive(Clone, Copy)]
struct Manifolds(u32);

impl Manifolds {
    /// The next that has all these flags.
    #[inline(always)]
    fn next_with(&mut self, rows: &[Rows], flags: u32) -> Option<usize> {
        loop {
            let (slot, own) = (self.0 as usize, rows.get(self.0 as usize)?);
            self.0 = own.next;
            if own.count != 0 && own.flags & flags == flags {
                return Some(slot);
            }
        }
    }

    #[inline(always)]
    fn next(&mut self, rows: &[Rows]) -> Option<usize> {
        self.next_with(rows, 0)
    }
}

impl Dynamics<'_> {
    /// A substep of a rig whose shapes can touch.
    #[inline(never)]
    pub(super) fn substep_with_contacts(&mut self) {
        let is_first = self.substep == 0;
        if is_first {
            self.list_movers();
            if self.has_solids() {
                self.list_loose_meshes();
            }
        }
        if is_first && self.scratch.coupling.launched {
            self.launch_movers();
        } else {
            self.drift_movers(is_first);
        }
        self.accelerate_movers();

        self.begin(Phase::Collision);
        if is_first {
            self.open_pool();
            self.update_contacts(Search::First);
        } else if self.replan_fast_movers() {
            self.update_contacts(Search::Again);
        }
        if self.scratch.contacts.used.may_roll {
            self.resist_rolling();
        }
        for retry in 0..=RETRIES_MAX {
            self.solve_unsolved();
            self.begin(Phase::Collision);
            if retry == RETRIES_MAX || !(self.replan_struck_movers() && self.update_contacts(Search::Further)) {
                break;
            }
        }
        self.end_kicks();

        self.begin(Phase::Collision);
        self.advance_manifolds();
        if self.is_last_substep() {
            self.close_pool();
        }
    }

    /// Leaves each mover's new velocity in `solved`. The state gets it only once no retry can follow.
    fn solve_unsolved(&mut self) {
        self.begin(Phase::Coupling);
        if self.scratch.contacts.used.may_rebound {
            self.rebound();
        }
        self.begin_loose_kicks();
        self.sweep_crowds();
        for head in 1..self.scratch.contacts.used.movers {
            let mover = &self.scratch.contacts.movers[head];
            if mover.head as usize != head || !mover.has(Mover::UNSOLVED) {
                continue;
            }
            match mover.method {
                Method::STACK => self.solve_stack(head),
                Method::TREES => self.solve_trees(head),
                _ => {}
            }
        }
        self.begin(Phase::Coupling);
        self.end_loose_solves();
    }

    fn solve_trees(&mut self, head: usize) {
        let (members, coupled) = self.gather_island_of(head);
        for member in 0..members {
            // A retry starts the kick afresh, and so does a loose body that has just met a tree.
            let body = self.member(member);
            if self.mover_of(body).has(Mover::KICKED | Mover::SKIMPED) {
                self.state.bodies[body].velocity = self.scratch.links[body].before;
                self.accelerate_body(body);
            }
        }
        let (island, halvings) = self.solve_kick(members, coupled);
        for member in 0..members {
            let body = self.member(member);
            let velocity = if halvings == 0 { self.solved_velocity(body) } else { self.state.bodies[body].velocity };
            self.scratch.contacts.set_solved(body, velocity);
        }
        let head = &mut self.scratch.contacts.movers[head];
        head.set(Mover::FORESEES_SPIN, island.foresees_spin);
        head.set(Mover::HAS_TURNING_LOADS, island.has_turning_loads);
        head.halvings = halvings as u8;
    }

    fn end_kicks(&mut self) {
        self.begin(Phase::Bodies);
        for place in 1..self.scratch.contacts.used.movers {
            let mover = &self.scratch.contacts.movers[place];
            if mover.method != Method::TREES {
                self.end_loose_kick(place);
            } else if mover.head as usize == place {
                let (foresees_spin, has_turning_loads, halvings) =
                    (mover.has(Mover::FORESEES_SPIN), mover.has(Mover::HAS_TURNING_LOADS), mover.halvings);
                let (members, coupled) = self.gather_island_of(place);
                self.finish_kick(Island { members, coupled, foresees_spin, has_turning_loads }, halvings.into());
            }
        }
    }
}
