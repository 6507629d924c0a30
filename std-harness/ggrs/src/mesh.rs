//! A member's links to all the others: it trades turns with them, and agrees with them on the start and on who has left.
//!
//! **The start.** A peer is ready once it has everyone's terms, and then sends its first turns. All start `LAG_MAX` ticks
//! after the last became ready. So their clocks are level, and no first input is late over a link that a delay can cover.
//!
//! **A departure** is settled as a change of view is in virtual synchrony. A peer that finds a member silent, or hears that
//! another has, takes no more packets from that member and says so. It relays that member's turns to whoever has fewer.
//! All who remain then come to the first frame for which they lack its turn, and so have the same roster, whoever has joined.
//! When each has dropped all that we have, none of them can ever get that turn, and that is where the member left. It is the
//! most that any of them had, so no confirmed tick is undone.
//!
//! GGRS's `P2PSession` is not used, since it ends a player at the *fewest* inputs that any peer had. A peer that had more has
//! confirmed those frames and thrown their inputs away, so it panics or desyncs, however wide its window.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::contacts::{ADDRESSES_MAX, Contacts};
use crate::inputs::InputLog;
use crate::link::{Link, Stage};
use crate::packet::{Body, Call, Header, Received, Report, Standing, Status};
use crate::roster::{Admission, Member, Roster, Turn};
use crate::settings::{CATCH_UP, LAG_MAX};
use crate::socket::{Address, Socket};
use crate::terms::{Mismatch, Terms};
use crate::{Error, Game, Settings};

/// A peer that stays ahead sits out one tick in this many.
const GIVE_WAY_INTERVAL: u32 = 15;
/// Frames past our own turns for which another's turns and checksums are kept. Its guesses and its input delay can take a
/// sound peer only about half as far.
const FRAMES_AHEAD_MAX: u32 = 4 * LAG_MAX;

pub struct Mesh<G: Game, A> {
    terms: Terms,
    own: Member,
    token: u32,
    timeout: Duration,
    join_timeout: Duration,
    /// At the first frame that is not confirmed.
    roster: Roster,
    /// To those who have not left.
    links: Vec<Link<A>>,
    /// By id: of each member, and of those who have left until all have confirmed that.
    logs: BTreeMap<u32, InputLog<G::Input>>,
    /// Where to call, should we want to join again.
    pub addresses: Vec<A>,
    /// The ticks of the clock so far.
    clock: u32,
    ready_at: Option<u32>,
    has_started: bool,
    has_heard_any: bool,
    mismatch: Option<Mismatch>,
}

impl<G: Game, A: Address> Mesh<G, A> {
    fn new(terms: Terms, settings: &Settings<A>, roster: Roster, own: Member) -> Self {
        let logs = roster.members.iter().map(|member| (member.id, InputLog::new(member, roster.position.frame)));
        Self {
            terms,
            token: own.arrival.map_or_else(rand::random, |arrival| arrival.token),
            timeout: settings.timeout,
            join_timeout: settings.join_timeout,
            links: Vec::new(),
            logs: logs.collect(),
            roster,
            addresses: Vec::new(),
            clock: 0,
            ready_at: own.arrival.map(|_| 0),
            has_started: own.arrival.is_some(),
            has_heard_any: false,
            mismatch: None,
            own,
        }
    }

    /// For one who is there from the start. The settings have been checked.
    pub fn at_start(terms: Terms, settings: &Settings<A>) -> Self {
        let roster = Roster::new(terms.start, terms.players, &terms.machines);
        let own = roster.member_of(terms.player).expect("a local player is on a machine").clone();
        let mut mesh = Self::new(terms, settings, roster, own);
        for member in &mesh.roster.members {
            if let Some(address) = &settings.players[member.players[0]] {
                mesh.links.push(Link::new(member, 0, Some(address.clone()), None));
                mesh.addresses.push(address.clone());
            }
        }
        mesh
    }

    /// For one who is admitted at the roster's frame.
    pub fn under_way(
        terms: Terms,
        settings: &Settings<A>,
        roster: Roster,
        own: &Member,
        contacts: &Contacts<A>,
    ) -> Self {
        let mut mesh = Self::new(terms, settings, roster, own.clone());
        for member in mesh.roster.members.iter().filter(|member| member.id != own.id) {
            if let Some((address, token, _)) = contacts.of(member) {
                mesh.links.push(Link::new(member, mesh.roster.position.frame, Some(address.clone()), Some(token)));
            }
        }
        mesh.addresses = contacts.addresses();
        mesh
    }

    pub fn terms(&self) -> &Terms {
        &self.terms
    }

    pub fn id(&self) -> u32 {
        self.own.id
    }

    pub fn token(&self) -> u32 {
        self.token
    }

    pub fn first_input(&self) -> u32 {
        self.own.first_input()
    }

    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    /// The members who have not left, with this one.
    pub fn company(&self) -> usize {
        self.links.len() + 1
    }

    /// The frames that all of those are known to have confirmed.
    pub fn stable(&self) -> u32 {
        self.links.iter().map(Link::confirmed).fold(self.roster.position.frame, u32::min)
    }

    pub fn has_started(&self) -> bool {
        self.has_started
    }

    /// Whether it was admitted, and then lost all the others without a word from any.
    pub fn is_stranded(&self) -> bool {
        self.own.arrival.is_some() && !self.has_heard_any && self.links.is_empty()
    }

    fn is_gone(&self, member: u32) -> bool {
        member != self.own.id && self.links.iter().all(|link| link.member != member)
    }

    pub fn has_left(&self, player: usize) -> bool {
        player < self.roster.players && self.roster.member_of(player).is_none_or(|member| self.is_gone(member.id))
    }

    pub fn check_terms(&self) -> Result<(), Error> {
        self.mismatch.clone().map_or(Ok(()), |mismatch| Err(mismatch.into()))
    }

    fn turns(&self, frame: u32) -> impl Iterator<Item = Option<&Turn<G::Input>>> {
        self.roster.members.iter().map(move |member| self.logs[&member.id].at(frame))
    }

    /// Each player's input, or a guess at it. One who is admitted before that frame still warms up in it.
    pub fn inputs(&self, frame: u32) -> Vec<Option<G::Input>> {
        self.roster.inputs(self.turns(frame))
    }

    pub fn frames_known(&self) -> u32 {
        self.logs.values().map(InputLog::frames_known).fold(u32::MAX, u32::min)
    }

    /// Starts a tick of the clock.
    pub fn begin(&mut self, gap: Duration) {
        self.clock = self.clock.saturating_add(1);
        for link in &mut self.links {
            link.silence = link.silence.saturating_add(gap);
        }
    }

    /// A new member calls until it has read its admission. That says where it is, and that it is still there.
    pub fn take_call(&mut self, address: &A, header: &Header, call: &Call) {
        let Some(index) = self.links.iter().position(|link| link.caller == Some(header.from)) else { return };
        self.locate(index, address);
        if call.is_answered {
            self.links[index].silence = Duration::ZERO;
        }
    }

    fn locate(&mut self, link: usize, address: &A) {
        if self.links[link].address.is_none() {
            self.links[link].address = Some(address.clone());
            self.addresses.retain(|other| other != address);
            self.addresses.insert(0, address.clone());
            self.addresses.truncate(ADDRESSES_MAX);
        }
    }

    pub fn has_link_at(&self, address: &A) -> bool {
        self.links.iter().any(|link| link.address.as_ref() == Some(address))
    }

    /// Takes a packet, when we are about to play `frame`.
    pub fn take(&mut self, address: A, received: Received<G::Input>, frame: u32) {
        let (header, report) = match received {
            Received::Packet(header, None) => (header, None),
            Received::Packet(header, Some(Body::Report(report))) => (header, Some(report)),
            Received::Packet(..) => return,
            Received::Protocol { theirs, .. } => {
                let is_it = |link: &&Link<A>| link.address.as_ref() == Some(&address) && link.stage != Stage::Joined;
                if let Some(&Link { player, .. }) = self.links.iter().find(is_it) {
                    self.mismatch.get_or_insert(Mismatch::of_protocol(player, theirs));
                }
                return;
            }
        };
        let is_it = |link: &Link<A>| link.address.as_ref().map_or(link.token == Some(header.from), |at| *at == address);
        let Some(index) = self.links.iter().position(is_it) else { return };
        self.locate(index, &address);
        let link = &mut self.links[index];
        let is_new = link.stage != Stage::Joined;
        if !link.admit(&header, self.token) {
            return;
        }
        if is_new && self.mismatch.is_none() {
            self.mismatch = header.terms.and_then(|theirs| self.terms.mismatch(&theirs, link.player));
        }
        if let Some(report) = report.filter(|_| self.mismatch.is_none()) {
            self.take_report(index, report, frame);
        }
    }

    fn take_report(&mut self, link: usize, Report { status, turns, checksums }: Report<G::Input>, frame: u32) {
        let frames_max = self.logs[&self.own.id].frames().saturating_add(FRAMES_AHEAD_MAX);
        for stretch in turns.iter().filter(|stretch| stretch.member != self.own.id) {
            if let Some(log) = self.logs.get_mut(&stretch.member) {
                log.extend(stretch, frames_max);
            }
        }
        let gone: Vec<u32> =
            status.standings.iter().filter(|standing| standing.has_left).map(|standing| standing.member).collect();
        let link = &mut self.links[link];
        link.checksums.extend(checksums.into_iter().filter(|&(frame, _)| frame < frames_max));
        link.hear(status, self.clock, frame);
        self.links.retain(|link| !gone.contains(&link.member));
        self.has_heard_any = true;
    }

    /// Draws the conclusions from this tick's packets.
    pub fn settle(&mut self) {
        self.links
            .retain(|link| link.silence <= if link.stage == Stage::Absent { self.join_timeout } else { self.timeout });
        self.settle_departures();
        self.settle_start();

        let stable = self.stable();
        self.logs.retain(|_, log| log.frames() >= stable);
        for log in self.logs.values_mut() {
            log.forget_before(stable);
        }
    }

    fn settle_departures(&mut self) {
        let frame = self.roster.position.frame;
        let gone: Vec<u32> =
            self.roster.members.iter().map(|member| member.id).filter(|&id| self.is_gone(id)).collect();
        let has_dropped = |link: &Link<A>, member| link.standing(member).is_some_and(|standing| standing.has_left);
        // One that has gone past this frame without a member's turn has settled that already, with our consent.
        let consents = |link: &Link<A>| {
            link.confirmed() > frame || link.confirmed() == frame && gone.iter().all(|&id| has_dropped(link, id))
        };
        if !self.links.iter().all(consents) {
            return;
        }
        for (&member, log) in
            self.logs.iter_mut().filter(|(member, log)| gone.contains(member) && log.frames() == frame)
        {
            if self.links.iter().all(|link| link.standing(member).is_some_and(|standing| standing.frames == frame)) {
                log.close();
            }
        }
    }

    fn settle_start(&mut self) {
        if self.has_started || self.mismatch.is_some() || self.links.iter().any(|link| link.stage != Stage::Joined) {
            return;
        }
        let ready_for = self.clock - *self.ready_at.get_or_insert(self.clock);
        self.has_started =
            ready_for >= LAG_MAX && self.links.iter().all(|link| link.ready_for(self.clock) >= Some(LAG_MAX));
    }

    /// Once we are ready, makes this our turn of each frame up to `frame` that has none.
    pub fn give(&mut self, inputs: &[G::Input], admission: Option<Admission>, frame: u32) {
        if let Some(log) = self.logs.get_mut(&self.own.id).filter(|_| self.ready_at.is_some()) {
            log.fill(Turn { inputs: inputs.to_vec(), admission }, frame);
        }
    }

    /// Sends each of the others its packet.
    pub fn send(&self, frame: u32, checksums: &[(u32, u64)], socket: &mut Socket<A>) -> Result<(), Error> {
        for link in &self.links {
            let Some(address) = &link.address else { continue };
            let terms = (!link.has_our_terms()).then(|| self.terms.clone());
            // With no report, a peer that refuses is silent to one that has seen nothing amiss, and holds nobody up.
            let report = self.mismatch.is_none().then(|| Body::Report(self.report(link, frame, checksums)));
            socket.send(&Header { from: self.token, to: link.token, terms }, report.as_ref(), address)?;
        }
        Ok(())
    }

    fn report(&self, link: &Link<A>, frame: u32, checksums: &[(u32, u64)]) -> Report<G::Input> {
        let mut used = 0;
        let ours_to_send = self.logs.iter().filter(|&(&member, _)| member == self.own.id || self.is_gone(member));
        let turns = ours_to_send.filter_map(|(&member, log)| {
            let first = link.standing(member).map_or(link.confirmed(), |standing| standing.frames);
            log.stretch(member, first, &mut used)
        });

        // A peer that has gone deaf finds the others silent one by one. It must not turn them against each other.
        let is_heard = link.silence <= self.timeout / 2;
        let standings = self.logs.iter().map(|(&member, log)| Standing {
            member,
            frames: log.frames(),
            has_left: is_heard && self.is_gone(member),
        });
        let status = Status {
            clock: self.clock,
            echo: link.echo(),
            ready_for: self.ready_at.map(|then| self.clock - then),
            frame,
            confirmed: self.roster.position.frame,
            lead: link.lead,
            standings: standings.collect(),
        };
        Report { status, turns: turns.collect(), checksums: checksums.to_vec() }
    }

    /// Whether to sit this tick out, so that a peer that is behind can catch up.
    pub fn give_way(&mut self) -> bool {
        let is_due = self.links.iter().any(|link| link.times_ahead >= GIVE_WAY_INTERVAL);
        if is_due {
            for link in &mut self.links {
                link.times_ahead = 0;
            }
        }
        is_due
    }

    /// The frames to play now, from `frame` on: one, or more while it warms up and is behind the others.
    pub fn frames_due(&self, frame: u32) -> u32 {
        let theirs = self.links.iter().filter_map(Link::frame_now).min().unwrap_or(0);
        theirs.saturating_add(1).min(self.first_input()).saturating_sub(frame).clamp(1, CATCH_UP)
    }

    /// Takes the roster past its frame, which is confirmed, and gives that frame's turns.
    pub fn confirm(&mut self) -> Vec<Option<Turn<G::Input>>> {
        let turns: Vec<_> = self.turns(self.roster.position.frame).map(|turn| turn.cloned()).collect();
        self.roster.advance(&turns);
        let frame = self.roster.position.frame;
        if let Some(member) = self.roster.members.last()
            && let Some(arrival) = member.arrival.filter(|arrival| arrival.frame == frame)
        {
            self.logs.insert(member.id, InputLog::new(member, frame));
            let mut link = Link::new(member, frame, None, Some(arrival.token));
            link.caller = Some(arrival.caller);
            self.links.push(link);
        }
        turns
    }

    /// Hands over the others' checksums of the first `frames` frames. Those of a member who has left are never given: they
    /// may rest on turns that nobody else has.
    pub fn take_checksums(&mut self, frames: u32) -> impl Iterator<Item = (u32, u64)> {
        self.links.iter_mut().flat_map(move |link| {
            let later = link.checksums.split_off(&frames);
            std::mem::replace(&mut link.checksums, later)
        })
    }
}

#[cfg(test)]
mod tests {
    use sinew_core::{Command, Simulation};

    use super::*;
    use crate::Mode;
    use crate::packet::Stretch;

    #[derive(Clone)]
    struct Idle;

    impl Game for Idle {
        type Input = u8;

        fn tick(&mut self, _: &Simulation<'_>, _: &[Option<u8>], _: &mut Vec<Command>) {}

        fn checksum(&self) -> u64 {
            0
        }
    }

    #[test]
    fn inputs_and_checksums_of_the_far_future_are_not_kept() {
        let (mode, machines) = (Mode::Rollback, vec![vec![0], vec![1]]);
        let terms = Terms { revision: 2, rig: 0, mode, start: 0, players: 2, machines, player: 0, last_tick: None };
        let mut mesh = Mesh::<Idle, usize>::at_start(terms.clone(), &Settings::new(mode, vec![None, Some(1)]));
        let turn = Turn { inputs: vec![7], admission: None };
        for (clock, kept) in [(1, 64), (2, 74)] {
            let header = Header { from: 1, to: Some(mesh.token), terms: Some(Terms { player: 1, ..terms.clone() }) };
            let standings = Vec::new();
            let status = Status { clock, echo: None, ready_for: None, frame: 0, confirmed: 0, lead: 0, standings };
            let turns = vec![Stretch { member: 1, first: 0, runs: vec![(turn.clone(), u8::MAX); 100] }];
            let checksums = (0..300).map(|frame| (frame, 0)).collect();
            mesh.take(1, Received::Packet(header, Some(Body::Report(Report { status, turns, checksums }))), 0);
            assert_eq!([mesh.logs[&1].frames() as usize, mesh.links[0].checksums.len()], [kept; 2]);
            mesh.logs.get_mut(&0).unwrap().fill(turn.clone(), 9);
        }
    }
}
