//! A golden scene with every kind of node, a state machine and an active ragdoll.

use sinew_core::*;

use super::{Scene, body, f, joint, link, r, v};

/// Each bone's name, parent and place.
const BONES: [(&str, &str, [f64; 3]); 17] = [
    ("hips", "", [0.0, 1.0, 0.0]),
    ("thigh", "hips", [0.1, 0.0, 0.0]),
    ("shin", "thigh", [0.0, -0.45, 0.03]),
    ("foot", "shin", [0.0, -0.45, -0.03]),
    ("calf", "shin", [0.0, -0.1, -0.05]),
    ("head", "hips", [0.0, 0.6, 0.0]),
    ("tail", "hips", [0.0, 0.0, -0.1]),
    ("tail_2", "tail", [0.0, 0.0, -0.2]),
    ("tail_end", "tail_2", [0.0, 0.0, -0.2]),
    ("trunk", "head", [0.0, 0.0, 0.1]),
    ("trunk_2", "trunk", [0.0, 0.0, 0.2]),
    ("trunk_end", "trunk_2", [0.0, 0.0, 0.2]),
    ("foot_ik", "", [0.1, 0.1, 0.0]),
    ("knee_pole", "", [0.1, 0.5, 1.0]),
    ("gaze", "", [0.1, 1.5, 0.35]),
    ("hat", "", [1.0, 0.0, 0.0]),
    ("belt", "", [0.0, 1.2, 0.0]),
];

fn bone(name: &str) -> BoneId {
    BoneId::new(BONES.iter().position(|bone| bone.0 == name).expect("it is listed") as u32)
}

pub(super) fn control_rig() -> Scene {
    let bones = BONES.map(|(name, parent, [x, y, z])| {
        BoneDef::new(name, (!parent.is_empty()).then(|| bone(parent)), Transform::at(v(x, y, z)))
    });
    let sliders = [("ik", 100.0), ("speed", 5.0), ("crouch", 1.0), ("strength", 1.0)].map(|(name, most)| {
        let mut slider = SliderDef::new(name, f(0.0), f(most));
        slider.rest = if name == "strength" { f(1.0) } else { f(0.0) };
        slider
    });
    let [ik, speed, crouch, strength] = [0, 1, 2, 3].map(SliderId::new);
    let mut controls =
        ["thigh", "shin", "foot", "foot_ik", "knee_pole", "gaze"].map(|name| ControlDef::new(bone(name)));
    (controls[0].order, controls[3].in_world) = (EulerOrder::Zxy, true);
    let parameter = |control, coordinate| Signal::Parameter(Parameter::Control(ControlId::new(control), coordinate));

    let (times, swing) = ([0.0, 0.25, 0.5].map(f), [-0.4, 0.5, -0.4].map(f));
    let (rise, dip) = ([0.0, 1.0].map(f), [0.0, 1.0, 0.0, 0.0, 0.8, 0.1].map(f));
    let kick =
        [TrackDef::new(Channel::Control(ControlId::new(0), Coordinate::AboutX), Interpolation::Linear, &times, &swing)];
    let squat = [TrackDef::new(Channel::Translation(bone("hips")), Interpolation::Linear, &rise, &dip)];
    let clips = [ClipDef::new("kick", &kick), ClipDef::new("squat", &squat)];
    let states = [StateDef::new("idle", None), StateDef::new("kick", Some(PlayDef::new(ClipId::new(0)).looped()))];
    let mut transitions =
        [(0, 1), (1, 0)].map(|(from, to)| TransitionDef::new(Some(StateId::new(from)), StateId::new(to)));
    (transitions[0].when, transitions[0].fade) = ("speed > 1", f(0.1));
    (transitions[1].trigger, transitions[1].fade) = (Some(TriggerId::new(0)), f(0.2));

    let mut leg = TwoBoneIkDef::new(["thigh", "shin", "foot"].map(bone), bone("foot_ik"));
    (leg.pole, leg.softness) = (Some(bone("knee_pole")), f(0.02));
    let mut look = LookAtDef::new(bone("head"), bone("gaze"), Vec3::Z);
    (look.up, look.angle_max) = (Some(Vec3::Y), f(0.5));
    let mut links = ["trunk", "trunk_2"].map(|name| IkLinkDef::new(bone(name)));
    links[1].limits = [[0.0, 1.5], [0.0, 0.0], [-0.2, 0.2]].map(|ends| ends.map(f));
    let (tail, colliders) = (["tail", "tail_2", "tail_end"].map(bone), [(["thigh", "shin"].map(bone), f(0.3))]);
    let mut spring = SpringChainDef::new(&tail);
    spring.colliders = &colliders;
    let between = [(bone("hips"), Amount::ALL), (bone("head"), Amount::on_slider(crouch))];
    let mut belt = ConstraintDef::new(bone("belt"), Follow::Parent, &between);
    belt.keeps_offset = true;
    let holders = ["head", "foot"].map(bone);
    let bulge = StretchDef::new(bone("calf"), 1, StretchBy::Signal(Signal::Bend(bone("shin")), f(-0.2)));
    let nodes = [
        NodeDef::new("leg", NodeKind::TwoBoneIk(leg)).on_slider(ik),
        NodeDef::new("trunk", NodeKind::ChainIk(ChainIkDef::new(&links, bone("trunk_end"), bone("gaze")))),
        NodeDef::new("look", NodeKind::LookAt(look)),
        NodeDef::new("tail", NodeKind::Spring(spring)),
        NodeDef::new("belt", NodeKind::Constraint(belt)),
        NodeDef::new("hat", NodeKind::Socket(SocketDef::new(bone("hat"), &holders))),
        NodeDef::new("bulge", NodeKind::Stretch(bulge)),
        NodeDef::new("squat", NodeKind::DrivenKeys(crouch.into(), ClipId::new(1))),
        NodeDef::new("tire", NodeKind::Wire(speed.into(), f(0.2), crouch.into())),
        NodeDef::new(
            "wander",
            NodeKind::Expression(parameter(5, Coordinate::X), "value + 0.2 * noise(3 * time, 0.5, 0.5)"),
        ),
    ];

    let mut bodies = [link("hips", v(0.0, 1.0, 0.0)), link("thigh", v(0.1, 0.8, 0.0)), link("shin", v(0.1, 0.3, 0.0))];
    bodies[0].kinematic = true;
    let drive = DriveDef::new(r("3000"), r("30")).capped(r("200"));
    let joints = [
        JointDef::ball("hip", Some(body(0)), body(1)).at(v(0.0, 0.2, 0.0), Vec3::Y).with_drive(DriveAxis::Slerp, drive),
        JointDef::hinge("knee", Some(body(1)), body(2))
            .at(v(0.0, 0.25, 0.03), Vec3::X)
            .with_drive(DriveAxis::Twist, drive),
    ];
    let mut bindings = [0, 1, 2].map(|k| BindingDef::new(body(k), BoneId::new(k)));
    let mut muscles = [0, 1].map(|k| MuscleDef::new(joint(k)));
    (bindings[2].blend, muscles[0].strength) = (Amount::new(f(0.8)), Amount::on_slider(strength));

    let mut model = ModelDef::new(&bones);
    (model.sliders, model.controls, model.clips, model.nodes) = (&sliders, &controls, &clips, &nodes);
    (model.states, model.transitions, model.triggers) = (&states, &transitions, &["rest"]);
    (model.bindings, model.muscles) = (&bindings, &muscles);
    let mut rig = RigDef::new(&bodies, &joints);
    rig.model = Some(model);
    let (leg, hat) = (NodeId::new(0), NodeId::new(5));
    let script = [
        (2, Command::Set(speed.into(), f(2.0))),
        (10, Command::Attach(hat, bone("head"))),
        (25, Command::SwitchToIk(leg)),
        (30, Command::PlaceControl(ControlId::new(3), Pose::at(v(0.2, 0.3, 0.2)))),
        (40, Command::Set(speed.into(), f(0.5))),
        (42, Command::Trigger(TriggerId::new(0))),
        (50, Command::Detach(hat)),
        (55, Command::PlaceModel(Pose::new(v(0.1, 0.0, 0.0), Quat::from_axis_angle(Vec3::Y, f(0.3))))),
        (65, Command::SwitchToFk(leg)),
        (70, Command::Strength(joint(1), f(0.01))),
        (75, Command::Set(strength.into(), f(0.0))),
    ];
    Scene::new(rig, &script)
}
