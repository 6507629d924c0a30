//! A model: a skeleton, with the clips that move it and the meshes that it deforms.

use super::clip::{ClipDef, MaskDef};
use super::mesh::{MeshDef, MorphDef, SkinDef};
use crate::geom::Transform;
use crate::rig::id::BoneId;

/// What a rig looks like and how it is animated. An id is a place in one of these lists. Lengths, scales and matrix
/// elements are within ±1,048,576.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ModelDef<'a> {
    /// Parents come before their children. There may be any number of roots.
    pub bones: &'a [BoneDef<'a>],
    /// The weights that blend shapes follow. Default: none.
    pub morphs: &'a [MorphDef<'a>],
    /// Default: none.
    pub skins: &'a [SkinDef<'a>],
    /// Default: none.
    pub meshes: &'a [MeshDef<'a>],
    /// Default: none.
    pub clips: &'a [ClipDef<'a>],
    /// Default: none.
    pub masks: &'a [MaskDef<'a>],
    /// How many clips can play at once, 1 to 256. Default 4.
    pub layers: u32,
}

impl<'a> ModelDef<'a> {
    /// A bare skeleton.
    pub const fn new(bones: &'a [BoneDef<'a>]) -> Self {
        Self { bones, morphs: &[], skins: &[], meshes: &[], clips: &[], masks: &[], layers: 4 }
    }
}

/// A node of the skeleton, whether or not a skin uses it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BoneDef<'a> {
    /// What people call it.
    pub name: &'a str,
    /// An earlier bone. `None` is model space.
    pub parent: Option<BoneId>,
    /// Where it is in its parent's space when no clip moves it. This need not be the bind pose.
    pub rest: Transform,
    /// The coarsest level of detail at which clips still move it. Default `None`: every level.
    pub level_max: Option<u32>,
}

impl<'a> BoneDef<'a> {
    /// A bone that moves at every level of detail.
    pub const fn new(name: &'a str, parent: Option<BoneId>, rest: Transform) -> Self {
        Self { name, parent, rest, level_max: None }
    }
}
