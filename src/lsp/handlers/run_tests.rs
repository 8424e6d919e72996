//! Runs the game's tests from the editor.
//!
//! A run executes the repository's code. So the first run is always the author's own command, and only after that does
//! a save start one.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use parking_lot::Mutex;
use tower_lsp::lsp_types::{MessageType, Url};

use super::accept_results::{TestEdit, offer_results};
use crate::cards::syntax::file_name;
use crate::lsp::backend::Backend;
use crate::lsp::convert::uri::DocumentKey;
use crate::lsp::jobs::JobLabel;
use crate::lsp::related_files::Fingerprint;
use crate::lsp::test_runs::{RunningTask, TestStage};
use crate::lsp::view::CardsView;
use crate::system::process::Progress;
use crate::workflow::test_runner::{
    DEFAULT_TIME_LIMIT, RunControl, RunGoal, TestOptions, TestResults, TestRun, TestSession,
};

const OPTIONS: TestOptions =
    TestOptions { since: None, all: false, time_limit: DEFAULT_TIME_LIMIT, expects_more: true };

/// Ten minutes in all.
const MAX_SAVE_POLLS: usize = 1200;
const SAVE_POLL_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Clone, Copy)]
struct TestRequest {
    goal: RunGoal,
    /// We started it ourselves, as the second round of an Accept or in place of an outdated run. It is never restarted,
    /// since a test that writes one of the game's files would outdate every run.
    is_follow_up: bool,
}

/// Returns at once. The results arrive as diagnostics and code lenses.
pub async fn run_command(backend: &Backend, uri: Option<Url>, goal: RunGoal) {
    let uri = backend.cards_for_command(uri).await;
    if let Err(error) = uri.and_then(|uri| start(backend, &uri, TestRequest { goal, is_follow_up: false })) {
        let what = if goal == RunGoal::Verdict { "run the tests" } else { "accept the new results" };
        backend.warn(&format!("Cannot {what}: {error:#}"));
    }
}

/// Runs the tests again for the cards that this file belongs to, if the author has run them before.
pub fn run_after_save(backend: &Backend, saved: &Url) {
    if backend.state().views().all(|view| view.tests.session.is_none()) {
        return;
    }
    // A new file counts as one of the game's only after this call.
    backend.process_changes();
    let is_due = |view: &CardsView| {
        let is_ours = DocumentKey::of(saved).path().is_some_and(|path| view.is_or_depends_on(path));
        let is_wanted = view.support().runs_tests_on_save || view.tests.next_goal == RunGoal::NewResults;
        is_wanted && view.tests.session.is_some() && is_ours && !view.tests.is_accepting()
    };
    let due: Vec<Url> = backend.state().views().filter(is_due).map(|view| view.file.uri.clone()).collect();
    due.iter().for_each(|uri| run_if_saved(backend, uri));
}

/// Runs the tests again after we have sent the editor an edit to them.
pub fn run_after_edit(backend: &Backend, uri: &Url, edit: TestEdit) {
    let goal = if let TestEdit::Applied(goal) = edit { goal } else { RunGoal::Verdict };
    backend.change_tests(uri, |tests| tests.next_goal = goal);
    // An editor that has saved the tests may have started a run already.
    let is_running = backend.state().view(uri).is_some_and(|view| view.tests.is_running_on_current_text());
    if edit != TestEdit::Refused && backend.state().view(uri).is_some_and(|view| view.unsaved_file().is_some()) {
        backend.inform("The editor has changed the tests. Save all files, and they will run again");
        tokio::spawn(run_once_saved(backend.clone(), uri.clone()));
    } else if !is_running || goal == RunGoal::NewResults {
        run_if_saved(backend, uri);
    }
}

/// Does nothing while a file is unsaved or the cards have a syntax error. A later save will start the run.
fn run_if_saved(backend: &Backend, uri: &Url) {
    let goal = backend.state().view(uri).map(|view| view.tests.next_goal).unwrap_or_default();
    if let Err(error) = start(backend, uri, TestRequest { goal, is_follow_up: goal == RunGoal::NewResults }) {
        tracing::info!("the tests were not run: {error:#}");
    }
}

/// Polls the disk, because an editor need not tell us when it saves a file that it has not opened for us.
async fn run_once_saved(backend: Backend, uri: Url) {
    for _ in 0..MAX_SAVE_POLLS {
        tokio::time::sleep(SAVE_POLL_INTERVAL).await;
        backend.state().editor.files.recheck_hidden();
        if backend.state().view(&uri).is_none_or(|view| view.unsaved_file().is_none()) {
            backend.state().files_changed([]);
            backend.process_changes();
            if backend.state().view(&uri).is_some_and(|view| !view.tests.has_begun()) {
                run_if_saved(&backend, &uri);
            }
            return;
        }
    }
}

/// Starts a run, which cancels the previous one.
fn start(backend: &Backend, uri: &Url, request: TestRequest) -> Result<()> {
    if request.goal == RunGoal::NewResults && !backend.support().applies_edits {
        bail!("this editor takes no edits from a command; use `cards-lsp test --update`");
    }
    let session = session_for(backend.state().view(uri).context("the cards file is not open")?)?;
    let task = tokio::spawn(run(backend.clone(), uri.clone(), Arc::clone(&session), request));
    let running = TestStage::Running(RunningTask { task: task.abort_handle(), goal: request.goal, is_outdated: false });
    backend.change_tests(uri, |tests| {
        (tests.session, tests.stage, tests.next_goal) = (Some(session), running, RunGoal::Verdict);
    });
    Ok(())
}

async fn run(backend: Backend, uri: Url, session: Arc<Mutex<TestSession>>, request: TestRequest) {
    let title = match request.goal {
        RunGoal::Verdict => "Running the game's tests",
        RunGoal::NewResults => "Accepting the new results",
    };
    let progress = Progress::default();
    let label = JobLabel { title, has_cancel_button: true, steps: progress.clone() };
    let job = backend.jobs.start(label, backend.progress_client(&backend.state()), move |cancellation| {
        let control = RunControl { cancellation: cancellation.clone(), progress };
        session.lock().run(request.goal, &OPTIONS, &control)
    });
    let result = job.await;
    backend.process_changes();
    let is_current = backend.state().view(&uri).is_some_and(|view| view.tests.is_running_on_current_text());
    backend.change_tests(&uri, |tests| tests.stage = TestStage::NotRun);
    match result {
        Ok(Ok(run)) if is_current => finish(&backend, &uri, run, request),
        Ok(Err(error)) if is_current => {
            backend.change_tests(&uri, |tests| tests.stage = TestStage::CouldNotRun);
            backend.show_message(MessageType::ERROR, &format!("{title} failed: {error:#}"));
        }
        // A file has changed during the run. No save may follow, so the tests run again.
        Ok(_) if !request.is_follow_up && backend.state().editor.support.runs_tests_on_save => {
            let _ = start(&backend, &uri, TestRequest { goal: RunGoal::Verdict, is_follow_up: true });
        }
        // The author has cancelled it.
        _ => {}
    }
}

fn finish(backend: &Backend, uri: &Url, TestRun { report, cards, accepted }: TestRun, request: TestRequest) {
    let mut state = backend.state();
    let is_same_text = |view: &CardsView| Fingerprint::of(&cards) == Fingerprint::of(&view.document.text().to_string());
    let Some(results) = state.view(uri).filter(is_same_text).map(|view| TestResults::new(report, view.document)) else {
        return;
    };
    state.change_tests(uri, |tests| tests.stage = TestStage::Ran(results));
    if request.goal == RunGoal::NewResults {
        let (backend, uri) = (backend.clone(), uri.clone());
        tokio::spawn(async move {
            if let Some(edit) = offer_results(&backend, &uri, accepted, request.is_follow_up).await {
                run_after_edit(&backend, &uri, edit);
            }
        });
    }
}

/// Fails unless the saved files are the ones that the author sees in the editor.
fn session_for(view: CardsView) -> Result<Arc<Mutex<TestSession>>> {
    let (path, files) = (view.testable_path()?, &view.file.editor.files);
    let cards_are_unsaved = !files.is_on_disk(&path, &Fingerprint::of(&view.document.text().to_string()));
    if let Some(unsaved) = cards_are_unsaved.then_some(path.as_path()).or_else(|| view.unsaved_file()) {
        bail!("they run on the saved files, so save {} first", file_name(unsaved));
    } else if view.has_syntax_error() {
        bail!("the cards have a syntax error, so fix that first");
    }
    match &view.tests.session {
        Some(session) => Ok(Arc::clone(session)),
        None => Ok(Arc::new(Mutex::new(TestSession::new(&path)?))),
    }
}
