//! New normals for a surface that has been rounded: smooth but for its creases.
//!
//! A vertex on a border keeps the normal that it had, which the mesh on the other side shares.

use glam::{DVec3, Vec3};
use sinew_model::Mesh;

use super::cage::{Cage, Kind, onward};
use super::split::{gather, spread};
use super::{at_points, targets};
use crate::edit::partition::Partition;

/// `points` has the cage's point for each vertex of each mesh.
pub(super) fn renew(meshes: &mut [&mut Mesh], cage: &Cage, points: &[Vec<u32>]) {
    // A fan is the corners round one point that smooth edges join. It has one normal.
    let (mut fans, mut is_on_border) = (Partition::new(3 * cage.faces.len()), vec![false; cage.points]);
    for edge in &cage.edges {
        let [one, other] = edge.corners;
        match edge.kind {
            Kind::Smooth => {
                fans.join(one, onward(other, 1));
                fans.join(onward(one, 1), other);
            }
            Kind::Border => edge.ends.iter().for_each(|&end| is_on_border[end as usize] = true),
            Kind::Crease => {}
        }
    }
    let fans = fans.into_leaders();
    // For each mesh and each drawn vertex, the fan that it takes its normal from.
    let (mut sources, mut corners) = (Vec::new(), fans.iter().zip(cage.faces.as_flattened()));
    for mesh in meshes.iter() {
        let mut own = vec![None; mesh.surface.vertices.len()];
        for (&drawn, (&fan, &point)) in mesh.surface.indices.iter().zip(corners.by_ref()) {
            own[drawn as usize] = Some(fan).filter(|_| !is_on_border[point as usize]);
        }
        sources.push(own);
    }

    let places = at_points(cage.points, points, meshes.iter().map(|mesh| mesh.positions.clone()));
    let normals = fan_normals(cage, &fans, &places);
    for (mesh, sources) in meshes.iter_mut().zip(&sources) {
        set_normals(mesh, |drawn| sources[drawn].map(|fan| normals[fan]).filter(|normal| *normal != DVec3::ZERO));
    }
    for (shape, target) in targets(meshes) {
        let has_normals = |mesh: &&mut Mesh| {
            mesh.shapes[shape].targets[target].offsets.iter().any(|offset| offset.normal != DVec3::ZERO)
        };
        if !meshes.iter().any(has_normals) {
            continue;
        }
        let parts =
            Vec::from_iter(meshes.iter().map(|mesh| spread(&mesh.shapes[shape].targets[target], mesh.positions.len())));
        let offsets = at_points(cage.points, points, parts.iter().map(|parts| parts[0].clone()));
        let shaped = fan_normals(cage, &fans, &Vec::from_iter(places.iter().zip(offsets).map(|(a, b)| a + b)));
        for ((mesh, sources), [offsets, mut turns]) in meshes.iter_mut().zip(&sources).zip(parts) {
            for (&vertex, fan) in mesh.surface.vertices.iter().zip(sources) {
                fan.inspect(|&fan| turns[vertex as usize] = shaped[fan] - normals[fan]);
            }
            gather(&mut mesh.shapes[shape].targets[target], offsets, turns);
        }
    }
}

/// At the leading corner of each fan, the mean of its faces' normals by their areas.
fn fan_normals(cage: &Cage, fans: &[usize], places: &[DVec3]) -> Vec<DVec3> {
    let mut sums = vec![DVec3::ZERO; fans.len()];
    for (face, fans) in cage.faces.iter().zip(fans.as_chunks::<3>().0) {
        let [a, b, c] = face.map(|point| places[point as usize]);
        fans.iter().for_each(|&fan| sums[fan] += (b - a).cross(c - a));
    }
    sums.iter_mut().for_each(|sum| *sum = sum.normalize_or_zero());
    sums
}

/// Gives drawn vertices new normals, if the mesh has any, and turns their tangents to suit.
fn set_normals(mesh: &mut Mesh, normal_of: impl Fn(usize) -> Option<DVec3>) {
    for attribute in &mut mesh.surface.attributes {
        for (drawn, element) in attribute.values.chunks_exact_mut(attribute.width).enumerate() {
            match (attribute.name.as_str(), normal_of(drawn).map(|normal| normal.as_vec3())) {
                ("NORMAL", Some(normal)) => normal.write_to_slice(element),
                ("TANGENT", Some(normal)) => {
                    Vec3::from_slice(element).reject_from_normalized(normal).normalize_or_zero().write_to_slice(element)
                }
                _ => {}
            }
        }
    }
    mesh.gather_normals();
}
