//! The built-in vocabulary, which the checkout's Java and the config can extend. To add an effect, add a row to
//! `EFFECTS`.

use super::vocabulary::{
    DamageKind, DurationRule, EffectKind, EnumKind, EnumValue, FieldSpec, FieldType, Targets, UpgradeBy, ValueRole,
    Vocabulary, key_owners,
};

struct EffectRow {
    name: &'static str,
    doc: &'static str,
    refused_targets: &'static [&'static str],
    duration: DurationRule,
    growth: UpgradeBy,
    value: ValueRole,
    damage: DamageKind,
    words: &'static [&'static str],
    loose_words: &'static [&'static str],
    sentence: &'static str,
    lasting_sentence: Option<&'static str>,
}

const ON_ENEMY: EffectRow = EffectRow {
    name: "",
    doc: "",
    refused_targets: &["SELF"],
    duration: DurationRule::None,
    growth: UpgradeBy::Value,
    value: ValueRole::Amount,
    damage: DamageKind::None,
    words: &[],
    loose_words: &[],
    sentence: "",
    lasting_sentence: None,
};

const ON_SELF: EffectRow = EffectRow { refused_targets: &["SINGLE_ENEMY", "ALL_ENEMIES"], ..ON_ENEMY };

const EFFECTS: &[EffectRow] = &[
    EffectRow {
        name: "DAMAGE",
        doc: "Hurts the enemy. Strength, Feeble and Vulnerable change the amount.",
        damage: DamageKind::Plain,
        words: &["damage", "dmg"],
        loose_words: &["deal", "deals"],
        sentence: "Deal {value} damage{targets}.",
        ..ON_ENEMY
    },
    EffectRow {
        name: "PIERCE",
        doc: "Hurts the enemy by exactly this amount, past Block, Armour and every modifier.",
        damage: DamageKind::Piercing,
        words: &["piercing", "pierce", "pierces"],
        loose_words: &["damage", "dmg", "deal", "deals"],
        sentence: "Deal {value} piercing damage{targets}.",
        ..ON_ENEMY
    },
    EffectRow {
        name: "SUNDER",
        doc: "Strips Armour from the enemy. List it before DAMAGE, since effects resolve in order.",
        words: &["sunder", "sunders", "armour", "armor"],
        sentence: "Sunder {value} Armour{targets}.",
        ..ON_ENEMY
    },
    EffectRow {
        name: "POISON",
        doc: "Hurts the enemy by the value on every turn of the duration.",
        duration: DurationRule::Required,
        damage: DamageKind::Plain,
        words: &["poison", "poisons", "poisoned"],
        loose_words: &["damage", "dmg"],
        sentence: "Apply {value} Poison{targets} for {turns}.",
        ..ON_ENEMY
    },
    EffectRow {
        name: "VULNERABLE",
        doc: "The enemy takes 1.5 times the damage. Applying it again replaces the duration.",
        duration: DurationRule::Required,
        growth: UpgradeBy::Duration,
        value: ValueRole::Hidden,
        words: &["vulnerable", "vulnerability"],
        sentence: "Apply Vulnerable{targets} for {turns}.",
        ..ON_ENEMY
    },
    EffectRow {
        name: "FEEBLE",
        doc: "The enemy deals 0.75 times the damage.",
        duration: DurationRule::Required,
        growth: UpgradeBy::Duration,
        value: ValueRole::Ignored,
        words: &["feeble", "enfeeble", "enfeebles"],
        sentence: "Apply Feeble{targets} for {turns}.",
        ..ON_ENEMY
    },
    EffectRow {
        name: "BLOCK",
        doc: "Soaks up damage until your next turn.",
        words: &["block", "blocks"],
        loose_words: &["shield"],
        sentence: "Gain {value} Block.",
        ..ON_SELF
    },
    EffectRow {
        name: "FORTIFY",
        doc: "Gives Armour, which stays from turn to turn.",
        words: &["armour", "armor", "fortify"],
        sentence: "Gain {value} Armour.",
        ..ON_SELF
    },
    EffectRow {
        name: "HEAL",
        doc: "Restores health now or, with a duration, as each of that many turns starts.",
        duration: DurationRule::Optional,
        words: &["heal", "heals", "healing", "health", "hp", "hit points"],
        loose_words: &["life", "regenerate", "recover"],
        sentence: "Heal {value} health.",
        lasting_sentence: Some("Heal {value} health per turn for {turns}."),
        ..ON_SELF
    },
    EffectRow {
        name: "STRENGTH",
        doc: "Adds to every DAMAGE effect until the combat ends.",
        words: &["strength"],
        sentence: "Gain {value} Strength.",
        ..ON_SELF
    },
    EffectRow {
        name: "ENERGY_GAIN",
        doc: "Gives energy back, up to the maximum, which starts at 3.",
        growth: UpgradeBy::CostThenValue,
        words: &["energy"],
        sentence: "Restore {value} Energy.",
        ..ON_SELF
    },
    EffectRow {
        name: "CLEANSE",
        doc: "Ends Poison, Vulnerable and Feeble on you. Strength and healing stay.",
        growth: UpgradeBy::Cost,
        value: ValueRole::Marker,
        words: &["cleanse", "negative", "debuff", "debuffs"],
        sentence: "Cleanse yourself of negative effects.",
        ..ON_SELF
    },
];

/// Whether we know what the effect does, and so what card text may say for it.
pub fn is_built_in(effect: &str) -> bool {
    EFFECTS.iter().any(|row| row.name == effect)
}

const CARD_TYPES: &[(&str, &str)] = &[
    ("ATTACK", "A card played to hurt enemies."),
    ("SKILL", "A card played to defend, heal or weaken."),
    ("POWER", "A card played for a lasting benefit."),
    ("STATUS", "A card that stands for a passing condition."),
    ("CURSE", "A card that burdens the deck."),
];

const RARITIES: &[(&str, &str)] =
    &[("COMMON", "The lowest rarity."), ("UNCOMMON", "The middle rarity."), ("RARE", "The highest rarity.")];

const TARGETS: &[(&str, &str)] = &[
    ("SELF", "The effects apply to the player."),
    ("SINGLE_ENEMY", "The effects apply to one enemy."),
    ("ALL_ENEMIES", "The effects apply to every enemy."),
];

/// Name, type, whether it is required, and documentation.
type FieldRow = (&'static str, FieldType, bool, &'static str);

#[rustfmt::skip]
const CARD_FIELDS: &[FieldRow] = &[
    ("id", FieldType::Text, true, "How other files refer to the card. Unique, in snake_case, and kept when the name changes."),
    ("name", FieldType::Text, true, "The title that players see. It cannot be blank."),
    ("description", FieldType::Text, true, "The rules text that players see. Its numbers should match the effects."),
    ("lore", FieldType::Text, false, "Story text, shared with the upgrade."),
    ("cost", FieldType::Integer, true, "The energy spent to play the card: 0 or more."),
    ("type", FieldType::Enum(EnumKind::CardType), true, "The kind of card."),
    ("rarity", FieldType::Enum(EnumKind::Rarity), true, "How rare the card is. The upgrade must have the same rarity."),
    ("target", FieldType::Enum(EnumKind::Target), true, "Who the effects apply to. Every effect must suit it."),
    ("effects", FieldType::Effects, true, "What playing the card does, in order. At least one."),
    ("texturePath", FieldType::Text, true, "The artwork, relative to the assets folder: usually images/cards/ and the id, as a PNG."),
    ("upgrade", FieldType::Upgrade, false, "The better version that the campfire offers. It inherits id, type, target, artwork and lore."),
];

#[rustfmt::skip]
const UPGRADE_FIELDS: &[FieldRow] = &[
    ("name", FieldType::Text, true, "The base card's name with + after it."),
    ("description", FieldType::Text, true, "The rules text with the new numbers. It must differ from the base card's."),
    ("cost", FieldType::Integer, true, "The energy spent to play the upgrade: no more than the base card's."),
    ("rarity", FieldType::Enum(EnumKind::Rarity), true, "The same as the base card's."),
    ("effects", FieldType::Effects, true, "The base card's effect types in the same order, with no lower value or duration."),
];

#[rustfmt::skip]
const EFFECT_FIELDS: &[FieldRow] = &[
    ("type", FieldType::Enum(EnumKind::Effect), false, "What the effect does. Left out, it is DAMAGE."),
    ("value", FieldType::Integer, false, "How strong the effect is: 1 or more."),
    ("duration", FieldType::Integer, false, "How many turns the effect lasts. It is 0, or left out, for one that happens at once."),
];

impl Default for Vocabulary {
    fn default() -> Self {
        let effect_terms: Vec<(&str, &str)> = EFFECTS.iter().map(|row| (row.name, row.doc)).collect();
        let fields = [CARD_FIELDS, UPGRADE_FIELDS, EFFECT_FIELDS].map(fields);
        Self {
            terms: [CARD_TYPES, RARITIES, TARGETS, &effect_terms].map(terms),
            origins: EnumKind::ALL.map(|_| "the built-in list".into()),
            key_owners: key_owners(&fields),
            fields,
            effects: EFFECTS.iter().map(effect_kind).collect(),
        }
    }
}

fn terms(rows: &[(&str, &str)]) -> Vec<EnumValue> {
    rows.iter().map(|&(name, doc)| EnumValue { name: name.into(), doc: doc.into() }).collect()
}

fn fields(rows: &[FieldRow]) -> Vec<FieldSpec> {
    rows.iter()
        .map(|&(name, kind, required, doc)| FieldSpec { name: name.into(), kind, required, doc: doc.into() })
        .collect()
}

fn effect_kind(row: &EffectRow) -> EffectKind {
    let owned = |names: &[&str]| names.iter().copied().map(String::from).collect();
    EffectKind {
        name: row.name.into(),
        duration: row.duration,
        targets: Targets::AllBut(owned(row.refused_targets)),
        growth: row.growth,
        value: row.value,
        damage: row.damage,
        words: owned(row.words),
        loose_words: owned(row.loose_words),
        sentence: row.sentence.into(),
        lasting_sentence: row.lasting_sentence.map(String::from),
    }
}
