//! A command's output, progress and exit status.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread;
use std::time::{Duration, Instant};

use crate::cards::syntax::printable;
use crate::system::process::Progress;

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

/// Work that ends sooner shows nothing.
const DELAY: Duration = Duration::from_secs(3);
/// A terminal has one line that is overwritten. A log gets a new line each time, so it is updated less often.
const TERMINAL_INTERVAL: Duration = Duration::from_millis(200);
const LOG_INTERVAL: Duration = Duration::from_secs(5);
const CLEAR_LINE: &str = "\r\x1b[2K";

pub fn with_progress<T>(progress: &Progress, work: impl FnOnce() -> T) -> T {
    let (working, has_ended) = channel::<()>();
    thread::scope(|scope| {
        scope.spawn(move || show(progress, &has_ended));
        let result = work();
        drop(working);
        result
    })
}

fn show(progress: &Progress, has_ended: &Receiver<()>) {
    let (started, is_terminal, mut pause) = (Instant::now(), io::stderr().is_terminal(), DELAY);
    let write_over = |line: &str| _ = write!(anstream::AutoStream::always(io::stderr()), "{CLEAR_LINE}{line}");
    while has_ended.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
        let line = format!("[{} s] {}", started.elapsed().as_secs(), progress.latest());
        if is_terminal {
            write_over(&line);
            pause = TERMINAL_INTERVAL;
        } else {
            note(&line);
            pause = LOG_INTERVAL;
        }
    }
    if is_terminal && pause != DELAY {
        write_over("");
    }
}
