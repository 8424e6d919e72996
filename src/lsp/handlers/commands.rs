//! What the editor is to run once it has made an edit of ours.

use serde::{Deserialize, Serialize};
use serde_json::json;
use tower_lsp::lsp_types::{Command, Url};

use crate::edit::EditIntent;
use crate::lsp::companions::Receipt;

/// Its arguments are [`Receipt`]s.
pub const APPLIED: &str = "cards-lsp.applied";
/// Its argument is [`IntentsArgument`]. A completion cannot edit another file in any other way.
pub const RUN_ERRANDS: &str = "cards-lsp.runErrands";

#[derive(Serialize, Deserialize)]
pub struct IntentsArgument {
    /// The cards file.
    pub uri: Url,
    #[serde(rename = "errands")]
    pub intents: Vec<EditIntent>,
}

pub fn applied_command(receipts: &[Receipt]) -> Option<Command> {
    let arguments = receipts.iter().map(|receipt| json!(receipt)).collect();
    (!receipts.is_empty()).then(|| Command::new("Note the edit".into(), APPLIED.into(), Some(arguments)))
}

pub fn errands_command(uri: &Url, intents: &[EditIntent]) -> Option<Command> {
    let argument = || json!(IntentsArgument { uri: uri.clone(), intents: intents.into() });
    (!intents.is_empty())
        .then(|| Command::new("Update the other files".into(), RUN_ERRANDS.into(), Some(vec![argument()])))
}
