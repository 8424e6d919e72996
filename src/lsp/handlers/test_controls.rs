//! The code lenses and actions by which the author runs the game's tests.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use tower_lsp::lsp_types::{CodeActionKind, CodeLens, Diagnostic};

use super::run_tests::testable_path;
use crate::lsp::convert::commands::{ACCEPT_RESULTS, RUN_TESTS, command_on, source_action};
use crate::lsp::convert::diagnostics::diagnostic;
use crate::lsp::test_runs::Stage;
use crate::lsp::view::View;
use crate::rules::Cards;
use crate::syntax::Span;

const ACCEPT_TITLE: &str = "Accept the new results";

/// "Accept the new results", if the cursor is on a failure that this may mend.
pub fn accept_action(view: View<'_>, span: Span) -> Option<Value> {
    let failures = view.tests.results()?.acceptable_findings().filter(|located| located.span().meets(span));
    let diagnostics: Vec<Diagnostic> = failures.map(|located| diagnostic(view.file, located)).collect();
    (!diagnostics.is_empty()).then(|| {
        json!({
            "title": ACCEPT_TITLE,
            "kind": CodeActionKind::QUICKFIX,
            "diagnostics": diagnostics,
            "command": command_on(ACCEPT_TITLE, ACCEPT_RESULTS, view.file.uri),
            "data": { "id": "accept-results", "safe": false },
        })
    })
}

/// For editors that show no code lenses.
pub fn run_action(view: View<'_>) -> Option<Value> {
    testable_path(view).ok()?;
    Some(source_action("run-tests", command_on("Run the game's tests", RUN_TESTS, view.file.uri)))
}

/// One on each card that differs from `HEAD`. The `cards` key has it if there is no such card, or none is at fault.
pub fn test_lenses(view: View<'_>) -> Vec<CodeLens> {
    let (document, results) = (view.document, view.tests.results());
    let blamed = results.into_iter().flat_map(|results| results.blamed_cards());
    let changed = document.pieces().filter(|&piece| view.last_commit.has_cards() && document.is_changed(piece));
    let changed = changed.filter_map(|piece| document.id_of(piece)).map(Some);
    let mut cards: BTreeSet<Option<&str>> = changed.chain(blamed).collect();
    if cards.is_empty() {
        cards.insert(None);
    }
    let mut lenses = Vec::new();
    for card in cards {
        let title = match &view.tests.stage {
            Stage::Running(running) if !running.is_outdated => "Running…".into(),
            Stage::NotRun | Stage::Running(_) => "Tests not run".into(),
            Stage::CouldNotRun => "Tests could not run".into(),
            Stage::Ran(results) => results.verdict(card),
        };
        let can_accept = results.is_some_and(|results| results.can_be_accepted(card));
        let accept = can_accept.then(|| command_on(ACCEPT_TITLE, ACCEPT_RESULTS, view.file.uri));
        let range = view.positions().range(place_of(view, card));
        let commands = [command_on(&title, RUN_TESTS, view.file.uri)].into_iter().chain(accept);
        lenses.extend(commands.map(|command| CodeLens { range, command: Some(command), data: None }));
    }
    lenses
}

/// The card's id, or the `cards` key for a card that is gone.
fn place_of(view: View<'_>, card: Option<&str>) -> Span {
    let document = view.document;
    card.and_then(|id| document.id_spans(id).first().copied()).unwrap_or_else(|| document.list_key())
}
