//! A level arrives where its file has it, from each format.

use super::samples::*;
use super::*;

const BALL: &str = "bodies = [{ name = 'ball', mass = 1, position = [1, 3, 1], shape.sphere.radius = 0.25 }]";
/// On each arm of the L, in its gap, and on the square.
const PLACES: [[f64; 2]; 4] = [[3.5, 0.5], [0.5, 3.5], [2.5, 2.5], [5.5, 0.5]];
const HEIGHTS: [Option<f64>; 4] = [Some(1.0), Some(1.0), None, Some(2.0)];

impl Folder {
    fn level(&self, name: &str, contents: impl AsRef<[u8]>, settings: &[&str]) -> Result<Loaded, String> {
        let options = set(settings).with_level(self.file(name, contents));
        load(self.file("ball.toml", BALL), &options).map_err(|error| error.to_string())
    }
}

/// Those of [`OBJ`], each convex.
fn faces() -> Vec<Vec<[f64; 3]>> {
    let flat = |y, [a, b]: [f64; 2], [c, d]: [f64; 2]| vec![[a, y, c], [a, y, d], [b, y, d], [b, y, c]];
    vec![flat(1.0, [0.0, 4.0], [0.0, 2.0]), flat(1.0, [0.0, 2.0], [2.0, 4.0]), flat(2.0, [5.0, 6.0], [0.0, 1.0])]
}

/// With a header that starts as text does, as SolidWorks writes it.
pub fn binary_stl(faces: &[Vec<[f64; 3]>]) -> Vec<u8> {
    let triangles =
        Vec::from_iter(faces.iter().flat_map(|face| [[face[0], face[1], face[2]], [face[0], face[2], face[3]]]));
    let mut bytes = [format!("{:80}", "solid part").as_bytes(), &(triangles.len() as u32).to_le_bytes()].concat();
    for corners in triangles {
        bytes.extend([0.0; 3].iter().chain(corners.as_flattened()).flat_map(|&part| (part as f32).to_le_bytes()));
        bytes.extend([0, 0]);
    }
    bytes
}

#[test]
fn each_format_gives_the_same_level_and_a_ball_rests_on_it() {
    let (folder, text) = (Folder::new(), stl(&faces()));
    let utf16 = Vec::from_iter(format!("\u{feff}{OBJ}").encode_utf16().flat_map(u16::to_le_bytes));
    for (name, bytes) in [
        ("a.obj", OBJ.into()),
        ("b.OBJ", OBJ.replace('\n', "\r\n\r\n").replace(' ', "\t").into()),
        ("c.obj", utf16),
        ("a.dae", COLLADA.into()),
        ("a.stl", text.clone().into()),
        ("b.STL", text.to_uppercase().replace("PART", "Gehäuse").into()),
        ("c.stl", binary_stl(&faces())),
    ] {
        let rig = folder.level(name, bytes, &[]).unwrap();
        assert_eq!(heights(&rig, PLACES), HEIGHTS, "{name}");
        assert_at(body(&run(&rig, 120), "ball").pose.position, [1.0, 1.25, 1.0], 1e-3);
    }
}

#[test]
fn nodes_place_turn_and_mirror_each_use_of_a_mesh() {
    let folder = Folder::new();
    assert_eq!(heights(&folder.level("a.dae", COLLADA, &[]).unwrap(), [[-5.5, 0.5], [-5.5, -0.5]]), [Some(2.0), None]);

    let corners = [0.0_f32, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0];
    folder.write("a.bin", corners.map(f32::to_le_bytes).concat());
    let gltf = serde_json::json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0, 1] }],
        "nodes": [
            { "mesh": 0, "translation": [10, 1, 0] },
            { "translation": [0, 2, 10], "scale": [-4, 1, 2], "children": [2] },
            { "mesh": 0, "rotation": [0, 0.5_f64.sqrt(), 0, 0.5_f64.sqrt()] },
        ],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 0, 1] }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "uri": "a.bin", "byteLength": 36 }],
    });
    // The second use has its corners at (0, 10), (−4, 10) and (0, 8).
    let places = [[10.2, 0.2], [-3.0, 9.8], [-0.2, 8.3], [0.5, 9.8], [-3.0, 9.0]];
    let found = heights(&folder.level("a.gltf", gltf.to_string(), &[]).unwrap(), places);
    assert_eq!(found, [Some(1.0), Some(2.0), Some(2.0), None, None]);

    // Its sheet is 25 cm wide and 2 m tall, in centimetres with Z up. The node lays it down towards +Z, and mirrors it.
    let laid = "\"Mesh\" {\nProperties70: {\nP: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A\",700,0,300\n\
                P: \"Lcl Rotation\", \"Lcl Rotation\", \"\", \"A\",-90,0,0\nP: \"Lcl Scaling\", \"Lcl Scaling\", \"\", \"A\",4,1,-1\n}\n";
    let fbx = replaced(FBX, "sleeve\", \"Mesh\" {", &format!("sleeve\", {laid}"));
    let found = heights(&folder.level("a.fbx", fbx, &[]).unwrap(), [[7.4, 1.9], [7.6, 1.9], [7.0, -0.1]]);
    assert_eq!(found, [Some(3.0), None, None]);
}

#[test]
fn a_unit_and_an_up_axis_can_be_given() {
    let z_up = Vec::from_iter(
        faces().iter().map(|face| face.iter().map(|&[x, y, z]| [x, -z, y].map(|part| part * 1e3)).collect()),
    );
    let settings = ["bodies.level.shape.mesh.unit=mm", "bodies.level.shape.mesh.up=z"];
    assert_eq!(heights(&Folder::new().level("a.stl", stl(&z_up), &settings).unwrap(), PLACES), HEIGHTS);
}

#[test]
fn a_triangle_has_the_material_that_its_file_names() {
    let folder = Folder::new();
    for (name, text) in [("a.obj", OBJ), ("a.dae", COLLADA)] {
        let settings =
            ["bodies.level.shape.mesh.materials=[{ name = 'ice', friction = 0, friction_combine = 'minimum' }]"];
        let rig = folder.level(name, text, &[settings[0], "bodies.ball.linear_velocity=[1, 0, 0]"]).unwrap();
        assert_eq!([PLACES[0], PLACES[3]].map(|[x, z]| below(&rig, x, z).unwrap().material), [1, 0]);
        assert_at(body(&run(&rig, 120), "ball").linear_velocity, [1.0, 0.0, 0.0], 1e-3);
        let all = folder.level(name, text, &[]).unwrap();
        assert_eq!([PLACES[0], PLACES[3]].map(|[x, z]| below(&all, x, z).unwrap().material), [1, 2]);
        assert_has(&all.to_toml().unwrap(), &["name = \"ice\"", "name = \"wood\""]);
        let wrong = folder.level(name, text, &["bodies.level.shape.mesh.materials=[{ name = 'Ice' }]"]);
        assert_has(&wrong.err().unwrap(), &["has no such material", "`ice`"]);
    }
}

#[test]
fn a_level_survives_conversion_and_a_compiled_one_needs_no_file() {
    let folder = Folder::with(&[("ball.toml", BALL), ("art/yard.obj", OBJ), ("out/keep", "")]);
    folder.sinew(0, "convert ball.toml --level art/yard.obj --level art/yard.obj -o out/a.toml");
    assert_has(&folder.text("out/a.toml"), &["file = \"../art/yard.obj\"", "name = \"level_2\""]);
    folder.sinew(0, "convert out/a.toml -o a.rig");
    assert_has(&folder.sinew(0, "info a.rig").out, &["shapes    mesh 2, sphere 1; 12 triangles"]);
    std::fs::remove_dir_all(folder.path("art")).unwrap();
    assert_has(&folder.sinew(2, "run out/a.toml").err, &["out/a.toml:", "yard.obj, which is missing"]);
    let moved = load(folder.path("a.rig"), &set(&["bodies.*.position.y=4"])).unwrap();
    assert_eq!(heights(&moved, PLACES), HEIGHTS.map(|height| Some(height? + 4.0)));
    folder.sinew(0, "convert a.rig -o b.toml");
    folder.sinew(0, "convert b.toml -o b.rig");
    assert!(folder.read("a.rig") == folder.read("b.rig"));
}

#[test]
fn no_command_writes_over_a_level() {
    let folder = Folder::with(&[("ball.toml", BALL), ("yard.obj", OBJ)]);
    folder.sinew(2, "run ball.toml --level yard.obj --csv yard.obj");
    assert_eq!(folder.text("yard.obj"), OBJ);
}

#[test]
fn faces_of_no_area_are_dropped_and_other_faults_are_named() {
    let folder = Folder::new();
    let untidy = format!("{OBJ}v 0 1 0\nv 2 1 0\nf 1 1 2\nf 2 12 11\nf 7 8 9\nf 9 8 7\n");
    assert_eq!(heights(&folder.level("a.obj", untidy, &[]).unwrap(), PLACES), HEIGHTS);
    let mut short = binary_stl(&faces());
    short.pop();
    for (name, bytes, problem) in [
        ("a.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n".into(), "area"),
        ("a.obj", "v 0 0 0\n".into(), "a.obj: it has no triangles"),
        ("a.obj", replaced(OBJ, "-4 -3", "40 -3").into(), "names a vertex"),
        ("a.obj", replaced(OBJ, "v 4 1 0", "v 4,0 1,0 0,0").into(), "a.obj:3:1: a vertex is three numbers"),
        ("a.obj", replaced(OBJ, "v 4 1 0", "v nan 1 0").into(), "not at a finite place"),
        ("a.obj", replaced(OBJ, "v 4 1 0", "v 40000 1 0").into(), "a.obj, which has a vertex 40000 m out"),
        ("a.dae", replaced(COLLADA, "4 5</p>", "4 6</p>").into(), "a.dae:13:"),
        (
            "a.dae",
            replaced(COLLADA, "<instance_geometry url=\"#shelf\"/>", "<instance_node url=\"#raised\"/>").into(),
            "nested in itself",
        ),
        ("a.stl", short, "cut short"),
        ("a.ply", OBJ.into(), "give a .gltf"),
    ] {
        assert_has(&folder.level(name, bytes, &[]).err().unwrap(), &[problem]);
    }
}

#[test]
fn the_manuals_example_comes_to_rest_on_its_ice() {
    let example =
        include_str!("../../../docs/levels.md").split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    let upright = super::solids::trough()
        .into_iter()
        .map(|face| face.into_iter().map(|[x, y, z]| [x, -z, y].map(|part| part * 1e3)).collect());
    let rig = Folder::with(&[("yard.obj", OBJ), ("trough.stl", &stl(&Vec::from_iter(upright)))])
        .load("yard.toml", example)
        .unwrap();
    assert_at(body(&run(&rig, 120), "trough").pose.position, [1.0; 3], 5e-3);
}

#[test]
fn a_rigs_own_ground_covers_no_part_of_a_level_that_it_stands_on() {
    let folder = Folder::new();
    let rig = folder.file("ball.toml", format!("ground_height = 1.5\n{BALL}"));
    let floors = |settings: &[&str]| {
        let loaded = load(&rig, &set(settings).with_level(folder.file("a.obj", OBJ))).unwrap();
        heights(&loaded, [PLACES[0], PLACES[2], PLACES[3]]).map(Option::unwrap)
    };
    assert_eq!(floors(&[]), [1.0, 1.0, 2.0]);
    assert_eq!(floors(&["bodies.level.position.y=-10"]), [-9.0, -9.0, -8.0]);
    // The ball is over the gap, or under the level, or the ground is asked for.
    for setting in ["bodies.ball.position=[3, 3, 3]", "bodies.ball.position=[5.5, 1.8, 0.2]", "ground_height=1.5"] {
        assert_eq!(floors(&[setting]), [1.5, 1.5, 2.0], "{setting}");
    }
}

#[test]
fn a_skinned_or_morphed_mesh_of_collada_is_in_its_level() {
    let controllers = "<library_controllers><controller id='morphed'><morph source='#floor'/></controller>\
        <controller id='skinned'><skin source='#morphed'><bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 150 0 0 0 1</bind_shape_matrix>\
        </skin></controller><controller id='ring'><skin source='#ring'/></controller></library_controllers><scene>";
    let level = |id: &str| {
        let text =
            replaced(COLLADA, "<instance_geometry url=\"#floor\"/>", &format!("<instance_controller url='#{id}'/>"));
        Folder::new().level("a.dae", replaced(&text, "<scene>", controllers), &[])
    };
    assert_eq!(heights(&level("morphed").unwrap(), PLACES), HEIGHTS);
    assert_eq!(heights(&level("skinned").unwrap(), PLACES), [Some(1.5), Some(1.5), None, Some(2.0)]);
    assert_has(&level("ring").err().unwrap(), &["nested in itself"]);
}

#[test]
fn a_fitted_ragdoll_gets_no_ground_over_its_level_and_pose_takes_both_kinds_of_level() {
    let folder = Folder::new();
    folder.write("yard.obj", OBJ).sinew(0, "ragdoll arm.gltf --level yard.obj -o doll.toml");
    let text = folder.text("doll.toml");
    assert!(text.contains("file = \"yard.obj\"") && !text.contains("ground_height"), "{text}");
    assert_eq!(heights(&load(folder.path("doll.toml"), &set(&[])).unwrap(), PLACES), HEIGHTS);
    folder.sinew(0, "pose arm.gltf --level 0 --level yard.obj");
}

/// With these points, this list of faces, and these further children of its scene.
fn collada(points: &str, list: [&str; 2], nodes: &str) -> String {
    let [tag, faces] = list;
    format!(
        "<COLLADA><library_geometries><geometry id='g'><mesh><source id='p'><float_array>{points}</float_array></source>\
         <vertices id='v'><input semantic='POSITION' source='#p'/></vertices>\
         <{tag}><input semantic='VERTEX' source='#v'/>{faces}</{tag}></mesh></geometry></library_geometries>\
         <library_visual_scenes><visual_scene><instance_geometry url='#g'/>{nodes}</visual_scene></library_visual_scenes></COLLADA>"
    )
}

#[test]
fn a_face_keeps_its_holes() {
    let square =
        |x: i32, half: i32| format!("{0} 0 -{half} {1} 0 -{half} {1} 0 {half} {0} 0 {half} ", x - half, x + half);
    let points = [square(0, 5), square(-2, 1), square(2, 1), square(9, 1)].concat();
    let faces = "<ph><p>0 1 2 3</p><h>4 5 6 7</h><h/><h>11 10 9 8</h></ph><p>12 13 14 15</p>";
    let rig = Folder::new().level("a.dae", collada(&points, ["polygons", faces], ""), &[]).unwrap();
    let places = [-4.0, -2.0, 0.0, 2.0, 4.0, 9.0].map(|x| [x, 0.3]);
    assert_eq!(heights(&rig, places), [Some(0.0), None, Some(0.0), None, Some(0.0), Some(0.0)]);
}

#[test]
fn no_text_of_a_collada_file_is_read_again_without_end() {
    let (folder, points) = (Folder::new(), "0 0 0 1 0 0 0 0 1");
    // The counts are for all of the list.
    let faces = format!("<vcount>{}3</vcount>{}<p>0 1 2</p>", "0 ".repeat(20_000), "<p/>".repeat(20_000));
    let rig = folder.level("a.dae", collada(points, ["polylist", &faces], ""), &[]).unwrap();
    assert_eq!(heights(&rig, [[0.2, 0.2]]), [Some(0.0)]);

    let (padding, uses) = (" ".repeat(50_000), "<instance_node url='#n'/>".repeat(1000));
    for child in [format!("<translate>0 0 0{padding}</translate>"), format!("<instance_geometry url='#g{padding}'/>")] {
        let text = collada(points, ["triangles", "<p>0 1 2</p>"], &format!("<node id='n'>{child}</node>{uses}"));
        assert_has(&folder.level("a.dae", text, &[]).err().unwrap(), &["expands to far more"]);
    }
}

#[test]
fn a_body_that_starts_inside_scenery_is_named_with_the_way_out() {
    let folder = Folder::with(&[("ball.toml", BALL), ("yard.obj", OBJ)]);
    // The ball's radius is 0.25 m, and the ice is 1 m up.
    let line = |command: &str, y: f64| format!("{command} ball.toml --level yard.obj --set bodies.ball.position.y={y}");
    let parts = ["body \"ball\": it starts 100 mm inside \"level\"", "--set 'bodies.level.position="];
    for command in ["run --seconds 0", "view --seconds 0.1"] {
        assert_has(&folder.sinew(0, &line(command, 1.15)).err, &parts);
    }
    assert_has(&folder.sinew(1, &line("check --strict", 0.85)).out, &[parts[0], parts[1], "starts-inside"]);
    for (y, more) in [
        (1.248, ""),
        (1.15, "--set bodies.level.position=[0,-1,0]"),
        (1.15, "--set bodies.ball.shape.collides_with=[1]"),
        (1.15, "--set bodies.level.shape.sensor=true"),
    ] {
        assert_eq!(folder.sinew(0, &format!("{} {more}", line("run --seconds 0", y))).err, "", "{more}");
    }
    assert_has(&folder.sinew(0, "run ball.toml --seconds 0 --ground=2.8").err, &["50 mm inside the ground"]);
}

#[test]
fn a_bare_file_of_triangles_is_a_level_whose_size_and_materials_show() {
    let folder = Folder::with(&[("a.obj", OBJ), ("a.dae", COLLADA), ("a.STL", &stl(&faces()))]);
    let lines = [
        "level: 6 triangles, 6 by 1 by 4 m, from [0.0, 1.0, 0.0] to [6.0, 2.0, 4.0]",
        "materials 1 \"ice\", 2 \"wood\"",
    ];
    assert_has(&folder.sinew(0, "info a.obj").out, &lines);
    let options = "--set bodies.level.shape.mesh.unit=cm --set bodies.level.position=[1,0,0]";
    let info: serde_json::Value =
        serde_json::from_str(&folder.sinew(0, &format!("info a.STL --json {options}")).out).unwrap();
    assert_eq!(info["level_list"][0]["max"], serde_json::json!([1.06, 0.02, 0.04]));
    for file in ["a.obj", "a.dae", "a.STL"] {
        assert_has(&folder.sinew(0, &format!("check {file}")).out, &["0 faults, 0 warnings"]);
        assert_has(&folder.sinew(0, &format!("view {file}")).out, &["a.html"]);
    }
    folder.sinew(2, "run a.obj --csv a.obj");
    assert_has(&folder.sinew(2, "info b.obj").err, &["b.obj: there is no such file"]);
}

#[test]
fn a_new_material_is_that_of_every_triangle_and_a_world_keeps_its_markers_bare() {
    let floor = "usemtl stone\nv -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\n";
    let slide = "bodies = [{ name = 'crate', mass = 1, position = [0, 0.1, 0], linear_velocity = [3, 0, 0], shape.box.size = [0.2, 0.2, 0.2] }]";
    let world = "kinds = [{ name = 'toy', file = 'slide.toml', capacity = 1 }]\nbodies = [{ name = 'start', kinematic = true }]";
    let folder = Folder::with(&[("floor.obj", floor), ("slide.toml", slide), ("world.toml", world)]);
    let mut options = LoadOptions::default().with_set(["changeable=true"]);
    options.levels.push(folder.path("floor.obj"));
    let image = load(folder.path("slide.toml"), &options).unwrap().image;
    let mut simulation = sinew_core::Simulation::new(image.rig());
    let [thing, level] = ["crate", "level"].map(|name| image.rig().find_body(name).unwrap());
    simulation.step(&[sinew_core::Command::Material(level, sinew_core::Fx::ZERO, sinew_core::Fx::ZERO)]);
    (0..120).for_each(|_| simulation.step(&[]));
    // v²/2μg, for the mean of 0 and 0.6.
    let slid: f64 = simulation.body(thing).unwrap().center_of_mass.x.to_num();
    assert!((slid - 9.0 / (0.6 * 9.81)).abs() < 0.02, "{slid}");

    assert_eq!(load(folder.path("world.toml"), &options).unwrap().image.rig().shapes().count(), 1);
}

#[test]
fn a_face_of_an_obj_may_lack_the_uvs_and_normals_of_its_neighbours_but_no_vertex() {
    let (folder, corners) = (Folder::new(), "v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\nvt 0 0\nvn 0 1 0\n");
    let plain = folder.load("a.obj", format!("{corners}f 1 2 3\nf 1 3 4\n")).unwrap();
    for faces in ["f 1/1/1 2/1/1 3/1/1\nf 1 3 4\n", "f 1 2 3\nf -4//1 -2//1 \\\n-1//1\n"] {
        let mixed = folder.load("a.obj", format!("{corners}{faces}")).unwrap();
        assert_eq!(mixed.image.rig().hash(), plain.image.rig().hash(), "{faces}");
    }
    for face in ["f 1 2 5", "f 0 1 2", "f -5 1 2", "f 1 2 \\\n9"] {
        assert_has(&folder.load("a.obj", format!("{corners}{face}\n")).err().unwrap(), &["names a vertex"]);
    }
}
