//! Which meshes share a map, and which point of them each texel stands for.

use std::collections::BTreeMap;

use glam::{DVec2, Vec2};
use sinew_model::Mesh;

use super::texels::Patch;

/// UVs that span more images than this in one face, or cover more in all, are those of a texture that tiles.
const SPAN_MAX: f64 = 2.0;
const AREA_MAX: f64 = 16.0;
/// The share of their texels that faces may have in common by a slip.
pub(super) const SHARED_MAX: f64 = 0.01;

/// A triangle of drawn vertices, with its UVs.
pub(super) struct Face {
    mesh: u32,
    corners: [u32; 3],
    pub patch: Patch,
}

/// A point of a mesh.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub mesh: u32,
    pub corners: [u32; 3],
    pub shares: [f32; 3],
}

/// One image, and the meshes that use it.
pub(super) struct Atlas {
    pub meshes: Vec<usize>,
    faces: Vec<Face>,
    is_used: Vec<bool>,
}

/// Those of the mesh at `index`. There are none if it lacks the attribute `uvs`.
pub(super) fn faces(mesh: &Mesh, index: usize, uvs: &str) -> Vec<Face> {
    let Some(uvs) = mesh.surface.attribute(uvs) else { return Vec::new() };
    let uv = |drawn: u32| Vec2::from_slice(uvs.element(drawn)).as_dvec2();
    let face = |corners: [u32; 3]| Face { mesh: index as u32, corners, patch: Patch(corners.map(uv)) };
    mesh.drawn_triangles().into_iter().map(face).collect()
}

/// The meshes of one material share a map, and so do materials that keep to their own parts of it.
pub(super) fn lay_out(low: &[Mesh], uvs: &str, size: usize) -> Result<Vec<Atlas>, String> {
    let mut by_material = BTreeMap::<_, Vec<usize>>::new();
    for (index, mesh) in low.iter().enumerate() {
        // Meshes with no material have no reason to share their UVs.
        by_material.entry(mesh.surface.material.ok_or(index)).or_default().push(index);
    }
    let mut atlases = Vec::<Atlas>::new();
    for meshes in by_material.into_values() {
        let faces = Vec::from_iter(meshes.iter().flat_map(|&mesh| faces(&low[mesh], mesh, uvs)));
        let (name, area) = (&low[meshes[0]].name, faces.iter().map(|face| face.patch.area()).sum::<f64>());
        if area > AREA_MAX || faces.iter().any(|face| face.patch.span() > SPAN_MAX) {
            return Err(format!(
                "the UVs of mesh {name:?} cover the image many times over; unwrap it to fit once, or choose another set with --uv"
            ));
        }
        let mut is_used = vec![false; size * size];
        faces.iter().for_each(|face| face.patch.cover(size, |texel, _| is_used[texel] = true));
        if !is_used.contains(&true) {
            return Err(format!(
                "the UVs of mesh {name:?} cover no texel; give a larger --size, or pick others by --mesh"
            ));
        }
        match atlases.iter_mut().find(|atlas| are_apart(&atlas.is_used, &is_used)) {
            Some(atlas) => {
                atlas.meshes.extend(meshes);
                atlas.faces.extend(faces);
                atlas.is_used.iter_mut().zip(is_used).for_each(|(own, more)| *own |= more);
            }
            None => atlases.push(Atlas { meshes, faces, is_used }),
        }
    }
    Ok(atlases)
}

fn are_apart(one: &[bool], other: &[bool]) -> bool {
    let count = |a: &[bool], b: &[bool]| a.iter().zip(b).filter(|(a, b)| **a && **b).count() as f64;
    count(one, other) <= SHARED_MAX * count(one, one).min(count(other, other))
}

impl Atlas {
    /// The point that each texel stands for, and how many times a face fell on a texel that another had.
    ///
    /// Artists move the copies of an island off the image, so that the one which stays is baked. Those copies give way.
    pub fn samples(&self, size: usize) -> (Vec<Option<Sample>>, usize) {
        let (mut samples, mut shared) = (vec![None; size * size], 0);
        let (on, off): (Vec<&Face>, Vec<&Face>) = self.faces.iter().partition(|face| face.patch.tile() == DVec2::ZERO);
        for &Face { mesh, corners, patch } in off.into_iter().chain(on) {
            patch.cover(size, |texel, shares| {
                shared += usize::from(samples[texel].replace(Sample { mesh, corners, shares }).is_some());
            });
        }
        (samples, shared)
    }
}
