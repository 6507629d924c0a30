//! All that differs between the two chips.

#[cfg(rp2040)]
mod rp2040 {
    pub use rp2040_hal as hal;
    use sinew_firmware::Model;

    pub use self::hal::Timer;
    use self::hal::pac::{self, interrupt};
    pub use self::hal::pac::{Interrupt::TIMER_IRQ_0 as ALARM_INTERRUPT, TIMER};

    /// The code that makes flash fast to read, which must run again after each write.
    pub const FLASH_SETUP: *const [u32; 64] = 0x1000_0000 as _;
    pub const RIG_BYTES: usize = Model::PICO_RAM_BYTES as usize;

    #[unsafe(link_section = ".boot2")]
    #[unsafe(no_mangle)]
    static BOOT2: [u8; 256] = rp2040_boot2::BOOT_LOADER_W25Q080;

    pub fn model() -> Model {
        Model::pico()
    }

    pub fn timer(timer: TIMER, resets: &mut pac::RESETS, clocks: &hal::clocks::ClocksManager) -> Timer {
        Timer::new(timer, resets, clocks)
    }

    /// The peripherals whose names differ: the timer, and USB's registers and memory.
    macro_rules! renamed {
        ($pac:ident) => {
            ($pac.TIMER, $pac.USBCTRL_REGS, $pac.USBCTRL_DPRAM)
        };
    }
    pub(crate) use renamed;

    #[interrupt]
    fn TIMER_IRQ_0() {
        crate::board::clear_alarm();
    }
}

#[cfg(rp2350)]
mod rp2350 {
    pub use rp235x_hal as hal;
    use sinew_firmware::Model;

    use self::hal::pac::{self, interrupt};
    pub use self::hal::pac::{Interrupt::TIMER0_IRQ_0 as ALARM_INTERRUPT, TIMER0 as TIMER};

    pub type Timer = hal::Timer<hal::timer::CopyableTimer0>;

    /// The code that makes flash fast to read, which must run again after each write. The boot ROM leaves it here.
    pub const FLASH_SETUP: *const [u32; 64] = 0x400E_0000 as _;
    pub const RIG_BYTES: usize = Model::PICO_2_RAM_BYTES as usize;

    #[unsafe(link_section = ".start_block")]
    #[used]
    static IMAGE: hal::block::ImageDef = hal::block::ImageDef::secure_exe();

    pub fn model() -> Model {
        Model::pico_2()
    }

    pub fn timer(timer: TIMER, resets: &mut pac::RESETS, clocks: &hal::clocks::ClocksManager) -> Timer {
        Timer::new_timer0(timer, resets, clocks)
    }

    /// The peripherals whose names differ: the timer, and USB's registers and memory.
    macro_rules! renamed {
        ($pac:ident) => {
            ($pac.TIMER0, $pac.USB, $pac.USB_DPRAM)
        };
    }
    pub(crate) use renamed;

    #[interrupt]
    fn TIMER0_IRQ_0() {
        crate::board::clear_alarm();
    }
}

#[cfg(rp2040)]
pub use rp2040::*;
#[cfg(rp2350)]
pub use rp2350::*;
