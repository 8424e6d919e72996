//! Renaming an id, as raw JSON like every other change.

use serde_json::Value;
use tower_lsp::lsp_types::{PrepareRenameResponse, RenameParams};

use crate::ide::{self, Abilities};
use crate::lsp::convert::workspace_edit::WorkspaceEdit;
use crate::lsp::offers::OfferedRename;
use crate::lsp::state::State;
use crate::lsp::view::View;
use crate::model::list;

pub struct Renamed {
    pub edit: Option<Value>,
    /// What the author is left to look at, since the editor cannot ask.
    pub notice: Option<String>,
}

pub fn prepare(view: View<'_>, offset: usize) -> Option<PrepareRenameResponse> {
    let (placeholder, span) = ide::renamable(view.document, offset)?;
    Some(PrepareRenameResponse::RangeWithPlaceholder { range: view.positions().range(span), placeholder })
}

/// A rename is made in every file or refused, with the reason.
pub fn rename(state: &mut State, params: &RenameParams) -> Result<Renamed, String> {
    let at = &params.text_document_position;
    let (view, offset) = state.view_at(at).ok_or("Only a card's id can be renamed")?;
    let editor = Abilities { moves_files: view.support().moves_files, confirms: view.support().confirms_edits };
    let change = ide::rename(view.document, offset, &params.new_name, editor)?;
    let whole = WorkspaceEdit::of(view.file, Some(view), &change);
    if let Some(obstacle) = whole.obstacle {
        return Err(obstacle);
    }
    let notice = (!whole.left_in_doubt.is_empty()).then(|| {
        format!(
            "The old id may or may not mean this card in {}, and was left there.",
            list(&whole.left_in_doubt, "and")
        )
    });
    let edit = whole.to_json();
    state.expect_rename(&at.text_document.uri, OfferedRename { id: params.new_name.clone(), receipts: whole.receipts });
    Ok(Renamed { edit, notice })
}
