//! Bodies that follow bones, and bones that follow bodies.

use crate::support::*;
use sinew_core::*;

const SHOULDER: JointId = JointId::new(0);
const SWING: &str = "0.8 * sin(6 * time)";

/// A shoulder that slides along Z, and a two-bone arm along X that swings. The forearm's bone is blended by `blend`.
fn arm(blend: f64, spring: &str, damper: &str) -> RigImage {
    let mut bones = skeleton(&[(-1, Y), (0, [0.0; 3]), (1, scale(X, 0.3)), (2, scale(X, 0.3))]);
    bones[0].rest.scale = v([1.0; 3]);
    let rod = [ShapeDef::new(Geometry::Capsule { radius: f(0.04), half_length: f(0.15) })];
    let mut bodies = [0.0, 0.15, 0.45].map(|x| BodyDef::new("", Real::ONE, v([x, 1.0, 0.0])).with_shapes(&rod));
    bodies[0].kinematic = true;
    bodies.iter_mut().for_each(|body| body.angular_damping = f(4.0));
    let (drive, body) = (DriveDef::new(Real::lit(spring), Real::lit(damper)), BodyId::new);
    let joints = [
        JointDef::ball("", Some(body(0)), body(1)).at(v(scale(X, -0.15)), Vec3::X).with_drive(DriveAxis::Slerp, drive),
        JointDef::hinge("", Some(body(1)), body(2)).at(v(scale(X, -0.15)), Vec3::Z).with_drive(DriveAxis::Twist, drive),
    ];
    let (mut bindings, controls) =
        ([0, 1, 2].map(|k| BindingDef::new(body(k), bone(k))), [0, 1, 2].map(|k| ControlDef::new(bone(k))));
    bindings[2].blend = Amount::new(f(blend));
    let nodes = [(control(0, 2), "time"), (control(1, 4), SWING), (control(1, 5), "0.5"), (control(2, 5), SWING)]
        .map(|(parameter, text)| NodeDef::new("", NodeKind::Expression(Signal::Parameter(parameter), text)));
    let (muscles, mut model) = ([1, 0].map(|k| MuscleDef::new(JointId::new(k))), ModelDef::new(&bones));
    (model.bindings, model.muscles, model.controls, model.nodes) = (&bindings, &muscles, &controls, &nodes);
    let mut rig = RigDef::new(&bodies, &joints);
    (rig.model, rig.contacts_max) = (Some(model), Some(0));
    rig.compile().unwrap()
}

/// rad: how far the two bones are from their animated rotations.
fn errors(simulation: &Simulation) -> [f64; 2] {
    let swing = 0.8 * (6.0 * f64::from(simulation.tick()) / 60.0).sin();
    [(1, multiply(about(Z, 0.5), about(Y, swing))), (2, about(Z, swing))]
        .map(|(index, want)| angle_between(rotation(simulation.local(bone(index)).unwrap().rotation), want))
}

#[test]
fn a_stiff_arm_starts_on_its_animation_tracks_it_and_recovers_from_a_shove() {
    let image = arm(1.0, "5000", "60");
    let mut simulation = Simulation::new(image.rig());
    assert!(errors(&simulation).iter().all(|&error| error < 1e-6));
    for commands in [vec![], vec![Command::Impulse(BodyId::new(2), ["0", "30", "0"].map(Real::lit), [Real::ZERO; 3])]] {
        simulation.step(&commands);
        assert!(commands.is_empty() || errors(&simulation)[0] > 0.05);
        simulation.run(30);
        for _ in 0..120 {
            simulation.step(&[]);
            assert!(errors(&simulation).iter().all(|error| error.to_degrees() < 0.6), "{:?}", errors(&simulation));
            assert_at(simulation.at(1), [0.0, 1.0, f64::from(simulation.tick()) / 60.0], 2e-4);
        }
    }
    assert!(simulation.flags().is_empty());
}

#[test]
fn a_limp_arm_hangs_and_its_skeleton_follows_until_its_strength_returns() {
    let image = arm(1.0, "5000", "60");
    let mut simulation = Simulation::new(image.rig());
    let strength = |share| [SHOULDER, JointId::new(1)].map(|joint| Command::Strength(joint, f(share)));
    simulation.step(&strength(0.0));
    simulation.run(1800);
    assert_at(sub(simulation.at(3), simulation.at(1)), scale(Y, -0.6), 2e-3);
    let forearm = simulation.body(BodyId::new(2)).unwrap().pose;
    assert_at(simulation.at(3), vector(forearm.transform(v(scale(X, 0.15)))), 1e-6);
    simulation.step(&strength(0.25));
    let drive = simulation.joint_settings(SHOULDER).unwrap().drives.slerp;
    assert_at([drive.spring, drive.damper, Real::ZERO].map(|gain| gain.to_fx().to_num()), [1250.0, 30.0, 0.0], 1e-2);
    simulation.run(60);
    assert!(errors(&simulation).iter().all(|error| error.to_degrees() < 2.0));
}

#[test]
fn a_blend_mixes_the_body_with_the_animation() {
    let images = [1.0, 0.25, 0.0].map(|blend| arm(blend, "1", "0.1"));
    let [whole, quarter, none] = images.each_ref().map(|image| {
        let mut simulation = Simulation::new(image.rig());
        simulation.run(20);
        errors(&simulation)[1]
    });
    assert!(whole > 0.1 && none < 1e-6);
    assert_near(quarter, whole / 4.0, 1e-5);
}

#[test]
fn the_bodies_go_where_the_model_is_put() {
    let image = arm(1.0, "5000", "60");
    let mut simulation = Simulation::new(image.rig());
    simulation.run(30);
    simulation.step(&[Command::PlaceModel(Pose::new(v(scale(X, 900.0)), q(about(Y, 2.0))))]);
    assert!(errors(&simulation).iter().all(|error| error.to_degrees() < 0.6) && simulation.flags().is_empty());
    assert_near(simulation.at(2)[0], 900.0, 1.0);
}
