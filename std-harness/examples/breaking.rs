//! Pulls harder and harder on a joint, and hears the event when it breaks.

use sinew_core::*;

fn main() -> Result<(), CompileError> {
    let weight = BodyId::new(0);
    let bodies = [BodyDef::new("weight", Real::ONE, Vec3::ZERO).with_moments([Real::lit("0.01"); 3])];
    let mut bolt = JointDef::fixed("bolt", None, weight);
    bolt.break_force = Some(Real::lit("100"));
    let image = RigDef::new(&bodies, &[bolt]).compile()?;

    let mut simulation = Simulation::new(image.rig());
    let breaking_pull = (1..200).find(|&newtons| {
        // A force lasts for one tick, and so do events.
        simulation.step(&[Command::Force(weight, [Real::ZERO, Real::from(-newtons), Real::ZERO], [Real::ZERO; 3])]);
        simulation.events().any(|event| matches!(event, Event::JointBroke { .. }))
    });
    println!("with its own 9.81 N, a bolt of 100 N breaks under a pull of {breaking_pull:?} N");
    assert_eq!(breaking_pull, Some(91));
    Ok(())
}
