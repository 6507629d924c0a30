//! The spring and damper behind drives and soft limits.
//!
//! It is a soft constraint, as in Box2D and ODE, with a gain and a bias that follow from its stiffness and damping.
//! A spring that the substep resolves is integrated by the trapezoidal rule, which keeps its energy; one that is too
//! stiff for that, by backward Euler, which settles it. With M the mass that it moves, z blends the two:
//!
//! ```text
//! μ = D₀/(D₀ + M);   z = μ²;   ρ = κ(1 + 3z)/4 + (1 − κ)(1 + z)/2
//! τ = ρ(v − v₀) + clamp(κx/h, ±32(ρ + M/D₀)) + zκ·v₀ + (1 − κ)(v₀ − v_target)
//! impulse = −D₀(τ + ρ·Δ), where Δ is what the solve adds to the speed v
//!
//! k, c   its stiffness and damping     D₀ = h²k + hc   its gain          κ = h²k/D₀   the spring's share of that
//! x      its error                     κx/h            its bias          v₀           the speed before the kick
//! ```

use crate::num::{FINE, Long, Packed, Q, Real, SPEED, UNIT, Wide, rarely};
use crate::rig::features::HAS_REVISION_1;
use crate::rig::records::Clock;
use crate::state::scratch::Spring;

/// m/s or rad/s: the fastest that an error is closed, by a spring, a lock or a tie. It leaves a word room for the speeds in range.
pub const BIAS_MAX: i32 = 32;

/// A spring and a damper, as one substep sees them.
#[derive(Clone, Copy)]
pub struct Gains {
    /// D₀.
    pub gain: Packed,
    /// κ.
    share: Q,
    /// κ/h.
    bias_rate: Real,
}

impl Gains {
    /// `per_force` is h times the joint's weight.
    #[inline(always)]
    pub fn new(spring: Real, damper: Real, per_force: Real, clock: &Clock) -> Self {
        let elastic = spring * clock.step;
        let sum = elastic + damper;
        let share = elastic * sum.recip_positive();
        Self {
            gain: Packed::floor(sum * per_force),
            share: share.to_word_within(0),
            bias_rate: share * clock.frequency,
        }
    }

    /// κ·x/h.
    #[inline(always)]
    pub fn bias(&self, error: Wide) -> Wide<FINE> {
        error.times_as(self.bias_rate)
    }

    /// About the largest impulse that it gives with this bias, and with its speed this far off its aim.
    #[inline(always)]
    pub fn most(&self, bias: Wide<FINE>, slip: Q<SPEED>) -> Real {
        (bias.abs() + slip.widen().abs()).to_real() * self.gain.nonzero()
    }

    /// The spring with this bias, and these speeds.
    #[inline(always)]
    pub fn spring(&self, bias: Wide<FINE>, before: Q<SPEED>, speed: Q<SPEED>, target: Q<SPEED>) -> Spring {
        Spring { bias: Long::new(bias), gain: self.gain, share: self.share, before, speed, target }
    }
}

/// ρ and τ of a spring that moves `mass`. It adds at most [`BIAS_MAX`] to a speed, or down to a quarter of that if it `is_meek`.
pub fn resolve(spring: &Spring, mass: Real, is_meek: bool) -> (Q, Wide<FINE>) {
    /// The magnitude that the larger is brought to.
    const LARGER: i32 = 18;
    let gain = spring.gain.get();
    let unit = gain.magnitude().max(mass.magnitude()) - LARGER;
    resolve_between(spring, gain.to_wide_in(unit), mass.to_wide_in(unit), is_meek)
}

/// The same, given D₀ and M in any one unit. They are not negative, and their sum is from 2^−26 to 2^22.
#[cfg_attr(not(built_for_size), inline(always))]
pub fn resolve_between(spring: &Spring, gain: Wide<FINE>, mass: Wide<FINE>, is_meek: bool) -> (Q, Wide<FINE>) {
    let (elastic, viscous) = (spring.share, Q::ONE - spring.share);
    let mu = gain.rough_share(gain + mass);
    // μ is so short that its square needs no wide product.
    let z: Q = Q(mu.0.wrapping_mul(mu.0));
    let rho_of_spring = Q::ratio(1, 4) + z - z.over::<4>();
    let rho_of_damper = Q::ratio(1, 2) + z.half();
    let rho = (elastic * rho_of_spring + viscous * rho_of_damper).round::<UNIT>();
    let (mut bias, bound) = (spring.bias.get(), rho.widen::<FINE>() * BIAS_MAX);
    if !bias.is_within(bound) && bias.abs().scale((mu + Q(2)).widen().word()) > bound {
        rarely();
        bias = limited(bias, bound, gain, mass, HAS_REVISION_1 && is_meek);
    }
    let moving = rho * spring.speed + (z.scale(elastic) + viscous - rho) * spring.before - viscous * spring.target;
    (rho, bias + moving.coarsen())
}

#[inline(never)]
fn limited(bias: Wide<FINE>, bound: Wide<FINE>, gain: Wide<FINE>, mass: Wide<FINE>, is_meek: bool) -> Wide<FINE> {
    let over_gain = gain.to_real().recip_positive();
    if is_meek {
        return bias.within(bound.times((gain + mass).to_real() * over_gain));
    }
    bias.within(bound + Wide::ratio(BIAS_MAX.into(), 1).times(mass.to_real() * over_gain))
}
