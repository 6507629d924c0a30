//! Builds a rig in code, steps it, and reads a joint.

use sinew_core::*;

fn main() -> Result<(), CompileError> {
    // A small ball, 1 m under its pin, with a push.
    let (bob, pin) = (BodyId::new(0), JointId::new(0));
    let ball = [ShapeDef::new(Geometry::Sphere { radius: Fx::lit("0.01") })];
    let mut body = BodyDef::new("bob", Real::ONE, -Vec3::Y).with_shapes(&ball);
    body.linear_velocity = Vec3::lit("0.1", "0", "0");
    let hinge = JointDef::hinge("pin", None, bob).at(Vec3::Y, Vec3::Z);
    let image = RigDef::new(&[body], &[hinge]).compile()?;

    // It is back at the bottom after half a period.
    let mut simulation = Simulation::new(image.rig());
    while simulation.joint(pin).is_some_and(|joint| joint.twist >= 0) {
        simulation.step(&[]);
    }
    let period = 2.0 * f64::from(simulation.tick()) / 60.0;
    let expected = std::f64::consts::TAU * (1.0_f64 / 9.81).sqrt();
    println!("a swing takes {period:.2} s, to the tick; 2π√(l/g) is {expected:.2} s");
    assert!((period - expected).abs() < 2.0 / 60.0);
    Ok(())
}
