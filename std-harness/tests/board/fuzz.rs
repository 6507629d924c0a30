//! Seeded damage to the flash and to each protocol, with checksums both left wrong and mended.

use serde::ser::{Serialize, SerializeTuple, Serializer};
use sinew_firmware::Flash;
use sinew_firmware::link::{Play, Readable};
use sinew_firmware::program::{Calibration, Curve, Port, Program, RECORD_BYTES_MAX, SensorRange};
use sinew_firmware::store::{self, SECTOR};
use sinew_tests::fuzz::{bytes, plan, run, spoil, spoil_bytes, spoil_image, words};
use sinew_tests::random::Random;

use super::*;

/// Often small, sometimes a pulse, and sometimes the end of a type.
fn number(dice: &mut Random) -> i64 {
    let choices = [dice.below(9) as i64, dice.below(3000) as i64, dice.below(9000) as i64 - 500];
    if dice.chance(0.9) {
        dice.pick(&choices)
    } else {
        dice.pick(&[i32::MIN.into(), i32::MAX.into(), 65_535, i64::MAX, i64::MIN])
    }
}

/// Leaves a third of messages whole, and damages or replaces the others.
fn damage(dice: &mut Random, mut bytes: Vec<u8>) -> Vec<u8> {
    match dice.below(6) {
        0..3 => spoil_bytes(dice, &mut bytes),
        3 => bytes = (0..dice.pick(&[2, 9, 30, 400])).map(|_| dice.word() as u8).collect(),
        _ => {}
    }
    bytes
}

/// One that leaves an armed board armed.
fn any_request(dice: &mut Random) -> Request {
    let [a, b] = [number(dice), number(dice)];
    let play = Some(Play { show: a as u16, looping: b % 2 == 0, from_ms: b as u32 });
    let requests = [
        Request::Status,
        Request::Profile,
        Request::Prop,
        Request::Arm(play),
        Request::Play(play),
        Request::Aim(a as u8, b as u16),
        Request::Jog(a as u8, Some(b as u16).filter(|b| b % 2 == 0)),
        Request::Set(a as u16, b.wrapping_mul(1 << 24)),
        Request::Read(Readable::Snapshot, b as u32),
        Request::Name(link::Part::Show, b as u16),
        Request::Record(a % 2 == 0),
        Request::Attend(a % 2 == 0),
        Request::Begin(Area::Program, b as u32),
        Request::Commit(Area::Program, b as u32),
    ];
    dice.pick(&requests)
}

/// A calibration with something for each servo and sensor of `settings`.
fn any_calibration(dice: &mut Random, settings: &Settings) -> Vec<u8> {
    let mut calibration = Calibration {
        clocks: [(0x40, dice.pick(&[20_000_000, 25_000_000, 25_000_000, 32_000_000]))].into(),
        ..Default::default()
    };
    for channel in &settings.channels {
        let [mut from, mut to] =
            [0; 2].map(|_| [dice.pick(&[0, 900]), 1000 + dice.below(999) as u16, dice.pick(&[2100, 65_535])]);
        from.sort();
        to.sort_by_key(|&position| if channel.park % 2 == 0 { position } else { !position });
        calibration
            .curves
            .push(Curve { port: channel.port, points: from.into_iter().zip(to).map(Into::into).collect() })
            .unwrap();
    }
    let ranges =
        settings.sensors.iter().map(|sensor| (sensor.source, dice.pick(&[[0, 64], [4095, 100], [3000, 1000]])));
    calibration.ranges.extend(ranges.map(|(source, readings)| SensorRange { source, readings }));
    calibration.to_bytes(&mut [0; RECORD_BYTES_MAX]).to_vec()
}

/// Changes bytes of the postcard in a record, and mends its length.
fn spoil_record(dice: &mut Random, record: &[u8]) -> Vec<u8> {
    let mut body = record[8..][..words(&record[..8])[1] as usize].to_vec();
    (0..1 + dice.below(2)).for_each(|_| spoil_bytes(dice, &mut body));
    let mut record = [bytes(&[1, body.len() as u32]), body].concat();
    record.resize(record.len().next_multiple_of(4), 0);
    record
}

/// The flash is written past the board's trial of an upload, so the checks at power-up are all that there is.
#[test]
fn a_flash_is_refused_or_runs_within_its_end_stops() {
    let uploads = [
        (SLIDERS, "bottango"),
        (SLIDERS, "maestro"),
        ("demo:head", "blender"),
        ("demo:glove", "opengloves"),
        (PROP, "sinew"),
    ]
    .map(|(file, protocol)| upload(file, &[&format!("board.protocol={protocol}"), "board.start_interval=0"]));
    let greetings =
        [bottango("rSVPin,0,1000,2000,3000,1700"), maestro_target(0, 1700), b"<\0\x06\xA4>A500B0C9\n".to_vec()];
    let blank = MockFlash::new(&Model::new("small", 1, 32 * SECTOR as u32, 0, 0));
    run(300, |dice| {
        let sound = &uploads[dice.below(uploads.len())];
        let (settings, offset) = Program::read_head(sound.as_bytes()).unwrap();
        let (mut head, mut image) = (sound.as_bytes()[..offset].to_vec(), words(&sound.as_bytes()[offset..]));
        let (mut calibration, mut flash, part) = (any_calibration(dice, &settings), blank.clone(), dice.below(8));
        match part {
            0..4 => head = spoil_record(dice, &head),
            4..6 => spoil_image(dice, &mut image, 8),
            6 => calibration = spoil_record(dice, &calibration),
            _ => {}
        }
        flash.store(Area::Program, &[head, bytes(&image)].concat()).unwrap();
        flash.store(Area::Calibration, &calibration).unwrap();
        if part == 7 {
            let slot = &mut flash.bytes_mut()[dice.pick(&[0, 2 * SECTOR])..];
            let mut header = words(&slot[..20]);
            spoil(dice, &mut header);
            header[4] = slot[PAGE..].get(..header[3] as usize).map_or(0, checksum);
            header.push(checksum(&bytes(&header)));
            slot[..24].copy_from_slice(&bytes(&header));
        }
        let stored = store::read(flash.bytes(), Area::Program).ok().flatten();
        let settings = stored.and_then(|stored| Program::read_head(stored.bytes).ok()).map(|head| head.0);

        let mut unit = Unit::power_up(flash, sound, Bench::default());
        let is_armed = unit.ask(Request::Arm(None)).is_ok();
        for _ in 0..3 {
            unit.bench.readings = [0; 16].map(|_| dice.below(4096) as u16);
            unit.bench.switches = [0; 32].map(|_| dice.chance(0.2));
            unit.send(&[greetings.concat(), frame(&any_request(dice))].concat());
            unit.wait(0.07);
        }
        unit.status();
        assert!(is_armed || unit.bench.pulses.is_empty());
        // The mock chip's clock is the nominal one, so a calibration that says otherwise scales its pulses.
        if Calibration::from_bytes(&calibration)
            .is_ok_and(|found| found.clocks.iter().any(|clock| clock.1 != 25_000_000))
        {
            unit.bench.pulses.retain(|pulse| pulse.port.key() != "pca9685");
        }
        unit.settings = settings.unwrap_or(unit.settings);
        // A bus servo starts from where it stands, and the mock ones stand at 2048.
        for channel in unit.settings.channels.iter_mut().filter(|channel| matches!(channel.port, Port::Bus(..))) {
            channel.end_stops = [channel.end_stops[0].min(2048), channel.end_stops[1].max(2048)];
        }
        unit.assert_within_end_stops();
        is_armed
    });
}

/// Any bytes, as the message of a sound frame.
struct Raw(Vec<u8>);

impl Serialize for Raw {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut tuple = serializer.serialize_tuple(self.0.len())?;
        self.0.iter().try_for_each(|byte| tuple.serialize_element(byte))?;
        tuple.end()
    }
}

/// Unlike the requests that [`survive`] sends, these also park, stop and upload.
#[test]
fn every_sound_frame_gets_one_reply_whatever_it_holds() {
    let (mut unit, (seed, cases)) = (Unit::armed(SLIDERS, &["board.start_interval=0"]), plan(5000));
    let (dice, mut deframer, mut understood) = (&mut Random(seed), Deframer::default(), 0);
    for case in 0..cases {
        let page = Request::Write(dice.pick(&[0, 256, 512]), [7; PAGE].into());
        let others = [Request::Arm(None), Request::Park, Request::Stop, Request::Begin(Area::Calibration, 300), page];
        let request = if dice.chance(0.9) { any_request(dice) } else { dice.pick(&others) };
        let mut message = postcard::to_slice(&request, &mut [0; FRAME_BYTES_MAX]).unwrap().to_vec();
        (0..dice.below(3)).for_each(|_| spoil_bytes(dice, &mut message));
        let heard = unit.send(link::encode(9, &Raw(message), &mut [0; FRAME_BYTES_MAX]));
        let replies = heard.into_iter().filter_map(|byte| match deframer.push::<Reply>(byte) {
            Heard::Frame(frame) if frame.sequence == 9 => frame.message,
            _ => None,
        });
        let [reply] = &Vec::from_iter(replies)[..] else { panic!("case {case} has no reply, or several") };
        understood += u64::from(*reply != Reply::Refused(Refusal::NotUnderstood));

        // A host reads what a board sends in the same way.
        let mut message = postcard::to_slice(reply, &mut [0; FRAME_BYTES_MAX]).unwrap().to_vec();
        spoil_bytes(dice, &mut message);
        let (mut host, frame) =
            (Deframer::default(), link::encode(9, &Raw(message), &mut [0; FRAME_BYTES_MAX]).to_vec());
        assert!(matches!(
            frame.into_iter().map(|byte| host.push::<Reply>(byte)).fold(Heard::Outside, |_, last| last),
            Heard::Frame(_)
        ));

        // Long enough for an upload to be given up.
        if case % 200 == 199 {
            unit.ask(Request::Record(false)).ok();
            unit.wait(5.1);
            unit.send(&[]);
            unit.arm();
        }
    }
    assert!(understood >= cases / 2 || cases < 100, "{understood} of {cases}");
    unit.assert_within_end_stops();
}

/// Sends 500 bytes for each case, and so usually a million. Then it sends `sound`, which must move channel 0 to `position`.
fn survive(file: &str, protocol: &str, mut message: impl FnMut(&mut Random) -> Vec<u8>, sound: &[u8], position: f64) {
    let mut unit = Unit::armed(file, &[&format!("board.protocol={protocol}"), "outputs.*.on_link_loss=continue"]);
    let (seed, cases) = plan(2000);
    let (dice, mut sent) = (&mut Random(seed), 0);
    while sent < 500 * cases as usize {
        let burst: Vec<u8> = (0..dice.below(40))
            .flat_map(|_| {
                let bytes = message(dice);
                damage(dice, bytes)
            })
            .collect();
        sent += burst.len();
        unit.send(&burst);
        unit.wait(dice.pick(&[0.0, 0.003, 0.02, 0.06]));
    }
    let pulses = unit.pulses(0);
    let spread = pulses.iter().map(|pulse| (pulse.1 - pulses[0].1).abs()).fold(0.0, f64::max);
    assert!(cases < 500 || spread > 100.0, "the bytes must reach the servo, and it moved {spread}");

    unit.wait(0.3);
    assert!(matches!(unit.ask_on(0, &Request::Status), Reply::Status(status) if status.mode == Mode::Live));
    for _ in 0..20 {
        unit.send(sound);
        unit.wait(0.2);
    }
    unit.assert_at(0, position, 1.0);
    unit.assert_safe();
}

#[test]
fn the_link_survives_bad_bytes() {
    let sound = [Request::Play(None), Request::Jog(0, None), Request::Aim(0, 1700)].each_ref().map(frame).concat();
    survive("demo:head", "sinew", |dice| frame(&any_request(dice)), &sound, 1700.0);
}

#[test]
fn maestro_survives_bad_bytes() {
    let command = |dice: &mut Random| {
        let [channel, low, high] = [dice.below(10), dice.below(128), dice.below(128)].map(|byte| byte as u8);
        match dice.pick(&[0x84, 0x84, 0x87, 0x89, 0x9F, 0x90, 0x93, 0xA1, 0xA2, 0xA7, 0xAA, 0xFF]) {
            0x9F => vec![0x9F, 2, channel, low, high, high, low],
            0xAA => vec![0xAA, 12, 4, channel, low, high],
            command => vec![command, channel, low, high],
        }
    };
    let sound = [&[0xA4, 0x87, 0, 0, 0, 0x89, 0, 0, 0], &maestro_target(0, 1700)[..]].concat();
    survive("demo:head", "maestro", command, &sound, 1700.0);
}

#[test]
fn blender_survives_bad_bytes() {
    let command =
        |dice: &mut Random| [&[0x3C, dice.below(10) as u8], &(number(dice) as u16).to_be_bytes()[..], &[0x3E]].concat();
    survive("demo:head", "blender", command, &[0x3C, 0, 0x06, 0xA4, 0x3E], 1700.0);
}

#[test]
fn bottango_survives_bad_bytes() {
    let names = [
        ("rSVPin", 4),
        ("rSVPin", 4),
        ("rSVI2C", 5),
        ("sC", 8),
        ("sC", 8),
        ("sC", 8),
        ("sCI", 1),
        ("upE", 3),
        ("tSYN", 0),
    ];
    let line = |dice: &mut Random| {
        let rare = [("xC", 0), ("xUC", 0), ("xUE", 0), ("xE", 0), ("STOP", 0), ("hRQ", 0), ("hMOD", 0)];
        let (name, count) = if dice.below(50) == 0 { dice.pick(&rare) } else { dice.pick(&names) };
        let id = if dice.below(8) == 0 { number(dice) } else { dice.below(4) as i64 };
        let mut body =
            (0..count).fold(format!("{name},{id}"), |line, _| format!("{line},{}", number(dice))).into_bytes();
        if dice.chance(0.2) {
            spoil_bytes(dice, &mut body);
        }
        bottango(&String::from_utf8_lossy(&body))
    };
    // A curve that is still due for another servo would shake this one's joint.
    survive("demo:head", "bottango", line, &["xC", "rSVPin,0,1000,2000,3000,1700"].map(bottango).concat(), 1700.0);
}

#[test]
fn opengloves_survives_bad_bytes() {
    let line = |dice: &mut Random| {
        let keys = ["A", "B", "C", "D", "E", "F0.", "Z", "(ZA)", "(AAB)"];
        ((0..5).map(|_| format!("{}{}", dice.pick(&keys), number(dice))).collect::<String>() + "\n").into_bytes()
    };
    survive("demo:glove", "opengloves", line, b"A500B0C0D0E0\n", 1500.0);
}
