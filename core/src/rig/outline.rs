//! What a tool needs to draw a compiled rig: its shapes, its rods, its blend shapes, and what its outputs follow.

use super::def::{Coordinate, Geometry, Signal};
use super::id::{BodyId, BoneId, HullId, JointId, MorphId, OutputId, TriangleMeshId};
use super::image::Rig;
use super::model::Mesh;
use super::model::records::{DeltaRecord, SignalRecord, TargetRecord};
use super::records::{Form, NONE, ShapeRecord, TieKind};
use crate::geom::{Pose, Quat, Vec3};
use crate::num::Fx;

/// What never changes about a shape.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ShapeInfo {
    /// `None` for the ground.
    pub body: Option<BodyId>,
    /// In the body's own space, or for the ground in the world.
    pub pose: Pose,
    /// A capsule of no length is given as a sphere.
    pub geometry: Geometry,
    /// Its place in the body's list.
    pub index: u32,
    /// Whether it is a sensor.
    pub sensor: bool,
}

impl Rig<'_> {
    /// The ground and the shapes of its own bodies, planes first.
    pub fn shapes(&self) -> impl Iterator<Item = ShapeInfo> + '_ {
        let is_own = |shape: &ShapeRecord| shape.body == NONE || (shape.body as usize) < self.body_count();
        (0..).zip(self.shapes.iter()).filter(move |(_, shape)| is_own(shape)).map(|(index, shape)| {
            let principal = self
                .bodies
                .get(shape.body)
                .map_or(Pose::IDENTITY, |body| Pose::new(Vec3::from_words(body.center), Quat::from(body.principal)));
            let (geometry, frame) = self.geometry(index, &shape);
            let pose = principal * Pose::new(shape.center.into(), shape.rotation.into());
            ShapeInfo {
                body: (shape.body != NONE).then_some(BodyId(shape.body)),
                pose: frame.map_or(pose, |frame| pose * frame.inverse()),
                geometry,
                index: shape.index,
                sensor: self.is_sensor(index, &shape),
            }
        })
    }

    /// With the frame that its record stands for, in the space of its definition, if the two differ.
    fn geometry(&self, index: u32, shape: &ShapeRecord) -> (Geometry, Option<Pose>) {
        let (size, id) = (Vec3::from(shape.size), self.detail(index).id);
        match shape.form {
            Form::PLANE => (Geometry::Plane, None),
            Form::BOX => (Geometry::Box { half_extents: size }, None),
            Form::CYLINDER => (Geometry::Cylinder { radius: size.y, half_length: size.x }, None),
            Form::HULL => (Geometry::Hull(HullId(id)), Some(self.hull_of(index).frame())),
            Form::MESH => {
                (Geometry::Mesh(TriangleMeshId(id)), Some(Pose::at(Vec3::from_wide(self.mesh_of(index).center))))
            }
            _ if size.x == 0 => (Geometry::Sphere { radius: size.y }, None),
            _ => (Geometry::Capsule { radius: size.y, half_length: size.x }, None),
        }
    }

    /// The ends of each of its own rods: a body and a point in that body's space, or `None` and a point of the world.
    #[doc(hidden)]
    pub fn rod_ends(&self) -> impl Iterator<Item = [(Option<BodyId>, Vec3); 2]> + '_ {
        let is_own = |body: &u32| *body == NONE || (*body as usize) < self.body_count();
        self.ties.iter().filter(move |tie| tie.kind == TieKind::ROD && tie.bodies.iter().all(is_own)).map(|tie| {
            [0, 1].map(|side| match self.bodies.get(tie.bodies[side]) {
                Some(body) => {
                    let lever = Quat::from(body.principal).rotate(Vec3::from_words(tie.anchors[side]));
                    (Some(BodyId(tie.bodies[side])), Vec3::from_words(body.center) + lever)
                }
                None => (None, tie.origin.into()),
            })
        })
    }

    /// What an output follows. `None` if the rig has no such output.
    pub fn output_signal(&self, id: OutputId) -> Option<Signal> {
        self.signal(self.output_records().get(id.0)?.signal)
    }

    /// What [`Command::AimOutput`](crate::Command::AimOutput) sets. `None` if the rig has no such output.
    #[doc(hidden)]
    pub fn output_input(&self, id: OutputId) -> Option<Signal> {
        self.signal(self.output_records().get(id.0)?.input)
    }

    fn signal(&self, signal: SignalRecord) -> Option<Signal> {
        let (index, coordinate) = (signal.index, Coordinate::ALL[signal.coordinate()]);
        Some(match signal.kind() {
            SignalRecord::SCALAR => Signal::Parameter(self.model()?.parameter(index)),
            SignalRecord::BONE => Signal::Bone(BoneId(index), coordinate),
            SignalRecord::BEND => Signal::Bend(BoneId(index)),
            SignalRecord::JOINT => Signal::Joint(JointId(index), coordinate),
            SignalRecord::JOINT_TARGET => Signal::JointTarget(JointId(index), coordinate),
            _ => Signal::Time,
        })
    }
}

impl<'a> Mesh<'a> {
    /// Each blend shape: its morph, the weight at which it applies in full, and for each vertex that it moves, the index
    /// and the changes of position and normal. A morph's in-betweens are adjacent, in rising order of weight.
    pub fn blend_shapes(
        &self,
    ) -> impl Iterator<Item = (MorphId, Fx, impl Iterator<Item = (u32, Vec3, Vec3)> + use<'a>)> + use<'a> {
        let (heap, exponent) = (self.heap, self.record.exponent);
        heap.table::<TargetRecord>(self.record.targets).iter().map(move |target| {
            let deltas = heap.table::<DeltaRecord>(target.deltas).iter().map(move |delta| {
                let position = Vec3::from_wide(delta.change.position.wide().shift_as(exponent));
                (delta.vertex, position, Vec3::from_words(delta.change.normal))
            });
            (MorphId(target.morph), target.weight.fx(), deltas)
        })
    }
}
