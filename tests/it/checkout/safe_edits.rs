//! Java that our edits must leave alone, or ask about.

use serde_json::Value;

use crate::support::Folder;
use crate::support::checkout::{CARDS, checkout};
use crate::support::client::{Client, apply, list, usual_capabilities};
use crate::support::editor::{Editor, Habit};
use crate::support::game::picture;
use crate::support::{card, file};

const TEST: &str = "core/src/test/WallTest.java";

fn with_test(members: &str) -> Folder {
    let game = checkout();
    let set_up = "CardLibrary library = new CardLibrary(CardConfigLoader.loadCards());
        CardConfig card(String id) { return library.getCard(id).orElseThrow(); }";
    game.write(TEST, format!("class WallTest {{\n{set_up}\n{members}\n}}\n"));
    game
}

/// Raises the wall's Block from 5 to 6, takes every action that is offered there, and asserts what each does to the test.
#[track_caller]
fn check_update(members: &str, change: Option<(&str, &str)>) {
    let game = with_test(members);
    let mut editor = Editor::open(&game, Habit::ShowsItsBuffers);
    editor.type_over(&card("moss_wall"), &card("moss_wall").replace(": 5,", ": 6 ,"));
    let (old, actions) = (game.read(TEST), editor.client.actions(&editor.cards, "6 ,", Value::Null));
    assert!(editor.messages().contains("WallTest expects"), "{members}");
    let edits = actions.iter().flat_map(|action| action["edit"]["documentChanges"].as_array().into_iter().flatten());
    let in_test = edits.filter(|edit| edit["textDocument"]["uri"] == game.uri(TEST));
    let mut results: Vec<String> = in_test.map(|edit| apply(&old, &list(edit["edits"].clone()))).collect();
    results.dedup();
    assert_eq!(results, Vec::from_iter(change.map(|(from, to)| old.replacen(from, to, 1))));
    assert_eq!(actions[0]["title"].as_str().unwrap().ends_with("WallTest still needs a change"), change.is_none());
}

#[test]
fn a_literal_that_serves_anything_else_is_not_written_over() {
    let value = r#"card("moss_wall").effects[0].value"#;
    let test = |body: &str| format!("@Test void t() {{ {} }}", body.replace("VALUE", value));
    check_update(
        &test("for (int n = 5; n < limit(); n++) {} int m = 5; assertEquals(m, VALUE);"),
        Some(("m = 5", "m = 6")),
    );
    check_update(&test("for (int n = 5; n <= 5; n++) assertEquals(n, VALUE);"), Some(("(n,", "(6,")));
    check_update(
        &test(
            "int n = 5; for (String id : List.of(\"moss_wall\", other())) assertEquals(n++, card(id).effects[0].value);",
        ),
        None,
    );

    let helper = "void blocks(String id) { assertEquals(5, card(id).effects[0].value); } @Test void t() { blocks(\"moss_wall\"); }";
    check_update(helper, Some(("(5,", "(6,")));
    for other in [
        "@ParameterizedTest @ValueSource(strings = {\"reed_shield\"}) void p(String id) { blocks(id); }",
        "@Test @Tag(\"slow\") void p() { blocks(\"reed_shield\"); }",
        "@TestFactory Stream<DynamicTest> p() { return ids().map(id -> dynamicTest(id, () -> blocks(id))); }",
    ] {
        check_update(&format!("{helper} {other}"), None);
    }

    let constant = format!("static final int BLOCK = 5; {}", test("assertEquals(BLOCK, VALUE);"));
    check_update(&constant, Some(("= 5", "= 6")));
    for other in [
        "@Test void u() { assertEquals(BLOCK + 3, card(\"reed_shield\").upgrade.effects[0].value); }",
        "@Test void u() { new Hero().gain(BLOCK); }",
        "@Test @Disabled void u() { assertTrue(BLOCK > 1); }",
        "static final double HALF = BLOCK / 2.0;",
        "static Stream<Arguments> rows() { return Stream.of(Arguments.of(BLOCK)); }",
    ] {
        check_update(&format!("{constant} {other}"), Some(("(BLOCK,", "(6,")));
    }
}

#[test]
fn a_local_that_is_named_like_a_method_or_a_field_is_no_use_of_it() {
    let body = r#"CardConfig wall = card("moss_wall"); assertEquals(5, wall.effects[0].value);"#;
    check_update(&format!("@Test void wall() {{ {body} }}"), Some(("(5,", "(6,")));
    check_update(
        &format!("@Test void t() {{ {body} }} @Test @Disabled void u() {{ int t = 1; use(t); }}"),
        Some(("(5,", "(6,")),
    );
}

#[test]
fn a_set_of_ids_that_is_worked_out_is_not_added_to() {
    for ids in [
        "ROWS.stream().map(row -> row.id()).collect(Collectors.toSet())",
        "Set.of(ROWS.get(0).id(), ROWS.get(1).id())",
        "setOf(\"reed_shield\", \"moss_wall\")",
    ] {
        let game = with_test(&format!(
            "record Row(String id) {{}} static final List<Row> ROWS = List.of(new Row(\"reed_shield\"), new Row(\"moss_wall\"));
             Set<String> setOf(String... ids) {{ return Arrays.stream(ids).collect(Collectors.toSet()); }}
             @Test void t() {{ assertEquals({ids}, library.getAllCards().stream().map(c -> c.id).collect(Collectors.toSet())); }}"
        ));
        game.edit(CARDS, "[\n", &format!("[\n{},\n", card("ivy")));
        let mut editor = Editor::open(&game, Habit::ShowsItsBuffers);
        assert!(
            !Value::from(editor.client.actions(&editor.cards, "\"ivy\"", Value::Null))
                .to_string()
                .contains("WallTest.java\",\"version")
        );
        assert_eq!(editor.take_first("\"ivy\""), "Add the card to the game; WallTest still needs a change");
    }
}

/// The test after a rename of the wall to `ivy`, where `?ivy` marks each change that the author is asked about.
fn renamed(members: &str) -> String {
    let game = with_test(members);
    let edit = Editor::open(&game, Habit::ShowsItsBuffers).rename("moss_wall", "ivy")["result"].take();
    let in_test =
        list(edit["documentChanges"].clone()).into_iter().find(|edit| edit["textDocument"]["uri"] == game.uri(TEST));
    let mut edits = in_test.map(|edit| list(edit["edits"].clone())).unwrap_or_default();
    for edit in edits.iter_mut().filter(|edit| edit["annotationId"].is_string()) {
        edit["newText"] = edit["newText"].as_str().unwrap().replace("ivy", "?ivy").into();
    }
    apply(&game.read(TEST), &edits)
}

#[test]
fn a_rename_changes_what_is_certain_and_asks_about_the_rest() {
    for expected in [
        r#"@Test void t() { var own = new CardConfig(); own.id = "other"; new Battle().play("?ivy"); }"#,
        r#"@Test void t() { assertEquals(1, card("ivy").cost); var own = new CardConfig(); }"#,
        r#"@Test void t() { var own = new CardConfig(); own.id = "moss_wall"; use(own, "moss_wall"); }"#,
        r#"@ParameterizedTest @CsvSource({"?ivy, 5", "1,'?ivy'", "moss_walls, 2"}) void t(String id, int n) { card(id); }"#,
        "@ParameterizedTest @CsvSource(delimiter = '|', textBlock = \"\"\"\n  ?ivy | 5\n  \"\"\") void t(String id, int n) { card(id); }",
        r#"CardLibrary drill = new CardLibrary(CardConfigLoader.loadCards("drill.json"));
           @Test void t() { card("ivy"); drill.getCard("moss_wall"); drill.getAllCards().contains("?ivy"); }"#,
        r#"String discardSound = "?ivy"; @Test void t() { card("ivy"); play(discardSound); }"#,
        r#"@Test @Tag("slow") void t() { switch (library.getCard("ivy").get().id) { case "ivy" -> sound("?ivy"); } }"#,
    ] {
        let after = renamed(&expected.replace("?ivy", "moss_wall").replace("ivy", "moss_wall"));
        assert!(after.contains(expected), "{after}");
    }
}

#[test]
fn a_picture_that_other_json_names_keeps_its_name() {
    let game = checkout();
    game.write("core/assets/ui/gallery.json", r#"["images\/cards\/moss_wall.png"]"#);
    let mut editor = Editor::open(&game, Habit::ShowsItsBuffers);
    let answer = editor.rename("moss_wall", "ivy");
    editor.finish_rename(&answer);
    editor.save_all();
    assert!(editor.popups().contains("The picture keeps its name: gallery.json names it too."));
    assert!(game.path(&picture("moss_wall")).exists());
    game.assert_flagged(&[]);
}

#[test]
fn an_upgrade_that_is_completed_as_the_last_key_has_no_trailing_comma() {
    let (mut client, uri) = (Client::with(usual_capabilities()), "untitled:cards");
    let text = file(&[card("moss_wall").replace(".png\"", ".png\",\n      ")]);
    client.open(uri, &text);
    let items = list(client.ask("completion", uri, ".png\",\n      "));
    let upgrade = items.iter().find(|item| item["label"] == "upgrade").unwrap();
    assert_eq!(apply(&text, &[upgrade["textEdit"].clone()]), file(&[crate::support::upgraded_card("moss_wall")]));
}
