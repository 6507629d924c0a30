//! `sinew verify`.

use std::path::{Path, PathBuf};

use sinew_harness::Error;
use sinew_harness::recording::{RecordingFile, Verdict};

use super::Status;
use super::console::{count, say};
use super::progress::Progress;

#[derive(clap::Args)]
pub struct Args {
    /// Recordings made by `sinew run --record`
    #[arg(value_name = "TRACE", required = true)]
    traces: Vec<PathBuf>,
}

/// Goes through every recording, whatever is wrong with the earlier ones.
pub fn main(args: &Args) -> Result<Status, Error> {
    Ok(args.traces.iter().map(|path| verify(path).unwrap_or_else(super::refuse)).fold(Status::Success, Status::max))
}

pub(super) fn verify(path: &Path) -> Result<Status, Error> {
    let file = RecordingFile::read(path)?;
    let opened = file.open()?;
    let ticks = opened.recording.tick_count();
    let mut progress = Progress::new("replaying", ticks);
    let (status, line) = match opened.verify(move |done| progress.update(done))? {
        Verdict::Matches(hash) => (
            Status::Success,
            format!("ok, {}, final state hash {hash:016x}", count(ticks, "tick matches", "ticks match")),
        ),
        Verdict::Mismatch(explanation) => (Status::Finding, explanation),
    };
    say(format_args!("{}: {line}", opened.name))?;
    Ok(status)
}
