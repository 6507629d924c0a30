//! What must hold for any rig, tried on seeded random ones.

use crate::random::{Joints, Random, energy_gain, rig};
use crate::scene::*;
use serde_json::json;
use sinew_core::{BodyId, Command, Simulation};
use sinew_tests::math::*;

fn count_energy_gains(kinds: Joints) {
    let mut gains = 0;
    for seed in 0..1000 {
        let scene = rig(seed, kinds, seed % 4 != 0);
        let image = compile(&scene);
        let mut simulation = Simulation::new(image.rig());
        let gain = energy_gain(&scene, &mut simulation, 300);
        if gain > 0.05 {
            println!("seed {seed} gains {gain:.2}; flags: {}", simulation.flags());
            gains += 1;
        }
        assert!(gain < 10.0 || !simulation.flags().is_empty(), "seed {seed} blew up with no flag");
    }
    assert!(gains <= 5, "{gains} of 1,000 rigs gain 5%");
}

#[test]
fn at_most_one_in_200_rigs_of_balls_and_hinges_gains_energy() {
    count_energy_gains(Joints::BallsAndHinges);
}

#[test]
fn at_most_one_in_200_rigs_of_any_joints_gains_energy() {
    count_energy_gains(Joints::Any);
}

#[test]
fn at_most_one_in_200_rigs_of_undamped_sliders_gains_energy() {
    count_energy_gains(Joints::SprungSliders);
}

#[test]
fn a_free_rig_keeps_its_momentum() {
    let (mut worst_linear, mut angular) = (0f64, Vec::new());
    for seed in 0..100 {
        let scene = rig(seed, Joints::Any, false);
        let image = compile(&scene);
        let mut simulation = Simulation::new(image.rig());
        let start = Totals::of(&scene, &simulation);
        simulation.run(300);
        let end = Totals::of(&scene, &simulation);
        worst_linear = worst_linear.max(length(sub(end.momentum, start.momentum)) / start.mass);
        angular.push(length(sub(end.angular_momentum, start.angular_momentum)) / length(start.angular_momentum));
    }
    angular.sort_by(f64::total_cmp);
    println!("linear {worst_linear:.1e} m/s; angular: median {:.1e}, worst {:.1e}", angular[50], angular[99]);
    assert!(worst_linear < 5e-5 && angular[50] < 1e-4 && angular[99] < 0.02);
}

/// Biased rounding would add up in proportion to the number of substeps; unbiased rounding, to its square root.
#[test]
fn rounding_does_not_push_a_free_rig_in_a_million_substeps() {
    let scene = read_json(&reference("scenes/two_free_bodies.json"));
    let image = compile(&scene);
    let mut simulation = Simulation::new(image.rig());
    simulation.run(1);
    let start = Totals::of(&scene, &simulation);
    simulation.run(250_000);
    let drift = length(sub(Totals::of(&scene, &simulation).momentum, start.momentum)) / start.mass;
    assert!(drift < 5e-4, "{drift} m/s");
}

#[test]
fn a_rig_moves_the_same_100_km_from_the_origin() {
    const AWAY: V = [100_000.0, -100_000.0, 100_000.0];
    for seed in 0..40 {
        // Positions that are multiples of 2^-32 m stay exact when they are moved.
        let placed = |shift: V| {
            let mut scene = rig(seed, Joints::Any, true);
            let moved = |position: &serde_json::Value| json!(add(floats(vec3(numbers(position, [0.0; 3]))), shift));
            for body in scene["bodies"].as_array_mut().unwrap() {
                body["position"] = moved(&body["position"]);
            }
            let frame = if scene["joints"][0]["body_a"].is_null() { "frame_a" } else { "frame_b" };
            scene["joints"][0][frame]["position"] = moved(&scene["joints"][0][frame]["position"]);
            compile(&scene)
        };
        let images = [placed([0.0; 3]), placed(AWAY)];
        let [mut near, mut far] = images.each_ref().map(|image| Simulation::new(image.rig()));
        near.run(300);
        far.run(300);
        for body in 0..near.rig().body_count() {
            let (near, far) = (near.at(body), far.at(body));
            assert_eq!(
                (add(near.position, AWAY), near.rotation, near.velocity),
                (far.position, far.rotation, far.velocity)
            );
        }
    }
}

/// Every tick is taken twice: in an unbroken run, and from its saved state in fresh memory that is full of garbage.
#[test]
fn restoring_and_stepping_again_gives_the_same_hash_at_every_tick() {
    for seed in 0..40 {
        let mut scene = rig(seed, Joints::Any, seed % 2 == 0);
        scene["joints"][0]["break_force"] = json!(300);
        let (image, random) = (compile(&scene), &mut Random(seed));
        let mut unbroken = Simulation::new(image.rig());
        for tick in 0..100 {
            let mut state: Vec<_> = (0..image.rig().state_words() + 3).map(|_| random.word() as u32).collect();
            let mut scratch: Vec<_> = (0..image.rig().scratch_words() + 5).map(|_| random.word()).collect();
            let mut fresh = Simulation::with_memory(image.rig(), &mut state, &mut scratch).unwrap();
            fresh.restore(unbroken.state()).unwrap();
            assert_eq!(fresh.state(), unbroken.state());
            let shove = [Command::Impulse(BodyId::new(1), random.vector(1.0).map(real), random.vector(0.01).map(real))];
            let commands = if tick % 10 == 0 { &shove[..] } else { &[] };
            fresh.step(commands);
            unbroken.step(commands);
            assert_eq!(fresh.hash(), unbroken.hash(), "seed {seed}, tick {tick}");
        }
    }
}

/// Overflow checks are on in tests, so this also shows that debug and release builds wrap alike.
#[test]
fn no_state_and_no_command_makes_a_step_panic() {
    for seed in 0..300 {
        let (image, random) = (compile(&rig(seed, Joints::Any, seed % 2 == 0)), &mut Random(seed));
        let mut simulation = Simulation::new(image.rig());
        let word =
            |random: &mut Random| [random.word() as u32, 0, 1, u32::MAX, 1 << 31, u32::MAX >> 1][random.below(6)];
        for round in 0..20 {
            let mut state = simulation.state().to_vec();
            state[1..].iter_mut().for_each(|kept| {
                *kept = if random.chance(0.003 * f64::from(round * round)) { word(random) } else { *kept }
            });
            simulation.restore(&state).unwrap();
            let commands: Vec<_> = (0..40)
                .filter_map(|_| {
                    let mut words = vec![1 + random.below(16) as u32, random.below(4) as u32];
                    words.extend((0..Command::WORDS_MAX).map(|_| word(random)));
                    Command::decode(&words).map(|(command, _)| command)
                })
                .collect();
            simulation.step(&commands);
            assert!(
                image
                    .rig()
                    .joints()
                    .all(|id| simulation.joint(id).is_some() && simulation.joint_settings(id).is_some())
            );
            assert!(image.rig().bodies().all(|id| simulation.body(id).is_some()));
        }
        assert_eq!(simulation.tick(), 20);
    }
}
