//! Rewrites a description for new numbers, without removing any of its words.
//!
//! It changes only numbers whose match is certain, and inserts words. Where that is not enough, it adds a correct
//! sentence and marks the result as one that the author should check.

use std::collections::BTreeSet;

use super::phrases::{self, NumberMeaning};
use super::reading::{NumberMatch, Reading};
use super::sentences::{add_sentence, cost_sentence, effect_sentence, turns};
use super::statements::Statement;
use crate::cards::model::{EffectKind, EffectStats, NumberField, Numbers, Quantity, ValueRole, is_blank};
use crate::cards::syntax::{Edit, Snippet, Span, TabStop, apply_edits};

/// A card's text and numbers, and the numbers that the text should give instead.
pub struct Rewrite<'a> {
    pub text: &'a str,
    pub target: Option<&'a str>,
    pub old: &'a [EffectStats<'a>],
    pub new: &'a [EffectStats<'a>],
    pub old_cost: i32,
    pub new_cost: i32,
    /// The text's numbers for these fields are not changed, even if they are wrong.
    pub left_alone: &'a [NumberField],
}

pub struct RewrittenText {
    pub text: Snippet,
    /// If false, the text may still hold an old number, or say something twice.
    pub is_sure: bool,
}

/// Writes `number` over a matched one, and makes "turn" or "turns" agree with it.
pub fn number_edit(text: &str, reading: &Reading, matched: &NumberMatch, number: i32, stop: Option<TabStop>) -> Edit {
    let mut edit = Edit::replace(matched.span, "");
    edit.new.push_part(stop, &number.to_string());
    let sentence = &reading.sentences[matched.sentence];
    if phrases::turns_word(sentence, matched.word) == Some(matched.word + 1) {
        let unit = sentence.words[matched.word + 1].span;
        let written = &text[matched.span.end..unit.end];
        let singular = written.strip_suffix(['s', 'S']).unwrap_or(written);
        if (number == 1) != (singular == written) && !text[unit.end..].starts_with("(s)") {
            edit.span.end = unit.end;
            edit.new.push(singular);
            if number != 1 {
                edit.new.push(if singular.ends_with(char::is_uppercase) { "S" } else { "s" });
            }
        }
    }
    edit
}

/// Takes the amount out of "2 Vulnerable", "2 stacks of Vulnerable" or "Vulnerable 2". If the text gives no turns, the
/// number meant those, and it moves to the end as `duration`.
pub fn hidden_value_edit(text: &str, reading: &Reading, matched: &NumberMatch, duration: i32) -> Option<Edit> {
    let name = reading.sentences[matched.sentence].words[matched.mention].span;
    let removed = if matched.span.start < name.start {
        Span::new(matched.span.start, name.start)
    } else if matched.mention + 1 == matched.word {
        Span::new(name.end, matched.span.end)
    } else {
        return None;
    };
    let gives_turns = |statement: &&Statement| {
        (statement.sentence, statement.amount_as_turns()) == (matched.sentence, Some(matched.word))
    };
    let has_turns = reading.matches_of(matched.effect, Quantity::Duration).next().is_some();
    let Some(statement) = reading.statements.iter().find(gives_turns).filter(|_| !has_turns) else {
        return Some(Edit::delete(removed));
    };
    let mut words = Snippet::from(format!("{} for ", &text[removed.end..statement.span.end]).as_str());
    words.append(&turns(duration, None));
    Some(Edit::replace(Span::new(removed.start, statement.span.end), words))
}

/// Takes " for 2 turns" out.
pub fn duration_removal(reading: &Reading, matched: &NumberMatch) -> Option<Edit> {
    let sentence = &reading.sentences[matched.sentence];
    if sentence.before(matched.word, 1) != "for" {
        return None;
    }
    let before = matched.word.checked_sub(2)?;
    let unit = phrases::turns_word(sentence, matched.word)?;
    Some(Edit::delete(Span::new(sentence.words[before].span.end, sentence.words[unit].span.end)))
}

/// Some words with the comma and the spaces before them.
pub fn with_gap(text: &str, words: Span) -> Span {
    Span::new(text[..words.start].trim_end_matches([' ', ',']).len(), words.end)
}

impl RewrittenText {
    /// The title of an edit that writes this text.
    pub fn title(&self, title: &str) -> String {
        if self.is_sure { title.into() } else { format!("{title}; check the text") }
    }
}

impl<'a> Rewrite<'a> {
    /// Prepares to turn a text about the `old` numbers into one about `new`.
    pub fn new(text: &'a str, target: Option<&'a str>, old: &'a Numbers<'a>, new: &'a Numbers<'a>) -> Self {
        Self {
            text,
            target,
            old: &old.effects,
            new: &new.effects,
            old_cost: old.cost,
            new_cost: new.cost,
            left_alone: &[],
        }
    }

    /// For an upgrade, whose text must differ from the base's even if that was already wrong.
    pub fn run_for_upgrade(&self) -> RewrittenText {
        let mut rewritten = self.run();
        if rewritten.text.text == self.text {
            add_sentence(&mut rewritten.text, &cost_sentence(self.new_cost));
            rewritten.is_sure = false;
        }
        rewritten
    }

    pub fn run(&self) -> RewrittenText {
        let reading = Reading::new(self.text, self.old);
        let (mut edits, mut unstated) = (Vec::new(), BTreeSet::new());
        for matches in reading.matches.chunk_by(|one, other| one.span == other.span) {
            match self.edits_of_number(&reading, matches) {
                Some(more) => edits.extend(more),
                None => unstated.extend(matches.iter().map(|matched| matched.effect)),
            }
        }
        if !self.left_alone.contains(&NumberField::Cost) {
            let cost = Snippet::stop(TabStop::field("cost"), &self.new_cost.to_string());
            let stale = reading.costs().filter(|&(_, written)| written != self.new_cost);
            edits.extend(stale.map(|(span, _)| Edit::replace(span, cost.clone())));
        }
        let mut text = if is_blank(self.text) { Snippet::default() } else { apply_edits(self.text, &edits) };

        let names_nothing = reading.mentions.iter().all(Vec::is_empty) && reading.matches.is_empty();
        if is_blank(self.text) || (names_nothing && self.old != self.new) {
            unstated.extend(0..self.new.len());
        }
        let is_unmatched =
            |&(effect, quantity): &(usize, Quantity)| reading.matches_of(effect, quantity).next().is_none();
        let after = Reading::new(&text.text, self.new);
        // Moving an amount to the turns gives a duration that the text had no match for.
        let is_stated_now = |&(effect, quantity): &(usize, Quantity)| {
            self.new[effect].kind.value == ValueRole::Hidden && after.matches_of(effect, quantity).next().is_some()
        };
        unstated
            .extend(self.changes().filter(|slot| is_unmatched(slot) && !is_stated_now(slot)).map(|(effect, _)| effect));
        let is_wrong =
            |matched: &&NumberMatch| matched.is_wrong(self.new) && !self.left_alone.contains(&matched.field());
        unstated.extend(after.matches.iter().filter(is_wrong).map(|matched| matched.effect));

        // A text of pure flavour gets all its effects or none. Stating only some would read as if those were all.
        if !unstated.is_empty() && reading.matches.is_empty() {
            let added: Vec<&EffectKind> = unstated.iter().map(|&effect| self.new[effect].kind).collect();
            let is_due = |&effect: &usize| !reading.names(effect) || added.contains(&self.new[effect].kind);
            unstated.extend((0..self.new.len()).filter(is_due));
        }
        for &effect in &unstated {
            let sentence = effect_sentence(self.new[effect], self.target, |quantity| self.stop(effect, quantity));
            add_sentence(&mut text, &sentence);
        }
        if self.new_cost != self.old_cost && reading.costs().next().is_none() {
            add_sentence(&mut text, &cost_sentence(self.new_cost));
        }
        let is_sure = is_blank(self.text) || (unstated.is_empty() && !self.leaves_a_related_number(&reading));
        RewrittenText { text, is_sure }
    }

    /// The edits after which one number is true of every effect that it matches. `None` if that is not certain.
    fn edits_of_number(&self, reading: &Reading, matches: &[NumberMatch]) -> Option<Vec<Edit>> {
        let last = matches.iter().max_by_key(|matched| matched.mention)?;
        if matches.iter().all(|matched| self.left_alone.contains(&matched.field())) {
            return Some(Vec::new());
        } else if last.is_hidden(self.new) {
            let stands_alone = last.is_certain && last.mention.abs_diff(last.word) == 1;
            let edit = hidden_value_edit(self.text, reading, last, self.new[last.effect].duration);
            return Some(if stands_alone { Vec::from_iter(edit) } else { Vec::new() });
        }
        if matches.iter().all(|matched| self.wanted(matched) == matched.written) {
            return Some(Vec::new());
        }
        if matches.iter().any(|matched| !matched.is_certain || self.wanted(matched) == 0)
            || has_ambiguous_twin(reading, last)
        {
            return None;
        }
        let are_all_alike = matches.iter().all(|matched| self.wanted(matched) == self.wanted(last));
        if !are_all_alike && last.quantity == Quantity::Value {
            return self.separate_hits(reading, matches);
        }
        let mut edits = Vec::new();
        if self.wanted(last) != last.written {
            edits.push(number_edit(self.text, reading, last, self.wanted(last), self.stop(last.effect, last.quantity)));
        }
        if !are_all_alike {
            for matched in matches.iter().filter(|matched| matched.effect != last.effect) {
                edits.push(self.own_duration(reading, matched, matches)?);
            }
        }
        Some(edits)
    }

    /// Makes "Deal 6 damage twice" read "Deal 4 damage, then deal 6 damage".
    fn separate_hits(&self, reading: &Reading, matches: &[NumberMatch]) -> Option<Vec<Edit>> {
        let (first, others) = matches.split_first()?;
        let statement = reading.statements.iter().find(|statement| statement.span.meets(first.span))?;
        let (_, count) = statement.hits?;
        let mut rest = Snippet::default();
        for NumberMatch { effect, .. } in others {
            let mut sentence = effect_sentence(self.new[*effect], self.target, |_| None).text;
            sentence.get_mut(..1).into_iter().for_each(str::make_ascii_lowercase);
            rest.push(&format!(", then {}", sentence.trim_end_matches('.')));
        }
        let number =
            number_edit(self.text, reading, first, self.wanted(first), self.stop(first.effect, first.quantity));
        let mut edits = vec![number, Edit::delete(with_gap(self.text, count)), Edit::insert(statement.span.end, rest)];
        edits.sort_by_key(|edit| edit.span);
        Some(edits)
    }

    /// Makes "Feeble and 4 Poison for 3 turns" read "Feeble for 2 turns and 4 Poison for 3 turns".
    fn own_duration(&self, reading: &Reading, matched: &NumberMatch, sharing: &[NumberMatch]) -> Option<Edit> {
        let sentence = &reading.sentences[matched.sentence];
        let is_named_alone = sharing.iter().filter(|other| other.mention == matched.mention).count() == 1;
        let is_listed = matched.mention < matched.word && matches!(sentence.word(matched.mention + 1), "and" | ",");
        let is_named_here = reading.mentions[matched.sentence]
            .iter()
            .any(|mention| mention.index == matched.mention && mention.effects.contains(&matched.effect));
        (matched.quantity == Quantity::Duration && is_named_alone && is_listed && is_named_here).then(|| {
            let mut words = Snippet::from(" for ");
            words.append(&turns(self.wanted(matched), self.stop(matched.effect, matched.quantity)));
            Edit::insert(sentence.words[matched.mention].span.end, words)
        })
    }

    /// Whether a number that stays may depend on one that changes, as a total or a bonus does.
    fn leaves_a_related_number(&self, reading: &Reading) -> bool {
        reading.unmatched_numbers().any(|number| match number.meaning {
            NumberMeaning::Amount { .. } => self.changes().any(|(effect, _)| number.could_be_value_of(effect)),
            NumberMeaning::Derived => self.old != self.new,
            NumberMeaning::Cost { certain } => !certain && self.old_cost != self.new_cost,
            _ => false,
        })
    }

    /// The numbers that change and that card text should give.
    fn changes(&self) -> impl Iterator<Item = (usize, Quantity)> {
        let slots = (0..self.new.len()).flat_map(|effect| Quantity::BOTH.map(|quantity| (effect, quantity)));
        slots.filter(|&(effect, quantity)| {
            self.stop(effect, quantity).is_some()
                && (quantity == Quantity::Duration || self.new[effect].kind.value == ValueRole::Amount)
        })
    }

    /// The tab stop of a number, if it changes.
    fn stop(&self, effect: usize, quantity: Quantity) -> Option<TabStop> {
        (self.old[effect].number(quantity) != self.new[effect].number(quantity)).then(|| quantity.stop(effect))
    }

    fn wanted(&self, matched: &NumberMatch) -> i32 {
        self.new[matched.effect].number(matched.quantity)
    }
}

/// Whether another number states the same value for the same effect just as directly, so that either may be flavour.
pub(super) fn has_ambiguous_twin(reading: &Reading, matched: &NumberMatch) -> bool {
    let phrase_kind = |meaning: &NumberMeaning| match meaning {
        NumberMeaning::Amount { phrase_kind, .. } => Some(*phrase_kind),
        _ => None,
    };
    let number = reading.numbers.iter().find(|number| number.span == matched.span);
    let Some(own) = number.and_then(|number| phrase_kind(&number.meaning)) else { return false };
    reading.unmatched_numbers().any(|other| {
        other.written == matched.written
            && phrase_kind(&other.meaning) == Some(own)
            && other.could_be_value_of(matched.effect)
    })
}
