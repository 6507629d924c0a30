//! The animation stage. The engine plays each clip, and the rig's own run, while the checks watch.

use sinew_asset::Asset;
use sinew_core::{ClipId, Command, PlayDef, Simulation};
use sinew_formats::Loaded;
use sinew_model::Error;

use super::Stage;
use super::controls::Turns;
use super::feet::Feet;
use super::finding::Findings;
use super::floor::Soles;
use super::loads::{self, Loads};
use super::relays::Relays;
use super::servos::Servos;

/// s that a rig with no duration runs on after its last event, and the longest that any run is watched.
const SETTLING_SECONDS: f64 = 1.0;
const SECONDS_MAX: f64 = 3600.0;

pub(super) struct Run {
    /// Such as `clip "walk"`.
    pub name: String,
    pub turns: Turns,
    pub findings: Findings,
    pub loads: Option<Loads>,
}

pub(super) fn runs(loaded: &Loaded, quiet: &Loaded, asset: &Asset, soles: Option<&Soles>) -> Result<Vec<Run>, Error> {
    let (rig, mut runs) = (loaded.image.rig(), Vec::new());
    let rate: f64 = rig.rate_hz().to_num();
    let clips = rig.model().into_iter().flat_map(|model| model.clips().map(move |id| (id, model.clip_name(id))));
    for (id, name) in clips {
        runs.push(watch(
            format!("clip {name:?}"),
            &quiet.starting_with(id)?,
            asset,
            Some(id),
            loaded.pass(id),
            soles.cloned(),
        ));
    }
    if rig.joint_count() + rig.outputs().len() > 0 || !asset.events.is_empty() {
        let last_event = asset.events.iter().map(|event| event.time).fold(0.0, f64::max);
        let ticks = rig.duration_ticks().unwrap_or(((last_event + SETTLING_SECONDS) * rate) as u32);
        runs.push(watch("the rig's own run".into(), loaded, asset, None, ticks, None));
    }
    Ok(runs)
}

/// A clip is not to blame for a shove that the rig's own run gives.
pub(super) fn without_later_events(loaded: &Loaded, asset: &Asset) -> Result<Loaded, Error> {
    if loaded.image.rig().model().is_none() || asset.events.iter().all(|event| event.time == 0.0) {
        return Ok(loaded.clone());
    }
    let mut asset = loaded.sources()?.asset.clone();
    asset.events.retain(|event| event.time == 0.0);
    loaded.rebuilt(asset)
}

/// Whether the rig may play a clip as it is watched here. A character is fitted only to its own, and it gets up only from the ground.
fn is_played(asset: &Asset, clip: &str) -> bool {
    let Some(character) = &asset.rigging.character else { return true };
    let gait = character.gait.iter().flat_map(|gait| gait.strides.iter().map(|own| &own.clip).chain([&gait.idle]));
    let playing = asset.model.iter().flat_map(|model| &model.playing).map(|play| &play.clip);
    let states = asset.rigging.states.iter().map(|state| &state.play.clip);
    gait.chain(playing).chain(states).any(|name| name == clip)
}

fn watch(
    name: String,
    loaded: &Loaded,
    asset: &Asset,
    clip: Option<ClipId>,
    ticks: u32,
    mut soles: Option<Soles>,
) -> Run {
    let (rig, mut findings) = (loaded.image.rig(), Findings::new(Stage::Animation));
    let watched = ticks.min((SECONDS_MAX * rig.rate_hz().to_num::<f64>()) as u32);
    if watched < ticks {
        findings.warn(
            "too-long",
            name.clone(),
            "only its first hour was checked",
            "split it, or correct its unit of time",
        );
    }
    let mut simulation = Simulation::new(rig);
    let (mut servos, mut feet) = (Servos::new(rig, asset), clip.and_then(|_| Feet::new(loaded)));
    let mut turns = rig.model().map(Turns::new).unwrap_or_default();
    let mut relays = Relays::new(rig, asset);
    // A board eases its servos into a show, so they are not to blame for the way to its first pose.
    let mut settled = clip.filter(|_| asset.joints.iter().any(|joint| joint.servo.is_some())).map(|clip| {
        let mut simulation = Simulation::new(rig);
        loads::settle(&mut simulation, Some(clip));
        simulation
    });
    for tick in 0..watched {
        simulation.step_with(clip.filter(|_| tick == 0).map(|clip| Command::Play(0, PlayDef::new(clip))));
        settled.iter_mut().for_each(|settled| settled.step_with((tick == 0).then_some(loads::RESUME)));
        servos.observe(settled.as_ref().unwrap_or(&simulation), crate::csv::seconds(rig, tick + 1));
        relays.observe(&simulation);
        turns.observe(&simulation);
        soles.iter_mut().for_each(|soles| soles.observe(&simulation));
        feet.iter_mut().for_each(|feet| feet.observe(&simulation));
    }
    if clip.is_none() && !simulation.flags().is_empty() {
        findings.warn("flagged", name.clone(), simulation.flags().to_string(), "`sinew run` gives the tick");
    }
    super::balance::check(&name, settled.as_mut().unwrap_or(&mut simulation), asset, &mut findings);
    let clip_name = rig.model().zip(clip).map(|(model, clip)| model.clip_name(clip));
    servos.report(&name, clip_name.is_none_or(|clip| is_played(asset, clip)), &mut findings);
    let idle = rig.model().zip(asset.hardware.board.idle_show.as_ref()).and_then(|(model, show)| model.find_clip(show));
    relays.report(&name, clip.is_some() && clip == idle, &mut findings);
    feet.inspect(|feet| feet.report(&name, &mut findings));
    soles.inspect(|soles| soles.report(&name, rig.rate_hz().to_num(), &mut findings));
    let loads = loads::measure(&name, rig, asset, clip, watched);
    loads.iter().for_each(|loads| loads.report(asset, &mut findings));
    Run { name, turns, findings, loads }
}
