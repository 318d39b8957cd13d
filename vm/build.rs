//! Tells the interpreter whether the optimizer will turn its handlers' last calls into jumps.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(tail_calls)");
    let is_optimized = std::env::var("OPT_LEVEL").is_ok_and(|level| level == "3");
    if is_optimized && std::env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_none() {
        println!("cargo::rustc-cfg=tail_calls");
    }
}
