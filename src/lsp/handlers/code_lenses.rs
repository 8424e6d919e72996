//! `textDocument/codeLens`: the lenses of a merge, of the game's tests and of the project.

use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{CodeLens, Url};

use super::merge::merge_lenses;
use super::project_commands::project_lenses;
use super::test_controls::test_lenses;
use crate::lsp::backend::Backend;

pub async fn list(backend: &Backend, uri: &Url) -> Result<Vec<CodeLens>> {
    let version = backend.state().version(uri);
    if backend.state().view(uri).is_some_and(|cards| !cards.has_markers()) {
        backend.wait_for_last_commit(uri).await;
        backend.ensure_version(uri, version)?;
    }
    let state = backend.state();
    let Some(cards) = state.view(uri) else { return Ok(Vec::new()) };
    let (mut lenses, has_tests) = (merge_lenses(cards), cards.testable_path().is_ok());
    if !cards.document.is_broken() {
        if has_tests {
            lenses.extend(test_lenses(cards));
        }
        lenses.extend(project_lenses(cards));
    } else if lenses.is_empty() && (has_tests || !project_lenses(cards).is_empty()) {
        // On this error an editor keeps its lenses, so the lines do not jump while a card is half typed.
        return Err(Error::content_modified());
    }
    Ok(lenses)
}
