//! Reads each clause of a description: its verb, effect, amount, turns, hits and target.
//!
//! Every word must fill one of those roles. Any other word is recorded as unknown, so that callers can report it.

use std::ops::Range;

use super::lexicon::{ALWAYS_TRUE, EXTRA, Verb, WordRole, effect_meant_by, role};
use super::phrases::{self, PLAYER};
use super::sentences::{EVERY_ENEMY, ONE_ENEMY};
use super::statements::Statement;
use super::words::Sentence;
use crate::cards::model::{DurationRule, EffectKind, ValueRole};

/// Flavour text never starts with one of these and a number, so such a clause counts even with unknown words.
const PLAIN_VERBS: &[&str] = &[
    "deal", "apply", "inflict", "gain", "restore", "recover", "regain", "heal", "reduce", "remove", "strip", "shred",
    "sunder", "destroy", "cleanse",
];
const MAX_HITS: usize = 16;

/// A clause that is being read.
struct Clause<'s> {
    sentence: &'s Sentence,
    words: Range<usize>,
    /// The indexes of the words that have no role yet.
    unread: Vec<usize>,
}

pub fn statements<'a>(sentences: &[Sentence], kinds: &[&'a EffectKind]) -> Vec<Statement<'a>> {
    let mut found: Vec<Statement<'a>> = Vec::new();
    for (index, sentence) in sentences.iter().enumerate().filter(|(_, sentence)| phrases::is_plain(sentence)) {
        let first = found.len();
        for clause in clauses(sentence) {
            let previous = found[first..].last();
            found.extend(clause.read(kinds, previous).map(|statement| Statement { sentence: index, ..statement }));
        }
        for later in (first + 1..found.len()).rev() {
            let (verb, turns, earlier) = (found[later].verb, found[later].turns, &mut found[later - 1]);
            if earlier.verb == verb && earlier.kind.duration == DurationRule::Required {
                earlier.turns = earlier.turns.or(turns);
            }
        }
    }
    found
}

/// Splits a sentence at commas and conjunctions. A part that only gives a time, a number of hits or what is ignored is
/// joined to its neighbour.
fn clauses(sentence: &Sentence) -> impl Iterator<Item = Clause<'_>> {
    let is_addition = |part: &Range<usize>| {
        part.clone().all(|index| {
            matches!(sentence.role(index), WordRole::Time | WordRole::Filler | WordRole::Player)
                || hits_at(sentence, index).is_some()
                || sentence.word(index) == "times"
                || phrases::turns_word(sentence, index).is_some()
        })
    };
    let (mut parts, mut start, mut index) = (Vec::<Range<usize>>::new(), 0, 0);
    while index <= sentence.words.len() {
        let ends_a_label = sentence.word(index) == ":" && verb_of(sentence, index + 1).is_some();
        let is_join = index == sentence.words.len() || sentence.role(index) == WordRole::Join || ends_a_label;
        let has_amount = || (start..index).any(|before| sentence.words[before].number.is_some());
        if is_join || (sentence.words[index].has_plus && has_amount()) {
            let part = start..index;
            match parts.last_mut() {
                _ if part.is_empty() => {}
                Some(last) if is_addition(last) || is_addition(&part) || piercing_len(sentence, start) > 0 => {
                    last.end = index
                }
                _ => parts.push(part),
            }
            start = index + usize::from(is_join);
        }
        index += piercing_len(sentence, index).max(1);
    }
    parts.into_iter().map(move |words| Clause { sentence, unread: words.clone().collect(), words })
}

/// How many words a phrase like "ignoring Block and Armour" has at this place.
fn piercing_len(sentence: &Sentence, start: usize) -> usize {
    if !["ignor", "bypass"].iter().any(|stem| sentence.word(start).starts_with(stem)) {
        return 0;
    }
    let is_defence = |index: usize| matches!(sentence.word(index), "block" | "armour" | "armor");
    let rest = (start + 1..).take_while(|&index| is_defence(index) || matches!(sentence.word(index), "and" | "all"));
    rest.filter(|&index| is_defence(index)).last().map_or(0, |last| last + 1 - start)
}

/// The count and the number of words of "twice", "3 times" or "x3".
fn hits_at(sentence: &Sentence, index: usize) -> Option<(usize, usize)> {
    let count = |index: usize| sentence.word(index).parse().ok().or(sentence.words.get(index)?.number?.try_into().ok());
    match (sentence.word(index), sentence.word(index + 1)) {
        ("twice", _) => Some((2, 1)),
        ("thrice", _) => Some((3, 1)),
        ("x" | "×", _) => Some((count(index + 1)?, 2)),
        (_, "times") => Some((count(index)?, 2)),
        (word, next) => {
            // "2x damage" is a multiplier.
            let count = word.strip_prefix('x').or(word.strip_suffix('x').filter(|_| next.is_empty()))?;
            Some((count.parse().ok()?, 1))
        }
    }
}

impl Clause<'_> {
    /// `previous` is the sentence's last statement, whose verb this clause may share.
    fn read<'a>(mut self, known: &[&'a EffectKind], previous: Option<&Statement<'a>>) -> Option<Statement<'a>> {
        let (sentence, start) = (self.sentence, self.words.start);
        let word = |index: usize| sentence.word(index);
        let pierces = self.take(|index| Some(piercing_len(sentence, index)).filter(|&len| len > 0)).is_some();
        let hits = self.take(|index| hits_at(sentence, index).map(|(_, len)| len));
        let is_number = |index: usize| sentence.words[index].number.is_some();
        let turns =
            self.take(|index| Some(phrases::turns_word(sentence, index).filter(|_| is_number(index))? + 1 - index));
        let is_one_enemy =
            |index: usize| matches!(word(index), "one" | "1") && sentence.role(index + 1) == WordRole::Enemy;
        self.unread.retain(|&index| !is_one_enemy(index));
        let amount = self
            .take(|index| (is_number(index) && may_be_amount(sentence, index)).then_some(1))
            .map(|words| words.start);

        let verbs = || self.unread.iter().copied().filter(|&index| verb_of(sentence, index).is_some());
        // In "Armour is reduced", the second verb is the one that counts.
        let own_verb = verbs().find(|&index| verb_of(sentence, index + 1).is_none());
        let is_listed = own_verb.is_none() && previous.is_some_and(|previous| previous.words.end + 2 >= start);
        let verb_at = own_verb.or(previous.filter(|_| is_listed).and_then(|previous| previous.verb));
        let verb = verb_at.and_then(|index| verb_of(sentence, index));
        let is_lasting = turns.is_some() || amount.is_some_and(|amount| phrases::is_per_turn(sentence, amount));
        let (mention, kinds) = self.take_effect(known, verb, (pierces, is_lasting), amount)?;
        let kind = kinds[0];
        let always =
            ALWAYS_TRUE.iter().filter(|(names, _)| names.contains(&kind.name.as_str())).flat_map(|(_, all)| *all);
        let says_always =
            self.take(|index| always.clone().find_map(|phrase| phrases::phrase_len(sentence, index, phrase)));
        let says_extra =
            verb == Some(Verb::Gain) && self.take(|index| EXTRA.contains(&word(index)).then_some(1)).is_some();
        let target = self.target(kind, own_verb, verb, previous.filter(|_| own_verb.is_none()))?;

        // In "Slash an enemy for 6 damage", the first word is a verb that we need not know.
        let has_other_verb = amount.is_some_and(|amount| sentence.before(amount, 1) == "for" && mention > amount)
            && self.unread.first() == Some(&start)
            && sentence.role(start) == WordRole::Unknown;
        let is_unknown = |&index: &usize| match sentence.role(index) {
            WordRole::Unknown => !(has_other_verb && (index == start || word(index) == "out")),
            WordRole::Time => turns.is_none(),
            WordRole::Verb(_) => Some(index) != own_verb && Some(index + 1) != own_verb,
            _ => false,
        };
        let unknown: Vec<usize> = self.unread.iter().copied().filter(is_unknown).collect();
        let hits = hits.and_then(|words| Some((hits_at(sentence, words.start)?.0, sentence.span_of(words))));
        let turns = turns.map(|words| words.start);
        let is_possible =
            self.is_possible(kind, turns, &unknown) && hits.is_none_or(|(count, _)| (1..=MAX_HITS).contains(&count));

        let is_aside = sentence.before(start, 1) == "(" || verb_at.is_some_and(|verb| word(verb).ends_with("ing"));
        let is_order =
            !is_aside && verb_at.is_some_and(|verb| PLAIN_VERBS.contains(&word(verb)) && (verb == start || is_listed));
        let is_close = amount.map_or(mention <= start + 1 || kind.value == ValueRole::Marker, |amount| {
            !phrases::is_qualified(sentence, amount) && (mention < amount || mention - amount <= 3)
        });
        let has_substance = amount.is_some() || turns.is_some() || kind.value == ValueRole::Marker;
        let is_affliction = kind.duration == DurationRule::Required && verb.is_some();
        let is_understood = unknown.is_empty() && is_possible && has_substance && !is_aside;
        let is_named =
            |own: &&EffectKind| own.words.iter().any(|it| phrases::phrase_len(sentence, mention, it).is_some());
        let is_plain = is_order || own_verb.is_some_and(|verb| self.has_plain_subject(verb));
        let is_vague = !is_plain || says_extra || !kinds.iter().any(is_named);
        (has_substance || is_affliction).then(|| Statement {
            kind,
            span: sentence.span_of(self.words.clone()),
            effects: Vec::new(),
            hits,
            kinds,
            target,
            sentence: 0,
            verb: verb_at,
            mention,
            amount,
            turns,
            has_extra_words: !unknown.is_empty() || pierces || says_always.is_some(),
            unknown,
            is_possible,
            is_certain: is_understood || (is_order && is_close),
            is_vague,
            words: self.words,
        })
    }

    /// Whether the verb's subject is the player, an enemy or absent. It is not in "That is" or "Strength adds".
    fn has_plain_subject(&self, verb: usize) -> bool {
        let is_subject = |index: usize| {
            matches!(self.sentence.role(index), WordRole::Player | WordRole::Enemy | WordRole::Enemies)
                || matches!(self.sentence.word(index), "the" | "an" | "all" | "each" | "every")
        };
        (self.words.start..verb).all(is_subject)
    }

    /// Takes the first words at which `len_at` finds a phrase.
    fn take(&mut self, len_at: impl Fn(usize) -> Option<usize>) -> Option<Range<usize>> {
        let words = self.unread.iter().find_map(|&index| Some(index..index + len_at(index)?))?;
        self.unread.retain(|index| !words.contains(index));
        Some(words)
    }

    /// The word that names the effect, and the effects that it may mean, the likeliest first.
    fn take_effect<'a>(
        &mut self,
        known: &[&'a EffectKind],
        verb: Option<Verb>,
        (pierces, is_lasting): (bool, bool),
        amount: Option<usize>,
    ) -> Option<(usize, Vec<&'a EffectKind>)> {
        let sentence = self.sentence;
        let by_name = |name: &str| known.iter().copied().find(|kind| kind.name == name);
        let mut mentions = phrases::mentions(sentence, self.words.clone(), known.iter().copied());
        mentions.retain(|mention| self.unread.contains(&mention.index));
        let named = |loosely: bool| {
            let all = mentions.iter().flat_map(|mention| {
                (if loosely { &mention.loose } else { &mention.effects })
                    .iter()
                    .map(|&kind| (mention.index, known[kind]))
            });
            all.filter(|(_, kind)| verb_gives_effect(verb, kind) && (!loosely || kind.suits(PLAYER)))
                .collect::<Vec<_>>()
        };
        let is_damage = |kind: &EffectKind| kind.name == "DAMAGE";
        let mut found = named(false);
        let by_synonym = |&index: &usize| Some((index, by_name(effect_meant_by(sentence.word(index))?)?));
        found.extend(self.unread.iter().filter_map(by_synonym).filter(|(_, kind)| verb_gives_effect(verb, kind)));
        // "The enemy loses 6 health."
        if verb == Some(Verb::Remove) && found.is_empty() && amount.is_some() {
            let health = self.unread.iter().find(|&&index| matches!(sentence.word(index), "health" | "hp" | "life"));
            found.extend(health.copied().zip(by_name("DAMAGE")));
        }
        // In "Pierce for 4 damage" and "Block 4 damage", the other word names the effect. In "Deal 4 poison damage" it
        // does so only if the effect lasts.
        let is_more_exact =
            |kind: &EffectKind| verb != Some(Verb::Hurt) || kind.duration == DurationRule::None || is_lasting;
        found.sort_by_key(|(_, kind)| (!is_damage(kind) && !is_more_exact(kind), is_damage(kind)));
        // "Hit for 6" and "Deal 6" name no effect.
        let is_bare_hit = mentions.iter().all(|mention| mention.effects.is_empty())
            && amount.is_some_and(|amount| {
                (verb == Some(Verb::Hurt) || (verb.is_none() && sentence.before(amount, 1) == "for"))
                    && phrases::ends_statement(sentence, amount + 1)
            });
        let bare_hit = || amount.zip(by_name("DAMAGE")).filter(|_| is_bare_hit);
        let (mention, kind) = found.first().copied().or_else(|| named(true).first().copied()).or_else(bare_hit)?;

        let says_true = self.unread.iter().any(|&index| matches!(sentence.word(index), "true" | "unblockable"));
        let exact = match is_damage(kind) {
            true if is_lasting => by_name("POISON"),
            true if pierces || says_true => by_name("PIERCE"),
            _ => None,
        };
        let kinds: Vec<&EffectKind> = exact.into_iter().chain([kind]).collect();
        for mention in &mentions {
            if mention.owners().any(|owner| known[owner] == kind) {
                self.unread.retain(|index| !(mention.index..mention.index + mention.len).contains(index));
            }
        }
        self.unread.retain(|&index| index != mention && !matches!(sentence.word(index), "damage" | "dmg"));
        Some((mention, kinds))
    }

    /// Whom the effect hits, if the clause says. Returns `None` if that is someone whom it cannot hit.
    fn target(
        &self,
        kind: &EffectKind,
        own_verb: Option<usize>,
        verb: Option<Verb>,
        sharing: Option<&Statement>,
    ) -> Option<Option<&'static str>> {
        let sentence = self.sentence;
        let is_owned = |index: usize| {
            sentence.word(index) == "your"
                && matches!(sentence.role(index + 1), WordRole::Time | WordRole::Enemy | WordRole::Enemies)
        };
        let mut named = None;
        for &index in &self.unread {
            let is_all = |index: usize| matches!(sentence.word(index), "all" | "every" | "each");
            let is_actor = Some(index + 1) == own_verb && matches!(verb, Some(Verb::Hurt | Verb::Give));
            named = named.or(match sentence.role(index) {
                // As in "you deal", "your next turn" or "your foe".
                WordRole::Player if is_actor || is_owned(index) => None,
                WordRole::Player => Some(PLAYER),
                WordRole::Enemy | WordRole::Enemies if is_actor => return None,
                WordRole::Enemy if index > 0 && is_all(index - 1) => Some(EVERY_ENEMY),
                WordRole::Enemy => Some(ONE_ENEMY),
                WordRole::Enemies => Some(EVERY_ENEMY),
                _ if sentence.word(index) == "all" && index + 1 == self.words.end => Some(EVERY_ENEMY),
                _ => None,
            });
        }
        let has_no_subject = own_verb == Some(self.words.start);
        // In "The enemy is hit and takes 4 damage", the verb has the first clause's subject.
        let shares_subject = self.words.start > 0 && sentence.word(self.words.start).ends_with('s');
        let is_about_subject =
            matches!(verb, Some(Verb::Gain | Verb::Take)) || sentence.word(self.words.start) == "lose";
        let is_for_player = (has_no_subject && !shares_subject && is_about_subject) || !kind.suits(ONE_ENEMY);
        let shared = sharing.and_then(|statement| statement.target);
        let target = named.or(is_for_player.then_some(PLAYER)).or(shared.filter(|&target| kind.suits(target)));
        kind.suits(target.unwrap_or(ONE_ENEMY)).then_some(target)
    }

    fn is_possible(&self, kind: &EffectKind, turns: Option<usize>, unknown: &[usize]) -> bool {
        let sentence = self.sentence;
        let changes_the_meaning = |&index: &usize| {
            sentence.role(index) == WordRole::Time
                || sentence.words[index].text.contains(|c: char| c.is_ascii_digit() || c == '%')
                || sentence.words[index].number.is_some()
                || phrases::QUALIFIERS.contains(&sentence.word(index))
                || matches!(sentence.word(index), "over" | "not" | "no" | "never" | "cannot" | "t")
                || matches!(sentence.before(index, 1), "each" | "every")
        };
        let has = |word: &str| self.unread.iter().any(|&index| sentence.word(index) == word);
        let is_interval = turns.is_some_and(|turns| matches!(sentence.before(turns, 1), "every" | "each" | "in"));
        // "Remove a debuff" means less than the effect does.
        let is_partial = kind.value == ValueRole::Marker && (has("a") || has("an"));
        let is_per_card = has("card") && (has("each") || has("every"));
        !(unknown.iter().any(changes_the_meaning) || is_interval || is_partial || is_per_card)
            && (turns.is_none() || kind.duration != DurationRule::None)
    }
}

/// Whether a number may be an effect's amount. It is not in "2 enemies", or in a numbered rule such as "2 Deal damage".
fn may_be_amount(sentence: &Sentence, number: usize) -> bool {
    match sentence.role(number + 1) {
        WordRole::Verb(Verb::Hurt | Verb::Give) => number > 0,
        WordRole::Enemy => !phrases::ends_statement(sentence, number + 2),
        role => role != WordRole::Enemies,
    }
}

fn verb_of(sentence: &Sentence, index: usize) -> Option<Verb> {
    let word = sentence.word(index);
    // A passive, as in "is reduced".
    let is_passive = matches!(sentence.before(index, 1), "is" | "are") && word.ends_with("ed");
    let stems = [1, 2].map(|ending| if is_passive { role(&word[..word.len() - ending]) } else { WordRole::Unknown });
    let is_noun =
        sentence.word(index + 1) == "points" || matches!(sentence.before(index, 1), "a" | "an" | "the" | "your");
    match [sentence.role(index), stems[0], stems[1]].into_iter().find(|role| *role != WordRole::Unknown)? {
        WordRole::Verb(verb) if !is_noun => Some(verb),
        _ => None,
    }
}

/// Whether the verb gives this effect. "Remove 3 Poison" does not, but "Remove 3 Armour" is an effect.
fn verb_gives_effect(verb: Option<Verb>, kind: &EffectKind) -> bool {
    let removes = kind.value == ValueRole::Marker || kind.name == "SUNDER";
    match verb {
        Some(Verb::Remove) => removes,
        Some(Verb::Hurt) => !kind.suits(PLAYER) && !removes,
        _ => !removes,
    }
}
