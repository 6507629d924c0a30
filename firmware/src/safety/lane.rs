//! One channel's way through the gate.

use super::watch::Watch;
use super::{Demand, Limiter, Limits};
use crate::Position;
use crate::link::{ChannelStatus, Mode, Reading, Trouble};
use crate::outputs::{Contact, Drive};
use crate::program::{Calibration, Channel, Guard, Port, Reaction, Settings};

/// A channel that keeps within this of one place is standing still.
const STILL: Position = Position::lit("2");
/// From dropping out to the next try, for a servo that is to go on.
const RETRY_MICROS: u32 = 1_000_000;
/// Counts a second at which a bus servo leaves where it was found: 44° a second. Nobody has asked for that move.
const STARTING_SPEED: u32 = 500;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Power {
    Off,
    /// Its servo is being made ready.
    Waking,
    On,
    /// Off for having stood still. It starts again without waiting its turn.
    Resting,
    /// A trouble has taken it out, until the board is armed again.
    Out,
    /// It is only ever read.
    Limp,
}

pub struct Lane {
    pub power: Power,
    pub guard: Guard,
    pub watch: Watch,
    /// The last since arming that took it out, or that the whole board acted on.
    pub trouble: Option<Trouble>,
    /// How often it was started again, and after what the last time.
    pub restarts: Option<(u16, Trouble)>,
    /// Whether its servo is left as it was last driven, where it would otherwise be turned off. It may be holding a load.
    is_kept: bool,
    /// Whether its servo can take a position in this frame.
    is_reached: bool,
    /// Whether it could not in the last frame. Its first position is then where it stands, or the last, which may have been lost.
    is_fresh: bool,
    /// Whether its position is a speed. It stands still only at its park position, and starts there.
    is_continuous: bool,
    out_micros: u32,
    limits: Limits,
    /// The speed of `limits` while the board starts, and from then on.
    starting_speed: Position,
    full_speed: Position,
    /// While the channel is off, this is the best guess at where its servo stands.
    limiter: Limiter,
    /// One of the next two: the first while the board starts, and the second from then on.
    park: Position,
    home: Position,
    /// Where it can be let go.
    resting_place: Position,
    still_at: Position,
    still_micros: u32,
    limited_frames: u32,
}

impl Lane {
    pub fn new(settings: &Settings, index: usize, calibration: &Calibration) -> Self {
        let (channel, guard, frame_micros) = (&settings.channels[index], settings.guard(index), settings.frame_micros);
        let park = calibration.park(channel).into();
        let limits_at = |speed| Limits::new(channel.end_stops, Some(speed), channel.acceleration_max, frame_micros);
        let limits = limits_at(channel.speed_max);
        let starting_speed = match channel.port {
            Port::Bus(..) => limits_at(channel.speed_max.min(STARTING_SPEED)).speed,
            _ => limits.speed,
        };
        Self {
            power: if guard.is_limp { Power::Limp } else { Power::Off },
            guard,
            watch: Watch::default(),
            trouble: None,
            restarts: None,
            is_kept: false,
            is_reached: false,
            is_fresh: false,
            is_continuous: settings.continuous >> index & 1 == 1,
            out_micros: 0,
            limits,
            starting_speed,
            full_speed: limits.speed,
            limiter: Limiter::at(park),
            park,
            home: park,
            resting_place: park,
            still_at: park,
            still_micros: 0,
            limited_frames: 0,
        }
    }

    pub fn arm(&mut self) {
        (self.limited_frames, self.trouble, self.watch) = (0, None, Watch::default());
        if self.power == Power::Out {
            self.power = Power::Off;
        }
    }

    pub fn enter(&mut self, mode: Mode) {
        self.park = if mode == Mode::Starting { self.home } else { self.resting_place };
        // One that is already going faster keeps its speed, since a cut would break its limit on acceleration.
        let is_slow = self.power != Power::On || self.limiter.speed() <= self.starting_speed;
        self.limits.speed = if mode == Mode::Starting && is_slow { self.starting_speed } else { self.full_speed };
    }

    /// Whether `demand` needs it to start without waiting its turn.
    pub fn must_resume(&self, demand: Demand) -> bool {
        match (self.power, self.target(demand)) {
            (Power::Resting, Some(target)) => target.dist(self.still_at) > STILL,
            (Power::Out, Some(_)) => self.out_micros >= RETRY_MICROS && self.reaction() == Some(Reaction::Continue),
            _ => false,
        }
    }

    fn reaction(&self) -> Option<Reaction> {
        self.trouble.map(|trouble| self.guard.reaction(trouble))
    }

    /// Takes note of how its servo is, and gives a trouble that takes it out. With `rests_where_found`, a servo that
    /// starts from limp can be let go there again.
    pub fn meet(&mut self, contact: Contact, rests_where_found: bool) -> Option<Trouble> {
        self.is_fresh = !self.is_reached || self.power != Power::On;
        self.is_reached = matches!(contact, Contact::Ready(_));
        match (self.power, contact) {
            (Power::Waking | Power::On, Contact::Failed(trouble)) => {
                // One that was found unfit to start may have been given torque.
                self.is_kept = self.power == Power::On || self.is_kept && trouble == Trouble::Silent;
                self.drop_out(trouble);
                return Some(trouble);
            }
            (Power::Waking, Contact::Ready(found_at)) => {
                let position = found_at.unwrap_or(if self.is_continuous { self.home } else { self.limiter.position() });
                if rests_where_found && !self.is_kept {
                    self.resting_place = position.clamp(self.limits.low, self.limits.high);
                }
                (self.power, self.limiter, self.watch) = (Power::On, Limiter::at(position), Watch::default());
                (self.still_at, self.still_micros, self.is_kept) = (position, 0, false);
                if let Some(trouble) = self.trouble.take() {
                    self.restarts = Some((self.restarts.map_or(1, |restarts| restarts.0.saturating_add(1)), trouble));
                }
            }
            (Power::Out, Contact::Failed(Trouble::Reset)) if self.trouble == Some(Trouble::Silent) => {
                self.trouble = Some(Trouble::Reset)
            }
            // Its servo stands at its last position meanwhile, and must go on from there.
            (Power::On, Contact::Waiting) => self.limiter = Limiter::at(self.limiter.position()),
            _ => {}
        }
        None
    }

    /// Gives a trouble that begins with this reading, if its servo may have torque.
    pub fn observe(&mut self, reading: (Reading, u64)) -> Option<Trouble> {
        match self.power {
            Power::On => self.watch.observe(reading, self.limiter.position(), &self.guard),
            _ if self.is_kept => self.watch.observe_kept(reading, &self.guard),
            _ => None,
        }
    }

    pub fn drop_out(&mut self, trouble: Trouble) {
        (self.power, self.trouble, self.out_micros) = (Power::Out, Some(trouble), 0);
        (self.limiter, self.watch) = (Limiter::at(self.limiter.position()), Watch::default());
        self.is_kept &= self.reaction() != Some(Reaction::Release);
    }

    fn target(&self, demand: Demand) -> Option<Position> {
        match demand {
            Demand::Go(position) => Some(position.clamp(self.limits.low, self.limits.high)),
            Demand::Park => Some(self.park),
            Demand::Hold if self.is_continuous => Some(self.park),
            Demand::Hold | Demand::Release => None,
        }
    }

    pub fn follow(&mut self, demand: Demand, frame_micros: u32) {
        self.out_micros = self.out_micros.saturating_add(frame_micros);
        if matches!(demand, Demand::Release) {
            self.is_kept = false;
            if matches!(self.power, Power::Waking | Power::On | Power::Resting) {
                (self.power, self.watch) = (Power::Off, Watch::default());
            }
        }
        if self.power != Power::On || !self.is_reached || self.is_fresh {
            return;
        }
        let wanted = self.target(demand).unwrap_or(self.limiter.position());
        let eased = if self.guard.on_stall == Reaction::Continue { wanted } else { self.watch.ease(wanted) };
        match demand {
            Demand::Hold if eased == wanted && !self.is_continuous => _ = self.limiter.brake(&self.limits),
            Demand::Go(target) => {
                let limited = self.limiter.step(eased, &self.limits) != target;
                self.limited_frames = self.limited_frames.saturating_add(limited.into());
            }
            _ => _ = self.limiter.step(eased, &self.limits),
        }
    }

    pub fn rest_if_still(&mut self, channel: &Channel, micros: u32) {
        let (Power::On, false, Some(rest_after_ms)) = (self.power, self.is_fresh, channel.rest_after_ms) else {
            return;
        };
        let is_turning = self.is_continuous && self.limiter.position().dist(self.park) > STILL;
        if is_turning || self.limiter.position().dist(self.still_at) > STILL {
            (self.still_at, self.still_micros) = (self.limiter.position(), 0);
        }
        self.still_micros = self.still_micros.saturating_add(micros);
        if self.still_micros / 1000 > rest_after_ms && !is_turning {
            (self.power, self.watch) = (Power::Resting, Watch::default());
        }
    }

    /// Whether it is as near to its park position as it will get.
    pub fn is_parked(&self) -> bool {
        let is_there = self.limiter.position() == self.park || self.watch.is_stalled();
        self.power != Power::On || self.limiter.is_settled() && is_there
    }

    pub fn position(&self) -> Position {
        self.limiter.position()
    }

    pub fn drive(&self) -> Drive {
        match self.power {
            Power::On if self.is_reached => Drive::At(self.position()),
            Power::On | Power::Waking => Drive::Keep(self.position()),
            _ if self.is_kept => Drive::Keep(self.position()),
            _ => Drive::Off,
        }
    }

    pub fn status(&self) -> ChannelStatus {
        ChannelStatus {
            position: self.position().round().saturating_to_num(),
            on: self.power == Power::On,
            silent: self.power == Power::Out,
            limited_frames: self.limited_frames,
        }
    }
}
