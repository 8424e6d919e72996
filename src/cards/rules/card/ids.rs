//! A card's id, alone and among the others.

use crate::cards::diagnostics::{Checker, EnforcedBy, Example, Fix, ProjectChecker, Rule, Severity};
use crate::cards::model::{Card, snake_case, trim};
use crate::cards::syntax::{excerpt, quote};

pub static PADDED_ID: Rule = Rule {
    code: "padded-id",
    enforced_by: EnforcedBy::Loader,
    summary: "An id starts or ends with white space.",
    reason: "The game refuses it, since other files could not name the card reliably.",
    example: Example::Card { bad: r#""id": "thorn_whip ","#, good: r#""id": "thorn_whip","# },
};

pub static DUPLICATE_ID: Rule = Rule {
    code: "duplicate-id",
    enforced_by: EnforcedBy::Loader,
    summary: "Two cards have the same id.",
    reason: "The game finds cards by id. This usually happens when a card is copied to start a new one. In an \
        editor, \"Make this a new card\" gives the copy its own id, name and picture, and adds it to the game's lists.",
    example: Example::SecondCard { bad: r#""id": "thorn_whip","#, good: r#""id": "bramble_whip","# },
};

pub static SEPARATE_UPGRADE_CARD: Rule = Rule {
    code: "separate-upgrade-card",
    enforced_by: EnforcedBy::Nothing(Severity::Warning),
    summary: "A card's id is another card's plus `_upgraded`.",
    reason: "The campfire looks only at `upgrade` blocks, so such a card is never offered as an upgrade. Move \
        its numbers into the other card's `upgrade`.",
    example: Example::SecondCard { bad: r#""id": "thorn_whip_upgraded","#, good: r#""id": "bramble_whip","# },
};

pub static ID_STYLE: Rule = Rule {
    code: "id-style",
    enforced_by: EnforcedBy::Nothing(Severity::Warning),
    summary: "An id is not in lower-case snake_case.",
    reason: "Ids are typed by hand in other files and become file names. The quick fix changes only the \
        card. For an id that is in use, take the editor's Rename, which changes the other files too.",
    example: Example::Card { bad: r#""id": "ThornWhip","#, good: r#""id": "thorn_whip","# },
};

/// The `jab` in `jab_upgraded`.
fn base_id(id: &str) -> Option<&str> {
    id.strip_suffix("_upgraded")
}

pub fn check(card: &Card, checker: &mut Checker) {
    let Some(id) = card.usable_id() else { return };
    let trimmed = trim(id.value);
    if trimmed != id.value {
        let message = format!("The id {} has white space around it", excerpt(id.value));
        let fix = || Fix::replace("trim-id", "Remove the white space", id.span(), quote(trimmed)).safe();
        checker.report(&PADDED_ID, id.span(), message).fix(fix);
    } else if !is_snake_case(id.value) {
        let wanted = snake_case(id.value);
        let loses_letters = id.value.chars().any(|c| c.is_alphanumeric() && !c.is_ascii());
        let message = format!(
            "The id {} is not snake_case: use a to z and digits, with `_` between words. Rename (F2) changes it in the other files too",
            excerpt(id.value)
        );
        let fix = || Fix::replace("restyle-id", format!("Rename to {}", excerpt(&wanted)), id.span(), quote(&wanted));
        checker.report(&ID_STYLE, id.span(), message).fix(|| (is_snake_case(&wanted) && !loses_letters).then(fix));
    }
}

/// Whether the findings for an id that this many cards have depend on other cards.
pub fn needs_project_check(id: &str, cards: usize) -> bool {
    cards > 1 || (cards == 1 && base_id(id).is_some())
}

pub fn check_project(project: &mut ProjectChecker) {
    let cards = project.cards;
    for id in cards.watched_ids() {
        let (spans, checker) = (cards.id_spans(id), project.in_cards(Some(id)));
        for &span in spans.iter().skip(1) {
            let message = format!("An earlier card already has the id {}; each card needs its own", excerpt(id));
            checker.report(&DUPLICATE_ID, span, message).related(spans[0], "First used here");
        }
        let Some(base_id) = base_id(id) else { continue };
        let Some(&base) = cards.id_spans(base_id).first() else { continue };
        let message =
            format!("The campfire never offers a separate card; put this in the `upgrade` of {}", excerpt(base_id));
        for span in spans {
            checker.report(&SEPARATE_UPGRADE_CARD, span, &message).related(base, "The base card");
        }
    }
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
