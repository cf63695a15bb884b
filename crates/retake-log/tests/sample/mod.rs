//! A synthetic session with an event of nearly every kind that has rules. The real host loads it.

#![allow(dead_code, reason = "each test crate uses a part")]

use proptest::test_runner::{Config, RngSeed};

pub const LOG: &str = include_str!("session.jsonl");

/// Returns the header line followed by one line per seq.
pub fn list_lines() -> Vec<String> {
    LOG.lines().map(String::from).collect()
}

pub fn join_lines(lines: &[String]) -> String {
    lines.iter().flat_map(|line| [line, "\n"]).collect()
}

/// Returns a deterministic proptest configuration. `PROPTEST_CASES` overrides the case count.
pub fn create_seeded_config() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
