//! Reading and writing files.

mod disk;
mod letter_case;
mod parallel;
mod paths;
mod sources;
mod write;

pub use disk::{SourceFile, Stamp, file_name, read_file, read_stream};
pub use letter_case::{MAY_IGNORE_CASE, as_on_disk, differ_only_in_case, join_as_on_disk};
pub use parallel::{STACK_BYTES, in_parallel};
pub use paths::{absolute, join};
pub use sources::{Buffers, Memo, ReadError, Source, Sources};
pub use write::{Replacement, WriteLock, replace};
