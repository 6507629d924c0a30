//! The mesh stage.

use std::collections::BTreeMap;

use sinew_asset::tidy::digits;
use sinew_core::Rig;
use sinew_model::{Model, better_normals, is_degenerate};

use super::Standards;
use super::finding::{Findings, VERTICES, among, named};

const TRIANGLES_USUAL: usize = 100_000;
const SCALE_ERROR_MAX: f64 = 1e-3;

pub(super) fn check(model: &Model, rig: Rig<'_>, standards: Standards, findings: &mut Findings) {
    const REMOVE: &str = "run `sinew mesh remove-loose`";
    for mesh in model.meshes.iter().filter(|mesh| !mesh.triangles.is_empty()) {
        let mut is_used = vec![false; mesh.positions.len()];
        mesh.triangles.iter().flatten().for_each(|&vertex| is_used[vertex as usize] = true);
        let loose = Vec::from_iter((0..is_used.len()).filter(|&vertex| !is_used[vertex]));
        if let Some(place) = among(&mesh.name, VERTICES, &loose) {
            findings.warn("loose-vertices", place, "used by no face", REMOVE);
        }
        if better_normals(&mesh.positions, &mesh.normals, &mesh.triangles).is_some() {
            let problem = "its normals do not face the way that its faces do, so it will be lit wrongly";
            findings.warn(
                "wrong-normals",
                format!("mesh {:?}", mesh.name),
                problem,
                "recalculate them, and export again",
            );
        }
        let is_flat = |&face: &usize| is_degenerate(mesh.triangles[face].map(|vertex| mesh.positions[vertex as usize]));
        let flat = Vec::from_iter((0..mesh.triangles.len()).filter(is_flat));
        if let Some(place) = among(&mesh.name, ["triangle", "triangles"], &flat) {
            findings.warn("degenerate-faces", place, "no area, and so no normal", REMOVE);
        }
    }

    // A prop may be scaled to any size, and so may a part of a body. What troubles other programs is a scale on a whole rig.
    let skinned = model.meshes.iter().filter(|mesh| mesh.skin.is_some()).map(|mesh| mesh.bone);
    let bones = model.weighted_bones();
    let is_in_rig = model.with_ancestors(skinned.chain(bones.iter().copied()));
    let nodes = (0..model.bones.len()).filter(|&node| is_in_rig[node]);
    let is_top = |node: usize| model.lineage(node).skip(1).all(|above| !bones.contains(&above));
    let mut by_problem = BTreeMap::<(&'static str, String), Vec<usize>>::new();
    for node in nodes {
        let scale = model.bones[node].rest.scale;
        if scale.max_element() - scale.min_element() > SCALE_ERROR_MAX * scale.abs().max_element() {
            let problem = format!("the scale is {scale:.3}, which shears or mirrors what turns below it");
            by_problem.entry(("uneven-scale", problem)).or_default().push(node);
        } else if (scale.x - 1.0).abs() > SCALE_ERROR_MAX && is_top(node) {
            by_problem
                .entry(("unreset-scale", format!("the scale is {}, not 1", digits(scale.x, 4))))
                .or_default()
                .push(node);
        }
    }
    for ((check, problem), nodes) in by_problem {
        let place = named(model, ["node", "nodes"], &nodes).unwrap_or_default();
        findings.warn(check, place, problem, "run `sinew mesh reset-transforms`, or apply the scale before exporting");
    }

    let meshes = rig.model().into_iter().flat_map(|model| model.meshes().filter_map(move |id| model.mesh(id)));
    let count: usize = meshes
        .filter(|mesh| mesh.level() == 0 && !crate::edit::names_a_level(mesh.name()))
        .map(|mesh| mesh.triangles().len())
        .sum();
    let budget = standards.triangles.unwrap_or(TRIANGLES_USUAL);
    if count > budget {
        let problem = format!("{count} triangles, and the budget is {budget}");
        let fix = "run `sinew mesh reduce`, or set the budget with --triangles";
        findings.add(standards.triangles.is_some(), "triangle-budget", "the model".into(), problem, fix);
    }
}
