//! Renaming an id.

use serde_json::{Value, json};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{PrepareRenameResponse, RenameParams};

use super::apply_edit::{apply_edit, follow_up_notes};
use crate::ide;
use crate::lsp::backend::{Backend, request_failed};
use crate::lsp::convert::workspace_edit::{PreparedEdit, prepare_edit};
use crate::lsp::state::State;
use crate::lsp::view::CardsView;

pub fn prepare(view: CardsView, offset: usize) -> Option<PrepareRenameResponse> {
    let (placeholder, span) = ide::renamable(view.document, offset)?;
    Some(PrepareRenameResponse::RangeWithPlaceholder { range: view.positions().range(span), placeholder })
}

/// A rename changes every file, or is refused with the reason.
pub async fn rename(backend: &Backend, params: RenameParams) -> Result<Option<Value>> {
    // Any source may name the card, so the whole disk is rechecked.
    backend.state().files_changed([]);
    let uri = &params.text_document_position.text_document.uri;
    let version = backend.state().version(uri);
    backend.wait_for_index().await;
    backend.wait_for_last_commit(uri).await;
    backend.ensure_version(uri, version)?;
    let Some(prepared) = edit_of(&backend.state(), &params).map_err(request_failed)? else { return Ok(None) };

    // The protocol never says whether a rename's edit was applied. Other editors show it by opening each file for us.
    // LSP4IJ does not, so it gets the edit in a request that it must answer.
    let support = backend.support();
    if support.is_lsp4ij && support.applies_edits && !prepared.other_files.is_empty() {
        apply_edit(backend, prepared);
        return Ok(Some(json!({ "changes": {} })));
    }
    follow_up_notes(backend, &prepared.label, &prepared.uri, &prepared.follow_ups).show_as_message(backend);
    Ok(Some(prepared.edit))
}

fn edit_of(state: &State, params: &RenameParams) -> std::result::Result<Option<PreparedEdit>, String> {
    let (view, offset) = state.view_at(&params.text_document_position).ok_or("Only a card's id can be renamed")?;
    let change = ide::rename(&view.working_copy(), offset, &params.new_name, view.abilities())?;
    prepare_edit("Rename the card", view.file, Some(view), &change)
}
