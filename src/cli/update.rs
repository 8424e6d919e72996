//! `cards-lsp update`.

use std::fs;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use ropey::Rope;

use super::cards_file::{Access, CardsFile, Saving};
use super::files::{from_working_folder, name_of};
use super::selection::OneFile;
use super::terminal::{note, status};
use crate::document::{Baseline, Document};
use crate::edit::{Change, EditIntent};
use crate::files::read_file;
use crate::git::{HEAD, Repository};
use crate::ide::{Abilities, Updates, update_changed_cards};
use crate::model::counted;
use crate::process::Cancellation;

/// In git's own folder: the cards as this command last left them. After a second round of changes, a number's effect
/// and its text both differ from the commit, and only this tells which of them has moved.
const LAST_UPDATE: &str = "cards-lsp-updated.json";

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    file: OneFile,
    /// Compare with the last commit that this revision and HEAD have in common
    #[arg(long, value_name = "REV", default_value = HEAD)]
    since: String,
    /// Print the changes without making them
    #[arg(long)]
    diff: bool,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let file = arguments.file.open(if arguments.diff { Access::Read } else { Access::Write })?;
    file.ensure_parses()?;
    file.ensure_narrow()?;
    let path = file.path_in_git()?;
    let repository = Repository::of(path, &Cancellation::default())?;
    let baseline_of = |text: &str| Baseline::new(Rope::from_str(text));
    let mut document = Document::new(&file.text, Arc::clone(&file.facts));
    document.set_baseline(Arc::new(baseline_of(&repository.at_merge_base(path, &arguments.since)?.text)));
    let record = repository.git_path(LAST_UPDATE)?;
    let last_update = read_file(&record).ok().map(|last| baseline_of(&last.text));

    let terminal = Abilities { moves_files: true, confirms: false };
    let Updates { change, done, skipped } = update_changed_cards(&document, terminal, last_update.as_ref());
    let errors = match arguments.diff {
        true => {
            file.show(&change, Saving::AsItWas)?;
            file.count_errors_after(&change)?
        }
        false if change.is_empty() => file.count_errors(),
        false => {
            let text = file.apply(&change, Saving::AsItWas)?.announced().text;
            // Without the record, a later run only has to leave more cards alone.
            let _ = fs::write(&record, &text);
            file.with_text(text).count_errors()
        }
    };

    done.iter().chain(&skipped).for_each(|sentence| note(sentence));
    note_the_rest(&file, &change);
    let (name, count) = (file.name(), counted(errors, "error"));
    note(&match (arguments.diff, errors) {
        (true, 0) => "Nothing was written.".into(),
        (true, _) => format!("Nothing was written. The update would leave {count}."),
        (false, 0) if change.is_empty() && skipped.is_empty() => format!("No changed card in {name} needs an update."),
        (false, 0) => "No error remains. For results of combat, run `cards-lsp test --update`.".into(),
        (false, _) => format!("Still {count}; run `cards-lsp check` to see where."),
    });
    Ok(status(errors > 0))
}

/// What a rename does besides its edits.
fn note_the_rest(file: &CardsFile, change: &Change) {
    let doubts = EditIntent::warn_of_doubts(&change.edits_in_other_files(&file.facts));
    for intent in change.intents.iter().chain(&doubts) {
        match intent {
            EditIntent::Move { from, to } => {
                let [from, to] = [from, to].map(|path| name_of(&from_working_folder(path)));
                note(&format!("The picture moves from {from} to {to}."));
            }
            EditIntent::Warn(message) => note(&format!("warning: {message}")),
            _ => {}
        }
    }
}
