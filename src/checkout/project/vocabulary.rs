//! Builds the vocabulary: the built-in one, then what the Java says, then what the config says.

use strum::IntoEnumIterator;

use crate::cards::config::{CONFIG_FILE, EffectSettings, ListName, VocabularySettings};
use crate::cards::description::normalize_phrase;
use crate::cards::model::{
    DamageKind, DurationRule, EffectKind, EnumKind, EnumValue, FieldSpec, FieldType, ObjectKind, Targets, UpgradeBy,
    ValueRole, Vocabulary, title_case,
};
use crate::checkout::java::Member;

pub fn apply_enum(vocabulary: &mut Vocabulary, category: EnumKind, constants: &[Member], origin: String) {
    let term = |constant: &Member| {
        let known = vocabulary.term(category, &constant.name).map_or("", |term| &term.doc);
        EnumValue { name: constant.name.clone(), doc: format!("{} {known}", constant.doc).trim().into() }
    };
    let terms = constants.iter().map(term).collect();
    if category == EnumKind::Effect {
        constants.iter().for_each(|constant| apply_duration(vocabulary, constant));
    }
    vocabulary.set_terms(category, terms, origin);
}

fn apply_duration(vocabulary: &mut Vocabulary, constant: &Member) {
    let is_new = vocabulary.effect(&constant.name).is_none();
    let kind = effect_mut(vocabulary, &constant.name);
    // `HEAL(false)` cannot express that the duration is optional, although the validator allows one. So a built-in
    // optional duration is kept.
    if is_new || kind.duration != DurationRule::Optional {
        match constant.detail.as_str() {
            "true" => kind.duration = DurationRule::Required,
            "false" => kind.duration = DurationRule::None,
            _ => {}
        }
    }
}

/// A field that the built-in vocabulary lacks is optional: only the loader's code could require it.
pub fn apply_class(vocabulary: &mut Vocabulary, shape: ObjectKind, fields: &[Member]) {
    let spec = |field: &Member| {
        let kind = field_type(&field.detail);
        match vocabulary.field(shape, &field.name) {
            Some(known) => FieldSpec {
                kind: if matches!(known.kind, FieldType::Effects | FieldType::Upgrade) { known.kind } else { kind },
                doc: format!("{} {}", field.doc, known.doc).trim().into(),
                ..known.clone()
            },
            None => FieldSpec { name: field.name.clone(), kind, required: false, doc: field.doc.clone() },
        }
    };
    let specs = fields.iter().map(spec).collect();
    vocabulary.set_fields(shape, specs);
}

pub fn apply_config(vocabulary: &mut Vocabulary, settings: &VocabularySettings) {
    for (list, category) in ListName::iter().zip(EnumKind::ALL).filter(|&(list, _)| !settings.names(list).is_empty()) {
        let (mut terms, origin) = if settings.replace.contains(&list) {
            (Vec::new(), CONFIG_FILE.into())
        } else {
            (vocabulary.terms(category).to_vec(), format!("{} and {CONFIG_FILE}", vocabulary.origin(category)))
        };
        for name in settings.names(list) {
            if terms.iter().all(|term| term.name != *name) {
                let doc = vocabulary.term(category, name).map(|term| term.doc.clone());
                terms.push(EnumValue { name: name.clone(), doc: doc.unwrap_or_default() });
            }
        }
        for term in &mut terms {
            if category == EnumKind::Effect
                && let Some(effect) = settings.effects.get(&term.name)
            {
                configure(effect_mut(vocabulary, &term.name), effect);
                term.doc = effect.description.clone().unwrap_or_else(|| term.doc.clone());
            }
        }
        vocabulary.set_terms(category, terms, origin);
    }
}

fn configure(kind: &mut EffectKind, settings: &EffectSettings) {
    kind.duration = settings.duration.unwrap_or(kind.duration);
    kind.growth = settings.upgrade.unwrap_or(kind.growth);
    if let Some(targets) = &settings.targets {
        kind.targets = Targets::Only(targets.clone());
    }
    if let Some(words) = &settings.words {
        kind.words = words.iter().map(|phrase| normalize_phrase(phrase)).filter(|phrase| !phrase.is_empty()).collect();
    }
    if let Some(text) = &settings.text {
        kind.sentence.clone_from(text);
        kind.lasting_sentence =
            (!text.contains("{turns}")).then(|| format!("{} for {{turns}}.", text.trim_end_matches('.')));
    }
    if kind.growth == UpgradeBy::Duration && kind.duration == DurationRule::None {
        kind.growth = UpgradeBy::Value;
    }
}

fn field_type(java: &str) -> FieldType {
    match java.rsplit('.').next().unwrap_or(java) {
        "String" => FieldType::Text,
        "int" => FieldType::Integer,
        "boolean" => FieldType::Boolean,
        "float" | "double" => FieldType::Decimal,
        "CardType" => FieldType::Enum(EnumKind::CardType),
        "Rarity" => FieldType::Enum(EnumKind::Rarity),
        "TargetType" => FieldType::Enum(EnumKind::Target),
        "EffectType" => FieldType::Enum(EnumKind::Effect),
        _ => FieldType::Unchecked,
    }
}

/// The entry for an effect type. A new type starts with defaults that are derived from its name.
pub fn effect_mut<'v>(vocabulary: &'v mut Vocabulary, name: &str) -> &'v mut EffectKind {
    if let Some(index) = vocabulary.effects.iter().position(|kind| kind.name == name) {
        return &mut vocabulary.effects[index];
    }
    // A short name is more likely an abbreviation, such as HP, than a word.
    let spoken = if name.len() <= 3 { name.into() } else { title_case(&name.to_lowercase()) };
    let phrase = normalize_phrase(name);
    vocabulary.effects.push_mut(EffectKind {
        name: name.into(),
        duration: DurationRule::Optional,
        targets: Targets::AllBut(Vec::new()),
        growth: UpgradeBy::Value,
        value: ValueRole::Amount,
        damage: DamageKind::None,
        words: if phrase.is_empty() { Vec::new() } else { vec![phrase] },
        loose_words: Vec::new(),
        sentence: format!("Apply {{value}} {spoken}{{targets}}."),
        lasting_sentence: Some(format!("Apply {{value}} {spoken}{{targets}} for {{turns}}.")),
    })
}
