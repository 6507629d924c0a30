//! Times saving and restoring one ragdoll against Rapier, and hashing against a step.
//! It fails if either is over its budget.

#[path = "../src/rapier.rs"]
mod rapier;

use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use rapier3d::prelude::PhysicsWorld;
use sinew_scenes::{Engine, Scene, Sinew};

const SUBSTEPS: u32 = 4;
const SPEEDUP_MIN: f64 = 20.0;
const HASH_SHARE_MAX: f64 = 0.05;
/// Steps before the measuring, by which a dropped ragdoll lies on the ground.
const SETTLING: u32 = 180;

/// ns for one call: the best mean of many short batches, since the machine may be shared.
fn nanos(calls: u32, mut call: impl FnMut()) -> f64 {
    let batch = |_| {
        let start = Instant::now();
        (0..calls).for_each(|_| call());
        start.elapsed().as_secs_f64() * 1e9 / f64::from(calls)
    };
    (0..300).map(batch).fold(f64::MAX, f64::min)
}

/// Rapier's world is not `Clone`. This clones all its state, and leaves its workspaces.
fn clone_state(from: &PhysicsWorld, to: &mut PhysicsWorld) {
    macro_rules! fields { ($($field:ident),*) => { $(to.$field.clone_from(&from.$field);)* } }
    fields!(islands, broad_phase, narrow_phase, bodies, colliders, impulse_joints, multibody_joints, soft_bodies);
}

fn rapier_round_trip(scene: Scene) -> f64 {
    let (mut engine, mut saved) = (rapier::Rapier::new(scene), PhysicsWorld::new());
    (0..SETTLING).for_each(|_| engine.step());
    nanos(10, || {
        clone_state(black_box(&engine.world), &mut saved);
        clone_state(black_box(&saved), &mut engine.world);
    })
}

/// Prints a scene's figures, and gives whether they are within their budgets.
fn compare(name: &str, is_dropped: bool) -> bool {
    let scene = Scene { is_dropped, copies: 1 };
    let mut engine = Sinew::new(scene, SUBSTEPS);
    (0..SETTLING).for_each(|_| engine.step());
    let (simulation, commands) = engine.upcoming();
    let (mut words, mut bytes) = (simulation.state().to_vec(), vec![0; simulation.rig().snapshot_bytes()]);
    let copy = nanos(200, || {
        words.copy_from_slice(black_box(&*simulation).state());
        simulation.restore(black_box(&words)).expect("the state is its own");
    });
    let checked = nanos(20, || {
        let snapshot = black_box(&*simulation).save(&mut bytes).expect("the buffer fits");
        simulation.load(black_box(snapshot)).expect("the snapshot is its own");
    });
    let hash = nanos(100, || _ = black_box(black_box(&*simulation).hash()));
    let step = nanos(1, || {
        simulation.restore(&words).expect("the state is its own");
        simulation.step(black_box(commands));
    });
    let theirs = rapier_round_trip(scene);
    let (speedup, share) = (theirs / copy, hash / step);
    println!("{name}, a state of {} bytes", size_of_val(simulation.state()));
    println!(
        "  save and restore {copy:.0} ns, Rapier {theirs:.0} ns: {speedup:.0} times as fast (budget {SPEEDUP_MIN})"
    );
    println!("  the same as checked, portable bytes {checked:.0} ns");
    println!("  hash {hash:.0} ns, step {step:.0} ns: {:.2}% (budget {}%)", share * 100.0, HASH_SHARE_MAX * 100.0);
    speedup >= SPEEDUP_MIN && share < HASH_SHARE_MAX
}

fn main() -> ExitCode {
    let within = [compare("Pinned", false), compare("Dropped", true)];
    if within == [true; 2] { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
