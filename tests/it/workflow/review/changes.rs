//! `changes` and `check --since`, in real repositories.

use serde_json::{Value, json};

use crate::support::checkout::CARDS;
use crate::support::client::{Client, frame};
use crate::support::game::{game, main_class, test_class};
use crate::support::{Folder, card, clean, codes, file, upgraded_card};

fn changes(folder: &Folder, more: &[&str]) -> Value {
    let run = folder.run(&[&["changes", "--format", "json"], more].concat());
    assert_eq!((run.status, run.stderr.as_str()), (0, ""));
    serde_json::from_str(&run.stdout).unwrap()
}

#[track_caller]
fn assert_refused(folder: &Folder, arguments: &[&str], cause: &str) {
    for command in ["changes", "check"] {
        let run = folder.run(&[&[command], arguments].concat());
        assert!(run.status == 2 && run.stdout.is_empty() && run.stderr.contains(cause), "{command}: {}", run.stderr);
    }
}

#[test]
fn only_values_count_and_each_is_named() {
    let folder = Folder::with_cards(file(&[upgraded_card("a"), card("b"), card("c")])).committed();
    let cards: Value = serde_json::from_str(&file(&[card("c"), upgraded_card("a"), card("b")])).unwrap();
    folder.write("cards.json", format!("// Sorted.\r\n{cards}").replace("\"id\"", "\"lore\":null,\"id\""));
    assert_eq!(changes(&folder, &[]), json!([]));
    assert!(folder.run(&["changes"]).stdout.starts_with("No card has changed since HEAD ("));

    folder.write(
        "cards.json",
        file(&[card("d"), upgraded_card("a").replace("8,", "9,").replace("SELF", "ALL_ENEMIES"), card("c")]),
    );
    let found = changes(&folder, &[]);
    let fields = json!([
        { "field": "target", "old": "SELF", "new": "ALL_ENEMIES" },
        { "field": "upgrade.effects[0].value", "old": 8, "new": 9 },
    ]);
    assert_eq!(found[1], json!({ "card": "a", "change": "changed", "fields": fields, "tests": [] }));
    assert_eq!(
        (&found[0]["change"], &found[0]["fields"][0]),
        (&json!("added"), &json!({ "field": "id", "old": null, "new": "d" }))
    );
    assert_eq!([&found[2]["card"], &found[2]["change"], &found[3]], [&json!("b"), &json!("removed"), &Value::Null]);
}

#[test]
fn a_reviewer_sees_old_and_new_of_base_and_upgrade_as_text() {
    let folder = Folder::with_cards(clean()).committed();
    folder.write(
        "cards.json",
        clean().replace("8,", "9,").replace("Gain 5 Block.", r"<b>|\u001b[0m").replacen("1,", "\"1\",", 1),
    );
    let markdown = folder.run(&["changes", "--format", "markdown"]).stdout;
    let table = "### Reed Shield (reed_shield): changed\n\nSKILL, COMMON, SELF\n\n| Field | Base | Upgrade |\n|:---|:---|:---|\n\
        | cost | **1 → \"1\"** | 1 |\n| effects\\[0\\] | BLOCK 5 | **BLOCK 8 → BLOCK 9** |\n\
        | description | **Gain 5 Block. → \\<b\\>\\|\\\\u001B\\[0m** | Gain 8 Block. |\n";
    let overview = "| Card | Base | Upgrade |\n|:---|:---|:---|\n\
        | Reed Shield (reed_shield) | cost 1 → \"1\"; description | BLOCK 8 → BLOCK 9 |\n\n<details>";
    assert!(markdown.contains(overview) && markdown.ends_with(&format!("{table}\n</details>\n")), "{markdown}");
    let plain = folder.run(&["changes"]).stdout;
    assert!(plain.contains("  upgrade.effects[0]  BLOCK 8 → BLOCK 9\n") && !plain.contains('\u{1b}'), "{plain}");

    let (mut client, uri) = (Client::start(), folder.uri("cards.json"));
    client.open(&uri, &folder.read("cards.json"));
    assert_eq!(client.request("cards-lsp/changes", json!({ "uri": uri })), markdown);
}

#[test]
fn a_branch_is_compared_with_where_it_began() {
    let folder = Folder::with_cards(file(&[card("a"), card("b")])).committed();
    folder.diverge(
        |folder| folder.write("cards.json", file(&[card("a")])),
        |folder| folder.write("cards.json", file(&[card("b")])),
    );
    assert_eq!(changes(&folder, &[]), json!([]));
    let found = changes(&folder, &["--since", "theirs"]);
    assert_eq!([&found[0]["card"], &found[1]], [&json!("b"), &Value::Null]);
    folder.write("new [1]/cards.json", clean());
    assert_eq!(changes(&folder, &["new [1]"])[0]["change"], "added");
}

#[test]
fn a_moved_file_is_followed() {
    let folder = Folder::with_cards(file(&[card("a"), card("b")])).committed();
    folder.remove("cards.json");
    folder.write("configs/cards.json", file(&[card("a"), card("b").replace("1,", "2,")]));
    for commit in [false, true] {
        let since = if commit { "HEAD~1" } else { "HEAD" };
        if commit {
            folder.commit();
        }
        let found = changes(&folder, &["--since", since]);
        assert_eq!([&found[0]["card"], &found[0]["change"], &found[1]], [&json!("b"), &json!("changed"), &Value::Null]);
    }
}

#[test]
fn an_editor_is_told_to_compare_a_branch_with_the_default_one() {
    let folder = Folder::with_cards(clean()).committed();
    let (mut client, uri) = (Client::start(), folder.uri("cards.json"));
    client.open(&uri, &clean());
    assert_eq!(client.request("cards-lsp/branches", json!({ "uri": uri }))["since"], "HEAD");
    folder.git(&["checkout", "--quiet", "-b", "topic"]);
    let answer = client.request("cards-lsp/branches", json!({ "uri": uri }));
    assert!(answer["since"] == "main" && answer["branches"].as_array().unwrap().contains(&json!("main")), "{answer}");
}

#[test]
fn the_catalogues_page_needs_no_parameters() {
    let mut client = Client::start();
    client.write(&frame(r#"{ "jsonrpc": "2.0", "id": "page", "method": "cards-lsp/cataloguePage" }"#));
    let answer = client.wait_for(|message| message["id"] == "page");
    assert!(answer["result"].as_str().is_some_and(|page| page.starts_with("<!doctype html>")), "{answer}");
}

#[test]
fn the_tests_are_those_that_use_the_real_card() {
    let folder = game();
    let test = |name: &str, body: &str| {
        folder.write(&test_class(name), format!("class {name} {{\n  @Test\n  void plays() {{\n    {body}\n  }}\n}}\n"))
    };
    folder.change_cards(|cards| cards[0]["id"] = "lone_reed".into());
    folder.write(&main_class("Ids"), "class Ids {\n  static final String REED = \"lone_reed\";\n}\n");
    test("CombatTest", "new Fight(CardConfigLoader.loadCards()).play(\"lone_reed\");");
    test("ConstantTest", "new Fight(CardConfigLoader.loadCards()).play(Ids.REED);");
    test("FixtureTest", "new Fight(CardConfigLoader.loadCards(\"drill.json\")).play(\"lone_reed\");");
    let rows = "@ParameterizedTest\n  @CsvSource({\"lone_reed, 2\"})\n  void plays(String id, int n)";
    test("RowsTest", "new Fight(CardConfigLoader.loadCards()).play(id);");
    folder.edit(&test_class("RowsTest"), "@Test\n  void plays()", rows);
    test("UnrelatedTest", "play(\"lone_reed\");");
    let folder = folder.committed();
    folder.change_cards(|cards| cards[0]["cost"] = 3.into());
    assert_eq!(changes(&folder, &[])[0]["tests"], json!(["CombatTest", "ConstantTest", "RowsTest"]));
    let commands = "\n  cards-lsp test\nOr with Gradle alone:\n  \
        ./gradlew :core:test --rerun --tests CombatTest --tests ConstantTest --tests RowsTest\n";
    assert!(folder.run(&["changes"]).stdout.ends_with(commands));
    folder.change_cards(|cards| drop(cards.remove(0)));
    assert!(changes(&folder, &[CARDS])[0]["tests"].as_array().unwrap().contains(&"RosterTest".into()));
}

#[test]
fn check_since_keeps_every_error_and_the_warnings_of_changed_cards() {
    let stale = |id: &str| upgraded_card(id).replace("Gain 5", "Gain 4");
    let mut cards: Vec<String> = (0..1100).map(|index| stale(&format!("old_{index}"))).collect();
    cards.push(upgraded_card("broken").replace("SKILL", "SKIL"));
    let folder = Folder::with_cards(file(&cards)).committed();
    cards.push(stale("fresh"));
    folder.write("cards.json", file(&cards));
    let run = folder.run(&["check", "--since", "HEAD", "--format", "json"]);
    let findings: Vec<Value> = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!((run.status, codes(&findings)), (1, vec!["unknown-value", "description-mismatch"]));
    assert_eq!(findings[1]["card"], "fresh");
}

#[test]
fn what_git_cannot_answer_is_refused_with_its_cause() {
    let folder = Folder::with_cards(clean());
    assert_refused(&folder, &["--since=HEAD"], "is not in a git repository");
    folder.git(&["init", "--quiet"]);
    assert_refused(&folder, &["--since=HEAD"], "has no commit yet");
    folder.write("cards.json", "{ \"cards\": [");
    folder.commit();
    assert!(folder.run(&["changes"]).stderr.contains("cards.json has syntax errors"));
    folder.write("cards.json", clean());
    assert_refused(&folder, &["--since=HEAD"], "the cards have syntax errors at HEAD");
    for revision in ["nowhere", "--output=made", "--all", "^HEAD", "HEAD..HEAD", "HEAD:cards.json", ""] {
        assert_refused(&folder, &[&format!("--since={revision}")], "git knows no revision");
    }
    assert!(!folder.path("made").exists());

    folder.commit();
    // All that makes a clone shallow is this list of the commits at its edge.
    folder.write(".git/shallow", folder.git(&["rev-parse", "HEAD"]));
    assert_refused(&folder, &["--since=HEAD~1"], "this clone is shallow");
}
