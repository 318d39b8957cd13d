//! Writing without `println!`, which panics when the reader of a pipe has left.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};

use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stream {
    Stdout,
    Stderr,
}

impl Stream {
    /// Writes all of `text` before any other thread writes here. A closed pipe is no error: its reader has had enough.
    pub fn write(self, text: &str) -> Result<()> {
        let send = |stream: &mut dyn Write| stream.write_all(text.as_bytes()).and_then(|()| stream.flush());
        let written = match self {
            Stream::Stdout => send(&mut io::stdout().lock()),
            Stream::Stderr => send(&mut io::stderr().lock()),
        };
        written
            .or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(Error::Output(error)) })
    }

    /// Whether this is a terminal whose user has not turned colours off.
    pub fn takes_colour(self) -> bool {
        let choice = match self {
            Stream::Stdout => AutoStream::choice(&io::stdout()),
            Stream::Stderr => AutoStream::choice(&io::stderr()),
        };
        choice != ColorChoice::Never
    }
}

/// Writes a line to stderr. If that fails, there is nowhere left to say so.
pub fn note(line: &str) {
    let _ = Stream::Stderr.write(&format!("{line}\n"));
}

/// A file that a command writes once the program has ended.
pub struct OutputFile<'a>(&'a Path);

impl<'a> OutputFile<'a> {
    /// Finds out now whether the file can be written. What it holds stays until [`OutputFile::write`].
    pub fn open(path: &'a Path) -> Result<OutputFile<'a>> {
        let (file, is_new) = (OutputFile(path), fs::symlink_metadata(path).is_err());
        fs::File::options().append(true).create(true).open(path).map_err(|error| file.failure(error))?;
        if is_new {
            fs::remove_file(path).map_err(|error| file.failure(error))?;
        }
        Ok(file)
    }

    pub fn write(self, text: &str) -> Result<()> {
        self.fill(|out| out.write_all(text.as_bytes()))
    }

    /// Like [`OutputFile::write`], for contents that come in pieces.
    pub fn fill(self, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let mut out = BufWriter::new(fs::File::create(self.0).map_err(|error| self.failure(error))?);
        contents(&mut out).and_then(|()| out.flush()).map_err(|error| self.failure(error))
    }

    fn failure(&self, error: io::Error) -> Error {
        Error::Launcher(format!("could not write {}: {error}", self.0.display()))
    }
}
