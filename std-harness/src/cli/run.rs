//! `sinew run`.

use std::path::{Path, PathBuf};

use sinew_core::trace::Recorder;
use sinew_core::{ClipId, Command, Event, Flags, InstanceId, JointId, PlayDef, Rig, Simulation, View};
use sinew_studio::Take;
use sinew_tools::csv;
use sinew_tools::recording::moment;
use sinew_tools::sweep::{Reach, Sweep};
use sinew_tools::tracking::Tracking;

use super::console::{self, count};
use super::output::{self, Output, Staged};
use super::progress::Progress;
use super::sensed::Sensed;
use super::stepper::{self, Stepper};
use super::{RigArgs, Status, levels, model};
use crate::{Error, Loaded};

const DEFAULT_SECONDS: f64 = 5.0;
/// A sweep grows no longer than this unless it is asked to.
const SWEEP_SECONDS_MAX: f64 = 600.0;
/// Ticks between the snapshots of a recording.
const SNAPSHOT_INTERVAL: u32 = 60;
/// A swept axis that covers less of its range than this earns a warning.
const SHARE_EXPECTED: f64 = 0.9;

#[derive(clap::Args, Default)]
pub struct Args {
    #[command(flatten)]
    pub(super) rig: RigArgs,
    /// How long to simulate [default: the rig's duration, else one pass of the clip, else 5; more for a slow sweep]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    pub(super) seconds: Option<f64>,
    /// Play a clip, by its name or its index from 0, or a file that holds one. It loops if the run is longer
    #[arg(long, value_name = "NAME|INDEX")]
    pub(super) clip: Option<String>,
    /// Take each driven joint through its range and back, in the time of the run
    #[arg(long)]
    pub(super) sweep: bool,
    /// Write every tick's poses, velocities, joint coordinates, targets, loads, outputs and sensors ('-' for standard output)
    #[arg(long, value_name = "OUT")]
    pub(super) csv: Option<PathBuf>,
    /// Write a recording that `sinew verify` and a microcontroller can replay ('-' for standard output)
    #[arg(long, value_name = "OUT")]
    pub(super) record: Option<PathBuf>,
    /// Write a page that shows the run in a browser ('-' for standard output)
    #[arg(long, value_name = "OUT")]
    pub(super) html: Option<PathBuf>,
    #[command(flatten)]
    pub(super) stepping: stepper::Args,
}

impl Args {
    fn paths(&self) -> Vec<&Path> {
        [&self.csv, &self.record, &self.html].into_iter().filter_map(Option::as_deref).collect()
    }
}

pub fn main(args: &Args) -> Result<Status, Error> {
    args.record.as_deref().map(output::check_not_terminal).transpose()?;
    let (loaded, clip) = args.rig.load_for(args.clip.as_deref(), args.sweep, &args.paths())?;
    simulate(args, loaded, clip)
}

pub(super) fn simulate(args: &Args, loaded: Loaded, clip: Option<ClipId>) -> Result<Status, Error> {
    let revision = loaded.image.rig().revision();
    let loaded = match clip {
        Some(clip) => loaded.starting_with(clip)?,
        None => loaded,
    };
    let loaded = if args.sweep { loaded.with_free_targets()? } else { loaded };
    super::convert::note_if_upgraded(revision, &loaded);
    super::convert::advise_upgrade(&loaded);
    let rig = loaded.image.rig();
    levels::warn_if_inside(&args.rig.file, rig);
    let pass = clip.map(|clip| loaded.pass(clip));
    let mut simulation = Simulation::new(rig);
    let ticks = length(args, &simulation, pass)?;
    let mut play = clip.map(PlayDef::new).map(|play| if Some(ticks) > pass { play.looped() } else { play });

    let mut sweep = args.sweep.then(|| Sweep::new(&simulation, ticks));
    if sweep.as_ref().is_some_and(Sweep::is_empty) {
        console::warn(format_args!(
            "{}: --sweep has nothing to move; give a joint a drive on a free axis",
            args.rig.file
        ));
    }
    let mut stepper = Stepper::new(&args.stepping)?;
    let mut outputs = Outputs::create(args, &loaded, &simulation, ticks)?;
    let mut log = Log { tracking: Tracking::new(&simulation), ..Log::default() };
    let mut progress = Progress::new("simulating", ticks);
    while simulation.tick() < ticks && !outputs.all_closed() {
        let mut commands = sweep.as_ref().map_or_else(Vec::new, |sweep| sweep.commands(simulation.tick()));
        commands.extend(play.take().map(|play| Command::Play(0, play)));
        stepper.step(&mut simulation, &commands);
        outputs.tick(&commands, &simulation)?;
        log.observe(&simulation);
        if let Some(sweep) = &mut sweep {
            sweep.observe(&simulation);
        }
        progress.update(simulation.tick());
    }
    drop(progress);
    log.lines.extend(log.sensed.rest());
    log.lines.extend(stepper.profile(simulation.tick()));
    let staged = outputs.stage(&simulation)?;

    output::report(&args.paths(), report(&args.rig.file, &simulation, sweep.as_ref(), log))?;
    staged.into_iter().try_for_each(Staged::commit)?;
    Ok(if simulation.flags().is_empty() { Status::Success } else { Status::Finding })
}

fn length(args: &Args, start: &Simulation<'_>, pass: Option<u32>) -> Result<u32, Error> {
    let rig = start.rig();
    let ticks = |seconds| ticks_in(&args.rig.file, rig, "--seconds", seconds);
    if let Some(seconds) = args.seconds {
        return ticks(seconds);
    }
    let usual = rig.duration_ticks().or(pass).map_or_else(|| ticks(DEFAULT_SECONDS), Ok)?;
    let sweep_seconds = if args.sweep { Sweep::new(start, usual).seconds_min() } else { 0.0 };
    Ok(usual.max(ticks(sweep_seconds.min(SWEEP_SECONDS_MAX))?))
}

/// The nearest number of ticks to the `seconds` that `option` gave.
pub(super) fn ticks_in(file: &str, rig: Rig<'_>, option: &str, seconds: f64) -> Result<u32, Error> {
    let longest = csv::seconds(rig, u32::MAX).floor();
    if !(0.0..=longest).contains(&seconds) {
        let problem = format!("{option} {seconds:?} is out of range; give 0 to {longest} at {} Hz", rig.rate_hz());
        return Err(Error::new(file, problem));
    }
    Ok((seconds * rig.rate_hz().to_num::<f64>()).round() as u32)
}

struct Outputs<'a> {
    table: Option<Output>,
    recorder: Option<Recorder<Output>>,
    page: Option<(Output, Take<'a>)>,
}

impl<'a> Outputs<'a> {
    fn create(args: &Args, loaded: &Loaded, simulation: &Simulation<'a>, ticks: u32) -> Result<Self, Error> {
        let mut table = args.csv.as_deref().map(Output::create).transpose()?;
        let recording = args.record.as_deref().map(Output::create_live).transpose()?;
        if let Some(table) = &mut table {
            table.with(|out| csv::write_header(out, simulation.rig()))?;
            table.with(|out| csv::write_row(out, simulation))?;
        }
        let start = |output| Recorder::start(output, simulation.rig(), simulation.state(), SNAPSHOT_INTERVAL);
        let page = args.html.as_deref().map(Output::create).transpose()?;
        let page = page.map(|output| (output, super::view::start_take(&args.rig.file, loaded, simulation, ticks)));
        page.iter().for_each(|(_, take)| super::view::warn_if_thinned(&args.rig.file, take));
        Ok(Self { table, recorder: recording.map(start).transpose()?, page })
    }

    fn tick(&mut self, commands: &[Command], simulation: &Simulation<'_>) -> Result<(), Error> {
        // The recording comes first, so that it has the tick on which another output fails.
        if let Some(recorder) = &mut self.recorder {
            recorder.tick(commands, simulation.state())?;
        }
        self.page.iter_mut().for_each(|(_, take)| take.observe(simulation));
        self.table.as_mut().map_or(Ok(()), |table| table.with(|out| csv::write_row(out, simulation)))
    }

    /// Whether the run had outputs, and nobody reads any of them now.
    fn all_closed(&self) -> bool {
        let mut outputs = self.table.iter().chain(self.recorder.iter().map(Recorder::sink)).peekable();
        self.page.is_none() && outputs.peek().is_some() && outputs.all(Output::is_closed)
    }

    fn stage(self, simulation: &Simulation<'_>) -> Result<Vec<Staged>, Error> {
        let recording = self.recorder.map(|recorder| recorder.finish(simulation.state())).transpose()?;
        let write = |(mut output, take): (Output, _)| {
            output.with(|out| out.write_all(sinew_studio::page(take).as_bytes())).map(|()| output)
        };
        self.table.into_iter().chain(recording).chain(self.page.map(write).transpose()?).map(Output::stage).collect()
    }
}

/// Broken joints, raised flags and what sensors found, in the order in which they happened.
#[derive(Default)]
struct Log {
    lines: Vec<String>,
    flags: Option<Flags>,
    tracking: Option<Tracking>,
    sensed: Sensed,
}

impl Log {
    fn observe(&mut self, simulation: &Simulation<'_>) {
        let rig = simulation.rig();
        let now = || moment(rig, simulation.tick());
        for event in simulation.events() {
            if let Event::JointBroke { instance, joint, .. } = event {
                self.lines.push(format!("{} broke at {}", joint_name(simulation, instance, joint), now()));
            }
        }
        self.lines.extend(self.sensed.observe(simulation));
        self.tracking.iter_mut().for_each(|tracking| tracking.observe(simulation));
        let flags = simulation.flags();
        if !flags.is_empty() && self.flags.replace(flags) != Some(flags) {
            self.lines.push(format!("flagged from {}: {flags}", now()));
        }
    }
}

fn joint_name(simulation: &Simulation<'_>, instance: InstanceId, joint: JointId) -> String {
    // A grab is removed as it breaks.
    let Some((view, rig)) = simulation.instance(instance).and_then(|view| Some((view, view.rig()?))) else {
        return "a grab".to_owned();
    };
    format!("joint {:?}{}", rig.joint_name(joint), owner(simulation, view))
}

/// What follows the name of a part of `view`. The world's own parts need nothing.
pub(super) fn owner(simulation: &Simulation<'_>, view: View<'_>) -> String {
    let words = |kind| format!(" of the {:?} with tag {}", simulation.rig().kind_name(kind), view.tag());
    view.kind().map(words).unwrap_or_default()
}

fn report(file: &str, simulation: &Simulation<'_>, sweep: Option<&Sweep>, log: Log) -> String {
    let (rig, ticks) = (simulation.rig(), simulation.tick());
    let mut lines = vec![format!(
        "{file}: {}, {} Hz, {}",
        model::rig_counts(rig),
        rig.rate_hz(),
        count(rig.substeps(), "substep", "substeps"),
    )];
    if let Some(sweep) = sweep {
        let width = sweep.reaches().map(|reach| rig.joint_name(reach.joint).chars().count()).max().unwrap_or(0);
        lines.extend(sweep.reaches().map(|reach| reach_line(rig, reach, width)));
        let short = sweep.reaches().filter(|reach| reach.share() < SHARE_EXPECTED).count();
        let seconds_min = sweep.seconds_min();
        if short > 0 {
            let fix = if csv::seconds(rig, ticks.saturating_add(1)) < seconds_min {
                format!("speed limits or damping slow the joints, so use --seconds {seconds_min}")
            } else {
                "allow more time with --seconds, lift the caps with --set 'joints.*.drives.*.max_force=none' or a stronger servo, \
                 or if parts collide, use --set self_collision=false"
                    .to_owned()
            };
            console::warn(format_args!(
                "{file}: {} under {:.0}% of the range; {fix}",
                count(short, "swept axis covered", "swept axes covered"),
                SHARE_EXPECTED * 100.0,
            ));
        }
    }
    lines.extend(log.tracking.and_then(|tracking| tracking_line(rig, &tracking)));
    lines.extend(log.lines);
    let (length, seconds) = (count(ticks, "tick", "ticks"), csv::seconds(rig, ticks));
    lines.push(format!("{length} ({seconds:.3} s), final state hash {:016x}", simulation.hash()));
    lines.join("\n")
}

fn tracking_line(rig: Rig<'_>, tracking: &Tracking) -> Option<String> {
    let (worst, joint, tick) = tracking.worst?;
    let [whole, recent, worst] = [tracking.rms(), tracking.recent_rms(), worst].map(f64::to_degrees);
    Some(format!(
        "tracking error of {}: {whole:.2} deg RMS, and {recent:.2} in the last second; at most {worst:.1}, by {:?} at {}",
        count(tracking.muscle_count(), "muscle", "muscles"),
        rig.joint_name(joint),
        moment(rig, tick)
    ))
}

fn reach_line(rig: Rig<'_>, reach: &Reach, width: usize) -> String {
    let (joint, axis) = (rig.joint_name(reach.joint), reach.axis.name());
    let [reached, asked] = [reach.reached, reach.asked].map(|range| reach.axis.describe(range));
    // A share that is warned of must not be rounded up to the one that was expected.
    let percent = reach.share() * 100.0;
    let percent = if reach.share() < SHARE_EXPECTED { percent.floor() } else { percent };
    format!("  {joint:width$} {axis:7} reached {reached:>19} of {asked:>19} {percent:4.0}%")
}
