//! Times a falling ball through a sensor, which pushes nothing.

use sinew_core::*;

fn main() -> Result<(), CompileError> {
    let mut gate = [ShapeDef::new(Geometry::Box { half_extents: Vec3::lit("1", "1", "1") })];
    gate[0].sensor = true;
    let ball = [ShapeDef::new(Geometry::Sphere { radius: Fx::lit("0.1") })];
    let mut bodies = [
        BodyDef::new("gate", Real::ONE, Vec3::ZERO).with_shapes(&gate),
        BodyDef::new("ball", Real::ONE, Vec3::lit("0", "6", "0")).with_shapes(&ball),
    ];
    bodies[0].kinematic = true;
    let image = RigDef::new(&bodies, &[]).compile()?;

    let (mut simulation, mut entered, mut left) = (Simulation::new(image.rig()), None, None);
    for _ in 0..90 {
        simulation.step(&[]);
        for event in simulation.events() {
            match event {
                Event::SensorEntered { tick, .. } => entered = Some(tick),
                Event::SensorLeft { tick, .. } => left = Some(tick),
                _ => {}
            }
        }
    }
    println!("it enters in tick {entered:?}, and leaves in tick {left:?}");
    // An event has the number of the tick at which its step began.
    let falls = |metres: f64| Some((60.0 * (2.0 * metres / 9.81).sqrt()) as u32);
    assert_eq!((entered, left), (falls(4.9), falls(7.1)));
    Ok(())
}
