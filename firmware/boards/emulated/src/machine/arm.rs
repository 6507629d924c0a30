//! Cortex-M0 on QEMU's `microbit`, and Cortex-M4F on its `mps2-an386`. SysTick is the clock.

use cortex_m::peripheral::SYST;
use cortex_m::peripheral::syst::SystClkSource;
pub use cortex_m_rt::entry;
use cortex_m_rt::{ExceptionFrame, exception};

/// The clock rates of the `mps2` machines and of the `microbit`, whose Cortex-M0 alone has no atomics.
const CLOCK_MHZ: u32 = if cfg!(target_has_atomic = "32") { 25 } else { 16 };
const CLOCK_MASK: u32 = 0xFF_FFFF;

pub fn start_clock() {
    let mut timer = cortex_m::Peripherals::take().expect("the clock is started once").SYST;
    timer.set_clock_source(SystClkSource::Core);
    timer.set_reload(CLOCK_MASK);
    timer.clear_current();
    timer.enable_counter();
}

pub fn clock() -> u32 {
    SYST::get_current()
}

/// SysTick counts down.
pub fn instructions_between(start: u32, end: u32) -> u32 {
    (u64::from(start.wrapping_sub(end) & CLOCK_MASK) * 1000 / u64::from(CLOCK_MHZ)) as u32
}

/// Runs two instructions `times` times.
pub fn spin(times: u32) {
    // SAFETY: touches only its own register and the flags.
    unsafe { core::arch::asm!("2: subs {0}, #1", "bne 2b", inout(reg) times => _, options(nomem, nostack)) };
}

#[inline(always)]
pub fn stack_pointer() -> usize {
    let pointer;
    // SAFETY: reads a register.
    unsafe { core::arch::asm!("mov {}, sp", out(reg) pointer, options(nomem, nostack)) };
    pointer
}

#[exception]
unsafe fn HardFault(_: &ExceptionFrame) -> ! {
    crate::processor_fault()
}
