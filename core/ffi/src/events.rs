//! What happened in the last step, and what lies along a line. Every quantity has 32 fraction bits.

use sinew_core::{Cast, Event, Fx, InstanceId, ShapeId};

use crate::buffer::{List, input};
use crate::simulation::{Live, SinewSimulation, with};
use crate::status::SinewStatus;
use crate::{SINEW_NONE, SinewVector};

/// What an event is, and what its `subject` and `other` then hold. Later versions may add more, so pass over any that is
/// unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum SinewEventType {
    /// `subject.index` is the joint.
    JointBroke = 1,
    /// They are the two shapes.
    ContactBegan = 2,
    /// They are the two shapes.
    ContactEnded = 3,
    /// `subject.index` is the layer, and `other.index` the clip.
    ClipEnded = 4,
    /// An instance was spawned, or a grab made. `subject.index` is its tag.
    Spawned = 5,
    /// An instance was removed, or a grab let go. `subject.index` is its tag.
    Removed = 6,
}

/// A shape, or some other part of an instance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct SinewPart {
    /// Whose it is.
    pub instance: u64,
    /// The body that a shape is on. `SINEW_NONE` for the ground, and for what is not a shape.
    pub body: u32,
    /// A shape's place in its body's list, or what the event's type says.
    pub index: u32,
}

/// Something that happened in a step. After a rollback it may be reported again, with the same tick.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct SinewEvent {
    /// A `SinewEventType`.
    pub what: u32,
    /// The step, counted from 0.
    pub tick: u32,
    /// What it happened to.
    pub subject: SinewPart,
    /// What else took part.
    pub other: SinewPart,
    /// m: where a contact began. This and the next two are 0 for other events.
    pub point: SinewVector,
    /// From `subject` to `other`, of unit length.
    pub normal: SinewVector,
    /// N·s on `other`.
    pub impulse: SinewVector,
}

/// A ray, or a sphere that moves along one.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct SinewCast {
    /// m.
    pub origin: SinewVector,
    /// Any length above 0.
    pub direction: SinewVector,
    /// m. 0 is a ray.
    pub radius: i64,
    /// m.
    pub distance_max: i64,
    /// Shapes on any of these layers are passed over, unless they are also on another. One bit for each of 32.
    pub layers_ignored: u64,
}

/// Where a cast meets a shape.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct SinewHit {
    /// What it met.
    pub shape: SinewPart,
    /// m that the cast moved.
    pub distance: i64,
    /// m.
    pub point: SinewVector,
    /// Out of the shape, of unit length.
    pub normal: SinewVector,
}

impl From<ShapeId> for SinewPart {
    fn from(shape: ShapeId) -> Self {
        let body = shape.body.map_or(SINEW_NONE, |body| body.index() as u32);
        Self { instance: shape.instance.to_bits(), body, index: shape.index }
    }
}

fn convert(event: Event) -> Option<SinewEvent> {
    let of = |what: SinewEventType, tick, [subject, other]: [SinewPart; 2]| SinewEvent {
        what: what as u32,
        tick,
        subject,
        other,
        ..SinewEvent::default()
    };
    let parts = |instance: InstanceId, indices: [u32; 2]| {
        indices.map(|index| SinewPart { instance: instance.to_bits(), body: SINEW_NONE, index })
    };
    Some(match event {
        Event::JointBroke { tick, instance, joint } => {
            of(SinewEventType::JointBroke, tick, parts(instance, [joint.index() as u32, SINEW_NONE]))
        }
        Event::ContactBegan { tick, contact } => SinewEvent {
            point: contact.point.into(),
            normal: contact.normal.into(),
            impulse: contact.impulse.into(),
            ..of(SinewEventType::ContactBegan, tick, contact.shapes.map(Into::into))
        },
        Event::ContactEnded { tick, shapes } => of(SinewEventType::ContactEnded, tick, shapes.map(Into::into)),
        Event::ClipEnded { tick, instance, layer, clip } => {
            of(SinewEventType::ClipEnded, tick, parts(instance, [layer, clip.index() as u32]))
        }
        Event::Spawned { tick, instance, tag } => of(SinewEventType::Spawned, tick, parts(instance, [tag, SINEW_NONE])),
        Event::Removed { tick, instance, tag } => of(SinewEventType::Removed, tick, parts(instance, [tag, SINEW_NONE])),
        _ => return None,
    })
}

/// Lists the events of the last step. They are part of the state, so loading a snapshot brings back its events.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_events(
    simulation: *mut SinewSimulation,
    out: *mut SinewEvent,
    capacity: u32,
    count: *mut u32,
) -> SinewStatus {
    unsafe {
        with(simulation, |live| List::new(out, capacity, count)?.fill(live.simulation.events().filter_map(convert)))
    }
}

/// Lists the first shape that a cast meets, or nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_cast(
    simulation: *mut SinewSimulation,
    cast: *const SinewCast,
    out: *mut SinewHit,
    capacity: u32,
    count: *mut u32,
) -> SinewStatus {
    let list = |live: &mut Live| {
        let given = unsafe { input(cast, 1) }?[0];
        let mut line = Cast::sphere(given.origin.into(), given.direction.into(), Fx::from_bits(given.radius));
        (line.distance_max, line.layers) = (Fx::from_bits(given.distance_max), !given.layers_ignored as u32);
        unsafe { List::new(out, capacity, count) }?.fill(live.simulation.cast(line).map(|hit| SinewHit {
            shape: hit.shape.into(),
            distance: hit.distance.to_bits(),
            point: hit.point.into(),
            normal: hit.normal.into(),
        }))
    };
    unsafe { with(simulation, list) }
}
