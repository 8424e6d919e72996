//! The commands that we attach to actions and completions. The editor sends them back in `workspace/executeCommand`.
//!
//! Each carries everything needed to run it, so the server need not remember what it has offered.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tower_lsp::lsp_types::{CodeActionKind, Command, Diagnostic, Position, Range, Url};

use super::workspace_edit::PreparedEdit;
use crate::cards::change::EditIntent;
use crate::lsp::related_files::AppliedEdit;

/// Applies an action's edit. Its argument is an [`ActionArgument`].
pub const APPLY_ACTION: &str = "cards-lsp.applyAction";
/// Tells us that the client has applied an action's edit itself. Each argument is an [`AppliedArgument`].
pub const APPLIED: &str = "cards-lsp.applied";
/// Changes the other files after a completion, which cannot do so itself. Its argument is an [`IntentsArgument`].
pub const RUN_INTENTS: &str = "cards-lsp.runIntents";
/// Runs the game's tests. From here on, a command takes the URI of the cards, or no argument for the open ones.
pub const RUN_TESTS: &str = "cards-lsp.runTests";
/// Writes the new results over the values that the tests expect.
pub const ACCEPT_RESULTS: &str = "cards-lsp.acceptResults";
/// Restores the tests to their text before the last Accept.
pub const UNDO_ACCEPT: &str = "cards-lsp.undoAccept";
/// Shows the tests that a card makes fail. Its second argument is the card's id, or null.
pub const SHOW_FAILURES: &str = "cards-lsp.showFailures";
/// Updates the description, the upgrade and the tests of every changed card.
pub const UPDATE_CARDS: &str = "cards-lsp.updateCards";
/// Adds a card. This and the next command take a [`NewCardArgument`], or just the name.
pub const NEW_CARD: &str = "cards-lsp.newCard";
/// Adds a copy of the card at a position.
pub const DUPLICATE_CARD: &str = "cards-lsp.duplicateCard";
/// Merges git's versions by card, replacing the author's edits. It asks first.
pub const MERGE_AGAIN: &str = "cards-lsp.mergeAgain";
/// Installs the hooks and the merge driver in this clone.
pub const SET_UP_CLONE: &str = "cards-lsp.setUpClone";
/// Writes the catalogue to a file, and opens it in the browser.
pub const OPEN_CATALOGUE: &str = "cards-lsp.openCatalogue";
pub const COMMANDS: [&str; 13] = [
    APPLIED,
    RUN_INTENTS,
    APPLY_ACTION,
    RUN_TESTS,
    ACCEPT_RESULTS,
    UNDO_ACCEPT,
    SHOW_FAILURES,
    UPDATE_CARDS,
    NEW_CARD,
    DUPLICATE_CARD,
    MERGE_AGAIN,
    SET_UP_CLONE,
    OPEN_CATALOGUE,
];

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

pub fn action_command(argument: &ActionArgument) -> Command {
    Command::new("Make the edit".into(), APPLY_ACTION.into(), Some(vec![json!(argument)]))
}

pub fn applied_command(prepared: &PreparedEdit) -> Option<Command> {
    let mut arguments: Vec<Value> = prepared.other_files.iter().map(|edit| json!(edit)).collect();
    if !prepared.follow_ups.is_empty() {
        arguments.push(json!(IntentsArgument { uri: prepared.uri.clone(), intents: prepared.follow_ups.clone() }));
    }
    (!arguments.is_empty()).then(|| Command::new("Note the edit".into(), APPLIED.into(), Some(arguments)))
}

pub fn intents_command(uri: &Url, intents: &[EditIntent]) -> Option<Command> {
    let argument = || json!(IntentsArgument { uri: uri.clone(), intents: intents.into() });
    (!intents.is_empty())
        .then(|| Command::new("Update the other files".into(), RUN_INTENTS.into(), Some(vec![argument()])))
}

pub fn cards_command(title: &str, name: &str, cards: &Url) -> Command {
    Command::new(title.into(), name.into(), Some(vec![json!(cards)]))
}

/// A quick fix that only runs a command.
pub fn command_fix(id: &str, command: Command, diagnostics: &[Diagnostic]) -> Value {
    let mut action = source_action(id, command);
    (action["kind"], action["diagnostics"]) = (json!(CodeActionKind::QUICKFIX), json!(diagnostics));
    action
}

/// A source action that only runs a command.
pub fn source_action(id: &str, command: Command) -> Value {
    json!({
        "title": command.title,
        "kind": CodeActionKind::SOURCE,
        "command": command,
        "data": { "id": id, "safe": false },
    })
}
