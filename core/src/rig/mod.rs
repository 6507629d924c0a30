//! What a rig is: its definitions, and the read-only image that they compile to.

mod check;
mod command;
pub mod def;
mod id;
mod image;
#[cfg(feature = "alloc")]
mod owned;
pub(crate) mod records;
mod table;
mod wire;

pub use check::ImageError;
pub use command::Command;
pub use id::{BodyId, BoneId, ClipId, JointId, MaskId, MeshId, MorphId, Place, ShapeId, SkinId};
pub use image::{BodyInfo, JointInfo, Rig};
#[cfg(feature = "alloc")]
pub use owned::RigImage;
pub(crate) use table::{Record, swap_to_stored};
