//! Replays a recording with each step in a function of its own, so that callgrind can count the steps alone.

use std::error::Error;
use std::{env, fs};

use sinew_core::Simulation;
use sinew_core::trace::{Recording, Replay, Tick};

#[inline(never)]
fn measured_step(simulation: &mut Simulation<'_>, tick: &Tick<'_>) {
    simulation.step_with(tick.commands.clone());
}

fn main() -> Result<(), Box<dyn Error>> {
    let bytes = fs::read(env::args_os().nth(1).ok_or("usage: sinew-replay-desktop TRACE")?)?;
    let mut words = vec![0_u32; bytes.len().div_ceil(size_of::<u32>())];
    let aligned = &mut bytemuck::cast_slice_mut(&mut words)[..bytes.len()];
    aligned.copy_from_slice(&bytes);

    let recording = Recording::from_bytes(aligned).map_err(|error| error.to_string())?;
    let mut replay = Replay::new(&recording, Simulation::new(recording.rig())).map_err(|error| error.to_string())?;
    while let Some(outcome) = replay.step_by(measured_step) {
        outcome.map_err(|mismatch| format!("mismatch at tick {}", mismatch.tick))?;
    }
    println!("ok, {} ticks match, final state hash {:016x}", recording.tick_count(), replay.simulation().hash());
    Ok(())
}
