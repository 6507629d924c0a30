//! Lockstep and rollback multiplayer over [GGRS](ggrs), which does all the networking.
//!
//! Write a game's rules as a [`Game`], try them with [`sync_test`], and play them with one [`Peer`] on each machine. Peers
//! compare their rigs before play and their states during it, and can write recordings for `sinew diff`.
//! `docs/guides/lockstep-game.md` is the guide, and `examples/duel` a whole game.

mod error;
mod peer;
mod socket;
mod timeline;

use ggrs::{GgrsRequest, InputStatus, PredictRepeatLast, SessionBuilder};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sinew_core::{Command, Simulation};

pub use error::Error;
pub use ggrs;
pub use peer::{Mode, Peer, Settings, Statistics};
pub use socket::{Lossy, Udp};
use timeline::Timeline;

/// A game's rules, and whatever state it has beside the simulation's. It is cloned to be saved, so keep it small.
pub trait Game: Clone + 'static {
    /// What one player does in one tick. Quantise what is analogue: a guess is right only if it is equal.
    type Input: Copy + Default + PartialEq + Serialize + DeserializeOwned;

    /// The most commands in one tick.
    const COMMANDS_MAX: usize = 64;

    /// Turns one tick's inputs into `commands`. A player who has left has `None`. It may be run again for the same tick, and
    /// must depend on nothing but its arguments: no floats, clocks or unseeded chance.
    fn tick(&mut self, simulation: &Simulation<'_>, inputs: &[Option<Self::Input>], commands: &mut Vec<Command>);

    /// A hash of its own state, the same on every machine. Peers compare it along with the simulation's.
    fn checksum(&self) -> u64;
}

/// The types of a session whose inputs are `I`.
struct Session<G, I, A>(std::marker::PhantomData<(G, I, A)>);

impl<G: Game, I, A> ggrs::Config for Session<G, I, A>
where
    I: Copy + Default + PartialEq + Serialize + DeserializeOwned + 'static,
    A: Clone + Eq + std::hash::Hash + std::fmt::Debug + 'static,
{
    type Input = I;
    type InputPredictor = PredictRepeatLast;
    /// The simulation's states stay in the timeline, so GGRS keeps only the tick.
    type State = (u32, G);
    type Address = A;
}

fn unless_gone<I>(input: I, status: InputStatus) -> Option<I> {
    (status != InputStatus::Disconnected).then_some(input)
}

/// Plays `ticks` ticks on this machine alone through GGRS's `SyncTestSession`, which goes back 7 ticks on each and compares.
/// It finds state that a game keeps outside of itself. `input` is given the tick and the player. Gives what the run came to.
pub fn sync_test<'a, G: Game>(
    simulation: Simulation<'a>,
    game: G,
    players: usize,
    ticks: u32,
    mut input: impl FnMut(u32, usize) -> G::Input,
) -> Result<(Simulation<'a>, G), Error> {
    const CHECK_DISTANCE: usize = 7;
    let builder = SessionBuilder::<Session<G, G::Input, ()>>::new().with_num_players(players)?;
    let mut session = builder.with_check_distance(CHECK_DISTANCE).start_synctest_session()?;
    let mut timeline = Timeline::new(simulation, game, 2 * CHECK_DISTANCE as u32);
    for tick in 0..ticks {
        (0..players).try_for_each(|player| session.add_local_input(player, input(tick, player)))?;
        for request in session.advance_frame()? {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => timeline.save(&cell, frame),
                GgrsRequest::LoadGameState { cell, .. } => timeline.load(&cell)?,
                GgrsRequest::AdvanceFrame { inputs } => {
                    timeline.step(inputs.into_iter().map(|(input, status)| unless_gone(input, status)))?
                }
            }
        }
    }
    Ok((timeline.simulation, timeline.game))
}
