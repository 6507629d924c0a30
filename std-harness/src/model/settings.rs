//! What a rig file says about the parts of its model, which it picks by name.

/// Settings for one clip.
#[derive(Clone, Debug, Default)]
pub(crate) struct ClipSettings {
    pub name: String,
    /// In place of the model's `clip_error`, in m. 0 keeps every key.
    pub error: Option<f64>,
    pub root_motion: Option<RootMotion>,
}

/// The bone whose travel moves the whole model.
#[derive(Clone, Debug, Default)]
pub(crate) struct RootMotion {
    pub bone: String,
    pub vertical: bool,
    pub turn: bool,
}

/// How much of a layer reaches each part. A bone's share holds for its descendants too.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mask {
    pub name: String,
    pub bones: Vec<(String, f64)>,
    pub morphs: Vec<(String, f64)>,
}

/// A level of detail, as it differs from the next finer one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Level {
    /// A mesh of the finer level, and the one that takes its place.
    pub meshes: Vec<(String, String)>,
    /// Bones that clips no longer move, with their descendants.
    pub still_bones: Vec<String>,
}
