//! Copies of the game in `tests/game`, which has real JUnit tests.

use std::fs;
use std::path::Path;

use serde_json::Value;

use super::checkout::CARDS;
use super::java::{jars, java};
use super::{Folder, png};

pub const GAME: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/game");

pub fn main_class(name: &str) -> String {
    format!("core/src/main/com/csse3200/game/cards/{name}.java")
}

pub fn test_class(name: &str) -> String {
    let package = if name == "CommonCardWidgetTest" { "components/cards" } else { "cards" };
    format!("core/src/test/com/csse3200/game/{package}/{name}.java")
}

pub fn picture(id: &str) -> String {
    format!("core/assets/images/cards/{id}.png")
}

/// The paths of the game's files in a copy.
fn files() -> Vec<String> {
    let entries = ignore::Walk::new(Path::new(GAME).join("core")).flatten();
    let files = entries.filter(|entry| entry.path().is_file());
    files.map(|entry| entry.path().strip_prefix(GAME).unwrap().display().to_string()).collect()
}

/// Without its Gradle build.
pub fn game() -> Folder {
    copy_game_to(Folder::plain())
}

/// With its Gradle build, in a repository whose path has spaces.
pub fn gradle_game() -> Folder {
    with_gradle_build().committed()
}

/// The same without Mockito, which takes half the time of each run. It is for tests of what we do with the results.
pub fn quick_gradle_game() -> Folder {
    let game = with_gradle_build();
    let extension = "core/src/test/com/csse3200/game/extensions/GameExtension.java";
    let stand_in = "Class<?>[] types = {GL20.class};\n    \
        Gdx.gl = (GL20) Proxy.newProxyInstance(GL20.class.getClassLoader(), types, (o, m, a) -> null);";
    game.edit(extension, "Gdx.gl = Mockito.mock(GL20.class);", stand_in);
    game.edit(extension, "import org.mockito.Mockito;\n", "");
    game.edit(extension, "ServiceLocator;\n", "ServiceLocator;\nimport java.lang.reflect.Proxy;\n");
    game.edit("build.gradle", "testImplementation 'org.mockito:mockito-inline:5.2.0'", "");
    for name in ["MerchantTest", "PurseTest"] {
        game.remove(&format!("core/src/test/com/csse3200/game/services/{name}.java"));
    }
    game.committed()
}

fn with_gradle_build() -> Folder {
    let folder = copy_game_to(Folder::named("marsh and thicket "));
    let launcher = "desktop/src/com/csse3200/game/desktop/DesktopLauncher.java";
    fs::create_dir_all(folder.path(launcher).parent().unwrap()).unwrap();
    for name in [".gitignore", "build.gradle", "gradle.properties", "gradlew", "settings.gradle", launcher] {
        fs::copy(Path::new(GAME).join(name), folder.path(name)).unwrap();
    }
    folder
}

fn copy_game_to(folder: Folder) -> Folder {
    for name in files() {
        folder.write(&name, fs::read(Path::new(GAME).join(&name)).unwrap());
    }
    for card in folder.cards() {
        folder.write(&picture(card["id"].as_str().unwrap()), png::header(1024, 768));
    }
    folder
}

/// The Java files of these copies that differ from the game's.
pub fn updated_java<'g>(games: impl Iterator<Item = &'g Folder>) -> Vec<String> {
    let (original, names) = (game(), files());
    let sources = || names.iter().filter(|name| name.ends_with(".java"));
    let texts =
        games.flat_map(|game| sources().filter_map(|name| Some((name, fs::read_to_string(game.path(name)).ok()?))));
    texts.filter(|(name, text)| *text != original.read(name)).map(|(_, text)| text).collect()
}

/// What fails in each game: nothing, `javac`, or the names of tests.
pub fn junit_failures<'g>(games: impl Iterator<Item = &'g Folder>) -> Vec<Option<String>> {
    let mut command = java();
    command.args(["-cp", &jars().libraries, &format!("{GAME}/Referee.java")]);
    let run = Folder::plain().run_command(command.args(games.map(|game| game.path("core"))), "");
    assert_eq!(run.status, 0, "{}", run.stderr);
    run.stdout.lines().map(|line| (line != "pass").then(|| line.into())).collect()
}

impl Folder {
    pub fn cards(&self) -> Vec<Value> {
        serde_json::from_value(serde_json::from_str::<Value>(&self.read(CARDS)).unwrap()["cards"].take()).unwrap()
    }

    pub fn change_cards(&self, change: impl FnOnce(&mut Vec<Value>)) {
        let mut cards = self.cards();
        change(&mut cards);
        self.write(CARDS, serde_json::to_string_pretty(&serde_json::json!({ "cards": cards })).unwrap());
    }

    pub fn remove(&self, name: &str) {
        fs::remove_file(self.path(name)).unwrap();
    }
}
