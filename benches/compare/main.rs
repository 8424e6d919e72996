//! Drives cards-lsp and VS Code's JSON server over stdio on the same generated files, and prints
//! the tables of docs/performance.md. It needs Node, and Linux for the memory figures.

mod checkout;
#[path = "../../tests/it/support/connection.rs"]
mod connection;
mod files;
mod full_size_game;
mod gradle;
#[path = "../../src/testing/png.rs"]
mod png;
mod review;
mod schema;
mod session;
mod update;

use std::process::Command;
use std::time::{Duration, Instant};

use checkout::{CONFIG, Checkout, EFFECTS, PINNING_TEST};
use files::Flaw;
use serde_json::{Value, json};
use session::{Server, Session, median};

/// What one server does with one file.
struct Figures {
    start: Duration,
    digit: Duration,
    brace: Duration,
    peak_megabytes: f64,
}

fn main() {
    // `cargo test --all-targets` runs this too, without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return;
    }
    let parts: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let is_wanted = |part: &str| parts.is_empty() || parts.iter().any(|wanted| wanted == part);
    // It alone needs a JDK, so it runs only when it is named.
    if parts.iter().any(|part| part == "tests") {
        gradle::print_table();
    }
    if is_wanted("review") {
        review::print_table();
    }
    if is_wanted("update") {
        update::print_table();
    }
    if is_wanted("checkout") {
        compare_in_a_checkout(&Server::peer());
    }
    if is_wanted("file") {
        compare_on_the_bare_file(&Server::peer());
    }
}

/// The other server knows nothing of a checkout, so it gets the bare file.
fn compare_in_a_checkout(peer: &Server) {
    let checkouts = [(26, 26), (10_000, 26), (26, 20_000)].map(|(cards, assets)| Checkout::generate(cards, assets));
    let start = |checkout: &Checkout| {
        Session::start_on(&Server::Ours, &checkout.path("assets/configs/cards.json"), &checkout.text)
    };
    let check = |_| {
        let started = Instant::now();
        let run = Command::new(env!("CARGO_BIN_EXE_cards-lsp")).arg("check").arg(checkouts[0].root()).output();
        assert!(run.unwrap().status.success());
        started.elapsed()
    };
    let theirs = measure(peer, &checkouts[0].text, 300);
    let (first, whole) = (median((0..5).map(|_| start(&checkouts[0]).1)), median((0..5).map(check)));
    let [mut small, mut many_cards, mut many_assets] = checkouts.each_ref().map(|checkout| {
        let (mut session, _) = start(checkout);
        session.assert_tests_are_read();
        session
    });
    println!("| In a checkout, 26 cards | JSON server | cards-lsp | Ratio |\n|---|--:|--:|--:|");
    for (name, theirs, ours) in [
        ("Start to first diagnostics", theirs.start, first),
        ("`check` of everything, beside that start", theirs.start, whole),
        ("Keystroke, a digit", theirs.digit, small.type_digits(1000)),
    ] {
        println!(
            "| {name} | {} | {} | {:.1}x |",
            milliseconds(theirs),
            milliseconds(ours),
            theirs.div_duration_f64(ours)
        );
    }

    println!("\n| In a checkout, cards-lsp alone | 26 | Many |\n|---|--:|--:|");
    let row = |name: &str, few: Duration, many: Duration| {
        println!("| {name} | {} | {} |", milliseconds(few), milliseconds(many))
    };
    row("A save, up to 20,000 assets", small.save(), many_assets.save());
    row("Keystroke in the cards, up to 10,000 cards", small.type_digits(1000), many_cards.type_digits(1000));
    for (name, file) in [("a test", PINNING_TEST), ("an enum", EFFECTS), ("the config", CONFIG)] {
        let (few, many) =
            (small.type_in_comment(&checkouts[0].path(file)), many_cards.type_in_comment(&checkouts[1].path(file)));
        row(&format!("Keystroke in a comment of {name}, up to 10,000 cards"), few, many);
    }
    println!();
}

fn compare_on_the_bare_file(peer: &Server) {
    println!("| Measure | Cards | JSON server | cards-lsp | Ratio |\n|---|--:|--:|--:|--:|");
    for (cards, keystrokes) in [(26, 300), (1000, 30), (10_000, 7)] {
        let text = files::generate(cards, Flaw::None);
        let (theirs, ours) = (measure(peer, &text, keystrokes), measure(&Server::Ours, &text, 1000));
        let times = [
            ("Start to first diagnostics", theirs.start, ours.start),
            ("Keystroke, a digit", theirs.digit, ours.digit),
            ("Keystroke, an unbalanced `{`", theirs.brace, ours.brace),
        ];
        for (name, theirs, ours) in times {
            println!(
                "| {name} | {cards} | {} | {} | {:.0}x |",
                milliseconds(theirs),
                milliseconds(ours),
                theirs.div_duration_f64(ours)
            );
        }
        let (theirs, ours) = (theirs.peak_megabytes, ours.peak_megabytes);
        println!("| Peak memory | {cards} | {theirs:.0} MB | {ours:.1} MB | {:.0}x |", theirs / ours);
    }

    println!("\n| cards-lsp alone | 26 cards | 10,000 cards |\n|---|--:|--:|");
    for ((name, small), (_, large)) in our_own_figures(26).into_iter().zip(our_own_figures(10_000)) {
        println!("| {name} | {small} | {large} |");
    }
}

fn measure(server: &Server, text: &str, keystrokes: usize) -> Figures {
    let start = median((0..5).map(|_| Session::start(server, text).1));
    let (mut session, _) = Session::start(server, text);
    let (digit, brace) = (session.type_digits(keystrokes), session.type_braces(keystrokes));
    Figures { start, digit, brace, peak_megabytes: session.megabytes("VmHWM") }
}

fn our_own_figures(cards: usize) -> Vec<(&'static str, String)> {
    let text = files::generate(cards, Flaw::None);
    let start = |text: &str| Session::start(&Server::Ours, text).0;
    let (mut clean, mut flawed) = (start(&text), start(&files::generate(cards, Flaw::NoUpgrade)));
    let actions = |session: &Session| {
        let cursor = session.position_after("\"id\": \"");
        json!({ "range": { "start": cursor, "end": cursor }, "context": { "diagnostics": [] } })
    };
    let at_type = json!({ "position": clean.position_after("{ \"type\": \"") });
    let top: Value = clean.position_after("\"id\"");
    let screen = json!({ "range": { "start": top, "end": { "line": top["line"].as_u64().map(|line| line + 60), "character": 0 } } });

    let times = [
        ("A request that does nothing", clean.time("hover", json!({ "position": { "line": 0, "character": 0 } }))),
        ("Completion of an effect type", clean.time("completion", at_type)),
        ("Inlay hints for 60 lines", clean.time("inlayHint", screen)),
        ("Code actions on a card without findings", clean.time("codeAction", actions(&clean))),
        ("Code actions where no card has an upgrade", flawed.time("codeAction", actions(&flawed))),
        ("Keystroke, a finding on every card", flawed.type_digits(200)),
        ("Keystroke, the whole file on one line", start(&text.replace('\n', "")).type_digits(1000)),
        ("Keystrokes in the first and last card by turns", clean.type_far_apart(500)),
    ];
    let mut figures: Vec<(&str, String)> = times.map(|(name, time)| (name, milliseconds(time))).into();
    for (name, edits) in [("Memory after 1,000 edits", 1000), ("Memory after 100,000 more", 100_000)] {
        clean.type_braces(edits / 4);
        clean.type_digits(edits / 2);
        figures.push((name, format!("{:.1} MB", clean.megabytes("VmRSS"))));
    }
    figures
}

fn milliseconds(time: Duration) -> String {
    let milliseconds = time.as_secs_f64() * 1000.0;
    format!("{milliseconds:.0$} ms", if milliseconds < 1.0 { 3 } else { usize::from(milliseconds < 100.0) })
}
