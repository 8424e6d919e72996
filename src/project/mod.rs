//! What lies around a cards file, as plain facts. The only module that reads files.

mod artwork;
mod change;
mod config;
mod disk;
mod enums;
mod id_lists;
mod layout;
mod loader;
mod sources;
mod vocabulary;
mod write;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

pub use artwork::{Artwork, Lookup, stem};
pub use change::{Change, Errand, FileEdit, ListKind};
pub use config::{ConfigError, ConfigFile, Level, Settings, Waiver, config_schema, without_waiver};
pub use disk::{SourceFile, read_file, read_stream};
pub use id_lists::IdList;
pub use layout::{CARDS_FILE, absolute, usual_file_names};
pub use loader::Project;
pub use sources::Buffers;
pub use vocabulary::Definition;
pub use write::{Replacement, WriteLock, replace};

use crate::model::Vocabulary;

/// Everything that a card is judged against. The default is that of a lone file.
#[derive(Debug, Default, PartialEq)]
pub struct Facts {
    pub vocabulary: Vocabulary,
    pub definitions: Vec<Definition>,
    pub settings: Settings,
    pub config: Option<ConfigFile>,
    /// Where the config file is, or would be made.
    pub config_path: Option<PathBuf>,
    /// The config file is broken, and `settings` are the last good ones.
    pub config_error: Option<ConfigError>,
    /// The keys of the config's `paths` that lead nowhere.
    pub missing_paths: Vec<&'static str>,
    /// A checkout or a config says that the file holds these cards, whatever it looks like.
    pub is_claimed: bool,
    /// The cards that the game's test lets go without an upgrade.
    pub pending: Option<Arc<IdList>>,
    /// The cards that players can be offered.
    pub pool: Option<Arc<IdList>>,
    /// Other files that name cards.
    pub mentions: Vec<Arc<IdList>>,
    pub artwork: Option<Arc<Artwork>>,
    /// The files that the editor has changed in memory without showing how.
    pub unseen: BTreeSet<PathBuf>,
    /// Files of the checkout that could not be used, and what holds instead.
    pub warnings: Vec<String>,
}

impl Facts {
    pub fn id_lists(&self) -> impl Iterator<Item = &IdList> {
        self.pending.iter().chain(&self.pool).chain(&self.mentions).map(Arc::as_ref)
    }

    pub fn list(&self, kind: ListKind) -> Option<&IdList> {
        match kind {
            ListKind::Pending => self.pending.as_deref(),
            ListKind::Pool => self.pool.as_deref(),
        }
    }
}
