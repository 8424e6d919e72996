//! Gives a card another id.

use std::sync::Arc;

use super::cursor::at_cursor;
use super::membership::{presumed_sets, with_presumed_sets};
use crate::assets::{Artwork, why_unportable};
use crate::changes::{Trail, is_same_card};
use crate::document::{Document, PieceId};
use crate::edit::{Change, EditIntent};
use crate::files::{SourceFile, file_name};
use crate::java::{literals_of, provenances};
use crate::model::drafts::picture_of;
use crate::model::effect_edits::set_text;
use crate::model::{is_blank, snake_case, trim};
use crate::project::Facts;
use crate::rules::{Cards, Distinct};
use crate::syntax::{Edit, Span, excerpt, quote, source_span};

/// What the editor can do besides editing text.
#[derive(Clone, Copy, Default)]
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
    let id = document.visit(piece, |context| context.card.as_ref()?.id.span()).ok_or("The card cannot be read")?;
    let mut change: Change = [Edit::replace(id.shifted(document.start_of(piece)), quote(new))].into_iter().collect();
    // Other files mean the card that keeps a repeated id.
    if document.id_spans(&old).len() == 1 {
        change.absorb(follow_id(document, piece, &old, new, editor));
    }
    Ok(change)
}

/// The id that this card had before the author typed over it, if other files or its picture still go by that one.
pub fn former_id(document: &Document, piece: PieceId) -> Option<String> {
    let id = document.id_of(piece).filter(|id| trim(id) == *id && document.id_spans(id).len() == 1)?;
    let (unknown, facts) = (document.unknown_ids()?, document.facts());
    let card = document.card_text(piece)?.meaning();
    let (name, picture) = (card["name"].as_str()?, card["texturePath"].as_str()?);
    let is_listed = facts.every_list().any(|list| list.contains(id));

    let earlier = document.trail_of(piece).into_iter().flat_map(|trail| trail.former.iter().rev());
    let mut ids: Vec<String> =
        earlier.filter(|old| is_same_card(&old.meaning(), &card)).map(|old| old.id.clone()).collect();
    // Where we have not seen the card before, its name and its picture may both still show the old id.
    let of_name = snake_case(name);
    if picture == picture_of(&of_name)
        && unknown.contains(of_name.as_str())
        && !is_listed
        && !document.is_in_baseline(&of_name)
    {
        ids.push(of_name);
    }
    let has_old_picture = |old: &str| picture == picture_of(old) && facts.artwork.is_some() && !is_listed;
    let is_still_listed =
        |old: &str| unknown.contains(old) || presumed_sets(document).iter().any(|set| set.contains(old));
    ids.into_iter().find(|old| document.card(old).is_none() && (is_still_listed(old) || has_old_picture(old)))
}

/// All that a new id asks for besides the id itself: the other files, and the card's picture.
pub fn follow_id(document: &Document, piece: PieceId, old: &str, new: &str, editor: Abilities) -> Change {
    let (mut change, mut texts) = (Change::default(), vec![(old.to_owned(), new.to_owned())]);
    let (from, to) = (picture_to_move(document, piece).unwrap_or_else(|| picture_of(old)), picture_of(new));
    let is_file_name = new.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'));
    let path = document.visit(piece, |context| {
        let path = context.card.as_ref()?.texture_path.read().filter(|_| is_file_name)?;
        // The author may have typed over the path too.
        let is_ahead = path.value == to && document.facts().artwork.as_ref()?.file(&to).is_none();
        (path.value == from || is_ahead).then(|| Vec::from_iter(set_text(path, &to)))
    });
    if let (Some(edits), Some(artwork)) = (path, &document.facts().artwork) {
        let is_shared = document.count_with(Distinct::Picture, &from) > edits.len();
        match picture_move(document.facts(), artwork, (&from, &to), is_shared, editor) {
            Ok(intent) => {
                change = Change { edits, intents: Vec::from_iter(intent) }.shifted(document.start_of(piece));
                texts.push((from, to));
            }
            Err(reason) => change.intents.push(EditIntent::Warn(format!("The picture keeps its name: {reason}."))),
        }
    }
    change.intents.push(EditIntent::Rename { texts, with_doubtful: editor.confirms });
    change.intents.extend(with_presumed_sets(document));
    if may_be_in_saves(document, old) {
        let warning = format!("Players' saves hold card ids, so a save with {} will no longer load.", excerpt(old));
        change.intents.push(EditIntent::Warn(warning));
    }
    change
}

/// The card's picture, if that is named after one of its ids. It may have been left behind by an earlier rename.
fn picture_to_move(document: &Document, piece: PieceId) -> Option<String> {
    let path = document.visit(piece, |context| Some(context.card.as_ref()?.texture_path.get()?.to_owned()))?;
    let former =
        document.trail_of(piece).into_iter().flat_map(Trail::ids).filter(|&id| Some(id) != document.id_of(piece));
    former.map(picture_of).find(|picture| *picture == path)
}

/// A card that has not been committed is in nobody else's saves.
pub fn may_be_in_saves(document: &Document, id: &str) -> bool {
    let facts = document.facts();
    facts.is_in_project && !facts.is_draft && document.is_in_baseline(id)
}

/// The move that the new path needs, if there is a file to move. The error says why the path must stay.
fn picture_move(
    facts: &Facts,
    artwork: &Artwork,
    (from, to): (&str, &str),
    is_shared: bool,
    editor: Abilities,
) -> Result<Option<EditIntent>, String> {
    why_unportable(to).map_or(Ok(()), Err)?;
    let Some(file) = artwork.file(from) else { return Ok(None) };
    let place = artwork.place_for(to).ok_or_else(|| format!("{} is taken, or behind a link", excerpt(to)))?;
    if is_shared {
        Err("another card uses it".into())
    } else if let Some(user) = other_user(facts, artwork, from) {
        Err(format!("{user} names it too"))
    } else if !editor.moves_files {
        Err("this editor cannot move a file".into())
    } else {
        Ok(Some(EditIntent::Move { from: file, to: place }))
    }
}

/// A file whose mention of the picture we would not change: other JSON, or a test of a fixture.
fn other_user(facts: &Facts, artwork: &Artwork, picture: &str) -> Option<String> {
    // JSON may escape a slash, so the folders are left out.
    let name = format!("/{}", picture.rsplit('/').next()?);
    let saved = artwork.json_files_with(&name).into_iter().find(|path| Some(path) != facts.cards_path.as_ref());
    let names_it = |file: &&Arc<SourceFile>| {
        if !file.is_java() {
            file.text.contains(&name)
        } else {
            let literals = literals_of(&file.text, picture);
            !literals.is_empty() && provenances(&file.text, &literals).iter().any(|cards| cards.fixture)
        }
    };
    let in_sources = || facts.sources.files().map(|file| &file.source).find(names_it).map(|file| file.name());
    saved.map(|path| file_name(&path)).or_else(in_sources)
}
