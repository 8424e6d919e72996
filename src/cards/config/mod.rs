//! The config file, `cards-lsp.json`.

mod file;
mod settings;

pub use file::{ConfigError, ConfigFile, with_waivers, without_waiver};
pub use settings::{
    ArtworkSize, CONFIG_FILE, EffectSettings, Level, ListName, Paths, Settings, VocabularySettings, Waiver,
    config_schema,
};
