//! Rigid bodies and joints. `docs/solver.md` gives the method; each file here gives its equations.

mod body;
mod commands;
mod drives;
mod emit;
mod factor;
mod frames;
mod inertia;
mod limits;
mod loads;
mod locks;
mod projection;
mod rows;
mod spring;
mod substitute;
mod turning;

pub use commands::{give_to_body, give_to_joint};
pub use frames::JointPose;

use crate::geom::Scaled;
use crate::num::{Packed, Q, Real};
use crate::rig::Rig;
use crate::rig::records::{NONE, Settings};
use crate::state::State;
use crate::state::records::JointState;
use crate::state::scratch::Scratch;
use bytemuck::Zeroable;
use core::ops::Range;

/// The share of geometric stiffness that outlives its cause by a substep: 7/8.
const STIFFENING_DECAY: Q = Q(7 << 27);

/// One rig's state and scratch, for the length of a tick.
pub struct Dynamics<'a> {
    pub rig: &'a Rig<'a>,
    pub state: State<'a>,
    pub scratch: Scratch<'a>,
}

impl Dynamics<'_> {
    /// Clears what belongs to one tick. Commands come after this.
    pub fn begin_tick(&mut self) {
        for link in self.scratch.links.iter_mut() {
            link.pushes = Zeroable::zeroed();
        }
        for joint in self.state.joints.all.iter_mut() {
            (joint.force, joint.torque) = (Scaled::ZERO, Scaled::ZERO);
            joint.set(JointState::JUST_BROKE, false);
        }
    }

    /// Drift, kick, drift. Between ticks, poses and velocities belong to the same instant.
    pub fn advance(&mut self) {
        let substeps = self.rig.settings.substeps;
        for substep in 0..substeps {
            self.drift(substep == 0);
            self.kick(substep + 1 == substeps);
        }
        self.drift(true);
        if self.rig.settings.flags & Settings::HAS_PROJECTION != 0 {
            self.project();
        }
    }

    /// Changes velocities only.
    fn kick(&mut self, ends_tick: bool) {
        self.accelerate();
        let (order, mut start) = (self.rig.order, 0);
        while start < order.len() {
            let is_root = |&rank: &usize| self.rig.bodies.at(self.body_at(rank)).parent == NONE;
            let end = (start + 1..order.len()).find(is_root).unwrap_or(order.len());
            self.kick_tree(start..end, ends_tick);
            start = end;
        }
    }

    #[inline(always)]
    fn body_at(&self, rank: usize) -> usize {
        *self.rig.order.at(rank) as usize
    }

    /// Solves a tree, and once more if the first solve shows that it guessed wrong. Never a third time.
    fn kick_tree(&mut self, tree: Range<usize>, ends_tick: bool) {
        tree.clone().for_each(|rank| self.emit_link(self.body_at(rank), false));
        if !self.solve(tree.clone(), ends_tick) {
            for rank in tree.clone() {
                let body = self.body_at(rank);
                self.raise_stiffening(body);
                if self.scratch.links[body].emitted.clearance.0 < 0 {
                    self.emit_link(body, true);
                }
            }
            self.solve(tree.clone(), ends_tick);
        }
        for rank in tree {
            let body = self.body_at(rank);
            self.apply_change(body);
            self.relax_stiffening(body);
            self.finish_joint(body);
        }
    }

    /// Finds each link's change of velocity and its load. Returns whether its guesses held.
    fn solve(&mut self, tree: Range<usize>, ends_tick: bool) -> bool {
        for rank in tree.clone() {
            let link = &mut self.scratch.links[*self.rig.order.at(rank) as usize];
            (link.first_child, link.stiffening_needed) = (NONE, Real::ZERO);
        }
        tree.clone().rev().for_each(|rank| self.factor(self.body_at(rank)));
        let mut held = true;
        for rank in tree.clone() {
            let body = self.body_at(rank);
            held &= self.substitute(body);
            self.find_load(body, ends_tick);
        }
        held && !tree.into_iter().any(|rank| self.is_too_light(self.body_at(rank)))
    }

    #[inline(always)]
    fn stiffening_needed(&self, body: usize) -> Real {
        self.scratch.links[body].stiffening_needed * self.rig.clock.step
    }

    /// Whether the loads call for more than 5/4 of the inertia that the body was solved with.
    #[inline(always)]
    fn is_too_light(&self, body: usize) -> bool {
        let present = self.state.bodies[body].stiffening.get().larger(self.rig.bodies.at(body).moments[1].get());
        self.stiffening_needed(body).exceeds(present.scale(Q(5 << 28)))
    }

    fn raise_stiffening(&mut self, body: usize) {
        let needed = self.stiffening_needed(body);
        let state = &mut self.state.bodies[body];
        state.stiffening = Packed::new(needed.larger(state.stiffening.get()));
    }

    #[inline(always)]
    fn relax_stiffening(&mut self, body: usize) {
        let needed = self.stiffening_needed(body);
        let state = &mut self.state.bodies[body];
        state.stiffening_before = state.stiffening;
        state.stiffening = Packed::new(needed.larger(state.stiffening.get().scale(STIFFENING_DECAY)));
    }
}
