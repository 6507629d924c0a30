//! `sinew convert`.

use std::path::{Path, PathBuf};

use sinew_formats::ModelOutput;

use super::console::{note, say, warn};
use super::output;
use super::{RigArgs, Status, model};
use crate::{Error, Loaded};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    rig: RigArgs,
    /// An editable .toml, a compiled .rig (.bytes for Unity), a .glb, .fbx or .bvh of the model, a Unity .prefab of the bodies,
    /// or a .csv of a recording ('-' for TOML on standard output)
    #[arg(short, long, value_name = "OUT")]
    out: PathBuf,
    /// For a model: only this clip, by its name or its index from 0, or that of this file
    #[arg(long, value_name = "NAME|INDEX|FILE")]
    clip: Option<String>,
    /// For a model: leave out the controls, helpers and bones that no mesh and no humanoid needs
    #[arg(long)]
    strip: bool,
}

enum Format {
    Toml,
    Rig,
    Prefab,
    Model(ModelOutput),
}

pub fn main(args: &Args) -> Result<Status, Error> {
    if args.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv")) {
        let file = &args.rig.file;
        if !super::is_recording(Path::new(file)) {
            return Err(Error::new(
                file,
                "only a recording converts to a table; for a rig, use `sinew run FILE --csv OUT`",
            ));
        }
        if args.rig.floating || args.rig.options().has_overrides() {
            return Err(Error::new(file, "a recording is converted as it was made; leave out the options"));
        }
        return super::table::convert(Path::new(file), &args.out);
    }
    let format = format_of(&args.out)?;
    if (args.strip || args.clip.is_some()) && !matches!(format, Format::Model(_)) {
        return Err(Error::new(
            args.out.display().to_string(),
            "--clip and --strip are for a .glb, an .fbx or a .bvh; leave them out",
        ));
    }
    let (loaded, clip) = args.rig.load_for(args.clip.as_deref(), false, &[&args.out])?;
    let warned = |(bytes, warnings): (Vec<u8>, Vec<String>)| {
        warnings.iter().for_each(warn);
        bytes
    };
    let upgraded = loaded.upgraded();
    if matches!(format, Format::Toml | Format::Model(_)) && loaded.is_now_read_otherwise() {
        warn(format_args!(
            "{}: its model's files now give other keys than it holds, and those are used; to keep its own, convert it to a .rig",
            loaded.file
        ));
    }
    let bytes = match format {
        Format::Toml => toml_for(&loaded, &args.out)?.into_bytes(),
        Format::Model(format) => warned(loaded.export(format, clip, args.strip)?),
        Format::Prefab => warned(loaded.to_prefab()?),
        Format::Rig => upgraded.as_bytes().to_vec(),
    };
    let staged = output::stage(&args.out, |out| out.write_all(&bytes))?;
    if !output::is_stdout(&args.out) {
        if matches!(format, Format::Toml | Format::Rig) {
            loaded.compression.iter().map(model::compression_line).try_for_each(say)?;
        }
        let [old, new] = [&loaded.image, &upgraded].map(|image| image.rig().revision());
        if matches!(format, Format::Rig) && old != new {
            say(format_args!("{}: upgraded from revision {old} to revision {new}", args.rig.file))?;
        }
        // The counts are those of the whole rig.
        let is_whole = !args.strip && clip.is_none() && !matches!(format, Format::Model(ModelOutput::Bvh));
        let counts = if is_whole { model::rig_counts(loaded.image.rig()) + ", " } else { String::new() };
        say(format_args!("{}: {counts}{} bytes", args.out.display(), bytes.len()))?;
    }
    staged.commit()?;
    Ok(Status::Success)
}

/// Says how to upgrade a compiled rig, if it is of an earlier revision.
pub(super) fn advise_upgrade(loaded: &Loaded) {
    let (file, [old, new]) = (&loaded.file, [&loaded.image, &loaded.upgraded()].map(|image| image.rig().revision()));
    if old != new {
        note(format_args!(
            "note: {file} is of revision {old}, and moves as it always did; \
             for the mended results of revision {new}, use `sinew convert {file} -o NEW.rig`"
        ));
    }
}

/// Says so if the options have compiled a rig of the revision `old` again at a later one.
pub(super) fn note_if_upgraded(old: u32, loaded: &Loaded) {
    let (file, new) = (&loaded.file, loaded.image.rig().revision());
    if old != new {
        note(format_args!(
            "note: {file} is of revision {old}, but the options compiled it again at revision {new}, \
             so it may move otherwise; to keep its revision, leave them out"
        ));
    }
}

/// With paths that lead from the folder of `out`, if it is a file.
pub(super) fn toml_for(loaded: &Loaded, out: &Path) -> Result<String, Error> {
    match out.parent().filter(|_| out.extension().is_some()) {
        Some(folder) => loaded.to_toml_in(folder),
        None => loaded.to_toml(),
    }
}

/// By extension. Standard output, a device and a pipe have none, and get text.
fn format_of(out: &Path) -> Result<Format, Error> {
    let is_stream = || output::is_stdout(out) || out.metadata().is_ok_and(|kind| !kind.is_file() && !kind.is_dir());
    match out.extension() {
        Some(extension) if extension.eq_ignore_ascii_case("toml") => Ok(Format::Toml),
        _ if sinew_formats::Format::of(out) == Some(sinew_formats::Format::Compiled) => Ok(Format::Rig),
        Some(extension) if extension.eq_ignore_ascii_case("prefab") => Ok(Format::Prefab),
        None if is_stream() => Ok(Format::Toml),
        _ => ModelOutput::of(out).map(Format::Model).ok_or_else(|| {
            let problem =
                "the name gives no format to write; end it in .toml, .rig or .glb, or in .fbx, .bvh or .prefab";
            Error::new(out.display().to_string(), problem)
        }),
    }
}
