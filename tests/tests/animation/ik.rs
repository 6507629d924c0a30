//! Two-bone IK and its switch, look-at, and longer chains.

use crate::support::*;
use sinew_core::*;

const LEG: NodeId = NodeId::new(0);
const BLEND: SliderId = SliderId::new(0);
const HIP: V = [0.1, 1.0, 0.0];

/// Pelvis, thigh, shin, foot, target and pole, with a control on each but the first, and the blend at 100.
fn leg(edit: impl FnOnce(&mut [BoneDef], &mut TwoBoneIkDef)) -> RigImage {
    let mut bones = skeleton(&[
        (-1, Y),
        (0, [0.1, 0.0, 0.0]),
        (1, [0.0, -0.5, 0.0]),
        (2, [0.0, -0.4, 0.0]),
        (-1, [0.1, 0.1, 0.0]),
        (-1, [0.1, 0.5, 1.0]),
    ]);
    let (mut ik, mut sliders) =
        (TwoBoneIkDef::new([1, 2, 3].map(bone), bone(4)), [SliderDef::new("ik", f(0.0), f(100.0))]);
    (ik.pole, sliders[0].rest) = (Some(bone(5)), f(100.0));
    edit(&mut bones, &mut ik);
    let (controls, nodes) = (
        [1, 2, 3, 4, 5].map(|index| ControlDef::new(bone(index))),
        [NodeDef::new("", NodeKind::TwoBoneIk(ik)).on_slider(BLEND)],
    );
    let mut model = ModelDef::new(&bones);
    (model.controls, model.nodes, model.sliders) = (&controls, &nodes, &sliders);
    compile(model)
}

fn place(control: u32, at: V) -> Command {
    Command::PlaceControl(ControlId::new(control), Pose::at(v(at)))
}

fn across(vector: V, line: V) -> V {
    unit(sub(vector, scale(unit(line), dot(vector, unit(line)))))
}

#[test]
fn the_foot_lands_on_any_target_in_reach_and_the_knee_points_at_the_pole() {
    let (image, random) = (leg(|_, _| ()), &mut Random(0));
    let mut simulation = Simulation::new(image.rig());
    for trial in 0..500 {
        let distance = [random.between(0.101, 0.9), 0.8999, 0.9, 5.0][if trial < 400 { 0 } else { trial % 4 }];
        let (line, pole) = (unit(random.vector(1.0)), random.vector(2.0));
        let fk = [set(0, 3, random.vector(3.0)), set(1, 3, [random.between(-1.0, 2.0), 0.0, 0.0])].concat();
        simulation.step(&[fk, vec![place(3, add(HIP, scale(line, distance))), place(4, add(HIP, pole))]].concat());
        assert_at(simulation.at(3), add(HIP, scale(line, distance.min(0.9))), 5e-6);
        assert_turn(simulation.turn(3), about(X, 0.0), 1e-6);
        assert_at(rotate(simulation.turn(1), X), cross(across(pole, line), line), 1e-4);
        if distance < 0.89 {
            assert_at(across(sub(simulation.at(2), HIP), line), across(pole, line), 1e-4);
        }
    }
}

#[test]
fn it_lands_under_scale_and_mirroring_and_with_a_crooked_knee() {
    let random = &mut Random(1);
    for (stretch, crook) in
        [([100.0; 3], 0.0), ([0.01; 3], 0.0), ([-1.0, 1.0, 1.0], 0.0), ([1.2, 0.9, 1.0], 0.0), ([1.0; 3], 0.4)]
    {
        let image = leg(|bones, _| bones[0].rest.scale = v(stretch));
        let (mut simulation, size) = (Simulation::new(image.rig()), stretch[1]);
        for _ in 0..100 {
            let distance = random.between(0.4, if crook > 0.0 { 0.9 } else { 0.85 });
            let target = add(simulation.at(1), scale(unit(random.vector(1.0)), distance * size));
            simulation.step(&[&set(1, 3, [0.0, 0.0, crook])[..], &[place(3, target)]].concat());
            assert_at(simulation.at(3), target, 5e-5 * size);
        }
    }
}

#[test]
fn a_pole_that_circles_the_limb_rolls_it_evenly_even_when_straight() {
    let image = leg(|_, _| ());
    for drop in [0.6, 0.9, 2.0] {
        let (mut simulation, mut first) = (Simulation::new(image.rig()), None);
        for degree in 0..=360 {
            let roll = about(Y, f64::from(degree).to_radians());
            simulation.step(&[place(3, sub(HIP, scale(Y, drop))), place(4, add(HIP, rotate(roll, Z)))]);
            let turns = [1, 2].map(|index| simulation.turn(index));
            (0..2).for_each(|k| assert_turn(turns[k], multiply(roll, first.get_or_insert(turns)[k]), 3e-4));
        }
    }
}

#[test]
fn a_soft_reach_eases_to_straight() {
    let image = leg(|_, ik| ik.softness = f(0.1));
    let mut simulation = Simulation::new(image.rig());
    for (distance, want) in [(0.7, 0.7), (0.81, 0.81), (0.9, 0.9 - 0.09 / 4.0), (0.99, 0.9), (3.0, 0.9)] {
        simulation.step(&[place(3, sub(HIP, scale(Y, distance)))]);
        assert_at(simulation.at(3), sub(HIP, scale(Y, want)), 5e-6);
    }
}

#[test]
fn a_switch_either_way_moves_no_bone() {
    let (random, mut worst) = (&mut Random(2), 0.0_f64);
    for trial in 0..400 {
        let image = leg(|bones, ik| {
            ik.softness = f([0.0, 0.05][trial % 2]);
            bones[0].rest.rotation = q(random.rotation());
            ik.hinge = Some(Vec3::X);
        });
        let mut simulation = Simulation::new(image.rig());
        let knee = [[random.between(-0.3, 2.6), 0.0, 0.0], random.vector(0.5), [0.0; 3]][trial % 3];
        let blend = Command::Set(BLEND.into(), f([0.0, 100.0, 0.0, 100.0, 40.0][trial % 5]));
        let fk = [set(0, 3, random.vector(1.5)), set(1, 3, knee), set(2, 3, random.vector(1.0))].concat();
        simulation
            .step(&[fk, vec![blend, place(3, add(Y, random.vector(0.7))), place(4, random.vector(2.0))]].concat());
        let before = [1, 2, 3].map(|index| simulation.turn(index));
        for (switch, slider) in
            [(Command::SwitchToIk(LEG), 100.0), (Command::SwitchToFk(LEG), 0.0), (Command::SwitchToIk(LEG), 100.0)]
        {
            for commands in [&[switch][..], &[]] {
                simulation.step(commands);
                worst =
                    (0..3).fold(worst, |worst, k| worst.max(angle_between(simulation.turn(k + 1), before[k as usize])));
                assert!(
                    worst.to_degrees() < 0.1 && simulation.slider(0) == slider,
                    "trial {trial}: {}°",
                    worst.to_degrees()
                );
            }
        }
    }
    println!("a switch turns a bone by at most {:.4}°", worst.to_degrees());
}

#[test]
fn half_a_blend_is_half_of_each_turn() {
    let image = leg(|_, _| ());
    let mut simulation = Simulation::new(image.rig());
    simulation.step(&[place(3, add(HIP, [0.0, -0.5, -0.4])), Command::Set(BLEND.into(), f(50.0))]);
    assert_turn(rotation(simulation.local(bone(2)).unwrap().rotation), about(X, PI / 4.0), 1e-5);
}

#[test]
fn a_target_in_the_world_stays_put_while_the_model_moves() {
    let bones = skeleton(&[(-1, Y)]);
    let (mut controls, mut model) = ([ControlDef::new(bone(0))], ModelDef::new(&bones));
    controls[0].in_world = true;
    (model.controls, model.placement) = (&controls, Pose::new(Vec3::X, q(about(Y, 1.0))));
    let image = compile(model);
    let mut simulation = Simulation::new(image.rig());
    let away = |x: f64| Command::PlaceModel(Pose::new(v([x, 0.0, 2.0]), q(about(Z, x))));
    simulation.step(&[away(5.0)]);
    assert_at(simulation.at(0), add(X, Y), 1e-7);
    simulation.step(&[away(7.0), place(0, Z)]);
    simulation.step(&[away(9.0)]);
    assert_at(simulation.at(0), Z, 1e-7);
    assert_turn(simulation.turn(0), about(X, 0.0), 1e-7);
}

fn one_node(bones: &[BoneDef], kind: NodeKind) -> RigImage {
    let (controls, nodes, mut model) = ([ControlDef::new(bone(0))], [NodeDef::new("", kind)], ModelDef::new(bones));
    (model.controls, model.nodes) = (&controls, &nodes);
    compile(model)
}

#[test]
fn a_look_pans_and_tilts_without_rolling_and_stops_at_its_limit() {
    let (bones, mut look) = (skeleton(&[(-1, Z), (-1, Y)]), LookAtDef::new(bone(1), bone(0), Vec3::Z));
    (look.up, look.angle_max) = (Some(Vec3::Y), f(1.2));
    let image = one_node(&bones, NodeKind::LookAt(look));
    let mut simulation = Simulation::new(image.rig());
    for (pan, tilt, reached) in [(0.0, 0.0, 0.0), (0.7, -0.6, 0.7), (-0.9, 0.3, -0.9), (2.5, 0.0, 1.2)] {
        simulation.step(&[place(0, add(Y, rotate(multiply(about(Y, pan), about(X, tilt)), Z)))]);
        assert_turn(simulation.turn(1), multiply(about(Y, reached), about(X, tilt)), 1e-6);
    }
}

#[test]
fn a_chain_reaches_what_its_limits_allow_and_keeps_within_them() {
    let (random, up) = (&mut Random(3), [0.0, 0.25, 0.0]);
    let mut bones = skeleton(&[(-1, Z), (-1, [0.0; 3]), (1, up), (2, up), (3, up), (4, up)]);
    let limits = [[-0.2, 1.0], [0.0, 0.0], [-0.5, 0.5]];
    let mut links = [1, 2, 3, 4].map(|index| IkLinkDef::new(bone(index)));
    links.iter_mut().for_each(|link| link.limits = limits.map(|ends| ends.map(f)));
    let image = one_node(&bones, NodeKind::ChainIk(ChainIkDef::new(&links, bone(5), bone(0))));
    let (mut simulation, mut misses) = (Simulation::new(image.rig()), Vec::new());
    for trial in 0..300 {
        for bone in &mut bones[1..5] {
            bone.rest.rotation = q(multiply(about(Z, random.between(-0.5, 0.5)), about(X, random.between(-0.2, 1.0))));
        }
        // Every third target is anywhere at all. The first is on the chain's own line.
        let reachable = if trial == 0 { [0.0, 0.97, 0.0] } else { through(&bones, 5, [0.0; 3]) };
        let target = if trial % 3 == 2 { random.vector(3.0) } else { reachable };
        simulation.step(&[place(0, target)]);
        misses.extend((trial % 3 != 2).then(|| length(sub(simulation.at(5), target))));
        for index in 1..5 {
            let turn = rotation(simulation.local(bone(index)).unwrap().rotation);
            let (about_x, side) = (-rotate(inverse(turn), Z)[1].asin(), rotate(turn, X));
            assert!(
                (-1.00001..0.20001).contains(&about_x) && side[2].abs() < 1e-6 && side[1].asin().abs() < 0.50001,
                "{turn:?}"
            );
        }
    }
    let worst = misses.iter().copied().fold(0.0, f64::max);
    assert!(
        worst < 1e-3,
        "{worst} m; {:?}",
        misses.iter().enumerate().filter(|miss| *miss.1 > 1e-4).collect::<Vec<_>>()
    );
}
