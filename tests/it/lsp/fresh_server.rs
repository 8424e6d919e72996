//! Whatever has happened to the files around the cards, a server says what a fresh one says.
//!
//! There is one exception. While the config or an enum cannot be parsed, a server that has seen it whole goes on
//! with that, so the comparison waits until the file is fixed or deleted.

use std::collections::BTreeMap;
use std::process::Command;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::support::checkout::{CARDS, CONFIG, EFFECTS, POOL, TEST};
use crate::support::client::{Client, Connection, list};
use crate::support::game::{GAME, game, main_class, picture, test_class};
use crate::support::property::seeded;
use crate::support::{BINARY, Folder, codes, png};

const BROKEN: &str = "{ broken";
const FONT: &str = "core/assets/flat-earth/skin/fonts/pixel_18.fnt";
const WAIVER: &str = r#"{ "waivers": [{ "card": "moss_wall", "rule": "not-in-pool", "reason": "A prize." }] }"#;

/// A server, with the diagnostics that an editor would be showing.
struct Watched<'g> {
    game: &'g Folder,
    client: Client,
    /// By URI.
    shown: BTreeMap<String, Value>,
    refreshes: usize,
}

impl<'g> Watched<'g> {
    /// `open` has the name and text of each open file.
    fn start(game: &'g Folder, open: &[(&str, String)]) -> Self {
        let workspace = json!({ "diagnostics": { "refreshSupport": true }, "inlayHint": { "refreshSupport": true } });
        let mut client = Client::with(json!({ "workspace": workspace, "textDocument": { "diagnostic": {} } }));
        for (name, text) in open {
            // Without git, the text at opening is what the author's changes are counted from. So all start with the same.
            let first =
                if *name == CARDS { &std::fs::read_to_string(format!("{GAME}/{CARDS}")).unwrap() } else { text };
            client.open(&game.uri(name), first);
            client.replace(&game.uri(name), first, text);
        }
        let mut watched = Self { game, client, shown: BTreeMap::new(), refreshes: 0 };
        watched.catch_up();
        watched.pull();
        watched.refreshes = 0;
        watched
    }

    fn on_saved_cards(game: &'g Folder) -> Self {
        Self::start(game, &[(CARDS, game.read(CARDS))])
    }

    fn pull(&mut self) {
        let cards = self.game.uri(CARDS);
        self.shown.insert(cards.clone(), self.client.pull(&cards).into());
    }

    /// As an editor does, it pulls only when it is asked to. So a refresh that is missing leaves old diagnostics.
    fn catch_up(&mut self) {
        self.client.wait_for_java(&self.game.uri(CARDS));
        let refreshes = self.client.take_all("workspace/diagnostic/refresh").len();
        if refreshes > 0 {
            self.pull();
        }
        self.refreshes += refreshes;
        for mut push in self.client.take_all("textDocument/publishDiagnostics") {
            self.shown.insert(push["params"]["uri"].as_str().unwrap().into(), push["params"]["diagnostics"].take());
        }
    }

    fn on_cards(&mut self) -> Vec<Value> {
        self.catch_up();
        list(self.shown[&self.game.uri(CARDS)].clone())
    }

    /// All that is compared: the diagnostics of every file, and what a few requests give.
    fn answers(&mut self) -> Value {
        self.catch_up();
        self.shown.retain(|uri, diagnostics| *uri == self.game.uri(CARDS) || *diagnostics != json!([]));
        let cards = self.game.uri(CARDS);
        let [references, hover] =
            ["references", "hover"].map(|method| self.client.ask(method, &cards, "\"id\": \"nettle"));
        let actions = self.client.actions(&cards, "\"moss_wall\"", Value::Null);
        let titles: Vec<&Value> = actions.iter().map(|action| &action["title"]).collect();
        json!({ "diagnostics": self.shown, "references": references, "hover": hover, "actions": titles })
    }
}

#[derive(Clone, Debug)]
enum Step {
    Open,
    /// Opens the file if need be, and types one of its texts.
    Type(Index),
    Save,
    Close,
    /// Another program writes one of its texts, and the watcher reports that.
    Write(Index),
    Delete,
    /// The file's folder is moved away or back, and the watcher reports only the folder.
    MoveFolder,
}

/// The files that the steps work on, each with the texts that it can have.
fn files(game: &Folder) -> Vec<(String, Vec<String>)> {
    let edited = |name: &str, edits: &[(&str, &str)]| {
        let text = game.read(name);
        assert!(edits.iter().all(|(old, _)| text.contains(old)), "{name}");
        (name.to_owned(), edits.iter().map(|(old, new)| text.replacen(old, new, 1)).chain([text.clone()]).collect())
    };
    let given = |name: &str, texts: &[&str]| (name.to_owned(), texts.iter().map(|&text| text.into()).collect());
    let too_large = format!("{}class", " ".repeat(2 << 20));
    let as_info = r#"{ "rules": { "test-expects": "info", "unknown-value": "info" } }"#;
    let ascii: String = (32..127).map(|id| format!("char id={id}\n")).collect();
    vec![
        edited(
            CARDS,
            &[("\"POISON\", \"value\": 4", "\"POISON\", \"value\": 5"), ("fern_cloak", "fern"), ("FORTIFY", "THORNS")],
        ),
        edited(POOL, &[("\"moss_wall\",", ""), ("\"moss_wall\"", "\"moss\""), ("[", "[[")]),
        edited(TEST, &[("Set.of()", "Set.of(\"moss_wall\")"), ("Set.of()", "\nSet.of(\"gone\")")]),
        edited(
            &test_class("ThicketCardsTest"),
            &[
                ("class", "\n\nclass"),
                ("(4, nettle", "(9, nettle"),
                ("(4, nettle", "(\n9, nettle"),
                ("class", &too_large),
            ],
        ),
        edited(&test_class("RosterTest"), &[("(9,", "(8,"), ("\"moss_wall\",", "")]),
        edited(&test_class("CardAcquisitionPoolTest"), &[("class", "@Disabled class")]),
        edited(EFFECTS, &[("  BLOCK(", "  THORNS(false),\n  BLOCK("), ("FORTIFY", "\nSTIFFEN"), ("{", BROKEN)]),
        edited(&main_class("CardValidator"), &[("EffectType.FORTIFY", "EffectType.BLOCK")]),
        edited(&main_class("deck/PlayerDeckFactory"), &[("moss_wall", "moss")]),
        given(CONFIG, &[WAIVER, as_info, BROKEN, r#"{ "paths": { "sources": "src/main" } }"#]),
        given("cards-lsp.json", &[WAIVER, as_info, BROKEN]),
        given("core/src/test/extra/NewTest.java", &["class NewTest { String card = \"nettle_sting\"; }"]),
        given(FONT, &[&ascii, &ascii.replace("id=46\n", "id=32\n")]),
        given(&picture("moss_wall"), &["no picture"]),
    ]
}

fn steps() -> impl Strategy<Value = Vec<(Index, Step, bool)>> {
    let step = prop_oneof![
        3 => any::<Index>().prop_map(Step::Type),
        3 => any::<Index>().prop_map(Step::Write),
        5 => select(&[Step::Open, Step::Save, Step::Close, Step::Delete, Step::Save, Step::Close, Step::Delete, Step::MoveFolder]),
    ];
    prop::collection::vec((any::<Index>(), step, prop::bool::weighted(0.3)), 1..25)
}

fn take(server: &mut Watched, name: &str, texts: &[String], step: &Step) {
    let (game, client, uri) = (server.game, &mut server.client, server.game.uri(name));
    let is_text = name.ends_with(".java") || name.ends_with(".json");
    if matches!(step, Step::Open | Step::Type(_)) && is_text && !client.is_open(&uri) {
        client.open(&uri, &std::fs::read_to_string(game.path(name)).unwrap_or_default());
    }
    match step {
        Step::Type(text) if is_text => {
            let old = client.text(&uri).to_owned();
            client.replace(&uri, &old, text.get(texts).as_str());
            if name == CARDS {
                server.pull();
            }
        }
        Step::Save if client.is_open(&uri) => {
            game.write(name, client.text(&uri));
            client.save(&uri);
        }
        Step::Close if client.is_open(&uri) => {
            client.close(&uri);
            if name == CARDS {
                client.open(&uri, &texts[0]);
                server.pull();
            }
        }
        Step::Write(text) => {
            game.write(name, text.get(texts));
            client.report(&uri);
        }
        Step::Delete if game.path(name).exists() => {
            game.remove(name);
            client.report(&uri);
        }
        Step::MoveFolder if name.matches('/').count() > 2 => {
            let folder = name.rsplit_once('/').unwrap().0;
            let (here, away) = (game.path(folder), game.path(&folder.replace('/', "-")));
            // A step since the move may have made the folder anew, and then both stay as they are.
            if here.exists() != away.exists() && game.path(folder).parent().unwrap().exists() {
                if here.exists() { std::fs::rename(here, away) } else { std::fs::rename(away, here) }.unwrap();
                client.report(&game.uri(folder));
            }
        }
        _ => {}
    }
}

fn assert_like_a_fresh_server(server: &mut Watched, names: &[&str]) {
    let (game, client) = (server.game, &server.client);
    let buffer = |name: &str| client.is_open(&game.uri(name)).then(|| client.text(&game.uri(name)).to_owned());
    let text = |name: &str| buffer(name).or_else(|| std::fs::read_to_string(game.path(name)).ok());
    let config = text(CONFIG).or_else(|| text("cards-lsp.json"));
    if config.is_some_and(|text| text == BROKEN)
        || text(EFFECTS).is_some_and(|text| text.contains(BROKEN) || text.is_empty())
    {
        return;
    }
    let open: Vec<(&str, String)> = names.iter().filter_map(|&name| Some((name, buffer(name)?))).collect();
    let (ours, fresh) = (server.answers(), Watched::start(game, &open).answers());
    assert!(ours == fresh, "it says {ours:#}\nand a fresh server says {fresh:#}");
}

proptest! {
    #![proptest_config(seeded(16, 60))]

    #[test]
    fn any_sequence_of_events_gives_what_a_fresh_server_gives(steps in steps()) {
        let game = game();
        let files = files(&game);
        let names: Vec<&str> = files.iter().map(|(name, _)| name.as_str()).collect();
        let mut server = Watched::on_saved_cards(&game);
        for (file, step, is_compared) in &steps {
            let (name, texts) = file.get(&files);
            take(&mut server, name, texts, step);
            if *is_compared {
                assert_like_a_fresh_server(&mut server, &names);
            }
        }
        assert_like_a_fresh_server(&mut server, &names);
    }
}

/// The game, with a value that ThicketCardsTest does not expect.
fn with_a_failing_test() -> (Folder, String) {
    let game = game();
    game.edit(&test_class("ThicketCardsTest"), "(4, nettle", "(9, nettle");
    (game, test_class("ThicketCardsTest"))
}

#[test]
fn a_related_location_follows_the_java_at_any_severity() {
    let (game, test) = with_a_failing_test();
    game.write(CONFIG, r#"{ "rules": { "test-expects": "info" } }"#);
    let mut server = Watched::on_saved_cards(&game);
    let line = |server: &mut Watched| {
        server.on_cards()[0]["relatedInformation"][0]["location"]["range"]["start"]["line"].as_u64().unwrap()
    };
    let before = line(&mut server);
    server.client.open(&game.uri(&test), &format!("\n\n{}", game.read(&test)));
    assert_eq!(line(&mut server), before + 2);
}

#[test]
fn a_source_that_grows_past_the_limit_asserts_nothing_and_is_named() {
    let (game, test) = with_a_failing_test();
    let mut server = Watched::on_saved_cards(&game);
    assert_eq!(codes(&server.on_cards()), ["test-expects"]);
    game.write(&test, game.read(&test) + &" ".repeat(2 << 20));
    server.client.report(&game.uri(&test));
    assert_eq!(server.on_cards(), [Value::Null; 0]);
    assert!(game.run(&["check"]).stderr.contains("ThicketCardsTest.java is too large"));
}

#[test]
fn a_deleted_config_waives_nothing_whatever_stands_above_it() {
    for above in [None, Some("{}"), Some(BROKEN)] {
        let game = game();
        game.edit(POOL, "\"moss_wall\",", "");
        game.write(CONFIG, WAIVER);
        above.inspect(|text| game.write("cards-lsp.json", text));
        let mut server = Watched::on_saved_cards(&game);
        assert_eq!(server.on_cards()[0]["severity"], 4);
        game.remove(CONFIG);
        server.client.report(&game.uri(CONFIG));
        assert_eq!(server.on_cards()[0]["severity"], 1, "{above:?}");
    }
}

#[test]
fn a_refresh_is_asked_for_only_when_a_diagnostic_differs() {
    let (game, test) = with_a_failing_test();
    let mut server = Watched::on_saved_cards(&game);
    assert_eq!(server.client.server["diagnosticProvider"]["interFileDependencies"], true);
    for name in [main_class("Assets"), EFFECTS.into(), test.clone()] {
        server.client.open(&game.uri(&name), &game.read(&name));
        server.client.replace(&game.uri(&name), "\n}", "\n} // typed");
        server.catch_up();
        game.write(&name, server.client.text(&game.uri(&name)));
        server.client.save(&game.uri(&name));
    }
    game.write(&picture("unused"), png::header(1024, 768));
    server.client.report(&game.uri(&picture("unused")));
    assert_eq!((server.on_cards().len(), server.refreshes), (1, 0));
    assert_eq!(server.client.take_all("workspace/inlayHint/refresh"), [Value::Null; 0]);

    server.client.replace(&game.uri(&test), "(9, nettle", "(4, nettle");
    assert_eq!((server.on_cards().len(), server.refreshes), (0, 1));
}

#[test]
fn with_only_the_pool_open_the_checkout_is_read_once_and_the_saved_cards_are_followed() {
    let game = game();
    let log = std::fs::File::create(game.path("log")).unwrap();
    let mut command = Command::new(BINARY);
    let mut client =
        Client::initialize(Connection::spawn(command.args(["--log-level", "info"]).stderr(log)), json!({}));
    let pool = game.uri(POOL);
    client.open(&pool, &game.read(POOL).replace("moss_wall", "mo"));
    for _ in 0..3 {
        assert_eq!(client.ask("completion", &pool, "\"mo")[0]["label"], "moss_wall");
        assert!(client.ask("references", &pool, "\"fern").to_string().contains("RosterTest.java"));
    }
    game.edit(CARDS, "\"moss_wall\"", "\"mound\"");
    assert_eq!(client.ask("completion", &pool, "\"mo")[0]["label"], "mound");
    assert!(client.ask("references", &pool, "\"fern").to_string().contains("RosterTest.java"));
    assert_eq!(game.read("log").matches("Reading the game's Java").count(), 1);
    assert_eq!(client.take_all("textDocument/publishDiagnostics"), [Value::Null; 0]);
}

#[test]
fn a_refresh_is_asked_for_when_a_new_cards_findings_are_no_longer_joined() {
    let (game, deck) = (game(), main_class("deck/PlayerDeckFactory"));
    game.edit(&test_class("RosterTest"), "\"moss_wall\",", "");
    game.edit(POOL, "\"moss_wall\",", "");
    let mut server = Watched::on_saved_cards(&game);
    assert!(json!(server.on_cards()).to_string().contains("is not in the game yet"));
    game.edit(&deck, "moss_wall", "moss");
    server.client.report(&game.uri(&deck));
    assert_like_a_fresh_server(&mut server, &[CARDS]);
}
