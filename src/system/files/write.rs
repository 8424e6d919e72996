//! Replaces several files together. Each is written whole, and only if it has not changed since it was read.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::cards::syntax::{Decoded, decode};
use crate::system::process::ExitGuard;

/// Keeps other runs of this program from changing the same cards between a read and a write.
pub struct WriteLock {
    _held: Option<File>,
}

pub struct Replacement {
    pub path: PathBuf,
    /// As it was read, with its byte-order mark.
    pub old: String,
    pub new: String,
}

pub struct WriteError {
    pub path: PathBuf,
    pub cause: io::Error,
}

/// A file's new content, ready to take its place.
enum StagedWrite {
    /// A finished temporary file, which is renamed to `path`.
    Beside { draft: NamedTempFile, path: PathBuf },
    /// For a file that cannot be swapped for a new one: that would lose its owner or hard links, or its folder is
    /// read-only.
    InPlace { file: File, old: Vec<u8> },
}

impl WriteLock {
    /// Waits for any other run. Where nothing can be locked, [`replace`] still notices that run's write.
    pub fn acquire(cards: &Path) -> Self {
        // A lock on the file would be lost when the file is replaced. Unix can lock its folder instead; elsewhere all
        // runs share one lock file.
        let lockable = if cfg!(unix) {
            fs::canonicalize(cards).and_then(|path| File::open(path.parent().unwrap_or(&path)))
        } else {
            let path = std::env::temp_dir().join("cards-lsp.lock");
            OpenOptions::new().create(true).truncate(false).write(true).open(path)
        };
        Self { _held: lockable.ok().filter(|file| file.lock().is_ok()) }
    }
}

/// None of the files is touched until all are written out, and each of the `moves` has been made.
pub fn replace(files: &[Replacement], moves: &[(PathBuf, PathBuf)]) -> Result<(), WriteError> {
    // Ctrl-C must not leave a temporary file behind, or one of two files changed.
    let _guard = ExitGuard::hold();
    let failure = |file: &Replacement, cause: io::Error| WriteError { path: file.path.clone(), cause };
    let staged = files.iter().map(|file| StagedWrite::new(file).map_err(|cause| failure(file, cause)));
    let staged: Vec<StagedWrite> = staged.collect::<Result<_, _>>()?;
    for file in files {
        file.ensure_unchanged().map_err(|cause| failure(file, cause))?;
    }
    move_all(moves)?;
    for (file, staged) in files.iter().zip(staged) {
        staged.commit(&file.new).map_err(|cause| failure(file, cause))?;
    }
    Ok(())
}

/// A move cannot be staged as a write can, so if one fails, the earlier ones are reverted.
fn move_all(moves: &[(PathBuf, PathBuf)]) -> Result<(), WriteError> {
    for (index, (from, to)) in moves.iter().enumerate() {
        if let Err(cause) = ensure_movable(from).and_then(|()| fs::rename(from, to)) {
            moves[..index].iter().for_each(|(from, to)| drop(fs::rename(to, from)));
            return Err(WriteError { path: from.clone(), cause });
        }
    }
    Ok(())
}

/// Fails if the file's folder is read-only. On Windows that mark means nothing for a folder.
pub fn ensure_movable(file: &Path) -> io::Result<()> {
    let folder = file.parent().unwrap_or(file);
    #[cfg(unix)]
    if fs::metadata(folder)?.permissions().readonly()
        || rustix::fs::access(folder, rustix::fs::Access::WRITE_OK).is_err()
    {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "its folder is read-only"));
    }
    fs::metadata(folder).map(drop)
}

impl Replacement {
    fn ensure_unchanged(&self) -> io::Result<()> {
        let Decoded { text, encoding, .. } = decode(fs::read(&self.path)?);
        if self.old.strip_prefix(encoding.byte_order_mark()) == Some(&text) {
            Ok(())
        } else {
            Err(io::Error::other("another program has changed it since it was read"))
        }
    }
}

impl StagedWrite {
    /// The file's owner and permissions stay, and so does a link to it.
    fn new(replacement: &Replacement) -> io::Result<Self> {
        let path = fs::canonicalize(&replacement.path)?;
        let metadata = fs::metadata(&path)?;
        if metadata.permissions().readonly() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        // A rename would succeed even on a file that we may not write, so that is checked by opening it.
        let file = open_to_write(&path)?;
        let draft = tempfile::Builder::new().prefix(".cards-lsp").tempfile_in(path.parent().unwrap_or(&path));
        match draft {
            Ok(mut draft) if can_replace(draft.as_file(), &file) => {
                draft.as_file_mut().write_all(replacement.new.as_bytes())?;
                draft.as_file().set_permissions(metadata.permissions())?;
                draft.as_file().sync_all()?;
                Ok(Self::Beside { draft, path })
            }
            Err(error) if error.kind() != io::ErrorKind::PermissionDenied => Err(error),
            _ => Self::in_place(file),
        }
    }

    fn in_place(mut file: File) -> io::Result<Self> {
        let mut old = Vec::new();
        file.read_to_end(&mut old)?;
        Ok(Self::InPlace { file, old })
    }

    fn commit(self, new: &str) -> io::Result<()> {
        match self {
            Self::Beside { draft, path } => match draft.persist(&path) {
                Ok(_) => Ok(()),
                // Windows replaces no file that another program has open, though it may let us write to it.
                Err(_) if cfg!(windows) => Self::in_place(open_to_write(&path)?)?.commit(new),
                Err(error) => Err(error.into()),
            },
            // If the write fails, as on a full disk, the old bytes are put back. They still fit where they were.
            Self::InPlace { mut file, old } => {
                overwrite(&mut file, new.as_bytes()).inspect_err(|_| drop(overwrite(&mut file, &old)))
            }
        }
    }
}

fn open_to_write(path: &Path) -> io::Result<File> {
    /// Windows' ERROR_SHARING_VIOLATION.
    const IN_USE: i32 = 32;
    OpenOptions::new().read(true).write(true).open(path).map_err(|error| match error.raw_os_error() {
        Some(IN_USE) if cfg!(windows) => io::Error::other("another program has it open; close it there and try again"),
        _ => error,
    })
}

fn overwrite(file: &mut File, bytes: &[u8]) -> io::Result<()> {
    file.rewind()?;
    file.write_all(bytes)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_all()
}

/// Gives the draft the old file's owner. Returns whether the draft can then replace the file without losing anything.
#[cfg(unix)]
fn can_replace(draft: &File, old: &File) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};

    let Ok(old) = old.metadata() else { return false };
    let has_owner = draft.metadata().is_ok_and(|new| (new.uid(), new.gid()) == (old.uid(), old.gid()));
    old.nlink() == 1 && (has_owner || fchown(draft, Some(old.uid()), Some(old.gid())).is_ok())
}

#[cfg(windows)]
fn can_replace(_draft: &File, old: &File) -> bool {
    winapi_util::file::information(old).is_ok_and(|old| old.number_of_links() <= 1)
}

/// Adds to the end of a file, which is made with its folders if it is missing.
pub fn append_to_file(path: &Path, text: &str) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    OpenOptions::new().append(true).create(true).open(path)?.write_all(text.as_bytes())
}

/// Writes one of our own files, such as a cache entry or the log, so that no reader ever sees half of it.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut draft = NamedTempFile::new_in(folder)?;
    draft.write_all(bytes)?;
    Ok(draft.persist(path).map(drop)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_replaced_if_one_file_is_not_what_was_read() {
        let folder = tempfile::tempdir().unwrap();
        let files = [("a", "one"), ("b", "someone else's")].map(|(name, text)| {
            fs::write(folder.path().join(name), text).unwrap();
            Replacement { path: folder.path().join(name), old: "one".into(), new: "two".into() }
        });
        let error = replace(&files, &[]).unwrap_err();
        assert!(error.path.ends_with("b") && error.cause.to_string().contains("another program"));
        assert_eq!(files.map(|file| fs::read_to_string(file.path).unwrap()), ["one", "someone else's"]);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
