//! What the runner needs of an emulated machine: its recording, a count of instructions and the depth of its stack.

#[cfg_attr(target_arch = "arm", path = "arm.rs")]
#[cfg_attr(target_arch = "riscv32", path = "riscv32.rs")]
mod processor;

use core::hint::black_box;

pub use processor::entry;

/// The bytes at the start of the `RECORDING` region, after one word that gives their length.
pub fn recording() -> &'static [u8] {
    unsafe extern "C" {
        static _recording_start: u32;
        static _recording_end: u32;
    }
    let (start, end) = (&raw const _recording_start, &raw const _recording_end);
    // SAFETY: the linker keeps this region for the recording, nothing writes to it, and the slice stays inside it.
    unsafe {
        let bytes = start.add(1).cast::<u8>();
        let length = (start.read_volatile() as usize).min(end.addr() - bytes.addr());
        core::slice::from_raw_parts(bytes, length)
    }
}

/// Counts instructions. It needs QEMU's `-icount shift=0`, under which each instruction takes 1 ns.
pub struct Counter(());

impl Counter {
    /// Starts the counter, and tries it on a loop of known length.
    pub fn start() -> Self {
        const INSTRUCTIONS: u32 = 2_000_000;
        processor::start_clock();
        let counter = Self(());
        let counted = counter.count(|| processor::spin(INSTRUCTIONS / 2));
        assert!(counted.abs_diff(INSTRUCTIONS) < 200, "the counter is off; run QEMU with -icount shift=0");
        counter
    }

    #[inline(never)]
    pub fn count(&self, work: impl FnOnce()) -> u32 {
        let start = processor::clock();
        black_box(work)();
        processor::instructions_between(start, processor::clock())
    }
}

/// A pattern laid below the stack pointer, which calls wear away.
pub struct Stack {
    top: usize,
}

impl Stack {
    const PAINT: u32 = 0xC5C5_C5C5;
    const DEPTH: usize = 256 * 1024;

    #[inline(always)]
    pub fn paint() -> Self {
        let top = processor::stack_pointer();
        let mut address = top - Self::DEPTH;
        while address < top {
            // SAFETY: this is RAM below the stack pointer and far above the statics, and no interrupt is enabled.
            unsafe { (address as *mut u32).write_volatile(Self::PAINT) };
            address += size_of::<u32>();
        }
        Self { top }
    }

    /// Bytes that calls have used since the paint was laid.
    pub fn used(&self) -> usize {
        // SAFETY: these are the words that `paint` wrote.
        let is_worn = |&address: &usize| unsafe { (address as *const u32).read_volatile() } != Self::PAINT;
        (self.top - Self::DEPTH..self.top).step_by(size_of::<u32>()).find(is_worn).map_or(0, |lowest| self.top - lowest)
    }
}
