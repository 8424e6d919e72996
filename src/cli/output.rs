//! Prints the findings of a run in the format that was asked for.

use std::io::{self, Write};
use std::path::Path;

use ropey::Rope;
use serde::Serialize;

use super::files::{STDIN, display_path};
use super::human;
use super::terminal::ignore_closed_pipe;
use crate::cards::diagnostics::{EnforcedBy, Finding, OVERFLOW_CODE, Severity};
use crate::cards::document::{Counts, Findings, LocatedFinding};
use crate::cards::model::counted;
use crate::cards::syntax::{excerpt, line_and_column, printable};
use crate::system::files::absolute;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Source excerpts
    Human,
    /// One array of findings
    Json,
    /// Annotations for a pull request
    Github,
    /// What `--quiet` prints. An editor's dialog for a refused commit shows only the first line.
    #[value(skip)]
    ErrorLines,
}

pub struct Output {
    format: Format,
    /// Each is one rendered finding.
    entries: Vec<String>,
    pub counts: Counts,
    files: usize,
}

/// A finding in the JSON output. Lines and columns count characters from 1.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct FindingRecord<'a> {
    file: &'a str,
    code: &'a str,
    severity: Severity,
    message: &'a str,
    card: Option<&'a str>,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
    fixable: bool,
    /// Only `test` gives this.
    #[serde(skip_serializing_if = "Option::is_none")]
    test: Option<&'a str>,
}

impl Output {
    pub fn new(format: Format) -> Self {
        Self { format, entries: Vec::new(), counts: Counts::default(), files: 0 }
    }

    pub fn add_cards_file(&mut self, file: &str, text: &Rope, findings: &Findings) {
        self.files += 1;
        self.add(file, text, findings);
    }

    pub fn add(&mut self, file: &str, text: &Rope, findings: &Findings) {
        self.counts += findings.counts;
        let least = match self.format {
            // Hints include waived findings, which should not appear on a pull request.
            Format::Github => Severity::Info,
            Format::ErrorLines => Severity::Error,
            _ => Severity::Hint,
        };
        let mut shown: Vec<&LocatedFinding> =
            findings.shown.iter().filter(|located| located.finding.severity <= least).collect();
        if self.format == Format::ErrorLines {
            // An error from the loader is the likeliest cause of the others, and one on a card says more than a wrong
            // count.
            shown.sort_by_key(|located| {
                (located.finding.rule.enforced_by != EnforcedBy::Loader, located.finding.card.is_none())
            });
        }
        for located in shown {
            self.entries.push(match self.format {
                Format::Human => human::render(file, text, located),
                _ => self.render(&FindingRecord::of(file, text, located)),
            });
        }
        if least > Severity::Error
            && let Some(message) = &findings.overflow()
        {
            let record =
                FindingRecord { file, code: OVERFLOW_CODE, severity: Severity::Info, message, ..Default::default() };
            self.entries.push(self.render(&FindingRecord { line: 1, column: 1, end_line: 1, end_column: 1, ..record }));
        }
    }

    pub fn add_test_failure(&mut self, file: &str, text: &Rope, located: &LocatedFinding, test: &str) {
        self.entries.push(match self.format {
            Format::Human => human::render(file, text, located),
            _ => self.render(&FindingRecord { test: Some(test), ..FindingRecord::of(file, text, located) }),
        });
    }

    pub fn print(&self, stream: impl Write) -> io::Result<()> {
        self.print_with_summary(stream, &if self.files == 0 { String::new() } else { self.summary() })
    }

    /// Only the human format has the summary.
    pub fn print_with_summary(&self, mut stream: impl Write, summary: &str) -> io::Result<()> {
        let text = match self.format {
            Format::Json if self.entries.is_empty() => "[]\n".into(),
            Format::Json => format!("[\n  {}\n]\n", self.entries.join(",\n  ")),
            Format::Github | Format::ErrorLines => self.entries.iter().map(|entry| format!("{entry}\n")).collect(),
            Format::Human => self.entries.iter().map(|entry| format!("{entry}\n\n")).chain([summary.into()]).collect(),
        };
        ignore_closed_pipe(stream.write_all(text.as_bytes()))
    }

    fn render(&self, record: &FindingRecord) -> String {
        match self.format {
            Format::Human => format!("{}: {}", printable(record.file), record.message),
            Format::Json => serde_json::to_string(record).unwrap_or_default(),
            Format::Github => annotation(record),
            Format::ErrorLines => {
                let FindingRecord { file, code, message, line, column, .. } = record;
                let card = record.card.map(|card| format!("Card {}: ", excerpt(card))).unwrap_or_default();
                printable(&format!("{card}{message} ({file}:{line}:{column}, {code})"))
            }
        }
    }

    pub fn summary(&self) -> String {
        let noun = |severity: Severity| if severity == Severity::Info { "note".into() } else { severity.to_string() };
        let counts: Vec<String> =
            self.counts.severities().map(|severity| counted(self.counts.count(severity), &noun(severity))).collect();
        let found = if counts.is_empty() { "no findings".into() } else { counts.join(", ") };
        format!("Checked {}: {found}.\n", counted(self.files, "file"))
    }
}

impl<'a> FindingRecord<'a> {
    fn of(file: &'a str, text: &Rope, located: &'a LocatedFinding) -> Self {
        let finding = &located.finding;
        let (line, column) = line_and_column(text, located.span().start);
        let (end_line, end_column) = line_and_column(text, located.span().end);
        let Finding { rule, severity, message, card, .. } = &**finding;
        let (code, card, fixable) = (rule.code, card.as_deref(), finding.safe_fix().is_some());
        Self { file, code, severity: *severity, message, card, line, column, end_line, end_column, fixable, test: None }
    }
}

/// A workflow command of GitHub Actions.
fn annotation(record: &FindingRecord) -> String {
    let data = |text: &str| printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"));
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let level = if record.severity <= Severity::Warning { record.severity.to_string() } else { "notice".into() };
    let FindingRecord { line, column, end_line, end_column, .. } = record;
    // GitHub takes columns only within one line.
    let columns = if line == end_line { format!(",col={column},endColumn={end_column}") } else { String::new() };
    // Past ten of a level in one step, GitHub shows only the message, in the log.
    let file = from_workspace(record.file);
    let message = data(&format!("{} ({file}:{line}:{column}, {})", record.message, record.code));
    let (file, title) = (property(&file), property(record.code));
    format!("::{level} file={file},line={line},endLine={end_line}{columns},title={title}::{message}")
}

/// GitHub finds a file by its path from the top of the checkout, wherever the step runs.
fn from_workspace(file: &str) -> String {
    let relative = || {
        let (workspace, file) =
            (absolute(Path::new(&std::env::var_os("GITHUB_WORKSPACE")?)), absolute(Path::new(file)));
        let below = |workspace: &Path, file: &Path| file.strip_prefix(workspace).ok().map(display_path);
        below(&workspace, &file).or_else(|| below(&workspace.canonicalize().ok()?, &file.canonicalize().ok()?))
    };
    if file == STDIN { file.into() } else { relative().unwrap_or_else(|| file.into()) }
}
