//! What lies around a cards file, as plain facts. The only module that reads files.

mod artwork;
mod changes;
mod config;
mod disk;
mod id_lists;
mod java;
mod layout;
mod loader;
mod vocabulary;

use std::path::PathBuf;
use std::sync::Arc;

pub use artwork::{Artwork, Lookup};
pub use changes::Change;
pub use config::{ConfigError, Level, Settings, Waiver, config_schema};
pub use disk::{SourceFile, StagedWrite, read_file, read_stream};
pub use id_lists::IdList;
pub use layout::{CARDS_FILE, absolute, usual_file_names};
pub use loader::{Buffers, Project};
pub use vocabulary::Definition;

use crate::model::Vocabulary;

/// Everything that a card is judged against. The default is that of a lone file.
#[derive(Debug, Default, PartialEq)]
pub struct Facts {
    pub vocabulary: Vocabulary,
    pub definitions: Vec<Definition>,
    pub settings: Settings,
    /// Where the config file is, or would be made.
    pub config_path: Option<PathBuf>,
    /// The config file is broken, and `settings` are the last good ones.
    pub config_error: Option<ConfigError>,
    /// The cards that the game's test lets go without an upgrade.
    pub pending: Option<IdList>,
    /// The cards that players can be offered.
    pub pool: Option<IdList>,
    /// Other files that name cards.
    pub mentions: Vec<IdList>,
    pub artwork: Option<Arc<Artwork>>,
    /// Files of the checkout that could not be used, and what holds instead.
    pub warnings: Vec<String>,
}

impl Facts {
    pub fn id_lists(&self) -> impl Iterator<Item = &IdList> {
        self.pending.iter().chain(&self.pool).chain(&self.mentions)
    }
}
