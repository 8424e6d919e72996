//! `cards-lsp scaffold`.

use std::process::ExitCode;

use anyhow::Result;

use super::cards_file::CardsFile;
use super::files::Selection;
use super::{counted, note, status};
use crate::document::PieceId;
use crate::ide::{Refusal, scaffold_cards};
use crate::rules::Fix;
use crate::syntax::{apply_edits, excerpt};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// Print the changes without making them
    #[arg(long)]
    diff: bool,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let mut file = CardsFile::open(&arguments.selection.file()?)?;
    file.ensure_readable()?;
    file.ensure_narrow()?;
    let cards = choose(&file, &arguments.selection.cards)?;
    let mut all = Fix::new("", []);
    let mut failed = false;
    for (&card, result) in cards.iter().zip(scaffold_cards(&file.document, &cards)) {
        match result {
            Ok(fix) => all.absorb(fix),
            Err(refusal) => {
                failed |= refusal == Refusal::BaseHasErrors || !arguments.selection.cards.is_empty();
                note(&format!(
                    "Skipped {}: {}",
                    file.document.id_of(card).map_or("a card without an id".into(), excerpt),
                    refusal.reason()
                ));
            }
        }
    }

    let text = format!("{}{}", file.encoding.mark(), apply_edits(&file.document.text().to_string(), &all.edits).text);
    if arguments.diff {
        file.show(&text, &all.changes)?;
    } else {
        if !all.edits.is_empty() || file.is_stdin() {
            file.replace(&text, &all.changes)?;
        }
        note(&format!("Added {} to {}", counted(all.edits.len(), "upgrade"), file.name()));
    }
    Ok(status(failed))
}

fn choose(file: &CardsFile, ids: &[String]) -> Result<Vec<PieceId>> {
    let mut lacking = file.document.cards_without_upgrade();
    if !ids.is_empty() {
        let named = file.cards_named(ids)?;
        for (id, _) in ids.iter().zip(&named).filter(|(_, card)| !lacking.contains(card)) {
            note(&format!("Skipped {}: The card already has an upgrade", excerpt(id)));
        }
        lacking.retain(|card| named.contains(card));
    }
    Ok(lacking)
}
