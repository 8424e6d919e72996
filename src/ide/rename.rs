//! Gives a card another id.

use super::cursor::at_cursor;
use crate::assets::Lookup;
use crate::document::Document;
use crate::edit::{Change, EditIntent};
use crate::model::drafts::usual_texture_path;
use crate::model::{is_blank, trim};
use crate::rules::Cards;
use crate::syntax::{Edit, Span, excerpt, quote, source_span};

/// What the editor can do besides editing text.
#[derive(Clone, Copy)]
pub struct Abilities {
    pub moves_files: bool,
    pub confirms: bool,
}

/// The id at `offset`, and where it stands without its quotes.
pub fn renamable(document: &Document, offset: usize) -> Option<(String, Span)> {
    let piece = document.piece_at(offset)?;
    at_cursor(document, offset, |cursor| (cursor.field.name == "id").then_some(()))?;
    document.visit(piece, |context| {
        let id = context.located_id()?;
        let span = source_span(context.piece.text, id.span(), Span::new(0, id.value.len()));
        Some((id.value.into(), span.shifted(document.start_of(piece))))
    })
}

/// The change, or why it is refused.
pub fn rename(document: &Document, offset: usize, new: &str, editor: Abilities) -> Result<Change, String> {
    let ((old, _), piece) =
        renamable(document, offset).zip(document.piece_at(offset)).ok_or("Only a card's id can be renamed")?;
    if old == new {
        return Ok(Change::default());
    }
    if is_blank(new) || trim(new) != new {
        return Err("An id cannot be blank, or have white space around it".into());
    }
    if document.card(new).is_some() {
        return Err(format!("Another card has the id {}", excerpt(new)));
    }
    let places = document.visit(piece, |context| {
        let card = context.card.as_ref()?;
        Some((card.id.span()?, card.texture_path.read().map(|path| (path.value.to_owned(), path.span()))))
    });
    let (id_span, picture) = places.ok_or("The card cannot be read")?;
    let mut change: Change = [Edit::replace(id_span, quote(new))].into_iter().collect();
    // Other files mean the card that keeps a repeated id.
    if document.id_spans(&old).len() == 1 {
        let mut texts = vec![(old.clone(), new.to_owned())];
        let (from, to) = (usual_texture_path(&old.as_str().into()).text, usual_texture_path(&new.into()).text);
        let is_file_name = new.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'));
        if let Some((_, span)) = picture.filter(|(path, _)| *path == from && is_file_name)
            && let Some(intents) = picture_move(document, &from, &to, editor)
        {
            change.absorb(Change { edits: vec![Edit::replace(span, quote(&to))], intents });
            texts.push((from, to));
        }
        change.intents.push(EditIntent::Rename { texts, with_doubtful: editor.confirms });
    }
    Ok(change.shifted(document.start_of(piece)))
}

/// What must happen for the path to change, unless it cannot.
fn picture_move(document: &Document, from: &str, to: &str, editor: Abilities) -> Option<Vec<EditIntent>> {
    let artwork = document.facts().artwork.as_ref()?;
    let uses_it = |piece: &_| {
        document
            .visit(*piece, |context| context.card.as_ref()?.texture_path.get().filter(|path| *path == from).map(drop))
            .is_some()
    };
    match (artwork.look_up(from), artwork.look_up(to)) {
        (Lookup::Missing, _) => Some(Vec::new()),
        (Lookup::Found { path, .. }, Lookup::Missing)
            if editor.moves_files && document.pieces().filter(uses_it).count() == 1 =>
        {
            Some(vec![EditIntent::Move { to: path.with_file_name(to.rsplit('/').next()?), from: path }])
        }
        _ => None,
    }
}
