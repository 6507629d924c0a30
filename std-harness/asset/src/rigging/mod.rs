//! A control rig as people write it, with its parts joined by name. The engine's definitions give each field's range.
//!
//! Bones and the keys of bones are added while the model is still floats, so that an exported GLB has them too.
//! Parameters, nodes and machines are added to its definition.

mod action;
mod amount;
mod blame;
mod bone;
mod bulge;
pub mod character;
mod clip;
mod graph;
mod machine;
mod node;
mod parameter;
mod ready;
mod shapes;
mod sway;
mod tube;

pub use action::RigAction;
pub use amount::{Amount, Targets};
pub(crate) use blame::refusal;
pub use bone::{Helper, Turn};
pub use bulge::{Bulge, MuscleEnd};
pub use clip::{Easing, Keyframe, WrittenClip};
pub(crate) use graph::add_graph;
pub use machine::{State, Transition};
pub use node::{ControlNode, Link, NodeKind, Spring, Stretch, TwoBoneIk};
pub use parameter::{Control, Slider};
pub(crate) use parameter::{add_parameters, find_parameter, find_signal};
pub use shapes::{DriverPose, MorphGroup, PoseDriver};
use sinew_core::{ModelDef, RigDef, RigImage};
use sinew_model::Model;
use sinew_model::humanoid::{Map, Stance};
pub use sway::{ColliderGroup, Feel, Sway, SwayBone, SwayChain, SwayCollider};
pub use tube::{Ring, Tube};

pub use crate::keys::ByName;
use crate::prelude::*;
use crate::{Asset, Part, describe_fault};

keys! {
    pub struct Rigging {
        /// [The map of a human body, and the ready control rig](humanoids.md).
        humanoid [section]: HumanoidSettings;
        /// [Bones that are added to the skeleton](control-rig.md#bones-sliders-and-controls).
        bones [section]: Vec<Helper>, List::parts("bones");
        /// [Simple skins that need no model file](control-rig.md#outfits-and-tubes).
        tubes [section]: Vec<Tube>, List::parts("tubes");
        /// [Numbers that pose the rig](control-rig.md#bones-sliders-and-controls).
        sliders [section]: Vec<Slider>, List::parts("sliders");
        /// [Bones that are posed by their coordinates](control-rig.md#bones-sliders-and-controls).
        controls [section]: Vec<Control>, List::parts("controls");
        /// [The time by which each bone, slider or morph runs behind its clips](control-rig.md#clips-and-lags).
        lags [section]: ByName<f64>, Dotted(|_| Kind::Time);
        /// [New clips, and changes to the model's](control-rig.md#clips-and-lags).
        clips [section]: Vec<WrittenClip>, List::parts("clips");
        /// [Wires, expressions, IK and constraints](control-rig.md#nodes).
        nodes [section]: Vec<ControlNode>, List::parts("nodes").of(node::NODE);
        /// [The states of state machines](control-rig.md#state-machines).
        states [section]: Vec<State>, List::parts("states");
        /// The ways between them.
        transitions [section]: Vec<Transition>, List::parts("transitions");
        /// [Takes the model through a level](characters.md).
        character [section]: Option<character::Character>, optional(Plain);
    }
}

keys! {
    pub struct HumanoidSettings {
        /// Adds the ready control rig.
        has_control_rig [named("control_rig")]: bool;
        /// The bone of each part whose name does not tell. `"none"` takes a part out.
        bones [dotted]: ByName<String>, Dotted(|_| Plain);
    }
}

impl Rigging {
    /// Whether it has nothing that needs a skeleton.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether a clip holds the poses of driven keys, and so is not for playing.
    pub fn is_driven(&self, name: &str) -> bool {
        self.nodes.iter().any(|node| matches!(&node.kind, NodeKind::DrivenKeys { clip, .. } if clip == name))
    }

    /// The bones that bulge or sway, which a ragdoll leaves to those nodes.
    pub fn soft_bones(&self) -> impl Iterator<Item = &str> {
        self.nodes.iter().flat_map(|node| match &node.kind {
            NodeKind::Bulge(bulge) => Vec::from_iter(bulge.bone.as_deref()),
            NodeKind::Sway(sway) => sway.chains.iter().flat_map(|chain| &chain.bones).map(|own| &*own.bone).collect(),
            _ => Vec::new(),
        })
    }

    /// The name of an entry of the list under the key `list`.
    pub(crate) fn name_of(&self, list: &str, index: usize) -> Option<&str> {
        match list {
            "bones" => self.bones.get(index)?.name(),
            "tubes" => self.tubes.get(index)?.name(),
            "sliders" => self.sliders.get(index)?.name(),
            "controls" => self.controls.get(index)?.name(),
            "clips" => self.clips.get(index)?.name(),
            "nodes" => self.nodes.get(index)?.name(),
            "states" => self.states.get(index)?.name(),
            _ => None,
        }
    }
}

/// A control rig whose bones and clips are in its model.
#[derive(Clone, Default)]
pub struct Built {
    pub rigging: Rigging,
    /// For each clip of the model, its keys of sliders and controls.
    parameter_keys: Vec<Vec<clip::ParameterKeys>>,
}

impl sinew_model::Parameters for Built {
    type Error = Refusal;

    fn compile(&self, model: ModelDef<'_>) -> Lowered<RigImage> {
        let (arena, mut rig) = (bumpalo::Bump::new(), RigDef::new(&[], &[]));
        let model = add_parameters(self, model, &arena)?;
        rig.model = Some(model);
        rig.compile().map_err(|error| {
            let in_model = || Refusal::new("", describe_fault(&model, &error).unwrap_or_else(|| error.to_string()));
            refusal(&error, &rig, &self.rigging).unwrap_or_else(in_model)
        })
    }

    fn key_times(&self, clip: usize) -> impl Iterator<Item = f64> {
        self.parameter_keys.get(clip).into_iter().flatten().flat_map(|keys| &keys.track.times).copied()
    }
}

impl Asset {
    /// Adds the rig's own bones and meshes to those of its model's file, before other files are bound to them.
    pub fn add_bones(&self, model: &mut Model) -> Lowered<()> {
        let mut skeleton = bone::Skeleton::new(model);
        each("bones", &self.rigging.bones, |helper| skeleton.add(helper))?;
        bulge::add_bones(model, &self.rigging.nodes)?;
        if model.bones.is_empty() && self.rigging.sliders.is_empty() {
            return Err(Refusal::new("", "the rig has no skeleton; add `bones`, or name a file as model = \"FILE\""));
        }
        tube::add_all(model, &self.rigging.tubes)
    }

    /// Which of the model's bones is which part of a human body.
    pub fn map(&self, model: &Model) -> Lowered<Map> {
        let refuse = |(key, problem)| Refusal::new(&format!("humanoid.bones.{key}"), problem);
        Map::new(model, &self.rigging.humanoid.bones.0).map_err(refuse)
    }

    /// Adds the ready control rig, if the rig asks for it, and the rig's own clips.
    pub fn build(&self, model: &mut Model, map: &Map) -> Lowered<Built> {
        let mut rigging = self.rigging.clone();
        if rigging.humanoid.has_control_rig {
            let refuse = |problem| Refusal::new("humanoid.control_rig", problem);
            let lacks = |problem| {
                refuse(format!("needs a whole humanoid, but the model {problem}; name those in `humanoid.bones`"))
            };
            ready::add(model, &Stance::jointed(model, map).map_err(lacks)?, &mut rigging);
            let mut skeleton = bone::Skeleton::new(model);
            for helper in &rigging.bones[self.rigging.bones.len()..] {
                let clash =
                    |_| refuse(format!("adds a bone {:?}, which the model has already; rename that", helper.name));
                skeleton.add(helper).map_err(clash)?;
            }
        }
        bulge::settle_all(model, &mut rigging.nodes)?;
        let parameter_keys = clip::add_all(model, map, &rigging)?;
        Ok(Built { rigging, parameter_keys })
    }
}

/// Lowers every entry of the list under the key `list`, and blames the one that fails.
fn each<'a, T, U>(list: &'static str, entries: &'a [T], mut lower: impl FnMut(&'a T) -> Lowered<U>) -> Lowered<Vec<U>> {
    crate::refusal::each(entries, |index| Part::Rigging(list, index), |_, entry| lower(entry))
}
