//! The skin stage: what the range-of-motion clip does to the skin.
//!
//! That clip turns one bone at a time. With R its turn about the origin o, and s a vertex's weight on it and all below it,
//! linear skinning takes p to p + s·(R − 1)·(p − o), and keeps 1 − 2s(1 − s)(1 − cos θ) of the volume there.

use glam::{DMat3, DVec3};
use sinew_model::humanoid::Map;
use sinew_model::{Model, Sheet, extent};

use super::finding::Findings;
use crate::edit::{Partition, trial_bones, trial_turns};

/// An edge tears if it grows this many times as long, and by this share of the figure's size.
const STRETCH_MAX: f64 = 4.0;
const GROWTH_MAX: f64 = 0.1;
/// Of the figure's size: how far the two sides of a seam may part.
const SEAM_GAP_MAX: f64 = 0.01;
/// Of the volume of the two bones at a joint. An even ramp along the whole of both loses a third.
const LOSS_MAX: f64 = 0.35;
const SEE: &str = "`sinew mesh range-of-motion` shows it";

pub(super) fn check(model: &Model, map: &Map, sheets: &[Sheet], findings: &mut Findings) {
    let (rest, bones) = (model.rest_matrices(), trial_bones(model));
    let posed =
        Vec::from_iter(sheets.iter().filter(|sheet| sheet.is_skinned()).map(|sheet| (sheet, sheet.posed(&rest))));
    let size = extent(posed.iter().flat_map(|(_, points)| points));
    // A foot that hangs from an IK control goes where its leg does.
    let loose_feet = map.loose_feet(model);
    let carriers = |bone: usize| {
        let shin = loose_feet.iter().find(|[foot, _]| model.lineage(bone).any(|above| above == *foot));
        model.lineage(bone).chain(shin.into_iter().flat_map(|&[_, shin]| model.lineage(shin)))
    };
    for (sheet, points) in &posed {
        let (welds, loads) = (sheet.welds(), sheet.loads());
        let edges = sheet.edges(&Vec::from_iter(0..points.len()));
        let welded = sheet.edges(&welds);
        let seams = Vec::from_iter(
            welds.iter().enumerate().filter(|(own, first)| own != *first).map(|(own, &first)| [first, own]),
        );
        let linear_areas = areas(model, sheet, points);
        let is_loaded =
            |bone: &usize| sheet.bindings.iter().zip(&loads).any(|(own, load)| own.bone == *bone && *load > 0.0);
        for &bone in bones.iter().filter(|bone| is_loaded(bone)) {
            let is_below =
                Vec::from_iter(sheet.bindings.iter().map(|own| carriers(own.bone).any(|above| above == bone)));
            let share = |own: &Vec<sinew_model::Influence>| {
                own.iter().filter(|one| is_below[one.binding]).map(|one| one.weight).sum()
            };
            let shares: Vec<f64> = sheet.influences.iter().map(share).collect();
            let (axes, origin) = (rest[bone].matrix3, rest[bone].translation);
            let turns = Vec::from_iter(trial_turns().map(|turn| axes * DMat3::from_quat(turn) * axes.inverse()));
            let lengths = |[a, b]: [usize; 2]| {
                let moved =
                    |turn: &DMat3, at: usize| points[at].lerp(origin + *turn * (points[at] - origin), shares[at]);
                (
                    points[a].distance(points[b]),
                    turns.iter().map(|turn| moved(turn, a).distance(moved(turn, b))).fold(0.0, f64::max),
                )
            };
            let worst = |pairs: &[[usize; 2]], growth_max: f64| {
                let pairs = pairs.iter().filter(|[a, b]| shares[*a] != shares[*b]).map(|&pair| (pair, lengths(pair)));
                let torn = pairs
                    .filter(|(_, (before, after))| *after > STRETCH_MAX * before && after - before > growth_max * size);
                torn.max_by(|a, b| a.1.1.total_cmp(&b.1.1))
            };
            let name = &model.bones[bone].name;
            // Any joint stretches the faces across it, the more so in a coarse mesh. Only a stray weight is a fault.
            let strayed = worst(&edges, GROWTH_MAX).and_then(|_| {
                let is_stray = strays(points, &welded, &shares, origin);
                worst(
                    &Vec::from_iter(edges.iter().copied().filter(|ends| ends.iter().any(|&end| is_stray[welds[end]]))),
                    GROWTH_MAX,
                )
            });
            if let Some((pair, (before, after))) = strayed.or_else(|| worst(&seams, SEAM_GAP_MAX)) {
                let [before, after] = [before, after].map(|length| length * 1000.0);
                let problem = format!("they part from {before:.0} mm to {after:.0} mm when bone {name:?} turns 90 deg");
                findings.warn(
                    "tearing",
                    place(model, sheet, pair),
                    problem,
                    format!("run `sinew weights smooth`, or mend the stray weight; {SEE}"),
                );
            }

            let Some(parent) = model.lineage(bone).skip(1).find(is_loaded) else { continue };
            let (mut whole, mut lost) = (0.0, 0.0);
            for (vertex, (&(area, linear), share)) in linear_areas.iter().zip(&shares).enumerate() {
                let held = area * (sheet.weight(vertex, bone) + sheet.weight(vertex, parent));
                (whole, lost) = (whole + held, lost + held * linear * 2.0 * share * (1.0 - share));
            }
            if lost > LOSS_MAX * whole {
                let problem = format!(
                    "the skin on both sides loses {:.0}% of its volume when it turns 90 deg",
                    lost / whole * 100.0
                );
                let fix = format!("narrow the blend with `sinew weights ramp`, or skin by dual quaternions; {SEE}");
                findings.warn("collapse", format!("mesh {:?}, bone {name:?}", sheet.name), problem, fix);
            }
        }
    }
}

/// For each vertex, whether it lies in an island that goes with a turn, or that stays behind, apart from the one at its joint.
fn strays(points: &[DVec3], edges: &[[usize; 2]], shares: &[f64], joint: DVec3) -> Vec<bool> {
    const SLIGHT: f64 = 0.01;
    let parts = |is_in: &dyn Fn(usize) -> bool| {
        let mut parts = Partition::new(points.len());
        edges.iter().filter(|&&[a, b]| is_in(a) && is_in(b)).for_each(|&[a, b]| parts.join(a, b));
        parts.into_leaders()
    };
    let (shells, mut is_stray) = (parts(&|_| true), vec![false; points.len()]);
    let mut by_distance = Vec::from_iter(0..points.len());
    by_distance.sort_by(|&a, &b| points[a].distance_squared(joint).total_cmp(&points[b].distance_squared(joint)));
    for none in [0.0, 1.0] {
        let is_in = |vertex: usize| (shares[vertex] - none).abs() > SLIGHT;
        let islands = parts(&is_in);
        let mut at_joint = vec![None; points.len()];
        for &vertex in by_distance.iter().filter(|&&vertex| is_in(vertex)) {
            is_stray[vertex] |= *at_joint[shells[vertex]].get_or_insert(islands[vertex]) != islands[vertex];
        }
    }
    is_stray
}

/// For each vertex, its part of the surface, and the share of it that is skinned linearly.
fn areas(model: &Model, sheet: &Sheet, points: &[DVec3]) -> Vec<(f64, f64)> {
    let skins = model.meshes[sheet.meshes.clone()].iter().flat_map(|mesh| &mesh.skin);
    let linear = skins.flat_map(|skin| {
        (0..skin.influences.len()).map(|at| 1.0 - skin.dual_quaternion_shares.get(at).unwrap_or(&0.0))
    });
    let mut areas = Vec::from_iter(linear.map(|linear| (0.0, linear)));
    for corners in &sheet.triangles {
        let [a, b, c] = corners.map(|at| points[at as usize]);
        corners.iter().for_each(|&at| areas[at as usize].0 += (b - a).cross(c - a).length() / 6.0);
    }
    areas
}

/// Two vertices of a sheet, each by its index in its own mesh.
fn place(model: &Model, sheet: &Sheet, pair: [usize; 2]) -> String {
    let meshes = &model.meshes[sheet.meshes.clone()];
    let all = || meshes.iter().flat_map(|mesh| (0..mesh.positions.len()).map(move |own| (mesh.name.as_str(), own)));
    match pair.map(|vertex| all().nth(vertex).unwrap_or_default()) {
        [(mesh, a), (other, b)] if mesh == other => format!("mesh {mesh:?}, vertices {a} and {b}"),
        [(mesh, a), (other, b)] => format!("mesh {mesh:?}, vertex {a}, and mesh {other:?}, vertex {b}"),
    }
}
