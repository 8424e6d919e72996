//! The command line.

mod changes;
mod check;
mod explain;
mod files;
mod human;
mod input_file;
mod list;
mod log;
mod merge;
mod output;
mod scaffold;
mod search;
mod selection;
mod setup;
mod staged;
mod terminal;
mod test;
mod update;

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use semver::Version;

use crate::cards::config::config_schema;
use crate::cards::rules::rule_codes;
use log::LogLevel;
use terminal::{print, report_error};

/// Language server and checker for the cards.json of a deck-building game.
///
/// Without a command it serves an editor. Exit status: 0 no errors, 1 errors, 2 could not run.
#[derive(Parser)]
#[command(name = "cards-lsp", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    /// Serve the Language Server Protocol on standard input and output
    #[arg(long)]
    stdio: bool,
    /// Refuse to serve if this program is older than this version
    #[arg(long, value_name = "VERSION", hide_short_help = true)]
    min_version: Option<Version>,
    /// Some clients pass this. The same id comes with `initialize`.
    #[arg(long = "clientProcessId", hide = true)]
    _client_process_id: Option<String>,
    /// How much to log on standard error
    #[arg(long, global = true, value_enum, default_value_t = LogLevel::Error, env = "CARDS_LSP_LOG", hide_short_help = true)]
    log_level: LogLevel,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Report what the game would refuse, and what its tests miss
    Check(check::CheckArguments),
    /// Run the game's tests, and show each failure on the card that causes it
    Test(test::TestArguments),
    /// Make the text, the upgrade and the tests follow your changes to the cards
    Update(update::UpdateArguments),
    /// Add an upgrade to cards that lack one
    Scaffold(scaffold::ScaffoldArguments),
    /// Print the Card / Base / Upgrade table for balance review
    Report(selection::CardSelection),
    /// Show how the cards differ from a git revision, and which tests use them
    Changes(changes::ChangesArguments),
    /// Print the master list of cards, or the catalogue as a web page
    List(list::ListArguments),
    /// Resolve git's conflicts in the cards, the pool and the lists of ids
    Merge(merge::MergeArguments),
    /// Install the hooks and the merge driver in this clone, replacing nobody else's
    Setup(selection::FileArgument),
    /// Give a rule's reason, with a bad and a good example
    Explain(explain::ExplainArguments),
    /// Print the JSON Schema of cards-lsp.json
    Schema,
}

pub fn run(serve: fn() -> anyhow::Result<ExitCode>) -> ExitCode {
    let arguments = Arguments::parse();
    log::start(arguments.log_level);
    run_command(arguments, serve).unwrap_or_else(|error| report_error(&error))
}

/// A command that only prints something always succeeds.
fn run_command(arguments: Arguments, serve: fn() -> anyhow::Result<ExitCode>) -> anyhow::Result<ExitCode> {
    match arguments.command {
        Some(Command::Check(arguments)) => return check::run(&arguments),
        Some(Command::Test(arguments)) => return test::run(&arguments),
        Some(Command::Update(arguments)) => return update::run(&arguments),
        Some(Command::Scaffold(arguments)) => return scaffold::run(&arguments),
        Some(Command::Merge(arguments)) => return merge::run(&arguments),
        Some(Command::Setup(file)) => return setup::run(&file),
        Some(Command::Report(selection)) => print(&selection.report()?)?,
        Some(Command::Changes(arguments)) => print(&changes::render(&arguments)?)?,
        Some(Command::List(arguments)) => print(&list::render(&arguments)?)?,
        Some(Command::Explain(arguments)) => print(&explain::render(&arguments)?)?,
        Some(Command::Schema) => print(&format!("{:#}\n", config_schema(&rule_codes())))?,
        None if io::stdin().is_terminal() && !arguments.stdio => Arguments::command().print_help()?,
        None => return ensure_version(arguments.min_version).and_then(|()| serve()),
    }
    Ok(ExitCode::SUCCESS)
}

/// IntelliJ's installer tries the server's command, and downloads the program only if that fails.
fn ensure_version(wanted: Option<Version>) -> anyhow::Result<()> {
    let own = Version::parse(env!("CARGO_PKG_VERSION"))?;
    if let Some(wanted) = wanted
        && own < wanted
    {
        anyhow::bail!("this is cards-lsp {own}, and the editor needs {wanted} or later");
    }
    Ok(())
}
