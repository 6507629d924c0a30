//! Keys, time, layers and root motion.

use crate::support::*;
use sinew_core::*;

const FIRST: ClipId = ClipId::new(0);
const SECOND: ClipId = ClipId::new(1);
const ONE_SECOND: [Fx; 2] = [Fx::ZERO, Fx::ONE];

fn sampled(channel: Channel, interpolation: Interpolation, times: &[f64], values: &[f64], time: f64) -> Transform {
    let (times, values, bones) = (numbers(times), numbers(values), skeleton(&[(-1, [0.0; 3])]));
    let tracks = [TrackDef::new(channel, interpolation, &times, &values)];
    let (clips, mut model) = ([ClipDef::new("", &tracks)], ModelDef::new(&bones));
    model.clips = &clips;
    let image = compile(model);
    let mut figure = Figure::new(image.rig().model().unwrap());
    figure.sample(FIRST, f(time));
    figure.local(bone(0)).unwrap()
}

#[test]
fn a_rotation_turns_at_a_steady_rate_along_the_shorter_arc() {
    let random = &mut Random(0);
    for _ in 0..200 {
        let (start, axis, angle, time) =
            (random.rotation(), random.vector(1.0), random.spread(1e-4, PI - 1e-3), random.between(0.0, 1.0));
        let end = multiply(start, about(axis, angle)).map(|x| -x);
        let got = sampled(Channel::Rotation(bone(0)), Interpolation::Linear, &[0.0, 1.0], &[start, end].concat(), time);
        assert_turn(rotation(got.rotation), multiply(start, about(axis, angle * time)), 2e-7);
    }
}

#[test]
fn steps_hold_and_splines_follow_their_tangents() {
    let moved = |interpolation, values: &[f64], time| {
        vector(sampled(Channel::Translation(bone(0)), interpolation, &[1.0, 3.0], values, time).translation)
    };
    for (time, want) in [(0.0, X), (2.999, X), (3.0, Y), (9.0, Y)] {
        assert_at(moved(Interpolation::Step, &[X, Y].concat(), time), want, 0.0);
    }
    // (t, t², t³), which a cubic holds exactly.
    let keys = [1.0, 3.0_f64]
        .map(|t| [[1.0, 2.0 * t, 3.0 * t * t], [t, t * t, t.powi(3)], [1.0, 2.0 * t, 3.0 * t * t]].concat());
    for t in [1.0, 1.3, 2.0, 2.9, 3.0_f64] {
        assert_at(moved(Interpolation::Cubic, &keys.concat(), t), [t, t * t, t.powi(3)], 2e-7);
    }
}

/// Bones a and its child b. The first clip takes both from 0 to X in a second, and the second from Y to 2Y.
fn two_clips(edit: impl FnOnce(&mut [BoneDef], &mut [ClipDef])) -> RigImage {
    let (mut bones, values) = (
        skeleton(&[(-1, [0.0; 3]), (0, [0.0; 3])]),
        [[[0.0; 3], X], [Y, scale(Y, 2.0)]].map(|keys| numbers(&keys.concat())),
    );
    let track =
        |index, values| TrackDef::new(Channel::Translation(bone(index)), Interpolation::Linear, &ONE_SECOND, values);
    let tracks = values.each_ref().map(|values| [track(0, values), track(1, values)]);
    let mut clips = tracks.each_ref().map(|tracks| ClipDef::new("", tracks));
    edit(&mut bones, &mut clips);
    let shares = [(bone(1), f(0.5))];
    let (masks, mut model) = ([MaskDef::new("", &shares, &[])], ModelDef::new(&bones));
    (model.clips, model.masks) = (&clips, &masks);
    compile(model)
}

fn local(simulation: &Simulation, index: u32) -> V {
    vector(simulation.local(bone(index)).unwrap().translation)
}

#[test]
fn time_does_not_drift() {
    let image = two_clips(|_, _| ());
    let (mut simulation, mut play) = (Simulation::new(image.rig()), PlayDef::new(FIRST).looped());
    play.speed = f(-1.25);
    simulation.step(&[Command::Play(0, play)]);
    simulation.run(60 * 3600 + 11);
    assert_eq!(simulation.layer(0).unwrap().time, f(0.75));
}

#[test]
fn a_clip_ends_once_and_a_loop_on_each_pass() {
    let image = two_clips(|_, _| ());
    let (mut simulation, mut ends) = (Simulation::new(image.rig()), Vec::new());
    simulation.step(&[Command::Play(0, PlayDef::new(FIRST)), Command::Play(2, PlayDef::new(SECOND).looped())]);
    for _ in 0..150 {
        simulation.step(&[]);
        ends.extend(simulation.events());
    }
    let end = |tick, layer, clip| Event::ClipEnded { tick, instance: InstanceId::WORLD, layer, clip };
    assert_eq!(ends, [end(59, 0, FIRST), end(59, 2, SECOND), end(119, 2, SECOND)]);
}

#[test]
fn layers_replace_add_and_mask() {
    let image = two_clips(|_, _| ());
    let cases = [
        (Blend::Replace, 0.5, None, [0.25, 0.75, 0.0], [0.25, 0.75, 0.0]),
        (Blend::Add, 1.0, None, [0.5, 0.5, 0.0], [0.5, 0.5, 0.0]),
        (Blend::AddFromRest, 1.0, None, [0.5, 1.5, 0.0], [0.5, 1.5, 0.0]),
        (Blend::Replace, 1.0, Some(MaskId::new(0)), [0.5, 0.0, 0.0], [0.25, 0.75, 0.0]),
    ];
    for (blend, weight, mask, root, child) in cases {
        let (mut simulation, mut over) = (Simulation::new(image.rig()), PlayDef::new(SECOND));
        (over.blend, over.weight, over.mask) = (blend, f(weight), mask);
        simulation.step(&[Command::Play(1, over), Command::Play(0, PlayDef::new(FIRST))]);
        simulation.run(29);
        assert_at(local(&simulation, 0), root, 1e-8);
        assert_at(local(&simulation, 1), child, 1e-8);
    }
}

#[test]
fn a_cross_fade_mixes_two_clips_and_none_of_the_rest_pose() {
    let image = two_clips(|bones, _| bones[0].rest.translation = Vec3::Z);
    let (mut simulation, mut next) = (Simulation::new(image.rig()), PlayDef::new(SECOND));
    next.fade = f(1.0);
    simulation.step(&[Command::Play(0, PlayDef::new(FIRST)), Command::Play(0, next)]);
    simulation.run(14);
    assert_at(local(&simulation, 0), [0.75 * 0.25, 0.25 * 1.25, 0.0], 1e-7);
    simulation.run(45);
    simulation.step(&[Command::Stop(0, f(0.5))]);
    simulation.run(14);
    assert_at(local(&simulation, 0), [0.0, 1.0, 0.5], 1e-7);
}

#[test]
fn a_lagging_bone_runs_behind_and_round_the_loop() {
    let image = two_clips(|bones, _| bones[1].lag = f(0.25));
    let mut simulation = Simulation::new(image.rig());
    simulation.step(&[Command::Play(0, PlayDef::new(FIRST).looped())]);
    simulation.run(5);
    assert_at([local(&simulation, 0)[0], local(&simulation, 1)[0], 0.0], [0.1, 0.85, 0.0], 1e-6);
}

#[test]
fn root_motion_walks_round_a_square_and_leaves_the_bone_in_place() {
    let (bones, up) = (skeleton(&[(-1, Y)]), [0.0, 0.1, 0.0]);
    let (places, turns) =
        (numbers(&[Y, add(add(Y, Z), up)].concat()), numbers(&[about(Y, 0.0), about(Y, FRAC_PI_2)].concat()));
    let tracks = [(Channel::Translation(bone(0)), &places), (Channel::Rotation(bone(0)), &turns)]
        .map(|(channel, values)| TrackDef::new(channel, Interpolation::Linear, &ONE_SECOND, values));
    let (mut clips, mut travel) = ([ClipDef::new("", &tracks)], RootMotionDef::new(bone(0)));
    travel.turn = true;
    clips[0].root_motion = Some(travel);
    let (playing, mut model) = ([PlayDef::new(FIRST).looped()], ModelDef::new(&bones));
    (model.clips, model.playing) = (&clips, &playing);
    let image = compile(model);
    let mut simulation = Simulation::new(image.rig());
    simulation.run(30);
    for (side, middle) in [[0.0, 0.5], [0.5, 1.0], [1.0, 0.5], [0.5, 0.0], [0.0, 0.5]].into_iter().enumerate() {
        assert_at(simulation.at(0), [middle[0], 1.05, middle[1]], 1e-5);
        assert_turn(simulation.turn(0), about(Y, (side as f64 + 0.5) * FRAC_PI_2), 1e-5);
        assert_at(local(&simulation, 0), [0.0, 1.05, 0.0], 1e-7);
        simulation.run(60);
    }
}
