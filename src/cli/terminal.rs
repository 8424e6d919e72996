//! A command's output and exit status.

use std::io::{self, Write};
use std::process::ExitCode;

use crate::cards::syntax::printable;

const COULD_NOT_RUN: u8 = 2;

/// Prints why the command could not run, and returns the exit status for that.
pub fn report_error(error: &anyhow::Error) -> ExitCode {
    note(&format!("error: {error:#}"));
    ExitCode::from(COULD_NOT_RUN)
}

/// Prints a line on standard error, and ignores a failure to do so.
pub fn note(line: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(line));
}

/// Writes to standard output. A closed pipe, as from `head`, is not an error.
pub fn print(text: &str) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    ignore_closed_pipe(stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()))
}

pub fn ignore_closed_pipe(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

pub fn status(has_errors: bool) -> ExitCode {
    if has_errors { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}
