//! The code lenses and actions by which the author runs the game's tests.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{CodeActionKind, CodeLens, Diagnostic, Url};

use super::run_tests::testable_path;
use crate::git::{HEAD, Repository};
use crate::gradle::CardChanges;
use crate::lsp::backend::Backend;
use crate::lsp::convert::commands::{ACCEPT_RESULTS, RUN_TESTS, tests_command};
use crate::lsp::convert::diagnostics::diagnostic;
use crate::lsp::jobs::JobLabel;
use crate::lsp::test_runs::Stage;
use crate::lsp::view::View;
use crate::process::Cancellation;
use crate::rules::Cards;
use crate::syntax::Span;

const ACCEPT_TITLE: &str = "Accept the new results";

/// One on each card that differs from `HEAD`. The `cards` key has it if there is no such card, or none is at fault.
pub async fn lenses(backend: &Backend, uri: &Url) -> Result<Vec<CodeLens>> {
    let copy = |view: View<'_>| {
        Some((
            testable_path(view).ok()?,
            view.document.text().to_string(),
            view.file.version,
            view.document.is_broken(),
        ))
    };
    let Some((path, text, version, is_broken)) = backend.state().view(uri).and_then(copy) else {
        return Ok(Vec::new());
    };
    // On this error an editor keeps its lenses, so the lines do not jump while a card is half typed.
    if is_broken {
        return Err(Error::content_modified());
    }
    let changed_ids = move |cancellation: &Cancellation| {
        let old = Repository::of(&path, cancellation).and_then(|git| git.at_merge_base(&path, HEAD)).ok()?;
        Some(CardChanges::between(&old.text, &text)?.changes.into_iter().map(|change| change.id).collect())
    };
    let label = JobLabel { title: "Finding the changed cards", has_cancel_button: false };
    let changed: Vec<String> = backend.jobs.start(label, None, changed_ids).await?.unwrap_or_default();
    backend.ensure_version(uri, version)?;
    Ok(backend.state().view(uri).map(|view| lenses_for(view, &changed)).unwrap_or_default())
}

/// "Accept the new results", if the cursor is on a failure that this may mend.
pub fn accept_action(view: View<'_>, span: Span) -> Option<Value> {
    let failures = view.tests.results()?.acceptable_findings().filter(|located| located.span().meets(span));
    let diagnostics: Vec<Diagnostic> = failures.map(|located| diagnostic(view.file, located)).collect();
    (!diagnostics.is_empty()).then(|| {
        json!({
            "title": ACCEPT_TITLE,
            "kind": CodeActionKind::QUICKFIX,
            "diagnostics": diagnostics,
            "command": tests_command(ACCEPT_TITLE, ACCEPT_RESULTS, view.file.uri),
            "data": { "id": "accept-results", "safe": false },
        })
    })
}

/// For editors that show no code lenses.
pub fn run_action(view: View<'_>) -> Option<Value> {
    testable_path(view).ok()?;
    let title = "Run the game's tests";
    Some(json!({
        "title": title,
        "kind": CodeActionKind::SOURCE,
        "command": tests_command(title, RUN_TESTS, view.file.uri),
        "data": { "id": "run-tests", "safe": false },
    }))
}

fn lenses_for(view: View<'_>, changed: &[String]) -> Vec<CodeLens> {
    let (document, results) = (view.document, view.tests.results());
    let blamed = results.into_iter().flat_map(|results| results.blamed_cards());
    let changed = changed.iter().map(|id| Some(id.as_str())).filter(|id| id.and_then(|id| document.card(id)).is_some());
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
        let accept = can_accept.then(|| tests_command(ACCEPT_TITLE, ACCEPT_RESULTS, view.file.uri));
        let range = view.positions().range(place_of(view, card));
        let commands = [tests_command(&title, RUN_TESTS, view.file.uri)].into_iter().chain(accept);
        lenses.extend(commands.map(|command| CodeLens { range, command: Some(command), data: None }));
    }
    lenses
}

/// The card's id, or the `cards` key for a card that is gone.
fn place_of(view: View<'_>, card: Option<&str>) -> Span {
    let document = view.document;
    let id = card.and_then(|id| document.card(id)).and_then(|piece| {
        Some(document.visit(piece, |context| context.card.as_ref()?.id.span())?.shifted(document.start_of(piece)))
    });
    id.unwrap_or_else(|| document.list_key())
}
