//! A stand-in for the game's folders in which only the cards file is a copy, so that experiments can rewrite it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::TempDir;

use crate::game_tests::build::inputs::{files_below, hash_of_stamps};

pub struct Mirror {
    folder: TempDir,
    /// The folder that it stands in for.
    root: PathBuf,
    cards: PathBuf,
    assets: u64,
}

impl Mirror {
    /// `cards` is a file below `root`.
    pub fn new(root: &Path, cards: &Path) -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("cards-lsp-mirror").tempdir()?;
        let mirror =
            Self { folder, root: root.to_owned(), cards: cards.to_owned(), assets: hash_of_assets(root, cards) };
        mirror.fill(root)?;
        Ok(mirror)
    }

    /// False once an asset other than the cards has changed.
    pub fn is_current(&self) -> bool {
        self.assets == hash_of_assets(&self.root, &self.cards)
    }

    pub fn set_cards(&self, text: &str) -> io::Result<()> {
        fs::write(self.path_of(&self.cards), text)
    }

    /// A path outside the mirrored folder stays as it is.
    pub fn path_of(&self, real: &Path) -> PathBuf {
        real.strip_prefix(&self.root).map_or_else(|_| real.to_owned(), |below| self.folder.path().join(below))
    }

    /// The assets' folders are real ones, because Java does not follow a link when it lists a tree.
    fn fill(&self, real: &Path) -> io::Result<()> {
        fs::create_dir_all(self.path_of(real))?;
        let assets = assets_folder(&self.root, &self.cards);
        for entry in fs::read_dir(real)? {
            let entry = entry?;
            let (path, is_in_assets) = (entry.path(), real.starts_with(assets));
            if path == self.cards || entry.file_name() == ".git" {
                continue;
            } else if self.cards.starts_with(&path) || (is_in_assets && entry.file_type()?.is_dir()) {
                self.fill(&path)?;
            } else {
                link(&path, &self.path_of(&path))?;
            }
        }
        Ok(())
    }
}

/// The folder above `configs`.
pub fn assets_folder<'p>(root: &'p Path, cards: &'p Path) -> &'p Path {
    cards.ancestors().nth(2).filter(|folder| folder.starts_with(root)).unwrap_or(root)
}

fn hash_of_assets(root: &Path, cards: &Path) -> u64 {
    hash_of_stamps(files_below(assets_folder(root, cards)).filter(|path| path != cards))
}

#[cfg(unix)]
fn link(real: &Path, stand_in: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(real, stand_in)
}

/// Windows lets only administrators make symbolic links, so folders outside the assets are left out.
#[cfg(windows)]
fn link(real: &Path, stand_in: &Path) -> io::Result<()> {
    if real.is_dir() { Ok(()) } else { fs::hard_link(real, stand_in).or_else(|_| fs::copy(real, stand_in).map(drop)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_cards_differ_and_the_real_files_outlive_it() {
        let game = tempfile::tempdir().unwrap();
        let [cards, picture, build] = ["core/assets/configs/cards.json", "core/assets/images/a.png", "build.gradle"]
            .map(|name| {
                let path = crate::files::join(game.path(), name);
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(&path, "real").unwrap();
                path
            });
        let mirror = Mirror::new(game.path(), &cards).unwrap();
        mirror.set_cards("trial").unwrap();
        let read = |path: &Path| fs::read_to_string(path).unwrap();
        assert_eq!([&cards, &picture, &build].map(|path| read(&mirror.path_of(path))), ["trial", "real", "real"]);

        fs::write(&cards, "saved again").unwrap();
        assert!(mirror.is_current());
        fs::write(picture.with_file_name("b.png"), "").unwrap();
        assert!(!mirror.is_current());
        drop(mirror);
        assert_eq!([&cards, &picture, &build].map(|path| read(path)), ["saved again", "real", "real"]);
    }
}
