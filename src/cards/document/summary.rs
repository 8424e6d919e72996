//! What a document remembers of each piece.

use std::cell::OnceCell;
use std::sync::Arc;

use itertools::Itertools;

use super::findings::Tally;
use crate::cards::diagnostics::{CardContext, Distinct, Finding, Fixes};
use crate::cards::model::is_blank;
use crate::cards::rules;
use crate::cards::syntax::{Role, Span};

/// What is kept of a piece. The tree is not kept, since parsing one card again takes microseconds.
pub struct Summary {
    pub role: Role,
    pub needed: usize,
    pub id: Option<(Arc<str>, Span)>,
    /// The key and the place of each [`Distinct`] field.
    pub distinct: [Option<(Arc<str>, Span)>; Distinct::ALL.len()],
    pub lacks_upgrade: bool,
    pub is_broken: bool,
    /// The piece is a card whose id cannot be read, or broken text that may hold cards.
    pub may_hide_id: bool,
    /// One of its findings has related information in another file.
    pub points_elsewhere: bool,
    pub tally: Tally,
    /// Filled when first shown, so that memory does not grow with findings that never are.
    pub findings: OnceCell<Vec<Arc<Finding>>>,
}

impl Summary {
    /// `keeps_findings` saves a second check of a card that was just edited, whose findings are about to be shown.
    pub fn of(context: &CardContext<'_>, keeps_findings: bool) -> Self {
        let findings = rules::check(context, Fixes::Skip);
        let distinct_value = |field: Distinct| {
            let card = context.card.as_ref()?;
            let text = match field {
                Distinct::Name => card.base.name.read()?,
                Distinct::Picture => card.texture_path.read()?,
            };
            let is_usable = context.id().is_some() && context.piece.damage.is_none() && !is_blank(text.value);
            is_usable.then(|| (field.key(text.value), text.span()))
        };
        let mut related = findings.iter().flat_map(|finding| &finding.related);
        Self {
            role: context.piece.role,
            needed: context.piece.needed,
            id: context.located_id().map(|id| (id.value.into(), id.span())),
            distinct: Distinct::ALL.map(distinct_value),
            lacks_upgrade: context.card.as_ref().is_some_and(|card| card.upgrade.is_absent()),
            is_broken: context.piece.has_errors(),
            may_hide_id: context.piece.damage.is_some()
                || context.piece.role == (Role::Head { has_cards: false })
                || (context.piece.role == Role::Card && context.id().is_none()),
            points_elsewhere: related.any(|related| related.file.is_some()),
            tally: Tally::of(&findings),
            findings: if keeps_findings {
                findings.into_iter().map(Arc::new).collect_vec().into()
            } else {
                OnceCell::new()
            },
        }
    }
}
