//! The compiled game, and how Gradle would start its tests.

pub mod class_files;
pub mod inputs;
pub mod javac;
pub mod wrapper;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use serde_json::json;

use self::class_files::{TestClass, test_classes};
use self::inputs::{files_below, hash, hash_of_contents, hash_of_sources, hash_of_stamps, is_in_sources};
use self::wrapper::{INIT_SCRIPT, Wrapper};
use crate::process::{Cancellation, RunError};

/// The first run in a clone downloads Gradle and the libraries.
pub const GRADLE_TIME_LIMIT: Duration = Duration::from_secs(15 * 60);

/// What `runner/init.gradle` reports, and what we add to it.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Build {
    pub java: PathBuf,
    pub jvm_arguments: Vec<String>,
    /// Only what the build sets.
    pub environment: BTreeMap<String, String>,
    pub working_folder: PathBuf,
    pub class_path: Vec<PathBuf>,
    pub test_class_folders: Vec<PathBuf>,
    pub test_source_folders: Vec<PathBuf>,
    /// Of every module, with their resources.
    source_folders: Vec<PathBuf>,
    build_folders: Vec<PathBuf>,
    pub compiler_arguments: Vec<String>,
    uses_junit_platform: bool,
    /// The test task only starts a JVM on the classes, so we can do just the same without Gradle.
    pub is_plain: bool,
    #[serde(default)]
    pub test_classes: Vec<TestClass>,
    /// A hash of all that this was made from, and of the class files. While that stays the same, so does the build.
    #[serde(default)]
    pub fingerprint: u64,
}

impl Build {
    /// Starts Gradle only if the build that is remembered in `cache` is out of date.
    pub fn current(
        wrapper: &Wrapper,
        cards: &Path,
        cache: &Path,
        scratch: &Path,
        cancellation: &Cancellation,
    ) -> Result<Self> {
        // Taken before Gradle starts, so that a file saved while it compiles is compiled the next time.
        let sources = hash(&(hash_of_sources(&wrapper.root), INIT_SCRIPT, env!("CARGO_PKG_VERSION")));
        let remembered_in = cache.join("build.json");
        if let Ok(build) = Self::read(&remembered_in)
            && build.fingerprint == build.fingerprint_now(sources, &wrapper.root)
        {
            return Ok(build);
        }

        let (answer, started) = (scratch.join("build.json"), Instant::now());
        // An earlier answer must not pass for this one.
        let _ = fs::remove_file(&answer);
        let is_wanted = || match started.elapsed() > GRADLE_TIME_LIMIT {
            true => Err(RunError::TimedOut(GRADLE_TIME_LIMIT)),
            false => cancellation.check(),
        };
        wrapper.run("cardsLspDescribe", &json!({ "cards": cards, "answer": answer }), scratch, &is_wanted)?;
        let mut build = Self::read(&answer).context("the Gradle wrapper ended without describing the tests")?;
        if !build.uses_junit_platform {
            bail!(
                "the test task does not use the JUnit Platform; add `useJUnitPlatform()` to it, or run Gradle yourself"
            );
        }
        build.test_classes = test_classes(&build.own_class_path(), &build.test_class_folders, cards);
        build.fingerprint = build.fingerprint_now(sources, &wrapper.root);
        // If this cannot be written, the next run is only slower.
        let _ = fs::create_dir_all(cache).and_then(|()| fs::write(remembered_in, serde_json::to_vec(&build)?));
        Ok(build)
    }

    /// The game's own classes and resources, which change as people work.
    pub fn own_class_path(&self) -> Vec<PathBuf> {
        self.class_path.iter().filter(|entry| !self.is_library(entry)).cloned().collect()
    }

    pub fn libraries(&self) -> Vec<PathBuf> {
        self.class_path.iter().filter(|entry| self.is_library(entry)).cloned().collect()
    }

    fn is_library(&self, entry: &Path) -> bool {
        entry.is_file() && !self.build_folders.iter().any(|folder| entry.starts_with(folder))
    }

    fn read(path: &Path) -> Result<Self> {
        Ok(serde_json::from_slice(&fs::read(path)?)?)
    }

    fn fingerprint_now(&self, sources: u64, root: &Path) -> u64 {
        // Some builds take the assets as resources. Gradle then copies the cards, and must do so after each change.
        let unusual_sources = self.source_folders.iter().filter(|folder| !is_in_sources(root, folder));
        let unusual_sources: Vec<PathBuf> = unusual_sources.flat_map(|folder| files_below(folder)).collect();
        // `gradlew clean`, or a build of another branch, changes the classes behind our back.
        let outputs = self.class_path.iter().chain([&self.java]).flat_map(|entry| files_below(entry));
        hash(&(sources, hash_of_contents(&unusual_sources), hash_of_stamps(outputs)))
    }
}
