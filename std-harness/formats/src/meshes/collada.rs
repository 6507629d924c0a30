//! COLLADA's meshes, where its scene's nodes put them.
//!
//! `mesh-loader` has a reader too, but keeps only one use of each geometry, and panics on an index that is out of range.

use std::collections::HashMap;

use earcut::{Earcut, utils3d::project3d_to_2d};
use glam::{DAffine3, DMat4, DQuat, DVec3};
use roxmltree::Node;
use sinew_asset::math::{self, Quaternion, Vector};
use sinew_model::{Error, Space, Up, limits};

use super::{Soup, placed};
use crate::budget::Budget;
use crate::xml;

/// What passing over one child of a node is charged, in bytes of text.
const CHILD_COST: usize = 64;

/// The offset of the element at fault, and a sentence.
type Read<T> = Result<T, (usize, String)>;

fn fault<T>(node: Node<'_, '_>, problem: &str) -> Read<T> {
    Err((node.range().start, format!("<{}> {problem}; export the file again", node.tag_name().name())))
}

/// A node may be used many times over, so each reading of an element is charged.
fn spend(budget: &Budget, node: Node<'_, '_>, bytes: usize) -> Read<()> {
    budget.spend(bytes).map_err(|problem| (node.range().start, problem))
}

fn children<'a, 'i>(node: Node<'a, 'i>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children().filter(move |child| child.tag_name().name() == tag)
}

fn numbers<T: std::str::FromStr>(node: Node<'_, '_>) -> Read<Vec<T>> {
    let parsed = node.text().unwrap_or_default().split_ascii_whitespace().map(|word| word.parse().ok()).collect();
    Option::map_or_else(parsed, || fault(node, "holds something other than numbers with a point for decimals"), Ok)
}

fn fixed<const N: usize>(node: Node<'_, '_>) -> Read<[f64; N]> {
    numbers(node)?.try_into().or_else(|_| fault(node, &format!("does not hold {N} numbers")))
}

fn matrix(node: Node<'_, '_>) -> Read<DAffine3> {
    Ok(DAffine3::from_mat4(DMat4::from_cols_array(&fixed(node)?).transpose()))
}

fn whole(node: Node<'_, '_>, key: &str, default: usize) -> Read<usize> {
    let number = node.attribute(key).map_or(Some(default as u16), |text| text.trim().parse().ok());
    number.map_or_else(|| fault(node, &format!("has a wrong `{key}`")), |number| Ok(number.into()))
}

struct Reader<'a, 'i> {
    ids: HashMap<&'a str, Node<'a, 'i>>,
    soup: Soup,
    budget: Budget,
}

pub(super) fn read(file: &str, warnings: &mut Vec<String>) -> Result<(Soup, Space), Error> {
    let text = xml::read(file, limits::LONG_TEXT, warnings)?;
    let mended = xml::mend(file, &text)?;
    let document = xml::parse(file, &mended, "COLLADA", "a COLLADA file")?;
    let root = document.root_element();
    let ids = document.descendants().filter_map(|node| Some((node.attribute("id")?, node))).collect();
    let mut reader = Reader { ids, soup: Soup::default(), budget: Budget::for_bytes(text.len()) };
    let space = reader.scene(root).and_then(|()| space(root));
    space.map(|space| (reader.soup, space)).map_err(|(at, problem)| Error::new(file, problem).at(&text, Some(at)))
}

fn space(root: Node<'_, '_>) -> Read<Space> {
    let (mut space, setting) =
        (Space::default(), |tag| children(root, "asset").find_map(|asset| children(asset, tag).next()));
    if let Some((unit, metres)) = setting("unit").and_then(|unit| Some((unit, unit.attribute("meter")?))) {
        // Some exporters write this one number as their locale does.
        let metres =
            metres.trim().replace(',', ".").parse().ok().filter(|metres: &f64| metres.is_normal() && *metres > 0.0);
        space.unit = metres.map_or_else(|| fault(unit, "has no length in `meter`"), Ok)?;
    }
    space.turn = match setting("up_axis").and_then(|up| up.text()).map(|up| up.trim().to_ascii_uppercase()).as_deref() {
        Some("X_UP") => Up::X.turn(),
        Some("Z_UP") => Up::Z.turn(),
        _ => DQuat::IDENTITY,
    };
    Ok(space)
}

impl<'a, 'i> Reader<'a, 'i> {
    /// The element that an attribute leads to.
    fn follow(&self, node: Node<'a, 'i>, key: &str) -> Read<Node<'a, 'i>> {
        let id = node.attribute(key).and_then(|url| url.trim().strip_prefix('#'));
        id.and_then(|id| self.ids.get(id))
            .map_or_else(|| fault(node, &format!("has a `{key}` that is not in this file")), |found| Ok(*found))
    }

    /// A file with no scene gives each geometry as it is.
    fn scene(&mut self, root: Node<'a, 'i>) -> Read<()> {
        let chosen = children(root, "scene").flat_map(|scene| children(scene, "instance_visual_scene")).next();
        let first =
            || children(root, "library_visual_scenes").find_map(|library| children(library, "visual_scene").next());
        match chosen.map(|chosen| self.follow(chosen, "url")).transpose()?.or_else(first) {
            Some(scene) => self.node(scene, DAffine3::IDENTITY, 0),
            None => (children(root, "library_geometries").flat_map(|library| children(library, "geometry")))
                .try_for_each(|geometry| self.geometry(geometry, DAffine3::IDENTITY)),
        }
    }

    fn node(&mut self, node: Node<'a, 'i>, mut place: DAffine3, depth: usize) -> Read<()> {
        if depth > limits::NESTING.max {
            return fault(node, "is nested in itself, or too deeply");
        }
        for child in node.children().filter(Node::is_element) {
            let tag = child.tag_name().name();
            let is_read = matches!(tag, "matrix" | "translate" | "scale" | "rotate") || tag.starts_with("instance_");
            spend(&self.budget, child, if is_read { child.range().len().max(CHILD_COST) } else { CHILD_COST })?;
            match tag {
                "matrix" => place *= matrix(child)?,
                "translate" => place *= DAffine3::from_translation(fixed(child)?.into()),
                "scale" => place *= DAffine3::from_scale(fixed(child)?.into()),
                "rotate" => {
                    let [x, y, z, degrees] = fixed(child)?;
                    let turn = math::unit([x, y, z])
                        .map_or(Quaternion::IDENTITY, |axis| Quaternion::about(axis, degrees.to_radians()));
                    place *= DAffine3::from_quat(DQuat::from_array(turn.0));
                }
                "node" => self.node(child, place, depth + 1)?,
                "instance_node" => self.node(self.follow(child, "url")?, place, depth + 1)?,
                "instance_geometry" => self.geometry(self.follow(child, "url")?, place)?,
                "instance_controller" => self.controller(self.follow(child, "url")?, place)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// The geometry under a skin or a morph. A skin is where it was bound, whatever node holds it.
    fn controller(&mut self, mut node: Node<'a, 'i>, mut place: DAffine3) -> Read<()> {
        for _ in 0..limits::NESTING.max {
            spend(&self.budget, node, CHILD_COST * node.children().count())?;
            let Some(deformer) = children(node, "skin").chain(children(node, "morph")).next() else {
                return self.geometry(node, place);
            };
            if deformer.tag_name().name() == "skin" {
                spend(&self.budget, deformer, deformer.range().len())?;
                let bound = children(deformer, "bind_shape_matrix").next();
                place = bound.map_or(Ok(DAffine3::IDENTITY), matrix)?;
            }
            node = self.follow(deformer, "source")?;
        }
        fault(node, "is nested in itself, or too deeply")
    }

    /// The places of a `<vertices>`.
    fn positions(&self, vertices: Node<'a, 'i>) -> Read<Vec<Vector>> {
        let Some(input) = children(vertices, "input").find(|input| input.attribute("semantic") == Some("POSITION"))
        else {
            return fault(vertices, "has no positions");
        };
        let source = self.follow(input, "source")?;
        if source.parent() != vertices.parent() {
            spend(&self.budget, input, source.range().len())?;
        }
        let Some(array) = children(source, "float_array").next() else { return fault(source, "has no numbers") };
        let accessor = source.descendants().find(|node| node.tag_name().name() == "accessor").unwrap_or(source);
        let (values, stride) = (numbers::<f64>(array)?, whole(accessor, "stride", 3)?.max(3));
        let values = values.get(whole(accessor, "offset", 0)?..).unwrap_or_default();
        Ok(values.chunks(stride).filter_map(|chunk| chunk.first_chunk().copied()).collect())
    }

    fn geometry(&mut self, geometry: Node<'a, 'i>, place: DAffine3) -> Read<()> {
        let at = |problem: String| (geometry.range().start, problem);
        spend(&self.budget, geometry, geometry.range().len())?;
        for mesh in children(geometry, "mesh") {
            let Some(vertices) = children(mesh, "vertices").next() else { return fault(mesh, "has no <vertices>") };
            let (points, mut triangles) = (self.positions(vertices)?, Vec::new());
            for list in mesh.children().filter(Node::is_element) {
                let (own, material) = (list_triangles(list, &points, &self.budget)?, list.attribute("material"));
                triangles.extend(own.into_iter().map(|corners| (corners, material)));
            }
            self.soup.add(placed(place, &points), triangles).map_err(at)?;
        }
        Ok(())
    }
}

/// Those of one of a mesh's lists of faces. Anything else has none.
fn list_triangles(list: Node<'_, '_>, points: &[Vector], budget: &Budget) -> Read<Vec<[u32; 3]>> {
    let inputs = children(list, "input").map(|input| Ok((input.attribute("semantic"), whole(input, "offset", 0)?)));
    let inputs = inputs.collect::<Read<Vec<_>>>()?;
    let Some(&(_, offset)) = inputs.iter().find(|input| input.0 == Some("VERTEX")) else { return Ok(Vec::new()) };
    let (stride, mut triangles) = (1 + inputs.iter().map(|input| input.1).max().unwrap_or(0), Vec::new());
    let corners_of = |indices: Node<'_, '_>| {
        let corners = Vec::from_iter(numbers::<u32>(indices)?.into_iter().skip(offset).step_by(stride));
        if corners.iter().any(|&corner| corner as usize >= points.len()) {
            return fault(indices, "names a vertex that the mesh lacks");
        }
        Ok(corners)
    };
    let mut counted = Vec::new();
    for indices in list.descendants().filter(|node| node.tag_name().name() == "p") {
        let mut corners = corners_of(indices)?;
        match list.tag_name().name() {
            "triangles" => triangles.extend(corners.as_chunks().0),
            "tristrips" => triangles.extend(corners.windows(3).map(|run| [run[0], run[1], run[2]])),
            "trifans" => triangles.extend(corners.windows(2).skip(1).map(|pair| [corners[0], pair[0], pair[1]])),
            "polygons" => {
                // In a <ph>, the holes follow their outline.
                let later = indices.next_siblings().skip(1).take_while(|next| next.tag_name().name() != "p");
                let mut holes = Vec::new();
                for hole in later.filter(|next| next.tag_name().name() == "h") {
                    let ring = corners_of(hole)?;
                    // Each hole is joined to the rest by a search of it.
                    spend(budget, hole, corners.len())?;
                    if ring.len() >= 3 {
                        holes.push(corners.len() as u32);
                        corners.extend(ring);
                    }
                }
                cut(&corners, &holes, points, &mut triangles);
            }
            "polylist" => counted.extend(corners),
            _ => {}
        }
    }
    let mut rest = &counted[..];
    for count in children(list, "vcount").next().map_or(Ok(Vec::new()), numbers::<usize>)? {
        let Some(face) = rest.split_off(..count) else { return fault(list, "has fewer corners than it counts") };
        cut(face, &[], points, &mut triangles);
    }
    Ok(triangles)
}

/// `face` is an outline, and then a ring from each place in `holes` on.
fn cut(face: &[u32], holes: &[u32], points: &[Vector], triangles: &mut Vec<[u32; 3]>) {
    if let (&[a, b, c], []) = (face, holes) {
        return triangles.push([a, b, c]);
    }
    let (rings, mut flat, mut corners) =
        (Vec::from_iter(face.iter().map(|&corner| points[corner as usize])), Vec::new(), Vec::<u32>::new());
    let outline = holes.first().map_or(rings.len(), |&first| first as usize);
    if rings.iter().all(|&point| DVec3::from(point).is_finite()) && project3d_to_2d(&rings, outline, &mut flat) {
        Earcut::new().earcut(flat, holes, &mut corners);
    }
    triangles.extend(corners.as_chunks::<3>().0.iter().map(|triangle| triangle.map(|corner| face[corner as usize])));
}
