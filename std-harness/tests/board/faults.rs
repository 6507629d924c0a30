//! Seeded faults: power cuts, damaged flash, and a million bad bytes on each protocol.

use sinew_firmware::Flash;
use sinew_firmware::link::{Play, Readable};
use sinew_firmware::program::{Calibration, RECORD_BYTES_MAX};
use sinew_firmware::store;

use super::*;

struct Dice(u64);

impl Dice {
    /// SplitMix64.
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mix = |z: u64, shift: u32, factor: u64| (z ^ z >> shift).wrapping_mul(factor);
        (mix(mix(mix(self.0, 30, 0xBF58_476D_1CE4_E5B9), 27, 0x94D0_49BB_1331_11EB), 31, 1) % bound as u64) as usize
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// Often small, sometimes a pulse, and sometimes the end of a type.
    fn number(&mut self) -> i64 {
        let choices = [self.below(9) as i64, self.below(3000) as i64, self.below(9000) as i64 - 500];
        if self.below(10) > 0 {
            self.pick(&choices)
        } else {
            self.pick(&[i32::MIN.into(), i32::MAX.into(), 65_535, i64::MAX, i64::MIN])
        }
    }

    /// Leaves a third of messages whole, and damages or replaces the others.
    fn damage(&mut self, mut bytes: Vec<u8>) -> Vec<u8> {
        let at = self.below(bytes.len());
        match self.below(6) {
            0 => bytes[at] ^= 1 << self.below(8),
            1 => bytes.truncate(at),
            2 => bytes.insert(at, self.below(256) as u8),
            3 => bytes = (0..self.pick(&[2, 9, 30, 400])).map(|_| self.below(256) as u8).collect(),
            _ => {}
        }
        bytes
    }
}

#[test]
fn a_power_cut_at_any_write_leaves_the_old_content_or_the_new() {
    let calibration = |hz| {
        let calibration = Calibration { clocks: [(0x40, hz)].into(), ..Calibration::default() };
        calibration.to_bytes(&mut [0; RECORD_BYTES_MAX]).to_vec()
    };
    let first = upload(SLIDERS, &[]);
    let programs =
        [&first, &upload("demo:head", &[]), &upload(SLIDERS, &["rate=60"])].map(|upload| upload.as_bytes().to_vec());
    for (area, contents) in
        [(Area::Program, programs), (Area::Calibration, [24, 25, 26].map(|mhz| calibration(mhz * 1_000_000)))]
    {
        // The first upload finds blank flash, and the next two fill each slot in turn.
        let mut before = if area == Area::Program { MockFlash::new(&Model::pico()) } else { flash_with(&first) };
        let mut old = None;
        for new in &contents {
            let (mut kept_old, mut took_new) = (0, 0);
            'cuts: for writes in 0.. {
                for seed in 0..4 {
                    let mut flash = before.clone();
                    flash.cut_power_after(writes, u64::from(writes) * 4 + seed * 3);
                    let mut unit = Unit::power_up(flash, &first, Bench::default());
                    let outcome = unit.store(area, new);
                    let mut flash = unit.power_off();
                    if !flash.restore_power() {
                        assert_eq!(outcome, Ok(()));
                        before = flash;
                        break 'cuts;
                    }
                    let found = store::read(flash.bytes(), area).unwrap().map(|stored| stored.bytes.to_vec());
                    assert!(found.as_ref() == old || found.as_ref() == Some(new), "after {writes} writes");
                    *if found.as_ref() == old { &mut kept_old } else { &mut took_new } += 1;

                    let mut unit = Unit::power_up(flash, &first, Bench::default());
                    let is_blank = area == Area::Program && found.is_none();
                    assert_eq!(unit.status().fault, is_blank.then_some(Refusal::NoProgram));
                    if seed == 0 {
                        assert_eq!(unit.store(area, new), Ok(()), "the next upload works");
                    }
                }
            }
            assert!(kept_old > new.len() / PAGE * 4 && took_new >= 8, "{kept_old} and {took_new}");
            old = Some(new);
        }
    }
}

#[test]
fn damaged_flash_is_reported_and_never_brings_an_older_rig_back() {
    let (old, new) = (upload("demo:head", &[]), upload(SLIDERS, &["board.arm_at_power_up=true"]));
    let mut flash = flash_with(&old);
    flash.store(Area::Program, new.as_bytes()).unwrap();
    let start = flash.bytes().windows(64).position(|bytes| bytes == &new.as_bytes()[..64]).unwrap();
    for at in (start - PAGE..start - PAGE + 24).chain([start, start + new.as_bytes().len() - 1]) {
        let mut flash = flash.clone();
        flash.bytes_mut()[at] ^= 4;
        let mut unit = Unit::power_up(flash, &new, Bench::default());
        unit.wait(1.0);
        assert_eq!((unit.status().fault, unit.bench.pulses.len()), (Some(Refusal::Damaged(Area::Program)), 0));
    }
}

#[test]
fn an_upload_that_is_unsound_too_large_or_abandoned_changes_nothing() {
    let mut unit = Unit::new(SLIDERS, &[]);
    let (kept, room) = (unit.status().program, Model::pico().capacity(Area::Program) as u32);
    assert_eq!(unit.store(Area::Program, &[7; 600]), Err(Refusal::Unreadable(Area::Program)));
    assert_eq!(unit.ask(Request::Begin(Area::Program, room + 1)), Err(Refusal::Flash(room + 1, room)));
    assert_eq!(
        unit.store(Area::Program, upload(SLIDERS, &["outputs.pwm.pin=16"]).as_bytes()),
        Err(Refusal::Pin(16, 16))
    );
    let large = upload("demo:glove", &["contacts_max=900"]);
    let needed = large.program().ram_bytes() as u32;
    assert_eq!(unit.store(Area::Program, large.as_bytes()), Err(Refusal::Ram(needed, Model::PICO_RAM_BYTES)));
    unit.ask(Request::Begin(Area::Program, 1000)).unwrap();
    assert_eq!(unit.ask(Request::Arm(None)), Err(Refusal::Uploading));
    unit.wait(6.0);
    assert_eq!(unit.status().program, kept);
    unit.arm();
}

/// Settings that pass their checksum but not their rules must not get past the board's own check.
#[test]
fn settings_with_any_byte_changed_are_refused_or_run_safely() {
    let mut dice = Dice(9);
    for sound in [upload(SLIDERS, &["board.protocol=bottango"]), upload("demo:glove", &[])] {
        let mut unit = Unit::power_up(flash_with(&sound), &sound, Bench::default());
        let length = sinew_firmware::program::Program::read_head(sound.as_bytes()).unwrap().1;
        let mut refused = 0;
        for at in 0..length {
            let mut bytes = sound.as_bytes().to_vec();
            bytes[at] = dice.pick(&[0, 1, 31, 0x7F, 0xFF]);
            refused += usize::from(unit.store(Area::Program, &bytes).is_err());
            let _ = unit.ask(Request::Arm(None));
            unit.wait(0.5);
            unit.ask(Request::Stop).unwrap();
        }
        assert!(refused > length / 4 && refused < length, "{refused} of {length}");
    }
}

/// Sends a million bytes, then `sound`, which must move channel 0 to `position`.
fn survive(file: &str, protocol: &str, mut message: impl FnMut(&mut Dice) -> Vec<u8>, sound: &[u8], position: f64) {
    let mut unit = Unit::armed(file, &[&format!("board.protocol={protocol}"), "outputs.*.on_link_loss=continue"]);
    let (mut dice, mut sent) = (Dice(protocol.len() as u64), 0);
    while sent < 1_000_000 {
        let burst: Vec<u8> = (0..dice.below(40))
            .flat_map(|_| {
                let bytes = message(&mut dice);
                dice.damage(bytes)
            })
            .collect();
        sent += burst.len();
        unit.send(&burst);
        unit.wait(dice.pick(&[0.0, 0.003, 0.02, 0.06]));
    }
    let pulses = unit.pulses(0);
    let spread = pulses.iter().map(|pulse| (pulse.1 - pulses[0].1).abs()).fold(0.0, f64::max);
    assert!(spread > 100.0, "the bytes must reach the servo, and it moved {spread}");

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
fn the_link_survives_a_million_bad_bytes() {
    let request = |dice: &mut Dice| {
        let [a, b] = [dice.number(), dice.number()];
        let play = Some(Play { show: a as u16, looping: b % 2 == 0, from_ms: b as u32 });
        let requests = [
            Request::Status,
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
        frame(&dice.pick(&requests))
    };
    let sound = [Request::Play(None), Request::Jog(0, None), Request::Aim(0, 1700)].each_ref().map(frame).concat();
    survive("demo:head", "sinew", request, &sound, 1700.0);
}

#[test]
fn maestro_survives_a_million_bad_bytes() {
    let command = |dice: &mut Dice| {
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
fn blender_survives_a_million_bad_bytes() {
    let command =
        |dice: &mut Dice| [&[0x3C, dice.below(10) as u8], &(dice.number() as u16).to_be_bytes()[..], &[0x3E]].concat();
    survive("demo:head", "blender", command, &[0x3C, 0, 0x06, 0xA4, 0x3E], 1700.0);
}

#[test]
fn bottango_survives_a_million_bad_bytes() {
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
    let line = |dice: &mut Dice| {
        let rare = [("xC", 0), ("xUC", 0), ("xUE", 0), ("xE", 0), ("STOP", 0), ("hRQ", 0), ("hMOD", 0)];
        let (name, count) = if dice.below(50) == 0 { dice.pick(&rare) } else { dice.pick(&names) };
        let id = if dice.below(8) == 0 { dice.number() } else { dice.below(4) as i64 };
        bottango(&(0..count).fold(format!("{name},{id}"), |line, _| format!("{line},{}", dice.number())))
    };
    survive("demo:head", "bottango", line, &bottango("rSVPin,0,1000,2000,3000,1700"), 1700.0);
}

#[test]
fn opengloves_survives_a_million_bad_bytes() {
    let line = |dice: &mut Dice| {
        let keys = ["A", "B", "C", "D", "E", "F0.", "Z", "(ZA)", "(AAB)"];
        ((0..5).map(|_| format!("{}{}", dice.pick(&keys), dice.number())).collect::<String>() + "\n").into_bytes()
    };
    survive("demo:glove", "opengloves", line, b"A500B0C0D0E0\n", 1500.0);
}
