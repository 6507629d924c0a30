//! The command line: its grammar and its exit status. Each command has a module.

mod bake;
mod board;
mod check;
mod completions;
mod console;
mod convert;
mod demo;
mod detail;
mod diff;
mod draft;
mod edit;
mod info;
mod levels;
mod live;
mod model;
mod output;
mod overwrite;
mod pose;
mod progress;
mod ragdoll;
#[cfg(test)]
mod reference;
mod rigging;
mod run;
mod sensed;
mod show;
mod skeleton;
mod standards;
mod stepper;
mod studio;
mod table;
mod verify;
mod view;
mod wire;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use sinew_core::ClipId;
use sinew_core::trace::Recording;
use sinew_formats::{Format, ModelOutput, is_model_file};

use crate::{Error, Ground, LoadOptions, Loaded, Pin};

/// Jointed characters and mechanisms in fixed point: the same bits on every machine.
#[derive(Parser)]
#[command(name = "sinew", version)]
#[command(after_help = "Exit status: 0 success; 1 a finding, such as a mismatch; 2 bad input or usage.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run a bundled rig, record it and verify the recording
    Demo(demo::Args),
    /// Simulate a rig
    Run(run::Args),
    /// Write a page that shows a file or a recording, or two recordings overlaid
    View(view::Args),
    /// Serve an editor in which a rig is tuned, posed and performed, in a browser
    Studio(studio::Args),
    /// Replay recordings and compare every tick
    Verify(verify::Args),
    /// Name the first tick, body or joint, and field where two recordings differ
    Diff(diff::Args),
    /// Show what a rig or a recording holds, and the memory it needs
    Info(info::Args),
    /// Write a rig as editable .toml or compiled .rig, its model as .glb, .fbx or .bvh, or its bodies as a Unity .prefab
    Convert(convert::Args),
    /// Talk to a board, or run a mock one
    #[command(subcommand)]
    Board(board::Command),
    /// Give each joint of a robot or a model a slider and a servo, and print the wiring
    Wire(wire::Args),
    /// Add a show to a rig: from a voice, from a recorded performance, or from another program
    #[command(subcommand)]
    Show(show::Command),
    /// Deform a model into one pose, and write its meshes and joints
    Pose(pose::Args),
    /// Find faults in a mesh, a skeleton, a skin, a rig and its animation
    Check(check::Args),
    /// Edit, transfer, export or import skin weights, and write GLB
    #[command(subcommand)]
    Weights(edit::WeightTool),
    /// Clean up or reduce a mesh, or change its bind pose, and write GLB
    #[command(subcommand)]
    Mesh(edit::MeshTool),
    /// Fit a skeleton to a mesh, or rename, add, remove, reparent, mirror or orient bones, and write GLB
    #[command(subcommand)]
    Skeleton(skeleton::Tool),
    /// Fit an active ragdoll to a skinned model, and write it as a rig file
    Ragdoll(ragdoll::Args),
    /// Turn controls, IK, expressions and physics into plain bone keys, as GLB, FBX or BVH
    Bake(bake::Args),
    /// Print the JSON Schema of a rig file, with which an editor completes and checks TOML and JSON
    Schema,
    /// Print a script that makes a shell complete these commands and their options
    Completions(completions::Args),
}

/// How a command ended. Each is also an exit status, and a later one outranks an earlier one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success = 0,
    Finding = 1,
    BadInput = 2,
}

/// A rig, and what to change in it.
#[derive(clap::Args, Default)]
struct RigArgs {
    /// A rig in .toml or .json, a compiled .rig, a .urdf, a Unity .prefab or .unity, a model in glTF, VRM, FBX or BVH,
    /// a level in .obj, .stl or .dae, or demo:humanoid, demo:head, demo:skull or demo:glove
    file: String,
    /// Ticks per second [default: the rig's, else 60]
    #[arg(long, value_name = "HZ", allow_negative_numbers = true)]
    rate: Option<f64>,
    /// Solver steps per tick [default: the rig's, else 4]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    substeps: Option<u32>,
    /// Override one value of the rig by its dotted path, as in 'joints.*.drives.slerp.spring=40000'
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Leave the root link of a URDF free, instead of fixed to the world
    #[arg(long)]
    floating: bool,
    /// Put a ground plane just under the rig, or at this height
    #[arg(long, value_name = "HEIGHT", require_equals = true)]
    ground: Option<Option<String>>,
    /// Add every mesh of a glTF, FBX, OBJ, STL or COLLADA file as fixed scenery
    #[arg(long, value_name = "FILE")]
    level: Vec<PathBuf>,
    /// Hold the root still, or this body
    #[arg(long, value_name = "BODY", require_equals = true)]
    pin: Option<Option<String>>,
    /// Add the shows of an export of Bottango or Blender Servo Animation, or of a CSV, as clips
    #[arg(long, value_name = "FILE")]
    servo_show: Vec<String>,
    #[command(flatten)]
    model: model::ModelArgs,
    /// An OBJ is a model and not scenery, whatever is to be written.
    #[arg(skip)]
    wants_model: bool,
}

impl RigArgs {
    fn options(&self) -> LoadOptions {
        let mut options = self.model.reach.options();
        options.rate = self.rate;
        options.substeps = self.substeps;
        options.set = self.set.clone();
        options.floating = self.floating;
        options.ground = self.ground.clone().map(|height| height.map_or(Ground::Underfoot, Ground::At));
        options.levels = self.level.clone();
        options.pin = self.pin.clone().map(|body| body.map_or(Pin::Roots, Pin::Body));
        options.model = self.model.options();
        options.servo_shows = self.servo_show.iter().map(PathBuf::from).collect();
        options
    }

    /// Loads the rig and prints its warnings.
    fn load(&self) -> Result<Loaded, Error> {
        self.load_for(None, false, &[]).map(|loaded| loaded.0)
    }

    /// The same, with the clip that `clip` names: a name, an index or a file. No output may be an input.
    /// `is_to_be_varied` says that the command changes the rig even if no clip is named.
    fn load_for(
        &self,
        clip: Option<&str>,
        is_to_be_varied: bool,
        outputs: &[&Path],
    ) -> Result<(Loaded, Option<ClipId>), Error> {
        // What can be told without a long load is told first.
        overwrite::check(outputs, || [&self.file])?;
        let clip_file = clip.filter(|&clip| is_model_file(clip) && Path::new(clip).is_file());
        let mut options = self.options();
        options.is_to_be_varied = is_to_be_varied || clip.is_some();
        options.wants_model = self.wants_model || outputs.iter().any(|out| ModelOutput::of(out).is_some());
        options.model.clip_files.extend(clip_file.map(PathBuf::from));
        let loaded = crate::load(&self.file, &options)?;
        overwrite::check(outputs, || loaded.input_paths())?;
        loaded.warnings.iter().for_each(console::warn);
        loaded.recompiled_from.into_iter().for_each(|old| convert::note_if_upgraded(old, &loaded));
        let clip = match clip_file {
            Some(_) => loaded.last_file_clip(),
            None => clip.map(|name| loaded.find_clip(name)).transpose()?,
        };
        Ok((loaded, clip))
    }
}

/// By its name, or by its first bytes if the name is not that of a rig file or a model.
fn is_recording(path: &Path) -> bool {
    let has_magic = || {
        let mut start = [0; Recording::MAGIC.len()];
        File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == Recording::MAGIC
    };
    let is_unnamed = Format::of(path).is_none_or(|format| format == Format::Compiled);
    path.extension().is_some_and(|extension| extension == "trace") || is_unnamed && path.is_file() && has_magic()
}

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Demo(args) => demo::main(&args),
        Command::Run(args) => run::main(&args),
        Command::View(args) => view::main(args),
        Command::Studio(args) => studio::main(args),
        Command::Verify(args) => verify::main(&args),
        Command::Diff(args) => diff::main(&args),
        Command::Info(args) => info::main(&args),
        Command::Convert(args) => convert::main(&args),
        Command::Board(command) => board::main(&command),
        Command::Wire(args) => wire::main(&args),
        Command::Show(command) => show::main(&command),
        Command::Pose(args) => pose::main(args),
        Command::Check(args) => check::main(&args),
        Command::Weights(tool) => edit::weights(tool),
        Command::Mesh(tool) => edit::mesh(tool),
        Command::Skeleton(tool) => skeleton::main(tool),
        Command::Ragdoll(args) => ragdoll::main(args),
        Command::Bake(args) => bake::main(&args),
        Command::Schema => console::say(format_args!("{:#}", sinew_asset::schema())).map(|()| Status::Success),
        Command::Completions(args) => completions::main(&args),
    };
    ExitCode::from(outcome.unwrap_or_else(refuse) as u8)
}

fn refuse(error: Error) -> Status {
    console::note(format_args!("error: {error}"));
    Status::BadInput
}
