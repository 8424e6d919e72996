//! The rules in prose, for `cards-lsp explain` and docs/rules.md.

use crate::cards::diagnostics::{EnforcedBy, Example, Rule, SAMPLE};

const INTRODUCTION: &str = "\
Fix every **error** before you push: with one, the game will not load the file or its tests will fail. The exception is
broken text that the game reads by luck, such as a missing opening quote or an object for a description, which is an error too.
A test that computes a result, such as health after combat, [needs a run](testing.md#what-is-known-without-a-run). A **warning** marks
something that loads and passes, but goes against the team's standard or is probably a slip.

Each mistake is reported once, so rules skip a field that has already failed to read. `check --fix` and `source.fixAll` apply
only **safe** fixes: those after which the game sees the same numbers and enums, and everything that someone wrote is still there.

The rules from `cost-above-energy` on need [a game checkout or a config file](configuration.md).
";

/// The whole reference, in Markdown.
pub fn reference(rules: &[&Rule]) -> String {
    let row =
        |rule: &&Rule| format!("| [`{0}`](#{0}) | {1} | {2} |\n", rule.code, rule.enforced_by.severity(), rule.summary);
    let table: String = rules.iter().map(row).collect();
    let pages: String = rules.iter().map(|rule| format!("\n{}", rule.explanation())).collect();
    format!(
        "# Rules\n\n<!-- Written by `cards-lsp explain --all`. Change the rules in src/cards/rules, not this page. -->\n\n\
         {INTRODUCTION}\n| Code | Severity | Finds |\n|---|---|---|\n{table}\n\
         The examples are changes to this file:\n\n```json\n{SAMPLE}```\n{pages}"
    )
}

impl Rule {
    /// The rule's reason and examples, in Markdown.
    pub fn explanation(&self) -> String {
        let (place, bad, good) = match self.example {
            Example::Card { bad, good } => (String::new(), bad, good),
            Example::Upgrade { bad, good } => {
                (", in the upgrade of a card that costs 1 and deals 4 damage".into(), bad, good)
            }
            Example::SecondCard { bad, good } => (", in a second card after `thorn_whip`".into(), bad, good),
            Example::InPlaceOf { place, bad, good, .. } => (format!(", {place}"), bad, good),
            Example::Run { bad, good } => (", in a test, where `thorn_whip` deals 4 damage".into(), bad, good),
            Example::Beside { file, bad, good } => {
                (format!(", in `{file}`, where the one card is `thorn_whip` and has an upgrade"), bad, good)
            }
        };
        let enforced_by = match self.enforced_by {
            EnforcedBy::Loader => "The game's loader refuses it, so it cannot be waived.",
            EnforcedBy::Tests => "The game's tests fail on it.",
            EnforcedBy::Assertion => "The game's test fails on it, so it cannot be waived.",
            EnforcedBy::SomeTests(_) => "It is an error in a checkout that has the test which enforces it.",
            EnforcedBy::Nothing(_) => "The game does not check it.",
        };
        let (code, severity, summary, reason) = (self.code, self.enforced_by.severity(), self.summary, self.reason);
        // Indented, so that git and editors do not take an example for a real conflict.
        let block = |text: &str| -> String {
            text.replace('\u{FEFF}', "<byte-order mark>").lines().map(|line| format!("    {line}\n")).collect()
        };
        let (bad, good) = (block(bad), block(good));
        format!(
            "## {code}\n\n{summary} Severity: {severity}. {enforced_by}\n\n{reason}\n\nBad{place}:\n\n{bad}\nGood:\n\n{good}"
        )
    }
}
