//! A whole new card.

use super::items::{CompletionKind, Suggestion};
use super::site::CompletionSlot;
use crate::cards::description::{TextEffects, add_sentence, describe};
use crate::cards::drafts::{choice, first_effect_for, new_effect, usual_texture_path};
use crate::cards::model::{EffectStats, EnumKind, FieldSpec, ObjectKind, Vocabulary};
use crate::cards::syntax::{Draft, Snippet, Style, TabStop};
use crate::ide::markdown::escape;

/// How the file's cards are written.
#[derive(Default)]
pub struct CardStyle {
    /// How far a card indents its keys.
    pub indent: Option<String>,
    pub has_lore: bool,
}

/// What a new card does.
pub struct CardContent<'v> {
    pub target: &'v str,
    effects: Vec<EffectStats<'v>>,
    description: Snippet,
}

impl<'v> CardContent<'v> {
    fn usual_for(vocabulary: &'v Vocabulary, target: &'v str) -> Option<Self> {
        let effects = vec![first_effect_for(vocabulary, Some(target))?];
        Some(Self { target, description: describe(&effects, Some(target)), effects })
    }

    /// With the first target that the default effect suits.
    pub fn usual(vocabulary: &'v Vocabulary) -> Option<Self> {
        let suits = |target: &&str| vocabulary.default_effect().is_none_or(|kind| kind.suits(target));
        Self::usual_for(vocabulary, vocabulary.names(EnumKind::Target).find(suits)?)
    }

    /// A card needs an effect, so a text that gives none gets the nearest one, or else the usual one.
    pub fn described(vocabulary: &'v Vocabulary, text: &str, read: &TextEffects<'v>) -> Option<Self> {
        let mut description = Snippet::from(read.without_ignored_values(text).as_str());
        let effects = if read.effects.is_empty() {
            Vec::from_iter(TextEffects::nearest(text, vocabulary))
        } else {
            read.effects.clone()
        };
        if effects.is_empty() {
            let usual = Self::usual(vocabulary)?;
            // Beside a number of the author's, our sentence could contradict the text.
            if !text.contains(|c: char| c.is_ascii_digit()) {
                add_sentence(&mut description, &usual.description);
            }
            return Some(Self { description, ..usual });
        }
        // The game may have other names for its targets than the one that was read.
        let rank =
            |target: &&str| (Some(*target) != read.target, !effects.iter().all(|stats| stats.kind.suits(target)));
        Some(Self { target: vocabulary.names(EnumKind::Target).min_by_key(rank)?, effects, description })
    }

    /// As the game's own cards have it. With other names for the types, an attack has the first and a skill the second.
    fn card_type(&self, vocabulary: &'v Vocabulary) -> Option<&'v str> {
        let hurts = |stats: &EffectStats| {
            vocabulary.default_effect().is_none_or(|kind| kind == stats.kind) || stats.kind.name == "PIERCE"
        };
        let types = || vocabulary.names(EnumKind::CardType);
        if self.effects.iter().any(hurts) {
            return types().next();
        }
        let is_power = self.effects.first().is_some_and(|first| first.kind.name == "STRENGTH");
        types().find(|&name| is_power && name == "POWER").or_else(|| types().take(2).last())
    }
}

/// A card for each target, with as much around it as the file lacks.
pub fn items<'a>(vocabulary: &'a Vocabulary, slot: CompletionSlot, file: &'a CardStyle) -> Vec<Suggestion<'a>> {
    let contents = vocabulary.names(EnumKind::Target).filter_map(|target| CardContent::usual_for(vocabulary, target));
    let cards = contents.filter_map(|content| file.new_card(vocabulary, &content));
    let as_list = |card: Suggestion<'a>| Suggestion { value: Draft::Array(file.style(), vec![card.value]), ..card };
    let as_key = |list: Suggestion<'a>| Suggestion { label: "cards".into(), key: Some("cards"), ..list };
    let as_file =
        |list: Suggestion<'a>| Suggestion { value: Draft::Object(file.style(), vec![("cards", list.value)]), ..list };
    match slot {
        CompletionSlot::RootKey => cards.take(1).map(as_list).map(as_key).collect(),
        CompletionSlot::File => cards.map(as_list).map(as_file).collect(),
        _ => cards.collect(),
    }
}

impl CardStyle {
    fn style(&self) -> Style<'_> {
        Style { indent: self.indent.as_deref().or(Style::LINES.indent), ..Style::LINES }
    }

    pub fn new_card<'a>(&'a self, vocabulary: &'a Vocabulary, content: &CardContent) -> Option<Suggestion<'a>> {
        let CardContent { target, effects, description } = content;
        let list_style = if effects.len() == 1 { Style::ONE_LINE_ARRAY } else { self.style() };
        let effects = effects.iter().map(|&stats| new_effect(stats, Style::ONE_LINE_OBJECT));
        let id = Snippet::stop(TabStop::field("id"), "new_card");
        let member = |field: &'a FieldSpec| {
            let key = field.name.as_str();
            let one_of = |category: EnumKind, first: &str| choice(key, first, vocabulary.names(category));
            let value = match key {
                "id" => Draft::marked_string(&id),
                "name" => Draft::string_stop(TabStop::field(key), "New Card"),
                "description" => Draft::marked_string(description),
                "lore" if self.has_lore => Draft::string_stop(TabStop::Optional(key.into()), ""),
                "cost" => Draft::number_stop(TabStop::field(key), 1),
                "type" => one_of(EnumKind::CardType, content.card_type(vocabulary)?),
                "rarity" => one_of(EnumKind::Rarity, vocabulary.names(EnumKind::Rarity).next()?),
                "target" => Draft::string(target),
                "effects" => Draft::Array(list_style, effects.clone().collect()),
                "texturePath" => Draft::marked_string(&usual_texture_path(&id)),
                _ => return None,
            };
            Some((key, value))
        };
        let card = Draft::Object(self.style(), vocabulary.fields(ObjectKind::Card).iter().filter_map(member).collect());
        Some(Suggestion {
            detail: "new card".into(),
            documentation: format!("A whole card with every required key. It starts as: {}", escape(&description.text)),
            ..Suggestion::new(format!("card: {target}"), CompletionKind::Snippet, card)
        })
    }
}
