//! Rig files, URDF and Unity's files, from their text to how they move.

mod bad_input;
mod corpus;
mod fuzz;
mod levels;
mod limits;
mod machines;
mod names;
mod overrides;
mod real_levels;
mod resistance;
mod rig_files;
mod robot_meshes;
mod samples;
mod saving;
mod show_sounds;
mod slips;
mod solids;
mod sounds;
mod staging;
#[path = "../support/mod.rs"]
mod support;
mod surfaces;
mod unity;
mod urdf;
mod urdf_joints;
mod worlds;

use sinew_core::{Cast, Fx, Hit, JointReading, JointSettings, Simulation, Vec3};
use sinew_harness::{LoadOptions, Loaded, load};
use support::*;

/// A 300 g arm on a hinge, with `joint` as the rest of the hinge's table from line 10.
fn arm(joint: &str) -> String {
    let body =
        "[[bodies]]\nname = \"arm\"\nmass = \"300 g\"\nshape = { capsule = { radius = 0.01, to = [0.25, 0, 0] } }";
    format!("{body}\n\n[[joints]]\nname = \"shoulder\"\ntype = \"hinge\"\nchild = \"arm\"\n{joint}\n")
}

/// Loads `bytes` as a file called `name`. An error comes back with that name in place of the whole path.
fn try_load(name: &str, bytes: impl AsRef<[u8]>, options: &LoadOptions) -> Result<Loaded, String> {
    let folder = Folder::with(&[]);
    let path = folder.write(name, bytes).path(name);
    let path = path.to_str().unwrap();
    load(path, options).map_err(|error| error.to_string().replace(path, name))
}

fn loaded(name: &str, bytes: impl AsRef<[u8]>) -> Loaded {
    try_load(name, bytes, &LoadOptions::default()).unwrap()
}

fn refusal(name: &str, bytes: impl AsRef<[u8]>) -> String {
    try_load(name, bytes, &LoadOptions::default()).err().expect("the file should be refused")
}

fn set(settings: &[&str]) -> LoadOptions {
    LoadOptions::default().with_set(settings)
}

#[track_caller]
fn assert_converts_to_the_same_bytes(source: &Loaded) {
    let text = source.to_toml().unwrap();
    let again = loaded("again.toml", &text);
    assert_eq!(again.to_toml().unwrap(), text);
    assert!(again.image.as_bytes() == source.image.as_bytes());
}

fn run(loaded: &Loaded, ticks: u32) -> Simulation<'_> {
    let mut simulation = Simulation::new(loaded.image.rig());
    (0..ticks).for_each(|_| simulation.step(&[]));
    assert!(simulation.flags().is_empty(), "{}", simulation.flags());
    simulation
}

fn joint(simulation: &Simulation<'_>, name: &str) -> JointReading {
    simulation.joint(simulation.rig().find_joint(name).unwrap()).unwrap()
}

fn settings(loaded: &Loaded, name: &str) -> JointSettings {
    run(loaded, 0).joint_settings(loaded.image.rig().find_joint(name).unwrap()).unwrap()
}

fn body(simulation: &Simulation<'_>, name: &str) -> sinew_core::BodyReading {
    simulation.body(simulation.rig().find_body(name).unwrap()).unwrap()
}

/// What a ray meets on its way down from a height of 50 m.
fn below(loaded: &Loaded, x: f64, z: f64) -> Option<Hit> {
    run(loaded, 0).cast(Cast::ray(Vec3::from([x, 50.0, z].map(Fx::from_num)), -Vec3::Y))
}

/// The height of that at each place, to a millimetre.
fn heights<const N: usize>(loaded: &Loaded, places: [[f64; 2]; N]) -> [Option<f64>; N] {
    places.map(|[x, z]| below(loaded, x, z).map(|hit| (hit.point.y.to_num::<f64>() * 1e3).round() / 1e3))
}

#[track_caller]
fn assert_near(got: Fx, wanted: f64, tolerance: f64) {
    sinew_tests::math::assert_near(got.to_num(), wanted, tolerance);
}

#[track_caller]
fn assert_at(got: Vec3, wanted: [f64; 3], tolerance: f64) {
    let near = got.to_array().iter().zip(wanted).all(|(got, wanted)| (got.to_num::<f64>() - wanted).abs() <= tolerance);
    assert!(near, "{got:?} is not within {tolerance} of {wanted:?}");
}
