//! The rules in prose, for `cards-lsp explain` and docs/rules.md.

use super::{Enforcer, Example, RULES, Rule, SAMPLE};

const INTRODUCTION: &str = "\
An **error** means that the game refuses the file or its tests fail. A **warning** means that the game takes it, but it
breaks the written standard or is not what the author meant. Broken text that the game happens to swallow, such as a
missing opening quote, may also be an error.

One mistake gives one finding, and a rule is silent about a field that could not be read. A fix is **safe** if it changes
no number or enum that the game reads and loses no one's text; only safe fixes are applied in bulk.

The rules from `pending-upgrades` on need [a game checkout or a config file](configuration.md).
";

/// The whole reference, in Markdown.
pub fn reference() -> String {
    let row = |rule: &&Rule| format!("| [`{0}`](#{0}) | {1} | {2} |\n", rule.code, rule.severity.name(), rule.summary);
    let table: String = RULES.iter().map(row).collect();
    let pages: String = RULES.iter().map(|rule| format!("\n{}", rule.explanation())).collect();
    format!(
        "# Rules\n\n<!-- Written by `cards-lsp explain --all`. Change the rules in src/rules, not this page. -->\n\n\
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
            Example::Beside { file, bad, good } => {
                (format!(", in `{file}`, where the one card is `thorn_whip` and has an upgrade"), bad, good)
            }
        };
        let enforcer = match self.enforcer {
            Enforcer::Loader => "The game's loader refuses it, so it cannot be waived.",
            Enforcer::Tests => "The game's tests fail on it.",
            Enforcer::Nothing => "The game does not check it.",
        };
        let (code, severity, summary, reason) = (self.code, self.severity.name(), self.summary, self.reason);
        // Indented, so that git and editors do not take an example for a real conflict.
        let block = |text: &str| {
            text.replace('\u{FEFF}', "<byte-order mark>")
                .lines()
                .map(|line| format!("    {line}\n"))
                .collect::<String>()
        };
        format!(
            "## {code}\n\n{summary} Severity: {severity}. {enforcer}\n\n{reason}\n\nBad{place}:\n\n{}\nGood:\n\n{}",
            block(bad),
            block(good)
        )
    }
}
