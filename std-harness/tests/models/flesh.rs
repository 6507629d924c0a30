//! Pose drivers and muscles against closed forms, on the skinned mesh and through physics and baking.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3};
use sinew_tests::math::assert_near;
use sinew_tests::random::Random;

use super::examples::example;
use super::{Folder, assert_has, meshes, replaced};

fn ease(t: f64) -> f64 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Of the meshes of an OBJ file, by the divergence theorem.
fn volume(obj: &str) -> f64 {
    let vertices = meshes(obj).concat();
    let corner = |word: &str| vertices[word.split('/').next().unwrap().parse::<usize>().unwrap() - 1] - vertices[0];
    let faces = obj.lines().filter_map(|line| line.strip_prefix("f "));
    faces.map(|face| Vec::from_iter(face.split(' ').map(corner))).map(|at| at[0].dot(at[1].cross(at[2])) / 6.0).sum()
}

#[track_caller]
fn assert_same(got: &[DVec3], wanted: &[DVec3], tolerance: f64) {
    assert_eq!(got.len(), wanted.len());
    let worst = got.iter().zip(wanted).map(|(a, b)| a.distance(*b)).fold(0.0, f64::max);
    assert!(worst <= tolerance, "a vertex is {worst} m out");
}

#[test]
fn along_a_row_of_poses_the_shares_ease_from_each_to_the_next_and_then_hold() {
    let folder = Folder::with_examples();
    let run = folder.run("elbow.toml");
    for tick in 0..=150 {
        let degrees = run.value("forearm.rx", tick).to_degrees();
        assert_near(degrees, tick as f64, 0.01);
        let bent = ease(degrees / 60.0 - 1.0);
        assert_near(run.value("half_bent.value", tick), ease(degrees / 60.0) - bent, 1e-6);
        assert_near(run.value("bent.value", tick), bent, 1e-6);
        assert_eq!(run.value("turned.value", tick), 0.0);
    }
    let backwards = folder.run("elbow.toml --set clips.curl.keys.forearm.rx=[[0,0],[2.5,-3]]");
    assert!(
        (0..=150).all(|tick| backwards.value("half_bent.value", tick) + backwards.value("bent.value", tick) == 0.0)
    );
}

#[test]
fn a_driver_compares_only_what_it_measures() {
    let folder = Folder::with_examples();
    let driver = |measure, pose| {
        format!("{{ type = 'pose_driver', bone = 'b', axis = 'y', measure = '{measure}', poses = [{pose}] }}")
    };
    let nodes = [driver("swing", "{ to = 's', rotation = [0, 0, 1] }"), driver("twist", "{ to.t = 0.5, twist = -1 }")];
    let rig = "bones = [{ name = 'b' }]\ncontrols = [{ bone = 'b', order = 'yxz' }]\nsliders = ['s', 't']";
    let events = "events = [{ time = 0, set = { b.rz = 0.25, b.ry = -1 } }]";
    folder.write("a.toml", format!("{rig}\n{events}\nnodes = [{}]", nodes.join(", ")));
    let run = folder.run("a.toml --seconds 0.1");
    assert_near(run.value("s.value", 2), ease(0.25), 1e-6);
    assert_eq!(run.value("t.value", 2), 0.5);
}

#[test]
fn poses_that_add_to_one_slider_are_summed_before_its_range_holds() {
    let poses =
        "{ to = { a = 0.8, b = -0.8, c = 0.8 }, swing = [1, 0, 0] }, { to = { a = -0.8, b = 0.8 }, swing = [2, 0, 0] }";
    let rig = format!(
        "bones = [{{ name = 'arm' }}]\ncontrols = ['arm']\nevents = [{{ time = 0, set.arm.rx = 1.5 }}]\n\
         sliders = [{{ name = 'a', value = 0.9 }}, {{ name = 'b', value = 0.9 }}, {{ name = 'c', value = 0.9 }}]\n\
         nodes = [{{ type = 'pose_driver', bone = 'arm', axis = 'y', poses = [{poses}] }}]"
    );
    let run = Folder::with(&[("a.toml", &rig)]).run("a.toml --seconds 0.1");
    for (slider, wanted) in [("a", 0.9), ("b", 0.9), ("c", 1.0)] {
        assert_near(run.value(&format!("{slider}.value"), 2), wanted, 1e-6);
    }
}

/// The bone is turned at rest and has a slanted axis. A clip takes it through each pose in turn, a second apart.
#[test]
fn scattered_poses_have_all_at_their_own_and_none_at_the_others_and_change_smoothly() {
    let (folder, mut random, axis) = (Folder::new(), Random(22), DVec3::new(1.0, 2.0, -2.0) / 3.0);
    for (count, reach) in [(2, 0.15), (8, 1.5), (31, 1.5)] {
        let mut number = || random.between(-reach, reach);
        let poses =
            Vec::from_iter((0..count).map(|_| (DVec3::new(number(), number(), number()).reject_from(axis), number())));
        let key = |(index, &(swing, twist)): (usize, &(DVec3, f64))| {
            let turn = DQuat::from_scaled_axis(swing) * DQuat::from_axis_angle(axis, twist);
            let (z, y, x) = turn.to_euler(glam::EulerRot::ZYX);
            format!("[{}, {x}, {y}, {z}]", index + 1)
        };
        let pose = |(index, (swing, twist)): (usize, &(DVec3, f64))| {
            format!("{{ to = 's{index}', swing = {swing}, twist = {twist} }}")
        };
        let [keys, poses] =
            [Vec::from_iter(poses.iter().enumerate().map(key)), poses.iter().enumerate().map(pose).collect()];
        let sliders = Vec::from_iter((0..count).map(|index| format!("{{ name = 's{index}', range = [-9, 9] }}")));
        let [keys, poses, sliders] = [keys, poses, sliders].map(|list| list.join(", "));
        let rig = format!(
            "bones = [{{ name = 'b', rotation = [0.3, -1, 2] }}]\nsliders = [{sliders}]\nmodel.playing = ['tour']\n\
             clips = [{{ name = 'tour', keys.b.rotation = [[0, 0, 0, 0], {keys}] }}]\n\
             nodes = [{{ type = 'pose_driver', bone = 'b', axis = {axis}, poses = [{poses}] }}]"
        );
        let run = folder.write("a.toml", rig).run(&format!("a.toml --seconds {count}"));
        let shares = |tick: usize| Vec::from_iter((0..count).map(|index| run.value(&format!("s{index}.value"), tick)));
        for own in 0..=count {
            let wanted = Vec::from_iter((1..=count).map(|index| f64::from(index == own)));
            assert_eq!(shares(60 * own), wanted, "{count} poses");
        }
        let point = |tick| {
            let turn = run.rotation("b", 0).inverse() * run.rotation("b", tick);
            let twist = 2.0 * (turn.xyz().dot(axis) / turn.w).atan();
            let swing = turn * DQuat::from_axis_angle(axis, -twist);
            (swing * swing.w.signum()).to_scaled_axis() + axis * twist
        };
        let gaps = (0..=count).flat_map(|a| (0..a).map(move |b| point(60 * a).distance(point(60 * b))));
        // A share that eases across a gap has a slope of 1.5 over that. Where bands cross, their slopes add.
        let slope_max = 3.0 / gaps.fold(f64::MAX, f64::min);
        for tick in 1..60 * count {
            let (before, now) = (shares(tick - 1), shares(tick));
            assert!(now.iter().all(|&share| share >= 0.0) && now.iter().sum::<f64>() <= 1.0 + 1e-6, "{now:?}");
            let most = slope_max * point(tick).distance(point(tick - 1));
            assert!(before.iter().zip(&now).all(|(a, b)| (a - b).abs() <= most), "{before:?} to {now:?}");
        }
    }
}

/// `biceps.toml` at this size, with a control that also pulls the forearm away.
fn biceps(size: f64, bend: f64, pull: f64) -> String {
    let ring = |y: f64, radius: f64| {
        format!("{{ at = {}, radius = {}, bones = 'biceps' }}", DVec3::new(0.0, y, 0.02) * size, radius * size)
    };
    let [elbow, origin, insertion] =
        [(-0.3, 0.0), (-0.05, 0.02), (-0.35, 0.02)].map(|(y, z)| DVec3::new(0.0, y, z) * size);
    format!(
        "bones = [{{ name = 'upper' }}, {{ name = 'forearm', parent = 'upper', position = {elbow} }}]\n\
         controls = ['forearm']\nevents = [{{ time = 0, set = {{ forearm.rx = {bend}, forearm.y = {} }} }}]\n\
         nodes = [{{ name = 'biceps', type = 'bulge', range = [0.01, 100], \
         origin = {{ bone = 'upper', at = {origin} }}, insertion = {{ bone = 'forearm', at = {insertion} }} }}]\n\
         tubes = [{{ name = 'belly', rings = [{}, {}, {}] }}]",
        -pull * size,
        ring(-0.05, 0.01),
        ring(-0.2, 0.04),
        ring(-0.35, 0.01),
    )
}

#[test]
fn a_muscle_spans_its_ends_and_keeps_its_volume_from_a_fifteenth_to_fifteen_times_its_length() {
    let folder = Folder::new();
    for size in [0.1, 1.0, 10.0] {
        // Two frusta of a prism with 12 sides.
        let area = |radius: f64| 6.0 * (TAU / 12.0).sin() * (radius * size).powi(2);
        let wanted = 2.0 * 0.15 * size / 3.0 * (area(0.01) + area(0.04) + (area(0.01) * area(0.04)).sqrt());
        for (bend, pull) in [(0.0, 0.0), (-2.1, 0.0), (-3.0, 0.0), (1.0, 0.0), (0.0, -0.28), (-1.0, 4.3)] {
            let obj = folder.write("a.toml", biceps(size, bend, pull)).sinew(0, "pose a.toml --time 0.1 --obj -").out;
            assert_near(volume(&obj) / wanted, 1.0, 2e-5);

            let origin = DVec3::new(0.0, -0.05, 0.02) * size;
            let insertion =
                (DVec3::Y * (-0.3 - pull) + DQuat::from_rotation_x(bend) * DVec3::new(0.0, -0.05, 0.02)) * size;
            let (vertices, stretch) = (meshes(&obj).concat(), origin.distance(insertion) / (0.3 * size));
            assert_same(&[vertices[0], vertices[37]], &[origin, insertion], 1e-5 * size);
            for vertex in &vertices[13..25] {
                assert_near(vertex.distance(origin.midpoint(insertion)) / size, 0.04 / stretch.sqrt(), 1e-5);
            }
        }
    }
}

#[test]
fn a_muscle_does_not_bulge_with_a_figure_that_is_scaled_and_stops_at_its_range() {
    let folder = Folder::with_examples();
    let rest = folder.sinew(0, "pose biceps.toml --obj -").out;
    let grown = "clips = [{ name = 'grow', keys.upper.scale = [[0, 2, 2, 2]] }]\n";
    folder.write("grown.toml", grown.to_owned() + example("biceps.toml"));
    let (top, doubled) =
        (folder.joint("grown.toml --clip grow", "forearm").y / -0.3, folder.vertices("grown.toml --clip grow"));
    assert!(top >= 2.0);
    assert_same(&doubled, &Vec::from_iter(meshes(&rest).concat().iter().map(|vertex| vertex * top)), 1e-6);

    let held = folder.sinew(0, "pose biceps.toml --time 1 --set nodes.biceps.range=[0.9,1] --obj -").out;
    assert_near(meshes(&held)[0][0].distance(meshes(&held)[0][37]), 0.27, 1e-6);
    assert_near(volume(&held) / volume(&rest), 1.0, 2e-5);
}

#[test]
fn a_muscle_with_a_radius_takes_the_near_skin_of_a_limb_and_moves_none_at_rest() {
    let folder = Folder::new();
    let rings = Vec::from_iter(
        (0..=6).map(|ring| format!("{{ at = [0, {}, 0], radius = 0.05, bones = 'upper' }}", -0.05 * f64::from(ring))),
    );
    let (bones, _) = example("biceps.toml").split_once("[[tubes]]").unwrap();
    let arm = format!("tubes = [{{ name = 'arm', rings = [{}] }}]\n{bones}", rings.join(", "));
    folder.write("plain.toml", &arm).write("a.toml", arm + "radius = 0.065");
    let (rest, bent) = (folder.vertices("plain.toml"), folder.vertices("a.toml --time 1"));
    assert_same(&folder.vertices("a.toml --time 0"), &rest, 1e-6);
    let farthest = |vertices: &[DVec3]| vertices.iter().map(|vertex| vertex.z).fold(0.0, f64::max);
    // The front of the middle ring is 3 cm from the line, and all the muscle's.
    let origin = DVec3::new(0.0, -0.05, 0.02);
    let line = DVec3::NEG_Y * 0.3 + DQuat::from_rotation_x(-TAU / 3.0) * origin - origin;
    let outward = line.normalize().cross(DVec3::X) * 0.03 / (line.length() / 0.3).sqrt();
    assert_near(farthest(&bent), (origin + line / 2.0 + outward).z, 1e-6);
    let behind = rest.iter().zip(&bent).filter(|pair| pair.0.z < -0.045);
    assert_eq!(behind.filter(|(a, b)| a.distance(**b) < 1e-6).count(), 7);

    // The muscle's skin counts for the arm, which gets the only body.
    let fitted = folder.sinew(0, "ragdoll a.toml -o -").out;
    assert!(fitted.contains("[[bodies]]\nname = \"upper\"") && !fitted.contains("bone = \"biceps\""), "{fitted}");
}

/// `arm.gltf`, whose forearm is a body that falls about Z, with a corrective shape and a muscle.
const FALLING: &str = r#"
model = "arm.gltf"
tubes = [{ name = "belly", rings = [{ at = [0.2, 0.2, 0], radius = 0.1, bones = "biceps" }, { at = [0.2, 1.3, 0], radius = 0.1 }] }]
nodes = [
    { type = "pose_driver", bone = "forearm", axis = "y", poses = [{ to = "bulge", swing = [0, 0, -2] }] },
    { type = "bulge", name = "biceps", origin = { bone = "upper", position = [0.2, 0.2, 0] }, insertion = { bone = "forearm", position = [0.2, 0.3, 0] } },
]
bodies = [{ name = "weight", bone = "forearm", mass = 1, position = [0.1, 1.3, 0], shape = { sphere = { radius = 0.1 } } }]
joints = [{ name = "elbow", type = "hinge", child = "weight", anchor = [-0.1, -0.3, 0], axis = "z" }]
"#;

#[test]
fn flesh_follows_the_bodies_of_a_ragdoll_and_is_baked() {
    let folder = Folder::new();
    let run = folder.write("a.toml", FALLING).run("a.toml --seconds 0.6");
    let angle = |tick| (run.rotation("forearm", tick) * DVec3::X).truncate().to_angle();
    assert!(angle(30) < -1.0, "{}", angle(30));
    (0..=30).for_each(|tick| assert_near(run.value("bulge.weight", tick), ease(angle(tick) / -2.0), 1e-5));

    let posed = folder.sinew(0, "pose a.toml --time 0.5 --obj -").out;
    let insertion = run.position("forearm", 30) + run.rotation("forearm", 30) * DVec3::new(0.2, 0.3, 0.0);
    assert_same(&[*meshes(&posed).concat().last().unwrap()], &[insertion], 1e-5);
    for file in ["baked.glb", "baked.fbx"] {
        folder.sinew(0, &format!("bake a.toml --seconds 0.6 --error 0 --set events=[{{time=0,stop={{}}}}] -o {file}"));
        let mut baked = meshes(&folder.sinew(0, &format!("pose {file} --clip 0 --time 0.5 --obj -")).out);
        baked.sort_by_key(Vec::len);
        let mut wanted = meshes(&posed);
        wanted.sort_by_key(Vec::len);
        assert_same(&baked.concat(), &wanted.concat(), 1e-4);
    }
}

const FACE: &str = r#"
model = "arm.gltf"
sliders = ["happy", "blink"]
nodes = [{ type = "morph_group", slider = "happy", fades = ["blink"] }, { type = "morph_group", slider = "blink" }]
"#;

#[test]
fn a_rig_with_flesh_and_a_world_of_such_rigs_have_the_flag_that_older_builds_refuse() {
    /// Where the flags of the settings are, and the one for flesh.
    const FLAGS: (usize, u8) = (56, 4);
    let folder = Folder::with_examples();
    folder
        .write("face.toml", FACE)
        .write("world.toml", "kinds = [{ name = 'arm', file = 'elbow.toml', capacity = 1 }]");
    for (name, has_flag) in
        [("elbow", true), ("biceps", true), ("face", true), ("hair", true), ("world", true), ("soft", false)]
    {
        folder.sinew(0, &format!("convert {name}.toml -o a.rig"));
        assert_eq!(folder.read("a.rig")[FLAGS.0] & FLAGS.1 != 0, has_flag, "{name}");
    }
}

#[test]
fn wrong_flesh_is_refused_with_its_place_and_its_fix() {
    let folder = Folder::with_examples();
    folder.write("face.toml", FACE);
    let cases = [
        ("elbow", "\"120 deg\"", "\"60.5 deg\"", "poses have numbers 0 and 1 within 1 deg"),
        ("elbow", "\"80 deg\"", "0", "poses have number 2 within 1 deg of rest"),
        ("elbow", "\"120 deg\"", "120", "poses.1.swing is over half a turn"),
        ("elbow", "\"120 deg\"", "\"180 deg\"", "number 1 half a turn from rest"),
        ("elbow", "[\"60 deg\", 0, 0]", "[0, 1, 0]", "give that part as `twist`"),
        ("elbow", "to = \"bent\"", "to = \"bnet\"", "poses.1.to names \"bnet\""),
        ("elbow", "to = \"bent\"", "to = \"forearm.rx\"", "dependency cycle"),
        ("biceps", "name = \"biceps\"\n", "", "has no bone"),
        ("biceps", "[0, -0.35, 0.02] }\n", "[0, -0.05, 0.02] }\n", "is where the origin is"),
        ("biceps", "bone = \"forearm\"", "bone = \"forarm\"", "insertion.bone is \"forarm\""),
        ("biceps", "type = \"bulge\"", "type = \"bulge\"\nradius = 0.1", "is for a bone with no skin yet"),
        ("hair", "[\"lock\", \"lock_2\"]", "[\"lock_2\", \"lock\"]", "which it is not below"),
        ("hair", "= [\"skull\"]", "= [\"skul\"]", "no collider group has that name"),
        ("hair", "stiffness = 0.6", "drag = 2", "write a share from 0 to 1"),
        ("face", "fades = [\"blink\"]", "fades = [\"happy\"]", "works no other morph_group"),
    ];
    for (name, old, new, message) in cases {
        folder.write("a.toml", replaced(&folder.text(&format!("{name}.toml")), old, new));
        folder.assert_refuses("run a.toml", &["a.toml:", message]);
    }
    let askew =
        "{ type = 'bulge', bone = 'flag', origin = 'upper', insertion = { bone = 'forearm', position = [0.1, 0, 0] } }";
    let printed = folder.write("a.toml", format!("model = 'arm.gltf'\nnodes = [{askew}]")).sinew(2, "run a.toml");
    assert_has(&printed.err, &["bone has no axis within 2 deg"]);
}
