//! Times one tick, part by part, when a host asks. No other tick reads a clock for it.

use sinew_core::{Command, Phase, Simulation};

use crate::Board;
use crate::link::Profile;

#[derive(Clone, Copy, Default, PartialEq)]
enum Progress {
    #[default]
    Unasked,
    Asked,
    InTick,
    AwaitingFrame,
    Done,
}

#[derive(Default)]
pub struct Profiler {
    progress: Progress,
    profile: Profile,
    /// When the part that is under way began.
    since: u64,
}

impl Profiler {
    pub fn ask(&mut self) {
        self.progress = Progress::Asked;
    }

    pub fn profile(&self) -> Option<Profile> {
        (self.progress == Progress::Done).then(|| self.profile.clone())
    }

    fn lap(&mut self, board: &mut impl Board) -> u32 {
        let now = board.stopwatch();
        now.wrapping_sub(core::mem::replace(&mut self.since, now)) as u32
    }

    /// For a tick that will take a step.
    pub fn begin_tick(&mut self, board: &mut impl Board) {
        if self.progress == Progress::Asked {
            self.progress = Progress::InTick;
            self.lap(board);
        }
    }

    pub fn step(&mut self, board: &mut impl Board, simulation: &mut Simulation<'_>, commands: &[Command]) {
        if self.progress != Progress::InTick {
            return simulation.step(commands);
        }
        let (inputs, mut spent, mut phase) = (self.lap(board), [0_u32; Phase::ALL.len()], Phase::Commands);
        let mut begin = |next| {
            let spent = &mut spent[core::mem::replace(&mut phase, next) as usize];
            *spent = spent.saturating_add(self.lap(board));
        };
        simulation.step_observed(commands.iter().copied(), &mut begin);
        begin(Phase::Commands);
        let step = spent.into_iter().fold(0, u32::saturating_add);
        self.profile = Profile { tick: simulation.tick(), stages: [inputs, step, 0, 0], phases: spent.into() };
    }

    pub fn end_tick(&mut self, board: &mut impl Board) {
        if self.progress == Progress::InTick {
            (self.profile.stages[2], self.progress) = (self.lap(board), Progress::AwaitingFrame);
        }
    }

    pub fn begin_frame(&mut self, board: &mut impl Board) {
        if self.progress == Progress::AwaitingFrame {
            self.lap(board);
        }
    }

    pub fn end_frame(&mut self, board: &mut impl Board) {
        if self.progress == Progress::AwaitingFrame {
            (self.profile.stages[3], self.progress) = (self.lap(board), Progress::Done);
        }
    }
}
