//! A model's part in a tick: its commands, its layers and its pose.

use crate::clip::{apply_layer, start_playback};
use crate::control::{apply_controls, bone_signal};
use crate::geom::{Affine, Pose, Position};
use crate::num::{Fx, Long, Wide};
use crate::pose::{Locals, to_model_space};
use crate::rig::model::records::{ModelRecord, Placement, SignalRecord};
use crate::rig::{Command, Model};
use crate::skin::{Palette, hash_vertices};
use crate::state::model::{Layer, ModelState, Playback};
use crate::state::{Clamp, cut};

pub struct Animation<'a> {
    model: &'a Model<'a>,
    rate: Fx,
    state: ModelState<'a>,
    scratch: &'a mut [u64],
}

impl<'a> Animation<'a> {
    pub fn scratch_words(model: &Model) -> usize {
        let hashes = model.record.flags & ModelRecord::HASH_VERTICES != 0;
        if hashes { model.bones.len() * size_of::<Affine>() / 8 + Palette::words(model) } else { 0 }
    }

    pub fn new(model: &'a Model<'a>, rate: Fx, state: &'a mut [u32], scratch: &'a mut [u64]) -> Self {
        Self { model, rate, state: ModelState::new(model, state), scratch }
    }

    /// Starts from a state of zeros.
    pub fn start(&mut self) {
        let model = self.model;
        self.state.instance.placement = model.record.placement;
        self.state.layers.fill(Layer::SILENT);
        for (layer, playback) in self.state.layers.iter_mut().zip(model.heap.table(model.record.playing).iter()) {
            layer.play(model, *playback, Fx::ZERO, self.rate, &mut Clamp::default());
        }
    }

    /// `None` if the command names a part that the model lacks.
    pub fn give(&mut self, command: &Command, clamp: &mut Clamp) -> Option<()> {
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
                let position = clamp.vector("position", pose.position, Position::RANGE.into());
                self.state.instance.placement =
                    Placement::new(Pose::new(position, pose.rotation.words().unit()?.into()));
            }
            Command::Set(parameter, value) => self.set(model.scalar(parameter)?, value, clamp)?,
            _ => return None,
        }
        Some(())
    }

    pub fn set(&mut self, scalar: u32, value: Fx, clamp: &mut Clamp) -> Option<()> {
        let record = self.model.scalars.get(scalar)?;
        let value = clamp.fx("value", value, record.range.map(Long::fx));
        self.state.inputs[scalar as usize] = value.saturating_sub(record.rest.fx()).into();
        Some(())
    }

    /// Moves the layers on by a tick, and the model by their root motion.
    pub fn advance(&mut self) {
        let mut step = Pose::IDENTITY;
        self.state.layers.iter_mut().for_each(|layer| layer.advance(self.model, self.rate, &mut step));
        if step != Pose::IDENTITY {
            let Pose { position, rotation } = (self.state.instance.placement.get() * step).renormalised();
            let position = Position::new(position.wide().within(Position::RANGE));
            self.state.instance.placement = Placement { position, rotation: rotation.words() };
        }
    }

    /// Works the pose out afresh: rest, then each layer, then what commands have set, then the controls.
    pub fn pose(&mut self) {
        let model = self.model;
        let locals = &mut Locals { bones: self.state.bones, scalars: self.state.scalars };
        locals.rest(model);
        self.state.layers.iter().for_each(|layer| apply_layer(model, layer, locals));
        for (index, input) in (0..).zip(self.state.inputs.iter()) {
            locals.set_scalar(model, index, locals.scalar(index).saturating_add(input.fx()));
        }
        apply_controls(model, locals);
    }

    pub fn signal(&self, signal: SignalRecord) -> Fx {
        let index = signal.index as usize;
        if signal.kind() == SignalRecord::SCALAR {
            return self.state.scalars.get(index).map_or(Fx::ZERO, |scalar| scalar.fx());
        }
        let bone = self.model.bones.get(signal.index).zip(self.state.bones.get(index));
        bone.map_or(Fx::ZERO, |(record, local)| bone_signal(signal, record.rest.get(), local.get()))
    }

    /// Puts the hash of the vertices in the state, if the model asks for that.
    pub fn hash_vertices(&mut self) {
        if self.model.record.flags & ModelRecord::HASH_VERTICES != 0 {
            let memory = &mut &mut *self.scratch;
            let matrices = cut(memory, self.model.record.bones.count);
            to_model_space(self.model.bones, self.state.bones, 0, matrices);
            let hash = hash_vertices(self.model, matrices, self.state.scalars, memory);
            self.state.instance.vertex_hash = Long::new(Wide(hash as i64));
        }
    }
}
