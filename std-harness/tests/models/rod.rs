//! A skinned rod as glTF, which tests bend to their purpose. It runs along X from −1 to 1 m.

use std::f64::consts::TAU;

use base64::Engine;
use glam::{DMat4, DVec3};
use serde_json::{Value, json};

pub const RADIUS: f64 = 0.1;
/// Each is under the first, at this X.
pub const BONES: [(&str, f64); 3] = [("chest", 0.0), ("arm.l", 0.5), ("arm.r", -0.5)];

#[derive(Clone)]
pub struct Rod {
    pub points: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    /// Of each of [`BONES`]. Empty for no skin.
    pub weights: Vec<[f64; 3]>,
}

/// Straight ramps 0.2 m wide across both joints.
pub fn ramps(x: f64) -> [f64; 3] {
    let [left, right] = [x, -x].map(|out| ((out - 0.4) / 0.2).clamp(0.0, 1.0));
    [1.0 - left - right, left, right]
}

/// Each ring wholly on one bone.
pub fn rigid(x: f64) -> [f64; 3] {
    ramps(if x.abs() > 0.51 { x.signum() } else { 0.0 })
}

impl Rod {
    /// Rings of 8 every 0.05 m.
    pub fn new(weights: impl Fn(f64) -> [f64; 3]) -> Self {
        let mut rod = Self::bare(40, 8);
        rod.weights = rod.points.iter().map(|point| weights(point.x)).collect();
        rod
    }

    /// With open ends.
    pub fn bare(steps: u32, sides: u32) -> Self {
        let point = |at: u32| {
            let (sin, cos) = (TAU * f64::from(at % sides) / f64::from(sides)).sin_cos();
            DVec3::new(2.0 * f64::from(at / sides) / f64::from(steps) - 1.0, RADIUS * cos, RADIUS * sin)
        };
        let quad = |at: u32| {
            let next = at - at % sides + (at + 1) % sides;
            [[at, next, at + sides], [next, next + sides, at + sides]]
        };
        let (points, triangles) =
            ((0..(steps + 1) * sides).map(point).collect(), (0..steps * sides).flat_map(quad).collect());
        Self { points, triangles, weights: Vec::new() }
    }

    /// Node 3 holds the mesh, after the bones. The clip `bend` turns the left arm a quarter about Z in 1 s.
    pub fn gltf(&self) -> Value {
        let floats = |numbers: Vec<f64>| Vec::from_iter(numbers.into_iter().flat_map(|x| (x as f32).to_le_bytes()));
        let weights = self.weights.iter().flat_map(|&[a, b, c]| [a, b, c, 0.0]);
        let binds = BONES.iter().flat_map(|bone| DMat4::from_translation(DVec3::NEG_X * bone.1).to_cols_array());
        let (count, half) = (self.points.len(), 0.5_f64.sqrt());
        let arrays = [
            (floats(self.points.iter().flat_map(DVec3::to_array).collect()), 5126, "VEC3", count),
            (
                self.triangles.iter().flatten().flat_map(|at| at.to_le_bytes()).collect(),
                5125,
                "SCALAR",
                3 * self.triangles.len(),
            ),
            (floats(vec![0.0, 1.0]), 5126, "SCALAR", 2),
            (floats(vec![0.0, 0.0, 0.0, 1.0, 0.0, 0.0, half, half]), 5126, "VEC4", 2),
            (floats(binds.collect()), 5126, "MAT4", 3),
            ([0, 1, 2, 0].repeat(count), 5121, "VEC4", count),
            (floats(weights.collect()), 5126, "VEC4", count),
        ];
        let arrays = &arrays[..if self.weights.is_empty() { 4 } else { 7 }];
        let uri = |bytes| {
            format!("data:application/octet-stream;base64,{}", base64::engine::general_purpose::STANDARD.encode(bytes))
        };
        let mut nodes = Vec::from_iter(BONES.map(|(name, x)| json!({ "name": name, "translation": [x, 0, 0] })));
        nodes[0]["children"] = json!([1, 2]);
        nodes.push(json!({ "name": "rod", "mesh": 0 }));
        let indexed = || arrays.iter().enumerate();
        let mut document = json!({
            "asset": { "version": "2.0" },
            "nodes": nodes,
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }],
            "animations": [{
                "name": "bend",
                "channels": [{ "sampler": 0, "target": { "node": 1, "path": "rotation" } }],
                "samplers": [{ "input": 2, "output": 3 }],
            }],
            "buffers": Vec::from_iter(arrays.iter().map(|one| json!({ "byteLength": one.0.len(), "uri": uri(&one.0) }))),
            "bufferViews": Vec::from_iter(indexed().map(|(at, one)| json!({ "buffer": at, "byteLength": one.0.len() }))),
            "accessors": Vec::from_iter(indexed().map(|(at, one)| {
                json!({ "bufferView": at, "componentType": one.1, "type": one.2, "count": one.3 })
            })),
        });
        if !self.weights.is_empty() {
            document["nodes"][3]["skin"] = json!(0);
            document["skins"] = json!([{ "joints": [0, 1, 2], "inverseBindMatrices": 4 }]);
            document["meshes"][0]["primitives"][0]["attributes"] =
                json!({ "POSITION": 0, "JOINTS_0": 5, "WEIGHTS_0": 6 });
        }
        document
    }

    /// The same, changed.
    pub fn gltf_with(&self, change: impl FnOnce(&mut Value)) -> String {
        let mut document = self.gltf();
        change(&mut document);
        document.to_string()
    }
}
