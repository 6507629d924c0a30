//! A joint's limits. Each gives one row: a direction that points inward, and the gap that is left along it.
//!
//! An angular limit that the joint cannot reach in this substep gives no row. The solve checks that guess afterwards.
//! One row is also only a tangent to the limit, on its nearer side. So if the solve turns the joint far, its limits are
//! measured again where that turn leads.

use super::emit::Emitter;
use super::locks::Slide;
use super::spring::Gains;
use crate::geom::{Rotation, Scaled, V3, W3};
use crate::num::{Long, Packed, Q, Real, Wide, asin};
use crate::rig::def::SpringLaw;
use crate::rig::records::JointRecord;
use crate::state::records::{ResponseState, Slot};
use crate::state::scratch::Spring;

/// m/s and rad/s, Q22: the fastest that a hard limit pushes back in.
const PUSH_IN_LINEAR: Q = Q(1 << 22);
const PUSH_IN_ANGULAR: Q = Q(4 << 22);
/// m/s or rad/s, Q22: the most that a hard limit, wrongly switched on, can speed up the approach.
const PULL_SPEED_MAX: Q = Q(1 << 22);
/// rad, Q32: a limit this near is watched even while the joint is still.
const WATCH_ANGLE: Wide = Wide(1 << 28);
/// rad, Q32: how far one row can stand for a limit.
const TANGENT_ANGLE: Wide = Wide(1 << 30);
/// rad: the narrowest that a cone is taken to be.
const HALF_WIDTH_MIN: Real = Real::power_of_two(-10);

/// A direction in Q30, and a gap in Q32.
type Side = (V3, Wide);

impl Emitter<'_> {
    #[inline(always)]
    pub(super) fn limits(&mut self, slide: Option<&Slide>) {
        if let Some(slide) = slide.filter(|_| self.record.limited & JointRecord::LINEAR != 0) {
            self.linear_limit(slide);
        }
        let spin = self.velocity.angular.widen(0);
        let turning = (spin[0].abs() + spin[1].abs() + spin[2].abs()).saturate();
        let reach = if self.watch_all { Wide::LIMIT } else { Wide((turning * self.rig.clock.step_q32).0 >> 21) };
        if self.record.limited & JointRecord::SWINGS != 0 {
            self.swing_limit(reach);
        }
        if self.record.is_limited(3) {
            if self.record.is_hinge() { self.hinge_limit(reach) } else { self.twist_limit(reach) }
        }
        if self.out.row_count > 1 {
            self.sort_limits();
        }
    }

    #[inline(never)]
    fn sort_limits(&mut self) {
        // Hard limits go first, so that soft ones and drives know of them.
        let rows = &mut self.rows[..self.out.row_count as usize];
        for k in [1, 2, 1] {
            if k < rows.len() && rows[k].spring.gain.is_zero() && !rows[k - 1].spring.gain.is_zero() {
                rows.swap(k - 1, k);
            }
        }
    }

    /// Follows a hinge's angle through whole turns.
    #[inline(always)]
    pub(super) fn track_twist(&mut self) {
        self.parts.joint.twist = Long::new(self.parts.joint.twist_at(self.pose.rotation));
    }

    /// Whether an angular limit that is at least `gap` away can be left out, if two substeps turn the joint by `reach`.
    #[inline(always)]
    fn is_distant(&mut self, gap: Wide, reach: Wide, response: &ResponseState) -> bool {
        let gap = if response.bounciness == Q::ZERO { gap } else { gap.half() };
        let distant = gap > reach + WATCH_ANGLE.max(response.contact_distance.widen(7));
        self.out.clearance = self.out.clearance.min(Q((if distant { gap } else { TANGENT_ANGLE }.0 >> 10) as i32));
        distant
    }

    /// How far the expected spin turns the joint about `direction` in a substep: Q32.
    fn expected_turn(&self, direction: V3) -> Wide {
        (self.childward(direction).dot(self.out.expected_spin).narrow(30) * self.rig.clock.step_q32).drop_bits(22)
    }

    /// Of the two sides of a limit, the one that is nearer after this substep.
    fn nearer(&self, [low, high]: [Side; 2], linear: bool) -> Side {
        if !linear && !self.out.expected_spin.is_zero() {
            return if low.1 <= high.1 { low } else { high };
        }
        let gap_after =
            |(direction, gap): Side| gap + (self.speed(direction, linear) * self.rig.clock.step_q32).drop_bits(22);
        if gap_after(low) <= gap_after(high) { low } else { high }
    }

    fn between(&self, direction: V3, position: Wide, [lower, upper]: [Wide; 2], linear: bool) -> Side {
        self.nearer([(direction, position - lower), (-direction, upper - position)], linear)
    }

    #[inline(never)]
    fn linear_limit(&mut self, Slide { axes, position }: &Slide) {
        let Some(slide) = &self.parts.slide else { return };
        let (bounds, response, last) = (slide.bounds.map(|bound| bound.widen(7)), slide.response, slide.impulse);
        let limited = self.record.limited & JointRecord::LINEAR;
        let side = if limited.count_ones() == 1 {
            let k = limited.trailing_zeros() as usize;
            self.between(axes.0[k], position[k], bounds, true)
        } else {
            let offset = W3::from_fn(|k| if self.record.is_limited(k) { position[k] } else { Wide::ZERO });
            if offset.is_zero() {
                return;
            }
            let outward = Scaled::new(offset, 0).v.unit();
            let distance = offset.along(outward);
            // The limit's force turns as the joint slides round it, with stiffness force/radius.
            self.out.curvature_mass =
                Packed::new(self.rig.clock.step * last.get().abs() / distance.max(bounds[1]).to_real(32));
            (-axes.combine(outward).round(30), bounds[1] - distance)
        };
        self.push_limit(Slot::LINEAR_LIMIT, response, side, limited.count_ones() == 1 && bounds[0] == bounds[1]);
    }

    #[inline(always)]
    fn hinge_limit(&mut self, reach: Wide) {
        let joint = &self.parts.joint;
        let (angle, bounds, response) =
            (joint.twist.get(), joint.twist_bounds.map(|bound| bound.widen(8)), joint.twist_response);
        if !self.is_distant((angle - bounds[0]).min(bounds[1] - angle), reach, &response) {
            self.near_hinge_limit(angle, bounds);
        }
    }

    #[inline(never)]
    fn near_hinge_limit(&mut self, angle: Wide, bounds: [Wide; 2]) {
        let axis = self.childward(self.axes[self.out.linear_count as usize].direction);
        let side = self.between(axis, angle + self.expected_turn(axis), bounds, false);
        self.push_limit(Slot::TWIST_LIMIT, self.parts.joint.twist_response, side, bounds[0] == bounds[1]);
    }

    /// Each bound is a plane G·q = 0 among quaternions. Without swing, 2·asin(G·q) is the angle to the bound; unlike the
    /// twist angle it does not jump at 180° of swing.
    //   G = ±(cos(bound/2), 0, 0, −sin(bound/2));   j = qA·vec(G⊗q*)/√max(1 − (G·q)², 1/20)
    #[inline(always)]
    fn twist_limit(&mut self, reach: Wide) {
        let Some(swing) = &self.parts.swing else { return };
        let ([lower, upper], response) = (swing.twist_planes, self.parts.joint.twist_response);
        let mut q = self.ahead.rotation;
        let mut sines =
            [(lower[1] * q.v[0] - lower[0] * q.w).round(30), (upper[0] * q.w - upper[1] * q.v[0]).round(30)];
        // Of q and −q, take the one nearer to the middle of the range. For a wide range the sum of the sines says which,
        // and for a narrow one the sum of the cosines.
        let cosines = (lower[0] * q.v[0] + lower[1] * q.w).half() + (upper[0] * q.v[0] + upper[1] * q.w).half();
        if (cosines + sines[0].widen(29) + sines[1].widen(29)).0 < 0 {
            (q, sines) = (-q, sines.map(|sine| -sine));
        }
        if !self.is_distant(sines[0].min(sines[1]).widen(3), reach, &response) {
            self.near_twist_limit(q, [lower, upper], sines);
        }
    }

    #[inline(never)]
    fn near_twist_limit(&mut self, q: Rotation, [lower, upper]: [[Q; 2]; 2], sines: [Q; 2]) {
        let side = |[sin, cos]: [Q; 2], sine: Q| {
            let plane = Rotation { v: V3([cos, Q::ZERO, Q::ZERO]), w: -sin };
            (self.ahead.a.rotation.rotate((plane * q.inverse()).v), sine.widen(3))
        };
        let (direction, chord) = self.nearer([side(lower, sines[0]), side(upper.map(|x| -x), sines[1])], false);
        let sine = chord.round(3);
        let stretch = (Q::ONE * Q::ONE - sine * sine).max(Wide((1 << 60) / 20)).to_real(60).rsqrt();
        let side = (direction.times(stretch), asin(sine).widen(4));
        self.push_limit(Slot::TWIST_LIMIT, self.parts.joint.twist_response, side, lower == upper);
    }

    #[inline(always)]
    fn swing_limit(&mut self, reach: Wide) {
        let Some(swing) = &self.parts.swing else { return };
        let (response, clear_sine) = (swing.response, swing.clear_sine);
        // The sine of half the swing is |(q.y, q.z)|, which is at most the larger plus half the smaller.
        let (y, z) = (self.ahead.rotation.v[1].abs(), self.ahead.rotation.v[2].abs());
        if !self.is_distant(clear_sine.widen(3) - (y.max(z) + y.min(z).half()).widen(3), reach, &response) {
            self.near_swing_limit();
        }
    }

    #[inline(never)]
    fn near_swing_limit(&mut self) {
        let Some((bounds, response)) = self.parts.swing.as_ref().map(|swing| (swing.bounds, swing.response)) else {
            return;
        };
        if let Some(side) = self.swing_side(bounds) {
            let is_shut = |k: usize| !self.record.is_limited(5 - k) && bounds[k][0] == bounds[k][1];
            self.push_limit(Slot::SWING_LIMIT, response, side, is_shut(0) || is_shut(1));
        }
    }

    fn swing_side(&mut self, bounds: [[Q; 2]; 2]) -> Option<Side> {
        let (k, other) = if self.record.is_limited(4) { (1, 5) } else { (2, 4) };
        if self.record.is_limited(other) {
            return self.cone_side(bounds);
        }
        let (axis, angle) = if self.record.is_locked(other) {
            (self.ahead.a.rotation.axis(k), self.ahead.rotation.swing().swing_angle(k))
        } else {
            let (axis, sine) = self.ahead.latitude(k);
            (axis, asin(sine))
        };
        Some(self.between(axis, angle.widen(3), bounds[k - 1].map(|bound| bound.widen(3)), false))
    }

    /// The cone is an ellipse in the swing angles θ, with centre c and half-widths Y and Z.
    //   f = |((θ − c)_y/Y, (θ − c)_z/Z)|;   d = ((θ − c)_y/Y², (θ − c)_z/Z²);   gap = (1 − f)·f/|f·∇f|
    // With s the swing's quaternion and σ = vec s/(1 + s_w), the gradient in the swung frame follows from θ = 4·atan σ:
    //   d′_k = d_k/(1 + σ_k²);   f·∇f = 2·(d′ − σ·(s·d′))/(s_w·(1 + s_w))
    // PhysX pushes along s_w·d + σ·(s·d) instead, and takes |d| for the gradient's length.
    fn cone_side(&mut self, bounds: [[Q; 2]; 2]) -> Option<Side> {
        let swing = self.ahead.rotation.swing();
        let (mut d, mut f_squared, mut narrowest) = ([Real::ZERO; 2], Real::ZERO, Real::ONE);
        for (k, [lower, upper]) in bounds.into_iter().enumerate() {
            let half_width = (upper.widen(0) - lower.widen(0)).to_real(30).max(HALF_WIDTH_MIN);
            let inverse = half_width.recip_positive();
            let share = (swing.swing_angle(k + 1).widen(1) - lower.widen(0) - upper.widen(0)).to_real(30) * inverse;
            (d[k], f_squared, narrowest) = (share * inverse, f_squared + share * share, narrowest.min(half_width));
        }
        if !f_squared.exceeds(Real::power_of_two(-40)) {
            return None;
        }
        let (s, w) = ([swing.v[1].to_real(30), swing.v[2].to_real(30)], swing.w.to_real(30));
        let dot = |a: [Real; 2], b: [Real; 2]| a[0] * b[0] + a[1] * b[1];
        let inverse = (Real::ONE + w).recip_positive();
        let sigma = s.map(|s| s * inverse);
        let (outward, inverse_slope) = if self.rig.spring_law() == SpringLaw::Physx {
            ([0, 1].map(|k| w * d[k] + sigma[k] * dot(s, d)), dot(d, d).rsqrt())
        } else {
            let d = [0, 1].map(|k| d[k] * (Real::ONE + sigma[k] * sigma[k]).recip_positive());
            let along = dot(s, d);
            let outward = [0, 1].map(|k| d[k] - sigma[k] * along);
            (outward, (w * (Real::ONE + w)).shift(-1) * dot(outward, outward).rsqrt())
        };
        let unit = dot(outward, outward).rsqrt();
        let outward = V3([Q::ZERO, (outward[0] * unit).to_word(30), (outward[1] * unit).to_word(30)]);
        self.out.narrowness = Packed::new(narrowest.larger(Real::power_of_two(-3)).recip_positive());
        let gap = (f_squared.sqrt() - f_squared) * inverse_slope;
        Some((-(self.ahead.a.rotation * swing).rotate(outward), gap.to_wide(32)))
    }

    /// A hard limit that `is_shut` has no range, so its one row pulls as well as pushes.
    fn push_limit(&mut self, slot: Slot, response: ResponseState, (direction, gap): Side, is_shut: bool) {
        let (clock, gap) = (&self.rig.clock, if slot.is_linear() { gap } else { gap - self.expected_turn(direction) });
        let (before, speed) = (self.speed_before(direction, slot.is_linear()), self.speed(direction, slot.is_linear()));
        let spring = if response.is_soft() {
            // The damper acts for the part of the substep that is spent beyond the bound.
            let beyond = Real::power_of_two(-1) - gap.to_real(32) * clock.frequency / before.abs().to_real(22);
            let damper = response.damper.get() * beyond.clamp(Real::ZERO, Real::ONE);
            let gains = Gains::new(response.spring.get(), damper, self.record.weight.get() * clock.step, clock);
            if gains.gain.is_zero() {
                return;
            }
            gains.spring(gains.chase(gap), before, speed, Q::ZERO)
        } else {
            let closing = gap.times(clock.frequency.shift(-10));
            let push_in = if slot.is_linear() { PUSH_IN_LINEAR } else { PUSH_IN_ANGULAR };
            if is_shut {
                let target = (-closing).half().saturate().within(push_in);
                let spring =
                    Spring { chase: Spring::ALWAYS_ON, gain: Packed::ZERO, share: Q::ZERO, before, speed, target };
                return self.push_row(slot, direction, spring, Packed::NONE);
            }
            let wanted = slowest_allowed(&response, closing, before, push_in);
            let held = wanted.max(before.min(Q::ZERO).saturating_add(-PULL_SPEED_MAX));
            // Speed that the limit itself gave, to come back inside, is taken away again on arrival. Otherwise a joint
            // that had been forced past its bound would coast off it.
            let returning = closing.0 < 0 && before > wanted && before.widen(0) <= -closing - closing.half().half();
            let on_below = if returning { before.widen(18) + before.widen(12) } else { wanted.widen(18) };
            let slack = held.widen(18) - on_below;
            Spring { chase: Long::new(slack), gain: Packed::ZERO, share: Q::ZERO, before, speed, target: held }
        };
        self.push_row(slot, direction, spring, Packed::NONE);
    }
}

/// The least inward speed that a hard limit allows, given the speed that would close its gap in a substep. Q22.
fn slowest_allowed(response: &ResponseState, closing: Wide, before: Q, push_in: Q) -> Q {
    // A bounce looks twice as far ahead, so that on average it turns round at the bound.
    let bounces = response.bounciness.0 > 0 && -before > response.bounce_threshold;
    let wanted = match closing.0 {
        ..=0 => (-closing).half().saturate().min(push_in),
        _ if bounces => -closing.twice().saturate(),
        _ => -closing.saturate(),
    };
    if bounces && before < wanted { wanted.max(-before.scale(response.bounciness)) } else { wanted }
}
