//! A model as a GLB file, in metres and Y up. Its nodes keep their order, and any that glTF's rules call for follow them.

mod buffer;
mod clips;
mod materials;
mod meshes;
mod skins;

use std::collections::HashMap;

use serde_json::{Map, Value, json};
use sinew_model::{Bone, Local, Mesh, Model, Notes};

use super::{MORPHS_OF, container};
use buffer::Buffer;
pub(crate) use materials::image_file;
use skins::Skins;

/// `None` if the file would be too large for the format.
pub fn glb(model: &Model, notes: &mut Notes) -> Option<Vec<u8>> {
    let mut model = std::borrow::Cow::Borrowed(model);
    super::winding::exchange(&mut model);
    let model = &*model;
    let (mut buffer, mut skins) = (Buffer::default(), Skins::new(model));
    let mut nodes: Vec<Value> = model.bones.iter().map(node).collect();
    let (mut meshes, groups) = (Vec::new(), Vec::from_iter(model.meshes.chunk_by(|a, b| a.bone == b.bone)));
    let mut owners = HashMap::new();
    for group in &groups {
        let Mesh { bone, skin, shapes, .. } = &group[0];
        nodes[*bone]["mesh"] = meshes.len().into();
        let mut mesh = meshes::mesh(model, group, &mut buffer, notes);
        let owner = *owners.entry(Vec::from_iter(shapes.iter().map(|shape| shape.morph))).or_insert(*bone);
        if owner < *bone && !shapes.is_empty() {
            mesh["extras"]["sinew"] = json!({ MORPHS_OF: owner });
        }
        meshes.push(mesh);
        if let Some(skin) = skin {
            nodes[*bone]["skin"] = skins.add(&skin.bindings, &mut buffer).into();
        }
    }
    if groups.is_empty() {
        skins.add_whole_skeleton(model, &mut buffer);
    }
    let animations =
        model.clips.iter().map(|clip| clips::animation(model, clip, &groups, &mut buffer, notes)).collect();

    let (skins, bones) = skins.finish();
    nodes.extend(bones[nodes.len()..].iter().map(node));
    let mut children = vec![Vec::new(); bones.len()];
    let mut roots = Vec::new();
    for (index, bone) in bones.iter().enumerate() {
        bone.parent.map_or(&mut roots, |parent| &mut children[parent]).push(index);
    }
    for (node, children) in nodes.iter_mut().zip(children).filter(|(_, children)| !children.is_empty()) {
        node["children"] = children.into();
    }

    let mut document = Map::new();
    document.insert("asset".into(), json!({ "version": "2.0", "generator": "Sinew" }));
    document.insert("scene".into(), 0.into());
    if let Some(materials) = &model.materials {
        materials::add(materials, &mut document, &mut buffer, notes);
    }
    let Buffer { bytes, views, accessors, .. } = buffer;
    let buffers = Vec::from_iter((!bytes.is_empty()).then(|| json!({ "byteLength": bytes.len() })));
    let scenes = vec![json!({ "nodes": roots })];
    for (key, list) in [
        ("scenes", scenes),
        ("nodes", nodes),
        ("meshes", meshes),
        ("skins", skins),
        ("animations", animations),
        ("accessors", accessors),
        ("bufferViews", views),
        ("buffers", buffers),
    ] {
        put_list(&mut document, key, list);
    }
    if !model.humanoid.is_empty() {
        notes.file("a GLB holds none of VRM's own data, such as its humanoid map; keep the original too");
    }
    container::join(Value::Object(document).to_string().into_bytes(), bytes)
}

/// glTF forbids empty lists.
fn put_list(document: &mut Map<String, Value>, key: &str, list: Vec<Value>) {
    document.extend((!list.is_empty()).then(|| (key.to_owned(), list.into())));
}

fn node(Bone { name, rest, .. }: &Bone) -> Value {
    let mut node = json!({ "name": name });
    if rest.translation != Local::IDENTITY.translation {
        node["translation"] = json!(rest.translation.to_array());
    }
    if rest.rotation != Local::IDENTITY.rotation {
        node["rotation"] = json!(rest.rotation.to_array().map(|part| part.clamp(-1.0, 1.0)));
    }
    if rest.scale != Local::IDENTITY.scale {
        node["scale"] = json!(rest.scale.to_array());
    }
    node
}
