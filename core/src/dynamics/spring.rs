//! The spring and damper behind drives and soft limits.
//!
//! A spring that the substep resolves is integrated by the trapezoidal rule, which keeps its energy; one that is too
//! stiff for that, by backward Euler, which settles it. With M the mass that it moves, z blends the two:
//!
//! ```text
//! μ = D₀/(D₀ + M);   z = μ²;   ρ = κ(1 + 3z)/4 + (1 − κ)(1 + z)/2
//! τ = ρ(v − v₀) + clamp(κx/h, ±32ρ/μ) + zκ·v₀ + (1 − κ)(v₀ − v_target)
//! impulse = −D₀(τ + ρ·Δ), where Δ is what the solve adds to the speed v
//! ```

use crate::num::{Q, Real, Wide};
use crate::rig::records::Clock;
use crate::state::scratch::Spring;

/// A spring and a damper, as one substep sees them.
#[derive(Clone, Copy)]
pub struct Gains {
    /// D₀.
    pub gain: Real,
    /// κ: Q30.
    share: Q,
    /// κ/h, scaled to take Q32 to Q40.
    chase_rate: Real,
}

impl Gains {
    #[inline]
    pub fn new(spring: Real, damper: Real, weight: Real, clock: &Clock) -> Self {
        let elastic = spring * clock.step;
        let sum = elastic + damper;
        let share = elastic * sum.recip_positive();
        Self {
            gain: sum * clock.step * weight,
            share: share.to_word(30),
            chase_rate: (share * clock.frequency).shift(8),
        }
    }

    /// About the largest impulse that it gives at this error (Q32), with its speed this far off its aim (Q22).
    #[inline(always)]
    pub fn most(&self, error: Wide, slip: Q) -> Real {
        (error.abs().times(self.chase_rate) + slip.widen(18).abs()).to_real(40) * self.gain
    }

    /// The spring at `error` (Q32) from its rest, with these speeds (Q22).
    #[inline(always)]
    pub fn spring(&self, error: Wide, before: Q, speed: Q, target: Q) -> Spring {
        Spring { chase: error.times(self.chase_rate), gain: self.gain, share: self.share, before, speed, target }
    }
}

/// ρ (Q30) and τ (Q40) of a spring that moves `mass`.
#[inline(always)]
pub fn resolve(spring: &Spring, mass: Real) -> (Q, Wide) {
    let (mu, elastic, viscous) = (spring.gain.rough_share(mass), spring.share, Q::ONE - spring.share);
    let z = mu.scale(mu);
    let rho = (elastic * (Q(1 << 28) + z - z.half().half()) + viscous * (Q(1 << 29) + z.half())).round(30);
    // A distant target is chased at no more than 32 m/s or rad/s.
    let (mut chase, bound) = (spring.chase, rho.widen(15));
    if chase.abs() > bound && chase.abs().scale(mu + Q(1 << 16)) > bound {
        chase = chase.within(bound.times((spring.gain + mass) * spring.gain.recip_positive()));
    }
    let moving = rho * spring.speed + (z.scale(elastic) + viscous - rho) * spring.before - viscous * spring.target;
    (rho, chase + moving.drop_bits(12))
}
