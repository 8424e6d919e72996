//! Where the files around a cards file are.

use std::path::{Path, PathBuf};

use super::project_files::ProjectFiles;
use crate::cards::config::{CONFIG_FILE, Paths};
use crate::cards::model::{EnumKind, ObjectKind};
use crate::system::files::{FileStore, MAY_IGNORE_CASE, absolute, join, join_as_on_disk};

pub const CARDS_FILE: &str = "cards.json";
pub const POOL_FILE: &str = "cardAcquisitionPool.json";
const CONFIGS: &str = "assets/configs";
const JAVA: &str = "src/main/com/csse3200/game/cards";
const UPGRADE_TEST: &str = "src/test/com/csse3200/game/cards/CardUpgradeStandardTest.java";
const POOL: &str = "assets/configs/cardAcquisitionPool.json";
const ENCOUNTERS: &str = "assets/configs/chanceEncounters.json";
const SHOP: &str = "assets/configs/shopItems.json";
/// Any one of these beside `assets/configs` makes its parent a checkout.
const SIGNS_OF_A_CHECKOUT: [&str; 6] = [JAVA, "src/test/com/csse3200", POOL, ENCOUNTERS, SHOP, "assets/images"];

/// Below the assets folder.
pub const PLAYER: &str = "configs/player.json";
pub const EFFECT_ENUM: &str = "EffectType.java";
pub const VALIDATOR: &str = "CardValidator.java";

pub const ENUMS: [(EnumKind, &str); 4] = [
    (EnumKind::CardType, "CardType.java"),
    (EnumKind::Rarity, "Rarity.java"),
    (EnumKind::Target, "TargetType.java"),
    (EnumKind::Effect, EFFECT_ENUM),
];
pub const CLASSES: [(ObjectKind, &str); 3] = [
    (ObjectKind::Card, "configs/CardConfig.java"),
    (ObjectKind::Upgrade, "configs/CardUpgradeConfig.java"),
    (ObjectKind::Effect, "configs/EffectConfig.java"),
];

/// The checkout and the config file that are found in the folders above a cards file.
pub struct ProjectLayout {
    /// The cards file, or the one that it is a link to.
    pub cards: PathBuf,
    /// The game's `source/core`.
    pub checkout: Option<PathBuf>,
    /// The nearest config file, or the place for a new one.
    pub config: PathBuf,
    has_config: bool,
    /// The checkout has Java, but not where the enums should be.
    pub lacks_enum_folder: bool,
}

impl ProjectLayout {
    /// If the cards file is a link outside any checkout, the link's target is used.
    pub fn of(cards: &Path, files: &mut ProjectFiles) -> Self {
        let own = Self::at(cards, files);
        if own.checkout.is_some() {
            return own;
        }
        let Some(real) = dunce::canonicalize(cards).ok().filter(|real| real != cards) else { return own };
        let real = Self::at(&real, files);
        if real.checkout.is_some() || (real.has_config && !own.has_config) { real } else { own }
    }

    fn at(cards: &Path, files: &mut ProjectFiles) -> Self {
        let folder = cards.parent().unwrap_or(cards);
        let root = folder.ancestors().nth(2).filter(|root| {
            folder == join(root, CONFIGS) || (MAY_IGNORE_CASE && folder == join_as_on_disk(root, CONFIGS.as_ref()))
        });
        let checkout = root.filter(|root| SIGNS_OF_A_CHECKOUT.iter().any(|sign| files.exists(&join(root, sign))));
        let nearest = folder.ancestors().map(|folder| folder.join(CONFIG_FILE)).find(|config| files.exists(config));
        Self {
            cards: cards.to_owned(),
            checkout: checkout.map(Path::to_owned),
            has_config: nearest.is_some(),
            // Anything in the assets folder would ship with the game.
            config: nearest.unwrap_or_else(|| checkout.unwrap_or(folder).join(CONFIG_FILE)),
            lacks_enum_folder: checkout
                .is_some_and(|root| files.exists(&join(root, "src/main")) && !files.exists(&join(root, JAVA))),
        }
    }

    /// Whether a checkout or a config says that the file holds these cards.
    pub fn is_in_project(&self) -> bool {
        self.checkout.is_some() || self.has_config
    }

    pub fn root(&self) -> &Path {
        self.checkout.as_deref().unwrap_or_else(|| self.config_folder())
    }

    /// The configured paths made absolute, and the checkout's usual ones for the rest.
    pub fn resolve(&self, configured: &Paths, is_draft: bool) -> Paths {
        let path = |configured: &Option<PathBuf>, usual: &str| match configured {
            Some(path) => Some(self.locate(path)),
            None => self.checkout.as_ref().map(|root| join_as_on_disk(root, usual.as_ref())),
        };
        let (assets, java) = (path(&configured.assets, "assets"), path(&configured.java, JAVA));
        if is_draft {
            return Paths { assets, java, ..Paths::default() };
        }
        Paths {
            assets,
            java,
            sources: path(&configured.sources, "src"),
            upgrade_test: path(&configured.upgrade_test, UPGRADE_TEST),
            pool: path(&configured.pool, POOL),
            encounters: path(&configured.encounters, ENCOUNTERS),
            shop: path(&configured.shop, SHOP),
        }
    }

    /// The keys of the configured paths that lead nowhere.
    pub fn missing(&self, configured: &Paths, files: &mut ProjectFiles) -> Vec<&'static str> {
        let mut is_right = |key: &str, path: &Path| match key {
            "assets" | "sources" => files.disk().is_folder(path),
            "java" => java_files().any(|name| files.exists(&join(path, name))),
            _ => files.exists(path),
        };
        configured.given().filter(|(key, path)| !is_right(key, &self.locate(path))).map(|(key, _)| key).collect()
    }

    /// Whether this is a copy such as `draft.json`, and not the file that the game loads. The game's lists and
    /// tests are not about a draft, so it is not checked against them and never edits them.
    pub fn is_draft(&self, configured: &Paths, files: &mut ProjectFiles) -> bool {
        if !self.cards.ends_with(CARDS_FILE) || self.checkout.is_some() {
            return !self.cards.ends_with(CARDS_FILE);
        }
        let beside_pool = configured.pool.as_ref().map(|pool| self.locate(pool).with_file_name(CARDS_FILE));
        let assets = self.locate(configured.assets.as_deref().unwrap_or("assets".as_ref()));
        let in_assets = join_as_on_disk(&assets, "configs/cards.json".as_ref());
        let mut likely = beside_pool.into_iter().chain([in_assets, self.config_folder().join(CARDS_FILE)]);
        likely.find(|path| files.exists(path)).is_some_and(|the_games| the_games != self.cards)
    }

    fn locate(&self, configured: &Path) -> PathBuf {
        absolute(&join(self.config_folder(), &configured.to_string_lossy().replace('\\', "/")))
    }

    fn config_folder(&self) -> &Path {
        self.config.parent().unwrap_or(&self.config)
    }
}

/// Whether the game in this store loads its cards from this path, whether or not a file is there.
pub fn is_game_cards_path(cards: &Path, store: &FileStore) -> bool {
    let root = cards.ancestors().nth(3).filter(|root| cards == join(root, CONFIGS).join(CARDS_FILE));
    root.is_some_and(|root| SIGNS_OF_A_CHECKOUT.iter().any(|sign| store.exists(&join(root, sign))))
}

/// The names of the files that bear on a cards file, unless the config names others.
pub fn usual_file_names() -> impl Iterator<Item = &'static str> {
    java_files()
        .chain([UPGRADE_TEST, POOL, ENCOUNTERS, SHOP, PLAYER, CONFIG_FILE])
        .filter_map(|path| path.rsplit('/').next())
}

/// The enums and the config classes, relative to the Java folder.
fn java_files() -> impl Iterator<Item = &'static str> {
    ENUMS.map(|(_, path)| path).into_iter().chain(CLASSES.map(|(_, path)| path))
}
