//! Where the files around a cards file are.

use std::path::{Component, Path, PathBuf};

use super::config::{CONFIG_FILE, Paths};
use crate::model::{Category, Shape};

pub const CARDS_FILE: &str = "cards.json";
const JAVA: &str = "src/main/com/csse3200/game/cards";
const UPGRADE_TEST: &str = "src/test/com/csse3200/game/cards/CardUpgradeStandardTest.java";
const POOL: &str = "assets/configs/cardAcquisitionPool.json";
const ENCOUNTERS: &str = "assets/configs/chanceEncounters.json";
const SHOP: &str = "assets/configs/shopItems.json";
/// Any one of these beside `assets/configs` makes its parent a checkout.
const SIGNS_OF_A_CHECKOUT: [&str; 6] = [JAVA, UPGRADE_TEST, POOL, ENCOUNTERS, SHOP, "assets/images"];

pub const ENUMS: [(Category, &str); 4] = [
    (Category::CardType, "CardType.java"),
    (Category::Rarity, "Rarity.java"),
    (Category::Target, "TargetType.java"),
    (Category::Effect, "EffectType.java"),
];
pub const CLASSES: [(Shape, &str); 3] = [
    (Shape::Card, "configs/CardConfig.java"),
    (Shape::Upgrade, "configs/CardUpgradeConfig.java"),
    (Shape::Effect, "configs/EffectConfig.java"),
];

/// What a look at the folders above a cards file shows.
pub struct Surroundings {
    /// The game's `source/core`.
    pub checkout: Option<PathBuf>,
    /// The nearest config file, or the place for a new one.
    pub config: PathBuf,
    /// The game loads one file, so its lists of ids are about no other.
    is_the_games_file: bool,
}

impl Surroundings {
    pub fn of(cards: &Path, exists: impl Fn(&Path) -> bool) -> Self {
        let folder = cards.parent().unwrap_or(cards);
        let root = folder.ancestors().nth(2).filter(|_| folder.ends_with("assets/configs"));
        let checkout = root.filter(|root| SIGNS_OF_A_CHECKOUT.iter().any(|sign| exists(&join(root, sign))));
        let nearest = folder.ancestors().map(|folder| folder.join(CONFIG_FILE)).find(|config| exists(config));
        Self {
            checkout: checkout.map(Path::to_owned),
            // Anything in the assets folder would ship with the game.
            config: nearest.unwrap_or_else(|| checkout.unwrap_or(folder).join(CONFIG_FILE)),
            is_the_games_file: cards.ends_with(CARDS_FILE),
        }
    }

    /// The configured paths made absolute, and the checkout's usual ones for the rest.
    pub fn resolve(&self, configured: &Paths) -> Paths {
        let config_folder = self.config.parent().unwrap_or(&self.config);
        let path = |configured: &Option<PathBuf>, usual: &str, applies: bool| match configured {
            Some(path) => Some(absolute(&join(config_folder, &path.to_string_lossy().replace('\\', "/")))),
            None => self.checkout.as_ref().filter(|_| applies).map(|root| join(root, usual)),
        };
        Paths {
            assets: path(&configured.assets, "assets", true),
            java: path(&configured.java, JAVA, true),
            upgrade_test: path(&configured.upgrade_test, UPGRADE_TEST, self.is_the_games_file),
            pool: path(&configured.pool, POOL, self.is_the_games_file),
            encounters: path(&configured.encounters, ENCOUNTERS, self.is_the_games_file),
            shop: path(&configured.shop, SHOP, self.is_the_games_file),
        }
    }
}

/// The names of the files that bear on a cards file, unless the config names others.
pub fn usual_file_names() -> impl Iterator<Item = &'static str> {
    let java = ENUMS.map(|(_, path)| path).into_iter().chain(CLASSES.map(|(_, path)| path));
    java.chain([UPGRADE_TEST, POOL, ENCOUNTERS, SHOP, CONFIG_FILE]).filter_map(|path| path.rsplit('/').next())
}

/// Without `.` and `..`. Links are not followed, so that the path stays as the editor spells it.
pub fn absolute(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).components() {
        match component {
            Component::ParentDir => drop(plain.pop()),
            _ => plain.push(component),
        }
    }
    plain
}

/// Joins a path written with `/`, using the system's own separator.
pub fn join(folder: &Path, relative: &str) -> PathBuf {
    folder.join(Path::new(relative).components().collect::<PathBuf>())
}
