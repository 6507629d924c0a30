//! The examples of `docs/ragdolls.md` and `docs/baking.md`.

use glam::DVec3;
use sinew_tests::math::assert_near;

use super::corpus::files_under;
use super::examples::Run;
use super::support::{Printed, corpus};
use super::{Folder, assert_has};

/// The commands in a page's first `sh` block.
fn commands(page: &str) -> Vec<String> {
    let block = page.split("```sh\n").nth(1).unwrap().split("```").next().unwrap();
    block.lines().map(|line| line.strip_prefix("sinew ").unwrap().replace('\'', "")).collect()
}

fn bodies(run: &Run) -> impl Iterator<Item = &str> {
    run.names.iter().filter_map(|name| name.strip_suffix(".vx")).filter(|&name| name != "anchor")
}

/// Degrees: the RMS over `ticks` of how each bone with a body is turned in the world from where the bare clip has it.
fn error(ragdoll: &Run, clip: &Run, ticks: std::ops::Range<usize>) -> f64 {
    let angles = ticks.flat_map(|tick| {
        bodies(ragdoll).map(move |bone| ragdoll.rotation(bone, tick).angle_between(clip.rotation(bone, tick)))
    });
    let squares: Vec<f64> = angles.map(|angle| angle.to_degrees().powi(2)).collect();
    (squares.iter().sum::<f64>() / squares.len() as f64).sqrt()
}

/// It tracks, recovers from a shove on `chest`, and falls and lies still.
fn assert_is_an_active_ragdoll(folder: &Folder, rig: &str, bare_clip: &str, chest: &str) {
    let clip = folder.run(&format!("{bare_clip} --seconds 3"));
    let tracking = error(&folder.run(&format!("{rig} --seconds 3")), &clip, 1..181);
    let shove = format!("--set events=[{{time=1,impulse={{body='{chest}',linear=[150,0,-150]}}}}]");
    let shoved = folder.run(&format!("{rig} --seconds 3 {shove}"));
    let [at_once, later] = [61..62, 120..181].map(|ticks| error(&shoved, &clip, ticks));
    let soft = folder.run(&format!("{rig} --seconds 3 {shove} --set sliders.strength.value=0.3"));
    assert!(error(&soft, &clip, 63..70) > 10.0);

    let limp = folder.run(&format!("{rig} --seconds 5 --set sliders.strength.value=0"));
    let speed =
        |body: &str| DVec3::from(["vx", "vy", "vz"].map(|axis| limp.value(&format!("{body}.{axis}"), 300))).length();
    let fastest = bodies(&limp).map(speed).fold(0.0, f64::max);
    println!(
        "{tracking:.2} deg RMS; {at_once:.2} at a shove and {later:.2} from 1 s after; limp at {:.1} mm/s",
        fastest * 1e3
    );
    assert!(tracking < 3.0 && later < 3.0 && fastest < 0.01);
    assert!(bodies(&limp).all(|bone| limp.position(bone, 300).y < 0.45), "the skeleton has not fallen");
}

#[test]
fn a_fitted_ragdoll_tracks_recovers_and_falls() {
    let folder = Folder::new();
    let said: Vec<_> =
        commands(include_str!("../../../docs/ragdolls.md")).iter().map(|line| folder.sinew(0, line)).collect();
    assert_has(&said[1].out, &["16 bodies", "a human's"]);
    assert_has(&said[2].out, &["tracking error of 16 muscles: 0."]);
    assert_is_an_active_ragdoll(&folder, "hero.toml", "hero.glb --clip walk", "chest");

    // With no layers used up, its parts meet those of any copy, and shapes on any layer.
    let text = folder.sinew(0, "ragdoll hero.glb -o -").out;
    assert!(text.contains("passes_through = [") && !text.contains("collides_with") && !text.contains("layers = ["));

    folder.sinew(0, "ragdoll hero.glb --mass 80 -o heavy.toml");
    let info = folder.info("heavy.toml");
    let masses = info["body_list"].as_array().unwrap().iter().filter(|body| body["kinematic"] == false);
    assert_near(masses.map(|body| body["mass"].as_f64().unwrap()).sum(), 80.0, 0.3);
    assert!(error(&folder.run("heavy.toml --clip wave"), &folder.run("hero.glb --clip wave"), 1..150) < 1.0);
    folder.assert_refuses("ragdoll heavy.toml -o again.toml", &["bodies on its bones already"]);
    folder.assert_refuses("ragdoll arm.gltf --mass -1 -o again.toml", &["--mass"]);
}

/// `rig` was fitted with `--shove`.
fn assert_staggers_and_recovers(folder: &Folder, rig: &str, bare_clip: &str) {
    let [shoved, clip] = [rig, bare_clip].map(|file| folder.run(&format!("{file} --seconds 3")));
    let [before, after] = [1..60, 120..181].map(|ticks| error(&shoved, &clip, ticks));
    let reel = (60..90).map(|tick| (clip.position("head", tick) - shoved.position("head", tick)).z).fold(0.0, f64::max);
    assert!(before < 3.0 && reel > 0.15 && after < 3.0, "{before} deg, then {reel} m back, then {after} deg");
}

#[test]
fn one_command_makes_a_ragdoll_that_plays_and_is_shoved() {
    let folder = Folder::new();
    folder.sinew(0, "bake demo:humanoid --clip walk -o hero.glb");
    assert_has(&folder.sinew(0, "ragdoll hero.glb --shove -o hero.toml").out, &["plays \"walk\" in a loop"]);
    assert_staggers_and_recovers(&folder, "hero.toml", "hero.glb --clip 0");
}

/// A leg of two bones of 0.5 m that hangs from the origin. In its clip the hip sinks, in m, and the knee bends.
fn leg(sinks: f64, degrees: f64) -> String {
    format!(
        "HIERARCHY ROOT hip {{ OFFSET 0 0 0 CHANNELS 3 Xposition Yposition Zposition
        JOINT knee {{ OFFSET 0 -0.5 0 CHANNELS 1 Zrotation End Site {{ OFFSET 0 -0.5 0 }} }} }}
        MOTION\nFrames: 2\nFrame Time: 1\n0 0 0 0\n0 {} 0 {degrees}\n",
        -sinks
    )
}

#[test]
fn clips_decide_the_ground_the_loop_and_the_limits() {
    let folder = Folder::new();
    folder.write("leg.bvh", leg(0.0, 0.0)).write("dive.bvh", leg(2.0, 0.0)).write("kick.bvh", leg(0.0, 90.0));
    let fit = |options: &str| {
        let line = format!("ragdoll leg.bvh --unit m --clips dive.bvh --clips kick.bvh -o - {options}");
        let Printed { out: rig, err: report } = folder.sinew(0, &line);
        let ground = rig.lines().find_map(|line| line.strip_prefix("ground_height = ")).unwrap();
        (ground.parse::<f64>().unwrap(), rig.contains("loop = true"), report)
    };
    let (ground, loops, report) = fit("");
    assert_near(ground, -1.0, 0.05);
    assert!(loops && report.ends_with("play one: dive\n") && report.contains("poses: knee"), "{report}");
    let (lower, loops, report) = fit("--clip dive");
    assert_near(lower, ground - 2.0, 1e-3);
    assert!(!loops && !report.contains("its ground"), "{report}");
    let (_, loops, report) = fit("--clip kick --keep-limits");
    assert!(!loops && !report.contains("widened"), "{report}");
}

#[test]
fn a_muscle_written_by_hand_follows_until_it_goes_limp() {
    let run = Folder::with_examples().run("limb.toml --seconds 10");
    for tick in (30..120).step_by(10) {
        let angle = 0.5 * (3.0 * tick as f64 / 60.0).sin();
        assert_near(run.position("hand", tick).y, 1.0 + 0.5 * angle.sin(), 2e-3);
    }
    assert!(run.position("hand", 600).distance(DVec3::new(0.0, 0.5, 0.0)) < 5e-3);
}

/// m: the farthest that a vertex of `baked` is from that of `source` at some ticks, and a bone at any.
fn bake_error(folder: &Folder, source: &str, baked: &str, seconds: f64) -> f64 {
    let [exact, read] =
        [source, &format!("{baked} --clip 0")].map(|rig| folder.run(&format!("{rig} --seconds {seconds}")));
    let bones = read.names.iter().filter_map(|name| name.strip_suffix(".px")).filter(|&name| name != "scene_root");
    let ticks = || 1..exact.rows.len() - 1;
    let (exact, read) = (&exact, &read);
    let of_bones =
        bones.flat_map(|bone| ticks().map(move |tick| exact.position(bone, tick).distance(read.position(bone, tick))));
    let of_vertices = ticks().step_by(ticks().len() / 4).flat_map(|tick| {
        let [a, b] = [source, &format!("{baked} --clip 0")]
            .map(|rig| folder.vertices(&format!("{rig} --time {}", tick as f64 / 60.0)));
        assert_eq!(a.len(), b.len());
        a.into_iter().zip(b).map(|(a, b)| a.distance(b))
    });
    of_bones.chain(of_vertices).fold(0.0, f64::max)
}

#[test]
fn a_bake_is_within_its_error_and_has_no_handles() {
    let folder = Folder::with_examples();
    commands(include_str!("../../../docs/baking.md")).iter().for_each(|line| _ = folder.sinew(0, line));
    folder.sinew(0, "bake demo:humanoid --clip walk --error 0.2mm -o walk.glb");
    folder.sinew(0, "bake foot.toml --seconds 3 --error 0.05mm -o foot.glb");
    let moved = "soft.toml --set model.position=[1,2,3] --set model.rotation=[0,1,0]";
    folder.sinew(0, &format!("bake {moved} -o soft.glb"));
    for (source, baked, seconds, allowed) in [
        ("demo:humanoid", "show.glb", 8.0, 1e-3),
        ("demo:humanoid --clip walk", "walk.glb", 1.2, 2e-4),
        ("foot.toml", "foot.glb", 3.0, 5e-5),
        (moved, "soft.glb", 5.0, 1e-3),
    ] {
        let error = bake_error(&folder, source, baked, seconds);
        println!("{source}: {:.3} mm of {}", error * 1e3, allowed * 1e3);
        assert!(error <= allowed && error > allowed / 50.0);
    }
    let info = folder.info("show.glb");
    assert!(
        !info["bone_list"].to_string().contains("_ik") && info["clip_list"][0]["keys"].as_u64() < Some(480 * 22 / 2)
    );
    assert!(!folder.info("foot.glb")["bone_list"].to_string().contains("on_heel"));
    folder.assert_refuses("bake foot.toml --error 2kg -o foot.glb", &["--error 2kg", "not a length"]);
}

#[test]
#[ignore = "needs SINEW_CORPUS"]
fn mannequiny_is_an_active_ragdoll_and_bakes() {
    let (folder, model) = (Folder::new(), corpus("gltf/mannequiny.glb").display().to_string());
    for choice in ["", "--clip run_root.001"] {
        folder.sinew(0, &format!("ragdoll {model} {choice} -o rig.toml"));
        let rig = if choice.is_empty() { "rig.toml --clip run_root.001" } else { "rig.toml" };
        assert_is_an_active_ragdoll(&folder, rig, &format!("{model} --clip run_root.001"), "spine_02");
    }
    folder.sinew(0, &format!("ragdoll {model} --clip run --shove -o shoved.toml"));
    assert_staggers_and_recovers(&folder, "shoved.toml", &format!("{model} --clip run"));
    folder.sinew(0, "bake rig.toml --seconds 1 -o baked.glb");
    let error = bake_error(&folder, "rig.toml", "baked.glb", 1.0);
    println!("baked within {:.3} mm", error * 1e3);
    assert!(error <= 1e-3);
}

#[test]
#[ignore = "needs SINEW_CORPUS"]
fn every_skinned_model_makes_a_ragdoll_that_follows_its_clip() {
    let (folder, mut count) = (Folder::new(), 0);
    for path in ["gltf", "fbx"].into_iter().flat_map(|name| files_under(&corpus(name))) {
        let file = path.display().to_string();
        let has = |word: &[u8]| std::fs::read(&path).unwrap().windows(word.len()).any(|bytes| bytes == word);
        if !sinew_formats::is_model_file(&file) || !has(b"\"skins\"") && !has(b"Cluster") {
            continue;
        }
        folder.sinew(0, &format!("ragdoll {file} -o rig.toml"));
        let clip = if folder.info("rig.toml")["clips"][0].is_null() { "" } else { "--clip 0" };
        let report = folder.sinew(0, &format!("run rig.toml {clip} --seconds 0.4")).out;
        let degrees: f64 = report.split(" deg RMS").next().unwrap().rsplit(' ').next().unwrap().parse().unwrap();
        assert!(degrees < 3.0, "{file}: {report}");
        folder.sinew(0, "run rig.toml --seconds 2 --set sliders.strength.value=0");
        count += 1;
    }
    assert!(count >= 25, "{count}");
}
