//! `cards-lsp check`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::files::{self, CardsFile, print_diff};
use super::output::{Format, Output};
use super::{complain, counted, note, status};
use crate::ide::fix_all;
use crate::rules::Severity;

#[derive(clap::Args)]
pub struct Arguments {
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
    #[arg(long, conflicts_with = "format")]
    diff: bool,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let mut output = Output::new(arguments.format);
    let mut failure = None;
    let mut stdout_has_text = false;
    for path in files::find(&arguments.paths)? {
        let checked = CardsFile::open(&path).and_then(|mut file| {
            let fixed = if arguments.fix || arguments.diff { fix(&mut file, arguments.diff) } else { Ok(()) };
            stdout_has_text |= arguments.fix && file.is_stdin();
            output.add_cards_file(&file.name(), file.document.text(), &file.document.findings());
            fixed
        });
        if let Err(error) = checked {
            failure = Some(complain(&error));
        }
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

/// Writing the text back as plain UTF-8 is what fixes a byte-order mark or UTF-16.
fn fix(file: &mut CardsFile, only_show: bool) -> Result<()> {
    let is_misencoded = file
        .document
        .findings()
        .shown
        .iter()
        .any(|placed| placed.finding.safe_fix().is_some_and(|fix| fix.edits.is_empty()));
    let old = file.document.text().to_string();
    let (new, count) = fix_all(&file.document).map_or_else(|| (old.clone(), 0), |fixed| (fixed.text, fixed.count));
    let count = count + usize::from(is_misencoded);
    let mark = if is_misencoded { "" } else { file.mark() };
    if only_show {
        return Ok(print_diff(&file.name(), &format!("{}{old}", file.mark()), &format!("{mark}{new}"))?);
    }
    if count > 0 || file.is_stdin() {
        if !is_misencoded {
            file.ensure_utf8()?;
        }
        file.replace(&format!("{mark}{new}"))?;
        note(&format!("Applied {} to {}", counted(count, "fix"), file.name()));
    }
    Ok(())
}
