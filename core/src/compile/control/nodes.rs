//! Checks each kind of node, and writes its record.

use super::Controls;
use super::expression::{Operation, write_program};
use crate::compile::error::{CompileError, Problem};
use crate::compile::model::RANGE;
use crate::compile::writer::Writer;
use crate::control::{Held, Switch, Tail};
use crate::geom::{Pose, Vec3};
use crate::num::{Fx, Long, Real, quotient};
use crate::rig::def::{
    ConstraintDef, Follow, ModelDef, NodeDef, NodeKind, Signal, SocketDef, SpringChainDef, StretchBy, StretchDef,
};
use crate::rig::heap::Span;
use crate::rig::model::nodes::{
    ColliderRecord, ConstraintRecord, ConstraintTarget, DrivenKeysRecord, ExpressionRecord, NodeRecord, SocketRecord,
    SpringRecord, StretchRecord,
};
use crate::rig::model::records::{Placement, SignalRecord};
use crate::rig::records::NONE;
use crate::rig::{BoneId, Place};
use crate::state::Clamp;
use crate::state::character::CharacterState;
use bytemuck::Zeroable;

impl Clamp {
    /// The least and the most of a scale that keeps its volume.
    pub(super) fn stretch_range(&mut self, [low, high]: [Fx; 2]) -> [Long; 2] {
        let low = self.fx("range", low, [Fx::lit("0.01"), Fx::lit("100")]);
        [low, self.fx("range", high, [low, Fx::lit("100")])].map(Into::into)
    }
}

/// Compiles one node of a control rig.
pub struct NodeCompiler<'a> {
    pub controls: &'a Controls<'a>,
    pub model: &'a ModelDef<'a>,
    pub place: Place,
}

impl NodeCompiler<'_> {
    /// `memory` counts the words that the nodes keep in the state.
    pub fn write(&self, def: &NodeDef, memory: &mut u32, heap: &mut Writer) -> Result<NodeRecord, CompileError> {
        let (rig, place) = (self.controls.rig, self.place);
        let (kind, detail, bytes) = match def.kind {
            NodeKind::Wire(from, factor, to) => (NodeRecord::EXPRESSION, self.wire(from, factor, to, heap)?, 0),
            NodeKind::Expression(to, text) => {
                let program = write_program(heap, |emit| rig.parse(place, "expression", text, emit))?;
                (NodeRecord::EXPRESSION, self.expression(to, program, heap)?, 0)
            }
            NodeKind::DrivenKeys(driver, clip) => {
                let (driver, clip) =
                    (rig.signal(place, "driver", driver)?, place.within("clip", self.model.clips, clip.0)?);
                (NodeRecord::DRIVEN_KEYS, heap.push(DrivenKeysRecord { driver, clip }), 0)
            }
            NodeKind::TwoBoneIk(def) => (NodeRecord::TWO_BONE_IK, heap.push(self.two_bone(&def)?), size_of::<Switch>()),
            NodeKind::ChainIk(def) => (NodeRecord::CHAIN_IK, self.chain(&def, heap)?, size_of::<Switch>()),
            NodeKind::LookAt(def) => (NodeRecord::LOOK_AT, heap.push(self.look_at(&def)?), 0),
            NodeKind::Constraint(def) => (NodeRecord::CONSTRAINT, self.constraint(&def, heap)?, 0),
            NodeKind::Socket(def) => (NodeRecord::SOCKET, self.socket(&def, heap)?, size_of::<Held>()),
            NodeKind::Stretch(def) => (NodeRecord::STRETCH, heap.push(self.stretch(&def)?), 0),
            NodeKind::Character(def) => {
                (NodeRecord::CHARACTER, self.character(def, heap)?, size_of::<CharacterState>())
            }
            NodeKind::Spring(def) => {
                (NodeRecord::SPRING, self.spring(&def, heap)?, size_of::<Tail>() * (def.bones.len() - 1))
            }
            NodeKind::PoseDriver(def) => (NodeRecord::POSE_DRIVER, self.pose_driver(&def, heap)?, 0),
            NodeKind::Bulge(def) => (NodeRecord::BULGE, heap.push(self.bulge(&def)?), 0),
            NodeKind::MorphGroup(def) => (NodeRecord::MORPH_GROUP, self.morph_group(&def, heap)?, 0),
            NodeKind::Sway(def) => {
                let record = self.sway(&def, heap)?;
                (NodeRecord::SWAY, heap.push(record), 4 * record.memory_words())
            }
        };
        let weight = self.controls.amount(place, "weight", def.weight)?;
        Ok(NodeRecord {
            kind,
            weight,
            detail,
            memory: core::mem::replace(memory, memory.saturating_add(bytes as u32 / 4)),
        })
    }

    pub fn bone(&self, field: &'static str, bone: BoneId) -> Result<u32, CompileError> {
        self.place.within(field, self.model.bones, bone.0)
    }

    /// Checks that each bone is somewhere below the one before it.
    pub fn descent(&self, field: &'static str, bones: impl IntoIterator<Item = BoneId>) -> Result<(), CompileError> {
        bones.into_iter().try_fold(NONE, |above, bone| {
            let is_below = self.model.lineage(self.bone(field, bone)?).skip(1).any(|ancestor| ancestor == above);
            if above == NONE || is_below { Ok(bone.0) } else { Err(self.place.error(field, Problem::NotAChain)) }
        })?;
        Ok(())
    }

    fn expression(&self, to: Signal, program: Span, heap: &mut Writer) -> Result<u32, CompileError> {
        if !matches!(to, Signal::Parameter(_) | Signal::JointTarget(..)) {
            return Err(self.place.error("to", Problem::ReadOnly));
        }
        Ok(heap.push(ExpressionRecord { to: self.controls.rig.signal(self.place, "to", to)?, program }))
    }

    fn wire(&self, from: Signal, factor: Fx, to: Signal, heap: &mut Writer) -> Result<u32, CompileError> {
        let factor = self.place.checked(|clamp| Ok(clamp.fx("factor", factor, RANGE)))?;
        let from = self.controls.rig.signal(self.place, "from", from)?;
        let program = write_program(heap, |emit| {
            let scaled =
                [Some(Operation::Signal(from)), Some(Operation::Constant(factor)), Operation::function("*", 2)];
            let added =
                matches!(to, Signal::Parameter(_)).then_some([Some(Operation::Value), Operation::function("+", 2)]);
            scaled.into_iter().chain(added.into_iter().flatten()).flatten().for_each(emit);
            Ok(())
        })?;
        self.expression(to, program, heap)
    }

    fn constraint(&self, def: &ConstraintDef, heap: &mut Writer) -> Result<u32, CompileError> {
        let bone = self.bone("bone", def.bone)?;
        self.place.checked(|clamp| Ok(clamp.count("targets", def.targets.len(), [1, 256])))?;
        let targets = heap.table(def.targets, |_, _, &(target, weight)| {
            let target = self.bone("targets", target)?;
            let [own, theirs] = [bone, target].map(|bone| self.model.at_rest(bone));
            let offset = match def.follow {
                _ if !def.keeps_offset => Pose::IDENTITY,
                Follow::Position => Pose::at(own.translation - theirs.translation),
                _ => Pose::new(
                    theirs.inverse().transform(own.translation),
                    (theirs.rotation().inverse() * own.rotation()).into(),
                ),
            };
            let weight = self.controls.amount(self.place, "targets", weight)?;
            Ok(ConstraintTarget { bone: target, weight, offset: Placement::new(offset) })
        })?;
        let (moves, turns) = (def.follow != Follow::Orientation, def.follow != Follow::Position);
        Ok(heap.push(ConstraintRecord { bone, moves: moves.into(), turns: turns.into(), targets }))
    }

    fn socket(&self, def: &SocketDef, heap: &mut Writer) -> Result<u32, CompileError> {
        if def.holder.is_some_and(|holder| !def.holders.contains(&holder)) {
            return Err(self.place.error("holder", Problem::Missing));
        }
        let (item, holders) =
            (self.bone("item", def.item)?, heap.table(def.holders, |_, _, &bone| self.bone("holders", bone))?);
        Ok(heap.push(SocketRecord { item, holders, holder: def.holder.map_or(NONE, |holder| holder.0) }))
    }

    fn stretch(&self, def: &StretchDef) -> Result<StretchRecord, CompileError> {
        let bone = self.bone("bone", def.bone)?;
        let (reach, signal, factor) = match def.by {
            StretchBy::Reach(other) => {
                let [own, theirs] = [bone, self.bone("reach", other)?].map(|bone| self.model.at_rest(bone).translation);
                if own == theirs {
                    return Err(self.place.error("reach", Problem::SameEnds));
                }
                (other.0, SignalRecord::zeroed(), quotient(Fx::ONE, (theirs - own).rough_length()))
            }
            StretchBy::Signal(signal, factor) => {
                (NONE, self.controls.rig.signal(self.place, "driver", signal)?, factor)
            }
        };
        self.place.checked(|clamp| {
            let range = clamp.stretch_range(def.range);
            let (axis, factor) =
                (clamp.count("axis", def.axis as usize, [0, 2]), clamp.fx("factor", factor, RANGE).into());
            Ok(StretchRecord { bone, axis, reach, signal, factor, range })
        })
    }

    fn spring(&self, def: &SpringChainDef, heap: &mut Writer) -> Result<u32, CompileError> {
        let (rig, length) = (self.controls.rig, [Fx::ZERO, Fx::lit("1000")]);
        self.descent("bones", def.bones.iter().copied())?;
        let record = self.place.checked(|clamp| {
            clamp.count("bones", def.bones.len(), [2, 1024]);
            let tick = Real::from(rig.rate_hz.max(Fx::ONE)).recip();
            let swing = tick * Fx::TAU.into() * clamp.fx("frequency", def.frequency, length).into();
            let ratio = clamp.fx("damping_ratio", def.damping_ratio, [Fx::ZERO, Fx::lit("100")]);
            let gravity_scale = clamp.fx("gravity_scale", def.gravity_scale, [Fx::lit("-100"), Fx::lit("100")]);
            let fall = rig.gravity.to_array().map(|g| (tick * tick * g.into() * gravity_scale.into()).to_fx());
            let colliders = heap.table(def.colliders, |_, _, &([a, b], radius)| {
                let bones = [self.bone("colliders", a)?, self.bone("colliders", b)?];
                Ok(ColliderRecord { bones, radius: clamp.fx("colliders", radius, length).into() })
            })?;
            Ok(SpringRecord {
                bones: heap.list(def.bones.iter().map(|bone| bone.0)),
                colliders,
                stiffness: (swing * swing).to_fx().into(),
                damping: (swing * ratio.into()).shift(1).to_fx().into(),
                drag: (tick * clamp.fx("drag", def.drag, length).into()).to_fx().into(),
                fall: Vec3::from(fall).into(),
                radius: clamp.fx("radius", def.radius, length).into(),
            })
        })?;
        Ok(heap.push(record))
    }
}
