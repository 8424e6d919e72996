//! The current step of slow work, for another thread to show.

use std::sync::Arc;

use parking_lot::Mutex;

/// All clones share one text.
#[derive(Clone, Default)]
pub struct Progress(Arc<Mutex<String>>);

impl Progress {
    pub fn report(&self, step: impl Into<String>) {
        *self.0.lock() = step.into();
    }

    /// Empty until a step has been reported.
    pub fn latest(&self) -> String {
        self.0.lock().clone()
    }
}
