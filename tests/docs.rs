//! The generated pages of the manual match the code.

use std::{env, fs};

#[test]
fn the_flag_reference_is_fresh() {
    let page = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/flags.md");
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(page, mbvm::flag_manual()).unwrap();
    }
    let is_fresh = fs::read_to_string(page).unwrap() == mbvm::flag_manual();
    assert!(is_fresh, "docs/flags.md is stale; run `UPDATE_DOCS=1 cargo test --test docs`");
}
