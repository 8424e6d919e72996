//! Helpers for tests written as marked-up text: `«…»` around a finding, `$0` for the cursor.

pub mod files;
pub mod png;

use std::sync::Arc;

use crate::cards::diagnostics::{Fixes, SAMPLE, Severity};
use crate::cards::diff::Baseline;
use crate::cards::document::{Document, LocatedFinding};
use crate::cards::facts::Facts;
use crate::cards::syntax::{Edit, Span, apply_edits};
use crate::checkout::write_log::WriteLog;
use crate::ide::{self, Action, ActionKind, AssistContext, Demand, WorkingCopy, fix_all};
use crate::workflow::update::UPDATE_ASSISTS;

pub fn document(text: &str) -> Document {
    Document::new(text, Arc::default())
}

/// For a file that is as it was committed.
pub fn actions(document: &Document, span: Span, demand: impl Fn(ActionKind) -> Demand) -> Vec<Action> {
    let (baseline, log) = (Baseline::new(document.text().clone(), Vec::new()), WriteLog::default());
    let copy = WorkingCopy::new(document, Some(&baseline), &log);
    ide::actions(AssistContext::new(&copy, span, Default::default()), UPDATE_ASSISTS, demand)
}

/// The sample file, with the first `old` replaced.
#[track_caller]
pub fn sample_with(old: &str, new: &str) -> String {
    assert!(SAMPLE.contains(old), "the sample has no {old:?}");
    SAMPLE.replacen(old, new, 1)
}

/// A file with one copy of the sample card for each id, given as JSON. Later copies are "Thorn Whip 2" and so on.
pub fn sample_with_ids(ids: &[&str]) -> String {
    let (start, end) = (SAMPLE.find("    {").unwrap(), SAMPLE.rfind("\n  ]").unwrap());
    let copy = |(id, number): (&&str, usize)| {
        let card = SAMPLE[start..end].replacen("\"thorn_whip\"", id, 1);
        match number {
            1 => card,
            _ => card.replace("Whip", &format!("Whip {number}")).replace(".png", &format!("_{number}.png")),
        }
    };
    let cards: Vec<String> = ids.iter().zip(1..).map(copy).collect();
    format!("{}{}{}", &SAMPLE[..start], cards.join(",\n"), &SAMPLE[end..])
}

/// A file with one card that has no upgrade.
pub fn plain_card(target: &str, description: &str, effects: &str) -> String {
    format!(
        r#"{{
  "cards": [
    {{
      "id": "probe",
      "name": "Probe",
      "description": "{description}",
      "cost": 1,
      "type": "SKILL",
      "rarity": "RARE",
      "target": "{target}",
      "effects": [{effects}],
      "texturePath": "images/cards/probe.png"
    }}
  ]
}}
"#
    )
}

/// The text without `$0`, and where that was.
#[track_caller]
pub fn cursor(marked: &str) -> (String, usize) {
    (marked.replacen("$0", "", 1), marked.find("$0").expect("no cursor"))
}

/// The errors and warnings.
pub fn flagged(document: &Document) -> Vec<LocatedFinding> {
    let shown = document.findings(Fixes::Include).shown.into_iter();
    shown.filter(|located| located.finding.severity <= Severity::Warning).collect()
}

pub fn codes(findings: &[LocatedFinding]) -> Vec<&'static str> {
    findings.iter().map(|located| located.finding.rule.code).collect()
}

/// Asserts the one finding of the sample file with `old` replaced by `marked`.
#[track_caller]
pub fn check(old: &str, marked: &str, expected: &str) {
    check_file(&sample_with(old, marked), &[expected]);
}

#[track_caller]
pub fn check_clean(old: &str, new: &str) {
    check_file(&sample_with(old, new), &[]);
}

/// Asserts the ranges of all errors and warnings, and for each a code or `code: start of message`.
#[track_caller]
pub fn check_file(marked: &str, expected: &[&str]) {
    check_with(&Arc::default(), marked, expected);
}

#[track_caller]
pub fn check_with(facts: &Arc<Facts>, marked: &str, expected: &[&str]) {
    let text = marked.replace(['«', '»'], "");
    let found = flagged(&Document::new(&text, Arc::clone(facts)));
    let lines: Vec<String> =
        found.iter().map(|located| format!("{}: {}", located.finding.rule.code, located.finding.message)).collect();
    let matches =
        lines.len() == expected.len() && lines.iter().zip(expected).all(|(line, expected)| line.starts_with(expected));
    assert!(matches, "expected {expected:#?}\nfound {lines:#?}\nin {text}");

    let marks =
        |located: &LocatedFinding| [Edit::insert(located.span().start, "«"), Edit::insert(located.span().end, "»")];
    let actual = apply_edits(&text, &found.iter().flat_map(marks).collect::<Vec<_>>()).text;
    assert!(actual == marked, "expected ranges:\n{marked}\nfound:\n{actual}");
    check_fixes(facts, &text);
    check_fixes(facts, &text.replace('\n', "\r\n"));
}

/// Asserts that the first fix turns the sample with `bad` into the sample with `good`.
#[track_caller]
pub fn check_fix(old: &str, bad: &str, good: &str) {
    let text = sample_with(old, bad);
    let findings = flagged(&document(&text));
    let located = findings.iter().find(|located| !located.finding.fixes.is_empty()).expect("no fix");
    assert_eq!(apply_fix(&text, located, 0), sample_with(old, good));
    check_fixes(&Arc::default(), &text);
}

pub fn apply_fix(text: &str, located: &LocatedFinding, index: usize) -> String {
    let edits = located.finding.fixes[index].clone().shifted(located.origin).change.edits;
    apply_edits(text, &edits).text
}

/// Every fix parses and clears its finding, and taking fixes one after another comes to an end.
#[track_caller]
pub fn check_fixes(facts: &Arc<Facts>, text: &str) {
    let findings = |text: &str| flagged(&Document::new(text, Arc::clone(facts)));
    let count =
        |findings: &[LocatedFinding], code: &str| codes(findings).into_iter().filter(|&other| other == code).count();
    let syntax = |findings: &[LocatedFinding]| count(findings, "syntax") + count(findings, "loose-json");
    let before = findings(text);
    let fix = |text: &str| fix_all(&Document::new(text, Arc::clone(facts))).text;
    assert_eq!(fix(&fix(text)), fix(text), "fixing twice differs from fixing once");
    for located in &before {
        let code = located.finding.rule.code;
        for (index, fix) in located.finding.fixes.iter().enumerate().filter(|(_, fix)| !fix.change.edits.is_empty()) {
            let mut fixed = apply_fix(text, located, index);
            let after = findings(&fixed);
            assert!(syntax(&after) <= syntax(&before), "{:?} breaks the text:\n{fixed}", fix.title);
            assert!(count(&after, code) < count(&before, code), "{:?} leaves {code}:\n{fixed}", fix.title);
            let mixes_line_ends = text.contains("\r\n") && fixed.replace("\r\n", "").contains('\n');
            assert!(!mixes_line_ends, "{:?} mixes line ends", fix.title);

            let has_fix = |located: &LocatedFinding| {
                located.finding.fixes.first().is_some_and(|fix| !fix.change.edits.is_empty())
            };
            let mut steps = 0;
            while let Some(next) = findings(&fixed).into_iter().find(has_fix) {
                fixed = apply_fix(&fixed, &next, 0);
                steps += 1;
                assert!(steps < 20, "fixes after {:?} do not converge:\n{fixed}", fix.title);
            }
        }
    }
}
