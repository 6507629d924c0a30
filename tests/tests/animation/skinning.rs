//! Skeletons and meshes.

use crate::support::*;
use sinew_core::*;

const SKIN: SkinId = SkinId::new(0);
const MESH: MeshId = MeshId::new(0);

/// Each vertex's position and unit normal.
fn posed(figure: &mut Figure) -> Vec<(V, V)> {
    let mesh = figure.mesh(MESH).unwrap();
    mesh.vertices().map(|vertex| (vector(mesh.position(&vertex)), vector(mesh.normal(&vertex)))).collect()
}

fn skinned(bones: &[BoneDef], slots: &[(BoneId, Affine)], mesh: MeshDef) -> RigImage {
    let (skins, meshes, mut model) = ([SkinDef::new(slots)], [mesh], ModelDef::new(bones));
    let controls: Vec<_> = (0..bones.len().min(4) as u32).map(|index| ControlDef::new(bone(index))).collect();
    (model.skins, model.meshes, model.controls) = (&skins, &meshes, &controls);
    compile(model)
}

fn random_bones(random: &mut Random, count: u32, stretch: f64) -> Vec<BoneDef<'static>> {
    let mut next = |index: u32| {
        let parent = index.checked_sub(1 + random.below(3) as u32).map(bone);
        let scale = [0; 3].map(|_| {
            random.spread(1.0 / stretch, stretch) * if stretch > 1.0 && random.chance(0.1) { -1.0 } else { 1.0 }
        });
        BoneDef::new("", parent, Transform::new(v(random.vector(0.15)), q(random.rotation()), v(scale)))
    };
    (0..count).map(&mut next).collect()
}

fn random_influences(random: &mut Random, vertices: usize, each: usize, slots: usize) -> Vec<Influence> {
    (0..vertices * each).map(|_| Influence::new(random.below(slots) as u32, f(random.between(0.01, 3.0)))).collect()
}

#[test]
fn two_thousand_bones_with_uneven_and_negative_scales_are_where_f64_puts_them() {
    let bones = random_bones(&mut Random(1), 2000, 1.01);
    let image = compile(ModelDef::new(&bones));
    let (figure, simulation) = (Figure::new(image.rig().model().unwrap()), Simulation::new(image.rig()));
    for index in (0..2000).step_by(37) {
        let point = [0.1, -0.2, 0.3];
        assert_at(
            vector(figure.bones_in_model_space()[index].transform(v(point))),
            through(&bones, index, point),
            5e-6,
        );
        assert_at(simulation.at(index as u32), through(&bones, index, [0.0; 3]), 5e-6);
    }
}

#[test]
fn the_bind_pose_returns_a_two_metre_mesh_within_ten_microns() {
    let random = &mut Random(2);
    let bones = random_bones(random, 60, 1.0);
    let rest = compile(ModelDef::new(&bones));
    let figure = Figure::new(rest.rig().model().unwrap());
    let slots: Vec<_> =
        (0..).zip(figure.bones_in_model_space()).map(|(index, matrix)| (bone(index), matrix.inverse())).collect();
    let positions: Vec<_> = (0..2000).map(|_| v(add(random.vector(1.0), Y))).collect();
    let normals: Vec<_> = (0..2000).map(|_| v(unit(random.vector(1.0)))).collect();
    let (influences, shares) = (random_influences(random, 2000, 8, 60), vec![f(0.3); 2000]);
    for skinning in [Skinning::Linear, Skinning::DualQuaternion, Skinning::Blended(&shares)] {
        let mut mesh = MeshDef::new("", &positions).with_skin(SKIN, &influences);
        (mesh.normals, mesh.skinning) = (&normals, skinning);
        let image = skinned(&bones, &slots, mesh);
        for (index, (position, normal)) in posed(&mut Figure::new(image.rig().model().unwrap())).into_iter().enumerate()
        {
            assert_at(position, vector(positions[index]), 1e-6);
            assert_at(normal, vector(normals[index]), 1e-5);
        }
    }
}

#[test]
fn linear_skinning_agrees_with_f64_and_normals_stay_square_to_the_surface() {
    let random = &mut Random(3);
    let bones = random_bones(random, 12, 1.4);
    let slots: Vec<_> = (0..12).map(|index| (bone(index), Affine::IDENTITY)).collect();
    let (positions, normals) = ((0..300).map(|_| v(random.vector(1.0))).collect::<Vec<_>>(), vec![Vec3::Z; 300]);
    for each in 1..=8 {
        let influences = random_influences(random, 300, each, 12);
        let mut mesh = MeshDef::new("", &positions).with_skin(SKIN, &influences);
        mesh.normals = &normals;
        let image = skinned(&bones, &slots, mesh);
        let model = image.rig().model().unwrap();
        let mut figure = Figure::new(model);
        let posed_mesh = figure.mesh(MESH).unwrap();
        let (mut fast, mut portable) = (vec![Vertex::default(); 300], vec![Vertex::default(); 300]);
        assert_eq!(posed_mesh.skin(0, &mut fast), posed_mesh.skin_portable(0, &mut portable));
        let [low, high] = posed_mesh.bounds().unwrap().map(vector);
        let results = posed(&mut figure);
        for k in 0..3 {
            let along = || results.iter().map(|(position, _)| position[k]);
            assert_eq!((along().fold(f64::MAX, f64::min), along().fold(f64::MIN, f64::max)), (low[k], high[k]));
        }
        for (index, (position, normal)) in results.into_iter().enumerate() {
            let own = &influences[index * each..][..each];
            let sum: f64 = own.iter().map(|influence| influence.weight.to_num::<f64>()).sum();
            let exact = |point: V| {
                let part =
                    |x: &Influence| scale(through(&bones, x.slot as usize, point), x.weight.to_num::<f64>() / sum);
                own.iter().map(part).fold([0.0; 3], add)
            };
            let point = vector(positions[index]);
            assert_at(position, exact(point), if each == 1 { 1e-6 } else { 3e-4 });
            let across = cross(sub(exact(add(point, X)), exact(point)), sub(exact(add(point, Y)), exact(point)));
            assert!(length(cross(normal, across)) < 3e-4, "{normal:?} is not along {across:?}");
            let weights = model.mesh(MESH).unwrap().influences(index).map(|influence| influence.weight);
            assert_eq!(weights.sum::<Fx>(), Fx::ONE);
        }
    }
}

/// A ring of radius 0.1 at x = 1, half on each of two bones that lie along X.
fn ring(skinning: Skinning, scale: V) -> (RigImage, Vec<Vec3>) {
    let mut bones = skeleton(&[(-1, [0.0; 3]), (0, X)]);
    bones[0].rest.scale = v(scale);
    let slots = [(bone(0), Affine::IDENTITY), (bone(1), Affine::at(-Vec3::X))];
    let positions: Vec<_> =
        (0..8).map(|k| v(add(X, rotate(about(X, f64::from(k) * TAU / 8.0), [0.0, 0.1, 0.0])))).collect();
    let influences = [0, 1].map(|slot| Influence::new(slot, Fx::ONE)).repeat(8);
    let mut mesh = MeshDef::new("", &positions).with_skin(SKIN, &influences);
    mesh.skinning = skinning;
    (skinned(&bones, &slots, mesh), positions)
}

fn twisted(image: &RigImage, angle: f64) -> Vec<(V, V)> {
    let (mut simulation, mut figure) = (Simulation::new(image.rig()), Figure::new(image.rig().model().unwrap()));
    simulation.step(&set(1, 3, [angle, 0.0, 0.0]));
    figure.follow(&simulation);
    posed(&mut figure)
}

#[test]
fn a_half_turn_of_twist_keeps_its_girth_under_dual_quaternions_alone() {
    let shares = [f(0.25); 8];
    for (skinning, girth) in
        [(Skinning::DualQuaternion, 0.1), (Skinning::Linear, 0.0), (Skinning::Blended(&shares), 0.025)]
    {
        for ([x, y, z], _) in twisted(&ring(skinning, [1.0; 3]).0, PI) {
            assert_at([x, y.hypot(z), 0.0], [1.0, girth, 0.0], 1e-6);
        }
    }
}

#[test]
fn dual_quaternions_return_to_rest_after_whole_turns_and_keep_an_uneven_scale() {
    for stretch in [[1.0; 3], [2.0, 0.5, 3.0], [-1.0, 1.0, 2.0]] {
        let (image, positions) = ring(Skinning::DualQuaternion, stretch);
        for turns in [0.0, 1.0, 3.0, -2.0] {
            for ((position, _), rest) in twisted(&image, turns * TAU).into_iter().zip(&positions) {
                assert_at(position, [0, 1, 2].map(|k| vector(*rest)[k] * stretch[k]), 2e-6);
            }
        }
    }
    for ([x, y, z], _) in twisted(&ring(Skinning::DualQuaternion, [2.0, 0.5, 0.5]).0, 3.0) {
        assert_at([x, y.hypot(z), 0.0], [2.0, 0.05, 0.0], 2e-6);
    }
}

#[test]
fn a_blend_shape_passes_through_its_in_betweens_and_carries_on() {
    let deltas = [-1.0, 0.4, 0.1].map(|y| [VertexDelta::new(0, v([0.0, y, 0.0]), Vec3::ZERO)]);
    let mut targets = deltas.each_ref().map(|deltas| MorphTargetDef::new(MorphId::new(0), deltas));
    (targets[0].weight, targets[1].weight) = (f(-0.5), f(0.25));
    let (mut meshes, morphs, mut model) = ([MeshDef::new("", &[Vec3::X])], [MorphDef::new("")], ModelDef::new(&[]));
    meshes[0].targets = &targets;
    (model.meshes, model.morphs) = (&meshes, &morphs);
    let image = compile(model);
    let (mut simulation, mut figure) = (Simulation::new(image.rig()), Figure::new(image.rig().model().unwrap()));
    let stops =
        [(-1.0, -2.0), (-0.25, -0.5), (0.0, 0.0), (0.125, 0.2), (0.25, 0.4), (0.625, 0.25), (1.0, 0.1), (1.75, -0.2)];
    for (weight, y) in stops {
        simulation.step(&[Command::Set(Parameter::Morph(MorphId::new(0)), f(weight))]);
        figure.follow(&simulation);
        assert_at(posed(&mut figure)[0].0, [1.0, y, 0.0], 1e-6);
    }
}

#[test]
fn pruning_keeps_the_strongest_and_reports_what_it_lost() {
    let (bones, slots) = (skeleton(&[(-1, [0.0; 3])]), [(bone(0), Affine::IDENTITY); 10]);
    let influences = [3, 9, 1, 0, 5, 7, 2, 8, 4, 6].map(|slot| Influence::new(slot, f(f64::from(slot + 1))));
    let image = skinned(&bones, &slots, MeshDef::new("", &[Vec3::X]).with_skin(SKIN, &influences));
    let mesh = image.rig().model().unwrap().mesh(MESH).unwrap();
    assert_eq!(mesh.influences(0).map(|influence| influence.slot).collect::<Vec<_>>(), [9, 8, 7, 6, 5, 4, 3, 2]);
    assert_eq!(mesh.pruning().unwrap().vertices, 1);
    assert_near(mesh.pruning().unwrap().weight_max.to_num(), 3.0 / 55.0, 1e-8);
}

#[test]
fn a_level_of_detail_drops_bones_influences_and_meshes_and_leaves_the_state_alone() {
    let mut bones = skeleton(&[(-1, [0.0; 3]), (0, X)]);
    bones[1].level_max = Some(0);
    let slots = [(bone(0), Affine::IDENTITY), (bone(1), Affine::at(-Vec3::X))];
    let (fine, coarse, weights) = ([Vec3::X], [Vec3::Z], [Influence::new(0, f(0.25)), Influence::new(1, f(0.75))]);
    let mut meshes = [&fine, &coarse].map(|positions| MeshDef::new("", positions).with_skin(SKIN, &weights));
    meshes[1].replaces = Some(MESH);
    let (skins, controls, mut model) = ([SkinDef::new(&slots)], [ControlDef::new(bone(1))], ModelDef::new(&bones));
    (model.skins, model.meshes, model.controls, model.hash_vertices) = (&skins, &meshes, &controls, true);
    let image = compile(model);
    let (mut simulation, mut figure) = (Simulation::new(image.rig()), Figure::new(image.rig().model().unwrap()));
    simulation.step(&set(0, 0, Y));
    figure.follow(&simulation);
    let hash = figure.vertex_hash();
    assert!(simulation.state().windows(2).any(|words| words == [hash as u32, (hash >> 32) as u32]));
    for (detail, want) in
        [(Detail::FULL, [1.0, 0.75, 0.0]), (Detail::new(0, 1), [1.0, 1.0, 0.0]), (Detail::new(3, 8), Z)]
    {
        figure.set_detail(detail);
        assert_at(posed(&mut figure)[0].0, want, 1e-6);
        assert_eq!(figure.vertex_hash(), hash);
    }
}

#[test]
fn palettes_hold_each_instance_as_a_shader_reads_it() {
    let (image, _) = ring(Skinning::Linear, [1.0; 3]);
    let (mut figure, turn, far) =
        (Figure::new(image.rig().model().unwrap()), about([1.0, 2.0, 3.0], 1.0), [1e5, 0.0, 0.0]);
    let mut instances = [Simulation::new(image.rig()), Simulation::new(image.rig())];
    instances[1].step(&[Command::PlaceModel(Pose::new(v(add(far, Y)), q(turn)))]);
    let mut rows = |layout: PaletteLayout| {
        let mut rows = vec![[0; 4]; 4 * layout.rows()];
        assert_eq!(figure.write_palettes(&instances, MESH, layout, v(far), &mut rows[1..]), None);
        assert_eq!(figure.write_palettes(&instances, MESH, layout, v(far), &mut rows), Some(rows.len()));
        rows[3 * layout.rows()..].iter().map(|row| row.map(|bits| f64::from(f32::from_bits(bits)))).collect::<Vec<_>>()
    };
    let (matrix, dual) = (rows(PaletteLayout::Matrices), rows(PaletteLayout::DualQuaternions));
    assert_at([0, 1, 2].map(|k| matrix[k][0] + matrix[k][3]), add(Y, rotate(turn, X)), 1e-6);
    let [x, y, z, _] = multiply(dual[1], inverse(dual[0]));
    assert_turn(dual[0], turn, 1e-6);
    assert_at(scale([x, y, z], 2.0), Y, 1e-6);
}
