//! What a caller may change in a rig as it is loaded.

use std::path::PathBuf;

use super::ModelOptions;

/// Changes to make to a rig as it is loaded.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LoadOptions {
    /// Ticks per second, in place of the rig's own.
    pub rate: Option<f64>,
    /// Solver steps per tick, in place of the rig's own.
    pub substeps: Option<u32>,
    /// Overrides of the form `dotted.path=value`, applied in order.
    pub set: Vec<String>,
    /// Leaves the root of a URDF robot free to move.
    pub floating: bool,
    /// Puts a ground plane under the rig.
    pub ground: Option<Ground>,
    /// Files whose meshes are added as fixed scenery, each on a body of its own: `level`, `level_2` and so on.
    pub levels: Vec<PathBuf>,
    /// Makes a body kinematic, and stops it.
    pub pin: Option<Pin>,
    /// Changes to its model.
    pub model: ModelOptions,
    /// JSON files from Blender Servo Animation. Each becomes a clip with the file's name.
    pub servo_shows: Vec<PathBuf>,
    /// A folder under which a model may read its buffers and images. It may always read under its own, and nowhere else.
    pub asset_root: Option<PathBuf>,
    /// Keeps its model as it was imported, so that a changed copy of the rig reads no file again.
    #[doc(hidden)]
    pub is_to_be_varied: bool,
    /// An OBJ file is a model, and not a level.
    #[doc(hidden)]
    pub wants_model: bool,
}

/// Where to put a ground plane.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ground {
    /// Just under the rig's lowest point.
    Underfoot,
    /// At this height, written as in a rig file: `-0.2` or `5 cm`.
    At(String),
}

/// What to hold still.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pin {
    /// The root of each jointed figure that nothing holds yet.
    Roots,
    /// The body of this name.
    Body(String),
}

impl LoadOptions {
    /// With these further overrides, each as `--set` takes it.
    pub fn with_set(mut self, settings: impl IntoIterator<Item = impl ToString>) -> Self {
        self.set.extend(settings.into_iter().map(|setting| setting.to_string()));
        self
    }

    /// With so many ticks per second.
    pub fn with_rate(self, rate: f64) -> Self {
        Self { rate: Some(rate), ..self }
    }

    /// With the root of a URDF robot free to move, or not.
    pub fn with_floating(self, floating: bool) -> Self {
        Self { floating, ..self }
    }

    /// With a ground plane.
    pub fn with_ground(self, ground: Ground) -> Self {
        Self { ground: Some(ground), ..self }
    }

    /// With the meshes of one more file as fixed scenery.
    pub fn with_level(mut self, file: impl Into<PathBuf>) -> Self {
        self.levels.push(file.into());
        self
    }

    /// Whether any option changes a rig once it has been read.
    #[doc(hidden)]
    pub fn has_overrides(&self) -> bool {
        let is_staged = self.ground.is_some() || !self.levels.is_empty() || self.pin.is_some();
        self.rate.is_some()
            || self.substeps.is_some()
            || !self.set.is_empty()
            || is_staged
            || !self.servo_shows.is_empty()
            || self.model != ModelOptions::default()
    }
}
