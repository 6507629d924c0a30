//! Light fingers, which a heavy motor closes through gears or a rod.

use super::*;

/// They start on the sides of a box of 0.5 kg, which gets its weight after 0.25 s.
const GRIPPER: &str = "changeable = true
events = [{ time = 0.25, change = { body = 'box', gravity_scale = 1 } }]
material.friction = 0.8
bodies = [
    { name = 'motor', mass = 0.1, position = [-0.1, 0.045, 0], inertia = 0.001 },
    { name = 'left', mass = 0.005, position = [-0.0225, 0.02, 0], shape.box.size = [0.005, 0.05, 0.02] },
    { name = 'right', mass = 0.005, position = [0.0225, 0.02, 0], shape.box.size = [0.005, 0.05, 0.02] },
    { name = 'box', mass = 0.5, gravity_scale = 0, position = [0, -0.01, 0.003], shape.box.size = [0.04, 0.04, 0.04] },
]
joints = [
    { name = 'motor', type = 'hinge', child = 'motor', axis = 'z', drive = { spring = 20, damper = 0.5, max_force = 1 }, target.angle = 0.5 },
    { name = 'left', type = 'hinge', child = 'left', axis = 'z', anchor = [0, 0.025, 0] },
    { name = 'right', type = 'hinge', child = 'right', axis = '-z', anchor = [0, 0.025, 0] },
]
";

#[test]
fn a_box_is_held_and_not_crushed_whatever_ties_the_fingers() {
    let gears = "gears = [{ leader = 'motor', follower = 'left', ratio = 1 }, { leader = 'motor', follower = 'right', ratio = 1 }]";
    let rod = "rods = [{ body_a = 'motor', anchor_a = [0, -0.02, 0], body_b = 'left', anchor_b = [0, 0.005, 0] }]
               gears = [{ leader = 'left', follower = 'right', ratio = 1 }]";
    for ties in [gears, rod] {
        for (mass, torque, friction) in [(0.0005, 0.6, 0.0), (0.005, 3.0, 0.0), (0.005, 0.6, 0.002), (0.05, 3.0, 0.02)]
        {
            let mut settings = Vec::from(["left", "right"].map(|finger| format!("bodies.{finger}.mass={mass}")));
            settings.push(format!("joints.motor.drive.max_force={torque}"));
            settings.extend((friction > 0.0).then(|| format!("joints.*.friction={friction}")));
            let settings = Vec::from_iter(settings.iter().map(String::as_str));
            let read = |simulation: &Simulation<'_>| {
                (body(simulation, "box").pose.position.y.to_num::<f64>(), twist(simulation, "left"))
            };
            for (height, angle) in follow(&format!("{GRIPPER}{ties}"), &settings, 90, read) {
                assert!(
                    (height + 0.01).abs() < 0.001 && angle.abs() < 0.01,
                    "{ties}, {settings:?}: {height} m, {angle} rad"
                );
            }
        }
    }
}

#[test]
fn a_motor_that_meets_a_sticking_load_goes_no_faster_than_it_is_asked() {
    let rig = "bodies = [
        { name = 'wheel', mass = 0.06, center_of_mass = [0, 0, 0], inertia = 1e-5, shape = { box.size = [0.002, 0.005, 0.008], position = [0, -0.0175, 0] } },
        { name = 'load', mass = 0.5, position = [0.0029, -0.018, 0], shape.box.size = [0.003, 0.004, 0.008] },
    ]
    joints = [
        { name = 'motor', type = 'hinge', child = 'wheel', axis = 'z', drive = { damper = 1, max_force = 1 }, target.angular_velocity = 2 },
        { name = 'rail', type = 'slider', child = 'load', axis = 'x', friction = 3 },
    ]";
    for friction in [0.3, 3.0, 10.0] {
        let read = |simulation: &Simulation<'_>| {
            (twist(simulation, "motor"), joint(simulation, "rail").position.x.to_num::<f64>())
        };
        for (tick, (angle, travel)) in
            follow(rig, &[&format!("joints.rail.friction={friction}")], 6, read).into_iter().enumerate()
        {
            let most = 2.0 * tick as f64 / 60.0;
            assert!(
                (0.7 * most..=most).contains(&angle) && travel <= 0.02 * most,
                "{friction} N, tick {tick}: {angle} rad, {travel} m"
            );
        }
    }
}

/// As a URDF gives them: each starts at its stop, and has a top speed.
#[test]
fn sliding_jaws_close_on_a_box_and_leave_it_standing() {
    let drive = "drive = { spring = 1e4, damper = 250, max_force = 50, max_speed = 0.1 }, target.position = 0.03";
    let geared = "gears = [{ leader = 'left', follower = 'right', ratio = 1 }]";
    for (second, gears) in [(drive, ""), ("damping = 0", geared)] {
        for (mass, friction) in [(0.005, 0.1), (0.02, 0.0), (0.05, 0.0), (0.2, 1.0)] {
            let rig = format!(
                "ground_height = 0
                bodies = [
                    {{ name = 'left', mass = {mass}, position = [-0.035, 0.03, 0], shape.box.size = [0.01, 0.04, 0.03] }},
                    {{ name = 'right', mass = {mass}, position = [0.035, 0.03, 0], shape.box.size = [0.01, 0.04, 0.03] }},
                    {{ name = 'box', mass = 0.2, position = [-0.002, 0.02, 0], shape.box.size = [0.04, 0.04, 0.04] }},
                ]
                joints = [
                    {{ name = 'left', type = 'slider', child = 'left', axis = 'x', limit = [0, 0.03], friction = {friction}, {drive} }},
                    {{ name = 'right', type = 'slider', child = 'right', axis = '-x', limit = [0, 0.03], friction = {friction}, {second} }},
                ]
                {gears}"
            );
            let read = |simulation: &Simulation<'_>| {
                let closed: f64 =
                    ["left", "right"].map(|jaw| joint(simulation, jaw).position.x.to_num::<f64>()).iter().sum();
                (closed, body(simulation, "box").pose.position.y.to_num::<f64>())
            };
            for (tick, (closed, height)) in follow(&rig, &[], 30, read).into_iter().enumerate() {
                let wanted = (0.2 * tick as f64 / 60.0).min(0.02);
                assert!(
                    (closed - wanted).abs() < 0.001 && (height - 0.02).abs() < 0.001,
                    "{mass} kg, {friction} N, {gears}, tick {tick}: closed by {closed} m, at {height} m"
                );
            }
        }
    }
}
