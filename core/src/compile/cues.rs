//! Checks a rig's cues by giving each to a spare copy of its body or joint, and stores them.

use super::error::{CompileError, Problem};
use crate::dynamics::{Field, give_to_body, give_to_joint};
use crate::geom::{Position, Rotation};
use crate::rig::def::Cue;
use crate::rig::records::{BodyRecord, Clock, CueRecord, JointRecord};
use crate::rig::{Command, Place};
use crate::state::JointParts;
use crate::state::records::BodyState;
use bytemuck::Zeroable;

pub fn write_cues(
    cues: &[Cue],
    bodies: &[BodyRecord],
    joints: &[JointRecord],
    clock: &Clock,
    records: &mut [CueRecord],
) -> Result<(), CompileError> {
    let mut earliest = 0;
    for (index, (cue, record)) in (0..).zip(cues.iter().zip(records)) {
        if cue.tick < earliest {
            return Err(Place::Cue(index).error("tick", Problem::OutOfOrder));
        }
        rehearse(Place::Cue(index), cue.command, bodies, joints, clock)?;
        (record.tick, earliest) = (cue.tick, cue.tick);
        cue.command.encode(&mut record.command);
    }
    Ok(())
}

fn rehearse(
    place: Place,
    command: Command,
    bodies: &[BodyRecord],
    joints: &[JointRecord],
    clock: &Clock,
) -> Result<(), CompileError> {
    let missing = place.error("command", Problem::Missing);
    place.checked(|clamp| {
        let done = match command.subject() {
            Place::Body(id) => {
                // Where the body will be by then is not known, so it is taken to be where the command points.
                let mut body = BodyState::zeroed();
                if let Command::ImpulseAt(_, _, point) = command {
                    body.position = Position::new(point.wide());
                }
                let command =
                    if let Command::MoveTo(id, pose) = command { Command::Teleport(id, pose) } else { command };
                give_to_body(
                    &command,
                    bodies.get(id.index()).ok_or(missing)?,
                    &mut body,
                    &mut Zeroable::zeroed(),
                    clock,
                    clamp,
                )
            }
            Place::Joint(id) => {
                let record = joints.get(id.index()).ok_or(missing)?;
                let (joint, swing, slide) = (&mut Zeroable::zeroed(), &mut Zeroable::zeroed(), &mut Zeroable::zeroed());
                let parts = JointParts {
                    joint,
                    swing: record.swings().then_some(swing),
                    slide: record.slides().then_some(slide),
                };
                give_to_joint(&command, record, [Rotation::IDENTITY; 2], parts, clamp)
            }
            _ => Field::of(&command, clamp).map(|_| ()),
        };
        done.ok_or(place.error("rotation", Problem::Zero))
    })
}
