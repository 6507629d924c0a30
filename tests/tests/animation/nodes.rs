//! Controls, constraints, sockets, driven keys, stretch and springs, and the order that they run in.

use crate::support::*;
use sinew_core::*;

const SLIDER: SliderId = SliderId::new(0);

/// With a control on the first bone, and sliders s and t from 0 to 10.
fn try_rig(bones: &[BoneDef], kinds: &[NodeKind]) -> Result<RigImage, CompileError> {
    let (controls, sliders) =
        ([ControlDef::new(bone(0))], ["s", "t"].map(|name| SliderDef::new(name, f(0.0), f(10.0))));
    let (times, turns) = (numbers(&[0.0, 4.0]), numbers(&[about(Z, 0.0), about(Z, 1.0)].concat()));
    let tracks = [TrackDef::new(Channel::Rotation(bone(0)), Interpolation::Linear, &times, &turns)];
    let (mut clips, mut model) = ([ClipDef::new("", &tracks)], ModelDef::new(bones));
    let nodes: Vec<_> = kinds.iter().map(|&kind| NodeDef::new("", kind)).collect();
    clips[0].start = f(2.0);
    (model.controls, model.sliders, model.nodes, model.clips) = (&controls, &sliders, &nodes, &clips);
    try_compile(model)
}

fn rig(bones: &[BoneDef], kinds: &[NodeKind]) -> RigImage {
    try_rig(bones, kinds).unwrap()
}

#[test]
fn a_control_is_zero_at_rest_and_turns_in_its_order() {
    let (mut bones, rest, angles) = (skeleton(&[(-1, Y)]), about([1.0, 1.0, 0.0], 0.7), [0.3, -1.1, 2.0]);
    bones[0].rest.rotation = q(rest);
    for (order, axes) in [(EulerOrder::Xyz, [0, 1, 2]), (EulerOrder::Zxy, [2, 0, 1]), (EulerOrder::Yxz, [1, 0, 2])] {
        let (mut controls, mut model) = ([ControlDef::new(bone(0))], ModelDef::new(&bones));
        controls[0].order = order;
        model.controls = &controls;
        let image = compile(model);
        let mut simulation = Simulation::new(image.rig());
        assert_turn(simulation.turn(0), rest, 1e-7);
        simulation.step(&[set(0, 0, X), set(0, 3, angles)].concat());
        let [first, second, third] = axes.map(|axis| about([X, Y, Z][axis], angles[axis]));
        assert_turn(simulation.turn(0), [third, second, first].into_iter().fold(rest, multiply), 1e-7);
        assert_at(simulation.at(0), add(Y, rotate(rest, X)), 1e-7);
        for middle in [0.4, FRAC_PI_2] {
            let wanted = [third, about([X, Y, Z][axes[1]], middle), first].into_iter().fold(rest, multiply);
            simulation.step(&[Command::PlaceControl(ControlId::new(0), Pose::new(Vec3::Z, q(wanted)))]);
            assert_turn(simulation.turn(0), wanted, 1e-6);
            assert_at(simulation.at(0), Z, 1e-7);
        }
    }
}

#[test]
fn constraints_take_the_weighted_mean_and_can_keep_their_offsets() {
    let bones = skeleton(&[(-1, X), (-1, Y), (-1, Z)]);
    let targets = [(bone(0), Amount::on_slider(SLIDER)), (bone(1), Amount::new(f(0.25)))];
    // At 7.5 the first has three quarters. It has moved by X, and made a quarter turn about Y.
    let cases = [
        (Follow::Position, false, [1.5, 0.25, 0.0], 0.0),
        (Follow::Position, true, [0.75, 0.0, 1.0], 0.0),
        (Follow::Orientation, false, Z, 0.75),
        (Follow::Parent, true, [2.25, 0.0, 1.0], 0.75),
    ];
    for (follow, keeps_offset, position, share) in cases {
        let mut constraint = ConstraintDef::new(bone(2), follow, &targets);
        constraint.keeps_offset = keeps_offset;
        let image = rig(&bones, &[NodeKind::Constraint(constraint)]);
        let mut simulation = Simulation::new(image.rig());
        assert_eq!(length(sub(simulation.at(2), Z)) < 1e-7, keeps_offset || follow == Follow::Orientation);
        simulation.step(
            &[&set(0, 0, X)[..], &set(0, 3, scale(Y, FRAC_PI_2)), &[Command::Set(SLIDER.into(), f(7.5))]].concat(),
        );
        assert_at(simulation.at(2), position, 1e-7);
        assert_turn(simulation.turn(2), about(Y, share * FRAC_PI_2), 1e-7);
    }
}

#[test]
fn an_item_follows_its_holder_and_stays_where_it_is_dropped() {
    let (bones, holders, node) = (skeleton(&[(-1, X), (-1, Y), (-1, Z)]), [bone(0)], NodeId::new(0));
    let image = rig(&bones, &[NodeKind::Socket(SocketDef::new(bone(2), &holders))]);
    let mut simulation = Simulation::new(image.rig());
    assert_at(simulation.at(2), Z, 0.0);
    simulation.step(&[&set(0, 0, Y)[..], &[Command::Attach(node, bone(0))]].concat());
    assert_at(simulation.at(2), add(X, Y), 1e-7);
    simulation.step(&[Command::Detach(node), Command::PlaceModel(Pose::new(Vec3::Z, q(about(Y, 1.0))))]);
    assert_at(simulation.at(2), add(X, Y), 1e-7);
    assert!(simulation.flags().is_empty());
    simulation.step(&[Command::Attach(node, bone(1))]);
    assert_eq!(simulation.flags(), Flags::COMMAND_IGNORED);
}

#[test]
fn nodes_run_in_the_order_of_what_they_need() {
    let (bones, other) = (skeleton(&[(-1, [0.0; 3]), (-1, Y)]), SliderId::new(1));
    let kinds = [
        NodeKind::Stretch(StretchDef::new(bone(1), 1, StretchBy::Signal(Signal::Bend(bone(0)), f(-1.0)))),
        NodeKind::DrivenKeys(other.into(), ClipId::new(0)),
        NodeKind::Wire(SLIDER.into(), f(2.0), other.into()),
    ];
    let image = rig(&bones, &kinds);
    let mut simulation = Simulation::new(image.rig());
    simulation.step(&[Command::Set(SLIDER.into(), f(2.0)), Command::Set(other.into(), f(1.0))]);
    assert_turn(simulation.turn(0), about(Z, 0.75), 1e-7);
    assert_at(vector(simulation.local(bone(1)).unwrap().scale), [2.0, 0.25, 2.0], 1e-6);
}

#[test]
fn a_cycle_is_an_error_that_names_its_members() {
    let (bones, other) = (skeleton(&[(-1, X), (0, Y)]), SliderId::new(1));
    let members = |kinds: &[NodeKind]| match try_rig(&bones, kinds).unwrap_err().problem {
        Problem::Cycle(cycle) => cycle.members().collect::<Vec<_>>(),
        problem => panic!("{problem:?}"),
    };
    let node = |index| Place::Node(NodeId::new(index));
    let kinds = [
        NodeKind::Expression(other.into(), "time"),
        NodeKind::Wire(SLIDER.into(), f(1.0), Signal::Parameter(control(0, 3))),
        NodeKind::Expression(SLIDER.into(), "t + a.bend"),
    ];
    assert_eq!(members(&kinds), [Place::Control(ControlId::new(0)), node(1), node(2)]);
    assert_eq!(members(&[NodeKind::Expression(SLIDER.into(), "s + 1")]), [node(0)]);
    assert_eq!(members(&[NodeKind::LookAt(LookAtDef::new(bone(0), bone(1), Vec3::Z))]), [node(0)]);
}

#[test]
fn a_stretch_reaches_its_target_and_keeps_its_volume() {
    let bones = skeleton(&[(-1, scale(Y, 2.0)), (-1, [0.0; 3]), (1, scale(Y, 2.0))]);
    let image = rig(&bones, &[NodeKind::Stretch(StretchDef::new(bone(1), 1, StretchBy::Reach(bone(0))))]);
    let mut simulation = Simulation::new(image.rig());
    for (rise, reached) in [(1.0, 3.0), (-1.0, 1.0), (50.0, 8.0)] {
        simulation.step(&set(0, 0, scale(Y, rise)));
        assert_at(simulation.at(2), scale(Y, reached), 1e-7);
        assert_near(vector(simulation.local(bone(1)).unwrap().scale).iter().product(), 1.0, 1e-6);
    }
}

fn tail(edit: impl FnOnce(&mut SpringChainDef)) -> RigImage {
    const TAIL: [BoneId; 2] = [bone(1), bone(2)];
    let mut spring = SpringChainDef::new(&TAIL);
    edit(&mut spring);
    rig(
        &skeleton(&[(-1, [0.0; 3]), (0, [0.0; 3]), (1, scale(X, 0.5)), (-1, [0.5, -0.2, 0.0])]),
        &[NodeKind::Spring(spring)],
    )
}

#[test]
fn a_spring_sags_to_where_its_pull_balances_gravity() {
    let image = tail(|_| ());
    let mut simulation = Simulation::new(image.rig());
    simulation.run(600);
    // Across the bone, ω²·L·sin θ = g·cos θ.
    let sag = (9.81 / ((2.0 * TAU).powi(2) * 0.5)).atan();
    assert_at(simulation.at(2), rotate(about(Z, -sag), scale(X, 0.5)), 1e-5);
}

#[test]
fn a_spring_swings_at_its_frequency_and_not_when_the_model_is_put_elsewhere() {
    let image = tail(|spring| {
        (spring.frequency, spring.damping_ratio, spring.drag, spring.gravity_scale) = (f(1.0), f(0.0), f(0.0), f(0.0))
    });
    let mut simulation = Simulation::new(image.rig());
    simulation.step(&set(0, 0, scale(Y, 0.01)));
    let sides: Vec<_> = (0..300).map(|_| (simulation.step(&[]), simulation.at(2)[1] > 0.01).1).collect();
    assert_eq!(sides.windows(2).filter(|pair| pair[0] != pair[1]).count(), 10);
    simulation.step(&[Command::PlaceModel(Pose::at(v(scale(Z, 9.0))))]);
    assert_at(simulation.at(2), [0.5, 0.01, 9.0], 1e-7);
}

#[test]
fn a_limp_spring_rests_on_its_collider() {
    static BALL: [([BoneId; 2], Fx); 1] = [([bone(3); 2], Fx::lit("0.1"))];
    let image = tail(|spring| {
        (spring.frequency, spring.drag, spring.radius, spring.colliders) = (f(0.0), f(3.0), f(0.02), &BALL)
    });
    let mut simulation = Simulation::new(image.rig());
    simulation.run(300);
    assert_near(length(sub(simulation.at(2), simulation.at(3))), 0.12, 1e-4);
    assert!(simulation.at(2)[1] > -0.2);
}
