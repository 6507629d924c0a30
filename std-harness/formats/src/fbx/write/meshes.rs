//! The meshes of each node as one geometry, with its skin and its blend shapes. Each in-between is a channel of its own.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DAffine3, DVec3};
use indexmap::IndexSet;
use sinew_model::{BlendShape, Mesh, Model, Notes, Offset, Sheet};

use super::layout::Layout;
use super::materials::Materials;
use super::record::{Record, Scene, group, leaf, matrix, number, properties};

/// One target of a blend shape.
pub(super) struct ShapeChannel<'a> {
    pub id: i64,
    pub shape: &'a BlendShape,
    pub target: usize,
}

pub(super) fn add<'a>(
    layout: &'a Layout,
    nodes: &[i64],
    scene: &mut Scene,
    notes: &mut Notes,
) -> Vec<ShapeChannel<'a>> {
    let (Layout { model, links }, mut channels) = (layout, Vec::new());
    let (sheets, weighted, mut materials) = (model.sheets(), model.weighted_bones(), Materials::new(model));
    // A bone with no cluster has no bind pose in some programs, so the first skin names them all.
    let bones = || links.iter().enumerate().filter_map(|(bone, link)| Some((bone, (*link)?)));
    let mut idle = Vec::from_iter(bones().filter(|(bone, _)| !weighted.contains(bone)));
    for sheet in &sheets {
        let meshes = &model.meshes[sheet.meshes.clone()];
        if meshes.iter().any(|mesh| mesh.triangles.is_empty()) {
            notes.object(&sheet.name, "its points and lines are written as vertices that no face uses");
        }
        let mut used = IndexSet::new();
        let id = scene.add(["Geometry", "Geometry", "Mesh"], &sheet.name, geometry(sheet, meshes, &mut used));
        scene.connect(id, nodes[sheet.node]);
        for material in used {
            let material = materials.id(material, scene, notes);
            scene.connect(material, nodes[sheet.node]);
        }
        channels.extend(add_shapes(model, meshes, id, scene));
        if sheet.is_skinned() {
            let skin = scene.add(["Deformer", "Deformer", "Skin"], &sheet.name, skin(sheet, meshes, notes));
            scene.connect(skin, id);
            for (bone, cluster) in clusters(sheet, std::mem::take(&mut idle)) {
                let cluster = scene.add(["Deformer", "SubDeformer", "Cluster"], &model.bones[bone].name, cluster);
                scene.connect(cluster, skin);
                scene.connect(nodes[bone], cluster);
            }
        }
    }
    let skinned =
        Vec::from_iter(sheets.iter().filter(|sheet| sheet.is_skinned()).map(|sheet| (sheet.node, DAffine3::IDENTITY)));
    if !skinned.is_empty() {
        let pose =
            |(node, link): (usize, _)| group("PoseNode", vec![leaf("Node", nodes[node]), matrix("Matrix", link)]);
        let poses = Vec::from_iter(skinned.into_iter().chain(bones()).map(pose));
        let head = [leaf("Type", "BindPose"), leaf("Version", 100), leaf("NbPoseNodes", poses.len() as i32)];
        scene.add(["Pose", "Pose", "BindPose"], "BindPose", head.into_iter().chain(poses).collect());
    }
    channels
}

fn flat(points: impl IntoIterator<Item = DVec3>) -> Vec<f64> {
    points.into_iter().flat_map(|point| point.to_array()).collect()
}

/// `materials` gathers those that it uses, where `None` is a plain one.
fn geometry(sheet: &Sheet, meshes: &[Mesh], materials: &mut IndexSet<Option<usize>>) -> Vec<Record> {
    // The last corner of a polygon has its bits inverted.
    let corners = sheet.triangles.iter().flat_map(|&[a, b, c]| [a as i32, b as i32, !(c as i32)]);
    let mut records = vec![
        properties(Vec::new()),
        leaf("GeometryVersion", 124),
        leaf("Vertices", flat(sheet.positions.iter().copied())),
        leaf("PolygonVertexIndex", Vec::from_iter(corners)),
    ];
    if sheet.triangles.is_empty() {
        return records;
    }
    let mut layers: Vec<Vec<Record>> = Vec::new();
    let mut add = |kind: &'static str, name: &str, set: usize, [mapping, reference]: [&str; 2], data: Vec<Record>| {
        let head = [
            leaf("Version", 101),
            leaf("Name", name),
            leaf("MappingInformationType", mapping),
            leaf("ReferenceInformationType", reference),
        ];
        records.push(leaf(kind, set as i32).with(head.into_iter().chain(data).collect()));
        layers.resize_with(layers.len().max(set + 1), || vec![leaf("Version", 100)]);
        layers[set].push(group("LayerElement", vec![leaf("Type", kind), leaf("TypedIndex", set as i32)]));
    };
    let indexed = ["ByPolygonVertex", "IndexToDirect"];
    let own_places = || Vec::from_iter(0..3 * sheet.triangles.len() as i32);
    let face_normal = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a).normalize_or(DVec3::Y).to_array();
    if let Some(normals) = at_corners(meshes, "NORMAL", face_normal) {
        let normals = flat(normals.into_iter().map(|normal| DVec3::from(normal).normalize_or(DVec3::Y)));
        add("LayerElementNormal", "", 0, ["ByPolygonVertex", "Direct"], vec![leaf("Normals", normals)]);
    }
    let colour_sets = (0..).map_while(|set| at_corners(meshes, &format!("COLOR_{set}"), |_| [1.0; 4]));
    for (set, colours) in colour_sets.enumerate() {
        let data = vec![leaf("Colors", colours.concat()), leaf("ColorIndex", own_places())];
        add("LayerElementColor", &format!("colorSet{}", set + 1), set, indexed, data);
    }
    let uv_sets = (0..).map_while(|set| at_corners(meshes, &format!("TEXCOORD_{set}"), |_| [0.0; 2]));
    for (set, uvs) in uv_sets.enumerate() {
        // Programs find seams by where these places differ. V runs down in glTF and up in FBX.
        let (mut distinct, vertices) = (IndexSet::new(), sheet.triangles.iter().flatten());
        let places = uvs.iter().zip(vertices).map(|(uv, at)| distinct.insert_full((at, uv.map(f64::to_bits))).0 as i32);
        let places = Vec::from_iter(places);
        let values = distinct.into_iter().map(|(_, bits)| bits.map(f64::from_bits)).flat_map(|[u, v]| [u, 1.0 - v]);
        add(
            "LayerElementUV",
            &uv_set_name(set),
            set,
            indexed,
            vec![leaf("UV", Vec::from_iter(values)), leaf("UVIndex", places)],
        );
    }
    let of_faces = meshes.iter().flat_map(|mesh| {
        (0..mesh.triangles.len()).map(|face| mesh.surface.face_materials.get(face).copied().or(mesh.surface.material))
    });
    let places = Vec::from_iter(of_faces.map(|material| materials.insert_full(material).0 as i32));
    let (mapping, places) = if materials.len() > 1 { ("ByPolygon", places) } else { ("AllSame", vec![0]) };
    add("LayerElementMaterial", "", 0, [mapping, "IndexToDirect"], vec![leaf("Materials", places)]);
    records.extend((0..).zip(layers).map(|(set, layer): (i32, _)| leaf("Layer", set).with(layer)));
    records
}

pub(super) fn uv_set_name(set: usize) -> String {
    format!("map{}", set.saturating_add(1))
}

/// An attribute at each corner of each triangle, if any mesh has it. `otherwise` gives what a triangle lacks of it.
fn at_corners<const N: usize>(
    meshes: &[Mesh],
    name: &str,
    otherwise: impl Fn([DVec3; 3]) -> [f64; N],
) -> Option<Vec<[f64; N]>> {
    let (mut values, mut is_given) = (Vec::new(), false);
    for mesh in meshes {
        let attribute = mesh.surface.attributes.iter().find(|attribute| attribute.name == name);
        is_given |= attribute.is_some();
        for triangle in mesh.drawn_triangles() {
            let lacking = otherwise(mesh.corners(triangle));
            values.extend(triangle.map(|drawn| {
                let given = attribute.map_or(&[][..], |own| &own.values[drawn as usize * own.width..][..own.width]);
                std::array::from_fn(|k| given.get(k).map_or(lacking[k], |&value| value.into()))
            }));
        }
    }
    is_given.then_some(values)
}

fn skin(sheet: &Sheet, meshes: &[Mesh], notes: &mut Notes) -> Vec<Record> {
    let mut records = vec![leaf("Version", 101), leaf("Link_DeformAcuracy", 50.0)];
    let shares = Vec::from_iter(meshes.iter().flat_map(Mesh::dual_quaternion_shares));
    if shares.iter().all(|&share| share == 0.0) {
        records.push(leaf("SkinningType", "Linear"));
        return records;
    }
    notes.object(&sheet.name, "it is skinned by dual quaternions, which Unity, Blender and three.js import as linear");
    if shares.iter().all(|&share| share == 1.0) {
        records.push(leaf("SkinningType", "DualQuaternion"));
    } else {
        let vertices = Vec::from_iter(0..shares.len() as i32);
        records.extend([leaf("SkinningType", "Blend"), leaf("Indexes", vertices), leaf("BlendWeights", shares)]);
    }
    records
}

/// One for each bone of the sheet, and an empty one for each `idle` bone, which comes with its bind pose.
fn clusters(sheet: &Sheet, idle: Vec<(usize, DAffine3)>) -> Vec<(usize, Vec<Record>)> {
    let mut all: BTreeMap<usize, (DAffine3, Vec<i32>, Vec<f64>)> = BTreeMap::new();
    all.extend(idle.into_iter().map(|(bone, link)| (bone, (link.inverse(), Vec::new(), Vec::new()))));
    for (vertex, influences) in sheet.influences.iter().enumerate() {
        for bone in BTreeSet::from_iter(influences.iter().map(|used| sheet.bindings[used.binding].bone)) {
            let (_, vertices, weights) = all.entry(bone).or_insert_with(|| {
                let binding = sheet.bindings.iter().find(|binding| binding.bone == bone);
                (binding.map(|binding| binding.inverse_bind).unwrap_or_default(), Vec::new(), Vec::new())
            });
            vertices.push(vertex as i32);
            weights.push(sheet.weight(vertex, bone));
        }
    }
    let cluster = |(bone, (inverse_bind, vertices, weights)): (usize, (DAffine3, Vec<i32>, Vec<f64>))| {
        let mut records = vec![leaf("Version", 100)];
        if !vertices.is_empty() {
            records.extend([leaf("Indexes", vertices), leaf("Weights", weights)]);
        }
        records.extend([matrix("Transform", inverse_bind), matrix("TransformLink", inverse_bind.inverse())]);
        (bone, records)
    };
    all.into_iter().map(cluster).collect()
}

/// The meshes of a node have the same blend shapes.
fn add_shapes<'a>(model: &Model, meshes: &'a [Mesh], geometry: i64, scene: &mut Scene) -> Vec<ShapeChannel<'a>> {
    let mut channels = Vec::new();
    if meshes[0].shapes.is_empty() {
        return channels;
    }
    let deformer = scene.add(["Deformer", "Deformer", "BlendShape"], &meshes[0].name, vec![leaf("Version", 100)]);
    scene.connect(deformer, geometry);
    for (index, shape) in meshes[0].shapes.iter().enumerate() {
        let morph = &model.morphs[shape.morph];
        for (target, share) in shape.shares(morph.rest).into_iter().enumerate() {
            let (mut offsets, mut first) = (Vec::new(), 0);
            for mesh in meshes {
                let own = mesh.shapes.get(index).and_then(|shape| shape.targets.get(target));
                offsets.extend(
                    own.iter().flat_map(|own| &own.offsets).map(|at| Offset { vertex: first + at.vertex, ..*at }),
                );
                first += mesh.positions.len() as u32;
            }
            if offsets.is_empty() {
                offsets.push(Offset { vertex: 0, position: DVec3::ZERO, normal: DVec3::ZERO });
            }
            let (name, percent) = (shape.targets[target].name(&morph.name), 100.0 * share);
            let records = vec![
                leaf("Version", 100),
                properties(vec![number("DeformPercent", percent)]),
                leaf("DeformPercent", percent),
                leaf("FullWeights", vec![100.0_f64]),
            ];
            let id = scene.add(["Deformer", "SubDeformer", "BlendShapeChannel"], &name, records);
            let records = vec![
                leaf("Version", 100),
                leaf("Indexes", Vec::from_iter(offsets.iter().map(|offset| offset.vertex as i32))),
                leaf("Vertices", flat(offsets.iter().map(|offset| offset.position))),
                leaf("Normals", flat(offsets.iter().map(|offset| offset.normal))),
            ];
            let own = scene.add(["Geometry", "Geometry", "Shape"], &name, records);
            scene.connect(id, deformer);
            scene.connect(own, id);
            channels.push(ShapeChannel { id, shape, target });
        }
    }
    channels
}
