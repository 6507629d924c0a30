//! State machines.

use crate::support::*;
use sinew_core::*;

#[test]
fn a_machine_follows_its_conditions_triggers_and_ends() {
    let (times, values) =
        (numbers(&[0.0, 0.5]), [1.0, 2.0, 3.0].map(|height| numbers(&[scale(Y, height); 2].concat())));
    let tracks = values
        .each_ref()
        .map(|values| [TrackDef::new(Channel::Translation(bone(0)), Interpolation::Linear, &times, values)]);
    let (clips, plays) = (
        tracks.each_ref().map(|tracks| ClipDef::new("", tracks)),
        [0, 1, 2].map(|clip| PlayDef::new(ClipId::new(clip))),
    );
    let states = [("idle", plays[0].looped()), ("walk", plays[1].looped()), ("jump", plays[2])]
        .map(|(name, play)| StateDef::new(name, Some(play)));
    let [idle, walk, jump] = [0, 1, 2].map(StateId::new);
    let mut ways = [(None, jump), (Some(idle), walk), (Some(walk), idle), (Some(jump), idle)]
        .map(|(from, to)| TransitionDef::new(from, to));
    (ways[0].trigger, ways[1].when, ways[1].fade, ways[2].when, ways[3].at_end) =
        (Some(TriggerId::new(0)), "speed > 1", f(0.5), "speed < 0.5", true);
    let (bones, sliders) = (skeleton(&[(-1, [0.0; 3])]), [SliderDef::new("speed", f(0.0), f(5.0))]);
    let mut model = ModelDef::new(&bones);
    (model.clips, model.states, model.transitions, model.sliders, model.triggers) =
        (&clips, &states, &ways, &sliders, &["jump"]);
    let image = compile(model);
    let model = image.rig().model().unwrap();
    let (speed, go) = (
        |value| Command::Set(SliderId::new(0).into(), f(value)),
        Command::Trigger(model.find_trigger("jump").unwrap()),
    );
    let script = [
        (vec![speed(1.0)], 99, "idle", 1.0),
        (vec![speed(2.0)], 14, "walk", 1.5),
        (vec![speed(0.7)], 14, "walk", 2.0),
        (vec![go], 19, "jump", 3.0),
        (vec![go], 29, "jump", 3.0),
        (vec![], 0, "idle", 1.0),
        (vec![], 99, "idle", 1.0),
    ];
    let mut simulation = Simulation::new(image.rig());
    for (commands, ticks, state, height) in script {
        simulation.step(&commands);
        simulation.run(ticks);
        assert_eq!(model.state_name(simulation.layer(0).unwrap().state.unwrap()), state, "tick {}", simulation.tick());
        assert_near(simulation.at(0)[1], height, 1e-6);
    }
}
