//! The values of single cards that the game's tests assert.

use std::sync::Arc;

use crate::cards::change::EditIntent;
use crate::cards::diagnostics::{CardContext, Checker, EnforcedBy, Example, Fix, MAX_RELATED, Rule};
use crate::cards::drafts::set_number;
use crate::cards::facts::{Facts, FieldAssertion, FieldPath, JavaValue, TestFact};
use crate::cards::model::{Card, Effect, EnumValue, Field, Located, Quantity, list};
use crate::cards::syntax::{Edit, SourceFile, Span, apply_edits, quote};

pub static TEST_EXPECTS: Rule = Rule {
    code: "test-expects",
    enforced_by: EnforcedBy::Assertion,
    summary: "A test of the game asserts another value, another set of ids or another number of cards.",
    reason: "The game's tests assert the values of many cards. If the change is meant, one quick fix updates every such \
        test; another changes the card back. This is found by reading the tests, without a run.",
    example: Example::Beside {
        file: "src/test/WhipTest.java",
        bad: "class WhipTest {\n  @Test\n  void costs() {\n    var library = new CardLibrary(CardConfigLoader.loadCards());\n    \
            assertEquals(2, library.getCard(\"thorn_whip\").orElseThrow().cost);\n  }\n}",
        good: "class WhipTest {\n  @Test\n  void costs() {\n    var library = new CardLibrary(CardConfigLoader.loadCards());\n    \
            assertEquals(1, library.getCard(\"thorn_whip\").orElseThrow().cost);\n  }\n}",
    },
};

/// An assertion that the card does not meet.
struct UnmetAssertion<'e> {
    in_test: TestFact<'e, FieldAssertion>,
    /// The field that is asserted. If the card lacks a part on the way there, such as the upgrade, it is that part.
    path: FieldPath,
    span: Span,
    actual: JavaValue,
}

pub fn check(context: &CardContext, checker: &mut Checker) {
    let (Some(card), Some(id)) = (&context.card, context.id()) else { return };
    let (text, facts) = (checker.text, checker.facts);
    for failures in failures(context, id).chunk_by(|one, other| one.path == other.path) {
        let first @ UnmetAssertion { path, span, actual, .. } = &failures[0];
        let alike = failures.iter().filter(|other| other.expectation(card) == first.expectation(card));
        let message =
            format!("{} expects {}", name_tests(alike.map(|failure| failure.in_test.file)), first.expectation(card));
        let mut report = checker.report(&TEST_EXPECTS, *span, message);
        for failure in failures.iter().take(MAX_RELATED) {
            report = report.related_in(failure.in_test.file, failure.place_in_test(), "The test's value");
        }
        let is_own_field = failures.iter().all(|failure| failure.in_test.fact.path == *path);
        let expected = &first.in_test.fact.expected.value;
        let update = || {
            let [shown, _] = actual.contrasted_with(expected);
            let intent = expectation_update(id, &Vec::from_iter(failures), facts)?;
            Some(Fix::of("update-test", format!("Update the test to expect {shown}"), intent))
        };
        let restore = || {
            let edit = restoration(text, card, path, *span, expected)?;
            let [actual, expected] = actual.contrasted_with(expected);
            Some(Fix::new("restore-pinned", format!("Change {actual} back to {expected}"), [edit]))
        };
        if is_own_field {
            report.fix(update).fix(restore);
        }
    }
}

/// Adds "(breaks ATest)" to the title of a fix that would make that test fail. The fix's spans count from the start of
/// the piece.
pub fn flag_if_breaks_test(context: &CardContext, fix: &mut Fix) {
    let Some(id) = context.id() else { return };
    let updates_tests = fix.change.intents.iter().any(|intent| matches!(intent, EditIntent::Expect { .. }));
    if fix.change.edits.is_empty() || updates_tests {
        return;
    }
    let facts = context.facts;
    let needed_by =
        facts.expectations.required_ids().chain(facts.expectations.id_sets()).find(|list| list.contains(id));
    let Some(needed_by) = needed_by else { return };
    let known = failures(context, id);
    let is_new =
        |failure: &UnmetAssertion| !known.iter().any(|old| std::ptr::eq(old.in_test.fact, failure.in_test.fact));
    let broken = after_edits(context, &fix.change.edits, |fixed| {
        if fixed.id() == Some(id) {
            failures(fixed, id).into_iter().find(is_new).map(|failure| failure.in_test.file.class())
        } else {
            Some(needed_by.file.class())
        }
    });
    if let Some(test) = broken {
        (fix.title, fix.safe, fix.breaks_test) = (format!("{} (breaks {test})", fix.title), false, true);
    }
}

/// What must change in the tests for them to agree with a card.
#[derive(Default)]
pub struct TestUpdates {
    pub intents: Vec<EditIntent>,
    /// "; ATest still needs a change", if a test needs more than we may write. It goes at the end of a title.
    pub remark: String,
    /// A sentence for each place that needs such a change.
    pub manual_changes: Vec<String>,
}

/// The test updates that these edits to the card call for. The tests know the card as `id`.
pub fn test_updates(
    context: &CardContext,
    edits: &[Edit],
    id: &str,
    is_concerned: impl Fn(&FieldAssertion) -> bool,
    may_overwrite: impl Fn(&TestFact<FieldAssertion>) -> bool,
) -> TestUpdates {
    let updates = after_edits(context, edits, |fixed| {
        let (card, mut failures, mut updates) =
            (fixed.card.as_ref()?, every_failure(fixed, id), TestUpdates::default());
        failures.retain(|failure| is_concerned(failure.in_test.fact));
        for failures in failures.chunk_by(|one, other| one.path == other.path) {
            let is_due = |it: &&UnmetAssertion| it.in_test.fact.path == it.path && may_overwrite(&it.in_test);
            let (due, mut left): (Vec<&UnmetAssertion>, _) = failures.iter().partition(is_due);
            match expectation_update(id, &due, context.facts) {
                Some(intent) => updates.intents.push(intent),
                None => left.extend(due),
            }
            for failure in left {
                let (file, expectation) = (failure.in_test.file, failure.expectation(card));
                let place = format!("{}:{} ", file.name(), file.line_of(failure.place_in_test().start));
                if !updates.manual_changes.iter().any(|known| known.starts_with(&place)) {
                    updates.manual_changes.push(format!("{place}still expects {expectation}. Change that line."));
                }
                if updates.remark.is_empty() {
                    updates.remark = format!("; {} still needs a change", file.class());
                }
            }
        }
        Some(updates)
    });
    updates.unwrap_or_default()
}

/// The test updates for only those assertions that these edits break.
pub fn updates_for_edits(context: &CardContext, edits: &[Edit]) -> TestUpdates {
    let Some(id) = context.id() else { return TestUpdates::default() };
    let known = every_failure(context, id);
    let held = |assertion: &FieldAssertion| !known.iter().any(|old| std::ptr::eq(old.in_test.fact, assertion));
    test_updates(context, edits, id, held, |_| true)
}

/// The update for the failures of one field. `None` if there are none, or if one cannot be written.
fn expectation_update(id: &str, failures: &[&UnmetAssertion], facts: &Facts) -> Option<EditIntent> {
    let UnmetAssertion { path, actual, .. } = failures.first()?;
    let over: Vec<JavaValue> = failures.iter().map(|failure| failure.in_test.fact.expected.value.clone()).collect();
    facts.expectations.update_assertions(id, path, actual, &over, &facts.sources)?;
    Some(EditIntent::Expect { card: id.into(), path: path.clone(), value: actual.clone(), over })
}

/// Whether these intents give a new value to the field at `span`.
pub fn updates_test_of(context: &CardContext, span: Span, intents: &[EditIntent]) -> bool {
    let place_of = |intent: &EditIntent| {
        let EditIntent::Expect { path, .. } = intent else { return None };
        read(context, context.card.as_ref()?, path).map(|(_, span, _)| span)
    };
    intents.iter().filter_map(place_of).any(|place| place == span)
}

fn after_edits<T>(context: &CardContext, edits: &[Edit], look: impl FnOnce(&CardContext) -> Option<T>) -> Option<T> {
    CardContext::with_text(&apply_edits(context.piece.text, edits).text, context.facts, look)
}

/// Describes what a test expects, as in "POISON's value to be 5".
pub fn describe_assertion(card: &Card, assertion: &FieldAssertion) -> String {
    describe_with_value(card, assertion, &assertion.expected.value.to_string())
}

fn describe_with_value(card: &Card, assertion: &FieldAssertion, value: &str) -> String {
    let path = &assertion.path;
    let whose = if path.in_upgrade { "the upgrade's" } else { "the" };
    match (path.effect, path.key.as_str()) {
        (None, "upgrade") => {
            if assertion.expected.value == JavaValue::Null { "no upgrade" } else { "an upgrade" }.into()
        }
        (None, "effects") => format!("{whose} number of effects to be {value}"),
        (None, key) => format!("{whose} {key} to be {value}"),
        (Some(index), key) => {
            let effect = match card.version(path.in_upgrade).and_then(|version| version.effects().get(index)?.kind) {
                Some(kind) if key != "type" => kind.name.clone(),
                _ => format!("effect {}", index + 1),
            };
            format!("{}{effect}'s {key} to be {value}", if path.in_upgrade { "the upgrade's " } else { "" })
        }
    }
}

/// Names some tests as the subject of a sentence: "ATest", or "ATest, like BTest,".
pub(super) fn name_tests<'f>(files: impl Iterator<Item = &'f Arc<SourceFile>>) -> String {
    const MAX_NAMED: usize = 3;
    let mut names: Vec<String> = files.map(|file| file.class()).collect();
    names.dedup();
    match &names[..] {
        [first, others @ ..] if others.len() >= MAX_NAMED => format!("{first}, like {} other tests,", others.len()),
        [first, others @ ..] if !others.is_empty() => format!("{first}, like {},", list(others, "and")),
        _ => names.concat(),
    }
}

impl UnmetAssertion<'_> {
    /// Where the expected value is written, or else the statement that reads an effect which the card lacks.
    fn place_in_test(&self) -> Span {
        let read = (self.path.key == "effects").then(|| self.in_test.statement_reading_past(&self.actual)).flatten();
        read.or(self.in_test.fact.expected.trail.first().copied()).unwrap_or(self.in_test.fact.card_span)
    }

    fn expectation(&self, card: &Card) -> String {
        let assertion = self.in_test.fact;
        match (self.path.key.as_str(), assertion.path.effect) {
            ("upgrade", _) if assertion.path != self.path => "an upgrade".into(),
            ("effects", Some(index)) => format!("at least {} effects, not {}", index + 1, self.actual),
            _ if matches!(assertion.expected.value, JavaValue::Null | JavaValue::NotNull) => {
                describe_assertion(card, assertion)
            }
            _ => {
                let [expected, actual] = assertion.expected.value.contrasted_with(&self.actual);
                format!("{}, not {actual}", describe_with_value(card, assertion, &expected))
            }
        }
    }
}

/// Every assertion that the card does not meet, in the order of the fields.
fn every_failure<'a>(context: &CardContext<'a>, id: &str) -> Vec<UnmetAssertion<'a>> {
    let (Some(card), None) = (&context.card, context.piece.broken_from) else { return Vec::new() };
    let failure = |in_test: TestFact<'a, FieldAssertion>| {
        let FieldAssertion { path, expected, is_resolved, .. } = in_test.fact;
        let (found_at, span, actual) = read(context, card, path)?;
        let in_base = || read(context, card, &FieldPath { in_upgrade: false, ..path.clone() });
        let falls_back = || in_base().is_some_and(|(.., base)| base == expected.value);
        let holds = if found_at == *path {
            agrees(&actual, &expected.value)
        } else {
            *is_resolved && found_at.key == "upgrade" && falls_back()
        };
        (!holds).then_some(UnmetAssertion { in_test, path: found_at, span, actual })
    };
    if context.facts.expectations.distinct_assertions(id).all(|in_test| failure(in_test).is_none()) {
        return Vec::new();
    }
    let mut failures: Vec<UnmetAssertion> = context.facts.expectations.assertions(id).filter_map(failure).collect();
    failures.sort_by_key(|failure| (failure.path.clone(), failure.in_test.fact.path != failure.path));
    failures
}

/// The failed assertions that are worth a finding, without those that only follow from another.
fn failures<'a>(context: &CardContext<'a>, id: &str) -> Vec<UnmetAssertion<'a>> {
    let mut failures = every_failure(context, id);
    // Once an effect is added or removed, the others may only have moved.
    let counts = failures.iter().filter(|failure| failure.path.key == "effects");
    let miscounted: Vec<bool> = counts.map(|failure| failure.path.in_upgrade).collect();
    failures.retain(|failure| failure.path.effect.is_none() || !miscounted.contains(&failure.path.in_upgrade));
    failures.dedup_by(|later, first| {
        first.path == later.path && first.in_test.fact.path == first.path && later.in_test.fact.path != later.path
    });
    failures
}

/// Values of different types count as equal, since we cannot tell what such a test means.
fn agrees(actual: &JavaValue, expected: &JavaValue) -> bool {
    match (actual, expected) {
        (_, JavaValue::NotNull) => *actual != JavaValue::Null,
        (JavaValue::Null, _) | (_, JavaValue::Null) => actual == expected,
        _ => actual == expected || std::mem::discriminant(actual) != std::mem::discriminant(expected),
    }
}

/// What the game reads at the path. If the card lacks a part on the way, such as a third effect, it is that part's
/// path and value instead. `None` for a value that has a finding of its own.
fn read(context: &CardContext, card: &Card, path: &FieldPath) -> Option<(FieldPath, Span, JavaValue)> {
    let id = context.located_id()?.span();
    if path.in_upgrade && card.upgrade.is_absent() {
        return Some((FieldPath { key: "upgrade".into(), ..FieldPath::default() }, id, JavaValue::Null));
    }
    let version = card.version(path.in_upgrade)?;
    let text = |field: &Field<&str>| field.read().map(|text| (text.span(), JavaValue::Text(text.value.into())));
    let name =
        |field: &Field<&EnumValue>| field.read().map(|term| (term.span(), JavaValue::Name(term.value.name.clone())));
    let count = |effects: &Located<Vec<Effect>>| {
        Some((effects.key, JavaValue::Integer(effects.value.len().try_into().ok().filter(|&count| count > 0)?)))
    };
    let (span, value) = match (path.effect.map(|index| version.effects().get(index)), path.key.as_str()) {
        (Some(None), _) => {
            let (span, value) = count(version.effects.read()?)?;
            return Some((FieldPath { effect: None, key: "effects".into(), ..*path }, span, value));
        }
        (Some(Some(effect)), "type") => (effect.type_span(), JavaValue::Name(effect.kind?.name.clone())),
        (Some(Some(effect)), key) => {
            let quantity = Quantity::named(key)?;
            (effect.span_of(quantity), JavaValue::Integer(effect.valid_number(quantity)?.into()))
        }
        (None, "name") => text(&version.name)?,
        (None, "description") => text(&version.description)?,
        (None, "cost") => (version.cost.span()?, JavaValue::Integer(version.valid_cost()?.into())),
        (None, "rarity") => name(&version.rarity)?,
        (None, "effects") => count(version.effects.read()?)?,
        _ if path.in_upgrade => return None,
        (None, "type") => name(&card.card_type)?,
        (None, "target") => name(&card.target)?,
        (None, "texturePath") => text(&card.texture_path)?,
        (None, "lore") if card.lore.is_absent() => (id, JavaValue::Null),
        (None, "lore") => text(&card.lore)?,
        (None, "upgrade") if card.upgrade.is_absent() => (id, JavaValue::Null),
        (None, "upgrade") => (card.upgrade.read()?.key, JavaValue::NotNull),
        _ => return None,
    };
    Some((path.clone(), span, value))
}

/// Puts the expected value back, where the field is one plain value.
fn restoration(text: &str, card: &Card, path: &FieldPath, span: Span, expected: &JavaValue) -> Option<Edit> {
    let version = card.version(path.in_upgrade)?;
    let effect = path.effect.and_then(|index| version.effects().get(index));
    let object = effect.map_or(version.node, |effect| effect.node);
    let is_written = object.member(&path.key).is_some_and(|entry| entry.node.span == span);
    match (expected, effect.zip(Quantity::named(&path.key))) {
        (JavaValue::Integer(number), Some((effect, quantity))) => {
            Some(set_number(text, effect, quantity, (*number).try_into().ok()?))
        }
        (JavaValue::Integer(number), None) if is_written => Some(Edit::replace(span, number.to_string())),
        (JavaValue::Text(value) | JavaValue::Name(value), None) if is_written => {
            Some(Edit::replace(span, quote(value)))
        }
        _ => None,
    }
}

/// It has no check here, because the test runner reports it.
pub static TEST_FAILS: Rule = Rule {
    code: "test-fails",
    enforced_by: EnforcedBy::Assertion,
    summary: "One of the game's tests was run, and failed.",
    reason: "Only a run can judge a test that plays a card and asserts the result. The finding is on the changed field \
        that makes the test fail, or on `cards` if no card does. If the change is meant, accept the new results, in the \
        editor or with `cards-lsp test --update`. `check` never runs the tests, so it never reports this.",
    example: Example::Run {
        bad: "assertEquals(294, new Battle().play(\"thorn_whip\").wolf.health); // The wolf had 300.",
        good: "assertEquals(296, new Battle().play(\"thorn_whip\").wolf.health);",
    },
};
