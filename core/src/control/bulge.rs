//! Muscles that keep their volume: a bone that spans two points, and is scaled by s along and by 1/√s across.

use super::Graph;
use super::constraint::stretched;
use crate::geom::{Rotation, Transform, Vec3};
use crate::num::{Fx, Long, Q, lerp, quotient};
use crate::pose::Skeleton;
use crate::rig::model::flesh::BulgeRecord;

/// s. It is measured in the space of the bone's parent, so a figure that is scaled as a whole does not bulge.
#[inline(never)]
fn length(record: &BulgeRecord, line: Vec3, skeleton: &mut Skeleton) -> Fx {
    let in_parent = skeleton.matrix(skeleton.parent(record.bone)).inverse().transform_vector(line);
    let [low, high] = record.range.map(Long::fx);
    quotient(in_parent.rough_length(), record.length.fx()).max(low).min(high)
}

/// Turns the bone as the origin's bone has turned, then the shortest way onto the line, and centres it between the ends.
#[inline(never)]
fn lay(record: &BulgeRecord, [origin, insertion]: [Vec3; 2], skeleton: &mut Skeleton) {
    let carried = skeleton.matrix(record.ends[0]).rotation() * record.rotation;
    skeleton.orient(record.bone, carried.into());
    let line = skeleton.matrix(record.bone).transform_vector(Vec3::from_words(record.line));
    skeleton.turn(record.bone, Rotation::between(line.direction(), (insertion - origin).direction()));
    let to_middle = skeleton.matrix(record.bone).transform_vector(record.middle.into());
    skeleton.place(record.bone, origin.mix(insertion, Q::ONE.half()) - to_middle);
}

impl Graph<'_> {
    #[inline(never)]
    pub(super) fn bulge(&mut self, detail: u32, weight: Q) -> Option<()> {
        let record: BulgeRecord = self.model.heap.record(detail)?;
        let ends = [0, 1].map(|end| self.skeleton.matrix(record.ends[end]).transform(record.points[end].into()));
        let length = lerp(Fx::ONE, length(&record, ends[1] - ends[0], &mut self.skeleton), weight);
        let scale = stretched(self.skeleton.rest(record.bone).scale, record.axis, length);
        self.skeleton.set_local(record.bone, Transform { scale, ..self.skeleton.local(record.bone) });
        self.weighted(record.bone, weight, |skeleton| lay(&record, ends, skeleton))
    }
}
