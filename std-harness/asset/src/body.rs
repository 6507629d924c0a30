//! Bodies, and the events that act on them.

use bumpalo::Bump;
use sinew_core::{BodyDef, BodyId, Command, Real, Vec3};

use crate::Material;
use crate::event::Timeline;
use crate::inertia::INERTIA;
use crate::math::ZERO;
use crate::prelude::*;
use crate::rigging::Amount;
use crate::shape::LAYERS;
use crate::shape::ONE_SHAPE;
use crate::solids::Solids;
use crate::{Inertia, Placement, Rotation, Shape};

keys! {
    pub struct Body by name => BodyDef<'_> {
        /// What joints and events call it.
        name [required]: String;
        /// [Ties the body to this bone](ragdolls.md#by-hand), as the two stand at rest. A kinematic body is carried by
        /// the bone, and a dynamic one poses it. Either starts where the first pose puts it.
        bone: Option<String>;
        /// How much of the bone's pose comes from the body: a share, a slider's name, or both.
        blend: Amount;
        /// It moves at its set velocity whatever acts on it.
        kinematic: bool => kinematic;
        /// Its mass. A kinematic body needs none.
        mass [required_if(!*kinematic)]: f64 = 1.0, Kind::Mass => mass;
        /// In the world, at the start.
        placement [flat]: Placement => pose;
        /// Its centre of mass, in the body's space.
        center_of_mass [otherwise("the shapes' centroid if the inertia comes from them, or else the origin")]:
            Option<Vector>, Kind::Length => center_of_mass;
        /// `"shapes"` spreads the mass evenly through them. Or one moment, three, or a table of principal moments or of
        /// a tensor.
        inertia: Inertia, INERTIA => inertia;
        /// That of its centre of mass at the start, in world axes. A body that starts by swinging on a joint needs this and its spin.
        linear_velocity: Vector, Kind::Speed => linear_velocity;
        /// Its spin at the start, in world axes.
        angular_velocity: Vector, Kind::AngularSpeed => angular_velocity;
        /// Multiplies the rig's gravity.
        gravity_scale: f64 = 1.0 => gravity_scale;
        /// The rate at which it loses speed.
        linear_damping: f64, Kind::Frequency => linear_damping;
        /// The rate at which it loses spin.
        angular_damping: f64, Kind::Frequency => angular_damping;
        /// A cap on its speed. As in PhysX, it is applied before joints and contacts act, so a drive can pass it by
        /// what it adds in one substep.
        max_linear_speed: Option<f64>, Cap(Kind::Speed) => linear_speed_max;
        /// A cap on its spin, applied as `max_linear_speed` is.
        max_angular_speed: Option<f64>, Cap(Kind::AngularSpeed) => angular_speed_max;
        /// If false, a tumbling body keeps its angular velocity, as in Unity.
        gyroscopic: bool = true => gyroscopic;
        /// The names of bodies that it never collides with. One of the two need name the other.
        passes_through: Vec<String>;
        + |keys| {
            let key = key("shape", "One [shape](rig-files.md#shapes).").stands_for(&["shapes"]);
            keys.add(key.written_if(shapes.len() == 1), shapes, ONE_SHAPE)
        };
        /// In place of `shape`: a list of shapes.
        shapes [excludes("shape"), written_if(shapes.len() > 1)]: Vec<Shape>,
            List::inner("bodies.shapes", Wrap::Always).long();
    }
}

impl Body {
    pub(crate) fn def<'a>(
        &'a self,
        names: &Names<'_>,
        arena: &'a Bump,
        solids: &mut Solids<'a>,
    ) -> Lowered<BodyDef<'a>> {
        let shapes = arena.alloc_slice_copy(&each_under("shapes", &self.shapes, |_, shape| shape.def(solids))?);
        let mut def = BodyDef::new(&self.name, Real::ZERO, Vec3::ZERO).with_shapes(shapes);
        let others = self.passes_through.iter().map(|name| names.body("passes_through", name));
        def.passes_through = arena.alloc_slice_copy(&others.collect::<Lowered<Vec<_>>>()?);
        self.fill(&mut def).map(|()| def)
    }
}

keys! {
    /// Vectors are in world axes.
    pub enum BodyAction {
        /// Strikes a body.
        Impulse = "impulse" {
            /// The linear impulse.
            linear: Vector, Kind::Impulse;
            /// The angular impulse.
            angular: Vector, Kind::AngularImpulse;
            /// Where it is struck.
            point [otherwise("the centre of mass")]: Option<Vector>, Kind::Length;
        }
        /// Pushes a body for a time.
        Force = "force" {
            /// The force.
            linear [engine_name("force")]: Vector, Kind::Force;
            /// The torque.
            angular [engine_name("torque")]: Vector, Kind::Torque;
            /// Where it acts, as a place in the world.
            point [otherwise("the centre of mass")]: Option<Vector>, Kind::Length;
            /// How long it lasts.
            duration [otherwise("one tick")]: Option<f64>, Kind::Time;
        }
        /// Sets both of a body's velocities.
        SetVelocity = "set_velocity" {
            /// Its velocity.
            linear: Vector, Kind::Speed;
            /// Its spin.
            angular: Vector, Kind::AngularSpeed;
        }
        /// Puts a body there at once. What is left out is as the body started.
        Teleport = "teleport" (to: Destination)
        /// Carries a kinematic body there within one tick, and stops it. What is left out is as the body started.
        MoveTo = "move_to" (to: Destination)
        /// [Changes a body](worlds.md#changing-bodies). What is left out stays as it is.
        Change = "change" (change: Change)
    }
}

keys! {
    pub struct Destination {
        /// Where its origin goes.
        position: Option<Vector>, Kind::Length;
        rotation [flat]: Option<Rotation>;
    }
}

keys! {
    pub struct Change {
        /// Its inertia changes in proportion.
        mass: Option<f64>, Kind::Mass;
        /// Multiplies the world's gravity.
        gravity_scale: Option<f64>, Kind::Ratio;
        /// For all its shapes. Its friction and restitution are taken.
        material: Option<Material>, optional(Plain);
        /// For all its shapes. If only `collides_with` is given, it is `[0]`.
        layers: Option<u32>, optional(LAYERS);
        /// For all its shapes. If only `layers` is given, it is `"all"`.
        collides_with: Option<u32>, optional(LAYERS);
        /// For a body that starts dynamic, and hangs from no joint.
        kinematic: Option<bool>;
    }
}

impl Change {
    fn commands(&self, id: BodyId) -> Lowered<[Option<Command>; 5]> {
        let surface = |own: Material| {
            Ok(Command::Material(id, own.friction.lower("material")?, own.restitution.lower("material")?))
        };
        let layers = Command::Layers(id, self.layers.unwrap_or(1), self.collides_with.unwrap_or(u32::MAX));
        Ok([
            self.mass.map(|mass| mass.lower("mass")).transpose()?.map(|mass| Command::Mass(id, mass)),
            self.gravity_scale
                .map(|scale| scale.lower("gravity_scale"))
                .transpose()?
                .map(|scale| Command::GravityScale(id, scale)),
            self.material.map(surface).transpose()?,
            self.layers.or(self.collides_with).map(|_| layers),
            self.kinematic.map(|is_kinematic| Command::Kinematic(id, is_kinematic)),
        ])
    }
}

impl BodyAction {
    /// `start` is where the body starts.
    pub(crate) fn add_commands(&self, id: BodyId, start: Placement, timeline: &mut Timeline) -> Lowered<()> {
        let pose = |to: &Destination| {
            Placement {
                position: to.position.unwrap_or(start.position),
                rotation: to.rotation.unwrap_or(start.rotation),
            }
            .pose()
        };
        match self {
            Self::Impulse { linear, angular, point } => {
                let (push, spin) = (linear.lower("linear")?, angular.lower("angular")?);
                match point {
                    None => timeline.add(Command::Impulse(id, push, spin)),
                    Some(point) => {
                        timeline.add(Command::ImpulseAt(id, push, point.lower("point")?));
                        timeline.extend((*angular != ZERO).then_some(Command::Impulse(id, [Real::ZERO; 3], spin)));
                    }
                }
            }
            Self::Force { linear, angular, point, duration } => {
                let (force, torque) = (linear.lower("linear")?, angular.lower("angular")?);
                let commands = match point {
                    None => [Some(Command::Force(id, force, torque)), None],
                    Some(point) => [
                        Some(Command::ForceAt(id, force, point.lower("point")?)),
                        (*angular != ZERO).then_some(Command::Force(id, [Real::ZERO; 3], torque)),
                    ],
                };
                for command in commands.into_iter().flatten() {
                    timeline.repeat(command, "duration", duration.unwrap_or_default())?;
                }
            }
            Self::SetVelocity { linear, angular } => {
                timeline.add(Command::Velocity(id, linear.lower("linear")?, angular.lower("angular")?));
            }
            Self::Change(change) => timeline.extend(change.commands(id)?.into_iter().flatten()),
            Self::Teleport(to) => timeline.add(Command::Teleport(id, pose(to)?)),
            Self::MoveTo(to) => {
                timeline.add(Command::MoveTo(id, pose(to)?));
                timeline.add_after(1, Command::Velocity(id, Vec3::ZERO, Vec3::ZERO));
            }
        }
        Ok(())
    }
}
