//! Settings in cards-lsp.json that do nothing.

use crate::cards::config::{Level, Waiver, without_waiver};
use crate::cards::diagnostics::{EnforcedBy, Example, Fix, ProjectChecker, Rule, Severity, covers};
use crate::cards::syntax::excerpt;

pub static UNUSED_WAIVER: Rule = Rule {
    code: "unused-waiver",
    enforced_by: EnforcedBy::Nothing(Severity::Warning),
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
    enforced_by: EnforcedBy::Nothing(Severity::Warning),
    summary: "A path in cards-lsp.json leads nowhere.",
    reason: "The checks that need the file or folder are not made. A path is relative to the config file.",
    example: Example::Beside {
        file: "cards-lsp.json",
        bad: r#"{ "paths": { "assets": "asets" } }"#,
        good: r#"{ "paths": { "assets": "assets" } }"#,
    },
};

pub fn check_project(project: &mut ProjectChecker) {
    let facts = project.facts;
    let Some(config) = &facts.config else { return };
    let text = &config.file.text;
    // The file is listed even without findings, so that an editor clears its old ones.
    let checker = project.in_file(&config.file, None);
    for (key, span) in config.paths.iter().filter(|(key, _)| facts.missing_paths.contains(&key.as_str())) {
        let lack = if key == "java" { "holds none of the game's enums or classes" } else { "is not there" };
        let path = excerpt(text[span.range()].trim_matches('"'));
        let message = format!("`paths.{key}` is {path}, which {lack}, so nothing is checked against it");
        checker.report(&MISSING_PATH, *span, message);
    }
    for (index, (waiver, &span)) in facts.settings.waivers.iter().zip(&config.waivers).enumerate() {
        if let Some(cause) = why_unused(project, waiver) {
            let checker = project.in_file(&config.file, Some(&waiver.card));
            checker
                .report(&UNUSED_WAIVER, span, format!("This waiver does nothing: {cause}"))
                .fix(|| removal(text, index));
        }
    }
}

fn why_unused(project: &ProjectChecker, waiver: &Waiver) -> Option<String> {
    let own = project.cards.findings_on(&waiver.card);
    let is_on = project.facts.settings.rules.get(&waiver.rule) != Some(&Level::Off);
    let reported = project.findings().filter(|finding| is_on && finding.rule != &UNUSED_WAIVER);
    let mut findings = own.iter().map(|finding| &**finding).chain(reported);
    if project.cards.count().is_none() || findings.any(|finding| covers(waiver, finding)) {
        return None;
    }
    let (card, code) = (excerpt(&waiver.card), &waiver.rule);
    Some(match project.rules.iter().find(|rule| rule.code == code)?.enforced_by {
        EnforcedBy::Loader => format!("the game's loader refuses `{code}`, so it cannot be waived"),
        EnforcedBy::Assertion => format!("the test would still fail, so `{code}` cannot be waived"),
        _ if project.cards.id_spans(&waiver.card).is_empty() => format!("no card has the id {card}"),
        _ => format!("{card} has no `{code}` finding"),
    })
}

fn removal(text: &str, index: usize) -> Option<Fix> {
    let edit = without_waiver(text, index)?;
    let comments = |text: &str| text.matches("//").count() + text.matches("/*").count();
    let takes_comment = comments(&text[edit.span.range()]) > comments(&edit.new.text);
    let title = if takes_comment { "Remove the waiver and its comments" } else { "Remove the waiver" };
    Some(Fix::new("remove-waiver", title, [edit]))
}
