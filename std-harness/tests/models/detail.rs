//! Subdivision, levels of detail and normal maps. `.ci/pipeline normals` compares the maps with Blender's.

use std::collections::HashMap;
use std::fmt::Write;

use glam::{DVec2, DVec3};
use serde_json::{Value, json};
use sinew_harness::{LoadOptions, load};
use sinew_model::{ImageSource, Mesh, Model};

use crate::rod::{Rod, ramps};
use crate::{Folder, assert_at, assert_has};

impl Folder {
    pub fn model(&self, file: &str) -> Model {
        let loaded = load(self.path(file).to_str().unwrap(), &LoadOptions::default()).unwrap();
        loaded.imported_model().unwrap().clone()
    }
}

/// Each corner of each face, with its normal and its UVs.
pub fn obj(faces: impl IntoIterator<Item = [(DVec3, DVec3, DVec2); 3]>) -> String {
    let mut text = String::new();
    for face in faces {
        for (at, normal, uv) in face {
            let [at, normal] = [at, normal].map(|v| format!("{} {} {}", v.x, v.y, v.z));
            writeln!(text, "v {at}\nvn {normal}\nvt {} {}", uv.x, uv.y).unwrap();
        }
        text += "f -3/-3/-3 -2/-2/-2 -1/-1/-1\n";
    }
    text
}

/// With corners 1 m out along the axes. Every edge is a seam, and its faces meet at 70.5°.
fn octahedron(is_smooth: bool) -> String {
    obj((0..8).map(|face| {
        let signs = DVec3::from([1, 2, 4].map(|bit| if face & bit == 0 { 1.0 } else { -1.0 }));
        let axes = if signs.element_product() > 0.0 { [0, 1, 2] } else { [0, 2, 1] };
        axes.map(|axis| {
            let at = DVec3::AXES[axis] * signs;
            (at, if is_smooth { at } else { signs.normalize() }, DVec2::new(f64::from(face), axis as f64))
        })
    }))
}

#[track_caller]
fn assert_closed(mesh: &Mesh) {
    let (mut sides, key) = (HashMap::new(), |vertex: u32| (mesh.positions[vertex as usize] + 0.0).to_string());
    for [from, to] in mesh.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]) {
        *sides.entry([key(from), key(to)]).or_insert(0) += 1;
    }
    assert!(sides.keys().all(|[from, to]| sides.get(&[to.clone(), from.clone()]) == Some(&1)));
}

#[test]
fn an_octahedron_is_rounded_by_loops_rules_and_stays_closed_at_its_seams() {
    let folder = Folder::with(&[("smooth.obj", &octahedron(true))]);
    assert_has(&folder.sinew(0, "mesh subdivide smooth.obj -o out.glb").out, &["8 to 32", "484.4 mm"]);
    let mesh = &folder.model("out.glb").meshes[0];
    for (&at, &normal) in mesh.positions.iter().zip(&mesh.normals) {
        // With four neighbours β is 31/256. The two points across an edge cancel.
        let is_old = at.abs().element_sum() == at.abs().max_element();
        assert_at(at, at.map(|x| if x == 0.0 { 0.0 } else { x.signum() }) * if is_old { 33.0 / 64.0 } else { 0.375 });
        assert_at(normal, at.normalize());
    }
    // Each face has a U of its own.
    let uvs = mesh.surface.attribute("TEXCOORD_0").unwrap();
    assert!(mesh.triangles.iter().all(|face| face.iter().all(|&at| uvs.element(at)[0] == uvs.element(face[0])[0])));
    folder.sinew(0, "mesh subdivide smooth.obj --steps 3 -o out.glb");
    assert_closed(&folder.model("out.glb").meshes[0]);
    folder.assert_refuses("mesh subdivide out.glb --steps 8 -o more.glb", &["vertices", "fewer --steps"]);
    folder.assert_refuses("mesh subdivide out.glb --steps 0 -o more.glb", &["out of range"]);
}

#[test]
fn a_hard_edge_stays_sharp_if_it_bends_enough() {
    let folder = Folder::with(&[("hard.obj", &octahedron(false)), ("smooth.obj", &octahedron(true))]);
    for (line, is_kept) in [("hard.obj", true), ("hard.obj --crease 75", false), ("smooth.obj --flat", true)] {
        folder.sinew(0, &format!("mesh subdivide {line} --steps 2 -o out.glb"));
        let mesh = &folder.model("out.glb").meshes[0];
        assert_closed(mesh);
        assert_eq!(mesh.positions.iter().all(|at| (at.abs().element_sum() - 1.0).abs() < 1e-6), is_kept, "{line}");
        if line == "hard.obj" {
            mesh.normals.iter().for_each(|normal| assert_at(normal.abs(), DVec3::ONE.normalize()));
        }
    }
}

#[test]
fn subdivision_carries_weights_and_blend_shapes() {
    // The shape's offsets are the positions, so in full it doubles the rod.
    let (folder, rod) = (Folder::new(), Rod::new(ramps));
    folder.write(
        "rod.gltf",
        rod.gltf_with(|model| model["meshes"][0]["primitives"][0]["targets"] = json!([{ "POSITION": 0 }])),
    );
    for option in ["--flat", ""] {
        folder.sinew(0, &format!("mesh subdivide rod.gltf --steps 2 {option} -o out.glb"));
        let mesh = &folder.model("out.glb").meshes[0];
        assert_eq!((mesh.triangles.len(), mesh.shapes[0].targets[0].offsets.len()), (16 * 640, mesh.positions.len()));
        for (offset, &at) in mesh.shapes[0].targets[0].offsets.iter().zip(&mesh.positions) {
            let mut weights = DVec3::ZERO;
            mesh.skin.as_ref().unwrap().influences[offset.vertex as usize]
                .iter()
                .for_each(|own| weights[own.binding] = own.weight);
            assert_at(weights, ramps(at.x));
            assert_at(offset.position, at);
        }
        // Its open ends stay, so that they would still meet another mesh.
        rod.points[..8].iter().zip(&mesh.positions).for_each(|(&old, &new)| assert_at(new, old));
    }
}

#[test]
fn specks_go_before_the_shape_does() {
    // Every edge of a speck is a seam, so no neat step shrinks one, and they have more faces than are allowed.
    let faces = (0..10).flat_map(|speck| [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]].map(|face| (speck, face)));
    let specks = obj(faces.zip(0..).map(|((speck, face), u)| {
        let place = DVec3::new(0.05 * f64::from(speck) + 0.2, 0.5, 0.001);
        let corners = [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z].map(|corner| place + 1e-3 * corner);
        face.map(|corner| (corners[corner], DVec3::Z, DVec2::new(f64::from(u), corner as f64)))
    }));
    let folder = Folder::with(&[("plate.obj", &(plate(4, |at| (0.0, DVec3::Z, at)) + &specks))]);
    assert_has(&folder.sinew(0, "mesh reduce plate.obj --triangles 12 -o out.glb").err, &["small parts went"]);
    let left = folder.vertices("out.glb");
    for corner in [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::X + DVec3::Y] {
        assert!(left.iter().any(|at| at.distance(corner) < 1e-6), "{corner}");
    }
}

#[test]
fn the_engine_plays_each_level_that_a_reduction_writes() {
    let folder = Folder::new();
    folder.sinew(0, "mesh subdivide arm.gltf --steps 3 -o fine.glb");
    let report = folder.sinew(0, "mesh reduce fine.glb --triangles 100,20 -o arm.toml").out;
    assert_has(&report, &["level 1: triangles: 320 to", "level 2", "arm_levels.glb"]);
    folder.sinew(0, "convert arm.toml -o arm.rig");
    assert_eq!(folder.info("arm.rig")["morphs"], folder.info("fine.glb")["morphs"]);
    for moment in ["", "--clip bend --time 0.6", "--clip flex --time 0.25"] {
        let whole = folder.vertices(&format!("fine.glb {moment}"));
        assert_eq!(folder.vertices(&format!("arm.rig {moment}")), whole);
        for (level, counts) in [(1, 99..=100), (2, 19..=20), (3, 19..=20)] {
            let obj = folder.sinew(0, &format!("pose arm.rig {moment} --level {level} --obj -")).out;
            assert!(counts.contains(&obj.matches("\nf ").count()), "{obj}");
            // The vertices that stay are skinned and shaped as before.
            assert!(crate::meshes(&obj).concat().iter().all(|at| whole.iter().any(|old| old.distance(*at) < 1e-5)));
        }
    }
    folder.assert_refuses("mesh reduce fine.glb --triangles 20,100 -o bad.toml", &["high to low"]);
    folder.assert_refuses("mesh reduce fine.glb --triangles 5,000 -o bad.glb", &[".toml", "no commas"]);
    folder.assert_refuses("mesh reduce arm.toml --triangles 10 -o bad.toml", &["sleeve_LOD1", "already"]);
    folder.assert_refuses("mesh reduce arm_levels.glb --triangles 10 -o arm.toml", &["arm_levels.glb", "is the input"]);
}

/// The square from (0, 0) to (1, 1) in X and Y, of `cells` by `cells`. `corner` gives its height, normal and UVs.
fn plate(cells: u32, corner: impl Fn(DVec2) -> (f64, DVec3, DVec2)) -> String {
    let halves = [[(0, 0), (1, 0), (1, 1)], [(0, 0), (1, 1), (0, 1)]];
    obj((0..cells * cells).flat_map(|cell| halves.map(|half| (cell, half))).map(|(cell, half)| {
        half.map(|(right, up)| {
            let at = DVec2::new((cell % cells + right).into(), (cell / cells + up).into()) / f64::from(cells);
            let (height, normal, uv) = corner(at);
            (at.extend(height), normal, uv)
        })
    }))
}

/// The height of a saddle over the square, and its normal.
fn saddle(at: DVec2) -> (f64, DVec3) {
    let DVec2 { x, y } = at - 0.5;
    (0.4 * x * x - 0.2 * y * y, DVec3::new(-0.8 * x, 0.4 * y, 1.0).normalize())
}

/// The texels of a square PNG file, as vectors, from its top row.
fn texels(file: &[u8]) -> Vec<DVec3> {
    let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    bytes.as_chunks::<3>().0.iter().map(|colour| DVec3::from(colour.map(f64::from)) / 127.5 - 1.0).collect()
}

fn with_saddle() -> Folder {
    Folder::with(&[("high.obj", &plate(16, |at| (saddle(at).0, saddle(at).1, at)))])
}

const BAKE: &str = "mesh bake-normals low.obj --high high.obj --size 32 --within 0.2";

#[test]
fn a_map_holds_the_high_normals_along_u_and_v_however_those_lie() {
    let folder = with_saddle();
    // Each is its own inverse: plain, mirrored, and with U and V exchanged.
    for axes in [[DVec2::X, DVec2::Y], [DVec2::NEG_X, DVec2::Y], [DVec2::Y, DVec2::X]] {
        let turn = |at: DVec2| DVec2::from(axes.map(|axis| axis.dot(at)));
        folder.write("low.obj", plate(1, |at| (0.0, DVec3::Z, turn(at - 0.5) / 2.0 + 0.5)));
        assert_eq!(folder.sinew(0, &format!("{BAKE} --padding 3 -o map.png")).err, "");
        for (index, got) in texels(&folder.read("map.png")).into_iter().enumerate() {
            let uv = DVec2::new((index % 32) as f64 + 0.5, 31.5 - (index / 32) as f64) / 32.0;
            let edge = uv.clamp(DVec2::splat(8.5 / 32.0), DVec2::splat(23.5 / 32.0));
            let normal = saddle(turn(edge - 0.5) * 2.0 + 0.5).1;
            let wanted = turn(normal.truncate()).extend(normal.z);
            let (wanted, degrees) = match (32.0 * (uv - edge).abs().max_element()).round() as u32 {
                0 => (wanted, 0.5),
                1..=3 => (wanted, 4.0),
                _ => (DVec3::Z, 0.5),
            };
            assert!(got.angle_between(wanted).to_degrees() < degrees, "{axes:?} at {uv}: {got} is not {wanted}");
        }
    }
    folder.sinew(0, &format!("{BAKE} --padding 3 --green-down -o down.png"));
    for (up, down) in texels(&folder.read("map.png")).into_iter().zip(texels(&folder.read("down.png"))) {
        assert_at(down, up.with_y(-up.y));
    }
}

#[test]
fn the_written_model_uses_its_map_and_has_its_tangents() {
    let folder = with_saddle();
    folder.write("low.obj", plate(2, |at| (0.0, DVec3::Z, at.with_x(1.0 - at.x))));
    folder.sinew(0, &format!("{BAKE} -o map.png"));
    folder.sinew(0, &format!("{BAKE} -o out.glb"));
    let Model { meshes, materials, .. } = folder.model("out.glb");
    let (all, index) = (materials.unwrap(), |value: &Value| value.as_u64().unwrap() as usize);
    let texture = index(&all.materials[meshes[0].surface.material.unwrap()]["normalTexture"]["index"]);
    let image = &all.images[index(&all.textures[texture]["source"])].source;
    assert!(matches!(image, ImageSource::Bytes(bytes) if *bytes == folder.read("map.png")));
    let tangents = &meshes[0].surface.attribute("TANGENT").unwrap().values;
    assert_eq!(*tangents, [-1.0, 0.0, 0.0, -1.0].repeat(meshes[0].positions.len()));
}

#[test]
fn a_detail_over_the_surface_is_baked_and_another_limb_is_not() {
    let (folder, tilted) = (with_saddle(), DVec3::new(0.6, 0.0, 0.8));
    let level = |height: f64, normal: DVec3| plate(1, move |at| (height, normal, at));
    let underside = level(0.05, DVec3::NEG_Z).replace("-2/-2/-2 -1/-1/-1", "-1/-1/-1 -2/-2/-2");
    folder.write("low.obj", level(0.0, DVec3::Z));
    for (between, wanted) in [("", tilted), (&underside, DVec3::Z)] {
        folder.write("high.obj", level(0.01, DVec3::Z) + between + &level(0.1, tilted));
        folder.sinew(0, &format!("{BAKE} -o map.png"));
        assert!(texels(&folder.read("map.png")).iter().all(|got| got.distance(wanted) < 0.01));
    }
}

#[test]
fn a_pair_that_cannot_be_baked_is_refused() {
    let folder = with_saddle();
    for (height, scale, cause) in [(1.0, 1.0, "--within"), (0.0, 0.0, "unwrap"), (0.0, 9.0, "many times over")] {
        folder.write("low.obj", plate(1, |at| (height, DVec3::Z, at * scale)));
        folder.assert_refuses(&format!("{BAKE} -o map.png"), &["low.obj", cause]);
    }
    folder.write("low.obj", plate(2, |at| (0.0, DVec3::Z, (at - 0.5).abs())));
    folder.assert_refuses(&format!("{BAKE} --green-down -o out.glb"), &["--green-down"]);
    folder.assert_refuses(&format!("{BAKE} -o map.jpg"), &[".png"]);
    assert_eq!(folder.names(), ["high.obj", "low.obj"]);
    assert_has(&folder.sinew(0, &format!("{BAKE} -o map.png")).err, &["overlap in their UVs"]);
}
