//! `workspace/executeCommand`. The commands are described in `convert/commands.rs`.

use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{ExecuteCommandParams, Url};

use super::apply_edit::{apply_edit, create_placeholder, follow_up, why_outdated};
use super::code_actions::build_deferred;
use super::{card_commands, merge, project_commands, run_tests, test_controls, undo_accept};
use crate::cards::change::{Change, EditIntent};
use crate::lsp::backend::{Backend, request_failed};
use crate::lsp::convert::commands::{
    ACCEPT_RESULTS, APPLIED, APPLY_ACTION, ActionArgument, AppliedArgument, DUPLICATE_CARD, IntentsArgument,
    MERGE_AGAIN, NEW_CARD, NewCardArgument, OPEN_CATALOGUE, RUN_INTENTS, RUN_TESTS, SET_UP_CLONE, SHOW_FAILURES,
    UNDO_ACCEPT, UPDATE_CARDS,
};
use crate::lsp::convert::workspace_edit::{PreparedEdit, prepare_edit};
use crate::lsp::related_files::AppliedEdit;

pub async fn execute(backend: &Backend, params: ExecuteCommandParams) -> Result<Option<Value>> {
    let invalid = |error: serde_json::Error| Error::invalid_params(error.to_string());
    let arguments = Value::from(params.arguments);
    let cards = || Option::<Url>::deserialize(&arguments[0]).map_err(invalid);
    backend.state().recheck_files_for_fixes();
    backend.process_changes();
    match params.command.as_str() {
        APPLY_ACTION => {
            let applied = apply_action(backend, ActionArgument::deserialize(&arguments[0]).map_err(invalid)?).await?;
            return Ok(Some(json!(applied)));
        }
        APPLIED => {
            for applied in Vec::<AppliedArgument>::deserialize(&arguments).map_err(invalid)? {
                match applied {
                    AppliedArgument::File(edit) => backend.state().editor.files.edit_applied(&edit),
                    AppliedArgument::FollowUps(IntentsArgument { uri, intents }) => {
                        follow_up(backend, "The last action", &uri, &intents)
                    }
                }
            }
        }
        RUN_INTENTS => run_intents(backend, IntentsArgument::deserialize(&arguments[0]).map_err(invalid)?)?,
        RUN_TESTS => run_tests::run_command(backend, cards()?).await,
        ACCEPT_RESULTS => run_tests::accept_command(backend, cards()?).await,
        UNDO_ACCEPT => drop(tokio::spawn(undo_accept::undo_accept(backend.clone(), cards()?))),
        SHOW_FAILURES => test_controls::show_failures(backend, cards()?, arguments[1].as_str()),
        MERGE_AGAIN => merge::merge_again(backend, cards()?).await?,
        SET_UP_CLONE => project_commands::set_up_clone(backend, cards()?).await,
        OPEN_CATALOGUE => return Ok(project_commands::open_catalogue(backend, cards()?).await),
        UPDATE_CARDS => card_commands::update(backend, cards()?).await,
        command @ (NEW_CARD | DUPLICATE_CARD) => {
            let argument = match &arguments[0] {
                Value::String(name) => NewCardArgument { name: name.clone(), ..NewCardArgument::default() },
                argument => NewCardArgument::deserialize(argument).map_err(invalid)?,
            };
            return Ok(card_commands::add(backend, argument, command == DUPLICATE_CARD).await);
        }
        _ => return Err(Error::invalid_params("There is no such command")),
    }
    Ok(None)
}

/// Returns when the editor has answered.
async fn apply_action(backend: &Backend, argument: ActionArgument) -> Result<Vec<AppliedEdit>> {
    let prepared: std::result::Result<PreparedEdit, String> = match argument {
        ActionArgument::Ready(prepared) => why_outdated(&backend.state(), &prepared).map_or(Ok(prepared), Err),
        ActionArgument::Deferred(action) => build_deferred(backend, &action).await?,
        ActionArgument::Disabled(reason) => Err(reason),
    };
    match prepared {
        Ok(prepared) => Ok(apply_edit(backend, prepared).await.map_err(|_| Error::internal_error())?.other_files),
        Err(reason) => {
            backend.warn(&reason);
            Ok(Vec::new())
        }
    }
}

fn run_intents(backend: &Backend, IntentsArgument { uri, intents }: IntentsArgument) -> Result<()> {
    if let [EditIntent::Placeholder(texture_path)] = &intents[..] {
        return create_placeholder(backend, &uri, texture_path).map_err(request_failed);
    }
    let state = backend.state();
    let Some(view) = state.view(&uri) else { return Ok(()) };
    let change = Change { edits: Vec::new(), intents };
    let prepared = prepare_edit("Update the other files", view.file, Some(view), &change);
    drop(state);
    match prepared {
        Ok(Some(prepared)) => drop(apply_edit(backend, prepared)),
        Ok(None) => backend.log_writes(&uri, &change.intents),
        Err(reason) => backend.warn(&format!("The other files were not updated. {reason}")),
    }
    Ok(())
}
