//! Records a run, and replays it. Written to a file, the same bytes are what `sinew verify` and `sinew view` read.

use sinew_core::trace::Recorder;
use sinew_core::*;
use sinew_harness::recording::RecordingFile;
use sinew_harness::{LoadOptions, load};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let loaded = load("demo:humanoid", &LoadOptions::default())?;
    let rig = loaded.image.rig();
    let mut simulation = Simulation::new(rig);

    // With a snapshot every 60 ticks, so that a replay can seek.
    let mut recorder = Recorder::start(Vec::new(), rig, simulation.state(), 60)?;
    for tick in 0..120 {
        let gust = [Command::Wind(Vec3::new(Fx::from_num(tick) / 4, Fx::ZERO, Fx::ZERO), Fx::lit("1.2"))];
        simulation.step(&gust);
        recorder.tick(&gust, simulation.state())?;
    }
    let bytes = recorder.finish(simulation.state())?;

    let file = RecordingFile::from_bytes("gust.trace", &bytes);
    let mut replay = file.open()?.replay()?;
    assert!(replay.verify().is_ok() && replay.simulation().hash() == simulation.hash());
    println!("{} bytes replay to {:016x}", bytes.len(), simulation.hash());
    Ok(())
}
