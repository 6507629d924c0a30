//! When a point of a foot is still, and values that change smoothly between such times.

use std::ops::Range;

use glam::DVec3;

/// Lengths of a leg in a second. A point that is slower is still, unless it creeps by the second share of a leg.
const SPEED_MAX: f64 = 0.25;
const CREEP_MAX: f64 = 0.06;
/// No slower contact is looked for. A jump of one sample has no speed at all, by the samples on its two sides.
const SPEED_MIN: f64 = 1e-4;
/// s: the least time over which a speed is taken, so that a capture's noise does not count; and the shortest contact.
const SPAN_MIN: f64 = 0.03;
const CONTACT_MIN: f64 = 0.06;
/// s in which a correction dies away.
const FADE: f64 = 0.25;

/// Each run of `true`.
pub(super) fn runs(flags: &[bool]) -> Vec<Range<usize>> {
    let mut end = 0;
    let all = flags.chunk_by(|a, b| a == b).map(|run| {
        end += run.len();
        end - run.len()..end
    });
    all.filter(|run| flags[run.start]).collect()
}

/// The samples that are within `reach` seconds of one.
fn around(times: &[f64], at: usize, reach: f64) -> Range<usize> {
    times.partition_point(|&time| time < times[at] - reach)..times.partition_point(|&time| time <= times[at] + reach)
}

/// For each sample of a path, whether the point is still there.
pub(super) fn stillness(times: &[f64], path: &[DVec3], leg: f64) -> Vec<bool> {
    let speeds = Vec::from_iter((1..times.len()).map(|next| {
        let spare = (SPAN_MIN - (times[next] - times[next - 1])).max(0.0) / 2.0;
        let (first, last) = (around(times, next - 1, spare).start, around(times, next, spare).end - 1);
        path[first].distance(path[last]) / (times[last] - times[first]) / leg
    }));
    let (mut is_still, mut pending) = (vec![false; times.len()], vec![(0..speeds.len(), SPEED_MAX)]);
    while let Some((steps, speed_max)) = pending.pop() {
        for run in runs(&Vec::from_iter(speeds[steps.clone()].iter().map(|&speed| speed < speed_max))) {
            let (first, last) = (steps.start + run.start, steps.start + run.end);
            // A slow slide is no contact, though it may have some in it.
            if path[first..=last].iter().any(|point| point.distance(path[first]) > CREEP_MAX * leg) {
                pending.extend((speed_max > SPEED_MIN).then_some((first..last, 0.7 * speed_max)));
            } else if times[last] - times[first] >= CONTACT_MIN {
                is_still[first..=last].fill(true);
            }
        }
    }
    is_still
}

/// Fills each gap by easing from the value before it to the one after it, or through zero if it is long.
pub(super) fn eased(times: &[f64], values: &[Option<DVec3>]) -> Vec<DVec3> {
    let mut filled = Vec::from_iter(values.iter().map(|value| value.unwrap_or_default()));
    for gap in runs(&Vec::from_iter(values.iter().map(Option::is_none))) {
        let ends = [gap.start.checked_sub(1), Some(gap.end).filter(|&end| end < times.len())];
        let fade = if let [Some(before), Some(after)] = ends { FADE.min(times[after] - times[before]) } else { FADE };
        for at in gap {
            let share = |end: usize| (1.0 - (times[at] - times[end]).abs() / fade).max(0.0);
            let part = |end: usize| filled[end] * share(end) * share(end) * (3.0 - 2.0 * share(end));
            filled[at] = ends.into_iter().flatten().map(part).sum();
        }
    }
    filled
}

/// Each value's mean with those within `reach` seconds.
pub(super) fn blurred(times: &[f64], values: &[f64], reach: f64) -> Vec<f64> {
    let mean = |near: Range<usize>| values[near.clone()].iter().sum::<f64>() / near.len() as f64;
    (0..times.len()).map(|at| mean(around(times, at, reach))).collect()
}

/// A smooth curve that is nowhere under the values, nor under zero.
pub(super) fn envelope(times: &[f64], values: &[f64], reach: f64) -> Vec<f64> {
    let most = |at: usize| values[around(times, at, reach)].iter().copied().fold(0.0, f64::max);
    blurred(times, &Vec::from_iter((0..times.len()).map(most)), reach)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_that_jumps_for_one_sample_is_still_well_before_and_after() {
        for rate in [30, 120, 1200] {
            let times = Vec::from_iter((0..=2 * rate).map(|sample| sample as f64 / rate as f64));
            let path = Vec::from_iter((0..=2 * rate).map(|sample| DVec3::X * f64::from(sample == rate)));
            let is_still = stillness(&times, &path, 1.0);
            assert_eq!([rate / 2, rate, 3 * rate / 2].map(|sample| is_still[sample]), [true, false, true], "{rate} Hz");
        }
    }
}
