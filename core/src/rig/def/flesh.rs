//! Nodes that shape the skin: pose drivers, muscles that bulge, and groups of morphs.

use super::parameter::Parameter;
use crate::geom::{Quat, Vec3};
use crate::num::Fx;
use crate::rig::id::{BoneId, MorphId, SliderId};

/// A point that a bone carries.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BonePoint {
    /// The bone.
    pub bone: BoneId,
    /// m along the bone's own axes at rest, whatever their scale, within ±1,048,576.
    pub position: Vec3,
}

impl BonePoint {
    /// The point of `bone` at `position`.
    pub const fn new(bone: BoneId, position: Vec3) -> Self {
        Self { bone, position }
    }
}

/// What a pose driver compares.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DriverMeasure {
    /// The swing and the twist.
    #[default]
    Both,
    /// Where the bone points.
    Swing,
    /// How it has turned about its axis.
    Twist,
}

/// Gives each of a bone's poses a share: 1 at that pose, and 0 at rest and at the others. Past the last pose in any
/// direction the shares hold.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PoseDriverDef<'a> {
    /// The bone that is watched.
    pub bone: BoneId,
    /// The axis of its twist, in its own axes.
    pub axis: Vec3,
    /// Default: both.
    pub measure: DriverMeasure,
    /// 1 to [`POSES_MAX`](Self::POSES_MAX). In what is measured, they are 1° or more from rest and from each other, and
    /// within 179° of rest.
    pub poses: &'a [DriverPoseDef<'a>],
}

impl<'a> PoseDriverDef<'a> {
    /// The most poses of one driver.
    pub const POSES_MAX: usize = 31;

    /// A driver that measures swing and twist.
    pub const fn new(bone: BoneId, axis: Vec3, poses: &'a [DriverPoseDef<'a>]) -> Self {
        Self { bone, axis, measure: DriverMeasure::Both, poses }
    }
}

/// One pose of a pose driver.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct DriverPoseDef<'a> {
    /// The bone's turn from rest, in its own axes.
    pub turn: Quat,
    /// What the pose adds to each of these parameters when its share is 1.
    pub adds: &'a [(Parameter, Fx)],
}

impl<'a> DriverPoseDef<'a> {
    /// The pose at `turn`.
    pub const fn new(turn: Quat, adds: &'a [(Parameter, Fx)]) -> Self {
        Self { turn, adds }
    }
}

/// A muscle that keeps its volume. Its bone is laid from the origin to the insertion, and is scaled by s along that line and
/// by 1/√s across it, where s is the line's length as a share of that at rest. It rolls with the origin's bone.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BulgeDef {
    /// The bone that carries the muscle's skin. At rest one of its axes is within 2° of the line.
    pub bone: BoneId,
    /// The origin and the insertion. Neither is on that bone or below it.
    pub ends: [BonePoint; 2],
    /// The least and the most of s, from 0.01 to 100. Past them it stays midway between its ends. Default 0.25 to 4.
    pub range: [Fx; 2],
}

impl BulgeDef {
    /// The muscle from `origin` to `insertion`.
    pub const fn new(bone: BoneId, origin: BonePoint, insertion: BonePoint) -> Self {
        Self { bone, ends: [origin, insertion], range: [Fx::lit("0.25"), Fx::lit("4")] }
    }
}

/// A slider, read as a share from 0 to 1 of its range.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct GroupDial {
    /// The slider.
    pub slider: SliderId,
    /// Whether it reads 1 above a half, and 0 otherwise. Default false.
    pub is_binary: bool,
}

impl GroupDial {
    /// One that is not binary.
    pub const fn new(slider: SliderId) -> Self {
        Self { slider, is_binary: false }
    }
}

/// Morphs that one slider moves together, as a facial expression of VRM does.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MorphGroupDef<'a> {
    /// How much of it shows.
    pub dial: GroupDial,
    /// What it adds to each morph when all of it shows.
    pub morphs: &'a [(MorphId, Fx)],
    /// It is off while any of these is above 0. Default: none.
    pub blocked_by: &'a [GroupDial],
    /// It is multiplied by 1 less the sum of these, or is off if it is binary and that sum is above 0. Default: none.
    pub faded_by: &'a [GroupDial],
}

impl<'a> MorphGroupDef<'a> {
    /// A group that nothing overrides.
    pub const fn new(dial: GroupDial, morphs: &'a [(MorphId, Fx)]) -> Self {
        Self { dial, morphs, blocked_by: &[], faded_by: &[] }
    }
}
