//! Reads the files that shapes name, and makes hulls of the meshes of dynamic bodies.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use glam::{DMat3, DVec3};
use sinew_asset::math::{Quaternion, Transform, Vector, ZERO};
use sinew_asset::tidy::{digits, placement};
use sinew_asset::{Asset, Geometry, Hull, Mesh, MeshFile, NamedMaterial, Origin, Part, Refusal, Shape, Shared};
use sinew_model::{Error, Space};

use crate::inputs::Inputs;
use crate::meshes::{self, Soup, Split, Splitter, Unfit, WHOLE_CORNERS};

/// The share of a mesh's surface that its hulls may cover over with no warning.
const BURIED_MAX: f64 = 0.05;

/// A file's triangles, with its vertices in metres.
struct Triangles {
    vertices: Shared<Vector>,
    triangles: Shared<[u32; 3]>,
    soup: Rc<(Soup, Space)>,
    /// From the soup's vertices to these.
    matrix: DMat3,
}

#[derive(Default)]
struct Reader {
    files: HashMap<String, Rc<(Soup, Space)>>,
    /// By how they were asked for. Shapes that ask alike share the work and the memory.
    placed: HashMap<String, Rc<Triangles>>,
    /// By the file's path.
    splitters: HashMap<String, Splitter>,
    split: Vec<(Mesh, (Vec<Hull>, Vector))>,
}

/// Their paths lead from the working folder. The bodies from `first_level` on get a material for each that their files name.
pub(super) fn read(
    asset: &mut Asset,
    first_level: usize,
    origin: &Origin<'_>,
    inputs: &mut Inputs,
    warnings: &mut Vec<String>,
) -> Result<(), Error> {
    let mut reader = Reader::default();
    for body in 0..asset.bodies.len() {
        let mut shapes = Vec::new();
        for (index, mut shape) in asset.bodies[body].shapes.iter().cloned().enumerate() {
            let form = if matches!(shape.geometry, Geometry::Hull(_)) { "hull" } else { "mesh" };
            let refuse = |key: &str, problem: String| {
                origin.explain(
                    asset,
                    &Refusal { part: Part::Body(body), field: format!("shapes.{index}.{form}{key}"), problem },
                )
            };
            let (is_dynamic, mut from_file) = (!asset.bodies[body].kinematic, None);
            if let Geometry::Mesh(Mesh { surfaces, .. }) = &shape.geometry
                && is_dynamic
                && !(surfaces.materials.is_empty() && surfaces.triangle_materials.is_empty())
            {
                let key = if surfaces.materials.is_empty() { ".triangle_materials" } else { ".materials" };
                let problem =
                    "is for triangles, and on a dynamic body they become hulls; give the shape one `material` instead";
                return Err(refuse(key, problem.into()));
            }
            if let Some(file) = shape.geometry.file().cloned() {
                if !Path::new(&file.path).is_file() {
                    return Err(refuse(
                        ".file",
                        format!("leads to {}, which is missing; put it there, or correct the path", file.path),
                    ));
                }
                let read = reader.read(&file, inputs, warnings)?;
                match &mut shape.geometry {
                    Geometry::Mesh(mesh) => {
                        if body >= first_level && !is_dynamic && mesh.surfaces.materials.is_empty() {
                            let material = shape.material.unwrap_or(asset.material);
                            let names = read.soup.0.names.iter().take(u8::MAX.into());
                            mesh.surfaces.materials =
                                names.map(|name| NamedMaterial { name: name.clone(), material }).collect();
                        }
                        fill(mesh, &read).map_err(|(key, problem)| refuse(&key, problem))?;
                    }
                    Geometry::Hull(hull) => {
                        let around = Hull::around(&read.vertices, hull.corners_max.unwrap_or(WHOLE_CORNERS));
                        *hull = around.ok_or_else(|| refuse(".file", why_no_hull(&file.path, &read.vertices)))?;
                    }
                    _ => {}
                }
                from_file = Some(read);
            }
            match &shape.geometry {
                Geometry::Mesh(mesh) if is_dynamic && is_whole(mesh) => {
                    let fix = "check its `unit`, or make the body kinematic";
                    let is_new = reader.split.iter().all(|known| known.0 != *mesh);
                    let (hulls, at) = reader
                        .split(mesh, from_file.as_deref())
                        .map_err(|problem| refuse("", format!("{problem}; {fix}")))?;
                    let buried =
                        if is_new { meshes::share_buried(&mesh.vertices, &mesh.triangles, hulls, *at) } else { 0.0 };
                    if buried > BURIED_MAX {
                        let problem = format!(
                            "became hulls that cover over {:.0}% of its surface; if teeth, slots or holes must touch, give each a shape of its own",
                            100.0 * buried
                        );
                        warnings.push(refuse("", problem).to_string());
                    }
                    let moved =
                        shape.placement.transform() * Transform { position: *at, rotation: Quaternion::IDENTITY };
                    let placement = if *at == ZERO { shape.placement } else { placement(moved) };
                    shapes.extend(hulls.iter().map(|hull| Shape {
                        geometry: Geometry::Hull(hull.clone()),
                        placement,
                        ..shape
                    }));
                }
                _ => shapes.push(shape),
            }
        }
        asset.bodies[body].shapes = shapes;
    }
    Ok(())
}

fn why_no_hull(path: &str, points: &[Vector]) -> String {
    let [low, high] =
        [DVec3::min, DVec3::max].map(|pick| points.iter().map(|&point| point.into()).reduce(pick).unwrap_or_default());
    let (size, reach) = (meshes::size_text(high - low), digits(low.abs().max(high.abs()).max_element(), 4));
    let problem = if reach > Hull::REACH {
        format!(
            "reaches {reach} m from its origin, past a hull's {} m; if it is not in metres, set its `unit`",
            Hull::REACH
        )
    } else {
        "so is no more than a line; check its `unit`".to_owned()
    };
    format!("leads to {path}, which is {size}, and {problem}")
}

/// Compiling has the words for one that is not.
fn is_whole(mesh: &Mesh) -> bool {
    !mesh.triangles.is_empty()
        && mesh.triangles.as_flattened().iter().all(|&corner| (corner as usize) < mesh.vertices.len())
}

/// The error is a key below the mesh, and its problem.
fn fill(mesh: &mut Mesh, read: &Triangles) -> Result<(), (String, String)> {
    let (soup, surfaces) = (&read.soup.0, &mut mesh.surfaces);
    if let Some(far) = read.vertices.as_flattened().iter().find(|part| part.abs() > Mesh::REACH) {
        let (path, fix) = (&mesh.source.path, "if it is not in metres, set its `unit`");
        return Err((
            ".file".into(),
            format!("leads to {path}, which has a vertex {:.0} m out, past 10 km; {fix}", far.abs()),
        ));
    }
    if !surfaces.triangle_materials.is_empty() {
        let problem = "is for `triangles`; with a `file`, give each of `materials` the `name` that it has there";
        return Err((".triangle_materials".into(), problem.into()));
    }
    let mut numbers = vec![0; soup.names.len()];
    for (number, (index, own)) in (1..=u8::MAX).zip(surfaces.materials.iter().enumerate()) {
        let place = soup.names.get_index_of(&own.name).ok_or_else(|| {
            let fix = sinew_model::suggest(&own.name, soup.names.iter().map(String::as_str));
            (format!(".materials.{index}.name"), format!("is {:?}, and the file has no such material; {fix}", own.name))
        })?;
        numbers[place] = number;
    }
    if !surfaces.materials.is_empty() {
        surfaces.triangle_materials =
            soup.materials.iter().map(|own| own.map_or(0, |own| numbers[own as usize])).collect();
    }
    (mesh.vertices, mesh.triangles) = (read.vertices.clone(), read.triangles.clone());
    Ok(())
}

impl Reader {
    fn read(
        &mut self,
        file: &MeshFile,
        inputs: &mut Inputs,
        warnings: &mut Vec<String>,
    ) -> Result<Rc<Triangles>, Error> {
        let key = format!("{file:?}");
        if let Some(known) = self.placed.get(&key) {
            return Ok(known.clone());
        }
        if !self.files.contains_key(&file.path) {
            self.files.insert(file.path.clone(), meshes::read(&file.path, inputs, warnings)?.into());
        }
        let soup = self.files[&file.path].clone();
        let mut space = Space { unit: file.unit.unwrap_or(soup.1.unit), ..soup.1 };
        if let Some(up) = file.up {
            (space.turn, space.is_mirrored) = (up.turn(), false);
        }
        let matrix = meshes::to_world(space);
        let vertices = soup.0.moved(matrix).into_iter().collect();
        let triangles = Triangles { vertices, triangles: soup.0.triangles.iter().copied().collect(), soup, matrix };
        Ok(self.placed.entry(key).or_insert(triangles.into()).clone())
    }

    fn split(&mut self, mesh: &Mesh, from_file: Option<&Triangles>) -> Result<&(Vec<Hull>, Vector), Unfit> {
        let known = self.split.iter().position(|known| known.0 == *mesh);
        if known.is_none() {
            let hulls = match from_file {
                Some(read) => {
                    let splitter = self.splitters.entry(mesh.source.path.clone()).or_default();
                    splitter.hulls(&read.soup.0.vertices, &mesh.triangles, read.matrix, Split::IfConcave)
                }
                None => Splitter::default().hulls(&mesh.vertices, &mesh.triangles, DMat3::IDENTITY, Split::IfConcave),
            };
            self.split.push((mesh.clone(), hulls?));
        }
        Ok(&self.split[known.unwrap_or(self.split.len() - 1)].1)
    }
}
