//! What can be wrong with a definition.

use crate::num::{Fx, Packed, Real};
use crate::rig::{ControlId, NodeId, Place};
use crate::state::Clamp;
use core::fmt;

/// Why a definition does not compile. Its text names the field and the fix; `place` says whose field it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CompileError {
    /// The part at fault.
    pub place: Place,
    /// The path to the field within that part, such as `mass` or `twist_limit.lower`.
    pub field: &'static str,
    /// What is wrong with it.
    pub problem: Problem,
}

/// What is wrong with a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Problem {
    /// A number, or one component of a vector, is outside its range.
    OutOfRange {
        /// The number.
        value: Real,
        /// The least that it may be.
        min: Real,
        /// The most that it may be.
        max: Real,
    },
    /// An axis or a quaternion is all zeros.
    Zero,
    /// An id or an index is past the end of its list.
    Missing,
    /// Both ends are the same.
    SameEnds,
    /// A dynamic body is to take its inertia from its shapes, and has none.
    NoShapes,
    /// A plane is on a dynamic body.
    MovingPlane,
    /// A triangle mesh is on a dynamic body.
    MovingMesh,
    /// A hull has no thickness, or a mesh no area.
    Flat,
    /// A gear names a joint that is neither a hinge nor a slider along X.
    NotGearable,
    /// Cues, keys, blend shapes or their vertices are not in rising order.
    OutOfOrder,
    /// A bone's parent, or the mesh that one replaces, does not come before it.
    NotEarlier,
    /// A list has the wrong number of items.
    Length {
        /// How many it has.
        found: usize,
        /// How many it must have.
        needed: usize,
    },
    /// Two parts name what only one may.
    Repeated,
    /// A control that stays put in the world is on a bone that has a parent.
    NotARoot,
    /// An output's table turns back or levels off.
    NotOneWay,
    /// An expression cannot be read.
    Syntax {
        /// The character at which it goes wrong, counting from 1.
        at: usize,
        /// What should have been there.
        expected: &'static str,
    },
    /// Controls and nodes wait for one another.
    Cycle(Cycle),
    /// A node is to set a signal that can only be read.
    ReadOnly,
    /// A bone of a chain is not below the one before it.
    NotAChain,
    /// A limb is straight at rest, and nothing says which way it bends.
    Straight,
    /// A pose of a pose driver is within 1° of another, in what the driver measures.
    SamePose {
        /// Its index.
        pose: usize,
        /// That of the other, or `None` for rest.
        other: Option<usize>,
    },
    /// A pose of a pose driver swings or twists by over 179°.
    HalfTurn {
        /// Its index.
        pose: usize,
    },
    /// No axis of a bulge's bone lies along its muscle.
    Askew,
    /// A transition joins states of two layers.
    OtherLayer,
    /// A muscle's joint has a body with no bone.
    Unbound,
    /// A kind's rig has another rate, count of substeps or spring law than its world.
    NotTheWorlds,
    /// A kind's rig holds a plane, or has kinds of its own.
    Scenery,
    /// A cue gives friction, damping or a speed limit to a joint whose definition has none of them.
    NoResistance,
    /// The body was defined as kinematic, or a joint holds it and it cannot be made so.
    Unchangeable,
    /// The buffer is smaller than [`RigDef::words_needed`](crate::RigDef::words_needed), or the image would pass 4 GB.
    NoRoom,
    /// The rig needs this Cargo feature of `sinew-core`, which is off.
    Feature(&'static str),
}

/// The members of a dependency cycle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cycle {
    /// Controls are numbered first.
    steps: [u16; 20],
    count: u16,
    controls: u16,
}

impl Cycle {
    /// The most controls and nodes that a model can have.
    pub(super) const STEPS_MAX: u32 = 1 << 14;

    pub(super) fn new(members: &[u32], controls: u32) -> Self {
        let steps = core::array::from_fn(|k| members.get(k).map_or(0, |&step| step as u16));
        Self { steps, count: members.len() as u16, controls: controls as u16 }
    }

    /// How many members it has.
    pub fn count(&self) -> usize {
        self.count.into()
    }

    /// The first 20 of them. Each waits for the next, and the last of all for the first.
    pub fn members(&self) -> impl Iterator<Item = Place> + '_ {
        self.steps.iter().take(self.count()).map(|&step| match step.checked_sub(self.controls) {
            Some(node) => Place::Node(NodeId(node.into())),
            None => Place::Control(ControlId(step.into())),
        })
    }
}

impl fmt::Display for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ", self.field)?;
        match self.problem {
            Problem::OutOfRange { value, min, max } if min == max => write!(f, "is {value}; here it must be {min}"),
            Problem::OutOfRange { value, min, max } if max == Fx::MAX.into() || max == Packed::NONE.get() => {
                write!(f, "is {value}; use a value of {} or more", Bound(min))
            }
            Problem::OutOfRange { value, min, max } => {
                write!(f, "is {value}; use a value from {} to {}", Bound(min), Bound(max))
            }
            Problem::Zero if self.field == "weight" => {
                f.write_str("is 0, where the mesh has its own shape; use another")
            }
            Problem::Zero => f.write_str("is all zeros; give it a direction"),
            Problem::Missing => f.write_str("names a part that the rig lacks; use one from its lists"),
            Problem::SameEnds => f.write_str("is the same at both ends; connect two different ones"),
            Problem::NoShapes => {
                f.write_str("cannot come from shapes, since the body has none; give it a shape or an inertia")
            }
            Problem::MovingPlane => {
                f.write_str("holds a plane, which has no end; make the body kinematic, or use a box")
            }
            Problem::MovingMesh => {
                f.write_str("holds a mesh, which has no inside; make the body kinematic, or use hulls")
            }
            Problem::Flat if matches!(self.place, Place::Hull(_)) => {
                f.write_str("lie in one plane, or within 0.01 mm of one; give the hull some thickness")
            }
            Problem::Flat => f.write_str("have no area; give at least one whose corners are not in a line"),
            Problem::NotGearable => f.write_str("is neither a hinge nor a slider along X; gear two joints that are"),
            Problem::OutOfOrder if matches!(self.place, Place::Cue(_)) => {
                f.write_str("is earlier than the cue before it; sort the cues by tick")
            }
            Problem::OutOfOrder => f.write_str("is out of order; sort the list so that it rises"),
            Problem::NotEarlier => f.write_str("does not come before it in the list; put that one first"),
            Problem::Length { found, needed } => write!(f, "has {found} items; give it {needed}"),
            Problem::Repeated => f.write_str("is already used by another of its kind; keep one of them"),
            Problem::NotARoot => f.write_str("is set, but the bone has a parent; make the bone a root"),
            Problem::NotOneWay => {
                f.write_str("turns back or levels off; make the signals rise, and the outputs all rise or all fall")
            }
            Problem::Syntax { at, expected } => write!(f, "goes wrong at character {at}; expected {expected}"),
            Problem::Cycle(_) => f.write_str("depends on its own result; take one link out of the cycle"),
            Problem::ReadOnly => f.write_str("can only be read; set a slider, a morph, a control or a joint's target"),
            Problem::NotAChain => f.write_str("are not a chain; list each bone after one of its ancestors"),
            Problem::Straight => f.write_str(
                "is not known, since the limb is straight at rest; give a hinge, or a pole off the limb's line",
            ),
            Problem::SamePose { pose, other: None } => {
                write!(f, "have number {pose} within 1 deg of rest, in what is measured; turn it farther")
            }
            Problem::SamePose { pose, other: Some(other) } => {
                write!(f, "have numbers {other} and {pose} within 1 deg, in what is measured; make them one")
            }
            Problem::HalfTurn { pose } => {
                write!(f, "have number {pose} half a turn from rest, which is the same either way; keep within 179 deg")
            }
            Problem::Askew => {
                f.write_str("has no axis within 2 deg of the line from the origin to the insertion; turn it onto that")
            }
            Problem::OtherLayer => f.write_str("is a state of another layer; join states of one layer"),
            Problem::Unbound => f.write_str("has a body that no bone is bound to; bind both of its bodies"),
            Problem::NotTheWorlds => f.write_str("differs from the world's; give the kind's rig the same"),
            Problem::Scenery => f.write_str("holds a plane or has kinds of its own; move those to the world"),
            Problem::Unchangeable => {
                write!(
                    f,
                    "cannot change this body, which is kinematic from the start or hangs from a joint; make it a loose dynamic body, or leave the change out"
                )
            }
            Problem::NoResistance => {
                f.write_str("is for a joint with no friction, damping or speed limit; give it a friction of 0")
            }
            Problem::NoRoom => f.write_str("does not fit; give a buffer of `words_needed` words, or split the rig"),
            Problem::Feature(feature) => write!(f, "needs the \"{feature}\" feature of sinew-core; turn that on"),
        }
    }
}

/// A small bound is a rounded fraction, whose last digits are noise. A large one is exact.
struct Bound(Real);

impl fmt::Display for Bound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.*}", if self.0.abs() < Real::from(1000) { 4 } else { 7 }, self.0)
    }
}

impl core::error::Error for CompileError {}

impl Place {
    pub(super) fn error(self, field: &'static str, problem: Problem) -> CompileError {
        CompileError { place: self, field, problem }
    }

    /// Runs `build`, and fails if it had to clamp a value.
    pub(super) fn checked<T>(
        self,
        build: impl FnOnce(&mut Clamp) -> Result<T, CompileError>,
    ) -> Result<T, CompileError> {
        let mut clamp = Clamp::default();
        let built = build(&mut clamp);
        match clamp.0 {
            Some(excess) => {
                let [min, max] = excess.range;
                Err(self.error(excess.field, Problem::OutOfRange { value: excess.value, min, max }))
            }
            None => built,
        }
    }
}
