//! Root motion: one bone's travel, taken out of the pose and given to the whole model.

use super::Reel;
use super::curve::{Curve, Value, from_rotation, from_vector, to_rotation, to_vector};
use super::keys::Track;
use crate::geom::{Affine, Pose, Quat, Rotation, Transform, V3, Vec3};
use crate::num::{Fx, Q};
use crate::rig::Model;
use crate::rig::model::records::{Port, TravelRecord};
use crate::state::model::Playback;

pub struct Travel<'a> {
    record: TravelRecord,
    parent: Affine,
    rest: Transform,
    translation: Option<Track<'a>>,
    rotation: Option<Track<'a>>,
    duration: Fx,
}

impl<'a> Travel<'a> {
    /// `None` if this playback has no root motion.
    pub fn new(model: &Model, reel: &Reel<'a>, playback: &Playback) -> Option<Self> {
        let travels = playback.has(Playback::TRAVELS) && !playback.is_additive();
        let record: TravelRecord = reel.heap.record(reel.record.travel).filter(|_| travels)?;
        Some(Self {
            record,
            parent: record.parent.get(),
            rest: model.bones.get(record.bone)?.rest.get(),
            translation: reel.find(Port::new(Port::TRANSLATION, record.bone)),
            rotation: reel.find(Port::new(Port::ROTATION, record.bone)),
            duration: reel.duration(),
        })
    }

    pub(super) fn port(&self) -> Port {
        Port::new(Port::TRANSLATION, self.record.bone)
    }

    pub(super) fn moves(&self, port: Port) -> bool {
        port == self.port() || port == Port::new(Port::ROTATION, self.record.bone)
    }

    /// The bone in model space, as the clip has it.
    fn bone(&self, time: Fx) -> Pose {
        let translation = self.translation.as_ref().map_or(self.rest.translation, |keys| to_vector(keys.sample(time)));
        let rotation = self.rotation.as_ref().map_or(self.rest.rotation.words(), |keys| to_rotation(keys.sample(time)));
        Pose::new(self.parent.transform(translation), (self.parent.rotation() * rotation).into())
    }

    /// G(t): where the model has gone since time 0. It carries the bone's starting point along under the bone.
    fn gone(&self, time: Fx) -> Pose {
        let (start, now) = (self.bone(Fx::ZERO), self.bone(time));
        let turned = (now.rotation * start.rotation.inverse()).words();
        let yaw = Rotation { v: V3([Q::ZERO, turned.v[1], Q::ZERO]), w: turned.w }.unit();
        let yaw = Quat::from(yaw.filter(|_| self.record.turn != 0).unwrap_or(Rotation::IDENTITY));
        let moved = now.position - yaw.rotate(start.position);
        Pose::new(if self.record.vertical == 0 { Vec3 { y: Fx::ZERO, ..moved } } else { moved }, yaw)
    }

    /// The bone's translation or rotation with G(t) taken out.
    pub(super) fn in_place(&self, port: Port, time: Fx) -> Value {
        let bone = self.gone(time).inverse() * self.bone(time);
        if port == self.port() {
            return from_vector(self.parent.inverse().transform(bone.position));
        }
        from_rotation(self.parent.rotation().inverse() * bone.rotation.words())
    }

    /// How the model moves, in its own space, from one time to another that is `loops` passes later.
    //   G(t₀)⁻¹ · G(T)^loops · G(t₁)
    pub(super) fn step(&self, from: Fx, to: Fx, loops: i64) -> Pose {
        let (mut step, mut left) = (self.gone(from).inverse(), loops.unsigned_abs());
        if left != 0 {
            let pass = self.gone(self.duration);
            let mut power = if loops < 0 { pass.inverse() } else { pass };
            while left != 0 {
                step = if left & 1 == 0 { step } else { step * power };
                (power, left) = ((power * power).renormalised(), left >> 1);
            }
        }
        step * self.gone(to)
    }
}
