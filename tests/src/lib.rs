//! What the tests of the whole project share.

pub mod fuzz;
pub mod golden;
pub mod manual;
pub mod math;
pub mod nets;
pub mod passive;
pub mod piles;
pub mod random;
pub mod scene;

include!(concat!(env!("OUT_DIR"), "/lockstep_guide.rs"));

#[cfg(doctest)]
#[doc = include_str!("../../docs/examples.md")]
struct Examples;

#[cfg(doctest)]
#[doc = include_str!("../../docs/queries.md")]
struct Queries;

#[cfg(doctest)]
#[doc = include_str!("../../docs/maths.md")]
struct Maths;
