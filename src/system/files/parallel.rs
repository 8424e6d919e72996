//! Work on many files at once.

use std::thread;

const MAX_THREADS: usize = 4;
/// The Java evaluator recurses up to its depth limit, which needs more than the default stack.
pub const STACK_BYTES: usize = 16 << 20;

/// Runs `work` on each file, with one thread for every `files_per_thread`. The results come in no particular order.
pub fn in_parallel<F: Sync, T: Send>(
    files: &[F],
    files_per_thread: usize,
    work: impl Fn(&F) -> Option<T> + Sync,
) -> Vec<T> {
    let threads = (files.len() / files_per_thread).clamp(1, MAX_THREADS);
    let share = |index: usize| files.iter().skip(index).step_by(threads).filter_map(&work).collect::<Vec<T>>();
    thread::scope(|scope| {
        let spawn = |index: usize| {
            (index, thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || share(index)).ok())
        };
        let helpers: Vec<_> = (1..threads).map(spawn).collect();
        let mut results = share(0);
        for (index, helper) in helpers {
            results.extend(helper.and_then(|helper| helper.join().ok()).unwrap_or_else(|| share(index)));
        }
        results
    })
}
