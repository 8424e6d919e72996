//! Shows the author the tests' new results, and writes those that they agree to.

use std::collections::HashMap;
use std::path::Path;

use serde_json::{Value, json};
use tower_lsp::lsp_types::request::Request;
use tower_lsp::lsp_types::{MessageActionItem, MessageType, Position, Range, ShowDocumentParams, Url};

use super::apply_edit::apply_edit;
use super::run_tests::run_if_saved;
use crate::edit::FileEdit;
use crate::files::SourceFile;
use crate::game_tests::{Accepted, LeftAlone, NewValue};
use crate::lsp::backend::Backend;
use crate::lsp::convert::workspace_edit::prepare_file_edits;
use crate::lsp::related_files::Fingerprint;
use crate::lsp::view::View;
use crate::model::counted;
use crate::syntax::edits_between;

/// How many values a message lists once they are written.
const MAX_LISTED: usize = 8;

/// Our own request, for an editor that can show a list to tick. Its answer is the indexes of the chosen values.
enum ChooseResults {}

impl Request for ChooseResults {
    type Params = Value;
    type Result = Option<Vec<usize>>;
    const METHOD: &'static str = "cards-lsp/chooseResults";
}

pub async fn offer_results(backend: Backend, uri: Url, mut accepted: Accepted) {
    if accepted.values.is_empty() && accepted.left_alone.is_empty() {
        return backend.show_message(MessageType::INFO, "No test needs an update");
    }
    if !accepted.values.is_empty() {
        let chosen = choose(&backend, &accepted.values).await;
        let values = std::mem::take(&mut accepted.values).into_iter().enumerate();
        accepted.values = values.filter(|(index, _)| chosen.contains(index)).map(|(_, value)| value).collect();
        write(&backend, &uri, &accepted).await;
    }
    for left in accepted.left_alone.iter().take(MAX_LISTED) {
        tell_of(&backend, left);
    }
}

/// With a button that opens the place, where the editor can show one.
fn tell_of(backend: &Backend, LeftAlone { place, reason }: &LeftAlone) {
    let name = place.as_ref().map(|(file, span)| format!(" {}:{}", file.name(), file.line_of(span.start)));
    let message = format!("Left{} alone. {reason}", name.unwrap_or_default());
    let support = backend.state().editor.support.clone();
    let target =
        place.as_ref().and_then(|(file, span)| Some((Url::from_file_path(&file.path).ok()?, file.line_of(span.start))));
    let Some((uri, line)) = target.filter(|_| support.asks_questions && support.shows_documents) else {
        return backend.show_message(MessageType::WARNING, &message);
    };
    let (client, start) = (backend.client.clone(), Position::new(line.saturating_sub(1) as u32, 0));
    tokio::spawn(async move {
        let button = MessageActionItem { title: "Open the test".into(), properties: HashMap::new() };
        if let Ok(Some(_)) = client.show_message_request(MessageType::WARNING, message, Some(vec![button])).await {
            let selection = Some(Range::new(start, start));
            let _ = client
                .show_document(ShowDocumentParams { uri, external: None, take_focus: Some(true), selection })
                .await;
        }
    });
}

/// The indexes of the values to write.
async fn choose(backend: &Backend, values: &[NewValue]) -> Vec<usize> {
    let support = backend.state().editor.support.clone();
    let certain: Vec<usize> = (0..values.len()).filter(|&index| values[index].doubt().is_none()).collect();
    if support.chooses_results {
        let params = json!({ "values": values.iter().map(to_json).collect::<Vec<Value>>() });
        return backend.client.send_request::<ChooseResults>(params).await.ok().flatten().unwrap_or_default();
    }
    if !support.asks_questions {
        for (value, doubt) in values.iter().filter_map(|value| Some((value, value.doubt()?))).take(MAX_LISTED) {
            let advice = "If that is meant, run `cards-lsp test --update --with-code-changes`";
            backend.show_message(MessageType::WARNING, &format!("Left {} alone: {doubt}. {advice}", value.place()));
        }
        return certain;
    }
    ask_in_a_message(backend, values, certain).await
}

fn to_json(value: &NewValue) -> Value {
    json!({
        "cards": value.cards,
        "measured": value.measured,
        "change": value.old_and_new(),
        "place": value.place(),
        "doubt": value.doubt(),
        "remark": value.remark(),
    })
}

async fn ask_in_a_message(backend: &Backend, values: &[NewValue], certain: Vec<usize>) -> Vec<usize> {
    let mut answers: Vec<(String, Vec<usize>)> = Vec::new();
    if !certain.is_empty() {
        answers.push((format!("Write {}", counted(certain.len(), "value")), certain.clone()));
    }
    // The first answer is the one that Enter gives, and must never confirm a doubtful value.
    answers.push(("Cancel".into(), Vec::new()));
    if certain.len() < values.len() {
        answers.push(("Write all, as the game's changes are meant".into(), (0..values.len()).collect()));
    }
    let buttons =
        answers.iter().map(|(title, _)| MessageActionItem { title: title.clone(), properties: HashMap::new() });
    let asking = backend.client.show_message_request(MessageType::INFO, question(values), Some(buttons.collect()));
    let pressed = asking.await.ok().flatten().map(|button| button.title);
    answers.into_iter().find(|(title, _)| Some(title) == pressed.as_ref()).map(|(_, chosen)| chosen).unwrap_or_default()
}

fn question(values: &[NewValue]) -> String {
    let mut text = String::from("Have the tests expect these results?");
    for group in values.chunk_by(|one, other| one.cards == other.cards) {
        text += &format!("\n{}:", group[0].cards);
        for value in group {
            let doubt = value.doubt().map(|doubt| format!(", but {doubt}")).unwrap_or_default();
            let remark = value.remark().map(|remark| format!(". {remark}")).unwrap_or_default();
            text += &format!("\n  `{}` {} ({}){doubt}{remark}", value.measured, value.old_and_new(), value.place());
        }
    }
    text
}

async fn write(backend: &Backend, uri: &Url, accepted: &Accepted) {
    if accepted.values.is_empty() {
        return;
    }
    let prepare = |view: View<'_>| {
        // Results go as soon as the cards or the Java change, as they may have while the author was asked.
        view.tests.results().ok_or("The files have changed since the tests ran")?;
        let edits = accepted.new_texts().into_iter().map(|(file, text)| edit_to(view, &file, &text));
        prepare_file_edits("Accept the new results", view.file, &edits.collect::<Result<Vec<FileEdit>, String>>()?)
    };
    backend.process_changes();
    let prepared = backend.state().view(uri).map_or(Ok(None), prepare);
    match prepared {
        Ok(Some(prepared)) => {
            if apply_edit(backend, prepared).await.is_ok_and(|outcome| outcome.is_whole) {
                backend.show_message(MessageType::INFO, &list_of_written(&accepted.values));
            }
        }
        Ok(None) => return,
        Err(reason) => return backend.show_message(MessageType::WARNING, &format!("No test was updated. {reason}")),
    }
    // An editor that has saved the tests may have started the next run already.
    backend.process_changes();
    if backend.state().view(uri).is_some_and(|view| !view.tests.is_running_on_the_present_text()) {
        run_if_saved(backend, uri);
    }
}

/// Gradle gives paths with their links followed, and the editor may know the file by another.
fn edit_to(view: View<'_>, tested: &SourceFile, text: &str) -> Result<FileEdit, String> {
    let is_same_file = |path: &&Path| {
        path.file_name() == tested.path.file_name() && dunce::canonicalize(path).is_ok_and(|path| path == tested.path)
    };
    let mut known_paths = view.document.facts().sources.files().map(|file| file.source.path.as_path());
    let path = known_paths.find(is_same_file).unwrap_or(&tested.path);
    match view.file.editor.files.store.text(path) {
        Ok(now) if Fingerprint::of(&now.text) == Fingerprint::of(&tested.text) => {
            Ok(FileEdit::of(&now, edits_between(&now.text, text)))
        }
        _ => Err(format!("{} has changed since the tests ran", tested.name())),
    }
}

fn list_of_written(values: &[NewValue]) -> String {
    let listed = values.iter().take(MAX_LISTED).map(|value| format!("{} ({})", value.old_and_new(), value.place()));
    let rest = values.len().saturating_sub(MAX_LISTED);
    let lines: Vec<String> = listed.chain((rest > 0).then(|| format!("and {rest} more"))).collect();
    format!("Updated the tests: {}", lines.join(", "))
}
