//! Places where the game silently reads something other than what is written.

use crate::cards::diagnostics::{Checker, EnforcedBy, Example, Fix, Rule, Severity};
use crate::cards::model::{Card, ObjectKind, ShapeIssue, Version};
use crate::cards::syntax::{Draft, append_entries, excerpt, insert_entry_before, quote};

pub static COERCED_VALUE: Rule = Rule {
    code: "coerced-value",
    enforced_by: EnforcedBy::Nothing(Severity::Warning),
    summary: "The game converts this value before using it.",
    reason: "It drops fractions, reads numbers out of quotes, wraps integers past 32 bits and takes a \
        number or boolean as text. The message gives what it really reads.",
    example: Example::Card { bad: r#""value": 4.5,"#, good: r#""value": 4,"# },
};

pub static IMPLICIT_EFFECT_TYPE: Rule = Rule {
    code: "implicit-effect-type",
    enforced_by: EnforcedBy::Nothing(Severity::Warning),
    summary: "An effect has no `type`.",
    reason: "The game takes such an effect for DAMAGE, whatever the description says.",
    example: Example::Card { bad: r#"{ "value": 4,"#, good: r#"{ "type": "DAMAGE", "value": 4,"# },
};

pub fn check_value(issue: &ShapeIssue, checker: &mut Checker) {
    let (node, read) = match *issue {
        ShapeIssue::CoercedInteger { node, read } => (node, read.to_string()),
        ShapeIssue::CoercedText { node } => (node, quote(node.text().unwrap_or_default())),
        _ => return,
    };
    let message = format!("The game reads {} as {}", excerpt(&checker.text[node.span.range()]), excerpt(&read));
    checker
        .report(&COERCED_VALUE, node.span, message)
        .fix(|| Fix::replace("write-as-read", format!("Write {}", excerpt(&read)), node.span, read).safe());
}

pub fn check_effects(card: &Card, checker: &mut Checker) {
    let (text, vocabulary) = (checker.text, checker.vocabulary());
    for effect in card.versions().flat_map(Version::effects).filter(|effect| effect.type_field.is_absent()) {
        if effect.kind.is_none() {
            let message = "This effect has no `type`, so the game picks one";
            checker.report(&IMPLICIT_EFFECT_TYPE, effect.node.head(), message);
        }
        // Where the default does not suit the target, `effect-target` says all of this.
        let Some(kind) = effect.kind.filter(|kind| card.target_name().is_none_or(|target| kind.suits(target))) else {
            continue;
        };
        let message = format!("This effect has no `type`, so the game reads it as {}", kind.name);
        checker.report(&IMPLICIT_EFFECT_TYPE, effect.node.head(), message).fix(|| {
            let name = Draft::string(&kind.name);
            let edit = match effect.node.entries().first() {
                Some(first) => insert_entry_before(text, effect.node, first, Some("type"), name),
                None => append_entries(text, effect.node, &[(Some("type"), name)]),
            };
            // Under an unknown key, the author may have named another type.
            let is_all_known =
                effect.node.members().all(|(key, _)| vocabulary.field(ObjectKind::Effect, &key.name).is_some());
            Fix::new("add-effect-type", format!("Add the type {}", kind.name), [edit]).safe_if(is_all_known)
        });
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{check, check_fix};

    #[test]
    fn says_what_the_game_reads() {
        check("\"cost\": 1", "\"cost\": «\"+1\"»", "coerced-value: The game reads `\"+1\"` as `1`");
        check("\"value\": 4", "\"value\": «4294967300»", "coerced-value: The game reads `4294967300` as `4`");
        check("\"cost\": 1", "\"cost\": 1, \"lore\": «1.50»", "coerced-value: The game reads `1.50` as `\"1.50\"`");
        check("{ \"type\": \"DAMAGE\",", "«{»", "implicit-effect-type");
    }

    #[test]
    fn fixes_write_it_out() {
        check_fix("\"value\": 4", "\"value\": 004", "\"value\": 4");
        check_fix("{ \"type\": \"DAMAGE\",", "{", "{ \"type\": \"DAMAGE\",");
    }
}
