//! What the `sinew` command does with a loaded rig: it checks, edits, fits, bakes, sweeps and tabulates.

#![allow(missing_docs, reason = "only `sinew-harness` is for other programs to use")]

pub mod axis;
pub mod bake;
pub mod check;
pub mod csv;
pub mod edit;
mod fit;
pub mod pose;
pub mod ragdoll;
pub mod readings;
pub mod recording;
pub mod show;
pub mod sweep;
pub mod threads;
pub mod tracking;
pub mod wire;
