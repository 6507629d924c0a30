//! `sinew convert`.

use std::path::{Path, PathBuf};

use sinew_harness::Error;

use super::console::{count, say};
use super::output::{self, Output};
use super::{RigArgs, Status};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    rig: RigArgs,
    /// An editable .toml or a compiled .rig ('-' for TOML on standard output)
    #[arg(short, long, value_name = "OUT")]
    out: PathBuf,
}

enum Format {
    Toml,
    Rig,
}

pub fn main(args: &Args) -> Result<Status, Error> {
    let format = format_of(&args.out)?;
    output::check_distinct(&args.rig.file, &[&args.out])?;
    let loaded = args.rig.load()?;
    let bytes = match format {
        Format::Toml => loaded.to_toml()?.into_bytes(),
        Format::Rig => loaded.image.as_bytes().to_vec(),
    };
    let mut out = Output::create(&args.out)?;
    out.with(|out| out.write_all(&bytes))?;
    let staged = out.stage()?;
    if !output::is_stdout(&args.out) {
        let rig = loaded.image.rig();
        let (bodies, joints) = (count(rig.body_count(), "body", "bodies"), count(rig.joint_count(), "joint", "joints"));
        say(format_args!("{}: {bodies}, {joints}, {} bytes", args.out.display(), bytes.len()))?;
    }
    staged.commit()?;
    Ok(Status::Success)
}

/// By extension. Standard output, a device and a pipe have none, and get text.
fn format_of(out: &Path) -> Result<Format, Error> {
    let is_stream = || output::is_stdout(out) || out.metadata().is_ok_and(|kind| !kind.is_file() && !kind.is_dir());
    match out.extension() {
        Some(extension) if extension.eq_ignore_ascii_case("toml") => Ok(Format::Toml),
        Some(extension) if extension.eq_ignore_ascii_case("rig") => Ok(Format::Rig),
        None if is_stream() => Ok(Format::Toml),
        _ => Err(Error::new(out.display().to_string(), "the name gives no format to write; end it in .toml or .rig")),
    }
}
