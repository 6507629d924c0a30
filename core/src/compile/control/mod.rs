//! Compiles a model's nodes, its state machines and its ties to bodies.

mod character;
mod expression;
mod flesh;
mod ik;
mod names;
mod nodes;
mod order;
mod sway;

use super::error::{CompileError, Cycle, Problem};
use super::model::SHARE;
use super::writer::Writer;
use crate::clip::start_playback;
use crate::geom::Pose;
use crate::num::Fx;
use crate::rig::def::{Amount, BindingDef, ModelDef, RigDef, StateDef, TransitionDef};
use crate::rig::heap::Span;
use crate::rig::model::nodes::{AmountRecord, BindingRecord, GraphRecord, MuscleRecord, StateRecord, TransitionRecord};
use crate::rig::model::records::Placement;
use crate::rig::records::NONE;
use crate::rig::{NodeId, Place, StateId};
use expression::write_program;
use nodes::NodeCompiler;

/// A model whose bones, parameters and clips have been checked, and its rig.
pub struct Controls<'a> {
    pub rig: &'a RigDef<'a>,
    pub model: &'a ModelDef<'a>,
}

impl Controls<'_> {
    /// `work` holds [`work_words`](Self::work_words) zeros, unless the heap only counts.
    pub fn write(&self, work: &mut [u32], heap: &mut Writer) -> Result<GraphRecord, CompileError> {
        let (model, mut memory_words) = (self.model, 0);
        Place::Model.checked(|clamp| Ok(clamp.count("nodes", self.step_count(), [0, Cycle::STEPS_MAX])))?;
        let nodes = heap.table(model.nodes, |heap, index, def| {
            let compiler = NodeCompiler { controls: self, model, place: Place::Node(NodeId(index)) };
            compiler.write(def, &mut memory_words, heap)
        })?;
        let (bindings, order) = (self.write_bindings(heap)?, heap.reserve::<u32>(self.step_count()));
        Ok(GraphRecord {
            nodes,
            order,
            memory_words,
            triggers: Place::Model
                .checked(|clamp| Ok(clamp.count("triggers", model.triggers.len(), [0, GraphRecord::TRIGGERS_MAX])))?,
            states: heap.table(model.states, |heap, index, def| self.state(Place::State(StateId(index)), def, heap))?,
            transitions: heap
                .table(model.transitions, |heap, index, def| self.transition(Place::Transition(index), def, heap))?,
            bindings,
            muscles: self.write_muscles(bindings, heap)?,
            early: if heap.is_counting() || self.step_count() == 0 { 0 } else { self.sort(heap.items(order), work)? },
        })
    }

    fn amount(&self, place: Place, field: &'static str, amount: Amount) -> Result<AmountRecord, CompileError> {
        Ok(AmountRecord {
            share: place.checked(|clamp| Ok(clamp.word(field, amount.share, SHARE)))?,
            slider: amount.slider.map_or(Ok(NONE), |slider| Ok(self.rig.signal(place, field, slider.into())?.index))?,
        })
    }

    fn state(&self, place: Place, def: &StateDef, heap: &mut Writer) -> Result<StateRecord, CompileError> {
        def.play.iter().try_for_each(|play| self.model.check_play(place, play))?;
        place.checked(|clamp| {
            let playback = def.play.map_or(NONE, |play| heap.push(start_playback(&play, clamp)));
            Ok(StateRecord { layer: clamp.count("layer", def.layer as usize, [0, self.model.layers - 1]), playback })
        })
    }

    fn transition(
        &self,
        place: Place,
        def: &TransitionDef,
        heap: &mut Writer,
    ) -> Result<TransitionRecord, CompileError> {
        let (states, to) = (self.model.states, place.within("to", self.model.states, def.to.0)?);
        let from = def.from.map_or(Ok(NONE), |from| place.within("from", states, from.0))?;
        if states.get(from as usize).is_some_and(|from| from.layer != states[to as usize].layer) {
            return Err(place.error("to", Problem::OtherLayer));
        }
        let is_free = def.when.trim().is_empty();
        Ok(TransitionRecord {
            from,
            to,
            when: write_program(
                heap,
                |emit| if is_free { Ok(()) } else { self.rig.parse(place, "when", def.when, emit) },
            )?,
            trigger: def.trigger.map_or(Ok(NONE), |trigger| place.within("trigger", self.model.triggers, trigger.0))?,
            at_end: def.at_end.into(),
            fade: place.checked(|clamp| Ok(clamp.fx("fade", def.fade, [Fx::ZERO, Fx::lit("100000")]).into()))?,
        })
    }

    fn write_bindings(&self, heap: &mut Writer) -> Result<Span, CompileError> {
        let (model, bodies) = (self.model, self.rig.bodies);
        let placement = Place::Model.pose("placement", model.placement)?.get();
        let span = heap.table(model.bindings, |_, index, def| {
            let place = Place::Binding(index);
            let (body, bone) =
                (place.within("body", bodies, def.body.0)?, place.within("bone", model.bones, def.bone.0)?);
            let poses = |def: &BindingDef| !bodies[def.body.index()].kinematic;
            let earlier = || model.bindings[..index as usize].iter();
            if earlier().any(|other| other.body == def.body) {
                return Err(place.error("body", Problem::Repeated));
            }
            if poses(def) && earlier().any(|other| other.bone == def.bone && poses(other)) {
                return Err(place.error("bone", Problem::Repeated));
            }
            let Pose { position, rotation } = bodies[body as usize].pose;
            let pose = Pose::new(position, Place::Body(def.body).unit("pose.rotation", rotation)?);
            let offset = Placement::new((placement * model.at_rest(bone).pose()).inverse() * pose);
            Ok(BindingRecord { body, bone, blend: self.amount(place, "blend", def.blend)?, offset })
        })?;
        heap.items::<BindingRecord>(span).sort_unstable_by_key(|binding| (binding.bone, binding.body));
        Ok(span)
    }

    fn write_muscles(&self, bindings: Span, heap: &mut Writer) -> Result<Span, CompileError> {
        let span = heap.table(self.model.muscles, |heap, index, def| {
            let place = Place::Muscle(index);
            let joint = &self.rig.joints[place.within("joint", self.rig.joints, def.joint.0)? as usize];
            let ends = [joint.body_a, joint.body_b];
            if ends.iter().flatten().any(|&body| self.model.bindings.iter().all(|binding| binding.body != body)) {
                return Err(place.error("joint", Problem::Unbound));
            }
            if self.model.muscles[..index as usize].iter().any(|other| other.joint == def.joint) {
                return Err(place.error("joint", Problem::Repeated));
            }
            let records: &[BindingRecord] = heap.items(bindings);
            let binding = |body| records.iter().position(|binding| Some(crate::BodyId(binding.body)) == body);
            let bindings = ends.map(|body| binding(body).map_or(NONE, |binding| binding as u32));
            Ok(MuscleRecord { joint: def.joint.0, bindings, strength: self.amount(place, "strength", def.strength)? })
        })?;
        heap.items::<MuscleRecord>(span).sort_unstable_by_key(|muscle| muscle.joint);
        Ok(span)
    }
}
