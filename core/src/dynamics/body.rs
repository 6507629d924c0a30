//! What each body does on its own: drift, gravity, damping, gyroscopic torque and speed caps.

use super::Dynamics;
use crate::geom::{M3, Position, Rotation, V3};
use crate::num::{Q, Wide, rarely};
use crate::rig::records::{BodyRecord, Precession};
use crate::state::records::{ANGULAR_SPEED_MAX, BodyState, LINEAR_SPEED_MAX};
use crate::state::{Flags, takes_part};

impl Dynamics<'_> {
    /// Moves every body at its velocity for a substep, or for half of one.
    pub(super) fn drift(&mut self, half: bool) {
        let time = self.rig.clock.step_q32;
        // In Q33, half a substep is the same word as a whole one in Q32.
        let time = if half { time } else { time.saturating_add(time) };
        for (index, body) in self.state.bodies.iter_mut().enumerate() {
            if takes_part(self.state.activity, index) {
                drift_body(body, time, &mut self.state.progress.flags);
            }
        }
    }

    /// The first part of a kick: gravity, damping, half of the gyroscopic torque, and the speed caps.
    pub(super) fn accelerate(&mut self) {
        for index in 0..self.state.bodies.len() {
            if takes_part(self.state.activity, index) {
                self.accelerate_body(index);
            }
        }
    }

    #[inline]
    pub(super) fn accelerate_body(&mut self, index: usize) {
        let (record, body, link) =
            (self.rig.bodies.at(index), &mut self.state.bodies[index], &mut self.scratch.links[index]);
        (link.axes, link.before) = (body.rotation.axes(), body.velocity);
        if !record.is_dynamic() {
            return;
        }
        let decayed = |v: V3, decay: Q| if decay == Q::ONE { v } else { v.scale(decay) };
        let mut linear = decayed(body.velocity.linear, record.linear_decay) + record.fall;
        if !self.state.progress.air_density.is_zero() {
            linear = super::fields::dragged(linear, &record, self.state.progress, &self.rig.clock);
        }
        let angular = precess(&record, &link.axes, decayed(body.velocity.angular, record.angular_decay), true);
        body.velocity.linear = capped(linear, record.linear_speed_max);
        body.velocity.angular = capped(angular, record.angular_speed_max);
    }

    /// The last part of a kick: what the solve found, and the other half of the gyroscopic torque.
    #[inline]
    pub(super) fn apply_change(&mut self, index: usize) {
        let (body, link) = (&mut self.state.bodies[index], &mut self.scratch.links[index]);
        link.pushes.next = link.pushes.steady;
        let change = link.change.at(-link.emitted.lever_child);
        let mut within = |v: V3, bound: Q| {
            if v.is_within(bound) {
                return v;
            }
            rarely();
            self.state.progress.flags |= Flags::SPEED_SATURATED;
            v.within(bound)
        };
        body.velocity.linear = within(body.velocity.linear.saturating_add(change.linear), LINEAR_SPEED_MAX);
        let angular = within(body.velocity.angular.saturating_add(change.angular), ANGULAR_SPEED_MAX);
        body.velocity.angular = precess(&self.rig.bodies.at(index), &link.axes, angular, false);
    }
}

/// Moves a body at its velocity for `time` (Q33).
#[inline(always)]
pub(super) fn drift_body(body: &mut BodyState, time: Q, flags: &mut Flags) {
    let mut position = body.position.get() + (body.velocity.linear * time).drop_bits(23);
    if !position.is_within(Position::RANGE) {
        rarely();
        position = position.within(Position::RANGE);
        *flags |= Flags::POSITION_SATURATED;
    }
    body.position = Position::new(position);
    if !body.velocity.angular.is_zero() {
        body.rotation = (turn(body.velocity.angular, time) * body.rotation).renormalised();
    }
}

/// The rotation that `spin` makes in `time` (Q33).
//   a = w·t/2, at most 3/4 on each axis;   s = |a|²
//   q = (a·(1 − s/6 + s²/120),  1 − s/2 + s²/24 − s³/720)
#[inline(always)]
pub(super) fn turn(spin: V3, time: Q) -> Rotation {
    const fn one_over(n: i32) -> Q {
        Q((1 << 30) / n)
    }
    let a = (spin * time).drop_bits(26).within(Wide(3 << 28)).words();
    let s = a.dot(a).round(30);
    let sinc = Q::ONE - s.scale(one_over(6) - s.scale(one_over(120)));
    let cos = Q::ONE - s.scale(one_over(2) - s.scale(one_over(24) - s.scale(one_over(720))));
    Rotation { v: a.scale(sinc), w: cos }
}

#[inline(always)]
fn capped(v: V3, speed_max: Q) -> V3 {
    if speed_max == BodyRecord::UNCAPPED || v.dot(v) <= speed_max * speed_max {
        return v;
    }
    rarely();
    v.times(speed_max.to_real(0) * v.dot(v).to_real(0).rsqrt())
}

/// Gyroscopic torque for half a substep. Euler's equations split into two turns, about the axes of the largest and the
/// smallest moment; the second half takes them in reverse.
#[inline]
fn precess(record: &BodyRecord, axes: &M3, spin: V3, first_half: bool) -> V3 {
    let [smallest, largest] = &record.precession;
    if spin.is_zero() || smallest.rates == [Q::ZERO; 2] && largest.rates == [Q::ZERO; 2] {
        return spin;
    }
    let before = axes.project(spin).round(30);
    let mut w = before;
    if first_half {
        cayley(largest, w[2], &mut w, [0, 1]);
    }
    cayley(smallest, w[0], &mut w, [1, 2]);
    if !first_half {
        cayley(largest, w[2], &mut w, [0, 1]);
    }
    // Only the change goes back to world axes, so the round trip adds no error to a steady spin.
    spin + axes.combine(w - before).round(30)
}

/// One turn, as a Cayley rotation: it keeps the energy and cannot run away.
//   (a, b) = w_k·rates;   Δw_m = 2(a·w_n − ab·w_m)/(1 + ab);   Δw_n = −2(b·w_m + ab·w_n)/(1 + ab)
#[inline(always)]
fn cayley(precession: &Precession, spin: Q, w: &mut V3, [m, n]: [usize; 2]) {
    if precession.rates == [Q::ZERO; 2] {
        return;
    }
    let [mut a, mut b] = precession.rates.map(|rate| (spin.within(precession.spin_max) * rate).round(23));
    let mut ab = a.scale(b);
    if ab.0 > 1 << 10 {
        // Below 2^−10, 1 − ab is as good as the reciprocal.
        let factor = if ab.0 < 1 << 20 { Q::ONE - ab } else { (Q::ONE + ab).to_real(30).recip_positive().to_word(30) };
        (a, b, ab) = (a.scale(factor), b.scale(factor), ab.scale(factor));
    }
    (w[m], w[n]) = (w[m] + (a * w[n] - ab * w[m]).round(29), w[n] - (b * w[m] + ab * w[n]).round(29));
}
