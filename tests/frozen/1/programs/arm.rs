//! Builds a driven arm and an animated model with `sinew-core` alone, and rolls back, records and skins.

use sinew_core::trace::{Recorder, Recording, Replay};
use sinew_core::*;

fn arm() -> Result<u64, Box<dyn std::error::Error>> {
    let (arm, ball, elbow) = (BodyId::new(0), BodyId::new(1), JointId::new(0));
    let rod = [ShapeDef::new(Geometry::Capsule { radius: Fx::lit("0.02"), half_length: Fx::lit("0.15") })];
    let round = [ShapeDef::new(Geometry::Sphere { radius: Fx::lit("0.1") })];
    let bodies = [
        BodyDef::new("arm", Real::lit("0.5"), Vec3::lit("0.15", "1", "0")).with_shapes(&rod),
        BodyDef::new("ball", Real::ONE, Vec3::lit("2", "0.3", "0")).with_shapes(&round),
    ];
    let servo = DriveDef::new(Real::lit("200"), Real::lit("4")).capped(Real::lit("3"));
    let hinge = JointDef::hinge("elbow", None, arm).at(Vec3::lit("-0.15", "0", "0"), Vec3::Z);
    let joints = [hinge.with_twist_limit(Fx::lit("-2"), Fx::lit("2")).with_drive(DriveAxis::Twist, servo)];
    let table = [(Fx::lit("-2"), Fx::lit("500")), (Fx::lit("2"), Fx::lit("2500"))];
    let outputs = [OutputDef::new("servo", Signal::Joint(elbow, Coordinate::AboutX), &table)];
    let mut def = RigDef::new(&bodies, &joints);
    (def.ground_height, def.outputs, def.sleep) = (Some(Fx::ZERO), &outputs, Some(SleepDef::DEFAULT));

    let mut words = vec![0; def.words_needed()];
    let rig = def.compile_into(&mut words)?;
    let (mut state, mut scratch) = (vec![0; rig.state_words()], vec![0; rig.scratch_words()]);
    let mut simulation = Simulation::with_memory(rig, &mut state, &mut scratch)?;
    let mut history = History::new(&rig, 8, 4);
    let mut recorder = Recorder::start(Vec::new(), rig, simulation.state(), 0)?;
    let mut landings = 0;
    for _ in 0..60 {
        let commands = [Command::TargetAngle(elbow, Fx::ONE)];
        history.step(&mut simulation, &commands)?;
        recorder.tick(&commands, simulation.state())?;
        landings += simulation.events().filter(|event| matches!(event, Event::ContactBegan { .. })).count();
    }
    assert!(landings > 0 && simulation.flags().is_empty());
    assert!(simulation.joint(elbow).is_some_and(|joint| joint.twist.dist(Fx::ONE) < 0.01 && !joint.is_broken));
    assert!(simulation.output(OutputId::new(0)).is_some_and(|pulse| pulse.dist(Fx::lit("2000")) < 5));
    let hit = simulation.cast(Cast::ray(Vec3::lit("2", "1", "0"), -Vec3::Y)).ok_or("no hit")?;
    assert!(hit.shape.body == Some(ball) && hit.distance.dist(Fx::lit("0.8")) < 0.01);

    let bytes = recorder.finish(simulation.state())?;
    let aligned: Vec<u32> = bytes.chunks(4).map(bytemuck::pod_read_unaligned).collect();
    let recording = Recording::from_bytes(bytemuck::cast_slice(&aligned))?;
    assert!(Replay::new(&recording, Simulation::new(recording.rig()))?.verify().is_ok());

    let mut buffer = vec![0; rig.snapshot_bytes()];
    let (saved, before) = (simulation.save(&mut buffer)?, simulation.hash());
    history.correct(55, &[Command::Impulse(ball, [Real::ONE, Real::ZERO, Real::ZERO], [Real::ZERO; 3])])?;
    history.resimulate(&mut simulation, |_| ())?;
    let corrected = simulation.hash();
    simulation.load(saved)?;
    assert!(corrected != before && simulation.hash() == before);
    Ok(corrected)
}

fn model() -> Result<u64, Box<dyn std::error::Error>> {
    let (root, tip, lift) = (BoneId::new(0), BoneId::new(1), SliderId::new(0));
    let bones =
        [BoneDef::new("root", None, Transform::IDENTITY), BoneDef::new("tip", Some(root), Transform::at(Vec3::X))];
    let (times, keys) = ([Fx::ZERO, Fx::ONE], [0, 0, 0, 0, 0, 2].map(Fx::from_num));
    let tracks = [TrackDef::new(Channel::Translation(root), Interpolation::Linear, &times, &keys)];
    let (clips, sliders) = ([ClipDef::new("slide", &tracks)], [SliderDef::new("lift", Fx::ZERO, Fx::ONE)]);
    let (controls, height) =
        ([ControlDef::new(tip)], Signal::Parameter(Parameter::Control(ControlId::new(0), Coordinate::Y)));
    let nodes = [NodeDef::new("raise", NodeKind::Expression(height, "2 * lift"))];
    let (bound, points, weights) = ([(tip, Affine::at(-Vec3::X))], [Vec3::X], [Influence::new(0, Fx::ONE)]);
    let (skins, meshes) =
        ([SkinDef::new(&bound)], [MeshDef::new("point", &points).with_skin(SkinId::new(0), &weights)]);
    let mut model = ModelDef::new(&bones);
    (model.clips, model.sliders, model.nodes, model.skins, model.meshes) = (&clips, &sliders, &nodes, &skins, &meshes);
    model.controls = &controls;
    let mut def = RigDef::new(&[], &[]);
    def.model = Some(model);
    let image = def.compile()?;

    let mut simulation = Simulation::new(image.rig());
    simulation.step(&[Command::Play(0, PlayDef::new(ClipId::new(0))), Command::Set(lift.into(), Fx::lit("0.25"))]);
    (0..90).for_each(|_| simulation.step(&[]));
    let mut figure = Figure::new(image.rig().model().ok_or("no model")?);
    figure.follow(&simulation);
    let mesh = figure.mesh(MeshId::new(0)).ok_or("no mesh")?;
    let point = mesh.position(&mesh.vertices().next().ok_or("no vertex")?);
    assert!((point - Vec3::lit("1", "0.5", "2")).to_array().iter().all(|error| error.abs() < 0.001), "{point:?}");
    Ok(simulation.hash())
}

pub fn run() -> u64 {
    arm().unwrap() ^ model().unwrap()
}
