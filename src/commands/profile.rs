//! `mbvm profile`

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::command_line::CommandLine;
use crate::error::{Error, Result};
use crate::launch::Launch;
use crate::output::{self, Stream};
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
        // A path that cannot be written should not cost the user a whole run.
        self.json.iter().chain(&self.trace).try_for_each(|path| write_file(path, |_| Ok(())))?;

        let (vm, compilations) = (launch.vm(), Arc::new(Mutex::new(trace::Compilations::default())));
        let shared = compilations.clone();
        let status = launch.run(move |event| shared.lock().unwrap_or_else(PoisonError::into_inner).observe(event))?;

        let profile = profile::Profile::take(vm);
        if statistics {
            Stream::Stdout.write(&text::statistics(&profile))?;
        }
        Stream::Stdout.write(&text::render(&profile, Stream::Stdout.takes_colour()))?;
        if let Some(path) = &self.json {
            write_file(path, |out| writeln!(out, "{:#}", json::render(&profile)))?;
        }
        if let Some(path) = &self.trace {
            let compilations = compilations.lock().unwrap_or_else(PoisonError::into_inner);
            write_file(path, |out| trace::write(vm, &profile, &compilations, out))?;
            if let Some(omissions) = trace::omissions(&profile, &compilations) {
                output::note(&format!("note: the trace keeps the earliest events, and dropped {omissions}"));
            }
        }
        Ok(status)
    }
}

fn write_file(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let written = File::create(path).map(BufWriter::new).and_then(|mut out| fill(&mut out).and_then(|()| out.flush()));
    written.map_err(|error| Error::Launcher(format!("could not write {}: {error}", path.display())))
}
