//! `sinew pose`.

use std::path::{Path, PathBuf};

use sinew_core::Simulation;
use sinew_formats::is_model_file;
use sinew_model::number;
use sinew_tools::pose::Still;
use sinew_tools::recording::moment;

use super::console;
use super::output::{self, Staged};
use super::progress::Progress;
use super::{RigArgs, Status, model, run};
use crate::{Error, Loaded};

const LEVEL: &str = "A level of detail from the rig's model.levels, where 0 is the finest; or a file of fixed scenery";

#[derive(clap::Args)]
#[command(mut_arg("level", |level| level.value_name("N|FILE").help(LEVEL)))]
pub struct Args {
    #[command(flatten)]
    rig: RigArgs,
    /// A clip, by its name or its index from 0, or a file that holds one [default: the stored pose]
    #[arg(long, value_name = "NAME|INDEX")]
    clip: Option<String>,
    /// Seconds on the timeline of the clip's file, or with no clip, of the rig's run [default: the clip's start]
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

pub fn main(mut args: Args) -> Result<Status, Error> {
    let as_detail = |level: &Path| level.to_str()?.parse::<u32>().ok();
    let detail = args.rig.level.iter().rev().find_map(|level| as_detail(level)).unwrap_or(0);
    args.rig.level.retain(|level| as_detail(level).is_none());
    let file = args.rig.file.as_str();
    let paths: Vec<&Path> = [&args.obj, &args.joints].into_iter().filter_map(Option::as_deref).collect();
    let out_of_range = |time| Error::new(file, format!("--time {time:?} is out of range; give a time in seconds"));
    let time = args.time.map(|time| number::fx(time).ok_or_else(|| out_of_range(time))).transpose()?;
    let (loaded, clip) = args.rig.load_for(args.clip.as_deref(), false, &paths)?;
    let loaded = if args.source_space { loaded.with_sources()?.clone() } else { loaded };
    let loaded = match clip.filter(|_| loaded.needs_simulating()) {
        Some(clip) => loaded.starting_with(clip)?,
        None => loaded,
    };
    let (model, mut still) = (loaded.model()?, Still::new(&loaded)?);
    let mut status = Status::Success;
    // An avatar's expressions are no part of its stored pose.
    let sets_sliders = is_model_file(file) && args.rig.set.iter().any(|setting| setting.starts_with("sliders."));
    let moment = match (clip.and_then(|id| Some((id, model.clip(id)?))), args.time.or(sets_sliders.then_some(0.0))) {
        (Some((id, clip)), _) => {
            let time = time.unwrap_or(clip.start());
            if loaded.needs_simulating() {
                still.follow(&loaded.play_until(id, time.saturating_sub(clip.start())));
            } else {
                still.sample(id, time);
            }
            format!("clip {:?} at {time:.3} s", clip.name())
        }
        (None, Some(_)) if is_model_file(file) && args.rig.set.is_empty() && !loaded.needs_simulating() => {
            console::warn(format_args!("{file}: --time does nothing to the stored pose; choose a --clip"));
            "stored pose".to_owned()
        }
        (None, Some(seconds)) => {
            let simulation = simulate(file, &loaded, seconds)?;
            if !simulation.flags().is_empty() {
                console::warn(format_args!("{file}: the run was flagged: {}", simulation.flags()));
                status = Status::Finding;
            }
            still.follow(&simulation);
            moment(simulation.rig(), simulation.tick())
        }
        (None, None) => "stored pose".to_owned(),
    };
    still.use_level(detail);
    if args.source_space {
        still.use_source_space();
    }

    let obj = args.obj.as_deref().map(|path| output::stage(path, |out| still.write_obj(out))).transpose()?;
    let joints = args.joints.as_deref().map(|path| output::stage(path, |out| still.write_joints(out))).transpose()?;
    let report = format!("{file}: {}; {moment}, vertex hash {:016x}", model::counts(model), still.vertex_hash());
    output::report(&paths, report)?;
    obj.into_iter().chain(joints).try_for_each(Staged::commit)?;
    Ok(status)
}

fn simulate<'a>(file: &str, loaded: &'a Loaded, seconds: f64) -> Result<Simulation<'a>, Error> {
    let mut simulation = Simulation::new(loaded.image.rig());
    let ticks = run::ticks_in(file, simulation.rig(), "--time", seconds)?;
    let mut progress = Progress::new("simulating", ticks);
    while simulation.tick() < ticks {
        simulation.step(&[]);
        progress.update(simulation.tick());
    }
    Ok(simulation)
}
