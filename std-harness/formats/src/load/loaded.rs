//! A compiled rig, and the other forms in which it can be written.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use sinew_asset::Asset;
use sinew_asset::rigging::Rigging;
use sinew_core::{ClipId, RigImage, TriangleMeshId};
use sinew_model::humanoid::{Humanoid, Map};
use sinew_model::{Compression, Error, Model, Notes, suggest};

use super::source::recompile;
use super::{LoadOptions, ShowSound};
use crate::ModelOutput;
use crate::inputs::Inputs;

/// A rig that is ready to simulate.
#[derive(Clone)]
pub struct Loaded {
    /// The compiled rig.
    pub image: RigImage,
    /// What was mended or left out. Each names the file.
    pub warnings: Vec<String>,
    /// What compression did to each clip, if the rig asked for it.
    #[doc(hidden)]
    pub compression: Vec<Compression>,
    #[doc(hidden)]
    pub file: String,
    /// The revision of that file, if it is a compiled rig and an override has compiled it again.
    #[doc(hidden)]
    pub recompiled_from: Option<u32>,
    pub(super) inputs: Inputs,
    /// Present if a model was read from its own file.
    pub(super) imported: Option<Arc<Imported>>,
    /// Present if kinds or meshes were read from their own files. Its paths lead from the working folder.
    pub(super) world: Option<Arc<Asset>>,
    pub(super) sought: OnceLock<Arc<Sought>>,
}

/// What came of looking for the files that a compiled rig was made from.
pub(super) struct Sought {
    rig: Result<Loaded, Error>,
    /// Whether they compile to the same bytes again.
    is_same: bool,
    paths: Vec<PathBuf>,
}

pub struct Imported {
    /// Its paths lead from the working folder.
    pub asset: Asset,
    pub model: Model,
    pub map: Map,
    /// With the ready control rig, if the asset asks for that.
    pub rigging: Rigging,
    pub sounds: Vec<ShowSound>,
}

impl Loaded {
    pub(super) fn new(file: &str, image: RigImage) -> Self {
        Self {
            image,
            warnings: Vec::new(),
            compression: Vec::new(),
            file: file.to_owned(),
            recompiled_from: None,
            inputs: Inputs::default(),
            imported: None,
            world: None,
            sought: OnceLock::new(),
        }
    }

    /// The rig as editable TOML, which compiles to the same bytes. The paths of its model's files are absolute.
    pub fn to_toml(&self) -> Result<String, Error> {
        self.toml(None)
    }

    /// The same for a file in `folder`, from where those paths then lead.
    pub fn to_toml_in(&self, folder: &Path) -> Result<String, Error> {
        self.toml(Some(folder))
    }

    fn toml(&self, folder: Option<&Path>) -> Result<String, Error> {
        let loaded = self.with_sources()?;
        match loaded.world.as_deref().or(loaded.imported.as_deref().map(|imported| &imported.asset)) {
            Some(asset) => {
                let model = asset.model.as_ref().map(|model| model.seen_from(folder));
                let mut asset = asset.with_kind_paths(|source| source.seen_from(folder));
                asset.change_mesh_paths(|source| source.seen_from(folder));
                asset.change_sound_paths(|source| source.seen_from(folder));
                Ok(asset.to_toml(model))
            }
            None => {
                let image = self.upgraded();
                let text = super::editable_text(&self.file, &image)?;
                match image.rig().triangle_mesh(TriangleMeshId::new(0)) {
                    Some(_) => Ok(super::stored_asset(&self.file, text, &image)?.0.to_toml(None)),
                    None => Ok(text.to_owned()),
                }
            }
        }
    }

    /// The model as a GLB file, and warnings about what that could not hold.
    pub fn to_glb(&self) -> Result<(Vec<u8>, Vec<String>), Error> {
        self.export(ModelOutput::Glb, None, false)
    }

    /// The same in any format, with only one clip if that is given. If it `strips`, only the bones that meshes or a humanoid need are kept.
    #[doc(hidden)]
    pub fn export(
        &self,
        format: ModelOutput,
        clip: Option<ClipId>,
        strips: bool,
    ) -> Result<(Vec<u8>, Vec<String>), Error> {
        let (imported, mut notes) = (self.sources()?, Notes::default());
        let mut model = Cow::Borrowed(&imported.model);
        if let Some(clip) = clip {
            model.to_mut().clips = Vec::from_iter(imported.model.clips.get(clip.index()).cloned());
        }
        if strips {
            model.to_mut().strip(imported.map.0.values().copied());
        }
        let bytes = format
            .write(&model, self.image.rig().rate_hz().to_num(), &mut notes)
            .map_err(|problem| self.error(problem))?;
        let name = format!("{format:?}").to_uppercase();
        if self.model().is_ok_and(|model| model.controls().len() + model.nodes().len() > 0) {
            notes.file(format!("{name} holds no control rig; to keep the motion that it makes, use `sinew bake`"));
        }
        if !self.compression.is_empty() {
            notes.file(format!("{name} keeps every key; for compressed clips, write a .rig"));
        }
        Ok((bytes, self.warnings_of(notes)))
    }

    /// Its bodies and joints as a Unity prefab, and warnings about what that could not hold.
    #[doc(hidden)]
    pub fn to_prefab(&self) -> Result<(Vec<u8>, Vec<String>), Error> {
        let (image, mut notes) = (self.upgraded(), Notes::default());
        if image.rig().body_count() == 0 {
            return Err(self.error(
                "this rig has no bodies for a prefab; fit some with `sinew ragdoll`, or write its model as .fbx",
            ));
        }
        let asset = super::stored_asset(&self.file, super::editable_text(&self.file, &image)?, &image)?.0;
        let text = crate::unity::write(image.rig(), &asset, &mut notes);
        Ok((text.into_bytes(), self.warnings_of(notes)))
    }

    fn warnings_of(&self, notes: Notes) -> Vec<String> {
        notes.into_warnings().map(|warning| format!("{}: {warning}", self.file)).collect()
    }

    /// The same rig, with all that its model's files hold. A compiled rig lacks their materials, units and axes, so for
    /// one of those the files are read.
    #[doc(hidden)]
    pub fn with_sources(&self) -> Result<&Self, Error> {
        self.sought().map_or(Ok(self), |sought| sought.rig.as_ref().map_err(Error::clone))
    }

    /// Whether it is a compiled rig of an earlier revision, whose model's files now give other keys.
    #[doc(hidden)]
    pub fn is_now_read_otherwise(&self) -> bool {
        self.sought().is_some_and(|sought| sought.rig.is_ok() && !sought.is_same)
    }

    /// `None` unless it is a compiled rig that was made from the files of a model or of kinds.
    fn sought(&self) -> Option<&Sought> {
        let rig = self.image.rig();
        let lacks_sources =
            self.imported.is_none() && self.world.is_none() && (rig.model().is_some() || rig.kinds().len() > 0);
        lacks_sources.then(|| &**self.sought.get_or_init(|| Arc::new(self.seek_sources())))
    }

    fn seek_sources(&self) -> Sought {
        let mut inputs = self.inputs.clone();
        let again = recompile(&self.file, &self.image, &LoadOptions::default(), None, &mut inputs, &mut Vec::new());
        let is_same = again.as_ref().is_ok_and(|again| again.image.as_bytes() == self.upgraded().as_bytes());
        let rig = again.and_then(|again| {
            if !is_same && !super::revision_1::has_same_parts(self.image.rig(), again.image.rig()) {
                return Err(self.error(
                    "the files of its model or its kinds have changed since it was compiled; convert those instead",
                ));
            }
            Ok(Self { inputs: inputs.clone(), ..again })
        });
        Sought { rig, is_same, paths: inputs.paths().collect() }
    }

    /// The skeleton, meshes and clips, or an error that says how to give the rig some.
    pub fn model(&self) -> Result<sinew_core::Model<'_>, Error> {
        self.image.rig().model().ok_or_else(|| self.has_no_model())
    }

    /// The clip with this name, or else with this index.
    pub fn find_clip(&self, name: &str) -> Result<ClipId, Error> {
        let model = self.model()?;
        let names: Vec<&str> = model.clips().filter_map(|id| Some(model.clip(id)?.name())).collect();
        let by_index = || model.clips().nth(name.parse().ok()?);
        // Blender adds the object's name to an action's: "Armature|walk" in FBX, and "walk_Armature" in glTF.
        let is_action = |whole: &str| {
            let object = whole.strip_prefix(name).and_then(|rest| rest.strip_prefix('_'));
            whole.rsplit('|').next() == Some(name) || object.is_some_and(|object| model.find_bone(object).is_some())
        };
        let mut actions = model.clips().zip(&names).filter(|(_, whole)| is_action(whole));
        let only_action = || actions.next().filter(|_| actions.next().is_none()).map(|found| found.0);
        model.find_clip(name).or_else(by_index).or_else(only_action).ok_or_else(|| {
            let fix = match names.len() {
                0 => "the model has none, so add a file of them with --clips".to_owned(),
                count if name.parse::<i64>().is_ok() => format!("use an index from 0 to {}", count - 1),
                _ => suggest(name, names.iter().copied()),
            };
            Error::new(&self.file, format!("there is no clip {name:?}; {fix}"))
        })
    }

    /// The first clip of the last file of clips, if there is such a file.
    #[doc(hidden)]
    pub fn last_file_clip(&self) -> Option<ClipId> {
        self.imported_model()?.first_clips.last().map(|&index| ClipId::new(index as u32))
    }

    /// What its skeleton has of a human body. `None` if it has no model, or was read from a compiled rig.
    #[doc(hidden)]
    pub fn humanoid(&self) -> Option<Humanoid> {
        self.imported.as_deref().map(|imported| Humanoid::new(&imported.model, &imported.map))
    }

    /// Every file that it was made from, with their companions.
    #[doc(hidden)]
    pub fn input_paths(&self) -> Vec<PathBuf> {
        // A compiled rig runs without its sources, so those that are gone or changed are no error.
        self.sought().map_or_else(|| self.inputs.paths().collect(), |sought| sought.paths.clone())
    }

    #[doc(hidden)]
    pub fn imported_model(&self) -> Option<&Model> {
        self.imported.as_deref().map(|imported| &imported.model)
    }

    pub(super) fn has_no_model(&self) -> Error {
        let fix = "give a glTF, FBX or BVH file, or name one in the rig as model = \"FILE\"";
        Error::new(&self.file, format!("this rig has no skeleton, meshes or clips; {fix}"))
    }
}
