//! The records of shapes, planes first.

use super::body::DISTANCE_MAX;
use super::error::{CompileError, Problem};
use super::mass::{SIZE_MAX, unit};
use crate::geom::{Position, Quat, Rotation, Scaled, Vec3, W3};
use crate::num::{Fx, Q, Real, Wide};
use crate::rig::def::{BodyDef, Geometry, Material, RigDef, ShapeDef};
use crate::rig::records::{BodyRecord, Form, NONE, ShapeRecord};
use crate::rig::{BodyId, Place};
use crate::state::Clamp;
use bytemuck::Zeroable;

const SIZE_MIN: Fx = Fx::lit("0.00001");
/// For the shapes of a kinematic body, which may be a whole level.
const SCENERY_MAX: Fx = Fx::lit("10000");
pub const CONTACTS_MAX: u32 = 1 << 20;

pub fn is_plane(shape: &ShapeDef) -> bool {
    matches!(shape.geometry, Geometry::Plane)
}

pub fn usual_contacts(is_box: bool) -> u32 {
    if is_box { 12 } else { 6 }
}

/// Checks one of a body's shapes.
pub fn check_shape(place: Place, shape: &ShapeDef, body: &BodyDef) -> Result<(), CompileError> {
    place.checked(|clamp| {
        let extent_max = if body.kinematic { SCENERY_MAX } else { SIZE_MAX };
        clamp.vector("shapes.pose.position", shape.pose.position, extent_max);
        shape.material.inspect(|material| {
            _ = surface(["shapes.material.friction", "shapes.material.restitution"], material, clamp)
        });
        let mut size = |field, value, range| _ = clamp.fx(field, value, range);
        match shape.geometry {
            Geometry::Sphere { radius } => size("shapes.radius", radius, [SIZE_MIN, SIZE_MAX]),
            Geometry::Capsule { radius, half_length } => {
                size("shapes.radius", radius, [SIZE_MIN, SIZE_MAX]);
                size("shapes.half_length", half_length, [Fx::ZERO, SIZE_MAX]);
            }
            Geometry::Box { half_extents } => {
                half_extents
                    .to_array()
                    .into_iter()
                    .for_each(|x| size("shapes.half_extents", x, [SIZE_MIN, extent_max]));
            }
            Geometry::Plane if body.kinematic => {}
            Geometry::Plane => return Err(place.error("shapes", Problem::MovingPlane)),
        }
        unit(place, "shapes.pose.rotation", shape.pose.rotation).map(|_| ())
    })
}

fn surface(fields: [&'static str; 2], material: &Material, clamp: &mut Clamp) -> (Q, Q) {
    (
        clamp.word(fields[0], material.friction, [Fx::ZERO, Fx::lit("16")], 26),
        clamp.word(fields[1], material.restitution, [Fx::ZERO, Fx::ONE], 30),
    )
}

impl RigDef<'_> {
    /// Every shape but the ground, with its body and its place in that body's list.
    pub(super) fn shapes(&self) -> impl Iterator<Item = (usize, u32, &ShapeDef)> {
        self.bodies
            .iter()
            .enumerate()
            .flat_map(|(body, def)| (0..).zip(def.shapes).map(move |(index, shape)| (body, index, shape)))
    }

    /// The contacts that its own shapes usually need.
    pub(super) fn own_contacts(&self) -> u32 {
        let moving = self.shapes().filter(|(body, ..)| !self.bodies[*body].kinematic);
        moving
            .map(|(.., shape)| usual_contacts(matches!(shape.geometry, Geometry::Box { .. })))
            .fold(0, u32::saturating_add)
    }

    /// The size of the contact pool, given what all shapes usually need: 0 if nothing can touch.
    pub(super) fn contact_pool(&self, usual: u32) -> u32 {
        let solid_bodies = self.bodies.iter().filter(|body| !body.shapes.is_empty()).count()
            + usize::from(self.ground_height.is_some());
        if usual == 0 || solid_bodies < 2 && self.kinds.is_empty() {
            0
        } else {
            self.contacts_max.unwrap_or(usual.saturating_add(8)).min(CONTACTS_MAX)
        }
    }

    pub(super) fn write_shapes(&self, bodies: &[BodyRecord], records: &mut [ShapeRecord]) -> Result<(), CompileError> {
        let ground = Place::Rig.checked(|clamp| {
            clamp.fx(
                "contacts_max",
                Fx::saturating_from_num(self.contacts_max.unwrap_or(0)),
                [Fx::ZERO, Fx::from_num(CONTACTS_MAX)],
            );
            let (friction, restitution) = surface(["material.friction", "material.restitution"], &self.material, clamp);
            let height =
                clamp.fx("ground_height", self.ground_height.unwrap_or(Fx::ZERO), [-DISTANCE_MAX, DISTANCE_MAX]);
            Ok(ShapeRecord {
                form: Form::PLANE,
                body: NONE,
                center: Position::new(W3([Wide::ZERO, height.into(), Wide::ZERO])),
                rotation: Rotation::IDENTITY,
                friction,
                restitution,
                layers: 1,
                collides_with: u32::MAX,
                ..ShapeRecord::zeroed()
            })
        })?;
        let with_planes = |planes: bool| self.shapes().filter(move |(.., shape)| is_plane(shape) == planes);
        let shapes = with_planes(true)
            .chain(with_planes(false))
            .map(|(body, index, shape)| record(shape, BodyId(body as u32), index, &bodies[body], &ground));
        records
            .iter_mut()
            .zip(self.ground_height.map(|_| ground).into_iter().chain(shapes))
            .for_each(|(slot, record)| *slot = record);
        Ok(())
    }
}

/// For a shape that has been checked. `usual` has the rig's own material.
fn record(shape: &ShapeDef, id: BodyId, index: u32, body: &BodyRecord, usual: &ShapeRecord) -> ShapeRecord {
    let length = |v: Vec3| Scaled::new(v.wide(), -32).length_squared().sqrt();
    let (form, size, radius) = match shape.geometry {
        Geometry::Sphere { radius } => (Form::ROUNDED, Vec3::new(Fx::ZERO, radius, Fx::ZERO), radius.into()),
        Geometry::Capsule { radius, half_length } => {
            (Form::ROUNDED, Vec3::new(half_length, radius, Fx::ZERO), (radius + half_length).into())
        }
        Geometry::Box { half_extents } => (Form::BOX, half_extents, length(half_extents)),
        Geometry::Plane => (Form::PLANE, Vec3::ZERO, Real::from(16)),
    };
    let center = Quat::from(body.principal.inverse()).rotate(shape.pose.position - Vec3::from_words(body.center, 25));
    // Turning about its own centre, a ball's surface stays where it is.
    let turning = if form == Form::ROUNDED { size.x.into() } else { radius };
    let own = shape.material.map(|material| surface([""; 2], &material, &mut Clamp::default()));
    let (friction, restitution) = own.unwrap_or((usual.friction, usual.restitution));
    ShapeRecord {
        form,
        body: id.0,
        index,
        center: Position::new(center.wide()),
        rotation: (body.principal.inverse() * shape.pose.rotation.words().unit().unwrap_or(Rotation::IDENTITY))
            .renormalised(),
        size: Position::new(size.wide()),
        radius: radius.to_word(16),
        reach: (length(center) + turning).to_word(16),
        friction,
        restitution,
        layers: shape.layers,
        collides_with: shape.collides_with,
    }
}
