//! The scaffold: writes a new upgrade block that meets the team's standard.

use crate::cards::change::{Change, EditIntent, LogEntry, LogPlace};
use crate::cards::description::Rewrite;
use crate::cards::diagnostics::{CardContext, EnforcedBy, Fix, Fixes};
use crate::cards::document::{Document, LocatedFinding, PieceId};
use crate::cards::drafts::effects_like;
use crate::cards::facts::ListKind;
use crate::cards::model::{Card, Numbers, ObjectKind, Version};
use crate::cards::rules::flag_if_breaks_test;
use crate::cards::syntax::{Draft, Edit, Snippet, Style, TabStop, append_entries, apply_edits, indent_at, line_end_of};

/// The id of the usual scaffold.
pub const ADD_UPGRADE: &str = "add-upgrade";
pub const TITLE: &str = "Add upgrade";

/// One way to upgrade a card.
pub struct UpgradeProposal<'a> {
    id: &'static str,
    pub title: String,
    pub draft: Draft<'a>,
    changes: String,
    is_sure: bool,
}

/// The fix that adds an upgrade.
pub struct Scaffold {
    pub fix: Fix,
    /// "DAMAGE 4 → 6".
    pub changes: String,
    /// If false, the author should read the upgrade's description.
    pub is_sure: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ScaffoldError {
    #[error("The card has errors; fix them first")]
    BaseHasErrors,
    #[error("The card is already free and has no value or duration that can rise")]
    NothingToImprove,
}

/// Whether the game would reject the card, ignoring the findings that `is_excused` accepts.
pub fn is_rejected(document: &Document, piece: PieceId, is_excused: impl Fn(&LocatedFinding) -> bool) -> bool {
    let findings = document.findings_in(piece, Fixes::Skip);
    findings.iter().any(|located| located.finding.rule.enforced_by == EnforcedBy::Loader && !is_excused(located))
}

/// The upgrades that suit a card, the preferred one first.
pub fn upgrades<'a>(context: &CardContext<'a>, card: &Card<'a>) -> Result<Vec<UpgradeProposal<'a>>, ScaffoldError> {
    let (Some(base), None) = (Numbers::of(&card.base), context.piece.broken_from) else {
        return Err(ScaffoldError::BaseHasErrors);
    };
    let text = card.base.description.get().ok_or(ScaffoldError::BaseHasErrors)?;
    let plans = [
        (ADD_UPGRADE, "", Some(base.scaffolded(context.facts.settings.scaffold_factor))),
        ("add-upgrade-cheaper", ": cheaper", base.cheaper()),
        ("add-upgrade-longer", ": lasts a turn longer", Some(base.longer())),
    ];

    let mut taken = vec![base.clone()];
    let mut upgrades = Vec::new();
    for (id, variant, numbers) in plans {
        if let Some(numbers) = numbers.filter(|numbers| !taken.contains(numbers)) {
            let description = Rewrite::new(text, card.target_name(), &base, &numbers).run_for_upgrade();
            let draft = draft(context, &card.base, &numbers, &description.text).ok_or(ScaffoldError::BaseHasErrors)?;
            let slowdown =
                context.facts.game.cooldown.and_then(|steps| steps.slowdown(&base.effects, &numbers.effects));
            let changes = Vec::from_iter([numbers.changes_from(&base)].into_iter().chain(slowdown)).join("; ");
            let title = description.title(&format!("{TITLE}{variant} ({changes})"));
            upgrades.push(UpgradeProposal { id, title, draft, changes, is_sure: description.is_sure });
            taken.push(numbers);
        }
    }
    if upgrades.is_empty() { Err(ScaffoldError::NothingToImprove) } else { Ok(upgrades) }
}

/// What else must change when these edits give the card an upgrade.
pub fn intents(context: &CardContext, edits: &[Edit]) -> Vec<EditIntent> {
    let Some(id) = context.id() else { return Vec::new() };
    let entry = LogEntry::of_card(id, LogPlace::NewUpgrade, None, &apply_edits(context.piece.text, edits).text);
    let is_pending = context.facts.pending.as_ref().is_some_and(|pending| pending.contains(id));
    let removal = is_pending.then(|| EditIntent::Remove { list: ListKind::Pending, id: id.into() });
    removal.into_iter().chain([EditIntent::Log(vec![entry])]).collect()
}

/// The ways to give a card an upgrade, the preferred one first.
pub fn scaffolds(document: &Document, piece: PieceId) -> Result<Vec<Scaffold>, ScaffoldError> {
    if is_rejected(document, piece, |_| false) {
        return Err(ScaffoldError::BaseHasErrors);
    }
    let scaffolds = document.visit(piece, |context| {
        let card = context.card.as_ref().filter(|card| card.upgrade.is_absent())?;
        let place = |upgrade: UpgradeProposal| {
            let edits = vec![insertion(context.piece.text, card, upgrade.draft)];
            let change = Change { intents: intents(context, &edits), edits };
            let mut fix = Fix::of(upgrade.id, upgrade.title, change);
            flag_if_breaks_test(context, &mut fix);
            Scaffold { fix: fix.shifted(document.start_of(piece)), changes: upgrade.changes, is_sure: upgrade.is_sure }
        };
        Some(upgrades(context, card).map(|upgrades| upgrades.into_iter().map(place).collect()))
    });
    scaffolds.unwrap_or(Err(ScaffoldError::BaseHasErrors))
}

/// The preferred scaffold of a card, or why there is none.
pub fn default_scaffold(document: &Document, piece: PieceId) -> Result<Scaffold, ScaffoldError> {
    Ok(scaffolds(document, piece)?.swap_remove(0))
}

/// The edit that inserts an upgrade at the end of the card, or in place of a null.
pub fn insertion(text: &str, card: &Card, upgrade: Draft) -> Edit {
    match card.base.node.member("upgrade") {
        Some(null) => {
            Edit::replace(null.node.span, upgrade.render(indent_at(text, null.span().start), line_end_of(text)))
        }
        None => append_entries(text, card.base.node, &[(Some("upgrade"), upgrade)]),
    }
}

/// The upgrade's keys come in the order in which the base card has them.
fn draft<'a>(context: &CardContext<'a>, base: &Version<'a>, new: &Numbers, text: &Snippet) -> Option<Draft<'a>> {
    let mut members = Vec::new();
    for field in context.facts.vocabulary.fields(ObjectKind::Upgrade).iter().filter(|field| field.required) {
        let value = match field.name.as_str() {
            "name" => Draft::string(&format!("{}+", base.name.get()?)),
            "description" => Draft::marked_string(text),
            "cost" if Some(new.cost) == base.cost.get() => Draft::number(new.cost),
            "cost" => Draft::number_stop(TabStop::field("cost"), new.cost),
            "rarity" => Draft::string(&base.rarity.get()?.name),
            "effects" => effects_like(context.piece.text, base, &new.effects)?,
            _ => continue,
        };
        members.push((field.name.as_str(), value));
    }
    members.sort_by_key(|(key, _)| base.node.member(key).map(|entry| entry.head()));
    Some(Draft::Object(Style::of(base.node, context.piece.text), members))
}

#[cfg(test)]
mod tests;
