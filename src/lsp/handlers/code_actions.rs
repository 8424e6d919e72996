//! `textDocument/codeAction` and `codeAction/resolve`.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Map, Value, json};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{CodeActionParams, CodeActionTriggerKind, MessageType, Url};

use super::merge::{MERGE, build_merge, cards_merged_with, merge_action, merge_again_action};
use super::project_commands::project_actions;
use super::test_controls::{accept_action, run_actions};
use crate::cards::diagnostics::Fixes;
use crate::cards::document::{Document, LocatedFinding};
use crate::cards::syntax::{PieceRole, Span};
use crate::ide::{self, Action, ActionKind, AssistContext, Demand};
use crate::lsp::backend::Backend;
use crate::lsp::convert::code_action::{ActionSite, attach_edit, code_action, kind_name};
use crate::lsp::convert::commands::DeferredAction;
use crate::lsp::convert::uri::DocumentKey;
use crate::lsp::convert::workspace_edit::{PreparedEdit, prepare_edit};
use crate::lsp::state::State;
use crate::lsp::support::ClientSupport;
use crate::lsp::view::{CardsView, FileView};
use crate::workflow::merge::HandEdits;
use crate::workflow::update::UPDATE_ASSISTS;

/// After this, the menu is sent without the actions that depend on the last commit.
const CURSOR_MOVE_TIMEOUT: Duration = Duration::from_millis(250);

/// The URI of the cards to merge, and the action that merges them.
type MergeOffer = (Url, Action);

/// An action's edit, or the reason to show the author.
pub type BuiltEdit = std::result::Result<PreparedEdit, String>;

pub async fn list(backend: &Backend, params: CodeActionParams) -> Result<Option<Vec<Value>>> {
    refresh_state(backend, &params).await?;
    let merge = merge_offer(backend, &params).await?;
    let state = backend.state();
    Ok(at_site(&state, &params, |site| menu(&state, site, &params, merge)))
}

/// Editors ask for actions after each move of the cursor, to know whether to show a light bulb.
fn is_cursor_move(params: &CodeActionParams) -> bool {
    params.context.trigger_kind == Some(CodeActionTriggerKind::AUTOMATIC)
}

/// Brings the files and the last commit up to date. A cursor move does not wait for the Java, nor long for git.
async fn refresh_state(backend: &Backend, params: &CodeActionParams) -> Result<()> {
    let uri = &params.text_document.uri;
    let version = backend.state().version(uri);
    if !is_cursor_move(params) {
        backend.wait_for_index().await;
    }
    // A file with conflicts has no update to offer, and git may be busy with it.
    if backend.state().view(uri).is_some_and(|cards| !cards.has_markers()) {
        let timeout = if is_cursor_move(params) { CURSOR_MOVE_TIMEOUT } else { Duration::MAX };
        let _ = tokio::time::timeout(timeout, backend.wait_for_last_commit(uri)).await;
    }
    backend.ensure_version(uri, version)?;
    backend.state().recheck_files_for_fixes();
    backend.process_changes();
    Ok(())
}

async fn merge_offer(backend: &Backend, params: &CodeActionParams) -> Result<Option<MergeOffer>> {
    let Some((cards, listed)) = merge_at_cursor(&backend.state(), params) else { return Ok(None) };
    let support = backend.support();
    if !listed.is_deferred || support.resolves_edits || support.applies_edits {
        return Ok(Some((cards, listed)));
    }
    // This client needs the merge's edit now. That runs git, which is too slow for a cursor move.
    if is_cursor_move(params) {
        return Ok(None);
    }
    let built = build_merge(backend, &cards, HandEdits::Keep).await?;
    Ok(Some((cards, Action { is_preferred: true, finding: listed.finding, ..built })))
}

fn menu(state: &State, site: ActionSite, params: &CodeActionParams, merge: Option<MergeOffer>) -> Vec<Value> {
    let span = site.file.positions.span(params.range);
    let merge = merge.and_then(|(cards, action)| code_action(site, state.view(&cards), &action));
    if let Some(cards) = state.view(&params.text_document.uri) {
        return menu_in_cards(cards, site, params, merge);
    }
    let findings = findings_in_other_file(state, span, params, Fixes::Include);
    let mut actions: Vec<Action> = findings.iter().flat_map(ide::fixes).collect();
    actions.retain(|action| action.disabled.is_none() || state.editor.support.disabled_actions);
    ide::shorten(&mut actions, merge.iter().count());
    merge.into_iter().chain(actions.iter().filter_map(|action| code_action(site, None, action))).collect()
}

/// The rows are the merge, the preferred action, "Accept the new results", the other actions and then the commands.
fn menu_in_cards(cards: CardsView, site: ActionSite, params: &CodeActionParams, merge: Option<Value>) -> Vec<Value> {
    let span = cards.positions().span(params.range);
    let mut actions = actions_in_cards(cards, span, params);
    actions.retain(|action| action.disabled.is_none() || cards.support().disabled_actions);
    let (mut merge, mut accept) = (merge, None);
    if demand(cards.support(), params, ActionKind::QuickFix) != Demand::No {
        merge = merge.or_else(|| merge_again_action(cards, span));
        accept = accept_action(cards, span);
        if merge.is_none() && accept.is_none() && has_finding_at(cards, span) {
            ide::drop_discarding_actions(&mut actions);
        }
    }
    ide::shorten(&mut actions, merge.iter().chain(&accept).count());
    let (preferred, others) = actions.split_at(actions.partition_point(|action| action.is_preferred));

    let mut rows = Vec::from_iter(merge);
    rows.extend(preferred.iter().filter_map(|action| code_action(site, Some(cards), action)));
    rows.extend(accept);
    rows.extend(others.iter().filter_map(|action| code_action(site, Some(cards), action)));
    // A repository's settings can run any kind of action on save, so these are never given for a requested kind.
    if params.context.only.is_none() && !is_in_card(cards.document, span) {
        rows.extend(run_actions(cards));
        rows.extend(project_actions(cards));
    }
    rows
}

/// Some clients resolve every action, so one that already has its edit is returned unchanged.
pub async fn resolve(backend: &Backend, action: Map<String, Value>) -> Result<Value> {
    let mut action = Value::Object(action);
    let deferred = action["data"].as_object_mut().and_then(|data| data.remove("deferred"));
    let Some(deferred) = deferred else { return Ok(action) };
    let deferred = DeferredAction::deserialize(deferred).map_err(|error| Error::invalid_params(error.to_string()))?;
    backend.state().recheck_files_for_fixes();
    match build_deferred(backend, &deferred).await? {
        Ok(prepared) => {
            let support = &backend.state().editor.support;
            attach_edit(&mut action, prepared, support.applies_edits && support.resolves_commands);
        }
        Err(reason) => {
            // The author has picked the action already, and no editor shows `disabled` at this point.
            backend.warn(&reason);
            action["disabled"] = json!({ "reason": reason });
        }
    }
    Ok(action)
}

/// Builds the edit of an action that was listed without one.
pub async fn build_deferred(backend: &Backend, deferred: &DeferredAction) -> Result<BuiltEdit> {
    backend.wait_for_index().await;
    if deferred.id != MERGE {
        backend.wait_for_last_commit(&deferred.uri).await;
    }
    let cards: Option<Url> = cards_merged_with(&backend.state(), &deferred.uri).map(|cards| cards.file.uri.clone());
    let is_current = backend.ensure_version(&deferred.uri, deferred.version).is_ok();
    let (Some(cards), true) = (cards, is_current) else {
        return Ok(Err("The file has changed since this action was offered; ask for it again".into()));
    };
    let merge = if deferred.id == MERGE { Some(build_merge(backend, &cards, HandEdits::Keep).await?) } else { None };

    let mut state = backend.state();
    let view = state.view(&cards).ok_or_else(Error::content_modified)?;
    let assist = || {
        let demand = |kind: ActionKind| if kind_name(kind) == deferred.kind { Demand::Now } else { Demand::No };
        let (copy, span) = (view.working_copy(), view.positions().span(deferred.range));
        let actions = ide::actions(AssistContext::new(&copy, span, view.abilities()), UPDATE_ASSISTS, demand);
        actions.into_iter().find(|action| action.fix.id == deferred.id)
    };
    let nothing = || String::from("There is nothing that this action can change");
    let Some(action) = merge.or_else(assist) else { return Ok(Err(nothing())) };
    let prepared = match action.disabled {
        Some(reason) => Err(format!("Cannot do that: {reason}")),
        None => prepare_edit(&action.fix.title, view.file, Some(view), &action.fix.change)
            .and_then(|edit| edit.ok_or_else(nothing)),
    };
    if let (Ok(_), Some(advice)) = (&prepared, &action.advice) {
        state.outbox.show(MessageType::INFO, advice);
    }
    Ok(prepared)
}

/// Calls `look` with the file that the client asked about, unless that file is out of sync.
fn at_site<T>(state: &State, params: &CodeActionParams, look: impl FnOnce(ActionSite) -> T) -> Option<T> {
    let (uri, editor) = (&params.text_document.uri, &state.editor);
    // A fix-on-save hook asks for its action by kind, and may apply only the `edit`.
    let is_for_a_hook = demand(&editor.support, params, ActionKind::FixAll) == Demand::Now;
    let may_use_command = editor.support.applies_edits && !is_for_a_hook;
    let look = |file: FileView| look(ActionSite { file, range: params.range, may_use_command });
    if let Some(cards) = state.view(uri) {
        return Some(look(cards.file));
    }
    let key = DocumentKey::of(uri);
    let path =
        key.path().filter(|path| state.is_checked_against(path) && editor.files.why_out_of_sync(path).is_none())?;
    editor.with_source(editor.files.store.text(path).ok()?.as_ref(), look)
}

fn actions_in_cards(view: CardsView, span: Span, params: &CodeActionParams) -> Vec<Action> {
    // A menu in a card has only that card's actions. Actions on the whole file are offered outside the cards.
    let is_menu_of_card = params.context.only.is_none() && is_in_card(view.document, span);
    let wanted = |kind: ActionKind| {
        if is_menu_of_card && kind.is_on_whole_file() { Demand::No } else { demand(view.support(), params, kind) }
    };
    let mut actions =
        ide::actions(AssistContext::new(&view.working_copy(), span, view.abilities()), UPDATE_ASSISTS, wanted);
    if view.support().is_lsp4ij && demand(view.support(), params, ActionKind::Rewrite) != Demand::No {
        add_intentions(view, span, &mut actions);
    }
    actions
}

/// Counts the findings of the rules, and those of a test run.
fn has_finding_at(view: CardsView, span: Span) -> bool {
    let of_tests = view.tests.results().is_some_and(|results| results.findings().any(|found| found.span().meets(span)));
    of_tests || !ide::findings_at(view.document, span, Fixes::Skip).is_empty()
}

fn is_in_card(document: &Document, span: Span) -> bool {
    document.piece_at(span.start).is_some_and(|piece| document.role_of(piece) == PieceRole::Card)
}

fn findings_in_other_file(state: &State, span: Span, params: &CodeActionParams, fixes: Fixes) -> Vec<LocatedFinding> {
    if demand(&state.editor.support, params, ActionKind::QuickFix) == Demand::No {
        return Vec::new();
    }
    let key = DocumentKey::of(&params.text_document.uri);
    let in_file =
        state.findings_in_other_files(fixes).into_iter().filter(|found| Some(&*found.file.path) == key.path());
    in_file.flat_map(|found| found.findings).filter(|located| located.span().meets(span)).collect()
}

/// `None` unless the cursor is on a conflict marker.
fn merge_at_cursor(state: &State, params: &CodeActionParams) -> Option<MergeOffer> {
    let uri = &params.text_document.uri;
    let cards = cards_merged_with(state, uri)
        .filter(|cards| demand(cards.support(), params, ActionKind::QuickFix) != Demand::No)?;
    let span = at_site(state, params, |site| site.file.positions.span(params.range))?;
    let findings = match state.view(uri) {
        Some(_) => cards.document.is_broken().then(|| ide::findings_at(cards.document, span, Fixes::Skip))?,
        None => findings_in_other_file(state, span, params, Fixes::Skip),
    };
    Some((cards.file.uri.clone(), merge_action(cards, &findings)?))
}

fn demand(support: &ClientSupport, params: &CodeActionParams, kind: ActionKind) -> Demand {
    // Kinds nest: asking for `source` covers `source.fixAll`.
    let covers = |wanted: &str| {
        let rest = kind_name(kind).strip_prefix(wanted);
        rest.is_some_and(|rest| wanted.is_empty() || rest.is_empty() || rest.starts_with('.'))
    };
    match &params.context.only {
        Some(only) if !only.iter().any(|wanted| covers(wanted.as_str())) => Demand::No,
        Some(_) if kind.is_on_whole_file() => Demand::Now,
        _ if support.resolves_edits => Demand::Later,
        _ => Demand::IfCheap,
    }
}

/// LSP4IJ shows a quick fix only on a diagnostic, so the actions on the whole card come as refactorings too.
fn add_intentions(view: CardsView, span: Span, actions: &mut Vec<Action>) {
    let document = view.document;
    if ide::findings_at(document, span, Fixes::Skip).is_empty() {
        actions.retain(|action| action.kind != ActionKind::QuickFix);
    }
    for action in ide::card_actions(AssistContext::new(&view.working_copy(), span, view.abilities()), UPDATE_ASSISTS) {
        if !actions.iter().any(|shown| (shown.fix.id, &shown.fix.change) == (action.fix.id, &action.fix.change)) {
            let kind = if action.kind == ActionKind::QuickFix { ActionKind::Rewrite } else { action.kind };
            actions.push(Action { kind, is_preferred: false, ..action });
        }
    }
}
