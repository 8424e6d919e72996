//! What the author can do at a place in the file.

use super::action::{Action, ActionKind};
use super::scaffold::{self, ADD_UPGRADE, Refusal, scaffold_cards};
use super::{fix_all, membership, rebalance};
use crate::document::{Document, LocatedFinding, PieceId};
use crate::edit::{Change, EditIntent};
use crate::rules::{Fix, Fixes, MISSING_UPGRADE, Severity};
use crate::syntax::{Span, edits_between};

/// A selection of the whole file must not bring up every fix in it.
const MAX_SELECTED_PIECES: usize = 16;
const MAX_SELECTED_FINDINGS: usize = 64;
/// Beyond these, an action on the whole file waits until the client asks for its kind.
const MAX_UNASKED_SCAFFOLDS: usize = 50;
const MAX_UNASKED_FIX_BYTES: usize = 128 << 10;
const MAX_UNASKED_FIX_BYTES_IN_A_CARD: usize = 4 << 10;

/// How much the client wants a kind of action.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Demand {
    No,
    /// It asked for whatever there is, as editors do each time the cursor moves.
    IfCheap,
    Yes,
}

/// The actions for a cursor or selection.
pub fn actions(document: &Document, span: Span, demand: impl Fn(ActionKind) -> Demand) -> Vec<Action> {
    let wants =
        |kind: ActionKind, is_cheap: bool| demand(kind) == Demand::Yes || (demand(kind) == Demand::IfCheap && is_cheap);
    let few_lack_upgrades = document.count_without_upgrade() <= MAX_UNASKED_SCAFFOLDS;
    let mut actions = if wants(ActionKind::QuickFix, true) { quick_fixes(document, span) } else { Vec::new() };
    let is_on_scaffold = actions.iter().any(|action| action.fix.id.starts_with(ADD_UPGRADE));
    if is_on_scaffold && few_lack_upgrades && document.count_without_upgrade() > 1 {
        actions.extend(scaffold_all(document, ActionKind::QuickFix));
    } else if wants(ActionKind::ScaffoldAll, few_lack_upgrades) {
        actions.extend(scaffold_all(document, ActionKind::ScaffoldAll));
    }
    if let Some(piece) = document.piece_at(span.start) {
        if wants(ActionKind::Rewrite, true) {
            let rewrites = rebalance::rewrites(document, piece, span).into_iter().flatten();
            rewrites.for_each(|action| add_unless_offered(&mut actions, action));
        }
        if wants(ActionKind::Refactor, true) {
            actions.extend(membership::removal(document, piece, span));
        }
    }
    let is_small = document.text().len_bytes() <= MAX_UNASKED_FIX_BYTES
        && document.largest_flagged_piece() <= MAX_UNASKED_FIX_BYTES_IN_A_CARD;
    if wants(ActionKind::FixAll, is_small) {
        actions.extend(all_safe_fixes(document));
    }
    actions
}

/// All that can be done to the card at a cursor, wherever in it that is. Each is a refactoring.
pub fn card_actions(document: &Document, span: Span) -> Vec<Action> {
    let extent = |piece: PieceId| {
        let card = document.visit(piece, |context| Some(context.card.as_ref()?.base.node.span))?;
        Some((piece, card.shifted(document.start_of(piece))))
    };
    let mut cards = document.pieces_in(span).take(MAX_SELECTED_PIECES).filter_map(extent);
    let Some((piece, card)) = cards.find(|(_, card)| card.meets(span)) else { return Vec::new() };
    let mut actions = scaffolds(document, piece, card).unwrap_or_default();
    actions.extend(membership::additions(document, piece).into_iter().map(Action::new));
    actions.extend(rebalance::updates(document, piece, card).into_iter().flat_map(|updates| updates.actions));
    actions.extend(rebalance::rewrites(document, piece, card).into_iter().flatten());
    actions.iter_mut().for_each(|action| action.kind = ActionKind::Rewrite);
    actions.extend(membership::removal(document, piece, card));
    actions
}

/// The findings that a cursor or selection meets.
pub fn findings_at(document: &Document, span: Span, fixes: Fixes) -> Vec<LocatedFinding> {
    let pieces = document.pieces_in(span).take(MAX_SELECTED_PIECES);
    let findings = pieces.flat_map(|piece| document.findings_in(piece, fixes));
    findings.filter(|located| located.span().meets(span)).take(MAX_SELECTED_FINDINGS).collect()
}

fn quick_fixes(document: &Document, span: Span) -> Vec<Action> {
    let here = findings_at(document, span, Fixes::Include);
    let mut actions: Vec<Action> = Vec::new();
    here.iter().flat_map(fixes).for_each(|action| add_unless_offered(&mut actions, action));
    if let Some(piece) = document.piece_at(span.start) {
        offer_whole_changes(document, piece, span, &here, &mut actions);
    }
    let mut scaffolds = document
        .pieces_in(span)
        .take(MAX_SELECTED_PIECES)
        .find_map(|piece| scaffolds(document, piece, span))
        .unwrap_or_default();
    // Editors move a preferred action to the top, above the fixes of what is under the cursor.
    let answers_the_cursor = here.iter().any(|located| located.finding.rule == &MISSING_UPGRADE)
        && actions.iter().all(|action| action.fix.id == "add-to-pending");
    scaffolds.iter_mut().for_each(|action| action.is_preferred &= actions.is_empty() || answers_the_cursor);
    actions.extend(scaffolds);
    actions.extend(here.iter().filter_map(waiver));
    actions
}

/// Adds the actions that do at once what several fixes would. `here` are the findings at the cursor.
fn offer_whole_changes(
    document: &Document,
    piece: PieceId,
    span: Span,
    here: &[LocatedFinding],
    actions: &mut Vec<Action>,
) {
    let fixes_here = || here.iter().flat_map(|located| &located.finding.fixes);
    if fixes_here().any(adds_an_id) {
        let additions = membership::additions(document, piece).into_iter().map(Action::new);
        put_first(actions, additions.collect(), here.first());
    }
    let Some(updates) = rebalance::updates(document, piece, span) else { return };
    // A value that combat ignores is better taken back than carried over.
    if updates.are_first && fixes_here().all(|fix| fix.id != "reset-value") {
        let in_card = document.findings_in(piece, Fixes::Skip);
        put_first(actions, updates.actions, here.iter().chain(&in_card).min_by_key(|located| located.finding.severity));
    } else if here.iter().any(|located| located.finding.severity <= Severity::Warning) {
        updates.actions.into_iter().for_each(|action| add_unless_offered(actions, action));
    }
}

fn adds_an_id(fix: &Fix) -> bool {
    fix.change.intents.iter().any(|intent| matches!(intent, EditIntent::Add { .. }))
}

fn add_unless_offered(actions: &mut Vec<Action>, action: Action) {
    if action.disabled.is_some() || !actions.iter().any(|other| other.fix.change == action.fix.change) {
        actions.push(action);
    }
}

/// VS Code sorts by whether an action answers a finding, and then by whether it is preferred.
fn put_first(actions: &mut Vec<Action>, mut first: Vec<Action>, finding: Option<&LocatedFinding>) {
    let Some(leader) = first.first_mut() else { return };
    leader.is_preferred = true;
    first.iter_mut().for_each(|action| action.finding = finding.cloned());
    actions.iter_mut().for_each(|action| action.is_preferred = false);
    actions.splice(0..0, first);
}

fn scaffold_all(document: &Document, kind: ActionKind) -> Option<Action> {
    let (mut change, mut unsure) = (Change::default(), 0);
    for scaffold in scaffold_cards(document, &document.cards_without_upgrade()).into_iter().flatten() {
        unsure += usize::from(!scaffold.is_sure);
        change.absorb(scaffold.fix.change);
    }
    let advice = if unsure > 0 { format!("; check the text of {unsure}") } else { String::new() };
    let title = format!("Add every missing upgrade ({}){advice}", change.edits.len());
    (!change.is_empty()).then(|| Action { kind, ..Action::new(Fix::of("add-every-upgrade", title, change)) })
}

fn all_safe_fixes(document: &Document) -> Option<Action> {
    let fixed = fix_all(document);
    let edits = if fixed.count > 0 { edits_between(&document.text().to_string(), &fixed.text) } else { Vec::new() };
    let change = Change { edits, intents: fixed.intents };
    (!change.is_empty()).then(|| Action {
        kind: ActionKind::FixAll,
        ..Action::new(Fix::of("fix-all", "Apply all safe fixes", change).safe())
    })
}

fn waiver(located: &LocatedFinding) -> Option<Action> {
    let finding = &located.finding;
    if !finding.can_be_waived() || finding.severity == Severity::Hint {
        return None;
    }
    let card = finding.card.as_deref()?;
    let intent = EditIntent::Waive { card: card.into(), rule: finding.rule.code.into() };
    let fix =
        Fix::in_other_file("waive", format!("Waive `{}` for this card in cards-lsp.json", finding.rule.code), intent);
    Some(Action { finding: Some(located.clone()), ..Action::new(fix) })
}

/// The quick fixes of one finding.
pub fn fixes(located: &LocatedFinding) -> impl Iterator<Item = Action> {
    let fixes = &located.finding.fixes;
    // Only the command line can change how the file is saved.
    fixes.iter().enumerate().filter(|(_, fix)| !fix.only_saves()).map(|(index, fix)| Action {
        is_preferred: index == 0 && (fix.safe || (fixes.len() == 1 && fix.change.intents.is_empty())),
        finding: Some(located.clone()),
        ..Action::new(fix.clone().shifted(located.origin))
    })
}

fn scaffolds(document: &Document, piece: PieceId, span: Span) -> Option<Vec<Action>> {
    document.visit(piece, |context| {
        let card = context.card.as_ref()?.base.node;
        let lacks_upgrade = card.member("upgrade").is_none_or(|upgrade| upgrade.node.is_null());
        (lacks_upgrade && card.span.shifted(document.start_of(piece)).meets(span)).then_some(())
    })?;
    let refused = |refusal: Refusal| Action {
        disabled: Some(refusal.reason().into()),
        ..Action::new(Fix::new(ADD_UPGRADE, scaffold::TITLE, []))
    };
    let mut actions: Vec<Action> = match scaffold::scaffolds(document, piece) {
        Ok(scaffolds) => scaffolds.into_iter().map(|scaffold| Action::new(scaffold.fix)).collect(),
        Err(refusal) => vec![refused(refusal)],
    };
    let finding =
        document.findings_in(piece, Fixes::Skip).into_iter().find(|located| located.finding.rule == &MISSING_UPGRADE);
    for (index, action) in actions.iter_mut().enumerate() {
        action.is_preferred = index == 0 && action.disabled.is_none();
        action.finding.clone_from(&finding);
    }
    Some(actions)
}
