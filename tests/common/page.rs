//! Keeps the examples in the manual true.

use std::path::Path;
use std::{env, fs};

use assert_cmd::Command;
use similar::TextDiff;

use super::{ROOT, Run, isolate};

/// The text of a file of the project.
pub fn read(name: &str) -> String {
    fs::read_to_string(Path::new(ROOT).join(name)).unwrap()
}

/// The page must hold `fresh`. With `UPDATE_DOCS` set, it is made to.
pub fn assert_fresh(name: &str, fresh: &str) {
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(Path::new(ROOT).join(name), fresh).unwrap();
    }
    let text = read(name);
    let diff = TextDiff::from_lines(text.as_str(), fresh).unified_diff().to_string();
    assert!(text == fresh, "{name} is stale; run this test with UPDATE_DOCS=1\n{diff}");
}

/// The contents of each fenced block in this language.
pub fn blocks<'a>(text: &'a str, language: &str) -> Vec<&'a str> {
    text.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

/// Runs each `$ command` of the page's `console` blocks in `folder`. The lines after it must be its standard output.
pub fn assert_transcripts_are_fresh(name: &str, folder: &Path) {
    let text = read(name);
    assert!(!blocks(&text, "console").is_empty(), "{name} has no transcript");
    let replay = |part: &str| {
        let Some(block) = part.strip_prefix("console\n") else { return part.to_owned() };
        let commands = block.lines().filter_map(|line| line.strip_prefix("$ "));
        commands.fold("console\n".to_owned(), |done, line| format!("{done}$ {line}\n{}", shell(line, folder)))
    };
    assert_fresh(name, &text.split("```").map(replay).collect::<Vec<_>>().join("```"));
}

/// The standard output of a command line that must succeed, with the binary under test on `PATH`.
pub fn shell(line: &str, folder: &Path) -> String {
    let binaries = Path::new(env!("CARGO_BIN_EXE_mbvm")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), env::var("PATH").unwrap());
    let mut bash = isolate(Command::new("bash"));
    Run::of(bash.current_dir(folder).env("PATH", path).args(["-o", "pipefail", "-c", line])).success()
}
