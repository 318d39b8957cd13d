//! `mbvm ir`, and the flags that print what the compiler does.

mod common;

use common::mbvm;

/// What `mbvm` prints for these words, the last being the name of an example.
fn output(line: &str) -> String {
    let (options, name) = line.rsplit_once(' ').unwrap();
    let program = format!("programs/{name}.mbc");
    mbvm(&options.split(' ').chain([&*program]).collect::<Vec<_>>()).success()
}

#[test]
fn a_local_buffers_locks_are_elided_only_with_escape_analysis() {
    assert!(output("ir --method ConcatLocal.concat concat_local").contains("; elided"));
    let without = output("ir -XX:-DoEscapeAnalysis concat_local");
    assert!(without.contains("ConcatLocal.concat") && !without.contains("; elided"), "{without}");
}

#[test]
fn a_shared_buffers_locks_are_coarsened_only_with_lock_elimination() {
    assert!(output("ir --method refill concat_shared").contains("; coarsened"));
    let without = output("ir -XX:-EliminateLocks concat_shared");
    assert!(without.contains("ConcatShared.refill") && !without.contains("; coarsened"), "{without}");
}

#[test]
fn the_text_is_the_same_on_every_run_and_the_program_prints_elsewhere() {
    let run = mbvm(&["ir", "programs/counter.mbc"]);
    assert_eq!(run.stderr, "2000000\n");
    let ir = run.success();
    assert!(ir.contains("Counter.add"), "{ir}");
    assert_eq!(ir, output("ir counter"));
    assert_eq!(output("-Xbatch -XX:+PrintIR counter"), ir + "2000000\n");
}

#[test]
fn options_may_follow_the_program() {
    let one = output("ir --method Counter::add counter");
    assert!(one.len() < output("ir counter").len());
    assert_eq!(mbvm(&["ir", "programs/counter.mbc", "--method=Counter.add"]).success(), one);
}

#[test]
fn an_empty_result_is_explained() {
    assert!(mbvm(&["ir", "programs/hello.mbc"]).stderr.contains("note: no method was compiled"));
    let run = mbvm(&["ir", "--method", "nothing", "programs/counter.mbc"]);
    assert!(run.stdout.is_empty() && run.stderr.contains("program:\n  Counter.add\n  Counter.main\n"), "{run}");
}

#[test]
fn a_method_that_was_only_inlined_is_shown_in_its_callers() {
    let only = "-XX:CompileOnly=Flags::local";
    let run = mbvm(&["ir", "--method", "Cell.add", "-XX:CompileThreshold=100", only, "tests/explain/flags.mbc"]);
    assert!(run.stderr.contains("matches only inlined methods"), "{run}");
    let ir = run.success();
    assert!(ir.starts_with("Flags.local\n") && ir.contains("in Cell.add:"), "{ir}");
}

#[test]
fn each_stage_can_be_shown() {
    let view = |option| output(&format!("ir --method ConcatLocal.concat {option} concat_local"));
    let built = view("--after=build");
    assert!(built.contains(": after build\n") && !built.contains("; elided"), "{built}");
    assert!(view("--diff").lines().any(|line| line.starts_with('+') && line.contains("; elided")));
    assert!(view("--clif").contains("block0"));
    assert_eq!(mbvm(&["ir", "--after", "nothing", "programs/hello.mbc"]).status, 1);
}

#[test]
fn the_compilation_log_obeys_directives() {
    let log = |flag| output(&format!("-Xbatch -XX:+PrintCompilation {flag} counter"));
    let compiled = |flag| ["Counter::add (", "Counter::main @ "].map(|method| log(flag).contains(method));
    assert_eq!(compiled("-Xmixed"), [true, true]);
    assert_eq!(compiled("-Xint"), [false, false]);
    assert_eq!(compiled("-XX:-UseOnStackReplacement"), [true, false]);
    assert_eq!(compiled("-XX:CompileCommand=exclude,Counter::add"), [false, true]);
    assert_eq!(compiled("-XX:CompileOnly=Count*::a*"), [true, false]);
}
