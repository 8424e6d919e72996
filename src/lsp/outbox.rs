//! The notifications that are waiting to be sent to the client.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use itertools::Itertools;
use serde::Serialize;
use tower_lsp::lsp_types::{
    Diagnostic, LogMessageParams, MessageType, PublishDiagnosticsParams, ShowMessageParams, Url,
};

use super::convert::uri::DocumentKey;
use super::note_list::NoteList;
use super::status::{Status, TestStatus};
use super::support::ClientSupport;
use super::test_runs::TestRuns;
use super::view::CardsView;
use crate::cards::facts::Facts;
use crate::cards::syntax::printable;
use crate::ide::markdown::escape;

#[derive(Default)]
pub struct Outbox {
    /// The cards files whose diagnostics are out of date, open or not.
    stale: BTreeMap<DocumentKey, Url>,
    /// The diagnostics of the files around the cards may be out of date.
    pub are_others_stale: bool,
    pub refresh: PendingRefresh,
    /// What was last published for files other than the cards.
    published: BTreeMap<Url, Vec<Diagnostic>>,
    /// The error that the user was last shown for each config file.
    alerts: HashMap<PathBuf, String>,
    statuses: HashMap<DocumentKey, Status>,
    pub messages: Vec<Notification>,
}

/// What the client must be asked to pull again. It does that by itself only after an edit to the cards.
#[derive(Default)]
pub struct PendingRefresh {
    pub diagnostics: bool,
    pub hints: bool,
    pub lenses: bool,
}

#[derive(Serialize)]
#[serde(tag = "method", content = "params")]
pub enum Notification {
    #[serde(rename = "textDocument/publishDiagnostics")]
    Diagnostics(PublishDiagnosticsParams),
    #[serde(rename = "window/logMessage")]
    Log(LogMessageParams),
    #[serde(rename = "window/showMessage")]
    Alert(ShowMessageParams),
    #[serde(rename = "cards-lsp/status")]
    Status(Status),
    #[serde(rename = "cards-lsp/showList")]
    List(NoteList),
    #[serde(rename = "cards-lsp/updateList")]
    ListUpdate(NoteList),
}

impl Outbox {
    pub fn mark_stale(&mut self, uri: &Url) {
        self.stale.insert(DocumentKey::of(uri), uri.clone());
    }

    /// A run has started or ended, or its results are out of date.
    pub fn mark_tests_changed(&mut self, uri: &Url) {
        self.mark_stale(uri);
        (self.refresh.diagnostics, self.refresh.lenses) = (true, true);
    }

    /// Logs and sends the document's status, if it has changed.
    pub fn report_status(&mut self, view: CardsView, is_cards: bool) {
        let (uri, status) = (view.file.uri, Status::of(view, is_cards));
        let key = DocumentKey::of(uri);
        if self.statuses.insert(key, status.clone()).as_ref() == Some(&status) {
            return;
        }
        let summary = if is_cards {
            format!("Vocabulary of {uri}: {}", status.details.join("; "))
        } else {
            format!("{uri} does not hold this game's cards, and is left alone")
        };
        let warnings = status.warnings.iter().map(|warning| (MessageType::WARNING, warning.clone()));
        let lines = [(MessageType::INFO, summary)].into_iter().chain(warnings);
        self.messages.extend(lines.map(|(typ, message)| Notification::Log(LogMessageParams { typ, message })));
        self.messages.push(Notification::Status(status));
    }

    pub fn report_test_status(&mut self, key: &DocumentKey, tests: &TestRuns) {
        if let Some(status) = self.statuses.get_mut(key).filter(|status| status.tests != TestStatus::of(tests)) {
            status.tests = TestStatus::of(tests);
            self.messages.push(Notification::Status(status.clone()));
        }
    }

    /// Shows the error in a config file, once.
    pub fn show_config_error(&mut self, facts: &Facts) {
        let Some(path) = &facts.config_path else { return };
        let Some(error) = facts.config_error.as_ref().map(ToString::to_string) else {
            self.alerts.remove(path);
            return;
        };
        if self.alerts.insert(path.clone(), error.clone()).as_ref() != Some(&error) {
            self.show(MessageType::ERROR, &format!("{error}. The last good settings stay in use."));
        }
    }

    /// Pops up a message.
    pub fn show(&mut self, typ: MessageType, message: &str) {
        self.show_lines(typ, printable(message));
    }

    /// Like `show`, but keeps the message's line breaks.
    pub fn show_lines(&mut self, typ: MessageType, message: String) {
        self.messages.push(Notification::Alert(ShowMessageParams { typ, message }));
    }

    pub fn forget(&mut self, uri: &Url) {
        self.statuses.remove(&DocumentKey::of(uri));
        self.mark_stale(uri);
    }

    pub fn take_messages(&mut self, support: &ClientSupport) -> Vec<Notification> {
        self.messages.retain(|message| support.wants_status || !matches!(message, Notification::Status(_)));
        for message in &mut self.messages {
            if let Notification::Alert(alert) = message {
                alert.message = escape_for_editor(&alert.message, support);
            }
        }
        std::mem::take(&mut self.messages)
    }

    /// The cards files whose diagnostics must be published. `None` if no file's diagnostics are out of date.
    pub fn take_stale(&mut self) -> Option<Vec<Url>> {
        let is_due = std::mem::take(&mut self.are_others_stale) || !self.stale.is_empty();
        is_due.then(|| std::mem::take(&mut self.stale).into_values().collect())
    }

    /// Records the diagnostics of the files other than the cards, and returns those that have changed.
    pub fn changed_diagnostics(&mut self, current: BTreeMap<Url, Vec<Diagnostic>>) -> Vec<(Url, Vec<Diagnostic>)> {
        let previous = std::mem::replace(&mut self.published, current);
        let cleared =
            previous.keys().filter(|uri| !self.published.contains_key(uri)).map(|uri| (uri.clone(), Vec::new()));
        let changed = self.published.iter().filter(|(uri, now)| previous.get(uri) != Some(now));
        cleared.chain(changed.map(|(uri, now)| (uri.clone(), now.clone()))).collect()
    }
}

/// Escapes a message, so that the editor shows it as plain text.
pub fn escape_for_editor(message: &str, support: &ClientSupport) -> String {
    if support.is_lsp4ij {
        // LSP4IJ renders a message as Markdown.
        return message.lines().map(escape).join("\n\n");
    }
    // Editors would turn `[text](target)` in someone's file name into a link.
    message.lines().map(|line| printable(line).replace("](", "] (")).join("\n")
}
