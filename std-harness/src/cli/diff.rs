//! `sinew diff`.

use std::path::PathBuf;

use sinew_harness::Error;
use sinew_harness::recording::{RecordingFile, diff};

use super::Status;
use super::console::{count, say};
use super::progress::Progress;

#[derive(clap::Args)]
pub struct Args {
    /// A recording
    a: PathBuf,
    /// Another recording
    b: PathBuf,
}

pub fn main(args: &Args) -> Result<Status, Error> {
    let files = [RecordingFile::read(&args.a)?, RecordingFile::read(&args.b)?];
    let (a, b) = (files[0].open()?, files[1].open()?);
    let ticks = a.recording.tick_count().min(b.recording.tick_count());
    let mut progress = Progress::new("replaying", ticks);
    let lines = diff(a, b, move |done| progress.update(done))?;
    if lines.is_empty() {
        say(format_args!(
            "the recordings are the same: rig, inputs and states over {}",
            count(ticks, "tick", "ticks")
        ))?;
        return Ok(Status::Success);
    }
    say(lines.join("\n"))?;
    Ok(Status::Finding)
}
