//! One tick, as its list of stages.

use super::animation::Animation;
use crate::actuator::{output_for, signal_for};
use crate::control::{Joints, time_at};
use crate::dynamics::Dynamics;
use crate::num::{Fx, Long};
use crate::rig::model::records::SignalRecord;
use crate::rig::{Command, Model, Place, Rig};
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
        self.animation.iter_mut().for_each(Animation::start);
        self.animate(true);
        self.finish();
    }

    pub fn tick(&mut self, input: &mut dyn Iterator<Item = Command>) {
        let tick = self.dynamics.state.progress.tick.wrapping_add(1);
        self.dynamics.begin_tick();
        self.give_cues();
        input.for_each(|command| self.give(&command));
        if let Some(animation) = &mut self.animation {
            animation.time = time_at(tick, self.dynamics.rig.rate_hz());
            animation.advance(&self.dynamics);
        }
        self.animate(false);
        self.dynamics.advance(&mut |dynamics, substep| {
            self.animation.iter().for_each(|animation| animation.aim_muscles(dynamics, substep));
        });
        self.dynamics.state.progress.tick = tick;
        self.finish();
    }

    /// From the clips to the targets of the drives.
    fn animate(&mut self, is_start: bool) {
        let Some(animation) = &mut self.animation else { return };
        let clamp = &mut Clamp::default();
        animation.mix_layers();
        animation.graph(&mut self.dynamics).run(true);
        animation.steer_bodies(&mut self.dynamics, is_start, clamp);
        if clamp.0.is_some() {
            self.dynamics.state.progress.flags |= Flags::SPEED_SATURATED;
        }
        self.write_outputs(true);
    }

    /// From the bodies to the skin and the outputs.
    fn finish(&mut self) {
        if let Some(animation) = &mut self.animation {
            animation.follow_bodies(&self.dynamics);
            animation.graph(&mut self.dynamics).run(false);
            animation.hash_vertices();
        }
        self.write_outputs(false);
    }

    /// An output that follows a bone with a body is early: it gets the animated pose.
    fn write_outputs(&mut self, early: bool) {
        let (rig, tick) = (self.dynamics.rig, self.dynamics.state.progress.tick);
        for (output, record) in self.outputs.iter_mut().zip(rig.output_records().iter()) {
            let (signal, kind) = (record.signal, record.signal.kind());
            let is_bound = |animation: &Animation| animation.is_bound(signal.index);
            if early
                == (matches!(kind, SignalRecord::BONE | SignalRecord::BEND)
                    && self.animation.as_ref().is_some_and(is_bound))
            {
                let value = match &mut self.animation {
                    Some(animation) => animation.signal(&self.dynamics, signal),
                    None if kind == SignalRecord::TIME => time_at(tick, rig.rate_hz()),
                    None => self.dynamics.read(signal),
                };
                *output = output_for(rig.heap.table(record.table), value).into();
            }
        }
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
        let (clamp, is_physical) =
            (&mut Clamp::default(), matches!(command.subject(), Place::Rig | Place::Body(_) | Place::Joint(_)));
        let done = match *command {
            Command::AimOutput(output, position) => self.aim(output.0, position),
            _ if is_physical && !matches!(command, Command::Strength(..)) => self.dynamics.give(command, clamp),
            _ => self.animation.as_mut().and_then(|animation| animation.give(command, &mut self.dynamics, clamp)),
        };
        if done.is_none() {
            self.dynamics.state.progress.flags |= Flags::COMMAND_IGNORED;
        } else if clamp.0.is_some() {
            self.dynamics.state.progress.flags |= Flags::COMMAND_CLAMPED;
        }
    }

    /// A position past the end of the table counts as that end, and raises no flag: hosts send such positions freely.
    fn aim(&mut self, output: u32, position: Fx) -> Option<()> {
        let rig = self.dynamics.rig;
        let record = rig.output_records().get(output)?;
        let (input, value) = (record.input, signal_for(rig.heap.table(record.table), position));
        match input.kind() {
            SignalRecord::SCALAR => self.animation.as_mut()?.set(input.index, value, &mut Clamp::default())?,
            SignalRecord::JOINT | SignalRecord::JOINT_TARGET => self.dynamics.steer(input, value),
            _ => return None,
        }
        Some(())
    }
}
