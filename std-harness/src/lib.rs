//! Sinew on the desktop: it reads rig files and models, and compiles them for `sinew-core`.
//!
//! ```
//! use sinew_harness::{LoadOptions, load};
//!
//! let loaded = load("demo:humanoid", &LoadOptions::default().with_set(["bodies.head.mass=5.5 kg"]))?;
//! let mut simulation = sinew_core::Simulation::new(loaded.image.rig());
//! simulation.step(&[]);
//! assert_eq!(simulation.rig().body_count(), 14);
//! # Ok::<(), sinew_harness::Error>(())
//! ```
//!
//! The tools that check, edit, bake and show a rig are those of the `sinew` command.

mod asset;
mod axis;
mod bake;
mod board;
mod check;
mod cli;
mod csv;
mod edit;
mod error;
mod export;
mod humanoid;
mod import;
mod limits;
mod load;
mod model;
pub mod number;
mod pose;
mod ragdoll;
pub mod recording;
mod sweep;
mod threads;
mod tracking;
mod view;

pub use error::Error;
pub use load::{Ground, LoadOptions, Loaded, ModelOptions, Pin, load};
#[cfg(feature = "ggrs")]
pub use sinew_ggrs as multiplayer;
pub use threads::Threads;

/// For the `sinew` binary and the project's own tests. Any of it may change.
#[doc(hidden)]
pub mod internal {
    pub use crate::board::Upload;
    pub use crate::board::mock::{Bench, MockFlash, Pulse};
    pub use crate::cli::main;
    pub use crate::csv::{write_header, write_row};
    pub use crate::edit::{Edit, Editor};
    pub use crate::model::is_model_file;
    pub use crate::pose::Still;
    pub use crate::sweep::Sweep;
    pub use crate::view::{Take, page};
}
