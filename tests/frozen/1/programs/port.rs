//! A port of `sinew-firmware` to a board that is only a clock. It boots from a stored flash image.

use embedded_hal::{delay, digital, i2c, pwm};
use sinew_firmware::{Board, Flash, HostPort, Model, PAGE, PowerOff, SECTOR, Serial, Wiring};
use std::convert::Infallible;

/// Stands for every peripheral but the PWM: an open switch, and a bus or a port with nothing on it.
struct Nothing;

impl delay::DelayNs for Nothing {
    fn delay_ns(&mut self, _: u32) {}
}

impl digital::ErrorType for Nothing {
    type Error = Infallible;
}

impl digital::InputPin for Nothing {
    fn is_high(&mut self) -> Result<bool, Infallible> {
        Ok(true)
    }

    fn is_low(&mut self) -> Result<bool, Infallible> {
        Ok(false)
    }
}

impl digital::OutputPin for Nothing {
    fn set_low(&mut self) -> Result<(), Infallible> {
        Ok(())
    }

    fn set_high(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}

impl i2c::ErrorType for Nothing {
    type Error = i2c::ErrorKind;
}

impl i2c::I2c for Nothing {
    fn transaction(&mut self, _: u8, _: &mut [i2c::Operation<'_>]) -> Result<(), i2c::ErrorKind> {
        Err(i2c::ErrorKind::Bus)
    }
}

impl embedded_io::ErrorType for Nothing {
    type Error = Infallible;
}

impl embedded_io::Read for Nothing {
    fn read(&mut self, _: &mut [u8]) -> Result<usize, Infallible> {
        Ok(0)
    }
}

impl embedded_io::ReadReady for Nothing {
    fn read_ready(&mut self) -> Result<bool, Infallible> {
        Ok(false)
    }
}

impl embedded_io::Write for Nothing {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, Infallible> {
        Ok(bytes.len())
    }

    fn flush(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}

impl embedded_io::WriteReady for Nothing {
    fn write_ready(&mut self) -> Result<bool, Infallible> {
        Ok(true)
    }
}

/// A duty cycle counts the µs of a 20 ms frame.
struct Servo<'a>(&'a mut Vec<(u8, u16)>, u8);

impl pwm::ErrorType for Servo<'_> {
    type Error = Infallible;
}

impl pwm::SetDutyCycle for Servo<'_> {
    fn max_duty_cycle(&self) -> u16 {
        20_000
    }

    fn set_duty_cycle(&mut self, duty: u16) -> Result<(), Infallible> {
        self.0.push((self.1, duty));
        Ok(())
    }
}

struct Clock {
    now: u64,
    pulses: Vec<(u8, u16)>,
}

impl Board for Clock {
    fn model(&self) -> Model {
        let pico = Model::pico();
        Model::new("clock", pico.clock_hz, pico.flash_bytes, pico.ram_bytes, pico.pins)
    }

    fn now(&mut self) -> u64 {
        self.now
    }

    fn wait(&mut self, until: u64) -> Result<(), PowerOff> {
        self.now = until.max(self.now + 1);
        if self.now < 10_000_000 { Ok(()) } else { Err(PowerOff) }
    }

    fn delay(&mut self) -> impl delay::DelayNs {
        Nothing
    }

    fn feed_watchdog(&mut self) {}

    fn was_reset_by_watchdog(&self) -> bool {
        false
    }

    fn connect(&mut self, wiring: Wiring) {
        assert_eq!(wiring.pwm_pins & wiring.input_pins, 0);
    }

    fn pwm(&mut self, pin: u8) -> impl pwm::SetDutyCycle {
        Servo(&mut self.pulses, pin)
    }

    fn input(&mut self, _: u8) -> impl digital::InputPin {
        Nothing
    }

    fn output(&mut self, _: u8) -> impl digital::OutputPin {
        Nothing
    }

    fn stop_input(&mut self) -> impl digital::InputPin {
        Nothing
    }

    fn analog(&mut self) -> u16 {
        0
    }

    fn i2c(&mut self) -> impl i2c::I2c {
        Nothing
    }

    fn pca9685_off(&mut self) -> impl digital::OutputPin {
        Nothing
    }

    fn bus(&mut self) -> impl Serial {
        Nothing
    }

    fn host(&mut self, _: HostPort) -> impl Serial {
        Nothing
    }
}

struct Store(Vec<u32>);

impl Flash for Store {
    fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }

    fn erase(&mut self, offset: usize) {
        bytemuck::cast_slice_mut(&mut self.0)[offset..][..SECTOR].fill(0xff_u8);
    }

    fn program(&mut self, offset: usize, page: &[u8; PAGE]) {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut self.0);
        bytes[offset..].iter_mut().zip(page).for_each(|(byte, new)| *byte &= new);
    }
}

/// Each pin and pulse width that the first 10 s bring. `image` is the start of the flash, and the rest is blank.
pub fn run(image: &[u8]) -> Vec<(u8, u16)> {
    let mut board = Clock { now: 0, pulses: Vec::new() };
    let mut flash = Store(vec![u32::MAX; board.model().flash_bytes as usize / 4]);
    bytemuck::cast_slice_mut(&mut flash.0)[..image.len()].copy_from_slice(image);
    let mut memory = vec![0; board.model().ram_bytes as usize / 8];
    let PowerOff = sinew_firmware::run(&mut board, &mut flash, &mut memory);
    board.pulses
}
