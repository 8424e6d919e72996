//! `cards-lsp report`.

use std::process::ExitCode;

use anyhow::Result;

use super::input_file::Access;
use super::selection::CardSelection;
use super::terminal::print;
use crate::workflow::review::report;

pub fn run(selection: &CardSelection) -> Result<ExitCode> {
    let file = selection.open(Access::Read)?;
    let named = file.cards_named(&selection.cards)?;
    let cards = file.document().pieces().filter(|piece| named.is_empty() || named.contains(piece));
    print(&report(file.document(), cards))?;
    Ok(ExitCode::SUCCESS)
}
