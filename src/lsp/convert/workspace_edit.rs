//! A change as the protocol has it, in raw JSON because lsp-types has no snippet edits.

use ropey::Rope;
use serde_json::{Map, Value, json};
use tower_lsp::lsp_types::Url;

use super::edits::{snippet_text, text_edit};
use super::positions::Positions;
use crate::edit::{Change, EditIntent, FileEdit};
use crate::lsp::companions::{Fingerprint, Receipt};
use crate::lsp::view::{FileView, View};
use crate::syntax::Edit;

const DOUBT: &str = "doubt";

/// The part of a change that this editor can make now.
#[derive(Default)]
pub struct WorkspaceEdit {
    document_changes: Vec<Value>,
    is_versioned: bool,
    pub receipts: Vec<Receipt>,
    /// Why a file was left out.
    pub obstacle: Option<String>,
    /// Some edits wait for the author's word.
    asks: bool,
    /// The names of the files with a doubt that this editor cannot ask about.
    pub left_in_doubt: Vec<String>,
}

impl WorkspaceEdit {
    /// `file` is where the change was asked for, and `cards` is the same if that is a cards file.
    pub fn of(file: FileView<'_>, cards: Option<View<'_>>, change: &Change) -> Self {
        let support = &file.editor.support;
        let mut whole = Self { is_versioned: support.versioned_edits, ..Self::default() };
        let snippets = if support.snippet_edits && change.edits.len() == 1 { cards } else { None };
        let own = |edit: &Edit| match snippets.and_then(|cards| snippet_text(cards, edit)) {
            Some(value) => {
                json!({ "range": file.positions.range(edit.span), "snippet": { "kind": "snippet", "value": value } })
            }
            None => json!(text_edit(file.positions, edit)),
        };
        if !change.edits.is_empty() {
            whole.add(file, change.edits.iter().map(own).collect());
        }

        let Some(facts) = cards.map(|cards| cards.document.facts()) else { return whole };
        for other in change.edits_in_other_files(facts) {
            if !other.doubts.is_empty() && !support.confirms_edits {
                whole.left_in_doubt.extend(other.file.iter().map(|source| source.name()));
            }
            if other.edits.is_empty() {
                continue;
            }
            let obstacle = match &other.file {
                None if !support.creates_files => Some("This editor cannot make a new file".into()),
                Some(source) if !source.encoding.is_utf8() => Some(format!("{} is not saved as UTF-8", source.name())),
                _ => facts.obstacle(&other.path),
            };
            match obstacle {
                Some(obstacle) => whole.obstacle = Some(obstacle),
                None => {
                    file.editor.with_file(&other.path, other.old_text(), |file| whole.add_other(file, &other));
                }
            }
        }
        for intent in &change.intents {
            if let EditIntent::Move { from, to } = intent
                && let (Ok(from), Ok(to)) = (Url::from_file_path(from), Url::from_file_path(to))
            {
                whole.document_changes.push(json!({ "kind": "rename", "oldUri": from, "newUri": to }));
            }
        }
        whole
    }

    /// Nothing if it would change nothing.
    pub fn to_json(&self) -> Option<Value> {
        if self.document_changes.is_empty() {
            return None;
        }
        // Neovim says that it can make and move files, and ask, though not that it knows the only form for that.
        if self.is_versioned || self.asks || self.document_changes.iter().any(|change| change.get("kind").is_some()) {
            let mut edit = json!({ "documentChanges": self.document_changes });
            if self.asks {
                edit["changeAnnotations"][DOUBT] =
                    json!({ "label": "May mean something else than this card", "needsConfirmation": true });
            }
            return Some(edit);
        }
        let by_uri =
            |change: &Value| Some((change["textDocument"]["uri"].as_str()?.to_owned(), change["edits"].clone()));
        Some(json!({ "changes": self.document_changes.iter().filter_map(by_uri).collect::<Map<String, Value>>() }))
    }

    fn add_other(&mut self, file: FileView<'_>, other: &FileEdit) {
        if other.file.is_none() {
            self.document_changes.push(json!({ "kind": "create", "uri": file.uri }));
        }
        let mut edits: Vec<Value> = Vec::new();
        for edit in &other.edits {
            let mut json = json!(text_edit(file.positions, edit));
            if file.editor.support.confirms_edits && other.doubts.iter().any(|doubt| doubt.meets(edit.span)) {
                (json["annotationId"], self.asks) = (DOUBT.into(), true);
            }
            edits.push(json);
        }
        self.add(file, edits);
        let new = other.new_text();
        let select = new
            .stops()
            .first()
            .map(|&(_, span)| Positions { text: &Rope::from_str(&new.text), ..file.positions }.range(span));
        let (before, after) = (Fingerprint::of(other.old_text()), Fingerprint::of(&new.text));
        self.receipts.push(Receipt { uri: file.uri.clone(), before, after, select });
    }

    fn add(&mut self, file: FileView<'_>, edits: Vec<Value>) {
        self.document_changes
            .push(json!({ "textDocument": { "uri": file.uri, "version": file.version }, "edits": edits }));
    }
}
