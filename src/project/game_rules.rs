//! What this version of the game demands of every card, beyond its vocabulary.
//!
//! A rule that needs a new fact from the checkout gets it here: add a field, and fill it in `read`. The files
//! that it reads are then watched, and the cards are checked again when the fact changes.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::locations::PLAYER;
use super::project_files::ProjectFiles;
use crate::assets::{font_files, glyphs};
use crate::config::{ArtworkSize, Paths};
use crate::files::{Memo, ReadError, SourceFile, join, join_as_on_disk};
use crate::java::{integer_constant, integer_literals, is_enabled_test};
use crate::model::Cooldown;
use crate::syntax::{Span, read_json};

const COOLDOWN: &str = "CardCooldown.java";
const POOL_LOADER: &str = "CardAcquisitionPoolLoader.java";
/// These three are below the sources' folder.
const POOL_TEST: &str = "test/com/csse3200/game/cards/CardAcquisitionPoolTest.java";
const ARTWORK_TEST: &str = "test/com/csse3200/game/components/cards/CommonCardWidgetTest.java";
const PREVIEW_TEST: &str = "test/com/csse3200/game/cards/CardUpgradePreviewTest.java";

#[derive(Debug, Default, PartialEq)]
pub struct GameRules {
    pub enforcing_tests: EnforcingTests,
    /// The game loads an acquisition pool, but the pool's file is missing.
    pub lacks_pool: bool,
    /// The characters that at least one of the game's fonts can draw. `None` if no font was found.
    pub glyphs: Option<HashSet<char>>,
    pub max_energy: Option<MaxEnergy>,
    pub cooldown: Option<Cooldown>,
}

/// The most energy that a player has at the start of a run, and where the game says so.
#[derive(Debug, PartialEq)]
pub struct MaxEnergy {
    pub amount: i32,
    pub file: Arc<SourceFile>,
    pub span: Span,
}

/// Some checkouts have a test that turns one of our warnings into an error. Each field is that test's class.
#[derive(Debug, Default, PartialEq)]
pub struct EnforcingTests {
    pub pool: Option<String>,
    pub artwork_size: Option<String>,
    pub upgrades: Option<String>,
}

#[derive(Default)]
pub struct GameRulesReader {
    enabled_tests: Memo<bool>,
    integers: Memo<Vec<usize>>,
    fonts: Memo<Arc<HashSet<char>>>,
    cooldowns: Memo<Option<Cooldown>>,
}

impl GameRulesReader {
    pub fn read(
        &mut self,
        checkout: Option<&Path>,
        paths: &Paths,
        artwork_size: ArtworkSize,
        files: &mut ProjectFiles<'_>,
        warnings: &mut Vec<String>,
    ) -> GameRules {
        GameRules {
            enforcing_tests: self.enforcing_tests(paths, artwork_size, files),
            lacks_pool: lacks_pool(paths, files),
            glyphs: checkout.and_then(|checkout| self.glyphs(checkout, files, warnings)),
            max_energy: max_energy(paths, files, warnings),
            cooldown: self.cooldown(paths, files, warnings),
        }
    }

    fn cooldown(
        &mut self,
        paths: &Paths,
        files: &mut ProjectFiles<'_>,
        warnings: &mut Vec<String>,
    ) -> Option<Cooldown> {
        let file = files.text(&paths.java.as_ref()?.join(COOLDOWN)).ok()?;
        let constant = |name: &str| integer_constant(&file.text, name);
        let cooldown = self.cooldowns.get(&file, || {
            Some(Cooldown {
                low_value_max: constant("LOW_VALUE_MAX")?,
                mid_value_max: constant("MID_VALUE_MAX")?,
                min_rounds: constant("MIN_ROUNDS").unwrap_or(1),
                max_rounds: constant("MAX_ROUNDS").unwrap_or(3),
            })
        });
        if cooldown.is_none() {
            let path = file.path.display();
            warnings
                .push(format!("{path} has no number for LOW_VALUE_MAX or MID_VALUE_MAX; cooldowns are not checked"));
        }
        cooldown
    }

    fn enforcing_tests(&mut self, paths: &Paths, size: ArtworkSize, files: &mut ProjectFiles<'_>) -> EnforcingTests {
        let mut if_enabled = |test: &str| {
            let file = files.text(&join(paths.sources.as_ref()?, test)).ok()?;
            self.enabled_tests.get(&file, || is_enabled_test(&file.text)).then_some(file)
        };
        // Some versions of that test do not look at the size.
        let asserts_size = |file: &Arc<SourceFile>| {
            let integers = self.integers.get(file, || integer_literals(&file.text));
            integers.contains(&size.width) && integers.contains(&size.height)
        };
        EnforcingTests {
            pool: if_enabled(POOL_TEST).map(|file| file.class()),
            artwork_size: if_enabled(ARTWORK_TEST).filter(asserts_size).map(|file| file.class()),
            upgrades: if_enabled(PREVIEW_TEST).map(|file| file.class()),
        }
    }

    fn glyphs(
        &mut self,
        checkout: &Path,
        files: &mut ProjectFiles<'_>,
        warnings: &mut Vec<String>,
    ) -> Option<HashSet<char>> {
        let mut all: Option<HashSet<char>> = None;
        for path in font_files(checkout, files.disk()) {
            let font = files.text(&path).ok().map(|file| self.fonts.get(&file, || Arc::new(glyphs(&file.text))));
            match font.filter(|font| !font.is_empty()) {
                Some(font) => all.get_or_insert_default().extend(font.iter()),
                None => {
                    warnings.push(format!("{} is not a font in BMFont's text format; it is left out", path.display()))
                }
            }
        }
        all
    }
}

fn max_energy(paths: &Paths, files: &mut ProjectFiles<'_>, warnings: &mut Vec<String>) -> Option<MaxEnergy> {
    let file = files.text(&join_as_on_disk(paths.assets.as_ref()?, PLAYER.as_ref())).ok()?;
    let piece = read_json(&file.text);
    // A version of the game without the key has no limit that we know of.
    let number = match piece.sound_node() {
        Some(root) => Some(&root.member("maxEnergy")?.node),
        None => None,
    };
    let found = number.and_then(|number| Some((number.text()?.parse().ok()?, number.span)));
    if found.is_none() {
        warnings.push(format!("{} has no readable maxEnergy; costs are not checked against it", file.path.display()));
    }
    found.map(|(amount, span)| MaxEnergy { amount, file: Arc::clone(&file), span })
}

fn lacks_pool(paths: &Paths, files: &mut ProjectFiles<'_>) -> bool {
    let (Some(pool), Some(java)) = (&paths.pool, &paths.java) else { return false };
    files.text(pool) == Err(ReadError::Missing) && files.text(&java.join(POOL_LOADER)).is_ok()
}
