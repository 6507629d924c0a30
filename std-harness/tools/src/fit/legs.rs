//! Hips, knees, ankles and toes, and the way that they face.

use glam::DVec3;

use super::Miss;
use super::line::Line;
use super::solid::Solid;
use super::trunk::{SIGNS, Trunk};

/// Shares of the height: that of an ankle, and the least from the crotch to the floor and from the hips to the neck.
const ANKLE: f64 = 0.042;
const LEG_MIN: f64 = 0.07;
const TRUNK_MIN: f64 = 0.12;
/// The hip joints are this many radii of a thigh above the crotch.
const HIP_RISE: f64 = 1.4;
/// The ball of the foot, as a share of the way from the ankle to the tip.
const BALL: f64 = 0.5;

pub(super) struct Leg {
    /// Hip, knee and ankle.
    pub joints: [DVec3; 3],
    sign: f64,
    sole: f64,
}

/// The usual height of the hips. The larger a figure's head is drawn, the shorter are its legs.
fn usual_hips(trunk: &Trunk) -> f64 {
    let neck = trunk.throat.y - trunk.floor;
    trunk.floor + neck * (0.72 - 0.68 * head_share(trunk))
}

fn head_share(trunk: &Trunk) -> f64 {
    (trunk.top.y - trunk.throat.y) / trunk.height
}

pub(super) fn find(solid: &Solid, trunk: &Trunk, doubts: &mut Vec<&'static str>) -> Result<[Leg; 2], Miss> {
    let (lines, height) = (&trunk.lines, trunk.height);
    let pair = |distance: f64| lines.each_ref().map(|line| line.at(distance));
    let is_parted = |distance: &f64| {
        let [one, other] = pair(*distance);
        one.y < trunk.throat.y && solid.depth(one.midpoint(other)) < 0.4 * solid.depth(one).min(solid.depth(other))
    };
    let fork = (0..lines[0].length().min(lines[1].length()) as u32).map(f64::from).find(is_parted);
    let Some(fork) = fork.filter(|&fork| pair(fork).iter().all(|at| at.y > trunk.floor + LEG_MIN * height)) else {
        doubts.push("its legs are hidden, as by a robe, so they were placed by the usual proportions");
        return under_a_robe(solid, trunk);
    };
    let between = pair(fork)[0].midpoint(pair(fork)[1]);
    let crotch = between.y - solid.depth(between);
    let thighs = pair(fork + 0.04 * height);
    let (radius, spread) =
        ((solid.depth(thighs[0]) + solid.depth(thighs[1]) - 1.0) / 2.0, (thighs[0].x - thighs[1].x) / 2.0);
    let mut hips = crotch + HIP_RISE * radius;

    // A hem is wider than the legs that come out of it.
    let width = |y: f64| (0..2).map(|k| solid.flank(SIGNS[k], thighs[k].x.abs(), y)).sum::<f64>() / 2.0;
    let has_hem = width(crotch + 0.015 * height) > width(crotch - 0.025 * height) + 0.012 * height;
    let share = (hips - trunk.floor) / (usual_hips(trunk) - trunk.floor);
    let is_hidden = share < 1.0 - head_share(trunk) * if has_hem { 0.6 } else { 1.2 };
    if is_hidden {
        let under_skirt = solid.underside(trunk.axis(usual_hips(trunk))) + 0.05 * height;
        let is_open = (under_skirt - usual_hips(trunk)).abs() < 0.05 * height;
        hips = if is_open { under_skirt } else { usual_hips(trunk) };
        doubts.extend((!is_open).then_some("its crotch is hidden, as by a skirt, so its hips are at the usual height"));
    }
    let lean = (trunk.throat - between.with_y(hips)).normalize_or_zero().y;
    if trunk.throat.y - hips < TRUNK_MIN * height || lean < 0.85 {
        return Err(Miss::Legs);
    }
    Ok([0, 1].map(|k| {
        let (line, end) = (&lines[k], lines[k].length());
        // The instep draws the line forwards, so the ankle is taken on the line of the shin.
        let [low, high] = [0.06, 0.12].map(|share| line.at(end - share * height));
        let down = (low - high).normalize_or(DVec3::NEG_Y);
        let drop = if down.y < -0.7 { (trunk.soles[k] + ANKLE * height - low.y) / down.y } else { 0.02 * height };
        let ankle = low + down * drop;
        let centre = trunk.axis(hips);
        let mut hip = DVec3::new(centre.x + SIGNS[k] * 0.95 * spread, hips, centre.z);
        let from_hip = |hip: DVec3| line.between(hip, [fork + 0.04 * height, end - 0.06 * height], ankle);
        let corner = from_hip(hip).corner().filter(|_| !is_hidden);
        if let Some(knee) = corner {
            // A thigh is about as long as its shin, which is a second measure of where it starts.
            hip.y += ((knee.distance(ankle) - knee.distance(hip)) / 2.0).clamp(-radius, radius);
        }
        let knee = corner.unwrap_or_else(|| from_hip(hip).at(from_hip(hip).length() / 2.0));
        Leg { joints: [hip, knee, ankle], sign: SIGNS[k], sole: trunk.soles[k] }
    }))
}

/// Only a neck, or a hem that is far wider than the head, tells such a figure from a post.
fn under_a_robe(solid: &Solid, trunk: &Trunk) -> Result<[Leg; 2], Miss> {
    let centre = trunk.axis(usual_hips(trunk));
    let (hem, face) = (centre.with_y(trunk.floor + 2.0 * LEG_MIN * trunk.height), trunk.throat.midpoint(trunk.top));
    if solid.depth(hem) <= if trunk.has_neck { 0.0 } else { 1.5 * solid.depth(trunk.axis(face.y)) } {
        return Err(Miss::Legs);
    }
    let spread = (solid.flank(1.0, 0.0, centre.y) / 2.0).min(0.07 * trunk.height);
    Ok(SIGNS.map(|sign| {
        let line = Line(vec![centre, centre.with_y(trunk.floor + ANKLE * trunk.height)]);
        let joints = [0.0, 0.5, 1.0].map(|share| line.at(share * line.length()).with_x(sign * spread));
        Leg { joints, sign, sole: trunk.floor }
    }))
}

impl Leg {
    /// The foot's cells, as seen from the ankle.
    fn foot<'a>(&'a self, solid: &'a Solid, trunk: &'a Trunk) -> impl Iterator<Item = DVec3> + 'a {
        let ankle = self.joints[2];
        let low = solid.cells.iter().map(|&cell| solid.place(cell)).filter(move |at| at.y <= ankle.y);
        let own = low.filter(|at| at.x * self.sign > 0.0).map(move |at| at - ankle);
        own.filter(|at| at.x.abs() < 0.08 * trunk.height && at.length() < 0.2 * trunk.height)
    }

    /// The ball and the tip of the foot. `ahead` is the sign of the way that it faces along Z.
    pub fn toes(&self, solid: &Solid, trunk: &Trunk, ahead: f64) -> [DVec3; 2] {
        let ([_, knee, ankle], foot) = (self.joints, Vec::from_iter(self.foot(solid, trunk)));
        // A foot that is lifted behind points down.
        let is_flat = (knee - ankle).normalize_or_zero().y > 0.7;
        let way = if is_flat { DVec3::Z * ahead } else { (DVec3::X * ahead).cross(knee - ankle).normalize_or_zero() };
        let reach = foot.iter().map(|at| at.dot(way)).fold(0.0, f64::max);
        let front = Vec::from_iter(foot.into_iter().filter(|at| at.dot(way) >= 0.8 * reach));
        let middle = front.iter().sum::<DVec3>() / front.len().max(1) as f64;
        let tip = middle.reject_from(way) + way * (reach + 0.5).max(0.03 * trunk.height);
        let level = |at: DVec3| if is_flat { at.with_y(self.sole + 0.012 * trunk.height) } else { at };
        [level(ankle + tip * BALL), level(ankle + tip)]
    }
}

/// The sign of the way that it faces along Z: feet reach further ahead than behind, and knees bend forwards.
pub(super) fn ahead(solid: &Solid, trunk: &Trunk, legs: &[Leg; 2], doubts: &mut Vec<&'static str>) -> f64 {
    let lead = |leg: &Leg| {
        let (back, front) =
            leg.foot(solid, trunk).fold((0.0, 0.0), |(back, front), at| (at.z.min(back), at.z.max(front)));
        let [hip, knee, ankle] = leg.joints;
        back + front + (knee - hip.midpoint(ankle)).z
    };
    let lead = (lead(&legs[0]) + lead(&legs[1])) / 2.0;
    if lead.abs() > 0.01 * trunk.height {
        return lead;
    }
    doubts.push("its feet do not tell which way it faces; if the guess is wrong, give --facing");
    // A chin stands out further from the neck than the back of the skull does.
    let jaw = trunk.throat.lerp(trunk.top, 0.2).with_z(trunk.throat.z);
    let reach = |sign: f64| (0..).take_while(|&z| solid.depth(jaw + DVec3::Z * sign * f64::from(z)) > 0.0).count();
    if reach(-1.0) > reach(1.0) + 1 { -1.0 } else { 1.0 }
}
