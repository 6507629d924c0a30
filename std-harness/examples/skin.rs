//! Poses a model by a clip, and gets its vertices. A `Figure` follows a simulation, and never changes it.

use sinew_core::*;
use sinew_harness::{LoadOptions, load};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let loaded = load("demo:humanoid", &LoadOptions::default())?;
    let (model, wave) = (loaded.model()?, loaded.find_clip("wave")?);
    let arms = model.find_mesh("arms").ok_or("no arms")?;
    let mut figure = Figure::new(model);
    let top = |figure: &mut Figure| {
        let mesh = figure.mesh(arms)?;
        mesh.vertices().map(|vertex| mesh.position(&vertex).y).max()
    };
    let at_rest = top(&mut figure).ok_or("no vertices")?;

    let mut simulation = Simulation::new(loaded.image.rig());
    simulation.step(&[Command::Play(0, PlayDef::new(wave))]);
    (0..90).for_each(|_| simulation.step(&[]));
    figure.follow(&simulation);
    let waving = top(&mut figure).ok_or("no vertices")?;

    println!("the arms' skin reaches {at_rest:.2} m at rest, and {waving:.2} m in a wave");
    assert!(at_rest < 1.5 && waving > 1.6, "the shoulders are at 1.46 m");
    Ok(())
}
