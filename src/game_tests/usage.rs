//! What each test class was seen to use, kept from one run to the next. `run/java/Observer.java` does the seeing.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::build::class_files::with_their_users;
use super::build::inputs::hash;
use super::run::RunContext;
use super::run::events::{RunRecord, top_class};

const REMEMBERED_IN: &str = "usage.json";

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    /// The classes whose code it has run, such as `game/cards/Whip`.
    pub code: BTreeSet<String>,
    /// The game's files and folders that it has opened or looked for.
    pub files: BTreeSet<PathBuf>,
    pub written_files: BTreeSet<PathBuf>,
    /// The static fields that it has read before it wrote them.
    pub inherits: BTreeSet<String>,
    /// The static fields that it has left changed for the classes after it.
    pub leaves: BTreeSet<String>,
    /// It has asked for a random number or the time, or used threads.
    pub takes_chances: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct KnownClass {
    pub name: String,
    pub usage: Usage,
    /// How many it had when it last ran.
    pub tests: usize,
    pub has_failed: bool,
    /// How many of the classes before it must run too, for a reason that could not be observed.
    pub company: usize,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Knowledge {
    /// In the order in which the whole suite runs them. It is empty if nothing is known.
    pub classes: Vec<KnownClass>,
    /// The failures that no card explains, and that the whole suite has too.
    pub confirmed_failures: BTreeSet<u64>,
    /// A hash of what no observation covers. When that changes, all is forgotten.
    setting: u64,
    class_hashes: BTreeMap<String, u64>,
    /// A file that changed during the run has none.
    file_stamps: BTreeMap<PathBuf, u64>,
}

/// What differs from when the tests were last observed, apart from the cards.
pub struct Changed {
    pub code: BTreeSet<String>,
    pub files: BTreeSet<PathBuf>,
}

impl Knowledge {
    pub fn read(context: RunContext<'_>) -> Self {
        let order: Vec<&str> = context.build.test_classes.iter().map(|class| top_class(class)).collect();
        let setting = hash(&(context.build.setting(context.cards), first_of_each(order), &context.runner.jar));
        let known = context.cache.read::<Self>(REMEMBERED_IN).filter(|known| known.setting == setting);
        known.unwrap_or(Self { setting, ..Self::default() })
    }

    pub fn write(&self, context: RunContext<'_>) {
        context.cache.write(REMEMBERED_IN, self);
    }

    pub fn class(&self, name: &str) -> Option<&KnownClass> {
        self.classes.iter().find(|class| class.name == name)
    }

    pub fn changed(&self, context: RunContext<'_>) -> Changed {
        let (old, new) = (&self.class_hashes, &context.build.class_hashes);
        let code = old.keys().chain(new.keys()).filter(|&name| old.get(name) != new.get(name)).cloned().collect();
        let files = self.other_files(context).filter(|&file| self.file_stamps.get(file) != Some(&stamp(file)));
        Changed { code: with_their_users(&context.build.class_folders(), code), files: files.cloned().collect() }
    }

    /// Takes in an observed run of the whole suite, which began at `started`.
    pub fn learn_all(&mut self, context: RunContext<'_>, record: &RunRecord, started: SystemTime) {
        let names = first_of_each(record.usages.iter().map(|(test, _)| test.top_class()).collect());
        let company = |name: &str| self.class(name).map_or(0, |class| class.company);
        let new_class = |name: &str| KnownClass { name: name.into(), company: company(name), ..KnownClass::default() };
        self.classes = names.into_iter().map(new_class).collect();
        self.learn_more(context, record, started);
    }

    /// Takes in an observed run of some classes. What they used before still counts, since they may use it again among
    /// the others. If the run has a class whose place in the order is unknown, all is forgotten.
    pub fn learn_more(&mut self, context: RunContext<'_>, record: &RunRecord, started: SystemTime) {
        let is_placed =
            |name: &str| self.class(name).is_some() && record.usages.iter().any(|(test, _)| test.top_class() == name);
        if !record.tests().iter().all(|test| is_placed(test.top_class())) {
            return self.classes.clear();
        }
        for (test, usage) in &record.usages {
            if let Some(class) = self.classes.iter_mut().find(|class| class.name == test.top_class()) {
                class.usage.add(usage.clone());
                // The setting covers what Gradle makes, apart from its copy of the cards.
                class.usage.files.retain(|file| !context.build.is_built(file) || is_like(file, context.cards));
            }
        }
        let is_by_a_test = |file: &Path| record.usages.iter().any(|(_, usage)| usage.written_files.contains(file));
        let is_settled = |file: &&PathBuf| file.is_dir() || is_by_a_test(file) || !is_newer(file, started);
        self.file_stamps =
            self.other_files(context).filter(is_settled).map(|file| (file.clone(), stamp(file))).collect();
        self.class_hashes = context.build.class_hashes.clone();
    }

    /// Takes in the results of any run of these classes.
    pub fn note_results(&mut self, ran: &BTreeSet<String>, record: &RunRecord) {
        let (tests, failed) = (record.tests(), record.failed_tests());
        for class in self.classes.iter_mut().filter(|class| ran.contains(&class.name)) {
            class.tests = tests.iter().filter(|test| test.top_class() == class.name).count();
            class.has_failed = failed.iter().any(|test| test.top_class() == class.name);
            // What a test has written itself is no change that calls for another run.
            for file in &class.usage.written_files {
                self.file_stamps.entry(file.clone()).and_modify(|known| *known = stamp(file));
            }
        }
    }

    /// The files that tests use, without the cards and what Gradle makes.
    fn other_files<'k>(&'k self, context: RunContext<'k>) -> impl Iterator<Item = &'k PathBuf> {
        let files: BTreeSet<&PathBuf> = self.classes.iter().flat_map(|class| &class.usage.files).collect();
        files.into_iter().filter(move |&file| file != context.cards && !context.build.is_built(file))
    }
}

impl Usage {
    pub fn opens(&self, cards: &Path) -> bool {
        self.files.iter().any(|file| is_like(file, cards))
    }

    fn add(&mut self, other: Self) {
        self.code.extend(other.code);
        self.files.extend(other.files);
        self.written_files.extend(other.written_files);
        self.inherits.extend(other.inherits);
        self.leaves.extend(other.leaves);
        self.takes_chances |= other.takes_chances;
    }
}

/// Gradle may give the tests a copy of the cards, so they are known by their file's name.
fn is_like(file: &Path, cards: &Path) -> bool {
    file.file_name() == cards.file_name()
}

/// A folder goes by the names in it, since saving the cards may change its time.
fn stamp(path: &Path) -> u64 {
    match fs::read_dir(path) {
        Ok(entries) => hash(&entries.flatten().map(|entry| entry.file_name()).collect::<BTreeSet<_>>()),
        Err(_) => hash(&path.metadata().ok().map(|file| (file.len(), file.modified().ok()))),
    }
}

fn is_newer(file: &Path, time: SystemTime) -> bool {
    file.metadata()
        .and_then(|file| file.modified())
        .is_ok_and(|modified| modified > time && modified < SystemTime::now())
}

fn first_of_each(mut names: Vec<&str>) -> Vec<&str> {
    let mut seen = BTreeSet::new();
    names.retain(|&name| seen.insert(name));
    names
}
