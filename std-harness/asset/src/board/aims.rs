//! The ways from a show to a servo, and from a host to it.

use std::f64::consts::PI;

use sinew_core::{
    BoneId, Channel, Command, Coordinate, Follow, Fx, ModelDef, NodeKind, OutputId, Parameter, Rig, Signal, Simulation,
};
use sinew_model::number;

use super::Output;

/// An aim reaches an output if it moves that by this many positions within this many seconds.
const LEAST_MOVE: Fx = Fx::lit("0.5");
const PATIENCE: Fx = Fx::ONE;

impl Output {
    /// The bone's own coordinate, if `signal` is that of its control and something else moves the bone too. The servo
    /// would otherwise miss that motion. A pose wraps at half a turn, so a table that gets there stays with the control.
    pub(super) fn pose_behind(&self, model: &ModelDef<'_>, signal: Signal) -> Option<(Signal, Parameter)> {
        let Signal::Parameter(parameter @ Parameter::Control(control, coordinate)) = signal else { return None };
        let (bone, turns) = (model.controls.get(control.index())?.bone, coordinate as u32 >= Coordinate::ALL[3] as u32);
        let fits = !turns || self.table.iter().all(|point| point[0].abs() < PI - 1e-3);
        (fits && is_posed(model, bone, turns)).then_some((Signal::Bone(bone, coordinate), parameter))
    }

    /// Whether aiming the output `id` moves it. It does not if its input is a bone, or a node overwrites or ignores that.
    pub(super) fn follows_aims(&self, rig: Rig<'_>, id: OutputId) -> bool {
        let start = Simulation::new(rig);
        self.span().into_iter().filter_map(number::fx).any(|end| {
            let (mut aimed, mut idle) = (Simulation::new(rig), Simulation::new(rig));
            let is_far = start.output(id).is_some_and(|position| position.saturating_dist(end) >= LEAST_MOVE);
            is_far
                && (0..(PATIENCE * rig.rate_hz()).to_num::<u32>()).any(|tick| {
                    aimed.step_with((tick == 0).then_some(Command::AimOutput(id, end)));
                    idle.step(&[]);
                    aimed.output(id).zip(idle.output(id)).is_some_and(|(a, b)| a.saturating_dist(b) >= LEAST_MOVE)
                })
        })
    }
}

/// Whether a clip or a node turns `bone`, or else moves it, by other means than its control.
fn is_posed(model: &ModelDef<'_>, bone: BoneId, turns: bool) -> bool {
    let channel = if turns { Channel::Rotation(bone) } else { Channel::Translation(bone) };
    let is_keyed = model.clips.iter().flat_map(|clip| clip.tracks).any(|track| track.channel == channel);
    is_keyed
        || model.nodes.iter().any(|node| match node.kind {
            NodeKind::TwoBoneIk(ik) => turns && ik.bones.contains(&bone),
            NodeKind::ChainIk(ik) => turns && ik.links.iter().any(|link| link.bone == bone),
            NodeKind::LookAt(look) => turns && look.bone == bone,
            NodeKind::Spring(chain) => turns && chain.bones.contains(&bone),
            NodeKind::Sway(sway) => turns && sway.chains.iter().flat_map(|own| own.joints).any(|own| own.bone == bone),
            NodeKind::Bulge(bulge) => bulge.bone == bone,
            NodeKind::Constraint(tie) => {
                tie.bone == bone && tie.follow != if turns { Follow::Position } else { Follow::Orientation }
            }
            NodeKind::Socket(socket) => socket.item == bone,
            _ => false,
        })
}
