//! Aims a drive by a command, and reads the torque that it needs.

use sinew_core::*;

fn main() -> Result<(), CompileError> {
    // 0.5 kg, whose middle is 15 cm from the hinge.
    let (arm, elbow) = (BodyId::new(0), JointId::new(0));
    let rod = [ShapeDef::new(Geometry::Capsule { radius: Fx::lit("0.02"), half_length: Fx::lit("0.15") })];
    let bodies = [BodyDef::new("arm", Real::lit("0.5"), Vec3::lit("0.15", "1", "0")).with_shapes(&rod)];
    let servo = DriveDef::new(Real::lit("200"), Real::lit("4")).capped(Real::lit("3"));
    let hinge = JointDef::hinge("elbow", None, arm).at(Vec3::lit("-0.15", "0", "0"), Vec3::Z);
    let image = RigDef::new(&bodies, &[hinge.with_drive(DriveAxis::Twist, servo)]).compile()?;

    let mut simulation = Simulation::new(image.rig());
    for target in ["0", "0.5", "1"].map(Fx::lit) {
        // A target is part of the state, so it stays until the next one.
        simulation.step(&[Command::TargetAngle(elbow, target)]);
        (0..60).for_each(|_| simulation.step(&[]));

        let joint = simulation.joint(elbow).expect("the rig has this joint");
        let (angle, torque) = (joint.twist.to_num::<f64>(), joint.drive_torque[0].to_fx().to_num::<f64>());
        println!("aiming for {target} rad, it holds {angle:.3} rad with {torque:.3} N·m");
        assert!((torque - 0.5 * 9.81 * 0.15 * angle.cos()).abs() < 0.001);
    }
    Ok(())
}
