//! `check` and `scaffold` on lone files.

use serde_json::json;

use crate::support::{Folder, card, clean, codes, file, upgraded_card};

fn dearer() -> String {
    clean().replace("        \"cost\": 1", "        \"cost\": 2")
}

#[test]
fn human_output() {
    let run = Folder::with_cards(dearer()).run(&["check"]);
    assert_eq!(run.status, 1);
    let expected = r#"error[upgrade-costs-more]: Upgrade costs 2, more than the base card's 1
  --> cards.json:16:17
   |
16 |         "cost": 2,
   |                 ^
   |
 7 |       "cost": 1,
   |               - The base card's cost
   |
   = help: Change the cost to 1

Checked 1 file: 1 error.
"#;
    assert_eq!(run.stdout, expected);
}

#[test]
fn json_counts_characters_from_one() {
    let folder = Folder::with_cards(clean().replacen("\"cost\": 1", "/* é😀 */ \"cost\": \"1\"", 1));
    let expected = json!({
        "file": "cards.json", "code": "coerced-value", "severity": "warning", "message": "The game reads `\"1\"` as `1`",
        "card": "reed_shield", "line": 7, "column": 24, "endLine": 7, "endColumn": 27, "fixable": true,
    });
    assert_eq!(folder.findings(), [expected]);
    assert_eq!(folder.run(&["check"]).status, 0);
    assert_eq!(folder.run(&["check", "--deny-warnings"]).status, 1);
}

#[test]
fn annotations_and_excerpts_escape_the_authors_text() {
    let folder = Folder::new();
    folder.write("a,b.json", clean().replacen("\"SELF\"", "\"5%\\n::x\u{1b}[0m\"", 1));
    let run = folder.run(&["check", "--format", "github", "a,b.json"]);
    let expected = "::error file=a%2Cb.json,line=10,endLine=10,col=17,endColumn=30,title=unknown-value::Unknown target `5%25\\n::x\\u001B[0m`";
    assert!(run.stdout.starts_with(expected) && run.stdout.lines().count() == 1, "{}", run.stdout);
    assert!(folder.run(&["check", "a,b.json"]).stdout.contains("::x\\u001B[0m\","));
}

#[test]
fn folders_are_searched_honouring_gitignore_and_skipping_an_ides_copies() {
    let folder = Folder::new();
    folder.write(".gitignore", "build/\n");
    for name in ["a/cards.json", "build/cards.json", "desktop/out/production/resources/cards.json", "b/other.json"] {
        folder.write(name, dearer());
    }
    assert_eq!(folder.findings().iter().map(|finding| &finding["file"]).collect::<Vec<_>>(), ["a/cards.json"]);
    let none = folder.run(&["check", "b"]);
    assert_eq!((none.status, none.stderr.as_str()), (2, "error: no cards.json found below b\n"));
}

#[test]
fn an_unreadable_file_does_not_hide_the_others() {
    let run = Folder::with_cards(dearer()).run(&["check", "gone.json", "cards.json"]);
    assert_eq!(run.status, 2);
    assert!(run.stderr.starts_with("error: cannot read gone.json: ") && run.stdout.contains("upgrade-costs-more"));
}

#[test]
fn standard_input() {
    let run = Folder::new().run_with_input(&["check", "--format", "json", "-"], &dearer());
    assert_eq!(codes(&serde_json::from_str::<Vec<_>>(&run.stdout).unwrap()), ["upgrade-costs-more"]);
    assert_eq!(Folder::new().run_with_input(&["scaffold", "-"], &file(&[card("reed_shield")])).stdout, clean());
}

#[test]
fn scaffold_changes_only_what_it_is_asked_to() {
    let crlf_with_mark = |cards: &[String]| format!("\u{FEFF}{}", file(cards).replace('\n', "\r\n"));
    let folder = Folder::with_cards(crlf_with_mark(&[card("a"), card("b")]));
    assert!(folder.run(&["scaffold", "--diff"]).stdout.contains("+        \"name\": \"A+\","));
    assert_eq!(folder.run(&["scaffold", "--card", "b"]).status, 0);
    assert_eq!(folder.read("cards.json"), crlf_with_mark(&[card("a"), upgraded_card("b")]));
    assert_eq!(folder.run(&["scaffold", "cards.json"]).stderr, "Added 1 upgrade to cards.json\n");
    assert_eq!(folder.read("cards.json"), crlf_with_mark(&[upgraded_card("a"), upgraded_card("b")]));
}

#[test]
fn scaffold_says_why_it_does_nothing() {
    let text = file(&[card("reed_shield")]);
    let cases = [
        (text.clone(), "red_shield", 2, "has no card `red_shield`; did you mean `reed_shield`?"),
        (text.replace("\"cost\":", "\"cost\""), "reed_shield", 2, "has syntax errors"),
        (text.replace("BLOCK", "BLOK"), "reed_shield", 1, "The card has errors"),
        (text.replace("\"duration\": 0", "\"duration\": 2"), "reed_shield", 1, "The card has errors"),
        (clean(), "reed_shield", 0, "already has an upgrade"),
    ];
    for (text, id, status, reason) in cases {
        let folder = Folder::with_cards(&text);
        let run = folder.run(&["scaffold", "--card", id]);
        assert!(run.status == status && run.stderr.contains(reason), "{} {}", run.status, run.stderr);
        assert_eq!(folder.read("cards.json"), text);
    }
}

#[test]
fn the_example_file_has_the_mistakes_that_its_comments_name() {
    let text = include_str!("../../../examples/cards.json");
    let named: Vec<&str> = text.lines().filter_map(|line| Some(line.split_once("// ")?.1.split_once(':')?.0)).collect();
    assert_eq!(codes(&Folder::with_cards(text).findings()), named);
}

#[test]
fn scaffold_names_a_card_whose_text_it_is_unsure_of() {
    let run = Folder::with_cards(file(&[card("a"), card("b").replace("Gain 5 Block", "Hunker down for 5")]))
        .run(&["scaffold"]);
    assert!(
        run.status == 0 && run.stderr.starts_with("Check the text of `b`") && !run.stderr.contains("`a`"),
        "{}",
        run.stderr
    );
}

#[test]
fn a_value_of_the_wrong_type_is_told_what_it_must_be() {
    let findings = Folder::with_cards(r#"{"cards": [{"upgrade": 3, "effects": 4}]}"#).findings();
    let has = |message: &str| findings.iter().any(|finding| finding["message"] == message);
    assert!(has("`upgrade` must be an object in `{ }`, not `3`"), "{findings:?}");
    assert!(has("`effects` must be an array of effects in `[ ]`, not `4`"), "{findings:?}");
}
