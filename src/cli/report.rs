//! `cards-lsp report`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::{files, print};
use crate::ide::report;

#[derive(clap::Args)]
pub struct Arguments {
    /// The file, a folder to search for cards.json, or - for standard input
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Only this card; may be repeated
    #[arg(long = "card", value_name = "ID")]
    cards: Vec<String>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let file = files::open_one(&arguments.path)?;
    file.ensure_readable()?;
    let named = file.cards_named(&arguments.cards)?;
    let cards = file.document.pieces().filter(|piece| named.is_empty() || named.contains(piece));
    print(&report(&file.document, cards))?;
    Ok(ExitCode::SUCCESS)
}
