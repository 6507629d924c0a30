//! Other people's models against answers from other programs. `SINEW_CORPUS` names the folder that holds `gltf/`, `fbx/`
//! and `bvh/`. The answers for glTF and BVH, from three.js, are in `../reference/skinning` as seen from there. Those for
//! FBX are OBJ files that each authoring tool wrote.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use glam::DVec3;
use sinew_harness::{LoadOptions, Loaded, ModelOptions, load, number};
use sinew_tools::pose::Still;

use super::support::corpus;
use crate::{joints, meshes};

fn open(path: &Path, model: ModelOptions) -> Loaded {
    let mut options = LoadOptions::default();
    options.model = model;
    load(path.to_str().unwrap(), &options).unwrap_or_else(|e| panic!("{e}"))
}

pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] });
    BTreeSet::from_iter(files).into_iter().collect()
}

/// The model after it has been written as GLB and read again.
fn exported(loaded: &Loaded) -> Loaded {
    let file = tempfile::Builder::new().suffix(".glb").tempfile().unwrap();
    fs::write(&file, loaded.to_glb().unwrap().0).unwrap();
    open(file.path(), ModelOptions::default())
}

/// The vertices of each mesh, and the named nodes. With no clip, the stored pose.
fn pose(
    loaded: &Loaded,
    clip: Option<&str>,
    time: f64,
    in_source_space: bool,
) -> (Vec<Vec<DVec3>>, Vec<(String, DVec3)>) {
    let (mut still, mut obj, mut table) = (Still::new(loaded).unwrap(), Vec::new(), Vec::new());
    if let Some(clip) = clip {
        still.sample(loaded.find_clip(clip).unwrap(), number::fx(time).unwrap());
    }
    if in_source_space {
        still.use_source_space();
    }
    still.write_obj(&mut obj).and_then(|()| still.write_joints(&mut table)).unwrap();
    (meshes(str::from_utf8(&obj).unwrap()), joints(str::from_utf8(&table).unwrap()))
}

/// The rows of an answer: the fields that say what is meant, and its position.
fn answers(path: &Path) -> Vec<(Vec<String>, DVec3)> {
    let row = |line: &str| {
        let mut fields: Vec<String> = line.split(',').map(str::to_owned).collect();
        let position: Vec<f64> = fields.drain(fields.len() - 3..).map(|field| field.parse().unwrap()).collect();
        (fields, DVec3::from_slice(&position))
    };
    fs::read_to_string(path).unwrap().lines().skip(1).map(row).collect()
}

/// Compares pairs of a result and its answer, to a share of the largest coordinate.
#[track_caller]
fn assert_agree(what: impl std::fmt::Display, pairs: &[(DVec3, DVec3)], share: f64) {
    let size = pairs.iter().map(|pair| pair.1.abs().max_element()).fold(0.0, f64::max);
    let error = pairs.iter().map(|pair| pair.0.distance(pair.1)).fold(0.0, f64::max);
    println!("{:.1e} {what}", error / size.max(f64::MIN_POSITIVE));
    assert!(!pairs.is_empty() && error <= share * size, "{what}: off by {error}, where coordinates reach {size}");
}

#[test]
#[ignore = "needs SINEW_CORPUS"]
fn every_gltf_answer_is_met_before_and_after_export() {
    let folder = corpus("../reference/skinning/gltf");
    let mut by_model = BTreeMap::<String, Vec<_>>::new();
    for path in files_under(&folder) {
        let name = path.strip_prefix(&folder).unwrap().with_extension("").with_extension("");
        by_model.entry(name.display().to_string()).or_default().extend(answers(&path));
    }
    assert!(by_model.len() >= 31);
    for (name, rows) in by_model {
        let path = ["glb", "gltf", "vrma"]
            .map(|end| corpus(&format!("gltf/{name}.{end}")))
            .into_iter()
            .find(|path| path.exists());
        let source = open(&path.unwrap(), ModelOptions::default());
        let index = |field: &String| field.parse::<usize>().unwrap();
        // Meshes come in the order of their nodes, and then of their primitives.
        let primitive = |fields: &[String]| (index(&fields[2]), index(&fields[4]));
        let order = BTreeSet::from_iter(rows.iter().filter(|row| row.0.len() == 6).map(|row| primitive(&row.0)));
        for (form, loaded) in [("exported ", &exported(&source)), ("", &source)] {
            let mut pairs = Vec::new();
            for rows in rows.chunk_by(|a, b| a.0[..2] == b.0[..2]) {
                let (clip, time) =
                    (Some(rows[0].0[0].as_str()).filter(|&clip| clip != "-1"), rows[0].0[1].parse().unwrap());
                let (meshes, joints) = pose(loaded, clip, time, true);
                pairs.extend(rows.iter().map(|(fields, answer)| match &fields[..] {
                    [_, _, node] => (joints[index(node)].1, *answer),
                    _ => (meshes[order.range(..primitive(fields)).count()][index(&fields[5])], *answer),
                }));
            }
            assert_agree(format_args!("{form}{name}"), &pairs, 1e-4);
        }
    }
}

#[test]
#[ignore = "needs SINEW_CORPUS"]
fn every_bvh_answer_is_met() {
    for name in ["cmu_01_01", "makehuman_benchmark", "makehuman_face_poseunits", "simple_zxy"] {
        let path = corpus(&format!("bvh/{name}.bvh"));
        let text = fs::read_to_string(&path).unwrap();
        let step: f64 = text.split_once("Frame Time:").unwrap().1.split_whitespace().next().unwrap().parse().unwrap();
        let (loaded, mut pairs) = (open(&path, ModelOptions::default()), Vec::new());
        let rows = answers(&corpus(&format!("../reference/skinning/bvh/{name}.joints.csv")));
        for rows in rows.chunk_by(|a, b| a.0[0] == b.0[0]) {
            let time = step * rows[0].0[0].parse::<f64>().unwrap();
            let joints = BTreeMap::from_iter(pose(&loaded, Some("0"), time, true).1);
            pairs.extend(rows.iter().map(|(fields, answer)| (joints[&fields[1]], *answer)));
        }
        assert_agree(name, &pairs, 1e-4);
    }
}

/// A file, a snapshot of it, and the take and the time of that.
const SNAPSHOTS: &[(&str, &str, Option<&str>, f64)] = &[
    ("max_transformed_skin_7500_binary", "max_transformed_skin_5", Some("0"), 5.0 / 30.0),
    ("max_transformed_skin_7500_binary", "max_transformed_skin_15", Some("0"), 15.0 / 30.0),
    ("max_transformed_skin_6100_ascii", "max_transformed_skin_5", Some("0"), 5.0 / 30.0),
    ("max_transformed_skin_6100_ascii", "max_transformed_skin_15", Some("0"), 15.0 / 30.0),
    ("maya_game_sausage_7500_binary_combined", "maya_game_sausage_wiggle_10", Some("wiggle"), 10.0 / 24.0),
    ("maya_game_sausage_7500_binary_combined", "maya_game_sausage_spin_7", Some("spin"), 27.0 / 24.0),
    ("maya_game_sausage_7500_binary_combined", "maya_game_sausage_deform_15", Some("deform"), 55.0 / 24.0),
    ("blender_279_sausage_7400_binary", "blender_279_sausage_base_0", Some("Base"), 0.0),
    ("blender_279_sausage_7400_binary", "blender_279_sausage_spin_15", Some("Spin"), 15.0 / 24.0),
    ("blender_279_sausage_7400_binary", "blender_279_sausage_wiggle_20", Some("Wiggle"), 20.0 / 24.0),
    ("maya_dual_quaternion_7500_ascii", "maya_dual_quaternion", None, 0.0),
    ("maya_dual_quaternion_scale_7500_ascii", "maya_dual_quaternion_scale", None, 0.0),
    ("maya_dq_weights_7500_binary", "maya_dq_weights_10", Some("0"), 10.0 / 24.0),
    ("maya_dq_weights_7500_binary", "maya_dq_weights_18", Some("0"), 18.0 / 24.0),
    ("maya_blend_inbetween_7500_binary", "maya_blend_inbetween_30", Some("0"), 30.0 / 24.0),
    ("maya_blend_inbetween_7500_binary", "maya_blend_inbetween_65", Some("0"), 65.0 / 24.0),
    ("maya_blend_inbetween_7500_binary", "maya_blend_inbetween_80", Some("0"), 80.0 / 24.0),
    ("maya_blend_inbetween_7500_binary", "maya_blend_inbetween_120", Some("0"), 120.0 / 24.0),
    ("maya_mixed_inherit_mode_7700_ascii", "maya_mixed_inherit_mode_0", Some("0"), 0.0),
    ("maya_mixed_inherit_mode_7700_ascii", "maya_mixed_inherit_mode_3", Some("0"), 3.0 / 24.0),
    ("maya_mixed_inherit_mode_7700_ascii", "maya_mixed_inherit_mode_7", Some("0"), 7.0 / 24.0),
    ("maya_advanced_skinned_pivot_7700_binary", "maya_advanced_skinned_pivot", None, 0.0),
    ("blender_293_half_skinned_7400_binary", "blender_293_half_skinned", None, 0.0),
    ("maya_kenney_character_7700_binary", "maya_kenney_character_4", Some("0"), 4.0 / 24.0),
    ("maya_kenney_character_7700_binary", "maya_kenney_character_9", Some("0"), 9.0 / 24.0),
];

/// Each point of `results` with the nearest of `answers`, and the reverse.
fn nearest_pairs(results: &[DVec3], answers: &[DVec3]) -> Vec<(DVec3, DVec3)> {
    let nearest = |to: DVec3, among: &[DVec3]| {
        among.iter().map(|&point| (point.distance_squared(to), point)).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1
    };
    let forward = results.iter().map(|&result| (result, nearest(result, answers)));
    forward.chain(answers.iter().map(|&answer| (nearest(answer, results), answer))).collect()
}

#[test]
#[ignore = "needs SINEW_CORPUS"]
fn every_fbx_snapshot_is_met_before_and_after_export() {
    for &(file, snapshot, clip, time) in SNAPSHOTS {
        let loaded = open(&corpus(&format!("fbx/{file}.fbx")), ModelOptions::default());
        let answers = meshes(&fs::read_to_string(corpus(&format!("fbx/{snapshot}.obj"))).unwrap()).concat();
        let results = pose(&loaded, clip, time, true).0;
        // 3ds Max puts vertices in an order of its own, and every tool does so with meshes.
        let pairs = match &results[..] {
            [only] if !file.starts_with("max_") => {
                assert_eq!(only.len(), answers.len(), "{snapshot}");
                only.iter().copied().zip(answers).collect()
            }
            _ => nearest_pairs(&results.concat(), &answers),
        };
        assert_agree(format_args!("{file}: {snapshot}"), &pairs, 2e-3);
        let [before, after] = [&loaded, &exported(&loaded)].map(|loaded| pose(loaded, clip, time, false).0.concat());
        // These have weights halfway between two steps of 2⁻¹⁵, which a 32-bit float tips to the other step.
        let allowed = if file.starts_with("maya_dual_quaternion") { 1e-4 } else { 1e-6 };
        assert_agree(format_args!("exported {snapshot}"), &nearest_pairs(&after, &before), allowed);
    }
}

/// Every vertex in the world, as ufbx deforms it from the file's own curves, with no baking and no helper nodes.
pub fn evaluated(scene: &ufbx::Scene, take: &ufbx::AnimStack, time: f64) -> Vec<DVec3> {
    let options = ufbx::EvaluateOpts { evaluate_skinning: true, ..Default::default() };
    let (posed, mut points) = (scene.evaluate(&take.anim, time, options).unwrap(), Vec::new());
    for (node, mesh) in posed.nodes.iter().filter_map(|node| Some((node, node.mesh.as_ref()?))) {
        for &point in &mesh.skinned_position.values {
            let at =
                if mesh.skinned_is_local { ufbx::transform_position(&node.geometry_to_world, point) } else { point };
            points.push(DVec3::new(at.x, at.y, at.z));
        }
    }
    points
}

#[test]
#[ignore = "needs SINEW_CORPUS"]
fn every_fbx_take_meets_its_curves_at_its_frames_and_between_them() {
    let mut takes = 0;
    for path in files_under(&corpus("fbx")).iter().filter(|path| path.extension().is_some_and(|end| end == "fbx")) {
        let scene = ufbx::load_memory(&fs::read(path).unwrap(), Default::default()).unwrap();
        let loaded = open(path, ModelOptions::default());
        for (index, take) in scene.anim_stacks.iter().enumerate().filter(|_| !scene.meshes.is_empty()) {
            let rate = scene.settings.frames_per_second;
            let frames = (take.time_end - take.time_begin) * rate;
            for (past, allowed) in [(0.0, 1e-4), (0.37, 5e-4)] {
                let frame = |share: f64| ((share * frames).round() + past).min(frames);
                let times = [0.0, 0.237, 0.611, 1.0].map(|share| take.time_begin + frame(share) / rate);
                let pairs = times.map(|time| {
                    let got = pose(&loaded, Some(&index.to_string()), time, true).0.concat();
                    let wanted = evaluated(&scene, take, time);
                    assert_eq!(got.len(), wanted.len());
                    Vec::from_iter(got.into_iter().zip(wanted))
                });
                assert_agree(format_args!("{}, take {index}, {past} past", path.display()), &pairs.concat(), allowed);
            }
            takes += 1;
        }
    }
    assert!(takes > 0);
}

#[test]
#[ignore = "needs SINEW_CORPUS"]
fn every_model_converts_to_the_same_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let files = ["gltf", "fbx", "bvh"].into_iter().flat_map(|kind| files_under(&corpus(kind)));
    for path in files.filter(|path| sinew_formats::is_model_file(path.to_str().unwrap())) {
        let (source, converted) = (open(&path, ModelOptions::default()), folder.path().join("model.toml"));
        fs::write(&converted, source.to_toml_in(folder.path()).unwrap()).unwrap();
        let again = open(&converted, ModelOptions::default());
        assert!(again.image.as_bytes() == source.image.as_bytes(), "{}", path.display());
    }
}

#[test]
#[ignore = "needs SINEW_CORPUS"]
fn a_walk_in_its_own_file_moves_a_character_as_it_moves_its_own_skeleton() {
    let walk = corpus("fbx/pab_walk.fbx");
    let mut options = ModelOptions::default();
    options.clip_files.push(walk.clone());
    let (character, alone) = (open(&corpus("fbx/pab_arnaud.fbx"), options), open(&walk, ModelOptions::default()));
    for time in [0.1, 0.6] {
        let own = BTreeMap::from_iter(pose(&alone, Some("0"), time, false).1);
        let bound = pose(&character, Some("pab_walk"), time, false).1;
        let pairs: Vec<_> = bound.iter().filter_map(|(name, at)| Some((*at, *own.get(name)?))).collect();
        assert!(pairs.len() >= 54);
        assert_agree("pab_walk", &pairs, 1e-4);
    }
}

#[test]
#[ignore = "needs SINEW_CORPUS"]
fn compression_stays_within_its_error_between_the_times_that_it_measures() {
    // A capture's noise is over 1 mm, so it keeps most of its keys.
    for (file, clip, seconds, ratio) in [("gltf/mannequiny.glb", "1", 0.6, 2.0), ("bvh/cmu_01_01.bvh", "0", 22.9, 1.9)]
    {
        let exact = open(&corpus(file), ModelOptions::default());
        let mut options = ModelOptions::default();
        options.clip_error = Some("1 mm".into());
        let packed = open(&corpus(file), options);
        let [before, after] = [0, 1].map(|side| packed.compression.iter().map(|clip| clip.bytes[side]).sum::<usize>());
        println!("{file}: {before} to {after} bytes");
        assert!(before as f64 > ratio * after as f64, "{file}: {before} to {after} bytes");
        for time in (0..17).map(|step| seconds * f64::from(step) / 16.7) {
            let [exact, packed] = [&exact, &packed].map(|loaded| {
                let (meshes, joints) = pose(loaded, Some(clip), time, false);
                Vec::from_iter(joints.iter().map(|joint| joint.1).chain(meshes.concat()))
            });
            assert!(exact.iter().zip(packed).all(|(exact, packed)| exact.distance(packed) <= 1e-3), "{file} at {time}");
        }
    }
}
