//! Other tools' bytes, as their makers' own code and manuals give them.

use super::*;

const FREE: &str = "outputs.*.max_speed=1000000";

fn text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap()
}

#[test]
fn maestro_targets_move_the_head_smoothly_and_read_back() {
    let mut unit = Unit::armed("demo:head", &["board.protocol=maestro"]);
    for (command, answer, micros) in
        [([0x84, 0, 0x40, 0x3E], [0x40, 0x1F], 2000.0), ([0x84, 0, 0x70, 0x2E], [0x70, 0x17], 1500.0)]
    {
        unit.send(&command);
        assert_eq!(unit.send(&[0x93]), [1]);
        unit.wait(2.0);
        unit.assert_at(0, micros, 0.0);
        assert_eq!(unit.send(&[0x90, 0, 0x93, 0xA1]), [&answer[..], &[0, 0, 0]].concat());
    }
    unit.assert_safe();
    assert!(
        unit.settings.channels[0].speed_max < 5000
            && unit.settings.channels[0].end_stops.iter().all(|stop| (500..=2500).contains(stop))
    );
}

#[test]
fn maestro_has_its_other_forms_and_its_errors() {
    let mut unit = Unit::armed(SLIDERS, &["board.protocol=maestro", FREE]);
    let cases: [(&[u8], f64); 5] = [
        (&[0xAA, 12, 0x04, 0, 0x40, 0x25], 1200.0),
        (&[0xAA, 13, 0x04, 0, 0x70, 0x2E], 1200.0),
        (&[0x9F, 2, 0, 0x20, 0x38, 0x40, 0x25], 1800.0),
        (&[0xFF, 0, 254], 2000.0),
        (&[0xA2], 1500.0),
    ];
    for (command, micros) in cases {
        unit.send(command);
        unit.wait(0.1);
        unit.assert_at(0, micros, 0.0);
    }
    assert_eq!(unit.send(&[0xA1]), [0, 0]);
    for bad in [&[0x84, 9, 0x70, 0x2E][..], &[0x84, 0], &[0x81]] {
        unit.send(bad);
        assert_eq!(unit.send(&[0xA1, 0xA1]), [1 << 4, 0, 0, 0]);
    }
    unit.send(&maestro_target(0, 0));
    unit.wait(0.1);
    assert_eq!((unit.pulse(0), unit.send(&[0x90, 0])), (None, vec![0, 0]));
    assert_eq!(unit.send(&[0xAE, 0xA7, 0, 0xAE, 0xA4, 0xAE]), [1, 0, 1]);
}

#[test]
fn maestro_checks_its_crc() {
    let mut unit = Unit::armed(SLIDERS, &["board.protocol=maestro", "board.maestro_crc=true", FREE]);
    unit.ask(Request::Aim(0, 1000)).unwrap();
    for (crc, micros) in [(0x2A, 1000.0), (0x2B, 1500.0)] {
        unit.send(&[0x84, 0x00, 0x70, 0x2E, crc]);
        unit.wait(0.1);
        unit.assert_at(0, micros, 0.0);
    }
}

#[test]
fn maestro_speed_and_acceleration_have_their_units() {
    // A speed of 40 is 1,000 µs a second. An acceleration of 8 is 2,500 µs a second².
    for (limit, seconds) in [([0x87, 0, 40, 0], 400.0 / 1000.0), ([0x89, 0, 8, 0], 2.0 * (400.0_f64 / 2500.0).sqrt())] {
        let mut unit = Unit::armed(SLIDERS, &["board.protocol=maestro", FREE]);
        unit.send(&[&limit[..], &maestro_target(0, 1900)].concat());
        unit.wait(2.0);
        let moving = unit.pulses(0).iter().filter(|pulse| pulse.1 > 1500.0 && pulse.1 < 1900.0).count();
        assert!((moving as f64 * FRAME - seconds).abs() <= 2.01 * FRAME, "{moving} frames");
    }
}

#[test]
fn blender_positions_that_hold_a_marker_are_not_lost() {
    let mut unit = Unit::armed(SLIDERS, &["board.protocol=blender", FREE]);
    for position in [1472_u16, 1340, 1596, 1852, 1342, 1290] {
        unit.send(&[&[0x3C, 0], &position.to_be_bytes()[..], &[0x3E, 0x0A]].concat());
        unit.wait(0.1);
        unit.assert_at(0, position.into(), 0.0);
    }
    unit.wait(60.0);
    assert!(!unit.status().link_lost, "only changes are sent");

    let mut unit = Unit::armed(SLIDERS, &["board.protocol=blender", "board.blender_unit=4.88 us", FREE]);
    unit.send(&[0x3C, 0, 0x01, 0x77, 0x3E]);
    unit.wait(0.1);
    unit.assert_at(0, 375.0 * 4.88, 0.25);
}

#[test]
fn bottango_shakes_hands_and_is_told_of_bad_lines() {
    let mut unit = Unit::armed(SLIDERS, &["board.protocol=bottango"]);
    assert_eq!(text(unit.send(b"hRQ,144,h464\n")), "\nBOOT\nbtngoHSK,0.8.0c1,144\nOK\n");
    let mut modules = text(unit.send(&bottango("hMOD")));
    (0..5).for_each(|_| modules += &text(unit.send(&bottango("OK"))));
    assert_eq!(modules, "MOD,CMD_SRC,0\nOK\nMOD,CMD_CFG,248,8,0,32\nMOD,9685\nMOD,EoM\n");
    assert_eq!(text(unit.send(b"hRQ,144,h465\n")).trim(), "HASH_FAIL");
    assert!(text(unit.send(b"rSVPin,9,1000,2000,3000,1500,h1635\r\n")).ends_with("no use for that command\nOK\n"));
    unit.send(b"sCI,");
    unit.wait(0.1);
    assert_eq!(text(unit.send(b"")).trim(), "TIMEOUT");
}

#[test]
fn bottango_curves_play_in_turn_from_the_last_sync() {
    let mut unit = Unit::armed(SLIDERS, &["board.protocol=bottango", "outputs.pwm.pin=9", FREE]);
    assert!(text(unit.send(b"rSVPin,9,1000,2000,3000,1500,h1635\n")).ends_with("\nOK\n"));
    unit.send(&[bottango("sCI,9,0"), bottango("rSVI2C,64,3,2000,1000,3000,1500"), bottango("sCI,643,2048")].concat());
    unit.wait(1.0);
    unit.assert_at(1, 1750.0, 2.5);

    unit.send(&bottango("tSYN,5000"));
    let start = unit.bench.now() as f64 / 1e6;
    unit.send(b"sC,9,0,1000,0,250,0,8192,-250,0,h1579\n");
    unit.send(&bottango("sC,9,1200,900,8192,300,-1024,5120,-300,1024"));
    unit.wait(2.5);
    // A pulse comes a frame after the tick that made it.
    for (time, micros) in
        unit.pulses(0).into_iter().map(|pulse| (pulse.0 - FRAME - start, pulse.1)).filter(|pulse| pulse.0 > 0.0)
    {
        let x = |t: f64| 0.75 * t * (1.0 - t) * (1.0 - t) + 2.25 * t * t * (1.0 - t) + t.powi(3);
        let t = (0..=20_000).map(|step| f64::from(step) / 20_000.0).find(|&t| x(t) >= time).unwrap_or(1.0);
        let expected = 1000.0 + 1000.0 * t * t * (3.0 - 2.0 * t) - 375.0 * ((time - 1.2) / 0.9).clamp(0.0, 1.0);
        assert!((micros - expected).abs() < 0.6, "{micros} for {expected} at {time}");
    }
    unit.send(&bottango("STOP"));
    unit.wait(0.1);
    assert!(unit.bench.pulses.last().unwrap().time < unit.bench.now() - 50_000);
}

#[test]
fn a_target_far_past_an_end_stop_does_not_delay_the_next_paced_move() {
    let mut unit = Unit::armed(SLIDERS, &["board.protocol=bottango", "outputs.*.on_link_loss=continue"]);
    unit.send(&bottango("rSVPin,0,1000,2000,0,60000"));
    unit.wait(1.0);
    unit.assert_at(0, 2000.0, 0.0);
    unit.send(&bottango("rSVPin,0,1000,2000,1000,1700"));
    unit.wait(0.6);
    unit.assert_at(0, 1700.0, 0.0);
}
