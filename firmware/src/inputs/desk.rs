//! What hosts have asked for, whichever protocol they speak. Positions here are the rig's, before calibration.

use heapless::Vec;

use crate::Position;
use crate::link::Play;
use crate::program::{CHANNELS_MAX, Calibration, Channel, Program};
use crate::safety::{Limiter, Limits};

/// A channel has arrived once it has moved by less than `STILL` in each of so many frames.
const STILL_FRAMES: u8 = 3;
const STILL: Position = Position::lit("0.125");

pub struct Desk {
    /// One for each channel.
    pub aims: Vec<Aim, CHANNELS_MAX>,
    /// For the next tick: a show to start, or `None` to end the one that plays.
    pub show_request: Option<Option<Play>>,
    pub(super) show_is_on: bool,
    /// A glove's force feedback, thumb first.
    pub stops: [u16; 5],
    shows: usize,
}

impl Desk {
    pub(super) fn new(program: &Program<'_>, calibration: &Calibration) -> Self {
        let aims =
            program.settings.channels.iter().map(|channel| Aim::new(channel, calibration, program.tick_micros()));
        let shows = program.rig.model().map_or(0, |model| model.clips().len());
        Self { aims: aims.collect(), show_request: None, show_is_on: false, stops: [0; 5], shows }
    }

    pub(super) fn restart(&mut self) {
        self.aims.iter_mut().for_each(|aim| (aim.wish, aim.sent) = (Wish::Nothing, None));
        (self.show_request, self.show_is_on, self.stops) = (None, false, [0; 5]);
    }

    pub fn has_show(&self, show: u16) -> bool {
        usize::from(show) < self.shows
    }

    pub fn is_show_playing(&self) -> bool {
        self.show_request.map_or(self.show_is_on, |request| request.is_some())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Wish {
    Nothing,
    Go(Position),
    Off,
}

/// Where a host wants one channel. That becomes a target in the rig, never a pulse.
pub struct Aim {
    wish: Wish,
    /// The rig's positions at the end stops. A paced target that went further would be slow to come back.
    reach: [u16; 2],
    /// The host's own limits, which come before the rig's and the gate's.
    pace: Limits,
    pacer: Limiter,
    tick_micros: u32,
    sent: Option<Position>,
    position: Position,
    is_driven: bool,
    still_frames: u8,
}

impl Aim {
    fn new(channel: &Channel, calibration: &Calibration, tick_micros: u32) -> Self {
        let [a, b] = channel.end_stops.map(|stop| calibration.undo(channel.port, stop.into()));
        let (reach, position) = ([a.min(b).floor(), a.max(b).ceil()].map(Position::to_num), channel.park.into());
        let (pace, pacer) = (Limits::new(reach, None, None, tick_micros), Limiter::at(position));
        Self {
            wish: Wish::Nothing,
            reach,
            pace,
            pacer,
            tick_micros,
            sent: None,
            position,
            is_driven: false,
            still_frames: 0,
        }
    }

    pub fn go(&mut self, target: Position) {
        let wish = Wish::Go(target.clamp(self.pace.low, self.pace.high));
        if !matches!(self.wish, Wish::Go(_)) {
            self.pacer = Limiter::at(self.position);
        }
        if core::mem::replace(&mut self.wish, wish) != wish {
            self.still_frames = 0;
        }
    }

    /// Stops its pulses until the next [`go`](Self::go).
    pub fn turn_off(&mut self) {
        self.wish = Wish::Off;
    }

    /// In positions a second, and a second². `None` is no limit.
    pub fn set_pace(&mut self, speed: Option<u32>, acceleration: Option<u32>) {
        self.pace = Limits::new(self.reach, speed, acceleration, self.tick_micros);
    }

    pub fn is_off(&self) -> bool {
        self.wish == Wish::Off
    }

    pub(super) fn is_taken(&self) -> bool {
        self.wish != Wish::Nothing
    }

    /// Where the channel was last sent, unless it is off.
    pub fn position(&self) -> Option<Position> {
        self.is_driven.then_some(self.position)
    }

    /// Whether it is still on its way to where the host sent it.
    pub fn is_moving(&self) -> bool {
        matches!(self.wish, Wish::Go(target) if self.sent != Some(target) || self.still_frames < STILL_FRAMES)
    }

    /// Takes note of a frame.
    pub fn observe(&mut self, position: Position, is_driven: bool) {
        self.still_frames = if position.dist(self.position) < STILL { self.still_frames.saturating_add(1) } else { 0 };
        (self.position, self.is_driven) = (position, is_driven);
    }

    /// This tick's target, if it is new.
    pub(super) fn advance(&mut self) -> Option<Position> {
        let Wish::Go(target) = self.wish else { return None };
        let position = self.pacer.step(target, &self.pace);
        let is_new = self.sent.replace(position) != Some(position);
        if is_new {
            self.still_frames = 0;
        }
        is_new.then_some(position)
    }
}
