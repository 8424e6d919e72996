//! Settings in cards-lsp.json that do nothing.

use super::{Checker, Enforcer, Example, Finding, Fix, Fixes, RULES, Rule, Severity};
use crate::project::{Facts, Waiver, without_waiver};
use crate::syntax::excerpt;

pub static UNUSED_WAIVER: Rule = Rule {
    code: "unused-waiver",
    severity: Severity::Warning,
    enforcer: Enforcer::Nothing,
    summary: "A waiver in cards-lsp.json applies to no finding.",
    reason: "Left in place, it would hide the mistake if the card made it again.",
    example: Example::Beside {
        file: "cards-lsp.json",
        bad: r#"{ "waivers": [{ "card": "thorn_whip", "rule": "unused-value", "reason": "A trial." }] }"#,
        good: r#"{ "waivers": [] }"#,
    },
};

pub static MISSING_PATH: Rule = Rule {
    code: "missing-path",
    severity: Severity::Warning,
    enforcer: Enforcer::Nothing,
    summary: "A path in cards-lsp.json leads nowhere.",
    reason: "The checks that need the file or folder are not made. A path is relative to the config file.",
    example: Example::Beside {
        file: "cards-lsp.json",
        bad: r#"{ "paths": { "assets": "asets" } }"#,
        good: r#"{ "paths": { "assets": "assets" } }"#,
    },
};

/// Each fix reads the whole file again, so only this many waivers get one.
const MAX_FIXED: usize = 100;

/// Findings in the config file. `is_used` is `None` for a waiver whose card does not exist.
pub fn check_config(facts: &Facts, fixes: Fixes, is_used: impl Fn(&Waiver) -> Option<bool>) -> Vec<Finding> {
    let Some(config) = &facts.config else { return Vec::new() };
    let text = &config.file.text;
    let mut checker = Checker::new(text, facts, fixes);
    for (key, span) in config.paths.iter().filter(|(key, _)| facts.missing_paths.contains(&key.as_str())) {
        let lack = if key == "java" { "holds none of the game's enums or classes" } else { "is not there" };
        let message = format!(
            "`paths.{key}` is {}, which {lack}, so nothing is checked against it",
            excerpt(text[span.range()].trim_matches('"'))
        );
        checker.report(&MISSING_PATH, *span, message);
    }
    let mut findings = checker.finish(None);

    for (index, (waiver, &span)) in facts.settings.waivers.iter().zip(&config.waivers).enumerate() {
        let (card, code) = (excerpt(&waiver.card), &waiver.rule);
        let cause = match is_used(waiver) {
            Some(true) => continue,
            _ if RULES.iter().any(|rule| rule.code == code && rule.enforcer == Enforcer::Loader) => {
                format!("the game's loader refuses `{code}`, so it cannot be waived")
            }
            Some(false) => format!("{card} has no `{code}` finding"),
            None => format!("no card has the id {card}"),
        };
        let report = checker.report(&UNUSED_WAIVER, span, format!("This waiver does nothing: {cause}"));
        if findings.len() < MAX_FIXED {
            report.fix(|| removal(text, index));
        }
        findings.extend(checker.finish(Some(&waiver.card)));
    }
    findings
}

fn removal(text: &str, index: usize) -> Option<Fix> {
    let edit = without_waiver(text, index)?;
    let comments = |text: &str| text.matches("//").count() + text.matches("/*").count();
    let takes_comment = comments(&text[edit.span.range()]) > comments(&edit.new.text);
    Some(Fix::new(
        "remove-waiver",
        if takes_comment { "Remove the waiver and its comments" } else { "Remove the waiver" },
        [edit],
    ))
}
