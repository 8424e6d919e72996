//! What the author can do at a place in the file.

use super::fix_all;
use super::scaffold::{Refusal, SCAFFOLD_TITLE, scaffold_cards, upgrades};
use crate::document::{Document, PieceId, Placed};
use crate::project::Change;
use crate::rules::{Fix, MISSING_UPGRADE, Severity};
use crate::syntax::{Edit, Span, edits_between};

/// A selection of the whole file must not bring up every fix in it.
const MAX_SELECTED_PIECES: usize = 16;
const MAX_SELECTED_FINDINGS: usize = 64;
/// Beyond these, an action on the whole file waits until the client asks for its kind.
const MAX_UNASKED_SCAFFOLDS: usize = 50;
const MAX_UNASKED_FIX_BYTES: usize = 128 << 10;

#[derive(Debug)]
pub struct Action {
    pub title: String,
    pub kind: ActionKind,
    pub edits: Vec<Edit>,
    /// What it does to other files.
    pub changes: Vec<Change>,
    pub is_preferred: bool,
    pub is_safe: bool,
    /// Why it cannot be done here.
    pub disabled: Option<&'static str>,
    /// The finding that it answers.
    pub finding: Option<Placed>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActionKind {
    QuickFix,
    FixAll,
    ScaffoldAll,
}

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
    let is_on_scaffold = actions.iter().any(|action| action.title.starts_with(SCAFFOLD_TITLE));
    if is_on_scaffold && few_lack_upgrades && document.count_without_upgrade() > 1 {
        actions.extend(scaffold_all(document, ActionKind::QuickFix));
    } else if wants(ActionKind::ScaffoldAll, few_lack_upgrades) {
        actions.extend(scaffold_all(document, ActionKind::ScaffoldAll));
    }
    if wants(ActionKind::FixAll, document.text().len_bytes() <= MAX_UNASKED_FIX_BYTES) {
        actions.extend(all_safe_fixes(document));
    }
    actions
}

fn quick_fixes(document: &Document, span: Span) -> Vec<Action> {
    let pieces: Vec<PieceId> = document.pieces_in(span).take(MAX_SELECTED_PIECES).collect();
    let findings = pieces.iter().flat_map(|&piece| document.findings_in(piece));
    let here: Vec<Placed> = findings.filter(|placed| placed.span().meets(span)).take(MAX_SELECTED_FINDINGS).collect();
    let mut actions: Vec<Action> = Vec::new();
    for action in here.iter().flat_map(fixes) {
        if !actions.iter().any(|other| other.edits == action.edits && other.changes == action.changes) {
            actions.push(action);
        }
    }
    actions.extend(pieces.iter().find_map(|&piece| scaffolds(document, piece, span)).unwrap_or_default());
    actions.extend(here.iter().filter_map(waiver));
    actions
}

fn scaffold_all(document: &Document, kind: ActionKind) -> Option<Action> {
    let mut all = Fix::new("", []);
    for fix in scaffold_cards(document, &document.cards_without_upgrade()).into_iter().flatten() {
        all.absorb(fix);
    }
    all.title = format!("Add every missing upgrade ({})", all.edits.len());
    (!all.edits.is_empty()).then(|| Action { kind, ..Action::new(all, 0) })
}

fn all_safe_fixes(document: &Document) -> Option<Action> {
    let fixed = fix_all(document);
    (fixed.count > 0).then(|| {
        let fix = Fix::new("Apply all safe fixes", edits_between(&document.text().to_string(), &fixed.text));
        Action { kind: ActionKind::FixAll, ..Action::new(fix.safe(), 0) }
    })
}

fn waiver(placed: &Placed) -> Option<Action> {
    let finding = &placed.finding;
    let card = finding.card.as_deref().filter(|_| finding.can_be_waived() && finding.severity != Severity::Hint)?;
    let change = Change::Waive { card: card.into(), rule: finding.rule.code };
    let fix = Fix::elsewhere(format!("Waive `{}` for this card in cards-lsp.json", finding.rule.code), change);
    Some(Action { finding: Some(placed.clone()), ..Action::new(fix, 0) })
}

/// The quick fixes of one finding.
pub fn fixes(placed: &Placed) -> impl Iterator<Item = Action> {
    let fixes = &placed.finding.fixes;
    // Only the command line can change how the file is saved.
    fixes.iter().enumerate().filter(|(_, fix)| !fix.only_saves()).map(|(index, fix)| Action {
        is_preferred: index == 0 && (fix.safe || (fixes.len() == 1 && fix.changes.is_empty())),
        finding: Some(placed.clone()),
        ..Action::new(fix.clone(), placed.origin)
    })
}

fn scaffolds(document: &Document, piece: PieceId, span: Span) -> Option<Vec<Action>> {
    let origin = document.start_of(piece);
    let mut actions = document.visit(piece, |subject| {
        let card = subject.card.as_ref().filter(|card| card.base.node.span.shifted(origin).meets(span))?;
        let result = match card.base.node.member("upgrade") {
            Some(upgrade) if !upgrade.node.is_null() => return None,
            _ if card.upgrade.is_absent() => upgrades(subject, card),
            _ => Err(Refusal::BaseHasErrors),
        };
        Some(match result {
            Ok(upgrades) => {
                upgrades.into_iter().map(|upgrade| Action::new(upgrade.into_fix(subject, card), origin)).collect()
            }
            Err(refusal) => {
                vec![Action { disabled: Some(refusal.reason()), ..Action::new(Fix::new(SCAFFOLD_TITLE, []), origin) }]
            }
        })
    })?;
    let finding = document.findings_in(piece).into_iter().find(|placed| placed.finding.rule == &MISSING_UPGRADE);
    for (index, action) in actions.iter_mut().enumerate() {
        action.is_preferred = index == 0 && action.disabled.is_none();
        action.finding.clone_from(&finding);
    }
    Some(actions)
}

impl Action {
    fn new(fix: Fix, origin: usize) -> Self {
        let fix = fix.shifted(origin);
        Self {
            title: fix.title,
            kind: ActionKind::QuickFix,
            edits: fix.edits,
            changes: fix.changes,
            is_preferred: false,
            is_safe: fix.safe,
            disabled: None,
            finding: None,
        }
    }
}
