//! Follows `docs/tutorial.md` from the first run to the fix.

mod common;

use std::collections::BTreeSet;
use std::fs;

use common::{Folder, has_jdk, page};
use serde_json::Value;

const PAGE: &str = "docs/tutorial.md";
const RECEIPTS_PER_TILL: u64 = 100_000;

/// The JSON of a command for one till, which does not depend on timing.
fn with_one_till(folder: &Folder, command: &str, program: &str) -> Value {
    folder.mbvm(&format!("{command} --json out.json -Xbatch {program} 1")).success();
    serde_json::from_slice(&fs::read(folder.path().join("out.json")).unwrap()).unwrap()
}

fn enters(folder: &Folder, program: &str) -> u64 {
    with_one_till(folder, "profile", program)["counters"]["enters"].as_u64().unwrap()
}

/// The locking method and the line of each of the program's locks that has this verdict.
fn locks(explained: &Value, verdict: &str) -> BTreeSet<(String, u64)> {
    let is_own = |site: &Value| ["Shop.java", "Fixed.java"].iter().any(|file| site["file"] == *file);
    let sites = explained["sites"].as_array().unwrap().iter().filter(|site| is_own(site) && site["verdict"] == verdict);
    sites.map(|site| (site["method"].as_str().unwrap().to_owned(), site["line"].as_u64().unwrap())).collect()
}

fn classes(locks: &BTreeSet<(String, u64)>) -> BTreeSet<&str> {
    locks.iter().map(|(method, _)| method.rsplit('.').nth(1).unwrap()).collect()
}

#[test]
fn the_tutorial_leads_to_the_same_result_with_fewer_locks() {
    if !has_jdk("the tutorial") {
        return;
    }
    let folder = Folder::with(&[
        ("Shop.java", include_str!("../programs/tutorial/Shop.java")),
        ("fix.patch", include_str!("../programs/tutorial/fix.patch")),
    ]);
    page::assert_transcripts_are_fresh(PAGE, folder.path());
    let text = page::read(PAGE);
    for line in page::blocks(&text, "sh").concat().lines() {
        page::shell(&line.replace("mbvm bench", "mbvm bench --runs 1 --no-counts"), folder.path());
    }
    assert!(fs::read_to_string(folder.path().join("shop.html")).unwrap().contains("Printer.amount"));
    assert_eq!(folder.mbvm("Shop.java").success(), folder.mbvm("Fixed.java").success());

    let [before, after] = ["Shop.java", "Fixed.java"].map(|program| with_one_till(&folder, "explain", program));
    let kept = locks(&before, "kept");
    assert_eq!(classes(&kept), ["Hashtable", "Ledger", "StringBuffer"].into());
    assert_eq!(classes(&locks(&after, "kept")), ["Ledger"].into());
    assert_eq!(classes(&locks(&before, "elided")), ["StringBuffer"].into());

    // The sample profile has times, so only its places can be checked.
    let sample = page::blocks(&text, "text").concat();
    let lines = sample.split("(Shop.java:").skip(1).map(|rest| rest.split_once(')').unwrap().0.parse().unwrap());
    let lines: BTreeSet<u64> = lines.collect();
    assert!(lines.len() == 2 && lines.iter().all(|shown| kept.iter().any(|(_, line)| line == shown)), "{lines:?}");

    let (before, after) = (enters(&folder, "Shop.java"), enters(&folder, "Fixed.java"));
    assert!(before > 50 * RECEIPTS_PER_TILL && after < 2 * RECEIPTS_PER_TILL, "{before} enters, then {after}");
}
