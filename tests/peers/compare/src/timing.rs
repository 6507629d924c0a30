//! Times two engines by turns, so that a busy machine slows both alike.

use sinew_scenes::{Engine, PERIOD};
use std::time::Instant;

/// The steps that are measured, after one sweep of the targets.
pub const WINDOW: u32 = 60;

/// Lowers each step's best time, in µs.
fn time(mut engine: impl Engine, best: &mut [f64]) {
    (0..PERIOD).for_each(|_| engine.step());
    for best in best {
        let start = Instant::now();
        engine.step();
        *best = best.min(start.elapsed().as_secs_f64() * 1e6);
    }
}

/// µs a step for each engine: the mean over the window of each step's best time. Larger scenes get fewer tries.
pub fn race<A: Engine, B: Engine>(copies: usize, first: impl Fn() -> A, second: impl Fn() -> B) -> [f64; 2] {
    let mut best = [[f64::MAX; WINDOW as usize]; 2];
    for _ in 0..(3000 / copies).clamp(8, 300) {
        time(first(), &mut best[0]);
        time(second(), &mut best[1]);
    }
    best.map(|steps| steps.iter().sum::<f64>() / f64::from(WINDOW))
}
