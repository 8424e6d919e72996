//! `cards-lsp check`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::files::{self, CardsFile};
use super::output::{Format, Output};
use super::{complain, status};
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
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let mut output = Output::new(arguments.format);
    let mut failure = None;
    for path in files::find(&arguments.paths)? {
        match CardsFile::open(&path) {
            Ok(file) => output.add_cards_file(&file.name(), file.document.text(), &file.document.findings()),
            Err(error) => failure = Some(complain(&error)),
        }
    }
    let tally = output.tally();
    output.print()?;
    let warnings = if arguments.deny_warnings { tally.count(Severity::Warning) } else { 0 };
    Ok(failure.unwrap_or(status(tally.count(Severity::Error) + warnings > 0)))
}
