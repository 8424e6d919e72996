//! Records the last run in which a card made a test fail. The commit hook runs no Java, but can tell that a commit has
//! exactly the files of that run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::build::inputs::{is_in_sources, source_files};
use super::build::wrapper::GradleWrapper;
use super::cache::Cache;
use super::report::TestReport;
use super::run::RunContext;
use super::select::TestDependencies;
use crate::cards::syntax::{excerpt, hash_of_lines};
use crate::system::files::{DiskCache, real_path};

const CACHE_FILE: &str = "failed.json";

#[derive(Serialize, Deserialize)]
struct FailedRun {
    /// Such as "`thorn_whip` makes WhipTest.hurts fail".
    failures: Vec<String>,
    /// Hashes of the cards, the Java, the build files and the files that the failed tests read, by relative path.
    inputs: BTreeMap<PathBuf, u64>,
}

/// A passing run of other files keeps the record, since the author may still commit the files that failed.
pub fn record(context: RunContext, report: &TestReport, dependencies: &TestDependencies) {
    let (root, disk) = (&context.wrapper.root, DiskCache::default());
    let blamed = report.failures.iter().filter_map(|failure| Some((excerpt(failure.cause.card()?), &failure.test)));
    let failures: Vec<String> = blamed.map(|(card, test)| format!("{card} makes {test} fail")).collect();
    if failures.is_empty() {
        if context.cache.read::<FailedRun>(CACHE_FILE).is_some_and(|run| run.has_inputs(context.cards, root, &disk)) {
            context.cache.remove(CACHE_FILE);
        }
        return;
    }
    let failed = dependencies.classes.iter().filter(|class| class.has_failed);
    let read = failed.flat_map(|class| class.usage.files.difference(&class.usage.written_files)).cloned();
    let mut paths = source_files(root);
    paths.extend(read.filter(|path| !path.is_dir() && !context.build.is_built(path)));
    let with_hash = |path: &PathBuf| Some((path.strip_prefix(root).ok()?.to_owned(), hash_of_file(&disk, path)));
    let mut inputs: BTreeMap<PathBuf, u64> = paths.iter().filter_map(with_hash).collect();
    inputs.extend(context.cards.strip_prefix(root).map(|cards| (cards.into(), hash_of_lines(context.text))));
    // A source that was saved during the run is not the one that failed.
    if context.build.is_current(context.wrapper) {
        context.cache.write(CACHE_FILE, &FailedRun { failures, inputs });
    }
}

/// The failures of a run on exactly the files that `commit` has. `java_files` are all the Java files in it.
pub fn known_failures(cards: &Path, commit: &DiskCache, java_files: &[&Path]) -> Option<Vec<String>> {
    let run: FailedRun = Cache::open(&real_path(cards).ok()?).ok()?.read(CACHE_FILE)?;
    let root = GradleWrapper::find(cards).ok()?.root;
    let mut sources =
        java_files.iter().filter(|path| is_in_sources(&root, path)).flat_map(|path| path.strip_prefix(&root));
    let is_same = run.has_inputs(cards, &root, commit) && sources.all(|path| run.inputs.contains_key(path));
    is_same.then_some(run.failures)
}

impl FailedRun {
    fn has_inputs(&self, cards: &Path, root: &Path, disk: &DiskCache) -> bool {
        let is_same = |path: &Path| self.inputs.get(path) == Some(&hash_of_file(disk, &root.join(path)));
        // The cards differ most often, so they come first.
        cards.strip_prefix(root).is_ok_and(is_same) && self.inputs.keys().all(|path| is_same(path))
    }
}

/// Uses the size of a file that is not text.
fn hash_of_file(disk: &DiskCache, path: &Path) -> u64 {
    disk.text(path).map_or_else(|_| disk.len(path), |file| hash_of_lines(&file.text))
}
