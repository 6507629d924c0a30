//! The records of a control rig, its state machines and its ties to bodies.

use super::records::{Placement, SignalRecord};
use crate::geom::{Position, Rotation, V3};
use crate::num::{ANGLE, Long, Q};
use crate::rig::heap::Span;
use bytemuck::{Pod, Zeroable};

macro_rules! records {
    ($($item:item)*) => {$(
        #[derive(Clone, Copy, Pod, Zeroable)]
        #[repr(C)]
        $item
    )*};
}

pub(super) use records;

records! {
    /// The lists of a model's control rig.
    pub struct GraphRecord {
        pub nodes: Span,
        /// The controls and nodes in the order that they run. The controls are numbered first.
        pub order: Span,
        /// How many of those run before the bodies move.
        pub early: u32,
        /// What the nodes keep in the state.
        pub memory_words: u32,
        pub triggers: u32,
        pub states: Span,
        pub transitions: Span,
        /// In rising order of bone, and of joint.
        pub bindings: Span,
        pub muscles: Span,
    }

    pub struct AmountRecord {
        pub share: Q,
        /// A scalar, or none.
        pub slider: u32,
    }

    pub struct NodeRecord {
        pub kind: u32,
        pub weight: AmountRecord,
        /// The offset of its kind's record in the heap, and of its words among the nodes' memory.
        pub detail: u32,
        pub memory: u32,
    }

    /// A wire is one too.
    pub struct ExpressionRecord {
        pub to: SignalRecord,
        pub program: Span,
    }

    pub struct DrivenKeysRecord {
        pub driver: SignalRecord,
        pub clip: u32,
    }

    pub struct TwoBoneRecord {
        pub bones: [u32; 3],
        pub target: u32,
        pub pole: u32,
        pub hinge: V3,
        pub softness: Q,
        pub turns_end: u32,
        /// The end's rotation in the target's axes.
        pub offset: Rotation,
        /// What a switch sets, or none: the controls of the three bones, of the target and of the pole.
        pub controls: [u32; 5],
    }

    pub struct ChainRecord {
        pub links: Span,
        pub tip: u32,
        pub target: u32,
        pub passes: u32,
        /// The target's control, or none.
        pub handle: u32,
    }

    pub struct LinkRecord {
        pub bone: u32,
        pub control: u32,
        pub order: u32,
        /// rad.
        pub limits: [[Q<28>; 2]; 3],
    }

    pub struct LookAtRecord {
        pub bone: u32,
        pub target: u32,
        /// `up` may be zero.
        pub aim: V3,
        pub up: V3,
        /// rad.
        pub angle_max: Q<ANGLE>,
    }

    pub struct ConstraintRecord {
        pub bone: u32,
        pub moves: u32,
        pub turns: u32,
        pub targets: Span,
    }

    pub struct ConstraintTarget {
        pub bone: u32,
        pub weight: AmountRecord,
        /// In the target's space. For a constraint that only moves, in model axes.
        pub offset: Placement,
    }

    pub struct SocketRecord {
        pub item: u32,
        pub holders: Span,
        pub holder: u32,
    }

    pub struct StretchRecord {
        pub bone: u32,
        pub axis: u32,
        /// With a bone, s is `factor` times the distance to it. With none, it is 1 + `factor`·`signal`.
        pub reach: u32,
        pub signal: SignalRecord,
        pub factor: Long,
        pub range: [Long; 2],
    }

    /// With h a tick: h²ω², 2hζω, h·drag, and h²g in m.
    pub struct SpringRecord {
        pub bones: Span,
        pub colliders: Span,
        pub stiffness: Long,
        pub damping: Long,
        pub drag: Long,
        pub fall: Position,
        pub radius: Long,
    }

    pub struct ColliderRecord {
        pub bones: [u32; 2],
        pub radius: Long,
    }

    pub struct StateRecord {
        pub layer: u32,
        /// The offset of its playback.
        pub playback: u32,
    }

    pub struct TransitionRecord {
        pub from: u32,
        pub to: u32,
        /// Empty if it always holds.
        pub when: Span,
        pub trigger: u32,
        pub at_end: u32,
        /// s.
        pub fade: Long,
    }

    pub struct BindingRecord {
        pub body: u32,
        pub bone: u32,
        pub blend: AmountRecord,
        /// The body in the bone's space, without its scale.
        pub offset: Placement,
    }

    pub struct MuscleRecord {
        pub joint: u32,
        /// The bindings of A and B, or none for the world.
        pub bindings: [u32; 2],
        pub strength: AmountRecord,
    }
}

impl NodeRecord {
    pub const EXPRESSION: u32 = 0;
    pub const DRIVEN_KEYS: u32 = 1;
    pub const TWO_BONE_IK: u32 = 2;
    pub const CHAIN_IK: u32 = 3;
    pub const LOOK_AT: u32 = 4;
    pub const CONSTRAINT: u32 = 5;
    pub const SOCKET: u32 = 6;
    pub const STRETCH: u32 = 7;
    pub const SPRING: u32 = 8;
    pub const CHARACTER: u32 = 9;
    pub const POSE_DRIVER: u32 = 10;
    pub const BULGE: u32 = 11;
    pub const MORPH_GROUP: u32 = 12;
    pub const SWAY: u32 = 13;
}

impl ChainRecord {
    pub const LINKS_MAX: usize = 16;
    pub const PASSES_MAX: u32 = 64;
}

impl GraphRecord {
    pub const TRIGGERS_MAX: u32 = 64;
}
