//! Settings for the property tests. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` override them.

use proptest::test_runner::{Config, RngSeed, TestRunner, contextualize_config};

/// How long to look for a smaller case, once one has failed.
const SHRINKING_MS: u32 = 30_000;

/// Windows runs a tenth of the cases, as it is slow to start the many processes that each needs.
pub fn seeded(seed: u64, cases: u32) -> Config {
    Config {
        cases: if cfg!(windows) { cases.div_ceil(10) } else { cases },
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        max_shrink_time: SHRINKING_MS,
        ..Config::default()
    }
}

/// The source of random values for a test that has a loop of its own.
pub fn seeded_runner(seed: u64) -> TestRunner {
    TestRunner::new(contextualize_config(seeded(seed, 1)))
}
