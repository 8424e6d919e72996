//! The commands for review and merge, beside `check` on the same file.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use crate::checkout::Checkout;
use crate::files::{self, Flaw};
use crate::milliseconds;
use crate::session::median;

const ROUNDS: usize = 9;
const PROGRAM: &str = env!("CARGO_BIN_EXE_cards-lsp");
const FILE: &str = "cards.json";
const COMMANDS: [&str; 7] =
    ["check", "changes", "changes --format markdown", "list", "list --format csv", "list --format html", "merge"];

pub fn print_table() {
    let [small, large] = [1000, 10_000].map(measure);
    println!("| Command | 1,000 cards | Of `check` | 10,000 cards | Of `check` |\n|---|--:|--:|--:|--:|");
    for (index, command) in COMMANDS.iter().enumerate() {
        let cells = |times: &[Duration]| {
            format!("{} | {:.1}x", milliseconds(times[index]), times[index].div_duration_f64(times[0]))
        };
        println!("| `{command}` | {} | {} |", cells(&small), cells(&large));
    }
    println!("\n| In a checkout | `check` | The hook | Of `check` |\n|---|--:|--:|--:|");
    for cards in [26, 1000] {
        let [check, hook] = measure_hook(cards);
        println!(
            "| {cards} cards | {} | {} | {:.1}x |",
            milliseconds(check),
            milliseconds(hook),
            hook.div_duration_f64(check)
        );
    }
    println!();
}

/// The installed script, shell and git included. The staged cards differ from the working ones, so git must fetch them.
fn measure_hook(cards: usize) -> [Duration; 2] {
    let checkout = Checkout::generate(cards, 2000);
    let root = checkout.root();
    git(root, "init");
    git(root, "add .");
    time_of(Command::new(PROGRAM).arg("setup"), root);
    fs::write(checkout.path("assets/configs/cards.json"), format!("{}\n", checkout.text)).unwrap();
    let hook = checkout.path(".git/hooks/pre-commit");
    let round = |()| [time_of(Command::new(PROGRAM).arg("check"), root), time_of(&mut Command::new(&hook), root)];
    let rounds = [(); ROUNDS].map(round);
    [0, 1].map(|command| median(rounds.iter().map(|round| round[command])))
}

pub fn time_of(command: &mut Command, root: &Path) -> Duration {
    let started = Instant::now();
    let run = command.current_dir(root).output().unwrap();
    assert!(run.status.success(), "{command:?}: {}", String::from_utf8_lossy(&run.stderr));
    started.elapsed()
}

/// Each branch changes another field of every card, and adds a card.
fn measure(cards: usize) -> Vec<Duration> {
    let folder = tempfile::tempdir().unwrap();
    let (root, file) = (folder.path(), folder.path().join(FILE));
    let longer = files::generate(cards + 1, Flaw::None);
    let ours = longer.replace("\"cost\": 1", "\"cost\": 2");
    let theirs = longer
        .replace("COMMON", "RARE")
        .replace(&format!("nettle_{cards}"), "sedge")
        .replace(&format!("Nettle {cards}"), "Sedge");
    let commit = |text: &str| {
        fs::write(&file, text).unwrap();
        git(root, "add .");
        git(root, "commit --message=Change");
    };
    git(root, "init --initial-branch=main");
    commit(&files::generate(cards, Flaw::None));
    git(root, "checkout -b theirs");
    commit(&theirs);
    git(root, "checkout main");
    commit(&ours);
    git(root, "merge theirs");
    let conflicted = fs::read_to_string(&file).unwrap();
    assert!(conflicted.contains("<<<<<<<"));

    let time = |command: &str| {
        fs::write(&file, if command == "merge" { &conflicted } else { &theirs }).unwrap();
        time_of(Command::new(PROGRAM).args(command.split(' ')), root)
    };
    // By turns, so that a slow spell of the machine meets every command alike.
    let rounds = [(); ROUNDS].map(|()| COMMANDS.map(time));
    (0..COMMANDS.len()).map(|command| median(rounds.iter().map(|round| round[command]))).collect()
}

pub fn git(root: &Path, arguments: &str) {
    let identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid"];
    Command::new("git").args(identity).args(arguments.split(' ')).current_dir(root).output().unwrap();
}
