//! An update never changes a base card, and overwrites only committed values and its own, whatever git does meanwhile.
//!
//! A terminal and an editor both write, and the write log is damaged at random. The model below judges each update.

use std::collections::HashSet;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::support::checkout::CARDS;
use crate::support::editor::{Editor, Habit, Route};
use crate::support::game::{main_class, test_class};
use crate::support::property::seeded;
use crate::support::{Folder, png};

const IDS: [&str; 2] = ["jab", "smash"];
const LOG: &str = ".git/cards-lsp-writes/core+assets+configs+cards.json";

/// A card is one number for each of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Place {
    Damage,
    Cost,
    Lore,
    Flavour,
    Text,
    UpgradeDamage,
    UpgradeCost,
    UpgradeText,
    Test,
    UpgradeTest,
}
use Place::*;

const DERIVED: [Place; 6] = [Text, UpgradeDamage, UpgradeCost, UpgradeText, Test, UpgradeTest];
type Card = [i64; 10];
type Cards = [Card; 2];
const START: Cards = [[4, 1, 0, 0, 4, 6, 1, 6, 4, 6], [6, 2, 0, 0, 6, 9, 1, 9, 6, 9]];

#[derive(Clone, Debug)]
enum Step {
    Type(usize, Place, i64),
    UpdateInTerminal,
    UpdateInEditor,
    Git(&'static [&'static str]),
    Pull(usize, Place, i64),
    DeleteLog,
    KeepACopyOfTheLog,
    PutTheCopyBack,
    CutLog(Index),
    ChangeADigitOfTheLog(Index),
}

const GIT: [&[&str]; 15] = [
    &["add", "--all"],
    &["add", CARDS],
    &["commit", "--message=Staged"],
    &["commit", "--all", "--message=All"],
    &["commit", "--all", "--amend", "--no-edit"],
    &["reset", "--soft", "HEAD~"],
    &["reset", "HEAD~"],
    &["reset", "--hard"],
    &["restore", "."],
    &["restore", CARDS],
    &["stash"],
    &["stash", "pop"],
    &["stash", "apply"],
    &["switch", "other"],
    &["switch", "main"],
];

/// Few numbers, so that the author often types one that is committed or was ours.
fn steps() -> impl Strategy<Value = Vec<Step>> {
    let typed = |places: &'static [Place]| {
        (prop::bool::weighted(0.2), select(places), select(&[4, 5, 6, 9, 14][..])).prop_map(
            |(second, place, number)| {
                (usize::from(second), place, if matches!(place, Cost | UpgradeCost) { number % 4 } else { number })
            },
        )
    };
    let other = prop_oneof![
        2 => typed(&[Flavour, Text, Text, UpgradeDamage, UpgradeCost, UpgradeText, Test, UpgradeTest])
            .prop_map(|(card, place, number)| Step::Type(card, place, number)),
        5 => select(&GIT[..]).prop_map(Step::Git),
        1 => typed(&[Lore, Lore, Damage, UpgradeDamage]).prop_map(|(card, place, number)| Step::Pull(card, place, number)),
        1 => select(vec![Step::DeleteLog, Step::KeepACopyOfTheLog, Step::PutTheCopyBack]),
        1 => (any::<Index>(), any::<bool>())
            .prop_map(|(at, cuts)| if cuts { Step::CutLog(at) } else { Step::ChangeADigitOfTheLog(at) }),
    ];
    let change = prop::option::weighted(0.8, typed(&[Damage, Damage, Damage, Cost]));
    let round =
        (prop::collection::vec(other, 0..3), change, any::<bool>()).prop_map(|(mut steps, change, in_editor)| {
            steps.extend(change.map(|(card, place, number)| Step::Type(card, place, number)));
            steps.push(if in_editor { Step::UpdateInEditor } else { Step::UpdateInTerminal });
            steps
        });
    prop::collection::vec(round, 5).prop_map(|rounds| rounds.concat())
}

fn write(game: &Folder, cards: &Cards) {
    let json = |(id, card): (&str, &Card)| {
        let at = |place: Place| card[place as usize];
        let effects = |place| json!([{ "type": "DAMAGE", "value": at(place), "duration": 0 }]);
        json!({
            "id": id, "name": id, "cost": at(Cost), "lore": format!("Tale {}", at(Lore)), "type": "ATTACK",
            "description": format!("{}Deal {} damage.", "Hush. ".repeat(at(Flavour) as usize), at(Text)),
            "rarity": "COMMON", "target": "SINGLE_ENEMY", "texturePath": format!("images/cards/{id}.png"),
            "effects": effects(Damage),
            "upgrade": {
                "name": format!("{id}+"), "description": format!("Now deal {} damage.", at(UpgradeText)),
                "cost": at(UpgradeCost), "rarity": "COMMON", "effects": effects(UpgradeDamage),
            },
        })
    };
    game.write(CARDS, format!("{:#}\n", json!({ "cards": Vec::from_iter(IDS.into_iter().zip(cards).map(json)) })));
    let method = |(id, card): (&str, &Card)| {
        format!(
            "\n  @Test\n  void {id}() {{\n    CardConfig card = library.getCard(\"{id}\").orElseThrow();\n    \
             assertEquals({}, card.effects[0].value);\n\n    assertEquals({}, card.upgrade.effects[0].value);\n  }}\n",
            card[Test as usize], card[UpgradeTest as usize]
        )
    };
    let methods: String = IDS.into_iter().zip(cards).map(method).collect();
    let library = "  CardLibrary library = new CardLibrary(CardConfigLoader.loadCards());";
    game.write(&test_class("HitsTest"), format!("class HitsTest {{\n{library}\n{methods}}}\n"));
}

fn parse(cards: &str, test: &str) -> Cards {
    let cards = &serde_json::from_str::<Value>(cards).unwrap()["cards"];
    let number_in = |text: &str| text.split([' ', ',']).find_map(|word| word.parse().ok()).unwrap();
    let expected: Vec<i64> = test.split("assertEquals(").skip(1).map(number_in).collect();
    [0, 1].map(|index| {
        let text = |path: &str| cards[index].pointer(path).unwrap().as_str().unwrap();
        let number = |path: &str| cards[index].pointer(path).unwrap().as_i64().unwrap();
        [
            number("/effects/0/value"),
            number("/cost"),
            number_in(text("/lore")),
            text("/description").matches("Hush").count() as i64,
            number_in(text("/description")),
            number("/upgrade/effects/0/value"),
            number("/upgrade/cost"),
            number_in(text("/upgrade/description")),
            expected[2 * index],
            expected[2 * index + 1],
        ]
    })
}

fn read(game: &Folder) -> Cards {
    parse(&game.read(CARDS), &game.read(&test_class("HitsTest")))
}

fn read_head(game: &Folder) -> Cards {
    let both = game.git(&["show", &format!("HEAD:{CARDS}"), &format!("HEAD:{}", test_class("HitsTest"))]);
    let (cards, test) = both.split_once("class ").unwrap();
    parse(cards, test)
}

/// The upgrade's damage and cost, as the manual says that they follow from the committed card and the base.
fn derived_upgrade(head: &Card, card: &Card) -> (i64, i64) {
    let [(old, damage, own), (old_cost, cost, own_cost)] = [(Damage, UpgradeDamage), (Cost, UpgradeCost)]
        .map(|(base, upgrade)| (head[base as usize], card[base as usize], head[upgrade as usize]));
    let scaffold = ((damage as f64 * 1.5).round_ties_even() as i64).max(damage + 1);
    let new_damage = if old == damage || (own != old && own > damage) {
        own
    } else if own == old {
        damage
    } else {
        scaffold
    };
    let new_cost = if old_cost == cost || (own_cost != old_cost && own_cost < cost) {
        own_cost
    } else {
        (cost + (own_cost - old_cost).min(0)).max(0)
    };
    let has_no_gain = new_damage <= damage && new_cost >= cost && (old, old_cost) != (damage, cost);
    if has_no_gain { (scaffold, cost) } else { (new_damage, new_cost) }
}

/// The card, the place, its committed value and ours.
type Write = (usize, Place, i64, i64);

#[derive(Default)]
struct Model {
    ever_written: HashSet<Write>,
    /// Those that the log surely still has.
    in_log: HashSet<Write>,
}

impl Model {
    fn judge(&mut self, index: usize, [head, old, new]: [Card; 3], said: &str) -> Result<(), TestCaseError> {
        let context = format!("{}\nHEAD {head:?}\nwas  {old:?}\nis   {new:?}\n{said}", IDS[index]);
        for place in [Damage, Cost, Lore, Flavour] {
            prop_assert_eq!(new[place as usize], old[place as usize], "the {:?} has changed in {}", place, context);
        }
        // A test stands for a field of the card, so that field's committed value is the test's too.
        let committed = |place: Place| match place {
            Test => head[Damage as usize],
            UpgradeTest => head[UpgradeDamage as usize],
            _ => head[place as usize],
        };
        let is_free = |place: Place, writes: &HashSet<Write>| {
            let value = old[place as usize];
            value == committed(place) || writes.contains(&(index, place, committed(place), value))
        };
        let (damage, cost) = derived_upgrade(&head, &old);
        let right_value = |place: Place| match place {
            Text | Test => new[Damage as usize],
            UpgradeText | UpgradeTest => new[UpgradeDamage as usize],
            UpgradeDamage => damage,
            _ => cost,
        };
        let agrees = |card: &Card, place: Place, with: Place| card[place as usize] == card[with as usize];
        let is_head_sound = agrees(&head, Text, Damage) && agrees(&head, UpgradeText, UpgradeDamage);
        let must_all_follow = is_head_sound && old != head && DERIVED.iter().all(|&place| is_free(place, &self.in_log));
        let mut written = Vec::new();
        for place in DERIVED {
            let value = new[place as usize];
            let has_changed = value != old[place as usize];
            if has_changed {
                let may = is_free(place, &self.ever_written) || old[place as usize] == head[place as usize];
                prop_assert!(may, "the author's {:?} was overwritten in {}", place, context);
                written.push((index, place, committed(place), value));
            }
            // A text that was committed wrong comes back as it was.
            let is_back = matches!(place, Text | UpgradeText) && !is_head_sound && value == head[place as usize];
            if must_all_follow || (has_changed && !is_back) {
                prop_assert_eq!(value, right_value(place), "the {:?} is wrong in {}", place, context);
            }
        }
        let is_left = !agrees(&new, Text, Damage) || !agrees(&new, UpgradeText, UpgradeDamage);
        let is_reported = said.contains(&format!("`{}` alone", IDS[index]));
        prop_assert!(!is_left || !is_head_sound || is_reported, "nothing is said of {}", context);
        self.ever_written.extend(&written);
        self.in_log.extend(written);
        Ok(())
    }
}

/// A command that git refuses changes nothing. After a conflict, the author starts again from the commit.
fn git(game: &Folder, arguments: &[&str]) {
    let run = game.try_git(arguments);
    if (run.status != 0 || arguments[0] == "pull") && !game.git(&["ls-files", "--unmerged"]).is_empty() {
        game.git(&["reset", "--hard"]);
    }
}

fn pull(game: &Folder, index: usize, place: Place, number: i64) {
    let teammate = Folder::plain();
    teammate.git(&["clone", "--quiet", "--template=", game.path("").to_str().unwrap(), "."]);
    let mut cards = read(&teammate);
    let together: &[Place] = match place {
        Damage => &[Damage, Text, Test],
        UpgradeDamage => &[UpgradeDamage, UpgradeText, UpgradeTest],
        _ => &[place],
    };
    together.iter().for_each(|&place| cards[index][place as usize] = number);
    write(&teammate, &cards);
    teammate.commit();
    git(game, &["pull", "--autostash", "--ff-only", teammate.path("").to_str().unwrap()]);
}

fn work(steps: &[Step]) -> Result<(), TestCaseError> {
    let game = Folder::plain();
    write(&game, &START);
    game.write(&main_class("EffectType"), "enum EffectType { DAMAGE(false) }");
    IDS.iter().for_each(|id| game.write(&format!("core/assets/images/cards/{id}.png"), png::header(1024, 768)));
    let game = game.committed();
    game.git(&["branch", "other"]);
    let mut editor = Editor::open_with(&game, Habit::ShowsItsBuffers, Route::ApplyEdit);
    let (mut model, mut copy) = (Model::default(), (Vec::new(), HashSet::new()));
    for step in steps {
        let (mut cards, mut log) = (read(&game), std::fs::read(game.path(LOG)).unwrap_or_default());
        match *step {
            Step::Type(index, place, number) => {
                cards[index][place as usize] = number;
                write(&game, &cards);
            }
            Step::UpdateInTerminal | Step::UpdateInEditor => {
                let said = if matches!(step, Step::UpdateInTerminal) {
                    game.run(&["update"]).stderr
                } else {
                    editor.reload();
                    editor.run(json!({ "command": "cards-lsp.updateCards" }));
                    editor.save_all();
                    editor.popups()
                };
                let (head, new) = (read_head(&game), read(&game));
                for index in 0..IDS.len() {
                    model.judge(index, [head[index], cards[index], new[index]], &said)?;
                }
            }
            Step::Git(arguments) => git(&game, arguments),
            Step::Pull(index, place, number) => pull(&game, index, place, number),
            Step::KeepACopyOfTheLog => copy = (log, model.in_log.clone()),
            Step::PutTheCopyBack => {
                game.write(LOG, &copy.0);
                model.in_log.clone_from(&copy.1);
            }
            _ if log.is_empty() => {}
            Step::DeleteLog => {
                game.remove(LOG);
                model.in_log.clear();
            }
            Step::CutLog(at) => {
                game.write(LOG, &log[..at.index(log.len())]);
                model.in_log.clear();
            }
            Step::ChangeADigitOfTheLog(at) => {
                let start = at.index(log.len());
                log[start..].iter_mut().filter(|byte| byte.is_ascii_digit()).take(1).for_each(|digit| *digit ^= 1);
                game.write(LOG, log);
                model.in_log.clear();
            }
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(33, 60))]

    #[test]
    fn only_committed_values_and_our_own_are_overwritten(steps in steps()) {
        work(&steps)?;
    }
}
