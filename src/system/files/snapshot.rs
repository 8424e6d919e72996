//! A version of a folder other than the one on disk, such as what is staged in git.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

/// Gives the bytes of the file at this path below the top.
type FileFetcher = Box<dyn Fn(&Path) -> io::Result<Vec<u8>> + Send + Sync>;

pub struct Snapshot {
    top: PathBuf,
    /// An `OsString` is several times quicker to hash than a `PathBuf`.
    files: HashMap<OsString, FileSource>,
    /// The names in each folder.
    folders: HashMap<OsString, Vec<OsString>>,
    fetch: FileFetcher,
}

/// Where a file's content is.
#[derive(Clone, Copy, PartialEq)]
pub enum FileSource {
    /// The file on disk is the same.
    Disk,
    Fetched,
    /// A link or a submodule. It and all below it are taken as the disk has them.
    Link,
}

/// What a snapshot has at a path.
pub enum PathContent<'s> {
    AsOnDisk,
    Fetched,
    Folder(&'s [OsString]),
    Missing,
}

impl Snapshot {
    pub fn new(top: PathBuf, files: Vec<(PathBuf, FileSource)>, fetch: FileFetcher) -> Self {
        let mut folders: HashMap<OsString, Vec<OsString>> = HashMap::from([(top.clone().into(), Vec::new())]);
        for (path, _) in &files {
            for (folder, name) in path.ancestors().filter_map(|path| path.parent().zip(path.file_name())) {
                if let Some(names) = folders.get_mut(folder.as_os_str()) {
                    names.push(name.into());
                    break;
                }
                folders.insert(folder.into(), vec![name.into()]);
            }
        }
        Self { top, files: files.into_iter().map(|(path, source)| (path.into(), source)).collect(), folders, fetch }
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.keys().map(Path::new)
    }

    pub fn content(&self, path: &Path) -> PathContent<'_> {
        let source = |path: &Path| self.files.get(path.as_os_str()).copied();
        match (source(path), self.folders.get(path.as_os_str())) {
            (Some(FileSource::Fetched), _) => PathContent::Fetched,
            (Some(_), _) => PathContent::AsOnDisk,
            (None, Some(names)) => PathContent::Folder(names),
            _ if !path.starts_with(&self.top) => PathContent::AsOnDisk,
            _ if path.ancestors().any(|folder| source(folder) == Some(FileSource::Link)) => PathContent::AsOnDisk,
            _ => PathContent::Missing,
        }
    }

    pub fn is_link(&self, path: &Path) -> bool {
        self.files.get(path.as_os_str()) == Some(&FileSource::Link)
    }

    pub fn fetch(&self, path: &Path) -> io::Result<Vec<u8>> {
        (self.fetch)(path.strip_prefix(&self.top).unwrap_or(path))
    }
}
