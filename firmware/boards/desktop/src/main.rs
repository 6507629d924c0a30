//! Replays a recording with `sinew-core` alone, on any target that has `std`. Each step is in a function of its own, so
//! that callgrind can count the steps alone.
//!
//! The exit status is that of `sinew verify`.

use std::error::Error;
use std::process::ExitCode;
use std::{env, fs};

use sinew_core::Simulation;
use sinew_core::trace::{Recording, Replay, Tick};

#[inline(never)]
fn measured_step(simulation: &mut Simulation<'_>, tick: &Tick<'_>) {
    simulation.step_with(tick.commands.clone());
}

fn replay() -> Result<ExitCode, Box<dyn Error>> {
    let bytes = fs::read(env::args_os().nth(1).ok_or("usage: sinew-replay-desktop TRACE")?)?;
    let mut words = vec![0_u32; bytes.len().div_ceil(size_of::<u32>())];
    let aligned = &mut bytemuck::cast_slice_mut(&mut words)[..bytes.len()];
    aligned.copy_from_slice(&bytes);

    let recording = Recording::from_bytes(aligned)?;
    let mut replay = Replay::new(&recording, Simulation::new(recording.rig()))?;
    while let Some(outcome) = replay.step_by(measured_step) {
        if let Err(mismatch) = outcome {
            let (tick, recorded, replayed) = (mismatch.tick, mismatch.recorded, mismatch.replayed);
            println!("mismatch at tick {tick}: recorded hash {recorded:016x}, replayed {replayed:016x}");
            return Ok(ExitCode::from(1));
        }
    }
    println!("ok, {} ticks match, final state hash {:016x}", recording.tick_count(), replay.simulation().hash());
    Ok(ExitCode::SUCCESS)
}

fn main() -> ExitCode {
    replay().unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(2)
    })
}
