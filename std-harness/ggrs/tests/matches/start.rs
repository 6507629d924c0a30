//! Who is let into a match, and when it starts.

use sinew_core::{RigImage, Simulation};
use sinew_ggrs::ggrs::{self, NonBlockingSocket, PlayerType, SessionBuilder};
use sinew_ggrs::{Error, Mode, Peer, Settings};

use crate::network::{Route, Socket};
use crate::table::{Knocking, MODES, TICK, Table, settings, simulation};

const LAST_TICK: u32 = 40;

fn table(mode: Mode, players: usize) -> Table {
    Table::new(mode, players, Route::sound(2), 0, |settings| settings.last_tick = Some(LAST_TICK))
}

/// What each peer finds to differ, after a second.
fn mismatches(table: &mut Table) -> Vec<(usize, &'static str)> {
    let errors = (0..60).map(|_| table.try_turn()).last().unwrap();
    assert!(table.ticks().iter().all(|&tick| tick == 0));
    let what = |(player, error)| match error {
        Error::Incompatible { what, .. } => (player, what),
        other => panic!("{other}"),
    };
    errors.into_iter().map(what).collect()
}

#[test]
fn one_to_sixteen_can_play() {
    for players in [1, 16] {
        assert!(
            table(Mode::Rollback, players).finish(LAST_TICK).ticks_played[..players]
                .iter()
                .all(|&ticks| ticks == LAST_TICK)
        );
    }
}

#[test]
fn a_player_is_waited_for_until_the_join_timeout() {
    for (lateness, ticks_played) in [(3500, LAST_TICK), (3700, 0)] {
        let mut table = table(Mode::Lockstep, 3);
        table.seats[2].is_running = false;
        table.run(lateness);
        table.seats[2].is_running = ticks_played > 0;
        assert_eq!(table.finish(LAST_TICK).ticks_played[2], ticks_played);
        assert_eq!(table.seats[0].peer.has_left(2), ticks_played == 0);
    }
}

#[test]
fn a_player_may_leave_at_any_tick_of_the_greeting_having_reached_only_one() {
    for (mode, turns) in MODES.into_iter().flat_map(|mode| (1..26).map(move |turns| (mode, turns))) {
        let mut table = Table::new(mode, 3, Route::sound(2), 0, |settings| {
            (settings.timeout, settings.last_tick) = (TICK * 40, Some(LAST_TICK));
        });
        table.network.lock().routes[2][1].loss_percent = 100;
        table.run(turns);
        table.seats[2].is_running = false;
        table.finish(LAST_TICK);
        assert!(table.clock() < 200 && table.seats[1].peer.has_left(2));
    }
}

#[test]
fn a_new_match_on_the_same_addresses_takes_nothing_from_the_last() {
    for mode in MODES {
        let mut table = table(mode, 2);
        table.finish(LAST_TICK);
        for player in 0..2 {
            let mut next = simulation();
            next.restore(table.seats[player].peer.simulation().state()).unwrap();
            let mut settings = settings(mode, 2, player);
            settings.last_tick = Some(3 * LAST_TICK);
            table.seats[player] = table.seat(player, next, settings);
            // The other is still in the old match, for longer than the timeout.
            table.run(400);
        }
        assert_eq!(table.finish(3 * LAST_TICK).ticks_played[..2], [2 * LAST_TICK; 2]);
    }
}

#[test]
fn peers_whose_lists_of_players_differ_are_told() {
    let mut three = table(Mode::Rollback, 3);
    three.seats[1] = three.seat(1, simulation(), settings(Mode::Rollback, 2, 1));
    three.seats[2].is_running = false;
    assert_eq!(mismatches(&mut three), [(0, "number of players"), (1, "number of players")]);

    let mut two = table(Mode::Rollback, 2);
    let mut also_first = settings(Mode::Rollback, 2, 1);
    also_first.players.reverse();
    two.seats[1] = two.seat(1, simulation(), also_first);
    assert_eq!(mismatches(&mut two), [0, 1].map(|player| (player, "place in the list of players")));
}

#[test]
fn peers_whose_last_ticks_differ_are_told() {
    for last_tick in [None, Some(LAST_TICK + 1)] {
        let (mut table, mut longer) = (table(Mode::Rollback, 2), settings(Mode::Rollback, 2, 1));
        longer.last_tick = last_tick;
        table.seats[1] = table.seat(1, simulation(), longer);
        assert_eq!(mismatches(&mut table), [0, 1].map(|player| (player, "last tick")));
    }
}

#[test]
fn peers_of_different_revisions_are_told() {
    let stored = RigImage::from_bytes(include_bytes!("../../../../tests/frozen/1/rigs/world.toml.rig")).unwrap();
    let mut table = table(Mode::Rollback, 2);
    let first_revision = Simulation::new(Box::leak(Box::new(stored)).rig());
    table.seats[1] = table.seat(1, first_revision, settings(Mode::Rollback, 2, 1));
    assert_eq!(mismatches(&mut table), [0, 1].map(|player| (player, "simulation revision")));
}

/// Asks `to` for a match as the first release did, with a session of GGRS.
fn call_as_the_first_release(table: &Table, from: usize, to: usize) {
    struct Plain;

    impl ggrs::Config for Plain {
        type Input = i8;
        type InputPredictor = ggrs::PredictRepeatLast;
        type State = ();
        type Address = usize;
    }

    let builder = SessionBuilder::<Plain>::new().add_player(PlayerType::Remote(to), 0).unwrap();
    let builder = builder.add_player(PlayerType::Local, 1).unwrap();
    builder.start_p2p_session(Socket(table.network.clone(), from)).unwrap().poll_remote_clients();
}

#[test]
fn a_peer_of_another_protocol_is_refused() {
    let mut table = table(Mode::Rollback, 2);
    table.seats[1].is_running = false;
    call_as_the_first_release(&table, 1, 0);
    assert_eq!(mismatches(&mut table), [(0, "protocol")]);
}

#[test]
fn a_caller_of_another_protocol_is_answered_and_a_caller_of_ours_understands_such_an_answer() {
    let mut table = Table::new(Mode::Rollback, 2, Route::sound(2), 0, |_| ());
    table.run_until_all_play();
    let stranger = table.add(Route::sound(2), Settings::watch(Mode::Rollback, vec![0]));
    table.seats[stranger].is_running = false;
    call_as_the_first_release(&table, stranger, 0);
    table.run(10);
    assert_eq!(Socket(table.network.clone(), stranger).receive_all_messages().len(), 1);

    let caller = table.add(Route::sound(2), Settings::watch(Mode::Rollback, vec![stranger]));
    call_as_the_first_release(&table, stranger, caller);
    assert!(matches!(table.run_until_error(caller), Error::Incompatible { what: "protocol", .. }));
}

#[test]
fn peers_that_group_the_players_otherwise_are_told() {
    let (mut table, mut grouped) = (table(Mode::Rollback, 3), settings(Mode::Rollback, 3, 0));
    grouped.players[2] = Some(1);
    table.seats[0] = table.seat(0, simulation(), grouped);
    table.seats[2].is_running = false;
    assert_eq!(mismatches(&mut table), [0, 1].map(|player| (player, "grouping of players by machine")));
}

#[test]
fn settings_that_make_no_match_are_refused() {
    let mode = Mode::Rollback;
    let changed = |mut settings: Settings<usize>, change: fn(&mut Settings<usize>)| {
        change(&mut settings);
        settings
    };
    for (settings, start) in [
        (Settings::new(mode, vec![Some(1), Some(2)]), "no player is local"),
        (Settings::new(mode, vec![]), "no player is local"),
        (Settings::join(mode, vec![], vec![1]), "there is nobody to call"),
        (Settings::watch(mode, vec![]), "there is nobody to call"),
        (Settings::join(mode, vec![1], vec![]), "there is no player to join as"),
        (Settings::join(mode, vec![1], vec![2, 3, 2]), "a player to join as is named twice"),
        (changed(Settings::watch(mode, vec![1]), |settings| settings.players.push(None)), "a peer that joins"),
        (changed(settings(mode, 2, 0), |settings| settings.vacancies = usize::MAX), "there are too many players"),
        (changed(settings(mode, 2, 0), |settings| settings.snap_distance *= -1), "`snap_distance` is negative"),
    ] {
        let error = Peer::new(simulation(), Knocking::default(), settings, Socket(table(mode, 1).network, 0));
        let error = error.err().unwrap().to_string();
        assert!(error.starts_with(start), "{error}");
    }
}
