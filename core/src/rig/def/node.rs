//! The nodes of a control rig.

use super::character::CharacterDef;
use super::flesh::{BulgeDef, MorphGroupDef, PoseDriverDef};
use super::parameter::{EulerOrder, Signal};
use super::sway::SwayDef;
use crate::geom::Vec3;
use crate::num::Fx;
use crate::rig::id::{BoneId, ClipId, SliderId};

/// One step of posing. Nodes run after the clips and in the order of what they depend on, whatever their order in the
/// list. Only those that change the same thing run as listed, and after any control on it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct NodeDef<'a> {
    /// What people call it.
    pub name: &'a str,
    /// What it does.
    pub kind: NodeKind<'a>,
    /// How much of its result counts. For IK this is the FK/IK blend. Default: all.
    pub weight: Amount,
}

impl<'a> NodeDef<'a> {
    /// A node at full weight.
    pub const fn new(name: &'a str, kind: NodeKind<'a>) -> Self {
        Self { name, kind, weight: Amount::ALL }
    }

    /// The same, faded in by a slider.
    pub const fn on_slider(self, slider: SliderId) -> Self {
        Self { weight: Amount::on_slider(slider), ..self }
    }
}

/// A share from 0 to 1, which a slider may turn down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Amount {
    /// 0 to 1.
    pub share: Fx,
    /// Multiplies the share by how far along its range it is. So a slider from 0 to 100 gives a percentage.
    pub slider: Option<SliderId>,
}

impl Amount {
    /// 1.
    pub const ALL: Self = Self::new(Fx::ONE);

    /// A fixed share.
    pub const fn new(share: Fx) -> Self {
        Self { share, slider: None }
    }

    /// From 0 at the slider's least to 1 at its most.
    pub const fn on_slider(slider: SliderId) -> Self {
        Self { share: Fx::ONE, slider: Some(slider) }
    }
}

/// What a node does.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum NodeKind<'a> {
    /// Adds the first signal, times this factor, to the second: a parameter. A joint's target is set to it instead.
    Wire(Signal, Fx, Signal),
    /// Sets a parameter, or a joint's target, to an expression. In it, `value` is what keys and commands gave.
    /// `docs/control-rig.md` has the language.
    Expression(Signal, &'a str),
    /// Driven keys: adds a clip's difference from the rest pose, with this signal in place of time. The clip's time 0
    /// is where the signal equals its `start`.
    DrivenKeys(Signal, ClipId),
    /// Bends an arm or a leg so that its end meets a target.
    TwoBoneIk(TwoBoneIkDef),
    /// Bends a longer chain within limits so that its tip meets a target.
    ChainIk(ChainIkDef<'a>),
    /// Points a bone at a target.
    LookAt(LookAtDef),
    /// Makes a bone follow others.
    Constraint(ConstraintDef<'a>),
    /// Lets commands move an item from one holder to another.
    Socket(SocketDef<'a>),
    /// Squashes or stretches a bone, and keeps its volume.
    Stretch(StretchDef),
    /// Lets a chain of bones trail and sway.
    Spring(SpringChainDef<'a>),
    /// Makes the model a character. There may be one. It runs round the other nodes, and its weight is not read.
    Character(&'a CharacterDef<'a>),
    /// Adds to parameters, such as corrective shapes, as a bone comes near to given poses.
    #[doc(hidden)]
    PoseDriver(PoseDriverDef<'a>),
    /// Lays a muscle between two bones, and thickens it as it shortens.
    #[doc(hidden)]
    Bulge(BulgeDef),
    /// Lets one slider move several morphs.
    #[doc(hidden)]
    MorphGroup(MorphGroupDef<'a>),
    /// Lets chains of bones move as the spring bones of VRM do.
    #[doc(hidden)]
    Sway(SwayDef<'a>),
}

/// Three bones, each somewhere below the last, and a target that is below none of them.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TwoBoneIkDef {
    /// Such as the thigh, the shin and the foot. The first two turn.
    pub bones: [BoneId; 3],
    /// The bone whose origin the third one's goes to.
    pub target: BoneId,
    /// The bone that the knee points towards. Default `None`: the limb swings the shortest way.
    pub pole: Option<BoneId>,
    /// The axis, in the second bone's own axes, about which a positive turn bends the limb. Default `None`: the way it
    /// is bent at rest or, if that is under 2°, the way that takes the knee towards the pole.
    pub hinge: Option<Vec3>,
    /// The last share of the limb's length over which it eases to straight, 0 to 0.5. It falls short of a target there,
    /// and is straight once the target is as far past its length. Default 0.
    pub softness: Fx,
    /// Whether the third bone turns with the target, from how the two stand at rest. Default true.
    pub turns_end: bool,
}

impl TwoBoneIkDef {
    /// A limb with no pole.
    pub const fn new(bones: [BoneId; 3], target: BoneId) -> Self {
        Self { bones, target, pole: None, hinge: None, softness: Fx::ZERO, turns_end: true }
    }
}

/// A chain that damped least squares bends, starting from the pose that it has.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ChainIkDef<'a> {
    /// The 1 to 16 bones that turn, each somewhere below the last.
    pub links: &'a [IkLinkDef],
    /// A bone below them all.
    pub tip: BoneId,
    /// The bone whose origin the tip's goes to.
    pub target: BoneId,
    /// The most passes that it makes, 1 to 64. Default 24.
    pub passes: u32,
}

impl<'a> ChainIkDef<'a> {
    /// The chain of these links.
    pub const fn new(links: &'a [IkLinkDef], tip: BoneId, target: BoneId) -> Self {
        Self { links, tip, target, passes: 24 }
    }
}

/// A bone of a chain, and how far it may turn from rest.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct IkLinkDef {
    /// The bone.
    pub bone: BoneId,
    /// rad: the least and the most about its X, Y and Z, within ±π. Equal ends lock an axis. Default: free.
    pub limits: [[Fx; 2]; 3],
    /// Default: XYZ.
    pub order: EulerOrder,
}

impl IkLinkDef {
    /// A link that turns freely.
    pub const fn new(bone: BoneId) -> Self {
        Self { bone, limits: [[Fx::lit("-3.1416"), Fx::lit("3.1416")]; 3], order: EulerOrder::Xyz }
    }
}

/// Eyes, a head or a turret.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LookAtDef {
    /// The bone that turns.
    pub bone: BoneId,
    /// The bone whose origin it looks at.
    pub target: BoneId,
    /// The way that it looks, in its own axes.
    pub aim: Vec3,
    /// An axis of its own that stays as near as it can to where it was, so that the bone pans and tilts without rolling.
    /// Default `None`: it turns the shortest way.
    pub up: Option<Vec3>,
    /// rad: the most that its aim turns, 0 to π. Default π.
    pub angle_max: Fx,
}

impl LookAtDef {
    /// Points `aim` at `target`.
    pub const fn new(bone: BoneId, target: BoneId, aim: Vec3) -> Self {
        Self { bone, target, aim, up: None, angle_max: Fx::PI }
    }
}

/// What a constraint copies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Follow {
    /// Where its targets are.
    Position,
    /// How they are turned.
    Orientation,
    /// Both, as if it were their child.
    Parent,
}

/// A bone that follows the weighted mean of others.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ConstraintDef<'a> {
    /// The bone that is moved.
    pub bone: BoneId,
    /// What it copies.
    pub follow: Follow,
    /// If the weights sum to less than 1, the bone keeps the rest of its own pose.
    pub targets: &'a [(BoneId, Amount)],
    /// Whether it keeps the offset from each target that it has at rest. Default false.
    pub keeps_offset: bool,
}

impl<'a> ConstraintDef<'a> {
    /// A constraint with no offset.
    pub const fn new(bone: BoneId, follow: Follow, targets: &'a [(BoneId, Amount)]) -> Self {
        Self { bone, follow, targets, keeps_offset: false }
    }
}

/// An item and the places where it can be worn. Once detached, it stays where it was in the world.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SocketDef<'a> {
    /// The item's bone, which takes its holder's place and rotation.
    pub item: BoneId,
    /// The bones that can hold it.
    pub holders: &'a [BoneId],
    /// The one that does at tick 0. Default `None`: it keeps its own pose until it is attached.
    pub holder: Option<BoneId>,
}

impl<'a> SocketDef<'a> {
    /// An item that starts loose.
    pub const fn new(item: BoneId, holders: &'a [BoneId]) -> Self {
        Self { item, holders, holder: None }
    }
}

/// What sets a bone's length.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum StretchBy {
    /// Its distance from this bone, as a share of that at rest.
    Reach(BoneId),
    /// 1 plus this signal times this factor.
    Signal(Signal, Fx),
}

/// Scales a bone by s along one axis and by 1/√s along the others. Its children are scaled with it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct StretchDef {
    /// The bone.
    pub bone: BoneId,
    /// Its long axis: 0, 1 or 2 for X, Y or Z.
    pub axis: u32,
    /// What sets s.
    pub by: StretchBy,
    /// The least and the most of s, from 0.01 to 100. Default 0.25 to 4.
    pub range: [Fx; 2],
}

impl StretchDef {
    /// A stretch along `axis`.
    pub const fn new(bone: BoneId, axis: u32, by: StretchBy) -> Self {
        Self { bone, axis, by, range: [Fx::lit("0.25"), Fx::lit("4")] }
    }
}

/// A tail, a lock of hair or a strip of cloth. It stays above the rig's ground, and pushes on no body.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SpringChainDef<'a> {
    /// Two or more, each somewhere below the last. All but the last turn.
    pub bones: &'a [BoneId],
    /// Hz: how fast each swings back to its animated direction, 0 to 1,000. Default 2.
    pub frequency: Fx,
    /// 1 settles it with no overshoot. Up to 100. Default 0.3.
    pub damping_ratio: Fx,
    /// 1/s: how still air slows it, up to 1,000. Default 0.5.
    pub drag: Fx,
    /// Multiplies the rig's gravity, within ±100. Default 1.
    pub gravity_scale: Fx,
    /// m: how far its joints keep from colliders and the ground. Default 0.
    pub radius: Fx,
    /// Capsules that it keeps out of: the bones at their ends, and a radius in m. Default: none.
    pub colliders: &'a [([BoneId; 2], Fx)],
}

impl<'a> SpringChainDef<'a> {
    /// A chain of these bones.
    pub const fn new(bones: &'a [BoneId]) -> Self {
        Self {
            bones,
            frequency: Fx::lit("2"),
            damping_ratio: Fx::lit("0.3"),
            drag: Fx::lit("0.5"),
            gravity_scale: Fx::ONE,
            radius: Fx::ZERO,
            colliders: &[],
        }
    }
}
