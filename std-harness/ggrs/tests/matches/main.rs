//! Matches between peers in one process. The network and the clock are made up, so a seed settles a whole match.

mod arrivals;
mod couch;
mod damage;
mod departures;
mod duel;
mod events;
mod network;
mod pace;
mod pictures;
mod spectators;
mod start;
mod table;
mod tape;
mod threads;

#[path = "../../examples/duel/rules.rs"]
mod rules;
#[path = "../../examples/duel/world.rs"]
mod world;
