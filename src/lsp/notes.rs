//! Shows a list of notes: in the editor's own panel if it has one, and otherwise as a message.

use itertools::Itertools;
use tower_lsp::lsp_types::{Location, MessageType, ShowDocumentParams, Url};

use super::backend::Backend;
use super::note_list::{Note, NoteKind, NoteList};
use crate::cards::syntax::{file_name, printable};

/// The limits of a list that is shown as a message.
const MAX_LINES: usize = 40;
const MAX_BUTTONS: usize = 3;

impl NoteList {
    /// `cards` is the file that the notes are about.
    pub fn show(mut self, backend: &Backend, cards: &Url) {
        self.notes.sort_by_key(|note| note.kind == NoteKind::Done);
        let is_lone_warning = matches!(self.notes[..], [Note { kind: NoteKind::Open, place: None, .. }]);
        if self.notes.is_empty() || is_lone_warning || !backend.state().editor.support.shows_lists {
            return self.show_as_message(backend);
        }
        backend.state().show_list(cards, self);
        backend.state_changed.notify_one();
    }

    /// Unlike a list, a message does not replace a panel that the editor has open, such as a rename's preview.
    pub fn show_as_message(self, backend: &Backend) {
        let support = backend.support();
        let open = || self.notes.iter().filter(|note| note.kind == NoteKind::Open);
        let kind = if open().next().is_some() { MessageType::WARNING } else { MessageType::INFO };
        let places: Vec<Location> = open().filter_map(|note| note.place.clone()).take(MAX_BUTTONS).collect();
        if support.asks_questions && support.shows_documents && !places.is_empty() {
            tokio::spawn(show_with_buttons(backend.clone(), self.as_message(), places));
        } else if !self.notes.is_empty() {
            backend.state().outbox.show_lines(kind, self.as_message());
            backend.state_changed.notify_one();
        }
    }

    fn as_message(&self) -> String {
        let line = |note: &Note| {
            let place = note.place.as_ref().map(|place| format!(" ({})", name_of(place))).unwrap_or_default();
            printable(&format!("{}{place}", note.text))
        };
        let rest = (self.notes.len() > MAX_LINES).then(|| format!("And {} more.", self.notes.len() - MAX_LINES));
        self.notes.iter().take(MAX_LINES).map(line).chain(rest).join("\n")
    }
}

/// Each button opens one of the places.
async fn show_with_buttons(backend: Backend, message: String, places: Vec<Location>) {
    let buttons = places.iter().map(|place| format!("Open {}", name_of(place))).collect();
    if let Some(index) = backend.ask(MessageType::WARNING, &message, buttons).await {
        open_location(&backend, places[index].clone());
    }
}

/// The editor must support `window/showDocument`.
pub fn open_location(backend: &Backend, Location { uri, range }: Location) {
    backend.show_document(ShowDocumentParams { uri, external: None, take_focus: Some(true), selection: Some(range) });
}

/// "WhipTest.java:32".
fn name_of(place: &Location) -> String {
    format!("{}:{}", file_name(&place.uri.to_file_path().unwrap_or_default()), place.range.start.line + 1)
}
