//! The control rig: from parameters to bones.

mod signal;

pub use signal::{bone_signal, time_at};

use crate::geom::{Rotation, Transform, Vec3};
use crate::pose::Locals;
use crate::rig::Model;
use crate::rig::def::EulerOrder;
use crate::rig::model::records::{ControlRecord, Local};
use core::array::from_fn;

/// The first of a control's six scalars.
fn first_scalar(model: &Model, control: u32) -> u32 {
    model.record.morphs.wrapping_add(model.record.sliders).wrapping_add(control.wrapping_mul(6))
}

fn euler_axes(record: &ControlRecord) -> [usize; 3] {
    EulerOrder::ALL.get(record.order as usize).copied().unwrap_or_default().axes()
}

/// A control's bone, moved and then turned in its own axes.
fn controlled(model: &Model, control: u32, record: &ControlRecord, locals: &Locals) -> Transform {
    let (first, mut local) = (first_scalar(model, control), locals.bone(record.bone));
    let [offset, angles] = [0, 3].map(|part| from_fn(|k| locals.scalar(first.wrapping_add(part + k as u32))));
    if Vec3::from(offset) != Vec3::ZERO {
        local.translation = local.translation + local.rotation.rotate(offset.into());
    }
    if Vec3::from(angles) != Vec3::ZERO {
        local.rotation =
            (local.rotation.words() * Rotation::from_euler(euler_axes(record), angles)).renormalised().into();
    }
    local
}

/// Applies every control, and nothing else.
pub fn apply_controls(model: &Model, locals: &mut Locals) {
    for (control, record) in (0..).zip(model.heap.table::<ControlRecord>(model.record.controls).iter()) {
        let local = Local::new(controlled(model, control, &record, locals));
        locals.bones.get_mut(record.bone as usize).into_iter().for_each(|bone| *bone = local);
    }
}
