//! `cards-lsp check`.

use std::collections::HashSet;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use ropey::Rope;

use super::files::display_relative;
use super::input_file::{Access, InputFile, SaveEncoding};
use super::output::{Format, Output};
use super::search::{FoundFile, at_least_one, find_any, find_staged};
use super::staged::{failed_run, forgotten_files, lost_cards, read_index};
use super::terminal::{note, report_error, status};
use crate::cards::change::Change;
use crate::cards::diagnostics::{Finding, Fix, Fixes, Severity};
use crate::cards::document::{FileFindings, Findings, LocatedFinding, merge_file_findings};
use crate::cards::model::counted;
use crate::cards::rules::ENCODING;
use crate::cards::syntax::{Edit, Span};
use crate::ide::{FixedText, fix_all};
use crate::system::files::FileStore;
use crate::workflow::review::changed_ids;

#[derive(clap::Args)]
pub struct CheckArguments {
    /// Files of any name, folders to search for cards.json, or - for standard input
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// How to print findings
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
    /// Exit with 1 on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Apply the safe fixes, and report what remains
    #[arg(long)]
    fix: bool,
    /// Print the safe fixes as a diff, and change nothing
    #[arg(long)]
    diff: bool,
    /// Report every error, but warnings only on the cards that `changes --since REV` shows
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// Finding no cards.json in a folder is no failure
    #[arg(long)]
    if_present: bool,
    /// Check what is staged in git, which is what a commit would hold
    #[arg(long, conflicts_with_all = ["fix", "diff"])]
    staged: bool,
    /// Print only errors, one to a line, and nothing if there are none
    #[arg(long, conflicts_with_all = ["format", "fix", "diff", "deny_warnings"])]
    quiet: bool,
}

/// The findings that a run has collected so far.
struct CheckRun<'a> {
    arguments: &'a CheckArguments,
    output: Output,
    other_files: Vec<FileFindings>,
    stdout_has_text: bool,
}

pub fn run(arguments: &CheckArguments) -> Result<ExitCode> {
    let output = Output::new(if arguments.quiet { Format::ErrorLines } else { arguments.format });
    let mut run = CheckRun { arguments, output, other_files: Vec::new(), stdout_has_text: false };
    let failure = if arguments.staged { run.check_commit()? } else { run.check_working_copy()? };
    let CheckRun { mut output, other_files, stdout_has_text, .. } = run;
    for FileFindings { file, findings } in merge_file_findings(other_files) {
        output.add(&display_relative(&file.path), &Rope::from_str(&file.text), &Findings::of(findings));
    }
    let counts = output.counts;
    match (arguments.diff, stdout_has_text) {
        (true, _) => note(output.summary().trim_end()),
        (false, true) => output.print(anstream::stderr().lock())?,
        (false, false) => output.print(anstream::stdout().lock())?,
    }
    let warnings = if arguments.deny_warnings { counts.count(Severity::Warning) } else { 0 };
    Ok(failure.unwrap_or(status(counts.count(Severity::Error) + warnings > 0)))
}

impl CheckRun<'_> {
    /// Returns an exit status if something other than a finding is wrong, as does `check_commit`.
    fn check_working_copy(&mut self) -> Result<Option<ExitCode>> {
        let mut failure = None;
        for found in self.required(find_any(&self.arguments.paths))? {
            let opened = InputFile::open(&found, self.access());
            if let Err(error) = opened.and_then(|file| file.map_or(Ok(()), |file| self.check(file))) {
                failure = Some(report_error(&error));
            }
        }
        Ok(failure)
    }

    fn check_commit(&mut self) -> Result<Option<ExitCode>> {
        let paths = &self.arguments.paths;
        let staged = read_index(paths)?;
        let snapshot = staged.snapshot(&[]);
        let files = find_staged(paths, &snapshot);
        let commit = FileStore::of_snapshot(snapshot);
        let lost = lost_cards(&staged, &commit, paths)?;
        if !lost.is_empty() {
            lost.iter().for_each(|sentence| note(sentence));
            return Ok(Some(status(true)));
        }
        let mut failure = None;
        for found in self.required(files)? {
            let opened = InputFile::open_staged(&found, &commit, self.access());
            // This comes first, since an editor shows only the first line of a refusal.
            if let Some(advice) = forgotten_files(&staged, &found, &opened) {
                note(&advice);
            }
            if let Some(sentence) = failed_run(&staged, &commit, &found.path) {
                note(&sentence);
                failure = failure.or(Some(status(true)));
            }
            if let Err(error) = opened.and_then(|file| file.map_or(Ok(()), |file| self.check(file))) {
                failure = Some(report_error(&error));
            }
        }
        Ok(failure)
    }

    fn required(&self, found: Vec<FoundFile>) -> Result<Vec<FoundFile>> {
        if self.arguments.if_present { Ok(found) } else { at_least_one(found, &self.arguments.paths) }
    }

    fn access(&self) -> Access {
        match self.arguments {
            CheckArguments { fix: true, diff: false, .. } => Access::Write,
            CheckArguments { quiet: true, .. } => Access::ReadQuietly,
            _ => Access::Read,
        }
    }

    /// The findings are reported even if a fix cannot be written.
    fn check(&mut self, mut file: InputFile) -> Result<()> {
        let arguments = self.arguments;
        // Fixes are computed only to say which findings have one.
        let fixes = if arguments.quiet { Fixes::Skip } else { Fixes::Include };
        let changed = arguments.since.as_deref().map(|revision| changed_cards(&file, revision)).transpose()?;
        let fixed = if arguments.fix || arguments.diff { fix(&mut file, arguments.diff) } else { Ok(()) };
        self.stdout_has_text |= arguments.fix && file.is_stdin();
        let mut elsewhere = file.document().findings_in_other_files(fixes);
        let findings = match changed {
            None => file.document().findings(fixes),
            Some(changed) => {
                for other_file in &mut elsewhere {
                    other_file.findings.retain(|located| is_reported(&located.finding, &changed));
                }
                Findings::of(file.document().every_finding().filter(|located| is_reported(&located.finding, &changed)))
            }
        };
        self.output.add_cards_file(&file.name(), file.document().text(), &findings);
        self.other_files.extend(elsewhere);
        fixed
    }
}

/// With `--since`, only errors are reported on the cards that have not changed.
fn is_reported(finding: &Finding, changed: &HashSet<String>) -> bool {
    finding.severity == Severity::Error || finding.card.as_deref().is_some_and(|id| changed.contains(id))
}

fn changed_cards(file: &InputFile, revision: &str) -> Result<HashSet<String>> {
    let changed = changed_ids(&file.at_merge_base(revision)?, &file.text, &file.facts)?;
    Ok(changed.into_keys().collect())
}

/// Writing the text back as plain UTF-8 is what fixes a byte-order mark or UTF-16.
fn fix(file: &mut InputFile, only_show: bool) -> Result<()> {
    let only_saves = |located: &LocatedFinding| {
        located.finding.rule == &ENCODING && located.finding.safe_fix().is_some_and(Fix::only_changes_encoding)
    };
    let in_head = file.document().piece_at(0).map(|head| file.document().findings_in(head, Fixes::Include));
    let is_misencoded = in_head.iter().flatten().any(only_saves);
    let saving = if is_misencoded { SaveEncoding::PlainUtf8 } else { SaveEncoding::Unchanged };
    let FixedText { text, count, intents } = fix_all(file.document());
    let count = count + intents.len() + usize::from(is_misencoded);
    let change = Change { edits: vec![Edit::replace(Span::new(0, file.text.len()), text)], intents };
    if only_show {
        return file.prepare_write(&change, saving)?.print_diffs();
    }
    if count > 0 || file.is_stdin() {
        if !is_misencoded {
            file.ensure_not_utf16()?;
        }
        *file = file.with_text(file.apply(file.prepare_write(&change, saving)?)?.report().text);
        note(&format!("Applied {} to {}", counted(count, "fix"), file.name()));
    }
    Ok(())
}
