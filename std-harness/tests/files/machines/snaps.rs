//! Parts that come to a great speed within a tick or two.

use super::*;

#[test]
fn a_wound_spring_has_its_whole_force() {
    let rig = "gravity = [0, 0, 0]
        bodies = [{ name = 'bar', mass = 0.004, inertia = 2e-6 }]
        joints = [{ name = 'pin', type = 'hinge', child = 'bar', axis = 'z', drive.spring = 0.01 }]";
    for wound in [0.15, 1.5] {
        let angles =
            follow(rig, &[&format!("joints.pin.target.angle={wound}")], 2, |simulation| twist(simulation, "pin"));
        for (tick, angle) in angles.into_iter().enumerate() {
            let wanted = wound * (1.0 - (5000_f64.sqrt() * tick as f64 / 60.0).cos());
            assert!((angle - wanted).abs() < 0.03 * wound, "tick {tick}: {angle}, not {wanted}");
        }
    }
}

/// In one substep it goes further along its arc than the base is thick, and its tangent misses the base.
#[test]
fn a_mousetrap_lands_on_its_base() {
    let rig = "bodies = [
            { name = 'base', kinematic = true, position = [0, -0.006, 0], shape.box.size = [0.1, 0.008, 0.045] },
            { name = 'bar', mass = 0.004, shape.capsule = { radius = 0.0008, from = [0.04, 0, -0.02], to = [0.04, 0, 0.02] } },
        ]
        joints = [{ name = 'pin', type = 'hinge', child = 'bar', axis = 'z', drive.spring = 0.01, target.angle = -4.5 }]";
    for step in 0..12 {
        let settings = [
            format!("joints.pin.drive.spring={}", 0.004 + 0.001 * f64::from(step)),
            "bodies.bar.rotation=[0, 0, 3]".into(),
        ];
        let read = |simulation: &Simulation<'_>| body(simulation, "bar").center_of_mass.y.to_num::<f64>();
        let heights = follow(rig, &[&settings[0], &settings[1]], 15, read);
        assert!(heights[10..].iter().all(|height| (height + 0.0012).abs() < 0.0005), "{settings:?}: {heights:?}");
    }
}

#[test]
fn a_trebuchet_keeps_its_energy() {
    let rig = "bodies = [
            { name = 'arm', mass = 1, rotation = [0, 0, 0.8], center_of_mass = [-0.45, 0, 0], inertia = 0.19 },
            { name = 'weight', mass = 50, position = [0.209012, -0.084793, 0], shape.sphere.radius = 0.1 },
        ]
        joints = [
            { name = 'axle', type = 'hinge', child = 'arm', axis = 'z' },
            { name = 'hanger', type = 'hinge', parent = 'arm', child = 'weight', axis = 'z', anchor = [0, 0.3, 0] },
        ]";
    for mass in [5.0, 50.0, 100.0, 200.0] {
        let energy = |simulation: &Simulation<'_>| -> f64 {
            let own = |(name, mass, inertia): (&str, f64, f64)| {
                let reading = body(simulation, name);
                let [speed, spin] =
                    [reading.linear_velocity, reading.angular_velocity].map(|own| own.length().to_num::<f64>());
                mass * (9.81 * reading.center_of_mass.y.to_num::<f64>() + speed * speed / 2.0)
                    + inertia * spin * spin / 2.0
            };
            [("arm", 1.0, 0.19), ("weight", mass, 0.004 * mass)].into_iter().map(own).sum()
        };
        // The weight falls by 0.515 m.
        let energies = follow(rig, &[&format!("bodies.weight.mass={mass}")], 36, energy);
        let lost = (energies[0] - energies[36]) / (mass * 9.81 * 0.515);
        assert!(lost.abs() < 0.03, "with {mass} kg it loses {lost} of its energy");
    }
}
