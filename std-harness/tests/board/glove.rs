//! `demo:glove`, from readings to OpenGloves lines and from stops to servos.

use super::*;

const OPEN: u16 = 200;
const FIST: u16 = 3900;

fn glove(set: &[&str]) -> Unit {
    let mut unit = Unit::new("demo:glove", set);
    unit.bench.readings = [OPEN; 16];
    unit.arm();
    unit
}

/// Lets a second pass with a host that answers each line with `answer`, and gives the last line.
fn converse(unit: &mut Unit, answer: &str) -> String {
    let mut heard = Vec::new();
    for _ in 0..50 {
        unit.wait(FRAME);
        heard = unit.send(format!("{answer}\n").as_bytes());
    }
    String::from_utf8(heard).unwrap().lines().last().unwrap().to_owned()
}

/// The number after `key`, as a share of full scale.
fn share(line: &str, key: &str) -> f64 {
    let digits = line.split_once(key).unwrap().1.split(|letter: char| !letter.is_ascii_digit()).next().unwrap();
    digits.parse::<f64>().unwrap() / 4095.0
}

#[track_caller]
fn assert_finger(line: &str, finger: char, expected: f64) {
    let joints = if finger == 'A' { "ABC" } else { "BCD" };
    for key in joints.chars().map(|joint| format!("({finger}A{joint})")).chain([finger.to_string()]) {
        assert!((share(line, &key) - expected).abs() < 0.003, "{key} is not {expected} in {line}");
    }
}

#[test]
fn readings_become_curls_joint_angles_and_gestures() {
    let mut unit = glove(&[]);
    let shares = [0.0, 0.25, 0.5, 0.75, 1.0];
    unit.bench.readings[..5].copy_from_slice(&shares.map(|share| OPEN + (share * f64::from(FIST - OPEN)) as u16));
    let line = converse(&mut unit, "");
    "ABCDE".chars().zip(shares).for_each(|(finger, share)| assert_finger(&line, finger, share));
    assert!(line.contains("F2047G2047P0("), "{line}");

    unit.bench.readings = [FIST; 16];
    assert!(converse(&mut unit, "").contains("ILM("));
    assert!(String::from_utf8(unit.send(b"Z\n")).unwrap().ends_with("Z(ZV)1(ZG)0(ZH)1\n"));
}

#[test]
fn a_stop_limits_the_joints_and_drives_the_servo_until_the_host_goes_silent() {
    let mut unit = glove(&[]);
    unit.bench.readings = [FIST; 16];
    let line = converse(&mut unit, "A0B500C1000D250E0");
    for (channel, (finger, stop)) in "ABCDE".chars().zip([0.0, 0.5, 1.0, 0.25, 0.0]).enumerate() {
        assert_finger(&line, finger, 1.0 - stop);
        unit.assert_at(channel, 2400.0 - 1800.0 * stop, 0.5);
    }
    assert_finger(&converse(&mut unit, "F1.00G0.50H0.25"), 'B', 0.5);

    unit.wait(1.5);
    assert!(unit.status().link_lost);
    (0..5).for_each(|channel| unit.assert_at(channel, 2400.0, 0.0));
    // The old stops do not come back with the host.
    assert_finger(&converse(&mut unit, ""), 'C', 1.0);
    unit.assert_at(2, 2400.0, 0.0);
    unit.assert_safe();
}

#[test]
fn a_stuck_sensor_holds_its_finger_and_is_reported_until_it_mends() {
    let mut unit = glove(&[]);
    for rail in [0, 4095] {
        unit.bench.readings[1] = (OPEN + FIST) / 2;
        converse(&mut unit, "");
        assert!(!unit.status().sensors[1].stuck);
        unit.bench.readings[1] = rail;
        assert_finger(&converse(&mut unit, "B200"), 'B', 0.5);
        assert!(unit.status().sensors[1].stuck);
    }
    unit.bench.readings[1] = OPEN;
    assert_finger(&converse(&mut unit, ""), 'B', 0.0);
    unit.assert_safe();
}

#[test]
fn the_filter_has_its_time_constant() {
    let mut unit = glove(&["sensors.*.smoothing=1 s"]);
    unit.bench.readings[0] = FIST;
    unit.wait(1.0);
    let value = f64::from(unit.status().sensors[0].value) / 4095.0;
    assert!((value - (1.0 - (-1.0_f64).exp())).abs() < 0.005, "{value}");
}

#[test]
fn a_hall_pair_a_stick_and_buttons_reach_the_line() {
    let mut unit = glove(&[
        "sensors.index.hall_pair=[6, 7]",
        "sensors.index.range=[3584, 512]",
        "glove.stick=[\"ring\", \"little\"]",
        "glove.thumb.splay=middle",
        "glove.buttons.a=8",
    ]);
    // 22.5° is three quarters of the way from −45° to 45°.
    let angle = 22.5_f64.to_radians();
    unit.bench.readings[6..8].copy_from_slice(&[angle.sin(), angle.cos()].map(|part| (2048.0 + 1500.0 * part) as u16));
    (unit.bench.readings[4], unit.bench.switches[8]) = (FIST, true);
    let line = converse(&mut unit, "");
    assert_finger(&line, 'B', 0.75);
    assert!(line.contains("F0G4095") && line.contains("J(AB)0("), "{line}");
}

#[test]
fn a_finger_at_a_full_stop_holds_still() {
    let mut unit = glove(&[]);
    unit.bench.readings = [2048; 16];
    for _ in 0..5 {
        let line = converse(&mut unit, "A1000B1000");
        "AB".chars().for_each(|finger| assert_finger(&line, finger, 0.0));
    }
}
