//! What an assist is given, and how it offers its actions.

use std::borrow::Cow;
use std::cell::OnceCell;

use itertools::Itertools;

use crate::cards::diagnostics::{Fix, Fixes};
use crate::cards::document::{Document, LocatedFinding, PieceId};
use crate::cards::syntax::{Node, Span};
use crate::ide::rename::ClientAbilities;
use crate::ide::unlisted_card::joined_finding;
use crate::ide::working_copy::WorkingCopy;

/// One row of the editor's menu: a fix as it is offered. Its spans count from the start of the file.
#[derive(Debug, Default)]
pub struct Action {
    pub fix: Fix,
    pub kind: ActionKind,
    pub is_preferred: bool,
    /// The action is the first to be left out of a menu that is too long.
    pub is_optional: bool,
    /// The action overwrites or removes the author's work, so it is never the first row on a finding.
    pub discards_work: bool,
    /// Why it cannot be done here.
    pub disabled: Option<Cow<'static, str>>,
    /// The finding that it answers.
    pub finding: Option<LocatedFinding>,
    /// The change is slow to compute, so it is still empty. The client asks for it if the author picks the row.
    pub is_deferred: bool,
    /// What its title tells the author to look at. A deferred action is listed before that is known, so this is
    /// shown as a message instead.
    pub advice: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumIter)]
pub enum ActionKind {
    #[default]
    QuickFix,
    Refactor,
    Rewrite,
    FixAll,
    ScaffoldAll,
    UpdateAll,
    AddAll,
}

impl Action {
    pub fn new(fix: Fix) -> Self {
        Self { fix, ..Self::default() }
    }

    pub fn deferred(id: &'static str, title: &str) -> Self {
        Self { is_deferred: true, ..Self::new(Fix::new(id, title, [])) }
    }
}

impl ActionKind {
    /// Editors call these Source Actions, and keep them out of the menu at the cursor.
    pub const fn is_on_whole_file(self) -> bool {
        !matches!(self, Self::QuickFix | Self::Refactor | Self::Rewrite)
    }
}

/// A selection of the whole file must not bring up every fix in it.
const MAX_SELECTED_PIECES: usize = 16;
const MAX_SELECTED_FINDINGS: usize = 64;

/// One thing that the editor can do for the author, such as "Remove the card".
pub struct Assist {
    /// The kind of all its actions. The assist runs only if the client asks for that kind.
    pub kind: ActionKind,
    /// The assist is about a card as a whole, so IntelliJ lists it wherever in the card the cursor is.
    pub is_about_card: bool,
    /// Adds its actions to the menu. It returns early, with `None`, where it does not apply.
    pub offer: fn(&AssistContext, &mut Menu) -> Option<()>,
}

/// How the client asks for a kind of action. Only the assists on the whole file tell the last three apart.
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
    pub editor: ClientAbilities,
    pub demand: Demand,
    findings: OnceCell<Vec<LocatedFinding>>,
    joined: OnceCell<Option<LocatedFinding>>,
}

/// The actions so far, in the order in which the editor shows them.
pub struct Menu {
    pub actions: Vec<Action>,
    /// The kind of the assist that is running.
    pub(super) kind: ActionKind,
}

impl<'d> AssistContext<'d> {
    pub fn new(copy: &'d WorkingCopy<'d>, span: Span, editor: ClientAbilities) -> Self {
        let (findings, joined) = Default::default();
        Self { document: copy.document, copy, span, editor, demand: Demand::No, findings, joined }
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
    pub fn touches_key(&self, piece: PieceId, object: &Node, keys: &[&str]) -> bool {
        keys.iter().filter_map(|key| object.member(key)).any(|entry| self.touches(piece, entry.span()))
    }

    /// The card in which the selection starts, if the selection touches its id.
    pub fn card_at_id(&self) -> Option<PieceId> {
        let piece = self.piece()?;
        self.document.with_card(piece, |card| self.touches_key(piece, card.base.node, &["id"]).then_some(piece))
    }

    /// The findings at the selection, with their fixes.
    pub fn findings(&self) -> &[LocatedFinding] {
        self.findings.get_or_init(|| findings_at(self.document, self.span, Fixes::Include))
    }

    /// The one finding that an editor shows for several findings of a new card, if the selection starts in such a card.
    pub fn joined_finding(&self) -> Option<&LocatedFinding> {
        self.joined.get_or_init(|| joined_finding(self.document, self.piece()?)).as_ref()
    }

    pub fn fixes(&self) -> impl Iterator<Item = &Fix> {
        self.findings().iter().flat_map(|located| &located.finding.fixes)
    }
}

impl Menu {
    pub fn add(&mut self, action: Action) {
        self.actions.push(Action { kind: self.kind, ..action });
    }

    /// Adds a row that cannot be chosen, with the reason.
    pub fn add_disabled(&mut self, id: &'static str, title: &str, reason: String) -> Option<()> {
        self.add(Action { disabled: Some(reason.into()), ..Action::new(Fix::new(id, title, [])) });
        Some(())
    }

    /// Adds an action unless an earlier one makes the same change.
    pub fn add_unless_offered(&mut self, action: Action) {
        let is_same = |other: &Action| other.fix.change.does_the_same_as(&action.fix.change);
        if action.disabled.is_some() || !self.actions.iter().any(is_same) {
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
        let (kind, finding) = (self.kind, finding.cloned());
        let action =
            |(index, fix)| Action { kind, is_preferred: index == 0, finding: finding.clone(), ..Action::new(fix) };
        self.actions.splice(0..0, fixes.into_iter().enumerate().map(action));
    }
}

/// The findings that a cursor or selection touches, the narrowest first.
pub fn findings_at(document: &Document, span: Span, fixes: Fixes) -> Vec<LocatedFinding> {
    let pieces = document.pieces_in(span).take(MAX_SELECTED_PIECES);
    let findings = pieces.flat_map(|piece| document.findings_in(piece, fixes));
    let findings = findings.filter(|located| located.span().meets(span)).take(MAX_SELECTED_FINDINGS);
    findings.sorted_by_key(|located| located.span().range().len()).collect()
}
