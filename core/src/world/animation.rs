//! A model's part in a tick: its commands, its layers and its pose.

use super::site::Site;
use crate::clip::{apply_layer, start_playback};
use crate::control::{Graph, Held, Joints, Switch, Tail, read_signal, remembered, start_machines, step_machines};
use crate::geom::{Affine, Pose, Position};
use crate::num::{Fx, Long, Wide};
use crate::pose::{Locals, Skeleton};
use crate::rig::model::flesh::SwayRecord;
use crate::rig::model::nodes::{NodeRecord, SocketRecord, SpringRecord};
use crate::rig::model::records::{ModelRecord, Placement, SignalRecord};
use crate::rig::records::NONE;
use crate::rig::{Command, Model, NodeId};
use crate::skin::{Palette, hash_vertices};
use crate::state::model::{Layer, ModelState, Playback};
use crate::state::{Clamp, cut};

pub struct Animation<'a> {
    pub(super) model: &'a Model<'a>,
    pub(super) state: ModelState<'a>,
    pub(super) scratch: Scratch<'a>,
    rate: Fx,
    /// s, of the pose that is being worked out.
    pub time: Fx,
}

pub(super) struct Scratch<'a> {
    matrices: &'a mut [Affine],
    marks: &'a mut [u32],
    /// A pose for each binding.
    pub bodies: &'a mut [Placement],
    palette: &'a mut [u64],
}

fn hashes_vertices(model: &Model) -> bool {
    model.record.flags & ModelRecord::HASH_VERTICES != 0
}

/// How many bones a tick may take to model space.
fn matrix_count(model: &Model) -> u32 {
    let graph = &model.record.graph;
    if graph.order.count != 0 || graph.bindings.count != 0 || hashes_vertices(model) {
        model.record.bones.count
    } else {
        0
    }
}

impl<'a> Animation<'a> {
    pub fn scratch_words(model: &Model) -> usize {
        let (bones, bindings) = (matrix_count(model) as usize, model.record.graph.bindings.count as usize);
        let palette = if hashes_vertices(model) { Palette::words(model) } else { 0 };
        (bones * size_of::<Affine>() + bindings * size_of::<Placement>()) / 8 + bones.div_ceil(2) + palette
    }

    pub fn new(model: &'a Model<'a>, rate: Fx, state: &'a mut [u32], mut words: &'a mut [u64]) -> Self {
        let (matrices, marks) = (cut(&mut words, matrix_count(model)), cut(&mut words, matrix_count(model)));
        let scratch =
            Scratch { matrices, marks, bodies: cut(&mut words, model.record.graph.bindings.count), palette: words };
        Self { model, rate, state: ModelState::new(model, state), scratch, time: Fx::ZERO }
    }

    pub(super) fn skeleton(&mut self) -> Skeleton<'_> {
        let locals = Locals { bones: self.state.bones, scalars: self.state.scalars };
        Skeleton { records: self.model.bones, locals, matrices: self.scratch.matrices, marks: self.scratch.marks }
    }

    pub fn graph<'g>(&'g mut self, joints: &'g mut dyn Joints) -> Graph<'g> {
        let ModelState { instance, inputs, memory, bones, scalars, .. } = &mut self.state;
        let (records, locals) = (self.model.bones, Locals { bones, scalars });
        let skeleton = Skeleton { records, locals, matrices: self.scratch.matrices, marks: self.scratch.marks };
        Graph {
            model: self.model,
            skeleton,
            inputs,
            memory,
            joints,
            placement: instance.placement.get(),
            home: instance.home.get(),
            time: self.time,
        }
    }

    /// Starts from a state of zeros, with its rig's origin at `pose`.
    pub fn start(&mut self, pose: Pose) {
        let model = self.model;
        let home = Placement::new(pose * model.record.placement.get());
        (self.state.instance.placement, self.state.instance.home) = (home, home);
        self.state.layers.fill(Layer::SILENT);
        for (layer, playback) in self.state.layers.iter_mut().zip(model.heap.table(model.record.playing).iter()) {
            layer.play(model, *playback, Fx::ZERO, self.rate, &mut Clamp::default());
        }
        start_machines(model, self.state.layers, self.rate);
    }

    /// `None` if the command names a part that the model lacks.
    pub fn give(&mut self, command: &Command, site: &mut Site, clamp: &mut Clamp) -> Option<()> {
        let (model, rate, layers) = (self.model, self.rate, &mut *self.state.layers);
        match *command {
            Command::Play(layer, def) => {
                let is_known = def.clip.0 < model.record.clips.count
                    && def.mask.is_none_or(|mask| mask.0 < model.record.masks.count);
                let layer = layers.get_mut(layer as usize).filter(|_| is_known)?;
                layer.play(model, start_playback(&def, clamp), def.fade, rate, clamp);
            }
            Command::Stop(layer, fade) => {
                layers.get_mut(layer as usize)?.play(model, Playback::SILENT, fade, rate, clamp)
            }
            Command::Fade(layer, weight, seconds) => layers.get_mut(layer as usize)?.fade(weight, seconds, rate, clamp),
            Command::Seek(layer, time) => layers.get_mut(layer as usize)?.seek(model, time, clamp),
            Command::Speed(layer, speed) => layers.get_mut(layer as usize)?.set_speed(speed, clamp),
            Command::PlaceModel(pose) => {
                let pose = clamp.pose(pose)?;
                self.carry_bodies(site, pose * self.state.instance.placement.get().inverse());
                self.state.instance.placement = Placement::new(pose);
                self.settle_springs();
                if self.has_character() {
                    self.halt_character(site);
                }
            }
            Command::Set(parameter, value) => self.set(model.scalar(parameter)?, value, clamp)?,
            Command::PlaceControl(control, pose) => {
                let (pose, mut graph) = (clamp.pose(pose)?, self.graph(site));
                graph.skeleton.forget();
                graph.place_control(control.0, pose)?;
            }
            Command::SwitchToIk(node) | Command::SwitchToFk(node) => {
                let node = self.node(node, &[NodeRecord::TWO_BONE_IK, NodeRecord::CHAIN_IK])?;
                remembered::<Switch>(self.state.memory, node.memory)?
                    .request(matches!(command, Command::SwitchToIk(_)));
            }
            Command::Attach(node, holder) => self.attach(node, Some(holder.0))?,
            Command::Detach(node) => self.attach(node, None)?,
            Command::Trigger(trigger) => {
                self.state.instance.triggers[trigger.index() / 32 % 2] |=
                    (trigger.0 < model.record.graph.triggers).then(|| 1 << (trigger.0 % 32))?
            }
            Command::Strength(joint, share) => {
                let index = self.muscles().partition_point(|muscle| muscle.joint < joint.0);
                self.muscles().get(index as u32).filter(|muscle| muscle.joint == joint.0)?;
                self.state.muscles[index].share = clamp.word("strength", share, [Fx::ZERO, Fx::ONE]);
            }
            _ => return None,
        }
        Some(())
    }

    fn node(&self, id: NodeId, kinds: &[u32]) -> Option<NodeRecord> {
        self.model.heap.item(self.model.record.graph.nodes, id.0).filter(|node: &NodeRecord| kinds.contains(&node.kind))
    }

    fn attach(&mut self, node: NodeId, holder: Option<u32>) -> Option<()> {
        let node = self.node(node, &[NodeRecord::SOCKET])?;
        let holders = self.model.heap.table::<u32>(self.model.heap.record::<SocketRecord>(node.detail)?.holders);
        let is_listed = holder.is_none_or(|holder| holders.iter().any(|listed| *listed == holder));
        remembered::<Held>(self.state.memory, node.memory).filter(|_| is_listed)?.give_to(holder.unwrap_or(NONE));
        Some(())
    }

    /// Makes the springs and the swaying chains start afresh, so that a jump does not whip them.
    fn settle_springs(&mut self) {
        let heap = self.model.heap;
        for node in heap.table::<NodeRecord>(self.model.record.graph.nodes).iter() {
            let count = match node.kind {
                NodeRecord::SPRING => heap.record(node.detail).map(|spring: SpringRecord| {
                    (spring.bones.count.saturating_sub(1) as usize).saturating_mul(size_of::<Tail>() / 4)
                }),
                NodeRecord::SWAY => heap.record(node.detail).map(|sway: SwayRecord| sway.memory_words()),
                _ => None,
            };
            let words = self.state.memory.iter_mut().skip(node.memory as usize);
            words.take(count.unwrap_or(0)).for_each(|word| *word = 0);
        }
    }

    /// The scalar takes the change at once, so that this tick's transitions see it.
    pub fn set(&mut self, scalar: u32, value: Fx, clamp: &mut Clamp) -> Option<()> {
        let (record, index) = (self.model.scalars.get(scalar)?, scalar as usize);
        let input = clamp.fx("value", value, record.range.map(Long::fx)).saturating_sub(record.rest.fx());
        let change = input.saturating_sub(core::mem::replace(&mut self.state.inputs[index], input.into()).fx());
        self.state.scalars[index] = self.state.scalars[index].fx().saturating_add(change).into();
        Some(())
    }

    /// Lets the machines choose, and moves the layers on by a tick. Gives this tick's triggers, and the layers' root motion.
    pub fn advance(&mut self, joints: &dyn Joints) -> (u64, Pose) {
        let (model, locals) = (self.model, Locals { bones: self.state.bones, scalars: self.state.scalars });
        let signal = |signal| read_signal(model, &locals, joints, self.time, signal);
        let [low, high] = core::mem::take(&mut self.state.instance.triggers).map(u64::from);
        step_machines(model, self.state.layers, self.rate, high << 32 | low, &signal);
        let mut step = Pose::IDENTITY;
        self.state.layers.iter_mut().for_each(|layer| layer.advance(model, self.rate, &mut step));
        (high << 32 | low, step)
    }

    /// Moves the model in its own space.
    pub fn travel(&mut self, step: Pose) {
        if step != Pose::IDENTITY {
            let Pose { position, rotation } = (self.state.instance.placement.get() * step).renormalised();
            let position = Position::new(position.wide().within(Position::RANGE));
            self.state.instance.placement = Placement { position, rotation: rotation.words() };
        }
    }

    /// Starts the pose afresh: rest, what plays `beneath`, each layer, what plays `above`, and then what commands have set.
    pub fn mix_between(&mut self, beneath: &dyn Fn(&Model, &mut Locals), above: &dyn Fn(&Model, &mut Locals)) {
        let model = self.model;
        let locals = &mut Locals { bones: self.state.bones, scalars: self.state.scalars };
        locals.rest(model);
        beneath(model, locals);
        self.state.layers.iter().for_each(|layer| apply_layer(model, layer, locals));
        above(model, locals);
        for (index, input) in (0..).zip(self.state.inputs.iter()) {
            locals.set_scalar(model, index, locals.scalar(index).saturating_add(input.fx()));
        }
        self.skeleton().forget();
    }

    pub fn signal(&mut self, joints: &dyn Joints, signal: SignalRecord) -> Fx {
        let locals = Locals { bones: self.state.bones, scalars: self.state.scalars };
        read_signal(self.model, &locals, joints, self.time, signal)
    }

    /// Puts the hash of the vertices in the state, if the model asks for that.
    pub fn hash_vertices(&mut self) {
        if hashes_vertices(self.model) {
            (0..self.model.record.bones.count).for_each(|bone| _ = self.skeleton().matrix(bone));
            let hash = hash_vertices(self.model, self.scratch.matrices, self.state.scalars, self.scratch.palette);
            self.state.instance.vertex_hash = Long::new(Wide(hash as i64));
        }
    }
}
