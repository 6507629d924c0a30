//! Levels of detail: reduced copies of the meshes beside the whole ones, and the rig file that says which replaces which.

use std::collections::HashMap;

use sinew_asset::{Asset, Level, ModelFile, ModelSource};
use sinew_model::{Bone, Local, Mesh, Model};

use super::Editor;

/// What comes between a mesh's name and its level, as game engines look for it.
const MARK: &str = "_LOD";

/// Whether a mesh's name says that it is a coarser level of another.
pub(crate) fn names_a_level(name: &str) -> bool {
    name.rsplit_once(MARK).is_some_and(|(_, level)| level.starts_with(|digit| ('1'..='9').contains(&digit)))
}

impl Editor {
    /// Adds a level for each count of triangles. Gives the report, and the text of a rig file for the model at the path `glb`.
    pub fn add_levels(&mut self, counts: &[usize], glb: &str) -> Result<(Vec<String>, String), String> {
        if !counts.is_sorted_by(|finer, coarser| finer > coarser) {
            return Err("each level needs fewer triangles than the one before; give the counts from high to low".into());
        }
        if let Some(mesh) = self.model.meshes.iter().find(|mesh| mesh.name.ends_with(&format!("{MARK}1"))) {
            return Err(format!(
                "mesh {:?} is a level of detail already; start from the model that has none",
                mesh.name
            ));
        }
        // These are the meshes that the GLB will give back, so each has one to replace it at every level.
        self.model.meshes = self.model.meshes.iter().flat_map(Mesh::by_material).collect();
        self.model.meshes.sort_by_key(|mesh| mesh.bone);
        let reductions = self.reductions(counts)?;
        let (model, mut lines, mut swaps) = (&mut self.model, Vec::new(), Vec::new());
        let mut finer = Vec::from_iter(reductions[0].meshes.iter().map(|entry| entry.0));
        let mut stems = HashMap::new();
        for node in Vec::from_iter(finer.iter().map(|&mesh| model.meshes[mesh].bone)) {
            stems.entry(node).or_insert_with(|| mark_finest(model, node));
        }
        for (level, reduced) in (1..).zip(reductions) {
            let (first, mut nodes) = (model.meshes.len(), HashMap::new());
            for (_, mesh) in reduced.meshes {
                let name = format!("{}{MARK}{level}", stems[&mesh.bone]);
                let bone = *nodes.entry(mesh.bone).or_insert_with(|| add_node(model, &mesh, name));
                model.meshes.push(Mesh { bone, ..mesh });
            }
            let own = Vec::from_iter(first..model.meshes.len());
            swaps.push(Vec::from_iter(finer.into_iter().zip(own.clone())));
            finer = own;
            lines.push(format!("level {level}: {}", reduced.report));
        }
        // A mesh of a GLB is named after its node.
        model.name_parts();
        for mesh in &mut model.meshes {
            mesh.name.clone_from(&model.bones[mesh.bone].name);
        }
        model.name_parts();

        let name = |mesh: usize| model.meshes[mesh].name.clone();
        let level = |swaps: Vec<(usize, usize)>| Level {
            meshes: swaps.into_iter().map(|(old, new)| (name(old), name(new))).collect(),
            ..Level::default()
        };
        let levels = swaps.into_iter().map(level).collect();
        let source = ModelSource { file: ModelFile::new(glb), levels, ..ModelSource::default() };
        Ok((lines, Asset { name: source.file.stem(), ..Asset::default() }.to_toml(Some(source))))
    }
}

/// Names a node as level 0, unless it is a part of the skeleton. Gives its name with no mark.
fn mark_finest(model: &mut Model, node: usize) -> String {
    let finest = format!("{MARK}0");
    let is_bone = model.weighted_bones().contains(&node) || model.bones.iter().any(|bone| bone.parent == Some(node));
    let name = &mut model.bones[node].name;
    let stem = name.strip_suffix(&finest).unwrap_or(name).to_owned();
    if !is_bone {
        *name = format!("{stem}{finest}");
    }
    stem
}

/// A skinned copy goes beside the mesh's own node. Any other goes under it, to move as that does.
fn add_node(model: &mut Model, mesh: &Mesh, name: String) -> usize {
    let own = &model.bones[mesh.bone];
    let (parent, rest) = if mesh.skin.is_some() { (own.parent, own.rest) } else { (Some(mesh.bone), Local::IDENTITY) };
    model.bones.push(Bone { name, parent, rest });
    model.bones.len() - 1
}
