//! Meshes, their skins and their blend shapes.

use glam::{DAffine3, DVec3};

/// One glTF primitive or FBX mesh, on one node.
#[derive(Clone, Debug)]
pub struct Mesh {
    pub name: String,
    /// The node that holds it. It moves the mesh only if there is no skin.
    pub bone: usize,
    pub positions: Vec<DVec3>,
    /// One for each position, or none.
    pub normals: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    pub skin: Option<Skin>,
    pub shapes: Vec<BlendShape>,
    pub surface: Surface,
}

#[derive(Clone, Debug)]
pub struct Skin {
    pub bindings: Vec<Binding>,
    /// For each vertex, as [`Influence::tidy`] leaves them, and at least one.
    pub influences: Vec<Vec<Influence>>,
    /// For each vertex, from 0 for linear blending to 1 for dual quaternions. Empty if all are 0.
    pub dual_quaternion_shares: Vec<f64>,
    /// For each vertex, what its weights summed to in its file. Empty if they did not come from one.
    pub sums_in_file: Vec<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Binding {
    pub bone: usize,
    /// From the mesh's space to the bone's.
    pub inverse_bind: DAffine3,
}

#[derive(Clone, Copy, Debug)]
pub struct Influence {
    pub binding: usize,
    pub weight: f64,
}

impl Influence {
    pub fn whole(binding: usize) -> Vec<Self> {
        vec![Self { binding, weight: 1.0 }]
    }

    /// Of the weights that are above 0.
    pub fn sum(influences: &[Self]) -> f64 {
        influences.iter().map(|influence| influence.weight.max(0.0)).sum()
    }

    /// Heaviest first, each binding once, and summing to 1. `None` if no weight is above 0.
    pub fn tidy(mut influences: Vec<Self>) -> Option<Vec<Self>> {
        influences.retain(|influence| influence.weight > 0.0);
        influences.sort_by_key(|influence| influence.binding);
        influences.dedup_by(|later, kept| {
            let is_repeat = later.binding == kept.binding;
            kept.weight += if is_repeat { later.weight } else { 0.0 };
            is_repeat
        });
        influences.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        let sum: f64 = influences.iter().map(|influence| influence.weight).sum();
        influences.iter_mut().for_each(|influence| influence.weight /= sum);
        (!influences.is_empty()).then_some(influences)
    }
}

#[derive(Clone, Debug)]
pub struct BlendShape {
    /// The index of the weight that it follows.
    pub morph: usize,
    /// In rising order of `full_weight`. More than one are in-betweens.
    pub targets: Vec<ShapeTarget>,
}

#[derive(Clone, Debug)]
pub struct ShapeTarget {
    /// The morph weight at which this target applies in full. Never 0.
    pub full_weight: f64,
    /// In rising order of vertex.
    pub offsets: Vec<Offset>,
}

#[derive(Clone, Copy, Debug)]
pub struct Offset {
    pub vertex: u32,
    pub position: DVec3,
    pub normal: DVec3,
}

impl ShapeTarget {
    /// What it is called in a file that has no in-betweens.
    pub fn name(&self, morph: &str) -> String {
        if self.full_weight == 1.0 { morph.to_owned() } else { format!("{morph} at {}", self.full_weight) }
    }
}

impl BlendShape {
    /// How much of each target applies at `weight`. Past either end, the last step carries on.
    pub fn shares(&self, weight: f64) -> Vec<f64> {
        let mut stops: Vec<_> = self.targets.iter().map(|target| target.full_weight).zip((0..).map(Some)).collect();
        stops.insert(stops.partition_point(|stop| stop.0 < 0.0), (0.0, None));
        let mut shares = vec![0.0; self.targets.len()];
        let pair = stops.windows(2).find(|pair| weight < pair[1].0).or(stops.windows(2).last());
        if let Some(&[(low, below), (high, above)]) = pair {
            let t = (weight - low) / (high - low);
            for (target, share) in [(below, 1.0 - t), (above, t)] {
                target.into_iter().for_each(|target: usize| shares[target] = share);
            }
        }
        shares
    }
}

/// How a mesh is drawn. The engine has no use for it, and export passes it on.
#[derive(Clone, Debug, Default)]
pub struct Surface {
    /// For each drawn vertex, its index in the mesh. FBX draws a vertex twice at a seam or a hard edge.
    pub vertices: Vec<u32>,
    pub attributes: Vec<Attribute>,
    /// Of drawn vertices.
    pub indices: Vec<u32>,
    /// glTF's number for points, lines, triangles and their strips.
    pub mode: u32,
    /// That of all its triangles, or of most.
    pub material: Option<usize>,
    /// For each triangle, if they differ.
    pub face_materials: Vec<usize>,
}

impl Surface {
    pub const POINTS: u32 = 0;
    pub const TRIANGLES: u32 = 4;
    pub const TRIANGLE_STRIP: u32 = 5;
    pub const TRIANGLE_FAN: u32 = 6;

    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }
}

/// Normals, UVs, colours or the like, under their glTF name.
#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: String,
    /// Numbers for each drawn vertex.
    pub width: usize,
    pub values: Vec<f32>,
}

impl Attribute {
    /// The numbers of one drawn vertex.
    pub fn element(&self, drawn: u32) -> &[f32] {
        &self.values[drawn as usize * self.width..][..self.width]
    }

    /// The first three of those.
    pub fn vector(&self, drawn: u32) -> DVec3 {
        glam::Vec3::from_slice(self.element(drawn)).as_dvec3()
    }
}

impl Mesh {
    /// Makes the mesh larger in its own space.
    pub(super) fn scale(&mut self, factor: f64) {
        self.positions.iter_mut().for_each(|position| *position *= factor);
        let targets = self.shapes.iter_mut().flat_map(|shape| &mut shape.targets);
        targets.flat_map(|target| &mut target.offsets).for_each(|offset| offset.position *= factor);
    }
}
