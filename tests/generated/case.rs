//! A batch of programs with the flags to compile them under, and how a batch that fails is shrunk.

use crate::common::{Folder, Run};
use crate::expand;
use crate::tree::{self, Node, Part};
use fastrand::Rng;
use std::time::Duration;

pub const PROGRAMS_PER_SEED: usize = 50;
/// A batch takes less than a second.
const PATIENCE: Duration = Duration::from_secs(30);

/// The probe stays in the interpreter, so that what it reports does not depend on the compiler.
const ALWAYS: &str = "-Xbatch -XX:+VerifyIR -XX:CompileCommand=exclude,Probe::*";

/// Each entry is used in one run out of so many, with one of its alternatives.
const FLAGS: &[(u32, &[&str])] = &[
    (1, &["-XX:CompileThreshold=12", "-XX:CompileThreshold=22", "-XX:CompileThreshold=30"]),
    (1, &["-XX:CompileCommand=dontinline,*::apart*"]),
    (1, &["-XX:CompileCommand=inline,*::near*"]),
    (30, &["-XX:CompileThreshold=0"]),
    (8, &["-XX:CompileCommand=dontinline,Cell::*", "-XX:CompileCommand=exclude,*::plain*"]),
    (12, &["-XX:-DoEscapeAnalysis"]),
    (12, &["-XX:-PartialEscapeAnalysis"]),
    (8, &["-XX:-EliminateAllocations"]),
    (16, &["-XX:-EliminateLocks"]),
    (10, &["-XX:-EliminateNestedLocks"]),
    (12, &["-XX:-CoarsenLocks"]),
    (12, &["-XX:-SpecializeCallees"]),
    (12, &["-XX:-OptimizeLoops"]),
    (10, &["-XX:-Speculate"]),
    (6, &["-XX:-UseOnStackReplacement"]),
    (12, &["-XX:-Inline", "-XX:MaxInlineLevel=1"]),
    (3, &["-XX:LockCoarseningChunk=0", "-XX:LockCoarseningChunk=2", "-XX:LockCoarseningChunk=7"]),
    (4, &["-XX:+DeoptimizeALot"]),
    (2, &["-XX:-UseBiasedLocking", "-XX:-UseBiasedLocking", "-XX:+UseHeavyMonitors", "-XX:+RevokeBiasALot"]),
    (3, &["-Xmn64k", "-XX:+GCALot"]),
];

#[derive(Clone)]
pub struct Case {
    programs: Vec<Node>,
    flags: Vec<&'static str>,
}

/// What the two tiers made of a case.
pub struct Outcome {
    pub interpreted: Run,
    pub compiled: Run,
}

impl Outcome {
    pub fn agrees(&self) -> bool {
        let (a, b) = (&self.interpreted, &self.compiled);
        (a.status, &a.stdout, &a.stderr) == (b.status, &b.stdout, &b.stderr)
    }
}

impl Case {
    pub fn new(seed: u64) -> Case {
        let mut rng = Rng::with_seed(seed);
        let pick = |&(one_in, choices): &(u32, &[&'static str])| {
            (rng.u32(..one_in) == 0).then(|| *rng.choice(choices).unwrap())
        };
        let flags = FLAGS.iter().filter_map(pick).collect();
        Case { flags, programs: (0..PROGRAMS_PER_SEED).map(|_| expand::program(rng.fork())).collect() }
    }

    /// The file, with the flags on its first line.
    pub fn source(&self) -> String {
        format!("; flags: {}\n\n{}", self.flags(), tree::source(&self.programs))
    }

    fn flags(&self) -> String {
        format!("{ALWAYS} {}", self.flags.join(" ")).trim_end().into()
    }

    /// Fails with the interpreter's run if the programs are not valid.
    pub fn run(&self) -> Result<Outcome, Run> {
        let folder = Folder::with(&[("main.mbc", &self.source()), ("support.mbc", include_str!("support.mbc"))]);
        let run = |flags: &str| Run::of(folder.command(&format!("{flags} main.mbc support.mbc")).timeout(PATIENCE));
        let interpreted = run("-Xint");
        if interpreted.status != 0 {
            return Err(interpreted);
        }
        Ok(Outcome { interpreted, compiled: run(&self.flags()) })
    }

    /// Makes the change if the tiers still disagree after it.
    fn attempt(&mut self, change: impl FnOnce(&mut Case)) -> bool {
        let mut smaller = self.clone();
        change(&mut smaller);
        let still_fails = smaller.run().is_ok_and(|outcome| !outcome.agrees());
        if still_fails {
            *self = smaller;
        }
        still_fails
    }

    /// Drops programs, code and flags for as long as the tiers disagree.
    pub fn shrink(&mut self, outcome: &Outcome) {
        let lines = outcome.interpreted.stdout.lines().zip(outcome.compiled.stdout.lines());
        let first_wrong = lines.take_while(|(a, b)| a == b).count().min(self.programs.len() - 1);
        self.attempt(|case| case.programs.truncate(first_wrong + 1));
        self.attempt(|case| case.programs = case.programs.split_off(case.programs.len() - 1));
        for index in (0..self.programs.len()).rev() {
            self.attempt(|case| _ = case.programs.remove(index));
        }
        for index in 0..self.programs.len() {
            while self.shrink_program(index) {}
        }
        for index in (0..self.flags.len()).rev() {
            self.attempt(|case| _ = case.flags.remove(index));
        }
    }

    fn shrink_program(&mut self, index: usize) -> bool {
        let (mut position, mut shrunk) = (0, false);
        while let Some(smaller) = self.programs[index].all().get(position).map(|node| smaller_than(node)) {
            if smaller.into_iter().any(|new| self.attempt(|case| case.programs[index].replace(position, new))) {
                shrunk = true;
            } else {
                position += 1;
            }
        }
        shrunk
    }
}

/// What might stand in a node's place: the least code of its sort, or some code from inside it.
fn smaller_than(node: &Node) -> Vec<Node> {
    let Some(least) = node.sort.least() else { return Vec::new() };
    let parts = least.lines().map(|line| Part::Line(line.into())).collect();
    let inner = node.all().into_iter().filter(|inner| inner.sort.least() == Some(least) && inner.line_count() > 0);
    let candidates = std::iter::once(Node { sort: node.sort, parts }).chain(inner.cloned());
    candidates.filter(|candidate| candidate.line_count() < node.line_count()).collect()
}
