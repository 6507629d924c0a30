//! Bare triangles, for levels and for collision shapes, from any file that holds some.

mod collada;
mod hulls;
mod scenes;
mod stl;

use std::path::Path;

use glam::{DAffine3, DMat3, DVec3};
use indexmap::IndexSet;
use sinew_asset::math::Vector;
use sinew_model::{Error, Model, Space, limits};

use crate::inputs::Inputs;
use crate::{Format, ModelFormat, file, gltf};
pub(crate) use hulls::{Split, Splitter, Unfit, WHOLE_CORNERS, share_buried, size_text};
pub(crate) use scenes::{Part, model, parts};

#[derive(Clone, Default)]
pub(crate) struct Soup {
    pub vertices: Vec<Vector>,
    pub triangles: Vec<[u32; 3]>,
    /// The names of its materials, and for each triangle a place among them.
    pub names: IndexSet<String>,
    pub materials: Vec<Option<u32>>,
}

impl Soup {
    /// Adds triangles that count these vertices from 0, each with the name of its material. The error is a sentence.
    pub fn add<'a>(
        &mut self,
        vertices: impl IntoIterator<Item = DVec3>,
        triangles: impl IntoIterator<Item = ([u32; 3], Option<&'a str>)>,
    ) -> Result<(), String> {
        let first = self.vertices.len();
        self.vertices.extend(vertices.into_iter().map(|vertex| vertex.to_array()));
        limits::MESH_VERTICES.check(self.vertices.len()).map_err(|problem| format!("this {problem}"))?;
        if let Some(place) = self.vertices[first..].iter().position(|vertex| !DVec3::from(*vertex).is_finite()) {
            return Err(format!(
                "vertex {place} of a mesh is not at a finite place; mend it, and export the file again"
            ));
        }
        let (count, mut last) = (self.vertices.len() - first, (None::<&str>, None));
        for (corners, name) in triangles {
            if let Some(corner) = corners.iter().find(|&&corner| corner as usize >= count) {
                return Err(format!("a face names vertex {corner} of a mesh that has {count}; export the file again"));
            }
            // A long name must not be compared again for each of its triangles.
            if name.map(std::ptr::from_ref) != last.0.map(std::ptr::from_ref) {
                last = (name, name.map(|name| self.names.insert_full(name.to_owned()).0 as u32));
            }
            self.triangles.push(corners.map(|corner| corner + first as u32));
            self.materials.push(last.1);
            limits::TRIANGLES.check(self.triangles.len()).map_err(|problem| format!("this {problem}"))?;
        }
        Ok(())
    }

    /// Its vertices, elsewhere. A triangle has no front, so a mirror needs no care.
    pub fn moved(&self, matrix: DMat3) -> Vec<Vector> {
        self.vertices.iter().map(|&vertex| (matrix * DVec3::from(vertex)).to_array()).collect()
    }
}

/// From a file's unit and axes to metres with Y up.
pub(crate) fn to_world(space: Space) -> DMat3 {
    // A quarter turn must leave no noise in the other axes.
    let turn = DMat3::from_cols_array(&DMat3::from_quat(space.turn).to_cols_array().map(libm::round));
    turn * DMat3::from_diagonal(DVec3::new(if space.is_mirrored { -1.0 } else { 1.0 }, 1.0, 1.0) * space.unit)
}

fn has_extension(file: &str, wanted: &str) -> bool {
    Path::new(file).extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

pub(crate) fn is_obj(file: &str) -> bool {
    has_extension(file, "obj")
}

/// Whether it is in a format that holds only triangles.
pub(crate) fn is_bare(file: &str) -> bool {
    ["obj", "stl", "dae"].iter().any(|extension| has_extension(file, extension))
}

/// Every mesh of a file where its nodes put it, in the file's own unit and axes. Each warning names the file.
pub(crate) fn read(file: &str, inputs: &mut Inputs, all_warnings: &mut Vec<String>) -> Result<(Soup, Space), Error> {
    inputs.add(file);
    let (mut warnings, refuse) = (Vec::new(), |problem: String| Error::new(file, problem));
    let (soup, space) = match Format::of(file) {
        Some(Format::Model(ModelFormat::Gltf)) => {
            let model = gltf::import(file, &file::read(file, limits::BINARY)?, inputs, &mut warnings)?;
            model.check_size().map_err(refuse)?;
            (of_model(&model).map_err(refuse)?, model.space)
        }
        _ if scenes::reads(file) => scenes::read(file, inputs, &mut warnings)?,
        _ if has_extension(file, "stl") => (stl::read(file, &mut warnings)?, Space::default()),
        _ if has_extension(file, "dae") => collada::read(file, &mut warnings)?,
        _ => {
            let fix = "give a .gltf, .glb, .fbx, .obj, .stl or .dae file";
            return Err(refuse(format!("this is not a kind of file that holds triangles; {fix}")));
        }
    };
    if soup.triangles.is_empty() {
        return Err(refuse("it has no triangles; check that the file is whole, and export it with its meshes".into()));
    }
    all_warnings.extend(warnings.iter().map(|warning| format!("{file}: {warning}")));
    Ok((soup, space))
}

/// In its stored pose.
fn of_model(model: &Model) -> Result<Soup, String> {
    let (mut soup, rest) = (Soup::default(), model.rest_matrices());
    for mesh in model.meshes.iter().filter(|mesh| !mesh.triangles.is_empty()) {
        let material = mesh.surface.material.zip(model.materials.as_ref());
        let name = material.and_then(|(index, all)| all.materials.get(index)?["name"].as_str());
        soup.add(mesh.rest_positions(&rest), mesh.triangles.iter().map(|&corners| (corners, name)))?;
    }
    Ok(soup)
}

fn placed(matrix: DAffine3, vertices: &[Vector]) -> impl Iterator<Item = DVec3> {
    vertices.iter().map(move |&vertex| matrix.transform_point3(vertex.into()))
}
