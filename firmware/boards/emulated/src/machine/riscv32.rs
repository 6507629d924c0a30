//! RV32IMAC on QEMU's `virt`. The count of retired instructions is the clock.

use riscv::register::minstret;
pub use riscv_rt::entry;

/// The count runs from reset.
pub fn start_clock() {}

pub fn clock() -> u32 {
    minstret::read() as u32
}

pub fn instructions_between(start: u32, end: u32) -> u32 {
    end.wrapping_sub(start)
}

/// Runs two instructions `times` times.
pub fn spin(times: u32) {
    // SAFETY: touches only its own register.
    unsafe { core::arch::asm!("2: addi {0}, {0}, -1", "bnez {0}, 2b", inout(reg) times => _, options(nomem, nostack)) };
}

#[inline(always)]
pub fn stack_pointer() -> usize {
    let pointer;
    // SAFETY: reads a register.
    unsafe { core::arch::asm!("mv {}, sp", out(reg) pointer, options(nomem, nostack)) };
    pointer
}

#[unsafe(export_name = "ExceptionHandler")]
extern "C" fn exception(_: &riscv_rt::TrapFrame) -> ! {
    crate::processor_fault()
}
