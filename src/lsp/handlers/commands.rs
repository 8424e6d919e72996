//! `workspace/executeCommand`. The commands are described in `convert/commands.rs`.

use serde::Deserialize;
use serde_json::{Value, json};
use strum::IntoEnumIterator;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{ExecuteCommandParams, Url};

use super::apply_edit::{apply_edit, create_placeholder, follow_up, why_outdated};
use super::code_actions::{BuiltEdit, build_deferred};
use super::{card_commands, merge, project_commands, run_tests, test_controls, undo_accept};
use crate::cards::change::{Change, EditIntent};
use crate::lsp::backend::{Backend, request_failed};
use crate::lsp::convert::commands::{ActionArgument, AppliedArgument, IntentsArgument, NewCardArgument, ServerCommand};
use crate::lsp::convert::workspace_edit::prepare_edit;
use crate::lsp::related_files::AppliedEdit;
use crate::workflow::test_runner::RunGoal;

pub async fn execute(backend: &Backend, params: ExecuteCommandParams) -> Result<Option<Value>> {
    let invalid = |error: serde_json::Error| Error::invalid_params(error.to_string());
    let arguments = Value::from(params.arguments);
    let cards = || Option::<Url>::deserialize(&arguments[0]).map_err(invalid);
    let new_card = || match &arguments[0] {
        Value::String(name) => Ok(NewCardArgument { name: name.clone(), ..NewCardArgument::default() }),
        argument => NewCardArgument::deserialize(argument).map_err(invalid),
    };
    backend.state().recheck_files_for_fixes();
    backend.process_changes();
    let command = ServerCommand::iter().find(|command| command.to_string() == params.command);
    match command.ok_or_else(|| Error::invalid_params("There is no such command"))? {
        ServerCommand::ApplyAction => {
            let applied = apply_action(backend, ActionArgument::deserialize(&arguments[0]).map_err(invalid)?).await?;
            return Ok(Some(json!(applied)));
        }
        ServerCommand::Applied => record_applied(backend, Vec::deserialize(&arguments).map_err(invalid)?),
        ServerCommand::RunIntents => run_intents(backend, Deserialize::deserialize(&arguments[0]).map_err(invalid)?)?,
        ServerCommand::RunTests => run_tests::run_command(backend, cards()?, RunGoal::Verdict).await,
        ServerCommand::AcceptResults => run_tests::run_command(backend, cards()?, RunGoal::NewResults).await,
        ServerCommand::UndoAccept => drop(tokio::spawn(undo_accept::undo_accept(backend.clone(), cards()?))),
        ServerCommand::ShowFailures => test_controls::show_failures(backend, cards()?, arguments[1].as_str()),
        ServerCommand::MergeAgain => merge::merge_again(backend, cards()?).await?,
        ServerCommand::SetUpClone => project_commands::set_up_clone(backend, cards()?).await,
        ServerCommand::OpenCatalogue => return Ok(project_commands::open_catalogue(backend, cards()?).await),
        ServerCommand::UpdateCards => card_commands::update(backend, cards()?).await,
        ServerCommand::NewCard => return Ok(card_commands::add(backend, new_card()?, false).await),
        ServerCommand::DuplicateCard => return Ok(card_commands::add(backend, new_card()?, true).await),
    }
    Ok(None)
}

fn record_applied(backend: &Backend, arguments: Vec<AppliedArgument>) {
    for applied in arguments {
        match applied {
            AppliedArgument::File(edit) => backend.state().editor.files.edit_applied(&edit),
            AppliedArgument::FollowUps(after) => follow_up(backend, "The last action", &after.uri, &after.intents),
        }
    }
}

/// Returns when the editor has answered.
async fn apply_action(backend: &Backend, argument: ActionArgument) -> Result<Vec<AppliedEdit>> {
    let prepared: BuiltEdit = match argument {
        ActionArgument::Ready(prepared) => why_outdated(&backend.state(), &prepared).map_or(Ok(prepared), Err),
        ActionArgument::Deferred(action) => build_deferred(backend, &action).await?,
        ActionArgument::Disabled(reason) => Err(reason),
    };
    let Ok(prepared) = prepared.map_err(|reason| backend.warn(&reason)) else { return Ok(Vec::new()) };
    Ok(apply_edit(backend, prepared).await.map_err(|_| Error::internal_error())?.other_files)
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
