//! Casts a ray, and pushes the body that it hits.

use sinew_core::*;

fn main() -> Result<(), CompileError> {
    let cube = [ShapeDef::new(Geometry::Box { half_extents: Vec3::lit("0.5", "0.5", "0.5") })];
    let bodies = [BodyDef::new("crate", Real::lit("2"), Vec3::lit("5", "0", "0")).with_shapes(&cube)];
    let mut def = RigDef::new(&bodies, &[]);
    def.gravity = Vec3::ZERO;
    let image = def.compile()?;
    let mut simulation = Simulation::new(image.rig());

    let hit = simulation.cast(Cast::ray(Vec3::lit("0", "0.25", "0"), Vec3::X)).expect("the crate is in the way");
    let body = hit.shape.body.expect("only the ground has no body");
    simulation.step(&[Command::ImpulseAt(body, [Real::lit("6"), Real::ZERO, Real::ZERO], hit.point)]);

    let struck = simulation.body(body).expect("the rig has this body");
    let (speed, spin) = (struck.linear_velocity.x, struck.angular_velocity.z);
    println!("hit at {:.2} m, it leaves at {speed:.2} m/s and turns at {spin:.2} rad/s", hit.distance);
    // 6 N·s over 2 kg, and 1.5 N·m·s over 1/3 kg·m².
    assert!(hit.distance.dist(Fx::lit("4.5")) < 0.001);
    assert!(speed.dist(Fx::lit("3")) < 0.001 && spin.dist(Fx::lit("-4.5")) < 0.001);
    Ok(())
}
