//! Rigid bodies and joints. `docs/solver.md` is the map, with a glossary; each file here gives its method and equations.

mod active_set;
mod body;
mod changes;
mod commands;
mod cone;
mod contacts;
mod coupling;
mod curving;
mod drives;
mod efforts;
mod emit;
mod factor;
mod fields;
mod frames;
mod freedom;
mod gains;
mod governor;
mod grabs;
mod gyroscopic;
mod inertia;
mod limits;
mod loads;
mod locks;
mod phase;
mod projection;
mod resistance;
#[path = "../revision_1/dynamics/joints.rs"]
mod revision_1;
mod rows;
mod sensors;
#[cfg(feature = "alloc")]
mod share;
mod sleep;
mod solve;
mod split;
mod spring;
mod stiffening;
mod substitute;
mod turning;
mod walls;

pub use changes::change_body;
pub use commands::command_body;
pub use fields::Field;
pub use frames::JointPose;
pub use grabs::{grab_index, held_joint};
pub use phase::Phase;

use crate::geom::Scaled;
use crate::rig::Rig;
use crate::rig::features::{HAS_CONTACTS, HAS_REVISION_1};
use crate::rig::records::{Clock, NONE, Settings};
use crate::state::records::JointState;
use crate::state::scratch::Scratch;
use crate::state::{State, takes_part};
use bytemuck::Zeroable;
use split::Part;

/// One rig's state and scratch, for the length of a tick.
pub struct Dynamics<'a> {
    pub rig: &'a Rig<'a>,
    pub state: State<'a>,
    pub scratch: Scratch<'a>,
    pub observer: Option<&'a mut dyn FnMut(Phase)>,
    /// The substep that is being taken, the part of it that is being solved, and the clock of that part.
    substep: u32,
    part: Part,
    clock: Clock,
}

/// The bodies that are solved together. They are the first so many of the scratch's members.
#[derive(Clone, Copy)]
struct Island {
    members: usize,
    /// The body that names it, if it has ties or contacts.
    coupled: Option<usize>,
    /// Whether its solves [foresee](Dynamics::foresees_spin) how its bodies' spins will change.
    foresees_spin: bool,
    /// Whether its loads may turn by over 1/2 rad in a tick.
    has_turning_loads: bool,
}

impl Island {
    #[inline(always)]
    fn new(members: usize, coupled: Option<usize>) -> Self {
        Self { members, coupled, foresees_spin: false, has_turning_loads: false }
    }

    #[inline(always)]
    fn coupled(self) -> Option<usize> {
        self.coupled.filter(|_| HAS_CONTACTS)
    }
}

impl<'a> Dynamics<'a> {
    #[inline]
    pub fn new(rig: &'a Rig<'a>, state: State<'a>, scratch: Scratch<'a>) -> Self {
        Self { rig, state, scratch, observer: None, substep: 0, part: Part::WHOLE, clock: rig.clock }
    }
}

impl Dynamics<'_> {
    #[inline(always)]
    pub fn begin(&mut self, phase: Phase) {
        if let Some(observer) = &mut self.observer {
            observer(phase);
        }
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

    /// Drift, kick, drift: the leapfrog, or Störmer–Verlet, method. Between ticks, poses and velocities belong to the same instant.
    pub fn substep(&mut self, substep: u32) {
        self.begin(Phase::Bodies);
        self.substep = substep;
        if substep == 0 {
            self.forget_efforts();
        }
        if self.has_manifolds() {
            return self.substep_with_contacts();
        }
        if self.has_points() && substep == 0 && self.scratch.coupling.launched {
            self.launch();
        } else {
            self.drift(substep == 0);
        }
        self.kick();
    }

    pub fn end_tick(&mut self) {
        self.begin(Phase::Bodies);
        if self.has_manifolds() {
            self.drift_movers(true)
        } else {
            self.drift(true)
        }
        if self.rig.settings.flags & Settings::HAS_PROJECTION != 0 {
            self.project();
        }
        if self.can_sleep() {
            self.settle();
        }
    }

    /// Changes velocities only.
    fn kick(&mut self) {
        self.accelerate();
        let (counts, order) = (&self.rig.settings.counts, self.rig.order);
        if !(HAS_CONTACTS && counts.is_coupled()) {
            // Each tree is an island, and one run of the order.
            let mut members = 0;
            for rank in 0..order.len() {
                if !self.takes_part(*order.at(rank)) {
                    continue;
                }
                self.scratch.members[members] = *order.at(rank);
                members += 1;
                if order.get(rank as u32 + 1).is_none_or(|next| self.rig.bodies.at(*next as usize).parent == NONE) {
                    self.kick_island(core::mem::take(&mut members), None);
                }
            }
            return;
        }
        self.begin(Phase::Collision);
        if self.has_points() {
            self.find_contacts(true);
        }
        self.find_islands();
        for island in order.iter().map(|body| *body as usize) {
            let members = self.gather_island(island);
            if members != 0 {
                self.kick_island(members, self.is_coupled(island).then_some(island));
            }
        }
        if self.has_points() {
            self.begin(Phase::Collision);
            self.store_contacts();
        }
    }

    /// Whether the rig's shapes can touch.
    #[inline(always)]
    fn has_manifolds(&self) -> bool {
        HAS_CONTACTS && self.rig.settings.counts.manifolds != 0
    }

    /// The same for a rig of revision 1, which has a pool of points instead.
    #[inline(always)]
    fn has_points(&self) -> bool {
        HAS_CONTACTS && HAS_REVISION_1 && self.rig.settings.counts.contacts != 0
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

    #[inline(always)]
    fn is_last_substep(&self) -> bool {
        self.substep + 1 == self.rig.settings.substeps
    }

    /// An island that turns too fast for one kick, or that this kick would leave so, gets several.
    fn kick_island(&mut self, members: usize, coupled: Option<usize>) {
        if self.rig.is_revision_1() {
            return self.kick_island_of_revision_1(Island::new(members, coupled));
        }
        let (island, halvings) = self.solve_kick(members, coupled);
        self.finish_kick(island, halvings);
    }

    /// Solves it, unless it already turns too fast. Also gives how often its substep must be halved.
    #[inline(always)]
    fn solve_kick(&mut self, members: usize, coupled: Option<usize>) -> (Island, u32) {
        let mut island = Island::new(members, coupled);
        island.foresees_spin = self.scratch.members[..members]
            .iter()
            .any(|&body| self.foresees_spin(self.rig.bodies.at(body as usize).joint))
            || island.coupled().is_some_and(|island| self.has_ties(island));
        let mut halvings = 0;
        if !self.is_slow(island, false) {
            island.has_turning_loads = self.turns_faster(island, false, self.clock.turn_rate_of_a_tick);
            halvings = self.halvings_needed(island, false);
        }
        if halvings == 0 || self.halvings_for_a_whip(island).is_some() {
            self.solve_island(island);
            if halvings == 0 && !self.is_slow(island, true) {
                halvings = self.halvings_needed(island, true);
            }
            halvings = halvings.max(self.halvings_for_a_whip(island).unwrap_or(0));
        }
        (island, halvings)
    }

    #[inline(always)]
    fn finish_kick(&mut self, island: Island, halvings: u32) {
        if halvings == 0 { self.end_kick(island) } else { self.kick_in_parts(island, halvings) }
    }

    /// Gives the bodies what the last solve found, and keeps what the next kick and the tick's readings need.
    fn end_kick(&mut self, island: Island) {
        self.apply_solution(island);
        self.remember_changes(island);
        self.add_efforts(island);
    }

    /// Gives the bodies their changes of velocity, and the joints their loads.
    #[inline(never)]
    fn apply_solution(&mut self, island: Island) {
        let turns = island.has_turning_loads;
        if let Some(island) = island.coupled() {
            self.for_each_loop(island, |this, joint, load| this.add_load(joint, load, turns));
        }
        for member in 0..island.members {
            let body = self.member(member);
            self.apply_change(body, island.foresees_spin);
            self.relax_stiffening(body);
            let link = &self.scratch.links[body];
            if link.joint != NONE {
                self.add_load(link.joint, link.scaled_load(), turns);
            }
        }
    }
}
