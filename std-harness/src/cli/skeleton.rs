//! `sinew skeleton`.

use clap::{Subcommand, ValueEnum};
use sinew_model::humanoid;
use sinew_tools::edit::{Convention, FitOptions};

use super::Status;
use super::edit::{Files, Side, bare, whole};
use crate::Error;

#[derive(Clone, Copy, ValueEnum)]
pub enum Names {
    /// LeftUpperArm, as Unity and VRM have them
    Unity,
    /// mixamorig:LeftArm
    Mixamo,
    /// upperarm_l
    Unreal,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Axis {
    X,
    Y,
    Z,
}

#[derive(Subcommand)]
pub enum Tool {
    /// Fit a humanoid's skeleton to a mesh that has none
    Fit {
        #[command(flatten)]
        files: Files,
        /// Go only by this mesh, and not by props. It may be given again
        #[arg(long, value_name = "NAME")]
        mesh: Vec<String>,
        /// Put a joint here, in the metres of the report. A name with no side is the left, and mirrors it. It may be given again
        #[arg(long, value_name = "PART=X,Y,Z", value_parser = joint)]
        joint: Vec<(String, [f64; 3])>,
        /// The way that it faces once Y is up: x, -x, z or -z [default: as its feet tell]
        #[arg(long, value_name = "AXIS", allow_hyphen_values = true, value_parser = heading)]
        facing: Option<[f64; 3]>,
        /// Move it to stand on the origin, facing +Z
        #[arg(long)]
        stand: bool,
    },
    /// Rename a humanoid's bones by a convention, or any bone by hand
    Rename {
        #[command(flatten)]
        files: Files,
        /// The convention
        #[arg(long, value_name = "NAMES", ignore_case = true, required_unless_present = "bone")]
        to: Option<Names>,
        /// One bone. It may be given again
        #[arg(long, value_name = "OLD=NEW", value_parser = pair)]
        bone: Vec<(String, String)>,
    },
    /// Add a bone, with the axes of its parent
    Add {
        #[command(flatten)]
        files: Files,
        /// Its name
        #[arg(long, value_name = "NAME")]
        bone: String,
        /// The bone that it hangs from
        #[arg(long, value_name = "NAME")]
        parent: String,
        /// Its place in the stored pose, in metres [default: its parent's]
        #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = place)]
        at: Option<[f64; 3]>,
    },
    /// Remove bones, and hand their children and their weights to those above
    Remove {
        #[command(flatten)]
        files: Files,
        /// It may be given again
        #[arg(long, value_name = "NAME", required_unless_present = "unused", conflicts_with = "unused")]
        bone: Vec<String>,
        /// Every bone that no mesh and no humanoid needs
        #[arg(long)]
        unused: bool,
    },
    /// Hang bones from other parents
    Reparent {
        #[command(flatten)]
        files: Files,
        /// It may be given again
        #[arg(long, value_name = "NAME=PARENT", required = true, value_parser = pair)]
        bone: Vec<(String, String)>,
    },
    /// Add the mirror image of each bone that the other side lacks
    Mirror {
        #[command(flatten)]
        files: Files,
        /// The figure's own side that is copied
        #[arg(long, value_name = "SIDE", default_value = "left")]
        from: Side,
    },
    /// Point one axis of each bone at its child
    Orient {
        #[command(flatten)]
        files: Files,
        /// Only this bone. It may be given again
        #[arg(long, value_name = "NAME")]
        bone: Vec<String>,
        /// The axis that runs along each
        #[arg(long, value_name = "AXIS", ignore_case = true, default_value = "y")]
        along: Axis,
    },
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(one, other)| (one.to_owned(), other.to_owned()))
        .ok_or("write two names with = between them")
}

fn place(text: &str) -> Result<[f64; 3], &'static str> {
    let numbers = text.split(',').map(|part| part.trim().parse().ok()).collect::<Option<Vec<f64>>>();
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or("write three numbers, as in 0,1.5,0")
}

fn joint(text: &str) -> Result<(String, [f64; 3]), &'static str> {
    let (name, numbers) = text.split_once('=').ok_or("write a part and its place, as in left_hand=0.6,1.4,0")?;
    Ok((name.trim().to_owned(), place(numbers)?))
}

fn heading(text: &str) -> Result<[f64; 3], &'static str> {
    match text.to_lowercase().trim_start_matches('+') {
        "x" => Ok([1.0, 0.0, 0.0]),
        "-x" => Ok([-1.0, 0.0, 0.0]),
        "z" => Ok([0.0, 0.0, 1.0]),
        "-z" => Ok([0.0, 0.0, -1.0]),
        _ => Err("write x, -x, z or -z"),
    }
}

pub fn main(tool: Tool) -> Result<Status, Error> {
    match tool {
        Tool::Fit { files, mesh, joint, facing, stand } => {
            let options = FitOptions { joints: joint, facing, stands: stand };
            bare(files, mesh).edit(|editor| editor.fit_skeleton(&options))
        }
        Tool::Rename { files, to, bone } => {
            let convention = to.map(|names| match names {
                Names::Unity => Convention::Unity,
                Names::Mixamo => Convention::Mixamo,
                Names::Unreal => Convention::Unreal,
            });
            whole(files).edit(|editor| editor.rename(convention, &bone))
        }
        Tool::Add { files, bone, parent, at } => whole(files).edit(|editor| editor.add_bone(&bone, &parent, at)),
        Tool::Remove { files, bone, .. } => whole(files).edit(|editor| editor.remove_bones(&bone)),
        Tool::Reparent { files, bone } => whole(files).edit(|editor| editor.reparent(&bone)),
        Tool::Mirror { files, from } => {
            let side = if from == Side::Left { humanoid::Side::Left } else { humanoid::Side::Right };
            whole(files).edit(|editor| editor.mirror_bones(side))
        }
        Tool::Orient { files, bone, along } => whole(files).edit(|editor| editor.orient(&bone, along as usize)),
    }
}
