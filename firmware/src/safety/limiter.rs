//! End stops, and limits on speed and acceleration, in steps of one frame.

use crate::Position;

const MICROS: u64 = 1_000_000;

/// Of one channel.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub low: Position,
    pub high: Position,
    /// The most that the position changes in a step.
    pub speed: Position,
    /// The most that this change changes in a step.
    pub acceleration: Option<Position>,
}

impl Limits {
    /// From limits in positions a second and a second², for steps of `micros`.
    pub fn new([low, high]: [u16; 2], speed: Option<u32>, acceleration: Option<u32>, micros: u32) -> Self {
        let per_step = |bits: u64| bits.saturating_mul(micros.into()) / MICROS;
        let bits = |limit: u32| u64::from(limit) << Position::FRAC_NBITS;
        let position = |step: u64| Position::from_bits(step.clamp(1, bits(u16::MAX.into())) as i32);
        Self {
            low: low.into(),
            high: high.into(),
            speed: position(speed.map_or(u64::MAX, |limit| per_step(bits(limit)))),
            acceleration: acceleration.map(|limit| position(per_step(per_step(bits(limit))))),
        }
    }
}

/// Follows a target. One that keeps within the limits passes unchanged and with no lag.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limiter {
    position: Position,
    velocity: Position,
    target: Position,
    target_velocity: Position,
}

impl Limiter {
    /// At rest. If that is outside the end stops, it can only move towards them.
    pub fn at(position: Position) -> Self {
        Self { position, target: position, ..Self::default() }
    }

    pub fn position(&self) -> Position {
        self.position
    }

    /// The size of its last step.
    pub fn speed(&self) -> Position {
        self.velocity.abs()
    }

    /// Whether it stands still at its target.
    pub fn is_settled(&self) -> bool {
        self.velocity == 0 && self.position == self.target
    }

    // A target that moves smoothly is matched in speed while the lag is closed. One that jumps is taken to stay:
    //   smooth:  v = v_target + approach(lag)
    //   jump:    v = approach(target − position)
    // Then v is held to the acceleration, to a speed that can stop before either end stop, and to the speed limit.
    pub fn step(&mut self, target: Position, limits: &Limits) -> Position {
        let target = target.clamp(limits.low, limits.high);
        let target_velocity = target - self.target;
        let velocity = limits.acceleration.map_or(target - self.position, |most| {
            let wanted = if target_velocity.dist(self.target_velocity) <= most {
                target_velocity + approach(self.target - self.position, most)
            } else {
                approach(target - self.position, most)
            };
            let down = approach((limits.low - self.position).min(Position::ZERO), most);
            let up = approach((limits.high - self.position).max(Position::ZERO), most);
            wanted.clamp(self.velocity - most, self.velocity + most).clamp(down, up)
        });
        let velocity = velocity.clamp(-limits.speed, limits.speed);
        *self = Self { position: self.position + velocity, velocity, target, target_velocity };
        self.position
    }

    /// Slows down as hard as it may.
    pub fn brake(&mut self, limits: &Limits) -> Position {
        let most = limits.acceleration.unwrap_or(Position::MAX);
        let velocity = self.velocity - self.velocity.clamp(-most, most);
        *self = Self { velocity, ..Self::at(self.position + velocity) };
        self.position
    }
}

// The highest velocity from which steps of v, v − a, v − 2a, … end within d. With n steps after the first:
//   (n + 1)·v − a·n(n + 1)/2 = d,   where n is the largest with a·n(n + 1)/2 ≤ d
fn approach(distance: Position, acceleration: Position) -> Position {
    let (d, a) = (distance.to_bits().unsigned_abs(), acceleration.to_bits() as u32);
    let n = ((8 * (d / a) + 1).isqrt() - 1) / 2;
    Position::from_bits(((d + a * (n * (n + 1) / 2)) / (n + 1)) as i32 * distance.to_bits().signum())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// 20 µs a step, and 0.5 µs a step².
    fn limits() -> Limits {
        Limits::new([1000, 2000], Some(1000), Some(1250), 20_000)
    }

    #[test]
    fn a_jump_takes_the_time_of_a_trapezoid_and_does_not_overshoot() {
        // d/v + v/a = 900/20 + 20/0.5 steps.
        let (mut limiter, target) = (Limiter::at(1050_u16.into()), Position::from(1950_u16));
        let steps = (1..200).find(|_| limiter.step(target, &limits()) >= target).unwrap();
        assert!((84..=85).contains(&steps), "{steps}");
        assert_eq!(limiter.step(target, &limits()), target);
        assert!(limiter.is_settled());
    }

    #[test]
    fn motion_within_the_limits_passes_unchanged() {
        let mut limiter = Limiter::at(1100_u16.into());
        for step in 0..1000 {
            let target = Position::from_num(1500.0 - 400.0 * (f64::from(step) * 0.03).cos());
            assert_eq!(limiter.step(target, &limits()), target);
        }
    }

    #[test]
    fn from_outside_the_end_stops_it_only_moves_inward() {
        let mut limiter = Limiter::at(100_u16.into());
        for _ in 0..200 {
            let before = limiter.position();
            assert!((0..=20).contains(&(limiter.step(Position::ZERO, &limits()) - before).ceil().to_num::<i32>()));
        }
        assert_eq!(limiter.position(), 1000);
    }

    proptest! {
        #[test]
        fn no_target_breaks_a_limit(
            (speed, acceleration) in (prop_oneof![1..20_000_u32, any::<u32>()], prop_oneof![1..200_000_u32, any::<u32>()]),
            stops in (any::<u16>(), any::<u16>()),
            moves in prop::collection::vec((any::<Option<i32>>(), -40_000..40_000, 1..60), 1..30),
        ) {
            let limits = Limits::new([stops.0.min(stops.1), stops.0.max(stops.1)], Some(speed), Some(acceleration), 20_000);
            let (mut limiter, mut velocity) = (Limiter::at(limits.low), Position::ZERO);
            for (start, pace, steps) in moves {
                for step in 0..steps {
                    let before = limiter.position();
                    let position = match start {
                        Some(start) => limiter.step(Position::from_bits(start / 8 + pace * step), &limits),
                        None => limiter.brake(&limits),
                    };
                    prop_assert!(limits.low <= position && position <= limits.high);
                    prop_assert!(position.dist(before) <= limits.speed);
                    prop_assert!((position - before).dist(velocity) <= limits.acceleration.unwrap());
                    velocity = position - before;
                }
            }
        }
    }
}
