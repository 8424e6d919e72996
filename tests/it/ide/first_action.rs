//! The first action in the menu is the one that finishes what the author has begun.

use serde_json::{Value, json};

use crate::support::Folder;
use crate::support::checkout::{CARDS, POOL};
use crate::support::editor::{Editor, Habit, Route};
use crate::support::game::{game, picture, test_class};

fn open(game: &Folder) -> Editor<'_> {
    Editor::open_with(game, Habit::ShowsItsBuffers, Route::ApplyEdit)
}

pub fn typed_over(old: &str, new: &str) -> Folder {
    let game = game();
    let mut editor = open(&game);
    editor.type_over(&format!("\"{old}\""), &format!("\"{new}\""));
    assert_eq!(editor.take_first(&format!("\"{new}\"")), format!("Finish renaming `{old}` to `{new}`"));
    assert!(editor.popups().contains("saves hold card ids"));
    editor.save_all();
    assert!(game.path(&picture(new)).exists() && !game.path(&picture(old)).exists());
    drop(editor);
    game
}

#[test]
fn a_change_that_was_saved_before_opening_is_known_from_git_until_it_is_committed() {
    let game = game().committed();
    game.edit(CARDS, "Heal 4", "Heal 6");
    let mut editor = open(&game);
    assert_eq!(editor.take_first("Heal 6"), "Update the effect and tests (HEAL 4 → 6)");
    editor.save_all();
    game.assert_flagged(&[]);
    assert!(game.read(CARDS).contains("Heal 6") && game.read(&test_class("ThicketCardsTest")).contains("(6, healing"));

    // A cost that is raised is carried over only while that is a change.
    let typed = "\"cost\": 1, ";
    editor.type_over("\"cost\": 0,", typed);
    assert_eq!(
        editor.client.actions(&editor.cards, "1, \n", Value::Null)[0]["title"],
        "Update the upgrade (cost 0 → 1)"
    );
    editor.save_all();
    game.commit();
    assert_eq!(editor.client.actions(&editor.cards, "1, \n", Value::Null), [] as [Value; 0]);
}

#[test]
fn a_pinned_cost_takes_its_upgrade_and_its_test_along() {
    let game = game();
    let mut editor = open(&game);
    editor.type_over("health.\",\n      \"cost\": 2", "health.\",\n      \"cost\": 3");
    assert_eq!(editor.take_first("\"cost\": 3"), "Update the upgrade and tests (cost 2 → 3)");
    assert_eq!(editor.messages(), "");
}

#[test]
fn an_id_can_be_typed_over_twice_or_along_with_a_number() {
    let game = typed_over("thorn_whip", "briar");
    let mut editor = open(&game);
    editor.type_over("\"briar\"", "\"bramble\"");
    editor.type_over("\"value\": 6", "\"value\": 7");
    assert_eq!(editor.take_first("\"value\": 7"), "Update the text and tests");
    assert_eq!(editor.take_first("\"bramble\""), "Finish renaming `briar` to `bramble`");
    editor.save_all();
    game.assert_flagged(&[]);
    assert!(game.read(POOL).contains("bramble") && game.path(&picture("bramble")).exists());
}

#[test]
fn a_new_card_in_the_place_of_an_old_one_is_no_rename() {
    let game = game();
    let mut editor = open(&game);
    for (old, new) in [("\"fern_cloak\"", "\"ivy\""), ("Fern Cloak\"", "Ivy\""), ("fern_cloak.png", "ivy.png")] {
        editor.type_over(old, new);
    }
    assert_eq!(editor.take_first("\"ivy\""), "Add the card to the game");
}

#[test]
fn a_menu_in_a_card_is_short_and_has_nothing_about_the_whole_file() {
    let game = game();
    game.edit(CARDS, "[\n", &format!("[\n{},\n{},\n", crate::support::card("Ivy"), crate::support::card("yew")));
    let mut editor = open(&game);
    editor.type_over("\"value\": 6", "\"value\": 7");
    let kinds = |actions: Vec<Value>| -> Vec<String> {
        actions.iter().map(|action| action["kind"].as_str().unwrap().into()).collect()
    };
    let on_the_card = ["quickfix", "quickfix", "quickfix", "quickfix", "refactor"];
    assert_eq!(kinds(editor.client.actions(&editor.cards, "\"Ivy\"", Value::Null)), on_the_card);
    let on_the_file = ["source.updateCards", "source.addUpgrades", "source.addCards"];
    assert_eq!(kinds(editor.client.actions(&editor.cards, "\"Ivy\"", json!(["source"]))), on_the_file);
    assert_eq!(kinds(editor.client.actions(&editor.cards, "{", Value::Null)), on_the_file);
}
