//! A card's id, alone and among the others.

use super::{Checker, Enforcer, Example, Finding, Fix, Fixes, Rule, Severity};
use crate::model::{Card, snake_case, trim};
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

pub static SEPARATE_UPGRADE_CARD: Rule = Rule {
    code: "separate-upgrade-card",
    severity: Severity::Warning,
    enforcer: Enforcer::Nothing,
    summary: "A card's id is another card's plus `_upgraded`.",
    reason: "The campfire looks only at `upgrade` blocks, so such a card is never offered as an upgrade. Move \
        its numbers into the other card's `upgrade`.",
    example: Example::SecondCard { bad: r#""id": "thorn_whip_upgraded","#, good: r#""id": "bramble_whip","# },
};

pub static ID_STYLE: Rule = Rule {
    code: "id-style",
    severity: Severity::Warning,
    enforcer: Enforcer::Nothing,
    summary: "An id is not in lower-case snake_case.",
    reason: "Ids are typed by hand in other files and become file names. Change one before it is in use: \
        the quick fix does not follow it elsewhere.",
    example: Example::Card { bad: r#""id": "ThornWhip","#, good: r#""id": "thorn_whip","# },
};

/// A card's id, with the places of the ids that bear on it.
pub struct SharedId<'a> {
    pub id: &'a str,
    pub span: Span,
    /// The same id on an earlier card.
    pub earlier: Option<Span>,
    /// The id that [`base_id`] gives for this one.
    pub base: Option<Span>,
}

/// The card that an id claims to be the upgrade of.
pub fn base_id(id: &str) -> Option<&str> {
    id.strip_suffix("_upgraded")
}

pub fn check(card: &Card<'_>, checker: &mut Checker<'_>) {
    let Some(id) = card.usable_id() else { return };
    let trimmed = trim(id.value);
    if trimmed != id.value {
        checker
            .report(&PADDED_ID, id.span(), format!("The id {} has white space around it", excerpt(id.value)))
            .fix(|| Fix::replace("trim-id", "Remove the white space", id.span(), quote(trimmed)).safe());
    } else if !is_snake_case(id.value) {
        let wanted = snake_case(id.value);
        let loses_letters = id.value.chars().any(|c| c.is_alphanumeric() && !c.is_ascii());
        let message =
            format!("The id {} is not snake_case: use a to z and digits, with `_` between words", excerpt(id.value));
        checker.report(&ID_STYLE, id.span(), message).fix(|| {
            (is_snake_case(&wanted) && !loses_letters).then(|| {
                Fix::replace("restyle-id", format!("Rename to {}", excerpt(&wanted)), id.span(), quote(&wanted))
            })
        });
    }
}

pub fn check_shared_id(facts: &Facts, shared: &SharedId<'_>) -> Vec<Finding> {
    let mut checker = Checker::new("", facts, Fixes::Skip);
    if let Some(earlier) = shared.earlier {
        let message = format!("An earlier card already has the id {}; each card needs its own", excerpt(shared.id));
        checker.report(&DUPLICATE_ID, shared.span, message).related(earlier, "First used here");
    }
    if let (Some(base), Some(base_id)) = (shared.base, base_id(shared.id)) {
        let message =
            format!("The campfire never offers a separate card; put this in the `upgrade` of {}", excerpt(base_id));
        checker.report(&SEPARATE_UPGRADE_CARD, shared.span, message).related(base, "The base card");
    }
    checker.finish(Some(shared.id))
}

fn is_snake_case(id: &str) -> bool {
    id.split('_')
        .all(|word| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()))
}

#[cfg(test)]
mod tests {
    use crate::testing::{check, check_file, sample_with_ids};

    #[test]
    fn padding() {
        check("\"thorn_whip\"", "«\"\\tthorn_whip\"»", "padded-id: The id `\\tthorn_whip` has white space around it");
    }

    #[test]
    fn style() {
        for id in ["ThornWhip", "thorn-whip", "thorn whip\u{a0}", "_thorn__whip", "épine"] {
            check("\"thorn_whip\"", &format!("«\"{id}\"»"), "id-style");
        }
        check_file(&sample_with_ids(&["\"whip_2\""]), &[]);
    }

    #[test]
    fn a_separate_upgrade_needs_its_base() {
        let ids = ["«\"a_upgraded\"»", "\"a\"", "\"fully_upgraded\""];
        check_file(&sample_with_ids(&ids), &["separate-upgrade-card"]);
    }

    #[test]
    fn every_later_use_of_an_id_is_a_duplicate() {
        check_file(
            &sample_with_ids(&["\"a\"", "«\"a\"»", "\"b\"", "«\"\\u0061\"»"]),
            &["duplicate-id", "duplicate-id"],
        );
    }
}
