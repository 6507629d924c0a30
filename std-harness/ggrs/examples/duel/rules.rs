//! Push, throw or drag the other ragdoll out of the ring.

use sinew_core::*;
use sinew_ggrs::Game;

use crate::world::{BALL, FIGHTER, GRIP, HAND, HEAD, TORSO, cm, real};

pub const LEFT: u8 = 1;
pub const RIGHT: u8 = 2;
pub const JUMP: u8 = 4;
pub const GRAB: u8 = 8;
pub const THROW: u8 = 16;
/// m from the middle to either edge.
pub const EDGE: i32 = 3;

#[derive(Clone, Debug, Default)]
pub struct Duel {
    pub score: [u32; 2],
    /// Each player's buttons in the tick before.
    held: [u8; 2],
    /// Contacts, spawns, grabs and grips that broke.
    pub seen: [u32; 4],
}

/// A player's instance of a kind. Its tag is the player.
pub fn owned<'a>(simulation: &'a Simulation<'_>, kind: KindId, player: usize) -> Option<View<'a>> {
    simulation.view().instances().find(|view| view.kind() == Some(kind) && view.tag() as usize == player)
}

/// The buttons of a player who needs no hands: a new choice every 20 ticks, mostly towards the other side.
pub fn scripted(tick: u32, player: usize) -> u8 {
    let dice = hash_state(&[tick / 20, player as u32]);
    let (towards, away) = [(RIGHT, LEFT), (LEFT, RIGHT)][player];
    [towards, towards, away, 0][dice as usize % 4] | [0, 0, 0, GRAB, GRAB, GRAB, JUMP, THROW][(dice >> 8) as usize % 8]
}

impl Duel {
    fn count_events(&mut self, simulation: &Simulation<'_>) {
        for event in simulation.events() {
            let sort = match event {
                Event::ContactBegan { .. } => 0,
                Event::Spawned { instance, .. } => {
                    1 + usize::from(simulation.instance(instance).is_none_or(|view| view.kind() == Some(GRIP)))
                }
                Event::JointBroke { .. } => 3,
                _ => continue,
            };
            self.seen[sort] += 1;
        }
    }

    fn play(
        &mut self,
        simulation: &Simulation<'_>,
        player: usize,
        buttons: u8,
        commands: &mut Vec<Command>,
    ) -> Option<()> {
        let (tag, pressed) = (player as u32, buttons & !std::mem::replace(&mut self.held[player], buttons));
        let Some(me) = owned(simulation, FIGHTER, player) else {
            commands.push(Command::Spawn(FIGHTER, tag, Pose::at(Vec3::new(cm([-80, 80][player]), cm(20), Fx::ZERO))));
            return None;
        };
        let (torso, head, hand) = (me.body(TORSO)?, me.body(HEAD)?, me.body(HAND)?.pose.position);
        let at = torso.pose.position;
        if at.x.abs() > EDGE {
            self.score[1 - player] += 1;
            commands.push(Command::Remove(me.id()));
            return None;
        }

        // A string on the head holds the puppet up, and a spring keeps it near the plane of the screen.
        let lift =
            ((cm(175) - head.pose.position.y) * 3000 - head.linear_velocity.y * 200).clamp(Fx::ZERO, Fx::from(900));
        let walk = Fx::from(i32::from(buttons & RIGHT != 0) - i32::from(buttons & LEFT != 0)) * 450
            - torso.linear_velocity.x * 100;
        let inward = -at.z * 1500 - torso.linear_velocity.z * 300;
        let push = |body, force: [Fx; 3]| Command::Force(body, force.map(real), [Real::ZERO; 3]);
        commands.extend([
            Command::Select(me.id()),
            push(HEAD, [Fx::ZERO, lift, Fx::ZERO]),
            push(TORSO, [walk, Fx::ZERO, inward]),
        ]);
        if pressed & JUMP != 0 && at.y < cm(130) {
            commands.push(Command::Impulse(TORSO, [Real::ZERO, Real::lit("250"), Real::ZERO], [Real::ZERO; 3]));
        }

        let other = owned(simulation, FIGHTER, 1 - player)?;
        let target = other.body(TORSO)?.pose.position;
        let facing = if target.x < at.x { -Fx::ONE } else { Fx::ONE };
        match (buttons & GRAB != 0, owned(simulation, GRIP, player)) {
            (true, None) if hand.x.dist(target.x) + hand.y.dist(target.y) < cm(45) => {
                let (holder, held) = (BodyRef::new(me.id(), HAND), BodyRef::new(other.id(), TORSO));
                commands.push(Command::Grab(GRIP, tag, Some(holder), held, Pose::at(hand)));
            }
            (true, None) => commands.push(push(HAND, [facing * 80, Fx::from(30), Fx::ZERO])),
            (false, Some(grip)) => commands.push(Command::Remove(grip.id())),
            _ => {}
        }
        if pressed & THROW != 0 {
            commands.extend(owned(simulation, BALL, player).map(|ball| Command::Remove(ball.id())));
            commands.extend([
                Command::Spawn(BALL, tag, Pose::at(Vec3::new(at.x + facing / 3, at.y + cm(80), at.z))),
                Command::Select(InstanceId::NEWEST),
                Command::Velocity(BodyId::new(0), Vec3::new(facing * 8, -Fx::ONE, Fx::ZERO), Vec3::ZERO),
            ]);
        }
        Some(())
    }
}

impl Game for Duel {
    type Input = u8;

    fn tick(&mut self, simulation: &Simulation<'_>, inputs: &[Option<u8>], commands: &mut Vec<Command>) {
        self.count_events(simulation);
        for (player, buttons) in inputs.iter().enumerate() {
            self.play(simulation, player, buttons.unwrap_or(0), commands);
        }
    }

    fn checksum(&self) -> u64 {
        hash_state(&[self.score, self.held.map(u32::from)].concat())
    }
}
