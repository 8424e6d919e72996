//! `setup`, judged by what git then does.

use crate::support::checkout::{CARDS, POOL, TEST, checkout};
use crate::support::{Folder, clean};

const HOOK: &str = ".git/hooks/pre-commit";
const ATTRIBUTES: &str = ".git/info/attributes";

fn driver_of(folder: &Folder, name: &str) -> String {
    folder.git(&["check-attr", "merge", "--", name]).trim().rsplit(' ').next().unwrap().into()
}

#[test]
fn it_names_just_the_cards_and_their_lists_and_can_be_run_again() {
    let folder = checkout().committed();
    folder.write(ATTRIBUTES, "*.png binary");
    assert_eq!(folder.run(&["setup"]).status, 0);
    let attributes = folder.read(ATTRIBUTES);
    assert_eq!([CARDS, POOL, TEST].map(|name| driver_of(&folder, name)), ["cards-lsp"; 3]);
    assert_eq!(["cards.json", "a.png"].map(|name| driver_of(&folder, name)), ["unspecified", "unset"]);
    assert_eq!((folder.run(&["setup"]).status, folder.read(ATTRIBUTES)), (0, attributes));
    assert_eq!(folder.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_folder_whose_name_looks_like_a_pattern_is_matched_exactly() {
    let folder = Folder::new();
    folder.write("[é] #1/cards.json", clean());
    let folder = folder.committed();
    assert_eq!(folder.run(&["setup"]).status, 0);
    assert_eq!(
        ["[é] #1/cards.json", "é #1/cards.json"].map(|name| driver_of(&folder, name)),
        ["cards-lsp", "unspecified"]
    );
}

#[test]
fn another_hook_or_driver_stays() {
    let folder = checkout().committed();
    folder.write(HOOK, "#!/bin/sh\n./gradlew spotlessCheck\n");
    folder.write(".gitattributes", "*.java merge=other\n");
    let run = folder.run(&["setup"]);
    assert!(
        run.status == 1 && run.stderr.contains("add this line") && run.stderr.contains("already other"),
        "{}",
        run.stderr
    );
    assert_eq!(folder.read(HOOK), "#!/bin/sh\n./gradlew spotlessCheck\n");
    assert_eq!([CARDS, TEST].map(|name| driver_of(&folder, name)), ["cards-lsp", "other"]);
}

#[test]
fn the_hook_goes_where_git_looks_unless_other_repositories_look_there_too() {
    let folder = Folder::new();
    folder.write("game/cards.json", clean());
    folder.git(&["init", "--quiet", "game"]);
    for (hooks, status) in [("../everyones", 1), ("hooks", 0)] {
        folder.git(&["-C", "game", "config", "core.hooksPath", hooks]);
        assert_eq!(folder.run(&["setup"]).status, status);
        assert_eq!(folder.path(&format!("game/{hooks}/pre-commit")).exists(), status == 0);
    }
}

#[test]
fn without_a_repository_nothing_is_written() {
    let folder = Folder::with_cards(clean());
    let run = folder.run(&["setup"]);
    assert!(run.status == 2 && run.stderr.contains("not in a git repository"), "{}", run.stderr);
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 1);
}

/// Under Wine, git is the host's, whose shell cannot start a Windows program.
#[cfg(unix)]
mod through_the_shell {
    use super::*;
    use crate::support::{card, file};

    const EARLIER_DRIVER: &str = r#""$(git config cards-lsp.program)" merge --driver %O %A %B; status=$?; [ $status -le 1 ] && exit $status; git merge-file -L ours -L base -L theirs %A %O %B"#;

    fn set_up(text: String) -> Folder {
        let folder = Folder::with_cards(text).committed();
        assert_eq!(folder.run(&["setup"]).status, 0);
        folder
    }

    fn commits(folder: &Folder) -> bool {
        folder.try_git(&["commit", "--all", "--allow-empty", "--message=Change"]).status == 0
    }

    #[test]
    fn the_hook_blocks_an_error_and_nothing_else() {
        let folder = set_up(clean());
        assert!(commits(&folder));
        folder.edit("cards.json", "\"cost\": 1", "\"cost\": -1");
        assert!(!commits(&folder));
        folder.remove("cards.json");
        assert!(commits(&folder));
    }

    #[test]
    fn the_hook_passes_without_the_program() {
        let folder = set_up(clean());
        folder.write("cards.json", "{");
        let run = folder.run_command(std::process::Command::new(folder.path(HOOK)).env("PATH", "nowhere"), "");
        assert!(run.status == 0 && run.stderr.contains("not installed"), "{}", run.stderr);
    }

    #[test]
    fn the_line_for_another_hook_works_and_is_recognised() {
        let folder = set_up(clean());
        folder.write(HOOK, "#!/bin/sh\n");
        let advice = folder.run(&["setup"]).stderr;
        let line = advice.lines().find_map(|line| line.split_once("near its top: ")).unwrap().1;
        folder.write(HOOK, format!("#!/bin/sh\n{line}\ntrue\n"));
        assert!(folder.run(&["setup"]).status == 0 && commits(&folder));
        folder.write("cards.json", "{");
        assert!(!commits(&folder));
    }

    #[test]
    fn a_hook_is_not_called_working_unless_git_runs_it_and_it_runs_us() {
        let folder = set_up(clean());
        for hook in ["prettier --check cards-lsp.json", "# cards-lsp check", "echo cards-lsp check"] {
            folder.write(HOOK, format!("#!/bin/sh\n{hook}\n"));
            let run = folder.run(&["setup"]);
            assert!(run.status == 1 && !run.stderr.contains("The pre-commit hook checks"), "{}", run.stderr);
        }
        let advice = folder.run(&["setup"]).stderr;
        let line = advice.lines().find_map(|line| line.split_once("near its top: ")).unwrap().1;
        folder.remove(HOOK);
        folder.write(HOOK, format!("#!/bin/sh\n{line}\n"));
        let run = folder.run(&["setup"]);
        assert!(run.status == 1 && run.stderr.contains("not executable"), "{}", run.stderr);
    }

    #[test]
    fn huskys_users_are_sent_to_their_own_hooks() {
        let folder = Folder::with_cards(clean()).committed();
        folder.write(".husky/_/pre-commit", "#!/usr/bin/env sh\n. \"$(dirname \"$0\")/h\"\n");
        folder.git(&["config", "core.hooksPath", ".husky/_"]);
        let advice = folder.run(&["setup"]).stderr;
        assert!(advice.contains(".husky/pre-commit") && !advice.contains(".husky/_"), "{advice}");
    }

    #[test]
    fn an_earlier_set_up_keeps_working_and_its_hook_is_treated_like_any_other() {
        let cards = |ids: &[&str]| file(&ids.iter().map(|id| card(id)).collect::<Vec<_>>());
        let folder = set_up(cards(&["a"]));
        let (hook, driver) = (folder.read(HOOK), folder.git(&["config", "merge.cards-lsp.driver"]));
        folder.remove(".git/hooks/pre-merge-commit");
        folder.write(HOOK, hook.replace(" --staged --quiet", ""));
        folder.git(&["config", "merge.cards-lsp.driver", EARLIER_DRIVER]);
        folder.diverge(
            |ours| ours.write("cards.json", cards(&["a", "b"])),
            |theirs| theirs.write("cards.json", cards(&["a", "c"])),
        );
        folder.git(&["merge", "theirs"]);
        folder.edit("cards.json", "\"cost\": 1", "\"cost\": -1");
        assert!(!commits(&folder));

        let run = folder.run(&["setup"]);
        assert!(run.status == 1 && run.stderr.contains("add this line near its top"), "{}", run.stderr);
        assert!(!folder.read(HOOK).contains("--staged"));
        folder.remove(HOOK);
        assert_eq!(folder.run(&["setup"]).status, 0);
        assert_eq!([folder.read(HOOK), folder.read(".git/hooks/pre-merge-commit")], [hook.clone(), hook]);
        assert_eq!(folder.git(&["config", "merge.cards-lsp.driver"]), driver);
    }

    #[test]
    fn gits_advice_on_a_folder_of_another_owner_is_passed_on_whole() {
        let folder = Folder::with_cards(clean()).committed();
        let mut setup = std::process::Command::new(crate::support::BINARY);
        let run = folder.run_command(setup.arg("setup").env("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1"), "");
        assert!(run.status == 2 && run.stderr.contains("git config --global --add safe.directory"), "{}", run.stderr);
    }

    #[test]
    fn the_driver_merges_by_id_and_falls_back_on_markers() {
        let cards = |ids: &[&str]| file(&ids.iter().map(|id| card(id)).collect::<Vec<_>>());
        let folder = set_up(cards(&["a"]));
        folder.diverge(
            |ours| ours.write("cards.json", cards(&["a", "b"])),
            |theirs| theirs.write("cards.json", cards(&["a", "c"])),
        );
        folder.git(&["merge", "--no-commit", "theirs"]);
        assert_eq!(folder.read("cards.json"), cards(&["a", "b", "c"]));

        folder.git(&["merge", "--abort"]);
        folder.git(&["config", "cards-lsp.program", "./gone"]);
        assert_eq!(folder.try_git(&["merge", "theirs"]).status, 1);
        assert!(["<<<<<<< ours", "\"b\"", "\"c\""].iter().all(|part| folder.read("cards.json").contains(part)));
        assert_eq!((folder.run(&["merge"]).status, folder.read("cards.json")), (0, cards(&["a", "b", "c"])));
    }
}
