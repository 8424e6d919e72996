//! Reverts the last Accept. Its edits are all in the tests, so Undo in the cards file does not reach them.

use tower_lsp::lsp_types::Url;

use super::accept_results::{NewText, TestEdit, write_tests};
use super::run_tests::run_after_edit;
use crate::cards::syntax::file_name;
use crate::lsp::backend::Backend;
use crate::lsp::related_files::Fingerprint;
use crate::lsp::test_runs::AcceptedFile;
use crate::lsp::view::CardsView;
use crate::workflow::test_runner::RunGoal;

pub const TITLE: &str = "Undo the accepted results";

pub async fn undo_accept(backend: Backend, uri: Option<Url>) {
    let backend = &backend;
    backend.state().files_changed([]);
    backend.process_changes();
    let Ok(uri) = backend.state().cards_uri(uri) else { return };
    let old_texts = backend.state().view(&uri).map_or_else(|| Err("The cards file is not open".into()), old_texts);
    let Ok(files) = old_texts.map_err(|reason| backend.warn(&format!("Nothing was undone. {reason}"))) else { return };
    let Some(edit) = write_tests(backend, &uri, TITLE, &files, RunGoal::Verdict).await else { return };
    if edit != TestEdit::Refused {
        backend.change_tests(&uri, |tests| tests.accepted.clear());
    }
    run_after_edit(backend, &uri, edit);
}

/// Each test with its text before the Accept. Fails if one has been changed since, as that work would be lost.
pub fn old_texts(view: CardsView) -> Result<Vec<NewText>, String> {
    if view.tests.accepted.is_empty() {
        return Err("No results have been accepted in this window".into());
    }
    let old_text = |file: &AcceptedFile| match view.file.editor.files.store.text(&file.path) {
        Ok(now) if Fingerprint::of(&now.text) == file.after => Ok((now, file.before.clone())),
        _ => Err(format!("{} has changed since the results were accepted", file_name(&file.path))),
    };
    view.tests.accepted.iter().map(old_text).collect()
}
