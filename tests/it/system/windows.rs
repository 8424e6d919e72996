//! What authors on Windows meet. A checkout with CRLF can be had on any system.

use crate::support::checkout::{CARDS, POOL, TEST, checkout};
use crate::support::{Folder, card};

fn with_autocrlf(folder: Folder) -> Folder {
    folder.git(&["config", "core.autocrlf", "true"]);
    [CARDS, POOL, TEST].into_iter().for_each(|name| folder.remove(name));
    folder.git(&["checkout", "--", "."]);
    assert!(folder.read(CARDS).contains("\r\n"));
    folder
}

fn has_only_crlf(folder: &Folder, name: &str) -> bool {
    !folder.read(name).replace("\r\n", "").contains(['\r', '\n'])
}

#[test]
fn an_autocrlf_checkout_has_no_changes_and_a_scaffold_is_the_same_to_git() {
    let [plain, converted] = [checkout().committed(), with_autocrlf(checkout().committed())];
    converted.assert_flagged(&[]);
    assert_eq!(converted.run(&["changes", "--format", "json"]).stdout, "[]\n");
    for folder in [&plain, &converted] {
        assert_eq!(folder.run(&["scaffold"]).status, 0);
    }
    assert!(has_only_crlf(&converted, CARDS) && has_only_crlf(&converted, TEST));
    assert_eq!(converted.git(&["diff"]), plain.git(&["diff"]));
}

#[test]
fn a_merge_in_an_autocrlf_checkout_keeps_crlf() {
    let add = |id: &'static str| {
        move |folder: &Folder| folder.edit(CARDS, "\r\n  ]", &format!(",\n{}\n  ]", card(id)).replace('\n', "\r\n"))
    };
    let folder = with_autocrlf(checkout().committed());
    folder.diverge(add("fern"), add("sedge"));
    assert_eq!(folder.try_git(&["merge", "theirs"]).status, 1);
    assert_eq!(folder.run(&["merge"]).status, 0);
    assert!(has_only_crlf(&folder, CARDS));
    assert!(["fern", "sedge"].iter().all(|id| folder.read(CARDS).contains(&card(id).replace('\n', "\r\n"))));
}

#[cfg(windows)]
mod only_there {
    use std::fs::{self, File, OpenOptions};
    use std::os::windows::fs::OpenOptionsExt;

    use serde_json::json;

    use super::*;
    use crate::support::checkout::{cards, pending};
    use crate::support::client::{Client, after_action};
    use crate::support::{clean, codes, file};

    const SHARE_READ: u32 = 1;
    const SHARE_WRITE: u32 = 2;

    fn hold(folder: &Folder, name: &str, sharing: u32) -> File {
        OpenOptions::new().read(true).share_mode(sharing).open(folder.path(name)).unwrap()
    }

    fn rename(folder: &Folder, old: &str, new: &str) {
        fs::rename(folder.path(old), folder.path("between")).unwrap();
        fs::rename(folder.path("between"), folder.path(new)).unwrap();
    }

    /// `C:`, `c:`, `c%3A` and `C%3a`.
    fn spellings(uri: &str) -> [String; 4] {
        let (drive, rest) = uri.strip_prefix("file:///").unwrap().split_once(':').unwrap();
        let (upper, lower) = (drive.to_uppercase(), drive.to_lowercase());
        [format!("{upper}:"), format!("{lower}:"), format!("{lower}%3A"), format!("{upper}%3a")]
            .map(|drive| format!("file:///{drive}{rest}"))
    }

    /// The edit must be built on the test's unsaved buffer, and go to it as the client spells it.
    #[track_caller]
    fn assert_scaffolds_with_buffer(cards_uri: &str, test_uri: &str) {
        let (mut client, unsaved) = (Client::start(), format!("// Unsaved.\n{}", pending(&["moss_wall"])));
        client.open(cards_uri, &cards());
        client.open(test_uri, &unsaved);
        let action = client.action(cards_uri, "\"moss_wall\"", "Add upgrade");
        assert!(after_action(&action, cards_uri, &cards()).matches("\"upgrade\"").count() == 2);
        assert_eq!(after_action(&action, test_uri, &unsaved), format!("// Unsaved.\n{}", pending(&[])));
    }

    #[test]
    fn a_drive_letter_is_one_drive_in_every_spelling() {
        let folder = checkout();
        let tests = spellings(&folder.uri(TEST));
        for (cards_uri, test_uri) in spellings(&folder.uri(CARDS)).iter().zip(tests.iter().rev()) {
            assert_scaffolds_with_buffer(cards_uri, test_uri);
        }
    }

    #[test]
    fn a_path_may_have_backslashes_and_any_letter_case() {
        let folder = checkout();
        folder.edit(POOL, "moss_wall", "moss_wal");
        let whole = folder.path(CARDS).to_str().unwrap().replace('/', "\\");
        let paths =
            [r"core\assets\configs\cards.json", r".\CORE\Assets\configs\Cards.JSON", r"core\", &whole.to_lowercase()];
        for path in paths {
            let run = folder.run(&["check", "--format", "json", path]);
            let findings: Vec<serde_json::Value> = serde_json::from_str(&run.stdout).unwrap();
            let in_pool = findings.iter().find(|finding| finding["code"] == "unknown-card");
            assert_eq!(in_pool.map(|finding| &finding["file"]), Some(&json!(POOL)), "{path}");
            assert!(findings.iter().all(|finding| !finding["file"].as_str().unwrap().contains('\\')));
        }
    }

    #[test]
    fn a_checkout_with_capitals_in_its_folders_is_still_one_to_us_and_to_git() {
        let folder = checkout().committed();
        rename(&folder, "core/assets", "core/Assets");
        rename(&folder, "core/src", "core/Src");
        assert_eq!(folder.run(&["changes", "--format", "json"]).stdout, "[]\n");
        for (assets, src) in [("/Assets/", "/Src/"), ("/assets/", "/SRC/")] {
            assert_scaffolds_with_buffer(
                &folder.uri(CARDS).replace("/assets/", assets),
                &folder.uri(TEST).replace("/src/", src),
            );
        }
        let (mut client, cards_uri) = (Client::start(), folder.uri(CARDS));
        client.open(&cards_uri, &cards());
        client.open(&folder.uri(POOL), r#"{ "eligibleCardIds": ["reed_shield"] }"#);
        assert!(codes(&client.pull(&cards_uri)).contains(&"not-in-pool"));
    }

    #[test]
    fn artwork_in_another_letter_case_is_flagged_although_windows_finds_it() {
        for (old, new) in
            [("images/cards/moss_wall.png", "images/cards/Moss_Wall.png"), ("images/cards", "images/Cards")]
        {
            let folder = checkout();
            rename(&folder, &format!("core/assets/{old}"), &format!("core/assets/{new}"));
            assert!(folder.path("core/assets/images/cards/moss_wall.png").exists());
            assert!(folder.flagged().iter().any(|line| line.contains("artwork-missing") && line.contains(new)));
        }
    }

    #[test]
    fn a_file_that_another_program_is_reading_is_written_in_place() {
        let folder = Folder::with_cards(file(&[card("reed_shield")]));
        let _reader = hold(&folder, "cards.json", SHARE_READ | SHARE_WRITE);
        assert_eq!((folder.run(&["scaffold"]).status, folder.read("cards.json")), (0, clean()));
        assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);
    }

    #[test]
    fn a_file_that_another_program_has_locked_stops_every_write() {
        let folder = checkout();
        let _reader = hold(&folder, TEST, SHARE_READ);
        let run = folder.run(&["scaffold"]);
        assert!(run.status == 2 && run.stderr.contains("another program has it open"), "{}", run.stderr);
        assert_eq!((folder.read(CARDS), folder.read(TEST)), (cards(), pending(&["moss_wall"])));
    }

    #[test]
    fn a_second_name_of_the_file_stays() {
        let folder = Folder::with_cards(file(&[card("reed_shield")]));
        fs::hard_link(folder.path("cards.json"), folder.path("twin.json")).unwrap();
        assert_eq!((folder.run(&["scaffold"]).status, folder.read("twin.json")), (0, clean()));
    }
}
