//! Where an arm is let go.

use super::*;

const ARM: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/board/arm.toml");

/// Parks, and gives the goal of each servo when its torque went off.
fn park(unit: &mut Unit) -> [f64; 2] {
    unit.ask(Request::Park).unwrap();
    unit.wait(3.0);
    assert_eq!((unit.status().mode, unit.pulse(0), unit.pulse(1)), (Mode::Disarmed, None, None));
    unit.assert_safe();
    [0, 1].map(|channel| unit.pulses(channel).last().unwrap().1)
}

#[test]
fn a_bus_servo_is_let_go_where_it_was_found_and_never_visits_the_rigs_start() {
    let mut unit = Unit::new(ARM, &[]);
    for _ in 0..2 {
        unit.arm();
        unit.assert_at(1, 3072.0, 1.0);
        unit.ask(Request::Aim(1, 2500)).unwrap();
        unit.wait(2.0);
        unit.bench.pulses.clear();
        assert_eq!(park(&mut unit), [2048.0; 2]);
        assert!(unit.pulses(1).is_sorted_by(|a, b| a.1 >= b.1));
    }
}

#[test]
fn a_park_that_is_given_holds_and_no_park_passes_an_end_stop() {
    let mut unit = Unit::armed(ARM, &["outputs.pan.park=2524", "outputs.lift.end_stops=[2200, 4000]"]);
    unit.bench.pulses.clear();
    assert_eq!(park(&mut unit), [2524.0, 2200.0]);
}

#[test]
fn a_park_that_comes_while_the_arm_starts_or_its_host_is_lost_goes_to_the_same_place() {
    let mut unit = Unit::new(ARM, &["outputs.*.on_link_loss=park"]);
    unit.ask(Request::Arm(None)).unwrap();
    unit.wait(0.3);
    assert_eq!(park(&mut unit), [2048.0; 2]);

    unit.arm();
    unit.ask(Request::Attend(true)).unwrap();
    unit.wait(3.0);
    unit.assert_at(1, 2048.0, 0.0);
}

#[test]
fn arming_lifts_an_arm_slowly_and_it_then_has_its_full_speed() {
    let fastest = |unit: &Unit| {
        unit.pulses(1).windows(2).map(|pair| (pair[1].1 - pair[0].1).abs() / FRAME).fold(0.0, f64::max).round()
    };
    for (full, starting) in [(200.0, 200.0), (2000.0, 500.0), (20_000.0, 500.0)] {
        let mut unit = Unit::new(ARM, &[&format!("outputs.lift.max_speed={full}")]);
        unit.arm();
        unit.assert_at(1, 3072.0, 1.0);
        assert_eq!(fastest(&unit), starting);
        unit.ask(Request::Park).unwrap();
        unit.wait(0.5);
        assert_eq!(fastest(&unit), full);
    }
}
