//! One machine's part in a match.
//!
//! GGRS's first frames play no tick. They only carry each peer's terms, and there are enough of them that nobody can come to
//! the first tick before having everyone's. In rollback mode GGRS compares the checksums of the states that it saves. In
//! lockstep it saves none, so each input bears witness to the state that it was made in.

use std::collections::VecDeque;
use std::fmt::Debug;
use std::hash::Hash;
use std::io::Write;
use std::net::SocketAddr;
use std::time::Duration;

use ggrs::{
    DesyncDetection, Frame, GgrsEvent, GgrsRequest, InputStatus, NonBlockingSocket, P2PSession, PlayerType,
    SessionBuilder, SessionState,
};
use serde::{Deserialize, Serialize};
use sinew_core::trace::Recorder;
use sinew_core::{Simulation, hash_state};

use crate::timeline::{Stream, Timeline};
use crate::{Error, Game, Session, unless_gone};

/// The most ticks of input delay, and of prediction.
const LAG_MAX: u32 = 16;
const GREETING_FRAMES: Frame = 2 * LAG_MAX as Frame + 2;
/// The ticks that a dump can reach back.
const TICKS_KEPT: u32 = 240;
const SNAPSHOT_INTERVAL: u32 = 60;

/// What a peer does while another's input is on its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Mode {
    /// It guesses, plays on, and goes back if the guess was wrong.
    Rollback,
    /// It waits. Set the input delay to cover the link's.
    Lockstep,
}

/// Who plays, and how.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings<A = SocketAddr> {
    /// The same on every peer.
    pub mode: Mode,
    /// Each player's address, in the same order on every peer, with `None` for the one who plays here.
    pub players: Vec<Option<A>>,
    /// Ticks before a local input acts, up to 16. Default: 2 with rollback, 8 in lockstep.
    pub input_delay: u32,
    /// The most ticks that rollback plays on guesses, 1 to 16. Default 8.
    pub prediction_max: u32,
    /// The silence after which a player has left. Default 5 s.
    pub timeout: Duration,
    /// The tick at which the simulation stops. Default: none.
    pub last_tick: Option<u32>,
    /// Rehearses a desync: at this tick, flips the lowest bit of this word of the state. Default: none.
    #[doc(hidden)]
    pub flip: Option<(u32, usize)>,
}

impl<A> Settings<A> {
    /// The defaults for this mode.
    pub fn new(mode: Mode, players: Vec<Option<A>>) -> Self {
        let input_delay = if mode == Mode::Rollback { 2 } else { 8 };
        Self {
            mode,
            players,
            input_delay,
            prediction_max: 8,
            timeout: Duration::from_secs(5),
            last_tick: None,
            flip: None,
        }
    }

    /// The local player.
    fn check(&self, state_words: usize) -> Result<usize, &'static str> {
        if self.input_delay > LAG_MAX || !(1..=LAG_MAX).contains(&self.prediction_max) {
            return Err("a setting is out of range; give `input_delay` 0 to 16, and `prediction_max` 1 to 16");
        }
        if self.flip.is_some_and(|(_, word)| word >= state_words) {
            return Err("`flip` names a word that the state lacks; give one below `Rig::state_words`");
        }
        match (0..self.players.len()).filter(|&player| self.players[player].is_none()).collect::<Vec<_>>()[..] {
            [local] => Ok(local),
            _ => Err("a peer has one local player; give exactly one `None` in `players`"),
        }
    }
}

/// What a peer has done so far.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Statistics {
    /// The times that it went back.
    pub rollbacks: u32,
    /// The ticks that it played again.
    pub ticks_replayed: u32,
}

/// What peers must have in common.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Terms {
    revision: u32,
    rig: u64,
    mode: Mode,
    start: u64,
}

impl Terms {
    fn check(self, theirs: Self, player: usize) -> Result<(), Error> {
        let [ours, theirs] = [self, theirs].map(|Self { revision, rig, mode, start }| {
            [revision.to_string(), format!("{rig:016x}"), format!("{mode:?}"), format!("{start:016x}")]
        });
        let mut terms =
            ["simulation revision", "rig hash", "mode", "starting state"].into_iter().zip(ours.into_iter().zip(theirs));
        let differing = terms.find(|(_, (ours, theirs))| ours != theirs);
        differing.map_or(Ok(()), |(what, (ours, theirs))| Err(Error::Incompatible { player, what, ours, theirs }))
    }
}

/// One player's input to GGRS. The terms come first, so that they can be read whatever follows.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Packet<I> {
    terms: Option<Terms>,
    /// In lockstep: a tick, and its checksum.
    witness: Option<(u32, u64)>,
    input: I,
}

/// One machine's part in a match.
pub struct Peer<'a, G: Game, A: Clone + Eq + Hash + Debug + 'static = SocketAddr> {
    session: P2PSession<Session<G, Packet<G::Input>, A>>,
    timeline: Timeline<'a, G>,
    terms: Terms,
    /// The first player whose terms are not ours.
    refused: Option<(Terms, usize)>,
    local: usize,
    gone: Vec<bool>,
    /// The frame of GGRS that the timeline is at.
    frame: Frame,
    first_tick: u32,
    last_tick: u32,
    confirmed: u32,
    /// In lockstep, our own recent ticks and their checksums.
    witnessed: VecDeque<(u32, u64)>,
    desync: Option<u32>,
    /// Frames to sit out, so that a slower peer can catch up.
    pause: u32,
    recorder: Option<Recorder<Stream<'a>>>,
    statistics: Statistics,
}

impl<'a, G: Game, A: Clone + Eq + Hash + Debug + 'static> Peer<'a, G, A> {
    /// Joins a match that starts from the present state of `simulation` and `game`.
    pub fn new(
        simulation: Simulation<'a>,
        game: G,
        settings: Settings<A>,
        socket: impl NonBlockingSocket<A> + 'static,
    ) -> Result<Self, Error> {
        let (rig, first_tick, mode) = (simulation.rig(), simulation.tick(), settings.mode);
        let local = settings.check(rig.state_words()).map_err(Error::Settings)?;
        let window = if mode == Mode::Rollback { settings.prediction_max } else { 0 };
        let mut builder = SessionBuilder::new()
            .with_num_players(settings.players.len())?
            .with_fps(rig.rate_hz().to_num::<usize>().max(1))?
            .with_input_delay(settings.input_delay as usize)
            .with_max_prediction_window(window as usize)
            // In lockstep it sends nothing, but with it off, a report from a peer in the other mode trips an assertion.
            .with_desync_detection_mode(DesyncDetection::On { interval: 1 })
            .with_disconnect_timeout(settings.timeout);
        let gone = vec![false; settings.players.len()];
        for (player, address) in settings.players.into_iter().enumerate() {
            builder = builder.add_player(address.map_or(PlayerType::Local, PlayerType::Remote), player)?;
        }
        let mut timeline = Timeline::new(simulation, game, TICKS_KEPT + LAG_MAX);
        timeline.flip = settings.flip;
        Ok(Self {
            session: builder.start_p2p_session(socket)?,
            terms: Terms { revision: rig.revision(), rig: rig.hash(), mode, start: timeline.checksum() },
            timeline,
            refused: None,
            local,
            gone,
            frame: 0,
            first_tick,
            last_tick: settings.last_tick.unwrap_or(u32::MAX).max(first_tick),
            confirmed: first_tick,
            witnessed: VecDeque::new(),
            desync: None,
            pause: 0,
            recorder: None,
            statistics: Statistics::default(),
        })
    }

    /// The simulation as it is to be drawn. With rollback, its ticks after the confirmed one rest on guesses.
    pub fn simulation(&self) -> &Simulation<'a> {
        &self.timeline.simulation
    }

    /// The game, at the simulation's tick.
    pub fn game(&self) -> &G {
        &self.timeline.game
    }

    /// The state one tick earlier, for drawing between the two with a [`View`](sinew_core::View).
    pub fn previous_state(&self) -> &[u32] {
        self.timeline.state(self.simulation().tick().saturating_sub(1))
    }

    /// The last tick for which every input has come, so that it will not change, and its hash.
    pub fn confirmed(&self) -> (u32, u64) {
        (self.confirmed, hash_state(self.timeline.state(self.confirmed)))
    }

    /// Whether a player has been silent for too long. The others play on.
    pub fn has_left(&self, player: usize) -> bool {
        self.gone.get(player).is_some_and(|&gone| gone)
    }

    /// What it has done so far.
    pub fn statistics(&self) -> Statistics {
        self.statistics
    }

    /// Streams each tick to `out` from now on, as it is confirmed.
    pub fn record(&mut self, out: impl Write + 'a) -> Result<(), Error> {
        self.finish_recording()?;
        self.recorder =
            Some(self.timeline.start_recording(out, self.confirmed, SNAPSHOT_INTERVAL).map_err(Error::Recording)?);
        Ok(())
    }

    /// Ends the recording. Without this it reads as cut short, but its ticks still replay.
    pub fn finish_recording(&mut self) -> Result<(), Error> {
        let finished = self.recorder.take().map(|recorder| recorder.finish(self.timeline.state(self.confirmed)));
        finished.transpose().map(drop).map_err(Error::Recording)
    }

    /// Writes the last 240 confirmed ticks with the whole state of each, so that `sinew diff` can name the very field in
    /// which two peers parted.
    pub fn dump(&self, out: impl Write) -> Result<(), Error> {
        let first = self.timeline.oldest().max(self.confirmed.saturating_sub(TICKS_KEPT));
        let written = self.timeline.start_recording(out, first, 1).and_then(|mut recorder| {
            self.timeline.record(&mut recorder, first..self.confirmed)?;
            recorder.finish(self.timeline.state(self.confirmed))
        });
        written.map(drop).map_err(Error::Recording)
    }

    /// Call it once for each tick of the clock, with the local player's input. It plays one tick, or none while it waits
    /// for the others, and first replays any that a wrong guess has spoilt.
    ///
    /// When the match ends, for any reason, go on calling it for a second or two: the others may still need what only this
    /// peer can send.
    pub fn advance(&mut self, input: G::Input) -> Result<(), Error> {
        let was_in_sync = self.desync.is_none();
        self.session.poll_remote_clients();
        if self.pause > 0 {
            self.pause -= 1;
        } else if self.session.current_state() == SessionState::Running && self.refused.is_none() {
            self.play(input)?;
        }
        for event in self.session.events().collect::<Vec<_>>() {
            match event {
                GgrsEvent::WaitRecommendation { skip_frames } => self.pause = skip_frames,
                GgrsEvent::DesyncDetected { frame, .. } => self.note_desync(self.tick_of(frame)),
                GgrsEvent::Disconnected { addr } => {
                    self.session.handles_by_address(addr).into_iter().for_each(|player| self.gone[player] = true)
                }
                _ => {}
            }
        }
        self.refused.map_or(Ok(()), |(theirs, player)| self.terms.check(theirs, player))?;
        self.desync.filter(|_| was_in_sync).map_or(Ok(()), |tick| Err(Error::Desync { tick }))
    }

    fn tick_of(&self, frame: Frame) -> u32 {
        self.first_tick.saturating_add((frame - GREETING_FRAMES).max(0) as u32).min(self.last_tick)
    }

    fn note_desync(&mut self, tick: u32) {
        // States that differ before the first tick are for the terms to explain.
        if tick > self.first_tick {
            self.desync = Some(self.desync.map_or(tick, |known| known.min(tick)));
        }
    }

    fn play(&mut self, input: G::Input) -> Result<(), Error> {
        let witness = (self.terms.mode == Mode::Lockstep).then(|| (self.simulation().tick(), self.timeline.checksum()));
        self.witnessed.extend(witness.filter(|witness| self.witnessed.back() != Some(witness)));
        self.witnessed.drain(..self.witnessed.len().saturating_sub(2 * LAG_MAX as usize));
        self.session.add_local_input(self.local, Packet { terms: Some(self.terms), witness, input })?;
        for request in self.session.advance_frame()? {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => self.timeline.save(&cell, frame),
                GgrsRequest::LoadGameState { cell, frame } => {
                    let replayed = self.tick_of(self.frame) - self.tick_of(frame);
                    self.statistics.rollbacks += u32::from(replayed > 0);
                    self.statistics.ticks_replayed += replayed;
                    self.frame = frame;
                    self.timeline.load(&cell)?;
                }
                GgrsRequest::AdvanceFrame { inputs } => self.play_frame(&inputs)?,
            }
        }
        let from = self.confirmed;
        self.confirmed = self
            .tick_of(self.frame.min(self.session.confirmed_frame() + 1))
            .clamp(from, self.simulation().tick().max(from));
        let recorded =
            self.recorder.as_mut().map_or(Ok(()), |recorder| self.timeline.record(recorder, from..self.confirmed));
        recorded.inspect_err(|_| self.recorder = None).map_err(Error::Recording)
    }

    fn play_frame(&mut self, packets: &[(Packet<G::Input>, InputStatus)]) -> Result<(), Error> {
        for (player, (Packet { terms, witness, .. }, _)) in packets.iter().enumerate() {
            self.refused = self.refused.or(terms.filter(|&theirs| theirs != self.terms).map(|theirs| (theirs, player)));
            if let Some((tick, theirs)) = *witness
                && self.witnessed.iter().any(|ours| ours.0 == tick && ours.1 != theirs)
            {
                self.note_desync(tick);
            }
        }
        self.frame += 1;
        if self.refused.is_some() || self.tick_of(self.frame) == self.tick_of(self.frame - 1) {
            return Ok(());
        }
        self.timeline.step(packets.iter().map(|&(packet, status)| unless_gone(packet.input, status)))
    }
}
