//! The assets folder, read only as far as cards lead into it, and each part once.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use crate::files::{Stamp, join};

/// The search for pictures gives up after this many files and folders.
const MAX_ENTRIES: usize = 100_000;

/// Width and height.
pub type Size = (usize, usize);

#[derive(Debug)]
pub struct Artwork {
    folder: PathBuf,
    /// Links that lead out of this are not followed.
    real_folder: PathBuf,
    seen: Mutex<Seen>,
    pictures: OnceLock<Vec<String>>,
}

/// By path from the assets folder, with `/`.
#[derive(Debug, Default)]
struct Seen {
    folders: HashMap<String, (Stamp, Arc<Listing>)>,
    sizes: HashMap<String, (Stamp, Option<Size>)>,
}

/// What a folder holds, in order.
type Listing = [Entry];

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    lower_case: String,
    name: String,
    is_folder: bool,
}

#[derive(Debug, PartialEq)]
pub enum Lookup {
    Found {
        path: PathBuf,
        /// Nothing unless it is a PNG.
        size: Option<Size>,
    },
    /// It is there under this spelling, which Windows and macOS would not tell apart.
    Misspelt(String),
    Outside,
    Missing,
}

impl Artwork {
    pub fn open(folder: &Path) -> Option<Self> {
        let real_folder = folder.canonicalize().ok().filter(|folder| folder.is_dir())?;
        Some(Self { folder: folder.to_owned(), real_folder, seen: Mutex::default(), pictures: OnceLock::new() })
    }

    /// Whether all that was read so far is still true.
    pub fn is_current(&self) -> bool {
        let Seen { folders, sizes } = &mut *self.seen();
        let path = |name: &str| join(&self.folder, name);
        folders.iter_mut().all(|(name, (stamp, listing))| !stamp.renew(&path(name)) || self.list(name) == *listing)
            && sizes.iter_mut().all(|(name, (stamp, size))| !stamp.renew(&path(name)) || self.size_of(name) == *size)
    }

    pub fn look_up(&self, texture_path: &str) -> Lookup {
        let Some(name) = normalize(&texture_path.replace('\\', "/")) else { return Lookup::Outside };
        match self.spelling_on_disk(&name) {
            None => Lookup::Missing,
            Some(actual) if actual != name || texture_path.contains('\\') => Lookup::Misspelt(actual),
            Some(actual) => {
                let path = join(&self.folder, &name);
                let (_, size) =
                    *self.seen().sizes.entry(actual).or_insert_with(|| (Stamp::of(&path), self.size_of(&name)));
                Lookup::Found { path, size }
            }
        }
    }

    /// The file to show or open for a path.
    pub fn file(&self, texture_path: &str) -> Option<PathBuf> {
        Some(join(&self.folder, &self.spelling_on_disk(&normalize(&texture_path.replace('\\', "/"))?)?))
    }

    /// Where a missing picture would go, unless that is no PNG or a link leads out of the folder.
    pub fn place_for(&self, texture_path: &str) -> Option<PathBuf> {
        let is_free = is_png(texture_path)
            && !texture_path.contains(['\\', ':'])
            && self.look_up(texture_path) == Lookup::Missing;
        if !is_free {
            return None;
        }
        let path = join(&self.folder, &normalize(texture_path)?);
        let nearest = path.ancestors().find_map(|folder| folder.canonicalize().ok())?;
        nearest.starts_with(&self.real_folder).then_some(path)
    }

    /// The files that are named like a PNG, in the order of their [`stem`]s.
    pub fn pictures(&self) -> &[String] {
        self.pictures.get_or_init(|| {
            let (mut pictures, mut folders, mut count) = (Vec::new(), vec![String::new()], 0);
            while count < MAX_ENTRIES
                && let Some(folder) = folders.pop()
            {
                for entry in self.listing(&folder).iter() {
                    count += 1;
                    let name = below(&folder, &entry.name);
                    if entry.is_folder && !join(&self.folder, &name).is_symlink() {
                        folders.push(name);
                    } else if !entry.is_folder && is_png(&name) {
                        pictures.push(name);
                    }
                }
            }
            pictures.sort_by_cached_key(|name| (stem(name).to_lowercase(), name.clone()));
            pictures
        })
    }

    /// Reads it from the disk each time.
    pub fn size_of(&self, name: &str) -> Option<Size> {
        let size = is_png(name).then(|| imagesize::size(join(&self.folder, name)).ok())??;
        Some((size.width, size.height))
    }

    fn spelling_on_disk(&self, name: &str) -> Option<String> {
        let mut actual = String::new();
        let mut parts = name.split('/').peekable();
        while let Some(part) = parts.next() {
            let (listing, lower_case) = (self.listing(&actual), part.to_lowercase());
            let alike = listing[listing.partition_point(|entry| entry.lower_case < lower_case)..].iter();
            let alike = alike.take_while(|entry| entry.lower_case == lower_case);
            let wants_folder = parts.peek().is_some();
            let entry = alike.filter(|entry| entry.is_folder == wants_folder).min_by_key(|entry| entry.name != part)?;
            actual = below(&actual, &entry.name);
        }
        Some(actual)
    }

    fn listing(&self, name: &str) -> Arc<Listing> {
        let read = || (Stamp::of(&join(&self.folder, name)), self.list(name));
        Arc::clone(&self.seen().folders.entry(name.into()).or_insert_with(read).1)
    }

    fn list(&self, name: &str) -> Arc<Listing> {
        let entry = |entry: fs::DirEntry| {
            let mut kind = entry.file_type().ok()?;
            if kind.is_symlink() {
                let target = entry.path().canonicalize().ok().filter(|target| target.starts_with(&self.real_folder))?;
                kind = target.metadata().ok()?.file_type();
            }
            let name = entry.file_name().into_string().ok()?;
            (kind.is_dir() || kind.is_file()).then(|| Entry {
                lower_case: name.to_lowercase(),
                name,
                is_folder: kind.is_dir(),
            })
        };
        let mut entries: Vec<Entry> =
            fs::read_dir(join(&self.folder, name)).into_iter().flatten().flatten().filter_map(entry).collect();
        entries.sort_unstable();
        entries.into()
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// When the disk changes, another one takes its place.
impl PartialEq for Artwork {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// A file's name without its folder and ending.
pub fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

fn below(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.into() } else { format!("{folder}/{name}") }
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
