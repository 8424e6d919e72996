//! Running the game's tests from the editor.
//!
//! A run executes the repository's code. So the first one is always the author's own command, and saves start runs
//! only after that.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, bail};
use tower_lsp::lsp_types::{MessageType, Url};

use super::accept_results::offer_results;
use crate::files::file_name;
use crate::game_tests::{Control, DEFAULT_TIME_LIMIT, RunGoal, TestOptions, TestRun, TestSession, Wrapper};
use crate::ide::TestResults;
use crate::lsp::backend::Backend;
use crate::lsp::convert::uri::DocumentKey;
use crate::lsp::related_files::Fingerprint;
use crate::lsp::test_runs::{RunningTask, Stage};
use crate::lsp::view::View;
use crate::process::Progress;

const OPTIONS: TestOptions =
    TestOptions { since: None, all: false, time_limit: DEFAULT_TIME_LIMIT, expects_more: true };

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
    if let Err(error) = cards_meant(backend, uri).and_then(|uri| start(backend, &uri, RunGoal::Verdict)) {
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
pub fn run_if_saved(backend: &Backend, uri: &Url) {
    if let Err(error) = start(backend, uri, RunGoal::Verdict) {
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

fn accept(backend: &Backend, uri: &Url) -> Result<()> {
    if !backend.state().editor.support.applies_edits {
        bail!("this editor takes no edits from a command; use `cards-lsp test --update`");
    }
    start(backend, uri, RunGoal::NewResults)
}

/// Starts a job in place of the one before.
fn start(backend: &Backend, uri: &Url, goal: RunGoal) -> Result<()> {
    let session = session_for(backend.state().view(uri).context("the cards file is not open")?)?;
    let task = tokio::spawn(run(backend.clone(), uri.clone(), Arc::clone(&session), goal));
    let running = Stage::Running(RunningTask { task: task.abort_handle(), is_outdated: false });
    backend.change_tests(uri, |tests| (tests.session, tests.stage) = (Some(session), running));
    Ok(())
}

async fn run(backend: Backend, uri: Url, session: Arc<Mutex<TestSession>>, goal: RunGoal) {
    let title = match goal {
        RunGoal::Verdict => "Running the game's tests",
        RunGoal::NewResults => "Accepting the new results",
    };
    let progress = Progress::default();
    let job = backend.run_job_in_steps(title, progress.clone(), move |cancellation| {
        let control = Control { cancellation: cancellation.clone(), progress };
        session.lock().unwrap_or_else(PoisonError::into_inner).run(goal, &OPTIONS, &control)
    });
    let result = job.await;
    backend.process_changes();
    let is_current = backend.state().view(&uri).is_some_and(|view| view.tests.is_running_on_the_present_text());
    backend.change_tests(&uri, |tests| tests.stage = Stage::NotRun);
    match result {
        Ok(Ok(run)) if is_current => finish(&backend, &uri, run, goal),
        Ok(Err(error)) if is_current => {
            backend.change_tests(&uri, |tests| tests.stage = Stage::CouldNotRun);
            backend.show_message(MessageType::ERROR, &format!("{title} failed: {error:#}"));
        }
        // The author has cancelled it, or has gone on typing.
        _ => {}
    }
}

fn finish(backend: &Backend, uri: &Url, TestRun { report, cards, accepted }: TestRun, goal: RunGoal) {
    let mut state = backend.state();
    let is_same_text = |view: &View<'_>| Fingerprint::of(&cards) == Fingerprint::of(&view.document.text().to_string());
    let Some(results) = state.view(uri).filter(is_same_text).map(|view| TestResults::new(report, view.document)) else {
        return;
    };
    state.change_tests(uri, |tests| tests.stage = Stage::Ran(results));
    if goal == RunGoal::NewResults {
        tokio::spawn(offer_results(backend.clone(), uri.clone(), accepted));
    }
}

/// Fails unless the tests would see the very text that the author sees.
fn session_for(view: View<'_>) -> Result<Arc<Mutex<TestSession>>> {
    let (path, files) = (testable_path(view)?, &view.file.editor.files);
    let cards_are_unsaved = !files.is_on_disk(&path, &Fingerprint::of(&view.document.text().to_string()));
    if let Some(unsaved) = cards_are_unsaved.then_some(path.as_path()).or_else(|| view.unsaved_file()) {
        bail!("they run on the saved files, so save {} first", file_name(unsaved));
    }
    match &view.tests.session {
        Some(session) => Ok(Arc::clone(session)),
        None => Ok(Arc::new(Mutex::new(TestSession::new(&path)?))),
    }
}
