//! The runs behind each case: timed ones in rounds, then counted ones.

use std::ffi::OsString;
use std::fs;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::case::{Case, Counts, Failure, Machine};
use super::subject::Subject;
use super::{Bench, printable, process};

/// Enough calls for the driver's loop to be compiled, and compiled again after any side exits.
const CALLS_TO_SETTLE: f64 = 100_000.0;
/// Slow calls stop short of that number, but not before this time.
const MILLIS_TO_SETTLE: u64 = 300;

/// What one process did.
struct Run {
    nanos: f64,
    /// The calls in that time, by all threads and by the least-served one.
    timed: f64,
    least: f64,
    /// The calls in the whole process.
    total: f64,
}

/// What the driver is asked to do: warm up for some calls and then some milliseconds, and time for some more.
struct Schedule {
    calls: f64,
    warmup: u64,
    time: u64,
}

struct Runner<'a> {
    options: &'a Bench,
    subject: &'a Subject<'a>,
}

/// Each round runs each case once, in the opposite order to the last, so that drift falls on all alike.
pub fn all(options: &Bench, subject: &Subject, cases: &mut [Case]) {
    let runner = Runner { options, subject };
    // A whole program cannot warm up, but its files can.
    let unrecorded = u32::from(subject.benchmarks.iter().any(|benchmark| benchmark.stub.is_none()));
    let rounds = unrecorded + options.runs;
    let steps = u64::from(rounds + u32::from(!options.no_counts)) * cases.len() as u64;
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len}, {eta} left  {wide_msg}");
    let progress = ProgressBar::new(steps).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let mut visit = |backwards: bool, doing: &str, action: &dyn Fn(&mut Case)| {
        for step in 0..cases.len() {
            let case = &mut cases[if backwards { cases.len() - 1 - step } else { step }];
            progress.set_message(format!("{doing} {}", printable(&case.label())));
            if case.failure.is_none() {
                action(case);
            }
            progress.inc(1);
        }
    };
    for round in 0..rounds {
        visit(round % 2 == 1, "timing", &|case| runner.time(case, round >= unrecorded));
    }
    if !options.no_counts {
        visit(false, "counting", &|case| case.counts = (case.machine == Machine::Mbvm).then(|| runner.count(case)));
    }
    progress.finish_and_clear();
}

impl Runner<'_> {
    fn time(&self, case: &mut Case, is_recorded: bool) {
        match self.run(case, &[], &Schedule { calls: 1.0, warmup: self.options.warmup, time: self.options.time }) {
            Ok(run) if is_recorded => {
                case.samples.push(run.nanos / (run.timed * case.benchmark.operations));
                case.shares.push(run.least / run.timed);
            }
            Ok(_) => {}
            Err(failure) => case.failure = Some(failure),
        }
    }

    /// A method is counted in a short run and a longer one. Under `-Xbatch` both start and warm up alike, so the
    /// difference is what the extra calls did in their final code.
    fn count(&self, case: &Case) -> Result<Counts, Failure> {
        if case.benchmark.stub.is_none() {
            return Ok(self.profile(case, 1.0)?.1);
        }
        let nanos = case.time().map_or(1.0, |time| time.low) * case.benchmark.operations;
        let affordable = (self.options.warmup + self.options.time).max(MILLIS_TO_SETTLE) as f64 * 1e6 / nanos;
        // Contention needs time to take its shape, which a few fast calls would not give it.
        let wanted = CALLS_TO_SETTLE.max(affordable / 8.0).min(affordable).max(1.0);
        let (few, short) = self.profile(case, wanted)?;
        let (many, long) = self.profile(case, few + wanted.max(few / 2.0))?;
        let each = |short: f64, long: f64| (long - short).max(0.0) / ((many - few) * case.benchmark.operations);
        Ok(Counts { enters: each(short.enters, long.enters), atomics: each(short.atomics, long.atomics) })
    }

    /// The calls that a profiled process made, which are at least `calls`, and its totals.
    fn profile(&self, case: &Case, calls: f64) -> Result<(f64, Counts), Failure> {
        let file = self.subject.folder.path().join("profile.json");
        let mut first: Vec<OsString> = vec!["profile".into(), "--json".into(), file.clone().into()];
        first.extend(case.benchmark.stub.is_some().then(|| "-Xbatch".into()));
        let run = self.run(case, &first, &Schedule { calls, warmup: 0, time: 0 })?;
        let read = || {
            let report: serde_json::Value = serde_json::from_slice(&fs::read(&file).ok()?).ok()?;
            fs::remove_file(&file).ok()?;
            let counter = |name: &str| report["counters"][name].as_f64();
            Some((run.total, Counts { enters: counter("enters")?, atomics: counter("atomics")? }))
        };
        read().ok_or_else(|| Failure::Failed("the profile has no counts".to_owned()))
    }

    fn run(&self, case: &Case, first: &[OsString], schedule: &Schedule) -> Result<Run, Failure> {
        let mut command = self.subject.command(case, first);
        let patience = Duration::from_secs(self.options.timeout);
        if case.benchmark.stub.is_none() {
            let nanos = process::run(command, patience)?.elapsed.as_nanos() as f64;
            return Ok(Run { nanos, timed: 1.0, least: 1.0, total: 1.0 });
        }
        let arguments = [case.threads.into(), schedule.calls as u64, schedule.warmup, schedule.time];
        command.args(arguments.map(|number| number.to_string()));
        let planned = Duration::from_millis(self.options.warmup + self.options.time);
        match process::run(command, planned + patience)?.numbers[..] {
            [nanos, timed @ 1..=u64::MAX, least, total] => {
                Ok(Run { nanos: nanos.max(1) as f64, timed: timed as f64, least: least as f64, total: total as f64 })
            }
            _ => Err(Failure::Failed("the program exited before the timing ended".to_owned())),
        }
    }
}
