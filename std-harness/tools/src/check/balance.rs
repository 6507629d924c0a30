//! Whether a machine that stands free is still upright after a show.

use glam::DVec3;
use sinew_asset::Asset;
use sinew_core::{BodyId, Simulation, Vec3};
use sinew_model::number::vector;

use super::finding::Findings;

/// Degrees from its tilt at the start, once it has had so many s to come to rest.
const TILT_MAX: f64 = 45.0;
const RESTING_SECONDS: f64 = 1.0;

/// `simulation` is at the end of its run. It is judged by its heaviest body that a joint holds.
pub(super) fn check(run: &str, simulation: &mut Simulation<'_>, asset: &Asset, findings: &mut Findings) -> Option<()> {
    let rig = simulation.rig();
    let joints = || rig.joints().filter_map(|id| rig.joint(id));
    let is_free = |body: Option<BodyId>| body.and_then(|id| rig.body(id)).is_some_and(|body| !body.kinematic);
    let has_servos = !asset.hardware.outputs.is_empty() || asset.joints.iter().any(|joint| joint.servo.is_some());
    if !has_servos || !joints().all(|joint| is_free(joint.body_a) && is_free(joint.body_b)) {
        return None;
    }
    let bodies = joints().flat_map(|joint| [joint.body_a, joint.body_b]).flatten();
    let trunk = bodies.max_by_key(|&id| rig.body(id).map(|body| body.mass))?;
    (0..(RESTING_SECONDS * rig.rate_hz().to_num::<f64>()) as u32).for_each(|_| simulation.step(&[]));
    let [start, end] = [Simulation::new(rig).body(trunk)?, simulation.body(trunk)?].map(|body| body.pose.rotation);
    let tilt = vector((end * start.inverse()).rotate(Vec3::Y)).angle_between(DVec3::Y).to_degrees();
    (tilt > TILT_MAX).then(|| {
        let (place, fix) =
            (format!("body {:?}, {run}", rig.body_name(trunk)), "move less or more slowly, or widen its stance");
        findings.warn("topples", place, format!("a second after the end it is tilted by {tilt:.0} deg"), fix);
    })
}
