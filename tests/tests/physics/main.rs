//! The solver against closed forms, conservation laws and reference traces.

mod accuracy;
mod bodies;
mod chains;
mod joints;
mod math;
mod properties;
mod random;
mod scene;
