//! A peer's dealings with the others, as a member or as a follower, and its passage from one to the other.

use std::time::{Duration, Instant};

use crate::follower::Follower;
use crate::host::Host;
use crate::journal::Journal;
use crate::mesh::Mesh;
use crate::packet::{self, Body, Entry, Received};
use crate::parcel::Start;
use crate::prediction::{Inputs, Prediction};
use crate::roster::Roster;
use crate::socket::{Address, Socket};
use crate::terms::Terms;
use crate::{Error, Game, Mode, Role, Settings};

enum Side<G: Game, A> {
    /// It is a host if its game can be saved.
    Member(Mesh<G, A>, Option<Host<A>>),
    Follower(Follower<G, A>),
}

pub struct Session<G: Game, A> {
    socket: Socket<A>,
    settings: Settings<A>,
    terms: Terms,
    pub can_save: bool,
    /// Of the last tick of the clock.
    time: Option<Instant>,
    side: Side<G, A>,
}

impl<G: Game, A: Address> Session<G, A> {
    pub fn new(socket: Socket<A>, settings: Settings<A>, terms: Terms, can_save: bool) -> Self {
        let side = match &settings.late {
            Some(late) => Side::Follower(Follower::new(terms.clone(), &settings, late.peers.clone(), None)),
            None => {
                let mesh = Mesh::at_start(terms.clone(), &settings);
                let host = can_save.then(|| Host::new(&settings, Journal::new(mesh.roster().position)));
                Side::Member(mesh, host)
            }
        };
        Self { socket, settings, terms, can_save, time: None, side }
    }

    /// Becomes a follower, from this roster's frame or else from a parcel.
    pub fn follow(&mut self, roster: Option<Roster>) {
        let addresses = match &self.side {
            Side::Member(mesh, _) => mesh.addresses.clone(),
            Side::Follower(follower) => follower.contacts.addresses(),
        };
        self.side = Side::Follower(Follower::new(self.terms.clone(), &self.settings, addresses, roster));
    }

    /// Whether the state at hand is one of the match.
    pub fn has_state(&self) -> bool {
        !matches!(&self.side, Side::Follower(follower) if follower.roster.is_none())
    }

    /// When the next frame to play is `frame`.
    pub fn role(&self, frame: u32) -> Role {
        match &self.side {
            Side::Member(mesh, _) if !mesh.has_started() => Role::Connecting,
            Side::Member(mesh, _) if frame >= mesh.first_input() => Role::Playing,
            _ if self.has_state() => Role::Watching,
            _ => Role::Connecting,
        }
    }

    pub fn has_left(&self, player: usize) -> bool {
        match &self.side {
            Side::Member(mesh, _) => mesh.has_left(player),
            Side::Follower(Follower { roster, .. }) => {
                roster.as_ref().is_some_and(|roster| player < roster.players && roster.member_of(player).is_none())
            }
        }
    }

    /// Fails if it cannot take part.
    pub fn check(&self) -> Result<(), Error> {
        match &self.side {
            Side::Member(mesh, _) => mesh.check_terms(),
            Side::Follower(follower) => follower.check(),
        }
    }

    /// Starts a tick of the clock. Gives the match to go on from, if a parcel has come.
    pub fn receive(&mut self, now: Instant, prediction: &mut Prediction<'_, G>) -> Result<Option<Start<G>>, Error> {
        // A long gap between two calls is this machine's own stall, and says little of the others.
        let gap = self.time.replace(now).map_or(Duration::ZERO, |then| now.saturating_duration_since(then));
        let gap = gap.min(self.settings.timeout / 4);
        self.take_seat(prediction.frame());
        match &mut self.side {
            Side::Follower(follower) => {
                follower.begin(gap, follower.roster.is_some() && prediction.is_over());
                for (address, received) in self.socket.receive() {
                    match received {
                        Received::Packet(header, Some(body)) => follower.take(address, header, body),
                        Received::Packet(_, None) => {}
                        Received::Protocol { theirs, .. } => follower.take_protocol(&address, theirs),
                    }
                }
                return Ok(follower.take_start(&prediction.timeline));
            }
            Side::Member(mesh, host) => {
                mesh.begin(gap);
                if let Some(host) = host {
                    host.begin(gap);
                }
                for (address, received) in self.socket.receive() {
                    match (received, &mut *host) {
                        (Received::Packet(header, Some(Body::Call(call))), Some(host)) => {
                            mesh.take_call(&address, &header, &call);
                            host.take(address, header, call);
                        }
                        (Received::Protocol { is_notice: false, .. }, Some(_)) if !mesh.has_link_at(&address) => {
                            self.socket.send_notice(&address);
                        }
                        (received, _) => mesh.take(address, received, prediction.frame()),
                    }
                }
                mesh.settle();
                // The others gave it up before it had read its admission. It asks again, and does not play on alone.
                if mesh.is_stranded() {
                    let roster = mesh.roster().clone();
                    self.follow(Some(roster));
                    prediction.drop_guesses()?;
                }
            }
        }
        Ok(None)
    }

    /// Makes a member of a follower that has played up to its admission.
    fn take_seat(&mut self, frame: u32) {
        let Side::Follower(follower) = &mut self.side else { return };
        let Some((roster, own)) = follower.roster.as_ref().zip(follower.admitted()) else { return };
        if frame == roster.position.frame && follower.check().is_ok() {
            let mesh = Mesh::under_way(self.terms.clone(), &self.settings, roster.clone(), own, &follower.contacts);
            let host = follower.journal.take().map(|journal| Host::new(&self.settings, journal));
            self.side = Side::Member(mesh, host);
        }
    }

    /// Gives the local players' inputs, and sends this tick's packets.
    pub fn send(
        &mut self,
        inputs: &[G::Input],
        prediction: &Prediction<'_, G>,
        checksums: &[(u32, u64)],
        has_desynced: bool,
    ) -> Result<(), Error> {
        match &mut self.side {
            Side::Follower(follower) => follower.send(has_desynced, &mut self.socket),
            Side::Member(mesh, host) => {
                let admission = match host {
                    Some(host) if mesh.check_terms().is_ok() => host.answer(mesh, prediction, &mut self.socket)?,
                    _ => None,
                };
                let frame = prediction.frame();
                mesh.give(inputs, admission, frame.saturating_add(self.settings.input_delay));
                mesh.send(frame, checksums, &mut self.socket)
            }
        }
    }

    /// How many frames to try to play in this tick of the clock, from `frame` on.
    pub fn frames_due(&mut self, frame: u32) -> u32 {
        match &mut self.side {
            Side::Follower(follower) => follower.frames_due(frame),
            // In lockstep, waiting for inputs already keeps the peers level.
            Side::Member(mesh, _) => match self.settings.mode == Mode::Rollback && mesh.give_way() {
                true => 0,
                false => mesh.frames_due(frame),
            },
        }
    }

    /// Notes that the next frame is confirmed, and led to this checksum.
    pub fn confirm(&mut self, checksum: u64) {
        let Side::Member(mesh, host) = &mut self.side else { return };
        let turns = mesh.confirm();
        if let Some(host) = host {
            host.confirm(Entry { turns: packet::encode(&turns), checksum }, mesh.roster().position.digest);
        }
    }

    /// Hands over the others' checksums of the first `frames` frames.
    pub fn take_checksums(&mut self, frames: u32) -> Vec<(u32, u64)> {
        match &mut self.side {
            Side::Member(mesh, _) => mesh.take_checksums(frames).collect(),
            Side::Follower(follower) => follower.take_checksums(frames),
        }
    }
}

impl<G: Game, A: Address> Inputs<G::Input> for Session<G, A> {
    fn frames_known(&self) -> u32 {
        match &self.side {
            Side::Member(mesh, _) => mesh.frames_known(),
            Side::Follower(follower) => follower.frames_known(),
        }
    }

    fn at(&self, frame: u32) -> Vec<Option<G::Input>> {
        match &self.side {
            Side::Member(mesh, _) => mesh.inputs(frame),
            Side::Follower(follower) => follower.inputs(frame),
        }
    }
}
