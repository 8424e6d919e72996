//! `list`. The catalogue's page is tested in a browser, beside the VS Code extension.

use serde_json::{Value, json};

use crate::support::checkout::CARDS;
use crate::support::client::Client;
use crate::support::game::{game, picture};
use crate::support::{Folder, card, clean, file, upgraded_card};

fn list(folder: &Folder, arguments: &[&str]) -> String {
    let run = folder.run(&[&["list"], arguments].concat());
    assert_eq!((run.status, run.stderr.as_str()), (0, ""));
    run.stdout
}

fn named(names: &[&str]) -> Folder {
    let cards = names
        .iter()
        .enumerate()
        .map(|(index, name)| card(&format!("c{index}")).replace(&format!("\"C{index}\""), &json!(name).to_string()));
    Folder::with_cards(file(&cards.collect::<Vec<_>>()))
}

#[test]
fn a_row_has_the_card_and_then_its_upgrade() {
    let markdown =
        list(&Folder::with_cards(file(&[upgraded_card("a"), card("b").replace("\"B\"", "\"*| Shield\"")])), &[]);
    let lines: Vec<&str> = markdown.lines().collect();
    assert!(lines[0].starts_with("| ID | Name | Cost | Type | Rarity | Target | Effects | Upgrade Name |"));
    assert_eq!(
        lines[2],
        "| a | A | 1 | SKILL | COMMON | SELF | BLOCK 5 | A+ | 1 | BLOCK 8 | Gain 5 Block. | Gain 8 Block. |  |  |  |"
    );
    assert!(lines[3].starts_with(r"| b | \*\| Shield | 1 |"));
    let cards: Value = serde_json::from_str(&list(&Folder::with_cards(clean()), &["--format=json"])).unwrap();
    assert_eq!(
        cards[0]["upgrade"]["effects"],
        json!([{ "type": "BLOCK", "value": 8, "duration": 0, "summary": "BLOCK 8", "total": 8, "isDamage": false }])
    );
}

#[test]
fn filters_narrow_each_other_and_a_wrong_name_is_refused() {
    let folder = game();
    let ids = |filters: &[&str]| -> Vec<Value> {
        let cards: Vec<Value> = serde_json::from_str(&list(&folder, &[&["--format=json"], filters].concat())).unwrap();
        cards.iter().map(|card| card["id"].clone()).collect()
    };
    let check = |filters: &[&str], passes: fn(&Value) -> bool| {
        let expected: Vec<Value> =
            folder.cards().iter().filter(|card| passes(card)).map(|card| card["id"].clone()).collect();
        assert!(!expected.is_empty() && expected.len() < folder.cards().len(), "{filters:?} tells nothing");
        assert_eq!(ids(filters), expected);
    };
    check(&["--type", "attack", "--cost", "1"], |card| card["type"] == "ATTACK" && card["cost"] == 1);
    check(&["--rarity", "RARE,uncommon"], |card| card["rarity"] != "COMMON");
    check(&["--target", "all-enemies", "--target", "self"], |card| card["target"] != "SINGLE_ENEMY");
    check(&["--effect", "poison"], |card| card["effects"].to_string().contains("POISON"));
    let run = folder.run(&["list", "--type", "atack"]);
    assert!(
        run.status == 2 && run.stderr.contains("`atack` is none of the card types: ATTACK, SKILL"),
        "{}",
        run.stderr
    );
}

#[test]
fn in_a_spreadsheet_text_stays_text() {
    let names = ["=1+1", " @SUM(A1)", "-2", "1/2", "TRUE", "Say \"a, b\"\nor é", "\tx"];
    let csv = list(&named(&names), &["--format=csv"]);
    let mut reader = csv::Reader::from_reader(csv.strip_prefix('\u{FEFF}').unwrap().as_bytes());
    let read: Vec<String> = reader.records().map(|record| record.unwrap()[1].into()).collect();
    assert_eq!(read, ["'=1+1", "' @SUM(A1)", "'-2", "'1/2", "'TRUE", names[5], r"\tx"]);
    assert!(list(&named(&["Reed"]), &["--format=csv"]).starts_with("\"ID\",Name,Cost,"));
}

#[test]
fn the_page_holds_its_pictures_and_no_markup_of_an_author() {
    let page = list(&named(&["</script><!--<img src=x>{data}"]), &["--format=html"]);
    assert_eq!(
        [page.matches("</script>").count(), page.matches("<!--").count(), page.matches("<img").count()],
        [2, 0, 0]
    );

    let folder = game();
    let file = std::fs::File::create(folder.path(&picture(folder.cards()[0]["id"].as_str().unwrap()))).unwrap();
    png::Encoder::new(file, 1024, 768).write_header().unwrap().write_image_data(&vec![0; 1024 * 768]).unwrap();
    assert_eq!(list(&folder, &["--format=html"]).matches("data:image/jpeg;base64,").count(), 1);
}

#[test]
fn an_editors_catalogue_follows_the_buffer() {
    let (folder, mut client) = (game().committed(), Client::start());
    let uri = folder.uri(CARDS);
    client.open(&uri, &folder.read(CARDS));
    client.replace(&uri, "\"COMMON\"", "\"COMON\"");
    let catalogue = client.request("cards-lsp/catalogue", json!({ "uri": uri }));
    let (first, second) = (&catalogue["cards"][0], &catalogue["cards"][1]);
    assert_eq!(
        [&first["change"], &first["findings"][0]["severity"], &second["change"]],
        [&json!("changed"), &json!("error"), &Value::Null]
    );
    assert_eq!(catalogue["positions"][1], client.range_of(&uri, &second["id"].to_string())["start"]);
    assert_eq!(
        catalogue["pictures"][first["texturePath"].as_str().unwrap()],
        folder.uri(&picture(first["id"].as_str().unwrap()))
    );
}

#[test]
fn a_value_that_cannot_be_read_is_blank_with_a_warning() {
    let sound = clean();
    assert_eq!(Folder::with_cards(&sound).run(&["list"]).stderr, "");
    let run = Folder::with_cards(sound.replace("COMMON", "common")).run(&["list"]);
    assert!(run.status == 0 && run.stdout.contains("| SKILL |  | SELF |"), "{}", run.stdout);
    assert!(run.stderr.contains("some values may be blank"), "{}", run.stderr);
}
