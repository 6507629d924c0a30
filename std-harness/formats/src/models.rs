//! Reading the files that a rig names as its model.

use std::sync::Arc;

use sinew_asset::rigging::Rigging;
use sinew_asset::{ModelFile, ModelSource};
use sinew_model::humanoid::Map;
use sinew_model::{Clip, Error, Model, Notes, Retargeting, limits};

use crate::inputs::Inputs;
use crate::{Format, ModelFormat, bvh, fbx, gltf, meshes, moves};

/// The model's own file, in metres and Y up. Each warning names its file.
pub(crate) fn read(source: &ModelSource, inputs: &mut Inputs, warnings: &mut Vec<String>) -> Result<Model, Error> {
    if source.file.path.is_empty() { Ok(Model::default()) } else { read_file(&source.file, inputs, warnings) }
}

/// Settles the rest pose, and adds the outfits and the clips of the other files.
pub(crate) fn read_others(
    source: &ModelSource,
    model: &mut Model,
    map: &Map,
    inputs: &mut Inputs,
    warnings: &mut Vec<String>,
) -> Result<(), Error> {
    if source.joins_limbs {
        map.join_limbs(model);
    }
    if source.bind_pose {
        model.rest_as_bound();
    }
    for file in &source.outfits {
        model.wear(&read_file(file, inputs, warnings)?).map_err(|problem| Error::new(&file.path, problem))?;
        model.name_parts();
        model.check_size().map_err(|problem| Error::new(&file.path, problem))?;
    }
    let mut keys: usize = model.clips.iter().map(Clip::key_count).sum();
    for file in &source.clip_files {
        let (donor, mut notes) = (read_file(file, inputs, warnings)?, Notes::default());
        let is_unit_unknown = file.unit.is_none() && Format::of(&file.path) == Some(Format::Model(ModelFormat::Bvh));
        let first = model.clips.len();
        let refuse = |problem| Error::new(&file.path, problem);
        // The bundled moves are for characters, which plant their own feet.
        let plants_feet = file.plants_feet.unwrap_or(file.path != moves::MOVES);
        let choices = Retargeting { parts: &file.humanoid.0, retargets: file.retargets, plants_feet, is_unit_unknown };
        if !model.retarget_clips(map, &donor, choices, &mut notes).map_err(refuse)? {
            model.bind_clips(&donor, is_unit_unknown, &mut notes).map_err(refuse)?;
        }
        keys += model.clips[first..].iter().map(Clip::key_count).sum::<usize>();
        limits::KEYS.check(keys).map_err(|problem| refuse(format!("with these clips, the model {problem}")))?;
        model.first_clips.push(first);
        // Exporters call a file's only clip something like "Take 001", so the file's name says more.
        if let [only] = &mut model.clips[first..] {
            only.name = file.stem();
        }
        warnings.extend(notes.into_warnings().map(|warning| format!("{}: {warning}", file.path)));
    }
    model.name_parts();
    Ok(())
}

/// The sliders and nodes for the expressions and the spring bones of a VRM. Any other model has none.
pub(crate) fn rigging(given: &ModelFile, inputs: &mut Inputs, warnings: &mut Vec<String>) -> Result<Rigging, Error> {
    if Format::of(&given.path) != Some(Format::Model(ModelFormat::Gltf)) {
        return Ok(Rigging::default());
    }
    imported(given, inputs, warnings)?;
    let Some(vrm) = inputs.vrms.get(&given.path).cloned().flatten() else { return Ok(Rigging::default()) };
    let mut notes = Notes::default();
    let rigging = vrm.rigging(&read_file(given, inputs, warnings)?, &mut notes);
    warnings.extend(notes.into_warnings().map(|warning| format!("{}: {warning}", given.path)));
    Ok(rigging)
}

/// The file is imported, and its warnings are given, only the first time.
fn imported<'a>(given: &ModelFile, inputs: &'a mut Inputs, warnings: &mut Vec<String>) -> Result<&'a Model, Error> {
    let key = (given.path.clone(), given.bvh_positions.map(|rule| rule as u8));
    if !inputs.models.contains_key(&key) {
        let model = if given.path == moves::MOVES { moves::import()? } else { import(given, inputs, warnings)? };
        inputs.models.insert(key.clone(), Arc::new(model));
    }
    Ok(&inputs.models[&key])
}

/// In metres and Y up.
fn read_file(given: &ModelFile, inputs: &mut Inputs, warnings: &mut Vec<String>) -> Result<Model, Error> {
    let mut model = imported(given, inputs, warnings)?.clone();
    model.space.unit = given.unit.unwrap_or(model.space.unit);
    if let Some(up) = given.up {
        (model.space.turn, model.space.is_mirrored) = (up.turn(), false);
    }
    model.convert_space();
    model.check_numbers().map_err(|problem| Error::new(&given.path, problem))?;
    Ok(model)
}

/// In the file's own unit and axes.
fn import(given: &ModelFile, inputs: &mut Inputs, all_warnings: &mut Vec<String>) -> Result<Model, Error> {
    let (file, mut warnings) = (given.path.as_str(), Vec::new());
    let refuse = |problem: String| Error::new(file, problem);
    let read = |limit| crate::file::read(file, limit);
    let mut model = match Format::of(file) {
        Some(Format::Model(ModelFormat::Gltf)) => gltf::import(file, &read(limits::BINARY)?, inputs, &mut warnings),
        Some(Format::Model(ModelFormat::Fbx)) => fbx::import(file, &read(limits::BINARY)?, inputs, &mut warnings),
        Some(Format::Model(ModelFormat::Bvh)) => bvh::import(file, &read(limits::LONG_TEXT)?, given, &mut warnings),
        _ if meshes::is_obj(file) => meshes::model(file, inputs, &mut warnings),
        _ => {
            let known = Format::extensions(Format::is_model);
            Err(refuse(format!("this is not a kind of file that holds a model; give a {known} file, or an .obj")))
        }
    }?;
    if model.bones.is_empty() {
        let problem = "it has no nodes; check that the file is whole, and export it with its objects selected";
        return Err(refuse(problem.into()));
    }
    model.name_parts();
    model.check_size().map_err(refuse)?;
    model.check_numbers().map_err(refuse)?;
    all_warnings.extend(warnings.iter().map(|warning| format!("{file}: {warning}")));
    Ok(model)
}
