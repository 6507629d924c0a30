//! Small machines at their real sizes, whose light parts work against heavy ones.

mod clock;
mod grippers;
mod snaps;
mod teeth;
mod turntables;

use super::*;

/// A prism of this thickness, whose corners are each a radius and degrees from +X.
fn prism(corners: &[(f64, f64)], thickness: f64) -> String {
    let point = |&(radius, degrees): &(f64, f64), z: f64| {
        [radius * degrees.to_radians().cos(), radius * degrees.to_radians().sin(), z]
    };
    let points = [-0.5, 0.5].map(|side| Vec::from_iter(corners.iter().map(|corner| point(corner, side * thickness))));
    format!("{{ hull.points = {:?} }}", points.concat())
}

/// What `read` gives at the start and after each tick.
fn follow<T>(rig: &str, settings: &[&str], ticks: u32, read: impl Fn(&Simulation<'_>) -> T) -> Vec<T> {
    let loaded = try_load("a.toml", rig, &set(settings)).unwrap();
    let mut simulation = run(&loaded, 0);
    let mut readings = vec![read(&simulation)];
    for _ in 0..ticks {
        simulation.step(&[]);
        readings.push(read(&simulation));
    }
    assert!(simulation.flags().is_empty(), "{settings:?}: {}", simulation.flags());
    readings
}

fn twist(simulation: &Simulation<'_>, name: &str) -> f64 {
    joint(simulation, name).twist.to_num()
}
