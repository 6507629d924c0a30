//! From signals to pulse widths, and back.

use crate::support::*;
use sinew_core::*;

#[test]
fn an_output_follows_its_table_both_ways_and_holds_past_its_ends() {
    let (sliders, table) = (
        [SliderDef::new("", f(-5.0), f(5.0))],
        [(-1.0, 2000.0), (0.0, 1600.0), (2.0, 1000.0)].map(|(x, y)| (f(x), f(y))),
    );
    let (outputs, output) = ([OutputDef::new("jaw", SliderId::new(0).into(), &table)], OutputId::new(0));
    let (mut model, mut rig) = (ModelDef::new(&[]), RigDef::new(&[], &[]));
    model.sliders = &sliders;
    (rig.model, rig.outputs) = (Some(model), &outputs);
    let image = rig.compile().unwrap();
    let mut simulation = Simulation::new(image.rig());
    assert_eq!((image.rig().find_output("jaw"), simulation.output(output)), (Some(output), Some(f(1600.0))));
    for (signal, pulse) in [(-4.0, 2000.0), (-0.5, 1800.0), (1.0, 1300.0), (3.0, 1000.0)] {
        simulation.step(&[Command::Set(SliderId::new(0).into(), f(signal))]);
        assert_eq!(simulation.output(output), Some(f(pulse)));
        simulation.step(&[Command::AimOutput(output, f(pulse))]);
        assert_eq!(simulation.slider(0), signal.clamp(-1.0, 2.0));
    }
}

#[test]
fn aiming_the_outputs_of_a_ball_joint_takes_it_there() {
    let bodies = [BodyDef::new("", Real::ONE, Vec3::ZERO).with_moments([Real::lit("0.01"); 3])];
    let drive = DriveDef::new(Real::lit("100"), Real::lit("2"));
    let joints = [JointDef::ball("", None, BodyId::new(0)).with_drive(DriveAxis::Slerp, drive)];
    let table = [(f(-2.0), f(500.0)), (f(2.0), f(2500.0))];
    let outputs = [3, 4, 5].map(|k| OutputDef::new("", Signal::Joint(JointId::new(0), Coordinate::ALL[k]), &table));
    let mut rig = RigDef::new(&bodies, &joints);
    rig.outputs = &outputs;
    let image = rig.compile().unwrap();
    let (mut simulation, pulses) = (Simulation::new(image.rig()), [1200.0, 2100.0, 1000.0]);
    simulation.step(&[0, 1, 2].map(|k| Command::AimOutput(OutputId::new(k), f(pulses[k as usize]))));
    simulation.run(120);
    assert_at([0, 1, 2].map(|k| simulation.output(OutputId::new(k)).unwrap().to_num()), pulses, 0.01);
}
