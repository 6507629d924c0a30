//! `sinew demo`.

use std::fs;
use std::path::PathBuf;

use super::console::say;
use super::{RigArgs, Status, run, verify};
use crate::Error;

const RIG: &str = "demo:humanoid";

#[derive(clap::Args)]
pub struct Args {
    /// The folder for the page, the recording and the table
    #[arg(long, value_name = "DIR", default_value = "sinew-demo")]
    out: PathBuf,
}

pub fn main(args: &Args) -> Result<Status, Error> {
    fs::create_dir_all(&args.out).map_err(|error| {
        Error::new(args.out.display().to_string(), format!("cannot be made a folder: {error}; choose another --out"))
    })?;
    let [trace, table, editable, moon, baked] =
        ["humanoid.trace", "humanoid.csv", "humanoid.toml", "moon.trace", "humanoid.glb"]
            .map(|name| args.out.join(name));

    let page = args.out.join("humanoid.html");

    say("A bundled humanoid waves, takes a shove and walks, on muscles that follow its control rig:")?;
    let rig = RigArgs { file: RIG.to_owned(), ..RigArgs::default() };
    let ran = run::main(&run::Args {
        rig,
        csv: Some(table.clone()),
        record: Some(trace.clone()),
        html: Some(page.clone()),
        ..run::Args::default()
    })?;
    say("\nReplaying the recording, and comparing every tick:")?;
    let verified = verify::verify(&trace, 0)?;

    let [trace, table, editable, moon, baked] =
        [trace, table, editable, moon, baked].map(|path| for_shell(&path.to_string_lossy()));
    let page = page.display();
    say(format_args!(
        "
Open {page} in a browser to watch it.
The motion is in {table}. Try next (in a checkout, `cargo run --` stands for `sinew`):
  # Change one value, and find the first thing that it changes
  sinew run {RIG} --set 'gravity=[0,-1.62,0]' --record {moon}
  sinew diff {trace} {moon}
  # Bake the motion, to watch in any glTF viewer
  sinew bake {RIG} -o {baked}
  # Get the rig as a file to edit
  sinew convert {RIG} -o {editable}
  # Move a robot of your own
  sinew run robot.urdf --sweep --record robot.trace"
    ))?;
    Ok(ran.max(verified))
}

pub(super) fn for_shell(path: &str) -> String {
    let plain = path.chars().all(|letter| letter.is_alphanumeric() || "/\\._-:".contains(letter));
    if plain { path.to_owned() } else { format!("'{}'", path.replace('\'', r"'\''")) }
}
