//! A whole new card.

use super::items::{CompletionKind, Item};
use super::site::Slot;
use crate::ide::markdown::escape;
use crate::model::description::describe;
use crate::model::drafts::{choice, new_effect, usual_effect, usual_texture_path};
use crate::model::{Category, FieldSpec, Shape, Term, Vocabulary};
use crate::syntax::{Draft, Snippet, Style, TabStop};

/// How the file's cards are written.
#[derive(Default)]
pub struct CardStyle {
    /// How far a card indents its keys.
    pub indent: Option<String>,
    pub has_lore: bool,
}

impl CardStyle {
    fn style(&self) -> Style<'_> {
        Style { indent: self.indent.as_deref().or(Style::LINES.indent), ..Style::LINES }
    }
}

/// A card with the first target that the default effect suits.
pub fn usual_card<'a>(vocabulary: &'a Vocabulary, card_style: &'a CardStyle) -> Option<Draft<'a>> {
    let suits = |target: &&Term| vocabulary.default_effect().is_none_or(|kind| kind.suits(&target.name));
    let target = vocabulary.terms(Category::Target).iter().find(suits)?;
    Some(new_card(vocabulary, target, card_style.style(), card_style.has_lore)?.value)
}

/// A card for each target, with as much around it as the file lacks.
pub fn items<'a>(vocabulary: &'a Vocabulary, slot: Slot<'_>, card_style: &'a CardStyle) -> Vec<Item<'a>> {
    let style = card_style.style();
    let cards = vocabulary
        .terms(Category::Target)
        .iter()
        .filter_map(|target| new_card(vocabulary, target, style, card_style.has_lore));
    let as_list = |card: Item<'a>| Item { value: Draft::Array(style, vec![card.value]), ..card };
    match slot {
        Slot::RootKey => {
            cards.take(1).map(|card| Item { label: "cards".into(), key: Some("cards"), ..as_list(card) }).collect()
        }
        Slot::File => cards
            .map(as_list)
            .map(|list| Item { value: Draft::Object(style, vec![("cards", list.value)]), ..list })
            .collect(),
        _ => cards.collect(),
    }
}

fn new_card<'a>(vocabulary: &'a Vocabulary, target: &Term, style: Style<'a>, has_lore: bool) -> Option<Item<'a>> {
    let stats = usual_effect(vocabulary, Some(&target.name))?;
    let description = describe(&[stats], Some(&target.name));
    // A card that cannot hurt anyone is more likely the second type of card than an attack.
    let is_attack = vocabulary.default_effect().is_none_or(|kind| kind == stats.kind);
    let id = Snippet::stop(TabStop::field("id"), "new_card");
    let value = |field: &'a FieldSpec| {
        let key = field.name.as_str();
        let one_of = |category: Category, first: &str| choice(key, first, vocabulary.names(category));
        Some(match key {
            "id" => Draft::marked_string(&id),
            "name" => Draft::string_stop(TabStop::field(key), "New Card"),
            "description" => Draft::marked_string(&description),
            "lore" if has_lore => Draft::string_stop(TabStop::Optional(key.into()), ""),
            "cost" => Draft::number_stop(TabStop::field(key), 1),
            "type" => one_of(
                Category::CardType,
                vocabulary.names(Category::CardType).take(if is_attack { 1 } else { 2 }).last()?,
            ),
            "rarity" => one_of(Category::Rarity, vocabulary.names(Category::Rarity).next()?),
            "target" => Draft::string(&target.name),
            "effects" => Draft::Array(Style::ONE_LINE_ARRAY, vec![new_effect(stats, Style::ONE_LINE_OBJECT)]),
            "texturePath" => Draft::marked_string(&usual_texture_path(&id)),
            _ => return None,
        })
    };
    let members = vocabulary.fields(Shape::Card).iter().filter_map(|field| Some((field.name.as_str(), value(field)?)));
    Some(Item {
        detail: "new card".into(),
        documentation: format!("A whole card with every required key. It starts as: {}", escape(&description.text)),
        ..Item::new(format!("card: {}", target.name), CompletionKind::Snippet, Draft::Object(style, members.collect()))
    })
}
