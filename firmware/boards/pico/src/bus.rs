//! The half-duplex servo bus: a UART, and a pin that is high while it sends.

use embedded_io::{ErrorKind, ErrorType, Read, ReadReady, Write, WriteReady};

use crate::chip::hal::fugit::{HertzU32, RateExtU32};
use crate::chip::hal::gpio::bank0::{Gpio20, Gpio21};
use crate::chip::hal::gpio::{FunctionUart, Pin, PullUp};
use crate::chip::hal::pac::UART1;
use crate::chip::hal::uart::{DataBits, Disabled, Enabled, StopBits, UartConfig, UartPeripheral};
use crate::pins::BUS_DIRECTION;

type Uart<S> = UartPeripheral<S, UART1, (Pin<Gpio20, FunctionUart, PullUp>, Pin<Gpio21, FunctionUart, PullUp>)>;

pub struct Bus {
    uart: Option<Uart<Enabled>>,
    clock: HertzU32,
}

pub fn config(baud: u32) -> UartConfig {
    UartConfig::new(baud.Hz(), DataBits::Eight, None, StopBits::One)
}

impl Bus {
    pub fn new(uart: Uart<Disabled>, clock: HertzU32) -> Self {
        Self { uart: uart.enable(config(1_000_000), clock).ok(), clock }
    }

    pub fn set_baud(&mut self, baud: u32) {
        self.uart = self.uart.take().and_then(|uart| uart.disable().enable(config(baud), self.clock).ok());
    }

    fn uart(&mut self) -> Result<&mut Uart<Enabled>, ErrorKind> {
        self.uart.as_mut().ok_or(ErrorKind::NotConnected)
    }
}

impl ErrorType for Bus {
    type Error = ErrorKind;
}

impl Read for Bus {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        self.uart()?.read_raw(buffer).map_err(|_| ErrorKind::InvalidData)
    }
}

impl ReadReady for Bus {
    fn read_ready(&mut self) -> Result<bool, ErrorKind> {
        Ok(self.uart()?.uart_is_readable())
    }
}

impl Write for Bus {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        let uart = self.uart()?;
        BUS_DIRECTION.set(true);
        uart.write_full_blocking(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> Result<(), ErrorKind> {
        while self.uart()?.uart_is_busy() {}
        BUS_DIRECTION.set(false);
        Ok(())
    }
}

impl WriteReady for Bus {
    fn write_ready(&mut self) -> Result<bool, ErrorKind> {
        Ok(true)
    }
}
