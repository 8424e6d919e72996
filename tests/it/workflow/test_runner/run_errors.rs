//! Runs that cannot give a verdict.
#![cfg(unix)]

use std::process::Stdio;

use super::*;
use crate::support::game::quick_gradle_game;
use crate::support::{is_running, wait_until};

#[test]
#[ignore = "needs a JDK and Gradle"]
fn a_compile_error_an_exit_and_an_empty_run_are_never_a_pass() {
    let game = quick_gradle_game();
    assert_eq!(run_tests(&game, &[]).status, 0);
    game.edit(BATTLE, "BITE = 12;", "BITE = twelve;");
    assert_cannot_run(&game, &[], "Battle.java:12: error: cannot find symbol");
    game.git(&["checkout", "--", BATTLE]);

    add_test(&game, "System.exit(0);");
    assert_cannot_run(&game, &[], "the JVM ended during OddTest.odd");
    std::fs::remove_dir_all(game.path("core/src/test")).unwrap();
    assert_cannot_run(&game, &[], "no test was found");
}

#[test]
#[ignore = "needs a JDK and Gradle"]
fn a_hanging_test_ends_at_the_time_limit_or_on_a_signal_and_leaves_nothing() {
    let game = quick_gradle_game();
    add_hanging_test(&game);
    game.commit();
    let run = run_tests(&game, &["--time-limit", "15"]);
    assert!(run.status == 2 && run.stderr.contains("OddTest.odd did not finish within the time limit"));
    assert!(run.stderr.contains(" s] Running the whole suite"), "{}", run.stderr);
    assert!(!is_running(&wait_for_jvm(&game)));

    for signal in ["INT", "KILL"] {
        let mut ours = program(&game).arg("test").stderr(Stdio::null()).spawn().unwrap();
        let jvm = wait_for_jvm(&game);
        Command::new("sh").args(["-c", &format!("kill -{signal} {}", ours.id())]).status().unwrap();
        assert_eq!(ours.wait().unwrap().code(), None);
        wait_until("the JVMs have ended", || !is_running(&jvm) && jvms_of(&game).is_empty());
        assert_eq!(game.git(&["status", "--porcelain"]), "");
        // Nothing can be done about KILL.
        assert!(signal == "KILL" || game.path(TEMPORARY).read_dir().unwrap().next().is_none());
    }
}
