//! Linear blend skinning of four influences, as a game would write it with glam.

use glam::{Affine3A, Mat3A, Vec3, Vec3A, Vec4};
use sinew_core::{Figure, MeshId, Model, PaletteLayout, PosedMesh};

struct FloatVertex {
    position: Vec3,
    normal: Vec3,
    slots: [u16; 4],
    weights: [f32; 4],
}

pub struct FloatMesh {
    palette: Vec<Affine3A>,
    vertices: Vec<FloatVertex>,
}

fn vector(vector: sinew_core::Vec3) -> Vec3 {
    vector.to_array().map(|x| x.to_num::<f32>()).into()
}

impl FloatMesh {
    pub fn new(model: Model<'_>, id: MeshId, figure: &Figure<'_>) -> Self {
        let mesh = model.mesh(id).unwrap();
        let mut rows = vec![[0; 4]; 3 * mesh.slot_count()];
        figure.write_palette(id, PaletteLayout::Matrices, sinew_core::Vec3::ZERO, &mut rows).unwrap();
        let matrix = |rows: &[[u32; 4]; 3]| {
            let [x, y, z] = rows.map(|row| Vec4::from(row.map(f32::from_bits)));
            Affine3A::from_mat4(glam::Mat4::from_cols(x, y, z, Vec4::W).transpose())
        };
        let vertex = |(index, (position, normal))| {
            let (mut slots, mut weights) = ([0; 4], [0.0; 4]);
            for (k, influence) in mesh.influences(index).enumerate() {
                (slots[k], weights[k]) = (influence.slot as u16, influence.weight.to_num());
            }
            FloatVertex { position: vector(position), normal: vector(normal), slots, weights }
        };
        let palette = rows.as_chunks().0.iter().map(matrix).collect();
        Self { palette, vertices: mesh.vertices().enumerate().map(vertex).collect() }
    }

    /// Positions, and normals of no set length. With `EXACT` those go through the cofactor matrix, as Sinew's do.
    #[inline(never)]
    pub fn skin<const EXACT: bool>(&self, out: &mut [[Vec3; 2]]) {
        for (vertex, out) in self.vertices.iter().zip(out) {
            let (mut axes, mut translation) = (Mat3A::ZERO, Vec3A::ZERO);
            for (&slot, &weight) in vertex.slots.iter().zip(&vertex.weights) {
                let matrix = &self.palette[usize::from(slot)];
                axes += matrix.matrix3 * weight;
                translation += matrix.translation * weight;
            }
            let (Mat3A { x_axis: a, y_axis: b, z_axis: c }, n) = (axes, vertex.normal);
            let normal = if EXACT { b.cross(c) * n.x + a.cross(b * n.z - c * n.y) } else { axes * Vec3A::from(n) };
            *out = [(axes * Vec3A::from(vertex.position) + translation).into(), normal.into()];
        }
    }

    /// The two must do the same work for their times to be compared.
    pub fn assert_agrees_with(&self, mesh: &PosedMesh<'_>) {
        let mut out = vec![[Vec3::ZERO; 2]; self.vertices.len()];
        self.skin::<true>(&mut out);
        for (vertex, [position, normal]) in mesh.vertices().zip(out) {
            assert!(vector(mesh.position(&vertex)).distance(position) < 1e-5);
            assert!(vector(mesh.normal(&vertex)).distance(normal.normalize()) < 1e-3);
        }
    }
}
