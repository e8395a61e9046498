//! Printing: escaped text, JSON lines, and output to a pipe that may close early, as with `head`.

use std::fmt::{self, Write as _};
use std::io::{self, Write};

use serde::Serialize;

/// Displays untrusted text with its control characters escaped, so that it cannot steer a terminal.
pub struct Plain<'a>(pub &'a str);

impl fmt::Display for Plain<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '"' | '\'' | '\\' => f.write_char(c),
            _ => write!(f, "{}", c.escape_debug()),
        })
    }
}

/// Writes `value` as one line of JSON.
pub fn write_line(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

/// Prints a line on standard error. A failure is ignored, since there is nowhere left to report it.
pub fn print_to_stderr(line: impl fmt::Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

pub fn is_closed_pipe(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::BrokenPipe
}

/// Treats a write to a closed pipe as a success.
pub fn unless_pipe_closed(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| if is_closed_pipe(&error) { Ok(()) } else { Err(error) })
}

/// Discards what is written once the pipe is closed, so that a subcommand still finishes its work
/// and exits with its true status.
pub struct DiscardIfClosed<W>(pub W);

impl<W: Write> Write for DiscardIfClosed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_pipe_closed(self.0.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_pipe_closed(self.0.flush())
    }
}
