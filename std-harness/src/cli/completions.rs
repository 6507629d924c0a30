//! `sinew completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Status, console};
use crate::Error;

#[derive(clap::Args)]
pub struct Args {
    /// The shell that is to read the script
    shell: Shell,
}

pub fn main(args: &Args) -> Result<Status, Error> {
    // The generator panics if a write fails, as one to a closed pipe does.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "sinew", &mut script);
    console::say(String::from_utf8_lossy(&script).trim_end()).map(|()| Status::Success)
}
