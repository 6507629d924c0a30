//! The firmware's own loop on a mock board, in a thread that runs only while a test lets time pass.

mod aims;
mod devices;
mod effects;
mod faults;
mod files;
mod fuzz;
mod glove;
mod listening;
mod pages;
mod parking;
mod pins;
mod protocols;
mod safety;
mod shows;
mod sound;
#[path = "../support/mod.rs"]
mod support;
mod survey;
mod triggers;

use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use sinew_board::Upload;
use sinew_board::mock::{Bench, MockFlash};
use sinew_firmware::link::{self, Deframer, FRAME_BYTES_MAX, Heard, Mode, Reply, Request, Status};
use sinew_firmware::program::Settings;
use sinew_firmware::store::{Area, PAGE};
use sinew_firmware::{Model, Refusal, checksum};
use sinew_harness::{LoadOptions, load};

/// s.
const FRAME: f64 = 0.02;
/// Three sliders, each on a servo of another kind, and two shows that are straight lines.
const SLIDERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/board/sliders.toml");

/// A servo, a wheel, one effect of each kind, and three shows of a second.
const PROP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/board/prop.toml");

fn upload(file: &str, set: &[&str]) -> Upload {
    let options = LoadOptions::default().with_set(set);
    Upload::new(&load(file, &options).unwrap()).unwrap()
}

fn flash_with(upload: &Upload) -> MockFlash {
    let mut flash = MockFlash::new(&Model::pico());
    flash.store(Area::Program, upload.as_bytes()).unwrap();
    flash
}

fn frame(request: &Request) -> Vec<u8> {
    link::encode(1, request, &mut [0; FRAME_BYTES_MAX]).to_vec()
}

/// A board with power. Another tool's bytes go to USB, and requests to the UART.
struct Unit {
    bench: Bench,
    settings: Settings,
    to_board: Sender<(Bench, u64)>,
    from_board: Receiver<Bench>,
    thread: JoinHandle<MockFlash>,
}

impl Unit {
    fn new(file: &str, set: &[&str]) -> Self {
        let upload = upload(file, set);
        Self::power_up(flash_with(&upload), &upload, Bench::default())
    }

    fn armed(file: &str, set: &[&str]) -> Self {
        let mut unit = Self::new(file, set);
        unit.arm();
        unit
    }

    fn power_up(flash: MockFlash, upload: &Upload, bench: Bench) -> Self {
        Self::power_up_as(Model::pico(), flash, upload, bench)
    }

    fn power_up_as(model: Model, mut flash: MockFlash, upload: &Upload, mut bench: Bench) -> Self {
        let ((to_board, orders), (answers, from_board)) = (channel::<(Bench, u64)>(), channel());
        let settings = upload.program().settings;
        bench.multiplexer_pins = settings.multiplexer_pins.to_vec();
        let thread = std::thread::spawn(move || {
            let mut end = 0;
            bench.run(&model, &mut flash, |bench, until| {
                if bench.cables.iter().any(|cable| !cable.to_board.is_empty()) {
                    bench.advance(bench.now() + 200);
                    return true;
                }
                bench.advance(until.min(end));
                until <= end.max(bench.now())
                    || answers.send(std::mem::take(bench)).is_ok()
                        && orders.recv().map(|order| (*bench, end) = order).is_ok()
            });
            flash
        });
        Self { bench: from_board.recv().expect("the firmware panicked"), settings, to_board, from_board, thread }
    }

    fn power_off(self) -> MockFlash {
        drop(self.to_board);
        self.thread.join().unwrap()
    }

    /// Lets the board take all bytes, and at least this much time pass.
    fn wait(&mut self, seconds: f64) {
        let end = self.bench.now() + (seconds * 1e6).round() as u64;
        self.to_board.send((std::mem::take(&mut self.bench), end)).unwrap();
        self.bench = self.from_board.recv().expect("the firmware panicked");
    }

    /// Sends bytes over USB, and gives all that has come back.
    fn send(&mut self, bytes: &[u8]) -> Vec<u8> {
        self.exchange(0, bytes)
    }

    fn exchange(&mut self, port: usize, bytes: &[u8]) -> Vec<u8> {
        self.bench.cables[port].to_board.extend(bytes);
        self.wait(0.0);
        std::mem::take(&mut self.bench.cables[port].from_board)
    }

    fn ask_on(&mut self, port: usize, request: &Request) -> Reply {
        let mut deframer = Deframer::default();
        let reply = |byte| match deframer.push(byte) {
            Heard::Frame(frame) if frame.sequence == 1 => frame.message,
            _ => None,
        };
        self.exchange(port, &frame(request)).into_iter().filter_map(reply).last().expect("no reply")
    }

    fn ask(&mut self, request: Request) -> Result<(), Refusal> {
        match self.ask_on(1, &request) {
            Reply::Done => Ok(()),
            Reply::Refused(refusal) => Err(refusal),
            other => panic!("{other:?}"),
        }
    }

    fn status(&mut self) -> Status {
        let Reply::Status(status) = self.ask_on(1, &Request::Status) else { panic!("no status") };
        status
    }

    fn arm(&mut self) {
        self.ask(Request::Arm(None)).unwrap();
        let is_live = (0..1000).any(|_| {
            self.wait(FRAME);
            self.status().mode == Mode::Live
        });
        assert!(is_live);
    }

    fn set(&mut self, slider: u16, value: f64) {
        self.ask(Request::Set(slider, sinew_core::Fx::from_num(value).to_bits())).unwrap();
    }

    fn prop(&mut self) -> link::PropStatus {
        let Reply::Prop(prop) = self.ask_on(1, &Request::Prop) else { panic!("no status") };
        prop
    }

    fn store(&mut self, area: Area, bytes: &[u8]) -> Result<(), Refusal> {
        self.ask(Request::Begin(area, bytes.len() as u32))?;
        for (page, offset) in bytes.chunks(PAGE).zip((0..).step_by(PAGE)) {
            self.ask(Request::Write(offset, page.try_into().unwrap()))?;
        }
        self.ask(Request::Commit(area, checksum(bytes)))
    }

    /// The time in s and the position of each of a channel's pulses.
    fn pulses(&self, channel: usize) -> Vec<(f64, f64)> {
        let pulses = self.bench.pulses.iter().filter(|pulse| pulse.port == self.settings.channels[channel].port);
        pulses.map(|pulse| (pulse.time as f64 / 1e6, pulse.position)).collect()
    }

    /// A channel's pulse in the last frame.
    fn pulse(&self, channel: usize) -> Option<f64> {
        let is_recent = |pulse: &&(f64, f64)| pulse.0 > self.bench.now() as f64 / 1e6 - FRAME - 1e-9;
        self.pulses(channel).last().filter(is_recent).map(|pulse| pulse.1)
    }

    #[track_caller]
    fn assert_at(&self, channel: usize, position: f64, tolerance: f64) {
        let pulse = self.pulse(channel);
        assert!(pulse.is_some_and(|pulse| (pulse - position).abs() <= tolerance), "{pulse:?} is not {position}");
    }

    #[track_caller]
    fn assert_within_end_stops(&self) {
        for (index, channel) in self.settings.channels.iter().enumerate() {
            let [low, high] = channel.end_stops.map(f64::from);
            let stray = self.pulses(index).into_iter().find(|pulse| !(low..=high).contains(&pulse.1));
            assert_eq!(stray, None, "channel {index} passes an end stop, {low} or {high}");
        }
    }

    /// Every pulse so far is within the end stops, and within the limits but for the rounding of its output.
    #[track_caller]
    fn assert_safe(&self) {
        self.assert_within_end_stops();
        for (index, channel) in self.settings.channels.iter().enumerate() {
            let count = match channel.port.key() {
                "pin" => 0.5,
                "pca9685" => 4.88,
                _ => 1.0,
            };
            let pulses = self.pulses(index);
            for pair in pulses.windows(2) {
                let most = f64::from(channel.speed_max) * FRAME + count + 1e-9;
                assert!((pair[1].1 - pair[0].1).abs() <= most, "channel {index} is too fast: {pair:?}");
            }
            for three in pulses.windows(3).filter(|three| three[2].0 - three[0].0 < 2.5 * FRAME) {
                let most =
                    channel.acceleration_max.map_or(f64::MAX, |most| f64::from(most) * FRAME * FRAME + 2.0 * count);
                assert!((three[2].1 - 2.0 * three[1].1 + three[0].1).abs() <= most, "channel {index} jerks: {three:?}");
            }
        }
    }
}

/// A line for Bottango, with its sum.
fn bottango(body: &str) -> Vec<u8> {
    format!("{body},h{}\n", body.bytes().map(u32::from).sum::<u32>()).into_bytes()
}

/// Maestro's command to send a channel to so many µs.
fn maestro_target(channel: u8, micros: u16) -> Vec<u8> {
    vec![0x84, channel, (micros * 4 % 128) as u8, (micros * 4 / 128) as u8]
}
