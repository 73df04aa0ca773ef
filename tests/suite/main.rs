//! Every test, in one binary, since each binary costs a link of the whole program.

#![allow(clippy::unwrap_used, reason = "in a test's helper, a panic is the report")]

mod archives;
mod arranging;
mod book;
mod commands;
mod containers;
mod disks;
mod driver;
mod fixtures;
mod keeping;
mod limits;
mod loading;
mod mangling;
mod manifest;
mod packaging;
mod packing;
mod paper;
#[path = "../fuzz/parsers.rs"]
mod parsers;
mod pdf;
mod pictures;
mod reading;
mod shaders;
#[path = "../support/mod.rs"]
mod support;
mod survival;
mod turning;
mod window;

/// Property tests are seeded, and `RIFFLE_TEST_EFFORT` multiplies their cases.
fn cases(count: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(7);
    proptest::test_runner::Config { cases: count * effort(), rng_seed, failure_persistence: None, ..Default::default() }
}

fn effort() -> u32 {
    std::env::var("RIFFLE_TEST_EFFORT").map_or(1, |effort| effort.parse().expect("a whole number"))
}
