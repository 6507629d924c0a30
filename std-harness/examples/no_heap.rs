//! Compiles and steps a rig in memory of fixed size, as firmware does. None of this needs `std` or `alloc`.

use sinew_core::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let bodies = [BodyDef::new("stone", Real::ONE, Vec3::ZERO).with_moments([Real::ONE; 3])];
    let (mut image, mut state, mut scratch) = ([0_u32; 512], [0_u32; 128], [0_u64; 1024]);

    // Firmware would more often keep a compiled rig in flash, and open it with `Rig::from_bytes`.
    let rig = RigDef::new(&bodies, &[]).compile_into(&mut image)?;
    let mut simulation = Simulation::with_memory(rig, &mut state, &mut scratch)?;
    (0..60).for_each(|_| simulation.step(&[]));

    let height = simulation.body(BodyId::new(0)).ok_or("no stone")?.pose.position.y;
    println!(
        "in {} words of state and {} of scratch, it falls to {height:.3} m",
        rig.state_words(),
        rig.scratch_words()
    );
    assert!(height.dist(Fx::lit("-4.905")) < 0.001);
    Ok(())
}
