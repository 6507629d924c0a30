//! How a model and a rig's bodies move one another.

use super::node::Amount;
use crate::rig::id::{BodyId, BoneId, JointId};

/// Ties a body to a bone, as the two stand at rest. A kinematic body is carried by its bone, and a dynamic one poses it.
/// Either starts where the first pose puts it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BindingDef {
    /// No other binding has it.
    pub body: BodyId,
    /// At most one dynamic body has it.
    pub bone: BoneId,
    /// How much of the bone's pose comes from the body, and not from the animation. Default: all.
    pub blend: Amount,
}

impl BindingDef {
    /// `body` on `bone`.
    pub const fn new(body: BodyId, bone: BoneId) -> Self {
        Self { body, bone, blend: Amount::ALL }
    }
}

/// Aims a joint's drives at the animated pose and its velocity. Each end of the joint is a bound body or the world.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MuscleDef {
    /// No other muscle has it.
    pub joint: JointId,
    /// From limp at 0 to the joint's own drives at 1. It multiplies their springs and caps, and its root their dampers.
    /// At 0, a joint that does not slide keeps 1/512 of any cap as dry friction, so a limp figure comes to rest.
    /// [`Command::Strength`](crate::Command::Strength) changes the share. Default: all.
    pub strength: Amount,
}

impl MuscleDef {
    /// A muscle at full strength.
    pub const fn new(joint: JointId) -> Self {
        Self { joint, strength: Amount::ALL }
    }
}
