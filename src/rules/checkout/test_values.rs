//! The values of single cards that the game's tests assert.

use std::sync::Arc;

use crate::edit::Errand;
use crate::files::SourceFile;
use crate::java::{Constant, FieldPath, Pin};
use crate::model::effect_edits::set_number;
use crate::model::{Card, Effect, Field, Located, Quantity, Term, Version, list};
use crate::project::Said;
use crate::rules::{Checker, Enforcer, Example, Fix, Rule, Severity, Subject};
use crate::syntax::{Edit, Reader, Span, apply_edits, quote};

pub static TEST_EXPECTS: Rule = Rule {
    code: "test-expects",
    severity: Severity::Error,
    enforcer: Enforcer::Assertion,
    summary: "A test of the game asserts another value, another set of ids or another number of cards.",
    reason: "The game's tests pin many cards as they are. If the change is meant, one quick fix updates every such \
        test; another changes the card back. Only assertions that are certain to run on the real cards count.",
    example: Example::Beside {
        file: "src/test/WhipTest.java",
        bad: "class WhipTest {\n  @Test\n  void costs() {\n    var library = new CardLibrary(CardConfigLoader.loadCards());\n    \
            assertEquals(2, library.getCard(\"thorn_whip\").orElseThrow().cost);\n  }\n}",
        good: "class WhipTest {\n  @Test\n  void costs() {\n    var library = new CardLibrary(CardConfigLoader.loadCards());\n    \
            assertEquals(1, library.getCard(\"thorn_whip\").orElseThrow().cost);\n  }\n}",
    },
};

/// How many places in the tests a finding points at.
const MAX_RELATED: usize = 8;

/// A pin that the card breaks.
struct Breach<'e> {
    said: Said<'e, Pin>,
    /// The pinned field, or the part on the way to it that the card lacks.
    path: FieldPath,
    span: Span,
    actual: Constant,
}

pub fn check(subject: &Subject<'_>, checker: &mut Checker<'_>) {
    let (Some(card), Some(id)) = (&subject.card, subject.id()) else { return };
    let (text, facts) = (checker.text, checker.facts);
    for breaches in breaches(subject, id).chunk_by(|one, other| one.path == other.path) {
        let first @ Breach { path, span, actual, .. } = &breaches[0];
        let alike = breaches.iter().filter(|other| other.expectation(card) == first.expectation(card));
        let message =
            format!("{} expects {}", and_others(alike.map(|breach| breach.said.file)), first.expectation(card));
        let obstacle = breaches.iter().find_map(|breach| facts.obstacle(&breach.said.file.path));
        let mut report = checker.report(&TEST_EXPECTS, *span, message).minding(obstacle);
        for Breach { said, .. } in breaches.iter().take(MAX_RELATED) {
            let written = said.claim.expected.trail.first().copied().unwrap_or(said.claim.card_span);
            report = report.related_in(said.file, written, "The test's value");
        }
        let is_own_field = breaches.iter().all(|breach| breach.said.claim.path == *path);
        let update = || {
            facts.expectations.repin(id, path, actual)?;
            let errand = Errand::Expect { card: id.into(), path: path.clone(), value: actual.clone() };
            Some(Fix::elsewhere("update-test", format!("Update the test to expect {actual}"), errand))
        };
        let expected = &first.said.claim.expected.value;
        let restore = || {
            let edit = restoration(text, card, path, *span, expected)?;
            Some(Fix::new("restore-pinned", format!("Change {actual} back to {expected}"), [edit]))
        };
        if is_own_field {
            report.fix(update).fix(restore);
        }
    }
}

/// Makes a fix that would break a test say so. Its spans count from the start of the piece.
pub fn mind_pins(subject: &Subject<'_>, fix: &mut Fix) {
    let Some(id) = subject.id() else { return };
    if fix.change.edits.is_empty() {
        return;
    }
    let facts = subject.facts;
    let needed_by = facts.expectations.needs().chain(facts.expectations.id_sets()).find(|list| list.contains(id));
    let Some(needed_by) = needed_by else { return };
    let known = breaches(subject, id);
    let is_new = |breach: &Breach<'_>| !known.iter().any(|old| std::ptr::eq(old.said.claim, breach.said.claim));
    let broken = after_fix(subject, fix, |fixed| match fixed.id() == Some(id) {
        true => breaches(fixed, id).into_iter().find(is_new).map(|breach| breach.said.file.class()),
        false => Some(needed_by.file.class()),
    });
    if let Some(test) = broken {
        (fix.title, fix.safe) = (format!("{} (breaks {test})", fix.title), false);
    }
}

/// Makes a fix update every test that would disagree with the card after it. Returns whether there is one.
pub fn test_updates(subject: &Subject<'_>, fix: &mut Fix) -> bool {
    let updates = after_fix(subject, fix, |fixed| {
        let (id, facts) = (fixed.id()?, fixed.facts);
        let (possible, beyond): (Vec<Breach<'_>>, Vec<Breach<'_>>) =
            every_breach(fixed, id).into_iter().partition(|breach| {
                breach.said.claim.path == breach.path
                    && facts.obstacle(&breach.said.file.path).is_none()
                    && facts.expectations.repin(id, &breach.path, &breach.actual).is_some()
            });
        let errand = |breach: Breach<'_>| Errand::Expect { card: id.into(), path: breach.path, value: breach.actual };
        Some((
            possible.into_iter().map(errand).collect::<Vec<Errand>>(),
            beyond.first().map(|breach| breach.said.file.class()),
        ))
    });
    let (errands, still_failing) = updates.unwrap_or_default();
    fix.change.errands = errands;
    fix.change.errands.dedup();
    fix.title.extend(still_failing.map(|test| format!("; {test} still needs a change")));
    !fix.change.errands.is_empty()
}

fn after_fix<T>(subject: &Subject<'_>, fix: &Fix, look: impl FnOnce(&Subject<'_>) -> Option<T>) -> Option<T> {
    let text = apply_edits(subject.piece.text, &fix.change.edits).text + "]}";
    let piece = Reader::new(&text, false, subject.facts.vocabulary.key_owners()).next()?;
    look(&Subject::new(&piece, subject.facts))
}

/// "POISON's value to be 5".
pub fn describe_pin(card: &Card<'_>, pin: &Pin) -> String {
    let (path, value) = (&pin.path, &pin.expected.value);
    let whose = if path.in_upgrade { "the upgrade's" } else { "the" };
    match (path.effect, path.key.as_str()) {
        (None, "upgrade") => if *value == Constant::Null { "no upgrade" } else { "an upgrade" }.into(),
        (None, "effects") => format!("{whose} number of effects to be {value}"),
        (None, key) => format!("{whose} {key} to be {value}"),
        (Some(index), key) => {
            let effect = match version(card, path).and_then(|version| version.effects().get(index)?.kind) {
                Some(kind) if key != "type" => kind.name.clone(),
                _ => format!("effect {}", index + 1),
            };
            format!("{}{effect}'s {key} to be {value}", if path.in_upgrade { "the upgrade's " } else { "" })
        }
    }
}

/// "ATest", or "ATest, like BTest,".
pub(super) fn and_others<'f>(files: impl Iterator<Item = &'f Arc<SourceFile>>) -> String {
    const MAX_NAMED: usize = 3;
    let mut names: Vec<String> = files.map(|file| file.class()).collect();
    names.dedup();
    match &names[..] {
        [first, others @ ..] if others.len() >= MAX_NAMED => format!("{first}, like {} other tests,", others.len()),
        [first, others @ ..] if !others.is_empty() => format!("{first}, like {},", list(others, "and")),
        _ => names.concat(),
    }
}

impl Breach<'_> {
    fn expectation(&self, card: &Card<'_>) -> String {
        let pin = self.said.claim;
        match (self.path.key.as_str(), pin.path.effect) {
            ("upgrade", _) if pin.path != self.path => "an upgrade".into(),
            ("effects", Some(index)) => format!("at least {} effects, not {}", index + 1, self.actual),
            _ if matches!(pin.expected.value, Constant::Null | Constant::NotNull) => describe_pin(card, pin),
            _ => format!("{}, not {}", describe_pin(card, pin), self.actual),
        }
    }
}

/// In the order of their fields.
fn every_breach<'a>(subject: &Subject<'a>, id: &str) -> Vec<Breach<'a>> {
    let (Some(card), None) = (&subject.card, subject.piece.damage) else { return Vec::new() };
    let breach = |said: Said<'a, Pin>| {
        let Pin { path, expected, is_resolved, .. } = said.claim;
        let (found_at, span, actual) = read(subject, card, path)?;
        let falls_back = || {
            read(subject, card, &FieldPath { in_upgrade: false, ..path.clone() })
                .is_some_and(|(.., base)| base == expected.value)
        };
        let holds = match found_at == *path {
            true => agrees(&actual, &expected.value),
            false => *is_resolved && found_at.key == "upgrade" && falls_back(),
        };
        (!holds).then_some(Breach { said, path: found_at, span, actual })
    };
    let mut breaches: Vec<Breach<'_>> = subject.facts.expectations.pins(id).filter_map(breach).collect();
    breaches.sort_by_key(|breach| (breach.path.clone(), breach.said.claim.path != breach.path));
    breaches
}

/// Those that are worth a finding.
fn breaches<'a>(subject: &Subject<'a>, id: &str) -> Vec<Breach<'a>> {
    let mut breaches = every_breach(subject, id);
    // Once an effect is added or removed, the others may only have moved.
    let miscounted: Vec<bool> =
        breaches.iter().filter(|breach| breach.path.key == "effects").map(|breach| breach.path.in_upgrade).collect();
    breaches.retain(|breach| breach.path.effect.is_none() || !miscounted.contains(&breach.path.in_upgrade));
    breaches.dedup_by(|later, first| {
        first.path == later.path && first.said.claim.path == first.path && later.said.claim.path != later.path
    });
    breaches
}

/// A test that compares unlike things is beyond this rule.
fn agrees(actual: &Constant, expected: &Constant) -> bool {
    match (actual, expected) {
        (_, Constant::NotNull) => *actual != Constant::Null,
        (Constant::Null, _) | (_, Constant::Null) => actual == expected,
        _ => actual == expected || std::mem::discriminant(actual) != std::mem::discriminant(expected),
    }
}

fn version<'c, 'a>(card: &'c Card<'a>, path: &FieldPath) -> Option<&'c Version<'a>> {
    if path.in_upgrade { card.upgrade() } else { Some(&card.base) }
}

/// What the game reads at the path, or at the part before it that ends it. Nothing for a value
/// that has a finding of its own.
fn read(subject: &Subject<'_>, card: &Card<'_>, path: &FieldPath) -> Option<(FieldPath, Span, Constant)> {
    let id = subject.located_id()?.span();
    if path.in_upgrade && card.upgrade.is_absent() {
        return Some((FieldPath { key: "upgrade".into(), ..FieldPath::default() }, id, Constant::Null));
    }
    let version = version(card, path)?;
    let text = |field: &Field<'_, &str>| field.read().map(|text| (text.span(), Constant::Text(text.value.into())));
    let name =
        |field: &Field<'_, &Term>| field.read().map(|term| (term.span(), Constant::Name(term.value.name.clone())));
    let count = |effects: &Located<'_, Vec<Effect<'_>>>| {
        Some((effects.key, Constant::Integer(effects.value.len().try_into().ok().filter(|&count| count > 0)?)))
    };
    let (span, value) = match (path.effect.map(|index| version.effects().get(index)), path.key.as_str()) {
        (Some(None), _) => {
            let (span, value) = count(version.effects.read()?)?;
            return Some((FieldPath { effect: None, key: "effects".into(), ..*path }, span, value));
        }
        (Some(Some(effect)), "type") => (effect.type_span(), Constant::Name(effect.kind?.name.clone())),
        (Some(Some(effect)), key) => {
            let quantity = Quantity::named(key)?;
            (effect.span_of(quantity), Constant::Integer(effect.valid_number(quantity)?.into()))
        }
        (None, "name") => text(&version.name)?,
        (None, "description") => text(&version.description)?,
        (None, "cost") => (version.cost.span()?, Constant::Integer(version.valid_cost()?.into())),
        (None, "rarity") => name(&version.rarity)?,
        (None, "effects") => count(version.effects.read()?)?,
        _ if path.in_upgrade => return None,
        (None, "type") => name(&card.card_type)?,
        (None, "target") => name(&card.target)?,
        (None, "texturePath") => text(&card.texture_path)?,
        (None, "lore") if card.lore.is_absent() => (id, Constant::Null),
        (None, "lore") => text(&card.lore)?,
        (None, "upgrade") if card.upgrade.is_absent() => (id, Constant::Null),
        (None, "upgrade") => (card.upgrade.read()?.key, Constant::NotNull),
        _ => return None,
    };
    Some((path.clone(), span, value))
}

/// Puts the expected value back, where the field is one plain value.
fn restoration(text: &str, card: &Card<'_>, path: &FieldPath, span: Span, expected: &Constant) -> Option<Edit> {
    let version = version(card, path)?;
    let effect = path.effect.and_then(|index| version.effects().get(index));
    let is_written = effect
        .map_or(version.node, |effect| effect.node)
        .member(&path.key)
        .is_some_and(|entry| entry.node.span == span);
    match (expected, effect.zip(Quantity::named(&path.key))) {
        (Constant::Integer(number), Some((effect, quantity))) => {
            Some(set_number(text, effect, quantity, (*number).try_into().ok()?))
        }
        (Constant::Integer(number), None) if is_written => Some(Edit::replace(span, number.to_string())),
        (Constant::Text(value) | Constant::Name(value), None) if is_written => Some(Edit::replace(span, quote(value))),
        _ => None,
    }
}
