pub mod checkout;
pub mod client;
mod connection;
pub mod editor;
pub mod game;
mod git;
pub mod java;
#[path = "../../../src/testing/png.rs"]
pub mod png;
pub mod property;

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;
use tower_lsp::lsp_types::Url;

pub const BINARY: &str = env!("CARGO_BIN_EXE_cards-lsp");

/// "Reed Shield" for `reed_shield`.
fn name_of(id: &str) -> String {
    let capitalized =
        |word: &str| word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect();
    id.split('_').map(capitalized).collect::<Vec<String>>().join(" ")
}

/// A card without an upgrade, indented for [`file`].
pub fn card(id: &str) -> String {
    let name = name_of(id);
    format!(
        r#"    {{
      "id": "{id}",
      "name": "{name}",
      "description": "Gain 5 Block.",
      "cost": 1,
      "type": "SKILL",
      "rarity": "COMMON",
      "target": "SELF",
      "effects": [{{ "type": "BLOCK", "value": 5, "duration": 0 }}],
      "texturePath": "images/cards/{id}.png"
    }}"#
    )
}

/// The same card with the upgrade that the scaffold gives it.
pub fn upgraded_card(id: &str) -> String {
    let upgrade = r#".png",
      "upgrade": {
        "name": "Reed Shield+",
        "description": "Gain 8 Block.",
        "cost": 1,
        "rarity": "COMMON",
        "effects": [{ "type": "BLOCK", "value": 8, "duration": 0 }]
      }"#;
    card(id).replace(".png\"", &upgrade.replace("Reed Shield", &name_of(id)))
}

pub fn file(cards: &[String]) -> String {
    format!("{{\n  \"cards\": [\n{}\n  ]\n}}\n", cards.join(",\n"))
}

/// A file without findings.
pub fn clean() -> String {
    file(&[upgraded_card("reed_shield")])
}

pub fn codes(findings: &[Value]) -> Vec<&str> {
    findings.iter().map(|finding| finding["code"].as_str().unwrap()).collect()
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(300), "it never came true that {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

#[cfg(unix)]
pub fn is_running(process_id: &str) -> bool {
    let state = Command::new("ps").args(["-o", "stat=", "-p", process_id.trim()]).output().unwrap().stdout;
    // A process that has ended but was not collected yet shows as Z.
    !matches!(state.trim_ascii().first(), None | Some(b'Z'))
}

/// A temporary folder whose path has a space and an accent.
pub struct Folder {
    _guard: TempDir,
    root: PathBuf,
}

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self::named("jeu de cartés ")
    }

    /// For Java, whose paths are only as wide as its locale.
    pub fn plain() -> Self {
        Self::named("cards")
    }

    fn named(prefix: &str) -> Self {
        let guard = tempfile::Builder::new().prefix(prefix).tempdir().unwrap();
        Self { root: guard.path().to_owned(), _guard: guard }
    }

    pub fn with_cards(text: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        folder.write("cards.json", text);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    pub fn uri(&self, name: &str) -> String {
        Url::from_file_path(self.path(name)).unwrap().into()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.run_with_input(arguments, "")
    }

    pub fn run_with_input(&self, arguments: &[&str], input: &str) -> Run {
        self.run_command(Command::new(BINARY).args(arguments), input)
    }

    pub fn run_command(&self, command: &mut Command, input: &str) -> Run {
        let piped = command.current_dir(&self.root).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // Neither the tester's git settings nor a repository above the temporary folder have a say.
        piped.env("GIT_CONFIG_GLOBAL", self.path("no-config")).env("GIT_CONFIG_NOSYSTEM", "1");
        piped.env("GIT_CEILING_DIRECTORIES", self.root.parent().unwrap()).env_remove("GIT_INDEX_FILE");
        if piped.get_envs().all(|(name, _)| name != "CLICOLOR_FORCE") {
            piped.env_remove("CLICOLOR_FORCE");
        }
        let mut child = piped.env_remove("GIT_DIR").spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            status: output.status.code().expect("killed by a signal"),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// The JSON findings of `check` on the whole folder.
    pub fn findings(&self) -> Vec<Value> {
        let run = self.run(&["check", "--format", "json"]);
        assert_eq!(run.stderr, "");
        serde_json::from_str(&run.stdout).unwrap()
    }
}
