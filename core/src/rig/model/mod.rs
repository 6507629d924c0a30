//! A compiled model, read in place.

pub(crate) mod character;
pub(crate) mod flesh;
pub(crate) mod looks;
mod mesh;
pub(crate) mod nodes;
pub(crate) mod records;

pub use mesh::{Mesh, Pruning};

use super::def::{BoneDef, ControlDef, Coordinate, EulerOrder, MorphDef, Parameter, SliderDef};
use super::heap::{Heap, Names, Span};
use super::id::{BoneId, ClipId, ControlId, MaskId, MeshId, MorphId, NodeId, SliderId, StateId, TriggerId};
use super::image::Rig;
use super::records::NONE;
use super::table::Table;
use crate::num::Fx;
use core::fmt;
use nodes::{BindingRecord, GraphRecord, MuscleRecord, NodeRecord, StateRecord};
use records::{BoneRecord, ClipRecord, ControlRecord, MeshesRecord, ModelRecord, Port, ScalarRecord, TrackRecord};

/// A rig's skeleton, parameters, clips and meshes. It never changes, and every instance shares it.
#[derive(Clone, Copy)]
pub struct Model<'a> {
    pub(crate) record: ModelRecord,
    pub(crate) heap: Heap<'a>,
    pub(crate) bones: Table<'a, BoneRecord>,
    pub(crate) scalars: Table<'a, ScalarRecord>,
    pub(crate) mesh_heap: Heap<'a>,
    pub(crate) meshes: MeshesRecord,
    names: Names<'a>,
    /// How many names come before the model's.
    first_name: u32,
}

/// The model's lists of names, in their stored order.
#[derive(Clone, Copy)]
enum List {
    Bones,
    Morphs,
    Sliders,
    Clips,
    Masks,
    Meshes,
    Nodes,
    States,
    Triggers,
}

impl<'a> Rig<'a> {
    /// Its skeleton, clips and meshes, if it has any.
    pub fn model(&self) -> Option<Model<'a>> {
        let counts = &self.settings.counts;
        let record: ModelRecord = self.heap.record(counts.model)?;
        Some(Model {
            record,
            heap: self.heap,
            bones: self.heap.checked(record.bones)?,
            scalars: self.heap.checked(record.scalars)?,
            mesh_heap: self.mesh_heap,
            meshes: self.mesh_heap.record(0).unwrap_or_default(),
            names: self.names,
            first_name: [counts.own_bodies, counts.own_joints, counts.outputs, counts.kinds.count]
                .into_iter()
                .fold(1, u32::saturating_add),
        })
    }
}

/// The methods that list a model's parts of one kind, name them and find them.
macro_rules! lists {
    ($($list:ident: $id:ident, $all:ident, $name:ident, $find:ident, $what:literal;)*) => {$(
        #[doc = concat!("Every ", $what, ", in the definition's order.")]
        pub fn $all(&self) -> impl ExactSizeIterator<Item = $id> + Clone + use<> {
            (0..self.lengths()[List::$list as usize + 1]).map($id)
        }

        #[doc = concat!("Empty if the model has no such ", $what, ".")]
        pub fn $name(&self, id: $id) -> &'a str {
            self.name(List::$list, id.0)
        }

        #[doc = concat!("The first ", $what, " of this name. It looks at each in turn, so keep the result.")]
        pub fn $find(&self, name: &str) -> Option<$id> {
            self.$all().find(|&id| self.$name(id) == name)
        }
    )*};
}

impl<'a> Model<'a> {
    lists! {
        Bones: BoneId, bones, bone_name, find_bone, "bone";
        Morphs: MorphId, morphs, morph_name, find_morph, "morph";
        Sliders: SliderId, sliders, slider_name, find_slider, "slider";
        Clips: ClipId, clips, clip_name, find_clip, "clip";
        Masks: MaskId, masks, mask_name, find_mask, "mask";
        Meshes: MeshId, meshes, mesh_name, find_mesh, "mesh";
        Nodes: NodeId, nodes, node_name, find_node, "node";
        States: StateId, states, state_name, find_state, "state";
        Triggers: TriggerId, triggers, trigger_name, find_trigger, "trigger";
    }

    /// The names before the model's, and then the length of each [`List`].
    fn lengths(&self) -> [u32; 10] {
        let ModelRecord { bones, morphs, sliders, clips, masks, graph, .. } = self.record;
        let [bones, clips, masks, meshes, nodes, states] =
            [bones, clips, masks, self.meshes.meshes, graph.nodes, graph.states].map(|list| list.count);
        [self.first_name, bones, morphs, sliders, clips, masks, meshes, nodes, states, graph.triggers]
    }

    fn name(&self, list: List, index: u32) -> &'a str {
        let lengths = self.lengths();
        if index < lengths[list as usize + 1] { self.names.get(&lengths[..=list as usize], index) } else { "" }
    }

    /// `None` if the model has no such bone.
    pub fn bone(&self, id: BoneId) -> Option<BoneDef<'a>> {
        let bone = self.bones.get(id.0)?;
        Some(BoneDef {
            name: self.bone_name(id),
            parent: (bone.parent != NONE).then_some(BoneId(bone.parent)),
            rest: bone.rest.get(),
            level_max: (bone.level_max != NONE).then_some(bone.level_max),
            lag: bone.lag.to_fx(),
        })
    }

    /// `None` if the model has no such morph.
    pub fn morph(&self, id: MorphId) -> Option<MorphDef<'a>> {
        let scalar = self.scalars.get(self.scalar(Parameter::Morph(id))?)?;
        Some(MorphDef { name: self.morph_name(id), rest: scalar.rest.fx(), lag: scalar.lag.to_fx() })
    }

    /// `None` if the model has no such slider.
    pub fn slider(&self, id: SliderId) -> Option<SliderDef<'a>> {
        let scalar = self.scalars.get(self.scalar(Parameter::Slider(id))?)?;
        let (range, lag) = (scalar.range.map(|end| end.fx()), scalar.lag.to_fx());
        Some(SliderDef { name: self.slider_name(id), range, rest: scalar.rest.fx(), lag })
    }

    /// Every control, in the definition's order.
    pub fn controls(&self) -> impl ExactSizeIterator<Item = ControlId> + Clone + use<> {
        (0..self.record.controls.count).map(ControlId)
    }

    /// `None` if the model has no such control.
    pub fn control(&self, id: ControlId) -> Option<ControlDef> {
        let control: ControlRecord = self.heap.item(self.record.controls, id.0)?;
        let range = |coordinate| {
            let scalar = self.scalar(Parameter::Control(id, coordinate)).and_then(|index| self.scalars.get(index));
            scalar.map_or([Fx::ZERO; 2], |scalar| scalar.range.map(|end| end.fx()))
        };
        Some(ControlDef {
            bone: BoneId(control.bone),
            order: *EulerOrder::ALL.get(control.order as usize)?,
            in_world: control.in_world != 0,
            ranges: Coordinate::ALL.map(range),
        })
    }

    /// The first control on a bone of this name.
    pub fn find_control(&self, name: &str) -> Option<ControlId> {
        self.controls().find(|&id| self.control(id).is_some_and(|control| self.bone_name(control.bone) == name))
    }

    /// `None` if the model has no such clip.
    pub fn clip(&self, id: ClipId) -> Option<Clip<'a>> {
        let record: ClipRecord = self.heap.item(self.record.clips, id.0)?;
        Some(Clip { name: self.clip_name(id), record, tracks: self.heap.table(record.tracks) })
    }

    /// Whether a clip has keys for a parameter.
    #[doc(hidden)]
    pub fn clip_keys(&self, id: ClipId, parameter: Parameter) -> bool {
        let port = self.scalar(parameter).map(|index| Port::new(Port::SCALAR, index));
        self.clip(id).is_some_and(|clip| clip.tracks.iter().any(|track| Some(track.port) == port))
    }

    /// The joints that follow the animation, in rising order.
    pub fn muscles(&self) -> impl Iterator<Item = super::JointId> + use<'a> {
        self.heap.table::<MuscleRecord>(self.record.graph.muscles).iter().map(|muscle| super::JointId(muscle.joint))
    }

    /// How many clips can play at once.
    pub fn layer_count(&self) -> u32 {
        self.record.layers
    }

    /// A parameter's place among the scalars.
    pub(crate) fn scalar(&self, parameter: Parameter) -> Option<u32> {
        scalar_index([self.record.morphs, self.record.sliders, self.record.controls.count], parameter)
    }

    /// The reverse of [`scalar`](Self::scalar).
    pub(crate) fn parameter(&self, scalar: u32) -> Parameter {
        let Some(rest) = scalar.checked_sub(self.record.morphs) else { return Parameter::Morph(MorphId(scalar)) };
        let Some(rest) = rest.checked_sub(self.record.sliders) else { return Parameter::Slider(SliderId(rest)) };
        Parameter::Control(ControlId(rest / 6), Coordinate::ALL[rest as usize % 6])
    }

    /// What a step relies on: lists that lie in the image, so that they bound its memory and time, and parents first.
    pub(crate) fn is_whole(&self) -> bool {
        let ModelRecord { flags, morphs, sliders, controls, clips, masks, layers, graph, .. } = self.record;
        let scalars = u64::from(morphs) + u64::from(sliders) + 6 * u64::from(controls.count);
        flags <= ModelRecord::HASH_VERTICES | ModelRecord::HAS_CHARACTER
            && layers <= ModelRecord::LAYERS_MAX
            && scalars == self.scalars.len() as u64
            && (0..).zip(self.bones.iter()).all(|(index, bone)| bone.parent == NONE || bone.parent < index)
            && self.heap.checked::<ClipRecord>(clips).is_some()
            && self.heap.checked::<Span>(masks).is_some()
            && self.heap.checked::<NodeRecord>(graph.nodes).is_some()
            && self.heap.checked::<StateRecord>(graph.states).is_some()
            && self.heap.checked::<BindingRecord>(graph.bindings).is_some()
            && self.heap.checked::<MuscleRecord>(graph.muscles).is_some()
            && graph.triggers <= GraphRecord::TRIGGERS_MAX
            && graph.memory_words as usize / 32 <= self.heap.0.len()
            && (controls.count == 0 || graph.order.count != 0)
            && self.has_whole_meshes()
    }
}

/// A parameter's place among the scalars, given how many morphs, sliders and controls there are.
pub(crate) fn scalar_index([morphs, sliders, controls]: [u32; 3], parameter: Parameter) -> Option<u32> {
    match parameter {
        Parameter::Morph(id) => (id.0 < morphs).then_some(id.0),
        Parameter::Slider(id) => (id.0 < sliders).then(|| morphs.wrapping_add(id.0)),
        Parameter::Control(id, coordinate) => (id.0 < controls)
            .then(|| morphs.wrapping_add(sliders).wrapping_add(id.0.wrapping_mul(6)).wrapping_add(coordinate as u32)),
    }
}

impl fmt::Debug for Model<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Model({} bones, {} clips, {} meshes)", self.bones.len(), self.clips().len(), self.meshes().len())
    }
}

/// A compiled clip.
#[derive(Clone, Copy)]
pub struct Clip<'a> {
    name: &'a str,
    record: ClipRecord,
    tracks: Table<'a, TrackRecord>,
}

impl<'a> Clip<'a> {
    /// What people call it.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// s: where its time 0 was on the timeline that it came from.
    pub fn start(&self) -> Fx {
        self.record.start.fx()
    }

    /// s.
    pub fn duration(&self) -> Fx {
        self.record.duration.fx()
    }

    /// How many channels it moves.
    pub fn track_count(&self) -> usize {
        self.tracks.len()
    }

    /// The keys that compression left, over all of its tracks.
    pub fn key_count(&self) -> usize {
        self.tracks.iter().fold(0, |sum, track| sum.saturating_add(track.keys as usize >> 2))
    }

    /// The room that it takes in the image.
    pub fn size_bytes(&self) -> usize {
        (self.record.words as usize).saturating_mul(4)
    }
}

impl fmt::Debug for Clip<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Clip({:?}, {} s)", self.name, self.duration())
    }
}
