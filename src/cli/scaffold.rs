//! `cards-lsp scaffold`.

use std::process::ExitCode;

use anyhow::Result;

use super::input_file::{Access, InputFile, SaveEncoding, log_writes};
use super::selection::CardSelection;
use super::terminal::{note, status};
use crate::cards::change::Change;
use crate::cards::document::PieceId;
use crate::cards::model::counted;
use crate::cards::syntax::excerpt;
use crate::ide::{ScaffoldError, default_scaffold};

#[derive(clap::Args)]
pub struct ScaffoldArguments {
    #[command(flatten)]
    selection: CardSelection,
    /// Print the changes without making them
    #[arg(long)]
    diff: bool,
}

pub fn run(arguments: &ScaffoldArguments) -> Result<ExitCode> {
    let file = arguments.selection.open(if arguments.diff { Access::Read } else { Access::Write })?;
    file.ensure_not_utf16()?;
    let cards = choose(&file, &arguments.selection.cards)?;
    let mut change = Change::default();
    let mut failed = false;
    for &card in &cards {
        let name = file.document().id_of(card).map_or("a card without an id".into(), excerpt);
        match default_scaffold(file.document(), card) {
            Ok(scaffold) => {
                if !scaffold.is_sure {
                    note(&format!(
                        "Check the text of {name}: Its upgrade's description may repeat itself or keep an old number"
                    ));
                }
                change.merge(scaffold.fix.change);
            }
            Err(refusal) => {
                failed |= refusal == ScaffoldError::BaseHasErrors || !arguments.selection.cards.is_empty();
                note(&format!("Skipped {name}: {refusal}"));
            }
        }
    }

    if arguments.diff {
        file.prepare_write(&change, SaveEncoding::Unchanged)?.print_diffs()?;
    } else {
        if !change.is_empty() || file.is_stdin() {
            file.apply(file.prepare_write(&change, SaveEncoding::Unchanged)?)?.report();
            if let Ok(repository) = file.repository() {
                log_writes(&mut file.write_log(&repository), &change.intents);
            }
        }
        note(&format!("Added {} to {}", counted(change.edits.len(), "upgrade"), file.name()));
    }
    Ok(status(failed))
}

fn choose(file: &InputFile, ids: &[String]) -> Result<Vec<PieceId>> {
    let mut lacking = file.document().cards_without_upgrade();
    if !ids.is_empty() {
        let named = file.cards_named(ids)?;
        for (id, _) in ids.iter().zip(&named).filter(|(_, card)| !lacking.contains(card)) {
            note(&format!("Skipped {}: The card already has an upgrade", excerpt(id)));
        }
        lacking.retain(|card| named.contains(card));
    }
    Ok(lacking)
}
