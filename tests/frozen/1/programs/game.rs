//! Loads a world with `sinew-harness`, steps it on threads, and plays it as a game with `sinew-ggrs`.

use sinew_core::{Command, Fx, KindId, Pose, Simulation, Vec3};
use sinew_ggrs::{Game, sync_test};
use sinew_harness::recording::{RecordingFile, Verdict, diff};
use sinew_harness::{LoadOptions, Threads, load, number};
use std::path::Path;

/// Each player may drop a crate. It counts them.
#[derive(Clone)]
struct Drops(KindId, u32);

impl Game for Drops {
    type Input = bool;

    fn tick(&mut self, _: &Simulation<'_>, inputs: &[Option<bool>], commands: &mut Vec<Command>) {
        for _ in inputs.iter().filter(|input| **input == Some(true)) {
            self.1 += 1;
            commands.push(Command::Spawn(self.0, self.1, Pose::at(Vec3::new(Fx::from_num(self.1), Fx::ONE, Fx::ZERO))));
        }
    }

    fn checksum(&self) -> u64 {
        self.1.into()
    }
}

pub fn run(folder: &Path) -> u64 {
    let options = LoadOptions::default().with_rate(50.0).with_set(["events=[]"]);
    let loaded = load(folder.join("rigs/world.toml"), &options).unwrap();
    assert!(loaded.to_toml().unwrap().contains("crate"));
    let rig = loaded.image.rig();
    assert_eq!(Some(rig.rate_hz()), number::fx(50.0));

    let game = Drops(rig.find_kind("crate").unwrap(), 0);
    let (mut simulation, _) =
        sync_test(Simulation::new(rig), game, 2, 30, |tick, player| tick as usize == 5 + player).unwrap();
    Threads::new(2).unwrap().step(&mut simulation, &[]);
    assert_eq!(simulation.view().instances().map(|instance| instance.tag()).collect::<Vec<_>>(), [1, 2]);

    let file = RecordingFile::read(&folder.join("recordings/world.trace")).unwrap();
    assert!(!matches!(file.open().unwrap().verify(|_| ()).unwrap(), Verdict::Mismatch(_)));
    assert!(diff(file.open().unwrap(), file.open().unwrap()).unwrap().is_empty());
    simulation.hash()
}
