//! Cutting each triangle of a mesh into four. All that a new vertex has is the mean of its edge's two ends.

use std::collections::HashMap;

use glam::DVec3;
use sinew_model::{Influence, Mesh, Offset, ShapeTarget, Surface};

use super::cage::quarters;
use crate::edit::{keep, mix};

/// Numbers the middle of each edge, after the `count` that there are.
struct Middles {
    count: usize,
    known: HashMap<[u32; 2], u32>,
    ends: Vec<[usize; 2]>,
}

impl Middles {
    fn after(count: usize) -> Self {
        Self { count, known: HashMap::new(), ends: Vec::new() }
    }

    fn of(&mut self, a: u32, b: u32) -> u32 {
        *self.known.entry([a.min(b), a.max(b)]).or_insert_with(|| {
            self.ends.push([a as usize, b as usize]);
            (self.count + self.ends.len() - 1) as u32
        })
    }

    /// Adds a value for each middle, unless the mesh has no such values.
    fn extend<T>(&self, values: &mut Vec<T>, mean: impl Fn(&T, &T) -> T) {
        if !values.is_empty() {
            for &[a, b] in &self.ends {
                values.push(mean(&values[a], &values[b]));
            }
        }
    }
}

/// Vertices keep their numbers, and face `n` becomes those from `4n`. No vertex gets more than `influences_max` bones.
pub(super) fn split(mesh: &mut Mesh, influences_max: usize) {
    let (faces, surface) = (mesh.drawn_triangles(), &mut mesh.surface);
    let (mut drawn, mut middles) = (Middles::after(surface.vertices.len()), Middles::after(mesh.positions.len()));
    let finer =
        faces.iter().flat_map(|&[a, b, c]| quarters([a, b, c], [drawn.of(a, b), drawn.of(b, c), drawn.of(c, a)]));
    (surface.indices, surface.mode) = (finer.flatten().collect(), Surface::TRIANGLES);
    surface.face_materials = surface.face_materials.iter().flat_map(|&material| [material; 4]).collect();
    for &[a, b] in &drawn.ends {
        surface.vertices.push(middles.of(surface.vertices[a], surface.vertices[b]));
        for attribute in &mut surface.attributes {
            for part in 0..attribute.width {
                let [one, other] = [a, b].map(|end| attribute.values[end * attribute.width + part]);
                attribute.values.push((one + other) / 2.0);
            }
        }
    }
    let faces = surface.indices.as_chunks().0.iter();
    mesh.triangles = faces.map(|face| face.map(|corner| surface.vertices[corner as usize])).collect();

    for target in mesh.shapes.iter_mut().flat_map(|shape| &mut shape.targets) {
        let [mut positions, mut normals] = spread(target, middles.count);
        middles.extend(&mut positions, |a, b| a.midpoint(*b));
        middles.extend(&mut normals, |a, b| a.midpoint(*b));
        gather(target, positions, normals);
    }
    middles.extend(&mut mesh.positions, |a, b| a.midpoint(*b));
    middles.extend(&mut mesh.normals, |a, b| (a + b).normalize_or(*a));
    if let Some(skin) = &mut mesh.skin {
        middles.extend(&mut skin.dual_quaternion_shares, |a, b| a.midpoint(*b));
        middles.extend(&mut skin.influences, |a: &Vec<Influence>, b| {
            let mut mixed = mix([(a, 0.5), (b, 0.5)]).unwrap_or_else(|| a.clone());
            // Both sides of a seam must drop the same ones, and `mix` puts equal weights in the order of their bones.
            keep(&mut mixed, 0.0, influences_max);
            mixed
        });
        skin.sums_in_file.clear();
    }
}

/// A target's offsets of positions and of normals, at each of so many vertices.
pub(super) fn spread(target: &ShapeTarget, count: usize) -> [Vec<DVec3>; 2] {
    let [mut positions, mut normals] = [vec![DVec3::ZERO; count], vec![DVec3::ZERO; count]];
    for offset in &target.offsets {
        (positions[offset.vertex as usize], normals[offset.vertex as usize]) = (offset.position, offset.normal);
    }
    [positions, normals]
}

/// The reverse of [`spread`].
pub(super) fn gather(target: &mut ShapeTarget, positions: Vec<DVec3>, normals: Vec<DVec3>) {
    let all = (0..).zip(positions.into_iter().zip(normals));
    let offsets = all.map(|(vertex, (position, normal))| Offset { vertex, position, normal });
    target.offsets = offsets.filter(|offset| [offset.position, offset.normal] != [DVec3::ZERO; 2]).collect();
}
