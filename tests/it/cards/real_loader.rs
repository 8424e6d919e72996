//! Damaged card files, judged by us and by the test game's loader, which is libGDX's `Json`.

use std::process::Command;

use proptest::prelude::Rng;
use proptest::test_runner::TestRng;

use crate::support::Folder;
use crate::support::game::{GAME, gradle_game};
use crate::support::java::{jars, java};
use crate::support::property::seeded_runner;

const FILES: usize = 1500;
/// The errors of the game's tests, which its loader lets pass.
const OF_THE_TESTS: [&str; 1] = ["upgrade-"];
/// What a slip of the hand or a wrong guess puts in the place of a token.
const SLIPS: &[&str] = &[
    "",
    " ",
    "\n",
    ",",
    ",,",
    ":",
    "{",
    "}",
    "[",
    "]",
    "{}",
    "[]",
    "\"",
    "'",
    "\"\"",
    "\" \"",
    "null",
    "true",
    "0",
    "1",
    "-1",
    "2.5",
    "1e2",
    "007",
    "\"3\"",
    "99999999999",
    "ATTACK",
    "\"attack\"",
    "\"POISON\"",
    "\"SELF\"",
    "\"cost\"",
    "\"colour\"",
    "\"lore\"",
    "\"thorn_whip\"",
    "// note\n",
    "/* note */",
    "\"\\q\"",
    "\"\\u00e9\"",
    "\"é\"",
];

fn damage(text: &str, random: &mut TestRng) -> String {
    let mut tokens: Vec<&str> = text.split_inclusive(['{', '}', '[', ']', ':', ',']).flat_map(split_off_mark).collect();
    let mut below = |count: usize| random.next_u32() as usize % count;
    let (at, slip) = (below(tokens.len()), SLIPS[below(SLIPS.len())]);
    match below(8) {
        0 => tokens.insert(at, slip),
        1 => tokens[at] = tokens[below(tokens.len())],
        2 => tokens[at] = tokens[at].trim().trim_matches('"'),
        _ => tokens[at] = slip,
    }
    tokens.concat()
}

fn split_off_mark(token: &str) -> impl Iterator<Item = &str> {
    let (before, mark) = token.split_at(token.len() - 1);
    [before, mark].into_iter().filter(|part| !part.trim().is_empty())
}

#[test]
#[ignore = "needs a JDK and Gradle"]
fn we_give_a_loaders_error_exactly_when_libgdx_refuses_the_file() {
    let (game, files) = (gradle_game(), Folder::plain());
    let built = game.run_command(Command::new("gradle").args(["--quiet", ":core:classes"]), "");
    assert_eq!(built.status, 0, "{}", built.stderr);
    let cards = serde_json::to_string_pretty(&serde_json::json!({ "cards": game.cards()[1..4] })).unwrap();
    let mut random = seeded_runner(17).new_rng();
    let names: Vec<String> = (0..FILES).map(|index| format!("{index}.json")).collect();
    names.iter().for_each(|name| files.write(name, damage(&cards, &mut random)));

    let mut loader = java();
    loader.args(["-cp", &jars().libraries, &format!("{GAME}/Loader.java")]);
    loader.arg(game.path("core/build/classes/java/main")).arg(files.path("")).arg(FILES.to_string());
    let theirs = files.run_command(&mut loader, "");
    let verdicts: Vec<&str> = theirs.stdout.lines().collect();
    assert_eq!(verdicts.len(), FILES, "{}", theirs.stderr);
    assert!((100..FILES - 100).contains(&verdicts.iter().filter(|verdict| **verdict == "loads").count()));

    let arguments = ["check", "--format", "json"].into_iter().chain(names.iter().map(String::as_str));
    let ours: Vec<serde_json::Value> = serde_json::from_str(&files.run(&arguments.collect::<Vec<_>>()).stdout).unwrap();
    let (mut disagreements, mut swallowed) = (String::new(), 0);
    for (name, verdict) in names.iter().zip(verdicts) {
        let is_error = |found: &&serde_json::Value| found["file"] == **name && found["severity"] == "error";
        let errors = ours.iter().filter(is_error).map(|found| found["code"].as_str().unwrap());
        let errors: Vec<&str> =
            errors.filter(|code| !OF_THE_TESTS.iter().any(|start| code.starts_with(start))).collect();
        // The rule reference names these two exceptions: libGDX swallows some broken text, and an object for a text.
        let is_swallowed = errors == ["syntax"] || files.read(name).contains("\"description\":{");
        if verdict == "loads" && is_swallowed {
            swallowed += 1;
        } else if errors.is_empty() != (verdict == "loads") {
            disagreements += &format!("{name}: libGDX: {verdict}; we: {errors:?}\n{}\n", files.read(name));
        }
    }
    assert!(disagreements.is_empty(), "{disagreements}");
    assert!(swallowed < FILES / 200, "{swallowed}");
}
