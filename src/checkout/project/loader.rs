//! Gathers the facts around one cards file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::enums::JavaTypeReader;
use super::game_rules::GameRulesReader;
use super::list_reader::ListReader;
use super::locations::ProjectLayout;
use super::project_files::{PathDependencies, ProjectFiles};
use super::source_index::{SavedSources, SourceIndexer};
use super::vocabulary::apply_config;
use crate::cards::config::{ConfigError, ConfigFile, Paths, Settings};
use crate::cards::facts::{Artwork, Expectations, Facts, FileFaults};
use crate::cards::syntax::{SourceFile, Span};
use crate::checkout::assets::AssetsFolder;
use crate::system::files::{FileStore, Memo, ReadError, join_as_on_disk};

/// The checkout around one cards file. It asks the file store for every text each time, and parses only those that have
/// changed.
#[derive(Default)]
pub struct Project {
    cards: PathBuf,
    rule_codes: Vec<&'static str>,
    /// The checkout, or else the config's folder.
    root: PathBuf,
    pub assets: Option<PathBuf>,
    dependencies: PathDependencies,
    configs: Memo<Result<(Settings, ConfigFile), ConfigError>>,
    /// These settings are used while the config file is broken, as it is for most keystrokes in it.
    last_good_settings: Option<(PathBuf, Settings)>,
    java: JavaTypeReader,
    lists: ListReader,
    game_rules: GameRulesReader,
    pub sources: SourceIndexer,
    expectations: Arc<Expectations>,
    artwork: Option<Arc<AssetsFolder>>,
}

impl Project {
    /// `cards` is absolute.
    pub fn new(cards: PathBuf, rule_codes: Vec<&'static str>) -> Self {
        Self { cards, rule_codes, ..Self::default() }
    }

    /// The facts of a saved file, with all the Java read. This is what the command line uses.
    pub fn read_whole(cards: PathBuf, rule_codes: Vec<&'static str>, store: &FileStore) -> Facts {
        let mut project = Self::new(cards, rule_codes);
        let facts = project.facts(store);
        let Some(roots) = project.sources.start() else { return facts };
        project.sources.finish(SavedSources::read(roots, store.disk()));
        project.facts(store)
    }

    /// The files that are read by name, whether or not they exist: the config, the enums and the lists.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.dependencies.read.iter().map(PathBuf::as_path)
    }

    /// The folders between the checkout and those files.
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        let is_below_root = |folder: &&Path| *folder != self.root && folder.starts_with(&self.root);
        self.files().flat_map(move |file| file.ancestors().skip(1).take_while(is_below_root))
    }

    /// The few paths that decide what a quick fix writes, and where. The other sources are left out.
    pub fn paths_for_fixes(&self) -> impl Iterator<Item = &Path> {
        let tests = self.expectations.files().iter().map(|file| &file.source.path);
        self.files().chain(self.dependencies.probed.iter().chain(tests).map(PathBuf::as_path))
    }

    pub fn facts(&mut self, store: &FileStore) -> Facts {
        let mut files = ProjectFiles::new(store);
        let surroundings = ProjectLayout::of(&self.cards, &mut files);
        let cards_path = Some(surroundings.cards.clone());
        let mut facts = Facts { is_in_project: surroundings.is_in_project(), cards_path, ..Facts::default() };
        self.read_config(&surroundings.config, &mut files, &mut facts);
        facts.is_draft = surroundings.is_draft(&facts.settings.paths, &mut files);
        let paths = surroundings.resolve(&facts.settings.paths, facts.is_draft);
        facts.missing_paths = surroundings.missing(&facts.settings.paths, &mut files);

        if let Some(folder) = &paths.java {
            self.java.read(folder, &mut files, &mut facts);
            if surroundings.lacks_enum_folder && facts.settings.paths.java.is_none() && facts.definitions.is_empty() {
                facts.warnings.push(format!("{} is missing; using the built-in names and keys", folder.display()));
            }
        }
        apply_config(&mut facts.vocabulary, &facts.settings.vocabulary);
        self.lists.read(&paths, &mut files, &mut facts);
        self.read_sources(&paths, store, &mut facts);
        let (checkout, artwork_size) = (surroundings.checkout.as_deref(), facts.settings.artwork_size);
        facts.game = self.game_rules.read(checkout, &paths, artwork_size, &mut files);
        facts.warnings.append(&mut files.warnings);
        facts.artwork = self.current_artwork(paths.assets.as_deref(), store).map(|folder| folder as Arc<dyn Artwork>);

        (self.root, self.assets, self.dependencies) =
            (surroundings.root().to_owned(), paths.assets, files.dependencies);
        facts
    }

    fn read_config(&mut self, path: &Path, files: &mut ProjectFiles, facts: &mut Facts) {
        facts.config_path = Some(path.to_owned());
        let last_good = self.last_good_settings.take().filter(|(file, _)| file == path);
        let parsed = match files.text(path) {
            Ok(file) => self.configs.get(&file, || Settings::parse(&file, &self.rule_codes)),
            Err(ReadError::Missing) => return,
            Err(ReadError::Failed(cause)) => Err(ConfigError {
                file: SourceFile::in_memory(path.to_owned(), String::new()),
                span: Span::empty(0),
                message: format!("The file cannot be read: {cause}"),
            }),
        };
        match parsed {
            Ok((settings, config)) => (facts.settings, facts.config) = (settings, Some(config)),
            Err(error) => {
                facts.settings = last_good.map(|(_, settings)| settings).unwrap_or_default();
                facts.config_error = Some(error);
            }
        }
        self.last_good_settings = Some((path.to_owned(), facts.settings.clone()));
    }

    fn read_sources(&mut self, paths: &Paths, store: &FileStore, facts: &mut Facts) {
        facts.sources = self.sources.index(source_roots(paths), store);
        let tests = facts.sources.with_test_facts();
        if tests != self.expectations.files() {
            self.expectations = Arc::new(Expectations::new(tests));
        }
        facts.expectations = Arc::clone(&self.expectations);

        let mut unfollowed: Vec<&PathBuf> = facts.sources.too_large().collect();
        for file in self.expectations.files() {
            let Some(test_facts) = &file.test_facts else { continue };
            if !test_facts.faults.is_empty() {
                let faults = test_facts.faults.clone();
                facts.faults.push(Arc::new(FileFaults { file: Arc::clone(&file.source), faults }));
            } else if test_facts.is_partial {
                unfollowed.push(&file.source.path);
            }
        }
        facts.warnings.extend(unfollowed.into_iter().map(|path| {
            format!("{} is too large or tangled to follow; some of its assertions are not checked", path.display())
        }));
    }

    /// Reuses the last value while it is current, because a new one has every card checked again.
    fn current_artwork(&mut self, assets: Option<&Path>, store: &FileStore) -> Option<Arc<AssetsFolder>> {
        let old =
            self.artwork.take().filter(|artwork| Some(artwork.folder.as_path()) == assets && artwork.is_current());
        self.artwork = old.or_else(|| AssetsFolder::open(assets?, store.disk()).map(Arc::new));
        self.artwork.clone()
    }
}

/// The Java, the configs that may name a card, and the upgrade test if the config puts it elsewhere.
fn source_roots(paths: &Paths) -> Vec<PathBuf> {
    let Some(sources) = &paths.sources else { return paths.upgrade_test.iter().cloned().collect() };
    let configs = paths.assets.as_ref().map(|assets| join_as_on_disk(assets, "configs".as_ref()));
    let lone_test = paths.upgrade_test.clone().filter(|test| !test.starts_with(sources));
    [Some(sources.clone()), configs, lone_test].into_iter().flatten().collect()
}
