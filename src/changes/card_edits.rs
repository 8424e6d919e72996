//! The edits that turn a card's text into the card that it should be.

use super::plain::{PlainCard, PlainNumbers, PlainVersion, Text, with_card};
use crate::model::effect_edits::{EffectPairs, set_number};
use crate::model::{Card, Located, NumberField, Numbers, Version, Vocabulary};
use crate::syntax::{Edit, Span, apply_edits, comment_spans, edit_between, quote};

#[derive(Default)]
pub struct CardEdits {
    /// Their spans count from the start of the card.
    pub edits: Vec<Edit>,
    /// What they edit, such as "text" and "upgrade".
    pub parts: Vec<&'static str>,
    /// What becomes of the numbers, as in "BLOCK 8 → 14".
    pub changes: Vec<String>,
}

impl CardEdits {
    /// The base of `wanted` has the effect types that the card in `text` has.
    pub fn towards(wanted: &PlainCard, text: &str, vocabulary: &Vocabulary) -> Option<Self> {
        with_card(text, vocabulary, |card| {
            let mut edits = Self::default();
            edits.add_base(text, &card.base, &wanted.base, vocabulary)?;
            if let Some(wanted) = &wanted.upgrade {
                edits.add_upgrade(text, card, wanted, vocabulary)?;
            }
            Some(edits)
        })
    }

    fn add_base(
        &mut self,
        text: &str,
        base: &Version<'_>,
        wanted: &PlainVersion,
        vocabulary: &Vocabulary,
    ) -> Option<()> {
        let (old, new) = (Numbers::of(base)?, wanted.numbers.typed(vocabulary)?);
        if new != old {
            let changed = new.fields().filter(|&field| new.get(field) != old.get(field));
            self.edits.extend(changed.filter_map(|field| write_number(text, base, field, wanted)));
            self.parts.push(if new.effects == old.effects { "cost" } else { "effect" });
            self.changes.push(new.changes_from(&old));
        }
        if let Some(edit) = set_text(base.description.read()?, &wanted.description) {
            self.edits.push(edit);
            self.parts.push("text");
        }
        Some(())
    }

    fn add_upgrade(
        &mut self,
        text: &str,
        card: &Card<'_>,
        wanted: &PlainVersion,
        vocabulary: &Vocabulary,
    ) -> Option<()> {
        let upgrade = card.upgrade()?;
        let (old, rarity) = (PlainNumbers::of(&Numbers::of(upgrade)?), upgrade.rarity.read()?);
        let mut edits = Vec::new();
        edits.extend(set_text(upgrade.name.read()?, &wanted.name));
        edits.extend(set_text(upgrade.description.read()?, &wanted.description));
        if old.cost != wanted.numbers.cost {
            edits.extend(write_number(text, upgrade, NumberField::Cost, wanted));
        }
        if rarity.value.name != wanted.rarity {
            edits.push(Edit::replace(rarity.span(), quote(&wanted.rarity)));
        }
        if old.effects != wanted.numbers.effects {
            edits.push(set_effects(text, upgrade.effects.span()?, wanted, vocabulary)?);
        }
        if edits.is_empty() {
            return Some(());
        }
        let whose = if self.parts.is_empty() { "" } else { "upgrade's " };
        let changes = wanted.numbers.typed(vocabulary)?.changes_from(&old.typed(vocabulary)?);
        self.changes.extend((!changes.is_empty()).then(|| format!("{whose}{changes}")));
        self.edits.extend(edits);
        self.parts.push("upgrade");
        Some(())
    }
}

/// Writes the upgrade's effects into the list as the author last laid it out. So an effect that went and has come back
/// has its place, its keys and its comments again.
fn set_effects(text: &str, list: Span, wanted: &PlainVersion, vocabulary: &Vocabulary) -> Option<Edit> {
    let (present, laid_out) = (&text[list.range()], wanted.list.source.as_str());
    let loses_a_comment = comment_spans(present).iter().any(|span| !laid_out.contains(&present[span.range()]));
    let start = if loses_a_comment { present } else { laid_out };
    let (before, after) = (&text[..list.start], &text[list.end..]);
    let draft = format!("{before}{start}{after}");
    let effects = wanted.numbers.typed(vocabulary)?.effects;
    let edits =
        with_card(&draft, vocabulary, |card| EffectPairs::of(&card.base, card.upgrade()?)?.edits(&draft, &effects))?;
    Some(edit_between(text, &apply_edits(&draft, &edits).text))
}

fn set_text(old: &Located<'_, &str>, new: &Text) -> Option<Edit> {
    (old.value != new.value).then(|| Edit::replace(old.span(), new.source.as_str()))
}

fn write_number(text: &str, version: &Version<'_>, field: NumberField, wanted: &PlainVersion) -> Option<Edit> {
    let slot = wanted.numbers.slot(field);
    let number = wanted.numbers.get(&slot)?;
    match (version.number(field).span(), field) {
        (Some(span), _) => Some(Edit::replace(span, wanted.spellings.spell(&slot, number))),
        (None, NumberField::Effect(index, quantity)) => {
            Some(set_number(text, &version.effects()[index], quantity, number))
        }
        (None, NumberField::Cost) => None,
    }
}
