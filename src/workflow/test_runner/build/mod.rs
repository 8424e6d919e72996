//! The compiled game, and how Gradle would start its tests.

pub mod class_files;
pub mod inputs;
pub mod javac;
pub mod wrapper;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::cache::Cache;
use super::options::RunControl;
use crate::cards::syntax::{file_name, hash, is_java};
use crate::system::files::read_file;
use class_files::{ClassHashes, top_class};
use inputs::{files_below, hash_of_contents, hash_of_stamps, is_in_sources, source_files};
use wrapper::{ANSWER, GradleWrapper, INIT_SCRIPT};

const CACHE_FILE: &str = "build.json";
/// How many times Gradle is run if a source keeps being saved while it compiles.
const MAX_ATTEMPTS: usize = 3;
/// The first run in a clone downloads Gradle and the libraries.
pub const GRADLE_TIME_LIMIT: Duration = Duration::from_secs(15 * 60);

/// What `init.gradle` reports, with our hashes of it.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct GameBuild {
    pub java: PathBuf,
    pub jvm_arguments: Vec<String>,
    /// Only what the build sets.
    pub environment: BTreeMap<String, String>,
    pub working_folder: PathBuf,
    pub class_path: Vec<PathBuf>,
    pub test_class_folders: Vec<PathBuf>,
    pub test_source_folders: Vec<PathBuf>,
    /// The classes that may hold tests, such as `game.cards.WhipTest$Upgraded`, in Gradle's order.
    pub test_classes: Vec<String>,
    /// The Java of the game itself, without its tests.
    game_source_folders: Vec<PathBuf>,
    /// The sources and resources of the modules that the tests need.
    source_folders: Vec<PathBuf>,
    pub build_folders: Vec<PathBuf>,
    /// Gradle's copy of ASM, the library with which our agent instruments classes.
    pub asm: Vec<PathBuf>,
    pub compiler_arguments: Vec<String>,
    uses_junit_platform: bool,
    /// The test task only starts a JVM on the classes, so we can do the same without Gradle.
    pub can_skip_gradle: bool,
    /// The JDK that the wrapper needs, if the default one is too new for it.
    pub java_home: Option<PathBuf>,
    /// A hash of the inputs that the agent cannot observe: the JVM, its flags, the jars and the resources.
    #[serde(default)]
    pub environment_hash: u64,
    /// Keyed by a class name such as `game/cards/Whip`.
    #[serde(default)]
    pub class_hashes: BTreeMap<String, ClassHashes>,
    /// A hash of [`GameBuild::game_sources`].
    #[serde(default)]
    pub game_sources_hash: u64,
    /// A hash of the build's inputs and class files. The build is current while it stays the same.
    #[serde(default)]
    fingerprint: u64,
}

impl GameBuild {
    pub fn cached(cache: &Cache) -> Option<Self> {
        cache.read(CACHE_FILE)
    }

    /// Whether Gradle would have nothing to do.
    pub fn is_current(&self, wrapper: &GradleWrapper) -> bool {
        self.fingerprint == self.current_fingerprint(&wrapper.root)
    }

    pub fn compile(wrapper: &GradleWrapper, cards: &Path, cache: &Cache, control: &RunControl) -> Result<Self> {
        cache.remove(CACHE_FILE);
        control.progress.report("Compiling with Gradle");
        for attempt in 0..MAX_ATTEMPTS {
            // A file that is edited and reverted has its old text. Only its time shows that Gradle may have seen the
            // edit.
            let stamps = hash_of_stamps(source_files(&wrapper.root));
            let request = json!({ "cards": cards, "compileAll": attempt > 0 });
            let describe = |java_home: Option<&Path>| Self::from_gradle(wrapper, request.clone(), java_home, control);
            let mut build = wrapper::with_suitable_jdk(cache, describe)?;
            build.environment_hash = build.current_environment_hash(cards);
            build.class_hashes = class_files::hashes(&build.class_folders());
            build.game_sources_hash = hash(&build.game_sources());
            build.fingerprint = build.current_fingerprint(&wrapper.root);
            if stamps == hash_of_stamps(source_files(&wrapper.root)) {
                cache.write(CACHE_FILE, &build);
                return Ok(build);
            }
        }
        bail!("the Java kept changing while Gradle compiled it")
    }

    fn from_gradle(wrapper: &GradleWrapper, request: Value, jdk: Option<&Path>, control: &RunControl) -> Result<Self> {
        let is_wanted = control.cancellation.with_time_limit(GRADLE_TIME_LIMIT);
        let scratch = wrapper.run("cardsLspDescribe", request, jdk, &is_wanted)?;
        let answer =
            fs::read(scratch.path().join(ANSWER)).context("the Gradle wrapper ended without describing the tests")?;
        let build: Self = serde_json::from_slice(&answer)?;
        if !build.uses_junit_platform {
            bail!(
                "the test task does not use the JUnit Platform; add `useJUnitPlatform()` to it, or run Gradle yourself"
            );
        }
        Ok(Self { java_home: jdk.map(Path::to_owned), ..build })
    }

    /// These top-level classes with their nested ones, in Gradle's order.
    pub fn test_classes_of(&self, top_classes: &BTreeSet<String>) -> Vec<String> {
        self.test_classes.iter().filter(|class| top_classes.contains(top_class(class))).cloned().collect()
    }

    pub fn top_test_classes(&self) -> BTreeSet<String> {
        self.test_classes.iter().map(|class| top_class(class).to_owned()).collect()
    }

    /// The text of each Java file of the game itself.
    pub fn game_sources(&self) -> BTreeMap<PathBuf, String> {
        let files = self.game_source_folders.iter().flat_map(|folder| files_below(folder));
        let with_text = |path: PathBuf| Some((path.clone(), read_file(&path).ok()?.text));
        files.filter(|path| self.is_game_source(path)).filter_map(with_text).collect()
    }

    pub fn is_game_source(&self, path: &Path) -> bool {
        let is_below = |folders: &[PathBuf]| folders.iter().any(|folder| path.starts_with(folder));
        is_java(path) && is_below(&self.game_source_folders) && !is_below(&self.test_source_folders)
    }

    fn current_environment_hash(&self, cards: &Path) -> u64 {
        let is_resource = |path: &PathBuf| {
            path.extension().is_none_or(|ending| ending != "class") && path.file_name() != cards.file_name()
        };
        let folders = self.class_folders();
        let resources: Vec<PathBuf> =
            folders.iter().flat_map(|folder| files_below(folder)).filter(is_resource).collect();
        let jars = self.class_path.iter().filter(|entry| entry.is_file()).cloned();
        let start = (&self.java, &self.jvm_arguments, &self.environment, &self.working_folder, &self.class_path);
        hash(&(start, hash_of_contents(&resources), hash_of_stamps(jars)))
    }

    /// The game's own classes and resources.
    pub fn class_folders(&self) -> Vec<PathBuf> {
        self.class_path.iter().filter(|entry| entry.is_dir()).cloned().collect()
    }

    pub fn libraries(&self) -> Vec<PathBuf> {
        self.class_path.iter().filter(|entry| entry.is_file() && !self.is_built(entry)).cloned().collect()
    }

    /// The jar whose name starts like this.
    pub fn library(&self, name: &str) -> Option<&PathBuf> {
        self.class_path.iter().find(|entry| file_name(entry).starts_with(name))
    }

    /// Whether Gradle has made this file.
    pub fn is_built(&self, path: &Path) -> bool {
        self.build_folders.iter().any(|folder| path.starts_with(folder))
    }

    fn current_fingerprint(&self, root: &Path) -> u64 {
        // Some builds give the tests the assets as resources. Gradle must then copy the cards again after each change.
        let unusual_folders = self.source_folders.iter().filter(|folder| !is_in_sources(root, folder));
        let mut sources = source_files(root);
        sources.extend(unusual_folders.flat_map(|folder| files_below(folder)));
        // `gradlew clean`, or a build of another branch, changes the classes without us.
        let outputs = self.class_path.iter().chain([&self.java]).chain(&self.asm).flat_map(|entry| files_below(entry));
        let tools = (INIT_SCRIPT, env!("CARGO_PKG_VERSION"), std::env::var_os("JAVA_HOME"));
        // Sources are compared by content, since switching branches changes their times but often not their text.
        hash(&(tools, hash_of_contents(&sources), hash_of_stamps(outputs)))
    }
}
