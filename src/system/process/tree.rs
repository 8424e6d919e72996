//! A program with all the processes that it starts.

use std::io;
use std::process::{Command, Stdio};

use process_wrap::std::{ChildWrapper, CommandWrap};

use super::error::RunError;

/// Dropping this ends them all.
pub struct ProcessTree {
    pub root: Box<dyn ChildWrapper>,
    ends_on_drop: bool,
}

impl ProcessTree {
    pub fn start(mut command: Command, [input, output, errors]: [Stdio; 3]) -> Result<Self, RunError> {
        #[cfg(windows)]
        keep_own_streams();
        command.stdin(input).stdout(output).stderr(errors);
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        match command.spawn() {
            Ok(root) => Ok(Self { root, ends_on_drop: true }),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Err(RunError::NotFound),
            Err(error) => Err(error.into()),
        }
    }

    pub fn has_exited(&mut self) -> bool {
        !matches!(self.root.inner_mut().try_wait(), Ok(None))
    }

    /// For a program that has finished. What it has left behind on purpose, such as Gradle's daemon, goes on.
    pub fn leave_running(mut self) {
        self.ends_on_drop = false;
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        if self.ends_on_drop && self.root.start_kill().is_ok() {
            // Without this, Unix would keep the dead process in its table.
            let _ = self.root.inner_mut().wait();
        }
    }
}

/// Windows gives a child every handle that it may inherit. Gradle's daemon would then hold our output open after we
/// have gone, and whoever reads it would wait for ever.
#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library has no way to do this")]
fn keep_own_streams() {
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};

    for handle in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
        // SAFETY: The call touches no memory, and merely fails if the handle is not open.
        unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
    }
}
