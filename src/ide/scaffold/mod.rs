//! Writes an upgrade that meets the standard.

use crate::document::{Document, PieceId};
use crate::model::description::{Rewrite, cost_stop};
use crate::model::drafts::effects_like;
use crate::model::{Card, Numbers, Shape};
use crate::project::Change;
use crate::rules::{Fix, Subject};
use crate::syntax::{Draft, Edit, Style, append_entries, indent_at, line_end_of};

/// How the title of every scaffold starts.
pub const SCAFFOLD_TITLE: &str = "Add upgrade";

/// One way to upgrade a card.
pub struct Upgrade<'a> {
    pub title: String,
    pub draft: Draft<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    BaseHasErrors,
    NothingToImprove,
}

impl Refusal {
    pub const fn reason(self) -> &'static str {
        match self {
            Self::BaseHasErrors => "The card has errors; fix them first",
            Self::NothingToImprove => "The card is already free and has no value or duration that can rise",
        }
    }
}

/// The upgrades that suit a card, the preferred one first.
pub fn upgrades<'a>(subject: &Subject<'a>, card: &Card<'a>) -> Result<Vec<Upgrade<'a>>, Refusal> {
    let base = Numbers::of(&card.base).filter(|_| subject.piece.damage.is_none()).ok_or(Refusal::BaseHasErrors)?;
    let plans = [
        ("", Some(base.preferred(subject.facts.settings.scaffold_factor))),
        (": cheaper", base.cheaper()),
        (": lasts a turn longer", Some(base.longer())),
    ];

    let mut taken = vec![base.clone()];
    let mut upgrades = Vec::new();
    for (variant, numbers) in plans {
        if let Some(numbers) = numbers.filter(|numbers| !taken.contains(numbers)) {
            let draft = draft(subject, card, &base, &numbers).ok_or(Refusal::BaseHasErrors)?;
            upgrades
                .push(Upgrade { title: format!("{SCAFFOLD_TITLE}{variant} ({})", numbers.changes_from(&base)), draft });
            taken.push(numbers);
        }
    }
    if upgrades.is_empty() { Err(Refusal::NothingToImprove) } else { Ok(upgrades) }
}

impl Upgrade<'_> {
    /// Puts the upgrade at the end of its card, or in the place of a null one, and takes the card
    /// off the game's pending list.
    pub fn into_fix(self, subject: &Subject<'_>, card: &Card<'_>) -> Fix {
        let text = subject.piece.text;
        let edit = match card.base.node.member("upgrade") {
            Some(null) => {
                Edit::replace(null.node.span, self.draft.render(indent_at(text, null.span().start), line_end_of(text)))
            }
            None => append_entries(text, card.base.node, &[(Some("upgrade"), self.draft)]),
        };
        let pending =
            subject.id().filter(|id| subject.facts.pending.as_ref().is_some_and(|pending| pending.contains(id)));
        Fix {
            changes: pending.map(|id| Change::RemovePending(id.into())).into_iter().collect(),
            ..Fix::new(self.title, [edit])
        }
    }
}

/// The fix that gives each of these cards its preferred upgrade, or why there is none.
pub fn scaffold_cards(document: &Document, cards: &[PieceId]) -> Vec<Result<Fix, Refusal>> {
    let scaffold = |&piece: &PieceId| {
        let fix = document.visit(piece, |subject| {
            let card = subject.card.as_ref().filter(|card| card.upgrade.is_absent())?;
            Some(upgrades(subject, card).map(|mut upgrades| upgrades.remove(0).into_fix(subject, card)))
        });
        Ok(fix.unwrap_or(Err(Refusal::BaseHasErrors))?.shifted(document.start_of(piece)))
    };
    cards.iter().map(scaffold).collect()
}

/// The upgrade's keys come in the order in which the base card has them.
fn draft<'a>(subject: &Subject<'a>, card: &Card<'a>, old: &Numbers<'_>, new: &Numbers<'_>) -> Option<Draft<'a>> {
    let (text, base) = (subject.piece.text, &card.base);
    let mut members = Vec::new();
    for field in subject.facts.vocabulary.fields(Shape::Upgrade).iter().filter(|field| field.required) {
        let value = match field.name.as_str() {
            "name" => Draft::string(&format!("{}+", base.name.get()?)),
            "description" => Draft::marked_string(&Rewrite::between(card, old, new)?.run()),
            "cost" if new.cost == old.cost => Draft::number(new.cost),
            "cost" => Draft::number_stop(cost_stop(new.effects.len()), new.cost),
            "rarity" => Draft::string(&base.rarity.get()?.name),
            "effects" => effects_like(text, base, &new.effects)?,
            _ => continue,
        };
        members.push((field.name.as_str(), value));
    }
    members.sort_by_key(|(key, _)| base.node.member(key).map(|entry| entry.head()));
    Some(Draft::Object(Style::of(base.node, text), members))
}

#[cfg(test)]
mod tests;
