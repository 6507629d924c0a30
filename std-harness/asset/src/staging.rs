//! Standing a rig on the ground, and pinning it.

use std::collections::{HashMap, HashSet};

use sinew_core::{Motion, Side};
use sinew_model::suggest;

use super::math::{Vector, ZERO};
use super::{Asset, Body, Frames, Geometry, Joint, Mesh, MeshFile, Shape};

/// The ground lies on the next whole step of this many per metre below the rig.
const HEIGHT_STEPS: f64 = 1e4;
/// m by which a floor may miss a height and still be at it.
const FLUSH: f64 = 1e-3;

impl Asset {
    /// A height just under every shape, and under the origin of every body that has none.
    pub fn height_underfoot(&self) -> f64 {
        let lowest = self
            .bodies
            .iter()
            .map(lowest_point)
            .filter(|height| height.is_finite())
            .reduce(f64::min)
            .unwrap_or_default();
        just_under(lowest)
    }

    /// Whether it is one jointed figure that passes through itself, with nothing else to touch.
    pub(crate) fn cannot_touch(&self) -> bool {
        if self.self_collision || self.ground_height.is_some() || !self.kinds.is_empty() {
            return false;
        }
        let mut neighbours = HashMap::<&str, Vec<&str>>::new();
        for (a, b) in self.joints.iter().filter_map(|joint| joint.body_a.as_deref().zip(joint.body_b.as_deref())) {
            neighbours.entry(a).or_default().push(b);
            neighbours.entry(b).or_default().push(a);
        }
        let mut shaped = self.bodies.iter().filter(|body| !body.shapes.is_empty()).map(|body| body.name.as_str());
        let (mut pending, mut reached) = (Vec::from_iter(shaped.next()), HashSet::new());
        while let Some(body) = pending.pop() {
            pending.extend(neighbours.remove(body).into_iter().flatten());
            reached.insert(body);
        }
        shaped.all(|body| reached.contains(body))
    }

    /// Whether it has triangles to stand on.
    pub fn has_level(&self) -> bool {
        self.bodies
            .iter()
            .flat_map(|body| &body.shapes)
            .any(|shape| !shape.sensor && shape.geometry.surfaces().is_some())
    }

    /// Adds a kinematic body with the triangles of a file.
    pub fn add_level(&mut self, path: String) {
        let names = self.bodies.iter().map(|body| body.name.as_str()).chain(["level"]);
        let name = sinew_model::names::unique(names, &[]).pop().unwrap_or_default();
        let mesh = Mesh { source: MeshFile { path, ..MeshFile::default() }, ..Mesh::default() };
        self.bodies.push(Body {
            name,
            kinematic: true,
            shapes: vec![Shape::new(Geometry::Mesh(mesh))],
            ..Body::default()
        });
    }

    /// Lowers its ground to under the levels, which are the bodies from `first_level` on, so that it covers no stair or pit.
    /// A rig that has no level under it needs its ground where it is.
    pub fn lower_ground_under(&mut self, first_level: usize) {
        let (own, levels) = self.bodies.split_at(first_level);
        let start = own.iter().find(|body| !body.kinematic).map_or(ZERO, |body| body.placement.transform().position);
        let lowest = levels.iter().map(lowest_point).fold(f64::INFINITY, f64::min);
        if self.ground_height.is_some_and(|height| lowest < height - FLUSH)
            && levels.iter().any(|level| is_under(level, start))
        {
            self.ground_height = Some(just_under(lowest));
        }
    }

    /// Gives it the default material to stand on, if its own is unset.
    pub fn grip_if_unset(&mut self) {
        if self.material.is_unset {
            self.material = Default::default();
        }
    }

    /// If none of the first so many bodies has a shape, gives each a box fitted to its inertia. Returns whether it did. A world is
    /// left as it is: its kinds have the shapes, and its own bodies may only mark places.
    pub fn shape_if_bare(&mut self, count: usize) -> bool {
        let is_bare = self.kinds.is_empty() && self.bodies.iter().take(count).all(|body| body.shapes.is_empty());
        if is_bare {
            self.bodies.iter_mut().for_each(|body| body.shapes.extend(body.stand_in().map(|fitted| fitted.shape)));
            self.self_collision = false;
        }
        is_bare
    }

    /// Pins the body called `name`, or says what to do since there is none.
    pub fn pin(&mut self, name: &str) -> Result<(), String> {
        let Some(body) = self.bodies.iter_mut().find(|body| body.name == name) else {
            let fix = suggest(name, self.bodies.iter().map(|body| body.name.as_str()));
            return Err(format!("no body has this name; {fix}"));
        };
        hold_still(body);
        Ok(())
    }

    /// Pins the root of each group of jointed bodies that nothing holds yet. Returns whether there was one.
    ///
    /// A root is the group's first body that hangs from no other. Loose bodies stay free, unless there are no joints
    /// between bodies at all: the first is then the root.
    pub fn pin_roots(&mut self) -> bool {
        let count = self.bodies.len();
        let positions: HashMap<&str, usize> = self.bodies.iter().map(|body| body.name.as_str()).zip(0..).collect();
        let position = |name: &Option<String>| positions.get(name.as_deref()?).copied();
        let mut held: Vec<bool> = self.bodies.iter().map(|body| body.kinematic).collect();
        let (mut hangs, mut neighbours) = (vec![false; count], vec![Vec::new(); count]);
        for joint in &self.joints {
            match (position(&joint.body_a), position(&joint.body_b)) {
                (Some(a), Some(b)) => {
                    hangs[if is_owned_by_a(joint) { a } else { b }] = true;
                    neighbours[a].push(b);
                    neighbours[b].push(a);
                }
                (Some(body), None) | (None, Some(body)) => held[body] |= !joint.motions()[..3].contains(&Motion::Free),
                (None, None) => {}
            }
        }

        let mut roots = Vec::new();
        let mut reached = vec![false; count];
        let mut candidates: Vec<usize> = (0..count).filter(|&body| !neighbours[body].is_empty()).collect();
        if candidates.is_empty() {
            candidates.extend(self.bodies.iter().position(|body| !body.kinematic));
        }
        candidates.sort_by_key(|&body| hangs[body]);
        for root in candidates {
            let (mut pending, mut is_free) = (vec![root], !reached[root]);
            while let Some(body) = pending.pop() {
                if !std::mem::replace(&mut reached[body], true) {
                    is_free &= !held[body];
                    pending.extend(&neighbours[body]);
                }
            }
            roots.extend(is_free.then_some(root));
        }
        roots.iter().for_each(|&root| hold_still(&mut self.bodies[root]));
        !roots.is_empty()
    }
}

fn is_owned_by_a(joint: &Joint) -> bool {
    matches!(joint.frames, Frames::Anchored(anchor) if anchor.owner == Side::A)
}

fn hold_still(body: &mut Body) {
    (body.kinematic, body.linear_velocity, body.angular_velocity) = (true, ZERO, ZERO);
}

fn lowest_point(body: &Body) -> f64 {
    let pose = body.placement.transform();
    let heights = body
        .shapes
        .iter()
        .filter(|shape| !shape.sensor)
        .map(|shape| shape.geometry.lowest(pose * shape.placement.transform()));
    heights.reduce(f64::min).unwrap_or(pose.position[1])
}

fn just_under(height: f64) -> f64 {
    (libm::round(height * HEIGHT_STEPS) - 1.0) / HEIGHT_STEPS
}

/// Whether a triangle of `body` lies straight below `point`.
fn is_under(body: &Body, [x, y, z]: Vector) -> bool {
    body.shapes.iter().any(|shape| {
        let Geometry::Mesh(mesh) = &shape.geometry else { return false };
        let pose = body.placement.transform() * shape.placement.transform();
        mesh.triangles.iter().any(|corners| {
            let place = |corner: u32| Some(pose.apply(*mesh.vertices.get(corner as usize)?));
            let [Some(a), Some(b), Some(c)] = corners.map(place) else { return false };
            // Seen from above, each corner's share is the area that the point makes with the other two.
            let areas = [(b, c), (c, a), (a, b)].map(|(p, q)| (p[0] - x) * (q[2] - z) - (p[2] - z) * (q[0] - x));
            let shares = areas.map(|area| area / areas.iter().sum::<f64>());
            shares.iter().all(|&share| share >= 0.0)
                && shares[0] * a[1] + shares[1] * b[1] + shares[2] * c[1] <= y + FLUSH
        })
    })
}
