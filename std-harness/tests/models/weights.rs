//! The weight and mesh tools, on a rod whose weights have a closed form.

use glam::DVec3;
use serde_json::json;

use super::support::corpus;
use crate::rod::{Rod, ramps, rigid};
use crate::{Folder, assert_at, assert_has, meshes};

fn folder_with(rod: &Rod) -> Folder {
    let folder = Folder::new();
    folder.write("rod.gltf", rod.gltf().to_string());
    folder
}

impl Folder {
    /// Runs a tool, and gives the weights of each vertex of the last mesh that it wrote.
    #[track_caller]
    fn weights_after(&self, tool: &str) -> Vec<Vec<f64>> {
        self.sinew(0, &format!("weights {tool} -o out.glb"));
        let table = &self.sinew(0, "weights export out.glb -o -").out;
        let rows = Vec::from_iter(table.lines().skip(1).map(|row| Vec::from_iter(row.split(','))));
        let own = rows.iter().filter(|row| row[0] == rows[rows.len() - 1][0]);
        own.map(|row| row[2..].iter().map(|cell| cell.parse().unwrap()).collect()).collect()
    }
}

#[track_caller]
fn assert_weights(got: &[Vec<f64>], rod: &Rod, wanted: impl Fn(f64) -> [f64; 3]) {
    assert_eq!(got.len(), rod.points.len());
    for (got, point) in got.iter().zip(&rod.points) {
        assert!(DVec3::from_slice(got).abs_diff_eq(wanted(point.x).into(), 1e-5), "{got:?} at {point}");
    }
}

#[test]
fn normalising_scales_sums_and_fills_gaps_from_the_nearest_vertex() {
    let rod = Rod::new(|x| ramps(x).map(|weight| if x > 0.8 { 0.0 } else { weight * 0.4 }));
    assert_weights(&folder_with(&rod).weights_after("normalise rod.gltf"), &rod, ramps);
}

#[test]
fn pruning_and_rounding_keep_the_sum() {
    let rod = Rod::new(|_| [0.47, 0.35, 0.18]);
    let folder = folder_with(&rod);
    for (tool, wanted) in [
        ("prune rod.gltf --below 0.2", [47.0 / 82.0, 35.0 / 82.0, 0.0]),
        ("prune rod.gltf --influences 1", [1.0, 0.0, 0.0]),
        ("prune rod.gltf --below 0.9", [1.0, 0.0, 0.0]),
        ("round rod.gltf --step 0.1", [0.5, 0.3, 0.2]),
        ("round rod.gltf --step 0.25", [0.5, 0.25, 0.25]),
    ] {
        assert_weights(&folder.weights_after(tool), &rod, |_| wanted);
    }
}

#[test]
fn smoothing_takes_the_mean_of_neighbours_across_seams() {
    let mut rod = Rod::new(rigid);
    // Splits the ring at X = 0.5 between the faces on either side of it.
    for corners in rod.triangles.iter_mut().filter(|corners| corners.iter().any(|&at| at >= 248)) {
        corners.iter_mut().filter(|at| **at < 248).for_each(|at| *at += 88);
    }
    rod.points.extend_from_within(240..248);
    rod.weights.extend_from_within(240..248);
    // Two of a vertex's six neighbours are in each next ring.
    assert_weights(&folder_with(&rod).weights_after("smooth rod.gltf --strength 0.6"), &rod, |x| {
        let [before, own, after] = [x - 0.05, x, x + 0.05].map(|x| DVec3::from(rigid(x)));
        (own * 0.6 + (before + after) * 0.2).into()
    });
}

#[test]
fn mirroring_copies_the_named_side() {
    let rod = Rod::new(|x| if x > 0.0 { ramps(x) } else { rigid(x) });
    let folder = folder_with(&rod);
    assert_weights(&folder.weights_after("mirror rod.gltf"), &rod, ramps);
    assert_weights(&folder.weights_after("mirror rod.gltf --from right"), &rod, rigid);
}

#[test]
fn a_ramp_is_straight_and_leaves_other_joints_alone() {
    let rod = Rod::new(rigid);
    let got = folder_with(&rod).weights_after("ramp rod.gltf --bone arm.l --width 0.2");
    assert_weights(&got, &rod, |x| if x > 0.0 { ramps(x) } else { rigid(x) });
}

#[test]
fn automatic_weights_follow_the_heat_equation() {
    let rod = Rod::bare(80, 16);
    let folder = folder_with(&rod);
    let got = folder.weights_after("auto rod.gltf");
    // On a cylinder of radius r, w − r²·w″ is a step, so w falls off as e^(−d/r)/2 on each side of the joint.
    for (weights, point) in got.iter().zip(&rod.points).filter(|(_, point)| (0.2..0.7).contains(&point.x)) {
        let tail = (-(point.x - 0.5).abs() / crate::rod::RADIUS).exp() / 2.0;
        assert!((weights[1] - if point.x > 0.5 { 1.0 - tail } else { tail }).abs() < 0.02, "{weights:?} at {point}");
    }
    folder.vertices("out.glb").into_iter().zip(&rod.points).for_each(|(got, &wanted)| assert_at(got, wanted));
}

#[test]
fn wrapping_interpolates_whatever_pose_the_source_is_stored_in() {
    let (high, folder) = (Rod::bare(100, 8), Folder::new());
    folder.write("high.gltf", high.gltf_with(|model| model["nodes"] = json!([{ "name": "high", "mesh": 0 }, {}])));
    folder
        .write("low.gltf", Rod::new(ramps).gltf_with(|model| model["nodes"][1]["rotation"] = json!([0, 0, 0.6, 0.8])));
    assert_weights(&folder.weights_after("wrap low.gltf --add high.gltf"), &high, ramps);
    let tip = high.points[high.points.len() - 1];
    assert_at(*folder.vertices("out.glb --clip bend --time 1").last().unwrap(), [0.5 - tip.y, 0.5, tip.z]);
}

#[test]
fn a_table_goes_out_and_comes_back_as_a_spreadsheet_saves_it() {
    let (rod, folder) = (Rod::new(ramps), folder_with(&Rod::new(rigid)));
    folder.write("ramps.gltf", rod.gltf().to_string()).sinew(0, "weights export ramps.gltf -o ramps.csv");
    let table = String::from_utf8(folder.read("ramps.csv")).unwrap();
    assert!(table.starts_with("mesh,vertex,chest,arm.l,arm.r\nrod,0,0,0,1\n"));
    let (header, rows) = table.split_once('\n').unwrap();
    let german = format!(
        "\u{feff}Weights\r\n\r\n{}\r\n{};;;;\r\n",
        header.replace(',', ";"),
        rows.replace(',', ";").replace('.', ",")
    );
    for text in [table.clone(), german, table.replace(',', "\t").replace("0.25", "25%")] {
        assert_weights(&folder.write("in.csv", text).weights_after("import rod.gltf --table in.csv"), &rod, ramps);
    }
    folder.write("in.csv", "vertex,arm.l,chest,Remarks\n0,3,1,too stiff\n");
    assert_has(
        &folder.sinew(0, "weights import rod.gltf --table in.csv -o out.glb").err,
        &["in.csv:2", "did not sum to 1"],
    );
    assert_eq!(folder.weights_after("import rod.gltf --table in.csv")[..2], [[0.25, 0.75, 0.0], [0.0, 0.0, 1.0]]);
}

#[test]
fn bad_input_names_its_place_and_writes_nothing() {
    let folder = folder_with(&Rod::new(ramps));
    folder.write("out.glb", "kept");
    for (table, parts) in [
        ("vertex,chset\n0,1", ["in.csv:1:2", "did you mean `chest`"]),
        ("vertex,chest\n\n0,much", ["in.csv:3:2", "is no weight"]),
        ("vertex,chest\n0,-1", ["in.csv:2:2", "is no weight"]),
        ("vertex,chest\n0,0", ["in.csv:2", "has no weight"]),
        ("vertex,chest\n1.5,1", ["in.csv:2:1", "is no vertex"]),
        ("vertex,chest\n328,1", ["in.csv:2", "has no vertex 328"]),
        ("vertex,chest\n0,1\n0,1", ["in.csv:3", "on line 2 too"]),
        ("vertex,chest\n0,0,5", ["in.csv:2:3", "no name"]),
        ("0,1", ["in.csv", "no header"]),
    ] {
        folder.write("in.csv", table).assert_refuses("weights import rod.gltf --table in.csv -o out.glb", &parts);
    }
    for (tool, part) in [
        ("weights round rod.gltf --step 0.3", "use 0.333333"),
        ("weights smooth rod.gltf --strength nan", "out of range"),
        ("weights prune rod.gltf --mesh rood", "did you mean `rod`"),
        ("weights ramp rod.gltf --bone chest", "name a joint's child"),
        ("weights mirror arm.gltf", "name them in pairs"),
        ("weights auto rod.gltf", "--mesh"),
        ("weights wrap rod.gltf --mesh rod", "--from"),
        ("weights smooth arm.bvh", "no mesh has a skin"),
        ("mesh rebind rod.gltf --pose t", "hips"),
    ] {
        folder.assert_refuses(&format!("{tool} -o out.glb"), &[part]);
    }
    folder.assert_refuses("weights prune out.glb -o out.glb", &["is the input"]);
    folder.assert_refuses("weights prune rod.gltf -o out.fbx", &["writes .glb"]);
    assert_eq!(folder.read("out.glb"), b"kept");
}

#[test]
fn resetting_transforms_moves_no_vertex() {
    let folder = Folder::new();
    folder.write(
        "skinned.gltf",
        Rod::new(ramps).gltf_with(|model| model["nodes"][0]["scale"] = json!([0.01, 0.01, 0.01])),
    );
    folder.write(
        "prop.gltf",
        Rod::bare(4, 4).gltf_with(|model| {
            model["nodes"][3] =
                json!({ "mesh": 0, "scale": [-1, 2, 3], "rotation": [0, 0.6, 0, 0.8], "translation": [1, 2, 3] });
        }),
    );
    for file in ["skinned.gltf", "prop.gltf"] {
        folder.sinew(0, &format!("mesh reset-transforms {file} -o out.glb"));
        let [before, after] = [file, "out.glb"].map(|file| folder.vertices(&format!("{file} --clip bend --time 0.5")));
        before.into_iter().zip(after).for_each(|(before, after)| assert_at(after, before));
        let [before, after] =
            [file, "out.glb"].map(|file| folder.sinew(0, &format!("check {file}")).out.contains("-scale"));
        assert!(before == (file == "skinned.gltf") && !after);
        let faces = [file, "out.glb"]
            .map(|file| folder.sinew(0, &format!("pose {file} --obj -")).out.split_once("\nf ").unwrap().1.to_owned());
        assert_eq!(faces[0], faces[1]);
    }
}

#[test]
fn loose_vertices_and_flat_faces_go_and_the_rest_stay() {
    let (whole, mut rod) = (Rod::new(ramps), Rod::new(ramps));
    rod.points.insert(0, DVec3::Y);
    rod.weights.insert(0, ramps(0.0));
    rod.triangles.iter_mut().flatten().for_each(|at| *at += 1);
    rod.triangles.push([0, 1, 1]);
    let folder = folder_with(&rod);
    assert_has(&folder.sinew(0, "mesh remove-loose rod.gltf -o out.glb").out, &["vertices removed 1; faces removed 1"]);
    folder.write("whole.gltf", whole.gltf().to_string());
    let [got, wanted] =
        ["out.glb", "whole.gltf"].map(|file| folder.sinew(0, &format!("pose {file} --clip bend --time 1 --obj -")));
    assert_eq!(got.out, wanted.out);
}

#[test]
fn rebinding_lifts_the_arms_and_clips_play_as_before() {
    let folder = Folder::new();
    folder.sinew(0, "bake demo:humanoid --clip walk -o down.glb");
    folder.sinew(0, "mesh rebind down.glb --pose t -o t.glb");
    folder.sinew(0, "mesh rebind t.glb --pose a -o a.glb");
    let shoulder = folder.joint("down.glb", "upper_arm_r");
    let arm = shoulder.distance(folder.joint("down.glb", "forearm_r"));
    assert_at(folder.joint("t.glb", "forearm_r"), shoulder - DVec3::X * arm);
    assert_at(folder.joint("a.glb", "forearm_r"), shoulder - DVec3::new(1.0, 1.0, 0.0) * arm / 2_f64.sqrt());
    assert!(folder.vertices("t.glb").iter().any(|point| point.x < shoulder.x - 2.0 * arm));
    assert!(!folder.sinew(0, "check t.glb").out.contains("bind-"));
    assert_at(
        folder.joint("a.glb --clip 0 --time 0.4", "hand_l"),
        folder.joint("down.glb --clip 0 --time 0.4", "hand_l"),
    );
}

#[test]
fn the_range_of_motion_clip_turns_each_bone_in_turn() {
    let folder = folder_with(&Rod::new(ramps));
    folder.sinew(0, "mesh range-of-motion rod.gltf -o out.glb");
    // The fifth turn of the left arm is a quarter about Z. The right arm's comes 3 s later.
    let [left, right] =
        [2.25, 5.25].map(|time| folder.vertices(&format!("out.glb --clip range_of_motion --time {time}")));
    assert_at(left[320], [0.4, 0.5, 0.0]);
    assert_at(left[0], [-1.0, 0.1, 0.0]);
    assert_at(right[0], [-0.6, -0.5, 0.0]);
}

/// By brute force, and apart from the tool's own search.
fn distance_to(point: DVec3, triangles: &[[DVec3; 3]]) -> f64 {
    let to_side = |a: DVec3, b: DVec3| {
        point.distance(a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)))
    };
    let to_triangle = |&[a, b, c]: &[DVec3; 3]| {
        let normal = (b - a).cross(c - a).normalize();
        let is_over = [(a, b), (b, c), (c, a)].iter().all(|&(p, q)| (q - p).cross(point - p).dot(normal) >= 0.0);
        if is_over { (point - a).dot(normal).abs() } else { to_side(a, b).min(to_side(b, c)).min(to_side(c, a)) }
    };
    let nearest_corner =
        triangles.iter().map(|corners| corners[0].distance_squared(point)).fold(f64::MAX, f64::min).sqrt();
    let may_be_nearer =
        |[a, b, c]: &&[DVec3; 3]| a.distance(point) <= nearest_corner + a.distance(*b).max(a.distance(*c));
    triangles.iter().filter(may_be_nearer).map(to_triangle).fold(f64::MAX, f64::min)
}

#[test]
#[ignore = "needs SINEW_CORPUS"]
fn the_slime_stays_wrapped_through_its_take() {
    let folder = Folder::new();
    folder.write("slime.fbx", std::fs::read(corpus("fbx/maya_slime_7500_binary.fbx")).unwrap());
    folder.sinew(0, "weights wrap slime.fbx -o wrapped.glb");
    folder.sinew(0, "convert slime.fbx -o plain.glb");
    let gaps = |arguments: &str| {
        let obj = &folder.sinew(0, &format!("pose {arguments} --obj -")).out;
        let (objects, faces) =
            (meshes(obj), obj.rsplit_once("\no ").unwrap().1.lines().filter_map(|line| line.strip_prefix("f ")));
        let all = objects.concat();
        let corner = |word: &str| all[word.split('/').next().unwrap().parse::<usize>().unwrap() - 1];
        let low: Vec<[DVec3; 3]> =
            faces.map(|face| Vec::from_iter(face.split(' ').map(corner)).try_into().unwrap()).collect();
        let size = (objects[0].iter().fold(DVec3::MIN, |a, b| a.max(*b))
            - objects[0].iter().fold(DVec3::MAX, |a, b| a.min(*b)))
        .max_element();
        (Vec::from_iter(objects[0].iter().map(|&point| distance_to(point, &low))), size)
    };
    let (at_rest, size) = gaps("wrapped.glb");
    let worst = |file: &str, time: f64| {
        let now = gaps(&format!("{file} --clip 0 --time {time}")).0;
        now.iter().zip(&at_rest).map(|(now, rest)| (now - rest) / size).fold(0.0, f64::max)
    };
    let times = (0..=8).map(|step| 0.033 + f64::from(step) / 4.0);
    let (wrapped, when) =
        times.map(|time| (worst("wrapped.glb", time), time)).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    let unwrapped = worst("plain.glb", when);
    println!(
        "at most {:.3}% of {size:.2} m further than at rest; unwrapped, {:.1}%",
        100.0 * wrapped,
        100.0 * unwrapped
    );
    assert!(wrapped < 0.02 && unwrapped > 0.02);
}
