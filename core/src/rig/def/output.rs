//! What a rig sends to a servo.

use super::parameter::{Parameter, Signal};
use crate::num::Fx;

/// Maps a signal to a pulse width or a bus position, on every tick and inside the state's hash.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OutputDef<'a> {
    /// What people call it.
    pub name: &'a str,
    /// What it follows. A joint gives the simulated pose. A bone gives the animated one, before any body moves it.
    pub signal: Signal,
    /// Two or more pairs of the signal and the output, within ±1,048,576, joined by straight lines. The signals rise,
    /// and the outputs all rise or all fall. Past either end the output holds. More pairs follow a linkage's curve.
    pub table: &'a [(Fx, Fx)],
    /// What [`Command::AimOutput`](crate::Command::AimOutput) sets, in the signal's units. Default `None`: the
    /// signal's own parameter, or its joint's drive target.
    pub input: Option<Parameter>,
}

impl<'a> OutputDef<'a> {
    /// `signal`, through `table`.
    pub const fn new(name: &'a str, signal: Signal, table: &'a [(Fx, Fx)]) -> Self {
        Self { name, signal, table, input: None }
    }
}
