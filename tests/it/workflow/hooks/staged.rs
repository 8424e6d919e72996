//! `check --staged` and the hooks, judged by what git commits. Under Wine, git's shell cannot start our program.
#![cfg(unix)]

use proptest::prelude::*;
use proptest::strategy::ValueTree;

use crate::support::checkout::{CARDS, CONFIG, EFFECTS, POOL, TEST, cards, checkout, effects, pending};
use crate::support::game::picture;
use crate::support::property::seeded_runner;
use crate::support::{Folder, Run, card, clean, file, png, upgraded_card};

fn set_up(folder: Folder) -> Folder {
    let folder = folder.committed();
    assert_eq!(folder.run(&["setup"]).status, 0);
    folder
}

fn commit(folder: &Folder, more: &[&str]) -> Run {
    folder.try_git(&[&["commit", "--quiet", "--allow-empty", "--message=Change"], more].concat())
}

/// Each file that adding the card `fern` touches, with the forms that it may have. The first form is the finished one.
fn forms() -> Vec<(String, Vec<Option<Vec<u8>>>)> {
    let text = |text: String| Some(text.into_bytes());
    let with_fern = file(&[upgraded_card("reed_shield"), card("moss_wall"), card("fern")]);
    let pool = |more: &str| text(format!("{{ \"eligibleCardIds\": [\"reed_shield\", \"moss_wall\"{more}] }}"));
    let config = |level: &str| text(format!("{{ \"version\": 1, \"rules\": {{ \"missing-upgrade\": \"{level}\" }} }}"));
    vec![
        (
            CARDS.into(),
            vec![text(with_fern.clone()), text(cards()), text(with_fern.replace("\"cost\": 1", "\"cost\": -1"))],
        ),
        (POOL.into(), vec![pool(", \"fern\""), pool(""), None]),
        (TEST.into(), vec![text(pending(&["moss_wall", "fern"])), text(pending(&["moss_wall"]))]),
        (EFFECTS.into(), vec![text(effects("")), text(effects("").replace("BLOCK", "GUARD"))]),
        (CONFIG.into(), vec![None, config("error"), config("off")]),
        (picture("fern"), vec![Some(png::header(1024, 768)), None]),
    ]
}

#[test]
fn the_hook_refuses_exactly_when_check_fails_in_a_fresh_clone_of_the_commit() {
    let (forms, mut random, mut refused) = (forms(), seeded_runner(29), 0);
    let mut below = |limit: usize| (0..limit).new_tree(&mut random).unwrap().current();
    const ROUNDS: usize = 60;
    for round in 0..ROUNDS {
        let folder = set_up(checkout());
        let how: &[&str] = [&[][..], &[], &[], &["--all"], &["--only", CARDS]][below(5)];
        // First what is staged, of which most is finished, and then what the working files go on to hold.
        for odds in [4, 2] {
            for (name, forms) in &forms {
                match &forms[if below(odds) == 0 { below(forms.len()) } else { 0 }] {
                    Some(content) => folder.write(name, content),
                    None => drop(std::fs::remove_file(folder.path(name))),
                }
            }
            if odds == 4 {
                folder.git(&["add", "--all"]);
            }
        }
        let (status, hook) = (folder.git(&["status", "--short"]), commit(&folder, how));
        if hook.status != 0 {
            assert_eq!(commit(&folder, &[&["--no-verify"], how].concat()).status, 0);
            refused += 1;
        }
        let clone = Folder::new();
        clone.git(&["clone", "--quiet", folder.path("").to_str().unwrap(), "."]);
        let check = clone.run(&["check"]);
        let story = format!("round {round}, {how:?}\n{status}{}{}{}", hook.stderr, check.stdout, check.stderr);
        assert_eq!((hook.status == 0, hook.stderr.is_empty()), (check.status == 0, check.status == 0), "{story}");
    }
    assert!((ROUNDS / 4..ROUNDS * 3 / 4).contains(&refused), "{refused} refusals try too little of one outcome");
}

#[test]
fn the_hook_prints_only_errors_and_starts_with_the_card_and_its_fault() {
    let folder = set_up(checkout());
    folder.write(
        CARDS,
        file(&[upgraded_card("reed_shield").replace("Gain 5", "Gain 4"), card("moss_wall").replace("1,", "-1,")]),
    );
    let run = commit(&folder, &["--all"]);
    assert!(
        run.status == 1 && run.stderr.starts_with("Card `moss_wall`: ") && run.stderr.lines().count() == 1,
        "{}",
        run.stderr
    );
    assert!(run.stderr.contains("cost") && run.stderr.contains("cards.json:"), "{}", run.stderr);
}

#[test]
fn a_draft_or_another_worktree_blocks_no_commit_and_no_search() {
    let folder = set_up(Folder::with_cards(clean()));
    folder.git(&["worktree", "add", "--quiet", "other"]);
    folder.write("other/cards.json", clean().replace("SKILL", "SKIL"));
    assert_eq!([folder.run(&["check"]).status, folder.run(&["check", "other"]).status], [0, 1]);
    folder.write("draft/cards.json", clean().replace("SKILL", "SKIL"));
    assert_eq!(commit(&folder, &[]).status, 0);
    folder.git(&["add", "--intent-to-add", "draft"]);
    assert_eq!(commit(&folder, &[]).status, 0);
    assert_eq!(folder.try_git(&["-C", "other", "commit", "--all", "--message=Change"]).status, 1);
}

#[test]
fn two_sound_branches_cannot_merge_into_an_error() {
    let folder = set_up(checkout());
    folder.diverge(
        |ours| ours.write(CARDS, cards().replacen("Gain 5", "Gain 7", 1).replacen("5,", "7,", 1)),
        |theirs| theirs.write(CARDS, cards().replace("Gain 8", "Gain 6").replace("8,", "6,")),
    );
    let run = folder.try_git(&["merge", "theirs"]);
    assert!(run.status == 1 && run.stderr.contains("upgrade-weakens"), "{}", run.stderr);
}

fn add_fern(folder: &Folder) {
    forms().iter().for_each(|(name, forms)| forms[0].iter().for_each(|content| folder.write(name, content)));
}

#[test]
fn a_right_working_copy_is_told_just_the_files_to_stage() {
    let folder = set_up(checkout());
    add_fern(&folder);
    folder.write("core/src/main/Unrelated.java", "class Unrelated {}");
    folder.write("core/assets/images/cards/unused.png", png::header(1024, 768));
    let first_line = |how: &[&str]| commit(&folder, how).stderr.lines().next().unwrap_or_default().to_owned();
    let advice = format!("Stage {} with `git add`, and commit it too. Without it,", picture("fern"));
    assert!(first_line(&["--all"]).starts_with(&advice), "{}", first_line(&["--all"]));

    folder.git(&["add", CARDS]);
    assert!(first_line(&[]).starts_with(&format!("Stage {} and {TEST} with", picture("fern"))), "{}", first_line(&[]));

    folder.write(".gitignore", "fern.png\n");
    assert!(first_line(&["--all"]).contains("fern.png with `git add --force`"), "{}", first_line(&["--all"]));
    folder.git(&["add", "--force", &picture("fern"), TEST]);
    assert_eq!(commit(&folder, &[]).status, 0);

    folder.write(CONFIG, "{");
    folder.git(&["add", CONFIG]);
    folder.write(CONFIG, "{}");
    assert!(first_line(&[]).starts_with(&format!("Stage {CONFIG} with")), "{}", first_line(&[]));
}

#[test]
fn a_commit_may_move_the_games_cards_but_not_lose_them() {
    let folder = set_up(checkout());
    for (change, complaint) in [
        (&["rm", CARDS][..], "This commit deletes"),
        (&["rm", "--cached", CARDS], "This commit deletes"),
        (&["mv", CARDS, "core/assets/configs/deck.json"], "This commit deletes"),
        (&["mv", CARDS, "core/assets/configs/Cards.json"], "This commit renames"),
    ] {
        folder.git(change);
        let run = commit(&folder, &[]);
        assert!(
            run.status == 1 && run.stderr.starts_with(&format!("{complaint} {CARDS}")),
            "{change:?}: {}",
            run.stderr
        );
        folder.git(&["reset", "--hard"]);
    }
    for change in [&["mv", "core/assets", "assets"][..], &["rm", "-r", "assets", "core"]] {
        folder.git(change);
        let run = commit(&folder, &[]);
        assert_eq!(run.status, 0, "{change:?}: {}", run.stderr);
    }
}

#[test]
fn a_new_card_cannot_be_committed_without_its_case() {
    let game = set_up(crate::support::game::game());
    let test = "core/src/test/com/csse3200/game/combat/EveryCardTest.java";
    crate::ide::new_cards::describe(&game, "Peat", "Gain 3 Block.");
    let is_refused = |words: &str| {
        let run = commit(&game, &[]);
        assert!(run.status == 1 && run.stderr.contains(words), "{}", run.stderr);
    };
    game.git(&["add", "--all"]);
    is_refused("has no `case` for `peat`");
    game.git(&["restore", "--staged", test]);
    is_refused("has no `case` for `peat`");

    game.edit(
        test,
        "      default -> throw",
        "      case \"peat\" -> assertEquals(3, battle.hero.block);\n      default -> throw",
    );
    is_refused(&format!("Stage {test}"));
    game.git(&["add", test]);
    assert_eq!(commit(&game, &[]).status, 0);
}
