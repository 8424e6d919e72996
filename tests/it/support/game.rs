//! Copies of the game in `tests/game`, which has real JUnit tests.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use super::checkout::CARDS;
use super::{Folder, png};

const GAME: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/game");
/// Where Debian's `junit5` and `libgoogle-gson-java` put them.
const JARS: &str = "apiguardian-api gson junit-jupiter-api junit-jupiter-engine junit-platform-commons \
    junit-platform-engine junit-platform-launcher opentest4j";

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
    let entries = ["assets", "src"].into_iter().flat_map(|top| ignore::Walk::new(Path::new(GAME).join(top))).flatten();
    let files = entries.filter(|entry| entry.path().is_file());
    files.map(|entry| format!("core/{}", entry.path().strip_prefix(GAME).unwrap().display())).collect()
}

pub fn game() -> Folder {
    let folder = Folder::plain();
    for name in files() {
        folder.write(&name, fs::read(Path::new(GAME).join(&name["core/".len()..])).unwrap());
    }
    for card in folder.cards() {
        folder.write(&picture(card["id"].as_str().unwrap()), png::header(1024, 768));
    }
    folder
}

/// The Java files of these copies that differ from the game's.
pub fn updated_java<'g>(games: impl Iterator<Item = &'g Folder>) -> Vec<String> {
    let (original, names) = (game(), files());
    let java = || names.iter().filter(|name| name.ends_with(".java"));
    let texts =
        games.flat_map(|game| java().filter_map(|name| Some((name, fs::read_to_string(game.path(name)).ok()?))));
    texts.filter(|(name, text)| *text != original.read(name)).map(|(_, text)| text).collect()
}

/// What fails in each game: nothing, `javac`, or the names of tests.
pub fn junit_failures<'g>(games: impl Iterator<Item = &'g Folder>) -> Vec<Option<String>> {
    let class_path: Vec<String> = JARS.split_whitespace().map(|jar| format!("/usr/share/java/{jar}.jar")).collect();
    let java = Path::new(&std::env::var_os("JAVA_HOME").expect("JAVA_HOME must name a JDK")).join("bin/java");
    let mut command = Command::new(java);
    command.args(["-cp", &class_path.join(":"), &format!("{GAME}/Referee.java")]);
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
