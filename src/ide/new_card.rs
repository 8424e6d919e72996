//! Creates a card with everything that the game needs: an id, a picture, an upgrade and its entries in the lists.

use super::completion::{CardContent, blank_card};
use super::membership::{texture_path_of, with_presumed_sets};
use super::scaffold::{insertion, upgrades};
use super::working_copy::WorkingCopy;
use crate::cards::change::{Change, EditIntent, LogEntry, LogPlace};
use crate::cards::description::TextEffects;
use crate::cards::diagnostics::{CardContext, CardIndex, UniqueField};
use crate::cards::document::{Document, PieceId};
use crate::cards::drafts::{choice, picture_path, set_text};
use crate::cards::facts::{ArtworkLookup, ListKind, why_unportable};
use crate::cards::model::{EnumKind, list, snake_case, title_case, trim};
use crate::cards::syntax::{
    Draft, Edit, Entry, Snippet, Span, TabStop, append_entries, apply_edits, edits_between, excerpt, read_tree,
};

pub struct NewCard {
    pub id: String,
    pub change: Change,
    /// The number that the author is likely to change first, in the text after the change.
    pub first_number: Option<Span>,
}

/// The three fields that must differ from every other card's.
struct CardNames {
    id: String,
    name: String,
    picture: String,
}

/// What a new card starts from.
#[derive(Clone, Copy)]
pub enum CardTemplate<'m> {
    PlainAttack,
    Description(&'m str),
    CopyOf(PieceId),
}

/// Adds a card at the end of the list. The error is for the author.
pub fn new_card(copy: &WorkingCopy, name: &str, model: CardTemplate) -> Result<NewCard, String> {
    let document = copy.document;
    let count = document.count().ok_or("The file has syntax errors; fix them first")?;
    let name = trim(name);
    if document.count_with(UniqueField::Name, name) > 0 {
        return Err(format!("Another card is named {}", excerpt(name)));
    }
    let id = free_id(document, name).ok_or("The name needs a letter or a digit, from which to make an id")?;
    let identity = CardNames { picture: picture_for(document, &id), id, name: name.into() };
    let (vocabulary, mut remarks) = (&document.facts().vocabulary, None);
    let start = match model {
        CardTemplate::CopyOf(original) => document.card_text(original),
        CardTemplate::PlainAttack => CardContent::usual(vocabulary).and_then(|content| blank_card(document, &content)),
        CardTemplate::Description(text) => {
            let read = TextEffects::of(text, vocabulary);
            let content = CardContent::described(vocabulary, text, &read);
            remarks = content.as_ref().and_then(|content| remarks_on(text, &read, content.target));
            content.and_then(|content| blank_card(document, &content))
        }
    };
    let made = start.and_then(|start| with_names(copy, &start, &identity, count + 1));
    let (card, mut intents) = made.ok_or("The card needs an id, a name and a texturePath before it can be copied")?;
    intents.extend(remarks);

    // A description has given the effects, so the cost and the rarity are what is left to choose.
    let is_described = matches!(model, CardTemplate::Description(_));
    let snippet = if is_described { CardContext::with_text(&card, document.facts(), with_tab_stops) } else { None };
    let text = document.text().to_string();
    let tree = read_tree(&text);
    let is_list = |entry: &&Entry| entry.name().eq_ignore_ascii_case("cards");
    let list = tree.node.as_ref().and_then(|root| root.entries().iter().find(is_list));
    let list = list.filter(|list| list.node.is_array()).ok_or("The file has no list of cards yet")?;
    let new = Draft::Source(snippet.unwrap_or_else(|| card.as_str().into()));
    let edit = append_entries(&text, &list.node, &[(None, new)]);
    let number = CardContext::with_text(&card, document.facts(), |context| {
        let base = &context.card.as_ref()?.base;
        if is_described { base.cost.span() } else { base.effects().first()?.value.span() }
    });
    let first_number = number.zip(edit.new.text.find(&card)).map(|(number, at)| number.shifted(edit.span.start + at));
    Ok(NewCard { id: identity.id, change: Change { edits: vec![edit], intents }, first_number })
}

/// Tells the author what we could not read in their text, and what we have guessed.
fn remarks_on(text: &str, read: &TextEffects, target: &str) -> Option<EditIntent> {
    let unread: Vec<String> = read.unread.iter().map(|span| excerpt(&text[span.range()])).collect();
    let mut remarks = read.guesses.clone();
    if let Some(meant) = read.target.filter(|&meant| meant != target) {
        remarks
            .push(format!("The game has no target {meant}, so the card has {target}; check that it is the right one"));
    }
    if read.effects.is_empty() {
        remarks.push("No effect could be read in the text, so the card has a plain one for now; check it".into());
    } else if !unread.is_empty() {
        remarks.insert(0, format!("Kept as text, with no effect in the game: {}", list(&unread, "and")));
    }
    (!remarks.is_empty()).then(|| EditIntent::Warn(remarks.join(". ") + "."))
}

/// The card with tab stops on its cost and rarity. The upgrade shares them where its values are the same.
fn with_tab_stops(context: &CardContext) -> Option<Snippet> {
    let (card, vocabulary) = (context.card.as_ref()?, &context.facts.vocabulary);
    let (cost, rarity) = (card.base.cost.get()?, card.base.rarity.get()?);
    let mut edits = Vec::new();
    for version in [&card.base].into_iter().chain(card.upgrade()) {
        if version.cost.get() == Some(cost) {
            edits.push(Edit::replace(version.cost.span()?, Snippet::stop(TabStop::field("cost"), &cost.to_string())));
        }
        let rarities = choice("rarity", &rarity.name, vocabulary.names(EnumKind::Rarity));
        edits.push(Edit::replace(version.rarity.span()?, rarities.render("", "")));
    }
    Some(apply_edits(context.piece.text, &edits))
}

/// Gives a pasted card its own id, name and picture. Those that the author has changed already are kept.
pub fn make_new(copy: &WorkingCopy, piece: PieceId) -> Option<NewCard> {
    let document = copy.document;
    let (id, old) = (document.id_of(piece)?, document.card_text(piece)?);
    let name = document.with_card(piece, |card| card.base.name.get().map(String::from))?;
    let picture = texture_path_of(document, piece)?;
    let has_own_id = document.id_spans(id).len() == 1;
    let name = match document.count_with(UniqueField::Name, &name) {
        1 => name,
        _ => {
            let numbered = (2..).map(|number: usize| format!("{name} {number}"));
            let mut names = has_own_id.then(|| title_case(id)).into_iter().chain(numbered);
            names.find(|name| document.count_with(UniqueField::Name, name) == 0)?
        }
    };
    let id = if has_own_id { id.into() } else { free_id(document, &name)? };
    let picture =
        if document.count_with(UniqueField::Picture, &picture) == 1 { picture } else { picture_for(document, &id) };
    let identity = CardNames { id, name, picture };
    let (new, intents) = with_names(copy, &old, &identity, document.count()?)?;
    let change = Change { edits: edits_between(&old, &new), intents }.shifted(document.start_of(piece));
    Some(NewCard { id: identity.id, change, first_number: None })
}

/// The card's text with these names and an upgrade, and the intents that add it to the other files.
fn with_names(copy: &WorkingCopy, card: &str, identity: &CardNames, count: usize) -> Option<(String, Vec<EditIntent>)> {
    let (facts, CardNames { id, name, picture }) = (copy.document.facts(), identity);
    let edits: Vec<Edit> = CardContext::with_text(card, facts, |context| {
        let card = context.card.as_ref()?;
        let fields = [(card.id.read()?, id), (card.base.name.read()?, name), (card.texture_path.read()?, picture)];
        let upgrade = card.upgrade().and_then(|upgrade| set_text(upgrade.name.read()?, &format!("{name}+")));
        Some(fields.into_iter().filter_map(|(old, new)| set_text(old, new)).chain(upgrade).collect())
    })?;
    let renamed = apply_edits(card, &edits).text;
    let (scaffold, has_upgrade) = CardContext::with_text(&renamed, facts, |context| {
        let card = context.card.as_ref()?;
        let proposals = if card.upgrade.is_absent() { upgrades(context, card).unwrap_or_default() } else { Vec::new() };
        let scaffold = proposals.into_iter().next().map(|first| insertion(context.piece.text, card, first.draft));
        Some((scaffold.clone(), scaffold.is_some() || !card.upgrade.is_absent()))
    })?;

    let lists = [ListKind::Pool, ListKind::AllIds].into_iter().chain((!has_upgrade).then_some(ListKind::Pending));
    let mut intents: Vec<EditIntent> = lists.map(|list| EditIntent::Add { list, id: id.clone() }).collect();
    intents.extend(with_presumed_sets(copy));
    intents.extend(EditIntent::expect_count(count));
    if facts.artwork.as_ref().is_some_and(|artwork| artwork.place_for(picture).is_some()) {
        intents.push(EditIntent::Placeholder(picture.clone()));
    }
    for list in facts.lists(ListKind::AllIds).filter(|list| !list.is_editable()) {
        intents.push(EditIntent::Warn(format!("Add {} to {} by hand.", excerpt(id), list.file.class())));
    }
    let text = apply_edits(&renamed, scaffold.as_slice()).text;
    let entries = [LogPlace::Id, LogPlace::NewCard].map(|place| LogEntry::of_card(id, place, None, &text));
    intents.push(EditIntent::Log(entries.into()));
    Some((text, intents))
}

/// `eclair` for "Éclair", or `eclair_2` if a card has that id or its picture.
fn free_id(document: &Document, name: &str) -> Option<String> {
    let plain = portable(&Some(snake_case(&deunicode::deunicode(name))).filter(|id| !id.is_empty())?);
    let mut ids = [plain.clone()].into_iter().chain((2..).map(|number: usize| format!("{plain}_{number}")));
    ids.find(|id| {
        document.card(id).is_none() && document.count_with(UniqueField::Picture, &picture_for(document, id)) == 0
    })
}

/// Windows cannot hold `aux.png`, so `aux` gives `aux_card`.
fn portable(id: &str) -> String {
    if why_unportable(&picture_path(id)).is_some() { format!("{id}_card") } else { id.into() }
}

/// The conventional path. If the picture exists already as `Peat_Wall.png`, the card uses that spelling.
fn picture_for(document: &Document, id: &str) -> String {
    let usual = picture_path(&portable(id));
    match document.facts().artwork.as_ref().map(|artwork| artwork.look_up(&usual)) {
        Some(ArtworkLookup::Misspelt(actual)) => actual,
        _ => usual,
    }
}
