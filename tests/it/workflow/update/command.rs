//! `cards-lsp update`, and the editor's command for the same.

use serde_json::json;

use crate::support::checkout::{CARDS, POOL};
use crate::support::editor::{Editor, Habit, Route};
use crate::support::game::{game, picture, test_class};
use crate::support::{Folder, clean};

/// Ten numbers on the nine cards: values up and down, a duration, a cost, and an upgrade's value.
pub const BALANCE_PASS: [(&str, &str); 10] = [
    (r#""DAMAGE", "value": 6"#, r#""DAMAGE", "value": 10"#),
    (r#""BLOCK", "value": 5"#, r#""BLOCK", "value": 8"#),
    (r#""POISON", "value": 4"#, r#""POISON", "value": 2"#),
    (r#""FEEBLE", "value": 1, "duration": 2"#, r#""FEEBLE", "value": 1, "duration": 3"#),
    (r#""DAMAGE", "value": 5"#, r#""DAMAGE", "value": 7"#),
    (r#""HEAL", "value": 4"#, r#""HEAL", "value": 8"#),
    ("\"cost\": 2,\n      \"type\": \"POWER\"", "\"cost\": 3,\n      \"type\": \"POWER\""),
    (r#""FORTIFY", "value": 3"#, r#""FORTIFY", "value": 4"#),
    (r#""DAMAGE", "value": 4"#, r#""DAMAGE", "value": 5"#),
    ("\"effects\": [{ \"type\": \"BLOCK\", \"value\": 2", "\"effects\": [{ \"type\": \"BLOCK\", \"value\": 3"),
];

fn rebalanced() -> Folder {
    let game = game().committed();
    BALANCE_PASS.iter().for_each(|(old, new)| game.edit(CARDS, old, new));
    game
}

#[test]
fn a_whole_pass_keeps_every_change_and_leaves_no_finding() {
    let game = rebalanced();
    let (typed, shown) = (game.read(CARDS), game.run(&["update", "--diff"]));
    assert_eq!((shown.status, game.read(CARDS)), (0, typed));
    assert!(
        shown.stdout.contains("+      \"description\": \"Deal 10 damage.\"")
            && shown.stdout.contains("WHIP_DAMAGE = 10")
    );

    let run = game.run(&["update"]);
    assert_eq!((run.status, run.stdout.as_str(), run.stderr.matches(": updated the ").count()), (0, "", 9));
    assert!(run.stderr.contains("`thorn_whip`: updated the text, upgrade and tests (upgrade's DAMAGE 9 → 15).\n"));
    game.assert_flagged(&[]);
    assert!(BALANCE_PASS.iter().all(|(_, new)| game.read(CARDS).contains(new)));
    assert!(game.run(&["update"]).stderr.starts_with("No changed card"));
}

#[test]
fn the_editors_command_does_the_same_in_one_edit() {
    let (game, by_terminal) = (rebalanced(), rebalanced());
    by_terminal.run(&["update"]);
    let (typed, mut editor) = (game.read(CARDS), Editor::open_with(&game, Habit::ShowsItsBuffers, Route::ApplyEdit));
    let command = json!({ "command": "cards-lsp.updateCards" });
    editor.run(command.clone());
    assert_eq!(editor.popups().matches(": updated the ").count(), 9);
    for name in [CARDS, &test_class("MarshCardsTest"), &test_class("ThicketCardsTest")] {
        assert_eq!(editor.text(name), by_terminal.read(name));
    }
    editor.run(command.clone());
    assert_eq!(editor.popups(), "No changed card needs an update\n");
    editor.undo();
    assert_eq!(editor.text(CARDS), typed);
    // What Undo brings back is the same change, and no wish for the old numbers.
    editor.run(command);
    assert_eq!(editor.text(CARDS), by_terminal.read(CARDS));
}

#[test]
fn a_second_pass_before_a_commit_follows_the_latest_change() {
    let game = rebalanced();
    game.run(&["update"]);
    game.edit(CARDS, r#""DAMAGE", "value": 10"#, r#""DAMAGE", "value": 11"#);
    game.edit(CARDS, "Heal 8", "Heal 9");
    assert!(
        game.run(&["update"]).stderr.contains("Left `sap_draught` alone: the text says 9 and HEAL's value is 8. Run")
    );
    assert_eq!(game.run(&["update", "--from-text"]).status, 0);
    game.assert_flagged(&[]);
    assert!(game.read(CARDS).contains("Deal 11 damage") && game.read(CARDS).contains(r#""HEAL", "value": 9"#));
}

#[test]
fn what_cannot_be_described_or_fixed_is_said_and_an_error_exits_with_1() {
    let game = game().committed();
    game.edit(CARDS, "Deal 6", "Deal 7");
    game.edit(CARDS, r#""DAMAGE", "value": 6"#, r#""DAMAGE", "value": 8"#);
    let typed = game.read(CARDS);
    for flags in [&["update"][..], &["update", "--diff"]] {
        let run = game.run(flags);
        assert!(
            run.stderr.contains("Left `thorn_whip` alone: the text says 7 and DAMAGE's value is 8"),
            "{}",
            run.stderr
        );
        assert_eq!((run.status, game.read(CARDS)), (1, typed.clone()));
    }
    assert_eq!(game.run(&["update", "--from-text", "--from-effects"]).status, 2);
    for (flag, number) in [("--from-text", 7), ("--from-effects", 8)] {
        game.git(&["restore", "."]);
        game.write(CARDS, &typed);
        assert_eq!(game.run(&["update", flag]).status, 0);
        assert_eq!(game.cards()[0]["description"], format!("Deal {number} damage."));
        assert_eq!(game.cards()[0]["effects"][0]["value"], number);
    }
    let run = Folder::with_cards(clean()).run(&["update"]);
    assert!(run.status == 2 && run.stderr.contains("not in a git repository"));
}

#[test]
fn since_takes_in_a_branchs_commits_and_a_rename_is_finished_with_its_numbers() {
    let game = game().committed();
    game.git(&["checkout", "--quiet", "-b", "balance"]);
    game.edit(CARDS, "\"thorn_whip\"", "\"briar\"");
    game.edit(CARDS, "\"nettle_sting\"", "\"sting\"");
    game.edit(CARDS, r#""POISON", "value": 4"#, r#""POISON", "value": 5"#);
    game.commit();
    assert_eq!(game.run(&["update"]).status, 1);
    assert_eq!(game.run(&["update", "--since", "main", "--diff"]).status, 0);
    let run = game.run(&["update", "--since", "main"]);
    assert!(run.status == 0 && run.stderr.contains("saves hold card ids"), "{}", run.stderr);
    game.assert_flagged(&[]);
    assert!(game.read(POOL).contains("\"briar\"") && game.path(&picture("sting")).exists());
}

#[test]
#[cfg(unix)]
fn a_diff_of_a_path_with_a_space_applies_with_patch_and_with_git() {
    for program in [&["patch", "-p0"], &["git", "apply", "-p0"][..]] {
        let (folder, name) = (Folder::new(), "my game/the cards.json");
        folder.write(name, clean().replace("\"cost\"", "cost"));
        let diff = folder.run(&["check", "--diff", name]).stdout;
        let run = folder.run_command(std::process::Command::new(program[0]).args(&program[1..]), &diff);
        assert_eq!((run.status, folder.read(name)), (0, clean()), "{}", run.stdout);
    }
}
