//! Tells the author several things at once, as one list: what an action did and left alone, or which tests fail.

use std::collections::HashMap;

use serde::Serialize;
use tower_lsp::lsp_types::{Location, MessageActionItem, MessageType, ShowDocumentParams};

use super::backend::Backend;
use super::outbox::as_plain_text;
use crate::files::file_name;

/// For an editor that shows the list as one message.
const MAX_LINES: usize = 40;
const MAX_BUTTONS: usize = 3;

#[derive(Serialize)]
pub struct NoteList {
    pub title: String,
    pub notes: Vec<Note>,
}

#[derive(Serialize)]
pub struct Note {
    pub kind: NoteKind,
    /// One or more sentences, with code between backticks.
    pub text: String,
    pub place: Option<Location>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum NoteKind {
    /// The author has something to do or to look at.
    Open,
    Done,
}

impl NoteList {
    pub fn show(mut self, backend: &Backend) {
        if self.notes.is_empty() {
            return;
        }
        self.notes.sort_by_key(|note| note.kind == NoteKind::Done);
        let support = backend.state().editor.support.clone();
        let open = || self.notes.iter().filter(|note| note.kind == NoteKind::Open);
        let kind = if open().next().is_some() { MessageType::WARNING } else { MessageType::INFO };
        let places: Vec<Location> = open().filter_map(|note| note.place.clone()).take(MAX_BUTTONS).collect();
        if support.shows_lists {
            backend.state().outbox.show_notes(self);
        } else if support.asks_questions && support.shows_documents && !places.is_empty() {
            tokio::spawn(show_with_buttons(backend.clone(), self.as_message(), places));
        } else {
            backend.state().outbox.show_lines(kind, self.as_message());
        }
        backend.state_changed.notify_one();
    }

    fn as_message(&self) -> String {
        let line = |note: &Note| {
            let place = note.place.as_ref().map(|place| format!(" ({})", name_of(place))).unwrap_or_default();
            as_plain_text(&format!("{}{place}", note.text))
        };
        let rest = (self.notes.len() > MAX_LINES).then(|| format!("And {} more.", self.notes.len() - MAX_LINES));
        self.notes.iter().take(MAX_LINES).map(line).chain(rest).collect::<Vec<String>>().join("\n")
    }
}

/// Each button opens one of the places.
async fn show_with_buttons(backend: Backend, message: String, places: Vec<Location>) {
    let title = |place: &Location| format!("Open {}", name_of(place));
    let buttons = places.iter().map(|place| MessageActionItem { title: title(place), properties: HashMap::new() });
    let answer = backend.client.show_message_request(MessageType::WARNING, message, Some(buttons.collect())).await;
    let pressed = answer.ok().flatten().map(|button| button.title);
    if let Some(place) = places.into_iter().find(|place| Some(title(place)) == pressed) {
        open(&backend, place);
    }
}

/// The editor must support `window/showDocument`.
pub fn open(backend: &Backend, Location { uri, range }: Location) {
    let client = backend.client.clone();
    let params = ShowDocumentParams { uri, external: None, take_focus: Some(true), selection: Some(range) };
    tokio::spawn(async move { client.show_document(params).await });
}

/// "WhipTest.java:32".
fn name_of(place: &Location) -> String {
    format!("{}:{}", file_name(&place.uri.to_file_path().unwrap_or_default()), place.range.start.line + 1)
}
