//! Replays the recording that QEMU's loader has put in flash, and reports over defmt what the steps cost.
//!
//! The exit status is that of `sinew verify`, or 3 if the runner itself fails.

#![no_std]
#![no_main]

mod machine;

use defmt::{Display2Format, println};
use defmt_semihosting as _;
use sinew_core::trace::{Mismatch, Recording, Replay};
use sinew_core::{Place, Simulation};

use machine::{Counter, Stack};

const STATE_WORDS: usize = 64 * 1024;
const SCRATCH_WORDS: usize = 128 * 1024;

static mut MEMORY: ([u32; STATE_WORDS], [u64; SCRATCH_WORDS]) = ([0; STATE_WORDS], [0; SCRATCH_WORDS]);

enum Status {
    Success = 0,
    Mismatch = 1,
    BadInput = 2,
    Crash = 3,
}

fn exit(status: Status) -> ! {
    semihosting::process::exit(status as i32)
}

fn refuse(error: impl core::fmt::Display) -> ! {
    println!("error: {}", Display2Format(&error));
    exit(Status::BadInput)
}

#[machine::entry]
fn main() -> ! {
    let memory = &raw mut MEMORY;
    // SAFETY: `main` runs once, and nothing else names `MEMORY`.
    let (state, scratch) = unsafe { &mut *memory };
    let counter = Counter::start();
    let recording = Recording::from_bytes(machine::recording()).unwrap_or_else(|error| refuse(error));
    let simulation = Simulation::with_memory(recording.rig(), state, scratch).unwrap_or_else(|error| refuse(error));
    let mut replay = Replay::new(&recording, simulation).unwrap_or_else(|error| refuse(error));

    let stack = Stack::paint();
    let (mut total, mut worst) = (0_u64, 0_u32);
    while let Some(outcome) = replay.step_by(|simulation, tick| {
        let instructions = counter.count(|| simulation.step_with(tick.commands.clone()));
        total += u64::from(instructions);
        worst = worst.max(instructions);
    }) {
        if let Err(mismatch) = outcome {
            explain(mismatch, &mut replay);
            exit(Status::Mismatch);
        }
    }

    let ticks = recording.tick_count();
    let mean = total.checked_div(ticks.into()).unwrap_or(0);
    println!("cost: mean {=u64} worst {=u32} instructions a step, stack {=usize} bytes", mean, worst, stack.used());
    println!("ok, {=u32} ticks match, final state hash {=u64:016x}", ticks, replay.simulation().hash());
    exit(Status::Success)
}

fn explain(mismatch: Mismatch, replay: &mut Replay<'_>) {
    let Mismatch { tick, recorded, replayed, .. } = mismatch;
    println!("mismatch at tick {=u32}: recorded hash {=u64:016x}, replayed {=u64:016x}", tick, recorded, replayed);
    let rig = replay.simulation().rig();
    let Some(evidence) = replay.evidence() else { return };
    let Some(field) = rig.state_field(evidence.word) else { return };
    let (kind, name) = match field.place {
        Place::Body(id) => ("body", rig.body_name(id)),
        Place::Joint(id) => ("joint", rig.joint_name(id)),
        _ => ("rig", rig.name()),
    };
    println!(
        "in the snapshot of tick {=u32}, {=str} \"{=str}\", {=str}[{=usize}] differs",
        evidence.tick, kind, name, field.name, field.component
    );
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo<'_>) -> ! {
    println!("panic: {}", Display2Format(info));
    exit(Status::Crash)
}

fn processor_fault() -> ! {
    println!("the processor faulted");
    exit(Status::Crash)
}
