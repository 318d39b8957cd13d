//! `mbvm profile`

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use crate::command_line::CommandLine;
use crate::error::Result;
use crate::launch::Launch;
use crate::output::{self, OutputFile, Stream};
use crate::profile::{self, json, text, trace};

#[derive(clap::Args)]
pub struct Profile {
    /// Also write the profile to this file as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write a timeline that Perfetto opens to this file; slows the program
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Find neighbouring fields and elements that different threads keep writing; slows the program
    #[arg(long)]
    false_sharing: bool,
}

impl Profile {
    pub fn run(self, mut line: CommandLine) -> Result<i32> {
        let config = &mut line.settings.runtime;
        (config.profile, config.trace, config.sample_writes) = (true, self.trace.is_some(), self.false_sharing);
        let statistics = std::mem::take(&mut line.settings.print_lock_statistics);
        let launch = Launch::new(line)?;
        let json_file = self.json.as_deref().map(OutputFile::open).transpose()?;
        let trace_file = self.trace.as_deref().map(OutputFile::open).transpose()?;

        let (vm, compilations) = (launch.vm(), Arc::new(Mutex::new(trace::Compilations::default())));
        let shared = compilations.clone();
        let status = launch.run(move |event| shared.lock().unwrap_or_else(PoisonError::into_inner).observe(event))?;

        let profile = profile::Profile::take(vm);
        if statistics {
            Stream::Stdout.write(&text::statistics(&profile))?;
        }
        Stream::Stdout.write(&text::render(&profile, Stream::Stdout.takes_colour()))?;
        if let Some(file) = json_file {
            file.fill(|out| writeln!(out, "{:#}", json::render(&profile)))?;
        }
        if let Some(file) = trace_file {
            let compilations = compilations.lock().unwrap_or_else(PoisonError::into_inner);
            file.fill(|out| trace::write(vm, &profile, &compilations, out))?;
            if let Some(omissions) = trace::omissions(&profile, &compilations) {
                output::note(&format!("note: the trace keeps the earliest events, and dropped {omissions}"));
            }
        }
        Ok(status)
    }
}
