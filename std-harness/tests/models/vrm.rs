//! The expressions and the spring bones of VRM, against the rules and the step of its specification, in f64.

use glam::{DAffine3, DQuat, DVec3};
use serde_json::{Value, json};
use sinew_tests::math::assert_near;

use super::examples::Run;
use super::{Folder, GLTF, assert_has};

/// The nodes that follow the four of `arm.gltf`: each one's name, parent and place. Node 0 is the forearm, and 1 its parent.
const HAIR: [(&str, usize, [f64; 3]); 6] = [
    ("root", 0, [0.1, 0.9, 0.0]),
    ("middle", 4, [0.02, -0.15, 0.03]),
    ("end", 5, [0.0, -0.12, 0.0]),
    ("branch", 5, [0.05, -0.05, 0.0]),
    ("skipped", 7, [0.04, -0.04, 0.02]),
    ("branch_end", 8, [0.0, -0.1, 0.0]),
];
const MORPHS: [&str; 4] = ["smile", "Face.lids", "mouth", "blink"];

/// `arm.gltf` with hair and four morphs.
fn avatar(extensions: Value) -> String {
    let mut document: Value = serde_json::from_str(GLTF).unwrap();
    for (name, parent, place) in HAIR {
        let nodes = document["nodes"].as_array_mut().unwrap();
        let children = nodes[parent]["children"].as_array().into_iter().flatten().cloned();
        nodes[parent]["children"] = children.chain([nodes.len().into()]).collect();
        nodes.push(json!({ "name": name, "translation": place }));
    }
    document["meshes"][0]["primitives"][0]["targets"] = json!(MORPHS.map(|_| json!({ "POSITION": 6 })));
    document["meshes"][0]["extras"]["targetNames"] = json!(MORPHS);
    document["animations"].as_array_mut().unwrap().pop();
    document["extensions"] = extensions;
    document.to_string()
}

fn expressions() -> Value {
    let bind = |index: usize, weight: f64| json!({ "node": 2, "index": index, "weight": weight });
    json!({ "VRMC_vrm": { "expressions": {
        "preset": {
            "happy": { "morphTargetBinds": [bind(0, 1.0), bind(1, 0.25)], "overrideBlink": "blend", "overrideMouth": "blend" },
            "aa": { "morphTargetBinds": [bind(2, 0.8)], "isBinary": true },
            "blink": { "morphTargetBinds": [bind(3, 1.0)], "overrideBlink": "block" },
        },
        "custom": {
            "time": { "overrideBlink": "blend" },
            "怒り": { "isBinary": true, "overrideBlink": "block", "materialColorBinds": [{ "material": 0 }] },
        },
    } } })
}

#[test]
fn expressions_are_sliders_that_add_to_morphs_and_override_one_another() {
    let folder = Folder::with(&[("a.vrm", &avatar(expressions()))]);
    let names =
        Vec::from_iter(folder.info("a.vrm")["sliders"].as_array().unwrap().iter().map(|own| own["name"].clone()));
    assert_eq!(names, ["happy", "aa", "blink", "time_2", "怒り"]);
    assert_has(
        &folder.sinew(0, "info a.vrm").err,
        &["expression \"怒り\": changes of colours and textures are not read"],
    );
    let cases: [(&str, [f64; 4]); 8] = [
        ("blink=0.7", [0.0, 0.0, 0.0, 0.7]),
        ("blink=1 happy=0.4", [0.4, 0.1, 0.0, 0.6]),
        ("blink=1 happy=0.7 time_2=0.7", [0.7, 0.175, 0.0, 0.0]),
        ("aa=0.5", [0.0; 4]),
        ("aa=0.51", [0.0, 0.0, 0.8, 0.0]),
        ("aa=1 happy=0.04", [0.04, 0.01, 0.0, 0.0]),
        ("blink=1 4=0.5", [0.0, 0.0, 0.0, 1.0]),
        ("blink=1 4=0.6", [0.0; 4]),
    ];
    for (given, wanted) in cases {
        let sets = given.split(' ').map(|pair| format!(" --set sliders.{}", pair.replace('=', ".value=")));
        let run = folder.run(&format!("a.vrm --seconds 0.05{}", String::from_iter(sets)));
        MORPHS
            .iter()
            .zip(wanted)
            .for_each(|(morph, weight)| assert_near(run.value(&format!("{morph}.weight"), 1), weight, 1e-8));
    }
    // Each morph lifts a vertex by 0.25.
    let lifted = folder.vertices("a.vrm --set sliders.happy.value=1").iter().map(|vertex| vertex.z).fold(0.0, f64::max);
    assert_near(lifted, 0.25 * 1.25, 1e-6);
}

#[test]
fn blend_shape_groups_of_version_0_get_the_names_and_the_weights_of_version_1() {
    let group = |name, preset, index, weight| json!({ "name": name, "presetName": preset, "binds": [{ "mesh": 0, "index": index, "weight": weight }] });
    let groups = [group("Wink", "unknown", 1, 100), group("Joy", "joy", 0, 80), group("Blink_L", "blink_l", 3, 50)];
    let folder =
        Folder::with(&[("a.vrm", &avatar(json!({ "VRM": { "blendShapeMaster": { "blendShapeGroups": groups } } })))]);
    let run = folder.run(
        "a.vrm --seconds 0.05 --set sliders.happy.value=0.5 --set sliders.blinkLeft.value=1 --set sliders.Wink.value=1",
    );
    for (morph, weight) in MORPHS.iter().zip([0.4, 1.0, 0.0, 0.5]) {
        assert_near(run.value(&format!("{morph}.weight"), 1), weight, 1e-8);
    }
}

#[derive(Clone, Copy)]
struct Feel {
    stiffness: f64,
    drag: f64,
    gravity: DVec3,
    radius: f64,
}

const FEEL: Feel = Feel { stiffness: 0.5, drag: 0.2, gravity: DVec3::new(0.0, -0.3, 0.4), radius: 0.02 };

/// A joint of the reference. Its tail is a point in its node's space.
struct Joint {
    node: usize,
    tail: DVec3,
    feel: Feel,
    center: Option<usize>,
    /// It meets so many, from the first.
    colliders: usize,
}

/// In a node's space.
enum Collider {
    Capsule { node: usize, ends: [DVec3; 2], radius: f64, is_inside: bool },
    Plane { node: usize, at: DVec3, normal: DVec3 },
}

impl Collider {
    /// The way out, and the gap to a point.
    fn gap(&self, world: &dyn Fn(usize) -> DAffine3, point: DVec3) -> (DVec3, f64) {
        match *self {
            Self::Plane { node, at, normal } => {
                let normal = world(node).transform_vector3(normal);
                (normal, (point - world(node).transform_point3(at)).dot(normal))
            }
            Self::Capsule { node, ends, radius, is_inside } => {
                let [a, b] = ends.map(|end| world(node).transform_point3(end));
                let along = if a == b { 0.0 } else { (point - a).dot(b - a) / a.distance_squared(b) };
                let (way, sign) = (point - a.lerp(b, along.clamp(0.0, 1.0)), if is_inside { -1.0 } else { 1.0 });
                (way.normalize() * sign, (way.length() - radius) * sign)
            }
        }
    }
}

fn place(node: usize) -> DVec3 {
    HAIR[node - 4].2.into()
}

/// Steps the joints, parents first, under the arm as it moved in `run`. It gives the farthest that a tail of the run was from
/// its own, and how many times each collider pushed one.
fn compare(run: &Run, joints: &[Joint], colliders: &[Collider]) -> (f64, Vec<usize>) {
    let (mut turns, mut tails) = ([DQuat::IDENTITY; 10], vec![[DVec3::ZERO; 2]; joints.len()]);
    let (mut worst, mut pushes) = (0.0_f64, vec![0; colliders.len()]);
    for tick in 0..run.rows.len() {
        let posed =
            |name: &str| DAffine3::from_rotation_translation(run.rotation(name, tick), run.position(name, tick));
        for (joint, [previous, current]) in joints.iter().zip(&mut tails) {
            turns[joint.node] = DQuat::IDENTITY;
            let world = |mut node: usize| {
                let mut matrix = DAffine3::IDENTITY;
                while node >= 4 {
                    matrix = DAffine3::from_rotation_translation(turns[node], place(node)) * matrix;
                    node = HAIR[node - 4].1;
                }
                posed(["forearm", "upper"][node]) * matrix
            };
            let (own, center, feel) = (world(joint.node), joint.center.map_or(DAffine3::IDENTITY, world), joint.feel);
            let mut next = own.transform_point3(joint.tail);
            if tick > 0 {
                let held = |point: DVec3| own.translation + (point - own.translation).normalize() * joint.tail.length();
                let pushed = (own.transform_vector3(joint.tail).normalize() * feel.stiffness + feel.gravity) / 60.0;
                next = held(center.transform_point3(*current + (*current - *previous) * (1.0 - feel.drag)) + pushed);
                for (collider, count) in colliders[..joint.colliders].iter().zip(&mut pushes) {
                    let (way, gap) = collider.gap(&world, next);
                    if gap < feel.radius {
                        next = held(next + way * (feel.radius - gap));
                        *count += 1;
                    }
                }
            }
            let kept = center.inverse().transform_point3(next);
            (*previous, *current) = (if tick > 0 { *current } else { kept }, kept);
            let to = own.inverse().transform_point3(next).normalize();
            let from = joint.tail.normalize();
            turns[joint.node] = DQuat::from_vec4(from.cross(to).extend(1.0 + from.dot(to))).normalize();
            worst = worst.max(posed(HAIR[joint.node - 4].0).transform_point3(joint.tail).distance(next));
        }
    }
    (worst, pushes)
}

/// The forearm bends and the arm travels, and the rig stands turned and far from the origin.
const MOTION: &str =
    "--seconds 2 --set model.playing=['bend','walk'] --set model.position=[300,0,-40] --set model.rotation=[0.2,1,0]";

fn springs(feel: Feel, center: Option<usize>) -> Value {
    let joint = |node: usize, stiffness: f64| {
        json!({
            "node": node, "stiffness": stiffness, "dragForce": feel.drag, "hitRadius": feel.radius,
            "gravityPower": feel.gravity.length(), "gravityDir": feel.gravity.normalize().to_array(),
        })
    };
    let extended = |shape| json!({ "VRMC_springBone_extended_collider": { "shape": shape } });
    json!({ "VRMC_springBone": {
        "colliders": [
            { "node": 0, "shape": { "capsule": { "offset": [0, 0.4, 0], "tail": [0, 0.9, 0], "radius": 0.12 } } },
            { "node": 6, "shape": { "sphere": { "offset": [0.02, 0, 0], "radius": 0.06 } } },
            { "node": 1, "shape": {}, "extensions": extended(json!({ "plane": { "offset": [0, 0, -0.01], "normal": [0, 0, 1] } })) },
            { "node": 0, "shape": {}, "extensions": extended(json!({ "sphere": { "offset": [0.1, 0.8, 0], "radius": 0.2, "inside": true } })) },
        ],
        "colliderGroups": [{ "colliders": [0, 2, 3] }, { "name": "hair", "colliders": [1] }],
        "springs": [
            { "name": "Hair", "joints": [joint(7, feel.stiffness), { "node": 9 }], "colliderGroups": [0, 1], "center": center },
            { "name": "Hair", "joints": [joint(4, feel.stiffness), joint(5, 2.0 * feel.stiffness), { "node": 6 }], "colliderGroups": [0], "center": center },
        ],
    } })
}

#[test]
fn spring_bones_of_version_1_move_by_the_step_of_the_specification() {
    let capsule = |node, a: [f64; 3], b: [f64; 3], radius, is_inside| Collider::Capsule {
        node,
        ends: [a.into(), b.into()],
        radius,
        is_inside,
    };
    let colliders = [
        capsule(0, [0.0, 0.4, 0.0], [0.0, 0.9, 0.0], 0.12, false),
        Collider::Plane { node: 1, at: DVec3::Z * -0.01, normal: DVec3::Z },
        capsule(0, [0.1, 0.8, 0.0], [0.1, 0.8, 0.0], 0.2, true),
        capsule(6, [0.02, 0.0, 0.0], [0.02, 0.0, 0.0], 0.06, false),
    ];
    let feels = [
        FEEL,
        Feel { stiffness: 40.0, drag: 1.0, ..FEEL },
        Feel { stiffness: 0.05, drag: 0.4, gravity: DVec3::NEG_Z * 5.0, ..FEEL },
    ];
    let mut pushes = [0; 4];
    for (feel, center) in feels.into_iter().zip([None, None, Some(1)]).chain([(FEEL, Some(1))]) {
        let run = Folder::with(&[("a.vrm", &avatar(springs(feel, center)))]).run(&format!("a.vrm {MOTION}"));
        let joint = |node, tail, stiffness, colliders| Joint {
            node,
            tail,
            feel: Feel { stiffness, ..feel },
            center,
            colliders,
        };
        let joints = [
            joint(4, place(5), feel.stiffness, 3),
            joint(5, place(6), 2.0 * feel.stiffness, 3),
            joint(7, place(8) + place(9), feel.stiffness, 4),
        ];
        let (worst, counts) = compare(&run, &joints, &colliders);
        assert!(worst < 2e-5, "a tail is {worst} m out");
        pushes.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
    }
    assert!(pushes.iter().all(|&count| count > 10), "{pushes:?}");
}

#[test]
fn in_version_0_every_node_under_a_root_sways_and_vectors_are_in_unitys_axes() {
    let group = json!({
        "stiffiness": FEEL.stiffness, "dragForce": FEEL.drag, "hitRadius": FEEL.radius, "center": -1,
        "gravityPower": 0.5, "gravityDir": { "x": 0, "y": -0.6, "z": -0.8 }, "bones": [4, 5], "colliderGroups": [0],
    });
    let spheres =
        json!({ "node": 0, "colliders": [{ "offset": { "x": 0.05, "y": 0.65, "z": -0.1 }, "radius": 0.17 }] });
    let secondary = json!({ "VRM": { "secondaryAnimation": { "boneGroups": [group], "colliderGroups": [spheres] } } });
    let run = Folder::with(&[("a.vrm", &avatar(secondary))]).run(&format!("a.vrm {MOTION}"));
    let tip = |node| place(node).normalize() * 0.07;
    let tails = [(4, place(5)), (5, place(6)), (6, tip(6)), (7, place(8)), (8, place(9)), (9, tip(9))];
    let joints = tails.map(|(node, tail)| Joint { node, tail, feel: FEEL, center: None, colliders: 1 });
    let sphere = Collider::Capsule { node: 0, ends: [DVec3::new(0.05, 0.65, 0.1); 2], radius: 0.17, is_inside: false };
    let (worst, pushes) = compare(&run, &joints, &[sphere]);
    assert!(worst < 2e-5 && pushes[0] > 10, "a tail is {worst} m out, after {pushes:?} pushes");
}

#[test]
fn an_avatar_in_another_unit_moves_the_same_at_its_size() {
    let folder = Folder::with(&[("a.vrm", &avatar(springs(FEEL, None)))]);
    let own = folder.joint("a.vrm --clip bend --time 0.7", "branch_end");
    for (option, unit) in [("--unit 0.1", 0.1), ("--set model.unit=10", 10.0)] {
        let sized = folder.joint(&format!("a.vrm --clip bend --time 0.7 {option}"), "branch_end");
        assert!(own.distance(sized / unit) < 1e-4, "{own} {sized}");
    }
}

/// A bone of 10 cm hangs from a root that moves at 0.3 m/s. The push of its stiffness then just makes up for its drag.
#[test]
fn a_chain_trails_as_far_at_any_rate_stays_above_the_ground_and_is_not_whipped_by_a_jump() {
    let rig = "bones = [{ name = 'top' }, { name = 'end', parent = 'top', position = [0, -0.1, 0] }]\ncontrols = ['top']\n\
        nodes = [{ type = 'wire', from = 'time', to = 'top.x', factor = 0.3 }, \
        { name = 'sway', type = 'sway', chains = [{ bones = ['top', 'end'], stiffness = 2 }] }]";
    let folder = Folder::with(&[("a.toml", rig)]);
    let arm = |options: &str| {
        let [top, end] = ["top", "end"].map(|bone| folder.joint(&format!("a.toml --time 2 {options}"), bone));
        end - top
    };
    for rate in [30, 60, 600] {
        assert_near(arm(&format!("--rate {rate}")).x, -0.1 * 0.3 * 0.5 / 2.0, 5e-5);
    }
    for options in ["--ground=-0.06", "--ground=-0.06 --set nodes.0.factor=0"] {
        assert_near(arm(options).y, -0.06, 1e-6);
    }
    let still = "--set nodes.0.factor=0 --set events=[{time=1.97,place_model={position=[5,0,0]}}]";
    assert_near(arm(still).x, 0.0, 1e-6);
}

#[test]
fn an_avatar_converts_to_toml_that_is_the_same_rig_and_a_rig_file_that_names_it_gets_only_its_model() {
    let mut extensions = springs(FEEL, Some(1));
    extensions["VRMC_vrm"] = expressions()["VRMC_vrm"].take();
    let folder = Folder::with(&[("a.vrm", &avatar(extensions))]);
    for line in ["a.vrm -o a.rig", "a.vrm -o a.toml", "a.toml -o b.rig", "a.rig -o b.toml"] {
        folder.sinew(0, &format!("convert {line}"));
    }
    assert!(folder.read("a.rig") == folder.read("b.rig") && folder.text("a.toml") == folder.text("b.toml"));
    assert_has(
        &folder.text("a.toml"),
        &["name = \"Hair_2\"", "{ bone = \"middle\", stiffness = 1 }", "fades = [\"aa\", \"blink\"]"],
    );

    let swayed = folder.joint("a.vrm --clip bend --time 0.5", "end");
    assert!(swayed.distance(folder.joint("a.vrm --clip bend --time 0.5 --set nodes.sway.weight=0", "end")) > 0.02);
    folder.sinew(0, "bake a.vrm --clip bend --error 0 -o baked.glb");
    assert!(swayed.distance(folder.joint("baked.glb --clip 0 --time 0.5", "end")) < 1e-5);

    // Release 0.1.0 stored these texts, and compiled no node from them.
    folder
        .write("named.toml", "model = 'a.vrm'")
        .write("world.toml", "kinds = [{ name = 'a', file = 'a.vrm', capacity = 1 }]");
    for name in ["named", "world"] {
        folder.sinew(0, &format!("convert {name}.toml -o {name}.rig"));
        assert!(!String::from_utf8_lossy(&folder.read(&format!("{name}.rig"))).contains("happy"), "{name}");
    }
}

#[test]
fn an_avatar_with_wrong_entries_opens_with_the_rest() {
    let cases = [
        (
            "/VRMC_springBone/springs/0/joints/1/node",
            json!(99),
            "spring \"Hair\": left out, since a joint names no node",
        ),
        ("/VRMC_springBone/springs/0/joints/1/node", json!(1), "a joint is not below the one before it"),
        ("/VRMC_springBone/springs/0/joints/0/node", json!(5), "an earlier spring has one of its joints"),
        ("/VRMC_springBone/springs/0/joints/0/stiffness", json!(1e30), "brought into their ranges"),
        ("/VRMC_springBone/springs/0/colliderGroups/0", json!(7), "a collider group that the file lacks"),
        ("/VRMC_springBone/colliders/0/shape", json!("cube"), "has no node or no shape"),
        ("/VRMC_vrm/expressions/preset/aa/morphTargetBinds/0/index", json!(4), "expression \"aa\": a bind to a morph"),
    ];
    for (pointer, value, warning) in cases {
        let mut extensions = springs(FEEL, None);
        extensions["VRMC_vrm"] = expressions()["VRMC_vrm"].take();
        *extensions.pointer_mut(pointer).unwrap() = value;
        let printed = Folder::with(&[("a.vrm", &avatar(extensions))]).sinew(0, "info a.vrm");
        assert_has(&printed.err, &[warning]);
        assert_has(&printed.out, &["morph_group happy", "sway"]);
    }
}

#[test]
fn extensions_that_are_not_read_are_named() {
    for name in ["VRMC_node_constraint", "VRMC_springBone_limit"] {
        let folder = Folder::with(&[("a.vrm", &super::gltf_with(&[("/extensionsUsed", json!([name]))]))]);
        assert_has(&folder.sinew(0, "info a.vrm").err, &[&format!("{name} is not read")]);
    }
}

/// As VRoid and UniVRM write them. The sleeve's indices are two triangles at each end, and it has one morph.
#[test]
fn primitives_that_share_their_vertices_each_take_their_own() {
    let mut document: Value = serde_json::from_str(GLTF).unwrap();
    let (whole, accessors) =
        (document["meshes"][0]["primitives"][0].clone(), document["accessors"].as_array_mut().unwrap());
    let halves = [0, 6].map(|first| {
        accessors
            .push(json!({ "bufferView": 5, "byteOffset": first, "componentType": 5121, "count": 6, "type": "SCALAR" }));
        let mut half = whole.clone();
        half["indices"] = (accessors.len() - 1).into();
        half
    });
    document["meshes"][0]["primitives"] = json!(halves);
    let folder = Folder::with(&[("whole.gltf", GLTF), ("halves.gltf", &document.to_string())]);
    let corners = |name| {
        let meshes = folder.model(name).meshes.into_iter().filter(|mesh| mesh.name.starts_with("sleeve"));
        let corner = |mesh: &sinew_model::Mesh, at: u32| {
            let offsets = mesh.shapes[0].targets[0].offsets.iter().filter(|offset| offset.vertex == at);
            let (at, skin) = (at as usize, mesh.skin.as_ref().unwrap());
            let lift: DVec3 = offsets.map(|offset| offset.position).sum();
            format!("{} {} {:?} {lift}", mesh.positions[at], mesh.normals[at], skin.influences[at])
        };
        let each = meshes.map(|mesh| {
            (mesh.positions.len(), Vec::from_iter(mesh.triangles.as_flattened().iter().map(|&at| corner(&mesh, at))))
        });
        each.unzip::<_, _, Vec<_>, Vec<_>>()
    };
    let (whole, halves) = (corners("whole.gltf"), corners("halves.gltf"));
    assert_eq!((whole.0, halves.0), (vec![6], vec![4, 4]));
    assert_eq!(whole.1.concat(), halves.1.concat());
}
