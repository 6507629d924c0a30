//! Blends IK with the pose beneath it, and switches between the two with no pop.
//!
//! A switch is made where the node runs, since both poses are known there. It sets both sets of controls to the pose
//! that the blend gives on that tick, and then moves the slider to its end.

use super::{Graph, remembered};
use crate::geom::Transform;
use crate::ik::{Limb, solve_chain};
use crate::num::Q;
use crate::rig::model::nodes::{ChainRecord, LinkRecord, NodeRecord, TwoBoneRecord};
use bytemuck::{Pod, Zeroable};

/// An IK node's memory.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Switch {
    /// 0, or 1 more than the end of the slider that a command has asked for.
    request: u32,
    /// The knee was matched to a pose that bends it backwards, and has not been straight since.
    is_backwards: u32,
}

impl Switch {
    pub fn request(&mut self, to_ik: bool) {
        self.request = 1 + u32::from(to_ik);
    }
}

impl Graph<'_> {
    /// Blends these bones from their FK poses. If a switch was asked for, it matches their controls and gives `Some`.
    fn blend_and_switch(&mut self, node: &NodeRecord, weight: Q, bones: &[(u32, u32, Transform)]) -> Option<()> {
        bones.iter().for_each(|&(bone, _, fk)| self.skeleton.blend_from(bone, fk, weight));
        let end = core::mem::take(&mut remembered::<Switch>(self.memory, node.memory)?.request).checked_sub(1)?;
        for &(bone, control, fk) in bones.iter().filter(|_| weight != Q::ZERO) {
            self.match_control(control, fk.pose(), self.skeleton.local(bone).pose());
        }
        if let Some(slider) = self.model.scalars.get(node.weight.slider) {
            self.hold(node.weight.slider, slider.range[end as usize & 1].fx());
        }
        Some(())
    }

    pub(super) fn two_bone_ik(&mut self, node: &NodeRecord, record: &TwoBoneRecord, weight: Q) -> Option<()> {
        let bones = [0, 1, 2].map(|k| (record.bones[k], record.controls[k], self.skeleton.local(record.bones[k])));
        let switch: &mut Switch = remembered(self.memory, node.memory)?;
        if weight != Q::ZERO && Limb::solve(record, switch.is_backwards != 0, &mut self.skeleton) {
            switch.is_backwards = 0;
        }
        self.blend_and_switch(node, weight, &bones)?;
        let limb = Limb::new(record, &mut self.skeleton);
        remembered::<Switch>(self.memory, node.memory)?.is_backwards = limb.is_bent_backwards().into();
        let (target, pole) = limb.handles(record, &mut self.skeleton);
        self.carry(record.controls[3], record.target, target.position, Some(target.rotation.words()));
        self.carry(record.controls[4], record.pole, pole, None)
    }

    pub(super) fn chain_ik(&mut self, node: &NodeRecord, record: &ChainRecord, weight: Q) -> Option<()> {
        let links = self.model.heap.table::<LinkRecord>(record.links).part(0, ChainRecord::LINKS_MAX);
        let mut bones = [(0, 0, Transform::IDENTITY); ChainRecord::LINKS_MAX];
        for (bone, link) in bones.iter_mut().zip(links.iter()) {
            *bone = (link.bone, link.control, self.skeleton.local(link.bone));
        }
        if weight != Q::ZERO {
            solve_chain(record, links, &mut self.skeleton);
        }
        self.blend_and_switch(node, weight, &bones[..links.len()])?;
        let tip = self.skeleton.position(record.tip);
        self.carry(record.handle, record.target, tip, None)
    }
}
