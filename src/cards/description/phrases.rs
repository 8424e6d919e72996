//! Finds the meaning of a number that is not part of a plain statement, from the words around it.

use std::ops::Range;

use super::lexicon::{Verb, WordRole, role};
use super::words::{Sentence, Word};
use crate::cards::model::{EffectKind, EffectStats};

/// Verbs that are an effect's own word too. The others are in the lexicon.
const EFFECT_VERBS: &[&str] = &["block", "enfeeble", "fortify", "pierce"];
/// Words that may follow a finished statement such as "Heal 3" or "6 damage".
#[rustfmt::skip]
const LINKS: &[&str] = &[
    "and", "then", "for", "to", "at", "each", "per", "every", "over", "now", "on", "from", "until", "this", "that",
    "immediately", "instantly", "twice", "thrice", "apiece", "points", "damage",
];
/// Nouns that a number counts when it is not an effect's.
#[rustfmt::skip]
const COUNTED: &[&str] = &[
    "enemy", "enemies", "foe", "foes", "target", "targets", "card", "cards", "time", "times", "hit", "hits", "x",
    "percent", "gold", "random", "year", "years", "day", "days",
];
const FUNCTION_WORDS: &[&str] =
    &["a", "an", "the", "or", "with", "by", "in", "if", "you", "your", "who", "was", "were", "is", "are"];
/// Next to a number, these make it a difference or a bound rather than an amount.
#[rustfmt::skip]
pub const QUALIFIERS: &[&str] = &[
    "more", "extra", "additional", "less", "fewer", "bonus", "than", "below", "under", "above", "least", "most",
    "every", "per", "each", "max", "maximum", "have", "has", "after", "within",
];
const PAYMENTS: &[&str] =
    &["cost", "costs", "costing", "spend", "spends", "pay", "pays", "lose", "sacrifice", "requires"];
const CONDITIONS: &[&str] = &["if", "when", "whenever", "unless", "while"];
const EXCEPTIONS: &[&str] = &["against", "instead", "plus", "next"];
/// Past or hypothetical verbs. They mark flavour, as in "It once dealt 9 damage."
const NARRATIVE_VERBS: &[&str] = &["could", "would", "might", "was", "were", "had", "took", "did", "dealt"];
const CLAUSE_STARTS: &[&str] = &["", ",", ";", ":", "(", "-", "—", "and", "then", "you"];
const TURNS: &[&str] = &["turn", "turns", "round", "rounds"];
const DURATION_LEADS: &[&str] =
    &["for", "next", "over", "last", "lasts", "lasting", "during", "following", "(", ",", ":"];
const TIME_WORDS: &[&str] = &["for", "over", "at", "on", "each", "per", "every", "during"];
pub const PLAYER: &str = "SELF";
const SUMS: &[&str] = &["total", "totalling", "totaling", "altogether", "overall", "respectively"];
/// How many words may stand between a number and the word for its effect: "3 stacks of Poison".
const MAX_GAP: usize = 2;
/// How far back a verb or condition reaches.
const MAX_CLAUSE: usize = 16;

/// Words that name effects of the card.
#[derive(Clone, Debug)]
pub struct EffectMention {
    pub index: usize,
    pub len: usize,
    /// The effects that these words name for certain, as "poison" names POISON.
    pub effects: Vec<usize>,
    /// The effects that they can also mean, as "damage" can mean PIERCE.
    pub loose: Vec<usize>,
}

/// How directly a number is given as an effect's value, the most direct first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PhraseKind {
    /// "Deal 6 damage."
    Imperative,
    /// With a subject or a condition: "The blade deals 6 damage."
    Statement,
    /// "+2 damage if it sleeps", "1 Block for each card".
    Bonus,
    Doubtful,
}

#[derive(Debug)]
pub enum NumberMeaning {
    /// The value of an effect that one of these mentions names.
    Amount { mentions: Vec<EffectMention>, phrase_kind: PhraseKind },
    /// How long an effect lasts.
    Turns { certain: bool },
    /// The card's cost. That is certain only in a sentence that says nothing else, such as "Costs 2."
    Cost { certain: bool },
    /// Worked out from an effect's numbers, like a total.
    Derived,
    /// No word says what it counts.
    Unexplained,
    /// It counts something that is no effect of the card.
    Unrelated,
}

impl EffectMention {
    /// The effects that it could name, the likelier first.
    pub fn owners(&self) -> impl Iterator<Item = usize> {
        self.effects.iter().chain(&self.loose).copied()
    }

    fn add(&mut self, effect: usize, len: usize, is_loose: bool) {
        let owners = if is_loose { &mut self.loose } else { &mut self.effects };
        if !owners.contains(&effect) {
            owners.push(effect);
        }
        self.len = self.len.max(len);
    }
}

/// Finds the words that name these effects. Where several phrases start at one word, the longest counts.
pub fn mentions<'k>(
    sentence: &Sentence,
    words: Range<usize>,
    kinds: impl Iterator<Item = &'k EffectKind>,
) -> Vec<EffectMention> {
    // A sentence is searched for the phrases of every effect, and the first letters of its words rule out nearly all.
    let initials: Vec<(usize, u8)> = words.map(|index| (index, initial(sentence.word(index)))).collect();
    let mut mentions: Vec<EffectMention> = Vec::new();
    for (effect, kind) in kinds.enumerate() {
        let phrases = kind.words.iter().map(|phrase| (phrase, false));
        for (phrase, is_loose) in phrases.chain(kind.loose_words.iter().map(|phrase| (phrase, true))) {
            for &(index, _) in initials.iter().filter(|&&(_, first)| first == initial(phrase)) {
                let Some(len) = phrase_len(sentence, index, phrase) else { continue };
                let place = mentions.binary_search_by_key(&index, |mention| mention.index).unwrap_or_else(|place| {
                    mentions.insert(place, EffectMention { index, len, effects: Vec::new(), loose: Vec::new() });
                    place
                });
                mentions[place].add(effect, len, is_loose);
            }
        }
    }
    mentions
}

fn initial(text: &str) -> u8 {
    text.bytes().next().unwrap_or_default()
}

pub fn meaning(
    sentence: &Sentence,
    index: usize,
    mentions: &[EffectMention],
    effects: &[EffectStats],
) -> NumberMeaning {
    let (previous, next) = (sentence.before(index, 1), sentence.word(index + 1));
    let lead = lead_of(sentence, index);
    let is_range = |other: Option<usize>, link: &str| {
        matches!(link, "to" | "or")
            && other.and_then(|other| sentence.words.get(other)).is_some_and(|word| word.number.is_some())
    };
    if is_qualified(sentence, index) {
        return NumberMeaning::Unrelated;
    }
    if lead.starts_with("cost") && PAYMENTS.contains(&lead) {
        return NumberMeaning::Cost { certain: only_gives_cost(sentence, index) };
    }
    let in_condition = clause_before(sentence, index).any(|word| CONDITIONS.contains(&word));
    if PAYMENTS.contains(&lead)
        || in_condition
        || is_range(index.checked_sub(2), previous)
        || is_range(Some(index + 2), next)
    {
        return NumberMeaning::Unrelated;
    }
    let is_sum =
        clause_before(sentence, index).take(3).chain(phrase_after(sentence, index)).any(|word| SUMS.contains(&word));
    if turns_word(sentence, index).is_some() {
        let certain = DURATION_LEADS.contains(&previous)
            || next == "-"
            || (sentence.word(index + 2) == "of" && has_verb_before(sentence, index));
        let is_derived = is_sum && !certain || sentence.word(index + 2) == "respectively";
        return if is_derived { NumberMeaning::Derived } else { NumberMeaning::Turns { certain } };
    }
    if is_sum {
        return NumberMeaning::Derived;
    }

    let after = mention_after(sentence, index, mentions);
    let before = mention_before(sentence, index, mentions).filter(|before| {
        ends_statement(sentence, index + 1) || (after.is_some() && before.index + before.len == index)
    });
    let has_verb = has_verb_before(sentence, index);
    let certain = match (after, before) {
        (Some(after), _) => {
            let rest = after.index + after.len;
            let is_whole = ends_statement(sentence, rest)
                || sentence.word(rest + 1) == "times"
                || sentence.word(rest).starts_with('x');
            has_verb || (is_whole && (after.index == index + 1 || previous == "for"))
        }
        (None, Some(before)) => has_verb || previous == "by" || starts_clause(sentence, before.index),
        (None, None) => return NumberMeaning::Unexplained,
    };
    let mentions: Vec<EffectMention> = after.into_iter().chain(before).cloned().collect();
    let is_spelled = sentence.words[index].is_spelled_number();
    if is_spelled && !(is_verb(previous) || previous == "and") {
        return NumberMeaning::Unrelated;
    }
    let is_hostile = mentions.iter().flat_map(EffectMention::owners).all(|effect| !effects[effect].kind.suits(PLAYER));
    if is_hostile && is_about_the_player(sentence, index) {
        return NumberMeaning::Unrelated;
    }
    let is_loose = mentions.iter().all(|mention| mention.effects.is_empty());
    let verb = (0..index).rfind(|&word| is_verb(sentence.word(word)));
    let is_narrative = clause_before(sentence, index).any(|word| NARRATIVE_VERBS.contains(&word))
        || verb.is_some_and(|verb| NARRATIVE_VERBS.contains(&sentence.before(verb, 1)));
    let is_doubtful = !certain || (is_loose && !has_verb && !is_per_turn(sentence, index)) || is_narrative;
    let phrase_kind = if is_doubtful { PhraseKind::Doubtful } else { phrase_kind(sentence, index) };
    NumberMeaning::Amount { mentions, phrase_kind }
}

/// Whether the number is a difference, a bound, a factor or a count of something else.
pub fn is_qualified(sentence: &Sentence, number: usize) -> bool {
    let next = sentence.word(number + 1);
    QUALIFIERS.contains(&lead_of(sentence, number))
        || (QUALIFIERS.contains(&next) && !LINKS.contains(&next))
        || (COUNTED.contains(&next) && sentence.word(number + 2) != "points")
        || (sentence.before(number, 1) == "x" && sentence.before(number, 2).parse::<u32>().is_err())
}

/// The word that leads up to a number, as "costs" does in "costs only 2".
fn lead_of(sentence: &Sentence, number: usize) -> &str {
    let is_skipped = matches!(sentence.before(number, 1), "only" | "just" | "of" | ":");
    sentence.before(number, if is_skipped { 2 } else { 1 })
}

/// Whether the number is in a phrase like "3 damage each turn".
pub fn is_per_turn(sentence: &Sentence, number: usize) -> bool {
    rest_of_clause(sentence, number).any(|index| {
        matches!(sentence.word(index), "each" | "per" | "every" | "a") && TURNS.contains(&sentence.word(index + 1))
    })
}

/// How often the sentence says that something happens, if it says "twice", "3 times" or "each".
pub fn repeats(sentence: &Sentence) -> Option<usize> {
    let count_at = |index: usize| {
        let (word, next) = (sentence.word(index), sentence.word(index + 1));
        let is_spread = TURNS.contains(&next) || matches!(next, "enemy" | "foe" | "target" | "of");
        match word {
            "twice" | "double" | "both" | "twin" | "pair" => Some(2),
            "thrice" | "triple" => Some(3),
            "again" | "repeat" | "repeats" | "repeated" | "apiece" | "times" | "hits" | "x" | "×" => Some(usize::MAX),
            "each" | "per" if !is_spread => Some(usize::MAX),
            _ if matches!(next, "times" | "hits") => {
                sentence.words[index].number.and_then(|count| count.try_into().ok())
            }
            _ => word.strip_prefix('x').or_else(|| word.strip_suffix('x'))?.parse().ok(),
        }
    };
    // "Repeat twice" makes three.
    let says_repeat = sentence.words.iter().any(|word| word.text.starts_with("repeat") || word.text == "more");
    (0..sentence.words.len()).filter_map(count_at).min().map(|count| count.saturating_add(says_repeat.into()))
}

/// Whether the words between `from` and `to` go on to something else, as in "Heal 4 and hide for 2 turns".
pub fn changes_subject(sentence: &Sentence, from: usize, to: usize) -> bool {
    (from + 1..to).any(|index| {
        let next = sentence.word(index + 1);
        let goes_on = index + 1 == to
            || next.starts_with("last")
            || TIME_WORDS.contains(&next)
            || matches!(next, "which" | "it" | "its" | "again" | "stays" | "remains");
        match sentence.word(index) {
            "and" | "then" | "," => !goes_on,
            "but" | "while" | ";" => true,
            word => is_verb(word) && !matches!(sentence.before(index, 1), "that" | "which" | "you"),
        }
    })
}

/// Whether the word only says when or to whom, as in "at the start of each of your next".
pub fn is_time_word(word: &str) -> bool {
    TIME_WORDS.contains(&word)
        || TURNS.contains(&word)
        || matches!(word, "of" | "the" | "your" | "yourself" | "start" | "end" | "next" | "a" | "(" | ",")
}

/// The index of "turns" in "3 turns" or "3-turn".
pub fn turns_word(sentence: &Sentence, number: usize) -> Option<usize> {
    let index = if sentence.word(number + 1) == "-" { number + 2 } else { number + 1 };
    TURNS.contains(&sentence.word(index)).then_some(index)
}

/// Whether the word at `index` has its duration before it, as in "2 turns of Vulnerable".
pub fn follows_turns_of(sentence: &Sentence, index: usize) -> bool {
    sentence.before(index, 1) == "of" && TURNS.contains(&sentence.before(index, 2))
}

/// Whether the number is in an opening like "For the next 2 turns", which speaks of what follows.
pub fn opens_clause(sentence: &Sentence, number: usize) -> bool {
    let is_opener = |index: usize| {
        matches!(sentence.word(index), "for" | "over" | "during" | "at") && starts_clause(sentence, index)
    };
    sentence.word(number + 1) == "-" || (number.saturating_sub(MAX_CLAUSE / 2)..number).any(is_opener)
}

/// Whether the number is in a phrase like "lasts for 2 turns", which speaks of what came before.
pub fn follows_lasts(sentence: &Sentence, number: usize) -> bool {
    let Some(lasts) = (number.saturating_sub(2)..number).find(|&index| sentence.word(index).starts_with("last")) else {
        return false;
    };
    matches!(sentence.before(lasts, 1), "" | "it" | "this" | "they" | "both" | "each" | "effect" | "effects")
}

/// Whether the sentence says what the card does now, with no condition.
pub fn is_plain(sentence: &Sentence) -> bool {
    let is_caveat = |word: &str| {
        CONDITIONS.contains(&word) || NARRATIVE_VERBS.contains(&word) || matches!(word, "instead" | "or" | "against")
    };
    !sentence.words.iter().any(|word| is_caveat(&word.text))
}

pub fn is_verb(word: &str) -> bool {
    let is_too_common = matches!(word, "do" | "doing" | "attack" | "attacks" | "lose" | "loses" | "clear");
    EFFECT_VERBS.contains(&word) || (matches!(role(word), WordRole::Verb(verb) if verb != Verb::Take) && !is_too_common)
}

/// Whether the sentence tells the player what happens at `index`, as flavour does not.
fn has_verb_before(sentence: &Sentence, index: usize) -> bool {
    (index.saturating_sub(MAX_CLAUSE)..index).any(|index| {
        let is_noun = matches!(sentence.before(index, 1), "a" | "an" | "the" | "of" | "his" | "her" | "their");
        is_verb(sentence.word(index)) && !is_noun
    })
}

/// Whether the sentence orders that effect, as "Gain Block" and "Poison an enemy" do.
pub fn is_instruction(sentence: &Sentence, mention: &EffectMention) -> bool {
    let next = mention.index + mention.len;
    let is_imperative = starts_clause(sentence, mention.index)
        && (ends_statement(sentence, next)
            || matches!(sentence.word(next), "a" | "an" | "the" | "all" | "your" | "yourself" | "some"));
    is_imperative || (0..mention.index).any(|index| is_verb(sentence.word(index)) && starts_clause(sentence, index))
}

fn phrase_kind(sentence: &Sentence, number: usize) -> PhraseKind {
    let start = (0..=number).rfind(|&index| starts_clause(sentence, index)).unwrap_or_default();
    let verb = (start..number).rfind(|&index| is_verb(sentence.word(index)));
    let has_subject = match verb {
        Some(verb) => verb != start && !is_verb(sentence.word(start)) && sentence.before(verb, 1) != "to",
        None => number > start + 1 && sentence.before(number, 1) != "for",
    };
    let has_plus = sentence.words[number].has_plus;
    let is_label = has_plus && verb.is_none_or(|verb| sentence.word(verb).ends_with('s'));
    let is_per_thing = rest_of_clause(sentence, number).any(|index| {
        sentence.word(index) == "per"
            || (sentence.word(index) == "for" && matches!(sentence.word(index + 1), "each" | "every"))
    });
    let mut words = (0..number).chain(rest_of_clause(sentence, number)).map(|index| sentence.word(index));
    let is_conditional = words.any(|word| CONDITIONS.contains(&word) || EXCEPTIONS.contains(&word));
    if (is_per_thing && !is_per_turn(sentence, number)) || (has_plus && is_conditional) {
        PhraseKind::Bonus
    } else if has_subject || is_label || is_conditional {
        PhraseKind::Statement
    } else {
        PhraseKind::Imperative
    }
}

/// Whether the number applies to the player, as in "You take 1 damage" or "2 damage to yourself".
fn is_about_the_player(sentence: &Sentence, number: usize) -> bool {
    let is_taken =
        number > 0 && matches!(sentence.before(number, 1), "take" | "suffer") && starts_clause(sentence, number - 1);
    is_taken
        || rest_of_clause(sentence, number).take(3).any(|index| {
            sentence.word(index) == "to" && matches!(sentence.word(index + 1), "you" | "yourself" | "self")
        })
}

/// Whether the sentence gives the cost and nothing else, as "This card costs only 1 energy." does.
fn only_gives_cost(sentence: &Sentence, number: usize) -> bool {
    let is_lead = |word: &Word| {
        matches!(word.text.as_str(), "this" | "card" | "it" | "now" | "cost" | "costs" | "only" | "just" | ":")
    };
    let rest: Vec<&str> = sentence.words[number + 1..].iter().take(4).map(|word| word.text.as_str()).collect();
    sentence.words[..number].iter().all(is_lead) && matches!(rest[..], [] | ["energy"] | ["energy", "to", "play"])
}

/// The places of the words after `index`, up to the next clause or number.
fn rest_of_clause(sentence: &Sentence, index: usize) -> impl Iterator<Item = usize> {
    (index + 1..sentence.words.len()).take(MAX_CLAUSE).take_while(|&index| {
        sentence.words[index].number.is_none()
            && (!CLAUSE_STARTS.contains(&sentence.word(index)) || sentence.word(index) == "you")
    })
}

/// How many words the phrase has, if the sentence has it at `index`.
pub fn phrase_len(sentence: &Sentence, index: usize, phrase: &str) -> Option<usize> {
    let mut rest = phrase;
    for (offset, word) in sentence.words.get(index..)?.iter().enumerate() {
        match rest.strip_prefix(&word.text)? {
            "" => return Some(offset + 1),
            more => rest = more.strip_prefix(' ')?,
        }
    }
    None
}

/// The mention that follows a number, as in "6 damage", "6 fire damage" or "3 stacks of Poison".
fn mention_after<'m>(sentence: &Sentence, number: usize, mentions: &'m [EffectMention]) -> Option<&'m EffectMention> {
    let mention = mentions.get(mentions.partition_point(|mention| mention.index <= number))?;
    let gap = &sentence.words[number + 1..mention.index];
    let is_filler = |word: &str| {
        word == "points"
            || !(is_verb(word)
                || [LINKS, COUNTED, FUNCTION_WORDS, QUALIFIERS].iter().any(|words| words.contains(&word)))
    };
    (gap.len() <= MAX_GAP
        && gap.iter().all(|word| word.number.is_none() && !word.is_punctuation() && is_filler(&word.text)))
    .then_some(mention)
}

/// The mention that precedes a number, as in "Heal 3", "Block: 5" or "Reduce its Armour by 3".
fn mention_before<'m>(sentence: &Sentence, number: usize, mentions: &'m [EffectMention]) -> Option<&'m EffectMention> {
    let mention = mentions[..mentions.partition_point(|mention| mention.index < number)].last()?;
    let gap = sentence.words.get(mention.index + mention.len..number)?;
    let is_taken = mention.index > 0
        && sentence.words[mention.index - 1].number.is_some()
        && !is_verb(sentence.word(mention.index));
    let links = match gap {
        [] => true,
        [mark] if mark.is_punctuation() => matches!(mark.text.as_str(), ":" | "(" | "=" | "-"),
        [between @ .., last] => {
            matches!(last.text.as_str(), "by" | "for")
                && between.len() <= 3
                && between.iter().all(|word| word.number.is_none() && word.text != "and" && word.text != ",")
        }
    };
    (links && !is_taken).then_some(mention)
}

pub fn ends_statement(sentence: &Sentence, index: usize) -> bool {
    sentence.words.get(index).is_none_or(|word| word.is_punctuation() || LINKS.contains(&word.text.as_str()))
        || (sentence.word(index) == "a" && TURNS.contains(&sentence.word(index + 1)))
}

fn starts_clause(sentence: &Sentence, index: usize) -> bool {
    CLAUSE_STARTS.contains(&sentence.before(index, 1))
}

/// The words back to the last comma or verb, nearest first.
fn clause_before(sentence: &Sentence, index: usize) -> impl Iterator<Item = &str> {
    let words = sentence.words[..index].iter().rev().take(MAX_CLAUSE);
    words.map(|word| word.text.as_str()).take_while(|&word| !matches!(word, "," | ";" | ":" | "(") && !is_verb(word))
}

fn phrase_after(sentence: &Sentence, index: usize) -> impl Iterator<Item = &str> {
    let words = sentence.words[index + 1..].iter().take(3);
    words.take_while(|word| !word.is_punctuation() && word.number.is_none()).map(|word| word.text.as_str())
}
