//! The edits that turn a card's text into the card that it should be.

use super::plain::{JsonText, PlainCard, PlainNumbers, PlainVersion, with_card};
use crate::cards::drafts::{EffectPairs, set_number};
use crate::cards::model::{Located, NumberField, Version, Vocabulary};
use crate::cards::syntax::{Edit, Span, apply_edits, edit_between, quote};

#[derive(Default)]
pub struct CardEdits {
    /// Their spans count from the start of the card.
    pub edits: Vec<Edit>,
    /// What they edit, such as "text" and "upgrade".
    pub parts: Vec<&'static str>,
    /// How the numbers change, as in "BLOCK 8 → 14".
    pub changes: Vec<String>,
}

impl CardEdits {
    /// `text` is the `present` card. The `committed` upgrade gives the layout and spelling of anything that is
    /// restored.
    pub fn between(
        text: &str,
        (present, wanted): (&PlainCard, &PlainCard),
        committed: Option<&PlainVersion>,
        vocabulary: &Vocabulary,
    ) -> Option<Self> {
        with_card(text, vocabulary, |card| {
            let mut this = Self::default();
            let (old, new) = (present.base.numbers.typed(vocabulary), wanted.base.numbers.typed(vocabulary));
            if new != old {
                let changed = new.fields().filter(|&field| new.get(field) != old.get(field));
                let write = |field| write_number(text, &card.base, field, &wanted.base.numbers, Some(&wanted.base));
                this.edits.extend(changed.filter_map(write));
                this.parts.push(if new.effects == old.effects { "cost" } else { "effect" });
                this.changes.push(new.changes_from(&old));
            }
            if let Some(edit) = set_text(card.base.description.read()?, &wanted.base.description) {
                this.edits.push(edit);
                this.parts.push("text");
            }
            let (Some(upgrade), Some(old), Some(new)) = (card.upgrade(), &present.upgrade, &wanted.upgrade) else {
                return Some(this);
            };
            let edits = upgrade_edits(text, upgrade, (old, new), committed, vocabulary)?;
            if !edits.is_empty() {
                let whose = if this.parts.is_empty() { "" } else { "upgrade's " };
                let changes = new.numbers.typed(vocabulary).changes_from(&old.numbers.typed(vocabulary));
                if !changes.is_empty() {
                    this.changes.push(format!("{whose}{changes}"));
                }
                this.edits.extend(edits);
                this.parts.push("upgrade");
            }
            Some(this)
        })
    }
}

fn upgrade_edits(
    text: &str,
    upgrade: &Version,
    (old, new): (&PlainVersion, &PlainVersion),
    committed: Option<&PlainVersion>,
    vocabulary: &Vocabulary,
) -> Option<Vec<Edit>> {
    let mut edits = Vec::from_iter(set_text(upgrade.name.read()?, &new.name));
    edits.extend(set_text(upgrade.description.read()?, &new.description));
    if old.numbers.cost != new.numbers.cost {
        edits.extend(write_number(text, upgrade, NumberField::Cost, &new.numbers, committed));
    }
    if old.rarity != new.rarity {
        edits.push(Edit::replace(upgrade.rarity.span()?, quote(&new.rarity)));
    }
    if old.numbers.effects != new.numbers.effects {
        // Unless the author has changed the list's layout, we start from the committed list. So an effect that was
        // removed and added again gets its place, its keys and its comments back.
        let list = upgrade.effects.span()?;
        let written_from = |start: &PlainVersion, numbers| with_effects(text, list, start, numbers, vocabulary);
        let start = committed.filter(|it| written_from(it, &old.numbers).as_deref() == Some(text)).unwrap_or(old);
        edits.push(edit_between(text, &written_from(start, &new.numbers)?));
    }
    Some(edits)
}

/// The card with the `wanted` effects at `list`, written by editing the list that `start` has.
fn with_effects(
    text: &str,
    list: Span,
    start: &PlainVersion,
    wanted: &PlainNumbers,
    vocabulary: &Vocabulary,
) -> Option<String> {
    let draft = apply_edits(text, &[Edit::replace(list, start.list_source.as_str())]).text;
    let keys = start.numbers.keys();
    let partners: Vec<Option<usize>> = wanted.keys().iter().map(|key| keys.iter().position(|it| it == key)).collect();
    let edits = with_card(&draft, vocabulary, |card| {
        EffectPairs::new(&card.base, card.upgrade()?, &partners).edits(&draft, &wanted.typed(vocabulary).effects)
    })?;
    Some(apply_edits(&draft, &edits).text)
}

fn set_text(old: &Located<&str>, new: &JsonText) -> Option<Edit> {
    (old.value != new.value).then(|| Edit::replace(old.span(), new.source.as_str()))
}

/// Writes one number. If `model` has the same number in the same place, its spelling is used.
fn write_number(
    text: &str,
    version: &Version,
    field: NumberField,
    wanted: &PlainNumbers,
    model: Option<&PlainVersion>,
) -> Option<Edit> {
    let slot = wanted.slot(field);
    let number = wanted.get(&slot)?;
    let spelling =
        model.and_then(|model| model.spellings.iter().find(|(own, value, _)| (own, *value) == (&slot, number)));
    match (version.number(field).span(), field) {
        (Some(span), _) => {
            Some(Edit::replace(span, spelling.map_or(number.to_string(), |(.., source)| source.clone())))
        }
        (None, NumberField::Effect(index, quantity)) => {
            Some(set_number(text, &version.effects()[index], quantity, number))
        }
        (None, NumberField::Cost) => None,
    }
}
