//! Routes through a solid that keep to the middle of each part: Dijkstra's, where a step costs its length over the square of its depth.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::line::Line;
use super::solid::{MARGIN, Solid};

/// A route may cross so many empty cells in a row, as between the parts of a robot, at this cost for each.
const GAP_MAX: usize = MARGIN - 2;
const GAP_COST: f32 = 6.0;

pub(super) struct Stop {
    pub cell: usize,
    /// An earlier stop. The first names itself.
    pub previous: usize,
    gap: usize,
}

/// The cheapest route to each cell, in the order of their costs.
pub(super) struct Routes(pub Vec<Stop>);

impl Routes {
    /// Through the cells that are open. If there are `goals`, it goes no further than it must to reach them.
    pub fn new(solid: &Solid, start: usize, goals: &[usize], is_open: impl Fn(usize) -> bool) -> Self {
        let (steps, mut costs) = (solid.steps(), vec![f32::MAX; solid.depths.len()]);
        let (mut stops, mut missing) = (Vec::<Stop>::new(), goals.len());
        // The bits of floats that are not negative rise as the floats do.
        let mut queue = BinaryHeap::from([Reverse((0.0f32.to_bits(), start, 0))]);
        costs[start] = 0.0;
        while let Some(Reverse((bits, cell, previous))) = queue.pop() {
            let cost = f32::from_bits(bits);
            if cost > costs[cell] {
                continue;
            }
            let gap = if solid.depths[cell] > 0.0 { 0 } else { stops.get(previous).map_or(0, |stop| stop.gap) + 1 };
            stops.push(Stop { cell, previous, gap });
            if goals.contains(&cell) {
                missing -= 1;
                if missing == 0 {
                    break;
                }
            }
            for &(step, length) in &steps {
                let next = cell.wrapping_add_signed(step);
                let depth = solid.depths[next];
                let total = cost + length * if depth > 0.0 { 1.0 / (depth * depth) } else { GAP_COST };
                if total < costs[next] && (depth > 0.0 || gap < GAP_MAX) && is_open(next) {
                    costs[next] = total;
                    queue.push(Reverse((total.to_bits(), next, stops.len() - 1)));
                }
            }
        }
        Self(stops)
    }

    /// From the start to a cell, if that was reached.
    pub fn to(&self, solid: &Solid, cell: usize) -> Option<Line> {
        let last = self.0.iter().position(|stop| stop.cell == cell)?;
        let back = std::iter::successors(Some(last), |&stop| (stop > 0).then(|| self.0[stop].previous));
        let mut places = Vec::from_iter(back.map(|stop| solid.place(self.0[stop].cell)));
        places.reverse();
        Some(Line::smoothed(&places))
    }
}
