//! Rigs that are made from one that has been loaded.

use std::sync::Arc;

use sinew_asset::rigging::{ControlNode, NodeKind, RigAction};
use sinew_asset::{Action, Asset, Origin, Play};
use sinew_core::{ClipId, Command, Fx, PlayDef, Simulation};
use sinew_model::Error;

use super::{Imported, Loaded};

impl Loaded {
    #[doc(hidden)]
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::new(&self.file, message)
    }

    /// Its asset and its model as floats.
    #[doc(hidden)]
    pub fn sources(&self) -> Result<Arc<Imported>, Error> {
        self.with_sources()?.imported.clone().ok_or_else(|| self.has_no_model())
    }

    /// Compiles a changed copy of its asset.
    #[doc(hidden)]
    pub fn rebuilt(&self, asset: Asset) -> Result<Self, Error> {
        let (source, origin) =
            (asset.model.clone().unwrap_or_default(), Origin::imported(&self.file, "", Default::default()));
        let mut inputs = self.with_sources()?.inputs.clone();
        let loaded = super::model::compile(&self.file, asset, &source, &origin, &mut inputs)?;
        Ok(Self { inputs, ..loaded })
    }

    /// The rig that a board gets if it is only to animate this one.
    #[doc(hidden)]
    pub fn animation_only(&self) -> Result<Self, Error> {
        self.rebuilt(self.sources()?.asset.without_physics())
    }

    /// Whether a pose depends on more than a clip's keys: on nodes, or on bodies.
    #[doc(hidden)]
    pub fn needs_simulating(&self) -> bool {
        let rig = self.image.rig();
        rig.model().is_some_and(|model| model.nodes().len() > 0 || rig.body_count() > 0)
    }

    /// The same rig with `clip` on layer 0 from the start, so that its bodies and its hair start in that pose, and with nothing else
    /// on that layer. A compiled rig whose model's files are gone stays as it is.
    #[doc(hidden)]
    pub fn starting_with(&self, clip: ClipId) -> Result<Self, Error> {
        let Ok(imported) = self.sources() else { return Ok(self.clone()) };
        let (mut asset, name) = (imported.asset.clone(), self.model()?.clip_name(clip).to_owned());
        let rigging = &mut asset.rigging;
        let is_on_layer = |action: &Action| matches!(action, Action::OnLayer(0, _));
        let is_in_use = rigging.states.iter().any(|state| state.layer == 0)
            || asset.events.iter().any(|event| is_on_layer(&event.action));
        let sways = rigging.nodes.iter().any(|node| matches!(node.kind, NodeKind::Sway(_)));
        if !is_in_use && !sways && asset.bodies.iter().all(|body| body.bone.is_none()) {
            return Ok(self.clone());
        }
        rigging.states.retain(|state| state.layer != 0);
        rigging.transitions.retain(|transition| rigging.states.iter().any(|state| state.name == transition.to));
        asset.events.retain(|event| match &event.action {
            Action::Rig(RigAction::Trigger { name }) => {
                rigging.transitions.iter().any(|own| own.trigger.as_ref() == Some(name))
            }
            action => !is_on_layer(action),
        });
        let playing = &mut asset.model.get_or_insert_default().playing;
        playing.splice(..playing.len().min(1), [Play { clip: name, ..Play::default() }]);
        self.rebuilt(asset)
    }

    /// The same rig with its joints' targets left to commands, which muscles and nodes would overrule.
    #[doc(hidden)]
    pub fn with_free_targets(&self) -> Result<Self, Error> {
        let has_muscles = self.image.rig().model().is_some_and(|model| model.muscles().next().is_some());
        let aims = |node: &ControlNode| matches!(&node.kind, NodeKind::Wire { to, .. } | NodeKind::Expression { to, .. } if to.contains(".target_"));
        if !has_muscles && !self.sources().is_ok_and(|sources| sources.asset.rigging.nodes.iter().any(aims)) {
            return Ok(self.clone());
        }
        let mut asset = self.sources()?.asset.clone();
        asset.rigging.nodes.retain(|node| !aims(node));
        asset.joints.iter_mut().for_each(|joint| joint.muscle = None);
        asset.events.retain(|event| !matches!(event.action, Action::Rig(RigAction::SetStrength { .. })));
        self.rebuilt(asset)
    }

    /// The ticks that it takes to reach the end of a clip, and at least one.
    #[doc(hidden)]
    pub fn pass(&self, clip: ClipId) -> u32 {
        /// Files round their times, so a clip may be this share of a tick longer than was meant.
        const SLACK: f64 = 0.01;
        let rig = self.image.rig();
        let seconds = rig.model().and_then(|model| model.clip(clip)).map_or(0.0, |clip| clip.duration().to_num());
        ((seconds * rig.rate_hz().to_num::<f64>() - SLACK).ceil() as u32).max(1)
    }

    /// A run that has played `clip` from its start to `seconds` into it. It takes at least one tick.
    #[doc(hidden)]
    pub fn play_until(&self, clip: ClipId, seconds: Fx) -> Simulation<'_> {
        let (mut simulation, mut play) = (Simulation::new(self.image.rig()), PlayDef::new(clip));
        let length =
            self.image.rig().model().and_then(|model| model.clip(clip)).map_or(Fx::ZERO, |clip| clip.duration());
        let ticks = seconds.clamp(Fx::ZERO, length).saturating_mul(simulation.rig().rate_hz());
        let whole = ticks.saturating_round().max(Fx::ONE);
        play.speed = ticks / whole;
        simulation.step(&[Command::Play(0, play)]);
        (1..whole.to_num::<u32>()).for_each(|_| simulation.step(&[]));
        simulation
    }
}
