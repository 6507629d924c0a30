//! Sinew beside Rapier. `.ci/bench` runs it, and `docs/testing.md` gives the method.

mod memory;
mod rapier;
mod timing;

use rapier::Rapier;
use rayon::prelude::*;
use sinew_core::Worker;
use sinew_scenes::{Engine, PERIOD, Quality, Scene, Sinew};
use std::process::ExitCode;
use timing::{WINDOW, race};

const USAGE: &str = "usage: sinew-compare [steps SCENE rapier|SUBSTEPS]";

/// Sinew on two threads.
struct Shared(Sinew, [Worker; 2]);

impl Engine for Shared {
    fn step(&mut self) {
        let (simulation, commands) = self.0.upcoming();
        simulation.step_shared(commands, &mut self.1, |workers, solve| workers.par_iter_mut().for_each(solve));
    }

    fn pose(&self, limb: usize) -> (glam::Vec3, glam::Quat) {
        self.0.pose(limb)
    }
}

/// Two simulations that share nothing, on two threads or on one. They show the most that this machine's second core gives.
struct Apart([Sinew; 2], bool);

impl Engine for Apart {
    fn step(&mut self) {
        if self.1 { self.0.par_iter_mut().for_each(Sinew::step) } else { self.0.iter_mut().for_each(Sinew::step) }
    }

    fn pose(&self, limb: usize) -> (glam::Vec3, glam::Quat) {
        self.0[0].pose(limb)
    }
}

fn scene(name: &str) -> Scene {
    Scene::named(name).expect("it is a scene")
}

/// Prints each engine's quality, and gives the fewest substeps at which Sinew's is no worse.
fn equal_substeps(name: &str) -> u32 {
    let row = |engine: &str, quality: Quality| {
        let Quality { gap, violation, tracking } = quality;
        println!("{name:6}{engine:20}{gap:10.2}{violation:16.2}{tracking:15.2}");
        quality
    };
    let peer = row("Rapier", Quality::of(&mut Rapier::new(scene(name))));
    let own = [1, 2, 3, 4].map(|n| row(&format!("Sinew, {n} substeps"), Quality::of(&mut Sinew::new(scene(name), n))));
    own.iter().position(|own| own.equals(&peer)).map_or(4, |index| index as u32 + 1)
}

fn compare() -> bool {
    println!("{:26}{:>10}{:>16}{:>15}", "", "gap, mm", "violation, deg", "tracking, deg");
    let [a, b] = ["a", "b"].map(equal_substeps);
    println!("\n{:34}{:>12}{:>12}{:>8}{:>8}", "", "first, µs", "second, µs", "ratio", "target");
    let mut all_met = true;
    let mut row = |title: String, [first, second]: [f64; 2], target: f64, is_floor: bool| {
        let is_met = if is_floor { first / second >= target } else { first / second <= target };
        println!(
            "{title:34}{first:12.1}{second:12.1}{:8.2}{target:8.1}  {}",
            first / second,
            if is_met { "met" } else { "MISSED" }
        );
        all_met &= is_met;
    };
    for (name, substeps, target) in [("a", a, 3.0), ("a", 4, 1.3), ("b", b, 1.5), ("b100", b, 1.5)] {
        let times = race(scene(name).copies, || Rapier::new(scene(name)), || Sinew::new(scene(name), substeps));
        row(format!("{name}: Rapier, Sinew at {substeps}"), times, target, true);
    }
    let crowd = |name: &'static str| move || Sinew::new(scene(name), b);
    row("b1000, b100".into(), race(1000, crowd("b1000"), crowd("b100")), 11.0, false);
    row(
        "b100: one thread, two".into(),
        race(100, crowd("b100"), || Shared(crowd("b100")(), Default::default())),
        1.6,
        true,
    );
    let apart = |is_parallel: bool| move || Apart([(); 2].map(|()| crowd("b50")()), is_parallel);
    let [one, two] = race(100, apart(false), apart(true));
    println!("{:34}{one:12.1}{two:12.1}{:8.2}", "two separate b50: one thread, two", one / two);

    println!("\n{:8}{:>22}{:>37}", "", "Rapier's peak heap, kB", "Sinew's state, scratch and rig, kB");
    for name in ["a", "b", "b100", "b1000"] {
        let peak = memory::peak(|| run(&mut Rapier::new(scene(name)), PERIOD));
        let rig = Sinew::new(scene(name), 1).simulation.rig();
        let own = [4 * rig.state_words(), 8 * rig.scratch_words(), rig.as_bytes().len()].map(|bytes| bytes / 1000);
        println!("{name:8}{:22}{:>37}", peak / 1000, format!("{} + {} + {}", own[0], own[1], own[2]));
    }
    all_met
}

fn run(engine: &mut impl Engine, steps: u32) {
    (0..steps).for_each(|_| engine.step());
}

/// In a function of its own, so that callgrind can count these steps alone.
#[inline(never)]
fn measured_steps(engine: &mut impl Engine) {
    run(engine, WINDOW);
}

fn count(mut engine: impl Engine) {
    run(&mut engine, PERIOD);
    measured_steps(&mut engine);
}

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => return ExitCode::from(u8::from(!compare())),
        ["steps", name, "rapier"] => count(Rapier::new(scene(name))),
        ["steps", name, substeps] => count(Sinew::new(scene(name), substeps.parse().expect(USAGE))),
        _ => panic!("{USAGE}"),
    }
    ExitCode::SUCCESS
}
