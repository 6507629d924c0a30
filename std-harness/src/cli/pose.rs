//! `sinew pose`.

use std::path::{Path, PathBuf};

use sinew_harness::pose::Still;
use sinew_harness::{Error, number};

use super::console;
use super::output::{self, Output, Staged};
use super::{RigArgs, Status, model};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    rig: RigArgs,
    /// A clip, by its name or its index from 0, or a file that holds one [default: the stored pose]
    #[arg(long, value_name = "NAME|INDEX")]
    clip: Option<String>,
    /// Seconds on the timeline of the clip's file [default: the clip's start]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    time: Option<f64>,
    /// Keep the axes and the unit of the model's file, instead of Y up and metres
    #[arg(long)]
    source_space: bool,
    /// Write every deformed mesh ('-' for standard output)
    #[arg(long, value_name = "OUT")]
    obj: Option<PathBuf>,
    /// Write name,x,y,z for every node ('-' for standard output)
    #[arg(long, value_name = "OUT")]
    joints: Option<PathBuf>,
}

pub fn main(args: &Args) -> Result<Status, Error> {
    let file = args.rig.file.as_str();
    let paths: Vec<&Path> = [&args.obj, &args.joints].into_iter().filter_map(Option::as_deref).collect();
    let out_of_range = |time| Error::new(file, format!("--time {time:?} is out of range; give a time in seconds"));
    let time = args.time.map(|time| number::fx(time).ok_or_else(|| out_of_range(time))).transpose()?;
    let (loaded, clip) = args.rig.load_for(args.clip.as_deref(), &paths)?;
    let (model, mut still) = (loaded.model()?, Still::new(&loaded)?);
    let moment = match clip.and_then(|id| Some((id, model.clip(id)?))) {
        Some((id, clip)) => {
            let time = time.unwrap_or(clip.start());
            still.sample(id, time);
            format!("clip {:?} at {time:.3} s", clip.name())
        }
        None => {
            if time.is_some() {
                console::warn(format_args!("{file}: --time does nothing to the stored pose; choose a --clip"));
            }
            "stored pose".to_owned()
        }
    };
    if args.source_space {
        still.use_source_space();
    }

    let mut staged = Vec::new();
    if let Some(path) = &args.obj {
        let mut out = Output::create(path)?;
        out.with(|out| still.write_obj(out))?;
        staged.push(out.stage()?);
    }
    if let Some(path) = &args.joints {
        let mut out = Output::create(path)?;
        out.with(|out| still.write_joints(out))?;
        staged.push(out.stage()?);
    }
    let report = format!("{file}: {}; {moment}, vertex hash {:016x}", model::counts(model), still.vertex_hash());
    if paths.iter().any(|path| output::is_stdout(path)) {
        console::note(report);
    } else {
        console::say(report)?;
    }
    staged.into_iter().try_for_each(Staged::commit)?;
    Ok(Status::Success)
}
