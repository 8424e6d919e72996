//! Gathers the facts around one cards file, and remembers what it has read.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::enums::JavaTypes;
use super::expectations::Expectations;
use super::facts::EnforcingTests;
use super::id_lists::{ENCOUNTER_IDS, SHOP_IDS, pool_faults};
use super::locations::{ARTWORK_TEST, POOL_LOADER, POOL_TEST, PREVIEW_TEST, Surroundings};
use super::source_index::{SourceIndexer, Waker};
use super::vocabulary::follow_config;
use super::{Facts, FileFaults, IdList};
use crate::assets::{Artwork, font_files, glyphs};
use crate::config::{ConfigError, ConfigFile, Paths, Settings};
use crate::files::{Buffers, Memo, ReadError, SourceFile, Sources, join, join_as_on_disk};
use crate::java::{PENDING_SET, is_enabled_test};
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
    pool_faults: Memo<Arc<FileFaults>>,
    code: SourceIndexer,
    expectations: Arc<Expectations>,
    enabled_tests: Memo<bool>,
    font_files: Option<Vec<PathBuf>>,
    fonts: Memo<Arc<HashSet<char>>>,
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
            pool_faults: Memo::default(),
            code: SourceIndexer::default(),
            expectations: Arc::default(),
            enabled_tests: Memo::default(),
            font_files: None,
            fonts: Memo::default(),
            assets: None,
            artwork: None,
        }
    }

    /// The facts of a file that nobody is typing in, with all the Java read.
    pub fn read_whole(cards: PathBuf, rule_codes: Vec<&'static str>) -> Facts {
        let buffers = Buffers::default();
        let mut project = Self::new(cards, rule_codes, &buffers);
        let first = project.facts(&buffers);
        if project.code.catch_up(true) { project.facts(&buffers) } else { first }
    }

    pub fn waking(mut self, waker: Waker) -> Self {
        self.code.waker = Some(waker);
        self
    }

    /// The Java and configs at large. They are brought up to date apart from the few files that each card needs.
    pub fn code(&mut self) -> &mut SourceIndexer {
        &mut self.code
    }

    pub fn code_roots(&self) -> &[PathBuf] {
        self.code.roots()
    }

    /// Looks at the text files on disk again, which is cheap. Returns whether the facts may differ.
    pub fn refresh_sources(&mut self, buffers: &Buffers) -> bool {
        let old = std::mem::replace(&mut self.surroundings, Surroundings::of(&self.cards, buffers));
        self.sources.refresh() || old != self.surroundings
    }

    /// Looks at each card's picture again, and at which fonts there are.
    pub fn refresh_assets(&mut self) {
        self.font_files = None;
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
            is_in_project: self.surroundings.is_in_project(),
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
        self.read_pool_faults(&paths, buffers, &mut facts);
        self.read_code(&paths, buffers, &mut facts);
        if self.assets != paths.assets {
            (self.assets, self.artwork) = (paths.assets, None);
            self.refresh_assets();
        }
        facts.artwork.clone_from(&self.artwork);
        self.read_fonts(buffers, &mut facts);
        facts
    }

    fn read_config(&mut self, buffers: &Buffers) -> Result<Option<ConfigFile>, ConfigError> {
        let path = &self.surroundings.config;
        let (settings, config) = match self.sources.read(path, buffers) {
            Ok(file) => {
                let (settings, config) = self.configs.get(&file, || Settings::parse(&file, &self.rule_codes))?;
                (settings, Some(config))
            }
            Err(ReadError::Missing) => (Settings::default(), None),
            Err(ReadError::Failed(cause)) => {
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

    fn read_code(&mut self, paths: &Paths, buffers: &Buffers, facts: &mut Facts) {
        let configs =
            paths.sources.as_ref().and(paths.assets.as_ref()).map(|assets| join_as_on_disk(assets, "configs".as_ref()));
        let lone_test = paths
            .upgrade_test
            .clone()
            .filter(|test| paths.sources.as_ref().is_none_or(|sources| !test.starts_with(sources)));
        facts.sources =
            self.code.code([paths.sources.clone(), configs, lone_test].into_iter().flatten().collect(), buffers);
        let with_test_facts = facts.sources.with_test_facts();
        if with_test_facts != self.expectations.files() {
            self.expectations = Arc::new(Expectations::new(with_test_facts));
        }
        facts.expectations = Arc::clone(&self.expectations);
        for (file, test_facts) in
            self.expectations.files().iter().filter_map(|file| Some((&file.source, file.test_facts.as_ref()?)))
        {
            if !test_facts.faults.is_empty() {
                let faults = test_facts.faults.iter().map(|(fault, span)| (fault.clone().into(), *span)).collect();
                facts.faults.push(Arc::new(FileFaults { file: Arc::clone(file), faults }));
            } else if test_facts.is_partial {
                facts.warnings.push(format!(
                    "{} is too large or tangled to follow; some of its assertions are not checked",
                    file.path.display()
                ));
            }
        }

        let mut enforcing_test = |name: &str| {
            let file = self.sources.read(&join(paths.sources.as_ref()?, name), buffers).ok()?;
            self.enabled_tests.get(&file, || is_enabled_test(&file.text)).then(|| file.class())
        };
        facts.enforcing_tests = EnforcingTests {
            pool: enforcing_test(POOL_TEST),
            artwork_size: enforcing_test(ARTWORK_TEST),
            upgrades: enforcing_test(PREVIEW_TEST),
        };
    }

    fn read_pool_faults(&mut self, paths: &Paths, buffers: &Buffers, facts: &mut Facts) {
        match paths.pool.as_ref().map(|pool| self.sources.read(pool, buffers)) {
            Some(Ok(file)) => {
                let found = self
                    .pool_faults
                    .get(&file, || Arc::new(FileFaults { faults: pool_faults(&file), file: Arc::clone(&file) }));
                facts.faults.push(found);
            }
            Some(Err(ReadError::Missing)) => {
                facts.lacks_pool =
                    paths.java.as_ref().is_some_and(|java| self.sources.read(&java.join(POOL_LOADER), buffers).is_ok());
            }
            _ => {}
        }
    }

    fn read_fonts(&mut self, buffers: &Buffers, facts: &mut Facts) {
        let checkout = self.surroundings.checkout.as_deref();
        for path in &*self.font_files.get_or_insert_with(|| checkout.map(font_files).unwrap_or_default()) {
            let font = self
                .sources
                .read(path, buffers)
                .ok()
                .map(|file| self.fonts.get(&file, || Arc::new(glyphs(&file.text))));
            match font.filter(|font| !font.is_empty()) {
                Some(font) => facts.glyphs.get_or_insert_default().extend(font.iter()),
                None => facts
                    .warnings
                    .push(format!("{} is not a font in BMFont's text format; it is left out", path.display())),
            }
        }
    }

    fn read_id_lists(&mut self, paths: &Paths, buffers: &Buffers, facts: &mut Facts) {
        // A file without `sign` holds no list, which is no fault.
        let mut list = |path: &Option<PathBuf>, sign: &str, parse: &dyn Fn(&Arc<SourceFile>) -> Option<IdList>| {
            let path = path.as_ref()?;
            let fault = match self.sources.read(path, buffers) {
                Err(ReadError::Missing) => return None,
                Err(ReadError::Failed(cause)) => format!("cannot be read ({cause})"),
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
