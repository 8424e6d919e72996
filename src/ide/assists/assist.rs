//! What an assist is given, and how it offers its actions.

use std::cell::OnceCell;

use super::action::{Action, ActionKind};
use crate::document::{Document, LocatedFinding, PieceId};
use crate::ide::{Abilities, WorkingCopy};
use crate::rules::{CardContext, Fix, Fixes};
use crate::syntax::{Node, Span};

/// A selection of the whole file must not bring up every fix in it.
const MAX_SELECTED_PIECES: usize = 16;
const MAX_SELECTED_FINDINGS: usize = 64;

/// One thing that the editor can do for the author, such as "Remove the card".
pub struct Assist {
    /// The kind of all its actions. It is run only if the client asks for that kind.
    pub kind: ActionKind,
    /// It is about a card as a whole, so IntelliJ lists it wherever in the card the cursor is.
    pub is_about_card: bool,
    /// Adds its actions to the menu. It returns early, with `None`, where it does not apply.
    pub offer: fn(&AssistContext<'_>, &mut Menu) -> Option<()>,
}

/// How much the client wants a kind of action. Only the assists on the whole file tell the last three apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Demand {
    No,
    /// It asks each time the cursor moves, and needs every edit at once.
    IfCheap,
    /// It asks each time the cursor moves, and can fetch an edit later.
    Later,
    /// It asked for this very action or kind, whatever the cost.
    Now,
}

pub struct AssistContext<'d> {
    pub document: &'d Document,
    pub copy: &'d WorkingCopy<'d>,
    /// The cursor or the selection.
    pub span: Span,
    pub editor: Abilities,
    pub(super) demand: Demand,
    findings: OnceCell<Vec<LocatedFinding>>,
}

/// The actions so far, in the order in which the editor shows them.
pub struct Menu {
    pub(super) actions: Vec<Action>,
    /// That of the assist that is running.
    pub(super) kind: ActionKind,
}

impl<'d> AssistContext<'d> {
    pub(super) fn new(copy: &'d WorkingCopy<'d>, span: Span, editor: Abilities) -> Self {
        Self { document: copy.document, copy, span, editor, demand: Demand::No, findings: OnceCell::new() }
    }

    /// The piece in which the selection starts.
    pub fn piece(&self) -> Option<PieceId> {
        self.document.piece_at(self.span.start)
    }

    /// The pieces that the selection touches.
    pub fn pieces(&self) -> impl Iterator<Item = PieceId> {
        self.document.pieces_in(self.span).take(MAX_SELECTED_PIECES)
    }

    /// Whether the selection touches a span of a piece.
    pub fn touches(&self, piece: PieceId, span: Span) -> bool {
        span.shifted(self.document.start_of(piece)).meets(self.span)
    }

    /// Whether the selection touches one of these keys of an object, or its value.
    pub fn touches_key(&self, piece: PieceId, object: &Node<'_>, keys: &[&str]) -> bool {
        keys.iter().filter_map(|key| object.member(key)).any(|entry| self.touches(piece, entry.span()))
    }

    /// The card in which the selection starts, if the selection touches its id.
    pub fn card_at_id(&self) -> Option<PieceId> {
        let piece = self.piece()?;
        let is_on_id =
            |context: &CardContext<'_>| Some(self.touches_key(piece, context.card.as_ref()?.base.node, &["id"]));
        self.document.visit(piece, is_on_id)?.then_some(piece)
    }

    /// The findings at the selection, with their fixes.
    pub fn findings(&self) -> &[LocatedFinding] {
        self.findings.get_or_init(|| findings_at(self.document, self.span, Fixes::Include))
    }

    pub fn fixes(&self) -> impl Iterator<Item = &Fix> {
        self.findings().iter().flat_map(|located| &located.finding.fixes)
    }
}

impl Menu {
    pub fn actions(&self) -> &[Action] {
        &self.actions
    }

    pub fn add(&mut self, action: Action) {
        self.actions.push(Action { kind: self.kind, ..action });
    }

    /// Adds it unless an earlier action makes the very same change.
    pub fn add_unless_offered(&mut self, action: Action) {
        if action.disabled.is_some()
            || !self.actions.iter().any(|other| other.fix.change.does_the_same_as(&action.fix.change))
        {
            self.add(action);
        }
    }

    /// Puts these above all others. VS Code sorts the menu itself: first the actions that answer a finding, and
    /// among those the preferred one. So they get `finding`, and the first of them is the only preferred action.
    pub fn put_first(&mut self, fixes: Vec<Fix>, finding: Option<&LocatedFinding>) {
        if fixes.is_empty() {
            return;
        }
        self.actions.iter_mut().for_each(|action| action.is_preferred = false);
        // A quick fix that makes the very same change has the more exact title.
        let as_offered = |fix: Fix| {
            let is_same = |other: &Action| other.fix.change.does_the_same_as(&fix.change) && other.disabled.is_none();
            match self.actions.iter().position(is_same) {
                Some(index) => Fix { change: fix.change, ..self.actions.remove(index).fix },
                None => fix,
            }
        };
        let fixes: Vec<Fix> = fixes.into_iter().map(as_offered).collect();
        let kind = self.kind;
        let action = |(index, fix): (usize, Fix)| Action {
            kind,
            is_preferred: index == 0,
            finding: finding.cloned(),
            ..Action::new(fix)
        };
        self.actions.splice(0..0, fixes.into_iter().enumerate().map(action));
    }
}

/// The findings that a cursor or selection touches, the narrowest first.
pub fn findings_at(document: &Document, span: Span, fixes: Fixes) -> Vec<LocatedFinding> {
    let pieces = document.pieces_in(span).take(MAX_SELECTED_PIECES);
    let findings = pieces.flat_map(|piece| document.findings_in(piece, fixes));
    let mut findings: Vec<LocatedFinding> =
        findings.filter(|located| located.span().meets(span)).take(MAX_SELECTED_FINDINGS).collect();
    findings.sort_by_key(|located| located.span().range().len());
    findings
}
