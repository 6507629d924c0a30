//! Solving (L + D)·x = b, where L is the Laplacian of a graph and D a positive diagonal, in time that grows as the graph does.
//!
//! The method is conjugate gradients, preconditioned by a W-cycle of aggregation multigrid with Gauss and Seidel's sweeps. Alone,
//! conjugate gradients take more steps the finer a mesh is. Four right-hand sides go through at once, one in each part of a vector.

use glam::DVec4;

const ITERATIONS_MAX: usize = 200;
/// Of the solution, in the norm of the matrix.
const ERROR_MAX: f64 = 1e-4;
/// Of a node's strongest link: a weaker one does not put two nodes into one group.
const STRONG: f64 = 0.25;
/// A group has one value all over, which makes its links too stiff, so they are scaled by this. Below a half the cycle may diverge.
const SLACK: f64 = 0.55;
const NO_GROUP: u32 = u32::MAX;

/// The matrix of a graph, with those of ever coarser ones.
pub(super) struct Multigrid {
    diagonal: Vec<f64>,
    /// Where each node's links start, and where the last ends.
    starts: Vec<usize>,
    /// The other node, and minus the entry.
    links: Vec<(u32, f64)>,
    /// For each node, its node in the coarser graph.
    groups: Vec<u32>,
    coarser: Option<Box<Self>>,
}

impl Multigrid {
    /// `own` is D. Each link joins two nodes with a strength of 0 or more, and may come several times.
    pub fn new(own: &[f64], links: &[(usize, usize, f64)]) -> Self {
        let real = links.iter().filter(|&&(a, b, strength)| a != b && strength > 0.0);
        let mut entries = Vec::from_iter(real.map(|&(a, b, strength)| ([a.min(b) as u32, a.max(b) as u32], strength)));
        entries.sort_unstable_by_key(|entry| entry.0);
        entries.dedup_by(|later, kept| {
            kept.1 += if later.0 == kept.0 { later.1 } else { 0.0 };
            later.0 == kept.0
        });
        let (mut diagonal, mut starts) = (own.to_vec(), vec![0; own.len() + 1]);
        for node in entries.iter().flat_map(|entry| entry.0) {
            starts[node as usize] += 1;
        }
        for node in 0..own.len() {
            starts[node + 1] += starts[node];
        }
        // Each row is filled from its end, which leaves its start.
        let mut rows = vec![(0, 0.0); 2 * entries.len()];
        for &([a, b], strength) in &entries {
            for (node, other) in [(a as usize, b), (b as usize, a)] {
                starts[node] -= 1;
                rows[starts[node]] = (other, strength);
                diagonal[node] += strength;
            }
        }
        let mut grid = Self { diagonal, starts, links: rows, groups: Vec::new(), coarser: None };
        let count = grid.group(own);
        let (mut coarse_own, mut coarse_links) = (vec![0.0; count], Vec::new());
        for (&group, own) in grid.groups.iter().zip(own).filter(|node| *node.0 != NO_GROUP) {
            coarse_own[group as usize] += own;
        }
        for (ends, strength) in entries {
            match ends.map(|end| grid.groups[end as usize]) {
                [a, b] if a == b => {}
                [group, NO_GROUP] | [NO_GROUP, group] => coarse_own[group as usize] += strength,
                [a, b] => coarse_links.push((a as usize, b as usize, SLACK * strength)),
            }
        }
        grid.coarser = (count > 0).then(|| Box::new(Self::new(&coarse_own, &coarse_links)));
        grid
    }

    fn row(&self, node: usize) -> &[(u32, f64)] {
        &self.links[self.starts[node]..self.starts[node + 1]]
    }

    /// Puts the nodes into groups of at least two, and says how many. One that D holds more firmly than its links do needs none.
    fn group(&mut self, own: &[f64]) -> usize {
        let (mut groups, mut count) = (vec![NO_GROUP; own.len()], 0);
        let is_loose = |node: usize| 2.0 * own[node] < self.diagonal[node];
        let loose_links = |node: usize| self.row(node).iter().filter(|link| is_loose(link.0 as usize));
        let strongest = |node: usize| loose_links(node).max_by(|a, b| a.1.total_cmp(&b.1));
        let linked = (0..own.len()).filter(|&node| is_loose(node)).filter_map(|node| Some((node, strongest(node)?)));
        for (node, &(_, most)) in linked.clone() {
            let near = loose_links(node).filter(|link| link.1 >= STRONG * most).map(|link| link.0 as usize);
            if near.clone().chain([node]).all(|member| groups[member] == NO_GROUP) {
                near.chain([node]).for_each(|member| groups[member] = count);
                count += 1;
            }
        }
        // Any other node had a strong neighbour that was already taken, and joins the strongest such.
        let first = groups.clone();
        for (node, _) in linked.filter(|(node, _)| first[*node] == NO_GROUP) {
            let taken = self.row(node).iter().filter(|link| first[link.0 as usize] != NO_GROUP);
            groups[node] = taken.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(NO_GROUP, |link| first[link.0 as usize]);
        }
        self.groups = groups;
        count as usize
    }

    /// What a node's neighbours give it.
    #[inline(always)]
    fn inflow(&self, node: usize, x: &[DVec4]) -> DVec4 {
        let mut sum = DVec4::ZERO;
        for &(other, strength) in self.row(node) {
            sum += x[other as usize] * strength;
        }
        sum
    }

    /// One row of the matrix times `x`.
    #[inline(always)]
    fn product(&self, node: usize, x: &[DVec4]) -> DVec4 {
        x[node] * self.diagonal[node] - self.inflow(node, x)
    }

    /// Brings `x` nearer to the solution. The sweep back mirrors the sweep out, so that this is symmetric.
    fn cycle(&self, b: &[DVec4], x: &mut [DVec4]) {
        for node in 0..b.len() {
            x[node] = (b[node] + self.inflow(node, x)) * self.diagonal[node].recip();
        }
        if let Some(coarser) = &self.coarser {
            let grouped = || self.groups.iter().enumerate().filter(|node| *node.1 != NO_GROUP);
            let mut residual = vec![DVec4::ZERO; coarser.diagonal.len()];
            let mut correction = residual.clone();
            for (node, &group) in grouped() {
                residual[group as usize] += b[node] - self.product(node, x);
            }
            coarser.cycle(&residual, &mut correction);
            coarser.cycle(&residual, &mut correction);
            for (node, &group) in grouped() {
                x[node] += correction[group as usize];
            }
        }
        for node in (0..b.len()).rev() {
            x[node] = (b[node] + self.inflow(node, x)) * self.diagonal[node].recip();
        }
    }

    /// From b to x.
    pub fn solve(&self, mut residual: Vec<DVec4>) -> Vec<DVec4> {
        let dot = |a: &[DVec4], b: &[DVec4]| a.iter().zip(b).map(|(a, b)| a * b).sum::<DVec4>();
        let ratio = |a: DVec4, b: DVec4| DVec4::select(b.cmpgt(DVec4::ZERO), a / b, DVec4::ZERO);
        let [mut solution, mut step, mut work] = [(); 3].map(|()| vec![DVec4::ZERO; residual.len()]);
        let (mut first, mut last) = (None, DVec4::ZERO);
        for _ in 0..ITERATIONS_MAX {
            work.fill(DVec4::ZERO);
            self.cycle(&residual, &mut work);
            let now = dot(&residual, &work);
            if now.cmple(*first.get_or_insert(now) * ERROR_MAX * ERROR_MAX).all() {
                break;
            }
            let kept = ratio(now, last);
            for (step, guess) in step.iter_mut().zip(&work) {
                *step = guess + *step * kept;
            }
            for (node, pushed) in work.iter_mut().enumerate() {
                *pushed = self.product(node, &step);
            }
            let length = ratio(now, dot(&step, &work));
            for node in 0..step.len() {
                solution[node] += length * step[node];
                residual[node] -= length * work[node];
            }
            last = now;
        }
        solution
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// On a torus of n by n nodes, a wave of k turns is an eigenvector of L, with the eigenvalue 2 − 2·cos(2πk/n).
    #[test]
    fn waves_on_a_torus_come_out_as_their_eigenvalues_say() {
        const OWN: f64 = 1e-4;
        for side in [5, 60] {
            let right = |node: usize| node - node % side + (node + 1) % side;
            let links = (0..side * side).flat_map(|at| [(at, right(at), 1.0), (at, (at + side) % (side * side), 1.0)]);
            let angles = DVec4::new(0.0, 1.0, 2.0, 7.0) * std::f64::consts::TAU / side as f64;
            let wave = |node: usize| (angles * (node % side) as f64).map(libm::cos);
            let grid = Multigrid::new(&vec![OWN; side * side], &Vec::from_iter(links));
            for (node, got) in grid.solve((0..side * side).map(wave).collect()).into_iter().enumerate() {
                let scaled = got * (OWN + 2.0 - 2.0 * angles.map(libm::cos));
                assert!(scaled.abs_diff_eq(wave(node), 2e-3), "{side}, {node}: {scaled}");
            }
        }
    }
}
