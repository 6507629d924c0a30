//! Draco meshes. `arm_draco.glb` is `sinew mesh subdivide arm.gltf --flat --steps 4`, compressed by Google's encoder with
//! `.ci/js/draco.mjs`. That keeps the order of the sleeve's vertices, for its morph target, and takes the flag by Edgebreaker.

use serde_json::{Value, json};
use sinew_harness::{LoadOptions, load};

use crate::{Folder, assert_has, gltf_with};

const PACKED: &[u8] = include_bytes!("arm_draco.glb");
const EXTENSION: &str = "KHR_draco_mesh_compression";

/// The fixture's JSON, and where its buffer starts.
fn document() -> (Value, usize) {
    let length = u32::from_le_bytes(PACKED[12..16].try_into().unwrap()) as usize;
    (serde_json::from_slice(&PACKED[20..][..length]).unwrap(), 28 + length)
}

/// Where the Draco data of a mesh lies in the file.
fn stream(mesh: usize) -> std::ops::Range<usize> {
    let ((document, buffer), number) = (document(), |value: &Value| value.as_u64().unwrap_or(0) as usize);
    let view = number(&document["meshes"][mesh]["primitives"][0]["extensions"][EXTENSION]["bufferView"]);
    let [offset, length] = ["byteOffset", "byteLength"].map(|key| number(&document["bufferViews"][view][key]));
    buffer + offset..buffer + offset + length
}

#[test]
fn a_compressed_model_moves_as_its_source_does() {
    let folder = Folder::new();
    folder.write("packed.glb", PACKED).sinew(0, "mesh subdivide arm.gltf --flat --steps 4 -o plain.glb");
    for moment in ["", "--clip bend --time 0.6", "--clip flex --time 0.25"] {
        let [plain, packed] = ["plain", "packed"].map(|file| folder.vertices(&format!("{file}.glb {moment}")));
        // Positions are kept to 14 bits of 2 m, and weights to 12.
        for (these, those) in [(&plain, &packed), (&packed, &plain)] {
            assert!(these.iter().all(|at| those.iter().any(|other| other.distance(*at) < 5e-4)), "{moment}");
        }
    }
    assert_eq!(folder.sinew(0, "pose packed.glb --obj -").out.matches("\nf ").count(), 5 * 256);
}

#[test]
fn damaged_data_is_an_error_or_a_mesh_and_never_a_panic() {
    let (folder, mut refused) = (Folder::new(), 0);
    let places = |mesh| stream(mesh).take(24).chain(stream(mesh).skip(24).step_by(stream(mesh).len() / 40));
    for place in places(0).chain(places(1)) {
        let mut bytes = PACKED.to_vec();
        bytes[place] ^= 0xa5;
        let path = folder.write("bad.glb", bytes).path("bad.glb");
        refused += usize::from(load(path.to_str().unwrap(), &LoadOptions::default()).is_err());
    }
    assert!(refused > 40, "{refused}");
}

#[test]
fn a_fault_is_named_and_a_huge_count_is_refused() {
    let folder = Folder::new();
    // The header takes 11 bytes. A count of faces follows it in the first stream, in groups of 7 bits. Each face is three indices.
    for (offset, patch, cause) in [(0, &b"DRAKE"[..], "damaged"), (11, &[0xff, 0xff, 0xff, 0x7f], "805306365")] {
        let mut bytes = PACKED.to_vec();
        bytes[stream(0).start + offset..][..patch.len()].copy_from_slice(patch);
        assert_has(&folder.write("bad.glb", bytes).sinew(2, "pose bad.glb").err, &["meshes[0]", EXTENSION, cause]);
    }
}

#[test]
fn a_plain_copy_is_read_in_place_of_the_compressed_one() {
    let (folder, unread) = (Folder::new(), json!({ EXTENSION: { "bufferView": 0, "attributes": { "POSITION": 0 } } }));
    folder.write("both.gltf", gltf_with(&[("/meshes/0/primitives/0/extensions", unread)]));
    assert_eq!(folder.vertices("both.gltf"), folder.vertices("arm.gltf"));
}
