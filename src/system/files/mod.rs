//! Reading and writing files.
//!
//! Everything that the server knows about the files around the cards is in one [`FileStore`]. Other modules may cache
//! what they derive from a file, in a [`Memo`], but only the store decides whether the file has changed.

mod disk_cache;
mod memo;
mod parallel;
mod paths;
mod read;
mod snapshot;
mod stamp;
mod store;
mod write;

pub use disk_cache::{DiskCache, FolderEntry, FolderListing, ReadError, ReadResult};
pub use memo::Memo;
pub use parallel::{STACK_BYTES, in_parallel};
pub use paths::{
    MAY_IGNORE_CASE, absolute, as_on_disk, cache_folder, differ_only_in_case, join, join_as_on_disk, real_path,
    short_path,
};
pub use read::{PictureHeader, PictureSize, is_executable, read_file, read_stream};
pub use snapshot::{FileSource, Snapshot};
pub use stamp::Stamp;
pub use store::FileStore;
pub use write::{Replacement, WriteLock, append_to_file, ensure_movable, replace, write_atomically};
