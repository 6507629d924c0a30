//! Changed copies of each format. One is refused with its file and a fix, or it loads, steps and converts.
//!
//! `SINEW_FUZZ_CASES` is the number of cases for each format, and `SINEW_FUZZ_SEED` the seed of the first. Each case
//! has a seed of its own, so a failure can be run again by itself.

mod mutate;

use sinew_core::{Command, PlayDef, RigImage};
use sinew_tests::fuzz::{plan, spoil_bytes, try_each};
use sinew_tests::random::Random;
use sinew_tools::pose::Still;

use super::samples::*;
use super::*;
use mutate::mutate;

const TICKS: u32 = 8;

/// Gives `read` samples that `change` has changed. Its error is the refusal.
fn fuzz_with<T: AsRef<[u8]>>(
    cases: u64,
    samples: &[T],
    change: impl Fn(&T, &mut Random) -> T,
    read: impl Fn(&Folder, &T) -> Result<(), String>,
) {
    let folder = Folder::new();
    samples.iter().for_each(|sample| read(&folder, sample).unwrap());
    let ((first, cases), mut accepted) = (plan(cases), 0);
    try_each((0..cases).map(|case| first.wrapping_add(case << 32)), |seed| {
        let mut random = Random(Random(seed).word());
        let changed = change(&samples[random.below(samples.len())], &mut random);
        if cases == 1 {
            println!("{}", String::from_utf8_lossy(changed.as_ref()));
        }
        let Err(message) = read(&folder, &changed) else { return accepted += 1 };
        let has_file = message.split(':').next().is_some_and(|file| file.contains('.') || file == "demo");
        assert!(has_file && message.contains([';', '?']), "this lacks its file or its fix: {message}");
    });
    assert!(cases < 100 || (1..cases).contains(&accepted), "{accepted} of {cases} were accepted");
}

fn fuzz(cases: u64, samples: &[&str], read: impl Fn(&Folder, &str) -> Result<(), String>) {
    let samples = Vec::from_iter(samples.iter().map(|&sample| sample.to_owned()));
    fuzz_with(cases, &samples, |text, random| mutate(text, random), |folder, text| read(folder, text));
}

fn fuzz_binary(cases: u64, name: &str, samples: &[Vec<u8>]) {
    let spoil = |sample: &Vec<u8>, random: &mut Random| {
        let mut bytes = sample.clone();
        (0..random.pick(&[1, 1, 2, 8])).for_each(|_| spoil_bytes(random, &mut bytes));
        bytes
    };
    fuzz_with(cases, samples, spoil, |folder, bytes| folder.load(name, bytes).map(|loaded| exercise(folder, &loaded)));
}

fn fuzz_rigs(cases: u64, name: &str, samples: &[&str]) {
    fuzz(cases, samples, |folder, text| folder.load(name, text).map(|loaded| exercise(folder, &loaded)));
}

fn exercise(folder: &Folder, loaded: &Loaded) {
    let image = RigImage::from_bytes(loaded.image.as_bytes()).unwrap();
    let mut simulation = Simulation::new(image.rig());
    let clip = image.rig().model().and_then(|model| model.clips().last());
    for tick in 0..TICKS {
        simulation.step(clip.filter(|_| tick == TICKS / 2).map(|clip| Command::Play(0, PlayDef::new(clip))).as_slice());
    }
    assert_eq!(simulation.tick(), TICKS);
    sinew_tools::csv::write_row(&mut std::io::sink(), &simulation).unwrap();
    if let Ok(mut still) = Still::new(loaded) {
        still.follow(&simulation);
        still.write_obj(&mut std::io::sink()).unwrap();
        assert!(loaded.to_glb().unwrap().0.starts_with(b"glTF"));
    }
    let again = folder.load("again.toml", loaded.to_toml().unwrap()).unwrap();
    assert!(again.image.as_bytes() == image.as_bytes(), "its TOML compiles to other bytes");
}

#[test]
fn toml() {
    let world = "kinds = [\n{ name = 'door', file = 'door.prefab', capacity = 2 },\n\
                 { name = 'grip', capacity = 1, joint = { type = 'ball', break_force = 500 } },\n]\nevents = [\n\
                 { time = 0, spawn = { kind = 'door', name = 'a', position = [0, 1, 0], velocity = [1, 0, 0] } },\n\
                 { time = 0.02, grab = { kind = 'grip', instance = 'a', body = 'knob', position = [2, 2, 0] } },\n\
                 { time = 0.1, remove = { instance = 'a' } },\n]\n";
    fuzz_rigs(100, "a.toml", &[TOML, TOML, world]);
}

#[test]
fn toml_with_a_control_rig_or_a_board() {
    let blocks = include_str!("../../../../docs/control-rig.md").split("```toml\n# ").skip(1);
    let examples = blocks.map(|block| block.split("```").next().unwrap().split_once('\n').unwrap().1);
    let bundled = [include_str!("../../../formats/rigs/head.toml"), include_str!("../../../formats/rigs/glove.toml")];
    fuzz_rigs(100, "a.toml", &Vec::from_iter(examples.filter(|text| !text.contains("outfits")).chain(bundled)));
}

#[test]
fn json() {
    fuzz_rigs(200, "a.json", &[JSON]);
}

#[test]
fn urdf() {
    fuzz_rigs(100, "a.urdf", &[URDF]);
}

#[test]
fn unity() {
    fuzz_rigs(100, "a.unity", &[PREFAB, SCENE]);
}

#[test]
fn bvh() {
    fuzz_rigs(200, "a.bvh", &[BVH]);
}

#[test]
fn gltf_as_text() {
    fuzz_rigs(60, "a.gltf", &[GLTF]);
}

#[test]
fn fbx_as_text() {
    fuzz_rigs(60, "a.fbx", &[FBX]);
}

#[test]
fn glb() {
    let plain = Folder::new().load("a.gltf", GLTF).unwrap().to_glb().unwrap().0;
    fuzz_binary(30, "a.glb", &[plain, include_bytes!("../../models/arm_draco.glb").to_vec()]);
}

#[test]
fn fbx_in_binary() {
    let folder = Folder::new();
    folder.sinew(0, "convert arm.gltf -o a.fbx");
    fuzz_binary(30, "a.fbx", &[folder.read("a.fbx")]);
}

#[test]
fn stl_in_binary() {
    fuzz_binary(30, "a.stl", &[super::levels::binary_stl(&block([0.0; 3], [1.0, 2.0, 0.5]))]);
}

#[test]
fn obj_as_a_model() {
    // The one text is both the model and its materials, since each reader passes over the other's lines.
    let flap = "vt 0 0\nvt 1 0.5\nvn 0 1 0\ng flap\nf 1/1/1 2/2/1 7/1/1\n";
    let materials = "newmtl ice\nKd 0.5 0.25 1\nd 0.5\nNs 200\nnewmtl wood\nKe 1 0 0\nmap_Kd -s 2 2 1 wood.png\n";
    fuzz(50, &[&format!("mtllib a.obj\n{OBJ}{flap}{materials}")], |folder, text| {
        let rig = "model = 'a.obj'\nappearance = true";
        folder.write("a.obj", text).load("a.toml", rig).map(|loaded| exercise(folder, &loaded))
    });
}

#[test]
fn vrm_extensions() {
    let versions = [
        r#"{
            "VRMC_vrm": { "expressions": {
                "preset": { "blink": { "morphTargetBinds": [{ "node": 2, "index": 0, "weight": 0.75 }], "isBinary": true } },
                "custom": { "sly": { "morphTargetBinds": [], "overrideBlink": "blend" } }
            } },
            "VRMC_springBone": {
                "colliders": [
                    { "node": 1, "shape": { "capsule": { "offset": [0, 0.4, 0], "tail": [0, 0.9, 0], "radius": 0.12 } } },
                    { "node": 1, "extensions": { "VRMC_springBone_extended_collider": { "shape": { "plane": { "normal": [0, 0, 1] } } } } }
                ],
                "colliderGroups": [{ "name": "arm", "colliders": [0, 1] }],
                "springs": [{ "name": "hair", "colliderGroups": [0], "center": 3, "joints": [
                    { "node": 1, "stiffness": 0.5, "dragForce": 0.25, "hitRadius": 0.02, "gravityPower": 0.5, "gravityDir": [0, -1, 0] },
                    { "node": 0 }
                ] }]
            }
        }"#,
        r#"{ "VRM": {
            "blendShapeMaster": { "blendShapeGroups": [{ "name": "Joy", "presetName": "joy", "binds": [{ "mesh": 0, "index": 0, "weight": 80 }] }] },
            "secondaryAnimation": {
                "boneGroups": [{
                    "comment": "hair", "bones": [1], "center": -1, "colliderGroups": [0], "stiffiness": 0.5, "dragForce": 0.25,
                    "hitRadius": 0.02, "gravityPower": 0.5, "gravityDir": { "x": 0, "y": -1, "z": 0 }
                }],
                "colliderGroups": [{ "node": 3, "colliders": [{ "offset": { "x": 0.05, "y": 0.65, "z": -0.1 }, "radius": 0.17 }] }]
            }
        } }"#,
    ];
    let rest = GLTF.strip_prefix('{').unwrap();
    fuzz(60, &versions, |folder, text| {
        folder.load("a.vrm", format!("{{\"extensions\": {text},{rest}")).map(|loaded| exercise(folder, &loaded))
    });
}

#[test]
fn standards() {
    let sample = "triangles = 640\ninfluences = 4\nhumanoid = false\nstrict = true\nallow = [\"tearing\"]\n";
    fuzz(20, &[sample], |folder, text| {
        let run = folder.write("a.toml", text).command("check arm.bvh --standards a.toml").output().unwrap();
        match run.status.code() {
            Some(0 | 1) => Ok(()),
            Some(2) => Err(String::from_utf8_lossy(&run.stderr).rsplit("error: ").next().unwrap().into()),
            _ => panic!("{run:?}"),
        }
    });
}

#[test]
fn levels() {
    let solid = stl(&block([0.0; 3], [1.0, 2.0, 0.5]));
    for (name, sample) in [("a.obj", OBJ), ("a.dae", COLLADA), ("a.stl", &solid)] {
        let rig = format!("bodies = [{{ name = 'a', kinematic = true, shape.mesh.file = '{name}' }}]");
        fuzz(100, &[sample], |folder, text| {
            folder.write(name, text).load("a.toml", &rig).map(|loaded| exercise(folder, &loaded))
        });
    }
}

#[test]
fn expressions() {
    let samples = [
        "max(value, smoothstep(0, 1, 1.1 - abs(time % 3.7 - 2) / 0.2))",
        "value + 5 deg * noise(0.6 * time, 0.5, 0.5) - atan2(head.ry, 2 mm) * sqrt(grip)",
        "!(grip <= 0.5 && 'head'.x != -1e-3 || pi > 3) * floor(7 / fract(sin(1) + cos(90°))) % 2",
    ];
    fuzz(200, &samples, |folder, text| {
        let rig = serde_json::json!({
            "bones": [{ "name": "head" }],
            "controls": [{ "bone": "head" }],
            "sliders": [{ "name": "grip", "value": 0.25 }, { "name": "out", "range": [-1e6, 1e6] }],
            "nodes": [{ "type": "expression", "to": "out", "expression": text }],
        });
        folder.load("a.json", rig.to_string()).map(|loaded| exercise(folder, &loaded))
    });
}

#[test]
fn servo_shows() {
    fuzz(20, &[SERVO_SHOW], |folder, text| folder.load_show("a.json", text).map(|loaded| exercise(folder, &loaded)));
}

#[test]
fn bottango_exports() {
    let setup = r"rSVPin,0,1200,1800,3000,1200\nrSVPin,1,2000,1000,3000,1500\n";
    let curves =
        r"sSY,sC,0,0,400,0,100,0,8192,-100,0;1,0,1000,4096,500,2000,2048,-250,0;\nsC,0,600,400,8192,100,0,0,-100,0\n";
    let code = format!(
        "const char SETUP_DATA_0[] PROGMEM = \"{setup}\";\n// animation 0, \"Wave\"\nconst char ANIM_0_DATA0[] PROGMEM = \"{curves}\";\n"
    );
    let json = serde_json::json!([{
        "Setup": { "Controller Setup Commands": setup },
        "Animations": [{ "Animation Name": "Wave", "Animation Commands": curves, "Animation Loop Commands": "" }],
    }]);
    for (name, sample) in [("a.cpp", code), ("a.json", format!("{json:#}"))] {
        fuzz(15, &[&sample], |folder, text| folder.load_show(name, text).map(|loaded| exercise(folder, &loaded)));
    }
}

#[test]
fn tables_of_shows() {
    let samples = [
        "time,mouth (deg),pan (%),notes\n0,0,0,asleep\n0.5,25,,\n1.25,0,-40,left\n",
        "Act 1\nTime;Nod\nms;deg\n0;0\n1:02,5;3,5\n",
    ];
    fuzz(30, &samples, |folder, text| folder.load_show("a.csv", text).map(|loaded| exercise(folder, &loaded)));
}

#[test]
fn weight_tables() {
    let model = Folder::new().load("a.gltf", GLTF).unwrap();
    let spreadsheet = "Weights\n\n\"Vertex\";\"Mesh\"; forearm ; upper ; Remarks\n3 ; sleeve ; 25% ; 0,75 ; stiff\n";
    fuzz(200, &[WEIGHTS, spreadsheet], |folder, text| {
        let editor = folder.weigh(&model, "a.csv", text)?;
        for row in editor.table().unwrap().lines().skip(1) {
            let sum: f64 = row.split(',').skip(2).map(|cell| cell.parse::<f64>().unwrap()).sum();
            assert!((sum - 1.0).abs() < 1e-5, "{row}");
        }
        exercise(folder, &folder.load("a.glb", editor.into_glb().unwrap().0).unwrap());
        Ok(())
    });
}
