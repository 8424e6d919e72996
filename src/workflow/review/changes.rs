//! The changed cards, with their effect on the balance and the tests that use them.

use std::cell::LazyCell;
use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, bail};
use itertools::Itertools;
use serde::Serialize;

use crate::cards::diagnostics::CardContext;
use crate::cards::diff::{CardDiff, CardList, DiffKind, diff};
use crate::cards::facts::Facts;
use crate::cards::model::{EffectStats, Version, list_at_most};
use crate::checkout::project::TestClasses;
use crate::ide::balance::{CardStats, damage_of, per_energy};
use crate::system::git::CommittedFile;

/// The limit on balance changes, since each compares its card with every other.
const MAX_BALANCE_CHANGES: usize = 200;

pub struct Comparison {
    /// In the order of the file, and then those that were removed.
    pub cards: Vec<ChangedCard>,
    /// The name of the revision that the cards are compared with.
    pub since: String,
    /// That commit's short hash, unless they are changes from `HEAD`.
    pub earlier_commit: Option<String>,
    /// The Gradle task that runs the checkout's tests.
    pub test_task: &'static str,
}

#[derive(Serialize)]
pub struct ChangedCard {
    #[serde(flatten)]
    pub diff: CardDiff,
    pub tests: BTreeSet<String>,
    /// `None` unless a number has changed and the balance was asked for.
    #[serde(skip)]
    pub balance: Option<BalanceChange>,
}

impl Comparison {
    pub fn between(old: &CommittedFile, new: &str, facts: &Facts, with_balance: bool) -> Result<Self> {
        let list = CardList::read(new, &facts.vocabulary);
        let diffs = diff_since(old, &list, facts)?;
        let stats: LazyCell<Vec<CardStats>, _> = LazyCell::new(|| {
            (0..list.cards.len()).filter_map(|index| stats_of_card(list.text_of(index), facts)).collect()
        });
        let mut room = if with_balance { MAX_BALANCE_CHANGES } else { 0 };
        let classes = TestClasses::find(facts, &diffs.iter().flat_map(ids_of).collect());
        let with_tests = |diff: CardDiff| {
            let mut tests: BTreeSet<String> = ids_of(&diff).flat_map(|id| classes.of_card(id)).cloned().collect();
            if diff.change != DiffKind::Changed || diff.former_id().is_some() {
                tests.extend(classes.of_all_cards.iter().cloned());
            }
            let balance = (room > 0 && changes_balance(&diff)).then(|| {
                room -= 1;
                let texts =
                    [diff.old_span.map(|span| &old.text[span.range()]), diff.new_span.map(|span| &new[span.range()])];
                balance_change(texts, &stats, facts)
            });
            ChangedCard { diff, tests, balance }
        };
        let is_in_core =
            facts.sources.files().any(|file| file.source.path.ancestors().any(|folder| folder.ends_with("core/src")));
        Ok(Self {
            cards: diffs.into_iter().map(with_tests).collect(),
            since: old.name(),
            earlier_commit: old.hash_unless_head(),
            test_task: if is_in_core { ":core:test" } else { "test" },
        })
    }
}

/// The kind of change of each card that differs, by its id.
pub fn changed_ids(old: &CommittedFile, new: &str, facts: &Facts) -> Result<HashMap<String, DiffKind>> {
    let diffs = diff_since(old, &CardList::read(new, &facts.vocabulary), facts)?;
    // If a removed card and a current one have the same id, the current one counts.
    Ok(diffs.into_iter().rev().filter_map(|diff| Some((diff.card?, diff.change))).collect())
}

fn diff_since(old: &CommittedFile, new: &CardList, facts: &Facts) -> Result<Vec<CardDiff>> {
    let committed = CardList::read(&old.text, &facts.vocabulary);
    if committed.is_broken {
        bail!("the cards have syntax errors at {}", old.name());
    }
    Ok(diff(&committed, new, &facts.vocabulary))
}

/// A test may know a renamed card by either id.
fn ids_of(diff: &CardDiff) -> impl Iterator<Item = &str> {
    diff.card.as_deref().into_iter().chain(diff.former_id())
}

const MAX_NAMES: usize = 5;
/// The fields that the balance depends on.
const NUMBERS: [&str; 4] = ["cost", "effects", "rarity", "target"];

/// A cell for each of [`BALANCE`], which is empty if there is nothing to say.
pub type BalanceChange = [String; BALANCE.len()];

pub const BALANCE: [&str; 4] = ["Damage per energy", "Upgrade's damage per energy", "Now beats", "Now beaten by"];

fn changes_balance(diff: &CardDiff) -> bool {
    let is_number = |key: &String| NUMBERS.contains(&key.as_str());
    let has_new_numbers = diff.fields.iter().any(|field| field.path.iter().any(is_number) || field.field == "upgrade");
    diff.change == DiffKind::Added || (diff.change == DiffKind::Changed && has_new_numbers)
}

/// The stats of the base card with this text.
fn stats_of_card(card: &str, facts: &Facts) -> Option<CardStats> {
    CardContext::with_text(card, facts, |context| {
        let card = context.card.as_ref()?;
        CardStats::of(card, &card.base, facts)
    })
}

/// `texts` are the card's old and new text, and `cards` are the stats of all the current cards.
fn balance_change(texts: [Option<&str>; 2], cards: &[CardStats], facts: &Facts) -> BalanceChange {
    let damage = |is_upgrade: bool| {
        let of_card = |context: &CardContext| damage_per_energy(context.card.as_ref()?.version(is_upgrade)?);
        let [old, new] = texts.map(|text| CardContext::with_text(text?, facts, of_card));
        if old == new || texts[0].is_none() {
            return new.unwrap_or_default();
        }
        [old, new].map(|text| text.unwrap_or("none".into())).join(" → ")
    };
    let own = texts[1].and_then(|text| stats_of_card(text, facts));
    let names = |is_meant: fn(&CardStats, &CardStats) -> bool| {
        let meant = cards.iter().filter(|other| own.as_ref().is_some_and(|own| is_meant(own, other)));
        list_at_most(meant.map(|other| other.name.clone()).collect_vec().into_iter(), MAX_NAMES)
    };
    [damage(false), damage(true), names(|own, other| own.beats(other)), names(|own, other| other.beats(own))]
}

/// Such as "4.5" or "6, free". `None` where the card deals no damage.
fn damage_per_energy(version: &Version) -> Option<String> {
    let damage = damage_of(&EffectStats::of(version)?)?;
    Some(per_energy(damage, version.valid_cost()?).map_or(format!("{damage}, free"), |each| each.to_string()))
}
