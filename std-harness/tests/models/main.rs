//! Models through the real `sinew` binary. The three `arm` files beside this one hold two bones of 1 m each, so that
//! every answer has a closed form.

mod appearance;
mod bad_files;
mod characters;
mod checks;
mod control;
mod corpus;
mod detail;
mod draco;
mod examples;
mod export;
mod figures;
mod fitting;
mod flesh;
mod formats;
mod humanoids;
mod interchange;
mod losses;
mod ragdolls;
mod rigs;
mod rod;
#[path = "../support/mod.rs"]
mod support;
mod tools;
mod vrm;
mod weights;

use glam::DVec3;
use serde_json::Value;
use support::*;

const GLTF: &str = include_str!("arm.gltf");
const FBX: &str = include_str!("arm.fbx");
const BVH: &str = include_str!("arm.bvh");

impl Folder {
    fn new() -> Self {
        Self::with(&[("arm.gltf", GLTF), ("arm.fbx", FBX), ("arm.bvh", BVH)])
    }

    #[track_caller]
    fn assert_refuses(&self, line: &str, parts: &[&str]) {
        assert_has(&self.sinew(2, line).err, parts);
    }

    /// Those of every mesh, from `sinew pose` with `arguments`.
    #[track_caller]
    fn vertices(&self, arguments: &str) -> Vec<DVec3> {
        meshes(&self.sinew(0, &format!("pose {arguments} --obj -")).out).concat()
    }

    #[track_caller]
    fn joint(&self, arguments: &str, name: &str) -> DVec3 {
        let joints = joints(&self.sinew(0, &format!("pose {arguments} --joints -")).out);
        joints.iter().find(|joint| joint.0 == name).unwrap().1
    }

    #[track_caller]
    fn info(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.sinew(0, &format!("info {arguments} --json")).out).unwrap()
    }
}

/// `arm.gltf` with each of these JSON pointers set, whether or not its last key is there.
fn gltf_with(changes: &[(&str, Value)]) -> String {
    let mut document: Value = serde_json::from_str(GLTF).unwrap();
    for (pointer, value) in changes {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        match document.pointer_mut(parent).unwrap() {
            Value::Array(list) => list[key.parse::<usize>().unwrap()] = value.clone(),
            table => table[key] = value.clone(),
        }
    }
    document.to_string()
}

#[track_caller]
fn replaced(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "no {old:?}");
    text.replacen(old, new, 1)
}

fn point<'a>(numbers: impl Iterator<Item = &'a str>) -> DVec3 {
    DVec3::from_slice(&Vec::from_iter(numbers.map(|number| number.parse().unwrap())))
}

/// The vertices of each object of an OBJ file.
fn meshes(obj: &str) -> Vec<Vec<DVec3>> {
    let vertex = |line: &str| Some(point(line.strip_prefix("v ")?.split_whitespace()));
    obj.split("\no ").map(|object| object.lines().filter_map(vertex).collect()).collect()
}

/// The rows of `--joints`, if no name has a comma.
fn joints(table: &str) -> Vec<(String, DVec3)> {
    let rows = table.strip_prefix("name,x,y,z\n").unwrap().lines().map(|line| line.split_once(',').unwrap());
    rows.map(|(name, position)| (name.to_owned(), point(position.split(',')))).collect()
}

#[track_caller]
fn assert_at(got: DVec3, wanted: impl Into<DVec3>) {
    let wanted = wanted.into();
    assert!(got.distance(wanted) <= 1e-5 * wanted.length().max(1.0), "{got} is not {wanted}");
}
