//! Hashes the inputs of the build, to tell without starting Gradle whether it would do anything.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::cards::syntax::hash;
use crate::system::files::in_parallel;

const FILES_FOR_A_THREAD: usize = 200;
const BUILD_FILES: [&str; 6] = ["java", "gradle", "kts", "properties", "toml", "lockfile"];
/// Folders that Gradle and editors write their own classes to.
const OUTPUT_FOLDERS: [&str; 3] = ["build", "bin", "out"];

/// The Java, the resources and the build files below `root`. The assets are left out, as Gradle leaves them out.
pub fn source_files(root: &Path) -> Vec<PathBuf> {
    let top = root.to_owned();
    let is_output = move |folder: &Path| {
        !is_in_sources(&top, folder) && OUTPUT_FOLDERS.iter().any(|name| folder.ends_with(name)) && folder.is_dir()
    };
    let mut walk = ignore::WalkBuilder::new(root);
    walk.standard_filters(false).hidden(true).follow_links(true).filter_entry(move |entry| !is_output(entry.path()));
    let is_input = |path: &PathBuf| {
        is_in_sources(root, path)
            || path.file_stem().is_some_and(|name| name == "gradlew")
            || path.extension().is_some_and(|ending| BUILD_FILES.iter().any(|known| ending == *known))
    };
    let mut files: Vec<PathBuf> = files_of(&walk).filter(is_input).collect();
    let gradle_home = std::env::var_os("GRADLE_USER_HOME").map(PathBuf::from);
    let gradle_home = gradle_home.or_else(|| Some(std::env::home_dir()?.join(".gradle")));
    files.extend(gradle_home.map(|home| home.join("gradle.properties")));
    files
}

/// Whether a path is below a `src` folder, all of whose files [`source_files`] lists.
pub fn is_in_sources(root: &Path, path: &Path) -> bool {
    path.strip_prefix(root).is_ok_and(|below| below.iter().any(|name| name == "src"))
}

pub fn hash_of_contents(files: &[PathBuf]) -> u64 {
    let hashes = in_parallel(files, FILES_FOR_A_THREAD, |path| Some(hash(&(path, std::fs::read(path).ok()))));
    hash(&hashes.into_iter().sorted().as_slice())
}

/// A hash of the files' names, sizes and times.
pub fn hash_of_stamps(files: impl IntoIterator<Item = PathBuf>) -> u64 {
    let stamp = |path: PathBuf| hash(&(path.metadata().ok().map(|file| (file.len(), file.modified().ok())), path));
    hash(&files.into_iter().map(stamp).sorted().as_slice())
}

/// Every file below a folder. For a file, just that file.
pub fn files_below(place: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    files_of(ignore::WalkBuilder::new(place).standard_filters(false).follow_links(true))
}

fn files_of(walk: &ignore::WalkBuilder) -> impl Iterator<Item = PathBuf> + use<> {
    let files = walk.build().flatten().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
    files.map(ignore::DirEntry::into_path)
}
