//! Reads every Java source and config file of the checkout into the [`SourceIndex`].

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::locations::CARDS_FILE;
use crate::cards::facts::{IdList, IndexedFile, IndexedFiles, SavedFiles, SourceIndex};
use crate::cards::syntax::{SourceFile, Span, is_java};
use crate::checkout::java::{GoogleJavaFormat, IdCall, JavaFile, PENDING_SET, may_list_ids};
use crate::system::files::{DiskCache, FileStore, Memo, in_parallel};

const MAX_FILES: usize = 50_000;
const MAX_FILE_BYTES: u64 = 2 << 20;
const FILES_FOR_A_THREAD: usize = 64;

/// The saved files below some folders, as the store had them at one revision.
pub struct SavedSources {
    roots: Vec<PathBuf>,
    revision: u64,
    saved: Arc<SavedFiles>,
}

#[derive(Default)]
pub struct SourceIndexer {
    pub roots: Vec<PathBuf>,
    /// `None` until the first reading of `roots` has finished.
    saved: Option<SavedSources>,
    has_started: bool,
    open: Memo<Arc<IndexedFile>>,
}

/// Finds what a file says about the cards. A Java file is parsed at most once for that.
pub fn index_file(source: Arc<SourceFile>) -> Arc<IndexedFile> {
    let java = JavaFile::new(if source.is_java() { &source.text } else { "" });
    let test_facts = java.test_facts(&source.name());
    let list = |ids: &[(String, Span)], brackets| IdList::new(&source, ids.into(), brackets, &GoogleJavaFormat);
    let (mut required_ids, mut id_sets) = (None, Vec::new());
    if let Some(facts) = &test_facts {
        required_ids = (!facts.required_ids.is_empty()).then(|| Arc::new(list(&facts.required_ids, None)));
        let sets = facts.id_sets.iter().sorted_by_key(|set| set.ids.first().map(|&(_, span)| span)).dedup();
        id_sets = sets.map(|set| Arc::new(list(&set.ids, set.arguments))).collect();
    }
    let may_list_ids = may_list_ids(&java.text) && is_test(&source);
    let calls = if may_list_ids && source.text.contains("Set.of") { java.id_calls() } else { None };
    let is_other_set = |call: &&IdCall| {
        let is_known = id_sets.iter().any(|set| set.brackets == Some(call.arguments));
        call.is_set && !is_known && call.variable() != PENDING_SET
    };
    let other_sets =
        calls.iter().flatten().filter(is_other_set).map(|call| list(&call.ids, Some(call.arguments))).collect();
    let exhaustive_switches =
        if may_list_ids && test_facts.is_some() { java.exhaustive_switches() } else { Vec::new() };
    Arc::new(IndexedFile { source, test_facts, required_ids, id_sets, other_sets, may_list_ids, exhaustive_switches })
}

impl SourceIndexer {
    /// The files below `roots`. Until their first reading has finished, those are only the open ones.
    pub fn index(&mut self, roots: Vec<PathBuf>, store: &FileStore) -> SourceIndex {
        if roots != self.roots {
            *self = Self { roots, ..Self::default() };
        }
        if let Some(old) = self.saved.take_if(|saved| saved.revision != store.disk().revision()) {
            self.saved = Some(SavedSources::read_again(old.roots, store.disk(), &old.saved.files));
        }
        let is_below_a_root = |path: &Path| self.roots.iter().any(|root| path.starts_with(root));
        let open = store.overlays().filter(|file| is_source(&file.path) && is_below_a_root(&file.path));
        let open = open.map(|file| (file.path.clone(), self.open.get(&file, || index_file(Arc::clone(&file)))));
        let saved = self.saved.as_ref().map(|sources| Arc::clone(&sources.saved));
        SourceIndex { saved: saved.unwrap_or_default(), open: open.collect() }
    }

    pub fn is_waiting(&self) -> bool {
        self.saved.is_none() && !self.roots.is_empty()
    }

    /// The facts lack what the tests assert until all the sources have been read once, which is slow. If that is still
    /// to do, this gives the folders to pass to [`SavedSources::read`], on any thread. It gives them only once.
    pub fn start(&mut self) -> Option<Vec<PathBuf>> {
        (self.is_waiting() && !std::mem::replace(&mut self.has_started, true)).then(|| self.roots.clone())
    }

    /// A reading of other roots is dropped: the config has changed while it ran.
    pub fn finish(&mut self, sources: SavedSources) {
        if sources.roots == self.roots {
            self.saved = Some(sources);
        }
    }
}

impl SavedSources {
    pub fn read(roots: Vec<PathBuf>, disk: &DiskCache) -> Self {
        Self::read_again(roots, disk, &IndexedFiles::new())
    }

    /// An empty index, which is used after a failed reading until the disk next changes.
    pub fn empty(roots: Vec<PathBuf>, disk: &DiskCache) -> Self {
        Self { roots, revision: disk.revision(), saved: Arc::default() }
    }

    /// Parses only the files whose text is not that in `known`.
    fn read_again(roots: Vec<PathBuf>, disk: &DiskCache, known: &IndexedFiles) -> Self {
        // Taken first, so that a change during the reading leads to another.
        let revision = disk.revision();
        let (mut files, mut changed, mut too_large) = (Vec::new(), Vec::new(), Vec::new());
        for path in sources_below(&roots, disk) {
            if disk.len(&path) > MAX_FILE_BYTES {
                too_large.push(path);
            } else if let Some(file) = known.get(&path).filter(|file| disk.text(&path).as_ref() == Ok(&file.source)) {
                files.push((path, Arc::clone(file)));
            } else {
                changed.push(path);
            }
        }
        files.extend(in_parallel(&changed, FILES_FOR_A_THREAD, |path| {
            Some((path.clone(), index_file(disk.text(path).ok()?)))
        }));
        Self { roots, revision, saved: Arc::new(SavedFiles { files: files.into_iter().collect(), too_large }) }
    }
}

/// A root may be a single file. Hidden files and linked folders are passed over.
fn sources_below(roots: &[PathBuf], disk: &DiskCache) -> Vec<PathBuf> {
    let (mut folders, mut sources): (Vec<PathBuf>, Vec<PathBuf>) =
        roots.iter().filter(|root| disk.exists(root)).cloned().partition(|root| disk.is_folder(root));
    sources.retain(|path| is_source(path));
    let mut seen = 0;
    while seen < MAX_FILES
        && let Some(folder) = folders.pop()
    {
        for entry in disk.listing(&folder).iter().filter(|entry| !entry.name.starts_with('.')) {
            seen += 1;
            let path = folder.join(&entry.name);
            if entry.is_folder && entry.link_target.is_none() {
                folders.push(path);
            } else if !entry.is_folder && is_source(&path) {
                sources.push(path);
            }
        }
    }
    sources
}

/// Java, or one of the game's configs. JSON outside a `configs` folder is a test's fixture, with cards of its own.
fn is_source(path: &Path) -> bool {
    let is_configs = |folder: &Path| folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case("configs"));
    let is_json = || path.extension().is_some_and(|ending| ending == "json");
    is_java(path) || (is_json() && !path.ends_with(CARDS_FILE) && path.ancestors().any(is_configs))
}

fn is_test(file: &SourceFile) -> bool {
    file.text.contains("org.junit") || file.path.ancestors().any(|folder| folder.ends_with("src/test"))
}
