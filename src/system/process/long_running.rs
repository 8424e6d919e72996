//! A long-running program that answers one line of input after another.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{ChildStdin, Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, TryRecvError, channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::error::RunError;
use super::exit::ExitGuard;
use super::run::{CHECK_EVERY, IsWanted};
use super::temp_folder::TempFolder;
use super::tree::ProcessTree;

const KEPT_LINES: usize = 8;
const MAX_LINE_BYTES: u64 = 4096;

/// Dropping this ends the program, with all that it has started. So does our own exit.
pub struct LongRunningProcess {
    input: ChildStdin,
    answers: Receiver<()>,
    last_errors: Arc<Mutex<VecDeque<String>>>,
    state: Arc<Mutex<ProcessState>>,
    /// The thread that owns the process, and the channel whose closing tells it to end that.
    watcher: Option<(JoinHandle<()>, Sender<()>)>,
}

#[derive(Clone, Copy)]
enum ProcessState {
    WaitingSince(Instant),
    Claimed,
    Ended,
}

impl LongRunningProcess {
    /// The program prints the line `done` after each request. Its other output goes to the log. It is ended if nobody
    /// claims it within `idle_limit`, and its `folder` is then deleted.
    pub fn start(
        command: Command,
        done: &'static str,
        folder: TempFolder,
        idle_limit: Duration,
    ) -> Result<Self, RunError> {
        tracing::debug!("starting {command:?}");
        let guard = ExitGuard::hold();
        let mut tree = ProcessTree::start(command, [Stdio::piped(), Stdio::piped(), Stdio::piped()])?;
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
            let errors = &mut *errors.lock();
            errors.push_back(line);
            errors.drain(..errors.len().saturating_sub(KEPT_LINES));
        })?;

        // This thread watches for our exit even while no request is waiting.
        let ((stop, stopped), state) = (channel(), Arc::new(Mutex::new(ProcessState::WaitingSince(Instant::now()))));
        let shared = Arc::clone(&state);
        let watcher = thread::Builder::new().name("watcher".into()).spawn(move || {
            while !guard.is_exit_waiting() && stopped.recv_timeout(5 * CHECK_EVERY) == Err(RecvTimeoutError::Timeout) {
                let mut state = shared.lock();
                // A child may hold the output open after the program's exit.
                if tree.has_exited()
                    || matches!(*state, ProcessState::WaitingSince(since) if since.elapsed() > idle_limit)
                {
                    *state = ProcessState::Ended;
                    break;
                }
            }
            drop((tree, folder, guard));
        })?;
        Ok(Self { input, answers, last_errors, state, watcher: Some((watcher, stop)) })
    }

    /// Whether it still runs, and has not been claimed.
    pub fn is_waiting(&self) -> bool {
        matches!(*self.state.lock(), ProcessState::WaitingSince(_))
    }

    /// Keeps the program from being ended as idle. False if it has ended already.
    pub fn claim(&self) -> bool {
        self.set_unless_ended(ProcessState::Claimed) && self.answers.try_recv() != Err(TryRecvError::Disconnected)
    }

    /// Makes it idle again.
    pub fn release(&self) {
        self.set_unless_ended(ProcessState::WaitingSince(Instant::now()));
    }

    fn set_unless_ended(&self, new: ProcessState) -> bool {
        let mut state = self.state.lock();
        let is_alive = !matches!(*state, ProcessState::Ended);
        if is_alive {
            *state = new;
        }
        is_alive
    }

    /// Sends a line that has no answer.
    pub fn send(&mut self, line: &str) -> Result<(), RunError> {
        self.input.write_all(format!("{line}\n").as_bytes()).map_err(|_| RunError::Ended)
    }

    /// Sends a line and waits for the answer, for as long as `is_wanted` gives no error.
    pub fn request(&mut self, line: &str, is_wanted: &IsWanted) -> Result<(), RunError> {
        self.send(line)?;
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
        self.last_errors.lock().iter().cloned().collect()
    }
}

impl Drop for LongRunningProcess {
    fn drop(&mut self) {
        if let Some((watcher, stop)) = self.watcher.take() {
            drop(stop);
            let _ = watcher.join();
        }
    }
}

fn for_each_line(pipe: impl Read + Send + 'static, mut take: impl FnMut(String) + Send + 'static) -> io::Result<()> {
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

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn echo(idle_limit: Duration) -> (LongRunningProcess, std::path::PathBuf) {
        let folder = TempFolder::new().unwrap();
        let path = folder.path().to_owned();
        (LongRunningProcess::start(Command::new("cat"), "done", folder, idle_limit).unwrap(), path)
    }

    #[test]
    fn one_that_nobody_claims_ends_with_its_folder() {
        let (idle, folder) = echo(Duration::ZERO);
        assert_eq!(idle.answers.recv_timeout(Duration::from_secs(120)), Err(RecvTimeoutError::Disconnected));
        assert!(!idle.claim());
        drop(idle);
        assert!(!folder.exists());

        let (mut wanted, folder) = echo(Duration::from_secs(600));
        assert!(wanted.claim() && wanted.request("done", &|| Ok(())).is_ok() && folder.exists());
    }
}
