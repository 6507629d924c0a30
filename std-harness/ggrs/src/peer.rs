//! One machine's part in a match.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::hash::Hash;
use std::io::{self, Write};
use std::net::SocketAddr;
use std::time::Instant;

use ggrs::NonBlockingSocket;
use sinew_core::{Event, Fx, Simulation, View, hash_state};

use crate::parcel::Start;
use crate::prediction::{Inputs, Prediction};
use crate::recording::{self, Recording};
use crate::session::Session;
use crate::settings::LAG_MAX;
use crate::smoothing::Smoothing;
use crate::socket::Socket;
use crate::terms::Terms;
use crate::timeline::Timeline;
use crate::{Error, Game, Mode, Picture, Settings, Statistics};

/// The confirmed ticks that a dump can reach back, and whose checksums are kept.
const TICKS_KEPT: u32 = 240;

const CANNOT_SAVE: Error = Error::Settings(
    "a match can be joined or watched only if its game can be sent; write `Game::save` and `Game::load`",
);

/// What a peer is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// It waits for the match to start, or for its state to come. There is nothing to draw yet.
    Connecting,
    /// It shows the match, and its inputs do not count: it is a spectator, or has yet to come in.
    Watching,
    /// Its players are in the match.
    Playing,
}

/// One machine's part in a match. It is `Send` and `Sync` if the game, its inputs and the addresses are.
pub struct Peer<'a, G: Game, A: Clone + Eq + Hash + Debug + 'static = SocketAddr> {
    session: Session<G, A>,
    prediction: Prediction<'a, G>,
    local_players: Vec<usize>,
    /// Those of the frames that the last `advance` confirmed.
    events: Vec<Event>,
    /// By confirmed frame.
    checksums: BTreeMap<u32, u64>,
    /// The first frame whose checksum the next packets carry.
    checksums_from: u32,
    has_desynced: bool,
    recording: Recording<'a>,
    smoothing: Smoothing,
    /// The tick from which the last `advance` played on.
    tick_before: u32,
}

impl<'a, G: Game, A: Clone + Eq + Hash + Debug + 'static> Peer<'a, G, A> {
    /// Takes part in a match that starts from the present state of `simulation` and `game`. With [`Settings::join`] or
    /// [`Settings::watch`], the match's own state replaces those when it has come.
    pub fn new(
        simulation: Simulation<'a>,
        game: G,
        settings: Settings<A>,
        socket: impl NonBlockingSocket<A> + Send + 'static,
    ) -> Result<Self, Error> {
        let (rig, mode, last_tick) = (simulation.rig(), settings.mode, settings.last_tick);
        settings.check(rig.state_words()).map_err(Error::Settings)?;
        let can_save = game.save().is_some();
        if !can_save && (settings.late.is_some() || settings.vacancies > 0) {
            return Err(CANNOT_SAVE);
        }
        let mut timeline = Timeline::new(simulation, game, TICKS_KEPT + LAG_MAX);
        timeline.flip = settings.flip;
        let local_players = settings.local_players();
        let terms = Terms {
            revision: rig.revision(),
            rig: rig.hash(),
            mode,
            start: timeline.checksum(),
            players: settings.players.len() + settings.vacancies,
            machines: settings.machines(),
            player: local_players.first().copied().unwrap_or_default(),
            last_tick,
        };
        let guesses_max = if mode == Mode::Rollback { settings.prediction_max } else { 0 };
        Ok(Self {
            smoothing: Smoothing::new(settings.smoothing_ticks, settings.snap_distance),
            tick_before: timeline.simulation.tick(),
            session: Session::new(Socket::new(socket), settings, terms, can_save),
            prediction: Prediction::new(timeline, last_tick.unwrap_or(u32::MAX), guesses_max),
            local_players,
            events: Vec::new(),
            checksums: BTreeMap::new(),
            checksums_from: 0,
            has_desynced: false,
            recording: Recording::default(),
        })
    }

    fn timeline(&self) -> &Timeline<'a, G> {
        &self.prediction.timeline
    }

    fn confirmed_tick(&self) -> u32 {
        self.prediction.tick_of(self.prediction.frames_confirmed())
    }

    /// The simulation as it is to be drawn. With rollback, its ticks after the confirmed one rest on guesses. To act on
    /// events, take them from [`events`](Self::events) and not from here.
    pub fn simulation(&self) -> &Simulation<'a> {
        &self.timeline().simulation
    }

    /// The game, at the simulation's tick.
    pub fn game(&self) -> &G {
        &self.timeline().game
    }

    /// The state one tick earlier, for drawing between the two with a [`View`](sinew_core::View).
    pub fn previous_state(&self) -> &[u32] {
        self.timeline().state(self.simulation().tick().saturating_sub(1))
    }

    /// The poses to draw when `share` (0 to 1) of the time from the last [`advance`](Self::advance) to the next has passed.
    /// They move without a jump, whether that call played one tick, none or several, and whether or not it rolled back.
    pub fn picture(&self, share: Fx) -> Picture<'_> {
        let to = self.simulation().view();
        let from = View::new(&self.timeline().rig, self.timeline().state(self.tick_before)).unwrap_or(to);
        Picture { smoothing: &self.smoothing, ..Picture::between(from, to, share) }
    }

    /// What it is doing.
    pub fn role(&self) -> Role {
        self.session.role(self.prediction.frame())
    }

    /// Those who play here, in the order of their inputs to [`advance_all`](Self::advance_all).
    pub fn local_players(&self) -> &[usize] {
        &self.local_players
    }

    /// The last tick for which every input has come, so that it will not change, and its hash.
    pub fn confirmed(&self) -> (u32, u64) {
        (self.confirmed_tick(), hash_state(self.timeline().state(self.confirmed_tick())))
    }

    /// What happened in the ticks that the last [`advance`](Self::advance) confirmed, in order. Read it after each call,
    /// even one that fails, and you get every event of the match once, the same on every peer, and none from a wrong guess.
    /// A peer that comes late gets those from the tick at which it came.
    pub fn events(&self) -> impl Iterator<Item = Event> + '_ {
        self.events.iter().copied()
    }

    /// Whether this peer or another has found a player silent for too long. The rest play on, and agree on the tick from
    /// which [`Game::tick`] has `None` for that player. It is also true of a vacancy, and false again once someone has joined.
    pub fn has_left(&self, player: usize) -> bool {
        self.session.has_left(player)
    }

    /// What it has done so far.
    pub fn statistics(&self) -> Statistics {
        self.prediction.statistics
    }

    /// Streams each tick to `out` from now on, as it is confirmed. On a peer that comes late, it starts with the match's state.
    pub fn record(&mut self, out: impl Write + Send + 'a) -> Result<(), Error> {
        self.finish_recording()?;
        self.recording = Recording::pending(out);
        if self.session.has_state() { self.start_recording() } else { Ok(()) }
    }

    fn start_recording(&mut self) -> Result<(), Error> {
        let tick = self.confirmed_tick();
        self.recording.start(&self.prediction.timeline, tick).map_err(Error::Recording)
    }

    /// Ends the recording. Without this it reads as cut short, but its ticks still replay.
    pub fn finish_recording(&mut self) -> Result<(), Error> {
        let tick = self.confirmed_tick();
        self.recording.finish(&self.prediction.timeline, tick).map_err(Error::Recording)
    }

    /// Writes the last 240 confirmed ticks with the whole state of each, so that `sinew diff` can name the very field in
    /// which two peers parted.
    pub fn dump(&self, out: impl Write) -> Result<(), Error> {
        let (timeline, last) = (self.timeline(), self.confirmed_tick());
        let first = timeline.oldest().max(last.saturating_sub(TICKS_KEPT));
        recording::dump(out, timeline, first..last).map_err(Error::Recording)
    }

    /// Gives up its own course of the match, and joins the others' again with the same players, or as a spectator. Call it
    /// when it has been cut off, has desynced, or has failed to join. It ends the recording.
    pub fn rejoin(&mut self) -> Result<(), Error> {
        if !self.session.can_save {
            return Err(CANNOT_SAVE);
        }
        self.prediction.drop_guesses()?;
        self.session.follow(None);
        (self.tick_before, self.has_desynced) = (self.simulation().tick(), false);
        if self.recording.is_running() { self.finish_recording() } else { Ok(()) }
    }

    /// Call it once for each tick of the clock, with the local player's input. It plays one tick, or none while it waits
    /// for the others, and first replays any that a wrong guess has spoilt. One that comes late plays up to 4 until it has
    /// caught up. A spectator's input is ignored.
    ///
    /// When the match ends, for any reason, go on calling it for a second or two: the others may still need what only this
    /// peer can send.
    pub fn advance(&mut self, input: G::Input) -> Result<(), Error> {
        self.advance_at(input, Instant::now())
    }

    /// As [`advance`](Self::advance), on a clock of the caller's: a test can then wait out a timeout in no time.
    pub fn advance_at(&mut self, input: G::Input, now: Instant) -> Result<(), Error> {
        self.advance_all_at(&[input], now)
    }

    /// As [`advance`](Self::advance), with an input for each of the [`local_players`](Self::local_players).
    pub fn advance_all(&mut self, inputs: &[G::Input]) -> Result<(), Error> {
        self.advance_all_at(inputs, Instant::now())
    }

    /// As [`advance_all`](Self::advance_all), on a clock of the caller's.
    #[doc(hidden)]
    pub fn advance_all_at(&mut self, inputs: &[G::Input], now: Instant) -> Result<(), Error> {
        self.events.clear();
        if !self.local_players.is_empty() && inputs.len() != self.local_players.len() {
            return Err(Error::Settings("the inputs do not match the local players; give `advance_all` one for each"));
        }
        self.smoothing.fade();
        let received = self.receive(now);
        self.tick_before = self.simulation().tick();
        received.and(self.send(inputs))?;
        if self.role() != Role::Connecting {
            // What was confirmed before a tick that fails still counts.
            let played = self.play();
            let recorded = self.confirm();
            recorded.and(played)?;
            self.compare_checksums()?;
        }
        self.session.check()
    }

    fn receive(&mut self, now: Instant) -> Result<(), Error> {
        self.session.receive(now, &mut self.prediction)?.map_or(Ok(()), |start| self.restart(start))
    }

    /// Goes on from another peer's state. A recording has no room for a gap, so one that is running ends here.
    fn restart(&mut self, start: Start<G>) -> Result<(), Error> {
        let ended = self.recording.is_running().then(|| self.finish_recording());
        self.prediction.restart(start)?;
        self.checksums.clear();
        self.smoothing.clear();
        match ended {
            Some(ended) => ended.and(Err(Error::Recording(io::Error::other("this peer has had to skip some ticks")))),
            None => self.start_recording(),
        }
    }

    fn send(&mut self, inputs: &[G::Input]) -> Result<(), Error> {
        let checksums: Vec<_> =
            self.checksums.range(self.checksums_from..).map(|(&frame, &sum)| (frame, sum)).collect();
        // The newest goes again, so that no loss can hide a desync at the end of a match.
        self.checksums_from = self.prediction.frames_confirmed().saturating_sub(1);
        self.session.send(inputs, &self.prediction, &checksums, self.has_desynced)
    }

    fn play(&mut self) -> Result<(), Error> {
        if self.prediction.correct(&self.session)? {
            let Prediction { timeline, mistaken, .. } = &self.prediction;
            if let Ok(guessed) = View::new(&timeline.rig, mistaken) {
                self.smoothing.absorb(guessed, timeline.simulation.view());
            }
        }
        for _ in 0..self.session.frames_due(self.prediction.frame()) {
            self.prediction.play(&self.session)?;
        }
        Ok(())
    }

    fn confirm(&mut self) -> Result<(), Error> {
        let from = self.confirmed_tick();
        for played in self.prediction.confirm(self.session.frames_known()) {
            self.session.confirm(played.checksum);
            self.events.extend(played.events);
            self.checksums.insert(played.frame, played.checksum);
        }
        while self.checksums.len() > TICKS_KEPT as usize {
            self.checksums.pop_first();
        }
        let ticks = from..self.confirmed_tick();
        self.recording.add(&self.prediction.timeline, ticks).map_err(Error::Recording)
    }

    fn compare_checksums(&mut self) -> Result<(), Error> {
        let theirs = self.session.take_checksums(self.prediction.frames_confirmed()).into_iter();
        let differing = theirs.filter(|(frame, theirs)| self.checksums.get(frame).is_some_and(|ours| ours != theirs));
        match differing.min() {
            Some((frame, _)) if !self.has_desynced => {
                self.has_desynced = true;
                Err(Error::Desync { tick: self.prediction.tick_of(frame + 1) })
            }
            _ => Ok(()),
        }
    }
}
