//! Our Java on a Windows JDK. Gradle hangs under Wine, so a stand-in wrapper compiles the game and gives its answer.
//!
//! `tools/windows/test-with-java` runs this, as a user whose name is outside the code page.
#![cfg(windows)]

use std::path::{Path, PathBuf};

use serde_json::json;

use super::*;
use crate::support::checkout::CARDS;
use crate::support::game::gradle_game;

/// It puts its answer beside the init script, where the real one does.
const WRAPPER: &str = "@echo off\r\n\"%JAVA_HOME%\\bin\\javac\" -J-XX:TieredStopAtLevel=1 @.gradle/javac.txt\r\nif errorlevel 1 exit /b 1\r\n\
    for %%j in (%*) do if \"%%~nxj\"==\"init.gradle\" copy .gradle\\answer.json \"%%~dpjanswer\" >nul\r\n";

fn files_below(folder: &Path) -> Vec<PathBuf> {
    ignore::Walk::new(folder).flatten().map(ignore::DirEntry::into_path).filter(|path| path.is_file()).collect()
}

fn add_stand_in_gradle(game: &Folder) {
    let variable = |name: &str| std::env::var(name).unwrap_or_else(|_| panic!("{name} must be set"));
    let path = |name: &str| game.path(&name.replace('/', "\\"));
    // Gradle keeps its jars in the user's folder too.
    let copy_jars = |list: String| -> Vec<String> {
        let copy = |jar: &str| {
            let name = format!(".gradle/jars/{}", jar.rsplit('/').next().unwrap());
            game.write(&name, std::fs::read(jar).unwrap());
            name
        };
        list.split(':').map(copy).collect()
    };
    let (jars, asm) = (copy_jars(variable("GAME_JARS")), copy_jars(variable("ASM_JARS")));
    let sources = files_below(&path("core/src")).into_iter().filter(|file| file.extension().unwrap() == "java");
    let sources: Vec<String> =
        sources.map(|file| file.strip_prefix(path("core")).unwrap().display().to_string().replace('\\', "/")).collect();
    let arguments = format!("-g -encoding UTF-8 -d core/build -cp {} core/{}", jars.join(";"), sources.join(" core/"));
    game.write(".gradle/javac.txt", arguments);

    let tests = sources.iter().filter_map(|source| source.strip_prefix("src/test/")?.strip_suffix("Test.java"));
    let class_path = ["core/build", "core/src/test/resources"].into_iter().chain(jars.iter().map(String::as_str));
    let answer = json!({
        "java": Path::new(&variable("JAVA_HOME")).join("bin\\java.exe"),
        "jvmArguments": [], "environment": {}, "compilerArguments": [], "usesJunitPlatform": true, "canSkipGradle": true,
        "workingFolder": path("core/assets"),
        "classPath": class_path.map(path).collect::<Vec<PathBuf>>(),
        "testClasses": tests.map(|name| name.replace('/', ".") + "Test").collect::<Vec<String>>(),
        "testClassFolders": [path("core/build")], "buildFolders": [path("core/build")],
        "testSourceFolders": [path("core/src/test")], "gameSourceFolders": [path("core/src/main")],
        "sourceFolders": [path("core/src")],
        "asm": asm.iter().map(|jar| path(jar)).collect::<Vec<PathBuf>>(),
    });
    game.write(".gradle/answer.json", answer.to_string());
    game.write("gradlew.bat", WRAPPER);
}

#[test]
#[ignore = "needs a Windows JDK"]
fn a_crlf_checkout_is_run_blamed_and_accepted_in_a_user_folder_outside_the_code_page() {
    let game = gradle_game();
    assert!(!game.path("").as_os_str().is_ascii(), "{}", game.path("").display());
    let writes =
        r#"Files.writeString(Path.of(System.getenv("HEALTH_FILE")), "" + battle.play("sap_draught").hero.health);"#;
    add_test(&game, writes);
    add_stand_in_gradle(&game);
    game.commit();
    game.git(&["config", "core.autocrlf", "true"]);
    std::fs::remove_dir_all(game.path("core")).unwrap();
    game.git(&["checkout", "--", "."]);
    let run = |flags: &[&str]| {
        game.run_command(program(&game).arg("test").args(flags).env("HEALTH_FILE", game.path("health.txt")), "")
    };
    let first = run(&[]);
    assert_eq!(first.stdout, "All 39 tests pass.\n", "{}", first.stderr);

    game.edit(CARDS, "\"HEAL\", \"value\": 4", "\"HEAL\", \"value\": 5");
    game.run(&["update"]);
    let failing = run(&[]);
    assert!(failing.stdout.contains("`sap_draught` makes EveryCardTest.everyCardPlays fail"), "{}", failing.stdout);
    assert!(failing.stdout.contains("others did not need to run"), "{}", failing.stdout);
    assert_eq!(game.read("health.txt"), "65");

    let before = game.read(EVERY_CARD_TEST);
    let accepted = run(&["--update"]);
    assert_eq!(accepted.status, 0, "{}{}", accepted.stdout, accepted.stderr);
    assert!(before.contains("\r\n"));
    assert_eq!(game.read(EVERY_CARD_TEST), before.replace("assertEquals(64, ", "assertEquals(65, "));
}
