//! Other programs' files, each format in a folder of its own, and [`load`], which takes any file to a compiled rig.

#![allow(missing_docs, reason = "only `sinew-harness` is for other programs to use")]

mod budget;
mod bvh;
mod export;
mod fbx;
mod file;
mod format;
pub mod gltf;
mod inputs;
mod load;
mod meshes;
mod models;
mod moves;
pub mod sheet;
pub mod shows;
pub mod sound;
pub mod text;
mod unity;
pub mod urdf;
mod vrm;
mod xml;

pub use export::ModelOutput;
pub use format::{Format, ModelFormat, is_model_file};
pub use load::{Ground, Imported, LoadOptions, Loaded, ModelOptions, Pin, ShowSound, Source, bundled_text, load};

/// How to give a setting that a model's own format has no place for. `option` does so on the command line.
fn how_to_set(key: &str, option: &str) -> String {
    format!("if that is wrong, use {option}, or in a rig file put `{key}` beside its `file`")
}
pub use moves::MOVES;
