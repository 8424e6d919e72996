//! `cards-lsp test`.

use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, bail};
use ropey::Rope;

use super::cards_file::{Access, CardsFile};
use super::files::{from_working_folder, name_of, write};
use super::output::{Format, Output};
use super::selection::OneFile;
use super::terminal::{note, status};
use crate::files::{Replacement, SourceFile};
use crate::game_tests::{Accepted, DEFAULT_TIME_LIMIT, TestOptions, TestSession};
use crate::model::counted;
use crate::process::Cancellation;
use crate::rules::test_failure;
use crate::syntax::Span;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    file: OneFile,
    /// Blame failures on the changes since the last commit that this revision and HEAD have in common [default: HEAD]
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// Run all the module's tests, not only those that can reach the cards
    #[arg(long)]
    all: bool,
    /// Write the new results over the values that the tests expect, where a card's change explains them
    #[arg(long)]
    update: bool,
    /// How to print failures
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
    /// How long one test may take
    #[arg(long, value_name = "SECONDS", default_value_t = DEFAULT_TIME_LIMIT.as_secs(), value_parser = clap::value_parser!(u64).range(1..))]
    time_limit: u64,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let file = arguments.file.open(Access::Read)?;
    let (mut session, cancellation) = (TestSession::new(path_of_the_games_cards(&file)?)?, Cancellation::default());
    let (since, time_limit) = (arguments.since.clone(), Duration::from_secs(arguments.time_limit));
    let options = TestOptions { since, all: arguments.all, time_limit };

    let (mut report, mut text) = session.run(&options, &cancellation)?;
    if arguments.update && report.failed > 0 {
        if report.failures.iter().all(|failure| failure.cause.card().is_none()) {
            note("No test was updated, because no card's change explains a failure");
        } else if update(&session.accept(&options, &cancellation)?)? {
            // The last word is Gradle's own build of what was written.
            (report, text) = session.run(&options, &cancellation)?;
        }
    }

    let (mut output, rope) = (Output::new(arguments.format), Rope::from_str(&text));
    for failure in &report.failures {
        if let Some(finding) = test_failure(failure, &text, &file.facts) {
            output.add_test_failure(&file.name(), &rope, &finding.into(), &failure.test);
        }
    }
    let can_update = report.failures.iter().any(|failure| failure.can_be_accepted());
    let advice = if can_update && !arguments.update {
        " If the changes are meant, `cards-lsp test --update` accepts the new results."
    } else {
        ""
    };
    output.print_with_summary(anstream::stdout().lock(), &format!("{}.{advice}\n", report.summary()))?;
    Ok(status(report.failed > 0))
}

/// The tests load the game's own file, so their passing would say nothing of any other.
fn path_of_the_games_cards(file: &CardsFile) -> Result<&std::path::Path> {
    if file.is_stdin() || file.facts.is_draft {
        bail!("the game's tests do not load {}; name the game's own cards.json", file.name());
    }
    file.path_in_git()
}

/// Returns whether a file has changed.
fn update(accepted: &Accepted) -> Result<bool> {
    let mut files = Vec::new();
    for (file, text) in accepted.new_texts() {
        if !file.encoding.is_utf8() {
            bail!("cannot change {}: it is not saved as UTF-8", name_of(&file.path));
        }
        let [old, new] = [&file.text, &text].map(|text| format!("{}{text}", file.encoding.mark()));
        files.push(Replacement { path: from_working_folder(&file.path), old, new });
    }
    write(&files, &[])?;

    for update in &accepted.updates {
        note(&format!("{}: {} → {}", place(&update.file, update.span), update.old(), update.new));
    }
    for left in &accepted.left_alone {
        let place = left.place.as_ref().map(|(file, span)| format!("{}: ", place(file, *span))).unwrap_or_default();
        note(&format!("{place}left alone. {}", left.reason));
    }
    note(&format!("Updated {} in {}", counted(accepted.updates.len(), "value"), counted(files.len(), "file")));
    Ok(!files.is_empty())
}

fn place(file: &SourceFile, span: Span) -> String {
    format!("{}:{}", name_of(&from_working_folder(&file.path)), file.line_of(span.start))
}
