//! Noticing that the editor has died while another process still holds our input open.

#[cfg(unix)]
const CHECK_EVERY: std::time::Duration = std::time::Duration::from_secs(1);

/// Returns when the process is gone. One that cannot be seen, as from a container, never is.
#[cfg(unix)]
pub async fn death_of(process: Option<i32>) {
    use rustix::process::{Pid, test_kill_process};

    let is_alive = |&pid: &Pid| test_kill_process(pid) != Err(rustix::io::Errno::SRCH);
    let Some(pid) = process.filter(|&id| id > 0).and_then(Pid::from_raw).filter(is_alive) else {
        return std::future::pending().await;
    };
    while is_alive(&pid) {
        tokio::time::sleep(CHECK_EVERY).await;
    }
}

/// Elsewhere, the end of input is the only sign.
#[cfg(not(unix))]
pub async fn death_of(_process: Option<i32>) {
    std::future::pending().await
}
