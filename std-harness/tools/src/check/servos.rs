//! The animation stage: motion that is past a joint's limit, or a servo's travel, speed or torque.

use sinew_asset::Asset;
use sinew_asset::tidy::digits;
use sinew_core::{JointId, Motion, Rig, Signal, Simulation, SpringLaw};
use sinew_model::number::real_to_f64;

use super::bodies::Excess;
use super::finding::Findings;
use crate::axis::Axis;

/// A drive is too weak or too slow if it is within this share of its cap or its speed limit for this many seconds, while this far from its target.
const AT_CAP: f64 = 0.98;
const STALL_SECONDS: f64 = 0.1;
const ANGLE_ERROR: f64 = 0.035;
const LENGTH_ERROR: f64 = 0.002;
/// The share of its speed that a servo may be asked for.
const SPEED_SLACK: f64 = 1.02;

/// The worst moment of something: how bad, when in s, and in words.
#[derive(Clone, Default)]
struct Worst(Option<(f64, f64, String)>);

impl Worst {
    fn offer(&mut self, size: f64, time: f64, text: impl FnOnce() -> String) {
        if self.0.as_ref().is_none_or(|worst| size > worst.0) {
            self.0 = Some((size, time, text()));
        }
    }
}

#[derive(Clone, Default)]
struct JointWatch {
    past_limit: Worst,
    stall: Worst,
    /// A pivot of a linkage that was on its limit in that stall.
    jam: Option<JointId>,
    /// For each axis, the ticks for which it has been at its cap.
    capped_ticks: [u32; 6],
    slow: Worst,
    /// For each axis, where it last was, and the ticks for which it has been at its speed limit.
    places: [Option<f64>; 6],
    fastest_ticks: [u32; 6],
}

#[derive(Clone, Default)]
struct OutputWatch {
    last: Option<f64>,
    speed: Worst,
    travel: Worst,
}

pub(super) struct Servos<'a> {
    rig: Rig<'a>,
    asset: &'a Asset,
    joints: Vec<JointWatch>,
    outputs: Vec<OutputWatch>,
    pivots: Vec<JointId>,
}

impl<'a> Servos<'a> {
    pub fn new(rig: Rig<'a>, asset: &'a Asset) -> Self {
        let (joints, outputs) =
            (vec![JointWatch::default(); rig.joint_count()], vec![OutputWatch::default(); rig.outputs().len()]);
        Self { rig, asset, joints, outputs, pivots: crate::wire::pivots(rig, asset) }
    }

    pub fn observe(&mut self, simulation: &Simulation<'_>, time: f64) {
        let rate = self.rig.rate_hz().to_num::<f64>();
        self.rig.joints().for_each(|id| _ = self.observe_joint(simulation, id, time));
        for ((id, servo), watch) in self.rig.outputs().zip(&self.asset.hardware.outputs).zip(&mut self.outputs) {
            let position: f64 = simulation.output(id).unwrap_or_default().to_num();
            let (speed, most) =
                (watch.last.replace(position).map_or(0.0, |last| (position - last).abs() * rate), servo.speed_max);
            if speed > SPEED_SLACK * f64::from(most) {
                watch.speed.offer(speed, time, || {
                    format!("it must move {speed:.0} µs or counts a second, and its max_speed is {most}")
                });
            }
            if let Some([low, high]) = servo.end_stops.map(|stops| stops.map(f64::from)) {
                let past = (low - position).max(position - high);
                if past > 1.0 {
                    watch.travel.offer(past, time, || {
                        format!("it is sent to {position:.0}, and its end stops are {low} and {high}")
                    });
                }
            }
        }
    }

    fn observe_joint(&mut self, simulation: &Simulation<'_>, id: JointId, time: f64) -> Option<()> {
        let reading = simulation.joint(id).filter(|reading| !reading.is_broken)?;
        let (motions, settings, watch) =
            (self.rig.joint(id)?.motion, simulation.joint_settings(id)?, &mut self.joints[id.index()]);
        let is_aimed = |axis: Axis| real_to_f64(axis.drive(&settings).spring) > 0.0;
        let middle =
            |axis: Axis| axis.setup(&motions, &settings).limit.iter().map(|bound| bound.to_num::<f64>() / 2.0).sum();
        let places = Axis::ALL.map(|axis| axis.read(&reading).to_num::<f64>());
        let last_places = std::mem::replace(&mut watch.places, places.map(Some));
        let excess = Excess::of(
            &motions,
            &settings,
            Axis::ALL.map(|axis| if is_aimed(axis) { axis.target(&settings) } else { middle(axis) }),
        );
        if let Some(Excess { size, text }) = excess {
            watch.past_limit.offer(size, time, || format!("it is aimed {text}"));
            // A drive that pushes on a stop is at its cap however strong it is.
            watch.capped_ticks = [0; 6];
            return None;
        }
        let efforts = reading.drive_force.into_iter().chain(reading.drive_torque).map(real_to_f64);
        for ((axis, effort), ticks) in Axis::ALL.into_iter().zip(efforts).zip(&mut watch.capped_ticks) {
            let (drive, setup) = (axis.drive(&settings), axis.setup(&motions, &settings));
            let cap = drive
                .force_max
                .map(real_to_f64)
                .filter(|&cap| cap > 0.0 && setup.motion != Motion::Locked && is_aimed(axis));
            let is_halved =
                self.rig.spring_law() == SpringLaw::Physx && axis.is_angular() && settings.drives.slerp.is_on();
            let is_capped = cap.is_some_and(|cap| effort.abs() >= AT_CAP * cap * if is_halved { 0.5 } else { 1.0 });
            *ticks = if is_capped { *ticks + 1 } else { 0 };
            let error = (axis.target(&settings) - places[axis as usize]).abs();
            let (least, shown, units) = if axis.is_angular() {
                (ANGLE_ERROR, error.to_degrees(), ["N m", "deg"])
            } else {
                (LENGTH_ERROR, error * 1e3, ["N", "mm"])
            };
            let moved = last_places[axis as usize].map_or(0.0, |last| (places[axis as usize] - last).abs());
            let speed_max = drive.speed_max.filter(|_| setup.motion != Motion::Locked && is_aimed(axis));
            let is_fastest =
                speed_max.is_some_and(|most| moved >= AT_CAP * (most / self.rig.rate_hz()).to_num::<f64>());
            let fastest_ticks = &mut watch.fastest_ticks[axis as usize];
            *fastest_ticks = if is_fastest { *fastest_ticks + 1 } else { 0 };
            if crate::csv::seconds(self.rig, *fastest_ticks) >= STALL_SECONDS && error > least {
                watch.slow.offer(error / least, time, || {
                    format!("its max_speed leaves its {} {shown:.0} {} from the target", axis.name(), units[1])
                });
            }
            if crate::csv::seconds(self.rig, *ticks) >= STALL_SECONDS && error > least {
                let ([effort, unit], cap, axis) = (units, digits(cap.unwrap_or_default(), 4), axis.name());
                watch.stall.offer(error / least, time, || {
                    watch.jam = self.pivots.iter().copied().find(|&id| is_on_limit(simulation, id) == Some(true));
                    format!("all of its {cap} {effort} leaves its {axis} {shown:.0} {unit} from the target")
                });
            }
        }
        Some(())
    }

    /// Unless the run `is_played` by the rig, its muscles need not be able to follow it.
    pub fn report(self, run: &str, is_played: bool, findings: &mut Findings) {
        let rig = self.rig;
        let mut add = |is_fault, check, part: &str, worst: Worst, fix: &str| {
            worst.0.into_iter().for_each(|(_, time, text)| {
                findings.add(is_fault, check, format!("{part}, {run} at {time:.2} s"), text, fix)
            });
        };
        let is_held = rig.bodies().any(|id| rig.body(id).is_some_and(|body| body.kinematic))
            || rig
                .joints()
                .filter_map(|id| rig.joint(id))
                .any(|joint| joint.body_a.is_none() || joint.body_b.is_none());
        for (id, watch) in rig.joints().zip(self.joints) {
            let follows = |output| matches!(rig.output_signal(output), Some(Signal::Joint(own, _) | Signal::JointTarget(own, _)) if own == id);
            // A ragdoll is meant to give way. A machine is not.
            let is_muscle = rig.model().is_some_and(|model| model.muscles().any(|muscle| muscle == id));
            let has_servo = self.asset.joints.get(id.index()).is_some_and(|joint| joint.servo.is_some());
            let (has_servo, part) =
                (has_servo || rig.outputs().any(follows), format!("joint {:?}", rig.joint_name(id)));
            if is_muscle && !has_servo && !is_played {
                continue;
            }
            add(true, "past-limit", &part, watch.past_limit, "make the motion smaller, or widen the limit");
            add(false, "drive-speed", &part, watch.slow, "slow the motion, or raise the drive's max_speed");
            let stronger = if has_servo { "use a stronger servo" } else { "raise the drive's max_force" };
            let fix = match watch.jam.map(|id| rig.joint_name(id)) {
                Some(pivot) => {
                    format!("joint {pivot:?} is on its limit then, so make the motion smaller, or widen that")
                }
                None => format!("{stronger}, slow the motion, or lighten what it carries"),
            };
            add(has_servo || is_held && !is_muscle, "servo-torque", &part, watch.stall, &fix);
        }
        for (id, watch) in rig.outputs().zip(self.outputs) {
            let part = format!("output {:?}", rig.output_name(id));
            add(true, "servo-speed", &part, watch.speed, "slow the motion, or use a faster servo and raise max_speed");
            add(true, "servo-travel", &part, watch.travel, "make the motion smaller, or move the end stops");
        }
    }
}

fn is_on_limit(simulation: &Simulation<'_>, id: JointId) -> Option<bool> {
    let (motions, settings, reading) =
        (simulation.rig().joint(id)?.motion, simulation.joint_settings(id)?, simulation.joint(id)?);
    Some(Axis::ALL.into_iter().any(|axis| {
        let (setup, near) =
            (axis.setup(&motions, &settings), if axis.is_angular() { ANGLE_ERROR } else { LENGTH_ERROR } / 4.0);
        setup.motion == Motion::Limited && setup.limit.iter().any(|bound| bound.dist(axis.read(&reading)) < near)
    }))
}
