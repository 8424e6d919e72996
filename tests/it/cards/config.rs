//! `cards-lsp.json`.

use serde_json::{Value, json};

use crate::support::checkout::{CARDS, CONFIG, cards, checkout, pending};
use crate::support::client::{Client, after_action, list, slice};
use crate::support::{Folder, card, clean, codes, file, png};

const NAME: &str = "cards-lsp.json";

fn dearer() -> String {
    clean().replace("        \"cost\": 1", "        \"cost\": 2")
}

fn waiver(card: &str, rule: &str) -> String {
    json!({ "waivers": [{ "card": card, "rule": rule, "reason": "A trial", "approvedBy": "the balance lead" }] })
        .to_string()
}

#[test]
fn the_nearest_config_sets_severities() {
    let folder = Folder::new();
    folder.write("a/b/cards.json", file(&[card("ReedShield")]));
    folder.write(NAME, "not read");
    folder.write(
        "a/cards-lsp.json",
        "\u{FEFF}// Ours.\r\n{ \"rules\": { \"missing-upgrade\": \"error\", \"id-style\": \"off\", } }",
    );
    folder.assert_flagged(&["cards.json: missing-upgrade"]);
    assert_eq!(folder.run(&["check"]).status, 1);
}

#[test]
fn a_waived_finding_is_a_hint_that_quotes_the_reason() {
    let folder = Folder::with_cards(dearer());
    folder.write(NAME, waiver("reed_shield", "upgrade-costs-more"));
    let findings = folder.findings();
    let message = "Upgrade costs 2, more than the base card's 1. Waived: \"A trial\", approved by the balance lead. The game's test still enforces this rule.";
    assert_eq!(
        (findings.len(), &findings[0]["severity"], &findings[0]["message"]),
        (1, &"hint".into(), &message.into())
    );
    assert_eq!(folder.run(&["check", "--deny-warnings"]).status, 0);
}

#[test]
fn waivers_that_do_nothing() {
    let folder = Folder::with_cards(clean().replace("\"cost\": 1", "\"cost\": -1"));
    folder.write(NAME, waiver("reed_shield", "negative-cost"));
    let refused = "cards-lsp.json: unused-waiver: This waiver does nothing: the game's loader refuses";
    folder.assert_flagged(&["cards.json: negative-cost", "cards.json: negative-cost", refused]);

    folder.write("cards.json", clean());
    folder.write(NAME, waiver("reed_shield", "upgrade-costs-more"));
    folder.assert_flagged(&["cards-lsp.json: unused-waiver: This waiver does nothing: `reed_shield` has no"]);
    let mut client = Client::start();
    for name in ["cards.json", NAME] {
        client.open(&folder.uri(name), &folder.read(name));
    }
    let removal = client.action(&folder.uri(NAME), "reed_shield", "Remove the waiver");
    assert_eq!(after_action(&removal, &folder.uri(NAME), &folder.read(NAME)), r#"{"waivers":[]}"#);

    folder.write("draft/cards.json", dearer());
    folder.assert_flagged(&[]);
}

#[test]
fn a_quick_fix_adds_a_waiver_to_any_config_or_none() {
    let existing = waiver("reed_shield", "missing-upgrade");
    for config in
        [None, Some(""), Some("// Ours."), Some("{}"), Some("{\n  \"rules\": {} // Ours.\n}\n"), Some(&existing)]
    {
        let folder = Folder::with_cards(dearer());
        config.inspect(|config| folder.write(NAME, config));
        let mut client = Client::start();
        client.open(&folder.uri("cards.json"), &dearer());
        let action = client.action(&folder.uri("cards.json"), "\"cost\": 2", "Waive `upgrade-costs-more`");
        assert_eq!(action["edit"]["documentChanges"][0]["kind"] == "create", config.is_none());
        let written = after_action(&action, &folder.uri(NAME), config.unwrap_or_default());
        assert_eq!(written.contains("Ours."), config.is_some_and(|config| config.contains("Ours.")));
        folder.write(NAME, &written);
        assert_eq!(folder.findings()[0]["severity"], "hint", "{written}");
    }
}

#[test]
fn a_bad_config_stops_check_with_its_position() {
    let folder = Folder::with_cards(clean());
    for (config, expected) in [
        ("{\n  \"rules\": {\n}", "cards-lsp.json:"),
        ("{\n  \"rulez\": {} }", ":2:3: unknown field `rulez`"),
        ("{\n  \"rules\": { \"id-stile\": \"off\" } }", ":2:14: There is no rule `id-stile`; did you mean `id-style`?"),
        ("{\n  \"rules\": { \"id-style\": \"loud\" } }", ":2:14: unknown variant `loud`"),
        ("{\n  \"rules\": { \"id-style\": \"off\", \"id-style\": \"info\" } }", ":2:33: This key is given twice"),
        ("{ \"waivers\": [\n{ \"card\": \"a\", \"rule\": \"id-style\" }] }", ":2:1: missing field `reason`"),
        ("{\n  \"scaffoldFactor\": 0.5 }", ":2:3: The factor must be 1 or more"),
        ("{ \"future\": 1,\n  \"version\": 2 }", ":2:14: This cards-lsp reads format version 1 only"),
        ("\n[]", ":2:1: "),
        (&"[".repeat(100_000), ":1:65: The nesting is too deep"),
    ] {
        folder.write(NAME, config);
        let run = folder.run(&["check"]);
        assert!(run.status == 2 && run.stderr.contains(expected), "{expected}: {}", run.stderr);
    }
}

#[test]
fn the_server_goes_on_with_the_last_good_config() {
    let game = checkout();
    let good = r#"{ "rules": { "missing-upgrade": "off" } }"#;
    game.write(CONFIG, good);
    let mut client = Client::start();
    client.open(&game.uri(CARDS), &cards());
    assert_eq!(client.pushed(&game.uri(CARDS)), [Value::Null; 0]);

    let bad = good.replace("off", "of");
    game.write(CONFIG, &bad);
    client.save(&game.uri(CONFIG));
    assert_eq!(slice(&bad, &client.pushed(&game.uri(CONFIG))[0]["range"]), "\"missing-upgrade\"");
    assert!(
        client
            .wait_for(|message| message["method"] == "window/showMessage")
            .to_string()
            .contains("cards-lsp.json:1:14")
    );
    assert_eq!(client.pushed(&game.uri(CARDS)), [Value::Null; 0]);

    game.write(CONFIG, "{}");
    client.save(&game.uri(CONFIG));
    assert_eq!(client.pushed(&game.uri(CONFIG)), [Value::Null; 0]);
    assert_eq!(codes(&client.pushed(&game.uri(CARDS))), ["missing-upgrade"]);
}

#[test]
fn an_unrelated_game_works_by_config_alone() {
    let stat_card = card("whetstone")
        .replace("Gain 5 Block.", "+4 Attack Speed and +10 HP for 2 turns.")
        .replace("COMMON", "EVO")
        .replace("SKILL", "STAT")
        .replace("SELF", "HERO")
        .replace(
            r#"{ "type": "BLOCK", "value": 5, "duration": 0 }"#,
            r#"{ "type": "ASP", "value": 4 }, { "type": "HP", "value": 10, "duration": 2 }"#,
        );
    let folder = Folder::with_cards(file(&[stat_card]));
    folder.write(NAME, include_str!("../../../examples/other-game.cards-lsp.json"));
    folder.assert_flagged(&[]);

    let (mut client, uri) = (Client::start(), folder.uri("cards.json"));
    client.open(&uri, &folder.read("cards.json"));
    let mut labels = |needle: &str| {
        list(client.ask("completion", &uri, needle)).iter().map(|item| item["label"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(labels("\"EV"), ["BASIC", "COMMON", "UNCOMMON", "RARE", "EPIC", "LEGENDARY", "MYTHIC", "EVO"]);
    assert_eq!(labels("\"AS"), ["ASP", "HP", "DMG"]);

    assert_eq!(folder.run(&["scaffold"]).status, 0);
    assert!(folder.read("cards.json").contains("+8 Attack Speed and +10 HP for 3 turns."));
    assert_eq!(codes(&folder.findings()), [""; 0]);
    folder.edit("cards.json", "+4", "+5");
    folder.edit("cards.json", "HERO", "FOE");
    assert_eq!(
        codes(&folder.findings()),
        ["description-mismatch", "effect-target", "effect-target", "effect-target", "effect-target"]
    );
}

#[test]
fn paths_and_artwork_size_for_another_layout() {
    let folder = Folder::with_cards(file(&[card("a")]));
    folder.write(NAME, r#"{ "paths": { "assets": "art", "java": "code", "upgradeTest": "code\\T.java" }, "artworkSize": { "width": 8, "height": 8 } }"#);
    folder.write("art/images/cards/a.png", png::header(8, 8));
    folder.write("code/T.java", pending(&["a"]));
    folder.write("code/CardType.java", "enum CardType { SPELL }");
    folder.assert_flagged(&["cards.json: unknown-value: Unknown card type `SKILL`; use SPELL"]);
}

#[test]
fn the_extensions_schema_is_up_to_date() {
    let is_current = Folder::new().run(&["schema"]).stdout
        == std::fs::read_to_string(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/editors/vscode/schemas/cards-lsp.schema.json"
        ))
        .unwrap();
    assert!(is_current, "run `cargo run -- schema > editors/vscode/schemas/cards-lsp.schema.json`");
}
