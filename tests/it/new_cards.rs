//! New Card, Duplicate Card, and a card that was pasted.

use serde_json::{Value, json};

use crate::support::checkout::{CARDS, POOL, checkout};
use crate::support::client::slice;
use crate::support::editor::{Editor, Habit, Route};
use crate::support::game::{game, picture};
use crate::support::{Folder, card, file, upgraded_card};

/// With the cursor in the first card that has `"cost": 1`.
fn add(editor: &mut Editor<'_>, command: &str, name: &str) -> Value {
    let position = editor.client.range_of(&editor.cards, "\"cost\": 1")["end"].take();
    editor
        .run(json!({ "command": command, "arguments": [{ "uri": editor.cards, "name": name, "position": position }] }))
}

pub fn by_command(command: &str, name: &str) -> Folder {
    let game = game();
    let mut editor = Editor::open_with(&game, Habit::ShowsItsBuffers, Route::ApplyEdit);
    add(&mut editor, command, name);
    editor.save_all();
    drop(editor);
    game
}

#[test]
fn a_new_card_is_whole_and_in_the_files_layout() {
    for line_end in ["\n", "\r\n"] {
        let game = checkout();
        game.write(CARDS, game.read(CARDS).replace("  ", "\t").replace('\n', line_end));
        let (old, mut editor) = (game.read(CARDS), Editor::open_with(&game, Habit::ShowsItsBuffers, Route::ApplyEdit));
        let answer = add(&mut editor, "cards-lsp.newCard", " Éclair's \"$1\" Edge ");
        editor.save_all();
        let text = game.read(CARDS);
        assert_eq!((&answer["id"], slice(&text, &answer["select"])), (&"eclairs_1_edge".into(), "3"));
        assert!(text.starts_with(old.trim_end_matches(['\t', '\r', '\n', ']', '}'])));
        assert!(
            text.contains(&format!("{line_end}\t\t\t\t\"name\": \"Éclair's \\\"$1\\\" Edge+\",{line_end}")),
            "{text}"
        );
        assert_eq!(text.matches('\n').count(), text.matches(line_end).count());
        assert!(game.read(POOL).contains("eclairs_1_edge") && game.path(&picture("eclairs_1_edge")).exists());
        game.assert_flagged(&[]);
    }
}

#[test]
fn a_duplicate_keeps_the_numbers_and_a_bad_name_changes_nothing() {
    let game = checkout();
    let mut editor = Editor::open_with(&game, Habit::ShowsItsBuffers, Route::ApplyEdit);
    for (name, reason) in [("moss WALL", "Another card is named"), ("?!", "needs a letter")] {
        assert_eq!(add(&mut editor, "cards-lsp.duplicateCard", name), Value::Null);
        assert!(editor.popups().contains(reason));
    }
    editor.refuses = true;
    assert_eq!(add(&mut editor, "cards-lsp.duplicateCard", "Ivy"), Value::Null);
    assert!(!game.path(&picture("ivy")).exists());
    editor.refuses = false;
    add(&mut editor, "cards-lsp.duplicateCard", "Ivy");
    assert_eq!(editor.text(CARDS), file(&[upgraded_card("reed_shield"), card("moss_wall"), upgraded_card("ivy")]));
    // The id is taken, though the name is not.
    assert_eq!(editor.run(json!({ "command": "cards-lsp.newCard", "arguments": ["Ivy!"] }))["id"], "ivy_2");
}

#[test]
fn a_pasted_card_becomes_a_new_one_and_keeps_what_the_author_has_changed() {
    let (original, last) = (card("moss_wall"), "\n  ]");
    let renamed = original.replace("Moss Wall", "Ivy");
    for (route, (place, pasted), needle, new) in [
        (
            Route::Edit,
            (last, format!(",\n{}{last}", original.replace("\"id\":", "\"id\" :"))),
            "\"id\" : \"",
            "moss_wall_2",
        ),
        (
            Route::ApplyEdit,
            (last, format!(",\n{}{last}", original.replace("\"moss_wall\"", "\"ivy\""))),
            "\"ivy\"",
            "ivy",
        ),
        (Route::ApplyEdit, ("[\n", format!("[\n{renamed},\n")), "moss_wall\",\n      \"name\": \"Moss", "ivy"),
    ] {
        let game = checkout();
        let mut editor = Editor::open_with(&game, Habit::ShowsItsBuffers, route);
        editor.type_over(place, &pasted);
        assert!(editor.take_first(needle).ends_with(&format!(" a new card, `{new}`")));
        editor.save_all();
        game.assert_flagged(&[]);
        let text = game.read(CARDS).replace("\" :", "\":");
        assert!(text.contains(&original) && text.contains(&upgraded_card(new)), "{text}");
    }
}
