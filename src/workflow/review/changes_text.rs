//! Formats the changes as plain text for a terminal, or as Markdown for a review.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde_json::Value;
use strum::IntoEnumIterator;

use super::changes::{BALANCE, ChangedCard, Comparison};
use crate::cards::diff::{CardDiff, DiffKind};
use crate::cards::syntax::printable;
use crate::ide::markdown::{escape, table};

const NONE: &str = "none";
const UPGRADE: &str = "upgrade";
/// The fields that are shown in a card's heading.
const HEADING_FIELDS: [&str; 3] = ["type", "rarity", "target"];
const LONG_TEXTS: [&str; 3] = ["description", "lore", "texturePath"];
/// The fields that are shown even if they have not changed.
const ALWAYS_SHOWN: [&str; 2] = ["cost", "effects"];

/// A field of the base and of the upgrade, or one effect of each.
struct ChangeRow {
    label: String,
    base: Cell,
    upgrade: Cell,
}

struct Cell {
    old: Option<String>,
    new: Option<String>,
}

impl Comparison {
    /// One table of all the changed cards, followed by their details in a collapsed section.
    pub fn to_markdown(&self) -> String {
        let mut blocks = vec![format!("## Card changes\n\n{}\n", escape(&self.summary()))];
        if self.cards.is_empty() {
            return blocks.concat();
        }
        blocks.push(table(&["Card", "Base", "Upgrade"], self.diffs().map(overview)));
        let balance: Vec<Vec<String>> = self.cards.iter().filter_map(balance_row).collect();
        if !balance.is_empty() {
            blocks.push(table(&[&["Card"][..], &BALANCE].concat(), balance));
        }
        blocks.extend(self.test_commands().map(|[ours, gradle]| {
            format!("To run the tests that use these cards:\n\n```sh\n{ours}\n# or with Gradle alone:\n{gradle}\n```\n")
        }));
        blocks.push("<details>\n<summary>Field by field</summary>\n".into());
        blocks.extend(self.diffs().map(details));
        blocks.push("</details>\n".into());
        blocks.join("\n")
    }

    pub fn to_plain_text(&self) -> String {
        let mut text = String::new();
        for ChangedCard { diff: change, balance, .. } in &self.cards {
            let heading = format!("{}: {}; {}", title(change), change.change, heading_fields(change));
            text += &format!("{}\n", printable(heading.trim_end_matches([';', ' '])));
            let rows = rows(change);
            let base = rows.iter().map(|row| (row.label.clone(), &row.base));
            let upgrade = rows.iter().map(|row| (format!("{UPGRADE}.{}", row.label), &row.upgrade));
            let lines: Vec<(String, &Cell)> = base.chain(upgrade).filter(|(_, cell)| cell.is_changed()).collect();
            let width = lines.iter().map(|(label, _)| label.len()).max().unwrap_or(0).min(24);
            for (label, cell) in lines {
                text += &format!("  {:width$}  {}\n", printable(&label), cell.text(change.change, printable));
            }
            for (label, cell) in BALANCE.iter().zip(balance.iter().flatten()).filter(|(_, cell)| !cell.is_empty()) {
                text += &format!("  {label}: {}\n", printable(cell));
            }
            text.push('\n');
        }
        text += &format!("{}\n", printable(&self.summary()));
        text.extend(self.test_commands().map(|[ours, gradle]| {
            format!("To run the tests that use these cards:\n  {ours}\nOr with Gradle alone:\n  {gradle}\n")
        }));
        text
    }

    fn diffs(&self) -> impl Iterator<Item = &CardDiff> {
        self.cards.iter().map(|card| &card.diff)
    }

    fn summary(&self) -> String {
        let count = |kind: DiffKind| {
            let count = self.diffs().filter(|change| change.change == kind).count();
            (count > 0).then(|| format!("{count} {kind}"))
        };
        match DiffKind::iter().filter_map(count).join(", ").as_str() {
            "" => format!("No card has changed since {}.", self.since),
            counts => format!("Since {}: {counts}.", self.since),
        }
    }

    /// The cards are not an input of Gradle's test task, so without `--rerun` it may pass without running anything.
    fn test_commands(&self) -> Option<[String; 2]> {
        let tests: BTreeSet<&String> = self.cards.iter().flat_map(|change| &change.tests).collect();
        let filters: String = tests.iter().map(|class| format!(" --tests {class}")).collect();
        let since = self.earlier_commit.as_ref().map(|commit| format!(" --since {commit}")).unwrap_or_default();
        let commands = [format!("cards-lsp test{since}"), format!("./gradlew {} --rerun{filters}", self.test_task)];
        (!tests.is_empty()).then_some(commands)
    }
}

impl Cell {
    fn of(old: &Value, new: &Value, words: impl Fn(&Value) -> String) -> Self {
        // `5` and `"5"` have the same words, so they are shown as JSON.
        let is_plain = old == new || words(old) != words(new);
        let text = |value: &Value| (!value.is_null()).then(|| if is_plain { words(value) } else { value.to_string() });
        Self { old: text(old), new: text(new) }
    }

    fn is_changed(&self) -> bool {
        self.old != self.new
    }

    fn text(&self, kind: DiffKind, escape: fn(&str) -> String) -> String {
        if kind != DiffKind::Changed || !self.is_changed() {
            return self.new.as_deref().or(self.old.as_deref()).map(escape).unwrap_or_default();
        }
        [&self.old, &self.new].map(|text| text.as_deref().map_or(NONE.into(), escape)).join(" → ")
    }
}

/// A card's row in the first table: each changed number in full, and only the key of a changed text.
fn overview(change: &CardDiff) -> Vec<String> {
    let rows = rows(change);
    let column = |cell_of: fn(&ChangeRow) -> &Cell| {
        let part = |row: &ChangeRow| {
            let (cell, label) = (Some(cell_of(row)).filter(|cell| cell.is_changed())?, escape(&row.label));
            let text = cell.text(change.change, escape);
            match (row.label.as_str(), change.change) {
                (label, _) if label.starts_with("effects[") => Some(text),
                ("cost", _) => Some(format!("cost {text}")),
                (key, DiffKind::Changed) => {
                    Some(if LONG_TEXTS.contains(&key) { label } else { format!("{label} {text}") })
                }
                _ => None,
            }
        };
        rows.iter().filter_map(part).join("; ")
    };
    let kind = if change.change == DiffKind::Changed { String::new() } else { format!(", **{}**", change.change) };
    vec![escape(&title(change)) + &kind, column(|row| &row.base), column(|row| &row.upgrade)]
}

fn balance_row(card: &ChangedCard) -> Option<Vec<String>> {
    let cells = card.balance.as_ref()?;
    let has_something = cells.iter().any(|cell| !cell.is_empty());
    has_something.then(|| [title(&card.diff)].iter().chain(cells).map(|cell| escape(cell)).collect())
}

fn details(change: &CardDiff) -> String {
    let cell = |cell: &Cell| match (cell.text(change.change, escape), change.change) {
        (text, DiffKind::Changed) if cell.is_changed() => format!("**{text}**"),
        (text, _) => text,
    };
    let lines = rows(change).into_iter().map(|row| vec![escape(&row.label), cell(&row.base), cell(&row.upgrade)]);
    let heading = format!("{}: {}", title(change), change.change);
    let (heading, fields) = (escape(&heading), escape(&heading_fields(change)));
    format!("### {heading}\n\n{fields}\n\n{}", table(&["Field", "Base", "Upgrade"], lines))
}

fn latest(change: &CardDiff) -> &Value {
    if change.new.is_null() { &change.old } else { &change.new }
}

fn title(change: &CardDiff) -> String {
    let id = change.card.as_deref().unwrap_or("no id");
    latest(change)["name"].as_str().map_or(id.into(), |name| format!("{name} ({id})"))
}

fn heading_fields(change: &CardDiff) -> String {
    HEADING_FIELDS.iter().filter_map(|key| latest(change)[key].as_str()).join(", ")
}

fn rows(change: &CardDiff) -> Vec<ChangeRow> {
    let (old, new) = (&change.old, &change.new);
    let changed =
        change.fields.iter().filter_map(|field| field.field.trim_start_matches("upgrade.").split(['.', '[']).next());
    let is_in_heading =
        |key: &&str| change.change != DiffKind::Changed && (*key == "id" || HEADING_FIELDS.contains(key));
    let mut rows = Vec::new();
    for key in ALWAYS_SHOWN.into_iter().chain(changed).filter(|key| !is_in_heading(key)).unique() {
        let values = [&old[key], &new[key], &old[UPGRADE][key], &new[UPGRADE][key]];
        let row = |label: String, [old, new, old_upgrade, new_upgrade]: [&Value; 4], words: fn(&Value) -> String| {
            ChangeRow { label, base: Cell::of(old, new, words), upgrade: Cell::of(old_upgrade, new_upgrade, words) }
        };
        let effects = values.iter().filter_map(|value| Some(value.as_array()?.len())).max().unwrap_or(0);
        if key == "effects" && effects > 0 && values.iter().all(|value| value.is_array() || value.is_null()) {
            let effect_row =
                |index: usize| row(format!("{key}[{index}]"), values.map(|list| &list[index]), effect_words);
            rows.extend((0..effects).map(effect_row));
        } else {
            rows.push(row(key.into(), values, value_words));
        }
    }
    rows.retain(|row| [&row.base, &row.upgrade].iter().any(|cell| cell.old.is_some() || cell.new.is_some()));
    rows
}

/// Text whose white space would not show is quoted.
fn value_words(value: &Value) -> String {
    let is_plain = |text: &&str| text.split(' ').all(|word| !word.is_empty() && !word.contains(char::is_whitespace));
    value.as_str().filter(is_plain).map_or_else(|| value.to_string(), String::from)
}

/// "POISON 3 for 2 turns", with any other member after it.
fn effect_words(effect: &Value) -> String {
    let Some(members) = effect.as_object() else { return value_words(effect) };
    let mut parts: Vec<String> =
        ["type", "value"].iter().filter_map(|key| members.get(*key)).map(value_words).collect();
    match members.get("duration") {
        Some(turns) if *turns == 1 => parts.push("for 1 turn".into()),
        Some(turns) if *turns != 0 => parts.push(format!("for {turns} turns")),
        _ => {}
    }
    let others = members.iter().filter(|(key, _)| !["type", "value", "duration"].contains(&key.as_str()));
    parts.extend(others.map(|(key, value)| format!("({key} {})", value_words(value))));
    parts.join(" ")
}
