//! The mover, the gait and the feet.

use super::*;

/// The furthest that a point of a sole goes over the ground while it stays within 5 mm of it, over so many seconds.
fn slide(play: &mut Play<'_>, seconds: f64, soles: &[(&str, Vec3)], floor: impl Fn(DVec3) -> f64) -> f64 {
    let places = play.follow(seconds, |play| {
        Vec::from_iter(soles.iter().map(|&(foot, point)| floats(play.bone(foot).transform(point))))
    });
    let of_point = |index: usize| {
        let path = Vec::from_iter(places.iter().map(|all| all[index]));
        let stays = Vec::from_iter(path.split(|&point| point.y - floor(point) > 0.005).filter(|stay| stay.len() > 1));
        stays.iter().flat_map(|stay| stay.iter().map(|point| (*point - stay[0]).with_y(0.0).length())).reduce(f64::max)
    };
    (0..soles.len()).filter_map(of_point).reduce(f64::max).expect("no foot ever touched the ground")
}

/// The heel and the toe of each foot, in its bone's space, as it stands at rest.
fn soles(figure: &Figure) -> Vec<(&'static str, Vec3)> {
    let rig = figure.among("", &["character.gait=none"]);
    let play = Play::new(figure, &rig);
    let ends = |foot: &'static str| {
        [-0.04, 0.14].map(|ahead| {
            let point = play.at(foot).with_y(0.0) + DVec3::Z * ahead * play.figure.leg;
            (foot, play.bone(foot).inverse().transform(fixed(point)))
        })
    };
    ["left_foot", "right_foot"].into_iter().flat_map(ends).collect()
}

pub fn keeps_its_speed(figure: &Figure) {
    let (rig, soles) = (figure.among("", &[]), soles(figure));
    for (speed, heading) in [(0.3, 0.0), (1.4, 0.0), (1.4, 2.5), (2.5, -1.0), (4.0, 0.0), (6.0, 3.1)] {
        let (mut play, way) = (Play::new(figure, &rig), DVec3::new(f64::sin(heading), 0.0, f64::cos(heading)));
        let head = play.at("head").y;
        let start = play.steer(speed * way.x, speed * way.z).wait(1.0).at("hips");
        let slide = slide(&mut play, 3.0, &soles, |_| 0.0);
        let what = format!("{} at {speed} m/s", figure.name);
        assert_within(&what, (play.at("hips") - start).dot(way) / 3.0, speed, 0.05 * speed);
        println!("{what}: a foot slides {:.1} mm", 1e3 * slide);
        assert!(slide < 0.02, "{what}: a foot slides by {slide} m");
        // Its hips swing about that in each stride.
        let across = play.follow(1.0, |play| play.at("left_upper_leg") - play.at("right_upper_leg"));
        let ahead = across.into_iter().sum::<DVec3>().cross(DVec3::Y).normalize();
        assert!(ahead.dot(way) > 0.9, "{what}: it faces {ahead}");
        play.steer(0.0, 0.0).wait(1.5).assert_stands(0.0, head);
    }
}

pub fn stops_at_a_wall(figure: &Figure) {
    let rig = figure.among(&block("wall", [-50.0, 0.0, 2.0], [50.0, 9.0, 2.01]), &[]);
    for speed in [1.4, 20.0] {
        let mut play = Play::new(figure, &rig);
        let head = play.at("head").y;
        play.steer(0.0, speed).wait(3.0).assert_stands(0.0, head);
        let ahead = play.simulation.placement().unwrap().position.z.to_num();
        assert_within(&figure.name, ahead, 2.0 - figure.radius, 0.1 * figure.leg);
        assert!(play.at("hips").z < 2.0 - 0.25 * figure.radius);
        assert_eq!(play.value("speed"), 0.0);
        // It slides along with the part of its wish that the wall allows.
        let start = play.steer(1.0, 1.0).wait(0.5).at("hips");
        assert_within(&figure.name, (play.wait(2.0).at("hips") - start).x, 2.0, 0.2);
    }
}

pub fn climbs_stairs(figure: &Figure) {
    let step = |index: i32| {
        block(
            &format!("step {index}"),
            [-5.0, 0.0, 1.5 + 0.3 * f64::from(index)],
            [5.0, 0.2 * f64::from(index + 1), 30.0],
        )
    };
    let rig = figure.among(&String::from_iter((0..10).map(step)), &[]);
    for speed in [1.0, 4.0] {
        let mut play = Play::new(figure, &rig);
        let head = play.at("head").y;
        let hips = play.steer(0.0, speed).follow(6.5 / speed, |play| play.at("hips"));
        assert_within(&figure.name, hips.last().unwrap().z, 6.5 - speed * speed / 40.0, 0.3);
        let jolt = hips.windows(2).map(|pair| (pair[1].y - pair[0].y).abs()).fold(0.0, f64::max);
        assert!(jolt < 0.06 + speed * TICK, "{}: its hips jump by {jolt} m", figure.name);
        play.steer(0.0, 0.0).wait(1.0).assert_stands(2.0, head);
        let airborne = play.steer(0.0, -speed).follow(7.0 / speed, |play| play.value("airborne"));
        assert!(!airborne.contains(&1.0), "{}: it fell down the stairs", figure.name);
        play.steer(0.0, 0.0).wait(1.0).assert_stands(0.0, head);
    }
}

#[test]
fn it_walks_and_runs_at_the_speed_that_is_asked_and_its_feet_do_not_slide() {
    Figure::all().into_iter().for_each(keeps_its_speed);
}

#[test]
fn it_stops_at_a_wall_and_slides_along_it() {
    Figure::all().into_iter().for_each(stops_at_a_wall);
}

#[test]
fn it_takes_stairs_both_ways() {
    Figure::all().into_iter().for_each(climbs_stairs);
}

/// Triangles that rise at an angle from z = 1 on.
fn ramp(degrees: f64) -> String {
    let [ahead, up] = [1.0 + 20.0 * degrees.to_radians().cos(), 20.0 * degrees.to_radians().sin()];
    let mesh = format!(
        "{{ vertices = [[-9, 0, 1], [9, 0, 1], [9, {up}, {ahead}], [-9, {up}, {ahead}]], triangles = [[0, 1, 2], [0, 2, 3]] }}"
    );
    format!("[[bodies]]\nname = 'ramp'\nkinematic = true\nshape.mesh = {mesh}\n")
}

#[test]
fn it_climbs_a_slope_with_its_feet_on_it_but_not_one_that_is_too_steep() {
    let figure = Figure::person();
    let soles = soles(figure);
    for degrees in [10.0, 30.0, 45.0] {
        let (rig, rise) = (figure.among(&ramp(degrees), &[]), f64::tan(degrees.to_radians()));
        let mut play = Play::new(figure, &rig);
        let floor = |point: DVec3| rise * (point.z - 1.0).max(0.0);
        play.steer(0.0, 1.2).wait(2.0);
        assert_within("a foot's slide", slide(&mut play, 2.0, &soles, floor), 0.0, 0.02);
        assert_within("how far it gets", play.at("hips").z, 4.8, 0.15);
        // Across the slope, one foot is higher than the other.
        play.steer(0.5, 0.0).wait(1.0).steer(0.0, 0.0).wait(2.0);
        for &(foot, point) in &soles {
            let point = floats(play.bone(foot).transform(point));
            assert_within(&format!("{foot} at {degrees}°"), point.y, floor(point), 0.025);
        }
    }
    for degrees in [55.0, 80.0] {
        let rig = figure.among(&ramp(degrees), &[]);
        let mut play = Play::new(figure, &rig);
        let head = play.at("head").y;
        for _ in 0..3 {
            play.steer(0.0, 4.0).wait(1.0).trigger("jump");
        }
        play.wait(3.0).assert_stands(0.0, head);
    }
}

#[test]
fn a_ledge_over_its_step_is_a_wall_until_it_jumps_and_a_low_roof_stops_it() {
    let figure = Figure::person();
    let rig = figure.among(&block("ledge", [-5.0, 0.0, 2.0], [5.0, 0.6, 30.0]), &[]);
    let mut play = Play::new(figure, &rig);
    let (head, hips) = (play.at("head").y, play.at("hips").y);
    let top = play.trigger("jump").follow(1.5, |play| play.at("hips").y).into_iter().fold(0.0, f64::max);
    assert_within("a jump's height", top - hips, 4.5 * 4.5 / (2.0 * 9.81), 0.04);
    play.steer(0.0, 2.0).wait(2.0).assert_stands(0.0, head);
    assert!(play.at("hips").z < 1.9);
    play.trigger("jump").wait(2.0).assert_stands(0.6, head);

    let rig = figure.among(&block("roof", [-5.0, 2.0, -5.0], [5.0, 2.1, 5.0]), &[]);
    let top =
        Play::new(figure, &rig).trigger("jump").follow(1.5, |play| play.at("hips").y).into_iter().fold(0.0, f64::max);
    assert_within("a jump under a roof", top - hips, 0.25, 0.1);
}

#[test]
fn it_rides_a_platform_that_moves_or_turns_and_keeps_its_speed_when_it_jumps() {
    let figure = Figure::person();
    let platform = |motion: &str| block("platform", [-3.0, 0.0, -5.0], [7.0, 0.1, 5.0]) + motion;
    for velocity in [DVec3::new(2.0, 0.5, -1.0), DVec3::new(20.0, 0.0, 0.0), DVec3::new(0.0, -2.0, 0.0)] {
        let rig = figure.among(&platform(&format!("linear_velocity = {velocity}")), &["ground_height=-100"]);
        let mut play = Play::new(figure, &rig);
        let on_it = |play: &mut Play<'_>| play.at("left_foot") - play.body("platform");
        let start = on_it(play.wait(1.25));
        assert_within(&format!("at {velocity}"), on_it(play.wait(3.0)).distance(start), 0.0, 0.01);
        assert_within(
            &format!("a jump at {velocity}"),
            on_it(play.trigger("jump").wait(2.0)).distance(start),
            0.0,
            0.1 + 0.02 * velocity.length(),
        );
    }
    let rig = figure.among(&platform("angular_velocity = [0, '90 deg/s', 0]"), &[]);
    let mut play = Play::new(figure, &rig);
    let start = play.wait(0.75).at("left_foot");
    assert_within(
        "after half a turn",
        play.wait(2.0).at("left_foot").distance(DVec3::new(4.0 - start.x, start.y, -start.z)),
        0.0,
        0.02,
    );
}

#[test]
fn it_pushes_a_crate_unless_that_is_too_heavy() {
    let figure = Figure::person();
    // Its push is 8 N for each kg of its own, and friction takes 0.6 of the crate's weight.
    for (share, speed) in [(0.02, 1.0), (0.5, 1.0), (2.0, 0.0), (20.0, 0.0)] {
        let rig = figure.among(&crate_at([0.0, 0.45, 1.2], 0.9, share * figure.mass), &[]);
        let mut play = Play::new(figure, &rig);
        let (head, start) = (play.at("head").y, play.steer(0.0, 1.0).wait(1.5).body("crate"));
        assert_within(
            &format!("a crate of {share} times its mass"),
            (play.wait(1.0).body("crate") - start).z,
            speed,
            0.15,
        );
        play.assert_stands(0.0, head);
    }
}

#[test]
fn balls_and_rollers_do_not_carry_it_off_and_litter_is_kicked() {
    let figure = Figure::person();
    let shapes = [
        (0.05, 1.0, "cylinder = { radius = 0.05, half_length = 0.3 }"),
        (0.11, 0.4, "sphere.radius = 0.11"),
        (0.16, 0.4, "sphere.radius = 0.16"),
        (0.1, 30.0, "cylinder = { radius = 0.1, half_length = 1 }"),
    ];
    for (case, (height, mass, shape)) in shapes.into_iter().enumerate() {
        let rig = figure.among(
            &format!("[[bodies]]\nname = 'toy'\nmass = {mass}\nposition = [0.03, {height}, 1.5]\nshape.{shape}"),
            &[],
        );
        for seconds in [1.5, 2.5] {
            let mut play = Play::new(figure, &rig);
            let start = play.at("hips");
            let gone = play.steer(0.0, 1.0).wait(seconds).steer(0.0, 0.0).wait(1.0).at("hips") - start;
            assert_within(shape, gone.with_y(0.0).distance(DVec3::Z * seconds), 0.0, 0.15);
            assert!(
                case > 1 || play.body("toy").distance(DVec3::new(0.03, height, 1.5)) > 0.3,
                "{shape} has not been kicked"
            );
        }
    }
}

#[test]
fn a_sensor_at_its_feet_senses_it() {
    let figure = Figure::person();
    let rig = figure.among(&(block("plate", [-1.0, 0.0, 1.0], [1.0, 0.1, 3.0]) + "shape.sensor = true"), &[]);
    let mut play = Play::new(figure, &rig);
    let is_sensed = |play: &mut Play<'_>| play.simulation.sensed().any(|[_, shape]| shape.body.is_some());
    assert!(!is_sensed(&mut play));
    assert!(is_sensed(play.steer(0.0, 2.0).wait(1.0).steer(0.0, 0.0).wait(0.5)));
    assert!(!is_sensed(play.steer(0.0, 2.0).wait(1.0)));
}

#[test]
fn a_sensor_does_not_sense_legs_that_exclude_its_layer() {
    let figure = Figure::person();
    let plate = block("plate", [-1.0, 0.0, -1.0], [1.0, 0.1, 1.0]) + "shape.sensor = true\nshape.layers = [3]";
    for (layers, is_sensed) in [("[0, 30]", false), ("[0, 3, 30]", true)] {
        let mut text = figure.text.replace("layers = [30]", &format!("layers = [30], collides_with = {layers}"));
        text += &plate;
        let folder = figure.folder();
        let rig = load(folder.write("scene.toml", text).path("scene.toml"), &LoadOptions::default()).unwrap();
        assert_eq!(Play::new(figure, &rig).simulation.sensed().any(|[_, shape]| shape.body.is_some()), is_sensed);
    }
}

#[test]
fn an_idle_that_stands_away_from_the_origin_is_put_on_the_capsule() {
    for ahead in [0.26, 2.6] {
        let keys =
            format!("[[clips]]\nname = 'idle'\nkeys.'hips.position' = [[0, 0, 1, {ahead}], [1, 0, 1, {ahead}]]\n");
        let folder = Folder::with(&[("own.toml", &(skeleton([1.0; 3]) + &keys))]);
        folder.sinew(0, "convert own.toml -o own.glb");
        let figure = Figure::fit(folder, "own.glb");
        assert_has(&figure.text, &[r#"idle = "idle""#]);
        let rig = figure.among("", &[]);
        assert_within("its hips", Play::new(&figure, &rig).wait(1.0).at("hips").z, 0.0, 0.02);
    }
}

#[test]
fn put_on_the_ground_in_a_long_fall_it_stands_there() {
    let figure = Figure::person();
    let rig = figure.among("", &[]);
    let mut play = Play::new(figure, &rig);
    let (head, start, place) = (play.at("head").y, play.at("hips"), play.simulation.placement().unwrap());
    for (shift, seconds) in [(100.0 * DVec3::Y, 2.0), (10.0 * DVec3::X, 0.5)] {
        play.commands.push(Command::PlaceModel(sinew_core::Pose::at(fixed(shift)) * place));
        play.wait(seconds);
    }
    play.assert_stands(0.0, head);
    assert_within("its place", play.at("hips").distance(start + 10.0 * DVec3::X), 0.0, 0.05);
}
