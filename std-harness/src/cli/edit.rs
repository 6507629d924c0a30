//! `sinew weights` and `sinew mesh`.

use std::path::{Path, PathBuf};

use clap::{Subcommand, ValueEnum};
use sinew_tools::edit::{Editor, Report};

use super::console::warn;
use super::output;
use super::{RigArgs, Status, detail, model, overwrite};
use crate::{Error, Loaded};

#[derive(clap::Args)]
pub struct Files {
    /// A model in glTF, VRM, FBX, BVH or OBJ, or a rig that has one
    pub(super) file: String,
    /// The file to write ('-' for standard output)
    #[arg(short, long, value_name = "OUT")]
    pub(super) out: PathBuf,
    #[command(flatten)]
    model: model::ModelArgs,
}

#[derive(clap::Args)]
pub struct Meshes {
    #[command(flatten)]
    pub(super) files: Files,
    /// Only this mesh. It may be given again
    #[arg(long, value_name = "NAME")]
    mesh: Vec<String>,
    /// Bring in the meshes of another model file, and work on those
    #[arg(long, value_name = "FILE")]
    add: Option<String>,
    /// Whether a model of an unlikely size is taken to be in another unit.
    #[arg(skip)]
    guesses_unit: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Side {
    Left,
    Right,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Stance {
    /// Arms level
    T,
    /// Arms 45 degrees below level
    A,
}

#[derive(Subcommand)]
pub enum WeightTool {
    /// Make each vertex's weights sum to 1, and give a vertex with none those of its nearest neighbour
    #[command(alias = "normalize")]
    Normalise(Meshes),
    /// Drop weak weights
    Prune {
        #[command(flatten)]
        meshes: Meshes,
        /// The least weight that stays
        #[arg(long, value_name = "WEIGHT", default_value_t = 0.01)]
        below: f64,
        /// The most bones that a vertex keeps
        #[arg(long, value_name = "N", default_value_t = 4)]
        influences: usize,
    },
    /// Round weights to a step, and keep their sum at 1
    Round {
        #[command(flatten)]
        meshes: Meshes,
        /// It must go into 1 a whole number of times
        #[arg(long, value_name = "WEIGHT", default_value_t = 0.05)]
        step: f64,
    },
    /// Blend each vertex's weights with its neighbours'
    Smooth {
        #[command(flatten)]
        meshes: Meshes,
        /// How many times
        #[arg(long, value_name = "N", default_value_t = 1)]
        passes: u32,
        /// How far each time, from 0 to 1
        #[arg(long, value_name = "SHARE", default_value_t = 0.5)]
        strength: f64,
    },
    /// Copy one side's weights to the other
    Mirror {
        #[command(flatten)]
        meshes: Meshes,
        /// The figure's own side that stays
        #[arg(long, value_name = "SIDE", default_value = "left")]
        from: Side,
    },
    /// Hand the weight from a bone's parent to the bone evenly across their joint
    Ramp {
        #[command(flatten)]
        meshes: Meshes,
        /// The bone whose origin is the joint
        #[arg(long, value_name = "NAME")]
        bone: String,
        /// The length of the ramp [default: half of the parent's]
        #[arg(long, value_name = "METRES")]
        width: Option<f64>,
    },
    /// Give all the weight of one bone to another
    Give {
        #[command(flatten)]
        meshes: Meshes,
        /// The bone that is left with none
        #[arg(long, value_name = "NAME")]
        from: String,
        /// The bone that takes it
        #[arg(long, value_name = "NAME")]
        to: String,
    },
    /// Weight the meshes that have no skin, by heat diffusion from the bones
    Auto {
        #[command(flatten)]
        meshes: Meshes,
        /// Only this bone. It may be given again
        #[arg(long, value_name = "NAME")]
        bone: Vec<String>,
    },
    /// Weight the meshes that have no skin from the nearest points of those that have
    Wrap {
        #[command(flatten)]
        meshes: Meshes,
        /// Only from this skinned mesh. It may be given again
        #[arg(long, value_name = "MESH")]
        from: Vec<String>,
        /// The furthest that a vertex may be from them [default: a fifth of the figure's size]
        #[arg(long, value_name = "METRES")]
        within: Option<f64>,
    },
    /// Write the weights as a CSV table
    Export(Meshes),
    /// Read weights from a CSV table
    Import {
        #[command(flatten)]
        meshes: Meshes,
        /// As `export` writes it. A vertex that has no row keeps its weights
        #[arg(long, value_name = "CSV")]
        table: String,
    },
}

#[derive(Subcommand)]
pub enum MeshTool {
    /// Freeze transforms: move every scale, and the place and turn of meshes and armatures, into vertices and bones
    #[command(alias = "freeze")]
    ResetTransforms {
        #[command(flatten)]
        files: Files,
        /// Leave each node at its place
        #[arg(long)]
        keep_pivots: bool,
    },
    /// Remove faces of no area, and vertices that no face uses
    RemoveLoose(Meshes),
    /// Take triangles away, or make levels of detail, and keep weights, seams and blend shapes
    Reduce(detail::Reduce),
    /// Make four triangles of each and round the surface, with its weights, seams and blend shapes
    Subdivide {
        #[command(flatten)]
        meshes: Meshes,
        /// How many times
        #[arg(long, value_name = "N", default_value_t = 1)]
        steps: u32,
        /// A hard edge stays sharp if it bends by more than this
        #[arg(long, value_name = "DEGREES", default_value_t = 65.0)]
        crease: f64,
        /// Leave the surface where it is
        #[arg(long, conflicts_with = "crease")]
        flat: bool,
    },
    /// Bake a high mesh's normals into a map. OUT is the model that uses it, as .glb, or the map alone, as .png
    BakeNormals(detail::BakeNormals),
    /// Bind a humanoid again in the T-pose or the A-pose
    Rebind {
        #[command(flatten)]
        files: Files,
        /// The new bind pose
        #[arg(long, ignore_case = true, required_unless_present = "arm_drop", conflicts_with = "arm_drop")]
        pose: Option<Stance>,
        /// Or the angle of the arms below level
        #[arg(long, value_name = "DEGREES", allow_negative_numbers = true)]
        arm_drop: Option<f64>,
    },
    /// Add the clip by which `sinew check` tries the skin: each bone, each way, in turn
    RangeOfMotion(Files),
}

pub fn weights(tool: WeightTool) -> Result<Status, Error> {
    match tool {
        WeightTool::Normalise(meshes) => meshes.edit(Editor::normalise),
        WeightTool::Prune { meshes, below, influences } => meshes.edit(|editor| editor.prune(below, influences)),
        WeightTool::Round { meshes, step } => meshes.edit(|editor| editor.round(step)),
        WeightTool::Smooth { meshes, passes, strength } => meshes.edit(|editor| editor.smooth(passes, strength)),
        WeightTool::Mirror { meshes, from } => meshes.edit(|editor| editor.mirror(from == Side::Left)),
        WeightTool::Ramp { meshes, bone, width } => meshes.edit(|editor| editor.ramp(&bone, width)),
        WeightTool::Give { meshes, from, to } => meshes.edit(|editor| editor.give(&from, &to)),
        WeightTool::Auto { meshes, bone } => meshes.edit(|editor| editor.weigh_automatically(&bone)),
        WeightTool::Wrap { meshes, from, within } => meshes.edit(|editor| editor.wrap(&from, within)),
        WeightTool::Import { meshes, table } => {
            overwrite::check(&[&meshes.files.out], || [&table])?;
            meshes.change(&|editor| editor.read_table(&table))
        }
        WeightTool::Export(meshes) => {
            let out = meshes.check_out("csv")?;
            write(&out, meshes.open()?.table()?.as_bytes(), Vec::new())
        }
    }
}

pub fn mesh(tool: MeshTool) -> Result<Status, Error> {
    match tool {
        MeshTool::ResetTransforms { files, keep_pivots } => {
            whole(files).edit(|editor| editor.reset_transforms(keep_pivots))
        }
        MeshTool::RemoveLoose(meshes) => meshes.edit(Editor::remove_loose),
        MeshTool::Reduce(args) => detail::reduce(args),
        MeshTool::Subdivide { meshes, steps, crease, flat } => {
            meshes.edit(|editor| editor.subdivide(steps, (!flat).then_some(crease.to_radians())))
        }
        MeshTool::BakeNormals(args) => detail::bake_normals(args),
        MeshTool::Rebind { files, pose, arm_drop } => {
            let degrees = arm_drop.unwrap_or(if pose == Some(Stance::A) { 45.0 } else { 0.0 });
            whole(files).edit(|editor| editor.rebind(degrees.to_radians()))
        }
        MeshTool::RangeOfMotion(files) => whole(files).edit(Editor::add_range_of_motion),
    }
}

pub(super) fn whole(files: Files) -> Meshes {
    Meshes { files, mesh: Vec::new(), add: None, guesses_unit: false }
}

/// These meshes of a file that may state no unit.
pub(super) fn bare(files: Files, mesh: Vec<String>) -> Meshes {
    Meshes { guesses_unit: files.model.unit.is_none(), mesh, ..whole(files) }
}

impl Meshes {
    fn check_out(&self, wanted: &str) -> Result<PathBuf, Error> {
        let out = &self.files.out;
        if out.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case(wanted)) {
            return Err(Error::new(out.display().to_string(), format!("this tool writes .{wanted}; end the name so")));
        }
        Ok(out.clone())
    }

    fn open(self) -> Result<Editor, Error> {
        Ok(self.open_for(&[&self.files.out])?.0)
    }

    /// With the paths of all that it has read, which none of `outputs` may be.
    pub(super) fn open_for(&self, outputs: &[&Path]) -> Result<(Editor, Vec<PathBuf>), Error> {
        let Files { file, model, .. } = &self.files;
        let rig = RigArgs { file: file.clone(), model: model.clone(), wants_model: true, ..RigArgs::default() };
        let loaded = rig.load_for(None, false, outputs)?.0;
        let resized = if self.guesses_unit { super::ragdoll::in_likely_unit(&loaded)? } else { None };
        let (mut editor, mut inputs) = (Editor::new(resized.as_ref().unwrap_or(&loaded))?, loaded.input_paths());
        if let Some(file) = &self.add {
            let other = self.load_other(file, outputs)?;
            editor.add_meshes(&other)?;
            inputs.extend(other.input_paths());
        }
        self.mesh.iter().try_for_each(|name| editor.pick(name))?;
        Ok((editor, inputs))
    }

    /// Another model, as it is.
    pub(super) fn load_other(&self, file: &str, outputs: &[&Path]) -> Result<Loaded, Error> {
        let mut options = self.files.model.reach.options();
        options.wants_model = true;
        overwrite::check(outputs, || [file])?;
        let other = crate::load(file, &options)?;
        overwrite::check(outputs, || other.input_paths())?;
        other.warnings.iter().for_each(warn);
        Ok(other)
    }

    /// For an edit whose faults are about the model's own file.
    pub(super) fn edit(self, edit: impl Fn(&mut Editor) -> Report) -> Result<Status, Error> {
        let file = self.files.file.clone();
        self.change(&|editor| edit(editor).map_err(|problem| Error::new(&file, problem)))
    }

    fn change(self, edit: &dyn Fn(&mut Editor) -> Result<Vec<String>, Error>) -> Result<Status, Error> {
        let out = self.check_out("glb")?;
        output::check_not_terminal(&out)?;
        let mut editor = self.open()?;
        let lines = edit(&mut editor)?;
        let (bytes, warnings) = editor.into_glb()?;
        warnings.iter().for_each(warn);
        write(&out, &bytes, lines)
    }
}

fn write(out: &Path, bytes: &[u8], lines: Vec<String>) -> Result<Status, Error> {
    write_all(&[(out, bytes)], lines)
}

/// Writes the files, and the report with a line for each. None is in its place until all are whole.
pub(super) fn write_all(files: &[(&Path, &[u8])], mut lines: Vec<String>) -> Result<Status, Error> {
    let mut staged = Vec::new();
    for (path, bytes) in files {
        staged.push(output::stage(path, |out| out.write_all(bytes))?);
        lines.push(format!("{}: {} bytes", path.display(), bytes.len()));
    }
    output::report(&Vec::from_iter(files.iter().map(|file| file.0)), lines.join("\n"))?;
    staged.into_iter().try_for_each(output::Staged::commit).map(|()| Status::Success)
}
