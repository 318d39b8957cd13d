//! Each `tests/java/*/X.java` prints its `X.out`, which is what OpenJDK prints.
//!
//! `ONLY=Name cargo test --test java` runs the programs whose paths contain `Name`.

mod common;

use std::path::{Path, PathBuf};
use std::{env, fs};

use common::{EAGER, Folder, Run, has_jdk};
use similar::TextDiff;

#[test]
fn every_program_prints_what_java_prints() {
    if !has_jdk("the Java programs") {
        return;
    }
    let only = env::var("ONLY").unwrap_or_default();
    let (mut programs, mut failures) = (0, Vec::new());
    for suite in list(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/java")).iter().filter(|path| path.is_dir()) {
        let mut sources = list(suite);
        sources
            .retain(|file| file.extension().is_some_and(|end| end == "java") && file.to_string_lossy().contains(&only));
        if sources.is_empty() {
            continue;
        }
        let folder = Folder::with(&[]);
        folder.compile(&sources);
        programs += sources.len();
        failures.extend(sources.iter().flat_map(|source| faults(&folder, source)));
    }
    assert!(programs > 0, "no program matches ONLY={only}");
    assert!(failures.is_empty(), "{} runs failed:\n\n{}", failures.len(), failures.join("\n"));
}

fn list(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// Runs a compiled program interpreted, compiled, and from its disassembly, and describes each run that goes wrong.
fn faults(folder: &Folder, source: &Path) -> Vec<String> {
    let name = source.file_stem().unwrap().to_str().unwrap();
    let expected = fs::read_to_string(source.with_extension("out")).unwrap();
    folder.write(&format!("{name}.mbc"), folder.mbvm(&format!("disasm {name}")).success());
    let lines = [format!("-Xint {name}"), format!("{} {name}", EAGER.join(" ")), format!("{name}.mbc")];
    let fault = |line: &String| {
        let Run { status, stdout, stderr } = folder.mbvm(line);
        let diff = TextDiff::from_lines(&expected, &stdout).unified_diff().context_radius(1).to_string();
        (status != 0 || stdout != expected).then(|| format!("mbvm {line}: status {status}\n{diff}{stderr}"))
    };
    lines.iter().filter_map(fault).collect()
}
