//! Bottango's curves: cubic Béziers in time and movement.

/// The movement at a servo's maximum. 0 is its minimum.
pub const MOVEMENT_MAX: i32 = 8192;
/// Of the movement that [`Curve::at`] gives.
pub const MOVEMENT_FRACTION_BITS: u32 = 4;

const PARAMETER_BITS: u32 = 16;

#[derive(Clone, Copy)]
pub struct Curve {
    /// µs on the board's clock.
    pub start: i64,
    /// The four control points: in ms from the start, and in movement.
    times: [i32; 4],
    movements: [i32; 4],
}

impl Curve {
    /// From the numbers of `sC` after its start: the duration, and then each end with its handle, which counts from it.
    pub fn new(start: i64, [duration, y0, dx0, dy0, y1, dx1, dy1]: [i32; 7]) -> Self {
        let duration = duration.clamp(0, 1 << 26);
        // Handles that stay within the duration keep time from running backwards.
        let times = [0, dx0, duration.saturating_add(dx1), duration].map(|time| time.clamp(0, duration));
        let movements = [y0, y0.saturating_add(dy0), y1.saturating_add(dy1), y1].map(|y| y.clamp(-1 << 20, 1 << 20));
        Self { start, times, movements }
    }

    pub fn end(&self) -> i64 {
        self.start + i64::from(self.times[3]) * 1000
    }

    /// Finds the parameter whose time is `now` by halving, and gives the movement there.
    pub fn at(&self, now: i64) -> i32 {
        let movement = if now >= self.end() {
            self.movements[3] << MOVEMENT_FRACTION_BITS
        } else {
            // Scaled so that a short curve loses nothing to whole milliseconds.
            let shift = self.times[3].leading_zeros() - 2;
            let time = (((now - self.start).max(0) << shift) / 1000) as i32;
            let points = [self.times.map(|time| time << shift), self.movements.map(|y| y << MOVEMENT_FRACTION_BITS)];
            let narrow = |[times, movements]: [[i32; 4]; 2], _| {
                let (times, movements) = (halves(times), halves(movements));
                let half = usize::from(time >= times[1][0]);
                [times[half], movements[half]]
            };
            (0..PARAMETER_BITS).fold(points, narrow)[1][0]
        };
        movement.clamp(0, MOVEMENT_MAX << MOVEMENT_FRACTION_BITS)
    }
}

/// De Casteljau's split at one half.
fn halves([a, b, c, d]: [i32; 4]) -> [[i32; 4]; 2] {
    let middle = |a: i32, b: i32| (a + b + (a & 1)) >> 1;
    let (ab, bc, cd) = (middle(a, b), middle(b, c), middle(c, d));
    let (abc, bcd) = (middle(ab, bc), middle(bc, cd));
    [[a, ab, abc, middle(abc, bcd)], [middle(abc, bcd), bcd, cd, d]]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_follows_the_bernstein_form() {
        let bezier = |[a, b, c, d]: [f64; 4], t: f64| {
            let s = 1.0 - t;
            a * s * s * s + 3.0 * b * s * s * t + 3.0 * c * s * t * t + d * t * t * t
        };
        for duration in [40, 1000, 600_000] {
            let curve = Curve::new(5000, [duration, 100, duration / 4, 3000, 8000, -duration / 2, -500]);
            for step in 0..=100 {
                let t = f64::from(step) / 100.0;
                let time = bezier([0.0, 0.25, 0.5, 1.0], t) * f64::from(duration) * 1000.0;
                let movement = f64::from(curve.at(5000 + time.round() as i64)) / 16.0;
                assert!((movement - bezier([100.0, 3100.0, 7500.0, 8000.0], t)).abs() < 1.0, "{duration} ms at {t}");
            }
        }
    }
}
