//! Finding a card's picture in the assets folder. Only the folders that cards lead into are read.

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::portable::why_unportable;
use crate::files::{DiskCache, Listing, PictureHeader, SourceFile, join};

/// The search for pictures gives up after this many files and folders.
const MAX_ENTRIES: usize = 100_000;

pub struct Artwork {
    disk: Arc<DiskCache>,
    folder: PathBuf,
    /// The folder with its links resolved.
    real_folder: PathBuf,
    answers: Mutex<Answers>,
    pictures: OnceLock<Vec<String>>,
}

/// What the store has said so far, and so what the cards' findings rest on. A key is a path like `images/cards`.
#[derive(Default)]
struct Answers {
    listings: HashMap<String, Listing>,
    headers: HashMap<String, Option<PictureHeader>>,
}

#[derive(Debug, PartialEq)]
pub enum Lookup {
    Found {
        path: PathBuf,
        /// `None` unless it is a PNG.
        header: Option<PictureHeader>,
    },
    /// It is there under this spelling, which Windows and macOS would not tell apart.
    Misspelt(String),
    Outside,
    Missing,
}

impl Artwork {
    pub fn open(folder: &Path, disk: &Arc<DiskCache>) -> Option<Self> {
        let real_folder =
            disk.is_folder(folder).then(|| folder.canonicalize().unwrap_or_else(|_| folder.to_owned()))?;
        let (disk, folder) = (Arc::clone(disk), folder.to_owned());
        Some(Self { disk, folder, real_folder, answers: Mutex::default(), pictures: OnceLock::new() })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Whether the store still gives the answers that it gave. If not, every card must be checked again.
    pub fn is_current(&self) -> bool {
        let (Answers { listings, headers }, disk) = (&*self.answers(), &self.disk);
        disk.is_folder(&self.folder)
            && listings.iter().all(|(name, listing)| disk.listing(&self.path_of(name)) == *listing)
            && headers.iter().all(|(name, header)| self.header_of(name) == *header)
    }

    pub fn look_up(&self, texture_path: &str) -> Lookup {
        let Some(name) = normalize(&texture_path.replace('\\', "/")) else { return Lookup::Outside };
        match self.spelling_on_disk(&name) {
            None => Lookup::Missing,
            Some(actual) if actual != name || texture_path.contains('\\') => Lookup::Misspelt(actual),
            Some(actual) => {
                let header = *self.answers().headers.entry(actual).or_insert_with(|| self.header_of(&name));
                Lookup::Found { path: self.path_of(&name), header }
            }
        }
    }

    /// The file to show or open for a path.
    pub fn file(&self, texture_path: &str) -> Option<PathBuf> {
        Some(join(&self.folder, &self.spelling_on_disk(&normalize(&texture_path.replace('\\', "/"))?)?))
    }

    /// Whether a file or its place is still in the folder once links are followed. The game follows a link that leads
    /// out, and so do our checks. But nothing out there is written, or copied into a page.
    pub fn really_holds(&self, path: &Path) -> bool {
        let nearest = path.ancestors().find_map(|folder| folder.canonicalize().ok());
        nearest.is_some_and(|nearest| nearest.starts_with(&self.real_folder))
    }

    /// Where a missing picture would go, unless that is no PNG, Windows cannot have it, or a link leads out of the folder.
    pub fn place_for(&self, texture_path: &str) -> Option<PathBuf> {
        let is_free = is_png(texture_path)
            && !texture_path.contains('\\')
            && why_unportable(texture_path).is_none()
            && self.look_up(texture_path) == Lookup::Missing;
        if !is_free {
            return None;
        }
        Some(join(&self.folder, &normalize(texture_path)?)).filter(|path| self.really_holds(path))
    }

    /// The files that are named like a PNG, in the order of their [`stem`]s.
    pub fn pictures(&self) -> &[String] {
        self.pictures.get_or_init(|| {
            let mut pictures = self.every_file();
            pictures.retain(|name| is_png(name));
            pictures.sort_by_cached_key(|name| (stem(name).to_lowercase(), name.clone()));
            pictures
        })
    }

    /// The saved JSON files in the folder that hold this text.
    pub fn json_files_with(&self, text: &str) -> Vec<Arc<SourceFile>> {
        let paths =
            self.every_file().into_iter().filter(|name| name.ends_with(".json")).map(|name| self.path_of(&name));
        paths.filter_map(|path| self.disk.text(&path).ok()).filter(|file| file.text.contains(text)).collect()
    }

    /// `None` unless the file is a PNG.
    pub fn header_of(&self, name: &str) -> Option<PictureHeader> {
        is_png(name).then(|| self.disk.picture(&self.path_of(name)))?
    }

    fn every_file(&self) -> Vec<String> {
        let (mut files, mut folders, mut count) = (Vec::new(), vec![String::new()], 0);
        // A link to a folder that is searched anyway, or to one above it, would lead round in circles.
        let mut searched = vec![self.real_folder.clone()];
        while count < MAX_ENTRIES
            && let Some(folder) = folders.pop()
        {
            for entry in self.listing(&folder).iter() {
                count += 1;
                let name = below(&folder, &entry.name);
                match &entry.link_target {
                    _ if !entry.is_folder => files.push(name),
                    Some(target) if searched.iter().any(|old| target.starts_with(old) || old.starts_with(target)) => {}
                    target => {
                        searched.extend(target.clone());
                        folders.push(name);
                    }
                }
            }
        }
        files
    }

    /// The path as the disk spells it, in whatever letter case it was written.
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

    fn listing(&self, name: &str) -> Listing {
        let ask = || self.disk.listing(&self.path_of(name));
        Arc::clone(self.answers().listings.entry(name.into()).or_insert_with(ask))
    }

    fn path_of(&self, name: &str) -> PathBuf {
        if name.is_empty() { self.folder.clone() } else { join(&self.folder, name) }
    }

    fn answers(&self) -> MutexGuard<'_, Answers> {
        self.answers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Artwork {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Artwork").field(&self.folder).finish()
    }
}

/// A project makes a new `Artwork` whenever the old one is not current, so only the same one is equal.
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
