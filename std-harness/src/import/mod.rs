//! Other programs' files, turned into the editable asset.

pub(crate) mod text;
pub(crate) mod urdf;
