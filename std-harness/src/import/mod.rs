//! Other programs' files, turned into the editable asset.

mod names;
mod notes;
pub(crate) mod text;
pub(crate) mod unity;
pub(crate) mod urdf;
