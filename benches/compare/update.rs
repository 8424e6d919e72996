//! `update` when every card has changed, and one test file pins them all.

use std::fs;
use std::process::Command;
use std::time::Duration;

use crate::checkout::{Checkout, PINNING_TEST};
use crate::milliseconds;
use crate::review::{git, time_of};
use crate::session::median;

const ROUNDS: usize = 5;

pub fn print_table() {
    println!("| Cards | `check` | `update` | Changing them back |\n|--:|--:|--:|--:|");
    for cards in [26, 260, 2600] {
        println!("| {cards} | {} |", measure(cards).map(milliseconds).join(" | "));
    }
    println!();
}

fn measure(cards: usize) -> [Duration; 3] {
    let checkout = Checkout::generate(cards, 26);
    let (root, file) = (checkout.root(), checkout.path("assets/configs/cards.json"));
    fs::write(checkout.path(&PINNING_TEST.replace("Nettle0", "EveryNettle")), test_of_all(cards)).unwrap();
    git(root, "init");
    git(root, "add .");
    git(root, "commit --message=Start");
    let run = |command: &str| time_of(Command::new(env!("CARGO_BIN_EXE_cards-lsp")).arg(command), root);
    let update = |old: &str, new: &str| {
        let base_damage = |lead: &str| format!("\n        {{ \"type\": \"DAMAGE\", \"value\": {lead}");
        fs::write(&file, fs::read_to_string(&file).unwrap().replace(&base_damage(old), &base_damage(new))).unwrap();
        run("update")
    };
    // Each value gains 10, and loses it again.
    let rounds = [(); ROUNDS].map(|()| [run("check"), update("", "1"), update("1", "")]);
    let status = Command::new("git").args(["status", "--porcelain"]).current_dir(root).output().unwrap();
    assert_eq!(status.stdout, b"", "changing back has left a trace");
    [0, 1, 2].map(|column| median(rounds.iter().map(|round| round[column])))
}

fn test_of_all(cards: usize) -> String {
    let method = |index: usize| {
        let (damage, more, poison) = (3 + index % 4, 7 + index % 3, 2 + index % 5);
        format!(
            r#"
  @Test
  void nettle{index}() {{
    CardConfig card = library.getCard("nettle_{index}").orElseThrow();
    assertEquals("Deal {damage} damage. Apply {poison} Poison for 2 turns.", card.description);
    assertEquals({damage}, card.effects[0].value);
    assertEquals({more}, card.upgrade.effects[0].value);
  }}
"#
        )
    };
    let library = "  private final CardLibrary library = new CardLibrary(CardConfigLoader.loadCards());";
    format!("class EveryNettleTest {{\n{library}\n{}}}\n", (0..cards).map(method).collect::<String>())
}
