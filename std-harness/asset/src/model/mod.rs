//! What a rig file says about its model.

mod file;
mod parts;
mod playback;
mod reshape;
mod settled;

pub use file::{BvhPositions, ModelFile, PATH, UNIT};
pub use parts::{ClipSettings, Level, Mask, MeshSettings, MorphSettings, RootMotion, SkinningMethod, picks};
pub use playback::{LayerAction, Play, Player};
pub use settled::{ModelNames, describe_fault};
use sinew_core::{Command, MorphId, Parameter};

use self::file::{Holds, files};
use self::parts::{CLIP_ERROR, INFLUENCES, SKINNING};
use crate::placement::Always;
use crate::prelude::*;
use crate::{Placement, Rotation};

keys! {
    /// The `model` table of a rig file.
    pub struct ModelSource {
        file [flat(Holds::Model)]: ModelFile;
        /// More [files of clips](models.md#clips-in-other-files): each a path, or a table.
        clip_files: Vec<ModelFile>, files("model.clip_files", Holds::Clips);
        /// [Files whose meshes share the skeleton](control-rig.md#outfits-and-tubes): each a path, or a table.
        outfits: Vec<ModelFile>, files("model.outfits", Holds::Outfit);
        /// At rest, its bones are turned as they were when the skin was bound, and not as the file has stored them.
        bind_pose: bool;
        /// [Makes one jointed body](humanoids.md#the-map) of a humanoid whose feet or legs hang from controls.
        joins_limbs [named("join_limbs")]: bool;
        /// How far [compression](model-rigs.md#compression) may move a point, up to 1 m. 0 keeps every key.
        clip_error [assumed(0)]: Option<f64>, optional(CLIP_ERROR);
        /// A [method](model-rigs.md#skinning) for every mesh.
        skinning [otherwise("the file's")]: Option<SkinningMethod>, SKINNING;
        /// The most bones that move a vertex, 1 to 8.
        influences [assumed(INFLUENCES.0.end())]: Option<u32>, optional(INFLUENCES);
        /// `false` leaves the meshes out of the compiled rig, as for a board.
        drops_meshes [named("keep_meshes")]: bool, NEGATED;
        /// Skins every mesh in each step and hashes it into the state, so that a recording covers the vertices.
        hash_vertices: bool;
        /// In the world, at the start.
        placement [flat]: Placement;
        /// How many clips can play at once, 1 to 256.
        layers [otherwise("4, or as many as are playing")]: Option<u32>, optional(Whole(1..=256));
        /// What each [layer](model-rigs.md#layers) plays from the start, from layer 0 up.
        playing: Vec<Play>, List::parts("model.playing").of(With(Player::Layer));
        /// [Settings of single meshes](model-rigs.md#settings-of-single-parts).
        meshes: Vec<MeshSettings>, List::parts("model.meshes").adding_names();
        /// Settings of single morphs.
        morphs: Vec<MorphSettings>, List::parts("model.morphs").adding_names();
        /// Settings of single clips.
        clips: Vec<ClipSettings>, List::parts("model.clips").adding_names();
        /// [How much of a layer reaches each part](model-rigs.md#masks).
        masks: Vec<Mask>, List::parts("model.masks");
        /// [Levels of detail](model-rigs.md#levels-of-detail), from level 1.
        levels: Vec<Level>, List::parts("model.levels");
    }
}

const NEGATED: Custom<bool> = Custom {
    read: |flag, given| given.flag().map(|read| *flag = !read),
    write: |flag| Plain.write(&!flag),
    format: || Format::Flag,
};

impl ModelSource {
    /// How far compression may move a bone or a vertex in this clip, in m. 0 keeps every key.
    pub fn error_allowed(&self, clip: &str) -> f64 {
        let own = self.clips.iter().rev().filter(|own| picks(&own.name, clip)).find_map(|own| own.error);
        own.or(self.clip_error).unwrap_or(0.0)
    }

    /// The most influences that a vertex of this mesh keeps, if the rig says.
    pub fn influences_allowed(&self, mesh: &str) -> Option<u32> {
        self.meshes.iter().rev().filter(|own| picks(&own.name, mesh)).find_map(|own| own.influences).or(self.influences)
    }
}

keys! {
    pub enum ModelAction {
        /// Sets a morph. Its change from rest adds to what clips give.
        SetMorph = "set_morph" {
            /// The morph's name.
            morph [required]: String;
            /// Its weight.
            weight [required]: f64;
        }
        /// Puts the model there.
        PlaceModel = "place_model" {
            /// Where its origin goes.
            position [always]: Vector, Kind::Length;
            rotation [flat(Always)]: Rotation;
        }
    }
}

impl ModelAction {
    pub(crate) fn command(&self, names: &ModelNames<'_>) -> Lowered<Command> {
        Ok(match *self {
            Self::SetMorph { ref morph, weight } => Command::Set(
                Parameter::Morph(MorphId::new(names.morphs.find("morph", morph)?)),
                weight.lower("weight")?,
            ),
            Self::PlaceModel { position, rotation } => Command::PlaceModel(Placement { position, rotation }.pose()?),
        })
    }
}
