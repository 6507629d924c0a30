//! Finding the high surface from a point of the low one.

use glam::DVec3;
use sinew_model::{Mesh, Nearest};

/// Of the reach: the low surface is another layer only if it is this far from the point.
const LAYER_GAP: f64 = 1e-3;

/// Meshes as one surface.
pub(super) struct Shell {
    tree: Nearest,
    normals: Vec<DVec3>,
}

impl Shell {
    /// They have normals, and are in one space.
    pub fn new(meshes: &[Mesh]) -> Self {
        let (mut places, mut normals, mut faces) = (Vec::new(), Vec::new(), Vec::new());
        for (mesh, own) in meshes.iter().filter_map(|mesh| Some((mesh, mesh.surface.attribute("NORMAL")?))) {
            faces.extend(mesh.drawn_triangles().into_iter().map(|face| face.map(|drawn| drawn + places.len() as u32)));
            places.extend(mesh.surface.vertices.iter().map(|&vertex| mesh.positions[vertex as usize]));
            normals.extend((0..mesh.surface.vertices.len() as u32).map(|drawn| own.vector(drawn)));
        }
        Self { tree: Nearest::new(&places, faces), normals }
    }

    /// Its normal as seen from outside a point of `low`, along the unit vector `outward` and within `reach` of the point.
    ///
    /// The search starts at the nearest face that looks outward. It goes on out to any detail that lies over that, such as a button,
    /// but not into another limb, nor to a layer that `low` has too. If the line meets no such face, the nearest point serves.
    pub fn normal_over(&self, low: &Self, point: DVec3, outward: DVec3, reach: f64) -> Option<DVec3> {
        let mut crossings = Vec::from_iter(self.tree.crossings(point, outward, reach));
        crossings.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        let leaving = (0..crossings.len()).filter(|&at| crossings[at].leaves);
        let Some(nearest) =
            leaving.min_by(|&a, &b| crossings[a].distance.abs().total_cmp(&crossings[b].distance.abs()))
        else {
            let foot = self.tree.to(point).filter(|foot| foot.distance <= reach)?;
            return self.normal_at(foot.corners, foot.shares).filter(|normal| normal.dot(outward) > 0.0);
        };
        let mut over = crossings[nearest + 1..].iter().take_while(|crossing| crossing.leaves).peekable();
        let mut found = &crossings[nearest];
        if over.peek().is_some() {
            let layers = low.tree.crossings(point, outward, 2.0 * reach).map(|crossing| crossing.distance);
            let next_layer = layers.filter(|&distance| distance > LAYER_GAP * reach).fold(f64::MAX, f64::min);
            found = over.take_while(|crossing| crossing.distance < next_layer / 2.0).last().unwrap_or(found);
        }
        self.normal_at(found.corners, found.shares)
    }

    fn normal_at(&self, corners: [u32; 3], shares: [f64; 3]) -> Option<DVec3> {
        let parts = corners.iter().zip(shares).map(|(&corner, share)| self.normals[corner as usize] * share);
        parts.sum::<DVec3>().try_normalize()
    }
}
