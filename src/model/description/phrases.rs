//! The English of card text: what a number in a sentence could be saying.

use super::Stats;
use super::words::Sentence;

#[rustfmt::skip]
const VERBS: &[&str] = &[
    "add", "adds", "apply", "applies", "applying", "block", "break", "cause", "causes", "causing", "deal", "deals",
    "dealing", "destroy", "enfeeble", "fortify", "gain", "gains", "gaining", "get", "give", "gives", "grant", "grants",
    "heal", "heals", "healing", "hit", "hits", "increase", "inflict", "inflicts", "inflicting", "leave", "lower", "make",
    "makes", "pierce", "raise", "receive", "recover", "reduce", "reduces", "regain", "regenerate", "remove", "removes",
    "restore", "restores", "shred", "strike", "strikes", "strip", "sunder",
];
/// Words that may follow a finished statement such as "Heal 3" or "6 damage".
#[rustfmt::skip]
const LINKS: &[&str] = &[
    "and", "then", "for", "to", "at", "each", "per", "every", "over", "now", "on", "from", "until", "this", "that",
    "immediately", "instantly", "twice", "points", "damage",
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
const HEDGES: &[&str] = &[
    "more", "extra", "additional", "less", "fewer", "bonus", "than", "below", "under", "above", "least", "most",
    "every", "per", "each", "max", "maximum", "have", "has", "after", "within",
];
const PAYMENTS: &[&str] =
    &["cost", "costs", "costing", "spend", "spends", "pay", "pays", "lose", "sacrifice", "requires"];
const CONDITIONS: &[&str] = &["if", "when", "whenever", "unless", "while"];
const TURNS: &[&str] = &["turn", "turns", "round", "rounds"];
const DURATION_LEADS: &[&str] =
    &["for", "next", "over", "last", "lasts", "lasting", "during", "following", "(", ",", ":"];
const SUMS: &[&str] = &["total", "totalling", "totaling", "altogether", "overall", "respectively"];
/// How many words may stand between a number and the word for its effect: "3 stacks of Poison".
const MAX_GAP: usize = 2;
/// How far back a verb or condition reaches.
const MAX_CLAUSE: usize = 16;

/// Words that name effects of the card.
#[derive(Clone, Debug)]
pub struct Mention {
    pub index: usize,
    len: usize,
    /// The effects that have these words as their own.
    pub effects: Vec<usize>,
    /// The effects that have them as loose words.
    pub loose: Vec<usize>,
}

#[derive(Debug)]
pub enum Meaning {
    /// The value of an effect that one of these mentions names.
    Amount {
        mentions: Vec<Mention>,
        certain: bool,
    },
    Turns {
        certain: bool,
    },
    Cost,
    /// Worked out from an effect's numbers, like a total.
    Derived,
    /// No word says what it counts.
    Unexplained,
    Unrelated,
}

pub fn mentions(sentence: &Sentence, effects: &[Stats<'_>]) -> Vec<Mention> {
    let mention_at = |index: usize| {
        let mut mention = Mention { index, len: 0, effects: Vec::new(), loose: Vec::new() };
        for (effect, stats) in effects.iter().enumerate() {
            for (phrases, owners) in
                [(&stats.kind.words, &mut mention.effects), (&stats.kind.loose_words, &mut mention.loose)]
            {
                if let Some(len) = phrases.iter().find_map(|phrase| phrase_len(sentence, index, phrase)) {
                    owners.push(effect);
                    mention.len = mention.len.max(len);
                }
            }
        }
        (mention.len > 0).then_some(mention)
    };
    (0..sentence.words.len()).filter_map(mention_at).collect()
}

pub fn meaning(sentence: &Sentence, index: usize, mentions: &[Mention]) -> Meaning {
    let (previous, next) = (sentence.before(index, 1), sentence.word(index + 1));
    let lead = if matches!(previous, "only" | "just" | "of" | ":") { sentence.before(index, 2) } else { previous };
    let is_range = |other: Option<usize>, link: &str| {
        matches!(link, "to" | "or")
            && other.and_then(|other| sentence.words.get(other)).is_some_and(|word| word.number.is_some())
    };
    let is_hedged = HEDGES.contains(&lead) || (HEDGES.contains(&next) && !LINKS.contains(&next));
    if is_hedged || COUNTED.contains(&next) && sentence.word(index + 2) != "points" || previous == "x" {
        return Meaning::Unrelated;
    }
    if PAYMENTS.contains(&lead) {
        return if lead.starts_with("cost") { Meaning::Cost } else { Meaning::Unrelated };
    }
    let in_condition = clause_before(sentence, index).any(|word| CONDITIONS.contains(&word));
    if in_condition || is_range(index.checked_sub(2), previous) || is_range(Some(index + 2), next) {
        return Meaning::Unrelated;
    }
    let is_sum =
        clause_before(sentence, index).take(3).chain(phrase_after(sentence, index)).any(|word| SUMS.contains(&word));
    if turns_word(sentence, index).is_some() {
        let certain = DURATION_LEADS.contains(&previous)
            || next == "-"
            || (sentence.word(index + 2) == "of" && has_verb_before(sentence, index));
        return if is_sum && !certain || sentence.word(index + 2) == "respectively" {
            Meaning::Derived
        } else {
            Meaning::Turns { certain }
        };
    }
    if is_sum {
        return Meaning::Derived;
    }

    let after = mention_after(sentence, index, mentions);
    let before = mention_before(sentence, index, mentions).filter(|before| {
        ends_statement(sentence, index + 1) || (after.is_some() && before.index + before.len == index)
    });
    let has_verb = has_verb_before(sentence, index);
    let certain = match (after, before) {
        (Some(after), _) => has_verb || (after.index == index + 1 && ends_statement(sentence, after.index + after.len)),
        (None, Some(before)) => has_verb || previous == "by" || starts_clause(sentence, before.index),
        (None, None) => return Meaning::Unexplained,
    };
    let mentions: Vec<Mention> = after.into_iter().chain(before).cloned().collect();
    let is_spelled = sentence.words[index].is_spelled_number();
    if is_spelled && !(VERBS.contains(&previous) || previous == "and") {
        return Meaning::Unrelated;
    }
    let is_loose = mentions.iter().all(|mention| mention.effects.is_empty());
    Meaning::Amount { mentions, certain: certain && (has_verb || !is_loose) }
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
    [1, 2].into_iter().any(|distance| sentence.before(number, distance).starts_with("last"))
}

pub fn is_verb(word: &str) -> bool {
    VERBS.contains(&word)
}

/// Whether the sentence tells the player what happens at `index`, as flavour does not.
pub fn has_verb_before(sentence: &Sentence, index: usize) -> bool {
    (index.saturating_sub(MAX_CLAUSE)..index).any(|index| {
        let is_noun = matches!(sentence.before(index, 1), "a" | "an" | "the" | "of" | "his" | "her" | "their");
        is_verb(sentence.word(index)) && !is_noun
    })
}

/// Whether the mention is what its sentence does: "Gain Block", "Poison an enemy".
pub fn is_instruction(sentence: &Sentence, mention: &Mention) -> bool {
    let next = mention.index + mention.len;
    let is_imperative = starts_clause(sentence, mention.index)
        && (ends_statement(sentence, next)
            || matches!(sentence.word(next), "a" | "an" | "the" | "all" | "yourself" | "some"));
    is_imperative || (0..mention.index).any(|index| is_verb(sentence.word(index)) && starts_clause(sentence, index))
}

/// Whether the number stands before a word, in a sentence with no sign of being English.
pub fn is_in_another_language(sentence: &Sentence, number: usize) -> bool {
    let is_english =
        |word: &str| (word.len() > 1 && FUNCTION_WORDS.contains(&word)) || word == "of" || word.ends_with("ed");
    sentence.word(number + 1).starts_with(char::is_alphabetic)
        && !sentence.words.iter().any(|word| is_english(&word.text))
}

fn phrase_len(sentence: &Sentence, index: usize, phrase: &str) -> Option<usize> {
    if phrase.as_bytes().first() != sentence.word(index).as_bytes().first() {
        return None;
    }
    let mut parts = phrase.split(' ').enumerate();
    parts.try_fold(0, |_, (offset, part)| (sentence.word(index + offset) == part).then_some(offset + 1))
}

/// "6 damage", "6 fire damage", "3 stacks of Poison".
fn mention_after<'m>(sentence: &Sentence, number: usize, mentions: &'m [Mention]) -> Option<&'m Mention> {
    let mention = mentions.get(mentions.partition_point(|mention| mention.index <= number))?;
    let gap = &sentence.words[number + 1..mention.index];
    let is_filler = |word: &str| {
        word == "points" || ![LINKS, COUNTED, FUNCTION_WORDS, HEDGES, VERBS].iter().any(|words| words.contains(&word))
    };
    (gap.len() <= MAX_GAP
        && gap.iter().all(|word| word.number.is_none() && !word.is_punctuation() && is_filler(&word.text)))
    .then_some(mention)
}

/// "Heal 3", "Block: 5", "Reduce its Armour by 3", "Heal yourself for 4".
fn mention_before<'m>(sentence: &Sentence, number: usize, mentions: &'m [Mention]) -> Option<&'m Mention> {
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

fn ends_statement(sentence: &Sentence, index: usize) -> bool {
    sentence.words.get(index).is_none_or(|word| word.is_punctuation() || LINKS.contains(&word.text.as_str()))
}

fn starts_clause(sentence: &Sentence, index: usize) -> bool {
    matches!(sentence.before(index, 1), "" | "," | ";" | ":" | "(" | "-" | "—" | "and" | "then" | "you")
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
