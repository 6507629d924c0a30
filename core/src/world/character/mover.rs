//! The capsule. It hovers a step above the ground, so a ledge that is lower is ground and one that is higher is a wall.
//!
//! It moves level and upright in turn, each by collide and slide (Fauerby, Improved Collision Detection and Response, 2003).

use super::sight::{Pill, Touch};
use super::{Character, Measured, about_y, share, turn_between, up, within};
use crate::geom::{Pose, Quat, Vec3};
use crate::num::{Fx, Packed, Real};
use crate::rig::model::character::MoverRecord;
use crate::rig::records::{Form, NONE};
use crate::rig::{BodyId, Command};
use crate::state::character::RecoveryState;

/// The walls that one move can slide along, and the overlaps that one tick undoes.
const TRIES: usize = 3;
/// s: a jump still counts this long after the ground has gone, and this long before it comes.
const GRACE: Real = Real::lit("0.1");
const SPEED_MAX: Real = Real::lit("100");

struct Ground {
    height: Real,
    touch: Touch,
    is_walkable: bool,
}

impl MoverRecord {
    fn skin(&self) -> Real {
        self.radius.get().over::<32>()
    }

    fn pill(&self, footing: Vec3) -> Pill {
        let (radius, step, height) = (self.radius.get(), self.step_height.get(), self.height.get());
        Pill {
            center: footing + up((step + height).half()),
            radius,
            half_length: ((height - step).half() - radius).max(Real::ZERO),
        }
    }
}

impl Character<'_, '_, '_, '_> {
    pub(super) fn is_grounded(&self) -> bool {
        self.state.mover.flight.is_zero()
    }

    /// Gives what its platform will do to it in this tick.
    pub(super) fn walk(&mut self, record: &MoverRecord, travel: Pose) -> Pose {
        let (time, daze) = (self.time, share(self.state.recovery.daze.get()));
        let control = if self.state.recovery.posture == RecoveryState::UPRIGHT { Real::ONE - daze } else { Real::ZERO };
        let asked = self.asked(record, control);
        let mut velocity = Vec3::from_words(self.state.mover.velocity);
        let traction = record.acceleration[usize::from(!self.is_grounded())].get() * (Real::ONE - daze * real!(0.85));
        velocity = velocity + (asked - velocity.level()).no_longer_than(traction * time);
        if self.starts_jump(record, control) {
            (velocity.y, self.state.mover.flight) = (record.jump_speed.get().to_fx(), Packed::new(GRACE));
        }

        let (footing, origin) = (self.footing(), self.record.origin.into());
        let mut way = velocity.level().by(time) + ((self.placement() * travel).transform(origin) - footing);
        if !self.is_grounded() {
            way += Vec3::from_words(self.state.mover.base).by(time);
            way += up((Real::from(velocity.y) - (record.gravity.get() * time).half()) * time);
            velocity.y = within(Real::from(velocity.y) - record.gravity.get() * time, SPEED_MAX).to_fx();
        }
        let free = self.leave_overlaps(record, footing);
        let (footing, ground) = match self.is_grounded() {
            true => self.step_over_ground(record, free, way.level(), &mut velocity),
            false => self.fly(record, free, way, &mut velocity),
        };
        if self.is_grounded() {
            self.kick(record, free, velocity);
        }
        let turn = if asked.size() > self.legs(real!(0.02)) { turn_between(self.forward(), asked) } else { Real::ZERO };
        let travel_turn = turn_between(Vec3::Z, travel.rotation.rotate(Vec3::Z));
        self.stand(footing, within(turn, record.turn_speed.get() * time * control) + travel_turn);
        self.state.mover.velocity = velocity.kept();
        self.write(record.speed, velocity.level().size());
        self.write(record.airborne, Real::from(i32::from(!self.is_grounded())));
        ground.map_or(Pose::IDENTITY, |ground| self.ride(record, &ground))
    }

    /// This share of the velocity that its sliders ask for.
    pub(super) fn asked(&self, record: &MoverRecord, share: Real) -> Vec3 {
        let [x, z] = record.velocity.map(|slider| (self.read(slider).unwrap_or_default() * share).to_fx());
        Vec3::new(x, Fx::ZERO, z).no_longer_than(SPEED_MAX)
    }

    fn starts_jump(&mut self, record: &MoverRecord, control: Real) -> bool {
        let owed = if self.is_triggered(record.jump) { GRACE } else { self.state.mover.owed_jump.get() - self.time };
        let jumps =
            owed.is_positive() && self.state.mover.flight.get() < Packed::new(GRACE).get() && control > real!(0.5);
        self.state.mover.owed_jump = Packed::new(if jumps { Real::ZERO } else { owed.max(Real::ZERO) });
        jumps
    }

    /// It gives way to a dynamic body only slowly, so that what is thrown at it hits.
    fn leave_overlaps(&mut self, record: &MoverRecord, mut footing: Vec3) -> Vec3 {
        let (rig, skin) = (self.site.dynamics.rig, record.skin());
        for is_dynamic in [true].into_iter().chain([false; TRIES]) {
            let is_picked = |body: u32| rig.bodies.get(body).is_some_and(|body| body.is_dynamic()) == is_dynamic;
            let touch = self.nearest(record.pill(footing), skin.half(), &|_, shape| is_picked(shape.body));
            let Some(touch) = touch else { if is_dynamic { continue } else { break } };
            let most = if is_dynamic { self.legs(real!(0.5)) * self.time } else { record.radius.get().over::<4>() };
            let way = if self.is_grounded() { touch.normal.level() } else { touch.normal };
            footing += way.heading().by(((skin - touch.distance) / way.size().max(real!(0.25))).min(most));
        }
        footing
    }

    /// Goes as far along `way` as walls let it, and takes their share out of `velocity`. A level way stays level.
    fn slide(
        &mut self,
        record: &MoverRecord,
        mut footing: Vec3,
        mut way: Vec3,
        velocity: &mut Vec3,
        ignored: Option<u32>,
    ) -> Vec3 {
        let (skin, first, is_level) = (record.skin(), way, way.y == Fx::ZERO);
        for _ in 0..TRIES {
            let (length, heading) = (way.size(), way.heading());
            if length < skin.over::<256>() || !way.along(first.heading()).is_positive() {
                break;
            }
            let touch =
                self.cast(record.pill(footing), way, length + skin.shift(2), &|_, shape| Some(shape.body) != ignored);
            let clear = |touch: &Touch| touch.distance - skin / touch.normal.along(heading).abs().max(real!(0.25));
            let Some(touch) = touch else { return footing + way };
            let (gone, normal) = (
                heading.by(clear(&touch).max(Real::ZERO)),
                if is_level { touch.normal.level().heading() } else { touch.normal },
            );
            let yielded = if is_level && ignored.is_none() {
                self.shove(record, &touch, normal, -velocity.along(normal))
            } else {
                Real::ZERO
            };
            if clear(&touch) >= length {
                return footing + way;
            }
            (footing, way) = (footing + gone, way - gone);
            way = way - normal.by(way.along(normal).min(Real::ZERO));
            *velocity -= normal.by((velocity.along(normal) + yielded).min(Real::ZERO));
        }
        footing
    }

    /// Pushes a dynamic body that is in its way. Gives the speed at which that will go.
    fn shove(&mut self, record: &MoverRecord, touch: &Touch, normal: Vec3, speed: Real) -> Real {
        let Some((mass, body)) = self.mass_of(touch.body).zip(self.site.dynamics.state.bodies.get(touch.body as usize))
        else {
            return Real::ZERO;
        };
        let present = -Vec3::from_words(body.velocity.linear).along(normal);
        let force = (mass * (speed - present) / self.time).min(record.push_force.get()).max(Real::ZERO);
        self.push(touch.body, Command::Force(BodyId(0), normal.reals().map(|part| -part * force), [Real::ZERO; 3]));
        (present + force * self.time / mass).max(Real::ZERO)
    }

    /// Pushes litter that its feet are about to meet, which the capsule would pass over.
    fn kick(&mut self, record: &MoverRecord, footing: Vec3, velocity: Vec3) {
        let (radius, reach) = (record.radius.get(), velocity.size() * self.time);
        let feet = Pill::ball(footing + up(radius.half()), radius);
        let touch = reach.is_positive().then(|| self.cast(feet, velocity, reach, &|_, shape| self.is_litter(shape)));
        if let Some(touch) = touch.flatten() {
            let normal = touch.normal.level().heading();
            self.shove(record, &touch, normal, -velocity.along(normal));
        }
    }

    /// From a step above a footing to `depth` under it. Where a ray finds none to walk on, a ball may: at a crack, a bevel or an edge.
    fn ground(&self, record: &MoverRecord, footing: Vec3, depth: Real) -> Option<Ground> {
        let above = record.step_height.get() + record.radius.get();
        let find = |radius: Real| {
            let touch = self.below(Pill::ball(footing + up(above), radius), above - radius + depth)?;
            let (height, is_walkable) = (
                above - radius - touch.distance,
                Real::from(touch.normal.y) >= record.upright.to_real() - real!(0.001),
            );
            Some(Ground { height, touch, is_walkable })
        };
        let under = find(Real::ZERO);
        if under.as_ref().is_some_and(|ground| ground.is_walkable) {
            return under;
        }
        find(record.radius.get().half())
            .filter(|ground| ground.is_walkable && ground.height <= record.step_height.get())
            .or(under)
    }

    fn step_over_ground(
        &mut self,
        record: &MoverRecord,
        from: Vec3,
        mut way: Vec3,
        velocity: &mut Vec3,
    ) -> (Vec3, Option<Touch>) {
        velocity.y = Fx::ZERO;
        for attempt in 0..TRIES {
            let to = self.slide(record, from, way, velocity, None);
            let Some(ground) = self.ground(record, to, record.step_height.get() + record.skin()) else {
                return self.take_off(to);
            };
            let rises = ground.height > record.skin().over::<8>();
            let ceiling =
                || self.cast(record.pill(to), Vec3::Y, ground.height, &|_, _| true).filter(|_| attempt + 1 < TRIES);
            let wall = match (ground.is_walkable, rises) {
                (true, false) => None,
                (true, true) => ceiling().map(|_| -way),
                (false, true) => Some(ground.touch.normal.level()),
                (false, false) => return self.take_off(to),
            };
            let Some(normal) = wall.map(Measured::heading) else { return (to + up(ground.height), Some(ground.touch)) };
            way = if attempt == 0 { way - normal.by(way.along(normal).min(Real::ZERO)) } else { Vec3::ZERO };
            *velocity -= normal.by(velocity.along(normal).min(Real::ZERO));
        }
        self.take_off(from)
    }

    fn take_off(&mut self, footing: Vec3) -> (Vec3, Option<Touch>) {
        self.state.mover.flight = Packed::new(self.time);
        (footing, None)
    }

    fn fly(&mut self, record: &MoverRecord, from: Vec3, way: Vec3, velocity: &mut Vec3) -> (Vec3, Option<Touch>) {
        let (falling, fall) = (-Real::from(velocity.y), -Real::from(way.y));
        let over = self.slide(record, from, way.level(), velocity, None);
        // A slope must not turn its run into a climb.
        let mut upright = up(velocity.y.into());
        let to = self.slide(record, over, up(-fall), &mut upright, None);
        *velocity = velocity.level() + upright;
        let is_wedged = fall > record.skin().over::<8>() && Real::from((over - to).y) < fall.over::<16>();
        self.state.mover.flight =
            Packed::new(if is_wedged { self.time } else { self.state.mover.flight.get() + self.time });
        let Some(ground) = self.ground(record, to, record.skin().over::<4>()).filter(|ground| ground.is_walkable)
        else {
            return (to, None);
        };
        if falling.is_negative() {
            return (to + up(ground.height.max(Real::ZERO)), None);
        }
        let base = self.velocity_at(ground.touch.body, to);
        *velocity = (*velocity + Vec3::from_words(self.state.mover.base) - base).level();
        self.state.mover.flight = Packed::ZERO;
        self.land(falling);
        (to + up(ground.height), Some(ground.touch))
    }

    /// Weighs on the body that it stands on, and gives how that will carry it.
    fn ride(&mut self, record: &MoverRecord, ground: &Touch) -> Pose {
        let (footing, body) = (self.footing(), ground.body);
        // Its mass is not in the solve, so a ball that its weight had set rolling would carry it off for nothing, ever faster.
        if self
            .site
            .dynamics
            .rig
            .shapes
            .get(ground.shape)
            .is_some_and(|shape| shape.form != Form::BOX && self.is_light(&shape, Real::ONE))
        {
            self.state.mover.base = Vec3::ZERO.kept();
            return Pose::IDENTITY;
        }
        if let Some(mass) = self.mass_of(body) {
            // More would throw a light body about.
            let weight = record.mass.get().min(mass * real!(8)) * record.gravity.get();
            self.push(body, Command::ForceAt(BodyId(0), [Real::ZERO, -weight, Real::ZERO], footing));
        }
        let base = self.velocity_at(body, footing);
        self.state.mover.base = base.kept();
        let Some(state) = self.site.dynamics.state.bodies.get(body as usize).filter(|_| body != NONE) else {
            return Pose::IDENTITY;
        };
        let (turn, lever) = (Vec3::from_words(state.velocity.angular).by(self.time), footing - state.position.into());
        if base == Vec3::ZERO && turn == Vec3::ZERO {
            return Pose::IDENTITY;
        }
        let way = Vec3::from_words(state.velocity.linear).by(self.time)
            + (Quat::from_rotation_vector(turn).rotate(lever) - lever);
        let to = self.slide(record, footing, way.level(), &mut Vec3::default(), Some(body)) + up(way.y.into());
        Pose::new(to, about_y(turn.y.into())) * Pose::at(-footing)
    }
}
