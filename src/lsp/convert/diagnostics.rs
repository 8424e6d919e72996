//! Converts findings to the protocol's diagnostics.

use std::collections::BTreeMap;

use tower_lsp::lsp_types::{
    CodeDescription, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, NumberOrString, Url,
};

use crate::cards::config::ConfigError;
use crate::cards::diagnostics::{Finding, Fixes, OVERFLOW_CODE, Related, Severity};
use crate::cards::document::{FileFindings, Findings, LocatedFinding};
use crate::cards::rules::TEST_FAILS;
use crate::cards::syntax::excerpt;
use crate::ide::join_findings;
use crate::lsp::view::{CardsView, EditorState, FileView};

const SOURCE: &str = "cards-lsp";
/// The code of an error in the config file. It is not a rule.
const CONFIG_CODE: &str = "config";

pub fn diagnostics(view: CardsView) -> Vec<Diagnostic> {
    let mut findings = view.document.findings(Fixes::Skip);
    if let Some(results) = view.tests.results() {
        findings = findings.revised(|read| {
            let read = read.into_iter().filter_map(|located| results.correct_finding(located, None));
            read.chain(results.findings().cloned()).collect()
        });
    }
    diagnostics_of(view.file, &findings.revised(|shown| join_findings(view.document, shown)))
}

pub fn diagnostics_of(file: FileView, findings: &Findings) -> Vec<Diagnostic> {
    let overflow = findings.overflow().map(|message| plain(OVERFLOW_CODE, Severity::Info, message));
    findings.shown.iter().map(|located| diagnostic(file, located)).chain(overflow).collect()
}

pub type ByFile = BTreeMap<Url, Vec<Diagnostic>>;

/// The diagnostics of the files around the open cards, for those that have any.
pub fn diagnostics_in_other_files(editor: &EditorState, found: Vec<FileFindings>, errors: Vec<&ConfigError>) -> ByFile {
    let mut by_file = ByFile::new();
    for FileFindings { file, findings } in found.into_iter().filter(|found| !found.findings.is_empty()) {
        let findings = Findings::of(findings);
        editor.with_source(&file, |file| by_file.insert(file.uri.clone(), diagnostics_of(file, &findings)));
    }
    for error in errors {
        let plain = plain(CONFIG_CODE, Severity::Error, error.message.clone());
        if let Some(Location { uri, range }) = editor.location(&error.file, error.span) {
            by_file.insert(uri, vec![Diagnostic { range, ..plain }]);
        }
    }
    by_file
}

pub fn diagnostic(file: FileView, located: &LocatedFinding) -> Diagnostic {
    let finding = &located.finding;
    let locate = |related: Related| {
        let location = match &related.file {
            Some(other) => file.editor.location(other, related.span)?,
            None => file.location(related.span),
        };
        Some(DiagnosticRelatedInformation { location, message: related.label })
    };
    // Each related place would be one more row in Problems. An editor with our list shows those places there.
    let is_listed = finding.rule == &TEST_FAILS && file.editor.support.shows_lists;
    let has_related = file.editor.support.related_information && !finding.related.is_empty() && !is_listed;
    let severity = if finding.is_quiet { Severity::Hint } else { finding.severity };
    let link = file.editor.support.rule_link.as_ref().map(|link| link.replace("{code}", finding.rule.code));
    Diagnostic {
        code_description: link.and_then(|link| link.parse().ok()).map(|href| CodeDescription { href }),
        range: file.positions.range(located.span()),
        related_information: has_related.then(|| located.related().filter_map(locate).collect()),
        ..plain(finding.rule.code, severity, message_with_card(finding))
    }
}

/// Adds the card's id, because an editor lists the problems of all the cards together.
fn message_with_card(finding: &Finding) -> String {
    match finding.card.as_deref().map(excerpt) {
        Some(id) if !finding.message.contains(&id) => [&id, ": ", &finding.message].concat(),
        _ => finding.message.clone(),
    }
}

/// A diagnostic at the start of the file.
fn plain(code: &str, severity: Severity, message: String) -> Diagnostic {
    let severity = match severity {
        Severity::Error => DiagnosticSeverity::ERROR,
        Severity::Warning => DiagnosticSeverity::WARNING,
        Severity::Info => DiagnosticSeverity::INFORMATION,
        Severity::Hint => DiagnosticSeverity::HINT,
    };
    Diagnostic {
        severity: Some(severity),
        code: Some(NumberOrString::String(code.into())),
        source: Some(SOURCE.into()),
        message,
        ..Diagnostic::default()
    }
}
