//! From polygons with a normal, UVs and colours at each corner to triangles of drawn vertices.

use std::collections::{BTreeMap, HashMap};

use glam::{DAffine3, DVec3};
use sinew_model::{Attribute, Surface};

use super::vector;

/// The surface, and for each control point the mean of its normals, if the mesh has any.
pub(super) fn surface(node: &ufbx::Node, mesh: &ufbx::Mesh, placement: DAffine3) -> (Surface, Vec<DVec3>) {
    if mesh.num_triangles == 0 {
        let vertices: Vec<u32> = (0..mesh.num_vertices as u32).collect();
        return (
            Surface { indices: vertices.clone(), vertices, mode: Surface::POINTS, ..Surface::default() },
            Vec::new(),
        );
    }
    let has_normals = mesh.vertex_normal.exists;
    let uv_sets: Vec<_> = mesh.uv_sets.iter().map(|set| &set.vertex_uv).filter(|uvs| uvs.exists).collect();
    let names = has_normals.then(|| ("NORMAL".to_owned(), 3));
    let names = names.into_iter().chain((0..uv_sets.len()).map(|set| (format!("TEXCOORD_{set}"), 2)));
    let colour_sets: Vec<_> = mesh.color_sets.iter().map(|set| &set.vertex_color).filter(|own| own.exists).collect();
    let names = names.chain((0..colour_sets.len()).map(|set| (format!("COLOR_{set}"), 4)));
    let attributes = names.map(|(name, width)| Attribute { name, width, values: Vec::new() }).collect();
    let (corners, faces) = corners(mesh, placement.matrix3.determinant() < 0.0);
    let (material, face_materials) = materials(node, mesh, &faces);
    let mut surface = Surface { attributes, mode: Surface::TRIANGLES, material, face_materials, ..Surface::default() };
    let mut sums = vec![DVec3::ZERO; if has_normals { mesh.num_vertices } else { 0 }];
    let mut drawn = HashMap::new();
    for corner in corners {
        let point = mesh.vertex_indices[corner];
        let mut numbers = Vec::new();
        if has_normals {
            let normal = at_corner(&mesh.vertex_normal.values, &mesh.vertex_normal.indices, corner);
            let normal = place_normal(placement, vector(normal));
            sums[point as usize] += normal;
            numbers.extend(normal.to_array());
        }
        for uvs in &uv_sets {
            // V runs up in FBX and down in glTF.
            let uv = at_corner(&uvs.values, &uvs.indices, corner);
            numbers.extend([uv.x, 1.0 - uv.y]);
        }
        for colours in &colour_sets {
            let ufbx::Vec4 { x, y, z, w } = at_corner(&colours.values, &colours.indices, corner);
            numbers.extend([x, y, z, w].map(|part| if part.is_nan() { 1.0 } else { part.clamp(0.0, 1.0) }));
        }
        let bits: Vec<u32> = numbers.iter().map(|&number| (number as f32).to_bits()).collect();
        let index = *drawn.entry((point, bits)).or_insert_with(|| {
            let mut numbers = numbers.iter().map(|&number| number as f32);
            for attribute in &mut surface.attributes {
                attribute.values.extend(numbers.by_ref().take(attribute.width));
            }
            surface.vertices.push(point);
            surface.vertices.len() as u32 - 1
        });
        surface.indices.push(index);
    }
    (surface, sums.into_iter().map(DVec3::normalize_or_zero).collect())
}

/// A unit normal under `placement`. One that is not finite stays so, to be reported.
pub(super) fn place_normal(placement: DAffine3, normal: DVec3) -> DVec3 {
    if normal.is_finite() { (placement.matrix3.inverse().transpose() * normal).normalize_or_zero() } else { normal }
}

/// The commonest material of the triangles of these polygons and, if they differ, that of each.
fn materials(node: &ufbx::Node, mesh: &ufbx::Mesh, faces: &[usize]) -> (Option<usize>, Vec<usize>) {
    let of_face = |&face: &usize| {
        let own = mesh.face_material.get(face).and_then(|&place| node.materials.get(place as usize));
        Some(own.or(node.materials.first())?.element.typed_id as usize)
    };
    let each: Vec<usize> = faces.iter().map(of_face).collect::<Option<_>>().unwrap_or_default();
    let mut counts = BTreeMap::<usize, usize>::new();
    each.iter().for_each(|&material| *counts.entry(material).or_default() += 1);
    let commonest = counts.iter().max_by_key(|entry| entry.1).map(|entry| *entry.0);
    (commonest, if counts.len() > 1 { each } else { Vec::new() })
}

/// The corners of the polygons, three to a triangle, and the polygon of each triangle.
fn corners(mesh: &ufbx::Mesh, is_mirrored: bool) -> (Vec<usize>, Vec<usize>) {
    let (mut corners, mut faces, mut room) = (Vec::new(), Vec::new(), vec![0; 3 * mesh.max_face_triangles]);
    for (index, &face) in mesh.faces.iter().enumerate().filter(|(_, face)| face.num_indices >= 3) {
        let count = mesh.triangulate_face(&mut room, face) as usize;
        for &[a, b, c] in room.as_chunks().0.iter().take(count) {
            corners.extend(if is_mirrored { [a, c, b] } else { [a, b, c] }.map(|corner| corner as usize));
            faces.push(index);
        }
    }
    (corners, faces)
}

fn at_corner<T: Copy + Default>(values: &[T], indices: &[u32], corner: usize) -> T {
    indices.get(corner).and_then(|&index| values.get(index as usize)).copied().unwrap_or_default()
}
