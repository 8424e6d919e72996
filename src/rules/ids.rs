//! A card's id, alone and among the others.

use super::{Checker, Enforcer, Example, Finding, Fix, Fixes, Rule, Severity};
use crate::model::{Card, is_blank, trim};
use crate::project::Facts;
use crate::syntax::{Span, excerpt, quote};

pub static PADDED_ID: Rule = Rule {
    code: "padded-id",
    severity: Severity::Error,
    enforcer: Enforcer::Loader,
    summary: "An id starts or ends with white space.",
    reason: "The game refuses it, since other files could not name the card reliably.",
    example: Example::Card { bad: r#""id": "thorn_whip ","#, good: r#""id": "thorn_whip","# },
};

pub static DUPLICATE_ID: Rule = Rule {
    code: "duplicate-id",
    severity: Severity::Error,
    enforcer: Enforcer::Loader,
    summary: "Two cards have the same id.",
    reason: "The game finds cards by id. This usually happens when a card is copied to start a new one.",
    example: Example::SecondCard { bad: r#""id": "thorn_whip","#, good: r#""id": "bramble_whip","# },
};

/// A card's id, with the places of the ids that bear on it.
pub struct SharedId<'a> {
    pub id: &'a str,
    pub span: Span,
    /// The same id on an earlier card.
    pub earlier: Option<Span>,
}

pub fn check(card: &Card<'_>, checker: &mut Checker<'_>) {
    let Some(id) = card.id.read().filter(|id| !is_blank(id.value)) else { return };
    let trimmed = trim(id.value);
    if trimmed != id.value {
        checker
            .report(&PADDED_ID, id.span(), format!("The id {} has white space around it", excerpt(id.value)))
            .fix(|| Fix::replace("Remove the white space", id.span(), quote(trimmed)).safe());
    }
}

pub fn check_shared_id(facts: &Facts, shared: &SharedId<'_>) -> Vec<Finding> {
    let mut checker = Checker::new("", facts, Fixes::Skip);
    if let Some(earlier) = shared.earlier {
        let message = format!("An earlier card already has the id {}; each card needs its own", excerpt(shared.id));
        checker.report(&DUPLICATE_ID, shared.span, message).related(earlier, "First used here");
    }
    checker.finish(Some(shared.id))
}

#[cfg(test)]
mod tests {
    use crate::testing::{check, check_file, sample_with_ids};

    #[test]
    fn padding() {
        check("\"thorn_whip\"", "«\"\\tthorn_whip\"»", "padded-id: The id `\\tthorn_whip` has white space around it");
    }

    #[test]
    fn every_later_use_of_an_id_is_a_duplicate() {
        check_file(
            &sample_with_ids(&["\"a\"", "«\"a\"»", "\"b\"", "«\"\\u0061\"»"]),
            &["duplicate-id", "duplicate-id"],
        );
    }
}
