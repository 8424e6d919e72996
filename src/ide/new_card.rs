//! A new card with all that the game needs of one: an id, a picture, an upgrade and its place in the lists.

use super::completion::blank_card;
use super::scaffold::{insertion, upgrades};
use crate::document::{Document, PieceId};
use crate::edit::{Change, EditIntent};
use crate::model::drafts::picture_of;
use crate::model::effect_edits::set_text;
use crate::model::{snake_case, title_case, trim};
use crate::project::ListKind;
use crate::rules::{CardContext, Cards, Distinct};
use crate::syntax::{Draft, Edit, Span, append_entries, apply_edits, edits_between, excerpt, read_tree};

pub struct NewCard {
    pub id: String,
    pub change: Change,
    /// Its first effect's value, in the text after the change.
    pub first_value: Option<Span>,
}

/// What tells a card from all others.
struct Identity {
    id: String,
    name: String,
    picture: String,
}

/// Adds a card at the end of the list: a copy of `original`, or else a plain attack. The error is for the author.
pub fn new_card(document: &Document, name: &str, original: Option<PieceId>) -> Result<NewCard, String> {
    let count = document.count().ok_or("The file has syntax errors; fix them first")?;
    let name = trim(name);
    if document.count_with(Distinct::Name, name) > 0 {
        return Err(format!("Another card is named {}", excerpt(name)));
    }
    let id = free_id(document, name).ok_or("The name needs a letter or a digit, from which to make an id")?;
    let identity = Identity { picture: picture_of(&id), id, name: name.into() };
    let model = match original {
        Some(original) => text_of(document, original).map(|(_, text)| text),
        None => blank_card(document),
    };
    let made = model.and_then(|model| with_identity(document, &model, &identity, count + 1));
    let (card, intents) = made.ok_or("The card needs an id, a name and a texturePath before it can be copied")?;

    let text = document.text().to_string();
    let tree = read_tree(&text);
    let is_list = |key: &str| key.eq_ignore_ascii_case("cards");
    let list = tree.node.as_ref().and_then(|root| root.entries().iter().find(|entry| is_list(entry.name())));
    let list = list.filter(|list| list.node.is_array()).ok_or("The file has no list of cards yet")?;
    let edit = append_entries(&text, &list.node, &[(None, Draft::Source(card.as_str().into()))]);
    let value = CardContext::with_text(&card, document.facts(), |context| {
        context.card.as_ref()?.base.effects().first()?.value.span()
    });
    let first_value = value.zip(edit.new.text.find(&card)).map(|(value, at)| value.shifted(edit.span.start + at));
    Ok(NewCard { id: identity.id, change: Change { edits: vec![edit], intents }, first_value })
}

/// Gives a pasted card its own id, name and picture. Those that the author has changed already are kept.
pub fn make_new(document: &Document, piece: PieceId) -> Option<NewCard> {
    let (id, (span, old)) = (document.id_of(piece)?, text_of(document, piece)?);
    let (name, picture) = document.visit(piece, |context| {
        let card = context.card.as_ref()?;
        Some((card.base.name.get()?.to_owned(), card.texture_path.get()?.to_owned()))
    })?;
    let has_own_id = document.id_spans(id).len() == 1;
    let name = match document.count_with(Distinct::Name, &name) {
        1 => name,
        _ => {
            let numbered = (2..).map(|number: usize| format!("{name} {number}"));
            let mut names = has_own_id.then(|| title_case(id)).into_iter().chain(numbered);
            names.find(|name| document.count_with(Distinct::Name, name) == 0)?
        }
    };
    let id = if has_own_id { id.into() } else { free_id(document, &name)? };
    let picture = if document.count_with(Distinct::Picture, &picture) == 1 { picture } else { picture_of(&id) };
    let identity = Identity { id, name, picture };
    let (new, intents) = with_identity(document, &old, &identity, document.count()?)?;
    let change = Change { edits: edits_between(&old, &new), intents }.shifted(span.start);
    Some(NewCard { id: identity.id, change, first_value: None })
}

/// The card's text with this identity and an upgrade, and what it needs of the other files.
fn with_identity(
    document: &Document,
    card: &str,
    identity: &Identity,
    count: usize,
) -> Option<(String, Vec<EditIntent>)> {
    let (facts, Identity { id, name, picture }) = (document.facts(), identity);
    let edits: Vec<Edit> = CardContext::with_text(card, facts, |context| {
        let card = context.card.as_ref()?;
        let fields = [(card.id.read()?, id), (card.base.name.read()?, name), (card.texture_path.read()?, picture)];
        let upgrade = card.upgrade().and_then(|upgrade| set_text(upgrade.name.read()?, &format!("{name}+")));
        Some(fields.into_iter().filter_map(|(old, new)| set_text(old, new)).chain(upgrade).collect())
    })?;
    let renamed = apply_edits(card, &edits).text;
    let (scaffold, has_upgrade) = CardContext::with_text(&renamed, facts, |context| {
        let card = context.card.as_ref()?;
        let first = card.upgrade.is_absent().then(|| upgrades(context, card).ok()?.into_iter().next()).flatten();
        let scaffold = first.map(|upgrade| insertion(context.piece.text, card, upgrade.draft));
        let has_upgrade = scaffold.is_some() || !card.upgrade.is_absent();
        Some((scaffold, has_upgrade))
    })?;

    let lists = [ListKind::Pool, ListKind::AllIds].into_iter().chain((!has_upgrade).then_some(ListKind::Pending));
    let mut intents: Vec<EditIntent> = lists.map(|list| EditIntent::Add { list, id: id.clone() }).collect();
    intents.extend(EditIntent::expect_count(count));
    let lacks_picture = facts.artwork.as_ref().is_some_and(|artwork| artwork.place_for(picture).is_some());
    intents.extend(lacks_picture.then(|| EditIntent::Placeholder(picture.clone())));
    let fixed_lists = facts.lists(ListKind::AllIds).filter(|list| !list.is_editable());
    intents.extend(
        fixed_lists.map(|list| EditIntent::Warn(format!("Add {} to {} by hand.", excerpt(id), list.file.class()))),
    );
    Some((apply_edits(&renamed, scaffold.as_slice()).text, intents))
}

/// `eclair` for "Éclair", or `eclair_2` if a card has that id or its picture.
fn free_id(document: &Document, name: &str) -> Option<String> {
    let plain = Some(snake_case(&deunicode::deunicode(name))).filter(|id| !id.is_empty())?;
    let mut ids = [plain.clone()].into_iter().chain((2..).map(|number: usize| format!("{plain}_{number}")));
    ids.find(|id| document.card(id).is_none() && document.count_with(Distinct::Picture, &picture_of(id)) == 0)
}

/// A card without the comma and the comments after it.
fn text_of(document: &Document, piece: PieceId) -> Option<(Span, String)> {
    document.visit(piece, |context| {
        let span = context.card.as_ref().filter(|_| !context.piece.has_errors())?.base.node.span;
        Some((span.shifted(document.start_of(piece)), context.piece.text[span.range()].into()))
    })
}
