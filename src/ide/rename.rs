//! Renames a card's id, in the cards and in the other files.

use std::sync::Arc;

use super::cursor::at_cursor;
use super::membership::{presumed_sets, texture_path_of, with_presumed_sets};
use super::working_copy::WorkingCopy;
use crate::cards::change::{Change, EditIntent};
use crate::cards::diagnostics::{CardIndex, UniqueField};
use crate::cards::diff::json_value;
use crate::cards::document::{Document, PieceId};
use crate::cards::drafts::{picture_path, set_text};
use crate::cards::facts::{Artwork, Facts, why_unportable};
use crate::cards::model::{is_blank, list, snake_case, trim};
use crate::cards::syntax::{Edit, SourceFile, Span, excerpt, quote, source_span};
use crate::checkout::java::{JavaFile, literals_of};

/// What the client can do besides editing text.
#[derive(Clone, Copy, Default)]
pub struct ClientAbilities {
    pub moves_files: bool,
    /// Whether it can ask the author to confirm single edits.
    pub confirms: bool,
    /// The client is the command line, so advice names flags and not quick fixes.
    pub is_terminal: bool,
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
pub fn rename(copy: &WorkingCopy, offset: usize, new: &str, editor: ClientAbilities) -> Result<Change, String> {
    let document = copy.document;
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
    let id = document.with_card(piece, |card| card.id.span()).ok_or("The card cannot be read")?;
    let mut change: Change = [Edit::replace(id.shifted(document.start_of(piece)), quote(new))].into_iter().collect();
    // If the id is repeated, the other files go on meaning the card that keeps it.
    if document.id_spans(&old).len() == 1 {
        change.merge(rename_elsewhere(copy, piece, &old, new, editor));
        change.intents.extend(copy.log_id(piece, &change.edits));
    }
    Ok(change)
}

/// The id that this card had before the author typed over it, if other files or its picture still use that id.
pub fn former_id(copy: &WorkingCopy, piece: PieceId) -> Option<String> {
    let document = copy.document;
    let id = document.id_of(piece).filter(|id| trim(id) == *id && document.id_spans(id).len() == 1)?;
    let (unknown, facts) = (document.unknown_ids()?, document.facts());
    let card = json_value(&document.card_text(piece)?);
    let (name, picture) = (card["name"].as_str()?, card["texturePath"].as_str()?);
    let is_listed = facts.every_list().any(|list| list.contains(id));

    let mut ids = copy.former_ids(piece);
    // Where we have not seen the card before, its name and its picture may both still show the old id.
    let of_name = snake_case(name);
    if picture == picture_path(&of_name)
        && unknown.contains(of_name.as_str())
        && !is_listed
        && !copy.is_committed(&of_name)
    {
        ids.push(of_name);
    }
    let has_old_picture = |old: &str| picture == picture_path(old) && facts.artwork.is_some() && !is_listed;
    let is_still_listed = |old: &str| unknown.contains(old) || presumed_sets(copy).iter().any(|set| set.contains(old));
    let is_in_use = |old: &String| match document.card(old) {
        None => is_still_listed(old) || has_old_picture(old),
        // Another card has taken the id. While its own rename is unfinished too, the other files still mean this card.
        Some(holder) => !is_listed && copy.former_ids(holder).iter().any(|id| unknown.contains(id.as_str())),
    };
    ids.into_iter().find(is_in_use)
}

/// The rest of a rename, besides the id itself: the other files, and the card's picture.
pub fn rename_elsewhere(copy: &WorkingCopy, piece: PieceId, old: &str, new: &str, editor: ClientAbilities) -> Change {
    let document = copy.document;
    let (mut change, mut texts) = (Change::default(), vec![(old.to_owned(), new.to_owned())]);
    // If the new id is no valid file name, the picture gets the name of the card's first id.
    let is_file_name = |id: &str| id.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'));
    let name = [new.to_owned()].into_iter().chain(copy.key_of(piece).map(|key| key.id)).find(|id| is_file_name(id));
    let from = picture_to_move(copy, piece).unwrap_or_else(|| picture_path(old));
    let to = name.map_or(from.clone(), |id| picture_path(&id));
    let path = document.with_card(piece, |card| {
        let path = card.texture_path.read()?;
        // The author may have typed over the path too.
        let is_ahead = path.value == to && document.facts().artwork.as_ref()?.file(&to).is_none();
        (from != to && (path.value == from || is_ahead)).then(|| Vec::from_iter(set_text(path, &to)))
    });
    if let (Some(edits), Some(artwork)) = (path, &document.facts().artwork) {
        let obstacle = if document.count_with(UniqueField::Picture, &from) > edits.len() {
            Some("another card uses it".into())
        } else if let Some(user) = other_user(document.facts(), &**artwork, &from) {
            Some(format!("{user} names it too"))
        } else {
            (!editor.moves_files).then(|| "this editor cannot move a file".into())
        };
        match picture_move(&**artwork, &from, &to, obstacle) {
            Ok(intents) => {
                change = Change { edits, intents }.shifted(document.start_of(piece));
                texts.push((from, to));
            }
            Err(reason) => change.intents.push(EditIntent::Warn(format!("The picture keeps its name: {reason}."))),
        }
    }
    change.intents.push(EditIntent::Rename { texts, with_doubtful: editor.confirms });
    change.intents.extend(with_presumed_sets(copy));
    change.intents.extend(fixture_warning(document.facts(), old).map(EditIntent::Warn));
    if may_be_in_saves(copy, old) {
        let warning = format!("Players' saves hold card ids, so a save with {} will no longer load.", excerpt(old));
        change.intents.push(EditIntent::Warn(warning));
    }
    change
}

/// A warning about the tests' JSON files that have the id and no cards of their own. They may or may not mean this
/// card.
fn fixture_warning(facts: &Facts, id: &str) -> Option<String> {
    let mut files = facts.artwork.as_ref()?.json_files_with(&quote(id));
    let is_renamed =
        |file: &SourceFile| facts.sources.has(&file.path) || facts.list_files().any(|list| list.path == file.path);
    files.retain(|file| !file.has_cards() && !is_renamed(file));
    let (names, id) = (list(files.iter().map(|file| file.name()), "and"), excerpt(id));
    (!files.is_empty())
        .then(|| format!("{id} is left in {names}. If a test's fixture means this card, change it there too."))
}

/// The card's picture, if that is named after one of its ids. It may have been left behind by an earlier rename.
fn picture_to_move(copy: &WorkingCopy, piece: PieceId) -> Option<String> {
    let path = texture_path_of(copy.document, piece)?;
    copy.former_ids(piece).iter().map(|id| picture_path(id)).find(|picture| *picture == path)
}

/// Whether players' saves may hold this id. A card that was never committed is in nobody else's saves.
pub fn may_be_in_saves(copy: &WorkingCopy, id: &str) -> bool {
    let facts = copy.document.facts();
    facts.is_in_project && !facts.is_draft && copy.is_committed(id)
}

/// The move that the new path needs, if there is a file to move. The error says why the path must stay.
fn picture_move(
    artwork: &dyn Artwork,
    from: &str,
    to: &str,
    obstacle: Option<String>,
) -> Result<Vec<EditIntent>, String> {
    if let Some(reason) = why_unportable(to) {
        return Err(reason);
    }
    let Some(from) = artwork.file(from) else { return Ok(Vec::new()) };
    let to = artwork.place_for(to).ok_or_else(|| format!("{} is taken, or behind a link", excerpt(to)))?;
    obstacle.map_or(Ok(vec![EditIntent::Move { from, to }]), Err)
}

/// A file whose mention of the picture we would not change: other JSON, or a test of a fixture.
fn other_user(facts: &Facts, artwork: &dyn Artwork, picture: &str) -> Option<String> {
    // JSON may escape a slash, so the folders are left out.
    let name = format!("/{}", picture.rsplit('/').next()?);
    let saved = artwork.json_files_with(&name).into_iter().find(|file| Some(&file.path) != facts.cards_path.as_ref());
    let is_in_a_fixture =
        |text: &str| JavaFile::new(text).card_sources(&literals_of(text, picture)).iter().any(|cards| cards.fixture);
    let names_it =
        |file: &&Arc<SourceFile>| if file.is_java() { is_in_a_fixture(&file.text) } else { file.text.contains(&name) };
    let in_sources = || facts.sources.files().map(|file| &file.source).find(names_it).map(|file| file.name());
    saved.map(|file| file.name()).or_else(in_sources)
}

/// The id by which the tests know a card. Until a rename is finished, that is its old id.
pub fn id_in_tests(copy: &WorkingCopy, piece: PieceId) -> Option<String> {
    former_id(copy, piece).or_else(|| copy.document.id_of(piece).map(String::from))
}
