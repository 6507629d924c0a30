//! glTF 2.0, as JSON or GLB, and VRM, which is a GLB.

mod container;
mod read;
mod winding;
mod write;

pub(crate) use read::import;
pub use write::glb;
pub(crate) use write::image_file;

/// The error is a message: the element, what is wrong with it, and the fix.
type Read<T> = Result<T, String>;

/// glTF's numbers for how a texture wraps.
pub(crate) const CLAMP_TO_EDGE: u64 = 33071;
pub(crate) const REPEAT: u64 = 10497;

/// The attribute in which an exported mesh keeps each vertex's share of dual-quaternion skinning.
const DUAL_QUATERNION_SHARE: &str = "_DUAL_QUATERNION_SHARE";
/// The key, among the extras of an exported mesh, of the earlier node whose morphs it follows. In glTF each node has its own.
const MORPHS_OF: &str = "morphsOf";
