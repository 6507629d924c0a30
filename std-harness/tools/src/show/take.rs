//! A recorded performance, as keys.
//!
//! Hosts, sensors and limp servos all reach a rig as commands for its sliders and controls. So a take is replayed on the rig that
//! it holds, and each of those is read at every tick. They are matched to the show's rig by name.

use sinew_asset::Asset;
use sinew_asset::rigging::{Keyframe, NodeKind};
use sinew_core::trace::Replay;
use sinew_core::{Command, Fx, Parameter, Rig, Signal, Simulation};
use sinew_model::{Error, limits};

use super::{Channel, response};
use crate::recording::{Opened, moment};

/// A channel has moved, or is away from its rest, if it is further than this many times its tolerance.
const JITTER: f64 = 3.0;

#[derive(Clone, Default)]
pub struct Options {
    /// The channels to key. By default, each that the take has away from its rest.
    pub only: Vec<String>,
    /// Those that the shows beneath it key. They are left to those shows, unless the performer moved them.
    pub beneath: Vec<String>,
    /// The part to keep, in s from the take's start.
    pub from: f64,
    pub to: Option<f64>,
    /// s that are added at each end, in which the show comes from the rig's rest and goes back to it.
    pub ease: f64,
}

/// One channel through the take.
struct Path {
    channel: Channel,
    /// What the rig made of it, and what it was last told. Nodes may add to the former.
    values: Vec<f64>,
    told: Vec<f64>,
    is_told: bool,
}

/// The keys of each channel, for `asset`, whose rig is `rig`.
pub fn keys(
    take: &Opened<'_>,
    rig: Rig<'_>,
    asset: &Asset,
    options: &Options,
    warnings: &mut Vec<String>,
) -> Result<Vec<(String, Vec<Keyframe>)>, Error> {
    let refuse = |problem: String| Error::new(take.name, problem);
    let channels = rig.model().map(super::channels).unwrap_or_default();
    options.only.iter().try_for_each(|name| super::find(&channels, name).map(drop)).map_err(refuse)?;
    let (rate, ticks) = (take.recording.rig().rate_hz().to_num::<f64>(), take.recording.tick_count() as usize);
    let [first, last] =
        [options.from, options.to.unwrap_or(f64::MAX)].map(|time| ((time * rate).round() as usize).min(ticks));
    if first >= last {
        return Err(refuse(format!(
            "it lasts {:.2} s, and none of that is kept; correct --from or --to",
            ticks as f64 / rate
        )));
    }
    limits::SHOW_TICKS.check(last - first).map_err(|problem| refuse(format!("it {problem}")))?;

    let mut keyed = Vec::new();
    for Path { channel: Channel { name, rest, .. }, values, told, is_told } in replay(take, [first, last], warnings)? {
        let mut values = if is_computed(asset, &name) { told } else { values };
        let [low, high] = [f64::min, f64::max].map(|pick| values.iter().copied().fold(values[0], pick));
        let tolerance = asset.resolution_of(&name).unwrap_or((high - low) / 1000.0).max(1e-6);
        let is_wanted = match () {
            () if !options.only.is_empty() => options.only.contains(&name),
            () if is_reading(asset, &name) => false,
            () if options.beneath.contains(&name) => is_told && high - low > JITTER * tolerance,
            () => (high - rest).max(rest - low) > JITTER * tolerance,
        };
        if !is_wanted {
            continue;
        }
        let fix = |problem| refuse(format!("{problem}. Or pick the take's other channels with --only"));
        let own = super::find(&channels, &name).map_err(fix)?;
        if own.range.is_some_and(|[least, most]| low < least - tolerance || high > most + tolerance) {
            warnings.push(format!("{}: {name} goes past its range in this rig, and stops there", take.name));
        }
        if asset.hardware.sensors.iter().any(|sensor| sensor.slider.as_ref() == Some(&name)) {
            warnings.push(format!("a sensor sets {name}, and adds to the show; remove its `slider` for playing"));
        }
        if high > low && !asset.hardware.outputs.is_empty() {
            let speed_to =
                |end: f64| response::measure(rig, asset, own.parameter, [own.rest, end]).speed * (end - own.rest).abs();
            let ends = [low, high].into_iter().filter(|end| (end - own.rest).abs() > tolerance);
            slow(&mut values, ends.map(speed_to).fold(f64::INFINITY, f64::min) / rate);
        }
        let values = eased(&values, own.rest, (options.ease * rate).round() as usize);
        keyed.push((name, Keyframe::reduced(&values, rate, tolerance)));
    }
    if let Some(name) = options.only.iter().find(|name| keyed.iter().all(|keys| keys.0 != **name)) {
        return Err(refuse(format!("its rig has no slider {name:?}; record the take with this rig")));
    }
    if keyed.is_empty() {
        let fix = "move one while it records. A servo needs an `input`, which `sinew wire` gives it";
        return Err(refuse(format!("no slider or control moves in this take; {fix}")));
    }
    Ok(keyed)
}

/// Each channel from the state after `first` ticks to that after `last`.
fn replay(take: &Opened<'_>, [first, last]: [usize; 2], warnings: &mut Vec<String>) -> Result<Vec<Path>, Error> {
    let rig = take.recording.rig();
    let path = |channel: Channel| Path { told: vec![channel.rest], values: Vec::new(), is_told: false, channel };
    let mut paths = Vec::from_iter(rig.model().map(super::channels).unwrap_or_default().into_iter().map(path));
    let mut replay: Replay<'_> = take.replay()?;
    let (mut ticks, mut unkeyable) = (take.recording.ticks(), Vec::new());
    let mut twin = Twin::new(replay.simulation());
    for tick in 0..=last {
        if tick >= first {
            let simulation = twin.as_ref().map_or(replay.simulation(), |twin| &twin.simulation);
            paths.iter_mut().for_each(|path| path.observe(simulation));
        }
        let Some(next) = ticks.next().filter(|_| tick < last) else { break };
        if replay.step().is_some_and(|outcome| outcome.is_err()) {
            let tick = moment(rig, replay.simulation().tick());
            return Err(Error::new(
                take.name,
                format!("the replay differs at {tick}; keep the part before it with --to"),
            ));
        }
        twin.iter_mut().for_each(|twin| twin.step(next.commands.clone()));
        for path in paths.iter_mut().filter(|_| tick >= first) {
            path.told.extend_from_within(path.told.len() - 1..);
        }
        for command in next.commands {
            let (parameter, value) = match command {
                Command::Set(parameter, value) => (parameter, value),
                Command::AimOutput(id, position) => match rig.output_input(id) {
                    Some(Signal::Parameter(parameter)) => (parameter, rig.signal_at(id, position).unwrap_or_default()),
                    _ => {
                        unkeyable.extend((!unkeyable.contains(&id)).then_some(id));
                        continue;
                    }
                },
                _ => continue,
            };
            paths.iter_mut().for_each(|path| path.tell(parameter, value.to_num()));
        }
    }
    // The state that a take starts from still has the idle show in it.
    for path in paths.iter_mut().filter(|_| first == 0 && twin.as_ref().is_some_and(|twin| twin.was_idling)) {
        path.values[0] = path.values.get(1).copied().unwrap_or(path.values[0]);
    }
    for name in unkeyable.into_iter().map(|id| rig.output_name(id)) {
        warnings.push(format!("{}: output {name:?} is left out, since it has no slider for its `input`", take.name));
    }
    Ok(paths)
}

/// A board's take without its idle show, which is no part of a performance.
struct Twin<'a> {
    simulation: Simulation<'a>,
    /// Those of the idle show. The second is for its relays, and only a rig with one has it.
    layers: [u32; 2],
    was_idling: bool,
}

impl<'a> Twin<'a> {
    /// `None` if the take is not a board's, whose rig has no text, or if it has no layer for an idle show.
    fn new(start: &Simulation<'a>) -> Option<Self> {
        let rig = start.rig();
        let [idle, show] = sinew_firmware::show_layers(rig);
        let mut simulation = (rig.source().is_empty() && idle != show).then(|| Simulation::new(rig))?;
        simulation.restore(start.state()).ok()?;
        let was_idling = start.layer(idle).is_some_and(|layer| layer.clip.is_some());
        Some(Self { simulation, layers: [idle, idle + 2], was_idling })
    }

    fn step(&mut self, commands: impl Iterator<Item = Command>) {
        let layers = self.layers.into_iter().filter(|&layer| self.simulation.layer(layer).is_some());
        let stops = Vec::from_iter(layers.map(|layer| Command::Stop(layer, Fx::ZERO)));
        self.simulation.step_with(commands.chain(stops));
    }
}

impl Path {
    fn observe(&mut self, simulation: &Simulation<'_>) {
        self.values.push(simulation.parameter(self.channel.parameter).unwrap_or_default().to_num());
    }

    fn tell(&mut self, parameter: Parameter, value: f64) {
        if let Some(last) = self.told.last_mut().filter(|_| parameter == self.channel.parameter) {
            (*last, self.is_told) = (value, true);
        }
    }
}

/// Whether a node sets it or adds to it, as it would again on top of the show's keys.
fn is_computed(asset: &Asset, name: &str) -> bool {
    let is_driven = |clip: &String| {
        asset.rigging.clips.iter().any(|own| own.name == *clip && own.keys.0.iter().any(|keys| keys.0 == name))
    };
    asset.rigging.nodes.iter().any(|node| match &node.kind {
        NodeKind::Wire { to, .. } | NodeKind::Expression { to, .. } => to == name,
        NodeKind::DrivenKeys { clip, .. } => is_driven(clip),
        NodeKind::PoseDriver(driver) => driver.poses.iter().flat_map(|pose| &pose.to.0).any(|own| own.0 == name),
        _ => false,
    })
}

/// Whether it is set to a servo's load, heat, voltage or errors, which are no part of a performance.
fn is_reading(asset: &Asset, name: &str) -> bool {
    asset.hardware.outputs.iter().map(|output| &output.guard.feedback).any(|taps| {
        [&taps.load, &taps.temperature, &taps.voltage, &taps.errors].into_iter().flatten().any(|own| own == name)
    })
}

/// Keeps each value within `step` of the one before, as a board keeps a servo to its speed.
fn slow(values: &mut [f64], step: f64) {
    for tick in 1..values.len() {
        values[tick] = values[tick].max(values[tick - 1] - step).min(values[tick - 1] + step);
    }
}

/// With `ticks` more at each end, which ease from `rest` and back to it.
fn eased(values: &[f64], rest: f64, ticks: usize) -> Vec<f64> {
    let towards = |value: f64| {
        (0..ticks)
            .map(move |tick| tick as f64 / ticks as f64)
            .map(move |t| rest + (value - rest) * t * t * (3.0 - 2.0 * t))
    };
    towards(values[0]).chain(values.iter().copied()).chain(towards(values[values.len() - 1]).rev()).collect()
}
