//! Gathers the facts around one cards file, and remembers what it has read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::config::{ConfigError, ConfigFile, Paths, Settings};
use super::enums::JavaTypes;
use super::id_lists::{ENCOUNTER_IDS, SHOP_IDS};
use super::layout::Surroundings;
use super::sources::{Buffers, Memo, Sources, Unread};
use super::vocabulary::follow_config;
use super::{Artwork, Facts, IdList, SourceFile};
use crate::java::PENDING_SET;
use crate::syntax::Span;

pub struct Project {
    cards: PathBuf,
    rule_codes: Vec<&'static str>,
    surroundings: Surroundings,
    sources: Sources,
    configs: Memo<Result<(Settings, ConfigFile), ConfigError>>,
    /// The last good ones, which hold while the config is broken.
    settings: Settings,
    java: JavaTypes,
    lists: Memo<Option<Arc<IdList>>>,
    assets: Option<PathBuf>,
    artwork: Option<Arc<Artwork>>,
}

impl Project {
    /// `cards` is absolute.
    pub fn new(cards: PathBuf, rule_codes: Vec<&'static str>, buffers: &Buffers) -> Self {
        Self {
            surroundings: Surroundings::of(&cards, buffers),
            cards,
            rule_codes,
            sources: Sources::default(),
            configs: Memo::default(),
            settings: Settings::default(),
            java: JavaTypes::default(),
            lists: Memo::default(),
            assets: None,
            artwork: None,
        }
    }

    /// Looks at the text files on disk again, which is cheap. Returns whether the facts may differ.
    pub fn refresh_sources(&mut self, buffers: &Buffers) -> bool {
        let old = std::mem::replace(&mut self.surroundings, Surroundings::of(&self.cards, buffers));
        self.sources.refresh() || old != self.surroundings
    }

    /// Looks at each card's picture again.
    pub fn refresh_artwork(&mut self) {
        match &self.artwork {
            Some(artwork) if artwork.is_current() => {}
            _ => self.artwork = self.assets.as_deref().and_then(Artwork::open).map(Arc::new),
        }
    }

    /// The files that the facts depend on, whether or not they exist.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.sources.paths()
    }

    pub fn assets(&self) -> Option<&Path> {
        self.assets.as_deref()
    }

    /// The folders between the checkout and those files.
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        let root = self.surroundings.root();
        self.files().flat_map(move |file| {
            file.ancestors().skip(1).take_while(move |folder| *folder != root && folder.starts_with(root))
        })
    }

    /// Reads only what it has not read before.
    pub fn facts(&mut self, buffers: &Buffers) -> Facts {
        let (config, config_error) = match self.read_config(buffers) {
            Ok(config) => (config, None),
            Err(error) => (None, Some(error)),
        };
        let paths = self.surroundings.resolve(&self.settings.paths);
        let mut facts = Facts {
            settings: self.settings.clone(),
            config,
            config_path: Some(self.surroundings.config.clone()),
            config_error,
            is_claimed: self.surroundings.is_claimed(),
            missing_paths: self.surroundings.missing(&self.settings.paths, buffers),
            unseen: buffers.unseen.clone(),
            ..Facts::default()
        };
        if let Some(folder) = &paths.java {
            self.java.follow(folder, &mut |path| self.sources.read(path, buffers), &mut facts);
            if self.surroundings.has_lost_its_java && self.settings.paths.java.is_none() && facts.definitions.is_empty()
            {
                facts.warnings.push(format!("{} is missing; using the built-in names and keys", folder.display()));
            }
        }
        follow_config(&mut facts.vocabulary, &self.settings.vocabulary);
        self.read_id_lists(&paths, buffers, &mut facts);
        if self.assets != paths.assets {
            (self.assets, self.artwork) = (paths.assets, None);
            self.refresh_artwork();
        }
        facts.artwork.clone_from(&self.artwork);
        facts
    }

    fn read_config(&mut self, buffers: &Buffers) -> Result<Option<ConfigFile>, ConfigError> {
        let path = &self.surroundings.config;
        let (settings, config) = match self.sources.read(path, buffers) {
            Ok(file) => {
                let (settings, config) = self.configs.get(&file, || Settings::parse(&file, &self.rule_codes))?;
                (settings, Some(config))
            }
            Err(Unread::Missing) => (Settings::default(), None),
            Err(Unread::Failed(cause)) => {
                let file = SourceFile::in_memory(path.clone(), String::new());
                return Err(ConfigError {
                    file,
                    span: Span::empty(0),
                    message: format!("The file cannot be read: {cause}"),
                });
            }
        };
        self.settings = settings;
        Ok(config)
    }

    fn read_id_lists(&mut self, paths: &Paths, buffers: &Buffers, facts: &mut Facts) {
        // A file without `sign` holds no list, which is no fault.
        let mut list = |path: &Option<PathBuf>, sign: &str, parse: &dyn Fn(&Arc<SourceFile>) -> Option<IdList>| {
            let path = path.as_ref()?;
            let fault = match self.sources.read(path, buffers) {
                Err(Unread::Missing) => return None,
                Err(Unread::Failed(cause)) => format!("cannot be read ({cause})"),
                Ok(file) if !file.text.contains(sign) => return None,
                Ok(file) => match self.lists.get(&file, || parse(&file).map(Arc::new)) {
                    Some(list) => return Some(list),
                    None => "cannot be parsed".into(),
                },
            };
            facts.warnings.push(format!("{} {fault}; its ids are not checked", path.display()));
            None
        };
        let pending = list(&paths.upgrade_test, PENDING_SET, &IdList::pending);
        let pool = list(&paths.pool, "", &IdList::pool);
        let encounters = list(&paths.encounters, "", &|file| IdList::at_path(file, ENCOUNTER_IDS));
        let shop = list(&paths.shop, "", &|file| IdList::at_path(file, SHOP_IDS));
        (facts.pending, facts.pool) = (pending, pool);
        facts.mentions = encounters.into_iter().chain(shop).collect();
    }
}
