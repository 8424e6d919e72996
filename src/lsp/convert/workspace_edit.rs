//! Converts a change to the protocol's edits. A `WorkspaceEdit` is raw JSON, because lsp-types has no snippet edits.

use std::collections::HashMap;

use itertools::Itertools;
use ropey::Rope;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tower_lsp::lsp_types::{TextEdit, Url};

use super::positions::Positions;
use crate::cards::change::{Change, EditIntent};
use crate::cards::syntax::{Edit, TabStop, escape, file_name};
use crate::checkout::edits::{FileEdit, edits_in_other_files, warn_of_doubts};
use crate::lsp::related_files::{AppliedEdit, Fingerprint};
use crate::lsp::view::{CardsView, EditorState, FileView};
use crate::system::files::ensure_movable;

/// The id of the annotation on an edit that the author must confirm.
const CONFIRMATION_ID: &str = "doubt";

/// A `WorkspaceEdit`, with the versions of the texts that it was built on.
#[derive(Serialize, Deserialize)]
pub struct PreparedEdit {
    /// For the editor's Undo menu.
    pub label: String,
    pub edit: Value,
    /// The file in which the change was asked for.
    pub uri: Url,
    pub version: Option<i32>,
    pub other_files: Vec<AppliedEdit>,
    /// What we do once the editor has applied the edit: show messages and create placeholder artwork.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub follow_ups: Vec<EditIntent>,
}

#[derive(Default)]
struct WorkspaceEditBuilder {
    document_changes: Vec<Value>,
    other_files: Vec<AppliedEdit>,
    needs_confirmation: bool,
    follow_ups: Vec<EditIntent>,
}

/// A change is applied whole or not at all, so it fails if any of its files cannot be edited now.
/// It is `None` if it does nothing.
type Prepared = Result<Option<PreparedEdit>, String>;

/// `file` is where the change was asked for, and `cards` is the same file if it holds cards.
pub fn prepare_edit(label: &str, file: FileView, cards: Option<CardsView>, change: &Change) -> Prepared {
    let mut builder = WorkspaceEditBuilder::default();
    builder.add_own_edits(file, cards, &change.edits);
    let others = cards.map(|cards| edits_in_other_files(change, cards.document.facts())).unwrap_or_default();
    builder.add_other_files(file.editor, &others)?;
    builder.add_moves(change)?;
    if !file.editor.support.confirms_edits {
        builder.follow_ups.extend(warn_of_doubts(&others));
    }
    builder.follow_ups.extend(change.intents.iter().filter(|intent| intent.is_follow_up()).cloned());
    Ok(builder.finish(label, file))
}

/// Like `prepare_edit`, for finished edits to files other than `file`.
pub fn prepare_file_edits(label: &str, file: FileView, edits: &[FileEdit]) -> Prepared {
    let mut builder = WorkspaceEditBuilder::default();
    builder.add_other_files(file.editor, edits)?;
    Ok(builder.finish(label, file))
}

fn why_not_editable(editor: &EditorState, edit: &FileEdit) -> Option<String> {
    match &edit.file {
        None if !editor.support.creates_files => Some("This editor cannot make a new file".into()),
        Some(source) if !source.encoding.is_utf8() => Some(format!("{} is not saved as UTF-8", source.name())),
        _ => editor.files.why_out_of_sync(&edit.path),
    }
}

impl WorkspaceEditBuilder {
    fn add_own_edits(&mut self, file: FileView, cards: Option<CardsView>, edits: &[Edit]) {
        let snippets = if file.editor.support.snippet_edits && edits.len() == 1 { cards } else { None };
        let to_json = |edit: &Edit| match snippets.and_then(|cards| snippet_text(cards, edit)) {
            Some(value) => {
                json!({ "range": file.positions.range(edit.span), "snippet": { "kind": "snippet", "value": value } })
            }
            None => json!(text_edit(file.positions, edit)),
        };
        if !edits.is_empty() {
            self.add(file, edits.iter().map(to_json).collect());
        }
    }

    fn add_other_files(&mut self, editor: &EditorState, others: &[FileEdit]) -> Result<(), String> {
        for other in others.iter().filter(|other| !other.edits.is_empty()) {
            if let Some(reason) = why_not_editable(editor, other) {
                return Err(reason);
            }
            let added = editor.with_file(&other.path, other.old_text(), |file| self.add_other_file(file, other));
            added.ok_or("One of the files has no address that the editor can open")?;
        }
        Ok(())
    }

    fn add_other_file(&mut self, file: FileView, other: &FileEdit) {
        if other.file.is_none() {
            self.document_changes.push(json!({ "kind": "create", "uri": file.uri }));
        }
        let mut edits: Vec<Value> = Vec::new();
        for edit in &other.edits {
            let mut json = json!(text_edit(file.positions, edit));
            if file.editor.support.confirms_edits && other.uncertain.iter().any(|doubt| doubt.meets(edit.span)) {
                (json["annotationId"], self.needs_confirmation) = (CONFIRMATION_ID.into(), true);
            }
            edits.push(json);
        }
        self.add(file, edits);
        let new = other.new_text();
        let positions = Positions { text: &Rope::from_str(&new.text), ..file.positions };
        let select = new.stops().first().map(|&(_, span)| positions.range(span));
        let (before, after) = (Fingerprint::of(other.old_text()), Fingerprint::of(&new.text));
        self.other_files.push(AppliedEdit { uri: file.uri.clone(), before, after, select });
    }

    fn add_moves(&mut self, change: &Change) -> Result<(), String> {
        for (from, to) in change.moves() {
            // Checked now, because an editor would apply the other edits first and keep them when the move fails.
            ensure_movable(from).map_err(|error| format!("{} cannot be renamed: {error}", file_name(from)))?;
            if let (Ok(from), Ok(to)) = (Url::from_file_path(from), Url::from_file_path(to)) {
                self.document_changes.push(json!({ "kind": "rename", "oldUri": from, "newUri": to }));
            }
        }
        Ok(())
    }

    fn add(&mut self, file: FileView, edits: Vec<Value>) {
        self.document_changes
            .push(json!({ "textDocument": { "uri": file.uri, "version": file.version }, "edits": edits }));
    }

    fn finish(self, label: &str, file: FileView) -> Option<PreparedEdit> {
        (!self.document_changes.is_empty()).then(|| PreparedEdit {
            label: label.into(),
            edit: self.to_json(file.editor.support.versioned_edits),
            uri: file.uri.clone(),
            version: file.version,
            other_files: self.other_files,
            follow_ups: self.follow_ups,
        })
    }

    /// The protocol has two forms: `documentChanges`, and the older `changes`, which can only edit text.
    fn to_json(&self, knows_document_changes: bool) -> Value {
        // Neovim announces that it can create, move and confirm, but not `documentChanges`, which those need.
        let is_only_text = self.document_changes.iter().all(|change| change.get("kind").is_none());
        if knows_document_changes || self.needs_confirmation || !is_only_text {
            let mut edit = json!({ "documentChanges": self.document_changes });
            if self.needs_confirmation {
                edit["changeAnnotations"][CONFIRMATION_ID] = json!({
                    "label": "May mean something else than this card",
                    "description": "Nothing shows that it is used on the real cards. If a test needs it, accepting the results changes it.",
                    "needsConfirmation": true,
                });
            }
            return edit;
        }
        let by_uri =
            |change: &Value| Some((change["textDocument"]["uri"].as_str()?.to_owned(), change["edits"].clone()));
        json!({ "changes": self.document_changes.iter().filter_map(by_uri).collect::<Map<String, Value>>() })
    }
}

pub fn text_edit(positions: Positions, edit: &Edit) -> TextEdit {
    TextEdit::new(positions.range(edit.span), edit.new.text.clone())
}

/// The edit's text in snippet syntax. Returns `None` if it has no tab stops, or a snippet would indent it wrongly.
///
/// Editors indent a snippet's later lines like its first, so that indentation is removed.
pub fn snippet_text(view: CardsView, edit: &Edit) -> Option<String> {
    if edit.new.stops().is_empty() {
        return None;
    }
    let mut order: Vec<&TabStop> = edit.new.stops().iter().map(|(stop, _)| stop).unique().collect();
    order.sort_by_key(|stop| matches!(stop, TabStop::Optional(_)));
    let mut snippet = String::new();
    let mut first_with_text: HashMap<&str, &TabStop> = HashMap::new();
    for (stop, text) in edit.new.parts() {
        let number = order.iter().take_while(|&&earlier| Some(earlier) != stop).count() + 1;
        snippet.push_str(&match stop {
            None => escaped(text, "\\$"),
            Some(TabStop::Choice { names, .. }) if view.support().snippet_choices => {
                format!("${{{number}|{}|}}", names.iter().map(|name| escaped(&escape(name), "\\,|")).join(","))
            }
            Some(_) if text.is_empty() => format!("${{{number}}}"),
            // LSP4IJ would link it to the other stop with this text. It never links a choice.
            Some(stop) if view.support().is_lsp4ij && *first_with_text.entry(text).or_insert(stop) != stop => {
                format!("${{{number}|{}|}}", escaped(text, "\\,|"))
            }
            Some(_) => format!("${{{number}:{}}}", escaped(text, "\\$}")),
        });
    }

    let (indent, line_end) = (view.document.indent_at(edit.span.start), view.document.line_end());
    let mut lines = snippet.split(line_end);
    let mut relative = lines.next()?.to_owned();
    for line in lines {
        relative.push('\n');
        relative.push_str(line.strip_prefix(&indent)?);
    }
    Some(relative)
}

fn escaped(text: &str, special: &str) -> String {
    text.chars().flat_map(|c| special.contains(c).then_some('\\').into_iter().chain([c])).collect()
}
