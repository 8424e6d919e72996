//! `cards-lsp test`.

use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, bail};
use ropey::Rope;

use super::files::{display_relative, replacement_for, write};
use super::input_file::{Access, InputFile, log_writes};
use super::output::{Format, Output};
use super::selection::FileArgument;
use super::terminal::{note, status, with_progress};
use crate::cards::model::counted;
use crate::cards::syntax::{SourceFile, Span};
use crate::ide::WorkingCopy;
use crate::system::files::Replacement;
use crate::system::git::HEAD;
use crate::workflow::test_runner::{
    AcceptedResults, DEFAULT_TIME_LIMIT, NewValue, NewValueKind, RunControl, RunGoal, TestOptions, TestReport,
    TestSession, failure_finding,
};
use crate::workflow::update::log_of_results;

#[derive(clap::Args)]
pub struct TestArguments {
    #[command(flatten)]
    file: FileArgument,
    /// Blame failures first on the changes since the last commit that this revision and HEAD have in common
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// Run all the module's tests, not only those that use the cards or something else that has changed
    #[arg(long)]
    all: bool,
    /// Write the new results over the values that the tests expect, where a card's change explains them
    #[arg(long)]
    update: bool,
    /// With --update, also write the results that the game gives only since its own Java has changed
    #[arg(long, requires = "update")]
    with_code_changes: bool,
    /// With --update, also delete the test methods that are about a removed card alone
    #[arg(long, requires = "update")]
    delete_tests: bool,
    /// How to print failures
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
    /// How long one test may take
    #[arg(long, value_name = "SECONDS", default_value_t = DEFAULT_TIME_LIMIT.as_secs(), value_parser = clap::value_parser!(u64).range(1..))]
    time_limit: u64,
}

pub fn run(arguments: &TestArguments) -> Result<ExitCode> {
    let file = arguments.file.open(Access::Read)?;
    let mut session = TestSession::new(path_of_the_games_cards(&file)?)?;
    let (since, time_limit) = (arguments.since.clone(), Duration::from_secs(arguments.time_limit));
    let (options, control) =
        (TestOptions { since, all: arguments.all, time_limit, expects_more: false }, RunControl::default());
    let mut run_for = |goal: RunGoal| with_progress(&control.progress, || session.run(goal, &options, &control));

    let mut goal = if arguments.update { RunGoal::NewResults } else { RunGoal::Verdict };
    let mut run = run_for(goal)?;
    while goal == RunGoal::NewResults && (run.report.failed > 0 || !run.accepted.is_empty()) {
        // The log needs the tests as they are before this round's values.
        let before = file.with_text(run.cards.clone());
        if !update(&mut run.accepted, arguments)? {
            break;
        }
        log_results(&before, &run.accepted);
        // The final result comes from Gradle's own build of what was written.
        goal = run.accepted.next_goal();
        run = run_for(goal)?;
    }

    let (mut output, rope) = (Output::new(arguments.format), Rope::from_str(&run.cards));
    for failure in &run.report.failures {
        if let Some(finding) = failure_finding(failure, &run.cards, &file.facts) {
            output.add_test_failure(&file.name(), &rope, &finding.into(), &failure.test);
        }
    }
    output.print_with_summary(anstream::stdout().lock(), &summary(&run.report, arguments.update))?;
    Ok(status(run.report.failed > 0))
}

fn summary(report: &TestReport, has_updated: bool) -> String {
    let mut text = format!("{}.", report.summary());
    if report.not_run > 0 {
        text += &format!(" {} did not need to run.", counted(report.not_run, "other"));
    }
    if !has_updated && report.failures.iter().any(|failure| failure.can_be_accepted) {
        text += " If the changes are meant, `cards-lsp test --update` accepts the new results.";
    }
    text + "\n"
}

/// The tests load only the game's own file, so they say nothing about any other.
fn path_of_the_games_cards(file: &InputFile) -> Result<&std::path::Path> {
    if file.is_stdin() || file.facts.is_draft {
        bail!("the game's tests do not load {}; name the game's own cards.json", file.name());
    }
    file.path_in_git()
}

/// Returns whether a file has changed.
fn update(accepted: &mut AcceptedResults, arguments: &TestArguments) -> Result<bool> {
    let is_confirmed =
        |value: &NewValue| if value.deletes_a_test() { arguments.delete_tests } else { arguments.with_code_changes };
    accepted.retain_chosen(
        |_, value| value.reason_to_confirm().is_none() || is_confirmed(value),
        |value| {
            let (measured, change, doubt) =
                (&value.measured, value.old_and_new(), value.reason_to_confirm().unwrap_or_default());
            let change = if value.deletes_a_test() { format!("could be {change}") } else { change };
            format!("`{measured}` {change}, but {doubt}. If that is meant, add `{}`", value.confirming_flag())
        },
    );
    let files: Vec<Replacement> =
        accepted.new_texts().iter().map(|(file, text)| replacement_for(file, text)).collect::<Result<_>>()?;
    write(&files, &[])?;

    for value in &accepted.values {
        let (place, change) = (place(&value.file, value.span), value.old_and_new());
        note(&match value.kind {
            NewValueKind::Case { .. } => format!("{place}: {} -> {change}", value.measured),
            _ => format!("{place}: {change} (`{}`, for {})", value.measured, value.cards),
        });
        value.remark().iter().for_each(|remark| note(&format!("{remark}.")));
    }
    for left in &accepted.left_alone {
        let place = left.place.as_ref().map(|(file, span)| format!("{}: ", place(file, *span))).unwrap_or_default();
        note(&format!("{place}left alone. {}.", left.reason));
    }
    note(&format!("Updated {} in {}", accepted.count(), counted(files.len(), "file")));
    Ok(!files.is_empty())
}

/// Without a commit, no update can run, so the log is not needed.
fn log_results(file: &InputFile, accepted: &AcceptedResults) {
    if let Ok(repository) = file.repository()
        && let Ok(baseline) = file.baseline(&repository, HEAD)
    {
        let mut log = file.write_log(&repository);
        let entries = log_of_results(&WorkingCopy::new(file.document(), Some(&baseline), &log), &accepted.values);
        log_writes(&mut log, &[entries]);
    }
}

fn place(file: &SourceFile, span: Span) -> String {
    format!("{}:{}", display_relative(&file.path), file.line_of(span.start))
}
