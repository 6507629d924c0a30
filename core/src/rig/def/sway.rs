//! Hair and clothes that move as the spring bones of VRM do.

use super::flesh::BonePoint;
use crate::geom::Vec3;
use crate::num::Fx;
use crate::rig::id::BoneId;

/// Chains of bones that share their colliders. They stay above the rig's ground, and push on no body.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SwayDef<'a> {
    /// They run as listed, so one that hangs from another comes after it. They have up to [`JOINTS_MAX`](Self::JOINTS_MAX) joints in all.
    pub chains: &'a [SwayChainDef<'a>],
    /// Up to [`COLLIDERS_MAX`](Self::COLLIDERS_MAX).
    pub colliders: &'a [SwayColliderDef],
}

impl<'a> SwayDef<'a> {
    /// The most joints of one node.
    pub const JOINTS_MAX: usize = 8192;
    /// The most colliders of one node.
    pub const COLLIDERS_MAX: usize = 1024;
    /// The bound on a radius, a stiffness and each part of a gravity.
    pub const RANGE: Fx = Fx::lit("1000");

    /// These chains, with the colliders that they name.
    pub const fn new(chains: &'a [SwayChainDef<'a>], colliders: &'a [SwayColliderDef]) -> Self {
        Self { chains, colliders }
    }
}

/// One lock of hair, or one strip of a skirt.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SwayChainDef<'a> {
    /// The bones that turn: one or more, each somewhere below the last.
    pub joints: &'a [SwayJointDef],
    /// The far end of the last joint, on that bone or on one below it.
    pub tip: BonePoint,
    /// The indices of the node's colliders that it meets, in that order. Default: none.
    pub colliders: &'a [u32],
    /// A bone whose own motion does not sway it. Default `None`: all motion through the world does.
    pub center: Option<BoneId>,
}

impl<'a> SwayChainDef<'a> {
    /// A chain that meets nothing.
    pub const fn new(joints: &'a [SwayJointDef], tip: BonePoint) -> Self {
        Self { joints, tip, colliders: &[], center: None }
    }
}

/// A bone of a chain. The numbers are VRM's, for 60 ticks a second, and are converted for the rig's rate.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SwayJointDef {
    /// The bone.
    pub bone: BoneId,
    /// m/s at which its far end is pushed along its animated direction, 0 or more. Default 1.
    pub stiffness: Fx,
    /// The share of its speed that it loses in 1/60 s, 0 to 1. Default 0.5.
    pub drag: Fx,
    /// m/s at which its far end is pushed, in world axes. Default zero.
    pub gravity: Vec3,
    /// m: how far its far end keeps from colliders and the ground. Default 0.
    pub radius: Fx,
}

impl SwayJointDef {
    /// With VRM's defaults.
    pub const fn new(bone: BoneId) -> Self {
        Self { bone, stiffness: Fx::ONE, drag: Fx::lit("0.5"), gravity: Vec3::ZERO, radius: Fx::ZERO }
    }
}

/// What a chain keeps out of, or within.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SwayColliderDef {
    /// One end of a capsule, or a point of a plane.
    pub at: BonePoint,
    /// Its other measures, in the axes of the same bone.
    pub shape: SwayShape,
}

impl SwayColliderDef {
    /// This shape at this point.
    pub const fn new(at: BonePoint, shape: SwayShape) -> Self {
        Self { at, shape }
    }
}

/// The shape of a collider. A capsule whose ends are the same is a sphere.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum SwayShape {
    /// The other end and the radius, in m, of a capsule that chains keep out of.
    Outside(Vec3, Fx),
    /// The same for one that they keep within.
    Inside(Vec3, Fx),
    /// The normal of a plane, on the side where they stay.
    Plane(Vec3),
}
