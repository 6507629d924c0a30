//! Shoulders, elbows and wrists.
//!
//! An arm is the longest thick route from the collar that keeps out of the head, the trunk and the legs as they are seen from the
//! front. So it cannot take a short cut where it touches the body, and a pack, a tail or a cape is not taken for it.

use glam::DVec3;

use super::Miss;
use super::legs::Leg;
use super::line::Line;
use super::routes::Routes;
use super::solid::Solid;
use super::trunk::{SIGNS, THIN, Trunk};

/// Of the way from the shoulder to the fingertips, where the wrist is; and of the way to the wrist, where the elbow is.
const WRIST: f64 = 0.725;
const ELBOW: f64 = 0.5;
/// Shares of the height of the neck: the shortest arm, and the shortest that is believed when the other is longer.
const LENGTH_MIN: f64 = 0.27;
const LENGTH_USUAL: f64 = 0.36;
/// One arm is longer than the other by more than this only if it holds something.
const UNEVEN: f64 = 1.15;

pub(super) struct Arm {
    /// Shoulder, elbow and wrist.
    pub joints: [DVec3; 3],
    pub tip: DVec3,
}

pub(super) fn find(solid: &Solid, trunk: &Trunk, legs: &[Leg; 2]) -> Result<[Arm; 2], Miss> {
    let stature = trunk.throat.y - trunk.floor;
    let mut lines = [0, 1].map(|k| trace(solid, trunk, &legs[k], k));
    let lengths = lines.each_ref().map(|line| line.as_ref().map_or(0.0, Line::length));
    let [short, long] = if lengths[0] < lengths[1] { [0, 1] } else { [1, 0] };
    if lengths[long] > UNEVEN * lengths[short] {
        let [sound, other] = if lengths[short] > LENGTH_USUAL * stature { [short, long] } else { [long, short] };
        let image = lines[sound].as_ref().map(|line| Line(line.0.iter().map(|at| at.reflect(DVec3::X)).collect()));
        let is_inside = |line: &Line| (1..8).all(|k| solid.depth(line.at(f64::from(k) / 10.0 * line.length())) > 0.0);
        let cut = |line: Line| line.between(line.0[0], [0.0, lengths[sound]], line.at(lengths[sound]));
        lines[other] = image.filter(is_inside).or(lines[other].take().map(cut));
    }
    match lines.map(|line| line.filter(|line| line.length() > LENGTH_MIN * stature)) {
        [Some(one), Some(other)] => Ok([one, other].map(|line| {
            let reach = WRIST * line.length();
            let to_wrist = line.between(line.0[0], [0.0, reach], line.at(reach));
            let elbow = to_wrist.corner().unwrap_or(line.at(ELBOW * reach));
            Arm { joints: [line.0[0], elbow, to_wrist.end()], tip: line.end() }
        })),
        [None, None] => Err(Miss::Arms),
        _ => Err(Miss::OneArm),
    }
}

/// For each row, how far from the middle the body reaches without this arm; and the row of the armpit.
fn outline(solid: &Solid, trunk: &Trunk, leg: &Leg, side: usize) -> (Vec<f64>, usize) {
    /// Cells in a row: the fastest that the body widens downwards. An arm that lies against it would seem to widen it faster.
    const FLARE_MAX: f64 = 0.7;
    let (sign, hips) = (SIGNS[side], leg.joints[0].y);
    let flank = |y: f64| solid.flank(sign, if y < hips { trunk.lines[side].at_height(y).x * sign } else { 0.0 }, y);
    let mut flanks = Vec::from_iter((0..solid.rows()).map(|row| flank(row as f64)));
    let row = |share: f64| (hips + share * (trunk.throat.y - hips)) as usize;
    let mut middle = flanks[row(0.25)..=row(0.8)].to_vec();
    middle.sort_by(f64::total_cmp);
    let waist = middle[middle.len() / 3];
    let widest = (row(0.55)..=row(1.0)).max_by(|&a, &b| flanks[a].total_cmp(&flanks[b])).unwrap_or(row(1.0));
    let chest_max = waist + (flanks[widest] - waist).min(0.07 * trunk.height) / 2.0;
    let armpit = (row(0.3)..widest).rfind(|&row| flanks[row] <= chest_max).unwrap_or(row(0.55));
    let chest = flanks[armpit - 1].min(flanks[armpit]);
    flanks[armpit..=row(1.0)].fill(chest);
    for row in (0..armpit).rev() {
        let above = flanks[row + 1..armpit + 1].iter().take(4).fold(0.0, |most, &flank| flank.max(most));
        flanks[row] = flanks[row].min(above + FLARE_MAX);
    }
    (flanks, armpit)
}

/// From the shoulder to the fingertips.
fn trace(solid: &Solid, trunk: &Trunk, leg: &Leg, side: usize) -> Option<Line> {
    let (sign, height) = (SIGNS[side], trunk.height);
    let (flanks, armpit) = outline(solid, trunk, leg, side);
    let is_beside = |at: DVec3| at.x * sign > flanks[at.y as usize];
    let is_open = |cell: usize| {
        let at = solid.place(cell);
        is_beside(at) || at.x * sign >= -0.03 * height && (armpit as f64..=trunk.throat.y).contains(&at.y)
    };
    let collar = trunk.axis((armpit as f64).midpoint(trunk.throat.y));
    let routes = Routes::new(solid, solid.cell_at(collar), &[], is_open);

    // For each stop: how far it is, and how much of an arm the route to it looks like.
    let mut measures = vec![(0.0, 0.0)];
    for stop in &routes.0[1..] {
        let (at, depth) = (solid.place(stop.cell), f64::from(solid.depths[stop.cell]));
        let (step, before) = (at.distance(solid.place(routes.0[stop.previous].cell)), measures[stop.previous]);
        let worth = match depth {
            _ if !is_beside(at) => 0.0,
            0.0 => -2.0,
            ..THIN => 0.3,
            _ => 1.0,
        };
        measures.push((before.0 + step, before.1 + step * worth));
    }
    let stops = || routes.0.iter().zip(&measures).filter(|(stop, _)| solid.depths[stop.cell] > 0.0);
    let best = |depth_min: f64| {
        let deep = stops().filter(|(stop, _)| f64::from(solid.depths[stop.cell]) > depth_min);
        deep.max_by(|a, b| a.1.1.total_cmp(&b.1.1))
    };
    let (palm, &(length, _)) = best(THIN).filter(|found| found.1.1 > 0.15 * height).or_else(|| best(0.0))?;
    // The fingers are what lies on from there, the way that the forearm runs.
    let to_palm = routes.to(solid, palm.cell)?;
    let way = (to_palm.end() - to_palm.at(to_palm.length() - 0.1 * height)).try_normalize()?;
    let near = stops().filter(|(stop, measure)| {
        let at = solid.place(stop.cell);
        is_beside(at)
            && (length..length + 0.09 * height).contains(&measure.0)
            && at.distance(to_palm.end()) < 0.09 * height
    });
    let tip =
        near.map(|(stop, _)| stop.cell).max_by(|&a, &b| solid.place(a).dot(way).total_cmp(&solid.place(b).dot(way)))?;
    let line = routes.to(solid, tip)?;

    // The shoulder is on the line of the upper arm: where that enters the chest, or else just under the skin.
    let exit = line.stations().find(|station| is_beside(station.1))?.0;
    let [near, far] = [0.12, 0.3].map(|share| exit + share * (line.length() - exit));
    let back = (line.at(near) - line.at(far)).try_normalize()?;
    let radius = solid.depth(line.at(near)).min(solid.depth(line.at(far)));
    // An arm that hangs runs along the chest, and so may lie further in.
    let innermost = flanks[armpit] - radius * (0.3 + back.y.max(0.0).powi(4));
    let is_in_arm = |at: &DVec3| {
        let over = *at + DVec3::Y * 0.8 * radius;
        let is_under_skin = back.y < 0.3 || over.y < trunk.throat.y && solid.thickness(over.x, over.y) > 0.0;
        at.x * sign >= innermost && is_under_skin
    };
    let places = (1..2 * near as u32).map(|steps| line.at(near) + back * f64::from(steps) / 2.0);
    let shoulder = places.take_while(is_in_arm).last().unwrap_or(line.at(near));
    // An arm that swings ahead or back would take its line out through the chest.
    let middle = trunk.axis(shoulder.y).z;
    let shoulder = shoulder.with_z(shoulder.z.clamp(middle - radius, middle + radius));
    Some(line.between(shoulder, [near, line.length()], line.end() + way / 2.0))
}
