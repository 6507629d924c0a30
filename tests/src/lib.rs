//! What the tests of the whole project share.

pub mod fuzz;
pub mod golden;
pub mod manual;
pub mod math;
pub mod random;
