//! `sinew bake`.

use std::path::PathBuf;

use sinew_formats::ModelOutput;
use sinew_tools::bake::BakeOptions;

use super::console::{self, count};
use super::output;
use super::{RigArgs, Status, run};
use crate::Error;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    rig: RigArgs,
    /// The .glb, .fbx or .bvh to write
    #[arg(short, long, value_name = "OUT")]
    out: PathBuf,
    /// A clip to bake, by its name or its index from 0, or a file that holds one; '*' is each of them
    /// [default: the rig's own run or, if it does nothing by itself, each clip]
    #[arg(long, value_name = "NAME|INDEX")]
    clip: Option<String>,
    /// How long to bake [default: one pass of the clip, else the rig's duration, else 5]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seconds: Option<f64>,
    /// The farthest that dropping keys may move a bone or a vertex; 0 keeps every key that differs
    #[arg(long, value_name = "LENGTH", default_value = "1mm", allow_negative_numbers = true)]
    error: String,
    /// Also leave out every bone that no mesh and no humanoid needs
    #[arg(long)]
    strip: bool,
    /// Bake each clip as a cycle, once its springs and bodies have settled into it
    #[arg(long = "loop")]
    loops: bool,
}

pub fn main(args: &Args) -> Result<Status, Error> {
    let file = args.rig.file.as_str();
    let format = ModelOutput::of(&args.out).ok_or_else(|| {
        Error::new(args.out.display().to_string(), "a bake is written as a model; end the name in .glb, .fbx or .bvh")
    })?;
    output::check_not_terminal(&args.out)?;
    let refuse = |problem: String| Error::new(file, format!("--error {}: {problem}", args.error));
    let mut options = BakeOptions {
        error: sinew_asset::parse_length(&args.error).map_err(refuse)?,
        format,
        strips: args.strip,
        loops: args.loops,
        ..BakeOptions::default()
    };
    if !(0.0..=1.0).contains(&options.error) {
        return Err(refuse("this is out of range; give 0 to 1 m".into()));
    }
    options.is_each_clip = args.clip.as_deref() == Some("*");
    let (loaded, clip) =
        args.rig.load_for(args.clip.as_deref().filter(|_| !options.is_each_clip), true, &[&args.out])?;
    options.clip = clip;
    options.ticks =
        args.seconds.map(|seconds| run::ticks_in(file, loaded.image.rig(), "--seconds", seconds)).transpose()?;
    let baked = sinew_tools::bake::bake(&loaded, &options)?;
    baked.warnings.iter().for_each(console::warn);
    let staged = output::stage(&args.out, |out| out.write_all(&baked.bytes))?;
    for clip in &baked.clips {
        let (name, ticks, keys) = (&clip.name, count(clip.ticks, "tick", "ticks"), count(clip.keys, "key", "keys"));
        console::say(format_args!("clip {name:?}: {ticks} in {keys}; error {:.3} mm", clip.error * 1e3))?;
        if !clip.flags.is_empty() {
            console::warn(format_args!("{file}: the run of clip {name:?} was flagged: {}", clip.flags));
        }
    }
    let (bones, stripped) = (count(baked.bones, "bone", "bones"), count(baked.stripped, "handle", "handles"));
    console::say(format_args!("{}: {bones}, {stripped} stripped, {} bytes", args.out.display(), baked.bytes.len()))?;
    staged.commit()?;
    Ok(if baked.clips.iter().all(|clip| clip.flags.is_empty()) { Status::Success } else { Status::Finding })
}
