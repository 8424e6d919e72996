//! What can be done for a card whose earlier form is not known: its base counts as right.

use super::checkpoint::Checkpoint;
use super::follow::{Followed, Follower, each_reading};
use super::plain::{PlainCard, PlainNumbers, PlainVersion, Text};
use super::upgrade_numbers::{Before, upgraded};
use super::wording::{Retold, Subject, Wording};
use crate::model::description::{Extent, SentenceSync};
use crate::model::is_blank;
use crate::project::Facts;

/// What becomes of a sentence on an effect that the card lacks, or of the lack of a sentence.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sentences {
    Keep,
    Correct,
}

/// The card made to agree with itself. There are two readings where a text and an effect give different numbers.
pub fn guess(now: &PlainCard, sentences: Sentences, facts: &Facts) -> Vec<Followed> {
    each_reading(now, facts, |follower| {
        let base = version(follower, &now.base, sentences, |numbers| Some(numbers.clone()))?;
        let upgrade = match &now.upgrade {
            Some(now) => Some(upgrade(follower, &base, now, sentences)?),
            None => None,
        };
        let card = now.with_versions(base, upgrade);
        let mut checkpoint = Checkpoint::of(&card, &facts.vocabulary);
        if let Some(upgrade) = &now.upgrade {
            keep_authors_numbers(&mut checkpoint, &follower.meant(None, upgrade)?.numbers);
        }
        Some((card, checkpoint))
    })
}

/// A number that we had to raise is ours, and must be derived again from the one that the author wrote.
fn keep_authors_numbers(checkpoint: &mut Checkpoint, written: &PlainNumbers) {
    let Some(origin) = &mut checkpoint.origin.upgrade else { return };
    for (_, slot) in origin.numbers.slots() {
        if let Some(number) = written.get(&slot).filter(|&number| Some(number) != origin.numbers.get(&slot)) {
            origin.numbers.set(&slot, number);
            checkpoint.unrelated.push(slot);
        }
    }
}

fn upgrade(
    follower: &mut Follower<'_>,
    base: &PlainVersion,
    now: &PlainVersion,
    sentences: Sentences,
) -> Option<PlainVersion> {
    let (base_numbers, factor) = (base.numbers.typed(follower.vocabulary)?, follower.scaffold_factor);
    let beat_the_base =
        |own: &PlainNumbers| Some(upgraded(Before { base: None, upgrade: own, unrelated: &[] }, &base_numbers, factor));
    let mut upgrade = version(follower, now, sentences, beat_the_base)?;
    upgrade.name = Text::new(format!("{}+", base.name.value));
    upgrade.rarity.clone_from(&base.rarity);
    follower.tell_apart(&mut upgrade, base)?;
    Some(upgrade)
}

/// `adjust` is given the numbers that the author means, and gives those that the version gets.
fn version(
    follower: &mut Follower<'_>,
    now: &PlainVersion,
    sentences: Sentences,
    adjust: impl Fn(&PlainNumbers) -> Option<PlainNumbers>,
) -> Option<PlainVersion> {
    let (target, vocabulary) = (follower.now.target.as_str(), follower.vocabulary);
    let meant = follower.meant(None, now)?;
    let numbers = adjust(&meant.numbers)?;
    let old_numbers = numbers.overlaid_with(&meant.numbers);
    let wording = Wording::new(now.description.clone(), meant.numbers, target, meant.left_alone);
    let mut told = wording.retell(Subject { numbers: &numbers, old_numbers: &old_numbers, target, vocabulary })?;
    if sentences == Sentences::Correct && !is_blank(&told.text.value) {
        let typed = numbers.typed(vocabulary)?;
        let ignored: Vec<_> = typed.effect_fields().filter(|&field| typed.is_ignored(field)).collect();
        let sync = SentenceSync::of(&told.text.value, Some(target), vocabulary, &typed);
        if !sync.has_right_effects() {
            let corrected = SentenceSync { left_alone: &ignored, ..sync }.run(Extent::WhatIsFalse);
            told = Retold { text: Text::new(corrected.text.text), is_sure: corrected.is_sure };
        }
    }
    Some(PlainVersion { description: follower.take(told, now), numbers, ..now.clone() })
}
