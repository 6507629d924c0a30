//! Sinew on the desktop: rig files, importers, models and recordings.
//!
//! ```
//! use sinew_harness::{LoadOptions, load};
//!
//! let options = LoadOptions { set: vec!["bodies.head.mass=5.5 kg".into()], ..LoadOptions::default() };
//! let loaded = load("demo:humanoid", &options)?;
//! assert_eq!(loaded.image.rig().body_count(), 14);
//! # Ok::<(), sinew_harness::Error>(())
//! ```

mod asset;
pub mod axis;
mod bake;
pub mod board;
pub mod check;
pub mod csv;
pub mod edit;
mod error;
mod export;
mod humanoid;
mod import;
mod limits;
mod load;
mod model;
pub mod number;
pub mod pose;
mod ragdoll;
pub mod recording;
pub mod sweep;
pub mod threads;
pub mod tracking;
pub mod view;

pub use bake::{BakeOptions, Baked, BakedClip};
pub use error::Error;
pub use humanoid::Humanoid;
pub use load::{Ground, LoadOptions, Loaded, ModelOptions, Pin, load};
pub use model::{Compression, is_model_file};
pub use ragdoll::{Ragdoll, RagdollOptions};
#[cfg(feature = "ggrs")]
pub use sinew_ggrs as multiplayer;
