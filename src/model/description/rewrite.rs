//! Changes a description so that it tells the truth about new numbers.

use std::collections::BTreeSet;

use super::phrases::{self, Meaning};
use super::{Reading, Stats, Tie};
use crate::model::{Card, Numbers, Quantity, is_blank};
use crate::syntax::{Edit, Snippet, Span, apply_edits};

const EVERY_ENEMY: &str = "ALL_ENEMIES";

/// A card's text and numbers, and the numbers that the text should give instead.
pub struct Rewrite<'a> {
    pub text: &'a str,
    pub target: Option<&'a str>,
    pub old: &'a [Stats<'a>],
    pub new: &'a [Stats<'a>],
    pub old_cost: i32,
    pub new_cost: i32,
}

/// The tab stop that links a number of an effect to the same number in the text.
pub const fn stop_of(effect: usize, quantity: Quantity) -> usize {
    2 * effect + quantity as usize + 1
}

/// The tab stop of the cost, which comes after every effect's.
pub const fn cost_stop(effects: usize) -> usize {
    stop_of(effects, Quantity::Value)
}

/// Fresh card text for these effects, with a tab stop on each number.
pub fn describe(effects: &[Stats<'_>], target: Option<&str>) -> Snippet {
    let nothing: Vec<Stats<'_>> = effects.iter().map(|&stats| Stats { value: 0, duration: 0, ..stats }).collect();
    Rewrite { text: "", target, old: &nothing, new: effects, old_cost: 0, new_cost: 0 }.sentences_for(0..effects.len())
}

/// Puts `number` in the place of a tied one, and makes "turn" or "turns" agree with it.
pub fn number_edit(text: &str, reading: &Reading, tie: &Tie, number: i32, stop: Option<usize>) -> Edit {
    let mut edit = Edit::replace(tie.span, "");
    edit.new.push_part(stop, &number.to_string());
    let sentence = &reading.sentences[tie.sentence];
    if phrases::turns_word(sentence, tie.word) == Some(tie.word + 1) {
        let unit = sentence.words[tie.word + 1].span;
        let written = &text[tie.span.end..unit.end];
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

/// Takes the number out of "2 Vulnerable", "2 stacks of Vulnerable" or "Vulnerable 2".
pub fn unspoken_value_edit(reading: &Reading, tie: &Tie) -> Option<Edit> {
    let words = &reading.sentences[tie.sentence].words;
    let name = words[tie.mention?].span;
    if tie.span.start < name.start {
        return Some(Edit::delete(Span::new(tie.span.start, name.start)));
    }
    (tie.mention == Some(tie.word - 1)).then(|| Edit::delete(Span::new(name.end, tie.span.end)))
}

impl<'a> Rewrite<'a> {
    /// From the base card's text to its upgrade's.
    pub fn between(card: &Card<'a>, old: &'a Numbers<'a>, new: &'a Numbers<'a>) -> Option<Self> {
        let (text, target) = (card.base.description.get()?, card.target_name());
        Some(Self { text, target, old: &old.effects, new: &new.effects, old_cost: old.cost, new_cost: new.cost })
    }

    /// The text with just the changed numbers replaced, as far as it can carry them.
    pub fn run(&self) -> Snippet {
        let mut reading = Reading::new(self.text, self.old);
        if !reading.is_complete {
            return self.with_only_fresh_text();
        }
        self.tie_unexplained_numbers(&mut reading);
        let afresh = self.sentences_to_replace(&reading);

        let mut edits = self.number_edits(&reading, &afresh);
        let mut told: BTreeSet<usize> =
            reading.ties.iter().filter(|tie| !afresh.contains(&tie.sentence)).map(|tie| tie.effect).collect();
        for &sentence in &afresh {
            let subjects: Vec<usize> =
                self.subjects(&reading, sentence).filter(|&effect| told.insert(effect)).collect();
            edits.push(Edit::replace(reading.sentences[sentence].span, self.sentences_for(subjects)));
        }
        let cost = reading.numbers.iter().find(|number| {
            matches!(number.meaning, Meaning::Cost)
                && number.written == self.old_cost
                && !afresh.contains(&number.sentence)
        });
        let cost_changed = self.new_cost != self.old_cost;
        let new_cost = Snippet::stop(cost_stop(self.new.len()), &self.new_cost.to_string());
        edits.extend(cost.filter(|_| cost_changed).map(|cost| Edit::replace(cost.span, new_cost.clone())));

        let mut text = if is_blank(self.text) { Snippet::default() } else { apply_edits(self.text, &edits) };
        let names_nothing = told.is_empty() && reading.mentions.iter().all(Vec::is_empty);
        let untold = (0..self.new.len()).filter(|effect| {
            let is_needed =
                self.old[*effect] != self.new[*effect] || (names_nothing && (!cost_changed || is_blank(self.text)));
            is_needed && !told.contains(effect)
        });
        add_sentence(&mut text, &self.sentences_for(untold));
        if cost_changed && cost.is_none() {
            let mut sentence = Snippet::from("Costs ");
            sentence.append(&new_cost);
            sentence.push(" energy.");
            add_sentence(&mut text, &sentence);
        }
        if self.is_true_and_new(&text.text) { text } else { self.with_only_fresh_text() }
    }

    fn is_true_and_new(&self, text: &str) -> bool {
        text != self.text && !Reading::new(text, self.new).ties.iter().any(|tie| tie.contradicts(self.new))
    }

    fn with_only_fresh_text(&self) -> Snippet {
        let mut text = self.sentences_for(0..self.new.len());
        if self.new_cost != self.old_cost || text.text == self.text {
            add_sentence(&mut text, &format!("Costs {} energy.", self.new_cost).into());
        }
        text
    }

    /// "Hit for 6", or text in another language, names no effect. A number there that equals a
    /// changed one is still that number.
    fn tie_unexplained_numbers(&self, reading: &mut Reading) {
        for (effect, quantity) in self.changes() {
            let number = reading.numbers.iter().find(|number| {
                let sentence = &reading.sentences[number.sentence];
                let is_foreign = reading.mentions.iter().all(Vec::is_empty)
                    && phrases::is_in_another_language(sentence, number.word);
                let could_be_it = match number.meaning {
                    Meaning::Unexplained => is_foreign || phrases::has_verb_before(sentence, number.word),
                    Meaning::Turns { certain } => certain && quantity == Quantity::Duration && !reading.names(effect),
                    _ => false,
                };
                could_be_it
                    && number.written == self.old[effect].number(quantity)
                    && !sentence.words[number.word].is_spelled_number()
                    && reading.ties_at(number.span).next().is_none()
            });
            if let Some(number) = number.filter(|_| reading.ties_to(effect, quantity).next().is_none()) {
                reading.ties.push(number.tie(effect, quantity, None));
            }
        }
    }

    /// The sentences that cannot carry the new numbers.
    fn sentences_to_replace(&self, reading: &Reading) -> BTreeSet<usize> {
        let mut afresh = BTreeSet::new();
        for tie in &reading.ties {
            let is_torn = reading.ties_at(tie.span).any(|other| self.wanted(other) != self.wanted(tie));
            let lasts_no_turns = tie.quantity == Quantity::Duration && self.wanted(tie) == 0;
            if is_torn || lasts_no_turns || (tie.is_unspoken(self.new) && unspoken_value_edit(reading, tie).is_none()) {
                afresh.insert(tie.sentence);
            }
        }
        for (effect, quantity) in self.changes() {
            let homes = (0..reading.sentences.len())
                .filter(|&sentence| self.subjects(reading, sentence).any(|other| other == effect));
            let is_untied = reading.ties_to(effect, quantity).next().is_none();
            afresh.extend(homes.filter(|&sentence| {
                is_untied
                    || reading
                        .numbers
                        .iter()
                        .any(|number| number.sentence == sentence && matches!(number.meaning, Meaning::Derived))
            }));
        }
        // An effect is written afresh whole, so its other sentences go too.
        let moved: Vec<usize> =
            reading.ties.iter().filter(|tie| afresh.contains(&tie.sentence)).map(|tie| tie.effect).collect();
        afresh.extend(reading.ties.iter().filter(|tie| moved.contains(&tie.effect)).map(|tie| tie.sentence));
        afresh
    }

    fn number_edits(&self, reading: &Reading, afresh: &BTreeSet<usize>) -> Vec<Edit> {
        let mut done = BTreeSet::new();
        let ties = reading.ties.iter().filter(|tie| !afresh.contains(&tie.sentence) && done.insert(tie.span));
        ties.filter_map(|tie| {
            if tie.is_unspoken(self.new) {
                return unspoken_value_edit(reading, tie);
            }
            let wanted = self.wanted(tie);
            let stop = self.stop(tie.effect, tie.quantity);
            (wanted != tie.written).then(|| number_edit(self.text, reading, tie, wanted, stop))
        })
        .collect()
    }

    /// The effects that a sentence tells of, as flavour does not, in the card's order.
    fn subjects<'r>(&self, reading: &'r Reading, sentence: usize) -> impl Iterator<Item = usize> + 'r {
        (0..self.old.len()).filter(move |&effect| {
            let mut ties = reading.ties.iter().filter(|tie| tie.effect == effect).peekable();
            if ties.peek().is_some() {
                return ties.any(|tie| tie.sentence == sentence);
            }
            let is_named = reading.names(effect);
            reading.mentions[sentence].iter().any(|mention| {
                let names_it = mention.effects.contains(&effect)
                    || (!is_named && mention.effects.is_empty() && mention.loose.contains(&effect));
                names_it && phrases::is_instruction(&reading.sentences[sentence], mention)
            })
        })
    }

    fn sentences_for(&self, effects: impl IntoIterator<Item = usize>) -> Snippet {
        let mut text = Snippet::default();
        for effect in effects {
            add_sentence(&mut text, &self.sentence_for(effect));
        }
        text
    }

    fn sentence_for(&self, effect: usize) -> Snippet {
        let Stats { kind, value, duration } = self.new[effect];
        let template = kind.lasting_sentence.as_ref().filter(|_| duration > 0).unwrap_or(&kind.sentence);
        let mut sentence = Snippet::default();
        for part in template.split_inclusive('}') {
            let (literal, name) = part.rfind('{').map_or((part, ""), |index| part.split_at(index));
            sentence.push(literal);
            match name {
                "{value}" => sentence.push_part(self.stop(effect, Quantity::Value), &value.to_string()),
                "{turns}" => {
                    sentence.push_part(self.stop(effect, Quantity::Duration), &duration.to_string());
                    sentence.push(if duration == 1 { " turn" } else { " turns" });
                }
                "{targets}" => sentence.push(if self.target == Some(EVERY_ENEMY) { " to all enemies" } else { "" }),
                _ => sentence.push(name),
            }
        }
        sentence
    }

    fn changes(&self) -> impl Iterator<Item = (usize, Quantity)> {
        let slots = (0..self.new.len()).flat_map(|effect| Quantity::BOTH.map(|quantity| (effect, quantity)));
        slots.filter(|&(effect, quantity)| self.stop(effect, quantity).is_some())
    }

    /// The tab stop of a number, if it changes.
    fn stop(&self, effect: usize, quantity: Quantity) -> Option<usize> {
        (self.old[effect].number(quantity) != self.new[effect].number(quantity)).then(|| stop_of(effect, quantity))
    }

    fn wanted(&self, tie: &Tie) -> i32 {
        self.new[tie.effect].number(tie.quantity)
    }
}

fn add_sentence(text: &mut Snippet, sentence: &Snippet) {
    if !text.text.is_empty() && !sentence.text.is_empty() {
        text.push(if text.text.ends_with(char::is_alphanumeric) { "." } else { "" });
        text.push(if text.text.ends_with(char::is_whitespace) { "" } else { " " });
    }
    text.append(sentence);
}
