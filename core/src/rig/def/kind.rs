//! What a world can hold many of.

use super::joint::JointDef;
use crate::rig::Rig;

/// A pool of instances that commands make and remove. A rig with kinds is a world: its own bodies and ground are the
/// scenery. Its image and its state have room for every instance, present or not.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct KindDef<'a> {
    /// What people call it.
    pub name: &'a str,
    /// What each instance is.
    pub pattern: Pattern<'a>,
    /// The most instances at one time, 1 to 65,536.
    pub capacity: u32,
}

/// What an instance is a copy of.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Pattern<'a> {
    /// A rig with the world's rate, substeps and spring law, and with no kinds and no planes. Its ground is left out,
    /// and it keeps its own gravity. What it fixes to the world, within 32 m of its origin, goes where it is spawned.
    Rig(&'a Rig<'a>),
    /// A joint for [`Command::Grab`](crate::Command::Grab), which gives its bodies and frames. It has no projection and
    /// no mass scales. In its instance it is joint 0.
    Joint(&'a JointDef<'a>),
}

impl<'a> KindDef<'a> {
    /// Up to `capacity` copies of a rig.
    pub const fn rig(name: &'a str, rig: &'a Rig<'a>, capacity: u32) -> Self {
        Self { name, pattern: Pattern::Rig(rig), capacity }
    }

    /// Up to `capacity` copies of a joint.
    pub const fn joint(name: &'a str, joint: &'a JointDef<'a>, capacity: u32) -> Self {
        Self { name, pattern: Pattern::Joint(joint), capacity }
    }
}
