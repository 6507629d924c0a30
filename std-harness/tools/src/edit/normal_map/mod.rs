//! Baking the normals of a high mesh into a map for a low one, in Mikkelsen's tangent space.
//!
//! A shader interpolates the normal N and the tangent T, with its sign w, and does not normalise them. The bake is its inverse:
//!
//! ```text
//! B = w·N × T      shaded normal ∝ x·T + y·B + z·N      (x, y, z) ∝ [T B N]⁻¹·(the high mesh's normal)
//! ```

mod atlas;
mod projection;
mod tangents;
mod texels;

use std::collections::BTreeSet;

use glam::{DMat3, DVec3};
use rayon::prelude::*;
use serde_json::json;
use sinew_model::{Attribute, Image, ImageSource, Mesh, Model};

use super::{Editor, within};
use atlas::{SHARED_MAX, Sample, faces, lay_out};
use projection::Shell;

const SIZE_MAX: usize = 8192;
/// Of the model's size: how far apart the two surfaces may be, unless the user says.
const REACH: f64 = 0.02;
/// Shares of the texels. If more miss the high mesh there is a warning, and if still more do, the two are not a pair.
const MISSED_USUAL: f64 = 0.01;
const MISSED_MAX: f64 = 0.5;

/// How to bake a normal map.
pub struct MapOptions {
    /// Texels along a side.
    pub size: usize,
    /// Texels that are added round each island.
    pub padding: u32,
    /// m between the two surfaces, at most. `None` is a fiftieth of the model's size.
    pub reach: Option<f64>,
    /// Which set of UVs, from 0.
    pub uv_set: u32,
    /// As DirectX has it. Such a map is no use in glTF.
    pub is_green_down: bool,
}

impl Editor {
    /// Gives the picked meshes tangents, and their materials normal maps of the meshes of `high`. Both are taken in their stored
    /// poses. Returns the report, and each map as a PNG file.
    pub fn bake_normals(&mut self, high: &Model, options: &MapOptions) -> Result<(Vec<String>, Vec<Vec<u8>>), String> {
        let MapOptions { size, padding, reach, uv_set, is_green_down } = *options;
        within("a size", size as f64, 1.0..=SIZE_MAX as f64)?;
        within("a padding", padding.into(), 0.0..=SIZE_MAX as f64)?;
        reach.map(|reach| within("a distance", reach, 1e-9..=1e6)).transpose()?;
        let (uvs, reach) = (format!("TEXCOORD_{uv_set}"), reach.unwrap_or_else(|| REACH * self.model.size()));
        self.model.meshes = self.model.meshes.iter().flat_map(Mesh::by_material).collect();
        let picked = self.give_tangents(&uvs)?;
        let low = as_stored(&self.model, picked.iter().copied());
        let atlases = lay_out(&low, &uvs, size)?;
        let sculpt = as_stored(high, (0..high.meshes.len()).filter(|&mesh| !high.meshes[mesh].triangles.is_empty()));
        if sculpt.is_empty() {
            return Err("the high model has no triangles; give --high a file that has a mesh".into());
        }
        if high.materials.iter().flat_map(|all| &all.materials).any(|own| !own["normalTexture"].is_null()) {
            self.notes.file("the high model's own normal map is not baked; only its surface is");
        }
        let (low_shell, high_shell) = (Shell::new(&low), Shell::new(&sculpt));
        let frames = Vec::from_iter(low.iter().map(Frames::new));
        let (mut lines, mut files) = (Vec::new(), Vec::new());
        for (number, atlas) in (1..).zip(atlases) {
            let bake = |sample: &Option<Sample>| {
                let sample = sample.as_ref()?;
                let (point, frame) = frames[sample.mesh as usize].as_ref()?.at(sample);
                let normal = high_shell.normal_over(&low_shell, point, frame.z_axis.try_normalize()?, reach)?;
                Some(texels::encode((frame.inverse() * normal).normalize_or(DVec3::Z)))
            };
            let (samples, shared) = atlas.samples(size);
            let mut colours: Vec<_> = samples.par_iter().map(bake).collect();
            let (mut covered, mut missed) = (0_usize, 0_usize);
            for (colour, _) in colours.iter_mut().zip(samples).filter(|texel| texel.1.is_some()) {
                covered += 1;
                missed += usize::from(colour.is_none());
                colour.get_or_insert(texels::encode(DVec3::Z));
            }
            let [missed, shared] = [missed, shared].map(|count| count as f64 / covered as f64);
            let names = Vec::from_iter(atlas.meshes.iter().map(|&mesh| format!("{:?}", low[mesh].name))).join(", ");
            let miss =
                format!("{:.1}% of the texels of {names} find no high surface within {reach:.4} m", 100.0 * missed);
            if missed > MISSED_MAX {
                return Err(format!(
                    "{miss}; check the places, units and poses of the two, or allow more with --within"
                ));
            } else if missed > MISSED_USUAL {
                self.notes.file(format!("{miss}, and are left flat; allow more with --within"));
            }
            if shared > SHARED_MAX {
                self.notes.file(format!(
                    "faces of {names} overlap in their UVs, so one face's normals serve for all; unless they mirror or repeat \
                     one another, unwrap them apart"
                ));
            }
            texels::pad(&mut colours, size, padding);
            let file = texels::png(&colours, size, is_green_down).map_err(|error| error.to_string())?;
            self.use_map(&Vec::from_iter(atlas.meshes.iter().map(|&mesh| picked[mesh])), file.clone(), number, uv_set);
            let percent = 100.0 * covered as f64 / colours.len() as f64;
            lines.push(format!("map {number}: {size} by {size} texels, of which {percent:.0}% are used by {names}"));
            files.push(file);
        }
        Ok((lines, files))
    }

    /// To the picked meshes or, if none is, to those that have these UVs. Gives their places.
    fn give_tangents(&mut self, uvs: &str) -> Result<Vec<usize>, String> {
        let (mut picked, fix) = (Vec::new(), "unwrap it in a modelling program, or choose another set with --uv");
        for index in self.sheets(|_| true).into_iter().flat_map(|sheet| sheet.meshes) {
            let mesh = &mut self.model.meshes[index];
            if mesh.triangles.is_empty() {
                continue;
            }
            if faces(mesh, index, uvs).iter().all(|face| face.patch.area() == 0.0) {
                if !self.picked.is_empty() {
                    return Err(format!("mesh {:?} has no UVs that cover any area; {fix}", mesh.name));
                }
                self.notes.object(&mesh.name, "it has no UVs that cover any area, so it gets no normal map");
                continue;
            }
            if tangents::ensure_normals(mesh) {
                self.notes.object(&mesh.name, "it had no normals, so the map is for smooth ones, which the GLB has");
            }
            tangents::set_tangents(mesh, uvs);
            picked.push(index);
        }
        Some(picked).filter(|picked| !picked.is_empty()).ok_or(format!("no mesh has UVs that cover any area; {fix}"))
    }

    /// Makes `png` the normal map of these meshes. A material that others use too is copied first.
    fn use_map(&mut self, meshes: &[usize], png: Vec<u8>, number: usize, uv_set: u32) {
        let all = self.model.materials.get_or_insert_default();
        let reference = json!({ "index": all.textures.len(), "texCoord": uv_set });
        all.textures.push(json!({ "source": all.images.len() }));
        all.images.push(Image { name: Some(format!("normals_{number}")), source: ImageSource::Bytes(png) });
        for old in BTreeSet::from_iter(meshes.iter().map(|&mesh| self.model.meshes[mesh].surface.material)) {
            let users = self.model.meshes.iter_mut().enumerate().filter(|(_, mesh)| mesh.surface.material == old);
            let (own, others): (Vec<_>, Vec<_>) = users.partition(|(index, _)| meshes.contains(index));
            let given = old.and_then(|old| all.materials.get(old)).filter(|material| material.is_object());
            let place = old.filter(|_| given.is_some() && others.is_empty()).unwrap_or(all.materials.len());
            let mut material = given.cloned().unwrap_or(json!({ "pbrMetallicRoughness": { "metallicFactor": 0 } }));
            if !std::mem::replace(&mut material["normalTexture"], reference.clone()).is_null() {
                self.notes.object(&own[0].1.name, "its earlier normal map was replaced");
            }
            all.materials.resize(all.materials.len().max(place + 1), json!({}));
            all.materials[place] = material;
            own.into_iter().for_each(|(_, mesh)| mesh.surface.material = Some(place));
        }
    }
}

/// Copies of these meshes in model space, with normals.
fn as_stored(model: &Model, meshes: impl Iterator<Item = usize>) -> Vec<Mesh> {
    let rest = model.rest_matrices();
    let posed = |index: usize| {
        let own = &model.meshes[index];
        let mut mesh = Mesh {
            name: own.name.clone(),
            positions: own.positions.clone(),
            triangles: own.triangles.clone(),
            surface: own.surface.clone(),
            normals: Vec::new(),
            skin: None,
            shapes: Vec::new(),
            bone: own.bone,
        };
        tangents::ensure_normals(&mut mesh);
        mesh.deform(&own.matrices(&rest));
        mesh
    };
    meshes.map(posed).collect()
}

/// The tangent space over a low mesh.
struct Frames<'a> {
    mesh: &'a Mesh,
    normals: &'a Attribute,
    tangents: &'a Attribute,
}

impl<'a> Frames<'a> {
    fn new(mesh: &'a Mesh) -> Option<Self> {
        Some(Self { mesh, normals: mesh.surface.attribute("NORMAL")?, tangents: mesh.surface.attribute("TANGENT")? })
    }

    /// The point, and T, B and N there.
    fn at(&self, Sample { corners, shares, .. }: &Sample) -> (DVec3, DMat3) {
        let mean = |values: [DVec3; 3]| {
            values.iter().zip(shares).map(|(value, &share)| value * f64::from(share)).sum::<DVec3>()
        };
        let [normal, tangent] = [self.normals, self.tangents].map(|own| mean(corners.map(|drawn| own.vector(drawn))));
        let sign = f64::from(self.tangents.element(corners[0])[3]);
        (mean(self.mesh.corners(*corners)), DMat3::from_cols(tangent, sign * normal.cross(tangent), normal))
    }
}
