//! From glTF to a model.
//!
//! The `gltf` crate is not used: it panics on some bad files and refuses some good ones, such as one with a channel that
//! has no node.

mod accessor;
mod clips;
mod draco;
mod humanoid;
mod materials;
mod meshes;
mod nodes;
mod numbers;
mod scene;
mod schema;
mod uri;

use std::ops::Range;

use serde::de::DeserializeOwned;
use sinew_model::{Error, Model, Notes, limits, room};

pub(super) use materials::image_bytes;

use super::{DUAL_QUATERNION_SHARE, Read, container};
use crate::inputs::{Inputs, folder_of};
use crate::text;
use crate::vrm::{self, Vrm};
use accessor::Data;
use schema::{Document, Header};
use uri::Sources;

const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
/// How the names start of extensions that are read, or that move no vertex.
const HARMLESS: &[&str] = &[
    draco::EXTENSION,
    "KHR_mesh_quantization",
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "KHR_lights_",
    "KHR_techniques_",
    "VRM",
];

pub(crate) fn import(
    file: &str,
    bytes: &[u8],
    inputs: &mut Inputs,
    warnings: &mut Vec<String>,
) -> Result<Model, Error> {
    let refuse = |message| Error::new(file, message);
    let (json, binary) = container::split(bytes).map_err(refuse)?;
    let json = text::decode(file, json, warnings)?;
    let (mut notes, room) = (Notes::default(), room::GLTF.check([json.as_str()]).map_err(refuse));
    // The header skips most of the file, so a reading of all of it finds the place of a fault more closely.
    let closer = |error| room.clone().and_then(|()| parse::<serde_json::Value>(file, &json)).err().unwrap_or(error);
    let header: Header = parse(file, &json).map_err(closer)?;
    check_support(&header, &mut notes).map_err(refuse)?;
    limits::BONES.check(header.nodes.len()).map_err(|problem| refuse(format!("the model {problem}")))?;
    room?;
    let document: Document = parse(file, &json).or_else(|_| parse(file, &numbers::without_zero_fractions(&json)))?;
    let sources = Sources::locate(&document, folder_of(file), inputs).map_err(refuse)?;
    let data = Data::new(&document, binary, &sources.buffers, json.len());
    let (model, vrm) = model(&data, &mut notes).map_err(refuse)?;
    let mut model = std::borrow::Cow::Owned(model);
    super::winding::exchange(&mut model);
    inputs.vrms.insert(file.to_owned(), vrm.map(Into::into));
    warnings.extend(notes.into_warnings());
    Ok(Model { materials: Some(materials::materials(header, &data, sources.images)), ..model.into_owned() })
}

fn model(data: &Data<'_>, notes: &mut Notes) -> Read<(Model, Option<Vrm>)> {
    let (bones, humanoid) = (nodes::bones(data.document, notes)?, humanoid::humanoid(data.document)?);
    let mut model = Model { bones, humanoid, ..Model::default() };
    let shown = scene::shown(data.document, notes)?;
    let is_shown = |node: usize| shown.as_ref().is_none_or(|shown| shown.get(node) != Some(&false));
    let mut morphs = Vec::new();
    for node in 0..model.bones.len() {
        morphs.push(if is_shown(node) { meshes::add(&mut model, data, node, &morphs, notes)? } else { 0..0 });
    }
    let kept = shown.map(|shown| scene::bones_needed(&model, shown));
    let is_kept = |node: usize| kept.as_ref().is_none_or(|kept| kept.get(node) != Some(&false));
    for (index, animation) in data.document.animations.iter().enumerate() {
        let moves_kept = |channel: &schema::Channel| channel.target.node.is_none_or(is_kept);
        if animation.channels.is_empty() || animation.channels.iter().any(moves_kept) {
            let clip = clips::clip(data, animation, &morphs, notes);
            model.clips.push(clip.within(|| label("animations", index, &animation.name))?);
        }
    }
    let kept = Vec::from_iter((0..model.bones.len()).filter(|&node| is_kept(node)));
    if kept.len() < model.bones.len() {
        model.keep_bones(&kept);
    }
    Ok((model, vrm(data.document, &kept, morphs)))
}

/// `kept` has the node of each bone, and `morphs` the morphs of each node.
fn vrm(document: &Document, kept: &[usize], morphs: Vec<Range<usize>>) -> Option<Vrm> {
    let node = |(index, (entry, morphs)): (usize, (&schema::NodeEntry, _))| vrm::Node {
        bone: kept.binary_search(&index).ok(),
        children: entry.children.clone(),
        mesh: entry.mesh,
        morphs,
    };
    let nodes = document.nodes.iter().zip(morphs).enumerate().map(node);
    Vrm::is_in(&document.extensions).then(|| Vrm { extensions: document.extensions.clone(), nodes: nodes.collect() })
}

fn parse<T: DeserializeOwned>(file: &str, json: &str) -> Result<T, Error> {
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(json)).map_err(|error| {
        let (path, error) = (error.path().to_string(), error.inner());
        let path = path.trim_end_matches(['.', '?']);
        let described = error.to_string();
        let problem = described.rsplit_once(" at line ").map_or(described.as_str(), |parts| parts.0);
        let problem = match problem {
            _ if error.is_eof() => "the file is cut short",
            "trailing characters" if !path.is_empty() => "this list is too long, as decimal commas would make it",
            _ => problem,
        };
        let place = if path.is_empty() { "this is not glTF" } else { path };
        Error::new(file, format!("{place}: {problem}; mend it, or export the file again as glTF 2.0"))
            .at_line(error.line(), error.column().max(1))
    })
}

fn check_support(header: &Header, notes: &mut Notes) -> Read<()> {
    if !header.asset.version.starts_with('2') {
        return Err(format!("asset.version is {:?}; export the model as glTF 2.0", header.asset.version));
    }
    if let Some(extension) = header.extensions_required.iter().find(|name| MESHOPT.contains(&name.as_str())) {
        return Err(format!(
            "extensionsRequired: meshopt compression ({extension}) is not supported; export the model uncompressed, or with Draco"
        ));
    }
    let is_harmless = |extension: &str| HARMLESS.iter().any(|start| extension.starts_with(start));
    if let Some(extension) = header.extensions_required.iter().find(|extension| !is_harmless(extension)) {
        return Err(format!("extensionsRequired: {extension} is not supported; export the model without it"));
    }
    if header.extensions_used.iter().any(|extension| extension == "EXT_mesh_gpu_instancing") {
        notes.file("EXT_mesh_gpu_instancing is not supported, so each such mesh appears once");
    }
    if header.extensions_used.iter().any(|extension| extension == "VRMC_node_constraint") {
        notes.file("VRMC_node_constraint is not read, so such bones follow only their parents; add a `constraint` node for each");
    }
    if header.extensions_used.iter().any(|extension| extension == "VRMC_springBone_limit") {
        notes.file(
            "VRMC_springBone_limit is not read, so spring bones may swing past their limits; give them colliders",
        );
    }
    Ok(())
}

/// An entry of the document's list `key`.
fn item<'a, T>(list: &'a [T], key: &str, index: usize) -> Read<&'a T> {
    list.get(index).ok_or_else(|| {
        let (index, count) = (index.cast_signed(), list.len());
        format!("{key}[{index}] is out of range, as there are {count}; correct the index, or export the file again")
    })
}

/// How messages refer to an entry of the list `key`.
fn label(key: &str, index: usize, name: &Option<String>) -> String {
    name.as_ref().map_or_else(|| format!("{key}[{index}]"), |name| format!("{key}[{index}] {name:?}"))
}

trait Within {
    /// Puts the name of the enclosing element before any error.
    fn within(self, place: impl FnOnce() -> String) -> Self;
}

impl<T> Within for Read<T> {
    fn within(self, place: impl FnOnce() -> String) -> Self {
        self.map_err(|problem| format!("{}: {problem}", place()))
    }
}
