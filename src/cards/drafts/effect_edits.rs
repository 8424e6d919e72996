//! Edits to the fields and effects of a card or upgrade that keep the author's layout and comments.

use itertools::Itertools;

use super::defaults::effect_like;
use crate::cards::model::{Effect, EffectStats, Located, Quantity, Version};
use crate::cards::syntax::{
    Draft, Edit, Snippet, Span, append_entries, apply_edits, indent_at, line_end_of, quote, replace_keeping_comments,
};

pub fn set_text(old: &Located<&str>, new: &str) -> Option<Edit> {
    (old.value != new).then(|| Edit::replace(old.span(), quote(new)))
}

/// Gives an effect a number, whether or not it has the key.
pub fn set_number(text: &str, effect: &Effect, quantity: Quantity, number: i32) -> Edit {
    match effect.field(quantity).span() {
        Some(span) => Edit::replace(span, number.to_string()),
        None => append_entries(text, effect.node, &[(Some(quantity.key()), Draft::number(number))]),
    }
}

pub fn set_numbers(text: &str, effect: &Effect, stats: EffectStats) -> Vec<Edit> {
    let changed =
        Quantity::BOTH.into_iter().filter(|&quantity| effect.number(quantity) != Some(stats.number(quantity)));
    changed.map(|quantity| set_number(text, effect, quantity, stats.number(quantity))).collect()
}

/// An upgrade's effects, each paired with one of its base's.
pub struct EffectPairs<'c, 'a> {
    base: &'c Version<'a>,
    upgrade: &'c Version<'a>,
    partners: Vec<Option<&'c Effect<'a>>>,
    pub surplus: Vec<&'c Effect<'a>>,
}

impl<'c, 'a> EffectPairs<'c, 'a> {
    /// `partners` has an index into the upgrade's effects for each effect that it is to have.
    pub fn new(base: &'c Version<'a>, upgrade: &'c Version<'a>, partners: &[Option<usize>]) -> Self {
        let effects = upgrade.effects();
        let surplus = (0..effects.len()).filter(|&index| !partners.contains(&Some(index))).map(|index| &effects[index]);
        let partners = partners.iter().map(|partner| effects.get((*partner)?)).collect();
        Self { base, upgrade, partners, surplus: surplus.collect() }
    }

    /// Gives the upgrade these effects. A new one is laid out like the base's in its place.
    pub fn edits(&self, text: &str, wanted: &[EffectStats]) -> Option<Vec<Edit>> {
        let (mut edits, mut added) = (Vec::new(), Vec::new());
        for (index, (partner, &stats)) in self.partners.iter().zip(wanted).enumerate() {
            let occupant = self.upgrade.effects().get(index).map(|effect| effect.node.span);
            let draft = match partner {
                Some(partner) if Some(partner.node.span) == occupant => {
                    edits.extend(set_numbers(text, partner, stats));
                    continue;
                }
                Some(partner) => {
                    let span = partner.node.span;
                    let changed = apply_edits(&text[..span.end], &set_numbers(text, partner, stats)).text;
                    Draft::Source(changed[span.start..].into())
                }
                None => effect_like(text, self.base.effects().get(index).or(self.base.effects().last())?, index, stats),
            };
            let Some(span) = occupant else {
                added.push((None, draft));
                continue;
            };
            // An effect that moves takes its comments along. The comments of a removed effect stay.
            let new = draft.render(indent_at(text, span.start), line_end_of(text));
            let is_removed = self.surplus.iter().any(|effect| effect.node.span == span);
            edits.push(if is_removed { replace_keeping_comments(text, span, &new) } else { Edit::replace(span, new) });
        }
        if !added.is_empty() {
            edits.push(append_entries(text, self.upgrade.effects.read()?.node, &added));
        } else if wanted.len() < self.upgrade.effects().len() {
            edits.push(self.truncate(text, wanted.len())?);
        }
        Some(edits)
    }

    /// Removes the effects from the index `count` on. Their comments stay, unless an effect has taken them along.
    fn truncate(&self, text: &str, count: usize) -> Option<Edit> {
        let (last_kept, removed) = self.upgrade.effects()[count.checked_sub(1)?..].split_first()?;
        // A trailing comma goes before the comments, because the game refuses one that starts a line.
        let comma = self.upgrade.effects.read()?.node.entries().last()?.comma;
        let span = Span::new(last_kept.node.span.end, comma.map_or(removed.last()?.node.span.end, |comma| comma + 1));
        let moved =
            self.partners.iter().flatten().map(|effect| effect.node.span).filter(|moved| moved.start > span.start);
        let rest = apply_edits(&text[..span.end], &moved.map(Edit::delete).collect_vec()).text;
        let comments = replace_keeping_comments(&rest, Span::new(span.start, rest.len()), &Snippet::default()).new.text;
        let comma = if comma.is_some() { "," } else { "" };
        Some(Edit::replace(span, if comments.is_empty() { comma.into() } else { format!("{comma} {comments}") }))
    }
}
