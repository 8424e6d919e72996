//! The config file, `cards-lsp.json`.

mod edit;
mod parse;
mod settings;

pub use edit::{with_waivers, without_waiver};
pub use parse::{ConfigError, ConfigFile};
pub use settings::{
    ArtworkSize, CONFIG_FILE, EffectSettings, Level, ListName, Paths, Settings, VocabularySettings, Waiver,
    config_schema,
};
