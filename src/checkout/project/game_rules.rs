//! Reads [`GameRules`]. For a rule that needs a new fact from the checkout, add a field there and fill it in `read`.
//! The files that it reads are then watched, and the cards are checked again when the fact changes.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::locations::PLAYER;
use super::project_files::ProjectFiles;
use crate::cards::config::{ArtworkSize, Paths};
use crate::cards::facts::{EnforcingTests, GameRules, MaxEnergy};
use crate::cards::model::Cooldown;
use crate::cards::syntax::{SourceFile, read_json};
use crate::checkout::java::JavaFile;
use crate::system::files::{DiskCache, FolderEntry, Memo, ReadError, join, join_as_on_disk};

const COOLDOWN: &str = "CardCooldown.java";
const POOL_LOADER: &str = "CardAcquisitionPoolLoader.java";
/// These three are below the sources' folder.
const POOL_TEST: &str = "test/com/csse3200/game/cards/CardAcquisitionPoolTest.java";
const ARTWORK_TEST: &str = "test/com/csse3200/game/components/cards/CommonCardWidgetTest.java";
const PREVIEW_TEST: &str = "test/com/csse3200/game/cards/CardUpgradePreviewTest.java";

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
        size: ArtworkSize,
        files: &mut ProjectFiles,
    ) -> GameRules {
        GameRules {
            enforcing_tests: self.enforcing_tests(paths, size, files),
            lacks_pool: lacks_pool(paths, files),
            glyphs: checkout.and_then(|checkout| self.glyphs(checkout, files)),
            max_energy: max_energy(paths, files),
            cooldown: self.cooldown(paths, files),
        }
    }

    fn cooldown(&mut self, paths: &Paths, files: &mut ProjectFiles) -> Option<Cooldown> {
        let file = files.text(&paths.java.as_ref()?.join(COOLDOWN)).ok()?;
        let cooldown = self.cooldowns.get(&file, || {
            let java = JavaFile::new(&file.text);
            let constant = |name: &str| java.integer_constant(name);
            Some(Cooldown {
                low_value_max: constant("LOW_VALUE_MAX")?,
                mid_value_max: constant("MID_VALUE_MAX")?,
                min_rounds: constant("MIN_ROUNDS").unwrap_or(1),
                max_rounds: constant("MAX_ROUNDS").unwrap_or(3),
            })
        });
        if cooldown.is_none() {
            files.warn(&file.path, "has no number for LOW_VALUE_MAX or MID_VALUE_MAX; cooldowns are not checked");
        }
        cooldown
    }

    fn enforcing_tests(&mut self, paths: &Paths, size: ArtworkSize, files: &mut ProjectFiles) -> EnforcingTests {
        let mut if_enabled = |test: &str| {
            let file = files.text(&join(paths.sources.as_ref()?, test)).ok()?;
            self.enabled_tests.get(&file, || JavaFile::new(&file.text).is_enabled_test()).then_some(file)
        };
        // Some versions of that test do not look at the size.
        let asserts_size = |file: &Arc<SourceFile>| {
            let integers = self.integers.get(file, || JavaFile::new(&file.text).integer_literals());
            integers.contains(&size.width) && integers.contains(&size.height)
        };
        EnforcingTests {
            pool: if_enabled(POOL_TEST).map(|file| file.class()),
            artwork_size: if_enabled(ARTWORK_TEST).filter(asserts_size).map(|file| file.class()),
            upgrades: if_enabled(PREVIEW_TEST).map(|file| file.class()),
        }
    }

    fn glyphs(&mut self, checkout: &Path, files: &mut ProjectFiles) -> Option<HashSet<char>> {
        let mut all: Option<HashSet<char>> = None;
        for path in font_files(checkout, files.disk()) {
            let font = files.text(&path).ok().map(|file| self.fonts.get(&file, || Arc::new(glyphs(&file.text))));
            match font.filter(|font| !font.is_empty()) {
                Some(font) => all.get_or_insert_default().extend(font.iter()),
                None => files.warn(&path, "is not a font in BMFont's text format; it is left out"),
            }
        }
        all
    }
}

fn max_energy(paths: &Paths, files: &mut ProjectFiles) -> Option<MaxEnergy> {
    let file = files.text(&join_as_on_disk(paths.assets.as_ref()?, PLAYER.as_ref())).ok()?;
    let piece = read_json(&file.text);
    // A version of the game without the key has no limit that we know of.
    let number = match piece.valid_node() {
        Some(root) => Some(&root.member("maxEnergy")?.node),
        None => None,
    };
    let found = number.and_then(|number| Some((number.text()?.parse().ok()?, number.span)));
    if found.is_none() {
        files.warn(&file.path, "has no readable maxEnergy; costs are not checked against it");
    }
    found.map(|(amount, span)| MaxEnergy { amount, file: Arc::clone(&file), span })
}

fn lacks_pool(paths: &Paths, files: &mut ProjectFiles) -> bool {
    let (Some(pool), Some(java)) = (&paths.pool, &paths.java) else { return false };
    files.text(pool) == Err(ReadError::Missing) && files.text(&java.join(POOL_LOADER)).is_ok()
}

const FOLDER: &str = "assets/flat-earth/skin/fonts";

fn font_files(checkout: &Path, disk: &DiskCache) -> Vec<PathBuf> {
    let folder = join(checkout, FOLDER);
    let is_font = |entry: &&FolderEntry| entry.name.starts_with("pixel_") && entry.name.ends_with(".fnt");
    disk.listing(&folder).iter().filter(is_font).map(|entry| folder.join(&entry.name)).collect()
}

/// The characters of a font in BMFont's text format, which has a `char id=N …` line for each.
pub fn glyphs(font: &str) -> HashSet<char> {
    let glyph = |line: &str| {
        let id =
            line.trim_start().strip_prefix("char ")?.split_whitespace().find_map(|pair| pair.strip_prefix("id="))?;
        char::from_u32(id.parse().ok()?)
    };
    font.lines().filter_map(glyph).collect()
}
