//! FBX and OBJ, through ufbx, which also cuts concave faces into triangles rightly.

use glam::{DAffine3, DVec3};
use sinew_model::{Error, Model, Notes, Space, limits};

use super::{Soup, has_extension};
use crate::budget::Budget;
use crate::fbx::{self, matrix, vector};
use crate::inputs::Inputs;
use crate::{file, text};

/// One node's mesh, about that node's pivot.
pub(crate) struct Part {
    pub name: String,
    pub soup: Soup,
}

pub(super) fn reads(file: &str) -> bool {
    has_extension(file, "fbx") || has_extension(file, "obj")
}

/// An OBJ's `.mtl` is read only if it `needs_looks`.
fn load(
    file: &str,
    needs_looks: bool,
    inputs: &mut Inputs,
    warnings: &mut Vec<String>,
) -> Result<(ufbx::SceneRoot, Space), Error> {
    if has_extension(file, "fbx") {
        let (scene, mut notes) =
            (fbx::scene(file, &file::read(file, limits::BINARY)?, inputs, warnings)?, Notes::default());
        let space = fbx::space(&scene.settings, &mut notes);
        warnings.extend(notes.into_warnings());
        return Ok((scene, space));
    }
    let text = text::read(file, limits::LONG_TEXT, warnings)?;
    let (mut faces, mut library, folder) = (0, String::new(), crate::inputs::folder_of(file));
    for (line, content) in (1..).zip(text.lines()) {
        let mut words = content.split('#').next().unwrap_or_default().split_ascii_whitespace();
        match words.next() {
            // ufbx would pass over each of these in silence.
            Some("v")
                if words.by_ref().take(3).filter(|word| *word == "\\" || word.parse::<f64>().is_ok()).count() < 3
                    && !content.ends_with('\\') =>
            {
                return Err(Error::new(file, "a vertex is three numbers; write them with a point for decimals")
                    .at_line(line, 1));
            }
            Some(word @ ("V" | "F")) => {
                return Err(Error::new(file, format!("OBJ has no `{word}`; write it in lower case")).at_line(line, 1));
            }
            Some("f") => faces += 1,
            Some("mtllib") => {
                let name = Vec::from_iter(words).join(" ").replace('\\', "/");
                match inputs.companion(&folder.join(&name), folder) {
                    _ if !needs_looks => {}
                    Ok(Some(path)) => {
                        library += &(text::read(&path.to_string_lossy(), limits::RIG_TEXT, warnings)? + "\n")
                    }
                    Ok(None) => {
                        warnings.push(format!("{name} is missing, so its materials are plain; put it beside the model"))
                    }
                    Err(problem) => warnings.push(problem),
                }
            }
            _ => {}
        }
    }
    limits::TRIANGLES.check(faces).map_err(|problem| Error::new(file, format!("this {problem}")))?;
    if !has_every_corner(&text) {
        return Err(Error::new(file, "a face names a vertex that the file lacks; copy or export it again"));
    }
    let options = ufbx::LoadOpts {
        file_format: ufbx::FileFormat::Obj,
        obj_mtl_data: library.as_bytes().into(),
        // A face may go without the UVs or the normals that its neighbours have.
        index_error_handling: ufbx::IndexErrorHandling::Clamp,
        ..fbx::options(fbx::memory_for(text.as_bytes()))
    };
    let scene = ufbx::load_memory(text.as_bytes(), options)
        .map_err(|_| Error::new(file, "this is not OBJ, or it is damaged; copy or export it again"))?;
    Ok((scene, Space::default()))
}

/// Whether each corner of a face is one of the vertices. They count from 1, or back from the last so far.
fn has_every_corner(text: &str) -> bool {
    let (mut vertices, mut highest) = (0, 0);
    for line in text.replace("\\\n", " ").lines() {
        let mut words = line.split('#').next().unwrap_or_default().split_ascii_whitespace();
        match words.next() {
            Some("v") => vertices += 1,
            Some("f") => {
                for word in words {
                    match word.split('/').next().and_then(|index| index.parse::<i64>().ok()) {
                        Some(index @ 1..) => highest = highest.max(index),
                        Some(index @ ..=-1) if index >= -vertices => {}
                        _ => return false,
                    }
                }
            }
            _ => {}
        }
    }
    highest <= vertices
}

/// An OBJ file as a model with no skeleton.
pub(crate) fn model(file: &str, inputs: &mut Inputs, warnings: &mut Vec<String>) -> Result<Model, Error> {
    let (scene, space) = load(file, true, inputs, warnings)?;
    let size = scene.meshes.iter().map(|mesh| mesh.num_vertices + mesh.num_indices).sum();
    let model = fbx::model(&scene, &Budget::for_bytes(size), 0, &mut Notes::default());
    let mut model = Model { space, ..model.map_err(|problem| Error::new(file, problem))? };
    if scene.metadata.warnings.iter().any(|warning| warning.type_ == ufbx::WarningType::IndexClamped) {
        warnings.push("some faces lack the UVs or the normals that others have, so no normals are read".into());
        for mesh in &mut model.meshes {
            mesh.normals.clear();
            mesh.surface.attributes.retain(|attribute| attribute.name != "NORMAL");
        }
    }
    Ok(Model { materials: fbx::materials::materials(file, &scene, inputs), ..model })
}

fn add(soup: &mut Soup, node: &ufbx::Node, mesh: &ufbx::Mesh, placement: DAffine3) -> Result<(), String> {
    let mut corners = Vec::new();
    let triangles = mesh.faces.iter().enumerate().flat_map(|(index, &face)| {
        ufbx::triangulate_face_vec(&mut corners, mesh, face);
        let material = mesh.face_material.get(index).and_then(|&material| node.materials.get(material as usize));
        let name = material.map(|material| &*material.element.name);
        let triangles = corners.as_chunks::<3>().0.iter();
        Vec::from_iter(triangles.map(|triangle| (triangle.map(|corner| mesh.vertex_indices[corner as usize]), name)))
    });
    soup.add(mesh.vertices.iter().map(|&vertex| placement.transform_point3(vector(vertex))), triangles)
}

fn meshes(scene: &ufbx::Scene) -> impl Iterator<Item = (&ufbx::Node, &ufbx::Mesh)> {
    scene
        .nodes
        .iter()
        .filter_map(|node| Some((&**node, node.mesh.as_deref()?)))
        .filter(|(_, mesh)| mesh.num_triangles > 0)
}

pub(super) fn read(file: &str, inputs: &mut Inputs, warnings: &mut Vec<String>) -> Result<(Soup, Space), Error> {
    let ((scene, space), mut soup) = (load(file, false, inputs, warnings)?, Soup::default());
    for (node, mesh) in meshes(&scene) {
        add(&mut soup, node, mesh, matrix(&node.geometry_to_world)).map_err(|problem| Error::new(file, problem))?;
    }
    Ok((soup, space))
}

/// Each mesh of an FBX or an OBJ file. A file of any other kind has none.
pub(crate) fn parts(file: &str, inputs: &mut Inputs) -> Result<(Vec<Part>, Space), Error> {
    if !reads(file) {
        return Ok(Default::default());
    }
    let (scene, space) = load(file, false, inputs, &mut Vec::new())?;
    let part = |(node, mesh): (&ufbx::Node, _)| {
        let pivot = node.element.props.find_prop("RotationPivot").map(|pivot| pivot.value_vec4);
        let back =
            DAffine3::from_translation(pivot.map_or(DVec3::ZERO, |pivot| -DVec3::new(pivot.x, pivot.y, pivot.z)));
        let mut soup = Soup::default();
        add(&mut soup, node, mesh, back * matrix(&node.geometry_to_node))
            .map_err(|problem| Error::new(file, problem))?;
        Ok(Part { name: fbx::owner_name(node).to_owned(), soup })
    };
    Ok((meshes(&scene).map(part).collect::<Result<_, Error>>()?, space))
}
