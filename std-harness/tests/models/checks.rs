//! `sinew check`: each check on a sound asset, and on the same asset with its fault planted.

use glam::DVec3;
use serde_json::{Value, json};

use super::support::corpus;
use crate::rod::{Rod, ramps};
use crate::{Folder, assert_has, replaced};

/// A servo that lifts 1 kg at 0.2 m, which takes 1.96 N·m when level, through 60° in 1 s.
const MACHINE: &str = r#"
bodies = [{ name = "arm", mass = 1, inertia = [0.001, 0.004, 0.004], position = [0.2, 0, 0] }]
bones = [{ name = "handle" }]
sliders = [{ name = "lift", range = [-2, 2] }]
controls = [{ bone = "handle", order = "xyz" }]
nodes = [{ type = "wire", from = "lift", to = "hinge.target_twist" }]
outputs = [{ name = "servo", follows = "hinge.twist", table = [["-90 deg", 600], ["90 deg", 2400]], max_speed = 1000 }]

[[joints]]
name = "hinge"
type = "hinge"
child = "arm"
anchor = [-0.2, 0, 0]
axis = "z"
limit = ["-10 deg", "80 deg"]
drive = { spring = 300, damper = 10, max_force = 3 }

[[clips]]
name = "show"
keys.lift = [[0, 0], [1, "60 deg"]]
keys.handle.rx = [[0, 0], [1, "100 deg"]]
"#;

const ROBOT: &str = r#"<robot name="arm">
<link name="base"/>
<link name="arm"><inertial><mass value="1"/><inertia ixx="0.001" iyy="0.004" izz="0.004" ixy="0" ixz="0" iyz="0"/></inertial></link>
<joint name="hinge" type="revolute"><parent link="base"/><child link="arm"/><axis xyz="0 0 1"/>
<limit lower="-1" upper="2" effort="10" velocity="3"/></joint>
</robot>"#;

/// A figure in the T-pose, which stands still in its clip.
fn humanoid() -> String {
    let side = |side: &str, x: f64| {
        let limbs = [
            ("upper_arm", "spine", [0.2 * x, 0.4]),
            ("forearm", "upper_arm", [0.3 * x, 0.0]),
            ("hand", "forearm", [0.3 * x, 0.0]),
            ("thigh", "hips", [0.1 * x, 0.0]),
            ("shin", "thigh", [0.0, -0.5]),
            ("foot", "shin", [0.0, -0.5]),
        ];
        let rows = limbs.map(|(name, parent, [x, y])| {
            let parent =
                if ["spine", "hips"].contains(&parent) { parent.to_owned() } else { format!("{parent}_{side}") };
            format!("{{ name = \"{name}_{side}\", parent = \"{parent}\", position = [{x}, {y}, 0] }},\n")
        });
        rows.concat()
    };
    format!(
        r#"bones = [{{ name = "hips", position = [0, 1, 0] }}, {{ name = "spine", parent = "hips", position = [0, 0.1, 0] }},
        {{ name = "head", parent = "spine", position = [0, 0.5, 0] }}, {}{}]
        [[clips]]
        name = "stand"
        keys.hips.position = [[0, 0, 1, 0], [1, 0, 1, 0]]
        "#,
        side("l", 1.0),
        side("r", -1.0)
    )
}

impl Folder {
    /// Each finding as one line, from `check --json`. The exit status must match the severities.
    #[track_caller]
    fn findings(&self, arguments: &str) -> Vec<String> {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_sinew"));
        let output =
            command.args(["check", "--json"]).args(arguments.split_whitespace()).current_dir(&self.0).output().unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
        let line = |finding: &Value| {
            let parts =
                ["severity", "stage", "check", "place", "problem", "fix"].map(|key| finding[key].as_str().unwrap());
            assert!(!parts.contains(&""));
            parts.join(" ")
        };
        let lines = Vec::from_iter(report["findings"].as_array().unwrap().iter().map(line));
        assert_eq!(output.status.code(), Some(lines.iter().any(|line| line.starts_with("fault")).into()));
        lines
    }

    /// One finding in `text` must have all of `parts`.
    #[track_caller]
    fn assert_finds(&self, arguments: &str, text: impl AsRef<[u8]>, parts: &[&str]) {
        let lines = self.write(arguments.split(' ').next().unwrap(), text).findings(arguments);
        assert!(lines.iter().any(|line| parts.iter().all(|part| line.contains(part))), "no {parts:?} in {lines:#?}");
    }
}

fn rod_with(change: impl FnOnce(&mut Rod)) -> String {
    let mut rod = Rod::new(ramps);
    change(&mut rod);
    rod.gltf().to_string()
}

fn nodes_with(change: impl FnOnce(&mut Value)) -> String {
    Rod::new(ramps).gltf_with(|model| change(&mut model["nodes"]))
}

#[test]
fn the_assets_that_faults_are_planted_in_have_no_finding() {
    let folder = Folder::new();
    folder.write("rod.gltf", rod_with(|_| ()));
    folder.write("a.toml", MACHINE);
    folder.write("a.urdf", ROBOT);
    folder.write("man.toml", humanoid());
    for arguments in ["rod.gltf --triangles 640 --influences 2", "a.toml", "a.urdf", "man.toml --humanoid"] {
        assert_eq!(folder.findings(arguments), [""; 0], "{arguments}");
    }
    assert_has(
        &folder.sinew(0, "check rod.gltf --strict").out,
        &["Mesh: ok\nSkeleton: ok\nSkin: ok", "0 faults, 0 warnings"],
    );
    assert_has(&folder.sinew(0, "check a.urdf").out, &["Skin: nothing to check"]);
}

#[test]
fn what_an_artist_means_is_no_finding() {
    let folder = Folder::with_figures();
    let coarse =
        |rod: &mut Rod| rod.weights = rod.points.iter().map(|point| crate::rod::rigid(point.x - 0.3)).collect();
    let prop = Rod::bare(4, 4).gltf_with(|model| model["nodes"][3]["scale"] = json!([-1, 2, 3]));
    for (text, unwanted) in [
        (nodes_with(|nodes| nodes[1]["rotation"] = json!([0, 0, 0.6, 0.8])), "bind-pose"),
        (nodes_with(|nodes| nodes[1]["scale"] = json!([0.5, 0.5, 0.5])), "-scale"),
        (prop, "-scale"),
        (rod_with(coarse), "tearing"),
    ] {
        let found = folder.write("a.gltf", text).findings("a.gltf").concat();
        assert!(!found.contains(unwanted), "{found}");
    }
    // It never plays the dance, and is not fitted to it.
    folder.sinew(0, "ragdoll hero.glb --clips dance.bvh --character -o a.toml");
    let found = folder.findings("a.toml").concat();
    assert!(!found.contains("past-limit") && !found.contains("servo"), "{found}");
}

#[test]
fn the_bundled_rigs_have_no_fault() {
    for rig in ["humanoid", "head", "glove"] {
        assert_has(&Folder::new().sinew(0, &format!("check demo:{rig}")).out, &["0 faults"]);
    }
}

#[test]
fn mesh() {
    let folder = Folder::new();
    // The rod's own positions, taken as normals, point along it.
    let askew =
        Rod::new(ramps).gltf_with(|model| model["meshes"][0]["primitives"][0]["attributes"]["NORMAL"] = json!(0));
    folder.assert_finds("a.gltf", askew, &["wrong-normals mesh \"rod\""]);
    assert!(!folder.findings("arm.gltf").concat().contains("wrong-normals"));
    let loose = rod_with(|rod| {
        (rod.points, rod.weights) =
            ([&rod.points[..], &[DVec3::Y]].concat(), [&rod.weights[..], &[ramps(0.0)]].concat())
    });
    folder.assert_finds("a.gltf", loose, &["warning mesh loose-vertices mesh \"rod\", vertex 328"]);
    folder.sinew(1, "check a.gltf --strict");
    folder.sinew(0, "check a.gltf --strict --allow loose-vertices");
    folder.assert_finds(
        "a.gltf",
        rod_with(|rod| rod.triangles.push([0, 8, 16])),
        &["degenerate-faces", "triangle 640"],
    );
    folder.assert_finds(
        "a.gltf",
        nodes_with(|nodes| nodes[0]["scale"] = json!([2, 2, 2])),
        &["unreset-scale node \"chest\""],
    );
    folder.assert_finds(
        "a.gltf",
        nodes_with(|nodes| nodes[3]["scale"] = json!([1, 2, 1])),
        &["uneven-scale node \"rod\""],
    );
    folder.assert_finds("a.gltf --triangles 639", rod_with(|_| ()), &["fault mesh triangle-budget", "640 triangles"]);
}

#[test]
fn skeleton() {
    let (folder, man) = (Folder::new(), humanoid());
    folder.assert_finds(
        "a.gltf",
        nodes_with(|nodes| nodes[0]["children"] = json!([1])),
        &["fault skeleton broken-hierarchy bone \"arm.r\""],
    );
    folder.assert_finds(
        "a.gltf",
        nodes_with(|nodes| nodes[0]["name"] = json!("Bone.001")),
        &["bone-name bone \"Bone.001\""],
    );
    folder.assert_finds(
        "a.gltf",
        nodes_with(|nodes| nodes[2]["translation"] = json!([-0.52, 0, 0])),
        &["asymmetry", "20.0 mm"],
    );
    let raised = rod_with(|rod| rod.points.iter_mut().for_each(|point| point.y += 0.4));
    folder.assert_finds("a.gltf", raised, &["bone-outside bone \"arm.l\"", "300 mm"]);
    let misnamed = replaced(&man, "hand_r", "hnad_r");
    folder.assert_finds("a.toml", &misnamed, &["unpaired-bone bone \"hand_l\"", "\"hand_r\""]);
    let headless = replaced(&man, "\"head\"", "\"lamp\"");
    folder.assert_finds("a.toml", &headless, &["warning skeleton humanoid-bones", "known as head"]);
    folder.assert_finds("a.toml --humanoid", &headless, &["fault skeleton humanoid-bones"]);
    let hanging = man.replace("[0.3, 0, 0]", "[0, -0.3, 0]").replace("[-0.3, 0, 0]", "[0, -0.3, 0]");
    folder.assert_finds("a.toml", hanging, &["bind-stance", "90 deg below"]);
}

#[test]
fn skin() {
    let folder = Folder::new();
    folder.assert_finds(
        "a.gltf",
        rod_with(|rod| rod.weights[7] = [0.0; 3]),
        &["fault skin missing-weights mesh \"rod\", vertex 7"],
    );
    folder.assert_finds(
        "a.gltf",
        rod_with(|rod| rod.weights[7][2] = 0.9),
        &["fault skin weight-sum", "vertex 7", "0.900"],
    );
    folder.assert_finds("a.gltf --influences 1", rod_with(|_| ()), &["fault skin influence-budget", "up to 2"]);
    folder.assert_finds(
        "a.gltf",
        nodes_with(|nodes| nodes[1]["translation"] = json!([0.55, 0, 0])),
        &["bind-pose", "50 mm"],
    );
    folder.assert_finds("a.gltf", rod_with(|rod| rod.weights[9] = ramps(1.0)), &["tearing", "9", "bone \"arm.l\""]);
    let split = rod_with(|rod| {
        rod.points.push(rod.points[240]);
        rod.weights.push(ramps(1.0));
    });
    folder.assert_finds("a.gltf", split, &["tearing", "vertices 240 and 328", "from 0 mm to 71 mm"]);
    let mushy = Rod::new(|_| [0.5, 0.5, 0.0]).gltf().to_string();
    folder.assert_finds("a.gltf", mushy, &["collapse", "bone \"arm.l\"", "50%"]);
    assert_eq!(folder.findings("a.gltf --set model.skinning=dual_quaternion"), [""; 0]);
}

#[test]
fn rig() {
    let folder = Folder::new();
    let plant = |old, new, parts: &[&str]| folder.assert_finds("a.toml", replaced(MACHINE, old, new), parts);
    plant(
        "nodes = [",
        r#"nodes = [{ type = "expression", to = "handle.x", expression = "0.25" }, "#,
        &["control-not-zero", "x is 0.250"],
    );
    plant(
        "bones = [",
        r#"bones = [{ name = "hand_ctrl", position = [1, 0, 0] }, "#,
        &["control-not-zero node \"hand_ctrl\""],
    );
    plant("\"xyz\"", "\"yxz\"", &["gimbal-lock control \"handle\", clip \"show\"", "use order = \"xyz\""]);
    plant("[0.001, 0.004, 0.004]", "[0.001, 0.001, 0.004]", &["fault rig impossible-inertia body \"arm\""]);
    plant("[\"-10 deg\", \"80 deg\"]", "[\"80 deg\", \"-10 deg\"]", &["fault rig reversed-limit joint \"hinge\""]);
    plant("\"-10 deg\"", "\"10 deg\"", &["fault rig limit-at-rest", "10.0 deg past"]);
    let plant = |old, new, parts: &[&str]| folder.assert_finds("a.urdf", replaced(ROBOT, old, new), parts);
    plant("izz=\"0.004\"", "izz=\"0.04\"", &["fault rig impossible-inertia link \"arm\", line 3"]);
    plant("mass value=\"1\"", "mass value=\"1000\"", &["fault rig impossible-mass link \"arm\""]);
    plant("lower=\"-1\"", "lower=\"3\"", &["fault rig reversed-limit joint \"hinge\", line 4"]);
    plant("lower=\"-1\"", "lower=\"1\"", &["warning rig limit-at-rest"]);
    plant("velocity=\"3\"", "velocity=\"0\"", &["zero-speed"]);
    folder.write("a.toml", "bodies = 1");
    folder.assert_refuses("check a.toml", &["a.toml:1"]);
}

#[test]
fn animation() {
    let folder = Folder::new();
    let plant = |old, new, parts: &[&str]| folder.assert_finds("a.toml", replaced(MACHINE, old, new), parts);
    plant(
        "\"80 deg\"",
        "\"45 deg\"",
        &["fault animation past-limit joint \"hinge\", clip \"show\" at 1.00 s", "15.0 deg past"],
    );
    plant(
        "max_force = 3",
        "max_force = 1.8",
        &["fault animation servo-torque joint \"hinge\", clip \"show\"", "its 1.8 N m", "stronger servo"],
    );
    // 60° a second is 600 µs a second.
    plant("max_speed = 1000", "max_speed = 550", &["fault animation servo-speed output \"servo\", clip \"show\""]);
    plant("max_speed = 1000", "end_stops = [1000, 2000]", &["fault animation servo-travel"]);
    let skating = replaced(&humanoid(), "[1, 0, 1, 0]]", "[1, 0, 1, 0.3]]");
    folder.assert_finds("a.toml", skating, &["foot-slip bone \"foot_l\", clip \"stand\"", "295 mm"]);
}

#[test]
#[ignore = "needs SINEW_CORPUS"]
fn the_known_faults_of_real_files_are_found() {
    let count = |file: &str, part: &str| {
        let lines = Folder::new().findings(corpus(file).to_str().unwrap());
        lines.iter().filter(|line| line.starts_with("fault") && line.contains(part)).count()
    };
    assert_eq!(count("gltf/CesiumMan-unnormalised.glb", "weight-sum mesh \"Cesium_Man\", 210 vertices"), 1);
    assert_eq!(count("gltf/CesiumMan.glb", ""), 0);
    assert_eq!(count("fbx/blender_293_half_skinned_7400_binary.fbx", "missing-weights mesh \"Plane\", 2 vertices"), 1);
    assert_eq!(count("urdf/phantomx.urdf", "impossible-inertia"), 24);
    assert_eq!(count("urdf/inmoov.urdf", "reversed-limit"), 10);
    assert_eq!(count("urdf/inmoov.urdf", "impossible-mass link \"torso_link\""), 1);
    assert_eq!(count("urdf/so101.urdf", ""), 0);
}
