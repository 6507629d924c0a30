//! What each servo carries in a show, and the current that they all draw.
//!
//! With τ_drive the drive's torque, b the servo's damping and ω the joint's speed:
//!
//! ```text
//! load    = |τ_drive − b·ω|                   N·m at the horn
//! margin  = 1 − |τ_drive| / cap               the share of its power that it has to spare, at that speed
//! current = I_stall·(RUNNING + (1 − RUNNING)·load / τ_stall)
//! ```

use std::collections::VecDeque;

use serde::Serialize;
use sinew_asset::{Asset, Rating};
use sinew_core::{ClipId, Command, Fx, JointId, Motion, PlayDef, Rig, Simulation};
use sinew_model::number::real_to_f64;

use super::finding::Findings;
use crate::axis::Axis;

/// s for which the figure settles in a show's first pose, and over which a peak is a mean.
const SETTLING_SECONDS: f64 = 1.0;
const PEAK_SECONDS: f64 = 0.1;
/// The share of its stall current that a servo is taken to draw with no load.
const RUNNING: f64 = 0.1;
/// The share of its stall torque that a servo can give for long.
const LASTING: f64 = 1.0 / 3.0;

/// The loads of one run.
#[derive(Clone, Debug, Serialize)]
pub struct Loads {
    /// Such as `clip "wave"`.
    pub run: String,
    /// Whether the rig has gravity. With none, the loads are only those of moving.
    pub has_weight: bool,
    pub servos: Vec<Load>,
    /// Of those whose current is known.
    pub supply: Option<Supply>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Load {
    pub joint: String,
    pub axis: &'static str,
    /// Its preset.
    pub servo: Option<&'static str>,
    /// Of the three figures below: `N m`, or `N` for a joint that slides.
    pub unit: &'static str,
    pub peak: f64,
    pub mean: f64,
    /// `None` if its drive has no cap.
    pub stall: Option<f64>,
    /// The least, from 0 to 1.
    pub margin: Option<f64>,
}

/// A.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Supply {
    pub peak: f64,
    pub mean: f64,
    /// The peak, with room for one more servo to stall.
    pub allow: f64,
    pub all_stalled: f64,
}

/// The mean of a series, and its highest mean over a few values in a row.
#[derive(Default)]
struct Meter {
    last: VecDeque<f64>,
    peak: f64,
    sum: f64,
}

impl Meter {
    fn add(&mut self, value: f64, window: usize) {
        self.last.push_back(value);
        self.sum += value;
        if self.last.len() == window {
            self.peak = self.peak.max(self.last.iter().sum::<f64>() / window as f64);
            self.last.pop_front();
        }
    }
}

struct Watch {
    joint: JointId,
    axis: Axis,
    rating: Option<Rating>,
    cap: Option<f64>,
    place: f64,
    load: Meter,
    effort: Meter,
}

/// Plays the clip that [`settle`] has held.
pub(super) const RESUME: Command = Command::Speed(0, Fx::ONE);

/// Lets the figure come to rest in the first pose of a clip, or else in its own.
pub(super) fn settle(simulation: &mut Simulation<'_>, clip: Option<ClipId>) {
    let mut held = PlayDef::new(clip.unwrap_or(ClipId::new(0)));
    held.speed = Fx::ZERO;
    simulation.step_with(clip.map(|_| Command::Play(0, held)));
    (0..(SETTLING_SECONDS * simulation.rig().rate_hz().to_num::<f64>()) as u32).for_each(|_| simulation.step(&[]));
}

/// Plays `clip`, or else the rig's own run. `None` if no joint has a servo, or a drive that an output stands for.
pub(super) fn measure(run: &str, rig: Rig<'_>, asset: &Asset, clip: Option<ClipId>, ticks: u32) -> Option<Loads> {
    let (mut simulation, rate) = (Simulation::new(rig), rig.rate_hz().to_num::<f64>());
    let mut watches = watches(&simulation, asset);
    if watches.is_empty() || ticks == 0 {
        return None;
    }
    // The bodies start with no load on their drives, and would bounce.
    if clip.is_some() || asset.events.is_empty() {
        settle(&mut simulation, clip);
    }
    for watch in &mut watches {
        watch.place = watch.axis.read(&simulation.joint(watch.joint)?).to_num();
    }
    let (window, mut current) = (((PEAK_SECONDS * rate).round() as u32).clamp(1, ticks) as usize, Meter::default());
    for tick in 0..ticks {
        simulation.step_with(clip.filter(|_| tick == 0).map(|_| RESUME));
        current.add(watches.iter_mut().filter_map(|watch| watch.observe(&simulation, window)).sum(), window);
    }

    let stall_currents = Vec::from_iter(watches.iter().filter_map(|watch| watch.rating?.stall_current));
    let supply = stall_currents.iter().copied().reduce(f64::max).map(|largest| {
        let (peak, all_stalled) = (current.peak, stall_currents.iter().sum::<f64>());
        Supply { peak, mean: current.sum / f64::from(ticks), allow: (peak + largest).min(all_stalled), all_stalled }
    });
    let load = |watch: Watch| Load {
        joint: rig.joint_name(watch.joint).to_owned(),
        axis: watch.axis.name(),
        servo: asset.joints[watch.joint.index()].servo.and_then(|servo| servo.preset_name()),
        unit: if watch.axis.is_angular() { "N m" } else { "N" },
        peak: watch.load.peak,
        mean: watch.load.sum / f64::from(ticks),
        stall: watch.cap,
        margin: watch.cap.map(|cap| (1.0 - watch.effort.peak / cap).max(0.0)),
    };
    Some(Loads {
        run: run.to_owned(),
        has_weight: asset.gravity != [0.0; 3],
        servos: watches.into_iter().map(load).collect(),
        supply,
    })
}

fn watches(simulation: &Simulation<'_>, asset: &Asset) -> Vec<Watch> {
    let rig = simulation.rig();
    let axes = rig.joints().flat_map(|joint| Axis::ALL.map(|axis| (joint, axis)));
    let watch = |(joint, axis): (JointId, Axis)| {
        let rating = asset.joints.get(joint.index())?.rating().filter(|_| axis == Axis::Twist);
        let drive = axis.drive(&simulation.joint_settings(joint)?);
        let is_driven = drive.is_on() && axis.motion(&rig.joint(joint)?.motion) != Motion::Locked;
        let has_output =
            asset.hardware.outputs.iter().any(|output| axis.is_moved_by(output, rig.joint_name(joint), asset));
        let (cap, load, effort) = (drive.force_max.map(real_to_f64), Meter::default(), Meter::default());
        (is_driven && (rating.is_some() || has_output)).then_some(Watch {
            joint,
            axis,
            rating,
            cap,
            place: 0.0,
            load,
            effort,
        })
    };
    axes.filter_map(watch).collect()
}

impl Watch {
    /// Gives the current, if it is known.
    fn observe(&mut self, simulation: &Simulation<'_>, window: usize) -> Option<f64> {
        let reading = simulation.joint(self.joint)?;
        let effort = real_to_f64([reading.drive_force, reading.drive_torque].as_flattened()[self.axis as usize]);
        let place = self.axis.read(&reading).to_num();
        let speed = (place - std::mem::replace(&mut self.place, place)) * simulation.rig().rate_hz().to_num::<f64>();
        let load = (effort - self.rating.map_or(0.0, |rating| rating.damping() * speed)).abs();
        self.load.add(load, window);
        self.effort.add(effort.abs(), window);
        let rating = self.rating?;
        Some(rating.stall_current? * (RUNNING + (1.0 - RUNNING) * (load / rating.stall_torque).min(1.0)))
    }
}

impl Loads {
    pub(super) fn report(&self, asset: &Asset, findings: &mut Findings) {
        for Load { joint, mean, .. } in &self.servos {
            let rating = asset.joints.iter().find(|own| own.name == *joint).and_then(|own| own.rating());
            if let Some(share) = rating.map(|rating| mean / rating.stall_torque).filter(|share| *share > LASTING) {
                findings.warn(
                    "servo-heat",
                    format!("joint {joint:?}, {}", self.run),
                    format!(
                        "its mean load is {:.0}% of its stall torque, and over a third heats a servo",
                        share * 100.0
                    ),
                    "use a stronger servo, add a spring or a counterweight, or let it rest between shows",
                );
            }
        }
    }
}
