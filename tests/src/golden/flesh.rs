//! A golden scene with a pose driver and a muscle on an arm that swings freely, groups of morphs, and swaying chains.

use sinew_core::*;

use super::{Scene, body, f, link, v};

/// Each bone's name, the index of its parent, and its place.
const BONES: [(&str, Option<u32>, [f64; 3]); 9] = [
    ("upper", None, [0.0, 0.7, 0.0]),
    ("forearm", Some(0), [0.3, 0.0, 0.0]),
    ("biceps", Some(0), [0.05, 0.03, 0.0]),
    ("fringe", Some(1), [0.2, 0.0, 0.0]),
    ("fringe_2", Some(3), [0.0, -0.2, 0.02]),
    ("fringe_end", Some(4), [0.0, -0.3, 0.0]),
    ("tassel", Some(1), [0.1, 0.0, 0.05]),
    ("tassel_2", Some(6), [0.0, -0.15, 0.0]),
    ("bead", Some(7), [0.02, -0.1, 0.0]),
];

pub(super) fn flesh() -> Scene {
    let bones =
        BONES.map(|(name, parent, [x, y, z])| BoneDef::new(name, parent.map(BoneId::new), Transform::at(v(x, y, z))));
    let at = |bone, x, y, z| BonePoint::new(BoneId::new(bone), v(x, y, z));
    let morphs = ["dropped", "folded", "turned", "smile", "lids"].map(MorphDef::new);
    let sliders = ["happy", "blink", "glare"].map(|name| SliderDef::new(name, f(0.0), f(1.0)));

    let adds = [0, 1, 2].map(|morph| [(Parameter::Morph(MorphId::new(morph)), f(1.0))]);
    let turns = [v(0.0, 0.0, -0.8), v(0.0, 0.5, -2.0), v(1.0, 0.0, 0.0)].map(Quat::from_rotation_vector);
    let poses = [0, 1, 2].map(|pose| DriverPoseDef::new(turns[pose], &adds[pose]));
    let biceps = BulgeDef::new(BoneId::new(2), at(0, 0.05, 0.03, 0.0), at(1, 0.05, 0.03, 0.0));

    let mut dials = [0, 1, 2].map(|slider| GroupDial::new(SliderId::new(slider)));
    dials[2].is_binary = true;
    let (smile, lids) = ([(MorphId::new(3), f(1.0)), (MorphId::new(4), f(0.3))], [(MorphId::new(4), f(1.0))]);
    let mut blink = MorphGroupDef::new(dials[1], &lids);
    (blink.faded_by, blink.blocked_by) = (&dials[..1], &dials[2..]);

    let joints = [3, 4, 6, 7].map(|bone| {
        let mut joint = SwayJointDef::new(BoneId::new(bone));
        (joint.stiffness, joint.drag) = (f(0.1 * f64::from(bone)), f(0.2));
        (joint.gravity, joint.radius) = (v(0.0, -0.5, 0.1), f(0.02));
        joint
    });
    let colliders = [
        SwayColliderDef::new(at(0, 0.1, -0.3, 0.0), SwayShape::Outside(v(0.3, -0.4, 0.05), f(0.08))),
        SwayColliderDef::new(at(4, 0.0, 0.0, 0.0), SwayShape::Outside(Vec3::ZERO, f(0.1))),
        SwayColliderDef::new(at(1, 0.1, 0.0, 0.0), SwayShape::Inside(v(0.1, -0.1, 0.0), f(0.2))),
        SwayColliderDef::new(at(0, 0.0, 0.0, -0.05), SwayShape::Plane(Vec3::Z)),
    ];
    let mut chains = [
        SwayChainDef::new(&joints[..2], at(5, 0.0, 0.0, 0.0)),
        SwayChainDef::new(&joints[2..], at(8, 0.0, -0.05, 0.0)),
    ];
    (chains[0].colliders, chains[1].colliders, chains[1].center) = (&[0, 3], &[1, 2], Some(BoneId::new(0)));
    let nodes = [
        NodeDef::new("elbow", NodeKind::PoseDriver(PoseDriverDef::new(BoneId::new(1), Vec3::X, &poses))),
        NodeDef::new("biceps", NodeKind::Bulge(biceps)),
        NodeDef::new("happy", NodeKind::MorphGroup(MorphGroupDef::new(dials[0], &smile))),
        NodeDef::new("blink", NodeKind::MorphGroup(blink)),
        NodeDef::new("sway", NodeKind::Sway(SwayDef::new(&chains, &colliders))),
    ];

    let mut bodies = [link("upper", v(0.15, 0.7, 0.0)), link("forearm", v(0.45, 0.7, 0.0))];
    bodies[0].kinematic = true;
    let elbow = [JointDef::ball("elbow", Some(body(0)), body(1)).at(v(-0.15, 0.0, 0.02), Vec3::X)];
    let bindings = [0, 1].map(|k| BindingDef::new(body(k), BoneId::new(k)));
    let mut model = ModelDef::new(&bones);
    (model.morphs, model.sliders, model.nodes, model.bindings) = (&morphs, &sliders, &nodes, &bindings);
    let mut rig = RigDef::new(&bodies, &elbow);
    (rig.model, rig.ground_height) = (Some(model), Some(f(0.1)));
    let set = |slider, value| Command::Set(SliderId::new(slider).into(), f(value));
    let script = [
        (5, set(1, 0.9)),
        (15, set(0, 0.4)),
        (25, set(2, 0.5)),
        (35, set(2, 0.6)),
        (60, Command::PlaceModel(Pose::new(v(2.0, 0.0, 0.0), Quat::from_axis_angle(Vec3::Y, f(1.0))))),
    ];
    Scene::new(rig, &script)
}
