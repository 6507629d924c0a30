//! Drops a ball on the ground, and hears each landing.

use sinew_core::*;

fn main() -> Result<(), CompileError> {
    let ball = [ShapeDef::new(Geometry::Sphere { radius: Fx::lit("0.1") })];
    let bodies = [BodyDef::new("ball", Real::ONE, Vec3::lit("0", "2.1", "0")).with_shapes(&ball)];
    let mut def = RigDef::new(&bodies, &[]);
    def.ground_height = Some(Fx::ZERO);
    def.material.restitution = Fx::lit("0.5");
    let image = def.compile()?;

    let (mut simulation, mut landings) = (Simulation::new(image.rig()), Vec::new());
    for _ in 0..90 {
        simulation.step(&[]);
        for event in simulation.events() {
            if let Event::ContactBegan { tick, .. } = event {
                landings.push(f64::from(tick) / 60.0);
            }
        }
    }
    println!("it lands at {landings:.2?} s");
    // It comes back at half the speed, so the first bounce lasts as long as the fall did.
    let fall = (2.0 * 2.0 / 9.81_f64).sqrt();
    assert!((landings[0] - fall).abs() < 0.03 && (landings[1] - 2.0 * fall).abs() < 0.03);
    Ok(())
}
