//! The tools on awkward figures: of several meshes, stored in a pose, or scaled. `.ci/pipeline` sweeps real ones.

use glam::DVec3;
use serde_json::{Value, json};

use crate::rod::{RADIUS, Rod, ramps, rigid};
use crate::{Folder, assert_at, assert_has};

/// Stores the left arm turned by 74°.
fn posed(model: &mut Value) {
    model["nodes"][1]["rotation"] = json!([0, 0, 0.6, 0.8]);
}

impl Folder {
    /// In the stored pose and, if `in_clip`, twice in the clip `bend`.
    #[track_caller]
    fn assert_same_surface(&self, files: [&str; 2], in_clip: bool, allowed: f64) {
        for moment in
            ["", "--clip bend --time 0.43", "--clip bend --time 1"].into_iter().take(if in_clip { 3 } else { 1 })
        {
            let [before, after] = files.map(|file| self.vertices(&format!("{file} {moment}")));
            assert_eq!(before.len(), after.len());
            let moved = before.iter().zip(&after).map(|(a, b)| a.distance(*b)).fold(0.0, f64::max);
            assert!(moved <= allowed, "{files:?} {moment}: {moved} m");
        }
    }

    /// The halves of a rod as two meshes of `two.glb`: `rod` on the left, and `right`.
    fn with_halves(left: fn(f64) -> [f64; 3], right: fn(f64) -> [f64; 3]) -> Self {
        let (folder, mut halves) = (Self::new(), [Rod::new(left), Rod::new(right)]);
        for (half, side) in halves.iter_mut().zip([1.0, -1.0]) {
            half.triangles.retain(|corners| corners.iter().all(|&at| half.points[at as usize].x * side > -0.01));
        }
        folder.write("left.gltf", halves[0].gltf_with(posed));
        folder.write("right.gltf", halves[1].gltf_with(|model| model["nodes"][3]["name"] = json!("right")));
        folder.sinew(0, "mesh remove-loose left.gltf --add right.gltf --mesh rod -o two.glb");
        folder
    }

    /// Of each vertex of a mesh, the weights on the chest and the arms.
    fn weights(&self, file: &str, mesh: &str) -> Vec<DVec3> {
        let table = self.sinew(0, &format!("weights export {file} --mesh {mesh} -o -")).out;
        table.lines().skip(1).map(|row| crate::point(row.split(',').skip(2))).collect()
    }
}

#[test]
fn automatic_weights_leave_a_posed_mesh_where_it_is() {
    let folder = Folder::new();
    folder.write("rod.gltf", Rod::new(rigid).gltf_with(posed));
    assert_has(&folder.sinew(0, "weights auto rod.gltf --mesh rod -o out.glb").out, &["bound again"]);
    folder.assert_same_surface(["rod.gltf", "out.glb"], false, 1e-4);
}

#[test]
fn a_vertex_takes_no_weight_from_a_bone_that_it_cannot_see() {
    // The left arm's bone runs beside the rod, 1 cm outside it. The chest's runs inside, but 9 cm off its axis the other way.
    let rod = Rod::bare(20, 16);
    let folder = Folder::new();
    folder.write(
        "rod.gltf",
        rod.gltf_with(|model| {
            model["nodes"] = json!([
                { "name": "chest", "translation": [-1, -0.9 * RADIUS, 0], "children": [4] },
                { "name": "arm.l", "translation": [-1, 1.1 * RADIUS, 0], "children": [5] },
                { "name": "arm.r", "translation": [9, 9, 9] },
                { "name": "rod", "mesh": 0 },
                { "name": "tip", "translation": [2, 0, 0] },
                { "name": "other tip", "translation": [2, 0, 0] },
            ]);
        }),
    );
    folder.sinew(0, "weights auto rod.gltf --bone chest --bone arm.l --bone arm.r -o out.glb");
    // The way there from the upper sides starts inwards, so only a ray tells that the arm's bone is outside.
    folder.weights("out.glb", "rod").into_iter().for_each(|weights| assert_at(weights, DVec3::X));
}

#[test]
fn mirroring_reaches_another_mesh() {
    let folder = Folder::with_halves(ramps, rigid);
    folder.sinew(0, "weights mirror two.glb -o out.glb");
    let points = Rod::new(ramps).points.into_iter().filter(|point| point.x < 0.01);
    folder.weights("out.glb", "right").into_iter().zip(points).for_each(|(got, point)| assert_at(got, ramps(point.x)));
    folder.assert_refuses("weights mirror two.glb --mesh right --from right -o out.glb", &["no vertex on the left"]);
}

#[test]
fn every_mesh_serves_a_wrap_and_one_that_lies_far_off_is_refused() {
    let (folder, mut high) = (Folder::with_halves(ramps, ramps), Rod::bare(50, 8));
    let alone = |model: &mut Value| model["nodes"] = json!([{ "name": "high", "mesh": 0 }, {}]);
    folder.write("high.gltf", high.gltf_with(alone)).sinew(0, "weights wrap two.glb --add high.gltf -o out.glb");
    folder
        .weights("out.glb", "high")
        .into_iter()
        .zip(&high.points)
        .for_each(|(got, point)| assert_at(got, ramps(point.x)));
    folder.assert_refuses(
        "weights wrap two.glb --add high.gltf --from right -o out.glb",
        &["\"high\" lies up to 1.000 m"],
    );
    high.points.iter_mut().for_each(|point| point.z += 1.0);
    folder
        .write("high.gltf", high.gltf_with(alone))
        .assert_refuses("weights wrap two.glb --add high.gltf -o out.glb", &["--within"]);
    folder.sinew(0, "weights wrap two.glb --add high.gltf --within 2 -o out.glb");
}

#[test]
fn a_wrap_carries_blend_shapes_onto_an_obj() {
    let folder = Folder::new();
    folder.write("patch.obj", "v -0.125 0.5 0\nv -0.125 1 0\nv 0.125 1 0\nf 1 2 3\n");
    assert_has(
        &folder.sinew(0, "weights wrap arm.gltf --add patch.obj -o out.glb").out,
        &["blend shapes carried over 1"],
    );
    let flexed = folder.vertices("out.glb --clip flex --time 0.25");
    assert_at(flexed[10], flexed[2]);
    assert_at(flexed[9], flexed[0].midpoint(flexed[2]));
    assert!(flexed[2].z > 0.03);
}

#[test]
fn weights_that_are_no_numbers_are_found_and_mended() {
    let (folder, rod) = (Folder::new(), Rod::new(|x| if x > 0.2 { [f64::NAN; 3] } else { ramps(x) }));
    folder.write("rod.gltf", rod.gltf().to_string());
    assert_has(&folder.sinew(1, "check rod.gltf").out, &["missing-weights"]);
    folder.sinew(0, "weights normalise rod.gltf -o out.glb");
    let weights = folder.weights("out.glb", "rod");
    assert_at(weights[0], ramps(-1.0));
    assert!(weights[weights.len() - 1].y > 0.97);
}

#[test]
fn a_scale_goes_unless_a_clip_would_then_move_the_mesh() {
    let folder = Folder::new();
    for scale in [[0.997, 0.997, 1.001], [-2.0, 2.0, 2.0]] {
        folder.write("rod.gltf", Rod::new(ramps).gltf_with(|model| model["nodes"][0]["scale"] = json!(scale)));
        assert_has(&folder.sinew(0, "mesh reset-transforms rod.gltf -o out.glb").out, &["\"chest\": reset"]);
        assert_has(&folder.sinew(0, "check out.glb").out, &["Mesh: ok"]);
        folder.assert_same_surface(["rod.gltf", "out.glb"], true, 2e-4);
    }
    for scale in [[2.0, 1.0, 1.0], [0.985, 1.0, 1.0]] {
        folder.write("rod.gltf", Rod::new(ramps).gltf_with(|model| model["nodes"][0]["scale"] = json!(scale)));
        let printed = folder.sinew(0, "mesh reset-transforms rod.gltf -o out.glb");
        assert_has(&printed.err, &["its scale stays", "clip \"bend\" would move by"]);
        assert!(!printed.out.contains("reset"));
        folder.assert_same_surface(["rod.gltf", "out.glb"], true, 2e-4);
    }
}

#[test]
fn an_armature_and_its_meshes_are_frozen() {
    let (folder, half) = (Folder::new(), 0.5_f64.sqrt());
    let exported = Rod::new(ramps).gltf_with(|model| {
        let prop = json!({ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] });
        model["meshes"].as_array_mut().unwrap().push(prop);
        model["nodes"][3]["translation"] = json!([5, 0, 0]);
        model["nodes"].as_array_mut().unwrap().extend([
            json!({ "name": "prop", "mesh": 1, "translation": [0, 30, 0], "rotation": [0, 0.6, 0, 0.8] }),
            json!({
                "name": "armature", "children": [0, 3, 4],
                "translation": [1, 2, 3], "rotation": [half, 0, 0, half], "scale": [0.01, 0.01, 0.01],
            }),
        ]);
    });
    folder.write("rod.gltf", exported).sinew(0, "mesh reset-transforms rod.gltf -o out.glb");
    folder.assert_same_surface(["rod.gltf", "out.glb"], true, 1e-5);
    let run = folder.run("out.glb --clip bend");
    for node in ["armature", "rod", "prop"] {
        assert_at(run.position(node, 30), DVec3::ZERO);
        assert!(run.rotation(node, 30).is_near_identity());
    }
    assert_at(folder.joint("out.glb", "arm.l"), [1.005, 2.0, 3.0]);
    folder.sinew(0, "mesh reset-transforms rod.gltf --keep-pivots -o out.glb");
    assert_at(folder.joint("out.glb", "prop"), [1.0, 2.0, 3.3]);
}

#[test]
fn a_bone_with_an_uneven_scale_is_oriented_by_quarter_turns() {
    let folder = Folder::new();
    folder.write("rod.gltf", Rod::new(ramps).gltf_with(|model| model["nodes"][1]["scale"] = json!([1.3, 1, 0.8])));
    folder.sinew(0, "skeleton add rod.gltf --bone hand.l --parent arm.l --at 1,0.1,0.1 -o hand.glb");
    assert_has(&folder.sinew(0, "skeleton orient hand.glb -o out.glb").err, &["\"arm.l\"", "quarter turns"]);
    folder.assert_same_surface(["rod.gltf", "out.glb"], true, 2e-4);
    assert_at(folder.run("out.glb --seconds 0.1").rotation("arm.l", 0) * DVec3::Y, DVec3::X);
}

#[test]
fn the_surface_moves_as_before_whatever_is_done_to_the_skeleton() {
    let folder = Folder::new();
    folder.write("rod.gltf", Rod::new(ramps).gltf_with(posed));
    let steps = [
        "reparent rod.gltf --bone arm.r=arm.l -o 0.glb",
        "add 0.glb --bone hand.l --parent arm.l --at 1,0.25,0.5 -o 1.glb",
        "orient 1.glb --along z -o 2.glb",
        "rename 2.glb --bone chest=trunk -o 3.glb",
        "remove 3.glb --unused -o 4.glb",
    ];
    steps.iter().for_each(|step| _ = folder.sinew(0, &format!("skeleton {step}")));
    folder.assert_same_surface(["rod.gltf", "4.glb"], true, 2e-4);
    assert_eq!(folder.info("4.glb")["bone_list"][2], json!({ "name": "arm.r", "parent": "arm.l" }));
    assert_eq!([folder.info("3.glb")["bones"].clone(), folder.info("4.glb")["bones"].clone()], [5, 4]);

    folder.write("rod.gltf", Rod::new(ramps).gltf().to_string());
    folder.sinew(0, "skeleton add rod.gltf --bone hand.l --parent arm.l --at 1,0.25,0.5 -o 0.glb");
    folder.sinew(0, "skeleton mirror 0.glb -o 1.glb");
    assert_at(folder.joint("1.glb", "hand.r"), [-1.0, 0.25, 0.5]);
    folder.sinew(0, "skeleton orient 1.glb --along x -o 2.glb");
    assert_at(folder.run("2.glb --seconds 0.1").rotation("arm.l", 0) * DVec3::X, DVec3::new(0.5, 0.25, 0.5) / 0.75);
    // The hand keeps its motion, and the chest takes the arm's skin.
    folder.sinew(0, "skeleton remove 1.glb --bone arm.l -o 2.glb");
    assert_at(folder.joint("2.glb --clip bend --time 1", "hand.l"), [0.25, 0.5, 0.5]);
    assert_at(folder.vertices("2.glb --clip bend --time 1")[320], [1.0, RADIUS, 0.0]);
    for (step, part) in [
        ("reparent rod.gltf --bone chest=arm.l", "hangs from"),
        ("remove rod.gltf --bone chest", "no bone above it"),
        ("remove rod.gltf --bone rod", "holds mesh"),
        ("rename rod.gltf --bone chest=arm.l", "would both be"),
        ("rename rod.gltf --to unity", "hips"),
        ("add rod.gltf --bone chest --parent arm.l", "already"),
        ("mirror rod.gltf", "lacks a partner"),
    ] {
        folder.assert_refuses(&format!("skeleton {step} -o no.glb"), &[part]);
    }
}

#[test]
fn a_reduced_rod_keeps_its_girth_its_ends_and_its_ramps() {
    let (folder, rod) = (Folder::new(), Rod::new(ramps));
    folder.write("rod.gltf", rod.gltf().to_string());
    assert_has(
        &folder.sinew(0, "mesh reduce rod.gltf --triangles 112 -o out.glb").out,
        &["640 to 112", "by about 0.0 mm"],
    );
    let (points, weights) = (folder.vertices("out.glb"), folder.weights("out.glb", "rod"));
    weights.iter().zip(&points).for_each(|(&got, point)| assert_at(got, ramps(point.x)));
    for x in [-1.0, 1.0] {
        assert_eq!(points.iter().filter(|point| (point.x - x).abs() < 1e-4).count(), 8);
    }
    assert!(points.iter().filter(|point| (0.39..0.61).contains(&point.x.abs())).count() >= 32);
    assert_has(&folder.sinew(0, "mesh reduce rod.gltf --triangles 4 -o out.glb").out, &["640 to "]);
    folder.assert_refuses("mesh reduce rod.gltf --triangles 0 -o out.glb", &["at least"]);
}

#[test]
fn a_folder_is_checked_against_a_file_of_standards() {
    let folder = Folder::with(&[("art/bad.glb", "no"), ("art/notes.txt", "")]);
    folder.write("art/deep/rod.gltf", Rod::new(ramps).gltf().to_string());
    folder.write("art/studio.toml", "\u{feff}triangles = 639.0\r\nallow = ['tearing']\r\n");
    let printed = folder.sinew(2, "check art --standards art/studio.toml");
    assert_has(&(printed.out + &printed.err), &["bad.glb", "fault triangle-budget", "art: 2 files, of which 2 failed"]);
    let printed = folder.sinew(0, "check art/deep --standards art/studio.toml --triangles 640 --json");
    assert_eq!(serde_json::from_str::<Value>(&printed.out).unwrap()[0]["faults"], 0);
    folder
        .write("odd.toml", "\ntriangels = 5")
        .assert_refuses("check art --standards odd.toml", &["odd.toml:2", "`triangles`"]);
    folder
        .write("pasted.toml", "triangles =\u{a0}500\n")
        .assert_refuses("check art --standards pasted.toml", &["pasted.toml:1", "retype"]);
}
