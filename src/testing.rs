//! What the unit tests and the suite share.

/// Property tests are seeded, and `RIFFLE_TEST_EFFORT` multiplies their cases.
pub fn cases(count: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(7);
    proptest::test_runner::Config { cases: count * effort(), rng_seed, failure_persistence: None, ..Default::default() }
}

pub fn effort() -> u32 {
    std::env::var("RIFFLE_TEST_EFFORT").map_or(1, |effort| effort.parse().expect("a whole number"))
}
