//! Loads a rig file, and moves the goal of its IK.

use sinew_core::*;
use sinew_harness::{LoadOptions, load};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let loaded = load(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/reach.toml"), &LoadOptions::default())?;
    let model = loaded.model()?;
    let (goal, wrist) = (model.find_control("goal").ok_or("no goal")?, model.find_bone("wrist").ok_or("no wrist")?);

    let mut simulation = Simulation::new(loaded.image.rig());
    for (asked, reached) in [("0.4", "0.4"), ("2", "0.6")] {
        simulation.step(&[Command::PlaceControl(goal, Pose::at(Vec3::lit("0", asked, "0")))]);
        let height = simulation.bone(wrist).ok_or("no wrist")?.translation.y;
        println!("asked for a height of {asked} m, an arm of 0.6 m reaches {height:.3}");
        assert!(height.dist(Fx::lit(reached)) < 0.001);
    }
    Ok(())
}
