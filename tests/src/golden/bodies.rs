//! Golden scenes for bodies, the commands that act on them, and the ends of the ranges.

use sinew_core::{
    BodyDef, Command, Cue, DriveAxis, DriveDef, Geometry, Inertia, JointDef, Pose, Quat, RigDef, ShapeDef, Vec3,
};

use super::{Scene, body, f, joint, link, r, v};

/// Each source of inertia and each setting of a body, with a kinematic body that carries a pendulum.
pub(super) fn free_bodies() -> Scene {
    let mut shapes = [
        ShapeDef::new(Geometry::Box { half_extents: v(0.3, 0.02, 0.1) }),
        ShapeDef::new(Geometry::Capsule { radius: f(0.03), half_length: f(0.1) }),
        ShapeDef::new(Geometry::Sphere { radius: f(0.05) }),
    ];
    shapes[1].pose = Pose::new(v(0.2, 0.1, 0.0), Quat::from_axis_angle(Vec3::Z, f(1.0)));
    shapes[2].pose = Pose::at(v(-0.3, 0.0, 0.1));
    let mut bodies = [
        BodyDef::new("tumbler", r("2"), Vec3::ZERO).with_shapes(&shapes),
        link("damped", v(2.0, 0.0, 0.0)),
        link("capped", v(4.0, 0.0, 0.0)),
        link("carrier", v(6.0, 0.0, 0.0)),
        link("carried", v(6.0, -0.4, 0.0)),
    ];
    (bodies[0].angular_velocity, bodies[0].gravity_scale) = (v(0.3, 0.2, 9.0), f(0.0));
    bodies[1].inertia = Inertia::Tensor(["0.02", "0.03", "0.04", "0.004", "-0.002", "0.001"].map(r));
    bodies[1].center_of_mass = Some(v(0.05, -0.02, 0.1));
    (bodies[1].linear_damping, bodies[1].angular_damping) = (f(1.5), f(0.7));
    (bodies[2].linear_speed_max, bodies[2].angular_speed_max) = (Some(f(3.0)), Some(f(7.0)));
    bodies[2].gyroscopic = false;
    bodies[3].kinematic = true;
    let joints = [JointDef::ball("hook", Some(body(3)), body(4)).at(v(0.0, 0.4, 0.0), Vec3::X)];
    let cues = [Cue::new(5, Command::Velocity(body(1), v(1.0, 4.0, 0.0), v(2.0, -3.0, 1.0)))];
    let script = [
        (10, Command::Impulse(body(2), ["1", "6", "0"].map(r), ["0.05", "0.1", "-0.02"].map(r))),
        (15, Command::MoveTo(body(3), Pose::new(v(6.01, 0.0, 0.005), Quat::from_axis_angle(Vec3::Y, f(0.02))))),
        (30, Command::ImpulseAt(body(0), ["0", "0.4", "0.2"].map(r), v(0.2, 0.0, 0.0))),
        (40, Command::Force(body(1), ["30", "0", "-10"].map(r), ["0", "2", "0"].map(r))),
        (55, Command::Velocity(body(3), Vec3::ZERO, Vec3::ZERO)),
        (60, Command::Teleport(body(2), Pose::at(v(4.0, 10.0, 0.0)))),
    ];
    let mut rig = RigDef::new(&bodies, &joints);
    rig.cues = &cues;
    Scene::new(rig, &script)
}

/// A branching rig that nothing holds, at one substep.
pub(super) fn floating_tree() -> Scene {
    let mut bodies = [
        link("trunk", Vec3::ZERO),
        link("left", v(-0.4, 0.0, 0.0)),
        link("right", v(0.4, 0.0, 0.0)),
        link("piston", v(0.8, 0.0, 0.0)),
    ];
    bodies[0].angular_velocity = v(1.0, 2.0, 3.0);
    let servo = DriveDef::new(r("20"), r("1"));
    let joints = [
        JointDef::ball("ball", Some(body(0)), body(1)).at(v(0.2, 0.0, 0.0), Vec3::X),
        JointDef::hinge("hinge", Some(body(0)), body(2))
            .at(v(-0.2, 0.0, 0.0), Vec3::Y)
            .with_drive(DriveAxis::Twist, servo),
        JointDef::slider("slider", Some(body(2)), body(3)).with_drive(DriveAxis::X, servo),
    ];
    let mut rig = RigDef::new(&bodies, &joints);
    (rig.gravity, rig.substeps) = (Vec3::ZERO, 1);
    Scene::new(rig, &[(10, Command::TargetAngle(joint(1), f(1.0)))])
}

/// A 2 g finger and a 2 t boom, 100 km from the origin.
pub(super) fn extremes() -> Scene {
    let bodies = [
        BodyDef::new("finger", r("0.002"), v(100_000.0, 0.0, -100_000.0)).with_moments(["2e-8", "1e-7", "1e-7"].map(r)),
        BodyDef::new("boom", r("2000"), v(100_010.0, 0.0, -100_000.0)).with_moments(["100", "6000", "6000"].map(r)),
    ];
    let joints = [
        JointDef::hinge("knuckle", None, body(0))
            .at(v(-0.01, 0.0, 0.0), Vec3::Z)
            .with_drive(DriveAxis::Twist, DriveDef::new(r("0.002"), r("4e-5"))),
        JointDef::hinge("pivot", None, body(1))
            .at(v(-3.0, 0.0, 0.0), Vec3::Z)
            .with_drive(DriveAxis::Twist, DriveDef::new(r("1e10"), r("1e9")).capped(r("2e5"))),
    ];
    let script = [(10, Command::TargetAngle(joint(0), f(1.0))), (10, Command::TargetAngle(joint(1), f(0.3)))];
    Scene::new(RigDef::new(&bodies, &joints), &script)
}

/// Commands past their ranges, since saturation must also be the same on every target and in every profile.
pub(super) fn flagged() -> Scene {
    let bodies = [link("upper", v(0.2, 0.0, 0.0)), link("lower", v(0.6, 0.0, 0.0))];
    let end = v(-0.2, 0.0, 0.0);
    let joints = [
        JointDef::ball("root", None, body(0)).at(end, Vec3::X),
        JointDef::hinge("knee", Some(body(0)), body(1)).at(end, Vec3::Z).with_twist_limit(f(-1.0), f(1.0)),
    ];
    let script = [
        (10, Command::TargetAngle(joint(9), f(1.0))),
        (20, Command::Velocity(body(1), v(0.0, 1e6, 0.0), v(1e6, 0.0, 0.0))),
        (40, Command::Impulse(body(0), ["1e12", "0", "1e12"].map(r), ["0", "1e12", "0"].map(r))),
    ];
    Scene::new(RigDef::new(&bodies, &joints), &script)
}
