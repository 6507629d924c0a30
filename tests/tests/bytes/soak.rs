//! A world under seeded input, played twice: once with every command on time, and once with some late and rolled back.
//!
//! `.ci/soak` makes it long through `SINEW_SOAK_TICKS`.

use std::collections::VecDeque;
use std::time::Instant;

use super::*;

/// The most ticks that a command is late.
const DELAY_MAX: u32 = 8;
const COMMANDS_MAX: usize = 2;
const FLAIL: KindId = KindId::new(0);
const CRATE: KindId = KindId::new(1);
const GRIP: KindId = KindId::new(2);

fn world() -> RigImage {
    let rod = [ShapeDef::new(Geometry::Capsule { radius: Fx::lit("0.05"), half_length: Fx::lit("0.15") })];
    let links =
        [Vec3::ZERO, Vec3::lit("0.4", "0", "0")].map(|at| BodyDef::new("link", Real::ONE, at).with_shapes(&rod));
    let elbow = JointDef::hinge("elbow", Some(BodyId::new(0)), BodyId::new(1))
        .at(Vec3::lit("-0.2", "0", "0"), Vec3::Z)
        .with_drive(DriveAxis::Twist, DriveDef::new(Real::lit("30"), Real::lit("2")));
    let cube = [ShapeDef::new(Geometry::Box { half_extents: Vec3::lit("0.1", "0.1", "0.1") })];
    let block = [BodyDef::new("crate", Real::lit("2"), Vec3::ZERO).with_shapes(&cube)];
    let images = [RigDef::new(&links, &[elbow]), RigDef::new(&block, &[])].map(|mut rig| {
        rig.substeps = 2;
        rig.compile().unwrap()
    });
    let (rigs, mut grip) = (images.each_ref().map(RigImage::rig), JointDef::ball("", None, BodyId::new(0)));
    grip.break_force = Some(Real::lit("150"));
    let kinds =
        [KindDef::rig("flail", &rigs[0], 2), KindDef::rig("crate", &rigs[1], 1), KindDef::joint("grip", &grip, 1)];
    let mut world = RigDef::new(&[], &[]);
    (world.kinds, world.ground_height, world.substeps, world.sleep) =
        (&kinds, Some(Fx::ZERO), 2, Some(SleepDef::DEFAULT));
    world.contacts_max = Some(32);
    world.compile().unwrap()
}

/// What players who see `simulation` do on its next tick.
fn input(random: &mut Random, simulation: &Simulation) -> [Option<Command>; COMMANDS_MAX] {
    let (view, mut number) = (simulation.view(), |low, high| Fx::from_num(random.between(low, high)));
    let (point, angle) = (Vec3::new(number(-0.3, 0.3), number(0.5, 1.0), number(-0.3, 0.3)), number(-2.0, 2.0));
    let (body, kind) = (BodyId::new(0), random.pick(&[FLAIL, CRATE]));
    let has_room = |kind| {
        view.instances().filter(|one| one.kind() == Some(kind)).count() < simulation.rig().capacity(kind) as usize
    };
    let chosen = view.instances().nth(random.below(4));
    let thing = chosen.and_then(|one| Some((one.id(), one.body(body)?.pose)));
    match (random.below(100), thing) {
        (0..3, _) if has_room(kind) => {
            [Some(Command::Spawn(kind, 0, Pose::new(point, Quat::from_axis_angle(Vec3::Y, angle)))), None]
        }
        (3, _) => [chosen.map(|one| Command::Remove(one.id())), None],
        (4, Some((id, pose))) if has_room(GRIP) => {
            [Some(Command::Grab(GRIP, 0, None, BodyRef::new(id, body), pose)), None]
        }
        (5..8, Some((id, _))) => {
            let kick = [point.x, point.y, point.z].map(|part| Real::from(part * 6));
            [Command::Select(id), Command::Impulse(body, kick, [Real::ZERO; 3])].map(Some)
        }
        (8..14, Some((id, _))) if chosen.and_then(|one| one.kind()) == Some(FLAIL) => {
            [Command::Select(id), Command::TargetAngle(JointId::new(0), angle)].map(Some)
        }
        _ => [None; COMMANDS_MAX],
    }
}

#[derive(Debug, Default)]
struct Tally {
    rollbacks: u32,
    ticks_stepped_again: u32,
    spawns: u32,
    removals: u32,
    contacts: u32,
    breaks: u32,
}

#[test]
fn rollbacks_change_no_state_and_no_tick_allocates() {
    let ticks: u32 = std::env::var("SINEW_SOAK_TICKS").map_or(5000, |ticks| ticks.parse().unwrap());
    let (image, random, start) = (world(), &mut Random(sinew_tests::fuzz::plan(0).0), Instant::now());
    let (mut on_time, mut late) = (Simulation::new(image.rig()), Simulation::new(image.rig()));
    let (mut history, mut tally) = (History::new(&image.rig(), DELAY_MAX + 2, COMMANDS_MAX), Tally::default());
    // For each recent tick: its number, the true hash before it, its commands, and the tick on which those arrive.
    let mut recent = VecDeque::with_capacity(DELAY_MAX as usize + 2);
    let mut commands = Vec::with_capacity(COMMANDS_MAX);
    let heap = allocation_counter::measure(|| {
        for tick in 0..ticks + DELAY_MAX {
            let given = if tick < ticks { input(random, &on_time) } else { [None; COMMANDS_MAX] };
            recent.push_back((tick, on_time.hash(), given, tick + random.below(DELAY_MAX as usize + 1) as u32));
            on_time.step_with(given.into_iter().flatten());
            on_time.events().for_each(|event| match event {
                Event::Spawned { .. } => tally.spawns += 1,
                Event::Removed { .. } => tally.removals += 1,
                Event::ContactBegan { .. } => tally.contacts += 1,
                Event::JointBroke { .. } => tally.breaks += 1,
                _ => {}
            });

            history.step(&mut late, &[]).unwrap();
            for &(sent, _, given, _) in recent.iter().filter(|entry| entry.3 == tick) {
                commands.clear();
                commands.extend(given.into_iter().flatten());
                history.correct(sent, &commands).unwrap();
            }
            let before = tally.ticks_stepped_again;
            history.resimulate(&mut late, |_| tally.ticks_stepped_again += 1).unwrap();
            tally.rollbacks += u32::from(tally.ticks_stepped_again != before);
            if tick >= DELAY_MAX {
                let (confirmed, hash, ..) = recent.pop_front().unwrap();
                assert_eq!(history.state(confirmed).map(hash_state), Some(hash), "at tick {confirmed}");
            }
        }
    });
    let (hash, flags, seconds) = (late.hash(), late.flags(), start.elapsed().as_secs());
    println!("{ticks} ticks in {seconds} s, {} allocations, hash {hash:016x}: {tally:?}", heap.count_total);
    assert_eq!((late.state(), heap.count_total), (on_time.state(), 0));
    assert!(flags.is_empty(), "{flags}");
    let Tally { rollbacks, spawns, removals, contacts, breaks, .. } = tally;
    assert!(rollbacks > ticks / 50 && contacts > ticks / 50 && spawns.min(removals) > ticks / 500 && breaks > 0);
}
