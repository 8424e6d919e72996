//! An index of the assets folder, so that typing a path needs no look at the disk.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::layout::join;

/// A folder with more than this is not an assets folder.
const MAX_ENTRIES: usize = 100_000;

#[derive(Debug, Default, PartialEq)]
pub struct Artwork {
    folder: PathBuf,
    /// By path from the folder, with `/`.
    files: BTreeMap<String, Asset>,
    by_lower_case: HashMap<String, String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Asset {
    /// Width and height, if it is a PNG.
    size: Option<(usize, usize)>,
    /// Length and time of change, which tell whether `size` still holds.
    stamp: (u64, Option<SystemTime>),
}

#[derive(Debug, PartialEq)]
pub enum Lookup<'a> {
    Found {
        path: PathBuf,
        size: Option<(usize, usize)>,
    },
    /// It is there under this spelling, which Windows and macOS would not tell apart.
    Misspelt(&'a str),
    Outside,
    Missing,
}

impl Artwork {
    /// Links that lead out of the folder are not followed.
    pub fn scan(folder: &Path, previous: Option<&Self>) -> Option<Self> {
        let real_folder = folder.canonicalize().ok().filter(|folder| folder.is_dir())?;
        let mut walk = ignore::WalkBuilder::new(folder);
        walk.standard_filters(false).follow_links(true).filter_entry(move |entry| {
            !entry.path_is_symlink() || entry.path().canonicalize().is_ok_and(|target| target.starts_with(&real_folder))
        });
        let mut artwork = Self { folder: folder.to_owned(), ..Self::default() };
        for (count, entry) in walk.build().flatten().enumerate() {
            if count > MAX_ENTRIES {
                return None;
            }
            let Some(metadata) = entry.metadata().ok().filter(|metadata| metadata.is_file()) else { continue };
            let name =
                entry.path().strip_prefix(folder).ok()?.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            let asset = if is_png(&name) {
                let stamp = (metadata.len(), metadata.modified().ok());
                let known =
                    previous.and_then(|previous| previous.files.get(&name)).filter(|known| known.stamp == stamp);
                known.copied().unwrap_or_else(|| Asset {
                    size: imagesize::size(entry.path()).ok().map(|size| (size.width, size.height)),
                    stamp,
                })
            } else {
                Asset { size: None, stamp: (0, None) }
            };
            artwork.files.insert(name, asset);
        }
        artwork.by_lower_case = artwork.files.keys().map(|name| (name.to_lowercase(), name.clone())).collect();
        Some(artwork)
    }

    pub fn look_up(&self, texture_path: &str) -> Lookup<'_> {
        let Some(name) = normalize(&texture_path.replace('\\', "/")) else { return Lookup::Outside };
        match self.files.get(&name).filter(|_| !texture_path.contains('\\')) {
            Some(asset) => Lookup::Found { path: join(&self.folder, &name), size: asset.size },
            None => {
                self.by_lower_case.get(&name.to_lowercase()).map_or(Lookup::Missing, |actual| Lookup::Misspelt(actual))
            }
        }
    }

    /// The file to show or open for a path.
    pub fn file(&self, texture_path: &str) -> Option<PathBuf> {
        match self.look_up(texture_path) {
            Lookup::Found { path, .. } => Some(path),
            Lookup::Misspelt(actual) => Some(join(&self.folder, actual)),
            Lookup::Outside | Lookup::Missing => None,
        }
    }

    /// The PNG files, with their sizes.
    pub fn pictures(&self) -> impl Iterator<Item = (&str, (usize, usize))> {
        self.files.iter().filter_map(|(name, asset)| Some((name.as_str(), asset.size?)))
    }
}

fn is_png(name: &str) -> bool {
    Path::new(name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
}

/// Without `.` and `..`, unless the path is absolute or leaves the folder.
fn normalize(path: &str) -> Option<String> {
    if path.starts_with('/') || path.as_bytes().get(1) == Some(&b':') {
        return None;
    }
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}
