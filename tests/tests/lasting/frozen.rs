//! What users made with a release still opens, replays and builds. Never edit `tests/frozen`: mend the product.

#[path = "../../frozen/1/programs/arm.rs"]
mod arm;
#[path = "../../frozen/1/programs/game.rs"]
mod game;
#[expect(dead_code, reason = "the guides' test plays such a match")]
#[path = "../../frozen/1/programs/peers.rs"]
mod peers;
#[path = "../../frozen/1/programs/port.rs"]
mod port;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use sinew_core::{RigImage, Simulation};
use sinew_harness::recording::RecordingFile;
use sinew_harness::{LoadOptions, load};
use xxhash_rust::xxh64::xxh64;

fn frozen(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("frozen/1").join(name)
}

/// Each line of `hashes.txt` that starts with `prefix`, as a name and a hash.
fn listed(prefix: &str) -> Vec<(String, u64)> {
    let text = fs::read_to_string(frozen("hashes.txt")).unwrap();
    let lines = text.lines().filter(|line| line.starts_with(prefix)).map(|line| line.split_once(' ').unwrap());
    let listed: Vec<_> = lines.map(|(name, hash)| (name.into(), u64::from_str_radix(hash, 16).unwrap())).collect();
    assert!(!listed.is_empty(), "{prefix} is not listed");
    listed
}

#[track_caller]
fn assert_listed(name: &str, hash: u64) {
    assert_eq!(format!("{hash:016x}"), format!("{:016x}", listed(name)[0].1), "{name}");
}

fn after_a_second(mut simulation: Simulation<'_>) -> u64 {
    (simulation.tick()..60).for_each(|_| simulation.step(&[]));
    simulation.hash()
}

fn compiled(source: &str) -> RigImage {
    RigImage::from_bytes(&fs::read(frozen(&format!("{source}.rig"))).unwrap()).unwrap()
}

/// The stored records under the present revision. Only their texts are written again.
fn upgraded(source: &str) -> RigImage {
    let old = load(frozen(&format!("{source}.rig")), &LoadOptions::default()).unwrap();
    RigImage::from_bytes(old.upgraded().as_bytes()).unwrap()
}

#[test]
fn compiled_rigs_come_to_their_hashes() {
    for (name, hash) in listed("rigs/") {
        assert_eq!(after_a_second(Simulation::new(compiled(&name).rig())), hash, "{name}.rig");
    }
}

#[test]
fn a_compiled_world_keeps_its_hash_without_its_source() {
    let world = compiled("rigs/world.toml");
    assert_eq!(world.without_source().rig().hash(), world.rig().hash());
}

/// The overrides that undo what the changelog says has changed for this file.
fn upgrade_steps(name: &str) -> &'static [&'static str] {
    match name.trim_start_matches("rigs/") {
        "humanoid.toml" | "head.toml" | "glove.toml" | "shut.toml" => &["material.friction=0"],
        "everything.toml" => &["bounce_threshold=2"],
        "world.toml" => &["material.friction=0", "kinds.crate.material.friction=0"],
        "gripper.urdf" => &[
            "joints.*.drives.*.max_speed=none",
            "joints.shoulder.damping=none",
            "joints.*.target.angle=none",
            "bodies.arm.shape.capsule={ radius = 0.02, half_length = 0.18 }",
        ],
        _ => &[],
    }
}

#[test]
fn rig_files_compile_to_the_records_that_they_did() {
    for (name, _) in listed("rigs/") {
        let upgraded = upgraded(&name);
        assert_eq!(upgraded.rig().revision(), 2);
        // An override has the compiled rig's own text read again.
        let again = LoadOptions::default().with_set([format!("substeps={}", upgraded.rig().substeps())]);
        let stepped = LoadOptions::default().with_set(upgrade_steps(&name));
        for (file, options) in [(name.clone(), stepped), (format!("{name}.rig"), again)] {
            let loaded = load(frozen(&file), &options).unwrap();
            assert_eq!(loaded.image.rig().hash(), upgraded.rig().hash(), "{file}");
        }
    }
}

#[test]
fn compiled_rigs_and_their_upgrades_convert_to_text_that_means_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let sources = fs::read_dir(frozen("rigs")).unwrap().map(|entry| entry.unwrap());
    sources.for_each(|entry| _ = fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap());
    let open = |path: &Path| load(path, &LoadOptions::default()).unwrap();
    for (name, _) in listed("rigs/") {
        let (old, hash) = (open(&frozen(&format!("{name}.rig"))), upgraded(&name).rig().hash());
        let [new, text] = ["new.rig", "new.toml"].map(|name| folder.path().join(name));
        fs::write(&new, old.upgraded().as_bytes()).unwrap();
        assert_eq!(open(&new).image.rig().hash(), hash, "{name}");
        for rig in [old, open(&new)] {
            fs::write(&text, rig.to_toml().unwrap()).unwrap();
            assert_eq!(open(&text).image.rig().hash(), hash, "{name}");
        }
    }
}

#[test]
fn a_compiled_rig_converts_if_its_file_gives_other_keys_but_not_if_it_gives_other_bones() {
    let (folder, text) = (tempfile::tempdir().unwrap(), fs::read_to_string(frozen("rigs/arm.bvh")).unwrap());
    let (rig, source) = (folder.path().join("arm.bvh.rig"), folder.path().join("arm.bvh"));
    fs::copy(frozen("rigs/arm.bvh.rig"), &rig).unwrap();
    let with = |text: String| fs::write(&source, text).map(|()| load(&rig, &LoadOptions::default()).unwrap()).unwrap();
    let rekeyed = with(text.trim_end().to_owned() + "1");
    assert!(rekeyed.is_now_read_otherwise() && rekeyed.to_toml().is_ok() && rekeyed.to_glb().is_ok());
    let renamed = with(text.replace("JOINT ", "JOINT new_"));
    assert!(renamed.to_toml().unwrap_err().to_string().contains("have changed"));
}

#[test]
fn recordings_replay() {
    for (name, hash) in listed("recordings/") {
        let file = RecordingFile::read(&frozen(&name)).unwrap();
        let mut replay = file.open().unwrap().replay().unwrap();
        assert_eq!((replay.verify(), replay.simulation().hash()), (Ok(()), hash), "{name}");
    }
}

#[test]
fn a_snapshot_goes_on_as_its_run_did() {
    let image = compiled("rigs/world.toml");
    let mut simulation = Simulation::new(image.rig());
    simulation.load(&fs::read(frozen("world.snapshot")).unwrap()).unwrap();
    assert_eq!(simulation.tick(), 30);
    assert_listed("rigs/world.toml", after_a_second(simulation));
}

#[test]
fn a_port_plays_a_stored_flash_with_its_calibration() {
    let pulses = port::run(&fs::read(frozen("pico.flash")).unwrap());
    assert!(pulses.iter().filter(|pulse| (500..=2500).contains(&pulse.1)).count() > 1000);
    let bytes: Vec<u8> = pulses.iter().flat_map(|&(pin, width)| [pin, width as u8, (width >> 8) as u8]).collect();
    assert_listed("pico.flash", xxh64(&bytes, 0));
}

/// They compile their rigs, so their hashes follow the revision. Each checks its own results.
#[test]
fn rust_programs_pass_their_checks_and_repeat() {
    assert_eq!(arm::run(), arm::run());
    assert_eq!(game::run(&frozen("")), game::run(&frozen("")));
}

/// With today's header it shows that the source still builds, and with the frozen one that old binaries still link.
#[test]
#[cfg_attr(not(unix), ignore = "it links with the options of cc")]
fn a_c_program_builds_with_either_header() {
    let folder = tempfile::tempdir().unwrap();
    let (program, library) =
        (folder.path().join("world"), std::env::current_exe().unwrap().with_file_name("libsinew_ffi.a"));
    for headers in [frozen("programs"), frozen("../../../core/ffi/include")] {
        let mut cc = Command::new(std::env::var_os("CC").unwrap_or("cc".into()));
        cc.args(["-std=c99", "-Wall", "-Werror", "-I"]).args([&headers, &frozen("programs/world.c"), &library]);
        assert!(cc.args(["-lpthread", "-ldl", "-lm", "-o"]).arg(&program).status().unwrap().success());
        let run =
            Command::new(&program).args([frozen("rigs/world.toml.rig"), frozen("world.snapshot")]).output().unwrap();
        assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
        assert_listed(
            "programs/world.c",
            u64::from_str_radix(str::from_utf8(&run.stdout).unwrap().trim(), 16).unwrap(),
        );
    }
}
