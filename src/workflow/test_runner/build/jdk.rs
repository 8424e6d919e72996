//! Finds a JDK for a Gradle that cannot run on the default one.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::wrapper::JavaTooNew;
use crate::workflow::test_runner::cache::Cache;

const CACHE_FILE: &str = "jdk.json";
/// The game's own version. Every Gradle from 8.5 on runs on it.
const BEST_VERSION: u32 = 21;
/// Where IntelliJ, Gradle and SDKMAN keep JDKs, below the user's folder.
const USER_FOLDERS: [&str; 4] =
    [".jdks", "Library/Java/JavaVirtualMachines", ".gradle/jdks", ".sdkman/candidates/java"];
const SYSTEM_FOLDERS: [&str; 2] = ["/usr/lib/jvm", "/Library/Java/JavaVirtualMachines"];
/// Below `Program Files`.
const VENDORS: [&str; 6] = ["Java", "Eclipse Adoptium", "Microsoft", "Amazon Corretto", "Zulu", "BellSoft"];
/// As in Gradle's `temurin-21/jdk-21.0.5/Contents/Home`.
const MAX_DEPTH: usize = 4;

/// Calls `run_gradle` with the default JDK (`None`), and then with older JDKs until Gradle accepts one.
pub fn with_suitable_jdk<T>(cache: &Cache, run_gradle: impl Fn(Option<&Path>) -> Result<T>) -> Result<T> {
    // The choice holds until the author sets another default, or removes that JDK.
    let default = std::env::var("JAVA_HOME").unwrap_or_default();
    let cached = cache.read::<(String, PathBuf)>(CACHE_FILE);
    let mut home = cached.filter(|(old, home)| *old == default && version_of(home).is_some()).map(|(_, home)| home);
    let mut refused = u32::MAX;
    loop {
        let result = run_gradle(home.as_deref());
        let Some(too_new @ &JavaTooNew(version)) = result.as_ref().err().and_then(|error| error.downcast_ref()) else {
            return result;
        };
        // If the same version is refused again, a setting such as `org.gradle.java.home` has chosen it.
        let older = installed().into_iter().filter(|&(other, _)| other < version && version < refused);
        let Some((_, other)) = older.min_by_key(|&(other, _)| other.abs_diff(BEST_VERSION)) else {
            cache.remove(CACHE_FILE);
            bail!(
                "{too_new}, and no older JDK was found that it would use. Install JDK {BEST_VERSION}, for instance in \
                IntelliJ under File > Project Structure > SDKs > Download JDK, or from https://adoptium.net"
            );
        };
        cache.write(CACHE_FILE, &(&default, &other));
        (home, refused) = (Some(other), version);
    }
}

/// Each JDK's version and folder.
fn installed() -> Vec<(u32, PathBuf)> {
    let variable = |name: &str| std::env::var_os(name).map(PathBuf::from);
    let mut folders: Vec<PathBuf> = Vec::new();
    folders.extend(std::env::home_dir().iter().flat_map(|home| USER_FOLDERS.map(|name| home.join(name))));
    folders.extend(variable("GRADLE_USER_HOME").map(|home| home.join("jdks")));
    folders.extend(variable("ProgramFiles").iter().flat_map(|programs| VENDORS.map(|name| programs.join(name))));
    folders.extend(SYSTEM_FOLDERS.map(PathBuf::from));
    let below =
        |folder: &PathBuf| ignore::WalkBuilder::new(folder).standard_filters(false).max_depth(Some(MAX_DEPTH)).build();
    let homes = folders.iter().flat_map(below).flatten().map(ignore::DirEntry::into_path);
    homes.filter_map(|home| Some((version_of(&home)?, home))).collect()
}

/// Returns `None` unless the folder is a JDK. Java 8 calls itself `1.8`, so it is chosen last.
fn version_of(home: &Path) -> Option<u32> {
    let release = std::fs::read_to_string(home.join("release")).ok()?;
    let version = release.lines().find_map(|line| line.strip_prefix("JAVA_VERSION=\""))?;
    let has_compiler = home.join("bin/javac").with_extension(std::env::consts::EXE_EXTENSION).is_file();
    if has_compiler { version.split(['.', '"', '-']).next()?.parse().ok() } else { None }
}
