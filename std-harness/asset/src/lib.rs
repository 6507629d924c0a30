//! The editable asset: a rig as people write it, in floats and SI units, with its parts joined by name.
//!
//! ```text
//! TOML, JSON -> document -> keys -> Asset -> keys -> canonical TOML
//!                      importers ->       -> definitions -> rig image
//! ```
//!
//! There is a file for each concept, with its struct, its keys and its lowering to the engine's definitions. The folder
//! `keys` makes the reader, the writer, the schema and the reference tables from those keys.
//!
//! An asset keeps values as they were given. Nothing is normalised or derived before it is lowered, which is why its
//! canonical text reads back as the same asset.

#![allow(missing_docs, reason = "only `sinew-harness` is for other programs to use")]

mod air;
mod blame;
pub mod board;
mod body;
mod channels;
mod document;
mod doubts;
mod event;
mod fixed;
mod inertia;
mod joint;
mod keys;
mod material;
pub mod math;
mod model;
mod names;
mod origin;
mod part;
mod placement;
mod prelude;
mod refusal;
mod rig;
pub mod rigging;
mod servo_show;
mod setting;
mod shape;
mod size;
mod sleep;
mod solids;
mod staging;
mod stand_in;
pub mod tidy;
mod ties;
mod units;
mod world;

pub use body::{Body, BodyAction};
pub use document::{Syntax, syntax_fix};
pub use doubts::like_degrees;
pub use event::{Action, Event};
pub use inertia::Inertia;
pub use joint::{
    Anchor, Drive, Frames, Joint, JointAction, Limit, Preset, Projection, Rating, Response, Servo, SwingLimit, Target,
};
pub use keys::schema::schema;
pub use material::Material;
pub use model::{
    BvhPositions, ClipSettings, LayerAction, Level, Mask, MeshSettings, ModelFile, ModelSource, MorphSettings, Play,
    RootMotion, SkinningMethod, describe_fault, picks,
};
pub use names::WORLD;
pub use origin::{Origin, parse};
pub use part::Part;
pub use placement::{Direction, Placement, Rotation};
pub use refusal::Refusal;
pub use rig::Asset;
pub use shape::{Geometry, Shape};
pub use size::check_memory;
pub use solids::{HeightField, Hull, Mesh, MeshFile, NamedMaterial, Shared, Surfaces};
pub use stand_in::WATER_DENSITY;
pub use ties::{Gear, Rod};
pub use units::{parse_any, parse_length, parse_time};
pub use world::Pool;
