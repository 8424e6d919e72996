//! What can go in each place within a card.

use std::cell::OnceCell;

use itertools::Itertools;

use super::site::{CompletionSite, CompletionSlot};
use crate::cards::description::TextEffects;
use crate::cards::diagnostics::CardContext;
use crate::cards::drafts::{choice, default_value, new_effect, picture_path, suits};
use crate::cards::facts::Artwork;
use crate::cards::model::{
    Card, Effect, EffectKind, EffectStats, EnumKind, EnumValue, FieldSpec, FieldType, ObjectKind, Quantity, Vocabulary,
    list, usual_stats,
};
use crate::cards::syntax::{Draft, Entry, Style, TabStop};
use crate::ide::docs::{field_doc, term_doc};
use crate::ide::scaffold::{UpgradeProposal, upgrades};

const AS_IN_BASE: &str = "as in the base card";
const AS_DESCRIBED: &str = "as the description says";
/// Each one is opened, for its size.
const MAX_PICTURES: usize = 1000;

pub struct Suggestion<'a> {
    pub label: String,
    pub kind: CompletionKind,
    pub detail: String,
    pub documentation: String,
    pub key: Option<&'a str>,
    pub value: Draft<'a>,
    /// It writes a whole upgrade.
    pub is_scaffold: bool,
    pub fits: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Key,
    Enum,
    Value,
    Snippet,
    File,
}

/// A card with a cursor in it.
struct CompletionContext<'s, 'a> {
    context: &'s CardContext<'a>,
    site: &'s CompletionSite<'a>,
    card: &'s Card<'a>,
    vocabulary: &'a Vocabulary,
    /// The game would accept the card, apart from what is being typed.
    is_valid: bool,
    described: OnceCell<Vec<EffectStats<'a>>>,
}

pub fn items<'a>(context: &CardContext<'a>, site: &CompletionSite<'a>, is_valid: bool) -> Vec<Suggestion<'a>> {
    let Some(card) = &context.card else { return Vec::new() };
    let vocabulary = &context.facts.vocabulary;
    let context = CompletionContext { context, site, card, vocabulary, is_valid, described: OnceCell::new() };
    match site.slot {
        CompletionSlot::Key { shape, entry } => context.keys(shape, entry),
        CompletionSlot::Value { shape, key } => {
            vocabulary.field(shape, key).map(|field| context.values(shape, field)).unwrap_or_default()
        }
        CompletionSlot::Effect => context.effects(),
        CompletionSlot::Card | CompletionSlot::File | CompletionSlot::RootKey => Vec::new(),
    }
}

impl<'a> Suggestion<'a> {
    pub fn new(label: impl Into<String>, kind: CompletionKind, value: Draft<'a>) -> Self {
        let (detail, documentation) = Default::default();
        Self { label: label.into(), kind, detail, documentation, key: None, value, is_scaffold: false, fits: true }
    }

    /// A suggestion for a field, whose value is still to be set.
    fn of_field(field: &FieldSpec) -> Self {
        let detail = field.kind.as_ref().replace('`', "");
        Self { detail, ..Self::new(&field.name, CompletionKind::Value, Draft::string("")) }
    }
}

impl<'a> CompletionContext<'_, 'a> {
    fn keys(&self, shape: ObjectKind, typed: Option<&Entry>) -> Vec<Suggestion<'a>> {
        let entries = self.site.container.map_or(&[][..], |object| object.entries());
        let others = || entries.iter().filter(|&entry| typed.is_none_or(|typed| !std::ptr::eq(entry, typed)));
        let missing =
            self.vocabulary.fields(shape).iter().filter(|field| others().all(|entry| entry.name() != field.name));
        let item = |field: &'a FieldSpec| {
            let item = if self.site.has_colon {
                Suggestion { value: Draft::string(&field.name), ..Suggestion::of_field(field) }
            } else {
                Suggestion { key: Some(&field.name), ..self.likeliest(shape, field) }
            };
            Suggestion { kind: CompletionKind::Key, documentation: field_doc(self.vocabulary, field), ..item }
        };
        missing.sorted_by_key(|field| !field.required).map(item).collect()
    }

    fn values(&self, shape: ObjectKind, field: &FieldSpec) -> Vec<Suggestion<'a>> {
        if let FieldType::Enum(category) = field.kind {
            return self.terms(category);
        }
        if field.name == "texturePath"
            && let Some(artwork) = &self.context.facts.artwork
        {
            return self.pictures(&**artwork);
        }
        let mut item = self.likeliest(shape, field);
        if let Draft::Source(source) = &item.value {
            item.label = serde_json::from_str(&source.text).unwrap_or_else(|_| source.text.clone());
            // The author has picked the whole value, so it gets no tab stop. Selected text would be lost with the next
            // keystroke.
            item.value = Draft::Source(source.text.clone().into());
        }
        if shape == ObjectKind::Upgrade {
            item.detail = "from the base card".into();
        }
        // Once the author has typed something else, our suggested text is withdrawn, or Enter would write it over
        // theirs.
        let typed = self.context.piece.text[self.site.token.range()].trim_matches('"');
        let is_wanted = match field.kind {
            FieldType::Integer | FieldType::Decimal => typed.is_empty(),
            FieldType::Upgrade if typed == "null" => item.label != typed,
            _ => item.label.starts_with(typed) && item.label != typed,
        };
        is_wanted.then(|| Suggestion { documentation: field_doc(self.vocabulary, field), ..item }).into_iter().collect()
    }

    fn terms(&self, category: EnumKind) -> Vec<Suggestion<'a>> {
        let inherited = match category {
            EnumKind::Rarity if self.site.in_upgrade => self.card.base.rarity.get().map(|rarity| &rarity.name),
            EnumKind::Effect => self.base_effect().and_then(|effect| effect.kind).map(|kind| &kind.name),
            _ => None,
        };
        let mut terms: Vec<&EnumValue> = self.vocabulary.terms(category).iter().collect();
        let described = if category == EnumKind::Effect { self.described_effects() } else { &[] };
        let place = |term: &EnumValue| described.iter().position(|stats| stats.kind.name == term.name);
        terms.sort_by_key(|term| (Some(&term.name) != inherited, place(term).unwrap_or(usize::MAX)));
        let item = |term: &EnumValue| {
            let fits = suits(self.vocabulary, self.card, category, &term.name);
            let detail = match category {
                EnumKind::Effect if !fits => {
                    format!("does not fit target {}", self.card.target_name().unwrap_or_default())
                }
                EnumKind::Target if !fits => {
                    let kinds = self.card.base.effects().iter().filter_map(|effect| effect.kind);
                    let unsuited = kinds.filter(|kind| !kind.suits(&term.name)).map(|kind| &kind.name);
                    format!("does not fit {}", list(unsuited.take(3), "and"))
                }
                _ if Some(&term.name) == inherited => AS_IN_BASE.into(),
                _ if place(term).is_some() => AS_DESCRIBED.into(),
                _ => category.to_string(),
            };
            let item = Suggestion::new(&term.name, CompletionKind::Enum, Draft::string(&term.name));
            Suggestion { detail, documentation: term_doc(self.vocabulary, category, term), fits, ..item }
        };
        terms.into_iter().map(item).collect()
    }

    /// The card's own picture first, then those in the same folder.
    fn pictures(&self, artwork: &dyn Artwork) -> Vec<Suggestion<'a>> {
        let usual = picture_path(self.card.id.get().unwrap_or_default());
        let folder = usual.trim_end_matches(|c| c != '/');
        let wanted = self.context.facts.settings.artwork_size;
        let mut pictures: Vec<&String> = artwork.pictures().iter().collect();
        pictures.sort_by_key(|&path| (*path != usual, !path.starts_with(folder)));
        let item = |path: &String| {
            let (width, height) = artwork.size_of(path)?;
            Some(Suggestion {
                detail: format!("{width} × {height}"),
                documentation: format!("Card artwork should be {} × {}.", wanted.width, wanted.height),
                fits: (width, height) == (wanted.width, wanted.height),
                ..Suggestion::new(path, CompletionKind::File, Draft::string(path))
            })
        };
        pictures.into_iter().take(MAX_PICTURES).filter_map(item).collect()
    }

    fn effects(&self) -> Vec<Suggestion<'a>> {
        let model = self.card.base.effects().iter().find(|effect| !effect.node.entries().is_empty());
        let style = model.map_or(Style::ONE_LINE_OBJECT, |effect| Style::of(effect.node, self.context.piece.text));
        let whole = |item: Suggestion<'a>| {
            let kind = self.vocabulary.effect(&item.label)?;
            let value = new_effect(self.likeliest_stats(kind), style);
            Some(Suggestion { kind: CompletionKind::Snippet, value, ..item })
        };
        self.terms(EnumKind::Effect).into_iter().filter_map(whole).collect()
    }

    /// The effects that the description gives, and that the list lacks apart from the one at the cursor.
    fn described_effects(&self) -> &[EffectStats<'a>] {
        self.described.get_or_init(|| self.read_description())
    }

    fn read_description(&self) -> Vec<EffectStats<'a>> {
        let Some(version) = self.card.version(self.site.in_upgrade) else { return Vec::new() };
        let mut effects = TextEffects::of(version.description.get().unwrap_or_default(), self.vocabulary).effects;
        for other in version.effects().iter().filter(|effect| !effect.node.span.meets(self.site.token)) {
            if let Some(index) = effects.iter().position(|stats| Some(stats.kind) == other.kind) {
                effects.remove(index);
            }
        }
        effects
    }

    fn likeliest_stats(&self, kind: &'a EffectKind) -> EffectStats<'a> {
        let mut known =
            self.described_effects().iter().copied().chain(self.base_effect().and_then(EffectStats::of_effect));
        known.find(|stats| stats.kind == kind).unwrap_or(usual_stats(kind))
    }

    /// The likeliest value of a field here.
    fn likeliest(&self, shape: ObjectKind, field: &FieldSpec) -> Suggestion<'a> {
        let item = |value: Draft<'a>| Suggestion { value, ..Suggestion::of_field(field) };
        let likely = match (shape, field.kind) {
            (_, FieldType::Upgrade) if self.is_valid => {
                let preferred = upgrades(self.context, self.card).ok().and_then(|upgrades| upgrades.into_iter().next());
                preferred.map(|UpgradeProposal { title, mut draft, .. }| {
                    // A comma just before the cursor was typed for this key, so it does not show the author's style.
                    if let Draft::Object(style, _) = &mut draft {
                        let last_comma = self.card.base.node.entries().last().and_then(|entry| entry.comma);
                        style.trailing_comma &= last_comma >= Some(self.site.token.end);
                    }
                    Suggestion { detail: title, is_scaffold: true, ..item(draft) }
                })
            }
            (ObjectKind::Effect, FieldType::Enum(category)) => {
                let terms = self.terms(category);
                let mut fitting = terms.iter().filter(|term| term.fits).map(|term| term.label.as_str());
                fitting.next().map(|first| item(choice(&field.name, first, fitting)))
            }
            (ObjectKind::Effect, FieldType::Integer) => {
                self.effect_number(field).map(|number| item(Draft::number_stop(TabStop::field(&field.name), number)))
            }
            _ => None,
        };
        likely.unwrap_or_else(|| item(default_value(self.context.piece.text, self.vocabulary, self.card, shape, field)))
    }

    fn effect_number(&self, field: &FieldSpec) -> Option<i32> {
        let quantity = Quantity::named(&field.name)?;
        match self.site.container?.member("type").and_then(|entry| self.vocabulary.effect(entry.node.text()?)) {
            Some(kind) => Some(self.likeliest_stats(kind).number(quantity)),
            None => self.base_effect()?.number(quantity),
        }
    }

    /// In an upgrade's effects, the base effect at the same place.
    fn base_effect(&self) -> Option<&Effect<'a>> {
        if self.site.in_upgrade { self.card.base.effects().get(self.site.effect_index) } else { None }
    }
}
