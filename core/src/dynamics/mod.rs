//! Rigid bodies and joints. `docs/solver.md` gives the method; each file here gives its equations.

mod body;
mod commands;
mod coupling;
mod drives;
mod emit;
mod factor;
mod fields;
mod frames;
mod freedom;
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
use crate::rig::features::HAS_CONTACTS;
use crate::rig::records::{NONE, Settings};
use crate::state::records::JointState;
use crate::state::scratch::{Emitted, Scratch};
use crate::state::{State, takes_part};
use bytemuck::Zeroable;

/// The share of geometric stiffness that outlives its cause by a substep: 7/8.
const STIFFENING_DECAY: Real = Real::from_parts(7, -3);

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
        if HAS_CONTACTS {
            self.begin_touching();
        }
        self.scratch.coupling.launched = self.state.progress.tick == 0;
    }

    /// Drift, kick, drift. Between ticks, poses and velocities belong to the same instant.
    pub fn substep(&mut self, substep: u32) {
        self.begin(Phase::Bodies);
        if HAS_CONTACTS && substep == 0 && self.scratch.coupling.launched && self.rig.settings.counts.contacts != 0 {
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
        if !(HAS_CONTACTS && counts.is_coupled()) {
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
        let coupled = coupled.filter(|_| HAS_CONTACTS);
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
                if self.scratch.links[body].emitted.clearance == Emitted::STALE {
                    self.emit_link(body, true);
                }
            }
        }
        coupled.inspect(|&island| self.load_ties(island));
        for member in 0..members {
            let body = self.member(member);
            self.apply_change(body);
            self.relax_stiffening(body);
            let link = &self.scratch.links[body];
            if link.joint != NONE {
                self.add_load(link.joint, link.scaled_load());
            }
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
        if let Some(island) = coupled.filter(|_| HAS_CONTACTS) {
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
        for member in 0..members {
            if self.weigh_stiffening(self.member(member)) {
                guess = guess.max(Guess::Wrong);
            }
        }
        guess
    }

    /// Takes what the loads call for to an inertia. Returns whether that is over 5/4 of what the body was solved with.
    #[inline(always)]
    fn weigh_stiffening(&mut self, body: usize) -> bool {
        let needed = &mut self.scratch.links[body].stiffening_needed;
        *needed = *needed * self.rig.clock.step;
        let present = self.state.bodies[body].stiffening.larger(self.rig.bodies.at(body).moments[1]).nonzero();
        needed.exceeds(present) && needed.exceeds(present.scale(Q(5 << 28)))
    }

    fn raise_stiffening(&mut self, body: usize) {
        let state = &mut self.state.bodies[body];
        state.stiffening = Packed::floor(self.scratch.links[body].stiffening_needed).larger(state.stiffening);
    }

    #[inline(always)]
    fn relax_stiffening(&mut self, body: usize) {
        let (state, needed) = (&mut self.state.bodies[body], Packed::floor(self.scratch.links[body].stiffening_needed));
        state.stiffening_before = core::mem::replace(&mut state.stiffening, needed);
        if state.stiffening_before.exceeds(needed) {
            state.stiffening = Packed::floor(state.stiffening_before.nonzero() * STIFFENING_DECAY).larger(needed);
        }
    }
}
