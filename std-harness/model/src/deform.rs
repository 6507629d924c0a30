//! Changing a mesh's vertices and faces, with all that goes with them.

use glam::{DAffine3, DMat3, DVec3, Vec3};

use super::{Mesh, Surface};

impl Mesh {
    /// Its triangles, of drawn vertices. Only glTF has strips and fans, and there each vertex is drawn as itself.
    pub fn drawn_triangles(&self) -> Vec<[u32; 3]> {
        if self.surface.mode == Surface::TRIANGLES {
            self.surface.indices.as_chunks().0.to_vec()
        } else {
            self.triangles.clone()
        }
    }

    /// The corners of a triangle of drawn vertices.
    pub fn corners(&self, triangle: [u32; 3]) -> [DVec3; 3] {
        triangle.map(|drawn| self.positions[self.surface.vertices[drawn as usize] as usize])
    }

    /// Draws only these triangles, and only the drawn vertices that they use. Each comes with the place of the triangle whose
    /// material it has.
    pub fn keep_faces(&mut self, kept: &[(usize, [u32; 3])]) {
        let mut used = Vec::from_iter(kept.iter().flat_map(|face| face.1));
        used.sort_unstable();
        used.dedup();
        let materials = &mut self.surface.face_materials;
        *materials = kept.iter().filter_map(|face| materials.get(face.0).copied()).collect();
        let renumbered = |drawn: u32| used.partition_point(|&other| other < drawn) as u32;
        self.redraw(&used, kept.iter().flat_map(|face| face.1.map(renumbered)).collect());
    }

    /// Draws a copy of each of these drawn vertices in place of all, and triangles of those copies.
    pub fn redraw(&mut self, sources: &[u32], triangles: Vec<u32>) {
        let Surface { vertices, attributes, indices, mode, .. } = &mut self.surface;
        *vertices = sources.iter().map(|&drawn| vertices[drawn as usize]).collect();
        for attribute in attributes {
            attribute.values = sources.iter().flat_map(|&drawn| attribute.element(drawn)).copied().collect();
        }
        (*indices, *mode) = (triangles, Surface::TRIANGLES);
        self.triangles = indices.as_chunks().0.iter().map(|corners| corners.map(|at| vertices[at as usize])).collect();
    }

    /// Gives each vertex the mean of the normals that it is drawn with, if it is drawn with any.
    pub fn gather_normals(&mut self) {
        let Some(drawn) = self.surface.attribute("NORMAL") else { return };
        let mut sums = vec![DVec3::ZERO; self.positions.len()];
        for (index, &vertex) in (0..).zip(&self.surface.vertices) {
            sums[vertex as usize] += drawn.vector(index);
        }
        self.normals = sums.into_iter().map(DVec3::normalize_or_zero).collect();
    }

    /// A copy of it for each material, which draws only the triangles of that.
    pub fn by_material(&self) -> Vec<Self> {
        let (materials, triangles) = (&self.surface.face_materials, self.drawn_triangles());
        let part = |&material: &usize| {
            let (mut part, faces) = (self.clone(), triangles.iter().copied().enumerate());
            part.keep_faces(&Vec::from_iter(faces.filter(|face| materials[face.0] == material)));
            (part.surface.material, part.surface.face_materials) = (Some(material), Vec::new());
            part
        };
        if materials.is_empty() {
            return vec![self.clone()];
        }
        std::collections::BTreeSet::from_iter(materials).into_iter().map(part).collect()
    }

    /// Takes each vertex through its own matrix, with its normal, its tangent and its blend shapes.
    pub fn deform(&mut self, matrices: &[DAffine3]) {
        let for_normals =
            |matrix: &DAffine3| Some(matrix.matrix3.inverse().transpose()).filter(DMat3::is_finite).unwrap_or_default();
        let targets = self.shapes.iter_mut().flat_map(|shape| &mut shape.targets);
        for offset in targets.flat_map(|target| &mut target.offsets) {
            let (matrix, normal) = (&matrices[offset.vertex as usize], self.normals.get(offset.vertex as usize));
            let length =
                normal.map(|&normal| (for_normals(matrix) * normal).length()).filter(|length| length.is_normal());
            offset.position = matrix.transform_vector3(offset.position);
            offset.normal = for_normals(matrix) * offset.normal / length.unwrap_or(1.0);
        }
        self.positions.iter_mut().zip(matrices).for_each(|(point, matrix)| *point = matrix.transform_point3(*point));
        for (normal, matrix) in self.normals.iter_mut().zip(matrices) {
            *normal = (for_normals(matrix) * *normal).normalize_or_zero();
        }
        let is_mirrored =
            2 * matrices.iter().filter(|matrix| matrix.matrix3.determinant() < 0.0).count() > matrices.len();
        for attribute in
            self.surface.attributes.iter_mut().filter(|one| matches!(one.name.as_str(), "NORMAL" | "TANGENT"))
        {
            for (element, &vertex) in attribute.values.chunks_exact_mut(attribute.width).zip(&self.surface.vertices) {
                let matrix = &matrices[vertex as usize];
                let matrix = if attribute.name == "NORMAL" { for_normals(matrix) } else { matrix.matrix3 };
                (matrix * Vec3::from_slice(element).as_dvec3()).normalize_or_zero().as_vec3().write_to_slice(element);
                element[3..].iter_mut().filter(|_| is_mirrored).for_each(|side| *side = -*side);
            }
        }
        if is_mirrored {
            self.turn_faces();
        }
    }

    /// Makes each triangle wind the other way.
    pub fn turn_faces(&mut self) {
        if !self.triangles.is_empty() {
            self.surface.indices = self.drawn_triangles().into_iter().flat_map(|[a, b, c]| [a, c, b]).collect();
            self.surface.mode = Surface::TRIANGLES;
            self.triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
        }
    }
}
