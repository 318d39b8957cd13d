//! Runs random programs in the interpreter and in compiled code, under random flags, and compares what they saw:
//! values, exceptions, and which locks were held.
//!
//! Each seed gives one set of flags and 50 programs. For a long run, name the seeds:
//! ```text
//! SEEDS=0..2000 cargo test --release --test generated -- --nocapture
//! ```
//! A failure is shrunk and written to `target/tmp`, in the form that `tests/regressions` takes.

mod case;
#[path = "../common/mod.rs"]
mod common;
mod expand;
mod grammar;
mod tree;

use case::{Case, PROGRAMS_PER_SEED};
use std::ops::Range;
use std::{env, fs};

const QUICK_RUN: Range<u64> = 0..24;

fn seeds() -> Range<u64> {
    let Ok(text) = env::var("SEEDS") else { return QUICK_RUN };
    let range = text.split_once("..").and_then(|(from, to)| Some(from.parse().ok()?..to.parse().ok()?));
    range.filter(|range| !range.is_empty()).expect("SEEDS is a range such as 0..100")
}

#[test]
fn compiled_code_agrees_with_the_interpreter() {
    for seed in seeds() {
        let mut case = Case::new(seed);
        let file = format!("{}/seed_{seed}.mbc", env!("CARGO_TARGET_TMPDIR"));
        let outcome = case.run().unwrap_or_else(|run| {
            fs::write(&file, case.source()).unwrap();
            panic!("the interpreter fails on {file}:\n{run}")
        });
        assert_eq!(outcome.interpreted.stdout.lines().count(), PROGRAMS_PER_SEED);
        if !outcome.agrees() {
            case.shrink(&outcome);
            fs::write(&file, case.source()).unwrap();
            let shrunk = case.run().ok().filter(|again| !again.agrees()).unwrap_or(outcome);
            panic!(
                "the tiers disagree on seed {seed}. Run {file} with its flags and tests/generated/support.mbc.\n\
                 interpreted:\n{}compiled:\n{}",
                shrunk.interpreted, shrunk.compiled
            );
        }
    }
    println!("{} programs agree", seeds().count() * PROGRAMS_PER_SEED);
}
