//! `sinew skeleton fit` on the bundled figure stripped bare, and the feet of a retargeted walk.

use std::collections::BTreeMap;

use glam::{DAffine3, DQuat, DVec3};

use super::figures::MIXAMO;
use super::{Folder, assert_at, assert_has, point};

/// m: 4% of the bundled figure's height.
const NEAR: f64 = 0.07;

/// An OBJ with each vertex moved, and no normals.
fn moved(obj: &str, change: impl Fn(DVec3) -> DVec3) -> String {
    let line = |line: &str| match line.split_once(' ') {
        Some(("v", numbers)) => {
            let DVec3 { x, y, z } = change(point(numbers.split(' ')));
            format!("v {x} {y} {z}\n")
        }
        Some(("f", corners)) => {
            format!(
                "f {}\n",
                Vec::from_iter(corners.split(' ').map(|corner| corner.split('/').next().unwrap())).join(" ")
            )
        }
        _ => String::new(),
    };
    obj.lines().map(line).collect()
}

/// The faces of an open tube along Y, from one height and radius to another, to be added to an OBJ.
fn tube(x: f64, rings: [[f64; 2]; 2]) -> String {
    let quad = |k: u32| {
        let corners = [(k, 0), (k + 1, 0), (k + 1, 1), (k, 1)].map(|(k, ring)| {
            let ([y, radius], (sine, cosine)) = (rings[ring], (f64::from(k) * std::f64::consts::TAU / 12.0).sin_cos());
            format!("v {} {y} {}\n", x + radius * cosine, radius * sine)
        });
        corners.concat() + "f -4 -3 -2 -1\n"
    };
    (0..12).map(quad).collect()
}

impl Folder {
    fn stripped(&self, file: &str) -> (String, BTreeMap<String, DVec3>) {
        (moved(&self.sinew(0, &format!("pose {file} --obj -")).out, |point| point), self.main_joints(file))
    }

    /// Gives what it printed.
    #[track_caller]
    fn assert_fits(&self, obj: &str, options: &str, wanted: impl IntoIterator<Item = (String, DVec3)>) -> String {
        let printed = self.write("bare.obj", obj).sinew(0, &format!("skeleton fit bare.obj {options} -o fit.glb"));
        let joints = self.main_joints("fit.glb");
        for (part, place) in wanted {
            assert!(joints[&part].distance(place) < NEAR, "{part} is at {}, not {place}", joints[&part]);
        }
        printed.out + &printed.err
    }
}

#[test]
fn the_joints_are_found_however_the_figure_lies() {
    let folder = Folder::new();
    let (obj, joints) = folder.stripped("demo:humanoid");
    let turned = DAffine3::from_rotation_translation(DQuat::from_rotation_y(2.5), DVec3::new(3.0, 1.0, -2.0));
    let there = joints.iter().map(|(part, &place)| (part.clone(), turned.transform_point3(place)));
    let printed = folder.assert_fits(&moved(&obj, |point| turned.transform_point3(point)), "", there);
    assert_has(&printed, &["deg from +Z", "--stand"]);
    let corner = |points: Vec<DVec3>, by: DAffine3| {
        points.into_iter().fold(DVec3::MIN, |most, at| most.max(by.transform_point3(at)))
    };
    assert_at(corner(folder.vertices("fit.glb"), DAffine3::IDENTITY), corner(folder.vertices("demo:humanoid"), turned));
    // In millimetres with Z up, facing X.
    let lying = moved(&obj, |point| 1000.0 * DVec3::new(point.z + 0.5, point.x, point.y));
    assert_has(&folder.assert_fits(&lying, "--stand", joints), &["up axis was Z", "0.001 m", "facing +Z"]);
}

#[test]
fn clothes_props_holes_and_proportions_do_not_mislead() {
    let folder = Folder::with_figures();
    folder.sinew(0, "mesh rebind hero.glb --pose a -o a.glb");
    let (obj, joints) = folder.stripped("a.glb");
    let holed = obj.split_inclusive('\n').enumerate().filter(|(at, line)| at % 53 != 0 || !line.starts_with('f'));
    let (skirt, staff) = (tube(0.0, [[1.05, 0.17], [0.55, 0.3]]), tube(0.68, [[0.0, 0.015], [2.0, 0.015]]));
    folder.assert_fits(&(String::from_iter(holed.map(|line| line.1)) + &skirt + &staff), "", joints.clone());
    // Legs that are short from the crotch down, a stout trunk and a large head.
    let cartoon = |point: DVec3| {
        let height = 0.6 * point.y.min(0.86) + (point.y - 0.86).max(0.0) + 1.2 * (point.y - 1.56).max(0.0);
        (point * (1.2 + 1.2 * ((point.y - 1.54) / 0.05).clamp(0.0, 1.0))).with_y(height)
    };
    folder.assert_fits(&moved(&obj, cartoon), "", joints.into_iter().map(|(part, place)| (part, cartoon(place))));
}

#[test]
fn a_joint_can_be_placed_and_what_is_no_humanoid_is_refused() {
    let folder = Folder::new();
    let (obj, joints) = folder.stripped("demo:humanoid");
    folder.assert_fits(&obj, "--joint lower_leg=0.1,0.4,0.02 --joint left_hand=0.22,0.9,0.01", []);
    for (bone, place) in [("RightLowerLeg", [-0.1, 0.4, 0.02]), ("LeftHand", [0.22, 0.9, 0.01])] {
        assert_at(folder.joint("fit.glb", bone), place);
    }
    folder.write("post.obj", tube(0.0, [[0.0, 0.3], [1.75, 0.3]]) + &tube(0.0, [[1.75, 0.3], [1.76, 0.0]]));
    folder.write("armless.obj", moved(&obj, |point| point.with_x(if point.x.abs() > 0.18 { 0.0 } else { point.x })));
    for (arguments, part) in [
        ("post.obj", "no head"),
        ("armless.obj", "no arms"),
        ("arm.gltf", "skinned to a skeleton already"),
        ("fit.glb", "has a humanoid's skeleton already"),
        ("arm.bvh", "no faces"),
        ("bare.obj --joint left_hnad=0,1,0", "`left_hand`"),
        ("bare.obj --joint head=0,150,0", "far outside"),
    ] {
        folder.assert_refuses(&format!("skeleton fit {arguments} -o no.glb"), &[part]);
    }
    let all = String::from_iter(joints.iter().map(|(part, at)| format!(" --joint {part}={},{},{}", at.x, at.y, at.z)));
    folder.assert_fits(&folder.text("post.obj"), &all, joints);
}

#[test]
fn meshes_that_meet_at_a_seam_get_the_same_weights_there() {
    let folder = Folder::with_figures();
    let [upper, lower] = [[[0.9, 0.08], [0.55, 0.08]], [[0.55, 0.08], [0.1, 0.08]]].map(|rings| tube(0.09, rings));
    folder.write("hose.obj", format!("o upper\n{upper}o lower\n{lower}"));
    folder.sinew(0, "weights auto hero.glb --add hose.obj -o out.glb");
    let meshes = super::meshes(&folder.sinew(0, "pose out.glb --clip walk --time 0.9 --obj -").out);
    let [.., upper, lower] = &meshes[..] else { panic!() };
    assert_at(upper[3], lower[0]);
}

#[test]
fn a_planted_foot_stays_on_other_proportions() {
    let folder = Folder::with_figures();
    folder.sinew(0, "ragdoll hero.glb --character -o walker.toml");
    folder.sinew(0, "bake walker.toml --set sliders.move_z.value=1.2 --seconds 2 -o walk.bvh");
    // Wide hips, short thighs, long shins and long feet.
    let odd = MIXAMO
        .bvh()
        .replace("-0 ", "0 ")
        .replace("9 -5 0", "20 -5 0")
        .replace("Leg\n{\nOFFSET 0 -50 0", "Leg\n{\nOFFSET 0 -25 0");
    folder.write("odd.bvh", odd.replace("0 -6 12", "0 -6 24"));
    folder.write("free.toml", "model = { file = 'odd.bvh', clip_files = [{ file = 'walk.bvh', plant_feet = false }] }");
    let (planted, free) =
        (folder.slide("walk.bvh", "odd.bvh", "walk.bvh"), folder.slide("walk.bvh", "free.toml", "walk"));
    assert!(planted < 0.01 && free > 0.02, "{planted} m, and {free} m if it is left free");
    let (run, floor) = (folder.run("odd.bvh --clip walk.bvh"), folder.joint("odd.bvh", "LeftToeBase").y);
    let lowest = (1..run.rows.len()).map(|tick| run.position("LeftToeBase", tick).y).fold(f64::MAX, f64::min);
    assert!((lowest - floor).abs() < 2e-3, "{lowest} m, on a floor at {floor} m");

    // A cycle on the spot still closes.
    folder.sinew(0, "convert hero.glb --clip walk -o cycle.bvh");
    let [start, end] =
        [0.0, 1.2].map(|time| folder.joint(&format!("odd.bvh --clip cycle.bvh --time {time}"), "RightFoot"));
    assert!(start.distance(end) < 2e-3, "{start}, {end}");
}

#[test]
fn a_character_is_made_of_a_skeleton_whose_legs_and_feet_hang_from_its_root() {
    let folder = Folder::with_figures();
    folder.write("rooted.toml", "model = 'hero.glb'\nbones = [{ name = 'root' }]");
    let loose =
        ["pelvis", "thigh_l", "thigh_r", "foot_l", "foot_r"].map(|bone| format!(" --bone {bone}=root")).concat();
    folder.sinew(0, &format!("skeleton reparent rooted.toml {loose} -o loose.glb"));
    assert_has(&folder.sinew(0, "ragdoll loose.glb --character -o loose.toml").out, &["idle, walk, basic_run"]);
    let hips = folder.joint("loose.toml --set sliders.move_z.value=1 --time 1", "pelvis");
    assert!((hips.y - 1.0).abs() < 0.1 && hips.z > 0.8, "{hips}");
}
