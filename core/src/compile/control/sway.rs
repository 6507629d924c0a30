//! Checks swaying chains, and writes their records.

use super::nodes::NodeCompiler;
use crate::compile::error::{CompileError, Problem};
use crate::compile::writer::Writer;
use crate::geom::Vec3;
use crate::math::pow;
use crate::num::{Fx, product, quotient};
use crate::rig::def::{BonePoint, SwayChainDef, SwayColliderDef, SwayDef, SwayJointDef, SwayShape};
use crate::rig::model::flesh::{SwayChain, SwayCollider, SwayJoint, SwayRecord};
use crate::rig::records::NONE;

/// Hz. VRM's step depends on the rate of frames, and its numbers are taken to be for this one.
const TUNED_RATE: Fx = Fx::lit("60");
const SIZE: [Fx; 2] = [Fx::ZERO, SwayDef::RANGE];
/// A drag this low counts as none in the quotient below.
const DRAG_MIN: Fx = Fx::lit("0.0001");

/// For one tick: the share of its move that a joint keeps, and the time in s for which a push acts.
//   With r frames of 1/60 s to a tick:   keep = (1 − drag)^r      time = (r/60)·(1 − keep)/drag
// So speed dies away in the same time at any rate, and a steady push comes to the same speed.
fn per_tick(drag: Fx, rate: Fx) -> (Fx, Fx) {
    let frames = quotient(TUNED_RATE, rate);
    let keep = pow(Fx::ONE - drag, frames);
    let gain = if drag < DRAG_MIN { frames } else { quotient(Fx::ONE - keep, drag) };
    (keep, quotient(product(frames, gain), TUNED_RATE))
}

impl NodeCompiler<'_> {
    pub fn sway(&self, def: &SwayDef, heap: &mut Writer) -> Result<SwayRecord, CompileError> {
        let joints = def.chains.iter().fold(0, |sum: usize, chain| sum.saturating_add(chain.joints.len()));
        let joints = self.place.checked(|clamp| {
            clamp.count("colliders", def.colliders.len(), [0, SwayDef::COLLIDERS_MAX as u32]);
            Ok(clamp.count("chains", joints, [1, SwayDef::JOINTS_MAX as u32]))
        })?;
        let chains = heap.table(def.chains, |heap, _, chain| self.sway_chain(chain, def.colliders, heap))?;
        let colliders = heap.table(def.colliders, |_, _, collider| self.sway_collider(collider, def.chains))?;
        Ok(SwayRecord { colliders, chains, joints })
    }

    fn sway_chain(
        &self,
        def: &SwayChainDef,
        colliders: &[SwayColliderDef],
        heap: &mut Writer,
    ) -> Result<SwayChain, CompileError> {
        let last = def.joints.last().ok_or(self.place.error("chains", Problem::NotAChain))?;
        let below = Some(def.tip.bone).filter(|&tip| tip != last.bone);
        self.descent("chains", def.joints.iter().map(|joint| joint.bone).chain(below))?;
        let end = |index: u32| def.joints.get(index as usize + 1).map(|next| BonePoint::new(next.bone, Vec3::ZERO));
        Ok(SwayChain {
            joints: heap.table(def.joints, |_, index, joint| self.sway_joint(joint, end(index).unwrap_or(def.tip)))?,
            colliders: heap.table(def.colliders, |_, _, &index| self.place.within("chains", colliders, index))?,
            center: def.center.map_or(Ok(NONE), |center| self.bone("center", center))?,
        })
    }

    fn sway_joint(&self, def: &SwayJointDef, end: BonePoint) -> Result<SwayJoint, CompileError> {
        let point = self.bone_point("tip", end)?.into();
        self.place.checked(|clamp| {
            let drag = clamp.fx("drag", def.drag, [Fx::ZERO, Fx::ONE]);
            let (keep, time) = per_tick(drag, self.controls.rig.rate_hz.max(Fx::ONE));
            Ok(SwayJoint {
                bone: def.bone.0,
                end: end.bone.0,
                point,
                keep: keep.into(),
                push: product(clamp.fx("stiffness", def.stiffness, SIZE), time).into(),
                fall: clamp.vector("gravity", def.gravity, SwayDef::RANGE).scaled(time).into(),
                radius: clamp.fx("radius", def.radius, SIZE).into(),
            })
        })
    }

    /// The chains have been checked.
    fn sway_collider(&self, def: &SwayColliderDef, chains: &[SwayChainDef]) -> Result<SwayCollider, CompileError> {
        let (form, other, radius) = match def.shape {
            SwayShape::Outside(end, radius) => (SwayCollider::OUTSIDE, end, radius),
            SwayShape::Inside(end, radius) => (SwayCollider::INSIDE, end, radius),
            SwayShape::Plane(normal) if normal == Vec3::ZERO => return Err(self.place.error("normal", Problem::Zero)),
            SwayShape::Plane(normal) => {
                (SwayCollider::PLANE, def.at.position + Vec3::from_words(normal.direction()), Fx::ZERO)
            }
        };
        let first = self.bone_point("colliders", def.at)?;
        let second = self.bone_point("colliders", BonePoint::new(def.at.bone, other))?;
        let starts_a_chain = |bone: u32| chains.iter().any(|chain| chain.joints[0].bone.0 == bone);
        Ok(SwayCollider {
            bone: def.at.bone.0,
            form,
            sways: self.model.lineage(def.at.bone.0).any(starts_a_chain).into(),
            ends: [first.into(), second.into()],
            radius: self.place.checked(|clamp| Ok(clamp.fx("colliders", radius, SIZE).into()))?,
        })
    }
}
