//! The server's handle, which every handler gets: the state, the client and the background jobs.
//!
//! A request to the client is always spawned as a task of its own. tower-lsp panics if one is dropped before its answer
//! comes, and a handler's future is dropped when the client cancels.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use tokio::sync::Notify;
use tower_lsp::Client;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{MessageActionItem, MessageType, ShowDocumentParams, Url};

use super::cards_file::CardsFile;
use super::convert::uri::DocumentKey;
use super::jobs::{JobLabel, JobResult, JobWork, Jobs};
use super::last_commit::{GitState, LastCommit};
use super::outbox::escape_for_editor;
use super::registration::Registrations;
use super::state::State;
use super::support::ClientSupport;
use super::test_runs::TestRuns;
use crate::cards::change::{EditIntent, LogEntry};
use crate::checkout::project::SavedSources;
use crate::system::process::Progress;

/// The protocol's error code for a valid request that has failed.
const REQUEST_FAILED: i64 = -32803;

/// A clone shares the same state, for a task that outlives its handler.
#[derive(Clone)]
pub struct Backend {
    pub client: Client,
    pub jobs: Jobs,
    /// Wakes the message loop when a task has changed the state, so that it publishes the change.
    pub state_changed: Arc<Notify>,
    state: Arc<Mutex<State>>,
    registered: Arc<Mutex<Registrations>>,
    /// Wakes the handlers that wait for the Java, or for git's last commit, to be read.
    reading_ended: Arc<Notify>,
}

impl Backend {
    pub fn new(client: Client) -> Self {
        Self {
            client,
            jobs: Jobs::default(),
            state_changed: Arc::default(),
            state: Arc::default(),
            registered: Arc::default(),
            reading_ended: Arc::default(),
        }
    }

    /// Only the message loop's thread takes this lock, so it never waits. A panic leaves the state usable: see
    /// [`State::recover`].
    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }

    /// Runs slow work on another thread. The state may have changed by the time that it ends.
    pub fn run_job<T: Send + 'static>(&self, title: &'static str, work: impl JobWork<T>) -> JobResult<T> {
        let label = JobLabel { title, has_cancel_button: true, steps: Progress::default() };
        self.jobs.start(label, self.progress_client(&self.state()), work)
    }

    /// The cards that a command is for, once the Java has been read.
    pub async fn cards_for_command(&self, named: Option<Url>) -> anyhow::Result<Url> {
        self.wait_for_index().await;
        self.state().cards_uri(named)
    }

    pub fn support(&self) -> ClientSupport {
        self.state().editor.support.clone()
    }

    pub fn inform(&self, message: &str) {
        self.show_message(MessageType::INFO, message);
    }

    /// Commands report a refusal in this way, because some editors only log a command's error.
    pub fn warn(&self, message: &str) {
        self.show_message(MessageType::WARNING, message);
    }

    /// The editor must support `window/showDocument`.
    pub fn show_document(&self, params: ShowDocumentParams) {
        let client = self.client.clone();
        tokio::spawn(async move { client.show_document(params).await });
    }

    pub fn show_message(&self, kind: MessageType, message: &str) {
        self.state().outbox.show(kind, message);
        self.state_changed.notify_one();
    }

    /// Shows a message with buttons, and returns the index of the one that was pressed.
    pub async fn ask(&self, kind: MessageType, message: &str, buttons: Vec<String>) -> Option<usize> {
        let message = escape_for_editor(message, &self.state().editor.support);
        let items = buttons.iter().map(|title| MessageActionItem { title: title.clone(), properties: HashMap::new() });
        let (client, items) = (self.client.clone(), items.collect());
        // The task receives the answer even if the caller has been cancelled.
        let asking = tokio::spawn(async move { client.show_message_request(kind, message, Some(items)).await });
        let pressed = asking.await.ok()?.ok()??;
        buttons.iter().position(|title| *title == pressed.title)
    }

    /// Changes the state of the tests from a task, and wakes the message loop.
    pub fn change_tests(&self, uri: &Url, change: impl FnOnce(&mut TestRuns)) {
        self.state().change_tests(uri, change);
        self.state_changed.notify_one();
    }

    /// Applies the pending changes, and starts the indexing, registrations and refreshes that follow from them.
    pub fn process_changes(&self) {
        let state = &mut *self.state();
        if !state.process_changes() {
            return;
        }
        for (cards, roots) in state.start_indexing() {
            self.index_sources(state, cards, roots);
        }
        self.register(state);
        self.request_refresh(state);
    }

    /// Waits until the game's Java has been read. That takes time only just after a file is opened.
    pub async fn wait_for_index(&self) {
        loop {
            let reading_ended = self.reading_ended.notified();
            self.process_changes();
            if !self.state().projects().any(|project| project.sources.is_waiting()) {
                return;
            }
            reading_ended.await;
        }
    }

    /// Like `wait_for_index`, but fails if the author types meanwhile, since a request's position is then stale.
    pub async fn wait_for_index_at(&self, uri: &Url) -> Result<()> {
        let version = self.state().version(uri);
        self.wait_for_index().await;
        self.ensure_version(uri, version)
    }

    /// Starts a job that reads the committed cards, unless the last result is still current.
    pub fn read_last_commit(&self, uri: &Url) -> Option<()> {
        let mut state = self.state();
        let view = state.view(uri).filter(|view| view.last_commit.is_outdated(view.document.facts()))?;
        let (path, facts) = (view.path_in_git().ok()?, Arc::clone(view.document.facts()));
        let line_end = view.document.line_end();
        state.cards_mut(uri)?.last_commit = LastCommit::Reading;
        let label =
            JobLabel { title: "Reading the committed cards", has_cancel_button: false, steps: Progress::default() };
        let job = self.jobs.start(label, None, move |cancellation| GitState::of(&path, line_end, &facts, cancellation));
        let (backend, uri) = (self.clone(), uri.clone());
        tokio::spawn(async move {
            let answer = job.await.unwrap_or_default();
            if let Some(cards) = backend.state().cards_mut(&uri) {
                cards.set_last_commit(answer);
            }
            backend.reading_ended.notify_waiters();
        });
        Some(())
    }

    /// Waits until the committed cards are current.
    pub async fn wait_for_last_commit(&self, uri: &Url) {
        // A job that is already running may have begun before the latest commit, so a second one may be needed.
        for _ in 0..2 {
            self.read_last_commit(uri);
            while self.state().view(uri).is_some_and(|view| view.last_commit.is_reading()) {
                self.reading_ended.notified().await;
            }
        }
        self.state().cards_mut(uri).into_iter().for_each(CardsFile::sync_log);
    }

    /// Adds an edit's writes to the write log. They are kept in memory until git has given the log's path.
    pub fn log_writes(&self, uri: &Url, intents: &[EditIntent]) {
        let entries: Vec<LogEntry> = intents.iter().flat_map(EditIntent::log_entries).cloned().collect();
        if !entries.is_empty()
            && let Some(cards) = self.state().cards_mut(uri)
        {
            cards.log.add(&entries);
            cards.sync_log();
        }
        if self.state().view(uri).is_some_and(|view| matches!(view.last_commit, LastCommit::Unread)) {
            self.read_last_commit(uri);
        }
    }

    pub fn ensure_version(&self, uri: &Url, version: Option<i32>) -> Result<()> {
        if self.state().version(uri) == version { Ok(()) } else { Err(Error::content_modified()) }
    }

    /// Asks the client to watch and synchronize the files that the open cards depend on.
    pub fn register(&self, state: &State) {
        let registrations = self.registered.lock().missing(state);
        if !registrations.is_empty() {
            let client = self.client.clone();
            tokio::spawn(async move { client.register_capability(registrations).await });
        }
    }

    fn index_sources(&self, state: &State, cards: DocumentKey, roots: Vec<PathBuf>) {
        let disk = Arc::clone(state.editor.files.store.disk());
        let if_it_fails = SavedSources::empty(roots.clone(), &disk);
        let label = JobLabel { title: "Reading the game's Java", has_cancel_button: false, steps: Progress::default() };
        let job = self.jobs.start(label, self.progress_client(state), move |_| SavedSources::read(roots, &disk));
        let backend = self.clone();
        tokio::spawn(async move {
            let sources = job.await.unwrap_or_else(|error| {
                backend.show_message(MessageType::ERROR, &error.message);
                if_it_fails
            });
            backend.state().finish_indexing(&cards, sources);
            backend.reading_ended.notify_waiters();
            backend.state_changed.notify_one();
        });
    }

    pub fn request_refresh(&self, state: &mut State) {
        let (refresh, support) = (std::mem::take(&mut state.outbox.refresh), &state.editor.support);
        if refresh.diagnostics && support.pulls_diagnostics && support.refreshes_diagnostics {
            let client = self.client.clone();
            tokio::spawn(async move { client.workspace_diagnostic_refresh().await });
        }
        if refresh.hints && support.refreshes_hints {
            let client = self.client.clone();
            tokio::spawn(async move { client.inlay_hint_refresh().await });
        }
        if refresh.lenses && support.refreshes_lenses {
            let client = self.client.clone();
            tokio::spawn(async move { client.code_lens_refresh().await });
        }
    }

    pub fn progress_client(&self, state: &State) -> Option<Client> {
        state.editor.support.shows_progress.then(|| self.client.clone())
    }
}

pub fn request_failed(reason: String) -> Error {
    Error { code: REQUEST_FAILED.into(), message: reason.into(), data: None }
}
