//! Lets an island that has come to rest stop being solved, until something could move it.
//!
//! Its bodies share a label, so that they wake together. It keeps its contacts, so it wakes with its weight carried.

use super::Dynamics;
use crate::geom::V6;
use crate::num::Q;
use crate::rig::features::HAS_CONTACTS;
use crate::rig::records::NONE;
use crate::state::records::Activity;

impl Dynamics<'_> {
    #[inline(always)]
    pub(super) fn can_sleep(&self) -> bool {
        HAS_CONTACTS && self.rig.settings.counts.sleep_ticks != 0
    }

    #[inline(always)]
    pub(super) fn is_asleep(&self, body: u32) -> bool {
        self.state.activity.get(body as usize).is_some_and(|activity| activity.is_asleep())
    }

    /// Whether it is a body that is there and has a velocity.
    pub(super) fn is_moving(&self, body: u32) -> bool {
        self.takes_part(body) && self.state.bodies.get(body as usize).is_some_and(|body| body.velocity != V6::ZERO)
    }

    /// Wakes the islands of these bodies, or starts their wait afresh.
    pub fn wake(&mut self, bodies: &[u32]) {
        for &body in bodies {
            match self.state.activity.get(body as usize).copied() {
                Some(label) if label.is_asleep() => self.wake_where(|activity| activity == label),
                Some(Activity::ABSENT) | None => (),
                Some(_) => self.state.activity[body as usize] = Activity::AWAKE,
            }
        }
    }

    /// A kinematic body that is put somewhere has no velocity to wake what it leaves or lands on.
    pub fn wake_for_jump(&mut self, body: u32) {
        if self.is_dynamic(body) { self.wake(&[body]) } else { self.wake_all() }
    }

    pub fn wake_all(&mut self) {
        self.wake_where(|activity| activity != Activity::ABSENT);
    }

    fn wake_where(&mut self, wakes: impl Fn(Activity) -> bool) {
        if self.can_sleep() {
            self.state
                .activity
                .iter_mut()
                .filter(|activity| wakes(**activity))
                .for_each(|activity| *activity = Activity::AWAKE);
        }
    }

    /// Makes each tree take part whole or not at all, as it does in any state that a step has left. In a state from
    /// elsewhere, a body could otherwise hang from one that has no link in this tick.
    pub fn mend_activity(&mut self) {
        let (can_sleep, activity) = (self.can_sleep(), &mut *self.state.activity);
        for (own, record) in activity.iter_mut().zip(self.rig.bodies.iter()) {
            if own.is_asleep() && !(can_sleep && record.is_dynamic()) {
                *own = Activity::AWAKE;
            }
        }
        for body in self.rig.order.iter().take(activity.len()).map(|body| *body as usize) {
            let record = self.rig.bodies.at(body);
            let holder = self.rig.joints.get(record.joint).map_or(NONE, |joint| joint.parent_first(joint.bodies)[0]);
            let Some(&above) = activity.get(holder as usize) else { continue };
            if !above.is_awake() || record.parent != NONE && !activity[body].is_awake() {
                activity[body] = above;
            }
        }
    }

    /// Wakes what a joint or a tie holds to a kinematic body that moves.
    pub fn wake_held(&mut self) {
        if !self.can_sleep() {
            return;
        }
        let joints = self.rig.joints.iter().map(|joint| [joint.bodies[0], joint.bodies[1], NONE, NONE]);
        for index in 0..self.rig.ties.len() {
            self.wake_if_carried(self.rig.tied_bodies(&self.tie(index)));
        }
        joints.for_each(|bodies| self.wake_if_carried(bodies));
    }

    fn wake_if_carried(&mut self, bodies: [u32; 4]) {
        if bodies.iter().any(|&body| !self.is_dynamic(body) && self.is_moving(body)) {
            self.wake(&bodies);
        }
    }

    /// Counts one more tick for each body that is still, and puts to sleep each island whose bodies all have waited.
    pub(super) fn settle(&mut self) {
        let (settings, slower) = (&self.rig.settings, |v: crate::geom::V3, most: Q| v.dot(v) <= most * most);
        for island in self.rig.order.iter().map(|body| *body as usize) {
            let (members, mut least) = (self.gather_island(island), u32::MAX);
            for &body in &self.scratch.members[..members] {
                let (velocity, activity) =
                    (self.state.bodies[body as usize].velocity, &mut self.state.activity[body as usize]);
                let is_still =
                    slower(velocity.linear, settings.sleep_speed) && slower(velocity.angular, settings.sleep_spin);
                least = least.min(activity.wait(is_still));
            }
            for &body in self.scratch.members[..members].iter().filter(|_| least >= settings.counts.sleep_ticks) {
                self.state.activity[body as usize] = Activity::asleep(self.scratch.members[0]);
                self.state.bodies[body as usize].velocity = V6::ZERO;
            }
        }
    }
}
