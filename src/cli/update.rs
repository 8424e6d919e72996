//! `cards-lsp update`.

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;

use super::files::{from_working_folder, name_of};
use super::input_file::{Access, InputFile, Saving};
use super::selection::OneFile;
use super::terminal::{note, status};
use crate::changes::{Past, Record, Watcher};
use crate::document::Document;
use crate::edit::EditIntent;
use crate::git::{HEAD, Repository};
use crate::ide::{Abilities, Updates, update_changed_cards};
use crate::model::counted;
use crate::process::Cancellation;

#[derive(clap::Args)]
pub struct UpdateArguments {
    #[command(flatten)]
    file: OneFile,
    /// Compare with the last commit that this revision and HEAD have in common
    #[arg(long, value_name = "REV", default_value = HEAD)]
    since: String,
    /// Print the changes without making them
    #[arg(long)]
    diff: bool,
}

pub fn run(arguments: &UpdateArguments) -> Result<ExitCode> {
    let file = arguments.file.open(if arguments.diff { Access::Read } else { Access::Write })?;
    file.ensure_parses()?;
    file.ensure_narrow()?;
    let path = file.path_in_git()?;
    let past = Past::read(&Repository::of(path, &Cancellation::default())?, path, &arguments.since)?;
    let record = past.record.clone();
    let mut document = Document::new(&file.text, Arc::clone(&file.facts));
    document.resume(past, Watcher::Terminal);

    let terminal = Abilities { moves_files: true, confirms: false };
    let Updates { change, done, skipped } = update_changed_cards(&document, terminal);
    let mut drafted = file.draft(&change, Saving::AsItWas)?;
    let doubts = drafted.doubts.take();
    let errors = if arguments.diff {
        drafted.show()?;
        file.count_errors_after(drafted)
    } else if change.is_empty() {
        remember(document, &file, &record);
        file.count_errors()
    } else {
        let text = file.apply(drafted)?.announced().text;
        make_placeholders(&change.intents, &file);
        let updated = file.with_text(text);
        remember(document, &updated, &record);
        updated.count_errors()
    };

    done.iter().chain(&skipped).for_each(|sentence| note(sentence));
    note_the_rest(change.intents.iter().chain(&doubts));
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

/// Shows the history the file as this run leaves it, and writes that down for the next.
fn remember(mut document: Document, file: &InputFile, record: &Record) {
    let span = document.change_to(&file.text);
    document.note_changes(span, Watcher::Terminal);
    document.set_facts(Arc::clone(&file.facts));
    document.history_mut().trails_mut().for_each(|trail| trail.settle(&file.facts));
    if let Err(error) = record.save(document.history()) {
        note(&format!(
            "warning: cannot keep what has changed in git's folder: {error}. Commit before you change these cards again."
        ));
    }
}

fn make_placeholders(intents: &[EditIntent], file: &InputFile) {
    for intent in intents {
        if let EditIntent::Placeholder(picture) = intent {
            note(&match file.facts.make_placeholder(picture) {
                Ok(()) => format!("Made a placeholder picture at {picture}."),
                Err(reason) => format!("warning: {reason}"),
            });
        }
    }
}

/// What a rename does besides its edits.
fn note_the_rest<'i>(intents: impl Iterator<Item = &'i EditIntent>) {
    for intent in intents {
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
