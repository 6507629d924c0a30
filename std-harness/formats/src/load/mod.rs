//! From the name of a file to a compiled rig.

mod appearance;
mod loaded;
mod model;
mod options;
mod revision_1;
mod solids;
mod sounds;
mod source;
mod variants;
mod world;

use std::collections::HashSet;
use std::path::Path;

use sinew_asset::{Asset, Origin};
use sinew_core::RigImage;
use sinew_model::Error;

use crate::inputs::{Inputs, folder_of};
use crate::shows;
pub use loaded::{Imported, Loaded};
pub use model::ModelOptions;
pub use options::{Ground, LoadOptions, Pin};
pub use sounds::ShowSound;
pub use source::{Source, bundled_text};
use world::Host;

/// Reads and compiles `file`: a `.toml`, `.json`, `.urdf`, `.prefab`, `.unity` or `.rig` file; a model in glTF,
/// VRM, FBX or BVH; a level in OBJ, STL or COLLADA; or a bundled rig such as `demo:humanoid`.
pub fn load(file: impl AsRef<Path>, options: &LoadOptions) -> Result<Loaded, Error> {
    Source::read(as_text(file.as_ref())?)?.load(options)
}

/// Paths are written into rig files and messages, so they must be text.
fn as_text(path: &Path) -> Result<&str, Error> {
    path.to_str().ok_or_else(|| Error::new(path.to_string_lossy(), "this path is not valid Unicode; rename the file"))
}

fn editable_text<'a>(file: &str, image: &'a RigImage) -> Result<&'a str, Error> {
    std::str::from_utf8(image.rig().source()).ok().filter(|text| !text.is_empty()).ok_or_else(|| {
        Error::new(file, "this rig was compiled without its editable text; use the file that it was made from")
    })
}

/// The asset that `text`, which a compiled rig carries, stands for.
fn stored_asset<'a>(name: &'a str, text: &'a str, image: &RigImage) -> Result<(Asset, Origin<'a>), Error> {
    let (mut asset, origin) = sinew_asset::parse(name, text, sinew_asset::Syntax::Toml)?;
    asset.restore_triangles(image.rig());
    Ok((asset, origin))
}

/// `host` is the world of which the rig is a kind.
fn compile(
    file: &str,
    (mut asset, mut origin): (Asset, Origin<'_>),
    options: &LoadOptions,
    host: Option<&Host<'_>>,
    inputs: &mut Inputs,
    warnings: &mut Vec<String>,
) -> Result<Loaded, Error> {
    // An importer gives its own advice, in the words of its format.
    let advised: HashSet<String> =
        if origin.is_imported() { asset.doubts(&origin).into_iter().collect() } else { HashSet::new() };
    // Friction comes before the overrides, which may change it.
    let has_floor = options.ground.is_some() || !options.levels.is_empty();
    if has_floor {
        asset.grip_if_unset();
    }
    let first_level = asset.bodies.len();
    for level in &options.levels {
        let (path, whole) = (as_text(level)?, std::path::absolute(level));
        let whole = whole.ok().filter(|whole| whole.is_file());
        let whole = whole.ok_or_else(|| Error::new(path, "--level finds no such file; check the path"))?;
        asset.add_level(as_text(&whole)?.to_owned());
    }
    for setting in &options.set {
        origin.set(&mut asset, setting, format!("--set {setting}"))?;
    }
    if let Some(host) = host {
        host.admit(&mut asset, &mut origin)?;
    }
    if let Some(rate) = options.rate {
        origin.set(&mut asset, &format!("rate={rate:?}"), format!("--rate {rate}"))?;
    }
    if let Some(substeps) = options.substeps {
        origin.set(&mut asset, &format!("substeps={substeps}"), format!("--substeps {substeps}"))?;
    }
    for show in &options.servo_shows {
        inputs.add(show);
        for clip in shows::import(as_text(show)?, &asset, &shows::Hints::default(), warnings)? {
            match asset.rigging.clips.iter_mut().find(|other| other.name == clip.name) {
                Some(other) => *other = clip,
                None => asset.rigging.clips.push(clip),
            }
        }
    }
    options.model.apply(file, &mut asset, &mut origin)?;
    match &options.pin {
        Some(Pin::Roots) if !asset.pin_roots() => {
            warnings.push("--pin found no root that is free to move; to pin another body, use --pin=BODY".into());
        }
        Some(Pin::Body(name)) => asset.pin(name).map_err(|fix| origin.option_error(&format!("--pin={name}"), &fix))?,
        _ => {}
    }
    let has_files = asset.change_mesh_paths(|source| source.under(folder_of(file)));
    asset.change_sound_paths(|source| source.under(folder_of(file)));
    let mut file_warnings = Vec::new();
    solids::read(&mut asset, first_level, &origin, inputs, &mut file_warnings)?;
    if has_floor && first_level > 0 && asset.shape_if_bare(first_level) {
        warnings.push("no body has a shape to touch the ground with, so each got a box fitted to its inertia".into());
    }
    // The height comes after the overrides, since they may move bodies.
    let is_ground_given = options.set.iter().any(|setting| setting.trim_start().starts_with("ground_height"));
    match &options.ground {
        Some(Ground::Underfoot) => asset.ground_height = Some(asset.height_underfoot()),
        Some(Ground::At(height)) => {
            origin.set(&mut asset, &format!("ground_height={height}"), format!("--ground={height}"))?;
        }
        None if !options.levels.is_empty() && !is_ground_given => asset.lower_ground_under(first_level),
        None => {}
    }
    warnings.extend(asset.doubts(&origin).into_iter().filter(|doubt| !advised.contains(doubt)));
    file_warnings.extend(world::load_kinds(file, &mut asset, &origin, inputs)?);
    let world = (has_files || !asset.kinds.is_empty()).then(|| asset.clone().into());
    let mut loaded = match asset.model.clone() {
        Some(source) => model::compile(file, asset, &source, &origin, inputs)?,
        None => Loaded::new(file, asset.compile(None).map_err(|refusal| origin.explain(&asset, &refusal))?),
    };
    loaded.warnings.extend(file_warnings);
    Ok(Loaded { world, ..loaded })
}
