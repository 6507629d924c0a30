//! Finds the shapes that are within sensors, once the bodies have moved.
//!
//! A shape that is outside at both ends of a tick is also cast along the straight line between them, so none skips a thin sensor.

use super::Dynamics;
use crate::collide::broad::Tree;
use crate::collide::sweep::Traveller;
use crate::geom::{Position, W3};
use crate::num::Wide;
use crate::rig::features::HAS_CONTACTS;
use crate::rig::records::{Form, NONE, ShapeRecord};
use crate::state::Flags;
use crate::state::coupling::Placed;
use crate::state::records::{Activity, ChangeState, OverlapState};
use bytemuck::Zeroable;
use core::mem::take;

/// m: a shape that moves less is not cast. It could only have grazed the sensor.
const TRAVEL_MIN: Wide = Wide::power_of_two(-10);

impl Dynamics<'_> {
    #[inline(always)]
    pub fn has_sensors(&self) -> bool {
        HAS_CONTACTS && self.rig.settings.counts.overlaps != 0
    }

    /// After the commands, so that a jump sweeps nothing.
    pub fn mark_starts(&mut self) {
        for (start, body) in self.scratch.sensing.starts.iter_mut().zip(&*self.state.bodies) {
            *start = body.position;
        }
    }

    #[inline(never)]
    pub fn sense(&mut self) {
        let mut known = 0;
        for index in 0..self.state.overlaps.list().len() {
            let overlap = core::mem::replace(&mut self.state.overlaps.pool[index], Zeroable::zeroed());
            if overlap.has(OverlapState::AFTER) {
                (self.state.overlaps.pool[known], known) =
                    (OverlapState { flags: OverlapState::BEFORE, ..overlap }, known + 1);
            }
        }
        self.state.overlaps.set_len(known);
        self.for_each_sensed_pair(&mut |this, [a, b]| {
            this.sense_pair([a, b], known);
            this.sense_pair([b, a], known);
        });
        let len = self.state.overlaps.list().len();
        if len > known {
            self.state.overlaps.pool[..len].sort_unstable_by_key(|overlap| overlap.shapes);
        }
    }

    fn is_present(&self, body: u32) -> bool {
        self.state.activity.get(body as usize) != Some(&Activity::ABSENT)
    }

    /// m: how far a body has moved in this tick.
    fn moved_by(&self, body: u32) -> W3 {
        let ends = self.state.bodies.get(body as usize).zip(self.scratch.sensing.starts.get(body as usize));
        ends.map_or(W3::ZERO, |(body, start)| body.position.get() - start.get())
    }

    fn placed(&self, shape: &ShapeRecord) -> Placed {
        Placed::new(shape, self.state.bodies.get(shape.body as usize))
    }

    /// Visits once each pair of shapes that may have met, unless the scenery's tree stands for both.
    fn for_each_sensed_pair(&mut self, visit: &mut dyn FnMut(&mut Self, [u32; 2])) {
        let (rig, planes) = (self.rig, self.rig.settings.counts.planes);
        let (keys, nodes, bounds) = {
            let sensing = &mut self.scratch.sensing;
            (take(&mut sensing.keys), take(&mut sensing.nodes), take(&mut sensing.bounds))
        };
        let (mut count, mut has_loose_sensor) = (0, false);
        for index in rig.loose_shapes(self.state.bodies).skip_while(|&index| index < planes) {
            let shape = rig.shapes.at(index as usize);
            if self.is_present(shape.body) {
                let now = self.placed(&shape);
                let then = Placed { center: Position::new(now.center.get() - self.moved_by(shape.body)), ..now };
                bounds[index as usize] = now.bounds(&shape, Wide::ZERO).merged(&then.bounds(&shape, Wide::ZERO));
                (keys[count], count) = (index.into(), count + 1);
                has_loose_sensor |= rig.is_sensor(index, &shape);
            }
        }
        for own in keys[..count].iter().map(|&key| key as u32) {
            (0..planes).for_each(|plane| visit(self, [plane, own]));
            for other in rig.scenery_near(bounds[own as usize]) {
                if rig.is_in_place(rig.shapes.at(other as usize).body, self.state.bodies) {
                    visit(self, [other, own]);
                }
            }
        }
        if has_loose_sensor {
            let tree = Tree::build(bounds, &mut keys[..count], nodes);
            for leaf in 0..count {
                tree.overlapping(leaf, false, |other| visit(self, [tree.index(leaf) as u32, other as u32]));
            }
        }
    }

    /// The first `known` of the list are in order, and were within when the tick began.
    fn sense_pair(&mut self, shapes: [u32; 2], known: usize) {
        let [sensor, other] = shapes.map(|shape| self.rig.shapes.at(shape as usize));
        if !self.rig.is_sensor(shapes[0], &sensor) || !self.may_sense(shapes, [&sensor, &other]) {
            return;
        }
        let place = self.state.overlaps.pool[..known].binary_search_by_key(&shapes, |overlap| overlap.shapes);
        let rests = |body: u32| self.is_asleep(body) || !self.is_dynamic(body) && !self.is_moving(body);
        let is_settled = [sensor.body, other.body].iter().all(|&body| rests(body) && self.moved_by(body).is_zero())
            && self.are_asleep(shapes);
        let flags = match place {
            Ok(_) if is_settled => OverlapState::DURING | OverlapState::AFTER,
            Err(_) if is_settled => 0,
            _ => self.overlap(shapes, place.is_err()),
        };
        let (len, overlaps) = (self.state.overlaps.list().len(), &mut self.state.overlaps);
        match place {
            Ok(place) => overlaps.pool[place].flags |= flags,
            Err(_) if flags == 0 => {}
            Err(_) if len == overlaps.pool.len() => self.state.progress.flags |= Flags::SENSORS_FULL,
            Err(_) => {
                overlaps.pool[len] = OverlapState { shapes, flags };
                overlaps.set_len(len + 1);
            }
        }
    }

    fn may_sense(&self, shapes: [u32; 2], [sensor, other]: [&ShapeRecord; 2]) -> bool {
        let is_fixed =
            |body: u32| body == NONE || !self.is_dynamic(body) && self.rig.is_unmoved(body, self.state.bodies);
        sensor.body != other.body
            && other.layers & self.rig.detail(shapes[0]).senses != 0
            && sensor.layers
                & (other.collides_with | self.passed_by(shapes[1], other) | self.rig.detail(shapes[1]).senses)
                != 0
            && !(is_fixed(sensor.body) && is_fixed(other.body))
            && self.are_strangers(sensor, other)
    }

    /// The layers that a shape would collide with, if its character did not let it pass. Sensors on those still sense it.
    fn passed_by(&self, index: u32, shape: &ShapeRecord) -> u32 {
        let Some(change) = self.state.changes.get(shape.body as usize).filter(|change| change.passes != 0) else {
            return 0;
        };
        let compiled = || self.rig.as_compiled().map_or(0, |rig| rig.shapes.at(index as usize).collides_with);
        change.passes & if change.has(ChangeState::LAYERS) { change.collides_with } else { compiled() }
    }

    /// Its flags for this tick. With `may_skip`, it was outside when the tick began.
    fn overlap(&self, mut shapes: [u32; 2], may_skip: bool) -> u32 {
        // The smaller one travels, and must be convex.
        let rank = |&shape: &u32| {
            let record = self.rig.shapes.at(shape as usize);
            (record.form == Form::PLANE || record.form == Form::MESH, record.radius)
        };
        if rank(&shapes[1]) < rank(&shapes[0]) {
            shapes.reverse();
        }
        if rank(&shapes[0]).0 {
            return 0;
        }
        let [own, other] = shapes.map(|shape| self.rig.shapes.at(shape as usize));
        let (hull, target) = (self.rig.hull_if_any(shapes[0], &own), self.placed(&other));
        let here = Traveller::near(&own, &self.placed(&own), hull.as_ref(), target.center.get());
        if here.overlaps(self.rig, shapes[1], &target) {
            return OverlapState::DURING | OverlapState::AFTER;
        }
        let back = self.moved_by(other.body) - self.moved_by(own.body);
        if !may_skip || back.is_within(TRAVEL_MIN) {
            return 0;
        }
        let direction = back.direction();
        let (way, start) = (
            Traveller { direction, reach: back.along(direction), ..here },
            Traveller { origin: here.origin + back, ..here },
        );
        // Turned as it now is, it might touch at the start of its way, where it really did not.
        let has_passed = way.meet(self.rig, shapes[1], &target).is_some_and(|met| met.distance.is_positive())
            && !start.overlaps(self.rig, shapes[1], &target);
        if has_passed { OverlapState::DURING } else { 0 }
    }
}
