//! Default values for new effects and fields.

use itertools::Itertools;

use crate::cards::description::{TextEffects, describe};
use crate::cards::model::{
    Card, Effect, EffectStats, EnumKind, FieldSpec, FieldType, ObjectKind, Quantity, ValueRole, Version, Vocabulary,
    snake_case, title_case, usual_stats,
};
use crate::cards::syntax::{Draft, Snippet, Style, TabStop};

/// Far more keys than an effect has. Copying them takes quadratic time.
const MAX_COPIED_KEYS: usize = 64;

/// The first effect type that a card with this target may have.
pub fn first_effect_for<'v>(vocabulary: &'v Vocabulary, target: Option<&str>) -> Option<EffectStats<'v>> {
    vocabulary.effects().find(|kind| target.is_none_or(|target| kind.suits(target))).map(usual_stats)
}

/// An effect with all three keys, and a tab stop on each number that matters.
pub fn new_effect<'t>(stats: EffectStats, style: Style<'t>) -> Draft<'t> {
    let number = |quantity: Quantity, matters: bool| {
        if matters {
            Draft::number_stop(quantity.stop(0), stats.number(quantity))
        } else {
            Draft::number(stats.number(quantity))
        }
    };
    let members = vec![
        ("type", Draft::string(&stats.kind.name)),
        ("value", number(Quantity::Value, stats.kind.value == ValueRole::Amount)),
        ("duration", number(Quantity::Duration, stats.kind.duration.allows(1))),
    ];
    Draft::Object(style, members)
}

/// The effects of `version` with other numbers, laid out the same.
pub fn effects_like<'a>(text: &'a str, version: &Version<'a>, stats: &[EffectStats]) -> Option<Draft<'a>> {
    let effects = version.effects().iter().zip(stats).enumerate();
    let drafts = effects.map(|(index, (effect, &stats))| effect_like(text, effect, index, stats));
    Some(Draft::Array(Style::of(version.effects.read()?.node, text), drafts.collect()))
}

/// An effect with the keys and layout of `model`, and a tab stop on each number that differs.
pub fn effect_like<'a>(text: &'a str, model: &Effect<'a>, index: usize, stats: EffectStats) -> Draft<'a> {
    let mut members: Vec<(&str, Draft)> = Vec::new();
    let mut keys: Vec<&str> = model.node.members().take(MAX_COPIED_KEYS).map(|(key, _)| key.name.as_ref()).collect();
    if model.type_field.is_absent() {
        keys.insert(0, "type");
    }
    keys.extend(
        Quantity::BOTH.into_iter().filter(|&quantity| stats.number(quantity) != 0).map(|quantity| quantity.key()),
    );
    for key in keys.into_iter().unique() {
        let value = match Quantity::named(key) {
            Some(quantity) if model.number(quantity) == Some(stats.number(quantity)) => {
                Some(Draft::number(stats.number(quantity)))
            }
            Some(quantity) => Some(Draft::number_stop(quantity.stop(index), stats.number(quantity))),
            None if key == "type" => Some(Draft::string(&stats.kind.name)),
            None => model.node.member(key).map(|entry| Draft::Source(text[entry.node.span.range()].into())),
        };
        members.extend(value.map(|value| (key, value)));
    }
    Draft::Object(Style::of(model.node, text), members)
}

/// A value to start a field with: the base card's in an upgrade, else one that suits the card.
pub fn default_value<'a>(
    text: &'a str,
    vocabulary: &Vocabulary,
    card: &Card<'a>,
    shape: ObjectKind,
    field: &FieldSpec,
) -> Draft<'a> {
    if shape == ObjectKind::Upgrade
        && let Some(inherited) = base_value(text, card, &field.name)
    {
        return inherited;
    }
    let stop = TabStop::field(&field.name);
    match field.kind {
        FieldType::Text => Draft::string_stop(stop, &usual_text(card, &field.name)),
        FieldType::Integer => Draft::number_stop(stop, i32::from(field.name != Quantity::Duration.key())),
        FieldType::Enum(category) => {
            let names = || vocabulary.names(category);
            let name = names().find(|name| suits(vocabulary, card, category, name)).or(names().next());
            choice(&field.name, name.unwrap_or_default(), names())
        }
        FieldType::Effects => starting_effects(vocabulary, card),
        FieldType::Boolean => Draft::Source(Snippet::stop(stop, "true")),
        FieldType::Decimal => Draft::number_stop(stop, 1),
        FieldType::Upgrade | FieldType::Unchecked => Draft::Source(Snippet::stop(stop, "null")),
    }
}

/// The effects that the description states, or else the default effect for the card's target.
fn starting_effects<'t>(vocabulary: &Vocabulary, card: &Card) -> Draft<'t> {
    let draft = |stats| new_effect(stats, Style::ONE_LINE_OBJECT);
    let mut described = TextEffects::of(card.base.description.get().unwrap_or_default(), vocabulary).effects;
    described.retain(|stats| suits(vocabulary, card, EnumKind::Effect, &stats.kind.name));
    if described.is_empty() {
        let usual = first_effect_for(vocabulary, card.target_name());
        return Draft::Array(Style::ONE_LINE_ARRAY, Vec::from_iter(usual.map(draft)));
    }
    // The author has chosen these numbers already, so they get no tab stops.
    let plain = described.into_iter().map(|stats| Draft::Source(draft(stats).render("", "").text.into()));
    Draft::Array(Style::ONE_LINE_ARRAY, plain.collect())
}

/// One of `names`, with `first` filled in.
pub fn choice<'t, 'n>(key: &str, first: &'n str, names: impl Iterator<Item = &'n str>) -> Draft<'t> {
    let names = std::iter::once(first).chain(names.filter(|&name| name != first)).map(String::from).collect();
    Draft::string_stop(TabStop::Choice { key: key.into(), names }, first)
}

/// Whether an effect type suits the card's target, or a target suits all of its effects.
pub fn suits(vocabulary: &Vocabulary, card: &Card, category: EnumKind, name: &str) -> bool {
    match category {
        EnumKind::Effect => {
            card.target_name().zip(vocabulary.effect(name)).is_none_or(|(target, kind)| kind.suits(target))
        }
        EnumKind::Target => card.base.effects().iter().filter_map(|effect| effect.kind).all(|kind| kind.suits(name)),
        EnumKind::CardType | EnumKind::Rarity => true,
    }
}

/// The conventional path of a card's artwork. A tab stop on the id is kept.
pub fn usual_texture_path(id: &Snippet) -> Snippet {
    let mut path = Snippet::from("images/cards/");
    path.append(id);
    path.push(".png");
    path
}

/// Like [`usual_texture_path`], for a plain id.
pub fn picture_path(id: &str) -> String {
    usual_texture_path(&id.into()).text
}

fn base_value<'a>(text: &'a str, card: &Card<'a>, key: &str) -> Option<Draft<'a>> {
    let (base, stop) = (&card.base, TabStop::field(key));
    match key {
        "name" => base.name.get().map(|name| Draft::string(&format!("{name}+"))),
        "description" => base.description.get().map(|description| Draft::string_stop(stop, description)),
        "cost" => base.cost.get().map(|cost| Draft::number_stop(stop, cost)),
        "rarity" => base.rarity.get().map(|rarity| Draft::string(&rarity.name)),
        "effects" => effects_like(text, base, &EffectStats::of(base)?),
        _ => None,
    }
}

fn usual_text(card: &Card, key: &str) -> String {
    let from_name = card.base.name.get().map(snake_case).filter(|id| !id.is_empty());
    let id = card.usable_id().map(|id| id.value.to_owned()).or(from_name).unwrap_or_else(|| "new_card".into());
    match key {
        "id" => id,
        "name" => title_case(&id),
        "description" => {
            EffectStats::of(&card.base).map(|stats| describe(&stats, card.target_name()).text).unwrap_or_default()
        }
        "texturePath" => picture_path(&id),
        _ => String::new(),
    }
}
