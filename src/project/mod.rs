//! What lies around a cards file, as plain facts. The only module that reads files.

mod artwork;
mod change;
mod code;
mod config;
mod disk;
mod enums;
mod expectations;
mod facts;
mod fonts;
mod id_lists;
mod layout;
mod loader;
mod placeholder;
mod rename;
mod sources;
mod vocabulary;
mod write;

pub use artwork::{Artwork, Lookup, stem};
pub use change::{Change, Errand, FileEdit, ListKind};
pub use code::Waker;
pub use config::{ConfigError, ConfigFile, Level, Settings, Waiver, config_schema, without_waiver};
pub use disk::{SourceFile, read_file, read_stream};
pub use expectations::Said;
pub use facts::Facts;
pub use id_lists::{FileFaults, IdList, ListFault, POOL_KEY};
pub use layout::{CARDS_FILE, absolute, usual_file_names};
pub use loader::Project;
pub use sources::Buffers;
pub use vocabulary::Definition;
pub use write::{Replacement, WriteLock, replace};
