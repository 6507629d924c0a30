//! Normals and MikkTSpace tangents for a mesh that is to have a normal map.

use std::collections::HashMap;

use bevy_mikktspace::{Geometry, Ops, TangentSpace};
use glam::DVec3;
use sinew_model::{Attribute, Mesh};

/// Gives a mesh with no normals smooth ones, which are the same on both sides of a seam. Says whether it had to.
pub(super) fn ensure_normals(mesh: &mut Mesh) -> bool {
    if mesh.surface.attribute("NORMAL").is_some() {
        return false;
    }
    let (mut sums, key) = (HashMap::<_, DVec3>::new(), |place: DVec3| (place + 0.0).to_array().map(f64::to_bits));
    for face in &mesh.triangles {
        let [a, b, c] = face.map(|vertex| mesh.positions[vertex as usize]);
        for corner in [a, b, c] {
            *sums.entry(key(corner)).or_default() += (b - a).cross(c - a);
        }
    }
    let normal = |&vertex: &u32| {
        let sum = sums.get(&key(mesh.positions[vertex as usize])).copied().unwrap_or_default();
        sum.normalize_or(DVec3::Y).as_vec3().to_array()
    };
    let values = mesh.surface.vertices.iter().flat_map(normal).collect();
    mesh.surface.attributes.push(Attribute { name: "NORMAL".into(), width: 3, values });
    mesh.gather_normals();
    true
}

/// Replaces its tangents with those of the attribute `uvs`, which it has, as it has normals. A drawn vertex is split where its
/// corners differ, as they do along the middle of mirrored UVs.
pub(super) fn set_tangents(mesh: &mut Mesh, uvs: &str) {
    let (Some(normals), Some(uvs)) = (mesh.surface.attribute("NORMAL"), mesh.surface.attribute(uvs)) else { return };
    let faces = mesh.drawn_triangles();
    let mut corners = Corners { mesh, normals, uvs, faces: &faces, tangents: vec![[[0.0; 4]; 3]; faces.len()] };
    // Its error has no values.
    _ = bevy_mikktspace::generate_tangents(&mut corners);
    let (mut known, mut sources, mut values) = (HashMap::new(), Vec::new(), Vec::new());
    let index = |(&drawn, tangent): (&u32, &[f32; 4])| {
        *known.entry((drawn, tangent.map(f32::to_bits))).or_insert_with(|| {
            values.extend(tangent);
            sources.push(drawn);
            sources.len() as u32 - 1
        })
    };
    let indices = faces.as_flattened().iter().zip(corners.tangents.as_flattened()).map(index).collect();
    mesh.surface.attributes.retain(|attribute| attribute.name != "TANGENT");
    mesh.redraw(&sources, indices);
    mesh.surface.attributes.push(Attribute { name: "TANGENT".into(), width: 4, values });
}

struct Corners<'a> {
    mesh: &'a Mesh,
    normals: &'a Attribute,
    uvs: &'a Attribute,
    faces: &'a [[u32; 3]],
    tangents: Vec<[[f32; 4]; 3]>,
}

/// Maths that gives the same bits on every platform.
struct Portable;

impl Ops for Portable {
    fn sqrt(x: f32) -> f32 {
        x.sqrt()
    }

    fn acos(x: f32) -> f32 {
        libm::acos(x.into()) as f32
    }
}

impl Geometry<Portable> for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.faces.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        let vertex = self.mesh.surface.vertices[self.faces[face][corner] as usize];
        self.mesh.positions[vertex as usize].as_vec3().into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.normals.vector(self.faces[face][corner]).normalize_or(DVec3::Y).as_vec3().into()
    }

    /// V runs down the image in glTF, and the green of its normal maps points up.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let uv = self.uvs.element(self.faces[face][corner]);
        [uv[0], 1.0 - uv[1]]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        let given =
            space.map(|space| space.tangent_encoded()).filter(|own| own[..3].iter().any(|part| part.is_normal()));
        let any = || glam::Vec3::from(self.normal(face, corner)).any_orthonormal_vector().extend(1.0).into();
        self.tangents[face][corner] = given.unwrap_or_else(any);
    }
}
