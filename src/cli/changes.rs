//! `cards-lsp changes`.

use anyhow::Result;

use super::input_file::Access;
use super::selection::FileArgument;
use crate::system::git::HEAD;
use crate::workflow::review::Comparison;

#[derive(clap::Args)]
pub struct ChangesArguments {
    #[command(flatten)]
    file: FileArgument,
    /// Compare with the last commit that this revision and HEAD have in common
    #[arg(long, value_name = "REV", default_value = HEAD)]
    since: String,
    /// How to print the changes
    #[arg(long, value_enum, default_value_t = ChangesFormat::Human)]
    format: ChangesFormat,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ChangesFormat {
    /// Old and new values, card by card
    Human,
    /// Tables for a review or a job summary
    Markdown,
    /// One array of changed cards
    Json,
}

pub fn render(arguments: &ChangesArguments) -> Result<String> {
    let file = arguments.file.open(Access::Read)?;
    file.ensure_parses()?;
    let (old, with_balance) = (file.at_merge_base(&arguments.since)?, !matches!(arguments.format, ChangesFormat::Json));
    let changes = Comparison::between(&old, &file.text, &file.facts, with_balance)?;
    Ok(match arguments.format {
        ChangesFormat::Human => changes.to_plain_text(),
        ChangesFormat::Markdown => changes.to_markdown(),
        ChangesFormat::Json => serde_json::to_string_pretty(&changes.cards)? + "\n",
    })
}
