//! Finding the points that seams and hard edges have split into several vertices.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use glam::DVec3;
use sinew_model::Mesh;

/// For each mesh of one node, the point of each vertex; and how many points there are. Vertices are one point if they lie together and also
/// move together, so lips that only touch stay two.
pub(super) fn weld<'a>(meshes: impl Iterator<Item = &'a Mesh>) -> (Vec<Vec<u32>>, usize) {
    let (mut known, bits) = (HashMap::new(), |vector: DVec3| (vector + 0.0).to_array().map(f64::to_bits));
    let mut points = Vec::new();
    for mesh in meshes {
        let mut motions = vec![DefaultHasher::new(); mesh.positions.len()];
        for (motion, influences) in motions.iter_mut().zip(mesh.skin.iter().flat_map(|skin| &skin.influences)) {
            let percents = influences.iter().map(|own| (own.binding, (own.weight * 100.0).round() as u32));
            let mut percents = Vec::from_iter(percents.filter(|own| own.1 > 0));
            percents.sort_unstable();
            percents.hash(motion);
        }
        for (index, target) in mesh.shapes.iter().flat_map(|shape| &shape.targets).enumerate() {
            for offset in target.offsets.iter().filter(|offset| offset.position != DVec3::ZERO) {
                (index, bits(offset.position)).hash(&mut motions[offset.vertex as usize]);
            }
        }
        let point = |(&position, motion): (&DVec3, DefaultHasher)| {
            let next = known.len() as u32;
            *known.entry((bits(position), motion.finish())).or_insert(next)
        };
        points.push(mesh.positions.iter().zip(motions).map(point).collect());
    }
    (points, known.len())
}
