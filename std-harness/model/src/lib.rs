//! A skeleton with its meshes and clips, in floats, whichever kind of file it came from.
//!
//! ```text
//! glTF, FBX, BVH -> Model -> metres, Y up -> clips of other files -> fold scales -> definitions
//!                                                                 -> .glb, .fbx, .bvh
//! ```

#![allow(missing_docs, reason = "only `sinew-harness` is for other programs to use")]

mod bind;
mod bound;
mod check;
mod clip;
mod compress;
mod deform;
mod departure;
mod donor;
mod fold;
mod follow;
pub mod humanoid;
mod input;
mod lower;
mod materials;
mod mesh;
mod mirror;
mod nearest;
pub mod number;
mod outfit;
mod posing;
mod refit;
mod retime;
mod sheet;
mod size;
mod skinning;
mod space;
mod strip;

use std::collections::BTreeSet;

use glam::{DAffine3, DMat3, DQuat, DVec3};

pub use bound::Bound;
pub use clip::{Channel, Clip, Interpolation, Track};
pub use compress::{Compression, Parameters};
pub use departure::Departure;
pub use donor::Retargeting;
pub use follow::{euler_near, follow};
pub use input::error::{Error, suggest};
pub use input::notes::Notes;
pub use input::{limits, names, room};
pub use materials::{Image, ImageSource, Materials};
pub use mesh::{Attribute, Binding, BlendShape, Influence, Mesh, Offset, ShapeTarget, Skin, Surface};
pub use mirror::Mirror;
pub use nearest::{Crossing, Foot, Nearest, along_segment};
pub use posing::nearest_axis;
pub use sheet::{Sheet, better_normals, extent, is_degenerate, joined};
pub use space::{Space, Up};

#[derive(Clone, Default)]
pub struct Model {
    /// Every node, in the order of the file, so a child may come before its parent.
    pub bones: Vec<Bone>,
    pub meshes: Vec<Mesh>,
    pub morphs: Vec<Morph>,
    pub clips: Vec<Clip>,
    /// A VRM's own name for each humanoid bone, such as `leftUpperArm`, with the bone's index.
    pub humanoid: Vec<(String, usize)>,
    /// For each file of clips, the index of the first clip that it gave.
    pub first_clips: Vec<usize>,
    /// The file's own unit and up axis.
    pub space: Space,
    /// Kept for export, as glTF has them.
    pub materials: Option<Materials>,
}

#[derive(Clone, Debug)]
pub struct Bone {
    pub name: String,
    pub parent: Option<usize>,
    /// The stored pose, in the parent's space.
    pub rest: Local,
}

/// A weight that clips can animate and blend shapes follow.
#[derive(Clone, Debug)]
pub struct Morph {
    pub name: String,
    pub rest: f64,
}

/// Scales, then turns, then moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Local {
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
}

impl Local {
    pub const IDENTITY: Self = Self { translation: DVec3::ZERO, rotation: DQuat::IDENTITY, scale: DVec3::ONE };

    /// Leaves out any shear. A mirror becomes a negative scale on X, and a flattened axis a scale of 0.
    pub fn from_matrix(matrix: DAffine3) -> Self {
        let axes = [0, 1, 2].map(|axis| matrix.matrix3.col(axis));
        let mut scale = DVec3::from(axes.map(DVec3::length));
        let [mut x, y, z] = axes.map(DVec3::normalize_or_zero);
        if x.cross(y).dot(z) < 0.0 {
            (x, scale.x) = (-x, -scale.x);
        }
        let x = x.try_normalize().or(y.cross(z).try_normalize());
        let x = x.unwrap_or_else(|| (y + z).normalize_or(DVec3::Z).any_orthonormal_vector());
        let y = y.reject_from_normalized(x).try_normalize().or(z.cross(x).try_normalize());
        let y = y.unwrap_or_else(|| x.any_orthonormal_vector());
        let rotation = DQuat::from_mat3(&DMat3::from_cols(x, y, x.cross(y))).normalize();
        Self { translation: matrix.translation, rotation, scale }
    }

    /// The same place and turn, with no scale.
    pub fn rigid(self) -> Self {
        Self { scale: DVec3::ONE, ..self }
    }

    pub fn matrix(self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

impl Model {
    /// The bones with parents before children, and otherwise in their own order. The hierarchy must have no cycle.
    pub fn parents_first(&self) -> Vec<usize> {
        let mut is_placed = vec![false; self.bones.len()];
        let mut order = Vec::with_capacity(self.bones.len());
        for bone in 0..self.bones.len() {
            let start = order.len();
            order.extend(self.lineage(bone).take_while(|&bone| !std::mem::replace(&mut is_placed[bone], true)));
            order[start..].reverse();
        }
        order
    }

    /// Each bone's stored pose in model space.
    pub fn rest_matrices(&self) -> Vec<DAffine3> {
        self.matrices(&Vec::from_iter(self.bones.iter().map(|bone| bone.rest)))
    }

    pub fn find_bone(&self, name: &str) -> Option<usize> {
        self.bones.iter().position(|bone| bone.name == name)
    }

    /// The bones that a skin gives any weight to.
    pub fn weighted_bones(&self) -> BTreeSet<usize> {
        let skins = self.meshes.iter().flat_map(|mesh| &mesh.skin);
        skins.flat_map(|skin| skin.influences.iter().flatten().map(|used| skin.bindings[used.binding].bone)).collect()
    }

    /// A bone, and then each of its ancestors.
    pub fn lineage(&self, bone: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(bone), |&bone| self.bones[bone].parent)
    }

    /// One bone's stored pose in model space.
    pub fn rest_matrix(&self, bone: usize) -> DAffine3 {
        self.lineage(bone).fold(DAffine3::IDENTITY, |below, bone| self.bones[bone].rest.matrix() * below)
    }

    /// Metres in one unit of a bone's own space, at rest.
    pub fn rest_scale(&self, bone: usize) -> f64 {
        Some(stretch(&self.rest_matrix(bone))).filter(|scale| scale.is_normal()).unwrap_or(1.0)
    }

    /// Leaves out every other bone, with its tracks. `kept` is in rising order, and has their parents and all that meshes need.
    pub fn keep_bones(&mut self, kept: &[usize]) {
        let is_kept = |bone: usize| kept.binary_search(&bone).is_ok();
        let renumber = |bone: &mut usize| *bone = kept.partition_point(|own| own < bone);
        self.bones = kept.iter().map(|&bone| self.bones[bone].clone()).collect();
        self.bones.iter_mut().flat_map(|bone| &mut bone.parent).for_each(renumber);
        self.humanoid.retain(|entry| is_kept(entry.1));
        self.humanoid.iter_mut().for_each(|entry| renumber(&mut entry.1));
        for mesh in &mut self.meshes {
            renumber(&mut mesh.bone);
            mesh.skin.iter_mut().flat_map(|skin| &mut skin.bindings).for_each(|binding| renumber(&mut binding.bone));
        }
        for clip in &mut self.clips {
            clip.tracks.retain(|track| track.channel.bone().is_none_or(is_kept));
        }
        for track in self.tracks_mut() {
            if let Channel::Translation(bone) | Channel::Rotation(bone) | Channel::Scale(bone) = &mut track.channel {
                renumber(bone);
            }
        }
    }

    fn tracks_mut(&mut self) -> impl Iterator<Item = &mut Track> {
        self.clips.iter_mut().flat_map(|clip| &mut clip.tracks)
    }
}

/// The most that a matrix stretches any of the three axes.
pub fn stretch(matrix: &DAffine3) -> f64 {
    (0..3).map(|axis| matrix.matrix3.col(axis).length()).fold(0.0, f64::max)
}

/// A point in a bone's own space, as metres along the axes that `matrix` gives the bone.
pub fn along_bone_axes(matrix: &DAffine3, point: DVec3) -> DVec3 {
    point * DVec3::from([0, 1, 2].map(|axis| matrix.matrix3.col(axis).length()))
}
