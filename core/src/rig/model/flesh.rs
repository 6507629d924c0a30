//! The records of pose drivers, bulges, groups of morphs and swaying chains.

use super::nodes::records;
use crate::geom::{Position, Rotation, V3};
use crate::num::Long;
use crate::rig::heap::Span;
use bytemuck::{Pod, Zeroable};

records! {
    pub struct PoseDriverRecord {
        pub bone: u32,
        /// Takes X to the axis of the twist.
        pub frame: Rotation,
        pub measures_swing: u32,
        pub measures_twist: u32,
        /// The first is rest.
        pub poses: Span,
    }

    pub struct DriverPose {
        /// rad: the twist, and the swing about the frame's Y and Z.
        pub point: Position,
        /// For each neighbour, the way to it over the square of its distance.
        pub bands: Span,
        pub terms: Span,
    }

    /// What is added to a scalar at a share of 1.
    pub struct Term {
        pub scalar: u32,
        pub factor: Long,
    }

    pub struct BulgeRecord {
        pub bone: u32,
        pub axis: u32,
        /// The origin and the insertion, each in the space of its bone.
        pub ends: [u32; 2],
        pub points: [Position; 2],
        /// At rest: the bone's rotation in the origin's axes, the line's direction and middle in the bone's space, and its
        /// length in the space of the bone's parent.
        pub rotation: Rotation,
        pub line: V3,
        pub middle: Position,
        pub length: Long,
        pub range: [Long; 2],
    }

    pub struct DialRecord {
        pub scalar: u32,
        pub is_binary: u32,
    }

    pub struct MorphGroupRecord {
        pub dial: DialRecord,
        pub terms: Span,
        pub blocked_by: Span,
        pub faded_by: Span,
    }

    pub struct SwayRecord {
        pub colliders: Span,
        pub chains: Span,
        /// Of all its chains.
        pub joints: u32,
    }

    pub struct SwayCollider {
        pub bone: u32,
        pub form: u32,
        /// Whether a chain of the same node moves it.
        pub sways: u32,
        /// In the bone's space. A plane's normal runs from the first to the second.
        pub ends: [Position; 2],
        pub radius: Long,
    }

    pub struct SwayChain {
        pub joints: Span,
        /// Indices of the node's colliders.
        pub colliders: Span,
        /// A bone, or none for the world.
        pub center: u32,
    }

    pub struct SwayJoint {
        pub bone: u32,
        /// The far end: a bone, and a point in its space.
        pub end: u32,
        pub point: Position,
        /// For one tick: the share of its move that it keeps, and the pushes of stiffness and gravity in m.
        pub keep: Long,
        pub push: Long,
        pub fall: Position,
        pub radius: Long,
    }
}

impl SwayCollider {
    pub const OUTSIDE: u32 = 0;
    pub const INSIDE: u32 = 1;
    pub const PLANE: u32 = 2;
}
