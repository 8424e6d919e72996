//! Gathers the facts around one cards file, and remembers what it has read.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::config::{ConfigError, Paths, Settings};
use super::id_lists::{ENCOUNTER_IDS, SHOP_IDS};
use super::java::{self, Member};
use super::layout::{CLASSES, ENUMS, Surroundings, join};
use super::vocabulary::{follow_class, follow_config, follow_enum};
use super::{Artwork, Definition, Facts, IdList, SourceFile};
use crate::syntax::Span;

/// The files that are open in the editor, by path. They win over the disk.
pub type Buffers = HashMap<PathBuf, Arc<SourceFile>>;

pub struct Project {
    cards: PathBuf,
    rule_codes: Vec<&'static str>,
    disk: DiskCache,
    /// The last good reading of each file, which holds while the file is broken or gone.
    java: HashMap<PathBuf, (Arc<SourceFile>, Vec<Member>)>,
    settings: Settings,
    /// The last index of the assets, whose picture sizes the next one can reuse.
    artwork: Option<Arc<Artwork>>,
}

/// What the disk held at the last refresh.
#[derive(Default)]
struct DiskCache {
    surroundings: Option<Arc<Surroundings>>,
    files: HashMap<PathBuf, Result<Arc<SourceFile>, Unread>>,
    /// The folder that `Project::artwork` is of.
    assets: Option<PathBuf>,
}

#[derive(Clone)]
enum Unread {
    Missing,
    Failed(String),
}

impl Project {
    /// `cards` is absolute.
    pub fn new(cards: PathBuf, rule_codes: Vec<&'static str>) -> Self {
        Self {
            cards,
            rule_codes,
            disk: DiskCache::default(),
            java: HashMap::new(),
            settings: Settings::default(),
            artwork: None,
        }
    }

    /// Makes the next [`Self::facts`] read the disk again.
    pub fn refresh(&mut self) {
        self.disk = DiskCache::default();
    }

    /// The files that the facts depend on, whether or not they exist.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.disk.files.keys().map(PathBuf::as_path)
    }

    pub fn assets(&self) -> Option<&Path> {
        self.disk.assets.as_deref()
    }

    /// Reads only what it has not read since the last refresh.
    pub fn facts(&mut self, buffers: &Buffers) -> Facts {
        let exists = |path: &Path| buffers.contains_key(path) || path.exists();
        let surroundings =
            Arc::clone(self.disk.surroundings.get_or_insert_with(|| Arc::new(Surroundings::of(&self.cards, exists))));
        let config_error = self.read_config(&surroundings.config, buffers).err();
        let paths = surroundings.resolve(&self.settings.paths);
        let mut facts = Facts {
            settings: self.settings.clone(),
            config_path: Some(surroundings.config.clone()),
            config_error,
            ..Facts::default()
        };
        if let Some(folder) = &paths.java {
            self.follow_java(folder, buffers, &mut facts);
        }
        follow_config(&mut facts.vocabulary, &self.settings.vocabulary);
        self.read_id_lists(&paths, buffers, &mut facts);
        if self.disk.assets != paths.assets {
            self.artwork =
                paths.assets.as_ref().and_then(|folder| Artwork::scan(folder, self.artwork.as_deref())).map(Arc::new);
            self.disk.assets.clone_from(&paths.assets);
        }
        if let Some(folder) = &paths.assets {
            facts.artwork.clone_from(&self.artwork);
            let unusable =
                || format!("{} is missing or too large for an assets folder; artwork is not checked", folder.display());
            facts.warnings.extend(self.artwork.is_none().then(unusable));
        }
        facts
    }

    fn read_config(&mut self, path: &Path, buffers: &Buffers) -> Result<(), ConfigError> {
        self.settings = match self.read(path, buffers) {
            Ok(file) => Settings::parse(&file, &self.rule_codes)?,
            Err(Unread::Missing) => Settings::default(),
            Err(Unread::Failed(cause)) => {
                let file = SourceFile::in_memory(path.to_owned(), String::new());
                return Err(ConfigError {
                    file,
                    span: Span::empty(0),
                    message: format!("The file cannot be read: {cause}"),
                });
            }
        };
        Ok(())
    }

    fn follow_java(&mut self, folder: &Path, buffers: &Buffers, facts: &mut Facts) {
        for (category, name) in ENUMS {
            let path = join(folder, name);
            let fault = self.read_java(&path, buffers, facts);
            let Some((file, constants)) = self.java.get(&path) else {
                let origin = format!("{}, as {name} {}", facts.vocabulary.origin(category), fault.unwrap_or_default());
                facts.vocabulary.set_terms(category, facts.vocabulary.terms(category).to_vec(), origin);
                continue;
            };
            let origin = fault.map_or(name.into(), |fault| format!("the last good {name}, which now {fault}"));
            follow_enum(&mut facts.vocabulary, category, constants, origin);
            let define = |constant: &Member| Definition {
                category,
                name: constant.name.clone(),
                file: Arc::clone(file),
                span: constant.span,
            };
            facts.definitions.extend(constants.iter().map(define));
        }
        for (shape, name) in CLASSES {
            let path = join(folder, name);
            self.read_java(&path, buffers, facts);
            if let Some((_, fields)) = self.java.get(&path) {
                follow_class(&mut facts.vocabulary, shape, fields);
            }
        }
    }

    /// Brings the last good reading of a file up to date, or says what is wrong with the file.
    fn read_java(&mut self, path: &Path, buffers: &Buffers, facts: &mut Facts) -> Option<&'static str> {
        let file = match self.read(path, buffers) {
            Err(Unread::Missing) => return Some("is missing"),
            Ok(file) if self.java.get(path).is_some_and(|(known, _)| *known == file) => return None,
            file => file.ok(),
        };
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        if let Some((members, file)) = file.and_then(|file| Some((java::members(&file.text, &name)?, file))) {
            self.java.insert(path.to_owned(), (file, members));
            return None;
        }
        let fallback = if self.java.contains_key(path) { "its last good" } else { "the built-in" };
        facts.warnings.push(format!("{} cannot be parsed; using {fallback} list", path.display()));
        Some("cannot be parsed")
    }

    fn read_id_lists(&mut self, paths: &Paths, buffers: &Buffers, facts: &mut Facts) {
        let mut file = |path: &Option<PathBuf>| self.read(path.as_ref()?, buffers).ok();
        let mut list = |file: Option<Arc<SourceFile>>, read: &dyn Fn(&Arc<SourceFile>) -> Option<IdList>| {
            let file = file?;
            let list = read(&file);
            facts.warnings.extend(
                list.is_none().then(|| format!("{} cannot be parsed; its ids are not checked", file.path.display())),
            );
            list
        };
        let pool = list(file(&paths.pool), &IdList::pool);
        let encounters = list(file(&paths.encounters), &|file| IdList::at_path(file, ENCOUNTER_IDS));
        let shop = list(file(&paths.shop), &|file| IdList::at_path(file, SHOP_IDS));
        facts.pending = file(&paths.upgrade_test).and_then(|file| IdList::pending(&file));
        facts.pool = pool;
        facts.mentions = encounters.into_iter().chain(shop).collect();
    }

    fn read(&mut self, path: &Path, buffers: &Buffers) -> Result<Arc<SourceFile>, Unread> {
        let on_disk = self.disk.files.entry(path.to_owned()).or_insert_with(|| {
            SourceFile::read(path).map_err(|error| match error.kind() {
                io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Unread::Missing,
                _ => Unread::Failed(error.to_string()),
            })
        });
        buffers.get(path).cloned().map_or_else(|| on_disk.clone(), Ok)
    }
}
