//! The effects and the target that a text gives, for a card that does not have them yet.
//!
//! Every word must be accounted for. One that is not is handed back as unread, so that no effect is wrong in silence.

use super::phrases::{self, PLAYER};
use super::sentences::{EVERY_ENEMY, ONE_ENEMY};
use super::statements::{GAINS, JOINS, Statement, statements};
use super::words::Sentence;
use super::{Reading, Stats};
use crate::model::drafts::usual_stats;
use crate::model::{DurationRule, ValueRole, Vocabulary};
use crate::syntax::Span;

const ENEMIES: &[&str] = &["enemy", "enemies", "foe", "foes", "target"];
const TIMES: &[&str] = &["turn", "turns", "round", "rounds", "per"];
/// What may be said of an effect, because it is always so.
const TRUE_OF: &[(&str, &str)] = &[
    ("STRENGTH", "for the rest of combat"),
    ("STRENGTH", "for the rest of the combat"),
    ("PIERCE", "ignoring block and armour"),
    ("PIERCE", "ignoring block and armor"),
];

pub struct Orders<'v> {
    pub orders: Vec<Order<'v>>,
    /// `None` if there is no order.
    pub target: Option<&'static str>,
    /// The parts of the text that give no effect.
    pub unread: Vec<Span>,
    /// What the text leaves open, and what we have taken for it.
    pub guesses: Vec<String>,
}

pub struct Order<'v> {
    pub stats: Stats<'v>,
    /// Its statement.
    pub span: Span,
    /// It is for the player, or the text says whom it hits.
    target: Option<&'static str>,
}

impl<'v> Orders<'v> {
    pub fn of(text: &str, vocabulary: &'v Vocabulary) -> Self {
        let reading = Reading::new(text, &[]);
        let every_kind: Vec<&str> = vocabulary.effects().map(|kind| kind.name.as_str()).collect();
        let statements = statements(&reading, &[], &every_kind, vocabulary);
        let mut found = Self { orders: Vec::new(), target: None, unread: Vec::new(), guesses: Vec::new() };
        for (index, sentence) in reading.sentences.iter().enumerate() {
            let own: Vec<&Statement<'v>> = statements.iter().filter(|statement| statement.sentence == index).collect();
            found.read_sentence(sentence, &own);
        }
        // A text that is too long has no sentences.
        if reading.sentences.is_empty() && !text.trim().is_empty() {
            found.unread.push(Span::new(0, text.len()));
        }
        if found.target == Some(EVERY_ENEMY) && found.orders.iter().any(|order| order.target.is_none()) {
            found.guesses.push("A card has one target, so every effect hits all enemies".into());
        }
        found.target = found.target.or((!found.orders.is_empty()).then_some(ONE_ENEMY));
        found
    }

    /// The effect of the statement at `span`, whatever the target of the text's other statements is.
    pub fn effect_of(text: &str, span: Span, vocabulary: &'v Vocabulary) -> Option<Stats<'v>> {
        let within =
            |orders: Self, start: usize| Some(orders.orders.iter().find(|order| order.span.start == start)?.stats);
        within(Self::of(text, vocabulary), span.start).or_else(|| within(Self::of(&text[span.range()], vocabulary), 0))
    }

    pub fn effects(&self) -> Vec<Stats<'v>> {
        self.orders.iter().map(|order| order.stats).collect()
    }

    fn read_sentence(&mut self, sentence: &Sentence, statements: &[&Statement<'v>]) {
        let mut is_read = vec![false; sentence.words.len()];
        for (position, statement) in statements.iter().enumerate() {
            // "Apply Feeble and 2 Poison for 3 turns" gives both their duration.
            let mut sharers = statements[position..].iter().filter(|later| later.verb == statement.verb);
            let shared = sharers.find_map(|later| turns_in(sentence, later));
            let Some((order, guesses)) = order(sentence, statement, shared).filter(|(order, _)| self.admits(order))
            else {
                continue;
            };
            statement.words.clone().for_each(|index| is_read[index] = true);
            unknown_words(sentence, statement).into_iter().for_each(|index| is_read[index] = false);
            if let Some(twice) = statement.words.clone().find(|&index| sentence.word(index) == "twice") {
                is_read[twice] = true;
                self.orders.push(Order { ..order });
            }
            self.target = self.target.or(order.target);
            self.orders.push(order);
            self.guesses.extend(guesses);
        }
        let places: Vec<usize> = (0..sentence.words.len()).collect();
        for run in places.split(|&index| is_read[index]) {
            let mut words = run.iter().filter(|&&index| !JOINS.contains(&sentence.word(index)));
            if let Some(&first) = words.next() {
                let last = words.next_back().copied().unwrap_or(first);
                self.unread.push(Span::new(sentence.words[first].span.start, sentence.words[last].span.end));
            }
        }
    }

    /// A card has one target, which its first effects decide.
    fn admits(&self, order: &Order<'_>) -> bool {
        let is_on_player = |target: Option<&str>| target == Some(PLAYER);
        let agrees = self.target.zip(order.target).is_none_or(|(known, own)| known == own);
        self.orders.is_empty() || (agrees && is_on_player(self.target) == is_on_player(order.target))
    }
}

/// The statement's effect and what was guessed for it, unless it says something that no effect can do.
fn order<'v>(
    sentence: &Sentence,
    statement: &Statement<'v>,
    shared_turns: Option<usize>,
) -> Option<(Order<'v>, Vec<String>)> {
    let (kind, usual) = (statement.kind, usual_stats(statement.kind));
    let has = |words: &[&str]| statement.words.clone().any(|index| words.contains(&sentence.word(index)));
    let own_turns = turns_in(sentence, statement);
    let turns = own_turns.or(shared_turns.filter(|_| kind.duration == DurationRule::Required));
    let number = |index: Option<usize>| sentence.words[index?].number;
    let stats = Stats {
        kind,
        value: number(statement.number).unwrap_or(usual.value),
        duration: number(turns).unwrap_or(if kind.duration == DurationRule::Required { usual.duration } else { 0 }),
    };

    let is_another_number = |index: usize| {
        let is_known = [statement.number, own_turns].contains(&Some(index))
            || ENEMIES.contains(&sentence.word(index + 1)) && sentence.word(index) == "one";
        sentence.words[index].number.is_some() && !is_known
    };
    // "Heal 6 over 3 turns" may mean 6 in all, and "Remove a debuff" means less than the effect does.
    let is_unclear =
        has(&["over"]) || (has(TIMES) && own_turns.is_none()) || (kind.value == ValueRole::Marker && has(&["a", "an"]));
    let is_allowed = stats.value > 0 && kind.duration.allows(stats.duration) && (turns.is_none() || stats.duration > 0);
    if statement.words.clone().any(is_another_number) || is_unclear || !is_allowed {
        return None;
    }

    let is_for_player =
        kind.suits(PLAYER) && (!kind.suits(ONE_ENEMY) || GAINS.contains(&sentence.word(statement.verb)));
    let target = match (is_for_player, has(ENEMIES)) {
        (true, false) => Some(PLAYER),
        (true, true) => return None,
        (false, _) if has(&["you", "your", "yourself"]) => return None,
        (false, true) if has(&["all", "every", "each", "enemies", "foes"]) => Some(EVERY_ENEMY),
        (false, true) => Some(ONE_ENEMY),
        (false, false) if has(&["all"]) => Some(EVERY_ENEMY),
        (false, false) => None,
    };
    let mut guesses = Vec::new();
    if statement.number.is_none() && kind.value == ValueRole::Amount {
        guesses.push(format!("The text gives {} no amount, so it has {}", kind.name, stats.value));
    }
    if turns.is_none() && stats.duration > 0 {
        guesses.push(format!("The text gives {} no number of turns, so it has {}", kind.name, stats.duration));
    }
    kind.suits(target.unwrap_or(ONE_ENEMY)).then_some((Order { stats, span: statement.span, target }, guesses))
}

/// Where the statement has a number of turns that it lasts.
fn turns_in(sentence: &Sentence, statement: &Statement<'_>) -> Option<usize> {
    statement.words.clone().find(|&index| {
        let lasts = matches!(sentence.before(index, 1), "for" | "next" | "(" | "over");
        sentence.words[index].number.is_some() && phrases::turns_word(sentence, index).is_some() && lasts
    })
}

fn unknown_words(sentence: &Sentence, statement: &Statement<'_>) -> Vec<usize> {
    let is_sign =
        |&index: &usize| sentence.words[index].is_punctuation() && !matches!(sentence.word(index), "," | "'" | "’");
    let mut unknown = statement.other_words(sentence);
    unknown.extend(statement.words.clone().filter(is_sign));
    for &(_, phrase) in TRUE_OF.iter().filter(|(kind, _)| *kind == statement.kind.name) {
        for start in statement.words.clone() {
            let len = phrases::phrase_len(sentence, start, phrase).unwrap_or(0);
            unknown.retain(|index| !(start..start + len).contains(index));
        }
    }
    unknown
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The target, the effects, what is unread, and how many guesses there are.
    #[track_caller]
    fn check(text: &str, expected: &str) {
        let vocabulary = Vocabulary::default();
        let found = Orders::of(text, &vocabulary);
        let effects =
            found.effects().into_iter().map(|stats| format!("{} {} {}", stats.kind.name, stats.value, stats.duration));
        let unread = found.unread.iter().map(|span| format!("«{}»", &text[span.range()]));
        let guesses = found.guesses.iter().map(|_| "?".to_owned());
        let parts: Vec<String> =
            found.target.map(String::from).into_iter().chain(effects).chain(unread).chain(guesses).collect();
        assert_eq!(parts.join(", "), expected);
    }

    #[test]
    fn plain_orders_give_their_effects_and_target() {
        check("Deal 5 damage. Apply 2 Poison for 2 turns.", "SINGLE_ENEMY, DAMAGE 5 0, POISON 2 2");
        check("deal three damage to each foe twice", "ALL_ENEMIES, DAMAGE 3 0, DAMAGE 3 0");
        check("Apply Feeble and 4 Poison to one enemy for 3 turns!", "SINGLE_ENEMY, FEEBLE 1 3, POISON 4 3");
        check("Strip 2 of its Armour, then deal 7 piercing damage", "SINGLE_ENEMY, SUNDER 2 0, PIERCE 7 0");
        check("Gain 2 Armour and 1 Strength for the rest of combat.", "SELF, FORTIFY 2 0, STRENGTH 1 0");
        check("Heal 2 health per turn for 4 turns. Remove all debuffs.", "SELF, HEAL 2 4, CLEANSE 1 0");
    }

    #[test]
    fn what_is_left_open_or_not_understood_is_told() {
        check("The bog wakes. Apply 2 Poison.", "SINGLE_ENEMY, POISON 2 2, «The bog wakes», ?");
        check("Deal 6 fire damage and draw a card.", "SINGLE_ENEMY, DAMAGE 6 0, «fire», «draw a card»");
        check("Deal 2 damage. Apply Feeble to all enemies for 1 turn.", "ALL_ENEMIES, DAMAGE 2 0, FEEBLE 1 1, ?");
        check("Deal 4 damage. Gain 3 Block.", "SINGLE_ENEMY, DAMAGE 4 0, «Gain 3 Block»");
        check("Deal -3 damage", "SINGLE_ENEMY, DAMAGE 3 0, «-»");
    }

    #[test]
    fn what_no_effect_can_do_gives_none() {
        for text in [
            "Gain 3 Block next turn",
            "Gain 3 Strength for 2 turns",
            "Deal 3 damage to 2 enemies",
            "Deal 3 damage to yourself",
            "Reduce your Armour by 3",
            "Heal an enemy for 3",
            "Heal 6 over 3 turns",
            "Apply 2 Poison every 3 turns",
            "Deal 0 damage",
            "If it sleeps, deal 9 damage",
            "Remove a debuff",
        ] {
            check(text, &format!("«{text}»"));
        }
    }
}
