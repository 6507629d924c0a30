//! Freezing the place and the turn of the nodes that only hold something: meshes, armatures and groups.

use std::collections::BTreeSet;

use glam::{DAffine3, DMat3};
use sinew_model::Model;

use super::Editor;

/// Matrices and keys this near are the same.
const SAME: f64 = 1e-5;

fn is_rigid(matrix: &DAffine3) -> bool {
    let axes = matrix.matrix3;
    (axes.transpose() * axes).abs_diff_eq(DMat3::IDENTITY, SAME) && axes.determinant() > 0.0
}

/// The nodes that a clip takes out of the stored pose.
fn animated(model: &Model) -> BTreeSet<usize> {
    let stored = Vec::from_iter(model.bones.iter().map(|bone| bone.rest));
    let tracks = model.clips.iter().flat_map(|clip| &clip.tracks).filter(|track| {
        let rest = track.channel.value(&stored);
        (0..track.times.len()).any(|key| track.channel.miss([rest; 2], 0.0, track.value(key)) > SAME)
    });
    tracks.filter_map(|track| track.channel.bone()).collect()
}

impl Editor {
    /// Each such node takes the transform of its parent, and what it holds makes up for that. One that still has a scale is left.
    pub(super) fn freeze(&mut self, keeps_pivots: bool) {
        let model = &mut self.model;
        let skins = model.meshes.iter().filter_map(|mesh| Some((mesh.bone, mesh.skin.as_ref()?)));
        let bound =
            skins.flat_map(|(node, skin)| skin.bindings.iter().map(|own| own.bone).filter(move |&bone| bone != node));
        let mapped = self.map.0.values().copied().filter(|_| self.map.missing().is_empty());
        let joints = BTreeSet::from_iter(bound.chain(mapped));
        let holds_joint = model.with_ancestors(joints.iter().copied());
        let holds_mesh = model.with_ancestors(model.meshes.iter().map(|mesh| mesh.bone));
        let (animated, mut rest) = (animated(model), model.rest_matrices());
        for node in model.parents_first() {
            let is_in_skeleton = model.lineage(node).any(|above| joints.contains(&above));
            // A prop that clips move turns about its pivot. An armature that they move can still be given the axes of the world.
            let is_due =
                if holds_joint[node] { !is_in_skeleton } else { holds_mesh[node] && !animated.contains(&node) };
            let above = model.bones[node].parent.map_or(DAffine3::IDENTITY, |parent| rest[parent]);
            if is_due && !joints.contains(&node) && is_rigid(&rest[node]) && is_rigid(&above) {
                let stays = keeps_pivots || animated.contains(&node);
                rest[node] = DAffine3 { translation: if stays { rest[node] } else { above }.translation, ..above };
            }
        }
        model.refit(&Vec::from_iter(model.bones.iter().map(|bone| bone.parent)), &rest);

        // A skin has a space of its own, in which the mesh may still lie on its back.
        let sheets = model.sheets();
        for (sheet, placement) in sheets.iter().zip(model.bound(&sheets).placements) {
            if sheet.is_skinned() && is_rigid(&placement) && !placement.abs_diff_eq(DAffine3::IDENTITY, SAME) {
                for mesh in &mut model.meshes[sheet.meshes.clone()] {
                    mesh.deform(&vec![placement; mesh.positions.len()]);
                    let bindings = mesh.skin.iter_mut().flat_map(|skin| &mut skin.bindings);
                    bindings.for_each(|binding| binding.inverse_bind *= placement.inverse());
                }
            }
        }
    }
}
