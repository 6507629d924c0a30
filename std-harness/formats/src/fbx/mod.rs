//! FBX, binary or text, through ufbx.
//!
//! ufbx turns pivots, pre-rotations and Euler orders into plain transforms. Where a joint does not inherit its parent's
//! scale in the usual way, it moves that scale to a helper node, so parent times child holds everywhere.

mod clips;
pub(crate) mod materials;
mod meshes;
mod outline;
mod surface;
mod write;

use glam::{DAffine3, DMat3, DQuat, DVec3};
use sinew_model::limits::{self, FBX_MEMORY_ALLOWED, FBX_MEMORY_PER_BYTE};
use sinew_model::{Bone, Error, Local, Model, Morph, Notes, Space};
use ufbx::{AllocatorOpts, CoordinateAxis, ErrorType, Scene};

use crate::budget::Budget;
use crate::how_to_set;
use crate::inputs::{Inputs, folder_of};
use outline::Outline;
pub(crate) use write::{skeleton, write};

/// The error is a message: the element, what is wrong with it, and the fix.
type Read<T> = Result<T, String>;

pub(crate) fn import(
    file: &str,
    bytes: &[u8],
    inputs: &mut Inputs,
    warnings: &mut Vec<String>,
) -> Result<Model, Error> {
    let (scene, mut notes) = (scene(file, bytes, inputs, warnings)?, Notes::default());
    let model = model(&scene, &Budget::for_bytes(bytes.len()), memory_for(bytes), &mut notes);
    warnings.extend(notes.into_warnings());
    let model = model.map_err(|message| Error::new(file, message))?;
    Ok(Model { materials: materials::materials(file, &scene, inputs), ..model })
}

pub(crate) fn memory_for(bytes: &[u8]) -> usize {
    bytes.len().saturating_mul(FBX_MEMORY_PER_BYTE).saturating_add(FBX_MEMORY_ALLOWED)
}

pub(crate) fn scene(
    file: &str,
    bytes: &[u8],
    inputs: &mut Inputs,
    warnings: &mut Vec<String>,
) -> Result<ufbx::SceneRoot, Error> {
    load(file, bytes, memory_for(bytes), warnings).inspect(|scene| add_companions(file, scene, inputs))
}

/// Programs look for each texture and cache by both of its paths, and then beside the model.
fn add_companions(file: &str, scene: &Scene, inputs: &mut Inputs) {
    let textures = scene.textures.iter().map(|texture| [&texture.relative_filename, &texture.absolute_filename]);
    let videos = scene.videos.iter().map(|video| [&video.relative_filename, &video.absolute_filename]);
    let caches = scene.cache_files.iter().map(|cache| [&cache.relative_filename, &cache.absolute_filename]);
    for path in textures.chain(videos).chain(caches).flatten().map(|path| path.replace('\\', "/")) {
        inputs.add(folder_of(file).join(path.rsplit('/').next().unwrap_or_default()));
        inputs.add(folder_of(file).join(path));
    }
}

fn allocator(memory_limit: usize) -> AllocatorOpts {
    AllocatorOpts { memory_limit, ..AllocatorOpts::default() }
}

fn load(file: &str, bytes: &[u8], memory: usize, warnings: &mut Vec<String>) -> Result<ufbx::SceneRoot, Error> {
    let text = (!outline::is_binary(bytes)).then(|| crate::text::decode(file, bytes, warnings)).transpose()?;
    let bytes = text.as_ref().map_or(bytes, String::as_bytes);
    let outline = text.as_ref().map(|text| Outline::of_text(file, text));
    // ufbx takes a text file that stops between two values as complete, and passes over values that it does not expect.
    if let Some(error) = outline.as_ref().and_then(|outline| outline.cut().or_else(|| outline.surplus())) {
        return Err(error);
    }
    let scene = ufbx::load_memory(bytes, options(memory)).map_err(|error| {
        if matches!(error.type_, ErrorType::NodeDepthLimit) {
            return Error::new(file, format!("the model {}", limits::BONE_DEPTH.problem()));
        }
        let outline = outline.unwrap_or_else(|| Outline::of_binary(file, bytes));
        let damage = || outline.damage(bytes_accepted(bytes, memory));
        outline.cut().or_else(|| outline.cycle()).or_else(damage).unwrap_or_else(|| Error::new(file, explain(&error)))
    })?;
    for warning in &scene.metadata.warnings {
        let element = scene.elements.get(warning.element_id as usize);
        let place = element.map_or_else(String::new, |element| format!("{}: ", label(element)));
        match warning.type_ {
            ufbx::WarningType::IndexClamped => {
                return Err(Error::new(file, format!("{place}an index is out of range; export the file again")));
            }
            // These are in parts that are not read, such as MotionBuilder's own settings.
            _ if element.is_some_and(|element| element.type_ == ufbx::ElementType::Unknown) => {}
            _ => warnings.push(format!("{place}{}", warning.description)),
        }
    }
    Ok(scene)
}

pub(crate) fn options<'a>(memory: usize) -> ufbx::LoadOpts<'a> {
    ufbx::LoadOpts {
        temp_allocator: allocator(memory),
        result_allocator: allocator(memory),
        file_format: ufbx::FileFormat::Fbx,
        node_depth_limit: limits::BONE_DEPTH.max as u32,
        index_error_handling: ufbx::IndexErrorHandling::Clamp,
        inherit_mode_handling: ufbx::InheritModeHandling::HelperNodes,
        ..ufbx::LoadOpts::default()
    }
}

/// How far ufbx gets through a file that it refuses.
fn bytes_accepted(bytes: &[u8], memory: usize) -> usize {
    let mut offset = 0;
    let mut note = |progress: &ufbx::Progress| {
        offset = progress.bytes_read as usize;
        ufbx::ProgressResult::Continue
    };
    let progress_cb = ufbx::ProgressCb::Mut(&mut note);
    drop(ufbx::load_memory(bytes, ufbx::LoadOpts { progress_cb, progress_interval_hint: 1, ..options(memory) }));
    offset
}

fn explain(error: &ufbx::Error) -> String {
    let problem = match error.type_ {
        ErrorType::TruncatedFile | ErrorType::Io => {
            "an FBX record runs past the end, so the file is cut short".to_owned()
        }
        ErrorType::MemoryLimit | ErrorType::OutOfMemory => "it claims far more data than it holds".to_owned(),
        ErrorType::Unknown => "this is not FBX, or it is damaged or cut short".to_owned(),
        _ => format!("this cannot be read as FBX: {} {}", error.description, error.info()).trim_end().to_owned(),
    };
    format!("{problem}; copy or export it again")
}

pub(crate) fn model(scene: &Scene, budget: &Budget, memory: usize, notes: &mut Notes) -> Read<Model> {
    let bones: Vec<Bone> = scene.nodes.iter().filter(|node| !node.is_root).map(|node| bone(node)).collect();
    let morph = |channel: &ufbx::Ref<ufbx::BlendChannel>| Morph {
        name: channel.element.name.to_string(),
        rest: channel.weight,
    };
    let morphs = scene.blend_channels.iter().map(morph).collect();
    let mut model = Model { bones, morphs, space: space(&scene.settings, notes), ..Model::default() };
    if !scene.nurbs_surfaces.is_empty() {
        notes.file("its NURBS surfaces were left out; convert them to polygons before you export");
    }
    if !scene.cache_deformers.is_empty() {
        notes.file("its geometry caches are not played; animate those meshes with bones or blend shapes");
    }
    for node in &scene.nodes {
        if let Some((mesh, bone)) = node.mesh.as_ref().zip(bone_index(node)) {
            let mesh = meshes::mesh(node, mesh, bone, budget, notes);
            model.meshes.extend(mesh.map_err(|problem| format!("mesh {:?}: {problem}", owner_name(node)))?);
        }
    }
    let size = model.size();
    for take in &scene.anim_stacks {
        let clip = clips::clip(scene, take, (&model, size), memory, budget)?;
        model.clips.push(clip);
    }
    Ok(model)
}

/// ufbx puts a root of its own before the nodes of the file.
fn bone_index(node: &ufbx::Node) -> Option<usize> {
    (node.element.typed_id as usize).checked_sub(1)
}

/// The name of a node, or of the one that a helper node serves.
pub(crate) fn owner_name(node: &ufbx::Node) -> &str {
    node.parent.as_ref().filter(|_| node.is_scale_helper).map_or(&node.element.name, |owner| &owner.element.name)
}

fn label(element: &ufbx::Element) -> String {
    let name = element.instances.first().map_or(&*element.name, |node| owner_name(node));
    format!("{} {name:?}", format!("{:?}", element.type_).to_lowercase())
}

fn bone(node: &ufbx::Node) -> Bone {
    let ufbx::Transform { translation, rotation, scale } = node.local_transform;
    Bone {
        name: format!("{}{}", owner_name(node), if node.is_scale_helper { "/scale" } else { "" }),
        parent: node.parent.as_deref().and_then(bone_index),
        rest: Local { translation: vector(translation), rotation: quaternion(rotation), scale: vector(scale) },
    }
}

pub(crate) fn space(settings: &ufbx::SceneSettings, notes: &mut Notes) -> Space {
    let direction = |axis: CoordinateAxis| match axis {
        CoordinateAxis::PositiveX => DVec3::X,
        CoordinateAxis::NegativeX => DVec3::NEG_X,
        CoordinateAxis::PositiveY => DVec3::Y,
        CoordinateAxis::NegativeY => DVec3::NEG_Y,
        CoordinateAxis::PositiveZ => DVec3::Z,
        CoordinateAxis::NegativeZ => DVec3::NEG_Z,
        CoordinateAxis::Unknown => DVec3::ZERO,
    };
    let axes = settings.axes;
    let mut to_world = DMat3::from_cols(direction(axes.right), direction(axes.up), direction(axes.front)).transpose();
    if to_world.determinant() == 0.0 {
        notes.file(format!("it states no axes, so Y is up; {}", how_to_set("up", "--up")));
        to_world = DMat3::IDENTITY;
    }
    let is_mirrored = to_world.determinant() < 0.0;
    to_world.x_axis *= to_world.determinant();
    let mut unit = settings.unit_meters;
    if !unit.is_normal() || unit < 0.0 {
        notes.file(format!("it states no usable unit, so it was read as cm; {}", how_to_set("unit", "--unit")));
        unit = 0.01;
    }
    Space { unit, turn: DQuat::from_mat3(&to_world), is_mirrored }
}

pub(crate) fn vector(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> DVec3 {
    DVec3::new(x, y, z)
}

fn quaternion(ufbx::Quat { x, y, z, w }: ufbx::Quat) -> DQuat {
    DQuat::from_xyzw(x, y, z, w).normalize()
}

pub(crate) fn matrix(m: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols_array(&[m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23])
}
