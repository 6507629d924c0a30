//! The options that concern a rig's model, and the words in which commands describe one.

use std::path::PathBuf;

use serde_json::{Value, json};
use sinew_core::{Model, Rig};
use sinew_model::Compression;

use super::console::count;
use crate::{LoadOptions, ModelOptions};

#[derive(clap::Args, Clone, Default)]
pub struct ModelArgs {
    /// The length of one unit of the model's file, as in cm or 0.056 [default: the file's own]
    #[arg(long, value_name = "LENGTH", allow_negative_numbers = true)]
    pub(super) unit: Option<String>,
    /// The axis of the model's file that points up: x, y, z, -x, -y or -z [default: the file's own]
    #[arg(long, value_name = "AXIS", allow_hyphen_values = true)]
    up: Option<String>,
    /// Add the clips of another file, bound by bone name
    #[arg(long, value_name = "FILE")]
    clips: Vec<PathBuf>,
    /// Compress the clips, moving no bone or vertex more than this, as in 1mm
    #[arg(long, value_name = "LENGTH", allow_negative_numbers = true)]
    clip_error: Option<String>,
    /// Exchange left and right in every clip
    #[arg(long)]
    mirror: bool,
    #[command(flatten)]
    pub(super) reach: ReachArgs,
}

#[derive(clap::Args, Clone, Default)]
pub struct ReachArgs {
    /// Let a model read its buffers and images anywhere under this folder [default: only under its own]
    #[arg(long, value_name = "DIR")]
    pub(super) asset_root: Option<PathBuf>,
}

impl ReachArgs {
    /// For a file that is loaded as it is.
    pub fn options(&self) -> LoadOptions {
        let mut options = LoadOptions::default();
        options.asset_root = self.asset_root.clone();
        options
    }
}

impl ModelArgs {
    pub fn options(&self) -> ModelOptions {
        let mut options = ModelOptions::default();
        options.unit = self.unit.clone();
        options.up = self.up.clone();
        options.clip_files = self.clips.clone();
        options.clip_error = self.clip_error.clone();
        options.mirror = self.mirror;
        options
    }
}

pub fn vertex_count(model: Model<'_>) -> usize {
    model.meshes().filter_map(|id| model.mesh(id)).map(|mesh| mesh.vertex_count()).sum()
}

/// As in "24 bones, 1728 vertices, 3 clips".
pub fn counts(model: Model<'_>) -> String {
    let (bones, clips) = (count(model.bones().len(), "bone", "bones"), count(model.clips().len(), "clip", "clips"));
    format!("{bones}, {}, {clips}", count(vertex_count(model), "vertex", "vertices"))
}

/// The counts of its bodies and joints, unless it is only a model, and those of its model.
pub fn rig_counts(rig: Rig<'_>) -> String {
    let (bodies, joints) = (count(rig.body_count(), "body", "bodies"), count(rig.joint_count(), "joint", "joints"));
    let kinds: Vec<String> = rig.kinds().map(|id| format!("{} of {:?}", rig.capacity(id), rig.kind_name(id))).collect();
    let joints = if kinds.is_empty() { joints } else { format!("{joints}, room for {}", kinds.join(" and ")) };
    match rig.model() {
        Some(model) if rig.body_count() == 0 && kinds.is_empty() => counts(model),
        Some(model) => format!("{bodies}, {joints}, {}", counts(model)),
        None => format!("{bodies}, {joints}"),
    }
}

pub fn compression_line(Compression { clip, keys, bytes, error, .. }: &Compression) -> String {
    let [before, after] = [0, 1].map(|side| format!("{} in {} bytes", count(keys[side], "key", "keys"), bytes[side]));
    format!("clip {clip:?}: compressed from {before} to {after}; error {:.3} mm", error * 1e3)
}

/// The lines of `sinew info` about a model.
pub fn text(model: Model<'_>) -> Vec<String> {
    let meshes: Vec<_> = model.meshes().filter_map(|id| model.mesh(id)).collect();
    let clips: Vec<_> = model.clips().filter_map(|id| model.clip(id)).collect();
    let names = meshes.iter().map(|mesh| mesh.name()).chain(clips.iter().map(|clip| clip.name()));
    let width = names.map(|name| name.chars().count()).max().unwrap_or(0);
    let mut lines = vec![format!("bones     {}", model.bones().len()), format!("morphs    {}", model.morphs().len())];
    lines.push(format!("meshes    {}, with {}", meshes.len(), count(vertex_count(model), "vertex", "vertices")));
    lines.extend(meshes.iter().map(|mesh| {
        let level = if mesh.level() == 0 { String::new() } else { format!(", level {}", mesh.level()) };
        let triangles = count(mesh.triangles().count(), "triangle", "triangles");
        format!("  {:width$}  {}, {triangles}{level}", mesh.name(), count(mesh.vertex_count(), "vertex", "vertices"))
    }));
    lines.push(format!("clips     {}", clips.len()));
    lines.extend(clips.iter().enumerate().map(|(index, clip)| {
        let (start, end, keys) = (clip.start(), clip.start() + clip.duration(), count(clip.key_count(), "key", "keys"));
        format!(
            "  {:width$}  index {index}, {start:.3} to {end:.3} s, {keys}, {} bytes",
            clip.name(),
            clip.size_bytes()
        )
    }));
    lines
}

/// The keys of `sinew info --json` about a model.
pub fn json(model: Option<Model<'_>>) -> [(&'static str, Value); 7] {
    let each = |list: fn(Model<'_>) -> Value| model.map_or(json!([]), list);
    let bones = |model: Model<'_>| {
        let name = |id| Some(model.bone(id)?.name);
        let bone = |id| Some(json!({ "name": name(id), "parent": model.bone(id)?.parent.and_then(name) }));
        model.bones().filter_map(bone).collect()
    };
    let meshes = |model: Model<'_>| {
        let meshes = model.meshes().filter_map(|id| model.mesh(id));
        meshes
            .map(|mesh| json!({ "name": mesh.name(), "vertices": mesh.vertex_count(), "level": mesh.level() }))
            .collect()
    };
    let clips = |model: Model<'_>| {
        let clip = |id| {
            let clip = model.clip(id)?;
            let [start, duration] = [clip.start(), clip.duration()].map(|time| time.to_num::<f64>());
            let (keys, bytes) = (clip.key_count(), clip.size_bytes());
            Some(json!({ "name": clip.name(), "start": start, "duration": duration, "keys": keys, "bytes": bytes }))
        };
        model.clips().filter_map(clip).collect()
    };
    [
        ("bones", model.map_or(0, |model| model.bones().len()).into()),
        ("vertices", model.map_or(0, vertex_count).into()),
        ("clips", each(|model| model.clips().filter_map(|id| Some(model.clip(id)?.name())).collect())),
        ("morphs", each(|model| model.morphs().filter_map(|id| Some(model.morph(id)?.name)).collect())),
        ("bone_list", each(bones)),
        ("mesh_list", each(meshes)),
        ("clip_list", each(clips)),
    ]
}
