//! One tick, as its list of stages.

use super::animation::Animation;
use super::joint_signals::{joint_signal, joint_target};
use crate::actuator::{output_for, signal_for};
use crate::control::time_at;
use crate::dynamics::Dynamics;
use crate::geom::Vec3;
use crate::num::{Fx, Long};
use crate::rig::def::Coordinate;
use crate::rig::model::records::SignalRecord;
use crate::rig::{Command, JointId, Model, Place, Rig};
use crate::state::scratch::Scratch;
use crate::state::{Clamp, Flags, State, cut};

/// One rig's state and scratch, for the length of a tick.
pub struct Stage<'a> {
    dynamics: Dynamics<'a>,
    outputs: &'a mut [Long],
    animation: Option<Animation<'a>>,
}

impl Rig<'_> {
    /// The size of a simulation's scratch, in 64-bit words.
    pub fn scratch_words(&self) -> usize {
        self.solver_scratch_words().saturating_add(self.model().map_or(0, |model| Animation::scratch_words(&model)))
    }
}

impl<'a> Stage<'a> {
    #[inline]
    pub fn new(rig: &'a Rig<'a>, model: Option<&'a Model<'a>>, state: &'a mut [u32], scratch: &'a mut [u64]) -> Self {
        let counts = &rig.settings.counts;
        let (physics, mut rest) = state.split_at_mut(counts.state_words as usize);
        let (solver, spare) = scratch.split_at_mut(scratch.len() - model.map_or(0, Animation::scratch_words));
        Self {
            dynamics: Dynamics { rig, state: State::new(counts, physics), scratch: Scratch::new(counts, solver) },
            outputs: cut(&mut rest, counts.outputs),
            animation: model.map(|model| Animation::new(model, rig.rate_hz(), rest, spare)),
        }
    }

    /// Completes the first state, given the part of it that the image holds.
    pub fn start(&mut self) {
        if let Some(animation) = &mut self.animation {
            animation.start();
            animation.pose();
        }
        self.finish();
    }

    pub fn tick(&mut self, input: &mut dyn Iterator<Item = Command>) {
        self.dynamics.begin_tick();
        self.give_cues();
        input.for_each(|command| self.give(&command));
        if let Some(animation) = &mut self.animation {
            animation.advance();
            animation.pose();
        }
        self.dynamics.advance();
        self.dynamics.state.progress.tick = self.dynamics.state.progress.tick.wrapping_add(1);
        self.finish();
    }

    fn finish(&mut self) {
        let rig = self.dynamics.rig;
        for (index, record) in rig.output_records().iter().enumerate() {
            self.outputs[index] = output_for(rig.heap.table(record.table), self.signal(record.signal)).into();
        }
        self.animation.iter_mut().for_each(Animation::hash_vertices);
    }

    /// Gives the rig's cues for the present tick.
    fn give_cues(&mut self) {
        let (cues, tick) = (self.dynamics.rig.cues, self.dynamics.state.progress.tick);
        for cue in cues.iter().skip(cues.partition_point(|cue| cue.tick < tick)).take_while(|cue| cue.tick == tick) {
            match Command::decode(&cue.command) {
                Some((command, _)) => self.give(&command),
                None => self.dynamics.state.progress.flags |= Flags::COMMAND_IGNORED,
            }
        }
    }

    fn give(&mut self, command: &Command) {
        let clamp = &mut Clamp::default();
        let done = match (command, command.subject()) {
            (_, Place::Rig | Place::Body(_) | Place::Joint(_)) => self.dynamics.give(command, clamp),
            (&Command::AimOutput(output, value), _) => self.aim(output.0, value, clamp),
            _ => self.animation.as_mut().and_then(|animation| animation.give(command, clamp)),
        };
        if done.is_none() {
            self.dynamics.state.progress.flags |= Flags::COMMAND_IGNORED;
        } else if clamp.0.is_some() {
            self.dynamics.state.progress.flags |= Flags::COMMAND_CLAMPED;
        }
    }

    fn signal(&self, signal: SignalRecord) -> Fx {
        let Dynamics { rig, state, .. } = &self.dynamics;
        match signal.kind() {
            SignalRecord::TIME => time_at(state.progress.tick, rig.rate_hz()),
            SignalRecord::JOINT | SignalRecord::JOINT_TARGET => joint_signal(rig, state, signal),
            _ => self.animation.as_ref().map_or(Fx::ZERO, |animation| animation.signal(signal)),
        }
    }

    /// A position past the end of the table counts as that end, and raises no flag: hosts send such positions freely.
    fn aim(&mut self, output: u32, position: Fx, clamp: &mut Clamp) -> Option<()> {
        let rig = self.dynamics.rig;
        let record = rig.output_records().get(output)?;
        let (input, value) = (record.input, signal_for(rig.heap.table(record.table), position));
        match input.kind() {
            SignalRecord::SCALAR => self.animation.as_mut()?.set(input.index, value, &mut Clamp::default()),
            SignalRecord::JOINT | SignalRecord::JOINT_TARGET => self.steer(input, value, clamp),
            _ => None,
        }
    }

    /// Sets one coordinate of a joint's target, and keeps the others.
    fn steer(&mut self, signal: SignalRecord, value: Fx, clamp: &mut Clamp) -> Option<()> {
        let (joint, k) = (JointId(signal.index), signal.coordinate());
        let record = self.dynamics.rig.joints.get(joint.0)?;
        let mut target = joint_target(&self.dynamics.state, joint.0, &record);
        target[k] = value;
        let [x, y, z, twist, swing_y, swing_z] = target;
        let command = match Coordinate::ALL[k] {
            Coordinate::X | Coordinate::Y | Coordinate::Z => Command::TargetPosition(joint, Vec3::new(x, y, z)),
            _ if !record.swings() => Command::TargetAngle(joint, twist),
            _ => Command::TargetRotation(
                joint,
                crate::geom::Rotation::from_swing_twist([twist, swing_y, swing_z]).into(),
            ),
        };
        self.dynamics.give(&command, clamp)
    }
}
