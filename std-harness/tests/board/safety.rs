//! The gate: arming, limits, the stop, link loss and calibration.

use sinew_firmware::program::{Calibration, Curve, Port, RECORD_BYTES_MAX};

use super::*;

#[test]
fn nothing_pulses_until_armed_and_then_one_channel_starts_at_a_time_from_its_park() {
    let mut unit = Unit::new("demo:head", &["board.protocol=maestro"]);
    unit.send(&maestro_target(0, 2000));
    assert_eq!(unit.ask(Request::Jog(0, Some(1600))), Err(Refusal::Disarmed));
    unit.wait(2.0);
    assert!(unit.bench.pulses.is_empty());

    unit.arm();
    let firsts: Vec<_> = (0..unit.settings.channels.len()).map(|channel| unit.pulses(channel)[0]).collect();
    assert!(firsts.windows(2).all(|pair| (pair[1].0 - pair[0].0 - 0.1).abs() < 1e-9), "{firsts:?}");
    assert!(firsts.iter().zip(&unit.settings.channels).all(|(first, channel)| first.1 == f64::from(channel.park)));
    // What was sent before arming does not count.
    unit.wait(1.0);
    assert!(unit.pulse(0).unwrap() < 1800.0);
}

#[test]
fn a_jump_of_any_source_keeps_to_the_limits_on_every_kind_of_output() {
    let mut unit = Unit::armed(SLIDERS, &["outputs.*.max_speed=1000", "outputs.*.max_acceleration=4000"]);
    for channel in 0..3 {
        unit.ask(Request::Jog(channel, Some(u16::MAX))).unwrap();
    }
    // 500 µs from rest to rest take d/v + v/a = 0.75 s.
    unit.wait(0.68);
    assert!(unit.pulse(0).unwrap() < 2000.0);
    unit.wait(0.12);
    unit.assert_at(0, 2000.0, 0.0);
    unit.wait(1.0);
    unit.assert_at(1, 2000.0, 4.88);
    unit.assert_at(2, 3072.0, 0.0);
    for channel in 0..3 {
        unit.ask(Request::Jog(channel, None)).unwrap();
        unit.ask(Request::Aim(channel, 0)).unwrap();
    }
    unit.wait(3.0);
    unit.assert_at(0, 1000.0, 0.0);
    unit.assert_at(2, 1024.0, 0.0);
    unit.assert_safe();
}

#[test]
fn parking_eases_home_before_the_pulses_end_and_only_then_is_flash_written() {
    let mut unit = Unit::armed(SLIDERS, &["outputs.pwm.park=1200"]);
    assert_eq!(unit.ask(Request::Begin(Area::Calibration, 3)), Err(Refusal::Armed));
    unit.wait(1.0);
    unit.ask(Request::Park).unwrap();
    unit.wait(1.0);
    assert_eq!(unit.status().mode, Mode::Disarmed);
    assert!((0..3).all(|channel| unit.pulse(channel).is_none()));
    assert!(unit.pulses(0).iter().rev().take(10).all(|pulse| pulse.1 == 1200.0));
    assert_eq!(unit.ask(Request::Begin(Area::Calibration, 3)), Ok(()));
    unit.assert_safe();
}

#[test]
fn the_stop_switch_cuts_within_two_frames_and_latches() {
    for (switch, closed_at_rest) in [("normally_open", false), ("normally_closed", true)] {
        let mut unit = Unit::new(SLIDERS, &[&format!("board.stop_switch={switch}"), "board.protocol=maestro"]);
        unit.bench.stop_closed = closed_at_rest;
        unit.arm();
        unit.bench.stop_closed = !closed_at_rest;
        unit.wait(2.0 * FRAME);
        unit.bench.pulses.clear();
        assert_eq!(unit.ask(Request::Arm(None)), Err(Refusal::StopPressed));

        unit.bench.stop_closed = closed_at_rest;
        unit.send(&maestro_target(0, 1800));
        let same = upload(SLIDERS, &[&format!("board.stop_switch={switch}"), "board.arm_at_power_up=true"]);
        unit.store(Area::Program, same.as_bytes()).unwrap();
        unit.wait(1.0);
        assert_eq!((unit.status().mode, unit.bench.pulses.len()), (Mode::Stopped, 0));
        unit.arm();
        unit.assert_at(0, 1500.0, 0.0);
    }
}

#[test]
fn power_arms_a_board_that_is_set_to_but_its_watchdog_does_not() {
    let program = upload(SLIDERS, &["board.arm_at_power_up=true"]);
    for (by_watchdog, mode) in [(false, Mode::Live), (true, Mode::Disarmed)] {
        let mut bench = Bench::default();
        bench.reset_by_watchdog = by_watchdog;
        let mut unit = Unit::power_up(flash_with(&program), &program, bench);
        unit.wait(1.0);
        assert_eq!((unit.status().mode, unit.status().reset_by_watchdog), (mode, by_watchdog));
    }
}

#[test]
fn each_policy_meets_a_silent_host_and_the_link_recovers() {
    for policy in ["hold", "park", "release", "continue"] {
        let policy_setting = format!("outputs.pwm.on_link_loss={policy}");
        let set = ["board.protocol=maestro", "board.link_timeout=0.3", "outputs.pwm.max_speed=500", &policy_setting];
        let mut unit = Unit::armed(SLIDERS, &set);
        unit.wait(1.0);
        assert!(!unit.status().link_lost, "a host that never spoke");
        unit.send(&maestro_target(0, 2000));
        unit.wait(3.0);
        assert!(unit.status().link_lost);
        match policy {
            "hold" => unit.assert_at(0, 1500.0 + 500.0 * 0.3, 10.0),
            "park" => unit.assert_at(0, 1500.0, 0.0),
            "release" => assert_eq!(unit.pulse(0), None),
            _ => unit.assert_at(0, 2000.0, 0.0),
        }
        assert_eq!(unit.send(&[0xA1]), [1 << 5, 0], "Maestro's timeout error");
        for _ in 0..20 {
            unit.send(&maestro_target(0, 1100));
            unit.wait(0.1);
        }
        unit.assert_at(0, 1100.0, 0.0);
        unit.assert_safe();
    }
}

#[test]
fn a_host_that_promised_to_attend_loses_its_jogs_when_it_goes_silent() {
    let mut unit = Unit::armed(SLIDERS, &["outputs.pwm.on_link_loss=park"]);
    unit.ask(Request::Jog(0, Some(1800))).unwrap();
    unit.ask(Request::Attend(true)).unwrap();
    unit.wait(0.45);
    unit.assert_at(0, 1800.0, 0.0);
    unit.wait(1.0);
    unit.assert_at(0, 1500.0, 0.0);
    assert!(unit.status().link_lost);
    unit.ask(Request::Aim(0, 1300)).unwrap();
    unit.wait(1.0);
    unit.assert_at(0, 1300.0, 0.0);
}

#[test]
fn a_bus_servo_starts_from_where_it_stands_and_a_dead_one_stays_off() {
    let unit = Unit::armed(SLIDERS, &["outputs.bus.park=1500"]);
    // The mock servo stands at 2048.
    assert_eq!(unit.pulses(2)[0].1, 2048.0);
    unit.assert_safe();

    let mut unit = Unit::new(SLIDERS, &[]);
    unit.bench.devices_dead = true;
    unit.arm();
    let silent: Vec<bool> = unit.status().channels.iter().map(|channel| channel.silent).collect();
    assert_eq!(silent, [false, true, true]);
}

#[test]
fn a_still_servo_rests_until_it_must_move() {
    let mut unit = Unit::armed(SLIDERS, &["outputs.pwm.rest_after=0.5"]);
    unit.wait(1.0);
    assert_eq!(unit.pulse(0), None);
    unit.ask(Request::Aim(0, 1700)).unwrap();
    unit.wait(0.3);
    unit.assert_at(0, 1700.0, 0.0);
    unit.assert_safe();
}

#[test]
fn calibration_bends_the_pulses_outlives_an_upload_and_keeps_a_board_disarmed_when_damaged() {
    let mut calibration = Calibration::default();
    let points = [[1000, 1900], [1500, 1600], [2000, 1100]].into();
    calibration.curves.push(Curve { port: Port::Pwm(0), points }).unwrap();
    // The mock chip runs at 25 MHz, so its pulses come out longer by this ratio.
    calibration.clocks.push((0x40, 27_000_000)).unwrap();
    let program = upload(SLIDERS, &["board.protocol=maestro"]);
    let mut unit = Unit::new(SLIDERS, &[]);
    unit.store(Area::Calibration, calibration.to_bytes(&mut [0; RECORD_BYTES_MAX])).unwrap();
    unit.store(Area::Program, program.as_bytes()).unwrap();
    unit.arm();
    assert_eq!(unit.pulses(0)[0].1, 1600.0);
    unit.send(&maestro_target(0, 1750));
    unit.wait(1.0);
    unit.assert_at(0, 1350.0, 0.0);
    unit.assert_at(1, 1500.0 * 27.0 / 25.0, 3.0);
    assert_eq!(unit.send(&[0x90, 0]), (1750_u16 * 4).to_le_bytes());

    let mut flash = unit.power_off();
    flash.bytes_mut()[PAGE + 2] ^= 1;
    let mut unit = Unit::power_up(flash, &program, Bench::default());
    assert_eq!(unit.ask(Request::Arm(None)), Err(Refusal::Damaged(Area::Calibration)));
    unit.store(Area::Calibration, Calibration::default().to_bytes(&mut [0; RECORD_BYTES_MAX])).unwrap();
    unit.arm();
}
