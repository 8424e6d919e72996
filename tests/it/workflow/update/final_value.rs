//! Only where the author ends up counts: random days of work, each step judged against one update from the commit.

use std::collections::BTreeMap;
use std::process::Command;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::support::checkout::CARDS;
use crate::support::client::{Client, Connection, position, usual_capabilities};
use crate::support::editor::{Editor, Habit, Route as EditRoute};
use crate::support::game::{game, test_class};
use crate::support::property::seeded;
use crate::support::{BINARY, Folder};

/// An update cannot change the constant, which two cards share, and has to cut the long text anew.
const SHARED_TEST: &str = r#"class SharedTest {
  private static final int COST = 1;
  private final CardLibrary library = new CardLibrary(CardConfigLoader.loadCards());

  @Test
  void costs() {
    assertEquals(COST, library.getCard("thorn_whip").orElseThrow().cost);
    assertEquals(COST, library.getCard("nettle_sting").orElseThrow().cost);
    CardConfig oak = library.getCard("oak_stance").orElseThrow();
    assertEquals("Gain 2 Strength " + "and 2 Block.", oak.description);
  }
}
"#;

/// The places of the cards that are edited. The last is that of a card which the author may add.
const EDITED: [usize; 6] = [0, 2, 3, 5, 6, 9];
const FLAVOUR: &str = "Dusk falls. ";

#[derive(Clone, Debug)]
enum Edit {
    /// Each has the place of an effect, counted round, and a number.
    Value(usize, i64),
    ValueInText(usize, i64),
    Duration(i64),
    Cost(i64),
    Name(&'static str),
    Id(&'static str),
    Rarity(&'static str),
    OtherTarget,
    AddEffect,
    RemoveEffect(usize),
    ReverseEffects,
    /// It is above any that we would derive.
    UpgradeValue(i64),
    Flavour,
}

#[derive(Clone, Debug)]
enum Step {
    Edit(usize, Edit),
    /// The same, but an editor undoes the update and makes it again, twice.
    EditAndRedo(usize, Edit),
    /// The same, but the edit is undone too.
    EditAndUndo(usize, Edit),
    EditBack(usize),
    AddCard,
    Restart,
    Stash,
    StashAndPop,
    Restore,
    Commit,
    CommitAnotherFile,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Route {
    Terminal,
    Command,
    FirstAction,
}

type Files = BTreeMap<String, Vec<u8>>;

fn edit() -> impl Strategy<Value = Edit> {
    let number = || select(&[1, 2, 3, 4, 5, 6, 7, 9, 12, 70][..]);
    prop_oneof![
        4 => (0..2_usize, number()).prop_map(|(effect, number)| Edit::Value(effect, number)),
        4 => (0..2_usize, number()).prop_map(|(effect, number)| Edit::ValueInText(effect, number)),
        2 => (1..5_i64).prop_map(Edit::Duration),
        2 => (0..4_i64).prop_map(Edit::Cost),
        1 => select(&["Briar", "Été \"Wild\""][..]).prop_map(Edit::Name),
        2 => select(&["briar", "Briar Bush", "an_id_that_is_long_enough_to_break_a_line_of_java"][..]).prop_map(Edit::Id),
        1 => select(&["COMMON", "RARE"][..]).prop_map(Edit::Rarity),
        1 => Just(Edit::OtherTarget),
        1 => Just(Edit::AddEffect),
        2 => (0..2_usize).prop_map(Edit::RemoveEffect),
        1 => Just(Edit::ReverseEffects),
        1 => (200..203_i64).prop_map(Edit::UpgradeValue),
        1 => Just(Edit::Flavour),
    ]
}

/// Each day has a few cards, so that one card is changed again and again.
fn day() -> impl Strategy<Value = Vec<Step>> {
    proptest::sample::subsequence(&EDITED[..], 2..4).prop_flat_map(|cards| {
        let card = || select(cards.clone());
        let step = prop_oneof![
            24 => (card(), edit()).prop_map(|(card, edit)| Step::Edit(card, edit)),
            3 => (card(), edit()).prop_map(|(card, edit)| Step::EditAndRedo(card, edit)),
            3 => (card(), edit()).prop_map(|(card, edit)| Step::EditAndUndo(card, edit)),
            5 => card().prop_map(Step::EditBack),
            3 => Just(Step::Restart),
            5 => select(vec![Step::Stash, Step::StashAndPop, Step::Restore, Step::Commit, Step::CommitAnotherFile]),
        ];
        prop::collection::vec(step, 14).prop_map(|steps| [vec![Step::AddCard], steps].concat())
    })
}

/// What the author wants of one card, and nothing that follows from it.
#[derive(Clone, Debug, PartialEq)]
struct Wish {
    /// The card as it was committed, with the author's values in its base.
    card: Value,
    /// For the type of the effect that the committed card has first.
    upgrade_value: Option<i64>,
    adds_flavour: bool,
}

struct Author<'g> {
    game: &'g Folder,
    route: Route,
    editor: Option<Editor<'g>>,
    /// The last commit, with the new card as it was first written.
    origin: Files,
    wishes: Vec<Wish>,
    /// A number that is typed into a text is the author's, so a later update has to be told to overwrite it.
    has_typed_in_a_text: bool,
}

/// Where the author has typed last.
enum Cursor {
    Field(String),
    /// The path of a description, and the number in it with the words around it.
    Number(String, String),
}

fn cards_in(text: &str) -> Vec<Value> {
    serde_json::from_value(serde_json::from_str::<Value>(text).unwrap()["cards"].take()).unwrap()
}

fn files_of(game: &Folder) -> Files {
    let files = ignore::Walk::new(game.path("core")).flatten().filter(|entry| entry.path().is_file());
    let name = |path: &std::path::Path| path.strip_prefix(game.path("")).unwrap().to_str().unwrap().replace('\\', "/");
    files.map(|file| (name(file.path()), std::fs::read(file.path()).unwrap())).collect()
}

fn cards_text(files: &Files) -> String {
    String::from_utf8(files[CARDS].clone()).unwrap()
}

/// Where a value stands, by a path such as `cards/0/cost`.
pub fn place(text: &str, path: &str) -> std::ops::Range<usize> {
    let root = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default()).unwrap().value.unwrap();
    let value = path.split('/').fold(&root, |value, step| match value {
        ast::Value::Array(array) => &array.elements[step.parse::<usize>().unwrap()],
        ast::Value::Object(object) => &object.get(step).unwrap().value,
        _ => panic!("no {path}"),
    });
    value.start()..value.end()
}

fn set(text: &mut String, path: &str, source: &str) {
    text.replace_range(place(text, path), source);
}

/// In the layout of the test game.
fn effects_source(effects: &Value) -> String {
    let source = |effect: &Value| {
        format!(r#"{{ "type": {}, "value": {}, "duration": {} }}"#, effect["type"], effect["value"], effect["duration"])
    };
    match &effects.as_array().unwrap().iter().map(source).collect::<Vec<_>>()[..] {
        [one] => format!("[{one}]"),
        all => format!("[\n        {}\n      ]", all.join(",\n        ")),
    }
}

/// Types all in which two wishes for a card differ, and gives the path of the last place. `first` is as it was committed.
fn type_wish(text: &mut String, index: usize, first: &Value, old: &Wish, new: &Wish) -> Option<String> {
    let (now, mut last) = (cards_in(text).swap_remove(index), None);
    let mut type_in = |path: String, source: String| set(text, last.insert(format!("cards/{index}/{path}")), &source);
    for key in ["id", "name", "cost", "rarity", "target"].into_iter().filter(|&key| old.card[key] != new.card[key]) {
        type_in(key.into(), new.card[key].to_string());
    }
    if old.card["effects"] != new.card["effects"] {
        type_in("effects".into(), effects_source(&new.card["effects"]));
    }
    if old.adds_flavour != new.adds_flavour {
        let text = now["description"].as_str().unwrap();
        let text = if new.adds_flavour { format!("{FLAVOUR}{text}") } else { text.replacen(FLAVOUR, "", 1) };
        type_in("description".into(), json!(text).to_string());
    }
    if let Some(value) = new.upgrade_value.filter(|_| old.upgrade_value != new.upgrade_value) {
        let effect = place_of_type(&now["upgrade"], &first["effects"][0]["type"]).unwrap();
        type_in(format!("upgrade/effects/{effect}/value"), value.to_string());
    }
    last
}

fn place_of_type(version: &Value, kind: &Value) -> Option<usize> {
    version["effects"].as_array().unwrap().iter().position(|effect| effect["type"] == *kind)
}

/// The words around an effect's value in the texts of the test game.
fn words(effect: &Value, number: &Value) -> Option<String> {
    Some(match effect["type"].as_str().unwrap() {
        "DAMAGE" => format!(" {number} damage"),
        "POISON" => format!(" {number} Poison"),
        "BLOCK" => format!(" {number} Block"),
        "STRENGTH" => format!(" {number} Strength"),
        "FORTIFY" => format!(" {number} Armour"),
        "HEAL" => format!(" {number} health"),
        _ => return None,
    })
}

impl Wish {
    fn of(card: Value) -> Self {
        Self { card, upgrade_value: None, adds_flavour: false }
    }

    fn after(&self, edit: &Edit, index: usize, first: &Value) -> Self {
        let mut new = self.clone();
        let (card, is_for_self) = (&mut new.card, self.card["target"] == "SELF");
        let mut effects = card["effects"].as_array().unwrap().clone();
        let count = effects.len();
        match *edit {
            Edit::Value(effect, number) | Edit::ValueInText(effect, number)
                if effects[effect % count]["type"] != "FEEBLE" =>
            {
                effects[effect % count]["value"] = json!(number);
            }
            Edit::Duration(turns) => {
                let may_last = |effect: &&mut Value| effect["duration"] != 0 || effect["type"] == "HEAL";
                effects.iter_mut().filter(may_last).take(1).for_each(|effect| effect["duration"] = json!(turns));
            }
            Edit::Cost(cost) => card["cost"] = json!(cost),
            Edit::Name(name) => card["name"] = json!(format!("{name} {}", "abcdefghij".as_bytes()[index] as char)),
            Edit::Rarity(rarity) => card["rarity"] = json!(rarity),
            // A card that has lost its name, its text and its effects all at once is a new card, and no rename.
            Edit::Id(id) if !self.adds_flavour => card["id"] = json!(format!("{id}_{index}")),
            Edit::Flavour if card["id"] == first["id"] => new.adds_flavour = !self.adds_flavour,
            Edit::OtherTarget if !is_for_self => {
                card["target"] = json!(if card["target"] == "ALL_ENEMIES" { "SINGLE_ENEMY" } else { "ALL_ENEMIES" });
            }
            Edit::AddEffect => {
                let extra = json!({ "type": if is_for_self { "HEAL" } else { "POISON" }, "value": 3, "duration": 2 });
                let mut known = first["effects"].as_array().unwrap().iter().chain([&extra]);
                effects.extend(known.find(|effect| place_of_type(card, &effect["type"]).is_none()).cloned());
            }
            // An update does not remove a number that the author has set in the upgrade.
            Edit::RemoveEffect(effect) if count > 1 && self.upgrade_value.is_none() => {
                drop(effects.remove(effect % count))
            }
            Edit::ReverseEffects => effects.reverse(),
            Edit::UpgradeValue(value) => {
                let kind = &first["effects"][0]["type"];
                if kind != "FEEBLE" && place_of_type(card, kind).is_some() {
                    new.upgrade_value = Some(value);
                }
            }
            _ => {}
        }
        new.card["effects"] = json!(effects);
        new
    }
}

impl<'g> Author<'g> {
    fn new(game: &'g Folder, route: Route) -> Self {
        let mut author =
            Self { game, route, editor: None, origin: Files::new(), wishes: Vec::new(), has_typed_in_a_text: false };
        author.start_afresh();
        author.restart();
        author
    }

    fn start_afresh(&mut self) {
        self.origin = files_of(self.game);
        self.wishes = self.game.cards().into_iter().map(Wish::of).collect();
    }

    /// Like a terminal, this editor cannot ask about a string that may be an id.
    fn restart(&mut self) {
        if let Some(mut editor) = self.editor.take() {
            editor.client.call("shutdown", Value::Null);
        }
        if self.route != Route::Terminal {
            let mut capabilities = usual_capabilities();
            capabilities["workspace"]["applyEdit"] = json!(true);
            capabilities["workspace"]["workspaceEdit"]["resourceOperations"] = json!(["rename"]);
            let server = Connection::spawn(&mut Command::new(BINARY));
            let client = Client::initialize(server, json!({ "capabilities": capabilities }));
            self.editor = Some(Editor::with_client(self.game, Habit::ShowsItsBuffers, client));
        }
    }

    fn git(&mut self, arguments: &[&str]) {
        self.game.git(arguments);
        self.editor.iter_mut().for_each(Editor::reload);
    }

    fn take(&mut self, step: &Step) {
        match *step {
            Step::Edit(index, _)
            | Step::EditAndRedo(index, _)
            | Step::EditAndUndo(index, _)
            | Step::EditBack(index)
                if index >= self.wishes.len() => {}
            Step::Edit(index, ref edit) => drop(self.edit(index, edit)),
            Step::EditAndRedo(index, ref edit) => {
                if let Some((cursor, true)) = self.edit(index, edit).filter(|_| self.editor.is_some()) {
                    for _ in 0..2 {
                        self.editor.iter_mut().for_each(Editor::undo);
                        self.update(Some(&cursor));
                    }
                }
            }
            Step::EditAndUndo(index, ref edit) => self.edit_and_undo(index, edit),
            Step::EditBack(index) => {
                let (old, first) = (self.wishes[index].clone(), self.first(index));
                let new = Wish { upgrade_value: old.upgrade_value, ..Wish::of(first.clone()) };
                let mut text = self.game.read(CARDS);
                type_wish(&mut text, index, &first, &old, &new);
                self.wishes[index] = new;
                self.write(&text);
                self.update(None);
            }
            Step::AddCard => {
                let mut editor = Editor::open_with(self.game, Habit::ShowsItsBuffers, EditRoute::ApplyEdit);
                let card = json!({ "name": "Ivy", "description": "Gain 5 Block." });
                editor.run(json!({ "command": "cards-lsp.newCard", "arguments": [card] }));
                editor.save_all();
                self.editor.iter_mut().for_each(Editor::reload);
                // This is the first step, so the new card and its place in the lists are all that has changed.
                self.start_afresh();
            }
            Step::Restart => self.restart(),
            Step::Stash => {
                self.git(&["stash", "--include-untracked"]);
                self.start_afresh();
            }
            Step::StashAndPop if self.game.git(&["status", "--porcelain"]).is_empty() => {}
            Step::StashAndPop => {
                self.git(&["stash", "--include-untracked"]);
                self.git(&["stash", "pop"]);
            }
            Step::Restore => {
                self.game.git(&["clean", "--force"]);
                self.git(&["restore", "."]);
                self.start_afresh();
            }
            Step::Commit => {
                self.game.commit();
                self.start_afresh();
            }
            Step::CommitAnotherFile => self.git(&["commit", "--allow-empty", "--message=Other"]),
        }
    }

    fn first(&self, index: usize) -> Value {
        cards_in(&cards_text(&self.origin)).swap_remove(index)
    }

    /// Gives the cursor and whether the update did anything, unless the edit is none.
    fn edit(&mut self, index: usize, edit: &Edit) -> Option<(Cursor, bool)> {
        let (old, first, mut text) = (self.wishes[index].clone(), self.first(index), self.game.read(CARDS));
        let new = Some(old.after(edit, index, &first)).filter(|new| *new != old)?;
        let cursor = match *edit {
            Edit::ValueInText(effect, number) => {
                let effects = old.card["effects"].as_array().unwrap();
                let (effect, path) = (&effects[effect % effects.len()], format!("cards/{index}/description"));
                let (from, to) = (words(effect, &effect["value"])?, words(effect, &json!(number))?);
                let description = text[place(&text, &path)].to_owned();
                assert!(description.contains(&from), "{description} does not say{from}");
                set(&mut text, &path, &description.replacen(&from, &to, 1));
                self.has_typed_in_a_text = true;
                Cursor::Number(path, to)
            }
            _ => Cursor::Field(type_wish(&mut text, index, &first, &old, &new)?),
        };
        self.wishes[index] = new;
        self.write(&text);
        let typed = files_of(self.game);
        self.update(Some(&cursor));
        Some((cursor, files_of(self.game) != typed))
    }

    fn edit_and_undo(&mut self, index: usize, edit: &Edit) {
        let (files, wish) = (files_of(self.game), self.wishes[index].clone());
        let Some((_, was_updated)) = self.edit(index, edit) else { return };
        match &mut self.editor {
            Some(editor) => (0..1 + usize::from(was_updated)).for_each(|_| editor.undo()),
            None => {
                files_of(self.game)
                    .keys()
                    .filter(|name| !files.contains_key(*name))
                    .for_each(|name| self.game.remove(name));
                files.iter().for_each(|(name, content)| self.game.write(name, content));
            }
        }
        self.wishes[index] = wish;
        self.update(None);
        assert_same_files(&files_of(self.game), &files);
    }

    fn write(&mut self, text: &str) {
        match &mut self.editor {
            Some(editor) => {
                editor.type_over(&editor.text(CARDS), text);
                editor.save_all();
            }
            None => self.game.write(CARDS, text),
        }
    }

    fn update(&mut self, cursor: Option<&Cursor>) {
        let is_in_text = matches!(cursor, Some(Cursor::Number(..)));
        let Some(editor) = &mut self.editor else {
            let mut run = self.game.run(if is_in_text { &["update", "--from-text"] } else { &["update"] });
            if self.has_typed_in_a_text && run.stderr.contains("the text says") {
                run = self.game.run(&["update", "--from-effects"]);
            }
            return assert!(run.status < 2 && !run.stderr.contains("Left "), "{}", run.stderr);
        };
        if let Some(cursor) = cursor.filter(|_| is_in_text || self.route == Route::FirstAction) {
            take_first_action(editor, cursor);
        }
        if cursor.is_none() || self.route == Route::Command || self.has_typed_in_a_text {
            editor.popups();
            editor.run(json!({ "command": "cards-lsp.updateCards" }));
            let (popups, cards) = (editor.popups(), cards_in(&editor.text(CARDS)));
            let is_left = |card: &Value| popups.contains(&format!("Left `{}` alone", card["id"].as_str().unwrap()));
            if let Some(index) = cards.iter().position(is_left) {
                assert!(self.has_typed_in_a_text, "{popups}");
                take_first_action(editor, &Cursor::Field(format!("cards/{index}/effects")));
            }
        }
        editor.save_all();
    }

    #[track_caller]
    fn assert_the_rule(&self) {
        let cards = self.game.cards();
        let mut text = cards_text(&self.origin);
        for (index, wish) in self.wishes.iter().enumerate() {
            let first = self.first(index);
            for key in ["id", "name", "cost", "rarity", "target", "effects"] {
                assert_eq!(cards[index][key], wish.card[key], "the author's {key} is lost");
            }
            let upgrade = &cards[index]["upgrade"];
            if let Some((value, effect)) = wish.upgrade_value.zip(place_of_type(upgrade, &first["effects"][0]["type"]))
            {
                assert_eq!(upgrade["effects"][effect]["value"], value, "the author's upgrade is lost");
            }
            assert!(!wish.adds_flavour || cards[index]["description"].as_str().unwrap().starts_with(FLAVOUR));
            type_wish(&mut text, index, &first, &Wish::of(first.clone()), wish);
        }
        if text == cards_text(&self.origin) {
            return assert_same_files(&files_of(self.game), &self.origin);
        }
        let direct = Folder::plain();
        self.origin.iter().for_each(|(name, content)| direct.write(name, content));
        let direct = direct.committed();
        direct.write(CARDS, text);
        direct.run(&["update"]);
        assert_same_files(&files_of(self.game), &files_of(&direct));
    }
}

fn take_first_action(editor: &mut Editor<'_>, cursor: &Cursor) {
    let text = editor.text(CARDS);
    let offset = match cursor {
        Cursor::Field(path) => place(&text, path).start,
        Cursor::Number(path, words) => place(&text, path).start + text[place(&text, path)].find(words).unwrap(),
    };
    let at = position(&text, offset + 1);
    let menu = editor.client.actions_in(&editor.cards, &json!({ "start": at, "end": at }), Value::Null);
    // Where nothing follows from the edit, the author does not take what else the menu has.
    let is_unrelated = |action: &Value| {
        ["remove-card", "waive", "restore-pinned", "add-to-game"].iter().any(|id| action["data"]["id"] == *id)
    };
    menu.first().filter(|first| !is_unrelated(first)).inspect(|first| editor.carry_out(first));
}

#[track_caller]
fn assert_same_files(actual: &Files, expected: &Files) {
    assert_eq!(actual.keys().collect::<Vec<_>>(), expected.keys().collect::<Vec<_>>());
    for (name, content) in actual.iter().filter(|(name, content)| expected[*name] != **content) {
        let [old, new] = [&expected[name], content].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
        let diff = similar::TextDiff::from_lines(&old, &new).unified_diff().to_string();
        assert!(diff.is_empty(), "the way has left a trace in {name}:\n{diff}");
    }
}

fn work(route: Route, steps: &[Step]) {
    let game = game();
    game.write(&test_class("SharedTest"), SHARED_TEST);
    let game = game.committed();
    let mut author = Author::new(&game, route);
    for (number, step) in steps.iter().enumerate() {
        print!("{number} ");
        author.take(step);
        author.assert_the_rule();
    }
}

proptest! {
    #![proptest_config(seeded(2026, 6))]

    #[test]
    fn with_the_update_command(steps in day()) {
        work(Route::Terminal, &steps);
    }

    #[test]
    fn with_update_changed_cards(steps in day()) {
        work(Route::Command, &steps);
    }

    #[test]
    fn with_the_first_action(steps in day()) {
        work(Route::FirstAction, &steps);
    }
}
