//! Controls: from six numbers to a bone, and from a wanted pose back to the numbers.

use super::Graph;
use crate::geom::{Pose, Rotation, Transform, Vec3};
use crate::num::Fx;
use crate::pose::Locals;
use crate::rig::Model;
use crate::rig::def::EulerOrder;
use crate::rig::model::records::{ControlRecord, Local};
use core::array::from_fn;

/// The first of a control's six scalars.
fn first_scalar(model: &Model, control: u32) -> u32 {
    model.record.morphs.wrapping_add(model.record.sliders).wrapping_add(control.wrapping_mul(6))
}

/// A control's move and turn.
fn setting(model: &Model, control: u32, record: &ControlRecord, locals: &Locals) -> Pose {
    let first = first_scalar(model, control);
    let [offset, angles] = [0, 3].map(|part| from_fn(|k| locals.scalar(first.wrapping_add(part + k as u32))));
    let turns = angles != [Fx::ZERO; 3];
    let rotation =
        if turns { Rotation::from_euler(EulerOrder::stored(record.order), angles) } else { Rotation::IDENTITY };
    Pose::new(offset.into(), rotation.into())
}

/// A bone, moved and then turned in its own axes.
fn moved(local: Transform, by: Pose) -> Transform {
    if by == Pose::IDENTITY { local } else { local.with_pose((local.pose() * by).renormalised()) }
}

/// Applies every control, and nothing else.
pub fn apply_controls(model: &Model, locals: &mut Locals) {
    for (control, record) in (0..).zip(model.heap.table::<ControlRecord>(model.record.controls).iter()) {
        let local = Local::new(moved(locals.bone(record.bone), setting(model, control, &record, locals)));
        locals.bones.get_mut(record.bone as usize).into_iter().for_each(|bone| *bone = local);
    }
}

impl Graph<'_> {
    fn control(&self, control: u32) -> Option<ControlRecord> {
        self.model.heap.item(self.model.record.controls, control)
    }

    pub(super) fn apply_control(&mut self, control: u32) -> Option<()> {
        let (record, first_placement) = (self.control(control)?, self.home);
        let mut local =
            moved(self.skeleton.local(record.bone), setting(self.model, control, &record, &self.skeleton.locals));
        if record.in_world != 0 && self.placement != first_placement {
            local = local.with_pose(self.placement.inverse() * (first_placement * local.pose()));
        }
        self.skeleton.set_local(record.bone, local);
        Some(())
    }

    /// Sets a scalar for this tick, and its input so that it stays there.
    pub(super) fn hold(&mut self, scalar: u32, value: Fx) -> Option<()> {
        let (input, before) = (self.inputs.get_mut(scalar as usize)?, self.skeleton.locals.scalar(scalar));
        self.skeleton.locals.set_scalar(self.model, scalar, value);
        *input = input.fx().saturating_add(self.skeleton.locals.scalar(scalar).saturating_sub(before)).into();
        Some(())
    }

    /// Changes a control so that its bone, which it had put at `from` in its parent's space, comes to `to`.
    pub(super) fn match_control(&mut self, control: u32, from: Pose, to: Pose) -> Option<()> {
        let record = self.control(control)?;
        let wanted = setting(self.model, control, &record, &self.skeleton.locals) * (from.inverse() * to);
        let angles = wanted.rotation.words().renormalised().euler(EulerOrder::stored(record.order));
        for (k, value) in (0..).zip([wanted.position.to_array(), angles].as_flattened()) {
            self.hold(first_scalar(self.model, control).wrapping_add(k), *value)?;
        }
        Some(())
    }

    /// Changes a control so that `bone`, which is its own or one below it, comes to this pose of model space.
    pub(super) fn carry(&mut self, control: u32, bone: u32, position: Vec3, rotation: Option<Rotation>) -> Option<()> {
        let handle = self.control(control)?.bone;
        let from = self.skeleton.local(handle).pose();
        if let Some(rotation) = rotation {
            let present = self.skeleton.matrix(bone).rotation();
            self.skeleton.turn(handle, rotation * present.inverse());
        }
        let origin = self.skeleton.position(handle) + (position - self.skeleton.position(bone));
        self.skeleton.place(handle, origin);
        self.match_control(control, from, self.skeleton.local(handle).pose())
    }

    /// Changes a control so that its bone comes to this pose of the world, given the pose of the last tick.
    pub fn place_control(&mut self, control: u32, pose: Pose) -> Option<()> {
        let record = self.control(control)?;
        if record.in_world != 0 {
            let from =
                moved(self.skeleton.rest(record.bone), setting(self.model, control, &record, &self.skeleton.locals));
            return self.match_control(control, from.pose(), self.home.inverse() * pose);
        }
        let pose = self.placement.inverse() * pose;
        self.carry(control, record.bone, pose.position, Some(pose.rotation.words()))
    }
}
