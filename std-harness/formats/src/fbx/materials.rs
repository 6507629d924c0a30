//! Materials and textures, in the terms of glTF. ufbx maps each program's own shader to a physical one.

use std::path::Path;

use indexmap::IndexSet;
use serde_json::{Value, json};
use sinew_model::{Image, ImageSource, Materials};
use ufbx::{MaterialMap, Scene, Texture, WrapMode};

use crate::gltf::{CLAMP_TO_EDGE, REPEAT};
use crate::inputs::{Inputs, folder_of};

/// The user's properties in which Sinew keeps what FBX has no place for. With the first, a colour multiplies its texture.
pub(super) const TINTS: &str = "sinew_tints";
pub(super) const ALPHA_CUTOFF: &str = "sinew_alpha_cutoff";
pub(super) const DOUBLE_SIDED: &str = "sinew_double_sided";

/// `None` if it has none.
pub(crate) fn materials(file: &str, scene: &Scene, inputs: &mut Inputs) -> Option<Materials> {
    let mut used = IndexSet::new();
    let materials = Vec::from_iter(scene.materials.iter().map(|own| material(own, &mut used)));
    let mut all = Materials { materials, ..Materials::default() };
    let mut files = IndexSet::new();
    for texture in used.into_iter().map(|index| &scene.textures[index]) {
        let (source, is_new) = files.insert_full(if texture.has_file {
            (true, texture.file_index)
        } else {
            (false, texture.element.typed_id)
        });
        all.images.extend(is_new.then(|| image(texture, folder_of(file), inputs)));
        let [s, t] =
            [texture.wrap_u, texture.wrap_v].map(|wrap| if wrap == WrapMode::Clamp { CLAMP_TO_EDGE } else { REPEAT });
        all.textures.push(json!({ "source": source, "sampler": all.samplers.len() }));
        all.samplers.push(json!({ "wrapS": s, "wrapT": t }));
    }
    (!all.materials.is_empty()).then_some(all)
}

/// `used` gathers the places of textures in the scene.
fn material(source: &ufbx::Material, used: &mut IndexSet<usize>) -> Value {
    let pbr = &source.pbr;
    let share = |value: f64| if value.is_nan() { 0.0 } else { value.clamp(0.0, 1.0) };
    let number = |map: &MaterialMap, otherwise: f64| if map.has_value { share(map.value_vec4.x) } else { otherwise };
    let property = |name: &str| source.element.props.find_prop(name).map(|own| share(own.value_vec4.x));
    // In FBX a texture takes the place of a colour, and in glTF it multiplies one.
    let colour = |map: &MaterialMap, factor: &MaterialMap, otherwise: f64| {
        let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
        match (file_texture(map), map.has_value) {
            (Some(_), has_value) if !has_value || property(TINTS).is_none() => [1.0; 3],
            (_, true) => [x, y, z].map(|part| share(part) * number(factor, 1.0)),
            (_, false) => [otherwise; 3],
        }
    };
    let [r, g, b] = colour(&pbr.base_color, &pbr.base_factor, 0.8);
    let alpha = number(&pbr.opacity, property("Opacity").unwrap_or(1.0));
    let mut metal = json!({
        "baseColorFactor": [r, g, b, alpha],
        "metallicFactor": number(&pbr.metalness, 0.0),
        "roughnessFactor": number(&pbr.roughness, 1.0),
    });
    let emissive = colour(&pbr.emission_color, &pbr.emission_factor, 0.0);
    let mut material = json!({ "name": &*source.element.name, "emissiveFactor": emissive });
    let [colours, alphas] = [&pbr.base_color, &source.fbx.transparency_color].map(file_texture);
    let has_alphas = colours.zip(alphas).is_some_and(|(one, other)| one.has_file && one.file_index == other.file_index);
    if let Some(cutoff) = property(ALPHA_CUTOFF) {
        (material["alphaMode"], material["alphaCutoff"]) = ("MASK".into(), cutoff.into());
    } else if alpha < 1.0 || has_alphas {
        material["alphaMode"] = "BLEND".into();
    }
    if property(DOUBLE_SIDED).is_some() {
        material["doubleSided"] = true.into();
    }
    if let Some(texture) = file_texture(&pbr.base_color) {
        metal["baseColorTexture"] = reference(texture, used);
    }
    let maps = [
        ("emissiveTexture", &pbr.emission_color),
        ("normalTexture", &pbr.normal_map),
        ("occlusionTexture", &pbr.ambient_occlusion),
    ];
    for (key, texture) in maps.into_iter().filter_map(|(key, map)| Some((key, file_texture(map)?))) {
        material[key] = reference(texture, used);
    }
    material["pbrMetallicRoughness"] = metal;
    material
}

/// Of layers or a shader's graph, the first that is a file.
fn file_texture(map: &MaterialMap) -> Option<&Texture> {
    map.texture.as_ref().filter(|_| map.texture_enabled)?.file_textures.first().map(|texture| &**texture)
}

fn reference(texture: &Texture, used: &mut IndexSet<usize>) -> Value {
    let mut reference = json!({ "index": used.insert_full(texture.element.typed_id as usize).0 });
    let ufbx::Transform { translation, scale, .. } = texture.uv_transform;
    if texture.has_uv_transform && (translation.x + translation.y + scale.x + scale.y).is_finite() {
        // V runs up in FBX and down in glTF.
        let transform =
            json!({ "offset": [translation.x, 1.0 - scale.y - translation.y], "scale": [scale.x, scale.y] });
        reference["extensions"] = json!({ "KHR_texture_transform": transform });
    }
    reference
}

/// Embedded, or else at its relative path, or else beside the model.
fn image(texture: &Texture, folder: &Path, inputs: &mut Inputs) -> Image {
    let paths = [&texture.relative_filename, &texture.absolute_filename].map(|path| path.replace('\\', "/"));
    let path = paths.iter().find(|path| !path.is_empty()).map_or("", String::as_str);
    let name = path.rsplit('/').next().unwrap_or_default();
    let source = if texture.content.is_empty() {
        match [path, name].map(|path| inputs.companion(&folder.join(path), folder)) {
            [Ok(Some(file)), _] | [_, Ok(Some(file))] => ImageSource::File(file),
            [Err(problem), _] => ImageSource::Missing(problem),
            _ => ImageSource::Missing(format!("{path} is missing; put it beside the model, or embed it")),
        }
    } else {
        ImageSource::Bytes(texture.content.to_vec())
    };
    Image { name: Some(name.to_owned()), source }
}
