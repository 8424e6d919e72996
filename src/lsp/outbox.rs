//! What the client has yet to be told.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use serde::Serialize;
use tower_lsp::lsp_types::{
    Diagnostic, LogMessageParams, MessageType, PublishDiagnosticsParams, ShowMessageParams, Url,
};

use super::diagnostics::{diagnostics, foreign_diagnostics};
use super::state::State;
use super::uri::DocumentKey;
use crate::model::Category;
use crate::project::Facts;
use crate::syntax::printable;

#[derive(Default)]
pub struct Outbox {
    /// The cards files whose diagnostics are out of date, open or not.
    stale: BTreeMap<DocumentKey, Url>,
    /// Diagnostics have changed without an edit, so a client that pulls them does not know to.
    needs_refresh: bool,
    /// What was last published for files other than the cards.
    published: BTreeMap<Url, Vec<Diagnostic>>,
    /// The error that the user was last shown for each config file.
    alerts: HashMap<PathBuf, String>,
    messages: Vec<Notification>,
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
}

/// Where a document's vocabulary comes from, for clients that ask to be told.
#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    uri: Url,
    /// Some of `built-in`, `Java` and `config`.
    sources: Vec<&'static str>,
    details: Vec<String>,
    warnings: Vec<String>,
}

impl Outbox {
    pub fn mark_stale(&mut self, uri: &Url) {
        self.stale.insert(DocumentKey::of(uri), uri.clone());
    }

    pub fn mark_changed_from_outside(&mut self, uri: &Url) {
        self.mark_stale(uri);
        self.needs_refresh = true;
    }

    pub fn take_refresh(&mut self) -> bool {
        std::mem::take(&mut self.needs_refresh)
    }

    /// Logs where a document's vocabulary comes from, if that is news.
    pub fn announce(&mut self, uri: &Url, old: Option<&Facts>, new: &Facts) {
        let status = Status::of(uri, new);
        if old.is_some_and(|old| Status::of(uri, old) == status) {
            return;
        }
        let summary = format!("Vocabulary of {uri}: {}", status.details.join("; "));
        let warnings = status.warnings.iter().map(|warning| (MessageType::WARNING, warning.clone()));
        let lines = [(MessageType::INFO, summary)].into_iter().chain(warnings);
        self.messages.extend(lines.map(|(typ, message)| Notification::Log(LogMessageParams { typ, message })));
        self.messages.push(Notification::Status(status));
    }

    /// Shows the error in a config file, once.
    pub fn alert(&mut self, facts: &Facts) {
        let Some(path) = &facts.config_path else { return };
        let Some(error) = facts.config_error.as_ref().map(ToString::to_string) else {
            self.alerts.remove(path);
            return;
        };
        if self.alerts.insert(path.clone(), error.clone()).as_ref() != Some(&error) {
            // Editors turn `[text](target)` in a message into a link.
            let message = format!("{}. The last good settings stay in use.", error.replace("](", "] ("));
            self.messages.push(Notification::Alert(ShowMessageParams { typ: MessageType::ERROR, message }));
        }
    }
}

impl State {
    pub fn take_notifications(&mut self) -> Vec<Notification> {
        let mut notifications = std::mem::take(&mut self.outbox.messages);
        notifications
            .retain(|notification| self.support.wants_status || !matches!(notification, Notification::Status(_)));
        let stale = std::mem::take(&mut self.outbox.stale);
        if stale.is_empty() {
            return notifications;
        }

        // Clients pull only for the files that they show, so those of other files are always pushed.
        let current = foreign_diagnostics(self);
        let previous = std::mem::replace(&mut self.outbox.published, current.clone());
        let cleared = previous.keys().filter(|uri| !current.contains_key(uri)).map(|uri| (uri.clone(), Vec::new()));
        let changed = current
            .iter()
            .filter(|(uri, now)| previous.get(uri) != Some(now))
            .map(|(uri, now)| (uri.clone(), now.clone()));
        let foreign = cleared.chain(changed).map(|(uri, diagnostics)| {
            let version = DocumentKey::of(&uri).path().and_then(|path| self.companions.identify(path)?.1);
            PublishDiagnosticsParams::new(uri, diagnostics, version)
        });
        let own = stale.into_values().filter(|_| !self.support.pulls_diagnostics).map(|uri| {
            let view = self.view(&uri);
            PublishDiagnosticsParams::new(
                uri,
                view.map(diagnostics).unwrap_or_default(),
                view.and_then(|view| view.file.version),
            )
        });
        notifications.extend(foreign.chain(own).map(Notification::Diagnostics));
        notifications
    }
}

impl Status {
    fn of(uri: &Url, facts: &Facts) -> Self {
        let from_java =
            |category: Category| facts.definitions.iter().find(|definition| definition.category == category);
        let detail = |category: Category| {
            let path = from_java(category)
                .map(|definition| format!(" ({})", definition.file.path.display()))
                .unwrap_or_default();
            printable(&format!("{} from {}{path}", category.plural(), facts.vocabulary.origin(category)))
        };
        let sources = [
            ("built-in", Category::ALL.into_iter().any(|category| from_java(category).is_none())),
            ("Java", !facts.definitions.is_empty()),
            ("config", facts.settings.has_vocabulary()),
        ];
        Self {
            uri: uri.clone(),
            sources: sources.into_iter().filter(|&(_, is_used)| is_used).map(|(name, _)| name).collect(),
            details: Category::ALL.map(detail).into(),
            warnings: facts
                .warnings
                .iter()
                .map(|warning| printable(warning))
                .chain(facts.config_error.as_ref().map(ToString::to_string))
                .collect(),
        }
    }
}
