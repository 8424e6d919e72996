//! `cards-lsp check`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use ropey::Rope;

use super::files::{STDIN, from_working_folder, name_of};
use super::input_file::{Access, InputFile, Saving};
use super::output::{Format, Output};
use super::search::{at_least_one, find_any, find_staged};
use super::terminal::{complain, note, status};
use crate::document::{FileFindings, Findings, LocatedFinding, merge_file_findings};
use crate::edit::Change;
use crate::files::{FileStore, Snapshot, absolute};
use crate::git::{Repository, staged_files};
use crate::ide::{Fixed, fix_all};
use crate::model::counted;
use crate::process::Cancellation;
use crate::review::changed_ids;
use crate::rules::{ENCODING, Finding, Fix, Fixes, Severity};
use crate::syntax::{Edit, Span};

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

pub fn run(arguments: &CheckArguments) -> Result<ExitCode> {
    let mut output = Output::new(if arguments.quiet { Format::ErrorLines } else { arguments.format });
    let mut failure = None;
    let mut stdout_has_text = false;
    let mut other_files = Vec::new();
    let reading = if arguments.quiet { Access::ReadQuietly } else { Access::Read };
    let access = if arguments.fix && !arguments.diff { Access::Write } else { reading };
    // Fixes are only worked out to say which findings have one.
    let fixes = if arguments.quiet { Fixes::Skip } else { Fixes::Include };
    let snapshot = arguments.staged.then(|| staged(&arguments.paths)).transpose()?;
    let files =
        snapshot.as_ref().map_or_else(|| find_any(&arguments.paths), |staged| find_staged(&arguments.paths, staged));
    let store = snapshot.map(FileStore::of_snapshot);
    for found in if arguments.if_present { files } else { at_least_one(files, &arguments.paths)? } {
        let opened = match &store {
            Some(staged) => InputFile::open_staged(&found, staged, access),
            None => InputFile::open(&found, access),
        };
        let checked = opened.and_then(|file| {
            let Some(mut file) = file else { return Ok(()) };
            let changed = arguments.since.as_deref().map(|revision| changed_cards(&file, revision)).transpose()?;
            let fixed = if arguments.fix || arguments.diff { fix(&mut file, arguments.diff) } else { Ok(()) };
            stdout_has_text |= arguments.fix && file.is_stdin();
            let mut elsewhere = file.document().findings_in_other_files(fixes);
            let findings = match changed {
                None => file.document().findings(fixes),
                Some(changed) => {
                    let is_on_a_change =
                        |finding: &Finding| finding.card.as_deref().is_some_and(|id| changed.contains(id));
                    let is_wanted = |finding: &Finding| finding.severity == Severity::Error || is_on_a_change(finding);
                    elsewhere
                        .iter_mut()
                        .for_each(|other_file| other_file.findings.retain(|located| is_wanted(&located.finding)));
                    Findings::of(file.document().every_finding().filter(|located| is_wanted(&located.finding)))
                }
            };
            output.add_cards_file(&file.name(), file.document().text(), &findings);
            other_files.extend(elsewhere);
            fixed
        });
        if let Err(error) = checked {
            failure = Some(complain(&error));
        }
    }
    for FileFindings { file, findings } in merge_file_findings(other_files) {
        output.add(&name_of(&from_working_folder(&file.path)), &Rope::from_str(&file.text), &Findings::of(findings));
    }
    let tally = output.tally();
    match (arguments.diff, stdout_has_text) {
        (true, _) => note(output.summary().trim_end()),
        (false, true) => output.print(anstream::stderr().lock())?,
        (false, false) => output.print(anstream::stdout().lock())?,
    }
    let warnings = if arguments.deny_warnings { tally.count(Severity::Warning) } else { 0 };
    Ok(failure.unwrap_or(status(tally.count(Severity::Error) + warnings > 0)))
}

/// The index of the repository that holds the first of the paths.
fn staged(paths: &[PathBuf]) -> Result<Snapshot> {
    if paths.iter().any(|path| path == Path::new(STDIN)) {
        bail!("standard input is not staged in git; name a file");
    }
    let first = absolute(paths.first().map_or(Path::new("."), PathBuf::as_path));
    let folder = first.ancestors().find(|folder| folder.is_dir()).unwrap_or(&first);
    let repository = Repository::of(folder, &Cancellation::default())?;
    // Git follows links in the path to its top. Our paths keep the caller's spelling.
    let is_top = |folder: &&Path| dunce::canonicalize(folder).is_ok_and(|real| real == repository.top());
    let top = folder.ancestors().find(is_top).context("a link leads into the repository; name the real path")?;
    staged_files(repository, top)
}

fn changed_cards(file: &InputFile, revision: &str) -> Result<HashSet<String>> {
    let changed = changed_ids(&file.at_merge_base(revision)?, &file.text, &file.facts)?;
    Ok(changed.into_keys().collect())
}

/// Writing the text back as plain UTF-8 is what fixes a byte-order mark or UTF-16.
fn fix(file: &mut InputFile, only_show: bool) -> Result<()> {
    let only_saves = |located: &LocatedFinding| {
        located.finding.rule == &ENCODING && located.finding.safe_fix().is_some_and(Fix::only_saves)
    };
    let is_misencoded = file
        .document()
        .piece_at(0)
        .is_some_and(|head| file.document().findings_in(head, Fixes::Include).iter().any(only_saves));
    let saving = if is_misencoded { Saving::PlainUtf8 } else { Saving::AsItWas };
    let Fixed { text, count, intents } = fix_all(file.document());
    let count = count + intents.len() + usize::from(is_misencoded);
    let change = Change { edits: vec![Edit::replace(Span::new(0, file.text.len()), text)], intents };
    if only_show {
        return file.draft(&change, saving)?.show();
    }
    if count > 0 || file.is_stdin() {
        if !is_misencoded {
            file.ensure_narrow()?;
        }
        *file = file.with_text(file.apply(file.draft(&change, saving)?)?.announced().text);
        note(&format!("Applied {} to {}", counted(count, "fix"), file.name()));
    }
    Ok(())
}
