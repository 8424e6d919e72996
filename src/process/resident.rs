//! A program that stays, and answers one line of input after another.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

use super::error::RunError;
use super::exit::ExitGuard;
use super::run::CHECK_EVERY;
use super::tree::ProcessTree;

const KEPT_LINES: usize = 8;
const MAX_LINE_BYTES: u64 = 4096;

/// Dropping this ends the program, with all that it has started. So does our own exit.
pub struct Resident {
    input: ChildStdin,
    answers: Receiver<()>,
    last_errors: Arc<Mutex<VecDeque<String>>>,
    /// The thread that owns the process, and the channel whose closing tells it to end that.
    keeper: Option<(JoinHandle<()>, Sender<()>)>,
}

impl Resident {
    /// The program prints the line `done` after each request. All else that it prints goes to the log.
    pub fn start(command: Command, done: &'static str) -> Result<Self, RunError> {
        tracing::debug!("starting {command:?}");
        let guard = ExitGuard::hold();
        let mut tree = ProcessTree::start(command, Stdio::piped())?;
        let pipes = (tree.root.stdin().take(), tree.root.stdout().take(), tree.root.stderr().take());
        let (Some(input), Some(stdout), Some(stderr)) = pipes else { return Err(RunError::Ended) };

        let ((answer, answers), last_errors) = (channel(), Arc::<Mutex<VecDeque<String>>>::default());
        for_each_line(stdout, move |line| {
            if line == done {
                let _ = answer.send(());
            }
        })?;
        let errors = Arc::clone(&last_errors);
        for_each_line(stderr, move |line| {
            let errors = &mut *errors.lock().unwrap_or_else(PoisonError::into_inner);
            errors.push_back(line);
            errors.drain(..errors.len().saturating_sub(KEPT_LINES));
        })?;

        // Someone must watch for our exit even while no request is waiting.
        let (stop, stopped) = channel();
        let keeper = thread::Builder::new().name("keeper".into()).spawn(move || {
            while !guard.is_exit_waiting() && stopped.recv_timeout(5 * CHECK_EVERY) == Err(RecvTimeoutError::Timeout) {}
            drop(tree);
            drop(guard);
        })?;
        Ok(Self { input, answers, last_errors, keeper: Some((keeper, stop)) })
    }

    /// Sends a line and waits for the answer, for as long as `is_wanted` gives no error.
    pub fn request(&mut self, line: &str, is_wanted: &dyn Fn() -> Result<(), RunError>) -> Result<(), RunError> {
        self.input.write_all(format!("{line}\n").as_bytes()).map_err(|_| RunError::Ended)?;
        loop {
            match self.answers.recv_timeout(CHECK_EVERY) {
                Ok(()) => return Ok(()),
                Err(RecvTimeoutError::Timeout) => is_wanted()?,
                Err(RecvTimeoutError::Disconnected) => return Err(RunError::Ended),
            }
        }
    }

    /// The end of its standard error, which may say why it has ended.
    pub fn last_errors(&self) -> Vec<String> {
        self.last_errors.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }
}

impl Drop for Resident {
    fn drop(&mut self) {
        if let Some((keeper, stop)) = self.keeper.take() {
            drop(stop);
            let _ = keeper.join();
        }
    }
}

fn for_each_line(
    pipe: impl Read + Send + 'static,
    mut take: impl FnMut(String) + Send + 'static,
) -> std::io::Result<()> {
    let read = move || {
        let (mut pipe, mut bytes) = (BufReader::new(pipe), Vec::new());
        while (&mut pipe).take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).is_ok_and(|count| count > 0) {
            let line = String::from_utf8_lossy(&bytes).trim_end().to_owned();
            tracing::trace!("{line:?}");
            take(line);
            bytes.clear();
        }
    };
    thread::Builder::new().name("pipe".into()).spawn(read).map(drop)
}
