//! Packets that are damaged on the way. The match may end in an error, but no peer may panic or hang.

use sinew_ggrs::Settings;

use crate::network::Route;
use crate::table::{MODES, Table, fuzz_seeds, sweep};

#[test]
fn fuzz_damaged_packets_crash_no_peer() {
    sweep(fuzz_seeds(40), |seed| {
        let (mode, route) = (MODES[seed as usize % 2], Route::sound(2));
        let mut table = Table::new(mode, 3, route, seed, |settings| settings.vacancies = 1);
        table.run(seed as u32 / 2 % 4 * 20);
        table.add(route, Settings::join(mode, table.addresses(), vec![3]));
        table.network.lock().damage_percent = [1, 5, 30][seed as usize % 3];
        for _ in 0..200 {
            table.try_turn();
            let reached = table.ticks().into_iter().max().unwrap();
            assert!(reached <= table.clock(), "a peer has run ahead to tick {reached}");
        }
    });
}
