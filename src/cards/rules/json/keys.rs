//! Keys that are missing, unknown or given twice.

use itertools::Itertools;

use crate::cards::diagnostics::{Checker, EnforcedBy, Example, Fix, Rule, Severity};
use crate::cards::drafts::default_value;
use crate::cards::model::{Card, FieldSpec, ObjectKind, ShapeIssue, list};
use crate::cards::syntax::{
    Draft, Edit, Entry, Node, Span, append_entries, excerpt, indent_at, insert_entry_before, line_end_of, quote,
    remove_entry, strip_foreign_quotes,
};

pub static MISSING_FIELD: Rule = Rule {
    code: "missing-field",
    enforced_by: EnforcedBy::Loader,
    summary: "A card or upgrade lacks a required key, or has null for it.",
    reason: "A card needs every key but `lore` and `upgrade`. An upgrade needs `name`, `description`, \
        `cost`, `rarity` and `effects`, even where they equal the base card's.",
    example: Example::Upgrade { bad: r#""cost": 1,"#, good: "\"cost\": 1,\n\"rarity\": \"COMMON\"," },
};

pub static UNKNOWN_FIELD: Rule = Rule {
    code: "unknown-field",
    enforced_by: EnforcedBy::Loader,
    summary: "A key that the game does not know.",
    reason: "The game refuses any other key in a card, upgrade or effect, even one that differs only in \
        letter case. An upgrade inherits the id, type, target and artwork. For a note, use a `//` comment.",
    example: Example::Card { bad: r#""Cost": 1,"#, good: r#""cost": 1,"# },
};

pub static UPGRADE_LORE: Rule = Rule {
    code: "upgrade-lore",
    enforced_by: EnforcedBy::Loader,
    summary: "An upgrade has lore of its own.",
    reason: "An upgrade shows its base card's lore, and the game refuses the key.",
    example: Example::Upgrade {
        bad: "\"name\": \"Thorn Whip+\",\n\"lore\": \"Cut from a winter hedge.\",",
        good: r#""name": "Thorn Whip+","#,
    },
};

pub static DUPLICATE_KEY: Rule = Rule {
    code: "duplicate-key",
    enforced_by: EnforcedBy::Nothing(Severity::Warning),
    summary: "An object has the same key twice.",
    reason: "The game keeps the last value, so editing the first does nothing. At the root it is the \
        first `cards` that counts.",
    example: Example::Card { bad: "\"cost\": 2,\n\"cost\": 1,", good: r#""cost": 1,"# },
};

const MAX_SEARCHED_KEYS: usize = 64;

pub fn check<'a>(issue: &ShapeIssue<'a>, card: Option<&Card<'a>>, checker: &mut Checker<'a>) {
    let Some(card) = card else { return };
    let (text, vocabulary) = (checker.text, checker.vocabulary());
    match *issue {
        ShapeIssue::MissingFields { shape, object, at, ref fields } => {
            missing(card, shape, object, at, fields, checker)
        }
        ShapeIssue::NullField { shape, field, node } => {
            let message = format!("`{}` is null, but every {shape} needs one", field.name);
            checker.report(&MISSING_FIELD, node.span, message).fix(|| {
                let value = default_value(text, vocabulary, card, shape, field);
                let value = value.render(indent_at(text, node.span.start), line_end_of(text));
                Fix::replace("fill-in", format!("Fill in `{}`", field.name), node.span, value)
            });
        }
        ShapeIssue::UnknownField { shape: ObjectKind::Upgrade, object, entry, .. } if entry.name() == "lore" => {
            lore_in_upgrade(card, object, entry, checker);
        }
        ShapeIssue::UnknownField { shape, object, entry, meant } => unknown(card, shape, object, entry, meant, checker),
        ShapeIssue::DuplicateKey { object, ignored, kept } => {
            let [old, new] = [ignored, kept].map(|entry| &text[entry.node.span.range()]);
            let message = format!(
                "`{}` is given again below; the game ignores this one and reads {}",
                ignored.name(),
                excerpt(new)
            );
            let title = format!("Remove the ignored {}", excerpt(old));
            let fix =
                || Fix::new("remove-duplicate-key", title, remove_entry(text, object, ignored)).safe_if(old == new);
            checker
                .report(&DUPLICATE_KEY, ignored.head(), message)
                .related(kept.head(), "The game reads this one")
                .fix(fix);
        }
        _ => {}
    }
}

fn missing<'a>(
    card: &Card<'a>,
    shape: ObjectKind,
    object: &Node<'a>,
    at: Span,
    fields: &[&FieldSpec],
    checker: &mut Checker<'a>,
) {
    let (text, vocabulary) = (checker.text, checker.vocabulary());
    let names = list(fields.iter().map(|field| format!("`{}`", field.name)), "and");
    checker.report(&MISSING_FIELD, at, format!("This {shape} needs {names}")).fix(|| {
        let value = |field: &FieldSpec| default_value(text, vocabulary, card, shape, field);
        let new = fields.iter().map(|field| (Some(field.name.as_str()), value(field))).collect_vec();
        let follows_from_base = shape == ObjectKind::Upgrade && names == "`name`" && card.base.name.read().is_some();
        Fix::new("add-fields", format!("Add {names}"), [append_entries(text, object, &new)]).safe_if(follows_from_base)
    });
}

fn unknown(
    card: &Card,
    shape: ObjectKind,
    object: &Node,
    entry: &Entry,
    meant: Option<&FieldSpec>,
    checker: &mut Checker,
) {
    let (text, vocabulary, name) = (checker.text, checker.vocabulary(), entry.name());
    let belongs_to_card = shape != ObjectKind::Card && vocabulary.field(ObjectKind::Card, name).is_some();
    let meant = if belongs_to_card { None } else { meant };
    let unquoted = strip_foreign_quotes(name);
    let advice = match meant {
        Some(_) if unquoted.is_some() => "a key needs straight double quotes".into(),
        Some(meant) => format!("did you mean `{}`?", meant.name),
        None if belongs_to_card && shape == ObjectKind::Upgrade && name != "upgrade" => {
            "an upgrade inherits this from its base card".into()
        }
        None if belongs_to_card => "it belongs to the card".into(),
        None => format!("the keys are {}", list(vocabulary.fields(shape).iter().map(|field| &field.name), "and")),
    };
    let message = format!("Unknown key {} in {}; {advice}", excerpt(name), shape.with_article());
    let mut report = checker.report(&UNKNOWN_FIELD, entry.head(), message);
    let inherited =
        (belongs_to_card && shape == ObjectKind::Upgrade).then(|| early_member(card.base.node, name)).flatten();
    if let Some(inherited) = inherited {
        report = report.related(inherited.node.head(), format!("The base card's `{name}`"));
    }
    report.fix(|| match meant {
        Some(meant) => {
            Fix::replace("rename-key", format!("Rename to `{}`", meant.name), entry.head(), quote(&meant.name))
                .safe_if(unquoted.unwrap_or(name).trim().eq_ignore_ascii_case(&meant.name))
        }
        None => Fix::new("remove-key", format!("Remove {}", excerpt(name)), remove_entry(text, object, entry))
            .safe_if(inherited.is_some_and(|inherited| says_the_same(inherited, entry))),
    });
}

fn lore_in_upgrade(card: &Card, upgrade: &Node, lore: &Entry, checker: &mut Checker) {
    let text = checker.text;
    let base_lore = early_member(card.base.node, "lore");
    let mut report =
        checker.report(&UPGRADE_LORE, lore.head(), "An upgrade cannot have `lore`; it inherits the base card's");
    if let Some(base_lore) = base_lore {
        report = report.related(base_lore.node.head(), "The base card's lore");
    }
    let removal = || remove_entry(text, upgrade, lore);
    let moving = || {
        let source = lore.node.text().map(|_| &text[lore.node.span.range()])?;
        let arrival = match base_lore {
            Some(null) => Edit::replace(null.node.span, source),
            None => {
                let base = card.base.node;
                insert_entry_before(text, base, base.member("upgrade")?, Some("lore"), Draft::Source(source.into()))
            }
        };
        let is_only_lore = upgrade.members().filter(|(key, _)| key.name == "lore").count() == 1;
        let edits = removal().into_iter().chain([arrival]);
        Some(Fix::new("move-lore", "Move the lore to the base card", edits).safe_if(is_only_lore))
    };
    report.fix(|| card.lore.is_absent().then(moving).flatten()).fix(|| {
        let loses_nothing = lore.node.is_null() || base_lore.is_some_and(|base_lore| says_the_same(base_lore, lore));
        Fix::new("remove-lore", "Remove the upgrade's lore", removal()).safe_if(loses_nothing)
    });
}

/// Searches only the first members, so that a card with very many unknown keys does not take quadratic time.
fn early_member<'n, 'a>(object: &'n Node<'a>, name: &str) -> Option<&'n Entry<'a>> {
    object.entries().iter().take(MAX_SEARCHED_KEYS).rfind(|entry| entry.name() == name)
}

fn says_the_same(one: &Entry, other: &Entry) -> bool {
    one.node.text().is_some() && one.node.text() == other.node.text()
}

#[cfg(test)]
mod tests {
    use crate::testing::{check, check_file, check_fix, sample_with};

    #[test]
    fn missing_keys_are_one_finding() {
        check_file(
            "{ \"cards\": [«{»}] }",
            &["missing-field: This card needs `id`, `name`, `description`, `cost`, `type`"],
        );
        check(
            "\"thorn_whip\",\n      \"name\": \"Thorn Whip\",",
            "«\"thorn_whip\"»,",
            "missing-field: This card needs `name`",
        );
        check(
            "\"upgrade\": {\n        \"name\": \"Thorn Whip+\",",
            "«\"upgrade\"»: {",
            "missing-field: This upgrade needs `name`",
        );
        check("\"cost\": 1", "\"cost\": «null»", "missing-field: `cost` is null");
    }

    #[test]
    fn a_misspelt_key_is_not_also_missing() {
        check("\"rarity\"", "«\"rarety\"»", "unknown-field: Unknown key `rarety` in a card; did you mean `rarity`?");
        check("\"upgrade\"", "«\"upgrde\"»", "unknown-field");
        check("\"value\"", "«\"Value\"»", "unknown-field");
        check("\"cost\"", "«“cost”»", "unknown-field: Unknown key `“cost”` in a card; a key needs straight");
    }

    #[test]
    fn keys_in_the_wrong_object() {
        let inherits = "unknown-field: Unknown key `type` in an upgrade; an upgrade inherits this";
        check("\"Thorn Whip+\",", "\"Thorn Whip+\", «\"type\"»: \"ATTACK\",", inherits);
        check("{ \"type\": \"DAMAGE\"", "{ «\"id\"»: \"x\", \"type\": \"DAMAGE\"", "unknown-field");
        check(
            "\"duration\": 0 }",
            "\"duration\": 0, «\"x\"»: 1 }",
            "unknown-field: Unknown key `x` in an effect; the keys are type, value and duration",
        );
        check("\"Thorn Whip+\",", "\"Thorn Whip+\", «\"lore\"»: null,", "upgrade-lore");
    }

    #[test]
    fn of_duplicates_every_one_converts_and_the_last_is_validated() {
        check(
            "\"cost\": 1",
            "«\"cost\"»: -1, \"cost\": 1",
            "duplicate-key: `cost` is given again below; the game ignores this one and reads `1`",
        );
        check("\"effects\": [", "«\"effects\"»: [{ \"value\": 0 }], \"effects\": [", "duplicate-key");
        check("{ \"type\"", "{ «\"type\"»: null, \"type\"", "duplicate-key");
        check_file(&sample_with("\"cost\": 1", "«\"cost\"»: «\"x\"», \"cost\": 1"), &["duplicate-key", "wrong-type"]);
        check_file(&sample_with("\"name\"", "«\"name\"»: «null», \"name\""), &["duplicate-key", "missing-field"]);
        check_file(
            &sample_with("\"type\": \"ATTACK\"", "«\"type\"»: \"ATTACK\", \"type\": «null»"),
            &["duplicate-key", "missing-field"],
        );
    }

    #[test]
    fn fixes_are_minimal() {
        check_fix("\"cost\": 1,", "\"cost\": 1,\n      \"note\": 1,", "\"cost\": 1,");
        check_fix("\"cost\": 1,", "\"cost\": 1,\n      \"note\": 1, // why", "\"cost\": 1,\n      // why");
        check_fix("\"duration\": 0 }", "\"duration\": 0, \"x\": 1 }", "\"duration\": 0 }");
        check_fix(
            "\"upgrade\": {",
            "\"upgrade\": {\n        \"lore\": \"Old.\",",
            "\"lore\": \"Old.\",\n      \"upgrade\": {",
        );
    }
}
