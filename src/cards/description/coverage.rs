//! Compares a description with its card as a whole: the effects that it invents or omits, and the targets that it
//! names.

use super::lexicon::{Verb, WordRole};
use super::phrases::{self, NumberMeaning};
use super::reading::{NumberMatch, Reading};
use super::sentences::{EVERY_ENEMY, ONE_ENEMY};
use super::statements::Statement;
use super::words::Sentence;
use crate::cards::model::{DurationRule, EffectStats, Quantity, Vocabulary, is_built_in};
use crate::cards::syntax::{Edit, Span};

/// Words that suggest a rule. A sentence with one of them may give an effect in words that we do not know.
#[rustfmt::skip]
const SIGNS_OF_A_RULE: &[&str] = &[
    "enemy", "enemies", "foe", "foes", "target", "targets", "turn", "turns", "round", "rounds", "combat", "%", "twice",
    "again", "also", "yourself", "weak", "weaken", "weakens", "weakened", "expose", "exposed", "venom", "ailments",
];
/// A sentence with one of these words already names its target.
const SIGNS_OF_A_TARGET: &[&str] =
    &["enemy", "enemies", "foe", "foes", "target", "targets", "all", "everyone", "it", "its", "them", "their"];
/// Effects whose words are everyday English, and so may also describe an effect type that we do not know.
const EVERYDAY_EFFECTS: &[&str] = &["DAMAGE", "PIERCE", "HEAL", "CLEANSE"];
const SIGNS_OF_PIERCING: &[&str] = &["block", "armo", "ignor", "bypass", "through"];
/// Each phrase for a target, with the phrase for the other target.
const ALL_TO_ONE: &[(&str, &str)] = &[
    ("all enemies '", "an enemy's"),
    ("all enemies", "an enemy"),
    ("all foes", "a foe"),
    ("every enemy", "an enemy"),
    ("every foe", "a foe"),
    ("each enemy", "an enemy"),
];
const ONE_TO_ALL: &[(&str, &str)] = &[
    ("an enemy ' s", "each enemy's"),
    ("the enemy ' s", "each enemy's"),
    ("an enemy", "all enemies"),
    ("the enemy", "all enemies"),
    ("one enemy", "all enemies"),
    ("a single enemy", "all enemies"),
    ("a foe", "all foes"),
    ("one foe", "all foes"),
];

pub struct EffectCoverage<'a> {
    pub text: &'a str,
    pub effects: &'a [EffectStats<'a>],
    pub target: Option<&'a str>,
    pub reading: Reading<'a>,
    /// The statements that are certainly rules, each with the card's effects that it gives.
    pub statements: Vec<Statement<'a>>,
}

impl<'a> EffectCoverage<'a> {
    pub fn new(
        text: &'a str,
        effects: &'a [EffectStats<'a>],
        target: Option<&'a str>,
        vocabulary: &'a Vocabulary,
    ) -> Self {
        Self::after_losing(&[], text, effects, target, vocabulary)
    }

    /// Like [`Self::new`], for a text that was also written for the `lost` effects, which the card no longer has.
    pub(super) fn after_losing(
        lost: &[&str],
        text: &'a str,
        effects: &'a [EffectStats<'a>],
        target: Option<&'a str>,
        vocabulary: &'a Vocabulary,
    ) -> Self {
        let reading = Reading::with_all_statements(text, effects, vocabulary);
        let mut statements: Vec<Statement<'a>> = Vec::new();
        for statement in reading.statements.iter().filter(|statement| statement.is_certain) {
            let given = given_effects(statement, &reading, effects, &statements);
            let is_lost = lost.contains(&statement.kind.name.as_str());
            if !given.is_empty()
                || is_lost
                || !(statement.is_vague || may_be_a_paraphrase(statement, &reading, effects))
            {
                statements.push(Statement { effects: given, ..statement.clone() });
            }
        }
        Self { text, effects, target, statements, reading }
    }

    /// If a statement gives the wrong number of hits, returns the words that say so and the right number.
    pub fn wrong_hits(&self, statement: &Statement) -> Option<(Span, usize)> {
        let ((said, words), kind) = (statement.hits?, self.effects[*statement.effects.first()?].kind);
        let count = self.effects.iter().filter(|stats| stats.kind == kind).count();
        // "Deal 2 damage 3 times" may be how a lasting effect works.
        let lasts = self.effects[statement.effects[0]].duration > 0 && statement.turns.is_none();
        // Other words may give the rest of the hits.
        let is_alone = || {
            let is_same = |stats: &EffectStats| stats.kind != kind || *stats == self.effects[statement.effects[0]];
            let is_in_statement = |matched: &NumberMatch| self.statement_at(matched.sentence, matched.word).is_some();
            self.statements.iter().filter(|other| other.kind == statement.kind).count() == 1
                && self.effects.iter().all(is_same)
                && self.reading.matches.iter().all(is_in_statement)
                && !self.has_other_rules()
        };
        let is_wrong = said > count || (said < count && is_alone());
        (is_wrong && statement.unknown.is_empty() && !lasts).then_some((words, count))
    }

    pub fn inventions(&self) -> impl Iterator<Item = &Statement<'a>> {
        self.statements.iter().filter(|statement| statement.is_invented())
    }

    /// Whether a part of the text belongs to a statement that is false as a whole.
    pub fn is_invented(&self, part: Span) -> bool {
        self.inventions().any(|statement| statement.span.start <= part.start && part.end <= statement.span.end)
    }

    /// The effects that the text surely leaves out, though it states others.
    pub fn omissions(&self) -> Vec<usize> {
        let is_stated = self.statements.iter().any(|statement| !statement.is_invented());
        let unstated: Vec<usize> = if is_stated { self.unstated().collect() } else { Vec::new() };
        if unstated.is_empty() || self.has_other_rules() {
            return Vec::new();
        }
        unstated.into_iter().filter(|&effect| !self.hints_at(effect)).collect()
    }

    /// The effect that a statement names too loosely, as "Deal 6 damage." does on a card whose damage is piercing.
    pub fn understated(&self, statement: &Statement) -> Option<usize> {
        let is_loose =
            |&effect: &usize| self.effects[effect].kind.name != statement.kind.name && !self.reading.names(effect);
        let effect = statement.effects.first().copied().filter(is_loose)?;
        let sentence = &self.reading.sentences[statement.sentence];
        let is_target = |word: usize| matches!(sentence.word(word), "to" | "all" | "an" | "enemy" | "enemies");
        let is_bare = statement.words.clone().skip(3).all(is_target);
        let is_hint = |index: usize, word: usize| {
            let text = self.reading.sentences[index].word(word);
            SIGNS_OF_PIERCING.iter().any(|sign| text.contains(sign)) && self.statement_at(index, word).is_none()
        };
        let mut sentences = self.reading.sentences.iter().enumerate();
        let has_hint = sentences.any(|(index, sentence)| (0..sentence.words.len()).any(|word| is_hint(index, word)));
        (is_bare && !has_hint && !self.has_other_rules()).then_some(effect)
    }

    /// For each phrase that names the wrong enemies, the edit that names the right ones.
    pub fn wrong_targets(&self) -> Vec<Edit> {
        let phrases = match self.target {
            Some(ONE_ENEMY) => ALL_TO_ONE,
            Some(EVERY_ENEMY) => ONE_TO_ALL,
            _ => return Vec::new(),
        };
        let mut edits = Vec::new();
        for (index, sentence) in self.reading.sentences.iter().enumerate() {
            for word in 0..sentence.words.len() {
                let phrase_at = |&(wrong, right)| Some((phrases::phrase_len(sentence, word, wrong)?, right));
                let found = phrases.iter().find_map(phrase_at);
                let Some((len, right)) = found else { continue };
                let is_whole = right.ends_with("'s")
                    || phrases::ends_statement(sentence, word + len)
                    || sentence.word(word + len) == "'";
                if is_whole && self.is_target_of_effect(index, word) {
                    edits.push(Edit::replace(sentence.span_of(word..word + len), right));
                }
            }
        }
        edits
    }

    /// On a card that hits every enemy, the edits that say so in each sentence that names no one.
    pub(super) fn missing_targets(&self) -> Vec<Edit> {
        let mut edits = Vec::new();
        for group in self.statements.chunk_by(|one, other| one.sentence == other.sentence) {
            let (last, sentence) = (&group[group.len() - 1], &self.reading.sentences[group[0].sentence]);
            if self.target != Some(EVERY_ENEMY) || last.is_invented() || names_a_target(sentence) {
                continue;
            }
            // "Apply 2 Poison to all enemies for 3 turns", "Deal 2 damage to all enemies, ignoring Block".
            let is_afterthought = |&word: &usize| matches!(sentence.word(word), "for" | "over" | "," | "(");
            let end = last.words.clone().skip(2).find(is_afterthought).unwrap_or(last.words.end);
            let removes = last.verb.is_some_and(|verb| sentence.role(verb) == WordRole::Verb(Verb::Remove));
            let lead = if removes { "on" } else { "to" };
            edits.push(Edit::insert(sentence.words[end - 1].span.end, format!(" {lead} all enemies")));
        }
        edits
    }

    /// Whether the card hits every enemy, and its text gives numbers without naming anyone.
    pub(super) fn omits_target(&self) -> bool {
        self.target == Some(EVERY_ENEMY)
            && !self.reading.matches.is_empty()
            && !self.reading.sentences.iter().any(names_a_target)
    }

    /// The effects that no statement and no number gives.
    pub(super) fn unstated(&self) -> impl Iterator<Item = usize> {
        let matches = || self.reading.matches.iter().filter(|matched| !self.is_invented(matched.span));
        (0..self.effects.len()).filter(move |&effect| {
            !self.statements.iter().any(|statement| statement.effects.contains(&effect))
                && !matches().any(|matched| matched.effect == effect)
        })
    }

    pub(super) fn statement_at(&self, sentence: usize, word: usize) -> Option<&Statement<'a>> {
        self.statements.iter().find(|statement| statement.sentence == sentence && statement.words.contains(&word))
    }

    /// Whether these words say whom one of the card's real effects hits, as in "Deal 6 damage to all enemies".
    fn is_target_of_effect(&self, index: usize, word: usize) -> bool {
        let sentence = &self.reading.sentences[index];
        let lead = sentence.before(word, 1);
        let has_number = |matched: &NumberMatch| matched.sentence == index && matched.is_certain;
        let is_rule = match self.statement_at(index, word) {
            Some(statement) => !statement.is_invented(),
            None => word == 1 && self.reading.matches.iter().any(has_number),
        };
        is_rule
            && phrases::is_plain(sentence)
            && (matches!(lead, "to" | "on" | "from") || phrases::is_verb(lead) || word == 1)
    }

    /// Whether the words outside the statements may be rules that we cannot read, rather than flavour text.
    pub(super) fn has_other_rules(&self) -> bool {
        let has_rule = |(index, sentence): (usize, &Sentence)| {
            let is_cost = self.reading.costs().any(|(span, _)| sentence.words.iter().any(|word| word.span == span));
            let has_statement = self.statements.iter().any(|statement| statement.sentence == index);
            let mut rest = (0..sentence.words.len()).filter(|&word| self.statement_at(index, word).is_none());
            !is_cost
                && rest.any(|word| {
                    let text = sentence.word(word);
                    let is_word = !sentence.words[word].is_punctuation() && sentence.role(word) != WordRole::Join;
                    (has_statement && is_word)
                        || SIGNS_OF_A_RULE.contains(&text)
                        || (word == 0 && phrases::is_verb(text))
                })
        };
        self.reading.sentences.iter().enumerate().any(has_rule)
    }

    /// Whether a word or a number that nothing else explains could be about the effect.
    fn hints_at(&self, effect: usize) -> bool {
        let stats = self.effects[effect];
        let is_named = self.reading.mentions.iter().enumerate().any(|(sentence, mentions)| {
            mentions.iter().any(|mention| match self.statement_at(sentence, mention.index) {
                Some(statement) if statement.is_invented() => false,
                Some(statement) if statement.kind.name == stats.kind.name => {
                    mention.effects.contains(&effect)
                        && !self.reading.matches.iter().any(|matched| {
                            matched.quantity == Quantity::Value
                                && statement.effects.contains(&matched.effect)
                                && !matched.contradicts(self.effects)
                        })
                }
                Some(statement) => {
                    mention.effects.contains(&effect)
                        && !statement.kind.loose_words.iter().any(|word| stats.kind.words.contains(word))
                }
                None => mention.owners().any(|owner| owner == effect),
            })
        });
        is_named
            || self.reading.unmatched_numbers().any(|number| {
                let is_its_own = [stats.value, stats.duration].contains(&number.written);
                let is_vague = matches!(number.meaning, NumberMeaning::Unexplained | NumberMeaning::Unrelated);
                !self.is_invented(number.span)
                    && !matches!(number.meaning, NumberMeaning::Cost { .. })
                    && (is_its_own || !is_vague)
            })
    }
}

fn names_a_target(sentence: &Sentence) -> bool {
    sentence.words.iter().any(|word| SIGNS_OF_A_TARGET.contains(&word.text.as_str()))
}

/// The card's effects that a statement gives. `earlier` are the statements before it.
fn given_effects(
    statement: &Statement,
    reading: &Reading,
    effects: &[EffectStats],
    earlier: &[Statement],
) -> Vec<usize> {
    let sentence = &reading.sentences[statement.sentence];
    let is_named = |effect: usize| statement.kinds.iter().any(|kind| kind.name == effects[effect].kind.name);
    // "Deal 3 damage" is true of piercing damage, and of Poison only if it goes on.
    let fits = |&effect: &usize| {
        let EffectStats { kind, duration, .. } = effects[effect];
        let is_loosely_named = statement.kind.words.iter().any(|word| kind.loose_words.contains(word));
        is_named(effect)
            || (kind.duration != DurationRule::Required && is_loosely_named)
            || (duration > 0 && statement.speaks_of_time(sentence) && statement.kind.duration == DurationRule::None)
    };
    let matches = reading.matches.iter().filter(|matched| is_amount_of(statement, matched));
    let matched: Vec<usize> = matches.map(|matched| matched.effect).filter(fits).collect();
    if !matched.is_empty() {
        return matched;
    }
    let is_taken = |effect: &usize| earlier.iter().any(|other| other.effects.contains(effect));
    let named = || (0..effects.len()).filter(|&effect| is_named(effect));
    named().find(|effect| !is_taken(effect)).or(named().next()).into_iter().collect()
}

/// Whether the statement could be the author's way of describing another effect of the card.
fn may_be_a_paraphrase(statement: &Statement, reading: &Reading, effects: &[EffectStats]) -> bool {
    let mut mentions = reading.mentions[statement.sentence].iter().filter(|mention| !mention.effects.is_empty());
    let is_unexplained = |(effect, stats): (usize, &EffectStats)| {
        let is_its_value =
            |matched: &&NumberMatch| matched.quantity == Quantity::Value && effects[matched.effect].kind == stats.kind;
        let matches: Vec<&NumberMatch> = reading.matches.iter().filter(is_its_value).collect();
        let name = statement.kind.name.as_str();
        if matches.is_empty() {
            return !is_built_in(&stats.kind.name)
                && (EVERYDAY_EFFECTS.contains(&name) || stats.kind.name.contains(name));
        }
        // "Poison an enemy for 3 turns. Deal 2 damage." gives the Poison no other amount.
        let is_its_amount = |matched: &&NumberMatch| is_amount_of(statement, matched) && matched.written == stats.value;
        reading.names(effect) && stats.duration > 0 && matches.iter().all(is_its_amount)
    };
    mentions.any(|mention| statement.unknown.contains(&mention.index)) || effects.iter().enumerate().any(is_unexplained)
}

fn is_amount_of(statement: &Statement, matched: &NumberMatch) -> bool {
    (matched.sentence, Some(matched.word), matched.quantity) == (statement.sentence, statement.amount, Quantity::Value)
}
