//! Delays our own exit while stopping would leave a mess: a half-written file, or a program still running.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use parking_lot::{Condvar, Mutex};
use signal_hook::consts::TERM_SIGNALS;
use signal_hook::{flag, low_level};

/// While one of these exists, a signal such as Ctrl-C is only noted. It takes effect when the last is dropped.
pub struct ExitGuard(());

#[derive(Default)]
struct ExitState {
    guards: Mutex<usize>,
    guard_dropped: Condvar,
    /// True while there are no guards. A signal handler cannot take a lock, so it reads this instead.
    may_exit: Arc<AtomicBool>,
    /// The number of the signal that has arrived, or 0.
    signal: Arc<AtomicUsize>,
    is_exiting: AtomicBool,
}

static STATE: LazyLock<ExitState> = LazyLock::new(|| {
    let state = ExitState { may_exit: Arc::new(true.into()), ..ExitState::default() };
    #[cfg(unix)]
    let hang_up = [signal_hook::consts::SIGHUP];
    #[cfg(not(unix))]
    let hang_up = [];
    for signal in TERM_SIGNALS.iter().copied().chain(hang_up) {
        // If no handler can be set, the signal ends us at once, as it would any program.
        let _ = flag::register_conditional_default(signal, Arc::clone(&state.may_exit))
            .and_then(|_| flag::register_usize(signal, Arc::clone(&state.signal), signal as usize));
    }
    state
});

impl ExitGuard {
    pub fn hold() -> Self {
        let mut guards = STATE.guards.lock();
        *guards += 1;
        STATE.may_exit.store(false, Ordering::SeqCst);
        Self(())
    }

    /// Whether the exit is waiting for this guard, so that its holder should clean up and drop it.
    pub fn is_exit_waiting(&self) -> bool {
        STATE.signal.load(Ordering::SeqCst) != 0 || STATE.is_exiting.load(Ordering::SeqCst)
    }
}

impl Drop for ExitGuard {
    fn drop(&mut self) {
        let mut guards = STATE.guards.lock();
        *guards -= 1;
        if *guards > 0 {
            return;
        }
        STATE.may_exit.store(true, Ordering::SeqCst);
        STATE.guard_dropped.notify_all();
        if let signal @ 1.. = STATE.signal.load(Ordering::SeqCst) {
            let _ = low_level::emulate_default_handler(signal as i32);
        }
    }
}

/// Ends the programs that other threads are running, and returns when they are gone. No more can be started.
pub fn prepare_to_exit() {
    STATE.is_exiting.store(true, Ordering::SeqCst);
    STATE.guard_dropped.wait_while(&mut STATE.guards.lock(), |guards| *guards > 0);
}
