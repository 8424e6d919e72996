use tower_lsp::lsp_types::{Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, NumberOrString};

use super::state::View;
use crate::document::Placed;
use crate::rules::{OVERFLOW_CODE, Severity};

const SOURCE: &str = "cards-lsp";

pub fn diagnostics(view: View<'_>) -> Vec<Diagnostic> {
    let findings = view.document.findings();
    let overflow = findings.overflow().map(|message| plain(OVERFLOW_CODE, Severity::Info, message));
    findings.shown.iter().map(|placed| diagnostic(view, placed)).chain(overflow).collect()
}

pub fn diagnostic(view: View<'_>, placed: &Placed) -> Diagnostic {
    let finding = &placed.finding;
    let related = placed.related().filter(|_| view.support.related_information).map(|(span, label)| {
        vec![DiagnosticRelatedInformation {
            location: Location::new(view.uri.clone(), view.positions.range(span)),
            message: label.into(),
        }]
    });
    Diagnostic {
        range: view.positions.range(placed.span()),
        related_information: related,
        ..plain(finding.rule.code, finding.severity, finding.message.clone())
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
