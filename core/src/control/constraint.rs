//! Bones that follow other bones: in place and rotation, or in length.

use super::{Graph, amount};
use crate::geom::{Pose, Transform, Vec3};
use crate::num::{Fx, Long, Q, Real, Wide, product};
use crate::rig::model::nodes::{ConstraintRecord, ConstraintTarget, StretchRecord};

/// A scale times `length` along one axis, and times 1/√`length` along the others.
pub(super) fn stretched(scale: Vec3, axis: u32, length: Fx) -> Vec3 {
    let (scale, girth) = (scale.to_array(), Real::from(length).rsqrt().to_fx());
    [0, 1, 2].map(|k| product(scale[k], if k == axis as usize { length } else { girth })).into()
}

impl Graph<'_> {
    /// The mean is built up a target at a time: each takes its share of the weight so far.
    pub(super) fn constraint(&mut self, record: &ConstraintRecord, weight: Q) -> Option<()> {
        let (mut mean, mut sum) = (Pose::IDENTITY, Wide::ZERO);
        for target in self.model.heap.table::<ConstraintTarget>(record.targets).iter() {
            let share = amount(self.model, self.skeleton.locals.scalars, target.weight);
            if share == Q::ZERO {
                continue;
            }
            let (matrix, offset) = (self.skeleton.matrix(target.bone), target.offset.get());
            let pose = match record.turns {
                0 => Pose::at(matrix.translation + offset.position),
                _ => Pose::new(matrix.transform(offset.position), matrix.pose().rotation * offset.rotation),
            };
            let is_first = sum == Wide::ZERO;
            sum += share.wide();
            mean = if is_first { pose } else { mean.mix(pose, (share.to_real() / sum.to_real()).to_word()) };
        }
        self.weighted(record.bone, weight.scale(sum.saturate().min(Q::ONE)), |skeleton| {
            if record.turns != 0 {
                skeleton.orient(record.bone, mean.rotation);
            }
            if record.moves != 0 {
                skeleton.place(record.bone, mean.position);
            }
        })
    }

    pub(super) fn stretch(&mut self, record: &StretchRecord, weight: Q) -> Option<()> {
        let length = if self.skeleton.has(record.reach) {
            let distance = (self.skeleton.position(record.reach) - self.skeleton.position(record.bone)).rough_length();
            product(distance, record.factor.fx())
        } else {
            product(self.signal(record.signal, self.time), record.factor.fx()).saturating_add(Fx::ONE)
        };
        let [low, high] = record.range.map(Long::fx);
        let length = crate::num::lerp(Fx::ONE, length.max(low).min(high), weight);
        if length != Fx::ONE {
            let local = self.skeleton.local(record.bone);
            let scale = stretched(local.scale, record.axis, length);
            self.skeleton.set_local(record.bone, Transform { scale, ..local });
        }
        Some(())
    }
}
