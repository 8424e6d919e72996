//! The manual: its links lead somewhere, and its examples print what it says.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[derive(Default)]
struct Section {
    heading: String,
    links: Vec<String>,
    /// Each fenced block's language and text.
    blocks: Vec<(String, String)>,
}

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let others = ["README.md", "CONTRIBUTING.md", "editors/vscode/README.md"].map(|name| Path::new(ROOT).join(name));
    docs.filter(|path| path.extension().is_some_and(|extension| extension == "md")).chain(others).collect()
}

fn sections(page: &Path) -> Vec<Section> {
    let (text, mut sections) = (fs::read_to_string(page).unwrap(), Vec::<Section>::new());
    let mut inner_text = String::new();
    let mut language = None;
    for event in Parser::new_ext(&text, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::Heading { .. }) => inner_text.clear(),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(name))) => {
                language = Some(name.to_string());
                inner_text.clear();
            }
            Event::Text(text) | Event::Code(text) => inner_text.push_str(&text),
            Event::End(TagEnd::Heading(_)) => {
                sections.push(Section { heading: inner_text.clone(), ..Section::default() })
            }
            Event::End(TagEnd::CodeBlock) => {
                sections.last_mut().unwrap().blocks.extend(language.take().map(|name| (name, inner_text.clone())));
            }
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                sections.last_mut().unwrap().links.push(dest_url.to_string());
            }
            _ => {}
        }
    }
    sections
}

/// As GitHub makes it from a heading.
fn anchor(heading: &str) -> String {
    heading.to_lowercase().replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "").replace(' ', "-")
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for page in pages() {
        for link in sections(&page).into_iter().flat_map(|section| section.links) {
            let (file, heading) = link.split_once('#').unwrap_or((&link, ""));
            let target = if file.is_empty() { page.clone() } else { page.parent().unwrap().join(file) };
            let has_heading = || sections(&target).iter().any(|section| anchor(&section.heading) == heading);
            if !(target.exists() && (heading.is_empty() || has_heading())) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[cfg(unix)]
mod examples {
    use std::process::Command;

    use super::*;
    use crate::support::checkout::CARDS;
    use crate::support::game::gradle_game;
    use crate::support::{BINARY, Folder, Run};

    /// These build cards-lsp or test it, which a test cannot do in turn. `.ci/run` does the first two.
    const BUILD_COMMANDS: [&str; 4] = ["cargo test", "node editors/vscode/package.mjs", "cargo bench", "cargo fuzz"];

    /// With our program on `PATH`, and standard error among the output.
    fn shell(folder: &Folder, line: &str) -> Run {
        let path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
        let mut command = Command::new("sh");
        command.args(["-c", &format!("exec 2>&1; {line}")]).env("PATH", path).env("LC_ALL", "C.UTF-8");
        folder.run_command(command.env("XDG_CACHE_HOME", folder.path(".gradle/cache")), "")
    }

    /// `…` in `shown` stands for any text.
    fn agrees(shown: &str, printed: &str) -> bool {
        let Some((start, rest)) = shown.split_once('…') else { return shown == printed };
        let Some(printed) = printed.strip_prefix(start) else { return false };
        printed.char_indices().any(|(index, _)| agrees(rest, &printed[index..]))
    }

    fn apply(game: &Folder, diff: &str) {
        let side = |other: char| -> String {
            diff.split_inclusive('\n').filter(|line| !line.starts_with(other)).map(|line| &line[1..]).collect()
        };
        game.edit(CARDS, &side('+'), &side('-'));
    }

    /// What a terminal would show for the commands of a `console` block.
    fn transcript(game: &Folder, block: &str) -> String {
        let commands = block.lines().filter_map(|line| line.strip_prefix("$ "));
        let text: String = commands.map(|command| format!("$ {command}\n{}", shell(game, command).stdout)).collect();
        let is_progress = |line: &&str| line.starts_with('[') && line.contains(" s] ");
        text.lines().filter(|line| !is_progress(line)).map(|line| format!("{}\n", line.trim_end())).collect()
    }

    fn run_sections(with_gradle: bool) {
        let (mut count, mut faults) = (0, String::new());
        for Section { heading, blocks, .. } in pages().iter().flat_map(|page| sections(page)) {
            let needs_gradle = blocks.iter().any(|(_, text)| text.contains("$ cards-lsp test"));
            if needs_gradle != with_gradle || !blocks.iter().any(|(language, _)| language == "console") {
                continue;
            }
            let game = gradle_game();
            game.git(&["config", "user.name", "test"]);
            game.git(&["config", "user.email", "test@example.invalid"]);
            for (language, text) in blocks {
                if language == "diff" {
                    apply(&game, &text);
                } else if language == "console" {
                    let printed = transcript(&game, &text);
                    count += 1;
                    if !agrees(&text, &printed) {
                        faults += &format!("\n## {heading}\n```console\n{printed}```\n");
                    }
                }
            }
        }
        assert!(count > 0 && faults.is_empty(), "these examples print something else:\n{faults}");
    }

    #[test]
    fn each_prints_what_the_manual_shows() {
        run_sections(false);
    }

    #[test]
    #[ignore = "needs a JDK and Gradle"]
    fn those_that_run_the_games_tests_do_too() {
        run_sections(true);
    }

    #[test]
    fn the_commands_for_this_repository_work() {
        let copy = Folder::new();
        let generated = ["docs/rules.md", "editors/vscode/schemas/cards-lsp.schema.json"];
        generated.iter().for_each(|name| copy.write(name, ""));
        copy.write("examples/cards.json", include_str!("../../../examples/cards.json"));
        let blocks = pages().into_iter().flat_map(|page| sections(&page)).flat_map(|section| section.blocks);
        let lines: String = blocks.filter(|(language, _)| language == "sh").map(|(_, text)| text).collect();
        for line in lines.lines().filter(|line| !BUILD_COMMANDS.iter().any(|command| line.starts_with(command))) {
            let arguments = line.strip_prefix("cargo run -- ").expect("an example belongs in a `console` block");
            let run = shell(&copy, &format!("cards-lsp {arguments}"));
            assert_eq!(run.status, i32::from(line.contains("exits with 1")), "{line}: {}", run.stdout);
        }
        for name in generated {
            assert!(copy.read(name) == fs::read_to_string(Path::new(ROOT).join(name)).unwrap(), "{name}");
        }
    }

    #[test]
    fn the_config_in_the_manual_is_accepted() {
        let blocks =
            sections(&Path::new(ROOT).join("docs/configuration.md")).into_iter().flat_map(|section| section.blocks);
        let game = gradle_game();
        game.write("cards-lsp.json", blocks.map(|(_, text)| text).next().unwrap());
        game.edit(CARDS, "9 damage.\",\n        \"cost\": 1", "9 damage.\",\n        \"cost\": 2");
        let waived = game.findings().into_iter().find(|finding| finding["code"] == "upgrade-costs-more").unwrap();
        assert_eq!(waived["severity"], "hint");
    }
}
