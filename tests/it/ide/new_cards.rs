//! New Card, Duplicate Card, and a card that was pasted.

use serde_json::{Value, json};

use crate::support::checkout::{CARDS, POOL, checkout};
use crate::support::client::slice;
use crate::support::editor::{Editor, Habit, Route};
use crate::support::game::{game, picture, test_class};
use crate::support::{Folder, card, file, png, upgraded_card};

/// With the cursor in the first card that has `"cost": 1`.
fn add(editor: &mut Editor<'_>, command: &str, name: &str) -> Value {
    let position = editor.client.range_of(&editor.cards, "\"cost\": 1")["end"].take();
    editor
        .run(json!({ "command": command, "arguments": [{ "uri": editor.cards, "name": name, "position": position }] }))
}

/// Runs New Card with a description, and gives what the author is told.
pub fn describe(game: &Folder, name: &str, description: &str) -> String {
    let mut editor = Editor::open_with(game, Habit::ShowsItsBuffers, Route::ApplyEdit);
    editor.run(json!({ "command": "cards-lsp.newCard", "arguments": [{ "name": name, "description": description }] }));
    editor.save_all();
    editor.popups()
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
fn a_sentence_gives_the_effects_the_type_the_target_and_the_upgrade() {
    let game = game();
    assert_eq!(describe(&game, "Bog Fang", "Deal 5 damage. Apply 2 Poison for 2 turns."), "");
    let card = game.cards().pop().unwrap();
    let effects = |damage: i32, poison: i32| json!([{ "type": "DAMAGE", "value": damage, "duration": 0 }, { "type": "POISON", "value": poison, "duration": 2 }]);
    assert_eq!((&card["type"], &card["target"]), (&json!("ATTACK"), &json!("SINGLE_ENEMY")));
    assert_eq!((&card["effects"], &card["upgrade"]["effects"]), (&effects(5, 2), &effects(8, 3)));
    assert_eq!(card["upgrade"]["description"], "Deal 8 damage. Apply 3 Poison for 2 turns.");

    assert!(describe(&game, "Peat", "Gain 3 Block. Draw \"2\" cards.").contains("`Draw \"2\" cards`"));
    assert_eq!(game.cards().pop().unwrap()["description"], "Gain 3 Block. Draw \"2\" cards.");
    assert!(describe(&game, "Mist", "Vanish").contains("No effect could be read"));
    assert_eq!(game.cards().pop().unwrap()["description"], "Vanish. Deal 3 damage.");
    game.assert_only_lack_cases(&["bog_fang", "peat", "mist"]);
}

#[test]
fn a_sentence_that_was_just_added_gets_its_effect_first() {
    let game = game().committed();
    let mut editor = Editor::open_with(&game, Habit::ShowsItsBuffers, Route::ApplyEdit);
    editor.type_over("\"Heal 4 health.", "\"Gain 2 Strength. Heal 4 health. Gain 3 Block.");
    assert_eq!(editor.take_first("Heal 4 health. Gain 3 Block."), "Add the STRENGTH and BLOCK effects");
    editor.save_all();
    let card = game.cards().remove(4);
    let kinds = |version: &Value| {
        Vec::from_iter(version["effects"].as_array().unwrap().iter().map(|effect| effect["type"].clone()))
    };
    assert_eq!([&card, &card["upgrade"]].map(kinds), [["STRENGTH", "HEAL", "BLOCK"]; 2]);
    assert_eq!(card["description"], "Gain 2 Strength. Heal 4 health. Gain 3 Block.");

    // A sentence that has lost its effect is another matter.
    editor.type_over(r#", { "type": "BLOCK", "value": 3, "duration": 0 }"#, "");
    assert_eq!(editor.take_first(r#""HEAL", "value": 4, "duration": 0 }"#), "Update the upgrade");
    assert!(editor.text(CARDS).contains("Gain 2 Strength. Heal 4 health. Gain 3 Block."), "the author's words stay");
}

#[test]
fn a_picture_gets_a_name_that_every_system_can_hold() {
    let game = game();
    game.write("core/assets/images/cards/Peat_Wall.png", png::header(1024, 768));
    for name in ["Aux", "con", "Peat Wall"] {
        describe(&game, name, "Gain 3 Block.");
    }
    let pictures = Vec::from_iter(game.cards()[9..].iter().map(|card| card["texturePath"].clone()));
    assert_eq!(pictures, ["images/cards/aux_card.png", "images/cards/con_card.png", "images/cards/Peat_Wall.png"]);
    game.assert_only_lack_cases(&["aux_card", "con_card", "peat_wall"]);

    let mut editor = Editor::open_with(&game, Habit::ShowsItsBuffers, Route::ApplyEdit);
    let answer = editor.rename("aux_card", "nul");
    editor.finish_rename(&answer);
    editor.save_all();
    game.assert_only_lack_cases(&["nul", "con_card", "peat_wall"]);
    game.edit(CARDS, "aux_card.png", "aux.png");
    let flagged = game.flagged().join("\n");
    assert!(flagged.contains("artwork-missing") && flagged.contains("unportable-path"), "{flagged}");
}

/// Its cards come through the game's own classes, so reading cannot tell that it must have them all.
const UNREAD_TEST: &str = r#"import java.util.Set;
import org.junit.jupiter.api.Test;

class UnreadTest {
  static final Set<String> ALL =
      Set.of(
          "thorn_whip",
          "reed_shield",
          "nettle_sting",
          "bog_breath",
          "sap_draught",
          "oak_stance",
          "moss_wall",
          "acorn_volley",
          "fern_cloak");
  static final Set<String> SOME = Set.of("thorn_whip", "fern_cloak");

  @Test
  void plays() {
    switch (next()) {
      case "fern_cloak" -> check(2);
      default -> fail();
    }
  }
}
"#;

#[test]
fn update_finishes_an_added_a_renamed_and_a_removed_card_also_in_a_set_that_it_cannot_read() {
    let (game, unread) = (game(), test_class("UnreadTest"));
    game.write(&unread, UNREAD_TEST);
    let game = game.committed();
    let update = || game.run(&["update"]);
    let new_card = format!(",\n{}\n  ]", upgraded_card("peat_wall"));
    game.edit(CARDS, "\n  ]", &new_card);
    assert_eq!(update().status, 0);
    assert_eq!(
        game.read(&unread),
        UNREAD_TEST.replacen("\"fern_cloak\");", "\"fern_cloak\",\n          \"peat_wall\");", 1)
    );

    game.edit(CARDS, &new_card, "\n  ]");
    assert_eq!(update().status, 0);
    assert_eq!(game.git(&["status", "--porcelain"]), format!("?? {}\n", picture("peat_wall")));

    game.edit(CARDS, "\"fern_cloak\"", "\"fern_cape\"");
    update();
    let renamed = UNREAD_TEST.replace("fern_cloak", "fern_cape").replace("whip\", \"fern_cape", "whip\", \"fern_cloak");
    assert_eq!(game.read(&unread), renamed);

    game.change_cards(|cards| drop(cards.pop()));
    assert!(update().stderr.contains("Took `fern_cape` out"));
    let without =
        renamed.replace(",\n          \"fern_cape\"", "").replace("      case \"fern_cape\" -> check(2);\n", "");
    assert_eq!(game.read(&unread), without);
}

#[test]
fn update_names_each_test_that_still_uses_a_removed_card() {
    let game = game().committed();
    game.change_cards(|cards| cards.retain(|card| card["id"] != "fern_cloak" && card["id"] != "oak_stance"));
    // The second update has nothing left to write.
    for _ in 0..2 {
        let told = game.run(&["update"]).stderr;
        let of = |id: &str| told.lines().find(|line| line.contains(&format!("`{id}`, which was removed"))).unwrap();
        assert!(of("fern_cloak").contains("LongFightTest.aFreeCardStaysWeak"), "{told}");
        assert!(of("oak_stance").contains("LongFightTest.strengthAddsToTheNextAttack"), "{told}");
        // LookalikesTest also builds a card of its own with that id, and EveryCardTest has lost its cases.
        assert!(
            of("fern_cloak").starts_with("LookalikesTest.aCondition and Long") && !told.contains("EveryCardTest.every")
        );
    }
}

#[test]
fn a_card_whose_id_is_half_typed_is_not_taken_for_removed() {
    for id in ["", " fern_cloak", "moss_wall"] {
        let game = game().committed();
        game.edit(CARDS, "\"fern_cloak\"", &format!("\"{id}\""));
        game.run(&["update"]);
        assert_eq!(game.git(&["status", "--porcelain"]), format!(" M {CARDS}\n"), "{id}");
    }
}

#[test]
fn update_leaves_a_card_out_of_the_pool_that_the_author_has_taken_out() {
    let game = checkout().committed();
    game.edit(CARDS, "\n  ]", &format!(",\n{}\n  ]", upgraded_card("ivy")));
    let pool = game.read(POOL);
    game.run(&["update"]);
    assert!(game.read(POOL).contains("ivy"));
    game.write(POOL, &pool);
    game.run(&["update"]);
    assert_eq!(game.read(POOL), pool);
}

#[test]
fn a_rename_is_certain_of_what_is_used_on_the_real_cards_and_of_nothing_else() {
    let (game, name) = (game(), test_class("NamesTest"));
    let test = |id: &str| {
        format!(
            r#"class NamesTest {{
              @org.junit.jupiter.api.Test void names() {{
                CardLibrary library = new CardLibrary(CardConfigLoader.loadCards());
                Shop.open(library);
                CardConfig card = library.getCard("{id}").orElseThrow();
                assertEquals("{id}", card.id);
                assertEquals("images/cards/{id}.png", card.texturePath);
                assertEquals(7, Fixtures.drill().getCard("bog_breath").orElseThrow().cost);
              }}
            }}"#
        )
    };
    game.write(&name, test("bog_breath"));
    let game = game.committed();
    game.edit(CARDS, "\"bog_breath\"", "\"fen_breath\"");
    assert!(game.run(&["update"]).stderr.contains("NamesTest.java"));
    assert_eq!(game.read(&name), test("fen_breath"));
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

#[test]
fn a_sentence_keeps_its_effects_in_a_game_with_other_targets() {
    let game = checkout();
    game.write("core/src/main/com/csse3200/game/cards/TargetType.java", "enum TargetType { SELF, ONE_FOE }");
    let told = describe(&game, "Jab", "Deal 7 damage.");
    assert!(told.contains("The game has no target SINGLE_ENEMY, so the card has ONE_FOE"), "{told}");
    let card = game.cards().pop().unwrap();
    assert_eq!((&card["description"], &card["effects"][0]["value"]), (&json!("Deal 7 damage."), &json!(7)));
}
