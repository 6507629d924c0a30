//! The figure from its crown to its feet, and the neck on the way.

use glam::DVec3;

use super::Miss;
use super::line::Line;
use super::routes::Routes;
use super::solid::Solid;

/// The sign along X of the first side, and of the second.
pub(super) const SIGNS: [f64; 2] = [1.0, -1.0];
/// Cells. What is no deeper is cloth, a blade or a finger.
pub(super) const THIN: f64 = 1.2;
/// Shares of the height: the lowest and the highest that a neck may be, and the highest that a waist may be.
const NECKS: [f64; 2] = [0.4, 0.91];
const WAIST_MAX: f64 = 0.72;
/// A neck is no thicker than this share of the head and of the chest.
const NARROWING: f64 = 0.85;
/// Where there is no neck, the shoulders are at least this many times as wide as the head.
const WIDENING: f64 = 1.3;

pub(super) struct Trunk {
    /// From the crown to the thick of each foot.
    pub lines: [Line; 2],
    /// The height of each sole.
    pub soles: [f64; 2],
    pub floor: f64,
    pub top: DVec3,
    pub height: f64,
    /// The middle of the neck.
    pub throat: DVec3,
    /// Whether it is narrower there than the head.
    pub has_neck: bool,
    neck_radius: f64,
}

/// The deepest cell at the bottom of one side, and the height of the sole under it. A staff is thinner, and a tail is in the middle.
fn foot(solid: &Solid, sign: f64) -> Option<(usize, f64)> {
    let side = || {
        solid.cells.iter().map(|&cell| (cell, solid.place(cell))).filter(|(_, at)| at.x * sign >= 0.02 * solid.stature)
    };
    let thick = Vec::from_iter(side().filter(|&(cell, _)| f64::from(solid.depths[cell]) > THIN));
    let lowest = thick.iter().map(|(_, at)| at.y).reduce(f64::min)?;
    let bottom = thick.iter().filter(|(_, at)| at.y <= lowest + 0.025 * solid.stature);
    let rank = |&(cell, at): &(usize, DVec3)| f64::from(solid.depths[cell]) - 0.01 * at.x.abs();
    let &(cell, place) = bottom.max_by(|a, b| rank(a).total_cmp(&rank(b)))?;
    let sole =
        side().filter(|(_, at)| at.distance(place) < 0.08 * solid.stature).map(|(_, at)| at.y).reduce(f64::min)?;
    Some((cell, sole - 0.5))
}

impl Trunk {
    pub fn new(solid: &Solid) -> Result<Self, Miss> {
        let middle = solid.cells.iter().filter(|&&cell| f64::from(solid.depths[cell]) >= 0.025 * solid.stature);
        let middle = middle.map(|&cell| (cell, solid.place(cell))).filter(|(_, at)| at.x.abs() <= 0.03 * solid.stature);
        let rank = |&(cell, at): &(usize, DVec3)| at.y + 0.1 * f64::from(solid.depths[cell]) - 0.01 * at.x.abs();
        let (crown, place) = middle.max_by(|a, b| rank(a).total_cmp(&rank(b))).ok_or(Miss::Volume)?;
        let [Some(one), Some(other)] = SIGNS.map(|sign| foot(solid, sign)) else { return Err(Miss::Volume) };
        let routes = Routes::new(solid, crown, &[one.0, other.0], |_| true);
        let [Some(first), Some(second)] = [one, other].map(|foot| routes.to(solid, foot.0)) else {
            return Err(Miss::Volume);
        };
        let (top, floor) = (place + DVec3::Y * (solid.depth(place) - 0.5), one.1.min(other.1));
        let (lines, soles, height) = ([first, second], [one.1, other.1], top.y - floor);
        if height < 0.4 * solid.stature {
            return Err(Miss::Volume);
        }
        let mut trunk = Self { lines, soles, floor, top, height, throat: top, has_neck: false, neck_radius: 0.0 };
        let neck = trunk.narrowing(solid);
        trunk.throat = trunk.axis(neck.or_else(|| trunk.widening(solid)).ok_or(Miss::Head)?);
        (trunk.has_neck, trunk.neck_radius) = (neck.is_some(), solid.depth(trunk.throat).min(0.03 * height));
        Ok(trunk)
    }

    /// The middle of the body at a height.
    pub fn axis(&self, y: f64) -> DVec3 {
        self.lines[0].at_height(y).midpoint(self.lines[1].at_height(y)).with_y(y)
    }

    /// The rows between two shares of the height, from the top.
    fn rows(&self, [low, high]: [f64; 2]) -> impl Iterator<Item = f64> + use<> {
        let [low, high] = [low, high].map(|share| (self.floor + share * self.height) as u32);
        (low..=high).rev().map(f64::from)
    }

    /// Seen from the front, how far the narrower side reaches before it is thin.
    fn width(solid: &Solid, y: f64) -> f64 {
        let reach = |sign: f64| (0..).take_while(|&x| solid.thickness(sign * f64::from(x), y) > THIN).count();
        reach(1.0).min(reach(-1.0)).max(1) as f64
    }

    /// The height of the first narrow place under the head.
    fn narrowing(&self, solid: &Solid) -> Option<f64> {
        let rows = Vec::from_iter(self.rows([NECKS[0], 1.0]).map(|y| (y, solid.depth(self.axis(y)))));
        let (mut head, mut least) = (0.0, (0.0, 0.0));
        for (index, &(y, depth)) in rows.iter().enumerate() {
            let share = (least.0 - self.floor) / self.height;
            if least.1 <= NARROWING * depth.min(head) && share <= NECKS[1] && index > 0 && head > 0.0 {
                let has_arms_above = || rows[..index].iter().any(|row| Self::width(solid, row.0) > 2.2 * head);
                if share < WAIST_MAX && has_arms_above() {
                    return None;
                }
                let is_narrow = |row: &&(f64, f64)| row.1 <= least.1 + 0.5 && row.0 < least.0 + 0.1 * self.height;
                let narrow = Vec::from_iter(rows[..index].iter().filter(is_narrow).map(|row| row.0));
                return Some(narrow[narrow.len() / 2]);
            }
            if depth >= head || depth < least.1 {
                (head, least) = (depth.max(head), (y, depth));
            }
        }
        None
    }

    /// The height just over the shoulders, for a figure whose neck is hidden by a hood or by hair.
    fn widening(&self, solid: &Solid) -> Option<f64> {
        let step = |y: f64| Self::width(solid, y - 0.05 * self.height) / Self::width(solid, y);
        let steps = Vec::from_iter(self.rows([0.5, 0.88]).map(|y| (y, step(y))));
        let most = steps.iter().map(|step| step.1).fold(WIDENING, f64::max);
        steps.iter().rfind(|step| step.1 >= f64::max(0.85 * most, WIDENING)).map(|step| step.0 + 0.015 * self.height)
    }

    /// The joints at the base of the neck and of the skull.
    pub fn neck_and_head(&self) -> [DVec3; 2] {
        [-1.0, 0.8].map(|radii| {
            let y = self.throat.y + radii * self.neck_radius;
            self.axis(y).midpoint(self.throat).with_y(y)
        })
    }
}
