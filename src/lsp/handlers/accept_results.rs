//! Shows the author the tests' new results, and writes those that they choose.

use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};
use tower_lsp::lsp_types::request::Request;
use tower_lsp::lsp_types::{MessageType, Url};

use super::apply_edit::apply_edit;
use crate::cards::model::counted;
use crate::cards::syntax::{SourceFile, Span, edits_between, line_end_of, with_line_end, word_edits_between};
use crate::checkout::edits::FileEdit;
use crate::lsp::backend::Backend;
use crate::lsp::convert::workspace_edit::prepare_file_edits;
use crate::lsp::note_list::{Note, NoteKind, NoteList};
use crate::lsp::related_files::Fingerprint;
use crate::lsp::test_runs::AcceptedFile;
use crate::lsp::view::{CardsView, EditorState};
use crate::system::files::real_path;
use crate::workflow::test_runner::{AcceptedResults, NewValue, NewValueKind, RunGoal};
use crate::workflow::update::log_of_results;

pub const TITLE: &str = "Accept the new results";

/// A test file as it was run, with its new text.
pub type NewText = (Arc<SourceFile>, String);

/// What the editor did with our edit to the tests.
#[derive(Clone, Copy, PartialEq)]
pub enum TestEdit {
    /// With the goal of the run that should follow.
    Applied(RunGoal),
    Refused,
}

/// Our own request, for an editor that can show a checklist. The answer is the indexes of the chosen values.
enum ChooseResults {}

impl Request for ChooseResults {
    type Params = Value;
    type Result = Option<Vec<usize>>;
    const METHOD: &'static str = "cards-lsp/chooseResults";
}

/// Returns what happened to the edit, or `None` if none was sent to the editor.
pub async fn offer_results(
    backend: &Backend,
    uri: &Url,
    mut accepted: AcceptedResults,
    is_second_round: bool,
) -> Option<TestEdit> {
    if accepted.is_empty() {
        if !is_second_round {
            backend.inform("No test needs an update");
        }
        return None;
    }
    if !accepted.values.is_empty() {
        match choose(backend, &accepted.values).await {
            Some(chosen) => accepted.retain_chosen(|index, _| chosen.contains(&index), why_not_chosen),
            None => accepted.values.clear(),
        }
    }
    let new_texts = accepted.new_texts();
    backend.wait_for_last_commit(uri).await;
    let log = backend.state().view(uri).map(|view| log_of_results(&view.working_copy(), &accepted.values));
    let mut edit = None;
    if !new_texts.is_empty() {
        edit = Some(write(backend, uri, &new_texts, accepted.next_goal(), is_second_round).await?);
    }
    if edit != Some(TestEdit::Refused) {
        backend.log_writes(uri, log.as_slice());
        let notes = notes_on(&accepted, &new_texts, &backend.state().editor);
        NoteList { title: TITLE.into(), notes, is_about_tests: true }.show(backend, uri);
    }
    edit
}

fn why_not_chosen(value: &NewValue) -> String {
    let why = value.reason_to_confirm().map_or("You did not choose it".into(), |doubt| {
        let command = format!("cards-lsp test --update {}", value.confirming_flag());
        format!(
            "It needs your confirmation, as {doubt}. If that is meant, accept again and choose it, or run `{command}`"
        )
    });
    format!("{}. {why}", value.summary())
}

fn notes_on(accepted: &AcceptedResults, new_texts: &[NewText], editor: &EditorState) -> Vec<Note> {
    let mut notes = Vec::new();
    for value in &accepted.values {
        let (text, start) = after_writing(&value.file, value.span, new_texts);
        // A new case is inserted before the `default` that `span` points at. `measured` is its label.
        let is_case = matches!(value.kind, NewValueKind::Case { .. });
        let before = &text[..text.ceil_char_boundary(start + value.measured.len())];
        let start = if is_case { before.rfind(&value.measured).unwrap_or(start) } else { start };
        let place = editor.with_file(&value.file.path, text, |file| file.location(Span::empty(start)));
        let remark = value.remark().map(|remark| format!(" {remark}.")).unwrap_or_default();
        notes.push(Note { kind: NoteKind::Done, text: value.summary() + &remark, place });
    }
    for left in &accepted.left_alone {
        let place = left.place.as_ref().and_then(|(old, span)| {
            let (text, start) = after_writing(old, *span, new_texts);
            editor.with_file(&old.path, text, |file| file.location(Span::empty(start)))
        });
        notes.push(Note { kind: NoteKind::Open, text: format!("Left alone: {}.", left.reason), place });
    }
    notes
}

/// A test's text after the new values are written, and the new offset of a span of its old text.
fn after_writing<'t>(file: &'t SourceFile, span: Span, new_texts: &'t [NewText]) -> (&'t str, usize) {
    let Some((_, new)) = new_texts.iter().find(|(old, _)| old.path == file.path) else {
        return (&file.text, span.start);
    };
    let mut start = span.start;
    for edit in edits_between(&file.text, new).iter().filter(|edit| edit.span.start < span.start) {
        // A span within replaced lines keeps its distance from their start.
        let replaced = edit.span.end.min(span.start) - edit.span.start;
        let written = if edit.span.end <= span.start { edit.new.text.len() } else { replaced.min(edit.new.text.len()) };
        start = start + written - replaced;
    }
    (new, new.floor_char_boundary(start))
}

/// The indexes of the values to write, or `None` if the author has cancelled.
async fn choose(backend: &Backend, values: &[NewValue]) -> Option<Vec<usize>> {
    let support = backend.support();
    if support.chooses_results {
        let params = json!({ "values": values.iter().map(to_json).collect::<Vec<Value>>() });
        return backend.client.send_request::<ChooseResults>(params).await.ok().flatten();
    }
    let certain: Vec<usize> = (0..values.len()).filter(|&index| values[index].reason_to_confirm().is_none()).collect();
    if support.asks_questions { ask_in_a_message(backend, values, certain).await } else { Some(certain) }
}

fn to_json(value: &NewValue) -> Value {
    json!({
        "cards": value.cards,
        "measured": value.measured,
        "change": value.old_and_new(),
        "place": value.place(),
        "doubt": value.reason_to_confirm(),
        "remark": value.remark(),
    })
}

async fn ask_in_a_message(backend: &Backend, values: &[NewValue], certain: Vec<usize>) -> Option<Vec<usize>> {
    let mut answers: Vec<(String, Vec<usize>)> = Vec::new();
    if !certain.is_empty() {
        answers.push((format!("Write {}", counted(certain.len(), "value")), certain.clone()));
    }
    // Enter picks the first answer, so that one must never confirm a doubtful value.
    answers.push(("Cancel".into(), Vec::new()));
    if certain.len() < values.len() {
        answers.push(("Write all, as the game's changes are meant".into(), (0..values.len()).collect()));
    }
    let buttons = answers.iter().map(|(title, _)| title.clone()).collect();
    let (_, chosen) = answers.swap_remove(backend.ask(MessageType::INFO, &question(values), buttons).await?);
    (!chosen.is_empty()).then_some(chosen)
}

fn question(values: &[NewValue]) -> String {
    let mut text = String::from("Have the tests expect these results?");
    for group in values.chunk_by(|one, other| one.cards == other.cards) {
        text += &format!("\n{}:", group[0].cards);
        for value in group {
            let doubt = value.reason_to_confirm().map(|doubt| format!(", but {doubt}")).unwrap_or_default();
            let remark = value.remark().map(|remark| format!(". {remark}")).unwrap_or_default();
            text += &format!("\n  `{}` {} ({}){doubt}{remark}", value.measured, value.old_and_new(), value.place());
        }
    }
    text
}

/// Writes the new texts, and keeps the old ones for Undo. Returns `None` if no edit was sent to the editor.
async fn write(
    backend: &Backend,
    uri: &Url,
    new_texts: &[NewText],
    next: RunGoal,
    is_second_round: bool,
) -> Option<TestEdit> {
    backend.process_changes();
    let files = with_editors_files(backend.state().view(uri)?, new_texts);
    let files = files.map_err(|reason| backend.warn(&format!("No test was updated. {reason}"))).ok()?;
    if write_tests(backend, uri, TITLE, &files, next).await? == TestEdit::Refused {
        return Some(TestEdit::Refused);
    }
    backend.change_tests(uri, |tests| {
        if !is_second_round {
            tests.accepted.clear();
        }
        for (old, new) in files {
            // One undo reverts both rounds.
            let earlier = tests.accepted.extract_if(.., |file| file.path == old.path).next();
            let earlier = earlier.filter(|file| file.after == Fingerprint::of(&old.text));
            let before = earlier.map_or_else(|| old.text.clone(), |file| file.before);
            tests.accepted.push(AcceptedFile { path: old.path.clone(), before, after: Fingerprint::of(&new) });
        }
    });
    Some(TestEdit::Applied(next))
}

/// Asks the editor to give these tests their new texts. Returns `None` if no edit was sent.
pub async fn write_tests(
    backend: &Backend,
    uri: &Url,
    title: &str,
    files: &[NewText],
    next: RunGoal,
) -> Option<TestEdit> {
    let edit = |(old, new): &NewText| {
        // IntelliJ's documents have LF, whatever the file that was tested has.
        let new = with_line_end(new, line_end_of(&old.text));
        FileEdit::of(old, word_edits_between(&old.text, &new))
    };
    let edits: Vec<FileEdit> = files.iter().map(edit).collect();
    let prepared = prepare_file_edits(title, backend.state().view(uri)?.file, &edits);
    let prepared = prepared.map_err(|reason| backend.warn(&format!("No test was changed. {reason}"))).ok()??;
    let is_applied = apply_edit(backend, prepared).await.is_ok_and(|answer| answer.is_whole);
    backend.process_changes();
    Some(if is_applied { TestEdit::Applied(next) } else { TestEdit::Refused })
}

/// Replaces each tested file by the editor's version of it. Fails if their texts differ.
fn with_editors_files(view: CardsView, new_texts: &[NewText]) -> Result<Vec<NewText>, String> {
    // The results are dropped when the cards or the Java change, which may have happened while the author chose.
    view.tests.results().ok_or("The files have changed since the tests ran")?;
    new_texts.iter().map(|(tested, text)| Ok((editors_file(view, tested)?, text.clone()))).collect()
}

/// Gradle gives paths with symbolic links resolved, and the editor may know the file by another path.
fn editors_file(view: CardsView, tested: &SourceFile) -> Result<Arc<SourceFile>, String> {
    let is_same_file = |path: &&Path| {
        path.file_name() == tested.path.file_name() && real_path(path).is_ok_and(|path| path == tested.path)
    };
    let mut known_paths = view.document.facts().sources.files().map(|file| file.source.path.as_path());
    let path = known_paths.find(is_same_file).unwrap_or(&tested.path);
    match view.file.editor.files.store.text(path) {
        Ok(now) if Fingerprint::of(&now.text) == Fingerprint::of(&tested.text) => Ok(now),
        _ => Err(format!("{} has changed since the tests ran", tested.name())),
    }
}
