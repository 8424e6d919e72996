//! The editor counts the author's changes from `HEAD`, however git keeps its refs.

use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::support::Folder;
use crate::support::checkout::{CARDS, checkout};
use crate::support::client::{Client, slice};

/// A file that has only just been written always counts as changed, which would hide the fault.
fn age_gits_files(game: &Folder) {
    let entries = ignore::WalkBuilder::new(game.path(".git")).standard_filters(false).build().flatten();
    for entry in entries.filter(|entry| entry.path().is_file()) {
        if let Ok(file) = std::fs::File::options().append(true).open(entry.path()) {
            file.set_modified(SystemTime::now() - Duration::from_secs(60)).unwrap();
        }
    }
}

fn a_soft_reset_makes_the_card_a_changed_one(options_of_init: &[&str]) {
    let game = checkout();
    ["gradlew", "gradlew.bat"].iter().for_each(|wrapper| game.write(wrapper, ""));
    game.git(&[&["init", "--quiet"], options_of_init].concat());
    game.git(&["config", "core.logAllRefUpdates", "false"]);
    game.commit();
    game.edit(CARDS, "Gain 5 Block.", "Duck. Gain 5 Block.");
    game.commit();
    age_gits_files(&game);

    let (mut client, uri, text) = (Client::start(), game.uri(CARDS), game.read(CARDS));
    client.open(&uri, &text);
    let mut place_of_lens = || {
        let lenses = client.request("textDocument/codeLens", json!({ "textDocument": { "uri": uri } }));
        slice(&text, &lenses[0]["range"]).to_owned()
    };
    assert_eq!(place_of_lens(), "\"cards\"");
    game.git(&["reset", "--soft", "HEAD~"]);
    assert_eq!(place_of_lens(), "\"reed_shield\"");
}

#[test]
fn in_files_without_a_log() {
    a_soft_reset_makes_the_card_a_changed_one(&[]);
}

#[test]
#[ignore = "needs git 2.45"]
fn in_a_reftable() {
    a_soft_reset_makes_the_card_a_changed_one(&["--ref-format=reftable"]);
}
