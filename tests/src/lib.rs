//! What the tests of the whole project share.

pub mod golden;
pub mod math;
pub mod random;
