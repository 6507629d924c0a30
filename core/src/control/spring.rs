//! Spring chains. Each bone's far end is a point in the world, on a spring to where the animation would put it.
//!
//! With d its move in a tick, r the move of that place, and K, C and D the record's stiffness, damping and drag:
//!
//! ```text
//! d′ = (d + K·(place − point) + C·r + fall)/(1 + K + C + D)
//! ```
//!
//! That is backward Euler, so no setting can make it blow up. The point is then put back at the bone's length.

use super::{Graph, remembered};
use crate::geom::{Position, Rotation, Vec3};
use crate::num::{Fx, Q, quotient};
use crate::rig::model::nodes::{ColliderRecord, SpringRecord};
use bytemuck::{Pod, Zeroable};

/// The memory of one bone's far end, in the world.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Tail {
    /// 0 until it has a place, and again after the model is put elsewhere.
    pub is_placed: u32,
    point: Position,
    last_move: Position,
    last_place: Position,
}

/// The point that is `length` from `origin`, on the way to `point`.
pub(super) fn at_length(origin: Vec3, point: Vec3, length: Fx) -> Vec3 {
    origin + Vec3::from_words((point - origin).direction()).scaled(length)
}

/// The point between `a` and `b` that is nearest to `point`.
pub(super) fn nearest_between(a: Vec3, b: Vec3, point: Vec3) -> Vec3 {
    let along = quotient((point - a).dot(b - a), (b - a).dot(b - a)).clamp(Fx::ZERO, Fx::ONE);
    a + (b - a).scaled(along)
}

impl Graph<'_> {
    fn world_position(&mut self, bone: u32) -> Vec3 {
        self.placement.transform(self.skeleton.position(bone))
    }

    /// The nearest point that is clear of the colliders and the ground.
    fn clear(&mut self, record: &SpringRecord, mut point: Vec3) -> Vec3 {
        for collider in self.model.heap.table::<ColliderRecord>(record.colliders).iter() {
            let [a, b] = collider.bones.map(|bone| self.world_position(bone));
            let (nearest, radius) =
                (nearest_between(a, b, point), collider.radius.fx().saturating_add(record.radius.fx()));
            if (point - nearest).rough_length() < radius {
                point = at_length(nearest, point, radius);
            }
        }
        Vec3 { y: point.y.max(self.joints.ground().unwrap_or(Fx::MIN).saturating_add(record.radius.fx())), ..point }
    }

    pub(super) fn spring(&mut self, record: &SpringRecord, mut memory: u32, weight: Q) -> Option<()> {
        let [stiffness, damping, drag] = [record.stiffness, record.damping, record.drag].map(|factor| factor.fx());
        let share = quotient(Fx::ONE, [stiffness, damping, drag].into_iter().fold(Fx::ONE, Fx::saturating_add));
        let bones = self.model.heap.table::<u32>(record.bones);
        for (bone, next) in bones.iter().zip(bones.iter().skip(1)) {
            let (origin, place) = (self.world_position(*bone), self.world_position(*next));
            let (tail, length): (Tail, _) = (*remembered(self.memory, memory)?, (place - origin).rough_length());
            let (mut point, mut last_move) = (place, Vec3::ZERO);
            if tail.is_placed != 0 && weight != Q::ZERO {
                let before = Vec3::from(tail.point);
                let pull = (place - before).scaled(stiffness) + (place - tail.last_place.into()).scaled(damping);
                point = before + (Vec3::from(tail.last_move) + pull + record.fall.into()).scaled(share);
                point = at_length(origin, point, length);
                for _ in 0..4 {
                    let cleared = self.clear(record, point);
                    if cleared == point {
                        break;
                    }
                    point = at_length(origin, cleared, length);
                }
                last_move = point - before;
                let [from, to] =
                    [place, point].map(|end| self.placement.rotation.inverse().rotate(end - origin).direction());
                self.weighted(*bone, weight, |skeleton| skeleton.turn(*bone, Rotation::between(from, to)));
            }
            *remembered(self.memory, memory)? =
                Tail { is_placed: 1, point: point.into(), last_move: last_move.into(), last_place: place.into() };
            memory = memory.saturating_add(size_of::<Tail>() as u32 / 4);
        }
        Some(())
    }
}
