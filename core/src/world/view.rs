//! A state to read: the whole of a world's own parts, or one instance.

use super::instances::find;
use super::{RestoreError, Simulation};
use crate::rig::kinds::Part;
use crate::rig::records::NONE;
use crate::rig::{InstanceId, KindId, Place, Rig};
use crate::state::records::{JointState, SlotState};
use crate::state::{Event, Layout, record};
use core::fmt;

/// Reads one instance, or a rig's own parts, out of a state. Ids are those of the instance's own rig, and poses are in
/// the world. Reading changes nothing.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(super) world: &'a Rig<'a>,
    pub(super) state: &'a [u32],
    pub(super) part: Part,
}

impl<'a> View<'a> {
    /// A rig's own parts in a state that was saved, such as the last tick's.
    pub fn new(rig: &'a Rig<'a>, state: &'a [u32]) -> Result<Self, RestoreError> {
        RestoreError::check(rig.state_words(), state.len()).map(|()| Self { world: rig, state, part: rig.own_part() })
    }

    pub(super) fn layout(&self) -> Layout {
        Layout::new(&self.world.settings.counts)
    }

    fn slots(&self) -> &'a [SlotState] {
        let layout = self.layout();
        bytemuck::cast_slice(&self.state[layout.slots..layout.grabs])
    }

    /// Another instance in the same state. `None` if it has been removed, even if its slot is in use again.
    pub fn instance(&self, id: InstanceId) -> Option<Self> {
        find(self.world, self.slots(), id).map(|part| Self { part, ..*self })
    }

    fn every_slot(self) -> impl Iterator<Item = (Self, &'a SlotState)> {
        let (parts, slots) = (self.world.kinds().flat_map(|kind| self.world.parts(kind.0)), self.slots());
        parts.map(move |part| (Self { part, ..self }, &slots[part.slot as usize]))
    }

    /// Every instance in the same state, kind by kind.
    pub fn instances(&self) -> impl Iterator<Item = Self> + use<'a> {
        self.every_slot().filter(|(_, slot)| slot.is_present()).map(|(view, _)| view)
    }

    /// [`InstanceId::WORLD`] for a rig's own parts.
    pub fn id(&self) -> InstanceId {
        let slot = self.slots().get(self.part.slot as usize);
        slot.map_or(InstanceId::WORLD, |slot| InstanceId { slot: self.part.slot, generation: slot.generation })
    }

    /// `None` for a rig's own parts.
    pub fn kind(&self) -> Option<KindId> {
        (self.part.kind != NONE).then_some(KindId(self.part.kind))
    }

    /// The number that it was spawned with.
    pub fn tag(&self) -> u32 {
        self.slots().get(self.part.slot as usize).map_or(0, |slot| slot.tag)
    }

    /// The rig that it is of. `None` for a grab.
    pub fn rig(&self) -> Option<Rig<'a>> {
        self.kind().map_or(Some(*self.world), |kind| self.world.kind(kind))
    }

    /// The instance that a body or a joint of the whole world belongs to, and what it is there.
    pub(super) fn owner(&self, place: Place) -> (InstanceId, Place) {
        let (part, place) = self.world.owner(place);
        (Self { part, ..*self }.id(), place)
    }

    pub(super) fn events(self, tick: u32) -> impl Iterator<Item = Event> {
        let flagged = move |flag: u32| {
            self.every_slot().filter(move |(_, slot)| slot.flags & flag != 0).map(|(view, slot)| (view.id(), slot.tag))
        };
        let start = self.layout().joints;
        let just_broke = move |joint: &u32| {
            record(self.state, start, *joint).is_some_and(|state: &JointState| state.has(JointState::JUST_BROKE))
        };
        let broken = (0..self.world.settings.counts.joints).filter(just_broke).filter_map(move |joint| {
            let (instance, Place::Joint(joint)) = self.owner(Place::Joint(crate::JointId(joint))) else { return None };
            Some(Event::JointBroke { tick, instance, joint })
        });
        (flagged(SlotState::JUST_SPAWNED).map(move |(instance, tag)| Event::Spawned { tick, instance, tag }))
            .chain(broken)
            .chain(core::iter::once(self).chain(self.instances()).flat_map(move |view| view.clip_events(tick)))
            .chain(flagged(SlotState::JUST_REMOVED).map(move |(instance, tag)| Event::Removed { tick, instance, tag }))
    }
}

impl<'a> From<&'a Simulation<'_>> for View<'a> {
    fn from(simulation: &'a Simulation<'_>) -> Self {
        simulation.view()
    }
}

impl fmt::Debug for View<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "View({:?} in {:?})", self.id(), self.world)
    }
}
