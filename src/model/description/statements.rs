//! The plain orders in a card's text, such as "Apply 4 Poison", whether or not the card has their effect.

use std::ops::Range;

use super::phrases::{self, Meaning, Mention, PhraseKind};
use super::words::Sentence;
use super::{NumberMatch, Reading, Stats};
use crate::model::{DurationRule, EffectKind, Quantity, ValueRole, Vocabulary, is_built_in};
use crate::syntax::Span;

pub(super) const GAINS: &[&str] = &["gain", "restore", "recover", "regain", "heal"];
const AFFLICTIONS: &[&str] = &["apply", "inflict"];
pub(super) const REMOVALS: &[&str] = &["reduce", "remove", "strip", "shred", "sunder", "destroy", "cleanse"];
/// Everyday words, which may also say what an effect does that we do not know. "Poison" and "Block" are the game's own.
const EVERYDAY_EFFECTS: &[&str] = &["DAMAGE", "PIERCE", "HEAL", "CLEANSE"];
pub(super) const JOINS: &[&str] = &[",", ";", "and", "then", "but", "("];
const TIMES: &[&str] = &["turn", "turns", "round", "rounds", "each", "per", "every", "over"];
/// Words that a statement can lose and still say the same, since a new sentence also says whom it hits.
#[rustfmt::skip]
const FILLERS: &[&str] = &[
    "to", "on", "from", "by", "of", "a", "an", "the", "all", "every", "each", "one", "single", "enemy", "enemies", "foe",
    "foes", "target", "its", "their", "your", "yourself", "s", "stack", "stacks", "points",
];

pub struct Statement<'a> {
    pub kind: &'a EffectKind,
    /// In the decoded text.
    pub span: Span,
    /// The card's effects that it gives. Without any, it promises what the card does not do.
    pub effects: Vec<usize>,
    pub(super) sentence: usize,
    pub(super) words: Range<usize>,
    /// Where its verb is. The second statement of "Gain 3 Strength and 6 Block" shares the first one's.
    pub(super) verb: usize,
    /// Where its amount is.
    pub(super) number: Option<usize>,
}

/// Where a statement starts, and what it names.
struct Opening<'a> {
    start: usize,
    verb: usize,
    number: Option<usize>,
    mention: usize,
    kinds: Vec<&'a EffectKind>,
}

impl Statement<'_> {
    pub fn is_invented(&self) -> bool {
        self.effects.is_empty()
    }

    pub(super) fn speaks_of_time(&self, sentence: &Sentence) -> bool {
        self.words.clone().any(|index| TIMES.contains(&sentence.word(index)))
    }

    /// Whether it has words that a new sentence for its effect would lack, as "Gain 3 Block next turn" has.
    pub(super) fn says_more(&self, sentence: &Sentence) -> bool {
        !self.other_words(sentence).is_empty()
    }

    /// The places of those words.
    pub(super) fn other_words(&self, sentence: &Sentence) -> Vec<usize> {
        let kind = self.kind;
        let phrases = kind.words.iter().chain(&kind.loose_words).chain([&kind.sentence]).chain(&kind.lasting_sentence);
        let usual: Vec<&str> = phrases.flat_map(|phrase| phrase.split(|c: char| !c.is_alphanumeric())).collect();
        let gives_turns = self
            .words
            .clone()
            .any(|index| sentence.words[index].number.is_some() && phrases::turns_word(sentence, index).is_some());
        let is_other = |&index: &usize| {
            let word = &sentence.words[index];
            let is_usual = FILLERS.contains(&word.text.as_str())
                || usual.iter().any(|usual| usual.eq_ignore_ascii_case(&word.text))
                || (gives_turns && phrases::is_time_word(&word.text));
            index != self.verb && !is_usual && word.number.is_none() && !word.is_punctuation()
        };
        self.words.clone().filter(is_other).collect()
    }
}

/// `lost` names the effects that the text was written for, and that the card no longer has.
pub fn statements<'a>(
    reading: &Reading,
    effects: &[Stats<'a>],
    lost: &[&str],
    vocabulary: &'a Vocabulary,
) -> Vec<Statement<'a>> {
    let known: Vec<Stats<'a>> = vocabulary.effects().map(|kind| Stats { kind, value: 1, duration: 0 }).collect();
    let mut found: Vec<Statement<'a>> = Vec::new();
    for (index, sentence) in reading.sentences.iter().enumerate().filter(|(_, sentence)| phrases::is_plain(sentence)) {
        let openings = openings(sentence, &known);
        for (position, opening) in openings.iter().enumerate() {
            let limit = openings.get(position + 1).map_or(sentence.words.len(), |next| next.start);
            let words = opening.start..end_of(sentence, opening, limit);
            let span = Span::new(sentence.words[words.start].span.start, sentence.words[words.end - 1].span.end);
            let kind = opening.kinds[0];
            let mut statement = Statement {
                kind,
                span,
                effects: Vec::new(),
                sentence: index,
                words,
                verb: opening.verb,
                number: opening.number,
            };
            statement.effects = given_effects(&statement, opening, reading, effects, &found);
            let is_lost = lost.contains(&kind.name.as_str());
            if !statement.is_invented() || is_lost || !may_be_a_paraphrase(&statement, opening, reading, effects) {
                found.push(statement);
            }
        }
    }
    found
}

fn openings<'a>(sentence: &Sentence, known: &[Stats<'a>]) -> Vec<Opening<'a>> {
    let is_order =
        |word: &str| word == "deal" || [GAINS, AFFLICTIONS, REMOVALS].iter().any(|verbs| verbs.contains(&word));
    if !sentence.words.iter().any(|word| is_order(&word.text)) {
        return Vec::new();
    }
    let mentions = phrases::mentions(sentence, known);
    let (mut openings, mut verb, mut start) = (Vec::<Opening<'a>>::new(), None, 0);
    for (index, word) in sentence.words.iter().enumerate() {
        let previous = sentence.before(index, 1);
        let goes_on = JOINS.contains(&previous) && (!openings.is_empty() || phrases::is_verb(sentence.word(0)));
        if is_order(&word.text) && (matches!(previous, "" | ":" | ";" | "—" | "-" | "then") || goes_on) {
            (verb, start) = (Some(index), index);
        } else if JOINS.contains(&previous) {
            start = index;
        }
        let Some(verb) = verb else { continue };
        if openings.last().is_some_and(|last| last.start == start) {
            continue;
        }
        let named = |mention: &Mention, number: Option<usize>| {
            let kinds = mention.effects.iter().map(|&kind| known[kind].kind);
            let is_shared = mention.effects.len() > 1;
            let kinds: Vec<&EffectKind> =
                kinds.filter(|kind| goes_with(sentence.word(verb), kind, is_shared)).collect();
            (!kinds.is_empty()).then_some(Opening { start, verb, number, mention: mention.index, kinds })
        };
        if word.number.is_some() && (start == verb || start == index) {
            if let Meaning::Amount { mentions, phrase_kind: PhraseKind::Order | PhraseKind::Statement } =
                phrases::meaning(sentence, index, &mentions, known)
            {
                openings.extend(mentions.iter().find_map(|mention| named(mention, Some(index))));
            }
        } else if let Some(mention) = mentions.iter().find(|mention| mention.index == index && index != verb) {
            // Without a number, "Gain strength from the fallen" could be flavour.
            let is_affliction = AFFLICTIONS.contains(&sentence.word(verb)) && (index == verb + 1 || index == start);
            let is_marker = |opening: &Opening<'_>| start == verb && opening.kinds[0].value == ValueRole::Marker;
            openings.extend(named(mention, None).filter(|opening| is_affliction || is_marker(opening)));
        }
    }
    openings
}

/// Whether the verb gives this effect. "Remove 3 Poison" does not, but "Remove 3 Armour" is an effect.
fn goes_with(verb: &str, kind: &EffectKind, is_word_shared: bool) -> bool {
    match (kind.suits(phrases::PLAYER), kind.duration) {
        _ if kind.value == ValueRole::Marker => REMOVALS.contains(&verb),
        _ if !is_built_in(&kind.name) => GAINS.contains(&verb) || AFFLICTIONS.contains(&verb),
        (true, _) => GAINS.contains(&verb),
        (false, DurationRule::Required) => AFFLICTIONS.contains(&verb),
        (false, _) if is_word_shared => REMOVALS.contains(&verb),
        (false, _) => matches!(verb, "deal" | "inflict") || kind.words.iter().any(|word| word == verb),
    }
}

/// A statement ends with its clause, but takes along one like ", ignoring Block and Armour".
fn end_of(sentence: &Sentence, opening: &Opening<'_>, limit: usize) -> usize {
    let core = opening.mention.max(opening.number.unwrap_or(0)) + 1;
    let join = (core..limit).find(|&index| JOINS.contains(&sentence.word(index))).unwrap_or(limit);
    let end = if sentence.word(join + 1).starts_with("ignor") { limit } else { join };
    (core..end).rfind(|&index| !JOINS.contains(&sentence.word(index))).map_or(core.min(limit), |last| last + 1)
}

fn given_effects(
    statement: &Statement<'_>,
    opening: &Opening<'_>,
    reading: &Reading,
    effects: &[Stats<'_>],
    earlier: &[Statement<'_>],
) -> Vec<usize> {
    let is_named = |effect: usize| opening.kinds.iter().any(|kind| kind.name == effects[effect].kind.name);
    // "Deal 3 damage" is true of piercing damage, and of Poison only if it goes on.
    let fits = |&effect: &usize| {
        is_named(effect)
            || effects[effect].kind.duration != DurationRule::Required
                && effects[effect]
                    .kind
                    .loose_words
                    .iter()
                    .any(|word| word == reading.sentences[statement.sentence].word(opening.mention))
            || effects[effect].duration > 0
                && statement.speaks_of_time(&reading.sentences[statement.sentence])
                && statement.kind.duration == DurationRule::None
    };
    let matches = reading.matches.iter().filter(|matched| {
        (matched.sentence, Some(matched.word), matched.quantity)
            == (statement.sentence, opening.number, Quantity::Value)
    });
    let matched_numbers: Vec<usize> = matches.map(|matched| matched.effect).filter(fits).collect();
    let is_taken = |effect: &usize| earlier.iter().any(|other| other.effects.contains(effect));
    let named = || (0..effects.len()).filter(|&effect| is_named(effect));
    if matched_numbers.is_empty() {
        named().find(|effect| !is_taken(effect)).or(named().next()).into_iter().collect()
    } else {
        matched_numbers
    }
}

/// Whether it could be the author's way to say what another effect of the card does.
fn may_be_a_paraphrase(
    statement: &Statement<'_>,
    opening: &Opening<'_>,
    reading: &Reading,
    effects: &[Stats<'_>],
) -> bool {
    let sentence = &reading.sentences[statement.sentence];
    let is_aside = |word: usize| (statement.words.start..word).any(|index| sentence.word(index).starts_with("ignor"));
    let names_an_effect = reading.mentions[statement.sentence].iter().any(|mention| {
        let is_own = [opening.verb, opening.mention].contains(&mention.index) || mention.index == opening.mention + 1;
        statement.words.contains(&mention.index) && !mention.effects.is_empty() && !is_own && !is_aside(mention.index)
    });
    let is_unexplained = |(effect, stats): (usize, &Stats<'_>)| {
        let mut matches = reading
            .matches
            .iter()
            .filter(|matched| matched.quantity == Quantity::Value && effects[matched.effect].kind == stats.kind)
            .peekable();
        let name = statement.kind.name.as_str();
        let may_mean_it = EVERYDAY_EFFECTS.contains(&name) || stats.kind.name.contains(name);
        let is_unknown = !is_built_in(&stats.kind.name) && may_mean_it && matches.peek().is_none();
        // "Poison an enemy for 3 turns. Deal 2 damage." gives the Poison no other amount.
        let is_its_amount = |matched: &NumberMatch| {
            (matched.sentence, Some(matched.word), matched.written) == (statement.sentence, opening.number, stats.value)
        };
        is_unknown
            || (reading.names(effect) && stats.duration > 0 && matches.peek().is_some() && matches.all(is_its_amount))
    };
    names_an_effect || effects.iter().enumerate().any(is_unexplained)
}
