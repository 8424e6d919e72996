//! Every Java source and config of the checkout, and what each says about the cards.
//!
//! The first reading runs on a thread of its own. Later ones look only at what may have changed.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::thread;

use super::{CARDS_FILE, IdList};
use crate::files::{Buffers, Memo, STACK_BYTES, SourceFile, Stamp, in_parallel};
use crate::java::{self, TestFacts};

const MAX_FILES: usize = 50_000;
const MAX_FILE_BYTES: u64 = 2 << 20;
const FILES_FOR_A_THREAD: usize = 64;

#[derive(Debug, PartialEq, Eq)]
pub struct IndexedFile {
    pub source: Arc<SourceFile>,
    /// Nothing for most files, which are not even parsed.
    pub test_facts: Option<TestFacts>,
    /// The ids that must be cards' ids.
    pub required_ids: Option<Arc<IdList>>,
    /// Each holds exactly the ids that the cards must have.
    pub id_sets: Vec<Arc<IdList>>,
}

type Files = BTreeMap<PathBuf, Arc<IndexedFile>>;

/// The files at one moment, as the editor has them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SourceIndex {
    on_disk: Arc<Files>,
    open: Files,
}

/// Called from another thread when the first reading is done.
pub type Waker = Arc<dyn Fn() + Send + Sync>;

#[derive(Default)]
pub struct SourceIndexer {
    pub waker: Option<Waker>,
    disk: Disk,
    first_reading: Option<Receiver<Disk>>,
    /// The files and folders to look at again.
    suspects: BTreeSet<PathBuf>,
    buffers: Memo<Arc<IndexedFile>>,
}

#[derive(Default)]
struct Disk {
    roots: Vec<PathBuf>,
    stamps: HashMap<PathBuf, Stamp>,
    files: Arc<Files>,
}

impl IndexedFile {
    fn new(source: Arc<SourceFile>) -> Arc<Self> {
        let test_facts = java::test_facts(&source.name(), &source.text);
        let required_ids = test_facts.as_ref().filter(|test_facts| !test_facts.required_ids.is_empty());
        let required_ids =
            required_ids.map(|test_facts| Arc::new(IdList::new(&source, test_facts.required_ids.clone(), None)));
        let sets = test_facts.iter().flat_map(|test_facts| &test_facts.id_sets);
        let mut id_sets: Vec<Arc<IdList>> = sets
            .map(|set| Arc::new(IdList::new(&source, set.ids.clone(), set.is_set.then_some(set.arguments))))
            .collect();
        id_sets.sort_by_key(|set| set.ids.first().map(|&(_, span)| span));
        id_sets.dedup();
        Arc::new(Self { source, test_facts, required_ids, id_sets })
    }
}

impl SourceIndex {
    pub fn files(&self) -> impl Iterator<Item = &Arc<IndexedFile>> {
        let closed = self.on_disk.iter().filter(|(path, _)| self.open.is_empty() || !self.open.contains_key(*path));
        closed.chain(&self.open).map(|(_, file)| file)
    }

    /// The files that say something about the real cards, in the order of their paths.
    pub fn with_test_facts(&self) -> Vec<Arc<IndexedFile>> {
        let closed =
            self.on_disk.iter().filter(|(path, file)| file.test_facts.is_some() && !self.open.contains_key(*path));
        let all = closed.chain(&self.open).map(|(_, file)| file).filter(|file| file.test_facts.is_some());
        let mut files: Vec<Arc<IndexedFile>> = all.cloned().collect();
        files.sort_by(|one, other| one.source.path.cmp(&other.source.path));
        files
    }

    pub fn has(&self, path: &Path) -> bool {
        self.on_disk.contains_key(path) || self.open.contains_key(path)
    }
}

impl SourceIndexer {
    pub fn roots(&self) -> &[PathBuf] {
        &self.disk.roots
    }

    /// What has been read so far below `roots`. Other roots than before start a new reading.
    pub fn code(&mut self, roots: Vec<PathBuf>, buffers: &Buffers) -> SourceIndex {
        if roots != self.disk.roots {
            self.start(roots);
        }
        let open = buffers.open.values().filter(|file| self.disk.covers(&file.path));
        let open = open.map(|file| (file.path.clone(), self.buffers.get(file, || IndexedFile::new(Arc::clone(file)))));
        SourceIndex { on_disk: Arc::clone(&self.disk.files), open: open.collect() }
    }

    /// Something has happened to this file or folder.
    pub fn suspect(&mut self, path: &Path) {
        for root in &self.disk.roots {
            if root.starts_with(path) {
                self.suspects.insert(root.clone());
            } else if path.starts_with(root) {
                self.suspects.insert(path.to_owned());
            }
        }
    }

    pub fn suspect_all(&mut self) {
        self.suspects.extend(self.disk.roots.iter().cloned());
    }

    /// Only these can be edited or give findings, and there are few.
    pub fn suspect_files_with_claims(&mut self) {
        self.suspects
            .extend(self.disk.files.iter().filter(|(_, file)| file.test_facts.is_some()).map(|(path, _)| path.clone()));
    }

    /// Takes in the first reading if it is done or `waits`, then looks at the suspects. Returns
    /// whether any file has changed.
    pub fn catch_up(&mut self, waits: bool) -> bool {
        let old = Arc::clone(&self.disk.files);
        if let Some(reading) = &self.first_reading {
            match if waits { reading.recv().ok() } else { reading.try_recv().ok() } {
                Some(disk) => self.disk = disk,
                None if waits => self.suspect_all(),
                None => return false,
            }
            self.first_reading = None;
        }
        if !self.suspects.is_empty() {
            self.disk.read(&std::mem::take(&mut self.suspects).into_iter().collect::<Vec<PathBuf>>());
        }
        !Arc::ptr_eq(&old, &self.disk.files)
    }

    fn start(&mut self, roots: Vec<PathBuf>) {
        self.disk = Disk { roots: roots.clone(), ..Disk::default() };
        let ((sender, receiver), waker) = (channel(), self.waker.clone());
        self.first_reading = (!roots.is_empty()).then_some(receiver);
        if roots.is_empty() {
            return;
        }
        // If there is no thread to be had, the first to wait does the reading.
        let _ = thread::Builder::new().name("sources".into()).stack_size(STACK_BYTES).spawn(move || {
            let mut disk = Disk { roots: roots.clone(), ..Disk::default() };
            disk.read(&roots);
            let _ = sender.send(disk);
            waker.inspect(|wake| wake());
        });
    }
}

impl Disk {
    fn covers(&self, path: &Path) -> bool {
        // The cards are no code, and neither are the tests' fixtures.
        let is_code = match path.extension().and_then(|ending| ending.to_str()) {
            Some("json") => {
                !path.ends_with(CARDS_FILE)
                    && path
                        .ancestors()
                        .any(|folder| folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case("configs")))
            }
            ending => ending == Some("java"),
        };
        is_code && self.roots.iter().any(|root| path.starts_with(root))
    }

    /// Brings all that is at or below these paths up to date.
    fn read(&mut self, places: &[PathBuf]) {
        let found: BTreeSet<PathBuf> = places
            .iter()
            .flat_map(|place| files_below(place))
            .filter(|path| self.covers(path))
            .take(MAX_FILES)
            .collect();
        let known = places.iter().flat_map(|place| {
            self.files.range(place.clone()..).map(|(path, _)| path).take_while(move |path| path.starts_with(place))
        });
        let mut changes: Vec<(PathBuf, Option<Arc<IndexedFile>>)> =
            known.filter(|path| !found.contains(*path)).map(|path| (path.clone(), None)).collect();
        let mut due = Vec::new();
        for path in found {
            let is_due =
                self.stamps.get_mut(&path).is_none_or(|stamp| stamp.renew(&path)) || !self.files.contains_key(&path);
            if is_due && self.stamps.entry(path.clone()).or_insert_with(|| Stamp::of(&path)).len() <= MAX_FILE_BYTES {
                due.push(path);
            }
        }
        changes.extend(in_parallel(&due, FILES_FOR_A_THREAD, |path| {
            let (new, old) = (SourceFile::read(path).ok(), self.files.get(path).map(|file| &file.source));
            (new.as_ref() != old).then(|| (path.clone(), new.map(IndexedFile::new)))
        }));
        for (path, file) in changes {
            match file {
                Some(file) => Arc::make_mut(&mut self.files).insert(path, file),
                None => Arc::make_mut(&mut self.files).remove(&path),
            };
        }
    }
}

/// The place itself, if it is a file.
fn files_below(place: &Path) -> Vec<PathBuf> {
    if !place.is_dir() {
        return place.is_file().then(|| place.to_owned()).into_iter().collect();
    }
    let entries = ignore::WalkBuilder::new(place).standard_filters(false).hidden(true).build().flatten();
    entries
        .filter(|entry| entry.file_type().is_some_and(|kind| !kind.is_dir()))
        .take(MAX_FILES)
        .map(ignore::DirEntry::into_path)
        .collect()
}
