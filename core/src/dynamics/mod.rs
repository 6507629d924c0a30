//! Rigid bodies and joints. `docs/solver.md` gives the method; each file here gives its equations.

mod body;
mod commands;
mod coupling;
mod drives;
mod emit;
mod factor;
mod fields;
mod frames;
mod grabs;
mod inertia;
mod limits;
mod loads;
mod locks;
mod phase;
mod projection;
mod rows;
#[cfg(feature = "alloc")]
mod share;
mod sleep;
mod spring;
mod substitute;
mod turning;

pub use commands::{give_to_body, give_to_joint};
pub use fields::Field;
pub use frames::JointPose;
pub use grabs::{grab_index, held_joint};
pub use phase::Phase;

use crate::geom::Scaled;
use crate::num::{Packed, Q, Real};
use crate::rig::Rig;
use crate::rig::records::{NONE, Settings};
use crate::state::records::JointState;
use crate::state::scratch::Scratch;
use crate::state::{State, takes_part};
use bytemuck::Zeroable;

/// The share of geometric stiffness that outlives its cause by a substep: 7/8.
const STIFFENING_DECAY: Q = Q(7 << 27);

const SOLVES_MAX: usize = 4;

/// How a solve's guesses about limits, caps and geometric stiffness turned out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Guess {
    Right,
    Wrong,
    /// A hard limit that was taken to be off would be passed by a visible amount, or a cap twice over.
    Overrun,
}

/// One rig's state and scratch, for the length of a tick.
pub struct Dynamics<'a> {
    pub rig: &'a Rig<'a>,
    pub state: State<'a>,
    pub scratch: Scratch<'a>,
    pub observer: Option<&'a mut dyn FnMut(Phase)>,
}

impl Dynamics<'_> {
    #[inline(always)]
    pub fn begin(&mut self, phase: Phase) {
        self.observer.iter_mut().for_each(|observer| observer(phase));
    }

    /// Clears what belongs to one tick. Commands come after this.
    pub fn begin_tick(&mut self) {
        for link in self.scratch.links.iter_mut() {
            link.pushes = Zeroable::zeroed();
        }
        for joint in self.state.joints.all.iter_mut() {
            (joint.force, joint.torque) = (Scaled::ZERO, Scaled::ZERO);
            joint.set(JointState::JUST_BROKE, false);
        }
        self.begin_touching();
        self.scratch.coupling.launched = self.state.progress.tick == 0;
    }

    /// Drift, kick, drift. Between ticks, poses and velocities belong to the same instant.
    pub fn substep(&mut self, substep: u32) {
        self.begin(Phase::Bodies);
        if substep == 0 && self.scratch.coupling.launched && self.rig.settings.counts.contacts != 0 {
            self.launch();
        } else {
            self.drift(substep == 0);
        }
        self.kick(substep + 1 == self.rig.settings.substeps);
    }

    pub fn end_tick(&mut self) {
        self.begin(Phase::Bodies);
        self.drift(true);
        if self.rig.settings.flags & Settings::HAS_PROJECTION != 0 {
            self.project();
        }
        if self.can_sleep() {
            self.settle();
        }
    }

    /// Changes velocities only.
    fn kick(&mut self, ends_tick: bool) {
        self.accelerate();
        let (counts, order) = (&self.rig.settings.counts, self.rig.order);
        if !counts.is_coupled() {
            // Each tree is an island, and one run of the order.
            let mut members = 0;
            for rank in 0..order.len() {
                if !self.takes_part(*order.at(rank)) {
                    continue;
                }
                (self.scratch.members[members], members) = (*order.at(rank), members + 1);
                if order.get(rank as u32 + 1).is_none_or(|next| self.rig.bodies.at(*next as usize).parent == NONE) {
                    self.kick_island(None, core::mem::take(&mut members), ends_tick);
                }
            }
            return;
        }
        self.begin(Phase::Collision);
        if counts.contacts != 0 {
            self.find_contacts(true);
        }
        self.find_islands();
        for island in order.iter().map(|body| *body as usize) {
            let members = self.gather_island(island);
            if members != 0 {
                self.kick_island(self.is_coupled(island).then_some(island), members, ends_tick);
            }
        }
        self.begin(Phase::Collision);
        self.store_contacts();
    }

    /// The world itself always does.
    #[inline(always)]
    fn takes_part(&self, body: u32) -> bool {
        takes_part(self.state.activity, body as usize)
    }

    #[inline(always)]
    fn member(&self, index: usize) -> usize {
        self.scratch.members[index] as usize
    }

    /// Solves the members, and once more if that shows a wrong guess. Only an overrun is worth further solves.
    /// `coupled` names their island if it has ties or contacts.
    fn kick_island(&mut self, coupled: Option<usize>, members: usize, ends_tick: bool) {
        self.begin(Phase::Joints);
        (0..members).for_each(|member| self.emit_link(self.member(member), false));
        coupled.inspect(|&island| self.emit_ties(island));
        for solve in 1..=SOLVES_MAX {
            let guess = self.solve(coupled, members, ends_tick);
            if solve == SOLVES_MAX || guess < if solve == 1 { Guess::Wrong } else { Guess::Overrun } {
                break;
            }
            for member in 0..members {
                let body = self.member(member);
                self.raise_stiffening(body);
                if self.scratch.links[body].emitted.clearance.0 < 0 {
                    self.emit_link(body, true);
                }
            }
        }
        coupled.inspect(|&island| self.load_ties(island));
        for member in 0..members {
            let body = self.member(member);
            self.apply_change(body);
            self.relax_stiffening(body);
            self.add_load(self.scratch.links[body].joint, self.scratch.links[body].load);
        }
    }

    /// Finds each link's change of velocity and its load.
    fn solve(&mut self, coupled: Option<usize>, members: usize, ends_tick: bool) -> Guess {
        self.begin(Phase::Trees);
        for &body in &self.scratch.members[..members] {
            let link = &mut self.scratch.links[body as usize];
            (link.first_child, link.stiffening_needed) = (NONE, Real::ZERO);
            if let Some(memory) = self.state.coupled.get_mut(body as usize).filter(|_| coupled.is_none()) {
                memory.pressure = [Scaled::ZERO; 2];
            }
        }
        (0..members).rev().for_each(|member| self.factor(self.member(member)));
        if let Some(island) = coupled {
            (0..members).for_each(|member| _ = self.substitute(self.member(member), false));
            self.begin(Phase::Coupling);
            self.couple(island, members);
            self.begin(Phase::Trees);
        }
        let mut guess = Guess::Right;
        for member in 0..members {
            let body = self.member(member);
            guess = guess.max(self.substitute(body, true)).max(self.find_load(body, ends_tick));
        }
        let is_too_light = |member| self.is_too_light(self.member(member));
        if guess == Guess::Right && (0..members).any(is_too_light) { Guess::Wrong } else { guess }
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
