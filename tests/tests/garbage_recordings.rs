//! A recording with good checksums may hold any first state and any commands. Replaying it must not panic.

use sinew_core::{Command, Simulation};
use sinew_harness::recording::RecordingFile;
use sinew_tests::golden::files_on_disk;

const ROUNDS: u32 = 300;

/// Words from a linear congruential generator, with the ends of the range made common.
struct Noise(u64);

impl Noise {
    fn next(&mut self) -> u32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 32) as u32
    }

    /// Replaces one word in every `one_in`, on average.
    fn spoil(&mut self, words: &mut [u32], one_in: u32) {
        for word in words {
            if self.next().is_multiple_of(one_in) {
                *word = [0, u32::MAX, 1 << 31, u32::MAX >> 1, self.next(), self.next()][self.next() as usize % 6];
            }
        }
    }
}

#[test]
fn any_first_state_and_any_commands_step_without_a_panic() {
    let mut noise = Noise(1);
    for path in files_on_disk().unwrap() {
        let file = RecordingFile::read(&path).unwrap();
        let recording = file.open().unwrap().recording;
        let commands: Vec<Command> = recording.ticks().flat_map(|tick| tick.commands).take(16).collect();
        let mut simulation = Simulation::new(recording.rig());
        for round in 0..ROUNDS {
            let mut state: Vec<u32> = recording.first_state().words().collect();
            noise.spoil(&mut state, [1, 10, 100][round as usize % 3]);
            simulation.restore(&state).unwrap();
            simulation.step(&[]);
            simulation.step_with(commands.iter().filter_map(|command| {
                let mut words = command.encode(&mut [0; Command::WORDS_MAX]).to_vec();
                noise.spoil(&mut words, 4);
                Command::decode(&words).map(|(command, _)| command)
            }));
            simulation.step(&[]);
        }
    }
}
