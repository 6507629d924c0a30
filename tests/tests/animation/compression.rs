//! Compression keeps within its tolerance at every time, and saves room.

use crate::support::*;
use sinew_core::*;

/// Ten seconds at 60 keys a second of smooth motion, or of that with jumps in it.
fn keys(random: &mut Random, components: usize, interpolation: Interpolation, jumps: bool) -> Vec<Fx> {
    let waves = [0; 4].map(|_| (random.between(0.1, 0.6), random.between(0.3, 3.0), random.between(0.0, TAU)));
    let key = |key: u32| {
        let (time, jump) = (f64::from(key) / 60.0, if jumps { f64::from(key / 97 % 2) / 3.0 } else { 0.0 });
        let mut value = waves.map(|(size, rate, phase)| size * (rate * time + phase).sin() + jump);
        value[3] += 1.5;
        let slope = waves.map(|(size, rate, phase)| size * rate * (rate * time + phase).cos());
        let parts = if interpolation == Interpolation::Cubic { vec![slope, value, slope] } else { vec![value] };
        parts.into_iter().flat_map(move |part| part.into_iter().take(components).map(f))
    };
    (0..=600).flat_map(key).collect()
}

#[test]
fn the_error_is_within_the_tolerance() {
    let (random, bones) = (&mut Random(5), skeleton(&[(-1, [0.0; 3])]));
    let times: Vec<_> = (0..=600).map(|key| f(f64::from(key) / 60.0)).collect();
    for interpolation in [Interpolation::Step, Interpolation::Linear, Interpolation::Cubic] {
        for (tolerance, jumps) in [(1e-5, false), (1e-3, false), (1e-3, true), (0.05, true)] {
            let values = [3, 4].map(|components| keys(random, components, interpolation, jumps));
            let tracks = [(Channel::Translation(bone(0)), &values[0]), (Channel::Rotation(bone(0)), &values[1])]
                .map(|(channel, values)| TrackDef::new(channel, interpolation, &times, values));
            let (mut clips, mut model) = ([ClipDef::new("", &tracks); 2], ModelDef::new(&bones));
            clips[1].tolerance = Tolerance::new(f(tolerance), f(tolerance));
            model.clips = &clips;
            let image = compile(model);
            let model = image.rig().model().unwrap();
            let mut figure = Figure::new(model);
            for time in (0..3000)
                .map(|step| f(f64::from(step) / 300.0 + if step % 5 == 0 { 0.0 } else { random.between(0.0, 0.003) }))
            {
                let [whole, compressed] = [0, 1].map(|clip| {
                    figure.sample(ClipId::new(clip), time);
                    figure.local(bone(0)).unwrap()
                });
                assert_at(vector(compressed.translation), vector(whole.translation), tolerance);
                assert_turn(rotation(compressed.rotation), rotation(whole.rotation), tolerance);
            }
            let [whole, compressed] = [0, 1].map(|clip| model.clip(ClipId::new(clip)).unwrap());
            assert_eq!(whole.key_count(), 1202);
            let saving = if tolerance < 1e-3 || interpolation == Interpolation::Step { 1 } else { 5 };
            assert!(
                compressed.size_bytes() * saving < whole.size_bytes(),
                "{interpolation:?} {tolerance}: {}",
                compressed.size_bytes()
            );
        }
    }
}

#[test]
fn a_steady_track_keeps_one_key_and_a_straight_one_two() {
    let (bones, times) = (skeleton(&[(-1, [0.0; 3])]), (0..1000).map(|key| f(f64::from(key))).collect::<Vec<_>>());
    let values = [0.0, 0.01].map(|slope| (0..3000).map(|k| f(2.0 + slope * f64::from(k / 3))).collect::<Vec<_>>());
    let tracks =
        values.each_ref().map(|values| [TrackDef::new(Channel::Scale(bone(0)), Interpolation::Linear, &times, values)]);
    let (mut clips, mut model) = (tracks.each_ref().map(|tracks| ClipDef::new("", tracks)), ModelDef::new(&bones));
    clips.iter_mut().for_each(|clip| clip.tolerance = Tolerance::new(f(1e-4), f(1e-4)));
    model.clips = &clips;
    let image = compile(model);
    let model = image.rig().model().unwrap();
    assert_eq!(model.clips().map(|clip| model.clip(clip).unwrap().key_count()).collect::<Vec<_>>(), [1, 2]);
}
