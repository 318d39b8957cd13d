//! One benchmark on some threads under one variant, and what was measured.

use super::statistics::{Comparison, Summary, median};
use super::subject::Benchmark;
use super::variants::{Variant, join};

#[derive(Clone, Copy, PartialEq)]
pub enum Machine {
    Mbvm,
    HotSpot,
}

impl Machine {
    pub fn name(self) -> &'static str {
        match self {
            Machine::Mbvm => "mbvm",
            Machine::HotSpot => "HotSpot",
        }
    }
}

/// For each operation.
#[derive(Clone, Copy)]
pub struct Counts {
    pub enters: f64,
    pub atomics: f64,
}

#[derive(Clone, Debug)]
pub enum Failure {
    /// With the line that best says why.
    Failed(String),
    /// Ended by us after this many seconds.
    Hung(u64),
}

impl Failure {
    pub fn word(&self) -> &'static str {
        match self {
            Failure::Failed(_) => "failed",
            Failure::Hung(_) => "hung",
        }
    }

    pub fn reason(&self) -> String {
        match self {
            Failure::Failed(reason) => reason.clone(),
            Failure::Hung(seconds) => format!("still running after {seconds} s"),
        }
    }
}

pub struct Case<'a> {
    pub benchmark: &'a Benchmark,
    pub threads: u32,
    pub variant: &'a Variant,
    pub machine: Machine,
    /// The index of the case to compare with.
    pub baseline: Option<usize>,
    /// For each run, the nanoseconds per operation of all threads together.
    pub samples: Vec<f64>,
    /// For each run, the least-served thread's part of the operations.
    pub shares: Vec<f64>,
    pub failure: Option<Failure>,
    pub counts: Option<Result<Counts, Failure>>,
}

impl<'a> Case<'a> {
    pub fn new(benchmark: &'a Benchmark, threads: u32, variant: &'a Variant, machine: Machine) -> Self {
        let (samples, shares) = Default::default();
        Case { benchmark, threads, variant, machine, baseline: None, samples, shares, failure: None, counts: None }
    }

    /// A case that failed in any run has no time, as the other runs may be the lucky ones.
    pub fn time(&self) -> Option<Summary> {
        Summary::of(&self.samples).filter(|_| self.failure.is_none())
    }

    /// 1 is an equal share.
    pub fn least_share(&self) -> Option<f64> {
        median(&self.shares).filter(|_| self.failure.is_none()).map(|share| share * f64::from(self.threads))
    }

    pub fn counted(&self) -> Option<Counts> {
        self.counts.as_ref()?.as_ref().ok().copied()
    }

    pub fn comparison(&self, cases: &[Case]) -> Option<Comparison> {
        Some(self.time()?.against(&cases[self.baseline?].time()?))
    }

    pub fn has_failure(&self) -> bool {
        self.failure.is_some() || matches!(self.counts, Some(Err(_)))
    }

    /// What tells the case from others, but for the threads.
    pub fn series(&self) -> String {
        join([&self.benchmark.name, &self.variant.label(), self.machine_unless_ours()], ", ")
    }

    pub fn label(&self) -> String {
        join([self.series(), self.threads_unless_one()], ", ")
    }

    pub fn machine_unless_ours(&self) -> &'static str {
        if self.machine == Machine::Mbvm { "" } else { self.machine.name() }
    }

    pub fn threads_unless_one(&self) -> String {
        if self.threads == 1 { String::new() } else { format!("{} threads", self.threads) }
    }
}
