//! `cards-lsp test` and the editor's runs, on real builds of the test game. Gradle itself is the judge.

// Tests start in the order of their names, and the first of these take the longest.
mod accepting;
mod against_gradle;
mod author;
mod cases;
mod experiments;
mod fake_wrapper;
mod in_the_editor;
mod run_errors;
mod selection;
mod series;
mod teamwork;
mod under_wine;
mod updating;

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::Value;

use crate::support::{BINARY, Folder, Run};

const EVERY_CARD_TEST: &str = "core/src/test/com/csse3200/game/combat/EveryCardTest.java";
const BATTLE: &str = "core/src/main/com/csse3200/game/combat/Battle.java";
const FIGHT_TEST: &str = "core/src/test/com/csse3200/game/combat/LongFightTest.java";
const POOL: &str = "core/assets/configs/cardAcquisitionPool.json";
const TEMPORARY: &str = ".gradle/temporary";

/// Prints each failure. Coverage has no bearing on a verdict, and the quick compiler alone makes a short run shorter.
const PRINT_FAILURES: &str = r#"
allprojects {
    afterEvaluate {
        tasks.withType(Test).configureEach {
            jacoco.enabled = false
            jvmArgs '-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC'
            reports.html.required = false
            reports.junitXml.required = false
            afterTest { test, result -> if (result.failedTestCount > 0) println "fails: ${test.className} ${test.name}" }
        }
    }
}"#;

/// Our program, with a cache and a temporary folder of its own that git ignores.
fn program(game: &Folder) -> Command {
    let mut command = Command::new(BINARY);
    command.env("XDG_CACHE_HOME", game.path(".gradle/cache")).current_dir(game.path(""));
    std::fs::create_dir_all(game.path(TEMPORARY)).unwrap();
    // Our runner is the same for every copy of the game, and takes seconds to compile.
    #[cfg(unix)]
    if !game.path(".gradle/cache").exists() {
        let runners = concat!(env!("CARGO_TARGET_TMPDIR"), "/runners");
        std::fs::create_dir_all(runners)
            .and_then(|()| std::fs::create_dir_all(game.path(".gradle/cache/cards-lsp")))
            .unwrap();
        std::os::unix::fs::symlink(runners, game.path(".gradle/cache/cards-lsp/runners")).unwrap();
    }
    command.env("TMPDIR", game.path(TEMPORARY));
    command
}

fn run_tests(game: &Folder, flags: &[&str]) -> Run {
    game.run_command(program(game).arg("test").args(flags), "")
}

#[track_caller]
fn failures(game: &Folder, flags: &[&str]) -> Vec<Value> {
    let run = run_tests(game, &[flags, &["--format", "json"]].concat());
    let failures: Vec<Value> = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{}", run.stderr));
    assert_eq!(run.status, i32::from(!failures.is_empty()), "{}", run.stderr);
    failures
}

#[track_caller]
fn accept(game: &Folder, flags: &[&str]) {
    let run = run_tests(game, &[&["--update"], flags].concat());
    assert_eq!(run.status, 0, "{}{}", run.stdout, run.stderr);
}

#[track_caller]
fn assert_left_alone(run: &Run, class: &str, reason: &str) {
    let is_reported =
        |line: &str| [&format!("{class}.java:"), "left alone", reason].iter().all(|part| line.contains(part));
    assert!(run.status == 1 && run.stderr.lines().any(is_reported), "{class}: {}", run.stderr);
}

fn names(failures: &[Value]) -> BTreeSet<String> {
    failures.iter().map(|failure| failure["test"].as_str().unwrap().into()).collect()
}

#[track_caller]
fn assert_cannot_run(game: &Folder, flags: &[&str], cause: &str) {
    let run = run_tests(game, flags);
    assert!(run.status == 2 && run.stderr.contains(cause), "{}: {}{}", run.status, run.stdout, run.stderr);
}

/// The tests that Gradle's own test task fails, each as `SimpleClass.method`.
fn gradle_failures(game: &Folder) -> BTreeSet<String> {
    game.write(".gradle/failures.gradle", PRINT_FAILURES);
    let arguments = ["--quiet", "-I", ".gradle/failures.gradle", ":core:test", "--rerun", "-x", "jacocoTestReport"];
    let run = game.run_command(Command::new("gradle").args(arguments), "");
    let name = |line: &str| {
        let (class, method) = line.strip_prefix("fails: ")?.split_once(' ')?;
        Some(format!("{}.{}", class.rsplit(['.', '$']).next()?, method.split('(').next()?))
    };
    let failed: BTreeSet<String> = run.stdout.lines().filter_map(name).collect();
    assert_eq!(run.status != 0, !failed.is_empty(), "{}", run.stderr);
    failed
}

/// A change to one card, of the kinds that a balance patch is made of.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Tweak {
    Value,
    UpgradeValue,
    Cost,
    Name,
    Text,
}

impl Tweak {
    const ALL: [Self; 5] = [Self::Value, Self::UpgradeValue, Self::Cost, Self::Name, Self::Text];

    /// The card still keeps the game's rules, so only a test's expected value can be out of date.
    fn make(self, card: &mut Value) {
        let raise = |number: &mut Value| *number = (number.as_i64().unwrap() + 1).into();
        let raise_effect = |version: &mut Value| {
            raise(&mut version["effects"].as_array_mut().unwrap().last_mut().unwrap()["value"]);
        };
        let prefix = |text: &mut Value, words: &str| *text = format!("{words} {}", text.as_str().unwrap()).into();
        match self {
            Self::Value => raise_effect(card),
            Self::UpgradeValue => raise_effect(&mut card["upgrade"]),
            Self::Cost => ["/cost", "/upgrade/cost"].iter().for_each(|at| raise(card.pointer_mut(at).unwrap())),
            Self::Name => {
                ["/name", "/upgrade/name"].iter().for_each(|at| prefix(card.pointer_mut(at).unwrap(), "Élan"))
            }
            Self::Text => {
                prefix(&mut card["description"], "The \"old folk\" of the marsh swear by this, come rain or frost.")
            }
        }
    }
}

fn card_named<'c>(cards: &'c mut [Value], id: &str) -> &'c mut Value {
    cards.iter_mut().find(|card| card["id"] == id).unwrap()
}

fn tweak(game: &Folder, id: &str, tweak: Tweak) {
    game.change_cards(|cards| tweak.make(card_named(cards, id)));
}

fn ids(game: &Folder) -> Vec<String> {
    game.cards().iter().map(|card| card["id"].as_str().unwrap().to_owned()).collect()
}

/// Adds a test that reaches the cards, with this body.
fn add_test(game: &Folder, body: &str) {
    add_class(
        game,
        "OddTest",
        0,
        &format!("@Test void odd() throws Exception {{ Battle battle = new Battle(); {body} }}"),
    );
}

/// Adds a test class, and gives its path. One with a lower `order` runs earlier.
fn add_class(game: &Folder, name: &str, order: u32, members: &str) -> String {
    let text = format!(
        "package com.csse3200.game.combat;
        import static org.junit.jupiter.api.Assertions.*;
        import com.csse3200.game.cards.*;
        import java.nio.file.*;
        import org.junit.jupiter.api.*;
        @org.junit.jupiter.api.extension.ExtendWith(com.csse3200.game.extensions.GameExtension.class)
        @Order({order})
        class {name} {{
        {members}
        }}"
    );
    let path = format!("core/src/test/com/csse3200/game/combat/{name}.java");
    game.write(&path, text);
    path
}

/// Sets the value of a card's last effect, and lets `update` do the rest.
fn set_value(game: &Folder, id: &str, value: i64) {
    game.change_cards(|cards| {
        card_named(cards, id)["effects"].as_array_mut().unwrap().last_mut().unwrap()["value"] = value.into();
    });
    assert_eq!(game.run(&["update"]).status, 0);
}

/// The process ids of the JVMs that we have started for this game. Their arguments are in our temporary folder.
#[cfg(unix)]
fn jvms_of(game: &Folder) -> Vec<String> {
    let listing = game.run_command(Command::new("ps").args(["-A", "-ww", "-o", "pid=,args="]), "").stdout;
    let arguments = format!("@{}", game.path(TEMPORARY).display());
    let ours = listing.lines().filter(|line| line.contains(&arguments));
    ours.map(|line| line.split_whitespace().next().unwrap().into()).collect()
}

/// A test that, while the file `.gradle/hang` exists, writes its JVM's process id to `.gradle/jvm` and hangs.
#[cfg(unix)]
fn add_hanging_test(game: &Folder) {
    let body = r#"var folder = java.nio.file.Path.of("../../.gradle");
        java.nio.file.Files.writeString(folder.resolve("new-jvm"), "" + ProcessHandle.current().pid());
        java.nio.file.Files.move(folder.resolve("new-jvm"), folder.resolve("jvm"), java.nio.file.StandardCopyOption.ATOMIC_MOVE);
        if (java.nio.file.Files.exists(folder.resolve("hang"))) { while (true) Thread.sleep(50); }"#;
    add_test(game, body);
    game.write(".gradle/hang", "");
}

/// The process id from [`add_hanging_test`], once the test has begun.
#[cfg(unix)]
fn wait_for_jvm(game: &Folder) -> String {
    crate::support::wait_until("the test has begun", || game.path(".gradle/jvm").exists());
    let id = game.read(".gradle/jvm");
    game.remove(".gradle/jvm");
    id
}
