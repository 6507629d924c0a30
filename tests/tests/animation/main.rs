//! Skeletons, clips, skinning and the control rig, against closed forms and f64.

mod clips;
mod compression;
mod expressions;
mod faults;
mod ik;
mod machines;
mod nodes;
mod outputs;
mod ragdoll;
mod skinning;
mod support;
