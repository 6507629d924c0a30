//! The connections of a surface, and one step of Loop's subdivision on them, with the creases of Hoppe and others'
//! "Piecewise Smooth Surface Reconstruction".
//!
//! ```text
//! a point p with n neighbours q    (1 − nβ)·p + β·Σq      β = (5/8 − (3/8 + cos(2π/n)/4)²) / n
//! on a crease from a to b          3/4·p + (a + b)/8
//! an edge ab, across from c and d  3/8·(a + b) + (c + d)/8
//! on a crease or a border          (a + b)/2
//! ```
//!
//! A point on a border stays where it is, so a mesh still meets whatever it met there.

use std::f64::consts::TAU;

use glam::DVec3;

/// Triangles of points. A point stands for all the vertices that seams and hard edges have split it into.
pub(super) struct Cage {
    pub points: usize,
    pub faces: Vec<[u32; 3]>,
    pub edges: Vec<Edge>,
    /// For each face, the edge from each corner to the next.
    pub sides: Vec<[u32; 3]>,
}

pub(super) struct Edge {
    pub ends: [u32; 2],
    /// The corners that it runs from, as three times the face and the place in that. A border has one, twice.
    pub corners: [usize; 2],
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Smooth,
    Crease,
    /// It does not lie between exactly two faces that wind alike.
    Border,
}

/// The shares of an old point in its new place.
#[derive(Clone, Copy)]
pub(super) struct Rule {
    own: f64,
    /// Of each neighbour along an edge of the kind `along`, or of any kind.
    neighbour: f64,
    along: Option<Kind>,
}

/// The corner that comes so many after this one in its face.
pub(super) fn onward(corner: usize, steps: usize) -> usize {
    corner - corner % 3 + (corner + steps) % 3
}

/// The four triangles that one becomes, given the middle of each side.
pub(super) fn quarters([a, b, c]: [u32; 3], [ab, bc, ca]: [u32; 3]) -> [[u32; 3]; 4] {
    [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
}

impl Cage {
    /// It has no creases.
    pub fn new(points: usize, faces: Vec<[u32; 3]>) -> Self {
        let flat = faces.as_flattened();
        let keyed = (0..flat.len()).map(|corner| {
            let (from, to) = (flat[corner], flat[onward(corner, 1)]);
            ([from.min(to), from.max(to)], corner)
        });
        let mut keyed = Vec::from_iter(keyed);
        keyed.sort_unstable();
        let (mut edges, mut sides) = (Vec::new(), vec![[0; 3]; faces.len()]);
        for run in keyed.chunk_by(|a, b| a.0 == b.0) {
            for &(_, corner) in run {
                sides[corner / 3][corner % 3] = edges.len() as u32;
            }
            let (ends, first) = run[0];
            edges.push(match *run {
                [_, (_, second)] if flat[first] != flat[second] && first / 3 != second / 3 => {
                    Edge { ends, corners: [first, second], kind: Kind::Smooth }
                }
                _ => Edge { ends, corners: [first; 2], kind: Kind::Border },
            });
        }
        Self { points, faces, edges, sides }
    }

    /// After one step. The old points keep their numbers, and the middle of each edge follows them.
    pub fn finer(&self) -> Self {
        let middles = |sides: &[u32; 3]| sides.map(|edge| self.points as u32 + edge);
        let faces = self.faces.iter().zip(&self.sides).flat_map(|(&face, sides)| quarters(face, middles(sides)));
        let mut finer = Self::new(self.points + self.edges.len(), faces.collect());
        for edge in &mut finer.edges {
            let [low, high] = edge.ends.map(|end| end as usize);
            if low < self.points && edge.kind == Kind::Smooth {
                edge.kind = self.edges[high - self.points].kind;
            }
        }
        finer
    }

    /// For each point. One where a crease turns by more than `turn_max` rad is a corner, and stays.
    pub fn rules(&self, places: &[DVec3], turn_max: f64) -> Vec<Rule> {
        #[derive(Clone, Copy, Default)]
        struct Star {
            edges: u32,
            creases: u32,
            /// The sum of the directions in which its creases leave it.
            pull: DVec3,
            is_on_border: bool,
        }
        let mut stars = vec![Star::default(); self.points];
        for Edge { ends: [a, b], kind, .. } in &self.edges {
            for [own, other] in [[a, b], [b, a]].map(|ends| ends.map(|&end| end as usize)) {
                let star = &mut stars[own];
                star.edges += 1;
                star.is_on_border |= *kind == Kind::Border;
                if *kind == Kind::Crease {
                    star.creases += 1;
                    star.pull += (places[other] - places[own]).normalize_or_zero();
                }
            }
        }
        let rule = |star: Star| {
            let is_corner =
                star.creases > 2 || star.creases == 2 && star.pull.length() > 2.0 * libm::sin(turn_max / 2.0);
            if star.is_on_border || is_corner || star.edges == 0 {
                return Rule { own: 1.0, neighbour: 0.0, along: None };
            }
            if star.creases == 2 {
                return Rule { own: 0.75, neighbour: 0.125, along: Some(Kind::Crease) };
            }
            let count = f64::from(star.edges);
            let around = 0.625 - (0.375 + libm::cos(TAU / count) / 4.0).powi(2);
            Rule { own: 1.0 - around, neighbour: around / count, along: None }
        };
        stars.into_iter().map(rule).collect()
    }

    /// From a value at each point, such as its place or a blend shape's offset, to one at each point of [`Self::finer`].
    pub fn refine(&self, rules: &[Rule], values: &[DVec3]) -> Vec<DVec3> {
        let mut finer = Vec::from_iter(values.iter().zip(rules).map(|(value, rule)| value * rule.own));
        for edge in &self.edges {
            let [a, b] = edge.ends.map(|end| end as usize);
            for (own, other) in [(a, b), (b, a)] {
                if rules[own].along.is_none_or(|kind| kind == edge.kind) {
                    finer[own] += values[other] * rules[own].neighbour;
                }
            }
            let [c, d] = edge.corners.map(|corner| self.faces.as_flattened()[onward(corner, 2)] as usize);
            finer.push(match edge.kind {
                Kind::Smooth => (values[a] + values[b]) * 0.375 + (values[c] + values[d]) * 0.125,
                Kind::Crease | Kind::Border => (values[a] + values[b]) * 0.5,
            });
        }
        finer
    }
}
