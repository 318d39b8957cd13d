//! Runs self-checking Java classes in compiled code, under each kind of lock.

use crate::common::{EAGER, Folder, Run, has_jdk};
use std::path::Path;
use std::sync::OnceLock;

const MODES: [&str; 4] =
    ["-XX:+UseBiasedLocking", "-XX:-UseBiasedLocking", "-XX:+UseHeavyMonitors", "-XX:+DeoptimizeALot"];

/// The class's `main` must succeed, and a method of it whose name starts with `work` must be compiled. Methods whose
/// names start with `apart` are not inlined. A test binary has one `source`, which is compiled once.
pub fn passes(source: &str, class: &str, flags: &str) {
    static CLASSES: OnceLock<String> = OnceLock::new();
    if !has_jdk(class) {
        return;
    }
    let folder = Folder::with(&[]);
    let classes = CLASSES.get_or_init(|| {
        let classes = format!("{}/{source}", env!("CARGO_TARGET_TMPDIR"));
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(source);
        folder.jdk("javac", ["--release", "17", "-d", &classes, source.to_str().unwrap()]);
        classes
    });
    for mode in MODES {
        let line = format!("{mode} {flags} -XX:+PrintCompilation -XX:CompileCommand=dontinline,*::apart*");
        let run = Run::of(folder.command(&line).args(EAGER).args(["-cp", classes, class]));
        assert_eq!((run.status, &*run.stderr), (0, ""), "{class} with {mode}");
        let is_work = |line: &str| line.contains(&format!("{class}::work")) && !line.contains("SKIPPED");
        assert!(run.stdout.lines().any(is_work), "{class} is not compiled with {mode}:\n{run}");
    }
}
