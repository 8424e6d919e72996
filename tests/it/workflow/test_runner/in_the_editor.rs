//! Runs from the editor: lenses, diagnostics, saves and the quick fix.
#![cfg(unix)]

use serde_json::json;

use super::author::Author;
use super::*;
use crate::support::checkout::CARDS;
use crate::support::client::{after_action, list, slice};
use crate::support::game::{gradle_game, quick_gradle_game};
use crate::support::{codes, is_running, wait_until};

#[test]
#[ignore = "needs a JDK and Gradle"]
fn a_save_shows_the_failure_once_and_the_quick_fix_fixes_it() {
    let game = gradle_game();
    let mut author = Author::new(&game);
    let uri = author.uri.clone();
    author.run();
    assert_eq!(author.verdict(), ["\"cards\": Tests pass (38 ran)"]);

    author.client.replace(&uri, "\"value\": 6", "\"value\": 7");
    assert_eq!(author.lenses(), ["\"thorn_whip\": Tests not run"]);
    let read = author.errors();
    assert_eq!(codes(&read), ["test-expects"]);
    author.save();
    let verdict = author.verdict();
    assert!(
        verdict[0].ends_with(" tests fail") && verdict[1] == "\"thorn_whip\": Accept the new results",
        "{verdict:?}"
    );
    let errors = author.errors();
    let class_read = read[0]["message"].as_str().unwrap().split([' ', '.', ',']).nth(1).unwrap();
    let run: Vec<&Value> = errors.iter().filter(|error| error["code"] == "test-fails").collect();
    assert!(
        run.len() >= 2 && run.iter().all(|error| !error["message"].as_str().unwrap().contains(class_read)),
        "{run:?}"
    );
    assert!(run.iter().all(|error| slice(author.client.text(&uri), &error["range"]) == "7"));
    assert!(run.iter().any(|error| error["relatedInformation"][0]["location"]["uri"] == game.uri(EVERY_CARD_TEST)));

    let (test, text) = (game.uri(EVERY_CARD_TEST), game.read(EVERY_CARD_TEST));
    author.client.open(&test, &text.replace('\n', "\r\n"));
    assert_eq!(author.lenses(), verdict);
    author.client.close(&test);
    assert_eq!(author.lenses(), verdict);
    let show = json!({ "command": "cards-lsp.showFailures", "arguments": [uri, "thorn_whip"] });
    author.client.request("workspace/executeCommand", show);
    let listed = author.client.wait_for(|message| message["method"] == "window/showMessage")["params"].to_string();
    let line = text.lines().position(|line| line.contains("wolves(battle, 294, 300)")).unwrap() + 1;
    let failure =
        format!("is 293, and the test expects 294, in EveryCardTest.everyCardPlays. (EveryCardTest.java:{line})");
    assert!(listed.contains(&failure), "{listed}");

    let accept = author.client.action(&uri, "\"value\": 7", "Accept the new results");
    author.client.request("workspace/executeCommand", accept["command"].clone());
    let question = author.client.wait_for(|message| message["method"] == "window/showMessageRequest");
    let text = question["params"]["message"].as_str().unwrap();
    assert!(text.contains("\nthorn_whip:\n") && text.contains("`battle.wolves.get(0).health` 294 → 293"), "{text}");
    author.client.respond(&question, question["params"]["actions"][0].clone());
    assert_eq!(game.git(&["status", "--porcelain"]), format!(" M {CARDS}\n"));
    author.make_edit();
    let message = author.client.wait_for(|message| message["method"] == "window/showMessage");
    assert!(message["params"]["message"].as_str().unwrap().contains("294 → 293 (EveryCardTest.java:"), "{message}");
    assert_eq!(author.verdict(), ["\"thorn_whip\": Tests pass (34 ran)", "\"thorn_whip\": Undo the accepted results"]);
    assert_eq!((author.errors(), gradle_failures(&game)), (Vec::new(), BTreeSet::new()));

    author.client.open(&game.uri(BATTLE), &game.read(BATTLE));
    author.client.replace(&game.uri(BATTLE), "BITE = 12", "BITE = 13");
    assert_eq!(author.lenses()[0], "\"thorn_whip\": Tests not run");
    author.client.close(&game.uri(BATTLE));
    author.run();
    author.verdict();
    game.edit(BATTLE, "BITE = 12", "BITE = 13");
    author.client.report(&game.uri(BATTLE));
    assert_eq!(author.lenses()[0], "\"thorn_whip\": Tests not run");

    // The pinned value that was accepted is ours, so an update replaces it.
    game.edit(CARDS, "\"value\": 7", "\"value\": 8");
    game.run(&["update"]);
    assert!(game.git(&["diff", "--", "*.java"]).contains("WHIP_DAMAGE = 8;"));
}

#[test]
#[ignore = "needs a JDK and Gradle"]
fn a_save_cancels_a_hanging_run_and_a_pass_overrules_reading() {
    let game = quick_gradle_game();
    add_hanging_test(&game);
    // Reading cannot know that this extension turns the failure into a pass.
    let forgiven = r#"package com.csse3200.game.cards;
        import org.junit.jupiter.api.*;
        import org.junit.jupiter.api.extension.*;
        @ExtendWith(com.csse3200.game.extensions.GameExtension.class)
        class ForgivenTest {
          @RegisterExtension TestExecutionExceptionHandler forgive = (context, failure) -> {};
          @Test void counts() { Assertions.assertEquals(99, CardConfigLoader.loadCards().size()); } }"#;
    game.write("core/src/test/com/csse3200/game/cards/ForgivenTest.java", forgiven);
    let mut author = Author::new(&game);
    author.run();
    let hung = wait_for_jvm(&game);
    assert_eq!((author.lenses(), codes(&author.errors())), (vec!["\"cards\": Running…".into()], vec!["test-expects"]));

    game.remove(".gradle/hang");
    author.save();
    assert_eq!(author.verdict(), ["\"cards\": Tests pass (37 ran)"]);
    assert!(!is_running(&hung) && author.errors().is_empty());

    let first = wait_for_jvm(&game);
    author.save();
    assert_ne!(wait_for_jvm(&game), first);
    author.verdict();
    // One waits for the next verdict, and one for the next experiments.
    assert_eq!(jvms_of(&game).len(), 2);
    let waiting = jvms_of(&game);
    drop(author);
    wait_until("the JVMs have ended with the server", || !waiting.iter().any(|jvm| is_running(jvm)));
}

#[test]
#[ignore = "needs a JDK and Gradle"]
fn accept_writes_a_case_goes_on_after_a_rename_and_can_be_undone() {
    let game = quick_gradle_game();
    crate::ide::new_cards::describe(&game, "Peat", "Gain 3 Block.");
    let mut author = Author::new(&game);
    author.client.wait_for_java(&author.uri.clone());
    let fix = author.client.actions(&author.uri.clone(), "\"peat\"", Value::Null).remove(0);
    author.run();
    author.verdict();
    assert_eq!(codes(&author.errors()), ["missing-case"]);
    author.command(fix["command"]["command"].as_str().unwrap());
    author.agree();
    assert!(author.verdict()[0].contains("Tests pass") && author.errors().is_empty());
    game.commit();

    // The test stops at the old id, so its old value shows only in a second round.
    game.edit(CARDS, "\"nettle_sting\"", "\"nettle\"");
    set_value(&game, "nettle", 5);
    let before = game.git(&["diff"]);
    author.reload();
    author.verdict();
    author.accept();
    author.agree();
    assert!(author.verdict()[0].contains("Tests pass"));
    assert!(game.read(FIGHT_TEST).contains("assertEquals(295, ") && !game.read(FIGHT_TEST).contains("nettle_sting"));

    author.command("cards-lsp.undoAccept");
    author.make_edit();
    assert!(author.verdict()[0].ends_with("tests fail"));
    assert_eq!(game.git(&["diff"]), before);

    // An undo never takes the author's later work.
    author.accept();
    author.agree();
    author.verdict();
    game.edit(FIGHT_TEST, "a bound", "my words");
    author.command("cards-lsp.undoAccept");
    author.client.wait_for(|message| message.to_string().contains("LongFightTest.java has changed since the results"));
}

#[test]
#[ignore = "needs a JDK and Gradle"]
fn a_new_test_that_is_opened_and_saved_at_once_is_run() {
    let game = quick_gradle_game();
    let mut author = Author::new(&game);
    author.run();
    author.verdict();
    let name = add_class(&game, "FreshTest", 0, "@Test void fails() { fail(); }");
    author.client.open(&game.uri(&name), &game.read(&name));
    author.client.save(&game.uri(&name));
    // The editor reports another new file only after the run has begun.
    let late = add_class(&game, "LateTest", 0, "@Test void fails() { fail(); }");
    author.client.report(&game.uri(&late));
    wait_until("both fail", || author.lenses() == ["\"cards\": 2 tests fail"]);
}

#[test]
#[ignore = "needs a JDK and Gradle"]
fn an_editor_that_saves_nothing_gets_small_edits_and_a_run_after_the_save() {
    let game = quick_gradle_game();
    let shown = game.read(EVERY_CARD_TEST);
    game.write(EVERY_CARD_TEST, shown.replace('\n', "\r\n"));
    let mut author = Author::new(&game);
    let test = game.uri(EVERY_CARD_TEST);
    author.client.open(&test, &shown);
    author.client.replace(&author.uri, "\"value\": 6", "\"value\": 7");
    author.save();
    author.command("cards-lsp.acceptResults");
    let question = author.client.wait_for(|message| message["method"] == "window/showMessageRequest");
    author.client.respond(&question, question["params"]["actions"][0].clone());

    let request = author.client.wait_for(|message| message["method"] == "workspace/applyEdit");
    let changes = list(request["params"]["edit"]["documentChanges"].clone());
    let own = changes.iter().find(|change| change["textDocument"]["uri"] == test).unwrap();
    let edits = Vec::from_iter(
        list(own["edits"].clone()).iter().map(|edit| format!("{} {}", slice(&shown, &edit["range"]), edit["newText"])),
    );
    assert_eq!(edits, ["294, \"293,\""]);
    author.client.replace(&test, &shown, &after_action(&request["params"], &test, &shown));
    author.client.respond(&request, json!({ "applied": true }));
    author
        .client
        .wait_for(|message| message["params"]["message"].as_str().is_some_and(|text| text.contains("Save all")));

    for file in changes.iter().map(|change| change["textDocument"]["uri"].as_str().unwrap()) {
        let name = &file[file.find("core/src").unwrap()..];
        game.write(name, after_action(&request["params"], file, &game.read(name)));
    }
    wait_until("the tests have passed", || author.lenses()[0].contains("Tests pass"));
}
