//! What each test class depends on, cached from one run to the next, and which classes must run now.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::suite::{CountedReads, SharedState, TestClass};
use crate::cards::syntax::hash;
use crate::workflow::test_runner::build::class_files::{ClassHashes, top_class, with_dependents};
use crate::workflow::test_runner::run::RunContext;
use crate::workflow::test_runner::run::events::{RunRecord, is_cards_file};
use crate::workflow::test_runner::run::jvm::TestSelection;

const CACHE_FILE: &str = "usage.json";

#[derive(Default, Serialize, Deserialize)]
pub struct TestDependencies {
    /// In the order in which the whole suite runs them. It is empty if nothing is known.
    pub classes: Vec<TestClass>,
    /// The failures that no card explains, and that the whole suite has too.
    pub confirmed_failures: BTreeSet<u64>,
    /// A hash of the inputs that the agent cannot observe. When it changes, everything here is discarded.
    environment_hash: u64,
    /// A hash of Gradle's list of test classes.
    class_list: u64,
    class_hashes: BTreeMap<String, ClassHashes>,
    /// A file that changed during the run has no entry, so it counts as changed next time.
    file_stamps: BTreeMap<PathBuf, u64>,
}

/// What differs from the last run, apart from the cards.
pub struct CodeChanges {
    /// The test classes that are new, or use changed code or files, or now read another class's values.
    affected: BTreeSet<String>,
    /// JUnit must be asked for the order of the classes.
    pub may_reorder: bool,
}

impl TestDependencies {
    pub fn read(context: RunContext) -> Self {
        let environment_hash = hash(&(context.build.environment_hash, &context.runner.jar));
        let cached =
            context.cache.read::<Self>(CACHE_FILE).filter(|cached| cached.environment_hash == environment_hash);
        cached.unwrap_or(Self { environment_hash, ..Self::default() })
    }

    pub fn write(&self, context: RunContext) {
        context.cache.write(CACHE_FILE, self);
    }

    pub fn changes(&self, context: RunContext) -> CodeChanges {
        let (build, old, new) = (context.build, &self.class_hashes, &context.build.class_hashes);
        let differing = |part: fn(&ClassHashes) -> u64| -> BTreeSet<String> {
            let differs = |name: &&String| old.get(*name).map(part) != new.get(*name).map(part);
            old.keys().chain(new.keys()).filter(differs).cloned().collect()
        };
        let reshaped = with_dependents(&build.class_folders(), differing(|hashes| hashes.shape));
        let code = &reshaped | &differing(|hashes| hashes.bytes);
        let is_changed = |file: &&PathBuf| self.file_stamps.get(*file) != Some(&stamp(file));
        let files: BTreeSet<PathBuf> = self.other_files(context).filter(is_changed).cloned().collect();

        let uses_a_change =
            |class: &&TestClass| !class.usage.code.is_disjoint(&code) || !class.usage.files.is_disjoint(&files);
        let mut affected: BTreeSet<String> =
            self.classes.iter().filter(uses_a_change).map(|class| class.name.clone()).collect();
        // A class that is new, or had no tests, has no recorded uses yet.
        let is_in = |names: &BTreeSet<String>, class: &str| names.contains(&class.replace('.', "/"));
        let edited = build.test_classes.iter().filter(|class| is_in(&code, class));
        affected.extend(edited.map(|class| top_class(class).to_owned()));
        let may_reorder = self.class_list != hash(&build.test_classes)
            || build.test_classes.iter().any(|class| is_in(&reshaped, class));
        CodeChanges { affected, may_reorder }
    }

    /// The classes to run. Returns `None` if none is known to use the cards, since they may be read in a way that we
    /// cannot observe.
    pub fn select(&self, changes: &CodeChanges, context: RunContext) -> Option<BTreeSet<String>> {
        let card_users = self.observed_card_users(context)?;
        let mut by_java = &self.affected_by(changes) | &changes.affected;
        by_java.extend(self.classes.iter().filter(|class| class.has_failed).map(|class| class.name.clone()));
        let wanted = &card_users | &by_java;
        // A class that uses the cards, and no changed Java, is run only for the cards.
        by_java.retain(|name| changes.affected.contains(name) || !card_users.contains(name));
        Some(SharedState::of(&self.classes).with_prerequisites(&wanted, &by_java))
    }

    /// The classes that failed last time and use nothing that has changed since.
    pub fn unaffected_failures(&self, changes: &CodeChanges, context: RunContext) -> BTreeSet<String> {
        let may_differ = &self.card_users(context) | &self.affected_by(changes);
        let failed = self.classes.iter().filter(|class| class.has_failed && !class.usage.uses_randomness);
        failed.map(|class| class.name.clone()).filter(|name| !may_differ.contains(name)).collect()
    }

    /// The classes that open the cards or get them from another class. If none was seen to, all classes count.
    pub fn card_users(&self, context: RunContext) -> BTreeSet<String> {
        self.observed_card_users(context).unwrap_or_else(|| context.build.top_test_classes())
    }

    /// Every test that uses the cards, with its prerequisites.
    pub fn card_tests(&self, context: RunContext) -> TestSelection {
        self.with_prerequisites(&self.card_users(context), context)
    }

    /// What a JVM must run for these classes to behave as they do in the whole suite.
    pub fn with_prerequisites(&self, wanted: &BTreeSet<String>, context: RunContext) -> TestSelection {
        let classes = if self.classes.is_empty() {
            context.build.top_test_classes()
        } else {
            SharedState::of(&self.classes).with_prerequisites(wanted, &BTreeSet::new())
        };
        TestSelection { classes: context.build.test_classes_of(&classes), methods: Vec::new() }
    }

    /// Replaces everything with a run of the whole suite, which began at `started`.
    pub fn replace(&mut self, context: RunContext, record: &RunRecord, started: SystemTime) {
        self.classes.iter_mut().for_each(|class| class.usage = Default::default());
        self.reorder(record.usages.iter().map(|(test, _)| test.top_class()));
        self.add_usages(context, record, started);
    }

    /// Adds a run of some classes. A class that now reads values from different classes is added to `changes`.
    pub fn update(&mut self, context: RunContext, record: &RunRecord, started: SystemTime, changes: &mut CodeChanges) {
        let old_writers = SharedState::of(&self.classes).writers_by_name();
        // Gradle's own test task reports no order. Everything is then discarded if the list of classes has changed.
        let is_same_list = self.class_list == hash(&context.build.test_classes);
        if std::mem::take(&mut changes.may_reorder) && !(record.order.is_empty() && is_same_list) {
            self.reorder(record.order.iter().map(|class| top_class(class)));
        }
        self.add_usages(context, record, started);
        let mut writers = SharedState::of(&self.classes).writers_by_name();
        writers.retain(|name, writers| old_writers.get(name) != Some(writers));
        changes.affected.extend(writers.into_keys());
    }

    pub fn set_results(&mut self, ran: &BTreeSet<String>, record: &RunRecord) {
        let (tests, failed) = (record.tests(), record.failed_tests());
        for class in self.classes.iter_mut().filter(|class| ran.contains(&class.name)) {
            class.tests = tests.iter().filter(|test| test.top_class() == class.name).count();
            class.has_failed = failed.iter().any(|test| test.top_class() == class.name);
        }
    }

    fn observed_card_users(&self, context: RunContext) -> Option<BTreeSet<String>> {
        let opens_cards = |class: &TestClass| class.usage.opens(context.cards);
        let users = SharedState::of(&self.classes).with_readers(CountedReads::WithoutTeardown, opens_cards);
        if users.is_empty() { None } else { Some(users) }
    }

    fn affected_by(&self, changes: &CodeChanges) -> BTreeSet<String> {
        SharedState::of(&self.classes).with_readers(CountedReads::All, |class| changes.affected.contains(&class.name))
    }

    /// Keeps only these classes, in this order. A name may be repeated.
    fn reorder<'n>(&mut self, names: impl Iterator<Item = &'n str>) {
        let mut known: HashMap<String, TestClass> =
            self.classes.drain(..).map(|class| (class.name.clone(), class)).collect();
        for name in names.unique() {
            self.classes.push(known.remove(name).unwrap_or(TestClass { name: name.into(), ..TestClass::default() }));
        }
    }

    /// Discards everything if the run has a class that was not observed, or whose place in the order is unknown.
    fn add_usages(&mut self, context: RunContext, record: &RunRecord, started: SystemTime) {
        let observed: BTreeSet<&str> = record.usages.iter().map(|(test, _)| test.top_class()).collect();
        let is_known = |name: &&str| self.classes.iter().any(|class| class.name == *name);
        if !record.tests().iter().all(|test| observed.contains(test.top_class())) || !observed.iter().all(is_known) {
            return self.classes.clear();
        }
        for (test, usage) in &record.usages {
            if let Some(class) = self.classes.iter_mut().find(|class| class.name == test.top_class()) {
                class.usage.add(usage.clone());
                // The environment hash already covers Gradle's output, apart from its copy of the cards.
                class.usage.files.retain(|file| !context.build.is_built(file) || is_cards_file(file, context.cards));
            }
        }
        let is_by_a_test = |file: &Path| record.usages.iter().any(|(_, usage)| usage.written_files.contains(file));
        let is_settled = |file: &&PathBuf| file.is_dir() || is_by_a_test(file) || !is_newer(file, started);
        self.file_stamps =
            self.other_files(context).filter(is_settled).map(|file| (file.clone(), stamp(file))).collect();
        self.class_hashes = context.build.class_hashes.clone();
        self.class_list = hash(&context.build.test_classes);
    }

    /// The files that tests use, without the cards and Gradle's output.
    fn other_files<'k>(&'k self, context: RunContext<'k>) -> impl Iterator<Item = &'k PathBuf> {
        let files: BTreeSet<&PathBuf> = self.classes.iter().flat_map(|class| &class.usage.files).collect();
        files.into_iter().filter(move |&file| file != context.cards && !context.build.is_built(file))
    }
}

/// A folder is hashed by the names in it, since saving the cards may change its time.
fn stamp(path: &Path) -> u64 {
    match fs::read_dir(path) {
        Ok(entries) => hash(&entries.flatten().map(|entry| entry.file_name()).collect::<BTreeSet<_>>()),
        Err(_) => hash(&path.metadata().ok().map(|file| (file.len(), file.modified().ok()))),
    }
}

fn is_newer(file: &Path, time: SystemTime) -> bool {
    let modified = file.metadata().and_then(|file| file.modified());
    modified.is_ok_and(|modified| modified > time && modified < SystemTime::now())
}
