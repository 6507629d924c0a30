//! What the firmware needs of a board.

use embedded_hal::delay::DelayNs;
use embedded_hal::digital::{InputPin, OutputPin};
use embedded_hal::i2c::I2c;
use embedded_hal::pwm::SetDutyCycle;
use embedded_io::{Read, ReadReady, Write, WriteReady};
use heapless::String;
use serde::{Deserialize, Serialize};

use crate::JobPins;
use crate::store::{self, Area};

/// A kind of board, and the room that it has for a rig.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Model {
    /// As people call it on the command line.
    pub name: String<16>,
    /// Of the processor.
    pub clock_hz: u32,
    /// The flash that the firmware itself leaves free.
    pub flash_bytes: u32,
    /// The RAM that it leaves free.
    pub ram_bytes: u32,
    /// How many general pins it has, up to 32. Each can pulse a servo, read a switch or address a multiplexer. On a
    /// Pico or a Servo 2040, some of them have jobs or lead nowhere.
    pub pins: u8,
}

impl Model {
    /// The [`ram_bytes`](Self::ram_bytes) of [`pico`](Self::pico).
    pub const PICO_RAM_BYTES: u32 = 160 * 1024;
    /// The [`ram_bytes`](Self::ram_bytes) of [`pico_2`](Self::pico_2).
    pub const PICO_2_RAM_BYTES: u32 = 416 * 1024;

    /// The Raspberry Pi Pico.
    pub fn pico() -> Self {
        Self::new("pico", 200_000_000, 1024 * 1024, Self::PICO_RAM_BYTES, 29)
    }

    /// The Raspberry Pi Pico 2.
    pub fn pico_2() -> Self {
        Self::new("pico2", 150_000_000, 3072 * 1024, Self::PICO_2_RAM_BYTES, 29)
    }

    /// Any other board. Its name is cut to 16 bytes.
    pub fn new(name: &str, clock_hz: u32, flash_bytes: u32, ram_bytes: u32, pins: u8) -> Self {
        let mut short = String::new();
        _ = name.chars().try_for_each(|letter| short.push(letter));
        Self { name: short, clock_hz, flash_bytes, ram_bytes, pins }
    }

    /// The most bytes that an upload to `area` can have.
    #[doc(hidden)]
    pub fn capacity(&self, area: Area) -> usize {
        store::capacity(self.flash_bytes as usize, area)
    }
}

/// Where a host can be. There will be no others here: a later way in would be a new method of [`Board`], with a default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum HostPort {
    /// USB CDC.
    #[default]
    Usb,
    /// A UART, 8N1.
    Uart,
}

impl HostPort {
    /// The UART's baud rate unless a program gives another.
    pub const BAUD: u32 = 115_200;
}

/// What a program does with the pins. A mask has one bit for each general pin, and no pin has two roles. The others
/// are left low, since a servo may be plugged into one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wiring {
    /// The pins that pulse servos.
    pub pwm_pins: u32,
    /// The pins that are plain outputs.
    pub output_pins: u32,
    /// The pins that are inputs, with a pull-up.
    pub input_pins: u32,
    /// µs from one pulse to the next, 3,000 to 25,000.
    pub frame_micros: u32,
    /// Of the servo bus, or 0 if there is none.
    pub bus_baud: u32,
    /// Of the host's UART, 1,200 to 250,000. What has been written to it must leave at the old rate first.
    pub host_baud: u32,
    /// On a Pico or a Servo 2040, the pins of its buses and its other jobs. Any other board has its own.
    #[doc(hidden)]
    pub job_pins: JobPins,
    /// Those of `input_pins` that have a pull-down instead.
    pub pull_down_pins: u32,
    /// The pins that dim LEDs.
    pub led_pins: u32,
    /// Those of `output_pins` and `led_pins` that are high while what they drive is off. They start so, and a panic leaves them so.
    pub active_low_pins: u32,
    /// The pin of a chain of WS2812 pixels.
    pub pixel_pin: Option<u8>,
    /// Where sound from the flash comes out.
    pub speaker: Option<Speaker>,
    /// The pin that sends to a DFPlayer Mini, at 9,600 baud, 8N1.
    pub dfplayer_pin: Option<u8>,
}

/// One channel of sound. From [`Board::connect`] on, the board plays a ring of samples round and round, which is silent at first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Speaker {
    /// Where it is wired.
    pub pins: SpeakerPins,
    /// 8,000, 16,000 or 32,000 a second, exactly, by the crystal that [`Board::now`] runs from.
    pub sample_rate: u32,
}

impl Speaker {
    /// The size of the ring.
    pub const RING_SAMPLES: usize = 2048;
}

/// How a speaker's amplifier is wired. There will be no others here: a later way would be a new field of [`Wiring`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SpeakerPins {
    /// I2S, with 16 bits and the same sample on both sides.
    I2s {
        /// The bit clock. The word clock is on the next pin.
        clock: u8,
        /// The samples.
        data: u8,
    },
    /// One pin's duty cycle, which is a half for silence.
    Pwm(u8),
}

/// A serial port. `read` and `write` are called only when it says that it is ready.
pub trait Serial: Read + ReadReady + Write + WriteReady {}

impl<T: Read + ReadReady + Write + WriteReady> Serial for T {}

/// A simulated board's power has gone.
#[derive(Clone, Copy, Debug)]
pub struct PowerOff;

/// A board's clock, watchdog and peripherals. From reset until [`connect`](Self::connect), and in its panic handler, a
/// board must itself keep every pulse and every effect off.
pub trait Board {
    /// What it is.
    fn model(&self) -> Model;

    /// µs since reset.
    fn now(&mut self) -> u64;

    /// µs on the clock that a profile is read from. Only a simulated board, whose time stands still while it works, needs
    /// one other than [`now`](Self::now).
    fn stopwatch(&mut self) -> u64 {
        self.now()
    }

    /// Sleeps until that time, or less. It must wake when a host port has a byte. A real board never gives an error.
    fn wait(&mut self, until: u64) -> Result<(), PowerOff>;

    /// For waits of a few µs.
    fn delay(&mut self) -> impl DelayNs;

    /// Puts off the reset that comes after about a second without this call.
    fn feed_watchdog(&mut self);

    /// Whether the last reset was the watchdog's.
    fn was_reset_by_watchdog(&self) -> bool;

    /// A rig is about to start, and leaves `spare`, the end of the memory that [`run`](crate::run) was given. No memory is touched
    /// before the first call, and `spare` is not touched until the next. So a board may keep code there, as the Pico does.
    fn leave_memory(&mut self, spare: &mut [u64]) {
        let _ = spare;
    }

    /// Gives the pins their roles, with every pulse off, and starts a PWM frame at this moment.
    fn connect(&mut self, wiring: Wiring);

    /// A general pin that pulses. A new duty cycle must take effect when the next frame starts.
    fn pwm(&mut self, pin: u8) -> impl SetDutyCycle;

    /// A general pin that is an input.
    fn input(&mut self, pin: u8) -> impl InputPin;

    /// A general pin that is an output.
    fn output(&mut self, pin: u8) -> impl OutputPin;

    /// The stop switch, with a pull-up.
    fn stop_input(&mut self) -> impl InputPin;

    /// One conversion of the analogue input, 0 to 4,095.
    fn analog(&mut self) -> u16;

    /// The bus of the PCA9685s, at 400 kHz.
    fn i2c(&mut self) -> impl I2c;

    /// Their OE pin. High stops their pulses.
    fn pca9685_off(&mut self) -> impl OutputPin;

    /// The half-duplex servo bus. `write` takes the line, and `flush` gives it up when the last bit has left.
    fn bus(&mut self) -> impl Serial;

    /// A host's port. Bytes that come during a tick must be kept.
    fn host(&mut self, port: HostPort) -> impl Serial;

    /// Whether a host has opened `port` since the last call, as USB's DTR shows by rising. Bottango is greeted then.
    fn take_opening(&mut self, port: HostPort) -> bool {
        let _ = port;
        false
    }

    /// Whether it has the four methods below. If not, it refuses a program that needs one.
    fn has_lights_and_sound(&self) -> bool {
        false
    }

    /// Has one of [`Wiring::led_pins`] high for `duty` out of 65,535, at a rate too fast to be seen.
    fn dim(&mut self, pin: u8, duty: u16) {
        let _ = (pin, duty);
    }

    /// Starts to send up to 900 bytes to the pixels, and does not wait. The last have had 10 µs each, and then 300 µs.
    fn send_pixels(&mut self, bytes: &[u8]) {
        let _ = bytes;
    }

    /// Replaces samples of the [`Speaker`]'s ring, from `slot` on and not past its end. The board may fetch one up to 0.75 ms early.
    fn fill_speaker(&mut self, slot: usize, samples: &[i16]) {
        let _ = (slot, samples);
    }

    /// Starts to send a command to the DFPlayer, and does not wait. The last has left.
    fn tell_dfplayer(&mut self, packet: &[u8; 10]) {
        let _ = packet;
    }
}

/// NOR flash that can be read in place. Offsets count from the start of [`bytes`](Self::bytes). A write need not
/// report failure, since everything is read back.
pub trait Flash {
    /// All [`Model::flash_bytes`] of it, aligned to 4.
    fn bytes(&self) -> &[u8];

    /// Sets the [`SECTOR`](crate::SECTOR) bytes at a multiple of that size to 0xFF.
    fn erase(&mut self, offset: usize);

    /// Clears each bit that is clear in `page`, at a multiple of its size.
    fn program(&mut self, offset: usize, page: &[u8; store::PAGE]);
}
