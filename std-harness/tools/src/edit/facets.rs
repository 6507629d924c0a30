//! The normals of faces whose corners have been moved.

use glam::DVec3;
use sinew_model::Mesh;

/// Normals this near are the same.
const SAME: f64 = 1e-4;

/// Whether it is shaded flat: most faces have one normal at all their corners.
pub(super) fn is_faceted(mesh: &Mesh) -> bool {
    let Some(normals) = mesh.surface.attribute("NORMAL") else { return false };
    let is_flat =
        |face: &[u32; 3]| face.iter().all(|&at| normals.vector(at).abs_diff_eq(normals.vector(face[0]), SAME));
    2 * mesh.drawn_triangles().into_iter().filter(is_flat).count() > mesh.triangles.len()
}

/// Gives a corner of these faces its face's own normal: always if the mesh `is_faceted`, and otherwise where it has one that points inward.
pub(super) fn mend_normals(mesh: &mut Mesh, faces: &[usize], is_faceted: bool) {
    let Some(normals) = mesh.surface.attribute("NORMAL") else { return };
    let (mut triangles, mut sources, mut added) =
        (mesh.drawn_triangles(), Vec::from_iter(0..mesh.surface.vertices.len() as u32), Vec::<DVec3>::new());
    for &face in faces {
        let [a, b, c] = mesh.corners(triangles[face]);
        let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
        let is_wrong = |had: DVec3| if is_faceted { !had.abs_diff_eq(normal, SAME) } else { had.dot(normal) < 0.0 };
        for drawn in triangles[face].iter_mut().filter(|drawn| is_wrong(normals.vector(**drawn))) {
            let copy = sources.len() as u32;
            sources.push(std::mem::replace(drawn, copy));
            added.push(normal);
        }
    }
    if added.is_empty() {
        return;
    }
    mesh.redraw(&sources, triangles.concat());
    for normals in mesh.surface.attributes.iter_mut().filter(|own| own.name == "NORMAL") {
        let elements = normals.values.chunks_exact_mut(normals.width).skip(sources.len() - added.len());
        elements.zip(&added).for_each(|(element, normal)| normal.as_vec3().write_to_slice(element));
    }
    mesh.keep_faces(&Vec::from_iter(triangles.into_iter().enumerate()));
    mesh.gather_normals();
}
