//! Writing without `println!`, which panics when the reader of a pipe has left.

use std::io::{self, Write};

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
