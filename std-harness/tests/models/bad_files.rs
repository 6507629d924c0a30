//! A damaged file gets exit status 2 and a message that names the element.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::{BVH, FBX, Folder, GLTF, gltf_with, replaced};

/// `arm.gltf` with these bytes written at `offset` of its buffer.
fn gltf_with_bytes(offset: usize, bytes: &[u8]) -> String {
    let document: Value = serde_json::from_str(GLTF).unwrap();
    let (kind, data) = document["buffers"][0]["uri"].as_str().unwrap().split_once(',').unwrap();
    let mut buffer = STANDARD.decode(data).unwrap();
    buffer[offset..][..bytes.len()].copy_from_slice(bytes);
    gltf_with(&[("/buffers/0/uri", format!("{kind},{}", STANDARD.encode(buffer)).into())])
}

#[track_caller]
fn assert_all_refused(name: &str, cases: &[(String, &[&str])]) {
    let folder = Folder::new();
    for (text, parts) in cases {
        folder.write(name, text).assert_refuses(&format!("pose {name}"), &[&[name], *parts].concat());
    }
}

#[test]
fn gltf() {
    let with = |pointer, value| gltf_with(&[(pointer, value)]);
    let requiring = |extension| with("/extensionsRequired", json!([extension]));
    assert_all_refused(
        "bad.gltf",
        &[
            (GLTF[..GLTF.find("\"skins\"").unwrap() - 40].into(), &[":15:", "meshes", "cut short"]),
            (with("/buffers/0/byteLength", json!(700)), &["buffers[0]", "648 of its 700"]),
            (with("/buffers/0/uri", json!("gone.bin")), &["buffers[0]", "gone.bin"]),
            (with("/accessors/0/count", json!(4_000_000_000_u64)), &["accessors[0]", "holds 6"]),
            (with("/nodes/0/children", json!([9])), &["\"forearm\"", "nodes[9]", "out of range"]),
            (with("/skins/0/joints", json!([1, 7])), &["skins[0].joints", "nodes[7]"]),
            (with("/animations/0/channels/0/sampler", json!(3)), &["\"bend\"", "samplers[3]"]),
            (gltf_with_bytes(312, &[6]), &["meshes[0]", "indices", "index 6"]),
            (gltf_with_bytes(192, &[2]), &["JOINTS_0", "vertex 0", "index 2"]),
            (with("/nodes/3/children", json!([1])), &["its own ancestor", "\"forearm\""]),
            (with("/nodes/3/children", json!([0])), &["\"forearm\"", "\"upper\"", "\"flag\""]),
            (gltf_with_bytes(12, &f32::NAN.to_le_bytes()), &["POSITION", "element 1", "not a finite"]),
            (gltf_with_bytes(532, &f32::INFINITY.to_le_bytes()), &["\"bend\"", "accessors[9]", "not a finite"]),
            (gltf_with_bytes(524, &2_f32.to_le_bytes()), &["\"bend\"", "key 1 is before key 0"]),
            (replaced(GLTF, "\"translation\": [0, 1, 0]", "\"translation\": [0, NaN, 0]"), &["nodes[0].translation"]),
            (with("/nodes/0/translation", json!([0, 1e9, 0])), &["\"forearm\"", "translation", "`unit`"]),
            (requiring("EXT_meshopt_compression"), &["meshopt"]),
        ],
    );
}

#[test]
fn fbx() {
    assert_all_refused(
        "bad.fbx",
        &[
            (FBX[..FBX.find("a: 0,1,2,-4").unwrap()].into(), &["PolygonVertexIndex", "cut short"]),
            (replaced(FBX, "a: 0,1,2,-4", "a: 0,1,9,-4"), &["Geometry \"sleeve\"", "out of range"]),
            (replaced(FBX, "\"UpAxis\", ", "\"Up\"{{Axis\", "), &["GlobalSettings"]),
            (replaced(FBX, "UpAxis", "Up\0Axis"), &["damaged on line "]),
            (replaced(FBX, "a: 2,3", "a: 2,8"), &["\"rig:forearm\"", "index 8"]),
            (replaced(FBX, "a: -12.5,0,0,12.5", "a: -12.5,0,0,1e999"), &["\"sleeve\"", "vertex 1", "not a finite"]),
            (replaced(FBX, "C: \"OO\",1,0", "C: \"OO\",1,2"), &["Model \"rig:", "its own ancestor"]),
        ],
    );
}

#[test]
fn bvh() {
    assert_all_refused(
        "bad.bvh",
        &[
            (BVH[..BVH.find("End Site").unwrap()].into(), &["\"forearm\"", "cut short"]),
            (BVH[..BVH.find("30.0").unwrap()].into(), &["Xrotation of joint \"forearm\" in frame 2", "cut short"]),
            (replaced(BVH, "-90.0", "nan"), &[":20:", "Zrotation of joint \"forearm\" in frame 1", "finite"]),
            (replaced(BVH, "-90.0", "-90.0 1.0"), &["frame 1 has 10 numbers for 9 channels"]),
            (replaced(BVH, "3 Zrotation", "3 Wrotation"), &["\"Wrotation\"", "\"forearm\""]),
        ],
    );
}

#[test]
fn a_glb_that_is_cut_anywhere_is_refused_and_the_output_is_kept() {
    let folder = Folder::new();
    folder.sinew(0, "convert arm.gltf -o arm.glb");
    let whole = folder.write("kept.obj", "earlier").read("arm.glb");
    for length in [6, 14, 100, whole.len() / 2, whole.len() - 1] {
        folder.write("cut.glb", &whole[..length]).assert_refuses("pose cut.glb --obj kept.obj", &["GLB", "cut short"]);
    }
    assert_eq!(folder.read("kept.obj"), b"earlier");
}

/// A binary FBX record that starts at byte `at`. Its values are ids, or strings.
fn fbx_record(at: usize, kind: &str, values: &[&str], children: &[(&str, &[&str])]) -> Vec<u8> {
    let word = |number: usize| (number as u32).to_le_bytes();
    let value = |value: &&str| match value.parse::<i64>() {
        Ok(id) => [&b"L"[..], &id.to_le_bytes()].concat(),
        Err(_) => [&b"S"[..], &word(value.len()), value.as_bytes()].concat(),
    };
    let data: Vec<u8> = values.iter().flat_map(value).collect();
    let mut record =
        [&[0; 4][..], &word(values.len()), &word(data.len()), &[kind.len() as u8], kind.as_bytes(), &data].concat();
    for (kind, values) in children {
        record.extend(fbx_record(at + record.len(), kind, values, &[]));
    }
    record.extend([0; 13].iter().filter(|_| !children.is_empty()));
    let end = word(at + record.len());
    record[..4].copy_from_slice(&end);
    record
}

#[test]
fn binary_fbx() {
    let with_hip_under = |parent: &str| {
        let mut file = [&b"Kaydara FBX Binary  \0\x1a\0"[..], &7400_u32.to_le_bytes()].concat();
        let nodes: [(_, &[&str]); 2] =
            [("Model", &["1", "hip\0\x01Model", "LimbNode"]), ("Model", &["2", "knee\0\x01Model", "LimbNode"])];
        file.extend(fbx_record(file.len(), "Objects", &[], &nodes));
        file.extend(fbx_record(
            file.len(),
            "Connections",
            &[],
            &[("C", &["OO", "1", parent]), ("C", &["OO", "2", "1"])],
        ));
        [file, vec![0; 13]].concat()
    };
    let (folder, whole) = (Folder::new(), with_hip_under("0"));
    assert_eq!(folder.write("leg.fbx", &whole).info("leg.fbx")["bones"], 2);
    let cut = whole.windows(4).rposition(|bytes| bytes == b"Limb").unwrap();
    folder.write("leg.fbx", &whole[..cut]).assert_refuses("info leg.fbx", &["Model \"knee\", at byte", "cut short"]);
    // Its first record can be named once the kind of that is whole.
    for length in (47..whole.len() - 13).step_by(5) {
        folder.write("leg.fbx", &whole[..length]).assert_refuses("info leg.fbx", &[", at byte", "cut short"]);
    }
    folder.write("leg.fbx", with_hip_under("2")).assert_refuses("info leg.fbx", &["Model \"hip\"", "its own ancestor"]);
}
