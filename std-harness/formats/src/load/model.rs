//! Compiling a rig that has a model.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sinew_asset::rigging::WrittenClip;
use sinew_asset::{Asset, ModelFile, ModelSource, Origin};
use sinew_core::ModelDef;
use sinew_model::{Error, Notes};

use super::LoadOptions;
use super::appearance::Appearance;
use super::loaded::{Imported, Loaded};
use crate::inputs::Inputs;
use crate::models;

/// Changes to a rig's model. Values are written as in a rig file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ModelOptions {
    /// The length of one unit of its file: `cm` or `0.056`.
    pub unit: Option<String>,
    /// The axis of its file that points up: `z` or `-x`.
    pub up: Option<String>,
    /// More files of clips, to bind by bone name.
    pub clip_files: Vec<PathBuf>,
    /// How far compression of its clips may move a bone or a vertex: `1 mm`.
    pub clip_error: Option<String>,
    /// Exchanges left and right in every clip.
    pub mirror: bool,
}

impl ModelOptions {
    /// Also makes the model's paths, which lead from the folder of `file`, lead from the working folder.
    pub(super) fn apply(&self, file: &str, asset: &mut Asset, origin: &mut Origin<'_>) -> Result<(), Error> {
        if !asset.rigging.is_empty() {
            asset.model.get_or_insert_default();
        }
        if asset.model.is_none() && *self != Self::default() {
            let problem =
                "this rig has no model for --unit, --up, --clips, --clip-error or --mirror to act on; leave them out";
            return Err(Error::new(file, problem));
        }
        for (key, value) in [("unit", &self.unit), ("up", &self.up), ("clip_error", &self.clip_error)] {
            if let Some(value) = value {
                origin.set(asset, &format!("model.{key}={value}"), format!("--{} {value}", key.replace('_', "-")))?;
            }
        }
        let mirrored = WrittenClip { name: "*".to_owned(), is_mirrored: true, ..WrittenClip::default() };
        asset.rigging.clips.extend(self.mirror.then_some(mirrored));
        if let Some(model) = &mut asset.model {
            *model = model.under(Path::new(file).parent().unwrap_or(Path::new("")));
            for path in &self.clip_files {
                model.clip_files.push(ModelFile::new(super::as_text(path)?));
            }
        }
        Ok(())
    }
}

/// The rig that a model file is by itself: no bodies, and that model.
pub(super) fn bare_rig(file: &str) -> Asset {
    let file = ModelFile::new(Path::new(file).file_name().unwrap_or_default().to_string_lossy());
    Asset { name: file.stem(), model: Some(ModelSource { file, ..ModelSource::default() }), ..Asset::default() }
}

/// The same with the control rig that the file holds. That is written into the asset before the options change it, so they
/// can name its parts, and the text of the compiled rig has it.
pub(super) fn own_rig(
    file: &str,
    options: &LoadOptions,
    inputs: &mut Inputs,
    warnings: &mut Vec<String>,
) -> Result<Asset, Error> {
    // The options may give the file another unit or up axis. One that is wrong is refused when they are all applied.
    let (mut trial, mut origin) = (bare_rig(file), Origin::imported(file, "", Default::default()));
    for setting in options.set.iter().filter(|setting| setting.starts_with("model")) {
        _ = origin.set(&mut trial, setting, String::new());
    }
    options.model.apply(file, &mut trial, &mut origin)?;
    let rigging = models::rigging(&trial.model.unwrap_or_default().file, inputs, warnings)?;
    Ok(Asset { rigging, ..bare_rig(file) })
}

pub(super) fn compile(
    file: &str,
    mut asset: Asset,
    source: &ModelSource,
    origin: &Origin<'_>,
    inputs: &mut Inputs,
) -> Result<Loaded, Error> {
    source.paths().for_each(|path| inputs.add(path));
    if let Some(path) = source.paths().find(|&path| path != file && !Path::new(path).exists()) {
        return Err(Error::new(
            file,
            format!("its model needs {path}, which is missing; put it there, or correct the path"),
        ));
    }
    crate::file::check_total(source.paths()).map_err(|problem| Error::new(file, format!("its model {problem}")))?;
    let sounds = super::sounds::read(&mut asset, origin, inputs)?;
    let mut warnings = Vec::new();
    let mut model = models::read(source, inputs, &mut warnings)?;
    let explain = |refusal| origin.explain(&asset, &refusal);
    asset.add_bones(&mut model).map_err(explain)?;
    let map = asset.map(&model).map_err(explain)?;
    models::read_others(source, &mut model, &map, inputs, &mut warnings)?;
    inputs.release_models();
    asset.reshape(&mut model).map_err(explain)?;
    let built = asset.build(&mut model, &map).map_err(explain)?;
    let refuse = |problem| Error::new(if source.file.path.is_empty() { file } else { &source.file.path }, problem);
    model.check_size().map_err(|problem| Error::new(file, problem))?;
    let mut folded = model.clone();
    folded.fold_scales();
    let mut fixed = folded.lower().map_err(refuse)?;
    let has_servos = !asset.hardware.outputs.is_empty();
    let compression = fixed.compress(&built, has_servos, |clip| source.error_allowed(clip)).map_err(explain)?;
    let (compile, mut notes) = (|def: ModelDef<'_>| asset.compile(Some((def, &built))), Notes::default());
    let image = match asset.appearance.then(|| Appearance::new(&model, &mut notes)) {
        Some(appearance) => fixed.with_def(|def| appearance.add_to(def, compile)),
        None => fixed.with_def(compile),
    };
    let image = image.map_err(explain)?;
    warnings.extend(notes.into_warnings().map(|warning| format!("{}: {warning}", source.file.path)));

    let meshes = image.rig().model().into_iter().flat_map(|model| model.meshes().filter_map(move |id| model.mesh(id)));
    for (name, pruning) in meshes.filter_map(|mesh| Some((mesh.name(), mesh.pruning()?))) {
        warnings.push(format!(
            "{}: mesh {name:?}: influences beyond the strongest {} were pruned from {} of its vertices; \
             none lost more than {:.1}% of its weight",
            source.file.path,
            source.influences_allowed(name).unwrap_or(8),
            pruning.vertices,
            pruning.weight_max.to_num::<f64>() * 100.0
        ));
    }
    let sounds = super::sounds::by_clip(sounds, image.rig());
    Ok(Loaded {
        warnings,
        compression,
        imported: Some(Arc::new(Imported { asset, model, map, rigging: built.rigging, sounds })),
        ..Loaded::new(file, image)
    })
}
