//! A peer that is no member: a spectator, or one who has yet to be admitted.
//!
//! It gets a parcel from one member, and then each frame's turns, which it plays with no guess. One that wants to play asks
//! for admission once it has caught up and hears every member. When it reads its own admission among the turns, it is a member
//! from that frame. Until it asks, the match does not depend on it.

use std::collections::VecDeque;
use std::time::Duration;

use crate::contacts::Contacts;
use crate::journal::Journal;
use crate::packet::{self, Answer, Body, Call, Cargo, Feed, Header, Need};
use crate::parcel::{Download, Start};
use crate::roster::{Member, Roster, Turn};
use crate::settings::{CATCH_UP, LAG_MAX};
use crate::socket::{Address, Socket};
use crate::terms::{Mismatch, Terms};
use crate::timeline::Timeline;
use crate::{Error, Game, JoinError, Settings};

pub struct Follower<G: Game, A> {
    terms: Terms,
    token: u32,
    /// Those that it wants to play as.
    players: Vec<usize>,
    timeout: Duration,
    join_timeout: Duration,
    pub contacts: Contacts<A>,
    /// Since it began, and since a member last had room for it.
    age: Duration,
    silence: Duration,
    download: Download,
    /// After the last frame that has come. `None` until a parcel has.
    pub roster: Option<Roster>,
    /// Up to the roster. As a member it can then feed followers who are further behind than its admission.
    pub journal: Option<Journal>,
    /// The frames that lead up to the roster and are not yet played: each one's inputs, and the checksum that they lead to.
    backlog: VecDeque<(Vec<Option<G::Input>>, u64)>,
    /// The frames that the host could give.
    stable: u32,
    mismatch: Option<Mismatch>,
    failure: Option<JoinError>,
}

impl<G: Game, A: Address> Follower<G, A> {
    /// With a roster, it goes on from that frame.
    pub fn new(terms: Terms, settings: &Settings<A>, addresses: Vec<A>, roster: Option<Roster>) -> Self {
        Self {
            terms,
            token: rand::random(),
            players: settings.local_players(),
            timeout: settings.timeout,
            join_timeout: settings.join_timeout,
            contacts: Contacts::new(addresses),
            age: Duration::ZERO,
            silence: Duration::ZERO,
            download: Download::default(),
            journal: roster.as_ref().map(|roster| Journal::new(roster.position)),
            roster,
            backlog: VecDeque::new(),
            stable: 0,
            mismatch: None,
            failure: None,
        }
    }

    pub fn check(&self) -> Result<(), Error> {
        let error = self.mismatch.clone().map(Error::from).or(self.failure.map(Error::Join));
        error.map_or(Ok(()), Err)
    }

    fn has_stopped(&self) -> bool {
        self.mismatch.is_some() || self.failure.is_some()
    }

    pub fn frames_known(&self) -> u32 {
        self.roster.as_ref().map_or(0, |roster| roster.position.frame)
    }

    fn backlog_start(&self) -> u32 {
        self.frames_known() - self.backlog.len() as u32
    }

    /// For a frame of the backlog.
    pub fn inputs(&self, frame: u32) -> Vec<Option<G::Input>> {
        self.backlog[(frame - self.backlog_start()) as usize].0.clone()
    }

    /// Hands over the host's checksums of the first `frames` frames.
    pub fn take_checksums(&mut self, frames: u32) -> Vec<(u32, u64)> {
        let start = self.backlog_start();
        let count = (frames.saturating_sub(start) as usize).min(self.backlog.len());
        (start..).zip(self.backlog.drain(..count).map(|(_, checksum)| checksum)).collect()
    }

    /// The frames to play now. A spectator keeps some in hand, so that it runs evenly when they come in bursts.
    pub fn frames_due(&self, frame: u32) -> u32 {
        let waiting = self.frames_known().saturating_sub(frame);
        waiting.min(if self.players.is_empty() && waiting <= LAG_MAX { 1 } else { CATCH_UP })
    }

    /// Its own entry in the roster. It takes no frame after that.
    pub fn admitted(&self) -> Option<&Member> {
        let members = &self.roster.as_ref()?.members;
        members.iter().find(|member| member.arrival.is_some_and(|arrival| arrival.caller == self.token))
    }

    /// Starts a tick of the clock. Once the match is over there is nothing to wait for.
    pub fn begin(&mut self, gap: Duration, is_over: bool) {
        self.contacts.clock = self.contacts.clock.saturating_add(1);
        if is_over || self.has_stopped() {
            return;
        }
        (self.age, self.silence) = (self.age.saturating_add(gap), self.silence.saturating_add(gap));
        let limit = if self.contacts.has_heard_any() { self.timeout } else { self.join_timeout };
        if self.silence > limit {
            self.failure = Some(if self.contacts.is_answered() { JoinError::Full } else { JoinError::NoAnswer });
        } else if !self.players.is_empty() && self.age > self.join_timeout && self.admitted().is_none() {
            self.failure = Some(self.obstacle().unwrap_or(JoinError::Behind));
        }
    }

    pub fn take(&mut self, address: A, header: Header, body: Body<G::Input>) {
        match body {
            Body::Answer(answer) if header.to == Some(self.token) && !self.has_stopped() => {
                if let Some(index) = self.contacts.find(&address) {
                    self.take_answer(index, header, answer);
                }
            }
            // Of two who join at once, only one need know of the other.
            Body::Call(call) if !call.players.is_empty() && !self.players.is_empty() => self.contacts.add(address),
            _ => {}
        }
    }

    /// Takes a packet of another protocol. Its sender's player cannot be read.
    pub fn take_protocol(&mut self, address: &A, theirs: u16) {
        if self.contacts.find(address).is_some() && !self.contacts.has_heard_any() {
            self.mismatch.get_or_insert(Mismatch::of_protocol(0, theirs));
        }
    }

    fn take_answer(&mut self, index: usize, header: Header, answer: Answer) {
        match header.terms.map(|theirs| self.terms.mismatch_under_way(&theirs)) {
            Some(Some(mismatch)) => return self.mismatch = (!self.contacts.has_heard_any()).then_some(mismatch),
            None if self.contacts.all[index].heard.is_none_or(|heard| heard.token != header.from) => return,
            _ => {}
        }
        if !answer.is_full || !self.contacts.has_heard_any() {
            self.silence = Duration::ZERO;
        }
        let frame = self.roster.as_ref().map(|roster| roster.position.frame);
        if self.contacts.hear(index, header.from, &answer, frame) {
            self.download = Download::default();
        }
        if self.contacts.host != Some(index) || self.admitted().is_some() {
            return;
        }
        self.stable = answer.frames.end;
        match answer.cargo {
            Some(Cargo::Feed(feed)) => _ = self.take_feed(&feed),
            Some(Cargo::Chunk(chunk)) if chunk.instead_of == self.roster.as_ref().map(|roster| roster.position) => {
                self.download.take(chunk)
            }
            _ => {}
        }
    }

    /// Takes what is new in it, if that leads from our digest to its own.
    fn take_feed(&mut self, feed: &Feed) -> Option<()> {
        let mut roster = self.roster.clone()?;
        let new = feed.entries.get(roster.position.frame.checked_sub(feed.first)? as usize..)?;
        let (mut frames, mut at_admission) = (Vec::new(), None);
        for entry in new {
            let turns: Vec<Option<Turn<G::Input>>> = packet::decode(&entry.turns)?;
            let inputs = roster.inputs(turns.iter().map(Option::as_ref));
            roster.advance(&turns);
            if at_admission.is_none() {
                frames.push((inputs, entry, roster.position.digest));
                let newest = roster.members.last().and_then(|member| member.arrival);
                at_admission = newest.filter(|arrival| arrival.caller == self.token).map(|_| roster.clone());
            }
        }
        if !new.is_empty() && roster.position.digest == feed.digest {
            for (inputs, entry, digest) in frames {
                self.backlog.push_back((inputs, entry.checksum));
                self.journal.as_mut()?.push(entry.clone(), digest);
            }
            self.roster = at_admission.or(Some(roster));
            self.download = Download::default();
        }
        Some(())
    }

    /// The match to go on from, if a parcel has just come.
    pub fn take_start(&mut self, timeline: &Timeline<'_, G>) -> Option<Start<G>> {
        let download = self.download.is_whole().then(|| std::mem::take(&mut self.download))?;
        let Some((roster, start)) = download.unpack(timeline.simulation.state().len(), &timeline.game) else {
            self.failure = Some(JoinError::Unloadable);
            return None;
        };
        self.failure =
            self.players.iter().find(|&&player| player >= roster.players).copied().map(JoinError::NoSuchPlayer);
        self.backlog.clear();
        self.journal = Some(Journal::new(roster.position));
        self.roster = Some(roster);
        // A member's token vouches for its past only up to its admission, so it must start from exactly there.
        if self.admitted().is_some() {
            self.token = rand::random();
        }
        Some(start)
    }

    /// What keeps it from asking for admission.
    fn obstacle(&self) -> Option<JoinError> {
        let Some(roster) = &self.roster else { return Some(JoinError::Behind) };
        let taken = self.players.iter().find(|&&player| roster.member_of(player).is_some());
        let is_heard = |member: &Member| self.contacts.of(member).is_some_and(|(.., is_recent)| is_recent);
        let unheard =
            roster.members.iter().filter(|member| !is_heard(member)).find_map(|member| member.players.first());
        let is_behind = self.stable.saturating_sub(self.backlog_start()) > LAG_MAX;
        (taken.copied().map(JoinError::Taken))
            .or(unheard.copied().map(JoinError::Unreachable))
            .or(is_behind.then_some(JoinError::Behind))
    }

    /// Calls the members. One whose state is not theirs does not ask to be admitted.
    pub fn send(&mut self, has_desynced: bool, socket: &mut Socket<A>) -> Result<(), Error> {
        if self.has_stopped() {
            return Ok(());
        }
        let asks = !self.players.is_empty() && !has_desynced && self.obstacle().is_none();
        let mut need = Some(Need {
            position: self.roster.as_ref().map(|roster| roster.position),
            chunks: self.download.wanted(),
            member: self.roster.as_ref().filter(|_| asks).map(|roster| roster.next_id),
        });
        let is_answered = self.contacts.is_answered();
        for (index, contact) in self.contacts.all.iter().enumerate() {
            let need = need.take_if(|_| self.contacts.host == Some(index));
            if need.is_some() || self.contacts.are_due() {
                let header = Header { from: self.token, to: contact.heard.map(|heard| heard.token), terms: None };
                let call = Call { players: self.players.clone(), is_answered, need };
                socket.send::<G::Input>(&header, Some(&Body::Call(call)), &contact.address)?;
            }
        }
        Ok(())
    }
}
