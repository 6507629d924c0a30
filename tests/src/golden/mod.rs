//! The sources of the golden traces: small rigs and scripts that together use every feature and every command.

mod bodies;
mod control;
mod coupling;
mod flesh;
mod joints;
mod model;
mod solids;
mod world;

use std::path::{Path, PathBuf};
use std::{fs, io};

use sinew_core::trace::Recorder;
use sinew_core::{BodyDef, BodyId, Command, JointId, Real, Rig, RigDef, RigImage, Simulation, SpringLaw, Vec3};
use sinew_harness::LoadOptions;
use sinew_tools::sweep::Sweep;

use crate::scene::fx as f;

const TICKS: u32 = 90;
const SNAPSHOT_INTERVAL: u32 = 45;

/// A recording with good checksums whose hash is wrong at [`WRONG_TICK`] alone. Every replayer must catch it.
pub const WRONG_TRACE: &str = "wrong/hash_at_tick_17.trace";
/// See [`WRONG_TRACE`].
pub const WRONG_TICK: u32 = 17;

/// Where the golden traces are kept.
pub fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("golden")
}

/// The recordings directly in [`folder`], in order of name.
pub fn files_on_disk() -> io::Result<Vec<PathBuf>> {
    let mut files = fs::read_dir(folder())?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    files.retain(|path| path.extension().is_some_and(|extension| extension == "trace"));
    files.sort();
    Ok(files)
}

/// Each trace's path in [`folder`], and the bytes that its source gives now.
pub fn sources() -> Vec<(String, Vec<u8>)> {
    let scenes = [
        ("hinges", joints::hinges()),
        ("balls", joints::balls(SpringLaw::Linear)),
        ("balls_physx", joints::balls(SpringLaw::Physx)),
        ("sliders", joints::sliders()),
        ("mixed_axes", joints::mixed_axes()),
        ("frames", joints::frames()),
        ("breaking", joints::breaking()),
        ("resistance", joints::resistance()),
        ("fast", joints::fast()),
        ("free_bodies", bodies::free_bodies()),
        ("floating_tree", bodies::floating_tree()),
        ("extremes", bodies::extremes()),
        ("flagged", bodies::flagged()),
        ("contacts", coupling::contacts(None)),
        ("contacts_full", coupling::contacts(Some(6))),
        ("piles", coupling::piles()),
        ("solids", solids::solids()),
        ("yard", solids::yard()),
        ("landing_leg", coupling::landing_leg()),
        ("linkages", coupling::linkages()),
        ("nets", coupling::nets()),
        ("skinning", model::skinning()),
        ("world", world::world()),
        ("character", world::character()),
        ("control_rig", control::control_rig()),
        ("flesh", flesh::flesh()),
    ];
    let mut traces = Vec::from(scenes.map(|(name, scene)| (format!("{name}.trace"), scene.record(None))));
    for (name, _) in sinew_board::selftest::GOLDEN {
        let copy =
            traces.iter().find(|trace| trace.0 == format!("{name}.trace")).expect("it is a golden trace").1.clone();
        traces.push((format!("../../std-harness/board/golden/{name}.trace"), copy));
    }
    traces.push(("humanoid_sweep.trace".to_owned(), humanoid_sweep()));
    traces.push((WRONG_TRACE.to_owned(), joints::hinges().record(Some(WRONG_TICK))));
    traces
}

/// The one trace that passes through a rig file and the sweep, which must also give the same bytes on every host.
fn humanoid_sweep() -> Vec<u8> {
    const TICKS: u32 = 60;
    let loaded = sinew_harness::load("demo:humanoid", &LoadOptions::default());
    let loaded = loaded.and_then(|loaded| loaded.with_free_targets()).expect("the bundled rig loads");
    let rig = loaded.image.rig();
    let sweep = Sweep::new(&Simulation::new(rig), 4 * TICKS);
    record(rig, TICKS, |tick| sweep.commands(tick), None)
}

/// A rig, and the commands to give it once so many steps have been taken.
struct Scene {
    image: RigImage,
    script: Vec<(u32, Command)>,
}

impl Scene {
    fn new(definition: RigDef<'_>, script: &[(u32, Command)]) -> Self {
        let image = definition.compile().unwrap_or_else(|error| panic!("{:?}: {error}", error.place));
        Self { image, script: script.to_vec() }
    }

    fn record(&self, wrong_tick: Option<u32>) -> Vec<u8> {
        let due = |tick| self.script.iter().filter(|(at, _)| *at == tick).map(|&(_, command)| command).collect();
        record(self.image.rig(), TICKS, due, wrong_tick)
    }
}

fn record(rig: Rig<'_>, ticks: u32, input: impl Fn(u32) -> Vec<Command>, wrong_tick: Option<u32>) -> Vec<u8> {
    let mut simulation = Simulation::new(rig);
    let Ok(mut recorder) = Recorder::start(Vec::new(), rig, simulation.state(), SNAPSHOT_INTERVAL);
    for tick in 0..ticks {
        let commands = input(tick);
        simulation.step(&commands);
        let mut state = simulation.state().to_vec();
        state[0] ^= u32::from(wrong_tick == Some(simulation.tick()));
        let Ok(()) = recorder.tick(&commands, &state);
    }
    let Ok(bytes) = recorder.finish(simulation.state());
    bytes
}

fn r(value: &str) -> Real {
    Real::lit(value)
}

fn v(x: f64, y: f64, z: f64) -> Vec3 {
    Vec3::new(f(x), f(y), f(z))
}

const fn body(index: u32) -> BodyId {
    BodyId::new(index)
}

const fn joint(index: u32) -> JointId {
    JointId::new(index)
}

/// A body of 1 kg with three different moments, so that no axis is special.
fn link(name: &str, position: Vec3) -> BodyDef<'_> {
    BodyDef::new(name, Real::ONE, position).with_moments(["0.004", "0.011", "0.013"].map(r))
}
