//! Sinew in Bevy. Rigs are assets, instances are entities, and bones drive Bevy's own skinned meshes.
//!
//! Add [`SinewPlugin`], and insert one of two resources: a [`Solo`], to which any system may send commands, or a [`Match`], whose
//! [`Game`](sinew_ggrs::Game) makes the commands from inputs, on one machine or with rollback over a network. Entities only show the
//! simulation: nothing that is done to them changes a bit of it.
//!
//! `docs/bevy.md` is the manual, and `examples/brawler` a whole game.

mod asset;
pub mod convert;
mod debug;
mod entities;
mod looks;
mod matches;
mod poses;
mod scenes;
mod solo;
mod source;

use bevy::prelude::*;

pub use asset::{InsertWhenLoaded, RigAsset};
pub use debug::DebugDraw;
pub use entities::{Body, Bone, Figure, Instance, Instances, Shape, Skin};
pub use matches::{Address, Match, MatchError, MatchPlugin, Rules};
pub use poses::Origin;
pub use scenes::FollowsBones;
pub use sinew_core as core;
pub use sinew_ggrs as multiplayer;
pub use solo::Solo;

/// Loads rigs, and steps and shows a [`Solo`]. It needs Bevy's `AssetPlugin` before it. With no renderer it spawns no meshes.
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewPlugin;

/// When things happen.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SinewSystems {
    /// In `FixedPostUpdate`: one tick. So send commands and set inputs in `FixedUpdate`.
    Step,
    /// In `RunFixedMainLoop`, after the frame's ticks: entities come and go, and get their transforms. So `Update` sees this frame's.
    Show,
}

/// Something that has happened in the simulation. A [`Match`] writes each once, when its tick is confirmed.
#[derive(Message, Clone, Copy, Debug, Deref)]
pub struct SinewEvent(pub sinew_core::Event);

impl Plugin for SinewPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Instances>().init_resource::<Origin>().add_message::<SinewEvent>();
        app.configure_sets(RunFixedMainLoop, SinewSystems::Show.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop));
        app.add_systems(FixedPostUpdate, solo::step.run_if(resource_exists::<Solo>).in_set(SinewSystems::Step));
        app.add_plugins((asset::plugin, source::plugin::<Solo>));
    }
}
