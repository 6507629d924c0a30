//! The tools of `sinew mesh` that may write more than one file: `reduce` and `bake-normals`.

use std::path::{Path, PathBuf};

use sinew_tools::edit::MapOptions;

use super::console::warn;
use super::edit::{Meshes, write_all};
use super::{Status, output};
use crate::Error;

#[derive(clap::Args)]
pub struct Reduce {
    #[command(flatten)]
    meshes: Meshes,
    /// The most that are left, in all. If OUT ends in .toml, each count makes a level of detail, as in 5000,1500
    #[arg(long, value_name = "N", required = true, value_delimiter = ',')]
    triangles: Vec<usize>,
}

#[derive(clap::Args)]
pub struct BakeNormals {
    #[command(flatten)]
    meshes: Meshes,
    /// The detailed model, in the same place and pose
    #[arg(long, value_name = "FILE")]
    high: String,
    /// The side of the map, up to 8192
    #[arg(long, value_name = "TEXELS", default_value_t = 1024)]
    size: usize,
    /// How far each island's edge is carried outward
    #[arg(long, value_name = "TEXELS", default_value_t = 16)]
    padding: u32,
    /// The furthest that the two surfaces are apart [default: a fiftieth of the model's size]
    #[arg(long, value_name = "METRES")]
    within: Option<f64>,
    /// The set of UVs, from 0
    #[arg(long, value_name = "N", default_value_t = 0)]
    uv: u32,
    /// For a .png: green points down the image, as DirectX and Unreal have it
    #[arg(long)]
    green_down: bool,
}

fn ends_in(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// The file beside `path` whose name has this ending in place of its extension.
fn beside(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(ending);
    path.with_file_name(name)
}

pub fn reduce(Reduce { meshes, triangles }: Reduce) -> Result<Status, Error> {
    let (file, out) = (meshes.files.file.clone(), meshes.files.out.clone());
    if !ends_in(&out, "toml") {
        let [most] = triangles[..] else {
            let problem = "several counts of triangles make levels of detail, which a rig file lists; end the name in .toml, \
                           or give one count, with no commas";
            return Err(Error::new(out.display().to_string(), problem));
        };
        return meshes.edit(|editor| editor.reduce(most));
    }
    let glb = beside(&out, "_levels.glb");
    let mut editor = meshes.open_for(&[&out, &glb])?.0;
    let name = glb.file_name().unwrap_or_default().to_string_lossy();
    let (lines, rig) = editor.add_levels(&triangles, &name).map_err(|problem| Error::new(&file, problem))?;
    let (model, warnings) = editor.into_glb()?;
    warnings.iter().for_each(warn);
    write_all(&[(&glb, &model), (&out, rig.as_bytes())], lines)
}

pub fn bake_normals(args: BakeNormals) -> Result<Status, Error> {
    let BakeNormals { meshes, high, size, padding, within, uv, green_down } = args;
    let (file, out) = (meshes.files.file.clone(), meshes.files.out.clone());
    let (is_image, refuse) = (ends_in(&out, "png"), |problem| Err(Error::new(out.display().to_string(), problem)));
    if !is_image && !ends_in(&out, "glb") && out.extension().is_some() {
        return refuse("this tool writes the model as .glb, or its map alone as .png; end the name so");
    } else if green_down && !is_image {
        return refuse("green points up in glTF; leave out --green-down, or end the name in .png");
    }
    output::check_not_terminal(&out)?;
    let (mut editor, mut inputs) = meshes.open_for(&[&out])?;
    let high = meshes.load_other(&high, &[&out])?;
    inputs.extend(high.input_paths());
    let options = MapOptions { size, padding, reach: within, uv_set: uv, is_green_down: green_down };
    let baked = editor.bake_normals(&high.sources()?.model, &options);
    let (lines, maps) = baked.map_err(|problem| Error::new(&file, problem))?;
    if !is_image {
        let (model, warnings) = editor.into_glb()?;
        warnings.iter().for_each(warn);
        return write_all(&[(&out, &model)], lines);
    }
    editor.into_warnings().iter().for_each(warn);
    let later = (2..=maps.len()).map(|number| beside(&out, &format!("_{number}.png")));
    let paths = Vec::from_iter([out.clone()].into_iter().chain(later));
    let paths = Vec::from_iter(paths.iter().map(PathBuf::as_path));
    super::overwrite::check(&paths, || inputs)?;
    write_all(&Vec::from_iter(paths.into_iter().zip(maps.iter().map(Vec::as_slice))), lines)
}
