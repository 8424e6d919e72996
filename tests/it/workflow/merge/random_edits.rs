//! Random edits on two branches of a real repository. A plain JSON reader judges the result.

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::Folder;
use crate::support::checkout::{CARDS, POOL, TEST};
use crate::support::property::seeded;

const CARD_COUNT: usize = 5;
const FIELDS: [&str; 7] =
    ["/cost", "/name", "/lore", "/effects/0/value", "/effects/0/duration", "/effects/1/value", "/upgrade/cost"];

#[derive(Clone, Debug)]
enum Step {
    Set { card: usize, field: &'static str },
    Remove { card: usize },
    Add { at: usize },
    Move { card: usize, to: usize },
    Comment { card: usize },
}

#[derive(Clone, Copy, Debug)]
enum LineEnds {
    Lf,
    Crlf,
    /// LF in the repository and CRLF in the files.
    Converted,
}

#[derive(Clone, Debug)]
struct Trial {
    ours: Vec<Step>,
    theirs: Vec<Step>,
    command: &'static str,
    line_ends: LineEnds,
    indents: [&'static str; 2],
}

fn card(id: &str) -> Value {
    let effects =
        json!([{ "type": "DAMAGE", "value": 1, "duration": 0 }, { "type": "POISON", "value": 1, "duration": 1 }]);
    // No step changes the text or the picture, so it is never in doubt which card is which.
    json!({
        "id": id, "name": id, "description": format!("Of {id}."), "texturePath": format!("{id}.png"),
        "cost": 1, "lore": format!("é {id}"), "effects": effects, "upgrade": { "cost": 1 },
    })
}

/// A card's `remark` is written as a comment above it.
fn after(mut cards: Vec<Value>, steps: &[Step], side: usize) -> Vec<Value> {
    for (index, step) in steps.iter().enumerate() {
        let (mark, count) = (100 * side + index, cards.len());
        let place = |card: &usize| cards.iter().position(|other| other["id"] == format!("card_{card}"));
        match step {
            Step::Add { at } => cards.insert(count.min(*at), card(&format!("new_{mark}"))),
            Step::Set { card, field } if let Some(place) = place(card) => {
                *cards[place].pointer_mut(field).unwrap() = mark.into()
            }
            Step::Remove { card } if let Some(place) = place(card) => drop(cards.remove(place)),
            Step::Move { card, to } if let Some(place) = place(card) => cards.swap(place, to % count),
            Step::Comment { card } if let Some(place) = place(card) => {
                cards[place]["remark"] = format!("// remark {mark}.").into()
            }
            _ => {}
        }
    }
    cards
}

fn write(folder: &Folder, cards: &[Value], indent: &str, line_ends: LineEnds) {
    let card = |card: &Value| {
        let mut card = card.clone();
        let remark =
            card.as_object_mut().unwrap().remove("remark").map(|remark| format!("{}\n", remark.as_str().unwrap()));
        format!("\n{}{card:#}", remark.unwrap_or_default()).replace('\n', "\n    ")
    };
    let ids = |gap: &str| cards.iter().map(|card| format!("{gap}{}", card["id"])).collect::<Vec<_>>().join(",");
    let files = [
        (
            CARDS,
            format!("{{\n  \"cards\": [{}\n  ]\n}}\n", cards.iter().map(card).collect::<Vec<_>>().join(","))
                .replace("  ", indent),
        ),
        (POOL, format!("{{\n  \"eligibleCardIds\": [{}\n  ]\n}}\n", ids("\n    "))),
        (TEST, format!("class T {{\n  Set<String> PENDING_UPGRADES =\n      Set.of({});\n}}\n", ids("\n          "))),
    ];
    for (name, text) in files {
        folder.write(name, text.replace('\n', if matches!(line_ends, LineEnds::Lf) { "\n" } else { "\r\n" }));
    }
}

fn parsed(text: &str) -> Value {
    let lines: Vec<&str> = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    serde_json::from_str(&lines.join("\n")).unwrap_or_else(|error| panic!("{error} in\n{text}"))
}

fn by_id(mut cards: Vec<Value>) -> Vec<Value> {
    cards.iter_mut().for_each(|card| drop(card.as_object_mut().unwrap().remove("remark")));
    cards.sort_by_key(|card| card["id"].to_string());
    cards
}

/// The text if every conflict is settled for git's first side, or its second.
fn settled(text: &str, for_first: bool) -> String {
    let mut is_kept = true;
    let keeps = |line: &&str| {
        let next = [("<<<<<<<", for_first), ("=======", !for_first), (">>>>>>>", true)]
            .into_iter()
            .find(|(marker, _)| line.starts_with(marker));
        is_kept = next.map_or(is_kept, |(_, kept)| kept);
        is_kept && next.is_none()
    };
    text.split_inclusive('\n').filter(keeps).collect()
}

/// The union of both sides' edits, and whether `winner` had to prevail somewhere.
fn union(base: &[Value], winner: &[Value], loser: &[Value]) -> (Vec<Value>, bool) {
    let [base, winner, loser] = [base, winner, loser].map(|cards| by_id(cards.into()));
    let find = |cards: &[Value], id: &Value| cards.iter().find(|card| card["id"] == *id).cloned();
    let mut cards: Vec<Value> =
        winner.iter().chain(&loser).filter(|card| find(&base, &card["id"]).is_none()).cloned().collect();
    let mut conflicts = false;
    for old in &base {
        match (find(&winner, &old["id"]), find(&loser, &old["id"])) {
            (Some(mut card), Some(other)) => {
                for field in FIELDS.into_iter().filter(|field| other.pointer(field) != old.pointer(field)) {
                    if card.pointer(field) == old.pointer(field) {
                        *card.pointer_mut(field).unwrap() = other.pointer(field).unwrap().clone()
                    } else {
                        conflicts = true
                    }
                }
                cards.push(card);
            }
            (kept, other) => {
                conflicts |= [&kept, &other].into_iter().flatten().any(|card| card != old);
                cards.extend(kept.filter(|card| card != old));
            }
        }
    }
    (by_id(cards), conflicts)
}

/// A new card may be a removed one under another name. That matters if the other side touches the removed one, and
/// `identity` tries those cases.
fn without_likely_renames(steps: &[Step], others: &[Step]) -> Vec<Step> {
    let touches = |other: &Step, removed: &usize| matches!(other, Step::Set { card, .. } | Step::Remove { card } | Step::Comment { card } if card == removed);
    let is_in_doubt =
        |step: &Step| matches!(step, Step::Remove { card } if others.iter().any(|other| touches(other, card)));
    let may_add = !steps.iter().any(is_in_doubt);
    steps.iter().filter(|step| may_add || !matches!(step, Step::Add { .. })).cloned().collect()
}

fn run(trial: &Trial) -> Result<(), TestCaseError> {
    let base: Vec<Value> = (0..CARD_COUNT).map(|index| card(&format!("card_{index}"))).collect();
    let ours = after(base.clone(), &without_likely_renames(&trial.ours, &trial.theirs), 1);
    let theirs = after(base.clone(), &without_likely_renames(&trial.theirs, &trial.ours), 2);
    let folder = Folder::new().committed();
    folder.git(&[
        "config",
        "core.autocrlf",
        if matches!(trial.line_ends, LineEnds::Converted) { "true" } else { "false" },
    ]);
    // Git would merge some files by lines itself. This way all that both sides change come to us.
    folder.write(".gitattributes", "*.json merge=binary\n*.java merge=binary\n");
    write(&folder, &base, "  ", trial.line_ends);
    folder.commit();
    folder.diverge(
        |folder| write(folder, &ours, trial.indents[0], trial.line_ends),
        |folder| write(folder, &theirs, trial.indents[1], trial.line_ends),
    );
    folder.try_git(&[trial.command, "theirs"]);
    if trial.ours.len().is_multiple_of(2) {
        folder.remove(".gitattributes");
        folder.git(&["update-index", "--force-remove", ".gitattributes"]);
        folder.git(&["checkout", "--merge", "."]);
    }
    let index = folder.git(&["ls-files", "--stage"]);
    let run = folder.run(&["merge"]);

    let (first, second) = if trial.command == "merge" { (&ours, &theirs) } else { (&theirs, &ours) };
    let text = folder.read(CARDS);
    for (for_first, (expected, conflicts)) in
        [(true, union(&base, first, second)), (false, union(&base, second, first))]
    {
        prop_assert_eq!(run.status, i32::from(conflicts), "{}\n{}", run.stderr, text);
        prop_assert_eq!(
            by_id(serde_json::from_value(parsed(&settled(&text, for_first))["cards"].take()).unwrap()),
            expected,
            "{}",
            text
        );
    }
    for remark in ours.iter().chain(&theirs).filter_map(|card| card["remark"].as_str()) {
        prop_assert_eq!(text.matches(remark).count(), 1, "{}\n{}", remark, text);
    }
    let has = |cards: &[Value], id: &Value| cards.iter().any(|card| card["id"] == *id);
    let mut ids: Vec<String> = ours
        .iter()
        .chain(&theirs)
        .map(|card| &card["id"])
        .filter(|id| !has(&base, id) || (has(&ours, id) && has(&theirs, id)))
        .map(Value::to_string)
        .collect();
    ids.sort();
    ids.dedup();
    let java = folder.read(TEST);
    let in_java = parsed(&format!("[{}]", &java[java.find('(').unwrap() + 1..java.find(')').unwrap()]));
    for list in [&in_java, &parsed(&folder.read(POOL))["eligibleCardIds"]] {
        let mut listed: Vec<String> = list.as_array().unwrap().iter().map(Value::to_string).collect();
        listed.sort();
        prop_assert_eq!(&listed, &ids);
    }
    for text in [text, java, folder.read(POOL)] {
        let crlf = if matches!(trial.line_ends, LineEnds::Lf) { 0 } else { text.matches('\n').count() };
        prop_assert_eq!(text.matches('\r').count(), crlf);
    }
    prop_assert_eq!(folder.git(&["ls-files", "--stage"]), index);
    Ok(())
}

fn trials() -> impl Strategy<Value = Trial> {
    let (card, place) = (|| 0..CARD_COUNT, || 0..2 * CARD_COUNT);
    let step = prop_oneof![
        5 => (card(), prop::sample::select(&FIELDS[..])).prop_map(|(card, field)| Step::Set { card, field }),
        2 => card().prop_map(|card| Step::Remove { card }),
        3 => place().prop_map(|at| Step::Add { at }),
        1 => (card(), place()).prop_map(|(card, to)| Step::Move { card, to }),
        2 => card().prop_map(|card| Step::Comment { card }),
    ];
    let steps = prop::collection::vec(step, 1..7);
    let indent = prop::sample::select(&["  ", "  ", "  ", "\t"][..]);
    let line_ends = prop::sample::select(&[LineEnds::Lf, LineEnds::Crlf, LineEnds::Converted][..]);
    (steps.clone(), steps, prop::sample::select(&["merge", "rebase"][..]), line_ends, [indent.clone(), indent])
        .prop_map(|(ours, theirs, command, line_ends, indents)| Trial { ours, theirs, command, line_ends, indents })
}

proptest! {
    // Starting git takes far longer on Windows.
    #![proptest_config(seeded(12, 80))]

    #[test]
    fn edits_merge_to_their_union_and_a_conflict_keeps_both_sides(trial in trials()) {
        run(&trial)?;
    }
}
