//! Edits to vertices, faces and the transforms of nodes.

use std::collections::HashSet;

use glam::{DAffine3, DQuat, DVec3};
use sinew_model::{Channel, Departure, Local, Model, is_degenerate};

use super::{DEPARTURE_MAX, Editor, Report};

/// A scale or a matrix this near another is the same.
const SAME: f64 = 1e-5;
/// A scale this near 1 is an exporter's rounding, and earns no warning if it must stay.
const ROUNDING: f64 = 5e-4;
/// A scale this near 1 is a slip, and may go where a larger one cannot.
const SLIGHT: f64 = 0.02;

impl Editor {
    /// Makes every scale 1 that can be, and takes the turn and, unless it `keeps_pivots`, the place out of each node that is no bone.
    pub fn reset_transforms(&mut self, keeps_pivots: bool) -> Report {
        let before = self.model.clone();
        self.model.fold_stored_scales();
        give_up_transforms(&mut self.model);
        let cost = self.refit_scales(&before);
        self.freeze(keeps_pivots);
        self.check_kept(&before, None, true)?;
        let reason = cost.map_or("it is 0, or one above it is".to_owned(), |moved| {
            format!(
                "a bone holds no shear, and without it {} would move by {:.2} mm",
                moved.place,
                moved.distance * 1e3
            )
        });
        let mut lines = Vec::new();
        for (now, was) in self.model.bones.iter().zip(&before.bones) {
            if !now.rest.scale.abs_diff_eq(DVec3::ONE, ROUNDING) {
                self.notes.object(&now.name, format!("its scale stays, since {reason}"));
            } else if !was.rest.scale.abs_diff_eq(DVec3::ONE, SAME)
                || now.rest.rotation.is_near_identity() && !was.rest.rotation.is_near_identity()
                || now.rest.translation.length() < SAME * was.rest.translation.length()
            {
                lines.push(format!("node {:?}: reset", now.name));
            }
        }
        Ok(lines)
    }

    /// Takes out the scales that clips or turned children rely on, if new keys can make up for that: all, or else the slight ones.
    /// If some stay, it gives how far the surface would move without them.
    fn refit_scales(&mut self, before: &Model) -> Option<Departure> {
        let mut cost = None;
        let parents = Vec::from_iter(before.bones.iter().map(|bone| bone.parent));
        for reach in [f64::MAX, SLIGHT] {
            let (mut trial, mut rest, mut is_due) =
                (self.model.clone(), self.model.rest_matrices(), vec![false; parents.len()]);
            for bone in trial.parents_first() {
                let off = (trial.bones[bone].rest.scale.abs() - 1.0).abs().max_element();
                let is_scaled = !trial.bones[bone].rest.scale.abs_diff_eq(DVec3::ONE, ROUNDING);
                let is_rigid_above = parents[bone]
                    .is_none_or(|parent| Local::from_matrix(rest[parent]).scale.abs_diff_eq(DVec3::ONE, ROUNDING));
                is_due[bone] = (is_scaled || parents[bone].is_some_and(|parent| is_due[parent]))
                    && off <= reach
                    && is_rigid_above
                    && rest[bone].inverse().is_finite();
                if is_due[bone] {
                    rest[bone] = Local::from_matrix(rest[bone]).rigid().matrix();
                }
            }
            if !is_due.contains(&true) {
                break;
            }
            trial.refit(&parents, &rest);
            let moved = trial.departure(before, None, true);
            if moved.share <= DEPARTURE_MAX {
                self.model = trial;
                break;
            }
            cost.get_or_insert(moved);
        }
        cost
    }

    /// Removes faces of no area, and vertices that no face uses.
    pub fn remove_loose(&mut self) -> Report {
        let mut lines = Vec::new();
        for index in self.sheets(|_| true).into_iter().flat_map(|sheet| sheet.meshes) {
            let mesh = &mut self.model.meshes[index];
            let faces = mesh.drawn_triangles().into_iter().enumerate();
            let kept = Vec::from_iter(faces.filter(|face| !is_degenerate(mesh.corners(face.1))));
            if kept.is_empty() {
                self.notes.object(&mesh.name, "it has no face with any area, so it was left as it is");
                continue;
            }
            let faces = mesh.triangles.len() - kept.len();
            mesh.keep_faces(&kept);
            let loose = mesh.positions.len() - HashSet::<&u32>::from_iter(&mesh.surface.vertices).len();
            lines.push(format!("mesh {:?}: vertices removed {loose}; faces removed {faces}", mesh.name));
        }
        Ok(lines)
    }
}

/// With B the part of a node's transform that is given up, its vertices, bindings and children each take B on. No key changes.
fn give_up_transforms(model: &mut Model) {
    let tracks = model.clips.iter().flat_map(|clip| &clip.tracks);
    let keyed: HashSet<Channel> = tracks.map(|track| track.channel).collect();
    let is_keyed =
        |bone| [Channel::Translation, Channel::Rotation, Channel::Scale].iter().any(|of| keyed.contains(&of(bone)));
    for node in model.parents_first() {
        let rest = model.bones[node].rest;
        let children = Vec::from_iter((0..model.bones.len()).filter(|&child| model.bones[child].parent == Some(node)));
        let is_prop = model.meshes.iter().any(|mesh| mesh.bone == node) && children.is_empty() && !is_keyed(node);
        let rotation = if is_prop { rest.rotation } else { DQuat::IDENTITY };
        let given_up = DAffine3::from_scale_rotation_translation(rest.scale, rotation, DVec3::ZERO);
        let moved = |&child: &usize| {
            let matrix = given_up * model.bones[child].rest.matrix();
            Some(Local::from_matrix(matrix))
                .filter(|local| !is_keyed(child) && local.matrix().abs_diff_eq(matrix, SAME))
        };
        let is_free = !keyed.contains(&Channel::Scale(node)) && given_up.inverse().is_finite();
        match children.iter().map(moved).collect::<Option<Vec<_>>>().filter(|_| is_free) {
            _ if given_up.abs_diff_eq(DAffine3::IDENTITY, SAME) => {}
            Some(locals) => {
                children.into_iter().zip(locals).for_each(|(child, local)| model.bones[child].rest = local);
                let rotation = if is_prop { DQuat::IDENTITY } else { rest.rotation };
                model.bones[node].rest = Local { rotation, scale: DVec3::ONE, ..rest };
                for mesh in &mut model.meshes {
                    let bindings = mesh.skin.iter_mut().flat_map(|skin| &mut skin.bindings);
                    bindings
                        .filter(|own| own.bone == node)
                        .for_each(|own| own.inverse_bind = given_up * own.inverse_bind);
                    if mesh.bone == node && mesh.skin.is_none() {
                        mesh.deform(&vec![given_up; mesh.positions.len()]);
                    }
                }
            }
            None => {}
        }
    }
}
