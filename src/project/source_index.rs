//! Every Java source and config file of the checkout, with what each one says about the cards.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use memchr::memmem;

use super::{CARDS_FILE, IdList};
use crate::files::{DiskCache, FileStore, Memo, SourceFile, in_parallel};
use crate::java::{self, ExhaustiveSwitch, IdCall, TestFacts};

const MAX_FILES: usize = 50_000;
const MAX_FILE_BYTES: u64 = 2 << 20;
const FILES_FOR_A_THREAD: usize = 64;

#[derive(Debug, PartialEq, Eq)]
pub struct IndexedFile {
    pub source: Arc<SourceFile>,
    /// `None` for most files: one that never loads the real cards is not even parsed.
    pub test_facts: Option<TestFacts>,
    /// The ids that the file looks up, so that a card must have each.
    pub required_ids: Option<Arc<IdList>>,
    /// Sets that a test compares with the ids of all the cards.
    pub id_sets: Vec<Arc<IdList>>,
    /// A test's other sets of strings. One may hold all the ids too, in a way that we cannot follow.
    pub other_sets: Vec<IdList>,
    /// It is a test that may have a set of ids, or a `case` for one.
    pub may_list_ids: bool,
    pub exhaustive_switches: Vec<ExhaustiveSwitch>,
}

type IndexedFiles = BTreeMap<PathBuf, Arc<IndexedFile>>;

/// The files at one moment. An open file hides the saved one with its path.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct SourceIndex {
    saved: Arc<SavedFiles>,
    open: IndexedFiles,
}

#[derive(Debug, Default, PartialEq, Eq)]
struct SavedFiles {
    files: IndexedFiles,
    too_large: Vec<PathBuf>,
}

/// The saved files below some folders, as the store had them at one revision.
pub struct SavedSources {
    roots: Vec<PathBuf>,
    revision: u64,
    saved: Arc<SavedFiles>,
}

#[derive(Default)]
pub struct SourceIndexer {
    roots: Vec<PathBuf>,
    /// `None` until the first reading of `roots` has finished.
    saved: Option<SavedSources>,
    has_started: bool,
    open: Memo<Arc<IndexedFile>>,
}

impl IndexedFile {
    pub(super) fn new(source: Arc<SourceFile>) -> Arc<Self> {
        let test_facts = java::test_facts(&source.name(), &source.text);
        let required_ids = test_facts.as_ref().filter(|test_facts| !test_facts.required_ids.is_empty());
        let required_ids =
            required_ids.map(|test_facts| Arc::new(IdList::new(&source, test_facts.required_ids.clone(), None)));
        let sets = test_facts.iter().flat_map(|test_facts| &test_facts.id_sets);
        let mut id_sets: Vec<Arc<IdList>> =
            sets.map(|set| Arc::new(IdList::new(&source, set.ids.clone(), set.arguments))).collect();
        id_sets.sort_by_key(|set| set.ids.first().map(|&(_, span)| span));
        id_sets.dedup();
        let may_list_ids = source.is_java() && java::may_list_ids(&source.text) && is_test(&source);
        let calls = (may_list_ids && source.text.contains("Set.of")).then(|| java::id_calls(&source.text)).flatten();
        let is_other_set = |call: &IdCall| {
            let is_known = id_sets.iter().any(|set| set.brackets() == Some(call.arguments));
            call.is_set && !is_known && call.variable() != java::PENDING_SET
        };
        let others = calls.into_iter().flatten().filter(is_other_set);
        let other_sets = others.map(|call| IdList::new(&source, call.ids, Some(call.arguments))).collect();
        let has_cards = may_list_ids && test_facts.is_some();
        let exhaustive_switches = if has_cards { java::exhaustive_switches(&source.text) } else { Vec::new() };
        Arc::new(Self { source, test_facts, required_ids, id_sets, other_sets, may_list_ids, exhaustive_switches })
    }
}

impl SourceIndex {
    pub fn files(&self) -> impl Iterator<Item = &Arc<IndexedFile>> {
        let closed = self.saved.files.values().filter(|file| !self.is_open(&file.source.path));
        closed.chain(self.open.values())
    }

    /// The files that may say something about the real cards, in the order of their paths.
    pub fn with_test_facts(&self) -> Vec<Arc<IndexedFile>> {
        let has_facts = |file: &&Arc<IndexedFile>| file.test_facts.is_some() || file.may_list_ids;
        let closed = self.saved.files.values().filter(has_facts).filter(|file| !self.is_open(&file.source.path));
        let mut files: Vec<Arc<IndexedFile>> = closed.chain(self.open.values().filter(has_facts)).cloned().collect();
        files.sort_by(|one, other| one.source.path.cmp(&other.source.path));
        files
    }

    /// The Java files that were not read.
    pub fn too_large(&self) -> impl Iterator<Item = &PathBuf> {
        self.saved.too_large.iter().filter(|path| is_java(path) && !self.is_open(path))
    }

    /// Whether another Java file has the name of this file's class, as it must to use one of its members.
    pub fn names_class_of(&self, file: &SourceFile) -> bool {
        let class = file.class();
        let finder = memmem::Finder::new(&class);
        let is_part_of_a_name =
            |byte: Option<&u8>| byte.is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let names_it = |text: &[u8]| {
            finder
                .find_iter(text)
                .any(|at| !is_part_of_a_name(text[..at].last()) && !is_part_of_a_name(text.get(at + class.len())))
        };
        self.files().any(|other| names_it(other.source.text.as_bytes()) && other.source.path != file.path)
    }

    pub fn has_the_saved_files_of(&self, old: &Self) -> bool {
        self.saved == old.saved
    }

    pub fn has(&self, path: &Path) -> bool {
        self.saved.files.contains_key(path) || self.is_open(path)
    }

    fn is_open(&self, path: &Path) -> bool {
        self.open.contains_key(path)
    }
}

impl SourceIndexer {
    pub fn roots(&self) -> &[PathBuf] {
        &self.roots
    }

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
        let open = open.map(|file| (file.path.clone(), self.open.get(&file, || IndexedFile::new(Arc::clone(&file)))));
        let saved = self.saved.as_ref().map(|sources| Arc::clone(&sources.saved));
        SourceIndex { saved: saved.unwrap_or_default(), open: open.collect() }
    }

    pub fn is_waiting(&self) -> bool {
        self.saved.is_none() && !self.roots.is_empty()
    }

    /// Gives the roots just once, so that only one reading of them is started.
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

    /// What stands in for a reading that has failed, until the disk next changes.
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
            Some((path.clone(), IndexedFile::new(disk.text(path).ok()?)))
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

fn is_java(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "java")
}
