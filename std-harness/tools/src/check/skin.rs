//! The skin stage: weights and bind matrices as the file has them.

use glam::DAffine3;
use sinew_model::{Channel, Model, Sheet, extent};

use super::Standards;
use super::finding::{Findings, VERTICES, among};

const SUM_ERROR_MAX: f64 = 1e-3;
const INFLUENCES_USUAL: usize = 4;
/// Of the mesh's size.
const BIND_ERROR_MAX: f64 = 0.005;

pub(super) fn check(model: &Model, sheets: &[Sheet], standards: Standards, findings: &mut Findings) {
    const NORMALISE: &str = "run `sinew weights normalise`";
    for (name, skin) in model.meshes.iter().filter_map(|mesh| Some((&mesh.name, mesh.skin.as_ref()?))) {
        let sums = &skin.sums_in_file;
        let bare = Vec::from_iter((0..sums.len()).filter(|&vertex| sums[vertex] <= 0.0));
        if let Some(place) = among(name, VERTICES, &bare) {
            findings.fault("missing-weights", place, "no weight, so left behind when the bones move", NORMALISE);
        }
        let off =
            Vec::from_iter((0..sums.len()).filter(|&at| sums[at] > 0.0 && (sums[at] - 1.0).abs() > SUM_ERROR_MAX));
        let worst = off.iter().map(|&vertex| sums[vertex]).max_by(|a, b| (a - 1.0).abs().total_cmp(&(b - 1.0).abs()));
        if let Some((place, worst)) = among(name, VERTICES, &off).zip(worst) {
            findings.fault(
                "weight-sum",
                place,
                format!("weights do not sum to 1; the worst sum is {worst:.3}"),
                NORMALISE,
            );
        }
        let budget = standards.influences.unwrap_or(INFLUENCES_USUAL);
        let crowded =
            Vec::from_iter((0..skin.influences.len()).filter(|&vertex| skin.influences[vertex].len() > budget));
        if let Some(place) = among(name, VERTICES, &crowded) {
            let most = skin.influences.iter().map(Vec::len).max().unwrap_or(0);
            let fix = format!("run `sinew weights prune --influences {budget}`");
            let problem = format!("up to {most} influences, and the budget is {budget}");
            findings.add(standards.influences.is_some(), "influence-budget", place, problem, fix);
        }
    }
    let rest = model.rest_matrices();
    for sheet in sheets.iter().filter(|sheet| sheet.is_skinned()) {
        let place = |binding: usize| {
            format!("mesh {:?}, bone {:?}", sheet.name, model.bones[sheet.bindings[binding].bone].name)
        };
        let (palette, loads) = (sheet.palette(&rest), sheet.loads());
        for flat in
            (0..loads.len()).filter(|&at| loads[at] > 0.0 && !sheet.bindings[at].inverse_bind.inverse().is_finite())
        {
            findings.fault(
                "bind-pose",
                place(flat),
                "its bind matrix has no inverse, so it flattens the skin",
                "bind the skin again",
            );
        }
        if !standards.humanoid {
            if let Some((miss, binding)) = slid_bone(model, sheet, &rest, &loads) {
                let problem = format!(
                    "it was moved by {:.0} mm after the skin was bound, and takes the skin with it",
                    miss * 1000.0
                );
                findings.warn("bind-pose", place(binding), problem, "move it back, or bind again");
            }
            continue;
        }
        // In the bind pose, every bone takes the mesh to the same place.
        let (posed, placement, sums) = (sheet.posed(&rest), sheet.placement(&rest), model.sums_in_file(sheet));
        let misses = sheet.influences.iter().zip(&sheet.positions).zip(sums).filter(|(_, sum)| *sum > 0.0).map(
            |((own, &point), _)| {
                (
                    palette[own[0].binding].transform_point3(point).distance(placement.transform_point3(point)),
                    own[0].binding,
                )
            },
        );
        if let Some((miss, binding)) =
            misses.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|worst| worst.0 > BIND_ERROR_MAX * extent(&posed))
        {
            let problem =
                format!("the stored pose is not the bind pose, and moves the skin by {:.0} mm", miss * 1000.0);
            findings.warn("bind-pose", place(binding), problem, "go to the bind pose before exporting, or bind again");
        }
    }
}

/// The binding whose bone is furthest from where it was bound on its parent, with that distance, if it is far. A stored pose that
/// only turns bones is as sound as any other, and so is one that moves a bone which clips move too.
fn slid_bone(model: &Model, sheet: &Sheet, rest: &[DAffine3], loads: &[f64]) -> Option<(f64, usize)> {
    let tracks = || model.clips.iter().flat_map(|clip| &clip.tracks);
    let firm = || sheet.bindings.iter().enumerate().filter(|(binding, _)| loads[*binding] > 0.0);
    let misses = firm().filter_map(|(binding, own)| {
        let (_, parent) = firm().find(|(_, other)| Some(other.bone) == model.bones[own.bone].parent)?;
        // A file with no bind matrices does not say where its bones were.
        let parent = Some(parent).filter(|parent| parent.inverse_bind != own.inverse_bind)?;
        let bound = rest[parent.bone] * parent.inverse_bind * own.inverse_bind.inverse();
        Some((bound.translation.distance(rest[own.bone].translation), binding))
    });
    let is_keyed = |binding: usize| {
        tracks()
            .any(|track| track.channel == Channel::Translation(sheet.bindings[binding].bone) && track.times.len() > 1)
    };
    let allowed = BIND_ERROR_MAX * extent(&sheet.posed(rest));
    misses.filter(|&(miss, binding)| miss > allowed && !is_keyed(binding)).max_by(|a, b| a.0.total_cmp(&b.0))
}
