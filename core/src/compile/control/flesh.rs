//! Checks pose drivers, bulges and groups of morphs, and writes their records.

use super::nodes::NodeCompiler;
use crate::compile::error::{CompileError, Problem};
use crate::compile::model::RANGE;
use crate::compile::writer::Writer;
use crate::control::along_band;
use crate::geom::{Position, Rotation, Vec3};
use crate::num::{Fx, Q, quotient};
use crate::rig::def::{
    BonePoint, BulgeDef, DriverMeasure, GroupDial, ModelDef, MorphGroupDef, NodeKind, Parameter, Pattern,
    PoseDriverDef, RigDef, Signal,
};
use crate::rig::heap::Span;
use crate::rig::model::flesh::{BulgeRecord, DialRecord, DriverPose, MorphGroupRecord, PoseDriverRecord, Term};
use crate::rig::records::Settings;

/// With rest.
const POINTS_MAX: usize = PoseDriverDef::POSES_MAX + 1;
/// rad: 1° and 179°, less and plus a little for rounding.
const POSE_GAP_MIN: Fx = Fx::lit("0.01745");
const POSE_ANGLE_MAX: Fx = Fx::lit("3.1242");
/// A band this low is 0 once it is eased.
const BAND_FLOOR: Fx = Fx::from_bits(1 << 14);
/// cos 2°.
const ALIGNMENT_MIN: Fx = Fx::lit("0.99939");
/// m.
const MUSCLE_LENGTH_MIN: Fx = Fx::lit("0.00001");

impl RigDef<'_> {
    /// Whether it or one of its kinds has a node that asks for [`Settings::HAS_FLESH`].
    pub(in crate::compile) fn has_flesh(&self) -> bool {
        let is_flesh = |kind| {
            matches!(kind, NodeKind::PoseDriver(_) | NodeKind::Bulge(_) | NodeKind::MorphGroup(_) | NodeKind::Sway(_))
        };
        let has_flag = |pattern| matches!(pattern, Pattern::Rig(rig) if rig.settings.flags & Settings::HAS_FLESH != 0);
        self.model.iter().flat_map(|model| model.nodes).any(|node| is_flesh(node.kind))
            || self.kinds.iter().any(|kind| has_flag(kind.pattern))
    }
}

/// The bands of the pose at `own`, nearest first. A pose that a nearer one's band has already shut out gets none, so along a
/// row of poses only the two beside the bone have a share, and each has a half midway.
fn write_bands(points: &[Vec3], own: Vec3, heap: &mut Writer) -> Span {
    let mut offsets = [Vec3::ZERO; POINTS_MAX];
    offsets.iter_mut().zip(points).for_each(|(offset, &point)| *offset = point - own);
    offsets.sort_unstable_by_key(|offset| (offset.dot(*offset), offset.to_array()));
    let (mut bands, mut count) = ([Vec3::ZERO; POINTS_MAX], 0);
    for offset in offsets.into_iter().filter(|&offset| offset != Vec3::ZERO) {
        if bands[..count].iter().all(|&band| along_band(band, offset) > BAND_FLOOR) {
            bands[count] = offset.to_array().map(|x| quotient(x, offset.dot(offset))).into();
            count += 1;
        }
    }
    heap.list(bands[..count].iter().map(|&band| Position::from(band)))
}

impl NodeCompiler<'_> {
    /// A point in the space of its bone, whose scale it then has.
    pub fn bone_point(&self, field: &'static str, point: BonePoint) -> Result<Vec3, CompileError> {
        let bone = self.bone(field, point.bone)?;
        let position = self.place.checked(|clamp| Ok(clamp.vector(field, point.position, ModelDef::RANGE)))?;
        if position == Vec3::ZERO {
            return Ok(position);
        }
        let (axes, position) = (self.model.at_rest(bone).axes, position.to_array());
        Ok([0, 1, 2].map(|k| quotient(position[k], axes[k].rough_length())).into())
    }

    fn term(&self, field: &'static str, parameter: Parameter, factor: Fx) -> Result<Term, CompileError> {
        let scalar = self.controls.rig.signal(self.place, field, Signal::Parameter(parameter))?.index;
        self.place.checked(|clamp| Ok(Term { scalar, factor: clamp.fx(field, factor, RANGE).into() }))
    }

    pub fn pose_driver(&self, def: &PoseDriverDef, heap: &mut Writer) -> Result<u32, CompileError> {
        let place = self.place;
        place.checked(|clamp| Ok(clamp.count("poses", def.poses.len(), [1, PoseDriverDef::POSES_MAX as u32])))?;
        if def.axis == Vec3::ZERO {
            return Err(place.error("axis", Problem::Zero));
        }
        let record = PoseDriverRecord {
            bone: self.bone("bone", def.bone)?,
            frame: Rotation::between(Vec3::X.direction(), def.axis.direction()),
            measures_swing: (def.measure != DriverMeasure::Twist).into(),
            measures_twist: (def.measure != DriverMeasure::Swing).into(),
            poses: heap.reserve::<DriverPose>(1 + def.poses.len()),
        };
        let points = &mut [Vec3::ZERO; POINTS_MAX][..=def.poses.len()];
        for (index, pose) in (1..).zip(def.poses) {
            let point = record.point(place.unit("poses", pose.turn)?.words());
            if point.x.abs().max(Vec3 { x: Fx::ZERO, ..point }.rough_length()) > POSE_ANGLE_MAX {
                return Err(place.error("poses", Problem::HalfTurn { pose: index - 1 }));
            }
            if let Some(other) = points[..index].iter().position(|&other| (other - point).rough_length() < POSE_GAP_MIN)
            {
                return Err(place.error("poses", Problem::SamePose { pose: index - 1, other: other.checked_sub(1) }));
            }
            points[index] = point;
        }
        let sums = core::iter::once(&[][..]).chain(def.poses.iter().map(|pose| pose.adds));
        for (index, (&point, adds)) in points.iter().zip(sums).enumerate() {
            let terms = heap.table(adds, |_, _, &(parameter, factor)| self.term("poses", parameter, factor))?;
            let bands = write_bands(points, point, heap);
            heap.set(record.poses, index, DriverPose { point: point.into(), bands, terms });
        }
        Ok(heap.push(record))
    }

    pub fn bulge(&self, def: &BulgeDef) -> Result<BulgeRecord, CompileError> {
        let (bone, ends) = (self.bone("bone", def.bone)?, def.ends.map(|end| end.bone.0));
        let points = [self.bone_point("origin", def.ends[0])?, self.bone_point("insertion", def.ends[1])?];
        let [origin, insertion] = [0, 1].map(|end| self.model.at_rest(ends[end]).transform(points[end]));
        let (rest, line) = (self.model.at_rest(bone), insertion - origin);
        if line.rough_length() < MUSCLE_LENGTH_MIN {
            return Err(self.place.error("insertion", Problem::SameEnds));
        }
        let is_along = |axis: &Vec3| axis.direction().along(line.direction()).to_fx().abs() >= ALIGNMENT_MIN;
        let axis = rest.axes.iter().position(is_along).ok_or(self.place.error("bone", Problem::Askew))?;
        let (to_own, to_parent) = (rest.inverse(), self.model.at_rest(self.model.parent(bone)).inverse());
        Ok(BulgeRecord {
            bone,
            axis: axis as u32,
            ends,
            points: points.map(Position::from),
            rotation: self.model.at_rest(ends[0]).rotation().inverse() * rest.rotation(),
            line: to_own.transform_vector(line).direction(),
            middle: to_own.transform(origin.mix(insertion, Q::ONE.half())).into(),
            length: to_parent.transform_vector(line).rough_length().into(),
            range: self.place.checked(|clamp| Ok(clamp.stretch_range(def.range)))?,
        })
    }

    fn dial(&self, dial: GroupDial) -> Result<DialRecord, CompileError> {
        let scalar = self.controls.rig.signal(self.place, "slider", dial.slider.into())?.index;
        Ok(DialRecord { scalar, is_binary: dial.is_binary.into() })
    }

    pub fn morph_group(&self, def: &MorphGroupDef, heap: &mut Writer) -> Result<u32, CompileError> {
        let record = MorphGroupRecord {
            dial: self.dial(def.dial)?,
            terms: heap
                .table(def.morphs, |_, _, &(morph, factor)| self.term("morphs", Parameter::Morph(morph), factor))?,
            blocked_by: heap.table(def.blocked_by, |_, _, &dial| self.dial(dial))?,
            faded_by: heap.table(def.faded_by, |_, _, &dial| self.dial(dial))?,
        };
        Ok(heap.push(record))
    }
}
