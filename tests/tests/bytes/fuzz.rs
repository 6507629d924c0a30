//! Golden and frozen traces with seeded damage and mended checksums. Whatever still loads is stepped and read, with overflow
//! checks on.

use std::hint::black_box;
use std::sync::LazyLock;

use sinew_harness::recording::{RecordingFile, diff};
use sinew_tests::fuzz::{run, seal_image, spoil, spoil_bytes, spoil_image};

use super::*;

/// Those with the most kinds of record come several times.
static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(|| {
    let rich = ["world", "control_rig", "flesh", "skinning", "linkages"].repeat(3).into_iter().map(Sample::named);
    // These alone reach the readers of format 1 and the arithmetic of revision 1.
    let frozen = std::fs::read_dir(golden::folder().join("../frozen/1/recordings")).unwrap();
    let mut paths = Vec::from_iter(frozen.map(|entry| entry.unwrap().path()));
    paths.sort();
    paths.extend(golden::files_on_disk().unwrap());
    paths.iter().map(|path| Sample::read(path)).chain(rich).collect()
});

fn any_sample(random: &mut Random) -> &'static Sample {
    &SAMPLES[random.below(SAMPLES.len())]
}

/// A few ticks' commands, mostly the sample's own, and some with other values.
fn any_commands(random: &mut Random, sample: &Sample) -> Vec<Command> {
    let mut commands = Vec::new();
    for _ in 0..random.below(5) {
        let from = if random.chance(0.8) { sample } else { any_sample(random) };
        commands.extend(from.inputs.get(random.below(from.inputs.len().max(1))).into_iter().flatten().take(8));
    }
    for command in &mut commands {
        let mut words = [0; Command::WORDS_MAX];
        let length = Command::encode(command, &mut words).len();
        (0..random.pick(&[0, 0, 1, 4])).for_each(|_| spoil(random, &mut words[..length]));
        *command = Command::decode(&words).map_or(*command, |decoded| decoded.0);
    }
    commands
}

fn read_model(random: &mut Random, model: Model, view: View) {
    let mut figure = Figure::new(model);
    figure.set_detail(random.pick(&[Detail::FULL, Detail::new(1, 2)]));
    for id in model.clips() {
        figure.sample(id, Fx::from_num(random.between(-0.5, 2.0)));
        black_box(model.clip(id).map(|clip| (clip.name(), clip.key_count(), clip.size_bytes())));
    }
    figure.follow_between(view, view, Fx::lit("0.3"));
    model.bones().for_each(|id| _ = black_box((model.bone(id), view.bone(id), view.local(id), figure.bone(id))));
    model.controls().for_each(|id| _ = black_box(model.control(id)));
    model
        .morphs()
        .for_each(|id| _ = black_box((model.morph(id), figure.morph(id), view.parameter(Parameter::Morph(id)))));
    model.sliders().for_each(|id| _ = black_box((model.slider(id), view.parameter(id.into()))));
    (0..model.layer_count()).for_each(|layer| _ = black_box(view.layer(layer)));
    for (id, mesh) in model.meshes().filter_map(|id| Some((id, model.mesh(id)?))) {
        black_box((Vec::from_iter(mesh.vertices()), Vec::from_iter(mesh.slots()), Vec::from_iter(mesh.influences(0))));
        mesh.blend_shapes().for_each(|shape| _ = black_box(Vec::from_iter(shape.2)));
        for layout in [PaletteLayout::Matrices, PaletteLayout::DualQuaternionsAndStretch] {
            black_box(figure.write_palette(id, layout, Vec3::X, &mut [[0; 4]; 256]));
        }
        if let Some(posed) = figure.mesh(id) {
            posed.vertices().for_each(|vertex| _ = black_box((posed.position(&vertex), posed.normal(&vertex))));
            black_box((posed.bounds(), posed.skin_portable(0, &mut [Vertex::default(); 8])));
        }
    }
    black_box((figure.vertex_hash(), view.placement()));
}

fn read_everything(random: &mut Random, simulation: &Simulation) {
    let (world, state) = (simulation.rig(), simulation.state());
    black_box((
        Vec::from_iter(simulation.events()),
        Vec::from_iter(simulation.contacts()),
        Vec::from_iter(world.shapes()),
    ));
    black_box(simulation.cast(Cast::sphere(Vec3::Y, -Vec3::Y, random.pick(&[Fx::ZERO, Fx::lit("0.1")]))));
    for _ in 0..20 {
        black_box(world.state_field(random.below(state.len())).map(|field| field.value(state).to_string()));
    }
    for view in simulation.view().instances().chain([simulation.view()]) {
        black_box(view.joint(JointId::new(0)));
        let Some(rig) = view.rig() else { continue };
        rig.bodies().for_each(|id| _ = black_box((rig.body(id), rig.body_name(id), view.body(id))));
        for id in rig.joints() {
            black_box((rig.joint(id), view.joint(id), view.joint_settings(id), view.joint_frames(id)));
        }
        rig.outputs().for_each(|id| _ = black_box((rig.output_signal(id), view.output(id))));
        rig.model().into_iter().for_each(|model| read_model(random, model, view));
    }
}

fn exercise(random: &mut Random, simulation: &mut Simulation, sample: &Sample) {
    if random.chance(0.2) {
        read_everything(random, simulation);
    }
    // A peer with other leftovers in its scratch must still agree.
    let rig = simulation.rig();
    let leftover = random.pick(&[0, u64::MAX, 0x0123_4567_89AB_CDEF, 0x7FFF_FFFF_7FFF_FFFF, 0x8000_0000_8000_0000]);
    let (mut state, mut scratch) = (simulation.state().to_vec(), vec![leftover; rig.scratch_words()]);
    let mut peer = Simulation::with_memory(rig, &mut state, &mut scratch).unwrap();
    for _ in 0..3 {
        let commands = any_commands(random, sample);
        peer.restore(simulation.state()).unwrap();
        peer.step(&commands);
        if random.chance(0.1) {
            let workers = &mut [Worker::default(), Worker::default()];
            simulation.step_shared(&commands, workers, |workers, solve| workers.iter_mut().for_each(solve));
        } else {
            simulation.step(&commands);
            let word = trace::first_difference(rig, peer.state().iter().copied(), simulation.state());
            assert!(
                word.is_none(),
                "{rig:?} depends on its scratch, in {:?}",
                word.and_then(|word| rig.state_field(word))
            );
        }
    }
    read_everything(random, simulation);
}

#[test]
fn an_image_is_refused_or_steps() {
    run(2000, |random| {
        let (sample, changes) = (any_sample(random), random.pick(&[1, 2, 5, 20]));
        let mut image = words(sample.image.as_bytes());
        spoil_image(random, &mut image, changes);
        if random.chance(0.02) {
            image.truncate(random.below(image.len()));
            seal_image(&mut image);
        }
        let Ok(rig) = Rig::from_bytes(bytemuck::cast_slice(&image)) else { return false };
        let words = rig.state_words() + 2 * (rig.scratch_words() + rig.model().map_or(0, |model| model.figure_words()));
        assert!(words < 1 << 20, "an image of {} words needs {words}", image.len());
        let mut simulation = Simulation::new(rig);
        if random.chance(0.5) {
            _ = simulation.restore(&random.pick(&sample.states));
        }
        exercise(random, &mut simulation, sample);
        true
    });
}

/// The plan of a net and the scenery's tree lie at the end of the image, where few changes to a whole image would fall.
#[test]
fn a_net_with_a_spoilt_plan_is_refused_or_steps_with_any_scratch() {
    let mut web = sinew_tests::nets::Web::cloth([8, 8]);
    web.rod(20, 40);
    let sound = words(web.compile().as_bytes());
    run(150, |random| {
        let mut image = sound.clone();
        for _ in 0..random.pick(&[1, 3, 10]) {
            let at = image.len() - 1 - random.below(600);
            let any = random.word() as u32;
            image[at] = random.pick(&[any, any % 8, any % 128, any % 1024, u32::MAX]);
        }
        seal_image(&mut image);
        let Ok(rig) = Rig::from_bytes(bytemuck::cast_slice(&image)) else { return false };
        let (mut state, mut scratch) = (vec![0; rig.state_words()], vec![random.word(); rig.scratch_words()]);
        let mut simulations = [Simulation::new(rig), Simulation::with_memory(rig, &mut state, &mut scratch).unwrap()];
        for simulation in &mut simulations {
            simulation.step(&[]);
            simulation.step(&[]);
            simulation.cast(Cast::ray(-Vec3::X, Vec3::X));
        }
        assert_eq!(simulations[0].hash(), simulations[1].hash());
        true
    });
}

#[test]
fn a_snapshot_is_refused_or_steps() {
    run(2000, |random| {
        let sample = any_sample(random);
        let (rig, mut state) = (sample.image.rig(), random.pick(&sample.states));
        let (mut sender, mut receiver) = (Simulation::new(rig), Simulation::new(rig));
        for _ in 0..random.pick(&[1, 3, state.len() / 100, state.len() / 10, state.len()]) {
            spoil(random, &mut state);
        }
        sender.restore(&state).unwrap();
        let sound = sender.save(&mut vec![0; rig.snapshot_bytes()]).unwrap().to_vec();
        let mut snapshot = sound.clone();
        if random.chance(0.2) {
            let rest = snapshot.split_off(random.pick(&[32, sound.len()]));
            spoil_bytes(random, &mut snapshot);
            snapshot.extend(rest);
        }
        let before = receiver.hash();
        let loaded = receiver.load(&snapshot).is_ok();
        assert_eq!((loaded, receiver.hash()), if snapshot == sound { (true, sender.hash()) } else { (false, before) });
        exercise(random, &mut receiver, sample);
        loaded
    });
}

/// A row of a contact once climbed from such a body for ever.
#[test]
fn a_body_that_is_awake_under_an_absent_parent_goes_with_it() {
    let sample = Sample::named("world");
    let (rig, mut state) = (sample.image.rig(), sample.states[0].clone());
    let is_activity = |&word: &usize| rig.state_field(word).is_some_and(|field| field.name == "activity");
    let flail = Vec::from_iter((0..state.len()).filter(is_activity).take(2));
    (state[flail[0]], state[flail[1]]) = (u32::MAX, 0);
    let mut simulation = Simulation::new(rig);
    simulation.restore(&state).unwrap();
    simulation.step(&[]);
    assert_eq!(simulation.state()[flail[1]], u32::MAX);
}

#[test]
fn a_recording_is_refused_or_replays() {
    run(200, |random| {
        let sample = any_sample(random);
        // The rig, its first state, a few ticks, and the last state.
        let (mut parts, ticks) = (chunks(&sample.file), 1 + random.below(5));
        parts.drain(2 + ticks..parts.len() - 2);
        parts.last_mut().unwrap().1 = bytes(&[ticks as u32]);
        let in_its_format = |parts: &[_]| [&sample.file[..8], &framed(parts)[8..]].concat();
        let sound = RecordingFile::from_bytes("sound", &in_its_format(&parts));
        for _ in 0..1 + random.below(3) {
            let [at, other] = [0; 2].map(|_| random.below(parts.len()));
            let mut payload = words(&parts[at].1);
            match random.below(12) {
                0 => parts.swap(at, other),
                1 => parts.insert(at, parts[other].clone()),
                2 => parts[at].0 = parts[other].0,
                3 => spoil_bytes(random, &mut parts[at].1),
                _ if parts[at].0 == *b"RG" => {
                    spoil_image(random, &mut payload, 3);
                    parts[at].1 = bytes(&payload);
                }
                _ => {
                    (0..1 + payload.len() / 50).for_each(|_| spoil(random, &mut payload));
                    parts[at].1 = bytes(&payload);
                }
            }
        }
        let mut file = in_its_format(&parts);
        if random.chance(0.1) {
            spoil_bytes(random, &mut file);
        }
        let file = RecordingFile::from_bytes("spoiled", &file);
        let Ok((opened, _)) = file.salvage() else { return false };
        assert_eq!(opened.recording.ticks().count(), opened.recording.tick_count() as usize);
        opened.verify_from(random.below(8) as u32, |_| {}).unwrap();
        diff(sound.open().unwrap(), opened).unwrap();
        true
    });
}
