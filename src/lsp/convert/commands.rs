//! The commands that we attach to actions and completions. The editor sends them back in `workspace/executeCommand`.
//!
//! Each carries everything needed to run it, so the server need not remember what it has offered.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tower_lsp::lsp_types::{CodeActionKind, Command, Diagnostic, Position, Range, Url};

use super::workspace_edit::PreparedEdit;
use crate::cards::change::EditIntent;
use crate::lsp::related_files::AppliedEdit;

/// Each is displayed as its name in the protocol, such as `cards-lsp.runTests`.
#[derive(Clone, Copy, PartialEq, strum::Display, strum::EnumIter)]
#[strum(prefix = "cards-lsp.", serialize_all = "camelCase")]
pub enum ServerCommand {
    /// Tells us that the client has applied an action's edit itself. Each argument is an [`AppliedArgument`].
    Applied,
    /// Changes the other files after a completion, which cannot do so itself. Its argument is an [`IntentsArgument`].
    RunIntents,
    /// Applies an action's edit. Its argument is an [`ActionArgument`].
    ApplyAction,
    /// Runs the game's tests. From here on, a command takes the URI of the cards, or no argument for the open ones.
    RunTests,
    /// Writes the new results over the values that the tests expect.
    AcceptResults,
    /// Restores the tests to their text before the last Accept.
    UndoAccept,
    /// Shows the tests that a card makes fail. Its second argument is the card's id, or null.
    ShowFailures,
    /// Updates the description, the upgrade and the tests of every changed card.
    UpdateCards,
    /// Adds a card. This and the next command take a [`NewCardArgument`], or just the name.
    NewCard,
    /// Adds a copy of the card at a position.
    DuplicateCard,
    /// Merges git's versions by card, replacing the author's edits. It asks first.
    MergeAgain,
    /// Installs the hooks and the merge driver in this clone.
    SetUpClone,
    /// Writes the catalogue to a file, and opens it in the browser.
    OpenCatalogue,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum AppliedArgument {
    File(AppliedEdit),
    FollowUps(IntentsArgument),
}

#[derive(Default, Deserialize)]
pub struct NewCardArgument {
    pub name: String,
    pub description: Option<String>,
    pub uri: Option<Url>,
    pub position: Option<Position>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ActionArgument {
    Ready(PreparedEdit),
    Deferred(DeferredAction),
    /// For a client that cannot show an action as disabled. Picking the action shows this reason.
    Disabled(String),
}

/// Identifies an action that was offered without its edit, so that it can be built later.
#[derive(Serialize, Deserialize)]
pub struct DeferredAction {
    pub id: String,
    pub kind: String,
    pub uri: Url,
    pub version: Option<i32>,
    pub range: Range,
}

#[derive(Serialize, Deserialize)]
pub struct IntentsArgument {
    /// The cards file.
    pub uri: Url,
    pub intents: Vec<EditIntent>,
}

impl ServerCommand {
    pub fn with(self, title: &str, arguments: &[impl Serialize]) -> Command {
        Command::new(title.into(), self.to_string(), Some(arguments.iter().map(|argument| json!(argument)).collect()))
    }
}

pub fn action_command(argument: &ActionArgument) -> Command {
    ServerCommand::ApplyAction.with("Make the edit", &[argument])
}

pub fn applied_command(prepared: &PreparedEdit) -> Option<Command> {
    let mut arguments: Vec<Value> = prepared.other_files.iter().map(|edit| json!(edit)).collect();
    if !prepared.follow_ups.is_empty() {
        arguments.push(json!(IntentsArgument { uri: prepared.uri.clone(), intents: prepared.follow_ups.clone() }));
    }
    (!arguments.is_empty()).then(|| ServerCommand::Applied.with("Note the edit", &arguments))
}

pub fn intents_command(uri: &Url, intents: &[EditIntent]) -> Option<Command> {
    let argument = || IntentsArgument { uri: uri.clone(), intents: intents.into() };
    (!intents.is_empty()).then(|| ServerCommand::RunIntents.with("Update the other files", &[argument()]))
}

/// A quick fix that only runs a command.
pub fn command_fix(id: &str, command: Command, diagnostics: &[Diagnostic]) -> Value {
    let mut action = source_action(id, command);
    (action["kind"], action["diagnostics"]) = (json!(CodeActionKind::QUICKFIX), json!(diagnostics));
    action
}

/// A source action that only runs a command.
pub fn source_action(id: &str, command: Command) -> Value {
    let data = json!({ "id": id, "safe": false });
    json!({ "title": command.title, "kind": CodeActionKind::SOURCE, "command": command, "data": data })
}
