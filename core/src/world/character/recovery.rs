//! Staggers, falls and gets up.
//!
//! A blow is the impulse that commands and other moving bodies give its own, over its whole mass. Blows are summed over the last
//! moments, so that one which takes several ticks counts whole, and a steady push does not.

use super::gait::{duration, playback};
use super::sight::Pill;
use super::{Character, Measured, share, towards, turn_between, up};
use crate::clip::apply_layer;
use crate::geom::{Pose, Scaled, V3, Vec3};
use crate::num::{Packed, Real};
use crate::pose::Locals;
use crate::rig::model::character::{MoverRecord, RecoveryRecord};
use crate::rig::records::{NONE, ShapeRecord};
use crate::rig::{BodyId, Command, Model};
use crate::state::character::{MoverState, RecoveryState};
use crate::state::model::Layer;
use crate::world::readings::body_pose;
use bytemuck::Zeroable;

/// s: how long a blow is remembered; how long the worst stagger lasts; how long it lies still, and lies at most, before it gets up;
/// how long its strength takes to come back; and how long its clip takes to fade.
const MEMORY: Real = Real::lit("0.1");
const STAGGER: Real = Real::lit("0.8");
const REST: Real = Real::lit("0.3");
const LYING_MAX: Real = Real::lit("6");
const RALLY: Real = Real::lit("0.8");
const FADE: Real = Real::lit("0.25");

pub fn apply(model: &Model, record: &RecoveryRecord, state: &RecoveryState, locals: &mut Locals) {
    let clip = record.clips[state.side as usize % 2];
    let time = match state.posture {
        RecoveryState::DOWN => Real::ZERO,
        RecoveryState::RISING => state.time.get().min(duration(model, clip)).max(Real::ZERO),
        _ => duration(model, clip),
    };
    apply_layer(model, &Layer { playing: playback(clip, time, state.weight.get()), ..Layer::SILENT }, locals);
}

impl Character<'_, '_, '_, '_> {
    /// Gives whether its animated pose jumps in this tick.
    pub(super) fn take_blows(&mut self, record: &RecoveryRecord) -> bool {
        let (time, before, blow) = (self.time, self.state.recovery, self.blow());
        let (shock, is_dropped) =
            (Vec3::from_words(before.shock).by(Real::ONE - self.easing(MEMORY)) + blow, self.is_triggered(record.fall));
        let is_caught = before.posture != RecoveryState::DOWN && self.is_left_behind();
        let state = &mut self.state.recovery;
        (state.shock, state.time) = (shock.kept(), Packed::new((before.time.get() + time).min(real!(1000))));
        let felt = shock.size() / record.drop_speed.get();
        let daze =
            if felt > real!(0.15) && blow.size() > shock.size().over::<4>() { felt * real!(1.5) } else { Real::ZERO };
        state.daze = Packed::new(share((before.daze.get() - time / STAGGER).max(daze)));
        let has_jumped = match before.posture {
            RecoveryState::DOWN => self.lie(record, is_dropped),
            _ if is_dropped || felt > Real::ONE || is_caught => {
                self.state.recovery = RecoveryState {
                    posture: RecoveryState::DOWN,
                    weight: Packed::new(Real::ONE),
                    ..Zeroable::zeroed()
                };
                self.state.mover = MoverState::zeroed();
                self.follow_hips(record, true)
            }
            RecoveryState::RISING => {
                if state.time.get() >= duration(self.animation.model, record.clips[before.side as usize % 2]) {
                    state.posture = RecoveryState::UPRIGHT;
                }
                false
            }
            _ => {
                state.weight = Packed::new(towards(share(before.weight.get()), Real::ZERO, time / FADE));
                self.state.mover.velocity = (Vec3::from_words(self.state.mover.velocity) + blow.level()).kept();
                false
            }
        };
        let state = self.state.recovery;
        let strength = match state.posture {
            RecoveryState::DOWN => Real::ZERO,
            // It stays weak while its limbs find their way to the clip's first pose, which may be through a wall or one another.
            RecoveryState::RISING => {
                let gone = share(state.time.get() / RALLY);
                real!(0.2) + gone * gone * gone * real!(0.8)
            }
            _ => Real::ONE - share(state.daze.get()) * real!(0.7),
        };
        self.write(record.strength, strength);
        self.write(record.fallen, Real::from(i32::from(state.posture != RecoveryState::UPRIGHT)));
        self.let_pass(record.legs, state.posture == RecoveryState::UPRIGHT);
        has_jumped
    }

    /// The mover has come down at so many m/s. The next tick feels it.
    pub(super) fn land(&mut self, speed: Real) {
        let record =
            self.part::<RecoveryRecord>(self.record.recovery).filter(|record| speed > record.landing_speed_max.get());
        record.inspect(|record| self.state.recovery.shock = up(record.drop_speed.get() * real!(16)).kept());
    }

    /// Whether its bodies are caught on something that its mover has gone past.
    fn is_left_behind(&self) -> bool {
        let (leg, footing) = (self.legs(Real::ONE), self.footing());
        self.hips().is_some_and(|(hips, _)| {
            (hips.position - footing).level().size() > leg + leg.half()
                && self.barrier(hips.position, footing + up(leg)).is_some()
        })
    }

    /// The world's indices of its bodies.
    fn bodies(&self) -> impl Iterator<Item = u32> {
        self.animation.bindings().iter().map(|binding| self.site.part.bodies.at(binding.body))
    }

    /// m/s.
    fn over_its_mass(&self, impulse: Scaled) -> Vec3 {
        if impulse.is_zero() {
            return Vec3::ZERO;
        }
        let mass = self.bodies().filter_map(|body| self.mass_of(body)).fold(Real::ZERO, |sum, own| sum + own);
        impulse.times(mass.recip()).to_reals().map(Real::to_fx).into()
    }

    /// From this tick's commands and the last tick's contacts.
    fn blow(&self) -> Vec3 {
        let (dynamics, mut impulse) = (&*self.site.dynamics, Scaled::ZERO);
        for body in self.bodies() {
            let record = dynamics.rig.bodies.get(body).filter(|body| body.is_dynamic());
            let link = dynamics.scratch.links.get(body as usize).filter(|link| !link.pushes.next[1].is_zero());
            let Some((record, link)) = record.zip(link) else { continue };
            let pushed = link.pushes.next[1]
                + link.pushes.steady[1].times(Real::from(dynamics.rig.settings.substeps as i32 - 1));
            impulse += pushed.times(record.weight.get().recip());
        }
        self.over_its_mass(impulse) + Vec3::from_words(self.state.recovery.struck)
    }

    /// What stands still does not strike it, and nor does its load. It feels nothing on a limb that it lets pass, such as a leg that kicks.
    pub(super) fn feel_contacts(&mut self) {
        let (dynamics, load, mut impulse) = (&*self.site.dynamics, self.load(), Scaled::ZERO);
        let moves = |body: u32| {
            let state = dynamics.state.bodies.get(body as usize);
            self.mass_of(body).is_some()
                || state.is_some_and(|body| body.velocity.linear != V3::ZERO || body.velocity.angular != V3::ZERO)
        };
        let feels = |body: u32| dynamics.state.changes.get(body as usize).is_none_or(|change| change.passes == 0);
        for touch in
            dynamics.state.touching.list().iter().filter(|_| self.state.recovery.posture == RecoveryState::UPRIGHT)
        {
            let bodies = touch.shapes.map(|shape| dynamics.rig.shapes.get(shape).map_or(NONE, |shape| shape.body));
            let (owned, sign) = (bodies.map(|body| self.owns(body)), [-Real::ONE, Real::ONE]);
            let struck = (0..2).find(|&side| {
                owned[side]
                    && !owned[1 - side]
                    && feels(bodies[side])
                    && bodies[1 - side] != load
                    && moves(bodies[1 - side])
            });
            let Some(side) = struck else { continue };
            // What it runs into, or brushes with a hand, had no speed towards it. What has struck it has lost that speed, and no more.
            let (pushed, other) = (touch.impulse.times(sign[side]), bodies[1 - side]);
            let way = Vec3::from_words(pushed.v.unit());
            let lost = self.mass_of(other).map_or(Real::ZERO, |mass| pushed.length_squared().sqrt() / mass);
            let came = self.velocity_at(other, touch.point.into()).along(way) + lost;
            if came > self.legs(real!(0.5)) {
                // A limb gives way. What it takes beyond that, as when a hand is wedged between two chests, is a squeeze.
                let is_limb = |body: &u32| dynamics.rig.bodies.get(*body).is_some_and(|body| body.joint != NONE);
                let lightest = bodies.into_iter().filter(is_limb).filter_map(|body| self.mass_of(body)).min();
                let size = pushed.length_squared().sqrt();
                let most = lightest.map_or(size, |mass| mass * real!(30));
                impulse += if size > most { pushed.times(most / size) } else { pushed };
            }
        }
        self.state.recovery.struck = self.over_its_mass(impulse).kept();
    }

    /// The hips' bone as their body has it, and that body.
    pub(super) fn hips(&self) -> Option<(Pose, u32)> {
        let dynamics = &*self.site.dynamics;
        self.animation.bindings().iter().filter(|binding| binding.bone == self.record.hips).find_map(|binding| {
            let body = self.site.part.bodies.at(binding.body);
            let record = dynamics.rig.bodies.get(body).filter(|body| body.is_dynamic())?;
            Some((body_pose(&record, &dynamics.state.bodies[body as usize]) * binding.offset.get().inverse(), body))
        })
    }

    fn lie(&mut self, record: &RecoveryRecord, is_held_down: bool) -> bool {
        let Some((hips, body)) = self.hips() else { return false };
        let ground = self.below(Pill::ball(hips.position, Real::ZERO), self.legs(real!(0.8)));
        let floor = ground.map_or(Vec3::ZERO, |ground| self.velocity_at(ground.body, hips.position));
        let spin = self.site.dynamics.state.bodies[body as usize].velocity.angular.length();
        let is_slow =
            (self.velocity_at(body, hips.position) - floor).size() < self.legs(real!(0.3)) && spin < real!(1.5);
        let state = &mut self.state.recovery;
        state.stillness = Packed::new(if is_slow { state.stillness.get() + self.time } else { Real::ZERO });
        if is_held_down {
            (state.stillness, state.time) = (Packed::ZERO, Packed::ZERO);
        }
        let is_late = state.time.get() > LYING_MAX;
        let is_rested = state.stillness.get() > REST && (ground.is_some() || is_late) || is_late && ground.is_some();
        let is_down = !is_held_down && state.time.get() > RALLY;
        let level = ground.map(|ground| hips.position - up(ground.distance));
        let is_roofed = (is_rested || is_down) && level.is_some_and(|level| self.is_roofed(level));
        if is_roofed {
            self.crawl(floor);
        }
        let is_ready = is_rested && !is_roofed;
        self.follow_hips(record, is_ready);
        if is_ready {
            // The clip would stand it some way from its hips, which must not be through a wall.
            let way = (self.footing() - hips.position).level();
            if let Some(wall) = self.barrier(hips.position, hips.position + way) {
                self.stand(self.footing() - way + way.no_longer_than(wall.distance.half()), Real::ZERO);
            }
            let RecoveryState { side, weight, .. } = self.state.recovery;
            self.state.recovery = RecoveryState { posture: RecoveryState::RISING, side, weight, ..Zeroable::zeroed() };
            if let Some(level) = level {
                let footing = Vec3 { y: level.y, ..self.footing() };
                self.stand(if self.is_roofed(footing) { level } else { footing }, Real::ZERO);
            }
        }
        is_ready
    }

    /// Whether something that it cannot lift is too low over a point of the ground for its mover.
    fn is_roofed(&self, footing: Vec3) -> bool {
        let Some(mover) = self.part::<MoverRecord>(self.record.mover) else { return false };
        let is_fixed = |_, shape: &ShapeRecord| shape.collides_with != 0 && self.mass_of(shape.body).is_none();
        let (radius, height) = (mover.radius.get(), mover.height.get());
        let roof = self.cast(Pill::ball(footing + up(radius), radius), Vec3::Y, height - radius.twice(), &is_fixed);
        roof.is_some_and(|roof| Real::from(roof.normal.y) < -real!(0.1))
    }

    /// Drags its bodies the way that its mover is steered, over a floor that has this velocity.
    fn crawl(&mut self, floor: Vec3) {
        let Some(mover) = self.part::<MoverRecord>(self.record.mover) else { return };
        let asked = self.asked(&mover, Real::ONE).no_longer_than(self.legs(real!(0.6)));
        let Some((hips, body)) = self.hips().filter(|_| asked != Vec3::ZERO) else { return };
        let lag = (asked + floor - self.velocity_at(body, hips.position)).level();
        let pull = lag.by(real!(0.02).max(self.time).recip()).no_longer_than(mover.gravity.get().twice());
        for binding in self.animation.bindings().iter() {
            let body = self.site.part.bodies.at(binding.body);
            let Some(mass) = self.mass_of(body) else { continue };
            self.push(body, Command::Force(BodyId(0), pull.reals().map(|part| part * mass), [Real::ZERO; 3]));
        }
    }

    /// Puts the hips of its clip's first pose where its body's are. With `turns`, it first picks that clip and turns to suit.
    fn follow_hips(&mut self, record: &RecoveryRecord, turns: bool) -> bool {
        let Some((hips, body)) = self.hips() else { return false };
        let axes = |pose: Pose| record.axes.map(|axis| pose.rotation.rotate(Vec3::from_words(axis)));
        if turns {
            self.state.recovery.side = u32::from(axes(hips)[0].y > 0);
            let travel = self.velocity_at(body, hips.position).by(self.time);
            self.animation.graph(self.site).hold_chains(travel);
        }
        self.mix();
        // Towards its head, or where that would be if it lay down.
        let side = if self.state.recovery.side == 0 { real!(0.5) } else { -real!(0.5) };
        let heading = |pose: Pose| axes(pose)[1] + axes(pose)[0].by(side);
        let animated = self.animation.skeleton().pose(self.record.hips);
        if turns {
            self.stand(self.footing(), turn_between(heading(self.placement() * animated), heading(hips)));
        }
        self.stand(self.footing() + (hips.position - self.placement().transform(animated.position)), Real::ZERO);
        turns
    }
}
