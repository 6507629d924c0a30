//! Primitives, with their skins and morph targets.

use std::collections::HashMap;
use std::ops::Range;

use glam::{DAffine3, DMat4, DVec3};
use sinew_model::{
    Attribute, Binding, BlendShape, Influence, Mesh, Model, Morph, Notes, Offset, ShapeTarget, Skin, Surface,
};

use super::accessor::{Data, Numbers, index_below};
use super::draco::Unpacked;
use super::schema::{self, Primitive, given};
use super::{DUAL_QUATERNION_SHARE, Read, Within, item, label, nodes};
use crate::gltf::MORPHS_OF;

/// The attributes of a primitive, whether or not they are compressed.
struct Vertices<'a> {
    data: &'a Data<'a>,
    primitive: &'a Primitive,
    unpacked: Option<Unpacked<'a>>,
    /// How many are read, of the so many that each accessor has.
    count: usize,
    stored: usize,
    /// Those that its faces use, if its accessors hold the vertices of other primitives too.
    only: Option<Vec<u32>>,
}

impl<'a> Vertices<'a> {
    /// With their positions, which have this accessor.
    fn new(data: &'a Data<'a>, primitive: &'a Primitive, accessor: usize, is_shared: bool) -> Read<(Self, Vec<DVec3>)> {
        let (unpacked, mut only) = (Unpacked::new(data, primitive, accessor)?, None);
        let has_faces = primitive.mode.is_none_or(|mode| mode >= Surface::TRIANGLES);
        if let Some(own) = given(primitive.indices).filter(|_| is_shared && has_faces && unpacked.is_none()) {
            let used = only.insert(indices(data, own, data.count(accessor)?).within(|| "indices".into())?);
            used.sort_unstable();
            used.dedup();
        }
        let positions = match unpacked.as_ref().and_then(|own| own.attribute(data, "POSITION", accessor, &[3])) {
            Some(numbers) => numbers.and_then(Numbers::finite),
            None => data.count(accessor).and_then(|count| data.read_exactly(accessor, &[3], count, only.as_deref())),
        };
        let positions = positions.within(|| "POSITION".into())?.vectors();
        let stored = if only.is_some() { data.count(accessor)? } else { positions.len() };
        Ok((Self { data, primitive, unpacked, count: positions.len(), stored, only }, positions))
    }

    /// Of the vertices that are read.
    fn indices(&self, accessor: usize) -> Read<Vec<u32>> {
        let mut indices = indices(self.data, accessor, self.stored)?;
        if let Some(only) = &self.only {
            indices.iter_mut().for_each(|index| *index = only.partition_point(|used| used < index) as u32);
        }
        Ok(indices)
    }

    /// They may be infinite or NaN, as an exporter leaves the weights of a vertex with none.
    fn read_any(&self, name: &str, accessor: usize, widths: &[usize]) -> Read<Numbers> {
        let unpacked = self.unpacked.as_ref().and_then(|own| own.attribute(self.data, name, accessor, widths));
        unpacked
            .unwrap_or_else(|| self.data.read_any(accessor, widths, self.stored, self.only.as_deref()))
            .within(|| name.into())
    }

    fn read(&self, name: &str, accessor: usize, widths: &[usize]) -> Read<Numbers> {
        self.read_any(name, accessor, widths)?.finite().within(|| format!("{name}: accessors[{accessor}]"))
    }
}

fn indices(data: &Data<'_>, accessor: usize, vertices: usize) -> Read<Vec<u32>> {
    let indices = data.read(accessor, &[1])?.values.into_iter();
    indices.map(|index| index_below(index, vertices, "vertices").map(|index| index as u32)).collect()
}

/// Adds the primitives of a node to `model`, and returns the range of its morphs. `earlier` has that of each node before it.
pub(super) fn add(
    model: &mut Model,
    data: &Data<'_>,
    bone: usize,
    earlier: &[Range<usize>],
    notes: &mut Notes,
) -> Read<Range<usize>> {
    let (document, first_morph) = (data.document, model.morphs.len());
    let node = &document.nodes[bone];
    let place = || nodes::label(&document.nodes, bone);
    let Some(index) = node.mesh else { return Ok(0..0) };
    let mesh = item(&document.meshes, "meshes", index).within(place)?;
    let name = [&node.name, &mesh.name].into_iter().flatten().find(|name| !name.is_empty());
    let name = name.cloned().unwrap_or_else(|| format!("node_{bone}"));
    let morphs = morphs(mesh, node.weights.as_ref().unwrap_or(&mesh.weights));
    let names = morphs.iter().map(|morph| morph.name.len()).chain(mesh.primitives.iter().map(|_| name.len()));
    names.map(|bytes| 16 + bytes / 8).try_for_each(|cost| data.budget.spend(cost)).within(place)?;
    let owner = mesh.extras["sinew"][MORPHS_OF].as_u64().and_then(|node| earlier.get(usize::try_from(node).ok()?));
    let morphs = owner.filter(|shared| shared.len() == morphs.len()).cloned().unwrap_or_else(|| {
        model.morphs.extend(morphs);
        first_morph..model.morphs.len()
    });

    let has_joints = |primitive: &Primitive| primitive.attributes.contains_key("JOINTS_0");
    let mut bindings = node.skin.map(|skin| bindings(data, skin)).transpose().within(place)?;
    bindings.take_if(|_| !mesh.primitives.iter().any(has_joints));
    let joint_count = bindings.as_ref().map_or(0, Vec::len);
    if let Some(bindings) = bindings.as_mut().filter(|_| !mesh.primitives.iter().all(has_joints)) {
        bindings.push(Binding { bone, inverse_bind: DAffine3::IDENTITY });
    }
    let mut users = HashMap::<usize, usize>::new();
    for &accessor in mesh.primitives.iter().filter_map(|primitive| primitive.attributes.get("POSITION")) {
        *users.entry(accessor).or_default() += 1;
    }
    for (number, primitive) in mesh.primitives.iter().enumerate() {
        let mut read = || -> Read<Option<Mesh>> {
            let Some(&accessor) = primitive.attributes.get("POSITION") else { return Ok(None) };
            let (vertices, positions) = Vertices::new(data, primitive, accessor, users[&accessor] > 1)?;
            let count = positions.len();
            data.budget.spend(3 * count)?;
            let surface = surface(&vertices)?;
            let normals = surface.attributes.iter().filter(|attribute| attribute.name == "NORMAL");
            let normals = normals.flat_map(|normals| normals.values.as_chunks().0).map(|v| v.map(f64::from).into());
            let skin = bindings.clone().map(|bindings| -> Read<Skin> {
                data.budget.spend(16 * bindings.len())?;
                let (influences, sums_in_file) = if has_joints(primitive) {
                    influences(&vertices, joint_count, &name, notes)?
                } else {
                    (vec![Influence::whole(joint_count); count], vec![0.0; count])
                };
                Ok(Skin { bindings, influences, dual_quaternion_shares: shares(&vertices)?, sums_in_file })
            });
            Ok((count > 0).then_some(Mesh {
                name: name.clone(),
                bone,
                positions,
                normals: normals.collect(),
                triangles: triangles(&surface),
                skin: skin.transpose()?,
                shapes: shapes(&vertices, morphs.clone())?,
                surface,
            }))
        };
        model.meshes.extend(read().within(|| format!("{}: primitives[{number}]", label("meshes", index, &mesh.name)))?);
    }
    Ok(morphs)
}

fn morphs(mesh: &schema::Mesh, weights: &[f64]) -> Vec<Morph> {
    let count = mesh.primitives.iter().map(|primitive| primitive.targets.len()).max().unwrap_or(0);
    let morph = |target: usize| {
        let mut extras = [&mesh.extras].into_iter().chain(mesh.primitives.first().map(|primitive| &primitive.extras));
        let name = extras.find_map(|extras| extras["targetNames"][target].as_str()).unwrap_or_default();
        Morph { name: name.to_owned(), rest: weights.get(target).copied().unwrap_or(0.0) }
    };
    (0..count).map(morph).collect()
}

fn bindings(data: &Data<'_>, index: usize) -> Read<Vec<Binding>> {
    let skin = item(&data.document.skins, "skins", index)?;
    let place = |key| move || format!("skins[{index}].{key}");
    let matrices = skin.inverse_bind_matrices.map(|accessor| data.read(accessor, &[16]));
    let matrices = matrices.transpose().within(place("inverseBindMatrices"))?;
    if let Some(count) = matrices.as_ref().map(|matrices| matrices.count()).filter(|&count| count < skin.joints.len()) {
        let joints = skin.joints.len();
        return Err(format!("skins[{index}] has {joints} joints and {count} inverseBindMatrices; export it again"));
    }
    let binding = |(joint, &bone): (usize, &usize)| {
        item(&data.document.nodes, "nodes", bone).within(place("joints"))?;
        let matrix = matrices.as_ref().map(|matrices| DMat4::from_cols_slice(&matrices.values[16 * joint..]));
        Ok(Binding { bone, inverse_bind: matrix.map_or(DAffine3::IDENTITY, DAffine3::from_mat4) })
    };
    skin.joints.iter().enumerate().map(binding).collect()
}

fn influences(
    vertices: &Vertices<'_>,
    joint_count: usize,
    name: &str,
    notes: &mut Notes,
) -> Read<(Vec<Vec<Influence>>, Vec<f64>)> {
    let (&Vertices { data, primitive, count, .. }, mut sets) = (vertices, Vec::new());
    while primitive.attributes.contains_key(&format!("JOINTS_{}", sets.len())) {
        let read = |kind: &str| {
            let key = format!("{kind}_{}", sets.len());
            let accessor = primitive.attributes.get(&key).ok_or(format!("{key} is missing; export the skin again"))?;
            data.budget.spend(count)?;
            vertices.read_any(&key, *accessor, &[4])
        };
        let set = (read("JOINTS")?.values, read("WEIGHTS")?.values);
        sets.push(set);
    }
    let vertex = |vertex: usize| {
        let joint = |set: usize, slot: usize| {
            let joint = index_below(sets[set].0[slot], joint_count, "joints in the skin");
            joint.within(|| format!("JOINTS_{set}: vertex {vertex}"))
        };
        let mut influences = Vec::new();
        for (set, (_, weights)) in sets.iter().enumerate() {
            for slot in (4 * vertex..4 * vertex + 4).filter(|&slot| weights[slot] != 0.0) {
                if !weights[slot].is_finite() {
                    notes.object(name, "skin weights that are not numbers were left out");
                    continue;
                }
                if weights[slot] < 0.0 {
                    notes.object(name, "negative skin weights were left out");
                }
                influences.push(Influence { binding: joint(set, slot)?, weight: weights[slot] });
            }
        }
        let sum = Influence::sum(&influences);
        let tidy = Influence::tidy(influences).map(Ok).unwrap_or_else(|| {
            notes.object(name, "vertices with no weight follow their first joint");
            joint(0, 4 * vertex).map(Influence::whole)
        });
        Ok((tidy?, sum))
    };
    (0..count).map(vertex).collect()
}

fn shares(vertices: &Vertices<'_>) -> Read<Vec<f64>> {
    let Some(&accessor) = vertices.primitive.attributes.get(DUAL_QUATERNION_SHARE) else { return Ok(Vec::new()) };
    let shares = vertices.read(DUAL_QUATERNION_SHARE, accessor, &[1])?;
    Ok(shares.values.into_iter().map(|share| share.clamp(0.0, 1.0)).collect())
}

fn shapes(vertices: &Vertices<'_>, morphs: Range<usize>) -> Read<Vec<BlendShape>> {
    let (&Vertices { data, primitive, stored, .. }, only) = (vertices, vertices.only.as_deref());
    data.budget.spend(16 * morphs.len())?;
    let shape = |(number, morph): (usize, usize)| {
        let target = primitive.targets.get(number);
        let read = |accessor: Option<isize>| {
            let numbers = given(accessor).map(|accessor| data.read_exactly(accessor, &[3], stored, only)).transpose();
            Ok::<_, String>(numbers.within(|| format!("targets[{number}]"))?.map_or_else(Vec::new, |n| n.vectors()))
        };
        let positions = read(target.and_then(|target| target.position))?;
        let normals = read(target.and_then(|target| target.normal))?;
        let offset = |vertex: usize| {
            let [position, normal] = [&positions, &normals].map(|list| list.get(vertex).copied().unwrap_or_default());
            ([position, normal] != [DVec3::ZERO; 2]).then_some(Offset { vertex: vertex as u32, position, normal })
        };
        let offsets = (0..positions.len().max(normals.len())).filter_map(offset).collect();
        Ok(BlendShape { morph, targets: vec![ShapeTarget { full_weight: 1.0, offsets }] })
    };
    morphs.enumerate().map(shape).collect()
}

fn surface(source: &Vertices<'_>) -> Read<Surface> {
    let (&Vertices { data, primitive, count, .. }, mut attributes) = (source, Vec::new());
    for (name, &accessor) in &primitive.attributes {
        let widths: &[usize] = match name.split('_').next() {
            Some("NORMAL") => &[3],
            Some("TANGENT") => &[4],
            Some("TEXCOORD") => &[2],
            Some("COLOR") => &[3, 4],
            _ => continue,
        };
        let numbers = source.read(name, accessor, widths)?;
        let values = numbers.values.iter().map(|&value| value as f32).collect();
        attributes.push(Attribute { name: name.clone(), width: numbers.width, values });
    }
    let vertices: Vec<u32> = (0..count as u32).collect();
    let plain = |accessor| source.indices(accessor);
    let indices = source.unpacked.as_ref().map(Unpacked::indices).or_else(|| given(primitive.indices).map(plain));
    let indices = indices.transpose().within(|| "indices".into())?.unwrap_or_else(|| vertices.clone());
    // Draco gives a list of triangles even for a strip.
    let mode = primitive.mode.filter(|_| source.unpacked.is_none()).unwrap_or(Surface::TRIANGLES);
    if mode > Surface::TRIANGLE_FAN {
        return Err(format!("mode {mode} is not one of glTF's; export the file again"));
    }
    let material = given(primitive.material);
    material.map(|material| item(&data.document.materials, "materials", material)).transpose()?;
    Ok(Surface { vertices, attributes, indices, mode, material, face_materials: Vec::new() })
}

fn triangles(Surface { indices, mode, .. }: &Surface) -> Vec<[u32; 3]> {
    let runs = indices.windows(3);
    match *mode {
        Surface::TRIANGLES => indices.as_chunks().0.to_vec(),
        Surface::TRIANGLE_STRIP => {
            runs.enumerate().map(|(at, run)| [run[0], run[1 + at % 2], run[2 - at % 2]]).collect()
        }
        Surface::TRIANGLE_FAN => runs.map(|run| [run[1], run[2], indices[0]]).collect(),
        _ => Vec::new(),
    }
}
