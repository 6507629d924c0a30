//! Other programs' files, turned into the editable asset or a model.

mod budget;
pub(crate) mod bvh;
pub(crate) mod fbx;
pub(crate) mod file;
pub(crate) mod gltf;
pub(crate) mod names;
pub(crate) mod notes;
pub(crate) mod text;
pub(crate) mod unity;
pub(crate) mod urdf;
