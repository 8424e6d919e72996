//! The commands that we attach to actions and completions. The editor sends them back in `workspace/executeCommand`.
//!
//! Each carries all that is needed to run it, so the server remembers nothing of what it has offered.

use serde::{Deserialize, Serialize};
use serde_json::json;
use tower_lsp::lsp_types::{Command, Range, Url};

use super::workspace_edit::PreparedEdit;
use crate::edit::EditIntent;
use crate::lsp::related_files::AppliedEdit;

/// "Make this action's edit." Its argument is an [`ActionArgument`].
pub const APPLY_ACTION: &str = "cards-lsp.applyAction";
/// "I have made this action's edit", from a client that makes it itself. Its arguments are [`AppliedEdit`]s.
pub const APPLIED: &str = "cards-lsp.applied";
/// "Change the other files to match." Its argument is an [`IntentsArgument`]. A completion has no other way to do so.
pub const RUN_INTENTS: &str = "cards-lsp.runErrands";
/// "Run the game's tests." This and the next take the address of the cards, or no argument for the open ones.
pub const RUN_TESTS: &str = "cards-lsp.runTests";
/// "Write the new results over the values that the tests expect."
pub const ACCEPT_RESULTS: &str = "cards-lsp.acceptResults";
pub const COMMANDS: [&str; 5] = [APPLIED, RUN_INTENTS, APPLY_ACTION, RUN_TESTS, ACCEPT_RESULTS];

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
    #[serde(rename = "errands")]
    pub intents: Vec<EditIntent>,
}

pub fn action_command(argument: &ActionArgument) -> Command {
    Command::new("Make the edit".into(), APPLY_ACTION.into(), Some(vec![json!(argument)]))
}

pub fn applied_command(edits: &[AppliedEdit]) -> Option<Command> {
    let arguments = edits.iter().map(|edit| json!(edit)).collect();
    (!edits.is_empty()).then(|| Command::new("Note the edit".into(), APPLIED.into(), Some(arguments)))
}

pub fn intents_command(uri: &Url, intents: &[EditIntent]) -> Option<Command> {
    let argument = || json!(IntentsArgument { uri: uri.clone(), intents: intents.into() });
    (!intents.is_empty())
        .then(|| Command::new("Update the other files".into(), RUN_INTENTS.into(), Some(vec![argument()])))
}

pub fn tests_command(title: &str, name: &str, cards: &Url) -> Command {
    Command::new(title.into(), name.into(), Some(vec![json!(cards)]))
}
