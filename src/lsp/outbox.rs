//! What the client has yet to be told.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use serde::Serialize;
use tower_lsp::lsp_types::{
    Diagnostic, LogMessageParams, MessageType, PublishDiagnosticsParams, ShowMessageParams, Url,
};

use super::convert::uri::DocumentKey;
use super::note_list::NoteList;
use super::support::ClientSupport;
use super::test_runs::TestRuns;
use super::view::View;
use crate::cards::facts::Facts;
use crate::cards::model::EnumKind;
use crate::cards::syntax::printable;
use crate::ide::markdown::escape;

#[derive(Default)]
pub struct Outbox {
    /// The cards files whose diagnostics are out of date, open or not.
    stale: BTreeMap<DocumentKey, Url>,
    /// The diagnostics of the files around the cards may be out of date.
    are_others_stale: bool,
    pub refresh: Refresh,
    /// What was last published for files other than the cards.
    published: BTreeMap<Url, Vec<Diagnostic>>,
    /// The error that the user was last shown for each config file.
    alerts: HashMap<PathBuf, String>,
    statuses: HashMap<DocumentKey, Status>,
    messages: Vec<Notification>,
}

/// What has changed without an edit to the cards. A client pulls these after an edit, so now it must be asked to.
#[derive(Default)]
pub struct Refresh {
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

/// Where a document's vocabulary comes from and whether its tests fail, for clients that ask to be told.
#[derive(Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    uri: Url,
    /// False for someone else's `cards.json`, which is left alone.
    is_cards: bool,
    /// Some of `built-in`, `Java` and `config`.
    sources: Vec<&'static str>,
    details: Vec<String>,
    warnings: Vec<String>,
    is_in_git: bool,
    can_run_tests: bool,
    #[serde(flatten)]
    tests: TestStatus,
}

#[derive(Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
struct TestStatus {
    /// In the last run, for as long as its results hold.
    passed_tests: usize,
    failed_tests: usize,
    can_undo_accept: bool,
}

impl Outbox {
    pub fn mark_stale(&mut self, uri: &Url) {
        self.stale.insert(DocumentKey::of(uri), uri.clone());
    }

    /// A run has begun or ended, or its results no longer hold.
    pub fn mark_tests_changed(&mut self, uri: &Url) {
        self.mark_stale(uri);
        (self.refresh.diagnostics, self.refresh.lenses) = (true, true);
    }

    /// Logs where a document's vocabulary comes from, if that is news.
    pub fn announce(&mut self, view: View<'_>, is_cards: bool) {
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

    pub fn announce_tests(&mut self, key: &DocumentKey, tests: &TestRuns) {
        if let Some(status) = self.statuses.get_mut(key).filter(|status| status.tests != TestStatus::of(tests)) {
            status.tests = TestStatus::of(tests);
            self.messages.push(Notification::Status(status.clone()));
        }
    }

    /// Shows the error in a config file, once.
    pub fn alert(&mut self, facts: &Facts) {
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

    /// The same, for a message of several lines.
    pub fn show_lines(&mut self, typ: MessageType, message: String) {
        self.messages.push(Notification::Alert(ShowMessageParams { typ, message }));
    }

    pub fn show_notes(&mut self, notes: NoteList) {
        self.messages.push(Notification::List(notes));
    }

    pub fn forget(&mut self, uri: &Url) {
        self.statuses.remove(&DocumentKey::of(uri));
        self.mark_stale(uri);
    }

    pub fn take_messages(&mut self, support: &ClientSupport) -> Vec<Notification> {
        self.messages.retain(|message| support.wants_status || !matches!(message, Notification::Status(_)));
        for message in &mut self.messages {
            if let Notification::Alert(alert) = message {
                alert.message = for_editor(&alert.message, support);
            }
        }
        std::mem::take(&mut self.messages)
    }

    pub fn mark_others_stale(&mut self) {
        self.are_others_stale = true;
    }

    /// The cards files to publish, unless no file's diagnostics are out of date.
    pub fn take_stale(&mut self) -> Option<Vec<Url>> {
        let is_due = std::mem::take(&mut self.are_others_stale) || !self.stale.is_empty();
        is_due.then(|| std::mem::take(&mut self.stale).into_values().collect())
    }

    /// Records the diagnostics of the files other than the cards, and returns those that are news.
    pub fn news_among(&mut self, current: BTreeMap<Url, Vec<Diagnostic>>) -> Vec<(Url, Vec<Diagnostic>)> {
        let previous = std::mem::replace(&mut self.published, current);
        let cleared =
            previous.keys().filter(|uri| !self.published.contains_key(uri)).map(|uri| (uri.clone(), Vec::new()));
        let changed = self.published.iter().filter(|(uri, now)| previous.get(uri) != Some(now));
        cleared.chain(changed.map(|(uri, now)| (uri.clone(), now.clone()))).collect()
    }
}

/// A message's lines, in a form that the editor shows as they are.
pub fn for_editor(message: &str, support: &ClientSupport) -> String {
    if support.is_lsp4ij {
        // It renders them as Markdown.
        return message.lines().map(escape).collect::<Vec<String>>().join("\n\n");
    }
    // Editors would turn `[text](target)` in someone's file name into a link.
    message.lines().map(|line| printable(line).replace("](", "] (")).collect::<Vec<String>>().join("\n")
}

impl TestStatus {
    fn of(tests: &TestRuns) -> Self {
        let (passed_tests, failed_tests) =
            tests.results().map_or((0, 0), |results| (results.report.passed, results.report.failed));
        Self { passed_tests, failed_tests, can_undo_accept: !tests.accepted.is_empty() }
    }
}

impl Status {
    fn of(view: View<'_>, is_cards: bool) -> Self {
        let facts = view.document.facts();
        let from_java =
            |category: EnumKind| facts.definitions.iter().find(|definition| definition.category == category);
        let detail = |category: EnumKind| {
            let path = from_java(category)
                .map(|definition| format!(" ({})", definition.file.path.display()))
                .unwrap_or_default();
            printable(&format!("{} from {}{path}", category.plural(), facts.vocabulary.origin(category)))
        };
        let sources = [
            ("built-in", EnumKind::ALL.into_iter().any(|category| from_java(category).is_none())),
            ("Java", !facts.definitions.is_empty()),
            ("config", facts.settings.has_vocabulary()),
        ];
        Self {
            uri: view.file.uri.clone(),
            is_cards,
            is_in_git: view.path_in_git().is_ok_and(|path| path.ancestors().any(|folder| folder.join(".git").exists())),
            can_run_tests: view.testable_path().is_ok(),
            tests: TestStatus::of(view.tests),
            sources: sources.into_iter().filter(|&(_, is_used)| is_used).map(|(name, _)| name).collect(),
            details: EnumKind::ALL.map(detail).into(),
            warnings: facts
                .warnings
                .iter()
                .map(|warning| printable(warning))
                .chain(facts.config_error.as_ref().map(ToString::to_string))
                .collect(),
        }
    }
}
