//! Cards are compared like with like, in the hover, the report and the list.

use serde_json::{Value, json};

use crate::support::Folder;
use crate::support::client::Client;

/// `effects` is like `DAMAGE 6, POISON 2 3`.
fn card(name: &str, target: &str, rarity: &str, cost: i32, effects: &str) -> Value {
    let effect = |text: &str| {
        let words: Vec<&str> = text.split(' ').collect();
        let number = |index: usize| words.get(index).map_or(0, |word| word.parse().unwrap());
        json!({ "type": words[0], "value": number(1), "duration": number(2) })
    };
    json!({
        "id": name.to_lowercase(), "name": name, "description": "Hm.", "cost": cost, "type": "ATTACK", "rarity": rarity,
        "target": target, "effects": effects.split(", ").map(effect).collect::<Vec<Value>>(), "texturePath": name,
    })
}

fn deck() -> Folder {
    let cards = [
        card("Jab", "SINGLE_ENEMY", "COMMON", 1, "DAMAGE 5"),
        card("Twin", "SINGLE_ENEMY", "COMMON", 1, "DAMAGE 3, DAMAGE 3"),
        card("Fang", "SINGLE_ENEMY", "RARE", 2, "DAMAGE 9, POISON 2 3"),
        card("Drip", "SINGLE_ENEMY", "RARE", 2, "POISON 2 2"),
        card("Dose", "SINGLE_ENEMY", "RARE", 2, "POISON 12 1"),
        card("Dart", "SINGLE_ENEMY", "RARE", 2, "PIERCE 1"),
        card("Club", "SINGLE_ENEMY", "COMMON", 2, "DAMAGE 9"),
        card("Sweep", "ALL_ENEMIES", "COMMON", 1, "DAMAGE 8"),
        card("Echo", "ALL_ENEMIES", "RARE", 1, "DAMAGE 8"),
        card("Gust", "ALL_ENEMIES", "COMMON", 3, "DAMAGE 9"),
        card("Hail", "ALL_ENEMIES", "COMMON", 3, "PIERCE 10"),
        card("Hex", "ALL_ENEMIES", "COMMON", 2, "VULNERABLE 3 2"),
        card("Jinx", "ALL_ENEMIES", "COMMON", 1, "VULNERABLE 1 2"),
        card("Sip", "SELF", "COMMON", 1, "HEAL 4"),
        card("Soak", "SELF", "COMMON", 1, "HEAL 4 2"),
    ];
    Folder::with_cards(serde_json::to_string_pretty(&json!({ "cards": cards })).unwrap())
}

#[test]
fn a_card_is_beaten_only_in_every_number_by_one_of_its_target_that_is_no_dearer_and_no_rarer() {
    let cards: Vec<Value> = serde_json::from_str(&deck().run(&["list", "--format", "json"]).stdout).unwrap();
    let beaten = cards.iter().filter_map(|card| Some((card["id"].as_str()?, card["beatenBy"]["id"].as_str()?)));
    assert_eq!(Vec::from_iter(beaten), [("jab", "twin"), ("drip", "fang"), ("gust", "hail"), ("hex", "jinx")]);
    assert_eq!([&cards[1]["damage"], &cards[2]["damage"], &cards[11]["damage"]], [&json!(6), &json!(15), &Value::Null]);
}

#[test]
fn a_filter_does_not_hide_the_rival() {
    let folder = deck();
    let report = folder.run(&["report", "--card", "jab"]).stdout;
    assert!(report.contains("- Jab (jab): Cost 1; DAMAGE 5 (SINGLE_ENEMY, COMMON)\n"), "{report}");
    assert!(report.ends_with("no rarer:\n\n- Jab (jab), by Twin (twin)\n"), "{report}");
    let list = folder.run(&["list", "--format", "csv", "--effect", "poison"]).stdout;
    assert!(list.contains(",Damage,Upgrade Damage,Beaten By\r\n") && list.contains(",4,,fang\r\n"), "{list}");
}

#[test]
fn a_hover_counts_all_the_damage_and_keeps_to_one_target() {
    let (folder, mut client) = (deck(), Client::start());
    let uri = folder.uri("cards.json");
    client.open(&uri, &folder.read("cards.json"));
    let expected = "\
The nearest cards with the target SINGLE_ENEMY:

| Card | Effects | Cost | Damage | Per energy |
|:---|:---|:---|:---|:---|
| **Fang** | **DAMAGE 9, POISON 2 for 3 turns** | **2** | **15** | **7.5** |
| Dose | POISON 12 for 1 turn | 2 | 12 | 6 |
| Club | DAMAGE 9 | 2 | 9 | 4.5 |
| Twin | DAMAGE 3, DAMAGE 3 | 1 | 6 | 6 |
";
    assert_eq!(client.ask("hover", &uri, "\"value\": 9")["contents"]["value"], expected);
    client.replace(&uri, "\"type\": \"POISON\"", "\"type\": \"FEEBLE\"");
    let on_fang = client.ask("hover", &uri, "\"value\": 9")["contents"]["value"].to_string();
    assert!(on_fang.contains("**DAMAGE 9, FEEBLE 2 (ignored) for 3 turns** | **2** | **9** |"), "{on_fang}");
    let on_jab = client.ask("hover", &uri, "\"value\": 5")["contents"]["value"].to_string();
    assert!(on_jab.contains("**Beaten in every number** by Twin.") && !on_jab.contains("Sweep"), "{on_jab}");
}

#[test]
fn a_change_is_shown_with_its_damage_for_each_energy_and_the_cards_that_it_passes() {
    let folder = deck().committed();
    let mut file: Value = serde_json::from_str(&folder.read("cards.json")).unwrap();
    file["cards"][0]["effects"][0]["value"] = 9.into();
    file["cards"][7]["cost"] = 3.into();
    file["cards"][13]["description"] = "Ah.".into();
    folder.write("cards.json", file.to_string());
    let table = "| Card | Damage per energy | Upgrade's damage per energy | Now beats | Now beaten by |\n\
        |:---|:---|:---|:---|:---|\n\
        | Jab (jab) | 5 → 9 |  | Twin, Drip and Club |  |\n\
        | Sweep (sweep) | 8 → 2.7 |  |  | Gust and Hail |\n\n";
    let markdown = folder.run(&["changes", "--format", "markdown"]).stdout + "\n";
    assert!(markdown.contains(table), "{markdown}");
    let text = folder.run(&["changes"]).stdout;
    assert!(text.contains("  Damage per energy: 8 → 2.7\n  Now beaten by: Gust and Hail\n"), "{text}");
}
