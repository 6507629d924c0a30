//! The least firmware that runs a rig: it checks the image, steps by the commands of the recording that QEMU's loader has
//! put in flash, and compares each hash. `.ci/counts` builds it for size, and takes its flash and RAM.

#![no_std]
#![no_main]

mod machine;

use defmt::println;
use defmt_semihosting as _;
use machine::{Counter, Stack};
use semihosting::process::exit;
use sinew_core::Simulation;
use sinew_core::trace::{Recording, Replay};

static mut MEMORY: ([u32; 4096], [u64; 8192]) = ([0; 4096], [0; 8192]);

/// The simulation in its first state.
#[inline(never)]
fn start(recording: &Recording<'static>) -> Option<Replay<'static>> {
    let memory = &raw mut MEMORY;
    // SAFETY: this runs once, and nothing else names `MEMORY`.
    let (state, scratch) = unsafe { &mut *memory };
    Replay::new(recording, Simulation::with_memory(recording.rig(), state, scratch).ok()?).ok()
}

#[inline(never)]
fn load() -> Option<Replay<'static>> {
    start(Recording::from_bytes(machine::recording()).as_ref().ok()?)
}

/// Prints the mean instructions in a step, the bytes of the rig's image, and those of RAM that stepping needs.
#[inline(never)]
fn run(replay: &mut Replay<'_>) -> Option<()> {
    let (counter, stack, mut total) = (Counter::start(), Stack::paint(), 0);
    while let Some(outcome) =
        replay.step_by(|simulation, tick| total += counter.count(|| simulation.step_with(tick.commands.clone())))
    {
        outcome.ok()?;
    }
    let (stack, rig) = (stack.used(), replay.simulation().rig());
    println!(
        "mean {=u32} rig {=usize} state {=usize} scratch {=usize} stack {=usize}",
        total.checked_div(replay.position())?,
        rig.as_bytes().len(),
        4 * rig.state_words(),
        8 * rig.scratch_words(),
        size_of::<Simulation<'_>>() + stack,
    );
    Some(())
}

#[machine::entry]
fn main() -> ! {
    let stack = Stack::paint();
    let mut replay = load();
    println!("loading {=usize}", size_of_val(&replay) + stack.used());
    if replay.as_mut().and_then(run).is_none() {
        println!("error: the recording does not replay; it must need no feature of the core");
        exit(1)
    }
    exit(0)
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    processor_fault()
}

fn processor_fault() -> ! {
    println!("the firmware panicked or faulted");
    exit(3)
}
