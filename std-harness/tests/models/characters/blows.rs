//! Staggering, falling and getting up.

use super::*;

/// Until no part has moved by over 5 mm in a tick, or it is up again. Then gives how long it takes to stand.
fn seconds_to_stand(play: &mut Play<'_>) -> f64 {
    let parts = |play: &Play<'_>| ["hips", "head"].map(|part| play.at(part));
    let (mut last, mut rested) = (parts(play), None);
    for tick in 0..900 {
        let now = parts(play.wait(TICK));
        if tick > 30 && now.iter().zip(last).all(|(now, last)| now.distance(last) < 0.002) {
            rested.get_or_insert(tick);
        }
        if play.value("fallen") == 0.0 {
            return f64::from(tick - rested.unwrap_or(0)) * TICK;
        }
        last = now;
    }
    f64::INFINITY
}

pub fn gets_up(figure: &Figure) {
    let (rig, mut sides) = (figure.among("", &[]), [false; 2]);
    for turn in 0..6 {
        let (mut play, way) = (
            Play::new(figure, &rig),
            DVec3::new(f64::sin(f64::from(turn) * 1.1), 0.1, f64::cos(f64::from(turn) * 1.1)),
        );
        let (head, chest) =
            (play.at("head").y, play.id(figure.map["chest"].as_str().or(figure.map["spine"].as_str()).unwrap()));
        let half = way * 1.2 * (figure.leg / 0.85).sqrt();
        play.strike(half).commands.push(Command::Impulse(
            chest,
            fixed(half * figure.mass).to_array().map(Real::from),
            [Real::ZERO; 3],
        ));
        assert_eq!(play.wait(TICK).value("fallen"), 1.0);
        while play.value("strength") == 0.0 && play.simulation.tick() < 600 {
            play.step();
        }
        let (lying, what) = (play.at("hips"), format!("{}, struck along {way}", figure.name));
        assert!(play.at("head").y < 0.6 * head, "{what}: it did not fall");
        let face = (play.at("left_upper_leg") - play.at("right_upper_leg")).cross(play.at("head") - lying);
        sides[usize::from(face.y > 0.0)] = true;
        let seconds = seconds_to_stand(&mut play);
        assert!(seconds < 3.5, "{what}: it takes {seconds} s to stand");
        play.wait(0.5).assert_stands(0.0, head);
        let standing = floats(play.simulation.placement().unwrap().position);
        assert_within(&what, (standing - lying).with_y(0.0).length(), 0.0, 0.65 * figure.leg);
        let start = play.steer(1.0, 0.0).wait(0.5).at("hips");
        assert_within(&what, (play.wait(1.0).at("hips") - start).x, 1.0, 0.1);
    }
    assert_eq!(sides, [true; 2], "{} should lie on its front and on its back", figure.name);
}

#[test]
fn a_large_blow_drops_it_and_it_gets_up_where_it_lies_from_either_side() {
    Figure::all().into_iter().for_each(gets_up);
}

#[test]
fn a_small_blow_staggers_it() {
    let figure = Figure::person();
    let rig = figure.among("", &[]);
    for way in [DVec3::Z, DVec3::NEG_Z, DVec3::X] {
        let mut play = Play::new(figure, &rig);
        let (head, start) = (play.at("head").y, play.at("hips"));
        let states = play.strike(1.4 * way).follow(2.0, |play| [play.value("strength"), play.value("fallen")]);
        assert!(states[0][0] < 0.5 && states.iter().all(|state| state[1] == 0.0) && states.last().unwrap()[0] == 1.0);
        assert_within("how far it gives way", (play.at("hips") - start).dot(way), 0.3, 0.2);
        play.assert_stands(0.0, head);
    }
}

#[test]
fn a_thrown_crate_drops_it_only_if_that_is_heavy_and_fast() {
    let figure = Figure::person();
    for (mass, speed, drops) in
        [(2.0, 8.0, false), (25.0, 2.0, false), (25.0, 10.0, true), (250.0, 6.0, true), (5.0, 60.0, true)]
    {
        let thrown = crate_at([0.0, 1.2, 0.5 + 0.3 * speed], 0.4, mass)
            + &format!("gravity_scale = 0\nlinear_velocity = [0, 0, {}]", -speed);
        let rig = figure.among(&thrown, &[]);
        let fallen = Play::new(figure, &rig).follow(1.0, |play| play.value("fallen"));
        assert_eq!(fallen.contains(&1.0), drops, "{mass} kg at {speed} m/s");
    }
}

#[test]
fn it_stays_down_while_it_is_told_to_and_gets_up_on_its_own_side_of_a_wall() {
    let figure = Figure::person();
    let rig = figure.among(&block("wall", [-9.0, 0.0, 0.7], [9.0, 9.0, 0.72]), &[]);
    let mut play = Play::new(figure, &rig);
    let head = play.at("head").y;
    play.strike(3.0 * DVec3::Z);
    (0..480).for_each(|_| play.trigger("fall").step());
    assert_eq!(play.value("strength"), 0.0);
    assert!(seconds_to_stand(&mut play) < 4.0);
    play.wait(1.0).assert_stands(0.0, head);
    assert!(["hips", "head", "left_foot", "right_foot"].iter().all(|part| play.at(part).z < 0.7));
}

#[test]
fn a_long_fall_drops_it_and_a_short_one_does_not() {
    let figure = Figure::person();
    for (depth, drops) in [(3.0, false), (8.0, true)] {
        let rig = figure.among("", &[&format!("ground_height={}", -depth)]);
        let mut play = Play::new(figure, &rig);
        assert_eq!(play.follow(2.0, |play| play.value("fallen")).contains(&1.0), drops);
        play.wait(6.0).assert_stands(-depth, 1.52);
    }
}

#[test]
fn two_that_run_at_each_other_stop_and_stay_up() {
    let figure = Figure::person();
    let spawn = |z: f64| format!("{{ time = 0, spawn = {{ kind = 'hero', position = [0, 0, {z}] }} }}");
    let world = format!(
        "ground_height = 0\nkinds = [{{ name = 'hero', file = 'hero.toml', capacity = 2 }}]\nevents = [{}, {}]",
        spawn(-2.0),
        spawn(2.0)
    );
    let folder = figure.folder();
    let world = load(folder.write("world.toml", world).path("world.toml"), &LoadOptions::default()).unwrap();
    let mut simulation = Simulation::new(world.image.rig());
    simulation.step(&[]);
    let (ids, rig) = (
        Vec::from_iter(simulation.view().instances().map(|own| own.id())),
        world.image.rig().kind(sinew_core::KindId::new(0)).unwrap(),
    );
    let slider = |name| Parameter::Slider(rig.model().unwrap().find_slider(name).unwrap());
    let steer = |own: usize, speed| [Command::Select(ids[own]), Command::Set(slider("move_z"), Fx::from_num(speed))];
    simulation.step(&[steer(0, 4), steer(1, -4)].concat());
    for _ in 0..50 {
        simulation.step(&[]);
        let [a, b] = [0, 1].map(|own| simulation.instance(ids[own]).unwrap());
        assert!(
            floats(a.placement().unwrap().position).distance(floats(b.placement().unwrap().position))
                > 1.3 * figure.radius
        );
        assert_eq!([a, b].map(|own| own.parameter(slider("fallen")).unwrap()), [0; 2]);
    }
}

#[test]
fn under_a_low_roof_it_stays_down_and_crawls_out() {
    let figure = Figure::person();
    for roof in [0.6, 1.0, 1.5] {
        let rig = figure.among(&block("roof", [-3.0, roof + 5.0, -3.0], [3.0, roof + 5.05, 3.0]), &[]);
        let mut play = Play::new(figure, &rig);
        let (head, lowered) = (play.at("head").y, sinew_core::Pose::at(fixed(DVec3::Y * roof)));
        for _ in 0..180 {
            play.trigger("fall").step();
        }
        play.commands.push(Command::Teleport(play.id("roof"), lowered));
        let highest = play.follow(8.0, |play| play.at("head").y).into_iter().fold(0.0, f64::max);
        assert!(play.value("fallen") == 1.0 && highest < 0.5, "under {roof} m its head rose to {highest}");
        play.steer(2.0, 0.0).wait(15.0).assert_stands(0.0, head);
        assert!(play.at("hips").x > 3.0);
    }
}

#[test]
fn hair_stays_where_it_is_as_it_falls_and_rises_whatever_its_centre() {
    let bones = skeleton([1.0; 3]).replace("{ name = 'hips',", "{ name = 'root' },\n{ name = 'hips', parent = 'root',");
    let lock = "{ name = 'lock', parent = 'head', position = [0, 0.1, -0.15] }, { name = 'tip', parent = 'lock', position = [0, -0.3, 0] }]";
    let figure = Figure::fit(Folder::with(&[("a.toml", &bones.replace("\n]", &format!("\n{lock}")))]), "a.toml");
    for (center, speed) in [("root", 0), ("hips", 0), ("root", 5), ("head", 5)] {
        let sway = format!(
            "[[nodes]]\ntype = 'sway'\nchains = [{{ name = 'a', bones = ['lock', 'tip'], center = '{center}' }}]\n"
        );
        let folder = figure.folder();
        folder.write("hair.toml", format!("{}\n{sway}", figure.text));
        let run = folder.run(&format!(
            "hair.toml --seconds 6 --set sliders.move_z.value={speed} --set events=[{{time=1,trigger='fall'}}]"
        ));
        let swing = |tick| run.position("tip", tick) - run.position("lock", tick);
        let turns = Vec::from_iter(
            (1..360).filter(|&tick| run.value("fallen.value", tick) != run.value("fallen.value", tick - 1)),
        );
        let fastest = (1..360).map(|tick| swing(tick).distance(swing(tick - 1))).fold(0.0, f64::max);
        assert!(
            turns.len() == 2 && swing(turns[0]).distance(swing(turns[0] - 1)) < 0.02,
            "{center} at {speed} m/s: {turns:?}"
        );
        // Taken along by a centre that jumps, it would go by more than its 0.3 m.
        assert!(fastest < 0.2, "about the {center}, it swings by {fastest} m in a tick");
    }
}
