//! Finds a card's picture in the assets folder. Only the folders on the cards' paths are read.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use parking_lot::Mutex;

use super::placeholder::is_placeholder;
use crate::cards::facts::{Artwork, ArtworkLookup, stem, why_unportable};
use crate::cards::syntax::SourceFile;
use crate::system::files::{DiskCache, FolderListing, PictureHeader, join};

/// The search for pictures gives up after this many files and folders.
const MAX_ENTRIES: usize = 100_000;

pub struct AssetsFolder {
    disk: Arc<DiskCache>,
    pub folder: PathBuf,
    /// The folder with its links resolved.
    real_folder: PathBuf,
    used: Mutex<UsedEntries>,
    pictures: OnceLock<Vec<String>>,
}

/// The results from the disk cache that the cards' findings depend on. A key is a path like `images/cards`.
#[derive(Default)]
struct UsedEntries {
    listings: HashMap<String, FolderListing>,
    headers: HashMap<String, Option<PictureHeader>>,
}

impl AssetsFolder {
    pub fn open(folder: &Path, disk: &Arc<DiskCache>) -> Option<Self> {
        if !disk.is_folder(folder) {
            return None;
        }
        let real_folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        let (disk, folder) = (Arc::clone(disk), folder.to_owned());
        Some(Self { disk, folder, real_folder, used: Mutex::default(), pictures: OnceLock::new() })
    }

    /// Whether the disk cache still gives the same results. If not, every card must be checked again.
    pub fn is_current(&self) -> bool {
        let (UsedEntries { listings, headers }, disk) = (&*self.used.lock(), &self.disk);
        disk.is_folder(&self.folder)
            && listings.iter().all(|(name, listing)| disk.listing(&self.path_of(name)) == *listing)
            && headers.iter().all(|(name, header)| self.header_of(name) == *header)
    }

    fn header_of(&self, name: &str) -> Option<PictureHeader> {
        if is_png(name) { self.disk.picture(&self.path_of(name)) } else { None }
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

    fn listing(&self, name: &str) -> FolderListing {
        let ask = || self.disk.listing(&self.path_of(name));
        Arc::clone(self.used.lock().listings.entry(name.into()).or_insert_with(ask))
    }

    fn path_of(&self, name: &str) -> PathBuf {
        if name.is_empty() { self.folder.clone() } else { join(&self.folder, name) }
    }
}

impl Artwork for AssetsFolder {
    fn look_up(&self, texture_path: &str) -> ArtworkLookup {
        let Some(name) = normalize(texture_path) else { return ArtworkLookup::Outside };
        match self.spelling_on_disk(&name) {
            None => ArtworkLookup::Missing,
            Some(actual) if actual != name || texture_path.contains('\\') => ArtworkLookup::Misspelt(actual),
            Some(actual) => {
                let header = *self.used.lock().headers.entry(actual).or_insert_with(|| self.header_of(&name));
                let (path, size) = (self.path_of(&name), header.map(|header| header.size));
                ArtworkLookup::Found { path, size, is_placeholder: header.is_some_and(is_placeholder) }
            }
        }
    }

    fn file(&self, texture_path: &str) -> Option<PathBuf> {
        Some(join(&self.folder, &self.spelling_on_disk(&normalize(texture_path)?)?))
    }

    fn really_holds(&self, path: &Path) -> bool {
        let nearest = path.ancestors().find_map(|folder| folder.canonicalize().ok());
        nearest.is_some_and(|nearest| nearest.starts_with(&self.real_folder))
    }

    fn place_for(&self, texture_path: &str) -> Option<PathBuf> {
        let path = join(&self.folder, &normalize(texture_path)?);
        let is_valid = is_png(texture_path) && !texture_path.contains('\\') && why_unportable(texture_path).is_none();
        (is_valid && self.look_up(texture_path) == ArtworkLookup::Missing && self.really_holds(&path)).then_some(path)
    }

    fn pictures(&self) -> &[String] {
        self.pictures.get_or_init(|| {
            let pictures = self.every_file().into_iter().filter(|name| is_png(name));
            pictures.sorted_by_cached_key(|name| (stem(name).to_lowercase(), name.clone())).collect()
        })
    }

    fn json_files_with(&self, text: &str) -> Vec<Arc<SourceFile>> {
        let names = self.every_file().into_iter().filter(|name| name.ends_with(".json"));
        names
            .filter_map(|name| self.disk.text(&self.path_of(&name)).ok())
            .filter(|file| file.text.contains(text))
            .collect()
    }

    fn size_of(&self, name: &str) -> Option<(usize, usize)> {
        self.header_of(name).map(|header| header.size)
    }
}

fn below(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.into() } else { format!("{folder}/{name}") }
}

fn is_png(name: &str) -> bool {
    Path::new(name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
}

/// The path with forward slashes and without `.` and `..`. `None` if it is absolute or leaves the folder.
fn normalize(path: &str) -> Option<String> {
    let path = path.replace('\\', "/");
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
