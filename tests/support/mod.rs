//! What the tests and the benchmarks share.

pub mod gpu;
pub mod rig;
