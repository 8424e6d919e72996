//! Random actions in a row, in editors of different habits. The editor's own buffers judge the server.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::support::card;
use crate::support::checkout::{CARDS, POOL};
use crate::support::client::{after_action, position};
use crate::support::editor::{Editor, Habit, Route};
use crate::support::game::game;
use crate::support::property::seeded;

const ID: &str = r#""id": ""#;
const VALUE: &str = r#""value": "#;
const WAITS: &str = "has not shown its changes";

#[derive(Clone, Debug)]
enum Step {
    /// Takes one of the actions on the card's id.
    Act(Index),
    /// The same, but the editor refuses the edit.
    Refuse(Index),
    /// Types another value, and takes one of the actions there.
    Rebalance(u8, Index),
    Rename,
    /// Asks for a rename, cancels it, and types the new id.
    RenameByHand,
    /// Rests on the card's id, and then deletes just what "Remove the card" would.
    DeleteByHand,
    Undo,
    Save,
}

fn steps() -> impl Strategy<Value = Vec<(Index, Step)>> {
    let step = prop_oneof![
        4 => any::<Index>().prop_map(Step::Act),
        1 => any::<Index>().prop_map(Step::Refuse),
        4 => (2..10u8, any::<Index>()).prop_map(|(value, action)| Step::Rebalance(value, action)),
        5 => select(&[Step::Rename, Step::RenameByHand, Step::DeleteByHand, Step::Undo, Step::Save]),
    ];
    prop::collection::vec((any::<Index>(), step), 1..9)
}

/// The range and the text of the word that follows one of the places where `key` stands.
fn word_after(key: &str, text: &str, place: Index) -> (Value, String) {
    let starts: Vec<usize> = text.match_indices(key).map(|(at, _)| at + key.len()).collect();
    let start = *place.get(&starts);
    let word = text[start..].split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap();
    (json!({ "start": position(text, start), "end": position(text, start + word.len()) }), word.into())
}

/// The edit of an action, whichever way it would reach the editor.
fn edit_of(action: &Value) -> &Value {
    action.get("edit").unwrap_or(&action["command"]["arguments"][0]["ready"]["edit"])
}

fn assert_waits_for_a_reason(editor: &Editor, said: &Value) {
    assert!(!said.to_string().contains(WAITS) || !editor.unshown().is_empty(), "nothing is hidden, yet: {said}");
}

fn assert_builds_on_shown_text(editor: &Editor, edit: &Value) {
    for change in edit["documentChanges"].as_array().into_iter().flatten() {
        let uri = change["textDocument"]["uri"].as_str().unwrap_or_default();
        assert!(!editor.unshown().contains(&uri), "an edit to text that was never shown: {change}");
    }
}

/// The actions that edit something, once all that are offered have been judged.
fn offered(editor: &mut Editor, range: &Value) -> Vec<Value> {
    let mut actions = editor.client.actions_in(&editor.cards, range, Value::Null);
    for action in &actions {
        assert_waits_for_a_reason(editor, &action["disabled"]);
        assert_builds_on_shown_text(editor, edit_of(action));
    }
    actions.retain(|action| edit_of(action).is_object());
    actions
}

fn act(editor: &mut Editor, range: &Value, choice: Index) {
    let actions = offered(editor, range);
    if actions.is_empty() {
        return;
    }
    let (action, old_pool) = (choice.get(&actions), editor.text(POOL));
    let (id, old_cards) = (action["data"]["id"].clone(), editor.text(CARDS));
    editor.carry_out(action);
    if editor.refuses {
        assert_eq!((editor.text(CARDS), editor.text(POOL)), (old_cards, old_pool));
    } else if id == "remove-card" {
        let is_gone = |id: &&str| {
            old_cards.contains(&format!("{ID}{id}\"")) && !editor.text(CARDS).contains(&format!("{ID}{id}\""))
        };
        assert_eq!(editor.text(POOL).split('"').find(is_gone), None, "the card was removed from only some files");
    }
}

fn rename(editor: &mut Editor, id: &str) {
    let answer = editor.rename(id, &format!("{id}_x"));
    assert_waits_for_a_reason(editor, &answer["error"]);
    assert_builds_on_shown_text(editor, &answer["result"]);
    if answer["result"].is_object() {
        editor.finish_rename(&answer);
    }
}

fn run(habit: Habit, route: Route, steps: Vec<(Index, Step)>) {
    let game = game();
    game.change_cards(|cards| cards.extend(["silt", "peat"].map(|id| serde_json::from_str(&card(id)).unwrap())));
    let mut editor = Editor::open_with(&game, habit, route);
    // Only `workspace/applyEdit` can tell the server of a rename in files that it is not shown.
    let can_report_a_rename =
        habit == Habit::ShowsItsBuffers || (habit, route) == (Habit::HidesItsBuffers, Route::ApplyEdit);
    for (place, step) in steps {
        let (at_id, id) = word_after(ID, &editor.text(CARDS), place);
        let at_value = |editor: &Editor| word_after(VALUE, &editor.text(CARDS), place).0;
        editor.refuses = matches!(step, Step::Refuse(_) | Step::RenameByHand);
        match step {
            Step::Act(action) | Step::Refuse(action) => act(&mut editor, &at_id, action),
            Step::Rebalance(value, action) => {
                let edits = json!([{ "range": at_value(&editor), "newText": value.to_string() }]);
                editor.apply(
                    &json!({ "documentChanges": [{ "textDocument": { "uri": editor.cards }, "edits": edits }] }),
                );
                let range = at_value(&editor);
                act(&mut editor, &range, action);
            }
            Step::Rename => {
                rename(&mut editor, &id);
                if !can_report_a_rename {
                    editor.save_all();
                }
            }
            Step::RenameByHand => {
                rename(&mut editor, &id);
                editor.type_over(&format!("{ID}{id}\""), &format!("{ID}{id}_x\""));
            }
            Step::DeleteByHand => {
                let actions = offered(&mut editor, &at_id);
                if let Some(removal) = actions.iter().find(|action| action["data"]["id"] == "remove-card") {
                    let old = editor.text(CARDS);
                    editor.type_over(&old, &after_action(&json!({ "edit": edit_of(removal) }), &editor.cards, &old));
                }
            }
            Step::Undo => {
                editor.undo();
                // Nothing in the protocol tells of an undo in a buffer that is not shown.
                match habit {
                    Habit::ShowsItsBuffers => {}
                    Habit::HidesItsBuffers => editor.show_all(),
                    Habit::IsSlowWithChanges => editor.save_all(),
                }
            }
            Step::Save => editor.save_all(),
        }
        assert!(!editor.messages().contains(WAITS), "a finding speaks of the editor");
        let (at_id, _) = word_after(ID, &editor.text(CARDS), place);
        offered(&mut editor, &at_id);
    }
}

proptest! {
    #![proptest_config(seeded(9, 90))]

    #[test]
    fn a_file_is_left_alone_exactly_while_the_editor_hides_its_text(
        habit in select(&[Habit::ShowsItsBuffers, Habit::HidesItsBuffers, Habit::IsSlowWithChanges]),
        route in select(&[Route::Edit, Route::ApplyEdit]),
        steps in steps(),
    ) {
        run(habit, route, steps);
    }
}
