//! `cards-lsp update`.

use std::process::ExitCode;

use anyhow::Result;

use super::files::display_relative;
use super::input_file::{Access, InputFile, SaveEncoding, log_writes};
use super::selection::FileArgument;
use super::terminal::{note, status};
use crate::cards::change::EditIntent;
use crate::cards::model::counted;
use crate::checkout::assets::make_placeholder;
use crate::ide::{ClientAbilities, WorkingCopy};
use crate::system::git::HEAD;
use crate::workflow::update::{PreferredSide, Updates, update_changed_cards};

#[derive(clap::Args)]
pub struct UpdateArguments {
    #[command(flatten)]
    file: FileArgument,
    /// Compare with the last commit that this revision and HEAD have in common
    #[arg(long, value_name = "REV", default_value = HEAD)]
    since: String,
    /// Where a changed card's description gives another number than its effect, set the effect
    #[arg(long, conflicts_with = "from_effects")]
    from_text: bool,
    /// Where a changed card's description disagrees with its effects, rewrite it, even if you have edited it
    #[arg(long)]
    from_effects: bool,
    /// Print the changes without making them
    #[arg(long)]
    diff: bool,
}

pub fn run(arguments: &UpdateArguments) -> Result<ExitCode> {
    let file = arguments.file.open(if arguments.diff { Access::Read } else { Access::Write })?;
    file.ensure_parses()?;
    file.ensure_not_utf16()?;
    let repository = file.repository()?;
    let baseline = file.baseline(&repository, &arguments.since)?;
    let mut log = file.write_log(&repository);

    let side = if arguments.from_text {
        Some(PreferredSide::Text)
    } else {
        arguments.from_effects.then_some(PreferredSide::Effects)
    };
    let terminal = ClientAbilities { moves_files: true, confirms: false, is_terminal: true };
    let copy = WorkingCopy::new(file.document(), Some(&baseline), &log);
    let Updates { change, done, skipped } = update_changed_cards(&copy, terminal, side);
    let mut drafted = file.prepare_write(&change, SaveEncoding::Unchanged)?;
    let doubts = drafted.rename_warning.take();
    let mut lacks_a_case = file.has_missing_case();
    let errors = if arguments.diff {
        drafted.print_diffs()?;
        file.count_errors_after(drafted)
    } else if change.is_empty() {
        file.count_errors()
    } else {
        let text = file.apply(drafted)?.report().text;
        log_writes(&mut log, &change.intents);
        make_placeholders(&change.intents, &file);
        let updated = file.with_text(text);
        lacks_a_case = updated.has_missing_case();
        updated.count_errors()
    };

    done.iter().chain(&skipped).for_each(|sentence| note(sentence));
    report_side_effects(change.intents.iter().chain(&doubts));
    let (name, count) = (file.name(), counted(errors, "error"));
    note(&match (arguments.diff, errors) {
        (true, 0) => "Nothing was written.".into(),
        (true, _) => format!("Nothing was written. The update would leave {count}."),
        (false, 0) if lacks_a_case => {
            "A new card still needs its `case`; run `cards-lsp test --update` to write it.".into()
        }
        (false, 0) if change.is_empty() && skipped.is_empty() => format!("No changed card in {name} needs an update."),
        (false, 0) if !skipped.is_empty() => "No error remains, but not everything agrees yet; see above.".into(),
        (false, 0) => "No error remains. For results of combat, run `cards-lsp test --update`.".into(),
        (false, _) => format!("Still {count}; run `cards-lsp check` to see where."),
    });
    Ok(status(errors > 0))
}

fn make_placeholders(intents: &[EditIntent], file: &InputFile) {
    for intent in intents {
        if let EditIntent::Placeholder(picture) = intent {
            note(&match make_placeholder(&file.facts, picture) {
                Ok(()) => format!("Made a placeholder picture at {picture}."),
                Err(reason) => format!("warning: {reason}"),
            });
        }
    }
}

/// Reports what a rename does besides its edits.
fn report_side_effects<'i>(intents: impl Iterator<Item = &'i EditIntent>) {
    for intent in intents {
        match intent {
            EditIntent::Move { from, to } => {
                let [from, to] = [from, to].map(|path| display_relative(path));
                note(&format!("The picture moves from {from} to {to}."));
            }
            EditIntent::Warn(message) => note(&format!("warning: {message}")),
            _ => {}
        }
    }
}
