//! Meshes of other files that share a model's skeleton.

use glam::DAffine3;

use super::{Bone, Local, Model};

impl Model {
    /// Adds the meshes of `donor`, on the bones of the same names. Its other bones come too, under their parents.
    pub fn wear(&mut self, donor: &Self) -> Result<(), String> {
        if donor.meshes.is_empty() {
            return Err("holds no mesh to wear; export it with its meshes, or leave it out".into());
        }
        let mut shared = self.bones_like(donor);
        let (theirs, ours) = (donor.rest_matrices(), self.rest_matrices());
        let bindings = || donor.meshes.iter().flat_map(|mesh| &mesh.skin).flat_map(|skin| &skin.bindings);
        if bindings().next().is_some() && bindings().all(|binding| shared[binding.bone].is_none()) {
            return Err("its skin uses no bone of the skeleton; rename its bones to match".into());
        }
        // A node holds the meshes of one file only.
        for mesh in donor.meshes.iter().filter(|mesh| bindings().all(|binding| binding.bone != mesh.bone)) {
            shared[mesh.bone].take_if(|&mut own| self.meshes.iter().any(|mesh| mesh.bone == own));
        }
        let mut bones = vec![0; donor.bones.len()];
        // From a bone's space in the donor to its space here, where the two files differ in scale.
        let resize = |bone: usize| {
            let ratio = shared[bone].map_or(1.0, |own| super::stretch(&theirs[bone]) / super::stretch(&ours[own]));
            DAffine3::from_scale(glam::DVec3::splat(if ratio.is_normal() { ratio } else { 1.0 }))
        };
        for bone in donor.parents_first() {
            let Bone { name, parent, rest } = &donor.bones[bone];
            bones[bone] = shared[bone].unwrap_or_else(|| {
                let rest = parent.map_or(*rest, |parent| Local::from_matrix(resize(parent) * rest.matrix()));
                self.bones.push(Bone { name: name.clone(), parent: parent.map(|parent| bones[parent]), rest });
                self.bones.len() - 1
            });
        }
        let morphs = donor.morphs.iter().map(|morph| {
            self.morphs.iter().position(|own| own.name == morph.name).unwrap_or_else(|| {
                self.morphs.push(morph.clone());
                self.morphs.len() - 1
            })
        });
        let morphs: Vec<usize> = morphs.collect();
        let first_material = donor.materials.clone().map(|more| self.materials.get_or_insert_default().append(more));
        for mut mesh in donor.meshes.iter().cloned() {
            mesh.surface.material = mesh.surface.material.zip(first_material).map(|(own, first)| first + own);
            mesh.surface.face_materials.iter_mut().for_each(|own| *own += first_material.unwrap_or_default());
            match &mut mesh.skin {
                Some(skin) => skin.bindings.iter_mut().for_each(|binding| {
                    (binding.bone, binding.inverse_bind) =
                        (bones[binding.bone], resize(binding.bone) * binding.inverse_bind);
                }),
                None => mesh.scale(resize(mesh.bone).x_axis.x),
            }
            mesh.shapes.iter_mut().for_each(|shape| shape.morph = morphs[shape.morph]);
            mesh.bone = bones[mesh.bone];
            self.meshes.push(mesh);
        }
        Ok(())
    }
}
