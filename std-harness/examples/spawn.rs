//! Makes and removes instances of a rig in a world.

use sinew_core::*;

fn main() -> Result<(), CompileError> {
    let cube = [ShapeDef::new(Geometry::Box { half_extents: Vec3::lit("0.25", "0.25", "0.25") })];
    let bodies = [BodyDef::new("crate", Real::ONE, Vec3::ZERO).with_shapes(&cube)];
    let crate_image = RigDef::new(&bodies, &[]).compile()?;
    let crate_rig = crate_image.rig();

    // A world has room for so many of each kind, and never allocates.
    let kinds = [KindDef::rig("crate", &crate_rig, 8)];
    let mut world = RigDef::new(&[], &[]);
    (world.kinds, world.ground_height) = (&kinds, Some(Fx::ZERO));
    let image = world.compile()?;
    let mut simulation = Simulation::new(image.rig());

    // Each instance keeps a tag of your own.
    let spawn =
        |tag: u32| Command::Spawn(KindId::new(0), tag, Pose::at(Vec3::new(Fx::ZERO, Fx::from_num(tag), Fx::ZERO)));
    simulation.step(&[1, 2, 3].map(spawn));
    (0..90).for_each(|_| simulation.step(&[]));
    let lowest = simulation.view().instances().find(|instance| instance.tag() == 1).expect("it was spawned").id();
    simulation.step(&[Command::Remove(lowest)]);
    (0..90).for_each(|_| simulation.step(&[]));

    assert_eq!(simulation.view().instances().count(), 2);
    for (instance, expected) in simulation.view().instances().zip([0.25, 0.75]) {
        let height = instance.body(BodyId::new(0)).expect("a crate has one body").pose.position.y;
        println!("crate {} rests at {height:.3} m", instance.tag());
        assert!(height.dist(Fx::from_num(expected)) < 0.002);
    }
    Ok(())
}
