//! A GLB in which every primitive and every track is ten times as long.

use std::collections::BTreeMap;

use serde_json::{Value, json};

const COPIES: usize = 10;

/// What must change from one copy of an accessor to the next.
#[derive(Clone, Copy)]
enum Shift {
    Nothing,
    /// By this many vertices.
    Indices(usize),
    Times,
}

fn number(value: &Value) -> usize {
    value.as_u64().unwrap_or(0) as usize
}

fn each<'a>(value: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> {
    value[key].as_array().into_iter().flatten()
}

/// Each accessor must have a buffer view to itself, as Blender writes them.
pub fn grow(glb: &[u8]) -> Vec<u8> {
    let length = u32::from_le_bytes(*glb[12..].first_chunk().unwrap()) as usize;
    let mut document: Value = serde_json::from_slice(&glb[20..][..length]).unwrap();
    let source = &glb[28 + length..];
    let mut shifts = BTreeMap::new();
    for primitive in each(&document, "meshes").flat_map(|mesh| each(mesh, "primitives")) {
        let attributes = &primitive["attributes"];
        shifts.extend(attributes.as_object().unwrap().values().map(|accessor| (number(accessor), Shift::Nothing)));
        let vertices = number(&document["accessors"][number(&attributes["POSITION"])]["count"]);
        shifts.insert(number(&primitive["indices"]), Shift::Indices(vertices));
    }
    for sampler in each(&document, "animations").flat_map(|animation| each(animation, "samplers")) {
        shifts.extend([(number(&sampler["input"]), Shift::Times), (number(&sampler["output"]), Shift::Nothing)]);
    }

    let mut binary = source.to_vec();
    for (index, shift) in shifts {
        let mut accessor = document["accessors"][index].take();
        let (view, count) = (&mut document["bufferViews"][number(&accessor["bufferView"])], number(&accessor["count"]));
        let (bytes, start) = (&source[number(&view["byteOffset"])..][..number(&view["byteLength"])], binary.len());
        for copy in 0..COPIES {
            match shift {
                Shift::Nothing => binary.extend(bytes),
                Shift::Indices(vertices) => binary.extend(bytes.chunks(bytes.len() / count).flat_map(|index| {
                    let index = index.iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte));
                    ((index + copy * vertices) as u32).to_le_bytes()
                })),
                Shift::Times => {
                    let times = bytes.as_chunks().0.iter().map(|&time| f32::from_le_bytes(time));
                    let period = times.clone().fold(0.0, f32::max) + 0.1;
                    binary.extend(times.flat_map(|time| (time + copy as f32 * period).to_le_bytes()));
                }
            }
        }
        *view = json!({ "buffer": 0, "byteOffset": start, "byteLength": binary.len() - start });
        accessor["count"] = (COPIES * count).into();
        if let Shift::Indices(_) = shift {
            accessor["componentType"] = 5125.into();
        }
        document["accessors"][index] = accessor;
    }
    document["buffers"][0]["byteLength"] = binary.len().into();
    let (json, word) = (document.to_string(), |number: usize| (number as u32).to_le_bytes());
    let total = word(28 + json.len() + binary.len());
    [&glb[..8], &total, &word(json.len()), b"JSON", json.as_bytes(), &word(binary.len()), b"BIN\0", &binary].concat()
}
