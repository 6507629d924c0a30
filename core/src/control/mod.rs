//! The control rig: from parameters to bones, through an ordered graph of nodes.

mod bulge;
mod constraint;
mod controls;
pub mod expression;
mod machine;
mod morph_group;
mod pose_driver;
mod signal;
mod socket;
mod spring;
mod sway;
mod switch;

pub use controls::apply_controls;
pub use machine::{start_machines, step_machines};
pub use pose_driver::along_band;
pub use signal::{Joints, amount, read_signal, time_at};
pub use socket::Held;
pub use spring::Tail;
pub use switch::Switch;

use crate::geom::{Pose, Transform};
use crate::ik::look_at;
use crate::num::{Fx, Long, Q, lerp};
use crate::pose::Skeleton;
use crate::rig::Model;
use crate::rig::heap::Span;
use crate::rig::model::nodes::{DrivenKeysRecord, ExpressionRecord, LookAtRecord, NodeRecord};
use crate::rig::model::records::{ClipRecord, SignalRecord};
use crate::state::model::Playback;
use bytemuck::Pod;

/// A pose that is being worked out, and all that its nodes can read or change.
pub struct Graph<'a> {
    pub model: &'a Model<'a>,
    pub skeleton: Skeleton<'a>,
    pub inputs: &'a mut [Long],
    pub memory: &'a mut [u32],
    pub joints: &'a mut dyn Joints,
    /// Model space in the world, now and at first.
    pub placement: Pose,
    pub home: Pose,
    /// s.
    pub time: Fx,
}

/// The record at word `start` of the nodes' memory.
pub fn remembered<T: Pod>(memory: &mut [u32], start: u32) -> Option<&mut T> {
    bytemuck::cast_slice_mut(memory.get_mut(start as usize..)?.get_mut(..size_of::<T>() / 4)?).first_mut()
}

impl Graph<'_> {
    /// Runs the controls and nodes that come before the bodies move, or else those that come after.
    pub fn run(&mut self, early: bool) {
        let (record, heap) = (&self.model.record, self.model.heap);
        let (order, split) = (heap.table::<u32>(record.graph.order), record.graph.early as usize);
        for step in if early { order.part(0, split) } else { order.part(split, usize::MAX) }.iter() {
            _ = match step.checked_sub(record.controls.count) {
                None => self.apply_control(*step),
                Some(node) => heap.item(record.graph.nodes, node).and_then(|node| self.run_node(&node)),
            };
        }
    }

    fn run_node(&mut self, node: &NodeRecord) -> Option<()> {
        let (heap, weight) = (self.model.heap, amount(self.model, self.skeleton.locals.scalars, node.weight));
        match node.kind {
            // These keep their memory up to date even at no weight.
            NodeRecord::TWO_BONE_IK => self.two_bone_ik(node, &heap.record(node.detail)?, weight),
            NodeRecord::CHAIN_IK => self.chain_ik(node, &heap.record(node.detail)?, weight),
            NodeRecord::SPRING => self.spring(&heap.record(node.detail)?, node.memory, weight),
            NodeRecord::SWAY => self.sway(node, weight),
            _ if weight == Q::ZERO => None,
            NodeRecord::EXPRESSION => self.expression(&heap.record(node.detail)?, weight),
            NodeRecord::DRIVEN_KEYS => self.driven_keys(&heap.record(node.detail)?, weight),
            NodeRecord::LOOK_AT => {
                let record: LookAtRecord = heap.record(node.detail)?;
                self.weighted(record.bone, weight, |skeleton| look_at(&record, skeleton))
            }
            NodeRecord::CONSTRAINT => self.constraint(&heap.record(node.detail)?, weight),
            NodeRecord::SOCKET => self.socket(&heap.record(node.detail)?, node.memory, weight),
            NodeRecord::STRETCH => self.stretch(&heap.record(node.detail)?, weight),
            // These read their own records and are never inlined, so that they add nothing to this frame of a board's stack.
            NodeRecord::POSE_DRIVER => self.pose_driver(node.detail, weight),
            NodeRecord::BULGE => self.bulge(node.detail, weight),
            NodeRecord::MORPH_GROUP => self.morph_group(node.detail, weight),
            _ => None,
        }
    }

    /// Lets `edit` change a bone, and keeps this share of the change.
    fn weighted(&mut self, bone: u32, weight: Q, edit: impl FnOnce(&mut Skeleton)) -> Option<()> {
        let before: Transform = self.skeleton.local(bone);
        edit(&mut self.skeleton);
        self.skeleton.blend_from(bone, before, weight);
        Some(())
    }

    fn signal(&self, signal: SignalRecord, time: Fx) -> Fx {
        read_signal(self.model, &self.skeleton.locals, self.joints, time, signal)
    }

    fn evaluate(&self, program: Span, value: Fx, time: Fx) -> Fx {
        expression::evaluate(self.model.heap.table(program), value, &|signal| self.signal(signal, time))
    }

    fn expression(&mut self, record: &ExpressionRecord, weight: Q) -> Option<()> {
        let scalar = self.model.scalars.get(record.to.index).filter(|_| record.to.kind() == SignalRecord::SCALAR);
        let (value, lag) = (self.signal(record.to, self.time), scalar.map_or(Fx::ZERO, |scalar| scalar.lag.to_fx()));
        let value = lerp(value, self.evaluate(record.program, value, self.time.saturating_sub(lag)), weight);
        match scalar {
            Some(_) => self.skeleton.locals.set_scalar(self.model, record.to.index, value),
            None => self.joints.steer(record.to, value),
        }
        Some(())
    }

    fn driven_keys(&mut self, record: &DrivenKeysRecord, weight: Q) -> Option<()> {
        let clip: ClipRecord = self.model.heap.item(self.model.record.clips, record.clip)?;
        let time = self.signal(record.driver, self.time).saturating_sub(clip.start.fx()).into();
        let playback = Playback { clip: record.clip, flags: Playback::ADDS_FROM_REST, time, ..Playback::SILENT };
        let locals = &mut self.skeleton.locals;
        crate::clip::apply(self.model, &playback, &|_| weight, locals);
        (0..self.model.record.scalars.count).for_each(|k| locals.set_scalar(self.model, k, locals.scalar(k)));
        self.skeleton.forget();
        Some(())
    }
}
