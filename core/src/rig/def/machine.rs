//! State machines, which choose what a layer plays.

use super::clip::PlayDef;
use crate::num::Fx;
use crate::rig::id::{StateId, TriggerId};

/// The states of one layer make one machine, which starts in the first of them.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct StateDef<'a> {
    /// What people call it.
    pub name: &'a str,
    /// The layer that it plays on. Default 0.
    pub layer: u32,
    /// What starts when it is entered, with the transition's fade in place of its own. `None` empties the layer.
    pub play: Option<PlayDef>,
}

impl<'a> StateDef<'a> {
    /// A state of layer 0.
    pub const fn new(name: &'a str, play: Option<PlayDef>) -> Self {
        Self { name, layer: 0, play }
    }
}

/// A way between two states of one layer. On each tick a machine takes the first whose conditions all hold.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TransitionDef<'a> {
    /// `None` is any other state; with a trigger, it is any state.
    pub from: Option<StateId>,
    /// Where it leads.
    pub to: StateId,
    /// An expression that must not be 0, such as `speed > 1.5`. Default: empty, which always holds.
    pub when: &'a str,
    /// A trigger that must be given on this tick. Default `None`.
    pub trigger: Option<TriggerId>,
    /// Whether the clip must have ended. One that loops counts only on the tick after each pass. Default false.
    pub at_end: bool,
    /// s of cross-fade, up to 100,000. Default 0.
    pub fade: Fx,
}

impl TransitionDef<'_> {
    /// A transition with no condition.
    pub const fn new(from: Option<StateId>, to: StateId) -> Self {
        Self { from, to, when: "", trigger: None, at_end: false, fade: Fx::ZERO }
    }
}
