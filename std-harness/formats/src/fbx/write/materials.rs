//! Materials as Phong's, which is what FBX has, with their images embedded.

use std::collections::HashMap;

use glam::DVec3;
use serde_json::Value;
use sinew_model::{Model, Notes};

use super::meshes::uv_set_name;
use super::record::{Record, Scene, choice, leaf, number, properties, property, triple};
use crate::fbx::materials::{ALPHA_CUTOFF, DOUBLE_SIDED, TINTS};
use crate::gltf::{CLAMP_TO_EDGE, image_file};

/// Each is written when it is first used.
pub(super) struct Materials<'a> {
    source: Option<&'a sinew_model::Materials>,
    materials: HashMap<Option<usize>, i64>,
    /// With the name of the file.
    videos: HashMap<usize, Result<(i64, String), String>>,
}

fn index(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}

fn numbers(list: &Value, otherwise: f64) -> DVec3 {
    [0, 1, 2].map(|k| list[k].as_f64().unwrap_or(otherwise)).into()
}

impl<'a> Materials<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self { source: model.materials.as_ref(), materials: HashMap::new(), videos: HashMap::new() }
    }

    /// `None` is a plain one.
    pub fn id(&mut self, material: Option<usize>, scene: &mut Scene, notes: &mut Notes) -> i64 {
        if let Some(&id) = self.materials.get(&material) {
            return id;
        }
        let given = material.zip(self.source).and_then(|(at, all)| all.materials.get(at)).unwrap_or(&Value::Null);
        let unnamed = material.map_or("default".to_owned(), |at| format!("material_{at}"));
        let name =
            given["name"].as_str().filter(|name| !name.is_empty()).unwrap_or(&unnamed).replace(char::is_control, "_");
        let id = scene.add(["Material", "Material", ""], &name, phong(given));
        let metal = &given["pbrMetallicRoughness"];
        let has_alpha = given["alphaMode"] == "BLEND" || given["alphaMode"] == "MASK";
        let slots = [
            ("DiffuseColor", &metal["baseColorTexture"]),
            ("EmissiveColor", &given["emissiveTexture"]),
            ("NormalMap", &given["normalTexture"]),
            ("TransparentColor", if has_alpha { &metal["baseColorTexture"] } else { &Value::Null }),
        ];
        for (slot, reference) in slots.into_iter().filter(|slot| !slot.1.is_null()) {
            match self.texture(reference, scene) {
                Ok(texture) => scene.connect_to_property(texture, id, slot),
                Err(problem) => notes.part("material", &name, format!("a texture was left out: {problem}")),
            }
            if reference["extensions"]["KHR_texture_transform"]["rotation"].as_f64().is_some_and(|turn| turn != 0.0) {
                notes.part("material", &name, "the rotation of a texture was left out; turn its UVs instead");
            }
        }
        if !metal["metallicRoughnessTexture"].is_null() || !given["occlusionTexture"].is_null() {
            notes.part("material", &name, "FBX has no place for textures of metal, roughness or occlusion");
        }
        if !metal["baseColorTexture"].is_null() && numbers(&metal["baseColorFactor"], 1.0) != DVec3::ONE {
            notes.part("material", &name, "its colour tints its texture, which most programs do not take from FBX");
        }
        if given["extensions"].as_object().is_some_and(|all| !all.is_empty()) {
            notes.part("material", &name, "FBX has no place for glTF's extensions, such as unlit or clear coat");
        }
        self.materials.insert(material, id);
        id
    }

    fn texture(&mut self, reference: &Value, scene: &mut Scene) -> Result<i64, String> {
        const BROKEN: &str = "it leads to no image; export the file again";
        let all = self.source.ok_or(BROKEN)?;
        let own = index(&reference["index"]).and_then(|at| all.textures.get(at)).ok_or(BROKEN)?;
        let place = index(&own["source"]).ok_or("it has no PNG or JPEG; save it as one")?;
        let video = self.videos.entry(place).or_insert_with(|| {
            let image = all.images.get(place).ok_or(BROKEN)?;
            let (kind, bytes) = image_file(image)?;
            // Programs unpack it under this name, so that holds no path.
            let stem = image.name.as_deref().unwrap_or("image").split('.').next().unwrap_or_default();
            let stem = stem.replace(|letter: char| !letter.is_alphanumeric(), "_");
            let file = format!("{stem}_{place}.{}", kind.rsplit(['/', '.']).next().unwrap_or_default());
            let path = property("Path", ["KString", "XRefUrl", ""], vec![file.as_str().into()]);
            let mut records = vec![leaf("Type", "Clip"), properties(vec![path]), leaf("UseMipMap", 0)];
            records.extend([leaf("Filename", &*file), leaf("RelativeFilename", &*file), leaf("Content", bytes)]);
            Ok((scene.add(["Video", "Video", "Clip"], &file, records), file))
        });
        let (video, file) = video.clone()?;
        let sampler = index(&own["sampler"]).and_then(|at| all.samplers.get(at)).unwrap_or(&Value::Null);
        let transform = &reference["extensions"]["KHR_texture_transform"];
        let (offset, scale) = (numbers(&transform["offset"], 0.0), numbers(&transform["scale"], 1.0));
        let set = index(&transform["texCoord"]).or(index(&reference["texCoord"])).unwrap_or(0);
        let list = vec![
            property("UVSet", ["KString", "", ""], vec![uv_set_name(set).into()]),
            property("UseMaterial", ["bool", "", ""], vec![1.into()]),
            choice("WrapModeU", (sampler["wrapS"] == CLAMP_TO_EDGE).into()),
            choice("WrapModeV", (sampler["wrapT"] == CLAMP_TO_EDGE).into()),
            triple("Translation", "Vector", offset.with_y(1.0 - scale.y - offset.y)),
            triple("Scaling", "Vector", scale),
        ];
        let records = vec![
            leaf("Type", "TextureVideoClip"),
            leaf("Version", 202),
            leaf("TextureName", format!("{file}\0\u{1}Texture")),
            properties(list),
            leaf("Media", format!("{file}\0\u{1}Video")),
            leaf("FileName", &*file),
            leaf("RelativeFilename", &*file),
        ];
        let texture = scene.add(["Texture", "Texture", ""], &file, records);
        scene.connect(video, texture);
        Ok(texture)
    }
}

/// Roughness and metal go where Blender puts them and looks for them.
fn phong(given: &Value) -> Vec<Record> {
    let metal = &given["pbrMetallicRoughness"];
    let is_blended = given["alphaMode"] == "BLEND";
    let opacity = metal["baseColorFactor"][3].as_f64().filter(|_| is_blended).unwrap_or(1.0);
    let shininess = (10.0 * (1.0 - metal["roughnessFactor"].as_f64().unwrap_or(1.0))).powi(2);
    let emission = numbers(&given["emissiveFactor"], 0.0);
    let strength = emission.max_element();
    let mut list = vec![
        triple("DiffuseColor", "Color", numbers(&metal["baseColorFactor"], 1.0)),
        number("DiffuseFactor", 1.0),
        triple("EmissiveColor", "Color", if strength > 0.0 { emission / strength } else { emission }),
        number("EmissiveFactor", strength),
        triple("AmbientColor", "Color", DVec3::ZERO),
        triple("TransparentColor", "Color", DVec3::ONE),
        number("TransparencyFactor", 1.0 - opacity),
        number("Opacity", opacity),
        triple("SpecularColor", "Color", DVec3::splat(0.2)),
        number("SpecularFactor", 0.25),
        number("Shininess", shininess),
        number("ShininessExponent", shininess),
        number("ReflectionFactor", metal["metallicFactor"].as_f64().unwrap_or(f64::from(!given.is_null()))),
    ];
    let cutoff = (given["alphaMode"] == "MASK").then(|| given["alphaCutoff"].as_f64().unwrap_or(0.5));
    let own =
        [(TINTS, Some(1.0)), (ALPHA_CUTOFF, cutoff), (DOUBLE_SIDED, (given["doubleSided"] == true).then_some(1.0))];
    list.extend(
        own.into_iter().filter_map(|(name, value)| Some(property(name, ["Number", "", "U"], vec![value?.into()]))),
    );
    vec![leaf("Version", 102), leaf("ShadingModel", "Phong"), leaf("MultiLayer", 0), properties(list)]
}
