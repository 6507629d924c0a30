//! What a step costs on a board, from the rig's parts and from what its solver does in a rehearsal on the desktop.
//!
//! The figures are µs of the Pico's image in an emulator that charges for flash, and `.ci/boards` holds their sums against it. They
//! leave out instances, the size of loops, and bones that follow bodies.

use sinew_asset::rigging::NodeKind;
use sinew_asset::{Asset, Joint};
use sinew_core::{Motion, Rig};
use sinew_firmware::Model;
use sinew_firmware::program::Program;

use crate::rehearsal::{Work, rehearse};

const STEP: u64 = 90;
/// In each substep, and then in each of its solves.
const HINGE: [u64; 2] = [100, 115];
const SWINGING_JOINT: [u64; 2] = [160, 210];
/// More for a joint with friction or damping, and for one with a speed limit.
const RESISTANCE: [u64; 2] = [30, 80];
const SPEED_LIMIT: [u64; 2] = [10, 25];
/// More for a glove's hinge, whose limit moves while it presses on it.
const FINGER: u64 = 190;
/// In each substep.
const LOOSE_BODY: u64 = 150;
const OUTPUT: u64 = 16;
const CONTROL: u64 = 190;
/// Of a clip that is playing.
const TRACK: u64 = 70;

/// Of a rig whose shapes can touch, for each shape that moves freely, and for each other. Many of those share a tree.
const COLLISION: u64 = 450;
const COLLIDER: u64 = 60;
const OBSTACLE: u64 = 20;
const OBSTACLES_MAX: usize = 24;
/// The first pair that touches brings in the code for contacts, most of which is in flash.
const TOUCHING: u64 = 950;
/// For each pair that touches, for each of its points, and for each point in each substep.
const PAIR: u64 = 250;
const POINT: [u64; 2] = [120, 80];
/// For each solve of a jointed island that touches something. Its pairs are solved together, so they count by their square, up to
/// this many.
const COUPLING: u64 = 900;
const COUPLED_PAIR: u64 = 400;
const COUPLED_PAIRS_MAX: u64 = 5;

/// A large rig takes the place of the code that runs from RAM. From the first of these sizes of it to the second, in KiB, a step
/// grows by up to so many percent.
const PICO_CROWDING: ([u64; 2], u64) = ([80, 120], 75);
const PICO_2_CROWDING: ([u64; 2], u64) = ([320, 416], 300);
/// The Pico 2's time, in percent of the Pico's.
const PICO_2_PERCENT: u64 = 62;

/// How far an estimate of a step can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trust {
    Rehearsed,
    /// The rig is far too slow even with nothing touching, and no more was counted.
    LowerBound,
    /// The rig does not fit the board's RAM, so it has no time there.
    None,
}

/// A rig's µs on a Pico, as far as its parts tell.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    /// Of every step, with the idle show and the widest clip playing.
    step: u64,
    /// Of solving every joint once.
    solve: u64,
}

impl Cost {
    pub fn new(asset: &Asset, rig: Rig<'_>) -> Self {
        let joint = |id| match rig.joint(id).map(|joint| [joint.motion.swing_y, joint.motion.swing_z]) {
            Some([Motion::Locked, Motion::Locked]) => HINGE,
            _ => SWINGING_JOINT,
        };
        let joints = rig.joints().map(joint).chain(asset.joints.iter().flat_map(resistances));
        let [emit, solve] = joints.fold([0; 2], |sum, part| [sum[0] + part[0], sum[1] + part[1]]);
        let shapes = |kinematic: bool| {
            let bodies = rig.shapes().filter_map(|shape| rig.body(shape.body?));
            bodies.filter(|body| body.kinematic == kinematic).count()
        };
        let collides = asset.contacts_max != Some(0) && shapes(false) > 0;
        let shapes = COLLIDER * shapes(false) as u64 + OBSTACLE * shapes(true).min(OBSTACLES_MAX) as u64;
        let collision = if collides { COLLISION + shapes } else { 0 };
        let loose = if collides { 0 } else { rig.body_count().saturating_sub(rig.joint_count()) as u64 };
        let animation = rig.model().map_or(0, |model| {
            let tracks = |id| model.clip(id).map_or(0, |clip| clip.track_count() as u64);
            let idle = asset.hardware.board.idle_show.as_ref().and_then(|name| model.find_clip(name));
            let widest = model.clips().filter(|id| Some(*id) != idle).map(tracks).max().unwrap_or(0);
            TRACK * (idle.map_or(0, tracks) + widest) + CONTROL * model.controls().len() as u64
        });
        let nodes: u64 = asset.rigging.nodes.iter().map(|node| node_micros(&node.kind)).sum();
        let substeps = u64::from(rig.substeps()) * (emit + LOOSE_BODY * loose);
        Self { step: STEP + substeps + collision + animation + nodes + OUTPUT * rig.outputs().len() as u64, solve }
    }

    /// The µs that the worst step of `program` takes on `model`. Any board but the Pico 2 is taken for a Pico at its clock.
    pub fn micros_on(&self, model: &Model, program: &Program<'_>) -> (u32, Trust) {
        let (substeps, ram) = (u64::from(program.rig.substeps()), program.ram_bytes() as u64);
        let fingers = program.settings.glove.iter().flat_map(|glove| glove.fingers.iter().flatten());
        let hinges: usize = fingers.map(|finger| finger.joints.len()).sum();
        let least = self.step + FINGER * hinges as u64;
        // A rig that is too large or far too slow is not worth a rehearsal, which would be long.
        let trust = match () {
            () if ram > u64::from(model.ram_bytes) => Trust::None,
            () if least >= 10 * u64::from(program.tick_micros()) => Trust::LowerBound,
            () => Trust::Rehearsed,
        };
        let steps = if trust == Trust::Rehearsed { rehearse(program) } else { Vec::new() };
        let solving = steps.iter().map(|work| self.solving(work, substeps)).max();
        let micros = least + solving.unwrap_or(substeps * self.solve);

        let is_pico_2 = model.name == Model::pico_2().name;
        let ([from, to], most) = if is_pico_2 { PICO_2_CROWDING } else { PICO_CROWDING };
        let micros = micros * (100 + most * ((ram / 1024).clamp(from, to) - from) / (to - from)) / 100;
        let micros = if is_pico_2 {
            micros * PICO_2_PERCENT / 100
        } else {
            micros.saturating_mul(Model::pico().clock_hz.into()) / u64::from(model.clock_hz.max(1))
        };
        (micros.try_into().unwrap_or(u32::MAX), trust)
    }

    fn solving(&self, work: &Work, substeps: u64) -> u64 {
        let trees = self.solve * substeps * work.solves_percent / 100;
        let pairs =
            TOUCHING * u64::from(work.pairs > 0) + PAIR * work.pairs + (POINT[0] + POINT[1] * substeps) * work.points;
        // What a limb presses on mostly lies on something else.
        let coupled = work.pairs.min(work.jointed_pairs + 1);
        trees + pairs + work.couplings * (COUPLING + COUPLED_PAIR * coupled * coupled.min(COUPLED_PAIRS_MAX))
    }
}

fn resistances(joint: &Joint) -> impl Iterator<Item = [u64; 2]> {
    let is_governed = joint.drives.iter().any(|drive| drive.max_speed.is_some());
    joint.resists().then_some(RESISTANCE).into_iter().chain(is_governed.then_some(SPEED_LIMIT))
}

fn node_micros(kind: &NodeKind) -> u64 {
    const SPRING_JOINT: u64 = 560;
    const CONSTRAINT: u64 = 620;
    match kind {
        NodeKind::Wire { .. } => 20,
        NodeKind::Expression { .. } => 35,
        NodeKind::TwoBoneIk(_) => 1800,
        NodeKind::ChainIk { links, passes, .. } => 900 * links.len() as u64 * u64::from(passes.unwrap_or(24)),
        NodeKind::Spring(spring) => SPRING_JOINT * spring.bones.len().saturating_sub(1) as u64,
        NodeKind::Constraint { .. } => CONSTRAINT,
        // These two have not been measured on a board, and are priced by the nodes that do like work.
        NodeKind::Sway(sway) => SPRING_JOINT * sway.chains.iter().map(|chain| chain.bones.len() as u64).sum::<u64>(),
        NodeKind::Bulge(_) => 3 * CONSTRAINT,
        _ => 400,
    }
}
