//! Values that the game cannot convert.

use crate::cards::diagnostics::{Checker, EnforcedBy, Example, Fix, Rule};
use crate::cards::model::{EnumKind, FieldSpec, FieldType, ShapeIssue, list, nearest};
use crate::cards::syntax::{Bracket, Edit, Node, Value, excerpt, quote, strip_foreign_quotes};

pub static WRONG_TYPE: Rule = Rule {
    code: "wrong-type",
    enforced_by: EnforcedBy::Loader,
    summary: "A value is of a kind that the game cannot convert.",
    reason: "Costs, values and durations are whole numbers, `effects` is an array of objects, and cards \
        and upgrades are objects. An effect's keys may be left out but may not be null.",
    example: Example::Card { bad: r#""cost": "one","#, good: r#""cost": 1,"# },
};

pub static UNKNOWN_VALUE: Rule = Rule {
    code: "unknown-value",
    enforced_by: EnforcedBy::Loader,
    summary: "A card type, rarity, target or effect type that the game does not have.",
    reason: "These must match a constant of the game's enum exactly, capitals included.",
    example: Example::Card { bad: r#""target": "single enemy","#, good: r#""target": "SINGLE_ENEMY","# },
};

/// If no name is similar, a list of up to this many names is offered whole.
const MAX_OFFERED: usize = 5;

pub fn check(issue: &ShapeIssue, checker: &mut Checker) {
    match *issue {
        ShapeIssue::NotAnObject { shape, node } => {
            let message = format!("Expected {} in `{{ }}`, found {}", shape.with_article(), found(checker.text, node));
            checker.report(&WRONG_TYPE, node.head(), message);
        }
        ShapeIssue::WrongType { field, node } => {
            let is_too_large =
                field.kind == FieldType::Integer && node.text().is_some_and(|text| text.parse::<i128>().is_ok());
            let wanted = if is_too_large { "a much smaller number" } else { field.kind.as_ref() };
            let message = format!("`{}` must be {wanted}, not {}", field.name, found(checker.text, node));
            checker.report(&WRONG_TYPE, node.head(), message).fix(|| conversion(field, node));
        }
        ShapeIssue::UnknownValue { category, node } => unknown_value(category, node, checker),
        _ => {}
    }
}

fn unknown_value(category: EnumKind, node: &Node, checker: &mut Checker) {
    let vocabulary = checker.vocabulary();
    let written = node.text().unwrap_or_default();
    let meant = nearest(written, vocabulary.names(category));
    let has_wrong_quotes = meant.is_some() && strip_foreign_quotes(written) == meant;
    let advice = match meant {
        Some(_) if has_wrong_quotes => "it needs straight double quotes".into(),
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("use {}", list(vocabulary.names(category), "or")),
    };
    let (plural, origin) = (category.plural(), vocabulary.origin(category));
    let message = format!("Unknown {category} {}; {advice} (the {plural} come from {origin})", excerpt(written));
    let is_short = vocabulary.terms(category).len() <= MAX_OFFERED;
    let last_constant = checker.facts.definitions.iter().rfind(|definition| definition.category == category);
    let mut report = checker.report(&UNKNOWN_VALUE, node.span, message);
    if let Some(last) = last_constant {
        report = report.related_in(&last.file, last.span, format!("A new {category} goes after this one"));
    }
    for name in vocabulary.names(category).filter(|&name| meant.map_or(is_short, |meant| meant == name)) {
        report = report.fix(|| {
            Fix::replace("use-name", format!("Change to `{name}`"), node.span, quote(name)).safe_if(has_wrong_quotes)
        });
    }
}

fn conversion(field: &FieldSpec, node: &Node) -> Option<Fix> {
    match field.kind {
        FieldType::Effects if node.is_object() => {
            let brackets = [Edit::insert(node.span.start, "["), Edit::insert(node.span.end, "]")];
            Some(Fix::new("wrap-effect", "Put the effect in `[ ]`", brackets).safe())
        }
        FieldType::Integer => {
            let written = if node.is_null() { "0" } else { node.text()? };
            let number: f64 = strip_foreign_quotes(written).unwrap_or(written).trim().parse().ok()?;
            let whole = number as i32;
            (f64::from(whole) == number)
                .then(|| Fix::replace("convert-number", format!("Change to {whole}"), node.span, whole.to_string()))
        }
        _ => None,
    }
}

fn found(text: &str, node: &Node) -> String {
    match node.value {
        Value::Container { bracket: Bracket::Object, .. } => "an object".into(),
        Value::Container { bracket: Bracket::Array, .. } => "an array".into(),
        _ => excerpt(&text[node.span.range()]),
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{check, check_fix};

    #[test]
    fn values_that_do_not_convert() {
        check("\"cost\": 1", "\"cost\": «true»", "wrong-type: `cost` must be a whole number, not `true`");
        check("\"cost\": 1", "\"cost\": «0x10»", "wrong-type");
        check("\"cost\": 1", "\"cost\": «99999999999999999999»", "wrong-type: `cost` must be a much smaller number");
        check("\"Thorn Whip\"", "«[»\"x\"]", "wrong-type: `name` must be text, not an array");
        check("\"duration\": 0", "\"duration\": «null»", "wrong-type");
        check("\"DAMAGE\"", "«null»", "wrong-type");
        check("\"cards\": [", "\"cards\": [«null»,", "wrong-type: Expected a card in `{ }`, found `null`");
    }

    #[test]
    fn enums_are_exact() {
        check("\"DAMAGE\"", "«\"damage\"»", "unknown-value: Unknown effect type `damage`; did you mean `DAMAGE`?");
        check("\"COMMON\"", "«MYTHIC»", "unknown-value: Unknown rarity `MYTHIC`; use COMMON, UNCOMMON or RARE");
        check("\"ATTACK\"", "«0»", "unknown-value");
    }

    #[test]
    fn fixes() {
        check_fix("\"ATTACK\"", "'ATTACK'", "\"ATTACK\"");
        check_fix("\"cost\": 1", "\"cost\": \" 1.0\"", "\"cost\": 1");
    }
}
