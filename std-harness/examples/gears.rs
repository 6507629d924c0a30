//! Couples two hinges, so that a motor on one turns the other.

use sinew_core::*;

fn main() -> Result<(), CompileError> {
    let wheel = |name, x| BodyDef::new(name, Real::ONE, Vec3::lit(x, "0", "0")).with_moments([Real::lit("0.01"); 3]);
    let bodies = [wheel("pinion", "0"), wheel("wheel", "0.4")];
    let axle = |name, body| JointDef::hinge(name, None, BodyId::new(body)).at(Vec3::ZERO, Vec3::Z);
    // A drive with a damper and no spring aims for a speed.
    let motor = DriveDef::new(Real::ZERO, Real::lit("10"));
    let joints = [axle("input", 0).with_drive(DriveAxis::Twist, motor), axle("output", 1)];
    let (input, output) = (JointId::new(0), JointId::new(1));
    let gears = [GearDef::new(input, output, Fx::lit("-0.25"))];
    let mut def = RigDef::new(&bodies, &joints);
    def.gears = &gears;
    let image = def.compile()?;

    let mut simulation = Simulation::new(image.rig());
    simulation.step(&[Command::TargetAngularVelocity(input, Vec3::lit("8", "0", "0"))]);
    (1..120).for_each(|_| simulation.step(&[]));
    let [turned, followed] = [input, output].map(|id| simulation.joint(id).expect("the rig has this joint").twist);
    println!("in 2 s the pinion turns by {turned:.2} rad, and the wheel by {followed:.2}");
    assert!(turned.dist(Fx::lit("16")) < 0.02 && followed.dist(turned / -4) < 0.001);
    Ok(())
}
