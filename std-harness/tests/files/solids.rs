//! Hulls, height fields and meshes that move, from a rig file.

use sinew_core::{BodyId, Command, Event, Real};

use super::samples::*;
use super::*;

/// A body of 6 kg with this shape, and these further lines.
fn thing(shape: &str, more: &str) -> String {
    format!("[[bodies]]\nname = 'thing'\nmass = 6\nshape = {{ {shape} }}\n{more}")
}

/// A trough 1 m wide and 0.6 m tall, whose walls and floor are 0.1 m thick.
pub fn trough() -> Vec<Vec<[f64; 3]>> {
    let wall = |x: f64| block([x, 0.1, -0.5], [x + 0.1, 0.6, 0.5]);
    [block([-0.5, 0.0, -0.5], [0.5, 0.1, 0.5]), wall(-0.5), wall(0.4)].concat()
}

#[test]
fn a_hull_from_a_file_has_the_inertia_of_its_solid() {
    let folder = Folder::with(&[("a.stl", &stl(&block([0.0; 3], [100.0, 200.0, 300.0])))]);
    let rig = folder.load("a.toml", thing("hull = { file = 'a.stl', unit = 'cm' }", "")).unwrap();
    assert_converts_to_the_same_bytes(&rig);
    assert_at(body(&run(&rig, 0), "thing").center_of_mass, [0.5, 1.0, 1.5], 1e-5);
    for (axis, moment) in [6.5, 5.0, 2.5].into_iter().enumerate() {
        let (mut simulation, mut twist) = (run(&rig, 0), [Real::ZERO; 3]);
        twist[axis] = Real::ONE;
        simulation.step(&[Command::Impulse(BodyId::new(0), [Real::ZERO; 3], twist)]);
        assert_near(body(&simulation, "thing").angular_velocity.to_array()[axis], 1.0 / moment, 1e-4);
    }
}

#[test]
fn a_concave_mesh_that_moves_keeps_its_hollow_and_a_hull_does_not() {
    let ball = "[[bodies]]\nname = 'ball'\nmass = 1\nposition = [0, 1, 0]\nshape.sphere.radius = 0.1";
    for scale in [0.1, 1.0, 10.0] {
        let folder = Folder::with(&[("a.stl", &stl(&trough()))]);
        let sized =
            |form| folder.load("a.toml", thing(&format!("{form} = {{ file = 'a.stl', unit = {scale} }}"), "")).unwrap();
        let places = [[0.0, 0.0], [0.45 * scale, 0.0]];
        let [hollow, wall] = heights(&sized("mesh"), places).map(|height| height.unwrap() / scale);
        assert!((0.099..0.13).contains(&hollow) && (wall - 0.6).abs() < 0.001, "{hollow} and {wall} at {scale}");
        assert_eq!(heights(&sized("hull"), places).map(|height| (height.unwrap() / scale * 1e3).round()), [600.0; 2]);
    }
    let folder = Folder::with(&[("a.stl", &stl(&trough()))]);
    let rig = folder.load("a.toml", format!("ground_height = 0\n{}", thing("mesh.file = 'a.stl'", ball))).unwrap();
    assert_converts_to_the_same_bytes(&rig);
    assert_near(body(&run(&rig, 60), "ball").pose.position.y, 0.21, 0.02);
}

#[test]
fn hulls_that_fill_a_comb_are_warned_of() {
    let tooth = |x: f64| block([x, 0.1, 0.0], [x + 0.01, 0.2, 0.2]);
    let (back, teeth) = (block([0.0; 3], [1.0, 0.1, 0.2]), (0..50).flat_map(|k| tooth(f64::from(k) / 50.0)));
    let overlapping = [back.clone(), block([0.5, 0.0, 0.0], [1.5, 0.1, 0.2])].concat();
    for (faces, is_warned) in
        [(back.clone(), false), (overlapping, false), (back.into_iter().chain(teeth).collect(), true)]
    {
        let folder = Folder::with(&[("a.stl", &stl(&faces)), ("a.toml", &thing("mesh.file = 'a.stl'", ""))]);
        assert_eq!(folder.sinew(0, "info a.toml").err.contains("became hulls that cover"), is_warned);
    }
}

#[test]
fn faces_that_repeat_and_shells_that_overlap_hide_no_hollow() {
    let shifted = |by: f64| {
        Vec::from_iter(trough().into_iter().map(|face| face.into_iter().map(|[x, y, z]| [x, y, z + by]).collect()))
    };
    let shells = Vec::from_iter([0.0, 1e-3, 2e-3].into_iter().flat_map(shifted));
    let mut open_box = block([-0.5, 0.1, -0.5], [0.5, 0.6, 0.5]);
    open_box.remove(3);
    for faces in [[trough(), trough(), trough()].concat(), shells, [open_box.clone(), open_box].concat()] {
        let rig = Folder::with(&[("a.stl", &stl(&faces))]).load("a.toml", thing("mesh.file = 'a.stl'", "")).unwrap();
        assert!(below(&rig, 0.0, 0.0).unwrap().point.y < 0.35, "{} faces", faces.len());
    }
}

#[test]
fn what_a_hull_cannot_have_is_refused_with_what_was_found() {
    let folder = Folder::with(&[("a.stl", &stl(&block([0.0; 3], [120.0, 80.0, 45.5]))), ("a.obj", OBJ)]);
    let one = "vertices = [[0, 0, 0], [1, 0, 0], [0, 0, 1]], triangles = [[0, 1, 2]]";
    for (shape, parts) in [
        ("hull.file = 'a.stl'", ["120 by 80 by 45.5 m, and reaches 120 m", "`unit`"]),
        ("mesh.file = 'a.stl'", ["120 by 80 by 45.5 m", "`unit`"]),
        (
            "mesh = { file = 'a.obj', materials = [{ name = 'ice', friction = 0 }] }",
            ["mesh.materials is", "`material`"],
        ),
        (&format!("mesh = {{ {one}, triangle_materials = [0] }}"), ["mesh.triangle_materials is", "`material`"]),
    ] {
        let message = folder.load("a.toml", thing(shape, "")).err().unwrap();
        assert_has(&message, &["a.toml:4:", parts[0], parts[1]]);
    }
}

#[test]
fn a_flat_mesh_is_given_a_thickness_and_points_with_none_are_refused() {
    let folder = Folder::with(&[("a.stl", &stl(&block([0.0; 3], [1.0; 3])[3..4]))]);
    for form in ["hull", "mesh"] {
        let flat = folder.load("a.toml", thing(&format!("{form}.file = 'a.stl'"), "")).unwrap();
        assert_near(below(&flat, 0.5, 0.5).unwrap().point.y, 1.0, 1e-4);
    }
    for points in ["[[0, 0, 0], [1, 1, 1], [2, 2, 2], [3, 3, 3]]", "[[0, 0, 0], [1, 0, 0], [0, 0, 1], [1, 0, 1]]", "[]"]
    {
        assert_has(&refusal("a.toml", thing(&format!("hull.points = {points}"), "")), &["a.toml:4:", "hull"]);
    }
}

#[test]
fn a_height_field_is_centred_and_its_rows_run_along_x() {
    let field =
        |heights: &str| thing(&format!("heightfield = {{ heights = {heights}, cell = 2 }}"), "kinematic = true");
    let rig = loaded("a.toml", field("[[0, 1, 2], [4, 5, 6]]"));
    assert_converts_to_the_same_bytes(&rig);
    assert_eq!(
        heights(&rig, [[0.0, 0.0], [1.0, -0.5], [-1.5, 0.5], [0.0, 1.1]]),
        [Some(3.0), Some(2.5), Some(3.25), None]
    );
    assert_has(&refusal("a.toml", field("[[0, 1, 2], [4, 5]]")), &["a.toml:4:", "heights"]);
    assert_has(
        &refusal("a.toml", field("[[0, 1], [4, 5]]").replace("kinematic = true", "")),
        &["a.toml:4:", "kinematic"],
    );
}

#[test]
fn a_belt_carries_a_crate_through_a_sensor() {
    let belt = "[[bodies]]\nname = 'belt'\nkinematic = true\nshapes = [\n\
                { box.size = [10, 0.2, 1], material.surface_velocity = ['50 cm/s', 0, 0] },\n\
                { sphere.radius = 0.1, position = [0.5, 0.2, 0], sensor = true },\n]";
    let rig = loaded("a.toml", thing("box.size = [0.2, 0.2, 0.2]", &format!("position = [0, 0.2, 0]\n{belt}")));
    let (mut simulation, mut places) = (run(&rig, 0), Vec::new());
    for _ in 0..120 {
        simulation.step(&[]);
        let is_sensed = |event: &Event| matches!(event, Event::SensorEntered { .. } | Event::SensorLeft { .. });
        places.extend(simulation.events().filter(is_sensed).map(|_| body(&simulation, "thing").pose.position.x));
    }
    assert_at(body(&simulation, "thing").linear_velocity, [0.5, 0.0, 0.0], 1e-3);
    assert_eq!(places.len(), 2);
    places.into_iter().zip([0.3, 0.7]).for_each(|(got, wanted)| assert_near(got, wanted + 0.005, 0.005));
}

#[test]
fn a_cylinder_takes_its_whole_length_and_a_belt_its_speed_by_the_minute() {
    let [whole, half] = [("length = '30 cm'", "'30 m/min'"), ("half_length = 0.15", "0.5")].map(|(size, speed)| {
        let shape = format!("cylinder = {{ radius = 0.1, {size} }}, material.surface_velocity = [{speed}, 0, 0]");
        loaded("a.toml", thing(&shape, ""))
    });
    assert!(whole.image.as_bytes() == half.image.as_bytes());
    let both = thing("cylinder = { radius = 0.1, length = 1, half_length = 1 }", "");
    assert_has(&refusal("a.toml", both), &["`length`", "`half_length`"]);
}

#[test]
fn a_run_tells_what_enters_and_leaves_each_sensor() {
    // At 1 m/s, its two balls span x from t − 0.2 to t + 0.2. The gates span 0.505 to 0.605, and 1.005 to 1.105.
    let rig = "gravity = [0, 0, 0]\nrate = 100\n\
               [[bodies]]\nname = 'cart'\nmass = 1\nlinear_velocity = [1, 0, 0]\n\
               shapes = [{ sphere.radius = 0.1, position = [-0.1, 0, 0] }, { sphere.radius = 0.1, position = [0.1, 0, 0] }]\n\
               [[bodies]]\nname = 'gates'\nkinematic = true\nshapes = [\n\
               { box.size = [0.1, 1, 1], position = [0.555, 0, 0], sensor = true },\n\
               { box.size = [0.1, 1, 1], position = [1.055, 0, 0], sensor = true },\n]";
    let folder = Folder::with(&[("a.toml", rig)]);
    let report = folder.sinew(0, "run a.toml --seconds 1.5 --csv a.csv").out;
    let told = Vec::from_iter(report.lines().filter_map(|line| line.strip_prefix("\"cart\" ")?.split(" (").next()));
    let wanted = [("entered", 0, 31), ("entered", 1, 81), ("left", 0, 81), ("left", 1, 131)];
    assert_eq!(told, wanted.map(|(verb, gate, tick)| format!("{verb} sensor {gate} of \"gates\" at tick {tick}")));
    let table = folder.text("a.csv");
    let last = Vec::from_iter(table.lines().filter_map(|line| line.rsplit(',').next()));
    assert_eq!([0, 21, 41, 56, 76, 141].map(|row| last[row]), ["gates.sensed", "0", "1", "2", "1", "0"]);
}
