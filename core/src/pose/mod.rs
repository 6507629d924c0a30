//! A pose in local space, and the same in model space.

mod skeleton;

pub use skeleton::Skeleton;

use crate::geom::{Affine, Transform};
use crate::num::{Fx, Long};
use crate::rig::Model;
use crate::rig::model::records::{BoneRecord, Local};
use crate::rig::table::Table;

/// Each bone in its parent's space, and each scalar. A read past the end gives rest, and a write there does nothing.
pub struct Locals<'a> {
    pub bones: &'a mut [Local],
    pub scalars: &'a mut [Long],
}

impl Locals<'_> {
    pub fn rest(&mut self, model: &Model) {
        self.bones.iter_mut().zip(model.bones.iter()).for_each(|(bone, record)| *bone = record.rest);
        self.scalars.iter_mut().zip(model.scalars.iter()).for_each(|(scalar, record)| *scalar = record.rest);
    }

    pub fn bone(&self, index: u32) -> Transform {
        self.bones.get(index as usize).map_or(Transform::IDENTITY, Local::get)
    }

    pub fn scalar(&self, index: u32) -> Fx {
        self.scalars.get(index as usize).map_or(Fx::ZERO, |scalar| scalar.fx())
    }

    /// Keeps the scalar within its range.
    pub fn set_scalar(&mut self, model: &Model, index: u32, value: Fx) {
        if let Some((scalar, record)) = self.scalars.get_mut(index as usize).zip(model.scalars.get(index)) {
            *scalar = value.max(record.range[0].fx()).min(record.range[1].fx()).into();
        }
    }
}

/// Takes every bone to model space, each once. A bone that this level of detail drops takes its parent's matrix.
pub fn to_model_space(records: Table<BoneRecord>, locals: &[Local], level: u32, matrices: &mut [Affine]) {
    for (index, (record, local)) in records.iter().zip(locals).enumerate() {
        matrices[index] = match (matrices.get(record.parent as usize), level <= record.level_max) {
            (Some(&parent), true) => parent * local.get().into(),
            (Some(&parent), false) => parent,
            (None, _) => local.get().into(),
        };
    }
}

/// One bone in model space, from the bone upward, for a caller with no room to keep matrices.
pub fn chain_to_model_space(mut bone: u32, link: impl Fn(u32) -> Option<(Transform, u32)>) -> Affine {
    let mut matrix = Affine::IDENTITY;
    while let Some((local, parent)) = link(bone) {
        (matrix, bone) = (Affine::from(local) * matrix, parent);
    }
    matrix
}
