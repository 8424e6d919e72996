//! What a document remembers of each piece.

use std::cell::OnceCell;
use std::sync::Arc;

use itertools::Itertools;

use super::findings::Counts;
use crate::cards::diagnostics::{CardContext, Finding, Fixes, UniqueField};
use crate::cards::model::is_blank;
use crate::cards::rules;
use crate::cards::syntax::{PieceRole, Span};

/// What is kept of a piece. The tree is not kept, since parsing one card again takes microseconds.
pub struct PieceSummary {
    pub role: PieceRole,
    pub needed_bytes: usize,
    pub id: Option<(Arc<str>, Span)>,
    /// The key and the place of each [`UniqueField`] field.
    pub distinct: [Option<(Arc<str>, Span)>; UniqueField::ALL.len()],
    pub lacks_upgrade: bool,
    pub is_broken: bool,
    /// The piece is a card whose id cannot be read, or broken text that may hold cards.
    pub may_hide_id: bool,
    /// One of its findings has related information in another file.
    pub has_related_file: bool,
    pub counts: Counts,
    /// Filled when first shown, so that memory does not grow with findings that never are.
    pub findings: OnceCell<Vec<Arc<Finding>>>,
}

impl PieceSummary {
    /// `keeps_findings` saves a second check of a card that was just edited, whose findings are about to be shown.
    pub fn of(context: &CardContext, keeps_findings: bool) -> Self {
        let findings = rules::check(context, Fixes::Skip);
        let distinct_value = |field: UniqueField| {
            let card = context.card.as_ref()?;
            let text = match field {
                UniqueField::Name => card.base.name.read()?,
                UniqueField::Picture => card.texture_path.read()?,
            };
            let is_usable = context.id().is_some() && context.piece.broken_from.is_none() && !is_blank(text.value);
            is_usable.then(|| (field.key(text.value), text.span()))
        };
        let mut related = findings.iter().flat_map(|finding| &finding.related);
        Self {
            role: context.piece.role,
            needed_bytes: context.piece.needed_bytes,
            id: context.located_id().map(|id| (id.value.into(), id.span())),
            distinct: UniqueField::ALL.map(distinct_value),
            lacks_upgrade: context.card.as_ref().is_some_and(|card| card.upgrade.is_absent()),
            is_broken: context.piece.has_errors(),
            may_hide_id: context.piece.broken_from.is_some()
                || context.piece.role == (PieceRole::Head { has_cards: false })
                || (context.piece.role == PieceRole::Card && context.id().is_none()),
            has_related_file: related.any(|related| related.file.is_some()),
            counts: Counts::of(&findings),
            findings: if keeps_findings {
                findings.into_iter().map(Arc::new).collect_vec().into()
            } else {
                OnceCell::new()
            },
        }
    }
}
