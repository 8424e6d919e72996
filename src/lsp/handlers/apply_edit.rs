//! Sends an edit to the editor, and records which files it has changed.

use serde_json::{Value, json};
use tokio::task::JoinHandle;
use tower_lsp::jsonrpc::Error;
use tower_lsp::lsp_types::request::{ApplyWorkspaceEdit, Request};
use tower_lsp::lsp_types::{ApplyWorkspaceEditResponse, Url};

use crate::cards::change::EditIntent;
use crate::cards::syntax::file_name;
use crate::checkout::assets::make_placeholder;
use crate::lsp::backend::Backend;
use crate::lsp::convert::workspace_edit::PreparedEdit;
use crate::lsp::note_list::{Note, NoteKind, NoteList};
use crate::lsp::related_files::AppliedEdit;
use crate::lsp::state::State;

/// `workspace/applyEdit` with raw JSON, which can hold snippets.
enum RawApplyEdit {}

impl Request for RawApplyEdit {
    type Params = Value;
    type Result = ApplyWorkspaceEditResponse;
    const METHOD: &'static str = ApplyWorkspaceEdit::METHOD;
}

/// An action can be picked long after it was listed, and not every editor checks versions.
pub fn why_outdated(state: &State, prepared: &PreparedEdit) -> Option<String> {
    let changed = |name: &str| format!("{name} has changed since this action was offered; ask for it again");
    if state.version(&prepared.uri) != prepared.version {
        return Some(changed("The file"));
    }
    prepared.other_files.iter().find_map(|edit| {
        let (path, files) = (edit.path()?, &state.editor.files);
        files
            .why_out_of_sync(&path)
            .or_else(|| (files.fingerprint(&path) != edit.before).then(|| changed(&file_name(&path))))
    })
}

/// The editor's answer to an edit.
pub struct EditAnswer {
    pub is_whole: bool,
    /// The edits to other files that were made.
    pub other_files: Vec<AppliedEdit>,
}

/// The task records the answer whether or not anyone waits for it.
pub fn apply_edit(backend: &Backend, prepared: PreparedEdit) -> JoinHandle<EditAnswer> {
    prepared.other_files.iter().for_each(|edit| backend.state().editor.files.edit_requested(edit));
    let backend = backend.clone();
    tokio::spawn(async move {
        let params = json!({ "label": prepared.label, "edit": prepared.edit });
        let refusal = |error: Error| ApplyWorkspaceEditResponse {
            applied: false,
            failure_reason: Some(error.message.into()),
            failed_change: None,
        };
        let answer = backend.client.send_request::<RawApplyEdit>(params).await.unwrap_or_else(refusal);
        let other_files = record_answer(&mut backend.state(), &prepared, &answer);
        if answer.applied {
            follow_up(&backend, &prepared.label, &prepared.uri, &prepared.follow_ups);
        } else {
            let reason = answer.failure_reason.map(|reason| format!(": {reason}")).unwrap_or_default();
            backend.warn(&format!("The editor did not apply \"{}\"{reason}", prepared.label));
        }
        EditAnswer { is_whole: answer.applied, other_files }
    })
}

/// Carries out the parts of a change that are not edits, and shows its notes. `cards` is the changed file.
pub fn follow_up(backend: &Backend, title: &str, cards: &Url, intents: &[EditIntent]) {
    follow_up_notes(backend, title, cards, intents).show(backend, cards);
}

/// Like `follow_up`, but returns the notes without showing them.
pub fn follow_up_notes(backend: &Backend, title: &str, cards: &Url, intents: &[EditIntent]) -> NoteList {
    backend.log_writes(cards, intents);
    let mut notes = Vec::new();
    for intent in intents {
        let (kind, text) = match intent {
            EditIntent::Notify(text) => (NoteKind::Done, text.clone()),
            EditIntent::Warn(text) => (NoteKind::Open, text.clone()),
            EditIntent::Placeholder(path) if let Err(reason) = create_placeholder(backend, cards, path) => {
                (NoteKind::Open, reason)
            }
            _ => continue,
        };
        notes.push(Note { kind, text, place: None });
    }
    NoteList { title: title.into(), notes, is_about_tests: false }
}

pub fn create_placeholder(backend: &Backend, cards: &Url, texture_path: &str) -> Result<(), String> {
    let mut state = backend.state();
    state.view(cards).map_or(Ok(()), |view| make_placeholder(view.document.facts(), texture_path))?;
    state.files_changed([]);
    backend.state_changed.notify_one();
    Ok(())
}

fn record_answer(state: &mut State, prepared: &PreparedEdit, answer: &ApplyWorkspaceEditResponse) -> Vec<AppliedEdit> {
    let kept = if state.editor.support.keeps_partial_edits { answer.failed_change.unwrap_or(0) } else { 0 };
    let kept_changes = || prepared.edit["documentChanges"].as_array().into_iter().flatten().take(kept as usize);
    let mut applied = Vec::new();
    for edit in &prepared.other_files {
        if answer.applied || kept_changes().any(|change| change["textDocument"]["uri"] == edit.uri.as_str()) {
            state.editor.files.edit_applied(applied.push_mut(edit.clone()));
        } else {
            state.editor.files.edit_refused(edit);
        }
    }
    applied
}
