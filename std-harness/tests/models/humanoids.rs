//! The examples of `docs/humanoids.md`.

use glam::DVec3;
use sinew_tests::math::assert_near;

use super::figures::{HERO, MIXAMO, Names, limb_error};
use super::support::corpus;
use super::{Folder, assert_at, assert_has, replaced};

#[test]
fn the_usual_names_are_recognised() {
    let tools = [
        (
            ["Left", "Right"],
            "m:Hips m:Spine m:Spine1 m:Neck m:Head m:#Shoulder m:#Arm m:#ForeArm m:#Hand m:#UpLeg m:#Leg m:#Foot m:#ToeBase",
        ),
        (
            ["L", "R"],
            "Bip01_Pelvis Bip01_Spine Bip01_Spine1 Bip01_Neck Bip01_Head Bip01_#_Clavicle Bip01_#_UpperArm Bip01_#_Forearm \
                      Bip01_#_Hand Bip01_#_Thigh Bip01_#_Calf Bip01_#_Foot Bip01_#_Toe0",
        ),
        (
            ["L", "R"],
            "DEF-spine DEF-spine.001 DEF-spine.003 DEF-spine.004 DEF-spine.006 DEF-shoulder.# DEF-upper_arm.# DEF-forearm.# \
                      DEF-hand.# DEF-thigh.# DEF-shin.# DEF-foot.# DEF-toe.#",
        ),
        (
            ["l", "r"],
            "pelvis spine_01 spine_02 neck_01 head clavicle_# upperarm_# lowerarm_# hand_# thigh_# calf_# foot_# ball_#",
        ),
        (
            ["L", "R"],
            "J_Bip_C_Hips J_Bip_C_Spine J_Bip_C_Chest J_Bip_C_Neck J_Bip_C_Head J_Bip_#_Shoulder J_Bip_#_UpperArm \
                      J_Bip_#_LowerArm J_Bip_#_Hand J_Bip_#_UpperLeg J_Bip_#_LowerLeg J_Bip_#_Foot J_Bip_#_ToeBase",
        ),
        (["l", "r"], "hip abdomen chest neck head #Collar #Shldr #ForeArm #Hand #Thigh #Shin #Foot #Toe"),
    ];
    let parts = "hips spine chest neck head #shoulder #upper_arm #lower_arm #hand #upper_leg #lower_leg #foot #toes";
    let (parts, folder) = (Names { sides: ["left_", "right_"], bones: parts }, Folder::new());
    for names in tools.map(|(sides, bones)| Names { sides, bones }) {
        let info = folder.write("figure.bvh", names.bvh()).info("figure.bvh");
        for (part, side) in (0..13).flat_map(|part| [(part, 0), (part, 1)]) {
            assert_eq!(info["humanoid"][parts.name(part, side)], names.name(part, side));
        }
        assert_eq!(info["humanoid_pose"], "T-pose");
    }
    folder.write("figure.bvh", MIXAMO.bvh().replace("28 0 0", "20 -20 0"));
    assert_has(&folder.sinew(0, "info figure.bvh").out, &["A-pose (arms 45 deg below level)"]);
}

#[test]
fn what_is_missing_is_named_and_a_map_supplies_it() {
    let folder = Folder::with_figures();
    // The hand is off its partner's mirror image too, so that its place does not tell either.
    folder.write("odd.bvh", replaced(&MIXAMO.bvh(), "LeftHand\n{\nOFFSET 25", "Paw\n{\nOFFSET 45"));
    assert_has(&folder.sinew(0, "info odd.bvh").out, &["missing left_hand\n"]);
    folder.assert_refuses("run hero.glb --clip odd.bvh", &["odd.bvh", "left_hand", "`humanoid`"]);
    folder.assert_refuses("run odd.bvh --set humanoid.control_rig=true", &["left_hand", "humanoid.bones"]);
    assert_eq!(folder.info("odd.bvh --set humanoid.bones.left_hand=Paw")["humanoid_pose"], "T-pose");
    folder.write(
        "odd.toml",
        "[model]\nfile = 'hero.glb'\nclip_files = [{ file = 'odd.bvh', humanoid.left_hand = 'Paw' }]",
    );
    assert!(
        limb_error((&HERO, &folder.run("odd.toml --clip odd")), (&MIXAMO, &folder.run("dance.bvh --clip 0"))) < 0.5
    );

    assert!(folder.info("mapped.toml")["humanoid"]["right_toes"].is_null());
    for (setting, fix) in
        [("left_hnad=hand_l", "`left_hand`"), ("left_hand=hnad_l", "`hand_l`"), ("left_hand=braid_1", "not below")]
    {
        folder.assert_refuses(&format!("info mapped.toml --set humanoid.bones.{setting}"), &[setting, fix]);
    }
}

/// godotengine/godot#89244: the source rests in a T-pose, and the target with its arms down.
#[test]
fn a_retargeted_clip_is_not_added_to_the_rest_pose() {
    let folder = Folder::with_figures();
    let (source, target) = (folder.run("dance.bvh --clip 0"), folder.run("dancing.toml --seconds 1"));
    assert!(limb_error((&HERO, &target), (&MIXAMO, &source)) < 0.5);
    assert_eq!(folder.run("hero.glb --clip dance.bvh").rows[60], target.rows[60]);
    assert_at(target.position("hand_l", 0) - target.position("upper_arm_l", 0), [0.55, 0.0, 0.0]);
    assert_near(target.position("foot_l", 0).y, 0.07, 5e-3);
    // An elbow that bends about −X at rest does so about −Y in the T-pose, so the twist is carried over too.
    assert!(
        (target.rotation("forearm_l", 60) * DVec3::X).angle_between(source.rotation("LeftForeArm", 60) * DVec3::Y)
            < 1e-3
    );
    let between = |run: &super::examples::Run, names: &Names| {
        run.position(&names.name(9, 0), 60).midpoint(run.position(&names.name(9, 1), 60))
    };
    assert_near(between(&target, &HERO).z, 0.85 * between(&source, &MIXAMO).z, 1e-4);
}

#[test]
fn a_mirrored_clip_is_the_reflection() {
    let folder = Folder::with_figures();
    let copy = "--set clips=[{name='a',from='dance'},{name='b',from='dance',mirror=true}]";
    let ready = "demo:humanoid --set clips.walk.mirror=true --set bodies.*.blend=0";
    for (plain, mirrored) in [
        ("hero.glb --clip wave", "mirrored.toml --clip wave_left"),
        ("hero.glb --clip walk", "hero.glb --clip walk --mirror"),
        (&format!("dancing.toml {copy} --clip a"), &format!("dancing.toml {copy} --clip b")),
        ("demo:humanoid --set bodies.*.blend=0 --clip walk", &format!("{ready} --clip walk")),
    ] {
        let [plain, mirrored] = [plain, mirrored].map(|line| folder.run(&format!("{line} --seconds 0.9")));
        assert!(plain.position("hand_l", 50).distance(mirrored.position("hand_l", 50)) > 0.05);
        for (part, side) in [0, 4, 7, 8, 10, 11, 12].into_iter().flat_map(|part| [(part, 0), (part, 1)]) {
            let reflected = plain.position(&HERO.name(part, side), 50).reflect(DVec3::X);
            assert!(mirrored.position(&HERO.name(part, 1 - side), 50).distance(reflected) < 1e-4, "{part}");
        }
    }
    let hand = folder.joint("hero.glb --clip wave --time 1", "hand_r");
    assert_at(folder.joint("mirrored.toml --clip hello_left", "hand_l"), hand.reflect(DVec3::X));
}

#[test]
fn the_ready_control_rig_reaches_rolls_and_looks() {
    let folder = Folder::with_figures();
    let run = folder.run("posed.toml --seconds 2.5");
    for tick in [30, 150] {
        assert!(run.position("hand_l", tick).distance(DVec3::new(0.3, 1.3, 0.35)) < 1e-4);
    }
    assert!(run.position("foot_l", 30).distance(DVec3::new(0.09, 0.07, 0.0)) < 1e-4);
    assert!(run.position("shin_l", 30).z > 0.1 && run.position("foot_r", 30).y < 0.0);
    assert!(
        run.position("toes_l", 90).distance(run.position("toes_l", 30)) < 1e-4 && run.position("foot_l", 90).y > 0.12
    );
    assert!(run.rotation("toes_l", 90).angle_between(run.rotation("toes_l", 30)) < 1e-3);
    assert_at(run.rotation("head", 30) * DVec3::Z, DVec3::new(0.85, 0.1, 0.85).normalize());
}

#[test]
#[ignore = "needs SINEW_CORPUS"]
fn motion_capture_plays_on_other_skeletons() {
    let folder = Folder::new();
    let [capture, mannequin, cesium] = ["bvh/cmu_01_01.bvh", "gltf/mannequiny.glb", "gltf/CesiumMan.glb"]
        .map(|name| corpus(name).display().to_string());
    let mut map = format!("model = '{cesium}'\n[humanoid.bones]\nhead = 'Skeleton_neck_joint_2'\n");
    let cesium_names = ["L__4_ L__3_ L__2_", "R R__2_ R__3_"]
        .map(|arm| Vec::from_iter(arm.split(' ').map(|end| format!("Skeleton_arm_joint_{end}"))));
    for (side, (word, letter)) in [("left", 'L'), ("right", 'R')].into_iter().enumerate() {
        for (k, (arm, leg)) in
            [("upper_arm", "upper_leg"), ("lower_arm", "lower_leg"), ("hand", "foot")].into_iter().enumerate()
        {
            map +=
                &format!("{word}_{arm} = '{}'\n{word}_{leg} = 'leg_joint_{letter}_{}'\n", cesium_names[side][k], k + 1);
        }
    }
    folder.write("cesium.toml", map);
    let source = folder.run(&format!("{capture} --clip 0 --rate 17"));
    let roles = Names {
        sides: ["left_", "right_"],
        bones: "- - - - - - #upper_arm #lower_arm #hand #upper_leg #lower_leg #foot",
    };
    let others = ["fbx/pab_arnaud.fbx", "fbx/maya_kenney_character_7700_binary.fbx"]
        .map(|name| corpus(name).display().to_string());
    // Planting the feet turns the legs on purpose.
    let clip = format!("--set model.clip_files=[{{file='{capture}',plant_feet=false}}] --clip cmu_01_01");
    for target in [mannequin, "cesium.toml".into()].into_iter().chain(others) {
        let (mut run, map) =
            (folder.run(&format!("{target} {clip} --rate 17")), folder.info(&target)["humanoid"].clone());
        for (role, bone) in map.as_object().unwrap() {
            let column = format!("{}.px", bone.as_str().unwrap());
            *run.names.iter_mut().find(|name| **name == column).unwrap() = format!("{role}.px");
        }
        let error = limb_error((&roles, &run), (&MIXAMO, &source));
        println!("{target}: limbs within {error:.3} deg");
        assert!(error < 5.0);
    }
}

#[test]
fn a_humanoid_is_found_by_its_shape_and_can_be_renamed() {
    let (folder, names) =
        (Folder::new(), Names { sides: ["p", "q"], bones: "b0 b1 b2 b3 b4 #5 #6 #7 #8 #9 #10 #11 #12" });
    let found = folder.write("odd.bvh", names.bvh()).info("odd.bvh")["humanoid"].clone();
    let parts =
        ["hips", "head", "left_shoulder", "left_upper_arm", "right_hand", "left_upper_leg", "right_foot", "right_toes"];
    assert_eq!(parts.map(|part| found[part].as_str().unwrap()), ["b0", "b4", "p5", "p6", "q8", "p9", "q11", "q12"]);
    for (convention, hand) in [("unity", "RightHand"), ("mixamo", "mixamorig:RightHand"), ("unreal", "hand_r")] {
        folder.sinew(0, &format!("skeleton rename odd.bvh --to {convention} -o out.glb"));
        assert_eq!(folder.info("out.glb")["humanoid"]["right_hand"], hand);
    }
}

#[test]
fn feet_that_hang_from_the_root_follow_their_legs_and_no_length_is_copied() {
    let folder = Folder::with_figures();
    folder.sinew(0, "skeleton reparent hero.glb --bone foot_l=pelvis --bone foot_r=pelvis -o loose.glb");
    let [loose, jointed] =
        ["loose.glb", "hero.glb"].map(|file| folder.joint(&format!("{file} --clip dance.bvh --time 0.8"), "toes_l"));
    assert_at(loose, jointed);
    folder
        .assert_refuses("run loose.glb --set humanoid.control_rig=true", &["does not hang from", "skeleton reparent"]);

    // The same names, with longer limbs and a key of each bone's place.
    folder.write("tall.bvh", MIXAMO.bvh().replace("0 -50 0", "0 -70 0").replace("28 0 0", "40 0 0"));
    folder.sinew(0, "convert tall.bvh -o tall.fbx");
    for choice in ["true", "false"] {
        folder.write(
            "a.toml",
            format!("model = {{ file = 'dance.bvh', clip_files = [{{ file = 'tall.fbx', retarget = {choice} }}] }}"),
        );
        let [hip, knee] = ["LeftUpLeg", "LeftLeg"].map(|bone| folder.joint("a.toml --clip tall --time 0.5", bone));
        assert_near(hip.distance(knee), 0.5, 1e-5);
    }
}

/// A walk, and the same with each bone's axes turned so that X runs along it.
fn walks() -> [String; 2] {
    use glam::{DQuat, EulerRot};
    let text = MIXAMO.bvh();
    let head = text.split("MOTION").next().unwrap();
    // For each joint and end site, its parent and its offset.
    let (mut nodes, mut open) = (Vec::<(Option<usize>, DVec3, &str)>::new(), Vec::new());
    let mut name = "";
    for line in head.lines() {
        match line.split_once(' ') {
            Some(("JOINT" | "ROOT" | "End", own)) => name = own,
            Some(("OFFSET", numbers)) => {
                nodes.push((open.last().copied(), crate::point(numbers.split(' ')), name));
                open.push(nodes.len() - 1);
            }
            _ if line == "}" => _ = open.pop(),
            _ => {}
        }
    }
    let run = |node: usize| nodes.iter().find(|own| own.0 == Some(node)).map_or(DVec3::X, |child| child.1.normalize());
    [false, true].map(|is_turned| {
        let axes = |node: Option<usize>| {
            node.filter(|_| is_turned).map_or(DQuat::IDENTITY, |node| DQuat::from_rotation_arc(DVec3::X, run(node)))
        };
        let mut offsets = nodes.iter().map(|node| axes(node.0).inverse() * node.1);
        let line = |line: &str| match line.starts_with("OFFSET").then(|| offsets.next().unwrap()) {
            Some(DVec3 { x, y, z }) => format!("OFFSET {x} {y} {z}\n"),
            None => format!("{line}\n"),
        };
        let mut text = String::from_iter(head.lines().map(line)) + "MOTION\nFrames: 21\nFrame Time: 0.05\n";
        for frame in 0..21 {
            text += &format!("0 113 {}", 5 * frame);
            for (node, &(parent, _, name)) in nodes.iter().enumerate().filter(|node| node.1.2 != "Site") {
                let side = if name.starts_with("Left") { 1.0 } else { -1.0 };
                let swing = side * (f64::from(frame) * std::f64::consts::TAU / 20.0).sin();
                let turn = match name.trim_start_matches("Left").trim_start_matches("Right") {
                    "UpLeg" => DQuat::from_rotation_x(-0.6 * swing.max(0.0)),
                    "Leg" => DQuat::from_rotation_x(1.2 * swing.max(0.0)),
                    "Arm" => DQuat::from_rotation_z(-1.3 * side),
                    "ForeArm" => DQuat::from_rotation_y(-side * (0.6 + 0.2 * swing)),
                    _ => DQuat::IDENTITY,
                };
                let (z, x, y) = (axes(parent).inverse() * turn * axes(Some(node))).to_euler(EulerRot::ZXY);
                text += &format!(" {} {} {}", z.to_degrees(), x.to_degrees(), y.to_degrees());
            }
            text += "\n";
        }
        text
    })
}

#[test]
fn a_capture_gives_one_pose_whatever_the_axes_of_its_bones() {
    let (folder, [plain, turned]) = (Folder::new(), walks());
    folder.write("plain.bvh", plain).write("turned.bvh", turned).write("figure.bvh", MIXAMO.bvh());
    let [plain, turned] = ["plain", "turned"].map(|clip| {
        let rig = format!("model = {{ file = 'figure.bvh', clip_files = [{{ file = '{clip}.bvh', unit = 'cm', up = 'y', retarget = true }}] }}");
        crate::joints(&folder.write("a.toml", rig).sinew(0, &format!("pose a.toml --clip {clip} --time 0.3 --joints -")).out)
    });
    plain
        .iter()
        .zip(turned)
        .for_each(|(plain, turned)| assert!(plain.1.distance(turned.1) < 0.01, "{plain:?}, {turned:?}"));
}

#[test]
fn a_foot_with_no_toes_rolls_over_its_tip_and_one_under_the_floor_is_found() {
    let folder = Folder::with_figures();
    folder.sinew(0, "skeleton remove hero.glb --bone toes_l --bone toes_r -o stiff.glb");
    let rig = "model = 'stiff.glb'\nhumanoid.control_rig = true\nevents = [{ time = 0, set = { left_leg_ik = 100, left_foot_roll = 1 } }]";
    let lowest = |arguments: &str| folder.vertices(arguments).iter().map(|point| point.y).fold(f64::MAX, f64::min);
    folder.write("a.toml", rig);
    assert!(
        lowest("a.toml --time 0.1") > lowest("stiff.glb") - 1e-3
            && folder.joint("a.toml --time 0.1", "foot_l").y > 0.12
    );
    folder
        .write("a.toml", "model = 'hero.glb'\nclips = [{ name = 'sink', keys.pelvis.position = [[0, 0, -0.137, 0]] }]");
    let depth = format!("{:.0} mm", 137.0 - 1000.0 * lowest("hero.glb"));
    assert_has(&folder.sinew(0, "check a.toml --all").out, &["below-floor", "clip \"sink\"", &depth]);
}
