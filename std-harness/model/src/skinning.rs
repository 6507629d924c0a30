//! The surface of a model in floats, as the engine deforms it.

use glam::{DAffine3, DMat3, DQuat, DVec3, DVec4};

use super::{Channel, Clip, Influence, Mesh, Model, extent};

/// The engine keeps so many of a vertex's influences.
const INFLUENCES_KEPT: usize = 8;

/// A matrix as a dual quaternion, and a stretch before that.
struct Dual {
    real: DVec4,
    dual: DVec4,
    stretch: DMat3,
}

impl Dual {
    fn new(matrix: &DAffine3) -> Self {
        // Newton's iteration for the polar decomposition. A mirror counts as a scale of −1 on every axis.
        let determinant = matrix.matrix3.determinant();
        let mut axes = matrix.matrix3 / libm::cbrt(determinant);
        for _ in 0..20 {
            axes = (axes + axes.inverse().transpose()) * 0.5;
        }
        let real = if axes.is_finite() { DQuat::from_mat3(&axes).normalize() } else { DQuat::IDENTITY };
        let dual = DQuat::from_vec4(matrix.translation.extend(0.0)) * real;
        Self { real: real.into(), dual: dual.into(), stretch: DMat3::from_quat(real.conjugate()) * matrix.matrix3 }
    }

    fn blend(duals: &[Self], influences: &[Influence], total: f64) -> DAffine3 {
        let (mut real, mut dual, mut stretch) = (DVec4::ZERO, DVec4::ZERO, DMat3::ZERO);
        for used in influences {
            let (own, weight) = (&duals[used.binding], used.weight / total);
            let signed = weight.copysign(own.real.dot(duals[influences[0].binding].real));
            real += own.real * signed;
            dual += own.dual * signed;
            stretch += own.stretch * weight;
        }
        let [real, dual] = [real, dual].map(|sum| DQuat::from_vec4(sum / real.length()));
        DAffine3 { matrix3: DMat3::from_quat(real) * stretch, translation: (dual * real.conjugate()).xyz() }
    }
}

fn add_share(sum: DAffine3, matrix: DAffine3, share: f64) -> DAffine3 {
    DAffine3 {
        matrix3: sum.matrix3 + matrix.matrix3 * share,
        translation: sum.translation + matrix.translation * share,
    }
}

impl Mesh {
    /// For each vertex, from the mesh's space to the model's, where each bone is at its matrix of `pose`.
    pub fn matrices(&self, pose: &[DAffine3]) -> Vec<DAffine3> {
        let Some(skin) = &self.skin else { return vec![pose[self.bone]; self.positions.len()] };
        let palette = Vec::from_iter(skin.bindings.iter().map(|binding| pose[binding.bone] * binding.inverse_bind));
        let duals = Vec::from_iter(palette.iter().filter(|_| !skin.dual_quaternion_shares.is_empty()).map(Dual::new));
        let blend = |(vertex, influences): (usize, &Vec<Influence>)| {
            let influences = &influences[..influences.len().min(INFLUENCES_KEPT)];
            let total = Influence::sum(influences);
            let share = skin.dual_quaternion_shares.get(vertex).copied().unwrap_or(0.0);
            let mut sum = DAffine3::ZERO;
            for used in influences {
                sum = add_share(sum, palette[used.binding], (1.0 - share) * used.weight / total);
            }
            if share > 0.0 { add_share(sum, Dual::blend(&duals, influences, total), share) } else { sum }
        };
        skin.influences.iter().enumerate().map(blend).collect()
    }

    /// For each vertex, whether or not it has a skin.
    pub fn dual_quaternion_shares(&self) -> impl Iterator<Item = f64> {
        let given = self.skin.iter().flat_map(|skin| skin.dual_quaternion_shares.iter().copied());
        given.chain(std::iter::repeat(0.0)).take(self.positions.len())
    }

    /// Its vertices in model space, with each morph at its weight.
    pub fn posed(&self, pose: &[DAffine3], morphs: &[f64]) -> Vec<DVec3> {
        let mut points = self.positions.clone();
        for shape in &self.shapes {
            for (target, share) in shape.targets.iter().zip(shape.shares(morphs[shape.morph])) {
                for offset in &target.offsets {
                    points[offset.vertex as usize] += offset.position * share;
                }
            }
        }
        self.matrices(pose).iter().zip(points).map(|(matrix, point)| matrix.transform_point3(point)).collect()
    }

    /// Makes `pose` the bind pose, in which the surface stays where it is. The mesh's space becomes the model's.
    pub fn bind_in(&mut self, pose: &[DAffine3]) {
        self.deform(&self.matrices(pose));
        for binding in self.skin.iter_mut().flat_map(|skin| &mut skin.bindings) {
            binding.inverse_bind = Some(pose[binding.bone].inverse()).filter(DAffine3::is_finite).unwrap_or_default();
        }
    }
}

impl Model {
    /// The vertices of each mesh at a time of a clip, or in the stored pose.
    pub fn surface(&self, moment: Option<(&Clip, f64)>) -> Vec<Vec<DVec3>> {
        let mut morphs = Vec::from_iter(self.morphs.iter().map(|morph| morph.rest));
        let pose = moment.map_or_else(|| self.rest_matrices(), |(clip, time)| self.matrices(&self.locals(clip, time)));
        if let Some((clip, time)) = moment {
            for track in &clip.tracks {
                if let Channel::Weight(morph) = track.channel {
                    morphs[morph] = track.sample(time).x;
                }
            }
        }
        self.meshes.iter().map(|mesh| mesh.posed(&pose, &morphs)).collect()
    }

    /// The diagonal of the box round its meshes in the stored pose or, with none, round its bones. 1 if that is nothing.
    pub fn size(&self) -> f64 {
        let bones = || Vec::from_iter(self.rest_matrices().iter().map(|matrix| matrix.translation));
        let size = if self.meshes.is_empty() { extent(&bones()) } else { extent(self.surface(None).iter().flatten()) };
        if size.is_normal() { size } else { 1.0 }
    }
}
