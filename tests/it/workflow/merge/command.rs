//! `merge`, its driver and its quick fix, in real repositories.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::checkout::{CARDS, CONFIG, POOL, TEST, checkout, pending};
use crate::support::client::{Client, Connection, after_action, usual_capabilities};
use crate::support::game::{game, junit_failures, picture, test_class, updated_java};
use crate::support::java::assert_formatted;
use crate::support::{BINARY, Folder, card, png, upgraded_card};

const FILES: [&str; 3] = [CARDS, POOL, TEST];

fn add_card(folder: &Folder, id: &str) {
    folder.edit(CARDS, "\n  ]", &format!(",\n    // {id} is new.\n{}\n  ]", card(id)));
    folder.edit(POOL, "\n  ]", &format!(",\n    \"{id}\"\n  ]"));
    folder.edit(TEST, ");", &format!(", \"{id}\");"));
    folder.write(&picture(id), png::header(1024, 768));
}

fn with_branches(ours: impl FnOnce(&Folder), theirs: impl FnOnce(&Folder)) -> Folder {
    let folder = checkout().committed();
    folder.diverge(ours, theirs);
    folder
}

fn stopped(folder: Folder) -> Folder {
    assert_eq!(folder.try_git(&["merge", "theirs"]).status, 1);
    folder
}

fn two_new_cards() -> Folder {
    with_branches(|folder| add_card(folder, "fern"), |folder| add_card(folder, "sedge"))
}

fn texts(folder: &Folder) -> [String; 3] {
    FILES.map(|name| folder.read(name))
}

/// As if one author had added both.
fn both_cards() -> [String; 3] {
    let folder = checkout();
    add_card(&folder, "fern");
    add_card(&folder, "sedge");
    texts(&folder)
}

#[track_caller]
fn assert_refused(folder: &Folder, cause: &str) {
    let (before, run) = (texts(folder), folder.run(&["merge"]));
    assert!(run.status == 2 && run.stderr.contains(cause), "{}", run.stderr);
    assert_eq!(texts(folder), before);
}

#[test]
fn two_new_cards_merge_in_all_three_files_with_any_style_of_markers() {
    for style in ["merge", "diff3", "zdiff3"] {
        let folder = two_new_cards();
        folder.git(&["config", "merge.conflictStyle", style]);
        let folder = stopped(folder);
        for _ in 0..2 {
            let run = folder.run(&["merge"]);
            assert_eq!((run.status, run.stderr.matches("Merged ").count()), (0, 3), "{}", run.stderr);
            assert_eq!(texts(&folder), both_cards());
        }
        assert_eq!(folder.git(&["diff", "--name-only", "--diff-filter=U"]).lines().count(), 3);
        folder.assert_flagged(&[]);
    }
}

#[test]
fn it_works_where_git_keeps_no_record_of_what_it_wrote() {
    let folder = stopped(two_new_cards());
    folder.git(&["update-ref", "-d", "AUTO_MERGE"]);
    folder.write(CONFIG, "<<<<<<< HEAD");
    assert_eq!(folder.run(&["merge"]).status, 0);
    assert_eq!(texts(&folder), both_cards());
}

#[test]
fn a_conflict_is_marked_with_the_branches_names_and_the_rest_is_merged() {
    let change = |id: &'static str, cost: &'static str| {
        move |folder: &Folder| {
            add_card(folder, id);
            folder.edit(CARDS, "\"cost\": 1", cost);
        }
    };
    let folder = stopped(with_branches(change("fern", "\"cost\": 2"), change("sedge", "\"cost\": 3")));
    let run = folder.run(&["merge"]);
    assert!(run.status == 1 && run.stderr.contains("except for 1 conflict"), "{}", run.stderr);
    let marked = "<<<<<<< HEAD\n      \"cost\": 2,\n=======\n      \"cost\": 3,\n>>>>>>> theirs";
    assert_eq!(folder.read(CARDS), both_cards()[0].replacen("      \"cost\": 1,", marked, 1));
}

#[test]
fn work_done_by_hand_is_never_overwritten() {
    for (name, old, new) in [
        (CARDS, "Gain 5", "Gain 6"),
        (CARDS, "\"sedge\"", "\"rush\""),
        (POOL, "=======\n", ""),
        (TEST, "class", "final class"),
    ] {
        let folder = stopped(two_new_cards());
        folder.edit(name, old, new);
        assert_refused(&folder, "has been edited since git stopped");
    }
    let folder = stopped(two_new_cards());
    folder.git(&["checkout", "--theirs", POOL]);
    assert_refused(&folder, "cardAcquisitionPool.json");
    folder.git(&["add", POOL]);
    assert_eq!(folder.run(&["merge"]).status, 0);
    assert!(folder.read(CARDS) == both_cards()[0] && !folder.read(POOL).contains("fern"));
}

#[test]
fn a_side_that_does_not_parse_changes_nothing() {
    for (name, old, cause) in [
        (CARDS, "\"SELF\"", "their version has a syntax error on line 10"),
        (TEST, "\"sedge\"", "their version does not compile"),
    ] {
        let broken = |folder: &Folder| {
            add_card(folder, "sedge");
            folder.edit(name, old, &old[..old.len() - 1]);
        };
        assert_refused(&stopped(with_branches(|folder| add_card(folder, "fern"), broken)), cause);
    }
}

#[test]
fn without_a_repository_git_or_a_conflict_it_says_so() {
    assert_refused(&checkout(), "is not in a git repository");
    let folder = checkout().committed();
    let run = folder.run(&["merge"]);
    assert!(run.status == 0 && run.stderr.starts_with("Nothing to merge"));
    let run = folder.run_command(Command::new(BINARY).arg("merge").env("PATH", ""), "");
    assert!(run.status == 2 && run.stderr.contains("cannot run git: it is not installed"), "{}", run.stderr);
    assert!(run.stderr.contains("install it from") && run.stderr.contains("CARDS_LSP_GIT"));
    let run = folder.run_command(Command::new(BINARY).arg("merge").env("CARDS_LSP_GIT", folder.path("no-git")), "");
    assert!(run.status == 2 && run.stderr.contains("cannot run git"), "{}", run.stderr);
}

#[test]
fn a_list_that_one_side_deleted_is_left_to_the_author() {
    let folder = stopped(with_branches(|folder| add_card(folder, "fern"), |folder| folder.remove(TEST)));
    let run = folder.run(&["merge"]);
    assert!(run.status == 1 && run.stderr.contains("one side has deleted it"), "{}", run.stderr);
    assert_eq!(folder.read(TEST), pending(&["moss_wall", "fern"]));
}

/// Git runs a driver through its shell.
#[cfg(unix)]
#[test]
fn as_a_driver_it_lets_git_finish_the_merge() {
    let folder = two_new_cards();
    folder.git(&["config", "merge.cards.driver", &format!("'{BINARY}' merge --driver %O %A %B")]);
    folder.write(".git/info/attributes", "*.json merge=cards\n*.java merge=cards\n");
    folder.git(&["merge", "theirs"]);
    assert_eq!(texts(&folder), both_cards());
}

/// Set up, with a branch `theirs` on which the first card's cost conflicts.
#[cfg(unix)]
fn conflicting_costs() -> Folder {
    let cost = |cost: &'static str| move |folder: &Folder| folder.edit(CARDS, "\"cost\": 1", cost);
    let folder = with_branches(cost("\"cost\": 2"), cost("\"cost\": 3"));
    assert_eq!(folder.run(&["setup"]).status, 0);
    folder
}

#[cfg(unix)]
#[test]
fn the_markers_are_those_that_git_would_write() {
    for (command, style) in [("merge", "merge"), ("merge", "diff3"), ("rebase", "merge"), ("rebase", "zdiff3")] {
        let folder = conflicting_costs();
        folder.git(&["config", "merge.conflictStyle", style]);
        let attributes = folder.read(".git/info/attributes");
        let [by_git, by_driver] = ["", &attributes].map(|attributes| {
            folder.try_git(&[command, "--abort"]);
            folder.write(".git/info/attributes", format!("{attributes}*.json conflict-marker-size=12\n"));
            assert_eq!(folder.try_git(&[command, "theirs"]).status, 1);
            folder.read(CARDS)
        });
        assert!(by_git.contains("<<<<<<<<<<<< HEAD"));
        assert_eq!(by_driver, by_git, "{command} {style}");
        assert_eq!((folder.run(&["merge"]).status, folder.read(CARDS)), (1, by_git), "{command} {style}");
    }
}

#[cfg(unix)]
#[test]
fn a_criss_cross_history_is_merged_by_card() {
    let folder = conflicting_costs();
    // Each branch merges the other's first commit, and they settle the conflict alike.
    let first = folder.git(&["rev-parse", "main"]);
    for (branch, other, id) in [("main", "theirs", "fern"), ("theirs", first.trim(), "sedge")] {
        folder.git(&["checkout", "--quiet", branch]);
        assert_eq!(folder.try_git(&["merge", other]).status, 1);
        folder.write(CARDS, crate::support::checkout::cards());
        folder.commit();
        add_card(&folder, id);
        folder.commit();
    }
    folder.git(&["checkout", "--quiet", "main"]);
    assert_eq!(folder.git(&["merge-base", "--all", "main", "theirs"]).lines().count(), 2);
    folder.git(&["merge", "theirs"]);
    assert_eq!(texts(&folder), both_cards());
}

#[test]
fn the_driver_writes_to_our_file_and_tells_the_outcome() {
    let drive = |base: &str, ours: &str, theirs: &str| {
        let folder = Folder::new();
        [("o", base), ("a", ours), ("b", theirs)].iter().for_each(|(name, text)| folder.write(name, text));
        (folder.run(&["merge", "--driver", "o", "a", "b"]).status, folder.read("a"))
    };
    assert_eq!(drive("[\n1]", "[\n1,\n2]", "\u{FEFF}[\r\n1,\r\n3]"), (0, "\u{FEFF}[\r\n1,\r\n2,\r\n3]".into()));
    assert_eq!(drive("", "{\"a\": [1]}", "{\"a\": [2]}"), (0, "{\"a\": [1, 2]}".into()));
    assert_eq!(drive("{\"a\": 1}", "{\"a\": 2}", "{\"a\": 3}").0, 1);
    assert_eq!(drive("[1]", "[2]", "[3"), (2, "[2]".into()));
    assert_eq!(
        drive("class A {}\n", "class B {}\n", "class C {}\n").1,
        "<<<<<<< ours\nclass B {}\n=======\nclass C {}\n>>>>>>> theirs\n"
    );
}

#[test]
fn the_driver_counts_the_cards_by_a_tests_own_set_of_ids() {
    let (game, roster) = (game(), test_class("RosterTest"));
    let with = |ids: &str, count: &str| {
        game.read(&roster).replacen("\"fern_cloak\");", &format!("\"fern_cloak\"{ids});"), 1).replace("(9,", count)
    };
    game.write("ours", with(",\n          \"rush\"", "(10,"));
    game.write("theirs", with(",\n          \"sedge\"", "(10,"));
    assert_eq!(game.run(&["merge", "--driver", &roster, "ours", "theirs"]).status, 0);
    assert_eq!(game.read("ours"), with(",\n          \"rush\",\n          \"sedge\"", "(11,"));
}

fn merge_action(folder: &Folder, name: &str, options: Value) -> Value {
    let connection = Connection::spawn(&mut Command::new(BINARY));
    let mut client = Client::initialize(
        connection,
        json!({ "capabilities": usual_capabilities(), "initializationOptions": options }),
    );
    for name in [CARDS, POOL] {
        client.open(&folder.uri(name), &folder.read(name));
    }
    client.action(&folder.uri(name), "<<<<<<<", "Merge by card")
}

#[test]
fn the_quick_fix_does_the_same_from_any_of_the_files() {
    let folder = stopped(two_new_cards());
    for name in [CARDS, POOL] {
        let action = merge_action(&folder, name, Value::Null);
        assert_eq!(FILES.map(|name| after_action(&action, &folder.uri(name), &folder.read(name))), both_cards());
    }
    let reason = |options| merge_action(&folder, CARDS, options)["disabled"]["reason"].to_string();
    assert!(reason(json!({ "git": false })).contains("not trusted"));
    folder.edit(CARDS, "Gain 5", "Gain 6");
    assert!(reason(Value::Null).contains("has been edited"));
}

#[test]
fn after_accepting_both_changes_the_merge_can_start_again_once_confirmed() {
    let folder = stopped(two_new_cards());
    let is_marker = |line: &&str| ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker));
    let both: String = folder.read(CARDS).split_inclusive('\n').filter(|line| !is_marker(line)).collect();
    let mut capabilities = usual_capabilities();
    capabilities["workspace"]["applyEdit"] = true.into();
    let (mut client, uri) = (Client::with(capabilities), folder.uri(CARDS));
    client.open(&uri, &folder.read(CARDS));
    let lenses =
        |client: &mut Client| client.request("textDocument/codeLens", json!({ "textDocument": { "uri": uri } }));
    assert_eq!(lenses(&mut client)[0]["command"]["title"], "Merge by card");
    assert!(json!(client.pull(&uri)).to_string().contains("Merge by card"));

    client.replace(&uri, &folder.read(CARDS), &both);
    let lens = lenses(&mut client)[0]["command"].take();
    assert_eq!(lens["title"], "Start the merge again, by card");
    for choice in [1, 0] {
        let id = client.send("workspace/executeCommand", lens.clone());
        let question = client.wait_for(|message| message["method"] == "window/showMessageRequest");
        client.respond(&question, question["params"]["actions"][choice].clone());
        let next = client.wait_for(|message| {
            message["method"] == "workspace/applyEdit" || (message["id"] == id && message["method"].is_null())
        });
        match choice {
            0 => assert_eq!(after_action(&next["params"], &uri, &both), both_cards()[0]),
            _ => assert_eq!(next["method"], Value::Null),
        }
    }
}

#[test]
#[ignore = "needs a JDK and Gradle"]
fn a_merge_of_two_new_cards_passes_junit_and_the_formatter() {
    let add = |id: &'static str| {
        move |game: &Folder| {
            game.edit(CARDS, "\n  ]", &format!(",\n{}\n  ]", upgraded_card(id)));
            game.edit(POOL, "\"fern_cloak\"", &format!("\"fern_cloak\",\n    \"{id}\""));
            game.write(&picture(id), png::header(1024, 768));
            let roster = test_class("RosterTest");
            game.edit(&roster, "\"fern_cloak\");", &format!("\"fern_cloak\",\n          \"{id}\");"));
            game.edit(&roster, "(9,", "(10,");
        }
    };
    let game = game().committed();
    game.diverge(add("sedge_screen"), add("bulrush_bank"));
    let game = stopped(game);
    assert_eq!(game.run(&["merge"]).status, 0);
    assert_eq!(junit_failures([&game].into_iter()), [None]);
    assert_formatted(&updated_java([&game].into_iter()));
}

const FIGHT_TEST: &str = "core/src/test/com/csse3200/game/combat/LongFightTest.java";

#[test]
fn two_numbers_on_one_line_of_a_test_merge_and_the_same_one_comes_with_advice() {
    // Under Wine, git's shell cannot start our program.
    for has_driver in [false, cfg!(unix)] {
        let merge = |theirs: (&str, &str)| {
            let game = game().committed();
            if has_driver {
                game.run(&["setup"]);
            }
            game.diverge(
                |game| game.edit(FIGHT_TEST, "reed_shield, 41", "reed_shield, 43"),
                |game| game.edit(FIGHT_TEST, theirs.0, theirs.1),
            );
            let by_git = game.try_git(&["merge", "theirs"]);
            (if has_driver { by_git } else { game.run(&["merge"]) }, game.read(FIGHT_TEST))
        };
        let (run, text) = merge(("moss_wall, 42", "moss_wall, 44"));
        assert_eq!((run.status, text), (0, game().read(FIGHT_TEST).replace(", 41", ", 43").replace(", 42", ", 44")));

        let (run, text) = merge(("reed_shield, 41", "reed_shield, 45"));
        assert!(run.status == 1 && run.stderr.contains("Take either side"), "{}", run.stderr);
        assert!(["<<<<<<<", "reed_shield, 43", "reed_shield, 45"].iter().all(|part| text.contains(part)), "{text}");
    }
}
