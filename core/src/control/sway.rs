//! Chains that move as the spring bones of VRM do, by the Verlet step in the specification of VRMC_springBone 1.0.
//!
//! With x the far end of a joint, d its move in the last tick, and a the unit direction that the animation gives the bone:
//!
//! ```text
//! x′ = x + keep·d + push·a + fall
//! ```
//!
//! x′ is put back at the bone's length, and again after each collider that moves it. The bone then turns to point at it.
//! The work is done in model space, and x and d are kept in the world, or in the space of the chain's centre.

use super::Graph;
use super::spring::{at_length, nearest_between};
use crate::geom::{Affine, Pose, Position, Rotation, Vec3};
use crate::num::{Fx, Q, Real};
use crate::pose::Skeleton;
use crate::rig::heap::Heap;
use crate::rig::model::flesh::{SwayChain, SwayCollider, SwayJoint, SwayRecord};
use crate::rig::model::nodes::NodeRecord;
use crate::rig::table::Table;
use bytemuck::{Pod, Zeroable, cast_slice_mut};

/// A collider's ends in model space. They are worked out once for all the chains, in the node's memory.
type Ends = [Position; 2];

/// The memory of one joint's far end.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct FarEnd {
    /// 0 until it has a place, and again after the model is put elsewhere.
    placed: u32,
    point: Position,
    last_move: Position,
}

impl FarEnd {
    /// It is in its chain's space.
    const KEPT: u32 = 1;
    /// It is in the world until the chain's next step, since its centre is about to jump.
    const HELD: u32 = 2;

    fn moved(&self, placed: u32, by: Affine) -> Self {
        let (point, last_move) = (by.transform(self.point.into()), by.transform_vector(self.last_move.into()));
        Self { placed, point: point.into(), last_move: last_move.into() }
    }
}

/// The words that so many records take.
fn words<T>(count: u32) -> usize {
    (count as usize).saturating_mul(size_of::<T>() / 4)
}

impl SwayRecord {
    /// The colliders' ends, and then the joints' far ends.
    pub fn memory_words(&self) -> usize {
        words::<Ends>(self.colliders.count).saturating_add(words::<FarEnd>(self.joints))
    }

    /// Those two lists, from word `start` of the nodes' memory.
    fn split<'m>(&self, memory: &'m mut [u32], start: u32) -> Option<(&'m mut [Ends], &'m mut [FarEnd])> {
        let memory = memory.get_mut(start as usize..)?.get_mut(..self.memory_words())?;
        let (ends, far_ends) = memory.split_at_mut_checked(words::<Ends>(self.colliders.count))?;
        Some((cast_slice_mut(ends), cast_slice_mut(far_ends)))
    }
}

/// The space in which a chain keeps its far ends.
struct Space {
    to_model: Affine,
    from_model: Affine,
    /// It is taken off before `to_model`, so that a model far from the world's origin loses no bits.
    offset: Vec3,
}

struct Sway<'a, 's> {
    heap: Heap<'a>,
    skeleton: &'a mut Skeleton<'s>,
    colliders: Table<'a, SwayCollider>,
    ends: &'a mut [Ends],
    placement: Pose,
    /// In model space: a point of the ground, and its normal.
    ground: Option<[Vec3; 2]>,
    weight: Q,
}

/// An arm of this length, turned up the shortest way until its end is `rise` above its start. A collider's push would not do
/// for the ground: a bone that hangs straight down would be put back where it was.
fn lifted(arm: Vec3, length: Fx, up: Vec3, rise: Fx) -> Vec3 {
    const LEVEL_MIN: Fx = Fx::lit("0.000001");
    if arm.dot(up) >= rise {
        return arm;
    }
    let (level, rise) = (arm - up.scaled(arm.dot(up)), rise.min(length));
    let outward = if level.rough_length() < LEVEL_MIN { up.direction().tangents()[0] } else { level.direction() };
    let reach = (Real::from(length.saturating_sub(rise)) * length.saturating_add(rise).into()).sqrt();
    up.scaled(rise) + Vec3::from_words(outward).scaled(reach.to_fx())
}

/// Whether a point is outside the box that holds a capsule.
#[inline]
fn is_far([a, b]: [Vec3; 2], point: Vec3, radius: Fx) -> bool {
    let beyond = |a: Fx, b: Fx, x: Fx| x > a.max(b).saturating_add(radius) || x < a.min(b).saturating_sub(radius);
    beyond(a.y, b.y, point.y) || beyond(a.x, b.x, point.x) || beyond(a.z, b.z, point.z)
}

/// Where a collider pushes a ball, if it does.
fn pushed(collider: &SwayCollider, [a, b]: [Vec3; 2], point: Vec3, radius: Fx) -> Option<Vec3> {
    let (reach, is_inside) = match collider.form {
        SwayCollider::PLANE => {
            let normal = Vec3::from_words((b - a).direction());
            let depth = radius.saturating_sub((point - a).dot(normal));
            return (depth > 0).then(|| point + normal.scaled(depth));
        }
        SwayCollider::INSIDE => (collider.radius.fx().saturating_sub(radius), true),
        _ => (collider.radius.fx().saturating_add(radius), false),
    };
    if !is_inside && is_far([a, b], point, reach) {
        return None;
    }
    let nearest = nearest_between(a, b, point);
    let distance = (point - nearest).rough_length();
    let touches = if is_inside { distance > reach } else { distance < reach };
    touches.then(|| at_length(nearest, point, reach))
}

impl Sway<'_, '_> {
    #[inline(never)]
    fn place_collider(&mut self, index: u32) -> Option<()> {
        let collider = self.colliders.get(index)?;
        let matrix = self.skeleton.matrix(collider.bone);
        *self.ends.get_mut(index as usize)? = collider.ends.map(|end| matrix.transform(end.into()).into());
        Some(())
    }

    #[inline(never)]
    fn space(&mut self, center: u32) -> Space {
        if self.skeleton.has(center) {
            let to_model = self.skeleton.matrix(center);
            return Space { to_model, from_model: to_model.inverse(), offset: Vec3::ZERO };
        }
        let turn = Pose::new(Vec3::ZERO, self.placement.rotation);
        Space { to_model: turn.inverse().into(), from_model: turn.into(), offset: self.placement.position }
    }

    /// From a joint's bone to its far end, in the space of the bone's parent. It asks for no matrix of the bone, so turning
    /// that leaves none to be marked stale.
    #[inline(never)]
    fn arm(&self, joint: &SwayJoint) -> Vec3 {
        let (mut bone, mut point) = (joint.end, Vec3::from(joint.point));
        while self.skeleton.has(bone) {
            let local = self.skeleton.local(bone);
            if point != Vec3::ZERO {
                point = Affine::from(local).transform_vector(point);
            }
            if bone == joint.bone {
                break;
            }
            (bone, point) = (self.skeleton.parent(bone), point + local.translation);
        }
        point
    }

    /// The far end at its length from `origin`, once each collider and then the ground has pushed it.
    #[inline(never)]
    fn cleared(&self, colliders: Table<u32>, radius: Fx, origin: Vec3, length: Fx, point: Vec3) -> Vec3 {
        let mut point = at_length(origin, point, length);
        for index in colliders.iter() {
            let Some((collider, ends)) = self.colliders.get(*index).zip(self.ends.get(*index as usize)) else { break };
            if let Some(moved) = pushed(&collider, [ends[0].into(), ends[1].into()], point, radius) {
                point = at_length(origin, moved, length);
            }
        }
        let Some([ground, up]) = self.ground else { return point };
        origin + lifted(point - origin, length, up, radius.saturating_add((ground - origin).dot(up)))
    }

    #[inline(never)]
    fn step_joint(&mut self, joint: &SwayJoint, colliders: Table<u32>, space: &Space, far: &mut FarEnd) {
        let (parent, local) = (self.skeleton.matrix(self.skeleton.parent(joint.bone)), self.skeleton.local(joint.bone));
        let (origin, arm_in_parent) = (parent.transform(local.translation), self.arm(joint));
        let arm = parent.transform_vector(arm_in_parent);
        if far.placed == FarEnd::HELD {
            *far = far.moved(FarEnd::HELD, self.placement.inverse().into()).moved(FarEnd::KEPT, space.from_model);
        }
        if far.placed == 0 || self.weight == Q::ZERO {
            let point = space.from_model.transform(origin + arm) + space.offset;
            *far = FarEnd { placed: FarEnd::KEPT, point: point.into(), last_move: Position::default() };
            return;
        }
        let before = Vec3::from(far.point);
        let coasted =
            space.to_model.transform(before - space.offset + Vec3::from(far.last_move).scaled(joint.keep.fx()));
        let push = Vec3::from_words(arm.direction()).scaled(joint.push.fx());
        let fall = self.placement.rotation.inverse().rotate(joint.fall.into());
        let point = self.cleared(colliders, joint.radius.fx(), origin, arm.rough_length(), coasted + push + fall);
        let kept = space.from_model.transform(point) + space.offset;
        (far.point, far.last_move) = (kept.into(), (kept - before).into());

        let wanted = parent.inverse().transform_vector(point - origin);
        let turn = Rotation::between(arm_in_parent.direction(), wanted.direction());
        self.skeleton.set_rotation(joint.bone, turn * local.rotation.words());
        self.skeleton.blend_from(joint.bone, local, self.weight);
    }

    fn step_chain(&mut self, chain: &SwayChain, far_ends: &mut core::slice::IterMut<FarEnd>) -> Option<()> {
        let colliders = self.heap.table::<u32>(chain.colliders);
        for index in colliders.iter() {
            if self.colliders.get(*index)?.sways != 0 {
                self.place_collider(*index)?;
            }
        }
        let space = self.space(chain.center);
        for joint in self.heap.table::<SwayJoint>(chain.joints).iter() {
            self.step_joint(&joint, colliders, &space, far_ends.next()?);
        }
        Some(())
    }
}

impl Graph<'_> {
    /// Call this with the last tick's pose, before the model is placed anew under bodies that only `travel` on. A centre that is no
    /// body's would otherwise take its chains along.
    #[inline(never)]
    pub fn hold_chains(&mut self, travel: Vec3) {
        self.placement.position += travel;
        self.skeleton.forget();
        for node in self.model.heap.table::<NodeRecord>(self.model.record.graph.nodes).iter() {
            if node.kind == NodeRecord::SWAY {
                self.hold_chains_of(&node);
            }
        }
    }

    fn hold_chains_of(&mut self, node: &NodeRecord) -> Option<()> {
        let heap = self.model.heap;
        let record: SwayRecord = heap.record(node.detail)?;
        let mut far_ends = record.split(self.memory, node.memory)?.1.iter_mut();
        for chain in heap.table::<SwayChain>(record.chains).iter() {
            let center = self.skeleton.has(chain.center).then(|| self.skeleton.matrix(chain.center));
            for far in far_ends.by_ref().take(chain.joints.count as usize).filter(|far| far.placed == FarEnd::KEPT) {
                center.inspect(|&center| {
                    *far = far.moved(FarEnd::HELD, center).moved(FarEnd::HELD, self.placement.into())
                });
            }
        }
        Some(())
    }

    #[inline(never)]
    pub(super) fn sway(&mut self, node: &NodeRecord, weight: Q) -> Option<()> {
        let (heap, placement) = (self.model.heap, self.placement);
        let record: SwayRecord = heap.record(node.detail)?;
        let (ends, far_ends) = record.split(self.memory, node.memory)?;
        let ground = self.joints.ground().map(|height| {
            let up = placement.rotation.inverse().rotate(Vec3::Y);
            [up.scaled(height.saturating_sub(placement.position.y)), up]
        });
        let colliders = heap.checked(record.colliders)?;
        let mut sway = Sway { heap, skeleton: &mut self.skeleton, colliders, ends, placement, ground, weight };
        (0..record.colliders.count).try_for_each(|index| sway.place_collider(index))?;
        let far_ends = &mut far_ends.iter_mut();
        heap.table::<SwayChain>(record.chains).iter().try_for_each(|chain| sway.step_chain(&chain, far_ends))
    }
}
