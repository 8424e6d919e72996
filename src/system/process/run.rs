//! One run of a program, from its start to its output.

use std::io::{self, BufRead, BufReader, PipeWriter, Write};
use std::process::{Command, Output, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::error::RunError;
use super::exit::ExitGuard;
use super::tree::ProcessTree;

/// How often a waiting call checks whether it should give up.
pub(super) const CHECK_EVERY: Duration = Duration::from_millis(20);
/// We write this into a pipe after the program's exit. It is not UTF-8, so no text has it.
const END_MARK: &[u8] = b"\xFE\0cards-lsp: the program has exited\0\xFF";

/// Says whether to go on waiting for a program.
pub type IsWanted<'f> = dyn Fn() -> Result<(), RunError> + 'f;

/// Lets one thread tell another to stop. All clones share one flag.
#[derive(Clone, Default)]
pub struct Cancellation(Arc<AtomicBool>);

/// Runs the command, and returns what it printed. `is_wanted` is called many times a second, and its error ends the run.
pub fn run(command: Command, input: Stdio, is_wanted: &IsWanted) -> Result<Output, RunError> {
    let (guard, started, name) = (ExitGuard::hold(), Instant::now(), format!("{command:?}"));
    let may_go_on = || if guard.is_exit_waiting() { Err(RunError::Cancelled) } else { is_wanted() };
    let result = may_go_on().and_then(|()| output(command, input, may_go_on));
    match &result {
        Ok(output) => tracing::debug!("{name} took {:.1?}: {}", started.elapsed(), output.status),
        Err(error) => tracing::info!("{name} gave no result: {error}"),
    }
    result
}

/// Waits for the program's exit, and not for the end of its output, which one of its children may hold open.
fn output(command: Command, input: Stdio, may_go_on: impl Fn() -> Result<(), RunError>) -> Result<Output, RunError> {
    // Both pipes are read at once, because a program stops while either one is full.
    let (stdout, stderr, started) = (OutputPipe::new()?, OutputPipe::new()?, Instant::now());
    let mut tree = ProcessTree::start(command, [input, stdout.for_program()?, stderr.for_program()?])?;
    loop {
        if let Some(status) = tree.root.inner_mut().try_wait()? {
            tree.leave_running();
            return Ok(Output { status, stdout: stdout.finish()?, stderr: stderr.finish()? });
        }
        may_go_on()?;
        // The pause grows with the wait, so that it delays no program by more than a few percent.
        thread::sleep(CHECK_EVERY.min(started.elapsed() / 32));
    }
}

/// A pipe that a thread reads up to [`END_MARK`].
struct OutputPipe {
    writer: PipeWriter,
    reader: JoinHandle<io::Result<Vec<u8>>>,
}

impl OutputPipe {
    fn new() -> io::Result<Self> {
        let (pipe, writer) = io::pipe()?;
        let read = move || {
            let (mut pipe, mut bytes) = (BufReader::new(pipe), Vec::new());
            while pipe.read_until(END_MARK[END_MARK.len() - 1], &mut bytes)? > 0 && !bytes.ends_with(END_MARK) {}
            bytes.truncate(bytes.len().saturating_sub(END_MARK.len()));
            Ok(bytes)
        };
        Ok(Self { writer, reader: thread::Builder::new().name("pipe".into()).spawn(read)? })
    }

    fn for_program(&self) -> io::Result<Stdio> {
        Ok(self.writer.try_clone()?.into())
    }

    /// Returns all that was written so far.
    fn finish(mut self) -> io::Result<Vec<u8>> {
        self.writer.write_all(END_MARK)?;
        self.reader.join().unwrap_or_else(|_| Err(io::ErrorKind::BrokenPipe.into()))
    }
}

impl Cancellation {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Like [`Self::check`], which also fails once this much time has passed from now.
    pub fn with_time_limit(&self, limit: Duration) -> impl Fn() -> Result<(), RunError> {
        let started = Instant::now();
        move || if started.elapsed() > limit { Err(RunError::TimedOut(limit)) } else { self.check() }
    }

    pub fn check(&self) -> Result<(), RunError> {
        if self.is_cancelled() { Err(RunError::Cancelled) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use std::fs::{File, TryLockError};

    use super::*;

    const LONG: Duration = Duration::from_secs(600);
    const ROLE: &str = "CARDS_LSP_TEST_ROLE";
    const LOCK: &str = "CARDS_LSP_TEST_LOCK";

    /// Every system has one program that we can rely on: this one. The copy runs only the test below, in a role.
    fn copy_of_this_program(role: &str) -> Command {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["--exact", "system::process::run::tests::both_outputs_come_back_however_long", "--nocapture"]);
        command.env(ROLE, role);
        command
    }

    fn play(role: &str) -> ! {
        match role {
            "talker" => {
                eprint!("{}", "?".repeat(1 << 20));
                println!("{}", "!".repeat(1 << 20));
            }
            "parent" => drop(copy_of_this_program("lock holder").status()),
            "launcher" => {
                // The daemon gets our own output, and holds it open.
                println!("started");
                let streams = [Stdio::null(), io::stdout().into(), io::stderr().into()];
                ProcessTree::start(copy_of_this_program("daemon"), streams).unwrap().leave_running();
            }
            "daemon" => {
                while std::fs::exists(std::env::var(LOCK).unwrap()).unwrap() {
                    thread::sleep(CHECK_EVERY);
                }
            }
            "lock holder" => {
                let file = File::create(std::env::var(LOCK).unwrap()).unwrap();
                file.lock().unwrap();
                thread::sleep(LONG);
            }
            _ => thread::sleep(LONG),
        }
        std::process::exit(3)
    }

    fn run_within(command: Command, limit: Duration) -> Result<Output, RunError> {
        run(command, Stdio::null(), &Cancellation::default().with_time_limit(limit))
    }

    #[test]
    fn both_outputs_come_back_however_long() {
        if let Ok(role) = std::env::var(ROLE) {
            play(&role);
        }
        let output = run_within(copy_of_this_program("talker"), LONG).unwrap();
        let count = |bytes: &[u8], wanted: u8| bytes.iter().filter(|&&byte| byte == wanted).count();
        assert_eq!((count(&output.stdout, b'!'), count(&output.stderr, b'?')), (1 << 20, 1 << 20));
        assert_eq!(output.status.code(), Some(3));
    }

    #[test]
    fn a_program_that_hangs_or_is_missing_is_an_error() {
        let hanging = run_within(copy_of_this_program("sleeper"), Duration::from_millis(100));
        assert!(matches!(hanging, Err(RunError::TimedOut(_))));
        let missing = run_within(Command::new("cards-lsp-no-such-program"), LONG);
        assert!(matches!(missing, Err(RunError::NotFound)));
    }

    #[test]
    fn a_child_that_holds_the_output_open_is_not_waited_for() {
        let keeps_the_daemon_alive = tempfile::NamedTempFile::new().unwrap();
        let mut launcher = copy_of_this_program("launcher");
        launcher.env(LOCK, keeps_the_daemon_alive.path());
        let output = run_within(launcher, LONG / 5).unwrap();
        assert!(output.status.code() == Some(3) && String::from_utf8_lossy(&output.stdout).contains("started"));
    }

    #[test]
    fn cancelling_ends_the_programs_children_too() {
        let folder = tempfile::tempdir().unwrap();
        let lock = File::create(folder.path().join("lock")).unwrap();
        let wait_until_locked_is = |wanted: bool| {
            let started = Instant::now();
            while matches!(lock.try_lock().map(|()| lock.unlock()), Err(TryLockError::WouldBlock)) != wanted {
                assert!(started.elapsed() < LONG / 5, "the lock is never {}", if wanted { "taken" } else { "freed" });
                thread::sleep(CHECK_EVERY);
            }
        };
        let (mut parent, cancellation) = (copy_of_this_program("parent"), Cancellation::default());
        parent.env(LOCK, folder.path().join("lock"));
        thread::scope(|scope| {
            let running = scope.spawn(|| run(parent, Stdio::null(), &cancellation.with_time_limit(LONG / 4)));
            wait_until_locked_is(true);
            cancellation.cancel();
            assert!(matches!(running.join().unwrap(), Err(RunError::Cancelled)));
        });
        wait_until_locked_is(false);
    }
}
