//! Takes input that comes late, and ends where a run that had it on time does.

use sinew_core::*;
use sinew_harness::{LoadOptions, load};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let loaded = load("demo:humanoid", &LoadOptions::default())?;
    let rig = loaded.image.rig();
    let head = rig.find_body("head").ok_or("no head")?;
    let punch = [Command::Impulse(head, [Real::lit("10"), Real::ZERO, Real::ZERO], [Real::ZERO; 3])];

    let mut on_time = Simulation::new(rig);
    (0..10).for_each(|tick| on_time.step(if tick == 4 { &punch } else { &[] }));

    // This peer guesses that nothing has happened. It keeps 8 ticks, of up to 4 commands each.
    let (mut late, mut history) = (Simulation::new(rig), History::new(&rig, 8, 4));
    for _ in 0..10 {
        history.step(&mut late, &[])?;
    }
    println!("on time:   {:016x}\nguessed:   {:016x}", on_time.hash(), late.hash());
    assert_ne!(late.hash(), on_time.hash());

    history.correct(4, &punch)?;
    history.resimulate(&mut late, |_| ())?;
    println!("corrected: {:016x}", late.hash());
    assert_eq!(late.hash(), on_time.hash());
    Ok(())
}
