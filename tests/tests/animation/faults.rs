//! A faulty definition is refused with its place, whatever is wrong with it.

use crate::support::*;
use sinew_core::*;

fn fault(model: ModelDef) -> (Place, &'static str, Problem) {
    let error = try_compile(model).unwrap_err();
    (error.place, error.field, error.problem)
}

#[test]
fn faulty_bones_and_tracks() {
    assert_eq!(
        fault(ModelDef::new(&skeleton(&[(1, X), (0, X)]))),
        (Place::Bone(bone(0)), "parent", Problem::NotEarlier)
    );
    let (bones, rising, falling, zeros) =
        (skeleton(&[(-1, X)]), numbers(&[0.0, 1.0]), numbers(&[1.0, 0.0]), [Fx::ZERO; 8]);
    let track = |channel, times, values| TrackDef::new(channel, Interpolation::Linear, times, values);
    let good = track(Channel::Scale(bone(0)), &rising, &zeros[..6]);
    let cases = [
        (track(Channel::Translation(bone(1)), &rising, &zeros[..6]), "channel", Problem::Missing),
        (track(Channel::Translation(bone(0)), &falling, &zeros[..6]), "times", Problem::OutOfOrder),
        (track(Channel::Translation(bone(0)), &rising, &zeros), "values", Problem::Length { found: 8, needed: 6 }),
        (track(Channel::Rotation(bone(0)), &rising, &zeros), "values", Problem::Zero),
        (good, "channel", Problem::Repeated),
    ];
    for (bad, field, problem) in cases {
        let tracks = [good, bad];
        let (clips, mut model) = ([ClipDef::new("", &tracks)], ModelDef::new(&bones));
        model.clips = &clips;
        assert_eq!(fault(model), (Place::Track(ClipId::new(0), 1), field, problem));
    }
}

#[test]
fn faulty_meshes() {
    let (id, good, stray) = (MeshId::new(0), MeshDef::new("", &[Vec3::X, Vec3::Y]), [Influence::new(0, Fx::ONE); 2]);
    let mut meshes = [good; 4];
    (meshes[0].triangles, meshes[1].normals, meshes[2].influences, meshes[3].replaces) =
        (&[[0, 1, 2]], &[Vec3::Z], &stray, Some(id));
    let faults = [
        (Place::Triangle(id, 0), "corner", Problem::Missing),
        (Place::Mesh(id), "normals", Problem::Length { found: 1, needed: 2 }),
        (Place::Vertex(id, 0), "slot", Problem::Missing),
        (Place::Mesh(id), "replaces", Problem::NotEarlier),
    ];
    for (mesh, want) in meshes.chunks(1).zip(faults) {
        let mut model = ModelDef::new(&[]);
        model.meshes = mesh;
        assert_eq!(fault(model), want);
    }
}

#[test]
fn faulty_nodes() {
    let bones = skeleton(&[(-1, Y), (0, Y), (1, Y), (-1, X)]);
    let limb = |bones: [u32; 3]| NodeKind::TwoBoneIk(TwoBoneIkDef::new(bones.map(bone), bone(3)));
    let cases = [
        (limb([0, 2, 1]), "bones", Problem::NotAChain),
        (limb([0, 1, 9]), "bones", Problem::Missing),
        (limb([0, 1, 2]), "hinge", Problem::Straight),
        (NodeKind::Expression(Signal::Time, "1"), "to", Problem::ReadOnly),
        (NodeKind::LookAt(LookAtDef::new(bone(0), bone(3), Vec3::ZERO)), "aim", Problem::Zero),
        (NodeKind::DrivenKeys(Signal::Time, ClipId::new(0)), "clip", Problem::Missing),
    ];
    for (kind, field, problem) in cases {
        let (nodes, mut model) = ([NodeDef::new("", kind)], ModelDef::new(&bones));
        model.nodes = &nodes;
        assert_eq!(fault(model), (Place::Node(NodeId::new(0)), field, problem));
    }
}
