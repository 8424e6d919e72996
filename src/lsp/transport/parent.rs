//! Detects that the editor has exited while another process still holds our input open.

use std::time::Duration;

const CHECK_EVERY: Duration = Duration::from_secs(1);

/// Returns when the process has exited. Never returns for a process that we cannot see, as from a container.
pub async fn wait_for_exit(process: Option<u32>) {
    let Some(is_alive) = process.and_then(watch).filter(|is_alive| is_alive()) else {
        return std::future::pending().await;
    };
    while is_alive() {
        tokio::time::sleep(CHECK_EVERY).await;
    }
}

#[cfg(unix)]
fn watch(process: u32) -> Option<impl Fn() -> bool> {
    use rustix::process::{Pid, test_kill_process};

    let pid = Pid::from_raw(process.try_into().ok()?)?;
    Some(move || test_kill_process(pid) != Err(rustix::io::Errno::SRCH))
}

/// The handle keeps Windows from giving the id to another process.
#[cfg(windows)]
fn watch(process: u32) -> Option<impl Fn() -> bool> {
    use winsafe::{HPROCESS, co};

    let handle = HPROCESS::OpenProcess(co::PROCESS::SYNCHRONIZE, false, process).ok()?;
    Some(move || handle.WaitForSingleObject(Some(0)) != Ok(co::WAIT::OBJECT_0))
}
