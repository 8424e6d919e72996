//! Running the game's tests from the editor, and accepting their new results.
//!
//! A run executes the repository's code. So the first one is always the author's own command, and saves start runs
//! only after that.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, bail};
use tower_lsp::lsp_types::{MessageType, Url};

use super::apply_edit::apply_edit;
use crate::edit::FileEdit;
use crate::files::{SourceFile, file_name};
use crate::game_tests::{Accepted, DEFAULT_TIME_LIMIT, TestOptions, TestSession, Wrapper};
use crate::ide::TestResults;
use crate::lsp::backend::Backend;
use crate::lsp::convert::uri::DocumentKey;
use crate::lsp::convert::workspace_edit::prepare_file_edits;
use crate::lsp::related_files::Fingerprint;
use crate::lsp::test_runs::{RunningTask, Stage};
use crate::lsp::view::View;
use crate::process::Cancellation;
use crate::syntax::edits_between;

const OPTIONS: TestOptions = TestOptions { since: None, all: false, time_limit: DEFAULT_TIME_LIMIT };
/// How many updates a message lists.
const MAX_LISTED: usize = 8;

/// The path of the cards, or else why their tests cannot be run.
pub fn testable_path(view: View<'_>) -> Result<PathBuf> {
    if !view.support().allows_git {
        bail!("tests are not run in a folder that is not trusted");
    } else if view.document.facts().is_draft {
        bail!("the game's tests do not load this file");
    }
    let path = view.path_in_git()?;
    Wrapper::find(&path).map(|_| path)
}

/// The author's command. It ends at once, and the results come as diagnostics and code lenses.
pub async fn run_command(backend: &Backend, uri: Option<Url>) {
    backend.wait_for_index().await;
    if let Err(error) = cards_meant(backend, uri).and_then(|uri| run(backend, &uri)) {
        backend.show_message(MessageType::WARNING, &format!("Cannot run the tests: {error:#}"));
    }
}

pub async fn accept_command(backend: &Backend, uri: Option<Url>) {
    backend.wait_for_index().await;
    if let Err(error) = cards_meant(backend, uri).and_then(|uri| accept(backend, &uri)) {
        backend.show_message(MessageType::WARNING, &format!("Cannot accept the new results: {error:#}"));
    }
}

/// Runs the tests again for the cards that this file belongs to, if the author has run them before.
pub fn run_after_save(backend: &Backend, saved: &Url) {
    let is_due = |view: &View<'_>| {
        let is_ours = DocumentKey::of(saved).path().is_some_and(|path| view.is_or_depends_on(path));
        view.support().runs_tests_on_save && view.tests.session.is_some() && is_ours
    };
    let due: Vec<Url> = backend.state().views().filter(is_due).map(|view| view.file.uri.clone()).collect();
    for uri in due {
        backend.process_changes();
        run_if_saved(backend, &uri);
    }
}

/// While another file has unsaved changes, nothing runs and nothing is said. That file's save will start the run.
fn run_if_saved(backend: &Backend, uri: &Url) {
    if let Err(error) = run(backend, uri) {
        tracing::info!("the tests were not run: {error:#}");
    }
}

/// Helix and other editors' command lists give no file.
pub fn cards_meant(backend: &Backend, uri: Option<Url>) -> Result<Url> {
    let state = backend.state();
    let first_open =
        || state.views().min_by_key(|view| testable_path(*view).is_err()).map(|view| view.file.uri.clone());
    uri.or_else(first_open).context("no cards file is open")
}

fn run(backend: &Backend, uri: &Url) -> Result<()> {
    let work = |session: &mut TestSession, cancellation: &Cancellation| session.run(&OPTIONS, cancellation);
    start(backend, uri, "Running the game's tests", work, |backend, uri, (report, text)| {
        let mut state = backend.state();
        let is_same_text =
            |view: &View<'_>| Fingerprint::of(&text) == Fingerprint::of(&view.document.text().to_string());
        if let Some(results) = state.view(uri).filter(is_same_text).map(|view| TestResults::new(report, view.document))
        {
            state.change_tests(uri, |tests| tests.stage = Stage::Ran(results));
        }
    })
}

fn accept(backend: &Backend, uri: &Url) -> Result<()> {
    if !backend.state().editor.support.applies_edits {
        bail!("this editor takes no edits from a command; use `cards-lsp test --update`");
    }
    let work = |session: &mut TestSession, cancellation: &Cancellation| session.accept(&OPTIONS, cancellation);
    start(backend, uri, "Accepting the new results", work, |backend, uri, accepted| {
        tokio::spawn(write_results(backend.clone(), uri.clone(), accepted));
    })
}

/// Starts a job in place of the one before. `finish` gets its result, unless a file has changed meanwhile.
fn start<T: Send + 'static>(
    backend: &Backend,
    uri: &Url,
    title: &'static str,
    work: fn(&mut TestSession, &Cancellation) -> Result<T>,
    finish: fn(&Backend, &Url, T),
) -> Result<()> {
    let session = session_for(backend.state().view(uri).context("the cards file is not open")?)?;
    let (own_backend, own_uri, own_session) = (backend.clone(), uri.clone(), Arc::clone(&session));
    let task = tokio::spawn(async move {
        let (backend, uri) = (own_backend, own_uri);
        let job = backend.run_job(title, move |cancellation| {
            work(&mut own_session.lock().unwrap_or_else(PoisonError::into_inner), cancellation)
        });
        let result = job.await;
        backend.process_changes();
        let is_current = backend.state().view(&uri).is_some_and(|view| view.tests.is_running_on_the_present_text());
        backend.change_tests(&uri, |tests| tests.stage = Stage::NotRun);
        match result {
            Ok(Ok(result)) if is_current => finish(&backend, &uri, result),
            Ok(Err(error)) if is_current => {
                backend.change_tests(&uri, |tests| tests.stage = Stage::CouldNotRun);
                backend.show_message(MessageType::ERROR, &format!("{title} failed: {error:#}"));
            }
            // The author has cancelled it, or has gone on typing.
            _ => {}
        }
    });
    let running = Stage::Running(RunningTask { task: task.abort_handle(), is_outdated: false });
    backend.change_tests(uri, |tests| (tests.session, tests.stage) = (Some(session), running));
    Ok(())
}

/// Fails unless the tests would see the very text that the author sees.
fn session_for(view: View<'_>) -> Result<Arc<Mutex<TestSession>>> {
    let (path, files) = (testable_path(view)?, &view.file.editor.files);
    let cards_are_unsaved = !files.is_on_disk(&path, &Fingerprint::of(&view.document.text().to_string()));
    let unsaved = files.unsaved_paths().find(|other| view.is_or_depends_on(other));
    if let Some(unsaved) = cards_are_unsaved.then_some(path.as_path()).or(unsaved) {
        bail!("they run on the saved files, so save {} first", file_name(unsaved));
    }
    match &view.tests.session {
        Some(session) => Ok(Arc::clone(session)),
        None => Ok(Arc::new(Mutex::new(TestSession::new(&path)?))),
    }
}

async fn write_results(backend: Backend, uri: Url, accepted: Accepted) {
    let prepare = |view: View<'_>| {
        let edits = accepted.new_texts().into_iter().map(|(file, text)| edit_to(view, &file, &text));
        prepare_file_edits("Accept the new results", view.file, &edits.collect::<Result<Vec<FileEdit>, String>>()?)
    };
    let prepared = backend.state().view(&uri).map_or(Ok(None), prepare);
    match prepared {
        Ok(Some(prepared)) => {
            if apply_edit(&backend, prepared).await.is_ok_and(|outcome| outcome.is_whole) {
                backend.show_message(MessageType::INFO, &list_of_updates(&accepted));
            }
        }
        Ok(None) if accepted.left_alone.is_empty() => {
            backend.show_message(MessageType::INFO, "No test needs an update")
        }
        Ok(None) => {}
        Err(reason) => backend.show_message(MessageType::WARNING, &format!("No test was updated. {reason}")),
    }
    for left in accepted.left_alone.iter().take(MAX_LISTED) {
        let place = left.place.as_ref().map(|(file, span)| format!(" {}:{}", file.name(), file.line_of(span.start)));
        backend
            .show_message(MessageType::WARNING, &format!("Left{} alone. {}", place.unwrap_or_default(), left.reason));
    }
    // An editor that has saved the tests may have started the next run already.
    backend.process_changes();
    if backend.state().view(&uri).is_some_and(|view| !view.tests.is_running_on_the_present_text()) {
        run_if_saved(&backend, &uri);
    }
}

/// Gradle gives paths with their links followed, and the editor may know the file by another.
fn edit_to(view: View<'_>, tested: &SourceFile, text: &str) -> Result<FileEdit, String> {
    let is_same_file = |path: &&Path| {
        path.file_name() == tested.path.file_name() && dunce::canonicalize(path).is_ok_and(|path| path == tested.path)
    };
    let mut known_paths = view.document.facts().sources.files().map(|file| file.source.path.as_path());
    let path = known_paths.find(is_same_file).unwrap_or(&tested.path);
    match view.file.editor.files.store.text(path) {
        Ok(now) if Fingerprint::of(&now.text) == Fingerprint::of(&tested.text) => {
            Ok(FileEdit::of(&now, edits_between(&now.text, text)))
        }
        _ => Err(format!("{} has changed since the tests ran", tested.name())),
    }
}

fn list_of_updates(accepted: &Accepted) -> String {
    let listed = accepted.updates.iter().take(MAX_LISTED).map(|update| {
        format!("{} → {} ({}:{})", update.old(), update.new, update.file.name(), update.file.line_of(update.span.start))
    });
    let rest = accepted.updates.len().saturating_sub(MAX_LISTED);
    let lines: Vec<String> = listed.chain((rest > 0).then(|| format!("and {rest} more"))).collect();
    format!("Updated the tests: {}", lines.join(", "))
}
