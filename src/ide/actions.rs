//! What the author can do at a place in the file.

use super::fix_all;
use super::scaffold::{Refusal, insertion, scaffold_cards, upgrades};
use crate::document::{Document, PieceId, Placed};
use crate::rules::{Fix, MISSING_UPGRADE};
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
    let is_on_scaffold = actions
        .iter()
        .any(|action| action.finding.as_ref().is_some_and(|placed| placed.finding.rule == &MISSING_UPGRADE));
    if is_on_scaffold && few_lack_upgrades && document.count_without_upgrade() > 1 {
        actions.extend(scaffold_all(document, ActionKind::QuickFix));
    } else if wants(ActionKind::ScaffoldAll, few_lack_upgrades) {
        actions.extend(scaffold_all(document, ActionKind::ScaffoldAll));
    }
    if wants(ActionKind::FixAll, document.text().len_bytes() <= MAX_UNASKED_FIX_BYTES)
        && let Some(fixed) = fix_all(document)
    {
        let fix = Fix::new("Apply all safe fixes", edits_between(&document.text().to_string(), &fixed.text));
        actions.push(Action { kind: ActionKind::FixAll, ..Action::new(fix.safe(), 0) });
    }
    actions
}

fn quick_fixes(document: &Document, span: Span) -> Vec<Action> {
    let pieces: Vec<PieceId> = document.pieces_in(span).take(MAX_SELECTED_PIECES).collect();
    let findings = pieces.iter().flat_map(|&piece| document.findings_in(piece));
    let here: Vec<Placed> = findings.filter(|placed| placed.span().meets(span)).take(MAX_SELECTED_FINDINGS).collect();
    let mut actions: Vec<Action> = Vec::new();
    for action in here.iter().flat_map(fixes) {
        if !actions.iter().any(|other| other.edits == action.edits) {
            actions.push(action);
        }
    }
    actions.extend(pieces.iter().find_map(|&piece| scaffolds(document, piece, span)).unwrap_or_default());
    actions
}

fn scaffold_all(document: &Document, kind: ActionKind) -> Option<Action> {
    let edits: Vec<Edit> = scaffold_cards(document, &document.cards_without_upgrade()).into_iter().flatten().collect();
    let title = format!("Add every missing upgrade ({})", edits.len());
    (!edits.is_empty()).then(|| Action { kind, ..Action::new(Fix::new(title, edits), 0) })
}

fn fixes(placed: &Placed) -> impl Iterator<Item = Action> {
    let fixes = &placed.finding.fixes;
    // A fix without edits changes how the file is saved, which only the command line can do.
    fixes.iter().enumerate().filter(|(_, fix)| !fix.edits.is_empty()).map(|(index, fix)| Action {
        is_preferred: index == 0 && (fix.safe || fixes.len() == 1),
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
            Ok(upgrades) => upgrades
                .into_iter()
                .map(|upgrade| {
                    Action::new(Fix::new(upgrade.title, [insertion(subject.piece.text, card, upgrade.draft)]), origin)
                })
                .collect(),
            Err(refusal) => {
                vec![Action { disabled: Some(refusal.reason()), ..Action::new(Fix::new("Add upgrade", []), origin) }]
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
        Self {
            title: fix.title,
            kind: ActionKind::QuickFix,
            edits: fix.edits.into_iter().map(|edit| edit.shifted(origin)).collect(),
            is_preferred: false,
            is_safe: fix.safe,
            disabled: None,
            finding: None,
        }
    }
}
