//! Definitions: what a rig is made of, before it is compiled.
//!
//! Start from a constructor, then assign fields. Compiling checks every range given here.

mod body;
mod character;
mod clip;
mod flesh;
mod joint;
mod kind;
mod limit;
mod machine;
mod material;
mod mesh;
mod model;
mod node;
mod output;
mod parameter;
mod ragdoll;
mod solids;
mod sway;

pub use body::{BodyDef, Geometry, Inertia, ShapeDef};
pub use character::{CharacterDef, FeetDef, GaitDef, GripDef, LimbDef, MoverDef, RecoveryDef, StrideDef};
pub use clip::{Blend, Channel, ClipDef, Interpolation, MaskDef, PlayDef, RootMotionDef, Tolerance, TrackDef};
#[doc(hidden)]
pub use flesh::{BonePoint, BulgeDef, DriverMeasure, DriverPoseDef, GroupDial, MorphGroupDef, PoseDriverDef};
pub use joint::{Anchor, DriveAxis, DriveDef, Drives, Frames, JointDef, Motion, Motions, Projection, Side, Target};
pub use kind::{KindDef, Pattern};
pub use limit::{LimitResponse, LinearLimit, SwingLimit, TwistLimit};
pub use machine::{StateDef, TransitionDef};
pub use material::{Combine, Material};
pub use mesh::{Influence, MeshDef, MorphDef, MorphTargetDef, SkinDef, Skinning, VertexDelta};
pub use model::{BoneDef, ModelDef};
pub use node::{
    Amount, ChainIkDef, ConstraintDef, Follow, IkLinkDef, LookAtDef, NodeDef, NodeKind, SocketDef, SpringChainDef,
    StretchBy, StretchDef, TwoBoneIkDef,
};
pub use output::OutputDef;
pub use parameter::{ControlDef, Coordinate, EulerOrder, Parameter, Signal, SliderDef};
pub use ragdoll::{BindingDef, MuscleDef};
pub use solids::{HullDef, TriangleMeshDef, Triangles};
#[doc(hidden)]
pub use sway::{SwayChainDef, SwayColliderDef, SwayDef, SwayJointDef, SwayShape};

use super::command::Command;
use super::id::{BodyId, JointId};
use crate::geom::Vec3;
use crate::num::Fx;

/// A whole rig. The world is right-handed, in metres, kilograms, seconds and radians.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RigDef<'a> {
    /// Default: empty.
    pub name: &'a str,
    /// Ticks per second, 1 to 10,000. Default 60.
    pub rate_hz: Fx,
    /// Solver steps per tick, 1 to 64, with 4 to 100,000 of them per second. Default 4.
    pub substeps: u32,
    /// m/s², each component within ±1,000. Default (0, −9.81, 0).
    pub gravity: Vec3,
    /// Default: linear in the angle.
    pub spring_law: SpringLaw,
    /// How long a run of this rig lasts unless told otherwise. Stepping ignores it. Default `None`.
    pub duration_ticks: Option<u32>,
    /// A body's [`BodyId`] is its place in this list.
    pub bodies: &'a [BodyDef<'a>],
    /// A joint's [`JointId`] is its place in this list.
    pub joints: &'a [JointDef<'a>],
    /// Default: none.
    pub rods: &'a [RodDef],
    /// Default: none.
    pub gears: &'a [GearDef],
    /// A hull's [`HullId`](crate::HullId) is its place in this list. Default: none.
    pub hulls: &'a [HullDef<'a>],
    /// A mesh's [`TriangleMeshId`](crate::TriangleMeshId) is its place in this list. Default: none.
    pub triangle_meshes: &'a [TriangleMeshDef<'a>],
    /// Height in m of a fixed plane that faces +Y. Default `None`: no ground.
    pub ground_height: Option<Fx>,
    /// The surface of the ground, and of every shape that has none of its own.
    pub material: Material,
    /// m/s, 0 to 250: no slower impact between shapes bounces. A world's setting holds for its instances. Default 0.5.
    pub bounce_threshold: Fx,
    /// Whether bodies that are connected by joints, however indirectly, collide with one another. The two bodies of one
    /// joint also need its `collide`. Default true.
    pub self_collision: bool,
    /// The most pairs of shapes that touch, or nearly do, at one time, up to 1,048,576. Past it, those with the widest gaps are
    /// dropped and [`Flags::CONTACTS_FULL`](crate::Flags::CONTACTS_FULL) is raised. 0 turns collision off. Default `None`: 8
    /// for each shape on a dynamic body, and 32 more. Every instance of every kind counts.
    pub contacts_max: Option<u32>,
    /// The most pairs of a sensor and a shape within it at one time, up to 1,048,576. Past it, no more enter and
    /// [`Flags::SENSORS_FULL`](crate::Flags::SENSORS_FULL) is raised. Default `None`: 4 for each shape, and 32 more.
    pub overlaps_max: Option<u32>,
    /// Whether [`Command::Mass`](crate::Command::Mass) and its like can change bodies. It is so in any case if a cue does that, if a
    /// character needs it, or if a kind's rig is so. Default false.
    pub is_changeable: bool,
    /// When an island that has come to rest stops being solved. Default `None`: never.
    pub sleep: Option<SleepDef>,
    /// Its skeleton, clips and meshes. A rig may have a model and no bodies. Default `None`.
    pub model: Option<ModelDef<'a>>,
    /// An output's [`OutputId`](crate::OutputId) is its place in this list. Default: none.
    pub outputs: &'a [OutputDef<'a>],
    /// What commands can spawn in it. Default: nothing.
    pub kinds: &'a [KindDef<'a>],
    /// Commands that the rig gives itself, in rising order of tick. Default: none.
    pub cues: &'a [Cue],
    /// Bytes that travel with the image and affect nothing, such as its editable text. Default: none.
    pub source: &'a [u8],
}

impl<'a> RigDef<'a> {
    /// A rig of these bodies and joints, with every setting at its default.
    pub const fn new(bodies: &'a [BodyDef<'a>], joints: &'a [JointDef<'a>]) -> Self {
        Self {
            name: "",
            rate_hz: Fx::lit("60"),
            substeps: 4,
            gravity: Vec3::lit("0", "-9.81", "0"),
            spring_law: SpringLaw::Linear,
            duration_ticks: None,
            bodies,
            joints,
            rods: &[],
            gears: &[],
            hulls: &[],
            triangle_meshes: &[],
            ground_height: None,
            material: Material::DEFAULT,
            bounce_threshold: Fx::lit("0.5"),
            self_collision: true,
            contacts_max: None,
            overlaps_max: None,
            is_changeable: false,
            sleep: None,
            model: None,
            outputs: &[],
            kinds: &[],
            cues: &[],
            source: &[],
        }
    }
}

/// An island sleeps once all its bodies have been this slow for this long. It wakes when something that moves comes within
/// a few millimetres or carries it, or when a command changes it. A world's setting holds for its instances.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SleepDef {
    /// m/s, up to 100.
    pub speed: Fx,
    /// rad/s, up to 100.
    pub spin: Fx,
    /// s, up to 1,000.
    pub seconds: Fx,
}

impl SleepDef {
    /// Under 1 cm/s and 0.05 rad/s for half a second.
    pub const DEFAULT: Self = Self { speed: Fx::lit("0.01"), spin: Fx::lit("0.05"), seconds: Fx::lit("0.5") };
}

/// How the torque of an angular drive grows with its error θ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SpringLaw {
    /// k·θ in every drive mode.
    #[default]
    Linear,
    /// As in PhysX and Unity: 2k·sin(θ/2) for twist, k·sin θ for swing and (k/4)·sin θ for slerp. Cone limits also
    /// push in the direction that PhysX's do.
    Physx,
}

/// A command that acts at the start of one tick, before that tick's input.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cue {
    /// The first step is tick 0.
    pub tick: u32,
    /// What happens.
    pub command: Command,
}

impl Cue {
    /// `command`, given at `tick`.
    pub const fn new(tick: u32, command: Command) -> Self {
        Self { tick, command }
    }
}

/// A massless rod with a ball joint at each end. It keeps two points at their starting distance.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RodDef {
    /// `None` is the world.
    pub bodies: [Option<BodyId>; 2],
    /// m, each in the space of its body.
    pub anchors: [Vec3; 2],
}

impl RodDef {
    /// A rod between `anchors` on `bodies`.
    pub const fn new(bodies: [Option<BodyId>; 2], anchors: [Vec3; 2]) -> Self {
        Self { bodies, anchors }
    }
}

/// Couples two joints, each a hinge or a slider along X: follower = ratio·leader + offset.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct GearDef {
    /// The joint that is followed. Force passes both ways.
    pub leader: JointId,
    /// The joint that follows.
    pub follower: JointId,
    /// Within ±1,000.
    pub ratio: Fx,
    /// rad or m of the follower. Default 0.
    pub offset: Fx,
}

impl GearDef {
    /// A gear with no offset.
    pub const fn new(leader: JointId, follower: JointId, ratio: Fx) -> Self {
        Self { leader, follower, ratio, offset: Fx::ZERO }
    }
}
