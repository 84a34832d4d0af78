//! Tests on random input, which look for faults where two features meet.
//!
//! Random scenes are tried here, and random use of a document in `app/ui/tests/sequences.rs`.
//! Each case is made from a seed alone. A seed that stands by itself in a test has found a fault before.
//! `FUZZ_SEEDS=1000..5000` runs those seeds in place of the usual few.

mod generator;
mod scenes;

use std::panic::AssertUnwindSafe;

/// Runs every seed, so that one run lists all that fail.
pub fn for_each_seed(usual: impl IntoIterator<Item = u64>, check: impl Fn(u64)) {
    let seeds: Vec<u64> = std::env::var("FUZZ_SEEDS").map_or(Vec::from_iter(usual), |text| {
        let (first, end) = text.split_once("..").expect("FUZZ_SEEDS is a range, such as 0..100");
        (first.parse().unwrap()..end.parse().unwrap()).collect()
    });
    let fails = |seed: &u64| {
        let has_failed = std::panic::catch_unwind(AssertUnwindSafe(|| check(*seed))).is_err();
        if has_failed {
            eprintln!("That was seed {seed}.\n");
        }
        has_failed
    };
    let failed: Vec<u64> = seeds.into_iter().filter(fails).collect();
    assert!(failed.is_empty(), "these seeds fail: {failed:?}");
}
