//! FBX, BVH and prefabs, written and read again. `.ci/pipeline` has three.js and Blender read such FBX files too.

use glam::DVec3;
use serde_json::{Value, json};

use crate::corpus::evaluated;
use crate::export::chunks;
use crate::figures::MIXAMO;
use crate::rod::{Rod, ramps};
use crate::{FBX, Folder, assert_at, assert_has, replaced};

#[test]
fn ufbx_poses_an_fbx_as_the_engine_poses_its_source() {
    let folder = Folder::new();
    let awkward = |model: &mut Value| {
        model["nodes"][0]["scale"] = json!([-0.5, 0.5, 0.5]);
        model["nodes"][1]["rotation"] = json!([0, 0.5_f64.sqrt(), 0, 0.5_f64.sqrt()]);
        model["nodes"][3]["translation"] = json!([7, 7, 7]);
    };
    folder.write("rod.gltf", Rod::new(ramps).gltf_with(awkward));
    for (file, take, time) in [("rod.gltf", 0, 0.43), ("arm.gltf", 0, 0.37), ("arm.gltf", 2, 0.25), ("arm.fbx", 0, 1.7)]
    {
        folder.sinew(0, &format!("convert {file} -o out.fbx"));
        let scene = ufbx::load_memory(&folder.read("out.fbx"), Default::default()).unwrap();
        let (got, wanted) = (
            evaluated(&scene, &scene.anim_stacks[take], time),
            folder.vertices(&format!("{file} --clip {take} --time {time}")),
        );
        assert_eq!((got.len(), scene.settings.unit_meters, scene.metadata.warnings.len()), (wanted.len(), 1.0, 0));
        assert!(wanted.iter().all(|wanted| got.iter().any(|got| got.distance(*wanted) < 2e-4)), "{file}, take {take}");
    }
}

#[test]
fn materials_and_textures_go_through_fbx() {
    let folder = Folder::new();
    let material = json!({
        "name": "cloth",
        "pbrMetallicRoughness": { "baseColorFactor": [0.25, 0.5, 0.75, 0.5], "roughnessFactor": 0.5 },
        "alphaMode": "BLEND",
        "normalTexture": { "index": 0 },
    });
    folder.write("a.gltf", crate::gltf_with(&[("/materials/0", material)]));
    ["a.gltf -o a.fbx", "a.fbx -o back.glb", "a.gltf -o direct.glb"]
        .iter()
        .for_each(|step| _ = folder.sinew(0, &format!("convert {step}")));
    let files = ["back.glb", "direct.glb"].map(|file| folder.read(file));
    let [back, direct] = files.each_ref().map(|glb| chunks(glb));
    let cloth = back.0["materials"].as_array().unwrap().iter().find(|own| own["name"] == "cloth").unwrap();
    assert_eq!(cloth["pbrMetallicRoughness"]["baseColorFactor"], json!([0.25, 0.5, 0.75, 0.5]));
    assert_eq!(
        [&cloth["pbrMetallicRoughness"]["roughnessFactor"], &cloth["normalTexture"]["index"]],
        [&json!(0.5), &json!(0)]
    );
    let [got, wanted] =
        [back, direct].map(|(document, binary)| crate::export::view(&document, binary, &document["images"][0]));
    assert_eq!(got, wanted);
}

#[test]
fn a_curve_cycles_past_its_keys_and_is_followed_between_them() {
    let folder = Folder::new();
    let keys = "a: 0,-90\n\t\t}\n";
    let cycled = replaced(
        FBX,
        keys,
        &format!("{keys}\t\tPost-Extrapolation:  {{\n\t\t\tType: A\n\t\t\tRepetition: -1\n\t\t}}\n"),
    );
    folder.write("a.fbx", replaced(&cycled, "\"\",92372316000", "\"\",230930790000"));
    // It turns on by 90° in each second.
    assert_at(folder.vertices("a.fbx --clip 0 --time 3")[2], [-0.125, 0.0, 0.0]);
    // With one frame between its keys it turns the long way round, as the curve does.
    let quick = replaced(FBX, "a: 46186158000,92372316000", "a: 46186158000,47725696600");
    folder.write("a.fbx", replaced(&quick, "a: 0,-90", "a: 0,-270"));
    assert!(folder.vertices("a.fbx --clip 0 --time 1.0111111")[2].distance(DVec3::new(-1.0, 1.125, 0.0)) < 1e-3);
}

#[test]
fn a_bvh_puts_each_joint_where_its_source_has_it() {
    let folder = Folder::new();
    folder.write("dance.bvh", MIXAMO.bvh());
    folder
        .write("rod.gltf", Rod::new(ramps).gltf_with(|model| model["nodes"][0]["rotation"] = json!([0.6, 0, 0, 0.8])));
    folder.sinew(0, "skeleton add rod.gltf --bone hand --parent arm.l --at 1,0.25,0.5 -o rod.glb");
    for (file, command, joints) in
        [("dance.bvh", "convert", ["LeftHand", "RightToeBase/end"]), ("rod.glb", "bake --error 0", ["hand", "arm.r"])]
    {
        folder.sinew(0, &format!("{command} {file} -o out.bvh"));
        for joint in joints {
            let [got, wanted] =
                ["out.bvh --unit cm", file].map(|file| folder.joint(&format!("{file} --clip 0 --time 0.5"), joint));
            assert_at(got, wanted);
        }
    }
    assert_has(&folder.sinew(0, "convert arm.gltf -o out.bvh").err, &["only \"bend\" was written"]);
    assert_eq!(folder.sinew(0, "convert arm.gltf --clip walk -o out.bvh").err, "");
    folder.sinew(0, "convert rod.glb --strip -o out.fbx");
    assert_eq!(folder.info("out.fbx")["bones"], 4);
}

/// It has nothing that a prefab cannot hold.
const MACHINE: &str = r#"
spring_law = "physx"
ground_height = -0.5
bounce_threshold = 2
bodies = [
    { name = "arm: #1", mass = 2, position = [0.3, 1, 0.1], rotation = [0.1, 0.2, 0.3], shape.capsule = { radius = 0.05, half_length = 0.2 } },
    { name = "hand", mass = 1, position = [0.8, 1.1, 0.3], center_of_mass = [0, 0.02, 0.03], inertia = [0.01, 0.02, 0.025] },
    { name = "cart", mass = 3, position = [2, 1, 0], shape = { cylinder = { radius = 0.1, half_length = 0.2 }, rotation = [0, 0.5, 0] } },
    { name = "flap", mass = 1, position = [2, 1, 1], shape.box.size = [0.1, 0.2, 0.4] },
    { name = "rock", mass = 1, position = [4, -0.3, 0], shape.hull.points = [[0, 0, 0], [0.3, 0, 0], [0, 0.2, 0], [0, 0, 0.4]] },
]
joints = [
    { name = "shoulder", type = "hinge", child = "arm: #1", anchor = [-0.3, 0, 0], axis = [0, 0.6, 0.8], limit = [-0.4, 0.1], damping = 0.5 },
    { name = "wrist", type = "ball", parent = "arm: #1", child = "hand", anchor = [-0.2, 0, 0], limit = 0.7, drive = { spring = 20, damper = 2 }, target.rotation = [0.3, 0.2, -0.4] },
    { name = "rail", type = "slider", child = "cart", axis = [0, -0.6, 0.8], limit = [-0.1, 0.3] },
    { name = "lid", motion.swing_y = "limited", parent = "cart", child = "flap", anchor = [0, 0, -0.3], axis = "y", secondary_axis = "x", swing_limit.y = [-0.1, 0.5] },
]
"#;

#[test]
fn a_prefab_reads_back_to_the_same_motion() {
    let folder = Folder::with(&[("a.toml", MACHINE), ("arm.gltf", crate::GLTF)]);
    let source = "a.toml --set bodies.*.gyroscopic=false --set bodies.*.max_angular_speed=7";
    // A slerp drive of the other law is the same at small angles.
    for (law, allowed) in [("physx", 1e-3), ("linear", 0.02)] {
        let source = format!("{source} --set spring_law={law}");
        assert_eq!(folder.sinew(0, &format!("convert {source} -o a.prefab")).err, "");
        let [wanted, got] = [&source, "a.prefab"].map(|file| folder.run(&format!("{file} --seconds 1")));
        for body in ["hand", "cart", "flap", "rock"] {
            assert!(wanted.position(body, 60).distance(wanted.position(body, 0)) > 0.1, "{body}");
            for tick in [15, 60] {
                assert!(
                    got.position(body, tick).distance(wanted.position(body, tick)) < allowed,
                    "{law}: {body} at {tick}"
                );
            }
        }
    }
    let warnings = folder.sinew(0, "convert demo:humanoid --rate 50 -o a.prefab").err;
    assert_has(&warnings, &["1/50 s", "only come near", "its model and muscles"]);
    folder.assert_refuses("convert arm.gltf -o a.prefab", &["no bodies"]);
}
