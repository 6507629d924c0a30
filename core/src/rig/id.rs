//! Names for the parts of a rig.

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        pub struct $name(pub(crate) u32);

        impl $name {
            /// The one at this place in the definition's list, counting from 0.
            pub const fn new(index: u32) -> Self {
                Self(index)
            }

            /// Its place in the definition's list.
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

id! {
    /// One of a rig's bodies.
    BodyId
}
id! {
    /// One of a rig's joints.
    JointId
}

/// One of a rig's shapes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct ShapeId {
    /// `None` for the ground.
    pub body: Option<BodyId>,
    /// Its place in that body's list.
    pub index: u32,
}

/// A part of a rig, as an error or a report names it. A number is the part's place in its list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Place {
    /// The rig as a whole.
    Rig,
    /// A body.
    Body(BodyId),
    /// One of a body's shapes.
    Shape(BodyId, u32),
    /// A joint.
    Joint(JointId),
    /// A rod.
    Rod(u32),
    /// A gear.
    Gear(u32),
    /// A cue.
    Cue(u32),
}
