//! The ways in which a robot's joints move.

use sinew_asset::Asset;
use sinew_core::{Command, Fx, JointId, Motion, Rig, Simulation};

use super::Freedom;
use crate::axis::Axis;

/// A range under this, in rad or m, is no motion.
const RANGE_MIN: f64 = 2e-3;
/// s for which a robot is left to settle, and the share of an output's table by which it may then miss its aim.
const SETTLING_SECONDS: f64 = 1.5;
const SAG_MAX: f64 = 0.01;

/// A joint that a gear turns has no servo of its own.
pub(super) fn freedoms(rig: Rig<'_>, asset: &Asset) -> Vec<Freedom> {
    let (start, mut freedoms) = (Simulation::new(rig), Vec::new());
    for id in rig.joints().filter(|&id| asset.gears.iter().all(|gear| gear.follower != rig.joint_name(id))) {
        let (Some(joint), Some(settings)) = (rig.joint(id), start.joint_settings(id)) else { continue };
        let setups = Axis::ALL.map(|axis| (axis, axis.setup(&joint.motion, &settings)));
        let moving = Vec::from_iter(setups.into_iter().filter(|(_, setup)| match setup.motion {
            Motion::Limited => setup.limit[1] - setup.limit[0] > RANGE_MIN,
            motion => motion != Motion::Locked,
        }));
        freedoms.extend(moving.iter().map(|&(axis, setup)| Freedom {
            part: rig.joint_name(id).to_owned(),
            word: axis.signal(),
            is_only: moving.len() == 1,
            is_angular: axis.is_angular(),
            range: (setup.motion == Motion::Limited).then(|| setup.limit.map(Fx::to_num)),
            start: axis.target(&settings),
            is_bone: false,
        }));
    }
    freedoms
}

/// In a rig with rods or loops in which some joints are driven, the others.
pub(crate) fn pivots(rig: Rig<'_>, asset: &Asset) -> Vec<JointId> {
    let (start, moving) = (Simulation::new(rig), asset.bodies.iter().filter(|body| !body.kinematic).count());
    let is_limp = |id: &JointId| {
        start.joint_settings(*id).is_some_and(|own| Axis::ALL.iter().all(|axis| !axis.drive(&own).is_on()))
    };
    let is_linkage = !asset.rods.is_empty() || rig.joint_count() > moving;
    let limp = Vec::from_iter(rig.joints().filter(is_limp));
    if is_linkage && limp.len() < rig.joint_count() { limp } else { Vec::new() }
}

/// Whether each output gets to where it is aimed, a little way from its start. One whose simulated joint is limp or sags does
/// not, and its servo would copy that.
pub fn holds_its_pose(rig: Rig<'_>, asset: &Asset) -> bool {
    let mut simulation = Simulation::new(rig);
    let position = |simulation: &Simulation<'_>, id| simulation.output(id).unwrap_or_default().to_num::<f64>();
    let aims = Vec::from_iter(rig.outputs().zip(&asset.hardware.outputs).map(|(id, output)| {
        let ([low, high], start) = (output.span(), position(&simulation, id));
        let nudge = 5.0 * SAG_MAX * (high - low);
        (id, if start + nudge < high { start + nudge } else { start - nudge }, SAG_MAX * (high - low))
    }));
    simulation.step_with(aims.iter().map(|&(id, aim, _)| Command::AimOutput(id, Fx::saturating_from_num(aim))));
    (0..(SETTLING_SECONDS * rig.rate_hz().to_num::<f64>()) as u32).for_each(|_| simulation.step(&[]));
    aims.into_iter().all(|(id, aim, sag)| (position(&simulation, id) - aim).abs() <= sag)
}
