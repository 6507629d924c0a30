//! `verify` and `diff`.

use sinew_core::trace::Recorder;
use sinew_core::{BodyId, Command, Real, Simulation};

use super::{ARM, Folder, assert_has};

/// Records the arm as a faulty machine would: a push in the step to tick 26 is in the states, but not in the inputs.
fn write_faulty(folder: &Folder, name: &str) {
    let loaded = sinew_harness::load(folder.path("arm.toml").to_str().unwrap(), &Default::default()).unwrap();
    let mut simulation = Simulation::new(loaded.image.rig());
    let Ok(mut recorder) = Recorder::start(Vec::new(), simulation.rig(), simulation.state(), 20);
    let push = Command::Impulse(BodyId::new(1), [Real::lit("0.01"); 3], [Real::ZERO; 3]);
    for tick in 1..=60 {
        simulation.step((tick == 26).then_some(push).as_slice());
        let Ok(()) = recorder.tick(&[], simulation.state());
    }
    let Ok(bytes) = recorder.finish(simulation.state());
    folder.write(name, bytes);
}

#[test]
fn a_recording_verifies_without_its_source() {
    let folder = Folder::new();
    let hash = folder.sinew(0, "run arm.toml --sweep --record a.trace").hash();
    std::fs::remove_file(folder.path("arm.toml")).unwrap();
    assert_eq!(folder.sinew(0, "verify a.trace").hash(), hash);
}

#[test]
fn a_mismatch_names_its_tick_body_and_field() {
    let folder = Folder::new();
    write_faulty(&folder, "faulty.trace");
    let printed = folder.sinew(1, "verify faulty.trace");
    assert_has(&printed.out, &["faulty.trace: mismatch at tick 26 ", "snapshot of tick 40, body \"upper\", position"]);
}

#[test]
fn a_cut_or_damaged_recording_is_bad_input_with_its_place() {
    let folder = Folder::new();
    folder.sinew(0, "run arm.toml --record a.trace");
    let mut bytes = folder.read("a.trace");
    let late = bytes.len() - 30;
    folder.write("cut.trace", &bytes[..late]);
    folder.write("empty.trace", "");
    bytes[late] ^= 1;
    folder.write("damaged.trace", bytes);
    for command in ["verify", "diff a.trace", "info"] {
        let refusal = |name: &str| folder.sinew(2, &format!("{command} {name}")).err;
        assert_has(&refusal("cut.trace"), &["cut.trace: byte ", "after tick 60", "cut short", "record it again"]);
        assert_has(&refusal("damaged.trace"), &["damaged.trace: byte ", "after tick 60", "is damaged"]);
        assert_has(&refusal("empty.trace"), &["empty.trace: byte 0"]);
        assert_has(&refusal("missing.trace"), &["missing.trace: cannot be read"]);
    }
    assert_has(&folder.sinew(2, "verify arm.toml").err, &["not a recording", "--record"]);
}

#[test]
fn verify_goes_through_every_file_and_exits_with_the_worst() {
    let folder = Folder::new();
    folder.sinew(0, "run arm.toml --record a.trace");
    write_faulty(&folder, "faulty.trace");
    folder.sinew(1, "verify faulty.trace a.trace");
    assert_has(&folder.sinew(2, "verify missing.trace faulty.trace a.trace").out, &["mismatch", "a.trace: ok"]);
}

#[test]
fn diff_finds_every_kind_of_difference() {
    let folder = Folder::new();
    folder.write("renamed.toml", ARM.replace("elbow", "knee"));
    folder.sinew(0, "run arm.toml --record a.trace");
    let diff = |status: i32, line: &str| {
        folder.sinew(0, &format!("run {line} --record b.trace"));
        folder.sinew(status, "diff a.trace b.trace").out
    };
    assert_has(&diff(0, "arm.toml"), &["the same"]);
    assert_has(
        &diff(1, "arm.toml --sweep"),
        &["TargetAngle(joint \"shoulder\"", "at tick 1 ", "the inputs differed first"],
    );
    assert_has(
        &diff(1, "arm.toml --substeps 2"),
        &["substeps is 4 in a.trace and 2 in b.trace", "did not differ first"],
    );
    assert_has(&diff(1, "arm.toml --set bodies.lower.mass=2"), &["the mass of body \"lower\""]);
    assert_has(
        &diff(1, "arm.toml --set bodies.lower.position=[0.6,0.1,0]"),
        &["at tick 0 ", "body \"lower\", position[1]"],
    );
    assert_has(
        &diff(1, "arm.toml --seconds 2"),
        &["60 ticks in a.trace and 120 ticks in b.trace", "states are the same"],
    );
    assert_has(&diff(1, "arm.toml --set joints.shoulder.drive.spring=77"), &["of their TOML", "spring = 77"]);
    assert_has(&diff(1, "renamed.toml"), &["only in names"]);
    assert_has(&diff(1, "demo:humanoid --seconds 0.1"), &["the count of bodies is 2 in a.trace"]);
}

#[test]
fn diff_falls_back_on_snapshots_when_a_recording_does_not_replay() {
    let folder = Folder::new();
    folder.sinew(0, "run arm.toml --record a.trace");
    write_faulty(&folder, "faulty.trace");
    let printed = folder.sinew(1, "diff a.trace faulty.trace");
    assert_has(&printed.out, &["first differ at tick 26 ", "snapshots of tick 60, body \"upper\"", "nor did the rigs"]);
}
