//! Runs on other cards do no harm, whatever the tests do.

use super::*;
use crate::support::game::quick_gradle_game;

#[test]
#[ignore = "needs a JDK and Gradle"]
fn a_test_that_writes_runs_on_or_catches_a_failure_does_no_harm() {
    let game = quick_gradle_game();
    let members = format!(
        r#"int health = new Battle().play("thorn_whip").wolves.get(0).health;
        @Test void writes() throws Exception {{
          Files.writeString(Path.of("near.txt"), "" + health);
          com.badlogic.gdx.Gdx.files.absolute({:?}).writeString("" + health, false);
          Files.writeString(Path.of("configs/drill.json"), " ", StandardOpenOption.APPEND);
        }}
        @Test void runsOn() {{
          assertEquals(294, health);
          while (health % 2 == 1 && health != 294) {{}}
        }}
        @Test void catches() {{
          assertThrows(AssertionError.class, () -> assertEquals(1, health));
          try {{ assertEquals(2, health); }} catch (AssertionError expected) {{ return; }}
          fail("it has gone on");
        }}"#,
        game.path("far.txt")
    );
    add_class(&game, "OddTest", 0, &members);
    game.commit();
    let drill = game.read("core/assets/configs/drill.json");
    tweak(&game, "thorn_whip", Tweak::Value);

    let found = failures(&game, &[]);
    assert!(found.iter().all(|failure| failure["card"] == "thorn_whip"), "{found:?}");
    // Each file has what the verdict's run has written, and nothing from the old cards.
    assert_eq!([game.read("core/assets/near.txt"), game.read("far.txt")], ["293", "293"]);
    assert_eq!(game.read("core/assets/configs/drill.json"), drill + " ");
    assert!(names(&found).contains("OddTest.runsOn"));
    assert_eq!(names(&found), gradle_failures(&game));
}

#[cfg(unix)]
#[test]
#[ignore = "needs a JDK and Gradle"]
fn java_that_is_saved_and_put_back_during_a_build_leaves_no_wrong_build() {
    let game = quick_gradle_game();
    game.write(".gradle/good", game.read(BATTLE));
    game.write(".gradle/bad", game.read(BATTLE).replace("BITE = 12", "BITE = 13"));
    let script = format!(
        "#!/bin/sh\n[ -f .gradle/bad ] || exec gradle \"$@\"\nmv .gradle/bad {BATTLE}\ngradle \"$@\"\ncp .gradle/good {BATTLE}\n"
    );
    game.write("gradlew", script);
    assert_eq!(failures(&game, &[]), [Value::Null; 0]);
    assert!(!game.path(".gradle/bad").exists());
}
