//! Tables that turn under a load.

use super::*;

#[test]
fn a_box_on_a_turntable_keeps_its_radius() {
    for (spin, radius) in [(0.2, 1.5), (2.0, 0.15), (10.0, 0.02), (1.0, 3.0)] {
        let (side, speed) = (3.0 * radius + 0.2, -spin * radius);
        let table = format!(
            "name = 'table', position = [0, -0.01, 0], shape.box.size = [{side}, 0.02, {side}], angular_velocity = [0, {spin}, 0]"
        );
        let rider = format!(
            "{{ name = 'box', mass = 0.2, position = [{radius}, 0.025, 0], shape.box.size = [0.05, 0.05, 0.05], \
             linear_velocity = [0, 0, {speed}], angular_velocity = [0, {spin}, 0] }}"
        );
        let motor = format!(
            "joints = [{{ name = 'a', type = 'hinge', child = 'table', axis = 'y', drive.damper = 500, target.angular_velocity = {spin} }}]"
        );
        for rig in [
            format!("bodies = [{{ {table}, kinematic = true }}, {rider}]"),
            format!("bodies = [{rider}, {{ {table}, mass = 5 }}]\n{motor}"),
        ] {
            let read =
                |simulation: &Simulation<'_>| body(simulation, "box").pose.position.to_array().map(Fx::to_num::<f64>);
            let [x, _, z] = follow(&rig, &[], 180, read)[180];
            assert!((x.hypot(z) / radius - 1.0).abs() < 0.005, "at {spin} rad/s, {radius} m has become {}", x.hypot(z));
        }
    }
}

#[test]
fn friction_brings_a_geared_table_with_a_load_to_a_dead_stop() {
    let rig = "bodies = [
        { name = 'table', mass = 20, angular_velocity = [0, 0.1, 0], shape.box.size = [1, 0.05, 1] },
        { name = 'pinion', mass = 0.1, position = [1, 0, 0], angular_velocity = [0, 0.5, 0], inertia = 1e-4 },
        { name = 'load', mass = 1, position = [0, 0.075, 0], shape.box.size = [0.1, 0.1, 0.1] },
    ]
    joints = [
        { name = 'table', type = 'hinge', child = 'table', axis = 'y', friction = 0.5 },
        { name = 'pinion', type = 'hinge', child = 'pinion', axis = 'y' },
    ]
    gears = [{ leader = 'table', follower = 'pinion', ratio = 5 }]";
    // With an inertia of 10/3, it stops after ω²·I/2τ = 1/30 rad, in 2/3 s.
    for angle in &follow(rig, &[], 90, |simulation| twist(simulation, "table"))[45..] {
        assert!((angle - 1.0 / 30.0).abs() < 2e-4, "{angle}");
    }
}
