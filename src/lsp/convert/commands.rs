//! The commands that we attach to actions and completions. The editor sends them back in `workspace/executeCommand`.
//!
//! Each carries all that is needed to run it, so the server remembers nothing of what it has offered.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tower_lsp::lsp_types::{CodeActionKind, Command, Position, Range, Url};

use super::workspace_edit::PreparedEdit;
use crate::cards::change::EditIntent;
use crate::lsp::related_files::AppliedEdit;

/// "Make this action's edit." Its argument is an [`ActionArgument`].
pub const APPLY_ACTION: &str = "cards-lsp.applyAction";
/// "I have made this action's edit", from a client that makes it itself. Each argument is an [`Applied`].
pub const APPLIED: &str = "cards-lsp.applied";
/// "Change the other files to match." Its argument is an [`IntentsArgument`]. A completion has no other way to do so.
pub const RUN_INTENTS: &str = "cards-lsp.runIntents";
/// "Run the game's tests." This and the next two take the address of the cards, or no argument for the open ones.
pub const RUN_TESTS: &str = "cards-lsp.runTests";
/// "Write the new results over the values that the tests expect."
pub const ACCEPT_RESULTS: &str = "cards-lsp.acceptResults";
/// "Give the tests back the texts that they had before the last Accept."
pub const UNDO_ACCEPT: &str = "cards-lsp.undoAccept";
/// "Show the tests that this card makes fail." It takes the address of the cards, and then the card's id or null.
pub const SHOW_FAILURES: &str = "cards-lsp.showFailures";
/// "Finish the change to every changed card." It takes the address of the cards too.
pub const UPDATE_CARDS: &str = "cards-lsp.updateCards";
/// "Add a card with this name." This and the next take a [`NewCardArgument`], or just the name.
pub const NEW_CARD: &str = "cards-lsp.newCard";
/// "Add a copy of the card at this position, with this name."
pub const DUPLICATE_CARD: &str = "cards-lsp.duplicateCard";
/// "Merge git's versions by card, over my own edits." It takes the address of the cards, and asks before it acts.
pub const MERGE_AGAIN: &str = "cards-lsp.mergeAgain";
/// "Install the hooks and the merge driver in this clone." This and the next take the address of the cards too.
pub const SET_UP_CLONE: &str = "cards-lsp.setUpClone";
/// "Write the catalogue to a file, and show that in the browser."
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
pub enum Applied {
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
    /// For a client that cannot grey an action out: taking the action shows this reason.
    Disabled(String),
}

/// Where an action was offered without its edit, which is enough to find it again.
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

pub fn command_on(title: &str, name: &str, cards: &Url) -> Command {
    Command::new(title.into(), name.into(), Some(vec![json!(cards)]))
}

/// A row of the Source Actions that only runs a command.
pub fn source_action(id: &str, command: Command) -> Value {
    json!({
        "title": command.title,
        "kind": CodeActionKind::SOURCE,
        "command": command,
        "data": { "id": id, "safe": false },
    })
}
