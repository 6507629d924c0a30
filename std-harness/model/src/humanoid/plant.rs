//! Keeping a retargeted foot where it was put down, and out of the floor. It follows Kovar, Schreiner and Gleicher's "Footskate
//! Cleanup for Motion Capture Editing", but stretches no bone:
//!
//! 1. The source tells when each ankle and each ball is still.
//! 2. While both are, the foot keeps one pose. While one is, it turns about that. Between contacts the corrections fade.
//! 3. The hips rise or sink so that the planted legs stay as bent as the source's.
//! 4. Each leg is bent to reach its ankle.
//!
//! While neither foot is planted, the whole figure is raised out of the floor instead.
//!
//! All lengths are the target's, in its model space.

use glam::{DQuat, DVec3};

use super::contacts::{blurred, eased, envelope, runs, stillness};
use super::sole::Sole;
use super::stance::{arc, frame_of};

/// Shares of a leg. A source's foot that is within the first of its floor stands on it. Past the second under it, the clip has
/// left that floor, as down a stair.
const ON_FLOOR: f64 = 0.06;
const UNDER_FLOOR: f64 = 0.12;
/// Shares of a leg: the most that the hips rise or sink, and how near a cycle ends to where it began.
const RISE_MAX: f64 = 0.2;
const SEAM: f64 = 0.03;
/// Hips that stay within this share of a leg are on the spot. Feet that go by at the second, in legs a second, are on a treadmill.
const ON_THE_SPOT: f64 = 0.25;
const BELT_SPEED_MIN: f64 = 0.3;
/// A cosine. A foot that stands this near to flat is laid flat.
const FLAT: f64 = 0.975;
/// The same for toes that bear weight. A capture seldom has them right.
const TOES_FLAT: f64 = 0.5;
/// Of its length: a leg is straightened no further, unless the source's is. A knee snaps as it locks.
const REACH_MAX: f64 = 0.997;
/// s over which the hips' correction is smoothed, each way.
const SMOOTHING: f64 = 0.07;

/// One leg at one time, before any correction.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    /// The source's ankle and ball.
    pub source: [DVec3; 2],
    /// How far the source's foot is above its own floor.
    pub clearance: f64,
    /// Hip, knee and ankle.
    pub joints: [DVec3; 3],
    pub hinge: DVec3,
    /// The frames of the foot and of the toes.
    pub frames: [DQuat; 2],
}

#[derive(Clone, Copy, Default)]
pub(super) struct Correction {
    /// Of the hips.
    pub rise: f64,
    /// For each side, those of the thigh, the shin, the foot and the toes, about the model's axes.
    pub turns: [[DQuat; 4]; 2],
}

/// Where a foot is to be.
struct Foothold {
    ankle: DVec3,
    /// Of the foot, and of the toes.
    turns: [DQuat; 2],
    floor: f64,
    is_planted: bool,
}

fn moved(legs: &[Leg; 2], by: DVec3) -> [Leg; 2] {
    legs.map(|leg| Leg { source: leg.source.map(|at| at + by), joints: leg.joints.map(|at| at + by), ..leg })
}

fn hips(legs: &[Leg; 2]) -> DVec3 {
    legs[0].joints[0].midpoint(legs[1].joints[0]).with_y(0.0)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(0.0)
}

/// The velocity of the ground under a figure that walks on the spot, or else zero.
fn belt(times: &[f64], poses: &[[Leg; 2]], leg: f64) -> DVec3 {
    let velocity = |next: usize| {
        let side = usize::from(poses[next][1].clearance < poses[next][0].clearance);
        (poses[next][side].source[1] - poses[next - 1][side].source[1]) / (times[next] - times[next - 1])
    };
    let [x, z] = [0, 2].map(|axis| median((1..times.len()).map(|next| velocity(next)[axis]).collect()));
    let is_on_the_spot = poses.iter().all(|legs| hips(legs).distance(hips(&poses[0])) < ON_THE_SPOT * leg);
    Some(DVec3::new(x, 0.0, z))
        .filter(|belt| is_on_the_spot && belt.length() > BELT_SPEED_MIN * leg)
        .unwrap_or_default()
}

/// One for each time. `leg` is the length of a leg.
pub(super) fn corrections(times: &[f64], poses: &[[Leg; 2]], soles: &[Sole; 2], leg: f64) -> Vec<Correction> {
    let (belt, last) = (belt(times, poses, leg), times.len() - 1);
    let poses = Vec::from_iter(poses.iter().zip(times).map(|(legs, time)| moved(legs, belt * (times[0] - time))));
    let (travel, period) = (hips(&poses[last]) - hips(&poses[0]), times[last] - times[0]);
    let [start, end] = [moved(&poses[0], travel), poses[last]].map(|legs| legs.map(|leg| leg.source));
    if last == 0 || start.as_flattened().iter().zip(end.as_flattened()).any(|(a, b)| a.distance(*b) > SEAM * leg) {
        return solve(times, &poses, soles, leg);
    }
    // A cycle is solved between two copies of itself, so that it still closes.
    let thrice = [(-1.0, 0..last), (0.0, 0..last + 1), (1.0, 1..last + 1)].into_iter();
    let samples = thrice.flat_map(|(lap, samples)| samples.map(move |at| (lap, at)));
    let (times, poses): (Vec<f64>, Vec<[Leg; 2]>) =
        samples.map(|(lap, at)| (times[at] + lap * period, moved(&poses[at], travel * lap))).unzip();
    solve(&times, &poses, soles, leg)[last..=2 * last].to_vec()
}

fn solve(times: &[f64], poses: &[[Leg; 2]], soles: &[Sole; 2], leg: f64) -> Vec<Correction> {
    let floor = soles[0].at_rest.min(soles[1].at_rest);
    let still = [0, 1].map(|side| {
        [0, 1].map(|point| stillness(times, &Vec::from_iter(poses.iter().map(|legs| legs[side].source[point])), leg))
    });
    let depths = poses.iter().enumerate().map(|(at, legs)| {
        let depth = |(own, sole): (&Leg, &Sole)| own.floor(floor, leg) - own.joints[2].y - sole.bottom(own.frames[0]);
        let is_free = still.as_flattened().iter().all(|is_still| !is_still[at]);
        legs.iter().zip(soles).map(depth).filter(|_| is_free).fold(0.0, f64::max)
    });
    let lifts = envelope(times, &Vec::from_iter(depths), SMOOTHING);
    let poses = Vec::from_iter(poses.iter().zip(&lifts).map(|(legs, &lift)| moved(legs, DVec3::Y * lift)));
    let holds = [0, 1].map(|side| {
        footholds(times, &Vec::from_iter(poses.iter().map(|legs| legs[side])), &still[side], &soles[side], floor, leg)
    });
    let planted = |at: usize| {
        let both = [0, 1].map(|side| (&poses[at][side], &holds[side][at]));
        both.into_iter().filter(|(_, hold)| hold.is_planted)
    };
    let as_bent = Vec::from_iter((0..times.len()).map(|at| {
        let rises = Vec::from_iter(planted(at).map(|(own, hold)| own.rise_for(hold.ankle, own.span())));
        (!rises.is_empty()).then(|| DVec3::Y * rises.iter().sum::<f64>() / rises.len() as f64)
    }));
    let wanted = eased(times, &as_bent).into_iter().map(|rise| rise.y.clamp(-RISE_MAX * leg, RISE_MAX * leg));
    let wanted = blurred(times, &Vec::from_iter(wanted), SMOOTHING);
    let excess = Vec::from_iter((0..times.len()).map(|at| {
        let highest = planted(at).map(|(own, hold)| own.rise_for(hold.ankle, own.reach()));
        (wanted[at] - highest.fold(f64::MAX, f64::min)).min(RISE_MAX * leg)
    }));
    let correction = |(at, excess): (usize, f64)| {
        let rise = wanted[at] - excess;
        let turns = [0, 1].map(|side| {
            let (own, hold, sole) = (&poses[at][side], &holds[side][at], &soles[side]);
            let [thigh, shin] = own.bent_to(hold.ankle - DVec3::Y * rise);
            let [foot, toes] = hold.turns;
            let ball = hold.ankle + foot * own.frames[0] * sole.ball;
            [thigh, shin, foot, sole.toe_lift(toes * own.frames[1], ball.y - hold.floor) * toes]
        });
        Correction { rise: lifts[at] + rise, turns }
    };
    envelope(times, &excess, SMOOTHING).into_iter().enumerate().map(correction).collect()
}

/// The turn from one frame to another, as a vector.
fn turn_between(from: DQuat, to: DQuat) -> DVec3 {
    let turn = to * from.inverse();
    if turn.w < 0.0 { -turn } else { turn }.to_scaled_axis()
}

/// Laid flat, if the cosine of its tilt is over `least`.
fn levelled(frame: DQuat, least: f64) -> DQuat {
    if (frame * DVec3::Y).y > least { frame_of(frame * DVec3::X, DVec3::Y) } else { frame }
}

fn footholds(
    times: &[f64],
    poses: &[Leg],
    [on_heel, on_ball]: &[Vec<bool>; 2],
    sole: &Sole,
    floor: f64,
    leg: f64,
) -> Vec<Foothold> {
    let both = |join: fn(bool, bool) -> bool| Vec::from_iter(on_heel.iter().zip(on_ball).map(|(&a, &b)| join(a, b)));

    let mut turns = vec![None; times.len()];
    for flat in runs(&both(|heel, ball| heel && ball)) {
        let frame = levelled(poses[flat.start.midpoint(flat.end)].frames[0], FLAT);
        for at in flat {
            turns[at] = Some(turn_between(poses[at].frames[0], frame));
        }
    }
    let turns = Vec::from_iter(eased(times, &turns).into_iter().map(DQuat::from_scaled_axis));
    let frame = |at: usize| turns[at] * poses[at].frames[0];

    let toes = Vec::from_iter((0..times.len()).map(|at| {
        let own = turns[at] * poses[at].frames[1];
        on_ball[at].then(|| turn_between(own, levelled(own, TOES_FLAT)))
    }));
    let toes = eased(times, &toes);

    let mut shifts = vec![None; times.len()];
    for stand in runs(&both(|heel, ball| heel || ball)) {
        let mut drifts = vec![DVec3::ZERO];
        for at in stand.start + 1..stand.end {
            let free = poses[at].joints[2] - poses[at - 1].joints[2];
            let held = match () {
                () if on_heel[at - 1] && on_heel[at] => DVec3::ZERO,
                () if on_ball[at - 1] && on_ball[at] => frame(at - 1) * sole.ball - frame(at) * sole.ball,
                () => free,
            };
            drifts.push(drifts[drifts.len() - 1] + held - free);
        }
        let mean = drifts.iter().sum::<DVec3>() / drifts.len() as f64;
        let is_on_floor = median(poses[stand.clone()].iter().map(|own| own.clearance).collect()).abs() < ON_FLOOR * leg;
        for (at, drift) in stand.zip(drifts) {
            let to_floor = floor - sole.bottom(frame(at)) - poses[at].joints[2].y;
            shifts[at] = Some(if is_on_floor { (drift - mean).with_y(to_floor) } else { drift - mean });
        }
    }
    let hold = |(at, shift): (usize, DVec3)| {
        let (ankle, floor) = (poses[at].joints[2] + shift, poses[at].floor(floor, leg));
        let ankle = ankle.with_y(ankle.y.max(floor - sole.bottom(frame(at))));
        Foothold {
            ankle,
            turns: [turns[at], DQuat::from_scaled_axis(toes[at]) * turns[at]],
            floor,
            is_planted: shifts[at].is_some(),
        }
    };
    eased(times, &shifts).into_iter().enumerate().map(hold).collect()
}

impl Leg {
    /// The floor under this foot. It gives way faster than a source that goes well under its own.
    fn floor(&self, usual: f64, leg: f64) -> f64 {
        usual + 2.0 * (self.clearance + UNDER_FLOOR * leg).min(0.0)
    }

    fn lengths(&self) -> [f64; 2] {
        [0, 1].map(|part| self.joints[part].distance(self.joints[part + 1]))
    }

    /// From hip to ankle.
    fn span(&self) -> f64 {
        self.joints[0].distance(self.joints[2])
    }

    fn reach(&self) -> f64 {
        self.span().max(REACH_MAX * self.lengths().iter().sum::<f64>())
    }

    /// How far the hip must rise to be `span` from `ankle`. One that is beside its foot, and not over it, only follows that.
    fn rise_for(&self, ankle: DVec3, span: f64) -> f64 {
        let [hip, _, was] = self.joints;
        let height_squared = span * span - (hip - ankle).with_y(0.0).length_squared();
        if hip.y - was.y > 0.5 * self.span() && height_squared > 0.0 {
            ankle.y + height_squared.sqrt() - hip.y
        } else {
            ankle.y - was.y + span - self.span()
        }
    }

    /// The turns of the thigh and of the shin that take the ankle to a place, or as near as it can come.
    fn bent_to(&self, place: DVec3) -> [DQuat; 2] {
        let ([hip, knee, ankle], [upper, lower]) = (self.joints, self.lengths());
        let Some(way) = (place - hip).try_normalize().filter(|_| place.distance(ankle) > 1e-9 * upper) else {
            return [DQuat::IDENTITY; 2];
        };
        let (swing, span) = (arc(ankle - hip, way), hip.distance(place).min(self.reach()).max((upper - lower).abs()));
        let along = (span * span + upper * upper - lower * lower) / (2.0 * span);
        let off = (upper * upper - along * along).max(0.0).sqrt();
        // The knee stays as far to the side as it was, and goes ahead for the rest, unless it was clearly bent backwards.
        let sideways = (swing * self.hinge).reject_from_normalized(way).normalize_or_zero();
        let (ahead, was) = (way.cross(sideways), swing * (knee - hip));
        let aside = was.dot(sideways).max(-off).min(off);
        let forward = (off * off - aside * aside).sqrt().copysign(was.dot(ahead) + 0.05 * upper);
        let thigh = way * along + sideways * aside + ahead * forward;
        [arc(was, thigh) * swing, arc(swing * (ankle - knee), way * span - thigh) * swing]
    }
}
