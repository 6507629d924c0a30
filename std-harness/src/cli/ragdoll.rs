//! `sinew ragdoll`.

use std::path::PathBuf;

use sinew_model::number::real_to_f64;
use sinew_tools::ragdoll::{RagdollOptions, character, model_size, ragdoll};

use super::console::{self, count};
use super::output;
use super::{RigArgs, Status};
use crate::{Error, Loaded};

/// m. A model outside these is taken to be in the wrong unit.
const SIZES: [f64; 2] = [0.02, 30.0];
/// m. A character outside these would not fit a level that is made for people.
const HEIGHTS: [f64; 2] = [0.5, 3.0];

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    rig: RigArgs,
    /// The rig file to write, in TOML ('-' for standard output)
    #[arg(short, long, value_name = "OUT")]
    out: PathBuf,
    /// The clip that it follows, by its name or its index from 0, or a file that holds one [default: the rig's, else the first]
    #[arg(long, value_name = "NAME|INDEX")]
    clip: Option<String>,
    /// Its whole mass [default: that of its capsules, filled with water]
    #[arg(long, value_name = "KG", allow_negative_numbers = true)]
    mass: Option<f64>,
    /// Add events that shove it at 1 s and let it recover
    #[arg(long)]
    shove: bool,
    /// Do not widen a joint's limit where a clip goes past it
    #[arg(long)]
    keep_limits: bool,
    /// Make a character of a humanoid: it walks by the sliders move_x and move_z, jumps, falls, gets up and carries things
    #[arg(long, conflicts_with_all = ["clip", "shove", "keep_limits"])]
    character: bool,
}

pub fn main(args: Args) -> Result<Status, Error> {
    let (file, out) = (args.rig.file.clone(), args.out.display().to_string());
    if args.out.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("toml")) {
        return Err(Error::new(out, "a ragdoll is written as TOML; end the name in .toml, and then convert that"));
    }
    if let Some(mass) = args.mass.filter(|mass| !(1e-3..=1e6).contains(mass)) {
        return Err(Error::new(file, format!("--mass {mass:?} is out of range; give 0.001 to 1000000 kg")));
    }
    let (mut loaded, clip) = args.rig.load_for(args.clip.as_deref(), true, &[&args.out])?;
    if args.rig.model.unit.is_none() {
        loaded = in_likely_unit(&loaded)?.unwrap_or(loaded);
    }
    let mut options = RagdollOptions::default();
    (options.mass, options.clip) = (args.mass, clip);
    (options.is_shoved, options.keeps_limits) = (args.shove, args.keep_limits);
    let ragdoll = if args.character { character(&loaded, &options) } else { ragdoll(&loaded, &options) }?;
    let text = super::convert::toml_for(&ragdoll.rig, &args.out)?;
    let staged = output::stage(&args.out, |out| out.write_all(text.as_bytes()))?;

    let rig = ragdoll.rig.image.rig();
    let masses =
        rig.bodies().filter_map(|id| rig.body(id)).filter(|body| !body.kinematic).map(|body| real_to_f64(body.mass));
    let kind = if ragdoll.is_humanoid { "a human's masses and limits" } else { "masses by volume and plain limits" };
    let (bodies, mass) = (count(masses.clone().count(), "body", "bodies"), masses.sum::<f64>());
    let mut lines = vec![format!("{out}: {bodies} of {mass:.3} kg in all, with {kind}")];
    if args.character {
        let sources = ragdoll.rig.sources()?;
        let height = sources.asset.rigging.character.as_ref().and_then(|own| own.mover.as_ref()?.height);
        if let Some(height) = height.filter(|height| !(HEIGHTS[0]..=HEIGHTS[1]).contains(height)) {
            let unit = sources.model.space.unit * 1.8 / height;
            console::warn(format_args!("{file}: it is {height} m tall; for a person's height, give --unit {unit:.2e}"));
        }
        lines.push(format!("it stands, walks and runs by the clips {}", ragdoll.gait.join(", ")));
        lines.push("steer it by the sliders move_x and move_z, and the triggers jump, grab, throw and fall".to_owned());
    } else if !ragdoll.widened.is_empty() {
        lines.push(format!("limits widened to admit its poses: {}", ragdoll.widened.join(", ")));
    }
    lines.extend(ragdoll.playing.iter().map(|(clip, loops)| {
        format!("it plays {clip:?} {}", if *loops { "in a loop" } else { "once, since that ends far from its start" })
    }));
    if !ragdoll.underground.is_empty() {
        let clips = ragdoll.underground.join(", ");
        lines.push(format!("these clips go through its ground, so fit again with --clip to play one: {clips}"));
    }
    if !output::is_stdout(&args.out) {
        let root = args.rig.model.reach.asset_root.as_ref().map(|root| super::demo::for_shell(&root.to_string_lossy()));
        let run = format!("sinew run {out}{}", root.map(|root| format!(" --asset-root {root}")).unwrap_or_default());
        if args.character {
            lines.push(format!("Try next:\n  {run} --set sliders.move_z.value=1.4 --seconds 4 --html walk.html"));
        } else {
            lines.push(format!("Try next:\n  {run} --html ragdoll.html\n  {run} --set sliders.strength.value=0"));
            lines
                .extend((!args.shove).then(|| "or fit it again with --shove, to see it pushed and recover".to_owned()));
        }
    }
    output::report(&[&args.out], lines.join("\n"))?;
    staged.commit()?;
    Ok(Status::Success)
}

/// The rig in another unit, with a warning, if its model is of an unlikely size.
pub(super) fn in_likely_unit(loaded: &Loaded) -> Result<Option<Loaded>, Error> {
    let Some(unit) = likely_unit(loaded) else { return Ok(None) };
    let (file, size) = (&loaded.file, model_size(loaded).unwrap_or_default());
    console::warn(format_args!("{file}: it is {size:.3} m across, so its unit is taken as {unit} m; or give --unit"));
    let mut asset = loaded.sources()?.asset.clone();
    asset.model.get_or_insert_default().file.unit = Some(unit);
    loaded.rebuilt(asset).map(Some)
}

/// The power of ten that makes a model of an unlikely size from 0.3 to 3 m across.
fn likely_unit(loaded: &Loaded) -> Option<f64> {
    let size = model_size(loaded).filter(|size| *size > 0.0 && !(SIZES[0]..=SIZES[1]).contains(size))?;
    let factor =
        [1e-4, 1e-3, 1e-2, 1e-1, 1e1, 1e2, 1e3].into_iter().find(|factor| (0.3..=3.0).contains(&(size * factor)))?;
    Some(factor * loaded.imported_model()?.space.unit)
}
