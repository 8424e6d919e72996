//! The commands that edit the cards: Update Changed Cards, New Card and Duplicate Card. Each returns when the editor
//! has answered.

use ropey::Rope;
use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use super::apply_edit::{apply_edit, follow_up};
use crate::cards::change::Change;
use crate::cards::syntax::{PieceRole, apply_edits};
use crate::ide::{self, CardTemplate, NewCard};
use crate::lsp::backend::Backend;
use crate::lsp::convert::commands::NewCardArgument;
use crate::lsp::convert::positions::Positions;
use crate::lsp::convert::workspace_edit::{prepare_edit, snippet_text};
use crate::lsp::view::CardsView;
use crate::workflow::update::update_cards_action;

pub async fn update(backend: &Backend, uri: Option<Url>) {
    let build = |view: CardsView| Ok((update_cards_action(&view.working_copy(), view.abilities())?.change, ()));
    run(backend, uri, "Update the changed cards", build).await;
}

/// Returns the new card's id, and the range of the number that the author is likely to change first.
pub async fn add(backend: &Backend, argument: NewCardArgument, is_copy: bool) -> Option<Value> {
    let NewCardArgument { name, description, uri, position } = argument;
    let build = |view: CardsView| {
        let document = view.document;
        let at_cursor = position.and_then(|position| document.piece_at(view.positions().offset(position)));
        let description = description.as_deref().map(str::trim).filter(|text| !text.is_empty());
        let model = match (is_copy, description) {
            (true, _) => {
                let card = at_cursor.filter(|&piece| document.role_of(piece) == PieceRole::Card);
                CardTemplate::CopyOf(card.ok_or("Put the cursor in the card that you want to copy")?)
            }
            (false, Some(description)) => CardTemplate::Description(description),
            (false, None) => CardTemplate::PlainAttack,
        };
        let NewCard { id, change, first_number } = ide::new_card(&view.working_copy(), &name, model)?;
        // A selection would end the editor's tab stops.
        let has_tab_stops =
            view.support().snippet_edits && change.edits.iter().any(|edit| snippet_text(view, edit).is_some());
        let text = &Rope::from_str(&apply_edits(&document.text().to_string(), &change.edits).text);
        let positions = Positions { text, ..view.positions() };
        let select = if has_tab_stops { None } else { first_number.map(|span| positions.range(span)) };
        Ok((change, json!({ "uri": view.file.uri, "id": id, "select": select })))
    };
    run(backend, uri, "Add a card", build).await
}

/// Applies the change that `build` returns. If the editor accepts it, returns the value that came with the change.
async fn run<T>(
    backend: &Backend,
    uri: Option<Url>,
    label: &str,
    build: impl FnOnce(CardsView) -> Result<(Change, T), String>,
) -> Option<T> {
    // Any source may name a card, so the whole disk is rechecked.
    backend.state().files_changed([]);
    let uri = backend.cards_for_command(uri).await;
    let uri = uri.map_err(|error| backend.warn(&format!("Cannot do that: {error}"))).ok()?;
    backend.wait_for_last_commit(&uri).await;
    let prepare = |view: CardsView| {
        if !view.support().applies_edits {
            return Err("This editor takes no edits from a command".into());
        }
        let (change, result) = build(view)?;
        Ok((prepare_edit(label, view.file, Some(view), &change)?, change, result))
    };
    let prepared = backend.state().view(&uri).map_or_else(|| Err("The cards file is not open".into()), prepare);
    let (prepared, change, result) = prepared.map_err(|reason: String| backend.warn(&reason)).ok()?;
    let Some(prepared) = prepared else {
        // There is nothing to edit, but a note may say why.
        follow_up(backend, label, &uri, &change.intents);
        return None;
    };
    apply_edit(backend, prepared).await.ok()?.is_whole.then_some(result)
}
