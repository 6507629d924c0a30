//! What a tool or an export must not lose beside the places of vertices: winding, normals, colours, materials and cycles.

use glam::DVec3;
use serde_json::{Value, json};
use sinew_model::{Attribute, BlendShape, Model, Morph, Notes, Offset, ShapeTarget};

use crate::export::chunks;
use crate::rod::{Rod, ramps};
use crate::{Folder, assert_at, assert_has, gltf_with};

impl Folder {
    fn write_model(&self, name: &str, model: &Model) {
        self.write(name, sinew_formats::gltf::glb(model, &mut Notes::default()).unwrap());
    }

    /// A square of 12 by 12 cells at heights that `height` gives, in which each face has vertices and a normal of its own.
    fn with_facets(height: fn(f64, f64) -> f64) -> (Self, Model) {
        let cells = (0..144).flat_map(|cell| {
            let at = |[x, z]: [i32; 2]| [cell % 12 + x, cell / 12 + z].map(f64::from);
            [[[0, 0], [0, 1], [1, 1]], [[0, 0], [1, 1], [1, 0]]].map(|face| face.map(at))
        });
        let faces = cells.map(|face| {
            let [a, b, c] = face.map(|[x, z]| DVec3::new(x, height(x, z), z));
            [a, b, c].map(|at| (at, (b - a).cross(c - a).normalize(), glam::DVec2::ZERO))
        });
        let folder = Self::with(&[("facets.obj", &crate::detail::obj(faces))]);
        folder.sinew(0, "convert facets.obj -o facets.glb");
        let model = folder.model("facets.glb");
        (folder, model)
    }
}

#[test]
fn an_edit_is_refused_for_one_key_of_one_clip_among_many() {
    let (folder, rod) = (Folder::new(), Rod::new(ramps));
    folder.write("rod.gltf", rod.gltf_with(|model| model["nodes"][1]["rotation"] = json!([0, 0, 0.6, 0.8])));
    let mut model = folder.model("rod.gltf");
    let (bend, right) = (model.clips.remove(0), model.find_bone("arm.r").unwrap());
    model.clips = (0..170).map(|index| sinew_model::Clip { name: format!("c{index}"), ..bend.clone() }).collect();
    let keys = [(0.2, 1.0), (0.3, 2.0), (0.4, 1.0)].map(|(time, x)| (time, glam::DVec4::new(x, 1.0, 1.0, 0.0)));
    model.clips[33].tracks.push(sinew_model::Track::linear(sinew_model::Channel::Scale(right), keys));
    folder.write_model("many.glb", &model);
    folder.assert_refuses("skeleton reparent many.glb --bone arm.l=arm.r -o out.glb", &["clip \"c33\""]);
}

#[test]
fn a_mirrored_figure_is_not_turned_inside_out() {
    /// As glTF has it drawn, where the skin is in its bind pose: above 0 if it is outward.
    fn side(folder: &Folder, file: &str) -> f64 {
        let glb = folder.read(file);
        let (document, binary) = chunks(&glb);
        let node = document["nodes"].as_array().unwrap().iter().position(|node| node["mesh"] == 0).unwrap();
        let list = &document["accessors"][document["meshes"][0]["primitives"][0]["indices"].as_u64().unwrap() as usize];
        let width = if list["componentType"] == 5123 { 2 } else { 4 };
        let indices = crate::export::view(&document, binary, list).chunks(width);
        let (indices, points) = (
            Vec::from_iter(indices.map(|bytes| usize::from(bytes[0]) + 256 * usize::from(bytes[1]))),
            folder.vertices(file),
        );
        let volume: f64 = indices.chunks(3).map(|at| points[at[0]].dot(points[at[1]].cross(points[at[2]]))).sum();
        (volume * folder.model(file).rest_matrices()[node].matrix3.determinant()).signum()
    }
    let (folder, rod) = (Folder::new(), Rod::new(ramps));
    folder.write("plain.gltf", rod.gltf().to_string()).sinew(0, "convert plain.gltf -o plain.glb");
    let mirror =
        |model: &mut Value| [0, 3].into_iter().for_each(|node| model["nodes"][node]["scale"] = json!([-1, 1, 1]));
    folder.write("mirrored.gltf", rod.gltf_with(mirror)).sinew(0, "convert mirrored.gltf -o mirrored.fbx");
    for tool in ["convert mirrored.gltf", "convert mirrored.fbx", "mesh reset-transforms mirrored.gltf"] {
        folder.sinew(0, &format!("{tool} -o out.glb"));
        assert_eq!(side(&folder, "out.glb"), side(&folder, "plain.glb"), "{tool}");
    }
}

#[test]
fn a_reduced_mesh_that_was_shaded_flat_still_is() {
    let (folder, _) = Folder::with_facets(|x, z| 2.0 * (0.7 * x).sin() * (0.5 * z).cos());
    folder.sinew(0, "mesh reduce facets.glb --triangles 80 -o out.glb");
    let mesh = &folder.model("out.glb").meshes[0];
    for face in &mesh.triangles {
        let [a, b, c] = face.map(|at| mesh.positions[at as usize]);
        assert!(face.iter().all(|&at| mesh.normals[at as usize].distance((b - a).cross(c - a).normalize()) < 1e-3));
    }
}

#[test]
fn a_reduction_keeps_lips_and_colours_apart_and_fbx_keeps_the_colours() {
    let (folder, plain) = Folder::with_facets(|_, _| 0.0);
    let mut is_far = vec![false; plain.meshes[0].positions.len()];
    for face in &plain.meshes[0].triangles {
        let depth: f64 = face.iter().map(|&at| plain.meshes[0].positions[at as usize].z / 3.0).sum();
        face.iter().for_each(|&at| is_far[at as usize] = depth > 5.0);
    }
    let [mut lips, mut painted] = [plain.clone(), plain];
    let far = (0..).zip(&is_far).filter(|vertex| *vertex.1);
    let offsets = far.map(|(vertex, _)| Offset { vertex, position: DVec3::Y * 0.01, normal: DVec3::ZERO }).collect();
    lips.meshes[0].shapes.push(BlendShape { morph: 0, targets: vec![ShapeTarget { full_weight: 1.0, offsets }] });
    lips.morphs.push(Morph { name: "open".into(), rest: 0.0 });
    let values = is_far.iter().flat_map(|&is_far| [f32::from(is_far), 0.5, 0.25, 1.0]).collect();
    painted.meshes[0].surface.attributes.push(Attribute { name: "COLOR_0".into(), width: 4, values });

    folder.write_model("lips.glb", &lips);
    folder.sinew(0, "mesh reduce lips.glb --triangles 20 -o out.glb");
    let mesh = &folder.model("out.glb").meshes[0];
    let moves = |at: u32| mesh.shapes[0].targets[0].offsets.iter().any(|offset| offset.vertex == at);
    assert!(mesh.triangles.iter().all(|face| face.iter().all(|&at| moves(at) == moves(face[0]))));

    folder.write_model("painted.glb", &painted);
    folder.sinew(0, "convert painted.glb -o painted.fbx");
    folder.sinew(0, "mesh reduce painted.fbx --triangles 20 -o out.glb");
    let mesh = &folder.model("out.glb").meshes[0];
    for face in &mesh.triangles {
        let depth: f64 = face.iter().map(|&at| mesh.positions[at as usize].z / 3.0).sum();
        let colours = face.map(|at| mesh.surface.attribute("COLOR_0").unwrap().vector(at));
        assert_eq!(colours, [DVec3::new(f64::from(depth > 5.0), 0.5, 0.25); 3]);
    }
}

#[test]
fn alpha_sides_tints_and_uvs_come_back_from_fbx() {
    for alpha in [json!({ "alphaMode": "MASK", "alphaCutoff": 0.25 }), json!({ "alphaMode": "BLEND" })] {
        let (folder, mut material) = (Folder::new(), alpha.clone());
        material["pbrMetallicRoughness"] =
            json!({ "baseColorFactor": [1.0, 0.0, 0.5, 1.0], "baseColorTexture": { "index": 0 } });
        (material["emissiveTexture"], material["emissiveFactor"]) = (json!({ "index": 0 }), json!([0.5, 0.25, 0.0]));
        (material["name"], material["doubleSided"]) = (json!("hair"), json!(true));
        folder.write("a.gltf", gltf_with(&[("/materials/0", material.clone())]));
        assert_has(&folder.sinew(0, "convert a.gltf -o a.fbx").err, &["tints its texture"]);
        let [before, after] = ["a.gltf", "a.fbx"].map(|file| folder.model(file));
        let back = after.materials.as_ref().unwrap().materials.iter().find(|own| own["name"] == "hair").unwrap();
        for key in
            ["/alphaMode", "/alphaCutoff", "/doubleSided", "/emissiveFactor", "/pbrMetallicRoughness/baseColorFactor"]
        {
            assert_eq!(back.pointer(key), material.pointer(key), "{key}");
        }
        let [wanted, got] = [before, after].map(|model| {
            let (mesh, uvs) = (&model.meshes[0], model.meshes[0].surface.attribute("TEXCOORD_0").unwrap());
            Vec::from_iter(mesh.drawn_triangles().concat().into_iter().flat_map(|at| uvs.element(at).to_vec()))
        });
        assert!(!wanted.is_empty() && wanted.iter().zip(got).all(|(wanted, got)| (wanted - got).abs() < 1e-6));
    }
}

#[test]
fn an_added_mesh_keeps_the_material_of_each_face() {
    let (folder, mut hat) = Folder::with_facets(|_, _| 0.0);
    hat.materials.get_or_insert_default().materials = vec![json!({ "name": "red" }), json!({ "name": "blue" })];
    (hat.meshes[0].surface.material, hat.meshes[0].surface.face_materials) = (Some(0), [0, 1].repeat(144));
    let mut host = folder.write("arm.gltf", crate::GLTF).model("arm.gltf");
    host.wear(&hat).unwrap();
    let names = &host.materials.as_ref().unwrap().materials;
    let worn = &host.meshes.last().unwrap().surface.face_materials;
    assert_eq!([&names[worn[0]]["name"], &names[worn[1]]["name"]], ["red", "blue"]);
}

#[test]
fn a_new_bone_gets_weights_from_a_ramp_and_can_give_them_back() {
    let folder = Folder::new();
    folder.write("rod.gltf", Rod::new(ramps).gltf().to_string());
    folder.sinew(0, "skeleton add rod.gltf --bone hand.l --parent arm.l --at 0.8,0,0 -o added.glb");
    folder.sinew(0, "weights ramp added.glb --bone hand.l --width 0.2 -o ramped.glb");
    let model = folder.model("ramped.glb");
    let (sheet, hand) = (&model.sheets()[0], model.find_bone("hand.l").unwrap());
    for (vertex, position) in sheet.positions.iter().enumerate() {
        assert!((sheet.weight(vertex, hand) - ((position.x - 0.7) / 0.2).clamp(0.0, 1.0)).abs() < 1e-3, "{position}");
    }
    folder.sinew(0, "weights give ramped.glb --from hand.l --to arm.l -o back.glb");
    let model = folder.model("back.glb");
    assert!(!model.weighted_bones().contains(&model.find_bone("hand.l").unwrap()));
    let [wanted, got] = ["rod.gltf", "back.glb"].map(|file| folder.vertices(&format!("{file} --clip bend --time 1")));
    wanted.into_iter().zip(got).for_each(|(wanted, got)| assert_at(got, wanted));
    assert_has(&folder.sinew(0, "skeleton remove rod.gltf --bone arm.l -o out.glb").err, &["clip \"bend\" moves by"]);
}

#[test]
fn a_baked_cycle_closes_with_its_springs() {
    let rig = r#"
        bones = [{ name = "top" }, { name = "tail", parent = "top" }, { name = "tip", parent = "tail", position = [0, -0.3, 0] }]
        controls = ["top"]
        nodes = [{ type = "spring", bones = ["tail", "tip"], frequency = "2 Hz" }]
        clips = [{ name = "sway", keys.top.x = [[0, 0], [0.2, 0.2], [0.6, -0.2], [0.81, 0]] }]
    "#;
    let folder = Folder::with(&[("tail.toml", rig)]);
    assert_has(&folder.sinew(0, "bake tail.toml --clip sway -o once.glb").err, &["give --loop"]);
    assert_eq!(folder.sinew(0, "bake tail.toml --clip sway --loop --error 0 -o cycle.glb").err, "");
    let [first, last] = [0, 9].map(|time| folder.joint(&format!("cycle.glb --clip 0 --time {time}"), "tip"));
    assert!(first.distance(last) < 1e-4 && first.x.abs() > 0.01, "{first} and {last}");
}

#[test]
#[ignore = "needs the samples beside the corpus"]
fn a_root_on_the_floor_gets_no_weight() {
    let (folder, file) = (Folder::new(), crate::corpus("../samples/models/Adventurer.glb"));
    assert_has(
        &folder.sinew(0, &format!("skeleton rename {} --to unreal -o a.glb", file.display())).err,
        &["lies on the floor", "weights normalise"],
    );
    folder.sinew(0, &format!("weights normalise {} -o a.glb", file.display()));
    let model = folder.model("a.glb");
    assert!(!model.weighted_bones().contains(&model.find_bone("Root").unwrap()));
}

#[test]
fn an_obj_keeps_the_materials_of_its_library() {
    let obj = "mtllib my hat.mtl\nv 0 0 0\nv 0 0 1\nv 1 0 0\nusemtl felt\nf 1 2 3\n";
    let folder = Folder::with(&[("hat.obj", obj)]);
    assert_has(&folder.sinew(0, "convert hat.obj -o hat.glb").err, &["my hat.mtl is missing"]);
    folder
        .write("my hat.mtl", "newmtl felt\r\nKd 0.5 0.25 0\r\nmap_Ke glow.png\r\n")
        .write("glow.png", b"\x89PNG\r\n\x1a\n");
    folder.sinew(0, "convert hat.obj -o hat.glb");
    let document = chunks(&folder.read("hat.glb")).0;
    let felt = &document["materials"][document["meshes"][0]["primitives"][0]["material"].as_u64().unwrap() as usize];
    assert_eq!(felt["pbrMetallicRoughness"]["baseColorFactor"], json!([0.5, 0.25, 0.0, 1.0]));
    assert_eq!([&felt["emissiveTexture"]["index"], &document["images"][0]["name"]], [&json!(0), &json!("glow.png")]);
}

#[test]
fn a_table_of_weights_is_refused_by_a_copy_that_is_split_at_its_seams() {
    let (folder, mut rod) = (Folder::new(), Rod::new(ramps));
    folder.write("rod.gltf", rod.gltf().to_string()).sinew(0, "weights export rod.gltf -o rod.csv");
    rod.points.insert(1, rod.points[0]);
    rod.weights.insert(1, rod.weights[0]);
    rod.triangles.iter_mut().flatten().for_each(|vertex| *vertex += 1);
    folder.write("split.gltf", rod.gltf().to_string());
    folder.assert_refuses("weights import split.gltf --table rod.csv -o out.glb", &["seams split"]);
}

#[test]
fn exported_levels_of_detail_count_only_their_finest_against_a_budget() {
    let (folder, _) = Folder::with_facets(|x, z| (x * z).sin());
    folder.sinew(0, "mesh reduce facets.glb --triangles 100,50 -o levels.toml");
    folder.sinew(0, "convert levels.toml -o levels.fbx");
    assert_has(&folder.sinew(1, "check levels.fbx --triangles 287").out, &["288 triangles"]);
}
