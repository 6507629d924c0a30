//! Seeded random rigs. Each starts with its joints closed and within their limits, and nothing in it supplies energy.

use crate::scene::*;
use serde_json::{Value, json};
use sinew_core::Simulation;
use sinew_tests::math::*;
pub use sinew_tests::random::Random;

#[derive(Clone, Copy, PartialEq)]
pub enum Joints {
    BallsAndHinges,
    Any,
    /// Every joint slides freely on some axis, held only by springs with no damper.
    SprungSliders,
}

/// A tree of 2 to 8 boxes of 0.1 to 30 kg. It hangs from the world in gravity, or tumbles free with none.
pub fn rig(seed: u64, kinds: Joints, hangs: bool) -> Value {
    let random = &mut Random(seed);
    let (mut bodies, mut joints, mut poses) = (Vec::new(), Vec::new(), Vec::<(V, Q)>::new());
    let (drift, tumble) = if hangs { ([0.0; 3], [0.0; 3]) } else { (random.vector(1.0), random.vector(3.0)) };
    for index in 0..2 + random.below(7) {
        let (mass, size) = (random.spread(0.1, 30.0), [0; 3].map(|_| random.spread(0.02, 0.25)));
        let inertia = [0, 1, 2].map(|k| mass * (dot(size, size) - size[k] * size[k]) / 3.0);
        let parent = (index > 0).then(|| random.below(index));
        let (parent_position, parent_rotation) =
            parent.map_or(([0.0; 3], [0.0, 0.0, 0.0, 1.0]), |parent| poses[parent]);
        let (on_parent, on_child, rotation, frame) =
            (random.vector(0.2), random.vector(0.2), random.rotation(), random.rotation());
        let position = sub(add(parent_position, rotate(parent_rotation, on_parent)), rotate(rotation, on_child));
        poses.push((position, rotation));
        bodies.push(json!({
            "name": format!("b{index}"), "mass": mass, "inertia": inertia, "position": position, "rotation_xyzw": rotation,
            "linear_velocity": add(drift, cross(tumble, position)), "angular_velocity": tumble,
        }));
        if parent.is_some() || hangs {
            let mut ends = [
                (
                    json!(parent.map(|parent| format!("b{parent}"))),
                    on_parent,
                    multiply(inverse(parent_rotation), frame),
                ),
                (json!(format!("b{index}")), on_child, multiply(inverse(rotation), frame)),
            ];
            ends.rotate_left(random.below(2));
            let mut joint = joint(random, kinds, mass);
            joint["name"] = json!(format!("j{index}"));
            for ((body, position, rotation), side) in ends.into_iter().zip(["a", "b"]) {
                joint[format!("body_{side}")] = body;
                joint[format!("frame_{side}")] = json!({"position": position, "rotation_xyzw": rotation});
            }
            joints.push(joint);
        }
    }
    let gravity = [0.0, if hangs { -9.81 } else { 0.0 }, 0.0];
    json!({"name": "random", "description": "", "duration": 5, "gravity": gravity, "bodies": bodies, "joints": joints})
}

fn joint(random: &mut Random, kinds: Joints, mass: f64) -> Value {
    let turning = |random: &mut Random| ["free", "limited"][random.below(2)];
    let any = |random: &mut Random| ["locked", "free", "limited"][random.below(3)];
    let (linear, angular) = match kinds {
        Joints::Any => {
            ([0; 3].map(|_| if random.chance(0.6) { "locked" } else { any(random) }), [0; 3].map(|_| any(random)))
        }
        Joints::SprungSliders => (
            ["free", ["free", "locked"][random.below(2)], "locked"],
            [["free"; 3], ["locked"; 3], ["free", "locked", "locked"]][random.below(3)],
        ),
        _ if random.chance(0.5) => (["locked"; 3], [turning(random), "locked", "locked"]),
        _ => (["locked"; 3], [turning(random); 3]),
    };
    let gains = |random: &mut Random, inertia: f64| {
        let frequency = random.spread(3.0, 1000.0);
        let damping = if random.chance(0.3) || kinds == Joints::SprungSliders { 0.0 } else { random.spread(0.02, 2.0) };
        json!({"spring": inertia * frequency * frequency, "damper": 2.0 * damping * inertia * frequency})
    };
    let response =
        |random: &mut Random, inertia: f64| if random.chance(0.25) { gains(random, inertia) } else { json!({}) };
    let inertia = mass * 0.04;
    let mut drives = json!({});
    for (axis, motion) in ["x", "y", "z"].into_iter().zip(linear) {
        // A free slider needs a spring, or it falls for ever.
        if motion == "free" || random.chance(0.3) {
            drives[axis] = gains(random, 10.0 * mass);
        }
    }
    for &axis in [&["slerp"][..], &["twist", "swing"], &["twist"], &[], &[]][random.below(5)] {
        drives[axis] = gains(random, inertia);
        if random.chance(0.4) {
            drives[axis]["max_force"] = json!(random.spread(0.1, 10.0) * mass);
        }
    }
    json!({
        "motion": {"x": linear[0], "y": linear[1], "z": linear[2], "twist": angular[0], "swing_y": angular[1], "swing_z": angular[2]},
        "linear_limit": {"distance": random.spread(0.02, 0.3), "response": response(random, 10.0 * mass)},
        "twist_limit": {"lower": -random.between(0.1, 1.5), "upper": random.between(0.1, 1.5), "response": response(random, inertia)},
        "swing_limit": {"y": random.between(0.2, 1.3), "z": random.between(0.2, 1.3), "response": response(random, inertia)},
        "drives": drives,
    })
}

/// The most that kinetic plus gravitational energy rises in `ticks`, as a share of the larger of the peak kinetic energy
/// and the energy of lifting the rig by 0.2 m. The springs start relaxed, so they can only have taken energy.
pub fn energy_gain(scene: &Value, simulation: &mut Simulation, ticks: u32) -> f64 {
    let weights = Weights::of(scene);
    let start = weights.totals(simulation);
    let (mut gain, mut released) = (0f64, start.kinetic.max(start.mass * 9.81 * 0.2));
    for _ in 0..ticks {
        simulation.step(&[]);
        let totals = weights.totals(simulation);
        (gain, released) =
            (gain.max(totals.energy() - start.energy()), released.max(start.potential - totals.potential));
    }
    gain / released
}
