//! Random actions in a row, in editors of different habits. The editor's own buffers judge the server.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::support::card;
use crate::support::checkout::CARDS;
use crate::support::client::position;
use crate::support::editor::{Editor, Habit};
use crate::support::game::game;

const ID: &str = r#""id": ""#;
const VALUE: &str = r#""value": "#;
const WAITS: &str = "has not shown its changes";

#[derive(Clone, Debug)]
enum Step {
    /// Takes one of the actions on the card's id.
    Act {
        action: Index,
    },
    /// Types another value, and takes one of the actions there.
    Rebalance {
        value: u8,
        action: Index,
    },
    Rename,
    Save,
}

fn steps() -> impl Strategy<Value = Vec<(Index, Step)>> {
    let step = prop_oneof![
        4 => any::<Index>().prop_map(|action| Step::Act { action }),
        4 => (2..10u8, any::<Index>()).prop_map(|(value, action)| Step::Rebalance { value, action }),
        1 => Just(Step::Rename),
        1 => Just(Step::Save),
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

fn assert_waits_for_a_reason(editor: &Editor, said: &str) {
    assert!(!said.contains(WAITS) || !editor.unshown().is_empty(), "nothing is hidden, yet: {said}");
}

fn assert_builds_on_shown_text(editor: &Editor, edit: &Value) {
    for change in edit["documentChanges"].as_array().into_iter().flatten() {
        let uri = change["textDocument"]["uri"].as_str().unwrap_or_default();
        assert!(!editor.unshown().contains(&uri), "an edit to text that was never shown: {change}");
    }
}

fn act(editor: &mut Editor, range: Value, choice: Index) {
    let mut actions = editor.client.actions_in(&editor.cards, &range, Value::Null);
    for action in &actions {
        assert_waits_for_a_reason(editor, &action["disabled"].to_string());
        assert_builds_on_shown_text(editor, &action["edit"]);
    }
    actions.retain(|action| action["edit"].is_object());
    if !actions.is_empty() {
        editor.carry_out(choice.get(&actions));
    }
}

fn run(habit: Habit, steps: Vec<(Index, Step)>) {
    let game = game();
    game.change_cards(|cards| cards.extend(["silt", "peat"].map(|id| serde_json::from_str(&card(id)).unwrap())));
    let mut editor = Editor::open(&game, habit);
    for (place, step) in steps {
        let (at_id, id) = word_after(ID, &editor.text(CARDS), place);
        let at_value = |editor: &Editor| word_after(VALUE, &editor.text(CARDS), place).0;
        match step {
            Step::Act { action } => act(&mut editor, at_id, action),
            Step::Rebalance { value, action } => {
                let edits = json!([{ "range": at_value(&editor), "newText": value.to_string() }]);
                editor.apply(
                    &json!({ "documentChanges": [{ "textDocument": { "uri": editor.cards }, "edits": edits }] }),
                );
                let range = at_value(&editor);
                act(&mut editor, range, action);
            }
            Step::Rename => {
                let answer = editor.rename(&id, &format!("{id}_x"));
                assert_waits_for_a_reason(&editor, &answer["error"].to_string());
                assert_builds_on_shown_text(&editor, &answer["result"]);
                if answer["result"].is_object() {
                    editor.apply(&answer["result"]);
                }
            }
            Step::Save => editor.save_all(),
        }
        let messages = editor.messages();
        assert_waits_for_a_reason(&editor, &messages);
    }
}

proptest! {
    #![proptest_config(Config {
        cases: if cfg!(windows) { 6 } else { 60 },
        rng_seed: RngSeed::Fixed(9),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    })]

    #[test]
    fn a_file_is_left_alone_exactly_while_the_editor_hides_its_text(
        habit in prop::sample::select(&[Habit::ShowsItsBuffers, Habit::HidesItsBuffers, Habit::IsSlowWithChanges]),
        steps in steps(),
    ) {
        run(habit, steps);
    }
}
