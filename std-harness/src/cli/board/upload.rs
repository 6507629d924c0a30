//! `sinew board upload`, and what `sinew info` says about boards.

use serde_json::{Value, json};
use sinew_firmware::store::Area;
use sinew_firmware::{Model, Refusal};
use sinew_harness::board::{Fit, Upload};
use sinew_harness::{Error, Loaded};

use super::{PortArgs, ProgramArgs};
use crate::cli::Status;
use crate::cli::console::{count, note, say};

/// A rig whose estimate is over its budget by no more than this is left to the board's own trial.
const ESTIMATE_DOUBT: u32 = 3;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    program: ProgramArgs,
    #[command(flatten)]
    port: PortArgs,
}

pub fn main(args: &Args) -> Result<Status, Error> {
    let (file, port) = (&args.program.rig.file, &args.port.port);
    let upload = Upload::new(&args.program.load(&[])?)?;
    let mut client = args.port.open()?;
    let model = client.model()?;
    let fit = upload.fit(&model);
    let refuse = |refusal| Error::new(file, format!("the {} keeps what it had, since {refusal}", model.name));
    match fit.refusal {
        Some(Refusal::Frame(need, room)) if need / ESTIMATE_DOUBT <= room => {}
        Some(refusal) => return Err(refuse(refusal)),
        None => {}
    }
    if client.status()?.mode.is_armed() {
        note(format_args!("{port}: parking first"));
        client.park()?;
    }
    client.upload(Area::Program, upload.as_bytes())?.map_err(refuse)?;
    let program = upload.program();
    let channels = count(program.settings.channels.len(), "servo", "servos");
    let shows = count(program.rig.model().map_or(0, |model| model.clips().len()), "show", "shows");
    say(format_args!(
        "{port}: stored {file}, with {channels} and {shows}, in {} of {} bytes",
        fit.flash[0], fit.flash[1]
    ))?;
    say(format_args!("Start it with: sinew board arm --port {port}"))?;
    Ok(Status::Success)
}

/// For each kind of board, its name and how the rig fits it.
fn fits(loaded: &Loaded) -> Result<[(String, Fit); 2], Error> {
    let upload = Upload::new(loaded)?;
    Ok([Model::pico(), Model::pico_2()].map(|model| (model.name.as_str().to_owned(), upload.fit(&model))))
}

pub fn fit_lines(loaded: &Loaded) -> String {
    let line = |(name, fit): (String, Fit)| match fit.refusal {
        None => format!("{name:9} fits: {fit}"),
        Some(refusal) => format!("{name:9} does not fit: {fit}\n{:9} {refusal}", ""),
    };
    fits(loaded).map_or_else(|error| format!("boards    none can run it: {error}"), |fits| fits.map(line).join("\n"))
}

pub fn fit_json(loaded: &Loaded) -> Value {
    let share = |[need, room]: [u32; 2]| json!({ "needed": need, "available": room });
    let entry = |(name, fit): (String, Fit)| {
        let (flash, ram, step) = (share(fit.flash), share(fit.ram), share(fit.frame));
        let (fits, reason) = (fit.refusal.is_none(), fit.refusal.map(|refusal| refusal.to_string()));
        (
            name,
            json!({ "fits": fits, "reason": reason, "flash_bytes": flash, "ram_bytes": ram, "step_microseconds": step }),
        )
    };
    fits(loaded).map_or(Value::Null, |fits| fits.into_iter().map(entry).collect())
}
