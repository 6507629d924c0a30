//! Wheels whose teeth really touch.

use std::f64::consts::PI;

use super::*;

/// A spur gear of module 2 with involute flanks in four facets, and 0.1 mm of backlash. One tooth's middle is at `first` degrees.
fn gear(teeth: u32, first: f64) -> String {
    let (count, pressure) = (f64::from(teeth), 20_f64.to_radians());
    let (pitch, involute) = (0.001 * count, |angle: f64| angle.tan() - angle);
    let base = pitch * pressure.cos();
    let half_width = |radius: f64| {
        let at_pitch = PI / (2.0 * count) - 0.000_025 / pitch;
        (at_pitch + involute(pressure) - involute((base / radius).min(1.0).acos())).to_degrees()
    };
    let radii = [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| base + (pitch + 0.002 - base) * share);
    let tooth = |index: u32| {
        let middle = first + 360.0 * f64::from(index) / count;
        prism(
            radii.map(|radius| [-1.0, 1.0].map(|side| (radius, middle + side * half_width(radius)))).as_flattened(),
            0.008,
        )
    };
    Vec::from_iter((0..teeth).map(tooth)).join(", ")
}

#[test]
fn spur_gears_keep_their_ratio() {
    let rig = format!(
        "material.friction = 0.1
        bodies = [
            {{ name = 'a', mass = 0.06, center_of_mass = [0, 0, 0], inertia = 1e-5, shapes = [{}] }},
            {{ name = 'b', mass = 0.11, position = [0.042, 0, 0], center_of_mass = [0, 0, 0], inertia = 3e-5, shapes = [{}] }},
        ]
        joints = [
            {{ name = 'a', type = 'hinge', child = 'a', axis = 'z', drive = {{ damper = 1, max_force = 1 }} }},
            {{ name = 'b', type = 'hinge', child = 'b', axis = '-z', friction = 0.05 }},
        ]",
        gear(18, 0.0),
        gear(24, 7.5)
    );
    for (speed, substeps) in [(0.6, 4), (2.0, 4), (6.0, 4), (20.0, 16)] {
        let read = |simulation: &Simulation<'_>| ["a", "b"].map(|name| twist(simulation, name));
        let angles = follow(
            &rig,
            &[&format!("joints.a.target.angular_velocity={speed}"), &format!("substeps={substeps}")],
            30,
            read,
        );
        for (tick, [a, b]) in angles.into_iter().enumerate() {
            // In metres at the pitch circles. The motor's damper loses 0.05 rad/s to the load.
            let (slip, lag) = (0.018 * a - 0.024 * b, speed * tick as f64 / 60.0 - a);
            assert!(slip.abs() < 0.0004 && lag.abs() < 0.06, "at {speed} rad/s, tick {tick}: {slip} m, {lag} rad");
        }
    }
}

/// The tooth pushes along the pawl, whose tip is also near the hub and the tooth before.
#[test]
fn a_light_pawl_holds_a_ratchet_against_its_motor() {
    let tooth = |at: f64| prism(&[(0.0144, at), (0.02, at), (0.016, at + 30.0)], 0.005);
    let rig = format!(
        "material.friction = 0.2
        gravity = [0, 0, 0]
        bodies = [
            {{ name = 'wheel', mass = 0.04, center_of_mass = [0, 0, 0], inertia = 6e-6, shapes = [{}, {}, {{ sphere.radius = 0.01552 }}] }},
            {{ name = 'pawl', mass = 0.003, position = [0.025, 0.021, 0], rotation = [0, 0, -0.007], shape.capsule = {{ radius = 0.001, to = [-0.025, -0.003, 0] }} }},
        ]
        joints = [
            {{ name = 'wheel', type = 'hinge', child = 'wheel', axis = 'z', drive = {{ damper = 0.2, max_force = 0.2 }}, target.angular_velocity = -2 }},
            {{ name = 'pawl', type = 'hinge', child = 'pawl', axis = 'z', drive = {{ spring = 0.01, damper = 1e-5 }}, target.angle = 0.6 }},
        ]",
        tooth(64.97),
        tooth(94.97)
    );
    for mass in ["1 g", "3 g", "30 g"] {
        // The tooth starts 0.6 mm from the pawl, 18 mm out.
        let angles = follow(&rig, &[&format!("bodies.pawl.mass={mass}")], 30, |simulation| twist(simulation, "wheel"));
        assert!((-0.06..-0.02).contains(&angles[30]), "with a pawl of {mass} it has turned by {}", angles[30]);
    }
}
