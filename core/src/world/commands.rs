//! Carries out commands.

use crate::dynamics::Dynamics;
use crate::geom::{Pose, Position, Quat, Rotation, Scaled, V6, Vec3, W3};
use crate::num::{Fx, Real};
use crate::rig::records::{BodyRecord, JointRecord};
use crate::rig::{Command, Place, Rig};
use crate::state::{Clamp, Flags};

/// N, N·s and the like: enough to saturate the heaviest body, and far from the end of a stored number's range.
const PUSH_MAX: Real = Real::lit("1e18");

/// Gives the rig's cues for the present tick.
pub fn give_cues(dynamics: &mut Dynamics) {
    let (cues, tick) = (dynamics.rig.cues, dynamics.state.progress.tick);
    for cue in cues.iter().skip(cues.partition_point(|cue| cue.tick < tick)).take_while(|cue| cue.tick == tick) {
        match Command::decode(&cue.command) {
            Some((command, _)) => give(dynamics, &command),
            None => dynamics.state.progress.flags |= Flags::COMMAND_IGNORED,
        }
    }
}

pub fn give(dynamics: &mut Dynamics, command: &Command) {
    let mut clamp = Clamp::default();
    let done = match command.subject() {
        Place::Body(body) => give_to_body(dynamics, body.0, command, &mut clamp),
        Place::Joint(joint) => give_to_joint(dynamics, joint.0, command, &mut clamp),
        _ => None,
    };
    if done.is_none() {
        dynamics.state.progress.flags |= Flags::COMMAND_IGNORED;
    } else if clamp.0.is_some() {
        dynamics.state.progress.flags |= Flags::COMMAND_CLAMPED;
    }
}

fn give_to_joint(dynamics: &mut Dynamics, index: u32, command: &Command, clamp: &mut Clamp) -> Option<()> {
    let record = dynamics.rig.joints.get(index)?;
    let mut parts = dynamics.state.joints.parts(index as usize, &record);
    match *command {
        Command::TargetPosition(_, position) => parts.set_target_position(position, clamp),
        Command::TargetRotation(_, rotation) => parts.set_target_rotation(rotation.words().unit()?),
        Command::TargetAngle(_, angle) => parts.set_target_angle(angle, clamp),
        Command::TargetLocalRotation(_, rotation) => {
            parts.set_target_rotation(in_joint_space(dynamics.rig, &record, rotation.words().unit()?));
        }
        Command::TargetLinearVelocity(_, velocity) => parts.set_target_linear_velocity(velocity, clamp),
        Command::TargetAngularVelocity(_, velocity) => parts.set_target_angular_velocity(velocity, clamp),
        Command::Drive(_, axis, drive) => parts.set_drive(axis, &drive, clamp),
        Command::LinearLimit(_, limit) => parts.set_linear_limit(&record, &limit, clamp),
        Command::TwistLimit(_, limit) => parts.set_twist_limit(&limit, clamp),
        Command::SwingLimit(_, limit) => parts.set_swing_limit(&record, &limit, clamp),
        _ => return None,
    }
    Some(())
}

/// B seen from A when the child body has rotation `local` in the parent body's space.
fn in_joint_space(rig: &Rig, joint: &JointRecord, local: Rotation) -> Rotation {
    let frame = |side: usize| {
        rig.bodies.get(joint.bodies[side]).map_or(Rotation::IDENTITY, |body| body.principal) * joint.frames[side]
    };
    (frame(0).inverse() * if joint.child_is_a() { local.inverse() } else { local } * frame(1)).renormalised()
}

fn give_to_body(dynamics: &mut Dynamics, index: u32, command: &Command, clamp: &mut Clamp) -> Option<()> {
    let record = dynamics.rig.bodies.get(index)?;
    let (body, link) = (&mut dynamics.state.bodies[index as usize], &mut dynamics.scratch.links[index as usize]);
    let mut weighted = |push: [Real; 3]| {
        Scaled::from_reals(push.map(|x| clamp.real("", x, [-PUSH_MAX, PUSH_MAX]))).times(record.weight.get())
    };
    let add = |sum: &mut [Scaled; 2], [angular, linear]: [Scaled; 2]| *sum = [sum[0] + angular, sum[1] + linear];
    match *command {
        Command::Impulse(_, linear, angular) => add(&mut link.push, [weighted(angular), weighted(linear)]),
        Command::ImpulseAt(_, impulse, point) => {
            let impulse = weighted(impulse);
            let lever = clamp.vector("", point - Vec3::from_wide(body.position.get()), Fx::lit("60")).words(25);
            add(&mut link.push, [impulse.moment(lever), impulse]);
        }
        Command::Force(_, force, torque) => {
            let impulse = [torque, force].map(|push| weighted(push).times(dynamics.rig.clock.step));
            add(&mut link.push, impulse);
            add(&mut link.steady_push, impulse);
        }
        Command::Velocity(_, linear, angular) => {
            body.velocity =
                V6 { linear: clamp.linear_velocity("", linear), angular: clamp.angular_velocity("", angular) };
        }
        Command::Teleport(_, pose) => {
            let (position, rotation) = principal_frame(&record, pose, clamp)?;
            (body.position, body.rotation) = (Position::new(position), rotation);
        }
        Command::MoveTo(_, pose) => {
            let (position, rotation) = principal_frame(&record, pose, clamp)?;
            let rate = Real::from(dynamics.rig.rate_hz());
            let per_second = |change: W3| Vec3::from_wide(change.map(|x| x.times(rate)));
            let turn = (rotation * body.rotation.inverse()).shortest().vector();
            body.velocity.linear = clamp.linear_velocity("", per_second(position - body.position.get()));
            body.velocity.angular = clamp.angular_velocity("", per_second(turn.widen(3)));
        }
        _ => return None,
    }
    Some(())
}

/// Where the body's principal frame is when its own space is at `pose`.
fn principal_frame(record: &BodyRecord, pose: Pose, clamp: &mut Clamp) -> Option<(W3, Rotation)> {
    let rotation = pose.rotation.words().unit()?;
    let origin = clamp.vector("", pose.position, Position::RANGE.into());
    let center = origin + Quat::from(rotation).rotate(Vec3::from_words(record.center, 25));
    Some((center.wide(), (rotation * record.principal).renormalised()))
}
