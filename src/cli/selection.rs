//! The arguments that select one cards file, and cards in it.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use itertools::Itertools;

use super::files::display_path;
use super::input_file::{Access, InputFile};
use super::search::find;
use crate::workflow::review::report;

#[derive(clap::Args)]
pub struct FileArgument {
    /// The file, a folder to search for cards.json, or - for standard input
    #[arg(default_value = ".")]
    path: PathBuf,
}

/// One file, and some or all of its cards.
#[derive(clap::Args)]
pub struct CardSelection {
    #[command(flatten)]
    file: FileArgument,
    /// Only this card; may be repeated
    #[arg(long = "card", value_name = "ID")]
    pub cards: Vec<String>,
}

impl CardSelection {
    /// The table that `cards-lsp report` prints.
    pub fn report(&self) -> Result<String> {
        let file = self.open(Access::Read)?;
        let named = file.cards_named(&self.cards)?;
        let cards = file.document().pieces().filter(|piece| named.is_empty() || named.contains(piece));
        Ok(report(file.document(), cards))
    }

    pub fn open(&self, access: Access) -> Result<InputFile> {
        let file = self.file.open(access)?;
        file.ensure_readable()?;
        Ok(file)
    }
}

impl FileArgument {
    pub fn open(&self, access: Access) -> Result<InputFile> {
        let mut found = find(std::slice::from_ref(&self.path))?;
        if found.len() > 1 {
            found.retain(|found| !InputFile::is_unrelated(&found.path));
        }
        let file = match &found[..] {
            [one] => InputFile::open(one, access)?,
            [] => None,
            several => bail!(
                "found several card files; name one of {}",
                several.iter().map(|one| display_path(&one.path)).join(", ")
            ),
        };
        file.with_context(|| format!("found none of this game's cards below {}", self.path.display()))
    }
}
