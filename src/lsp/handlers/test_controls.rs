//! The code lenses and actions that run the game's tests and show their failures.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use tower_lsp::lsp_types::{CodeLens, Command, Diagnostic, Url};

use super::accept_results::TITLE as ACCEPT_TITLE;
use super::undo_accept;
use crate::cards::diagnostics::{CardIndex, Fixes};
use crate::cards::rules::MISSING_CASE;
use crate::cards::syntax::{Span, printable};
use crate::ide;
use crate::lsp::backend::Backend;
use crate::lsp::convert::commands::{ServerCommand, command_fix, source_action};
use crate::lsp::convert::diagnostics::diagnostic;
use crate::lsp::note_list::{Note, NoteKind, NoteList};
use crate::lsp::notes::open_location;
use crate::lsp::test_runs::TestStage;
use crate::lsp::view::CardsView;
use crate::workflow::test_runner::TestResults;

/// "Accept the new results", if the cursor is on a failure that it may fix, or on a card with no `case`.
pub fn accept_action(view: CardsView, span: Span) -> Option<Value> {
    let mut lacking = ide::findings_at(view.document, span, Fixes::Skip);
    lacking.retain(|located| located.finding.rule == &MISSING_CASE && view.testable_path().is_ok());
    let failures = view.tests.results().into_iter().flat_map(TestResults::acceptable_findings);
    let findings = failures.filter(|located| located.span().meets(span)).chain(&lacking);
    let diagnostics: Vec<Diagnostic> = findings.map(|located| diagnostic(view.file, located)).collect();
    let accept = ServerCommand::AcceptResults.with(ACCEPT_TITLE, &[view.file.uri]);
    (!diagnostics.is_empty()).then(|| command_fix("accept-results", accept, &diagnostics))
}

/// For editors that show no code lenses.
pub fn run_actions(view: CardsView) -> Vec<Value> {
    let run = ServerCommand::RunTests.with("Run the game's tests", &[view.file.uri]);
    let run = view.testable_path().ok().map(|_| source_action("run-tests", run));
    run.into_iter().chain(undo_command(view).map(|undo| source_action("undo-accept", undo))).collect()
}

fn undo_command(view: CardsView) -> Option<Command> {
    undo_accept::old_texts(view).ok().map(|_| ServerCommand::UndoAccept.with(undo_accept::TITLE, &[view.file.uri]))
}

/// Lenses go on each card that differs from `HEAD` or causes a failure, and otherwise on the `cards` key.
pub fn test_lenses(view: CardsView) -> Vec<CodeLens> {
    let (document, copy, results) = (view.document, view.working_copy(), view.tests.results());
    let blamed = results.into_iter().flat_map(|results| results.blamed_cards());
    let changed = document.pieces().filter(|&piece| view.last_commit.has_cards() && copy.is_changed(piece));
    let changed = changed.filter_map(|piece| document.id_of(piece)).map(Some);
    let mut cards: BTreeSet<Option<&str>> = changed.chain(blamed).collect();
    // Once the cards are committed, the undo is no longer shown.
    let undo = if cards.is_empty() { None } else { undo_command(view) };
    if cards.is_empty() {
        cards.insert(None);
    }
    let mut lenses = Vec::new();
    for card in cards {
        let title = match &view.tests.stage {
            TestStage::Running(running) if !running.is_outdated => "Running…".into(),
            TestStage::NotRun | TestStage::Running(_) => "Tests not run".into(),
            TestStage::CouldNotRun => "Tests could not run".into(),
            TestStage::Ran(results) => results.lens_title(card),
        };
        let can_accept = results.is_some_and(|results| results.can_be_accepted(card));
        let accept = can_accept.then(|| ServerCommand::AcceptResults.with(ACCEPT_TITLE, &[view.file.uri]));
        let first = if results.is_some_and(|results| results.report.failed > 0) {
            ServerCommand::ShowFailures.with(&title, &[json!(view.file.uri), json!(card)])
        } else {
            ServerCommand::RunTests.with(&title, &[view.file.uri])
        };
        let commands = [first].into_iter().chain(accept).chain(undo.clone());
        lenses.extend(commands.map(|command| view.code_lens(place_of(view, card), command)));
    }
    lenses
}

/// Opens a single failure at once, and lists several.
pub fn show_failures(backend: &Backend, uri: Option<Url>, card: Option<&str>) {
    let uri = backend.state().cards_uri(uri).ok();
    let list = uri.as_ref().and_then(|uri| failure_list(backend.state().view(uri)?, card));
    let Some((uri, list)) = uri.zip(list.filter(|list| !list.notes.is_empty())) else {
        return backend.inform("No failure is known; run the tests first");
    };
    let can_open = backend.state().editor.support.shows_documents;
    match &list.notes[..] {
        [Note { place: Some(place), .. }] if can_open => open_location(backend, place.clone()),
        _ => list.show(backend, &uri),
    }
}

fn failure_list(view: CardsView, card: Option<&str>) -> Option<NoteList> {
    let (results, mut notes) = (view.tests.results()?, Vec::new());
    for failure in results.failures_for_lens(card) {
        for assertion in &failure.assertions {
            let place = assertion.place.as_ref().and_then(|(file, span)| view.file.editor.location(file, *span));
            let text = format!("{}, in {}.", assertion.message.trim_end_matches('.'), failure.test);
            notes.push(Note { kind: NoteKind::Open, text, place });
        }
    }
    let whose = card.map(|id| format!("{}: ", printable(id))).unwrap_or_default();
    Some(NoteList { title: whose + &results.lens_title(card), notes, is_about_tests: true })
}

/// The card's id, or the `cards` key for a card that is gone.
fn place_of(view: CardsView, card: Option<&str>) -> Span {
    let document = view.document;
    card.and_then(|id| document.id_spans(id).first().copied()).unwrap_or_else(|| document.list_key())
}
