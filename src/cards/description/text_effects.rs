//! Derives the effects and the target of a new card from its description.

use super::lexicon::WordRole;
use super::phrases::PLAYER;
use super::reading::Reading;
use super::rewrite::hidden_value_edit;
use super::sentences::{EVERY_ENEMY, ONE_ENEMY};
use super::statements::Statement;
use crate::cards::model::{DurationRule, EffectStats, Quantity, ValueRole, Vocabulary, usual_stats};
use crate::cards::syntax::{Span, apply_edits};

pub struct TextEffects<'v> {
    pub effects: Vec<EffectStats<'v>>,
    /// `None` if there is no effect.
    pub target: Option<&'static str>,
    /// The parts of the text that give no effect.
    pub unread: Vec<Span>,
    /// A message for each detail that the text leaves open, with the value that we assumed.
    pub guesses: Vec<String>,
}

impl<'v> TextEffects<'v> {
    pub fn of(text: &str, vocabulary: &'v Vocabulary) -> Self {
        let reading = Reading::with_all_statements(text, &[], vocabulary);
        let mut found = Self { effects: Vec::new(), target: None, unread: Vec::new(), guesses: Vec::new() };
        let mut used: Vec<&Statement<'v>> = Vec::new();
        for statement in &reading.statements {
            if let Some(stats) = reading.effect_of(statement).filter(|_| found.has_same_target(statement)) {
                found.add(statement, stats);
                used.push(statement);
            }
        }
        for (index, sentence) in reading.sentences.iter().enumerate() {
            let is_read = |word: &usize| {
                let mut own = used.iter().filter(|statement| statement.sentence == index);
                own.any(|statement| statement.words.contains(word) && !statement.unknown.contains(word))
            };
            for run in Vec::from_iter(0..sentence.words.len()).split(is_read) {
                let mut words = run.iter().filter(|&&word| sentence.role(word) != WordRole::Join);
                if let Some(&first) = words.next() {
                    found.unread.push(sentence.span_of(first..words.next_back().unwrap_or(&first) + 1));
                }
            }
        }
        // A text that is too long has no sentences.
        if reading.sentences.is_empty() && !text.trim().is_empty() {
            found.unread.push(Span::new(0, text.len()));
        }
        if found.target == Some(EVERY_ENEMY) && used.first().is_some_and(|first| first.target.is_none()) {
            found.guesses.push("A card has one target, so every effect hits all enemies".into());
        }
        found.target = found.target.or((!used.is_empty()).then_some(ONE_ENEMY));
        found
    }

    /// The effect whose amount a text gives, for a text that no effect fully expresses.
    pub fn nearest(text: &str, vocabulary: &'v Vocabulary) -> Option<EffectStats<'v>> {
        vocabulary.effects().map(usual_stats).find_map(|usual| {
            let reading = Reading::new(text, &[usual]);
            // "Lose 3 health" is no healing.
            if !usual.kind.is_damage() && reading.statements.is_empty() {
                return None;
            }
            let number =
                |quantity| reading.matches_of(0, quantity).map(|matched| matched.written).find(|&number| number > 0);
            let value =
                number(Quantity::Value).filter(|_| usual.kind.value == ValueRole::Amount && reading.names(0))?;
            Some(EffectStats { value, duration: number(Quantity::Duration).unwrap_or(usual.duration), ..usual })
        })
    }

    /// Removes the amounts that combat ignores from the text, since they would get a warning.
    pub fn without_ignored_values(&self, text: &str) -> String {
        let reading = Reading::new(text, &self.effects);
        let mut edits = Vec::new();
        for matched in &reading.matches {
            let stats = self.effects[matched.effect];
            let is_ignored = matched.quantity == Quantity::Value && stats.kind.value != ValueRole::Amount;
            if is_ignored && (matched.is_hidden(&self.effects) || matched.contradicts(&self.effects)) {
                edits.extend(hidden_value_edit(text, &reading, matched, stats.duration));
            }
        }
        edits.dedup_by_key(|edit| edit.span);
        apply_edits(text, &edits).text
    }

    /// Whether the statement has the target of the effects so far. A card has only one target.
    fn has_same_target(&self, statement: &Statement) -> bool {
        let agrees = self.target.zip(statement.target).is_none_or(|(known, own)| known == own);
        self.effects.is_empty() || (agrees && (self.target == Some(PLAYER)) == (statement.target == Some(PLAYER)))
    }

    fn add(&mut self, statement: &Statement<'v>, stats: EffectStats<'v>) {
        let name = &stats.kind.name;
        if statement.amount.is_none() && stats.kind.value == ValueRole::Amount {
            self.guesses.push(format!("The text gives {name} no amount, so it has {}", stats.value));
        }
        if statement.turns.or(statement.amount_as_turns()).is_none() && stats.duration > 0 {
            self.guesses.push(format!("The text gives {name} no number of turns, so it has {}", stats.duration));
        }
        self.target = self.target.or(statement.target);
        self.effects.extend(std::iter::repeat_n(stats, statement.hits.map_or(1, |(count, _)| count)));
    }
}

impl<'v> Reading<'v> {
    /// One hit of a statement's effect, unless it says something that the effect cannot do.
    pub fn effect_of(&self, statement: &Statement<'v>) -> Option<EffectStats<'v>> {
        let (kind, usual) = (statement.kind, usual_stats(statement.kind));
        let number = |word: Option<usize>| self.sentences[statement.sentence].words[word?].number;
        let turns = number(statement.turns.or(statement.amount_as_turns()));
        let value =
            if kind.value == ValueRole::Amount { number(statement.amount).unwrap_or(usual.value) } else { usual.value };
        let duration = turns.unwrap_or(if kind.duration == DurationRule::Required { usual.duration } else { 0 });
        let is_allowed = value > 0 && kind.duration.allows(duration) && turns != Some(0);
        let is_counted = kind.value == ValueRole::Marker && statement.amount.is_some();
        (statement.is_possible && is_allowed && !is_counted).then_some(EffectStats { kind, value, duration })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The target, the effects, what is unread, and how many guesses there are.
    #[track_caller]
    fn check(text: &str, expected: &str) {
        let vocabulary = Vocabulary::default();
        let found = TextEffects::of(text, &vocabulary);
        let effects =
            found.effects.iter().map(|stats| format!("{} {} {}", stats.kind.name, stats.value, stats.duration));
        let unread = found.unread.iter().map(|span| format!("«{}»", &text[span.range()]));
        let guesses = found.guesses.iter().map(|_| "?".to_owned());
        let parts: Vec<String> =
            found.target.map(String::from).into_iter().chain(effects).chain(unread).chain(guesses).collect();
        assert_eq!(parts.join(", "), expected);
    }

    #[test]
    fn plain_wordings_give_their_effects_and_target() {
        check("Deal 5 damage. Apply 2 Poison for 2 turns.", "SINGLE_ENEMY, DAMAGE 5 0, POISON 2 2");
        check("deal three damage to each foe twice", "ALL_ENEMIES, DAMAGE 3 0, DAMAGE 3 0");
        check("Apply Feeble and 4 Poison to one enemy for 3 turns!", "SINGLE_ENEMY, FEEBLE 1 3, POISON 4 3");
        check("Strip 2 of its Armour, then deal 7 piercing damage", "SINGLE_ENEMY, SUNDER 2 0, PIERCE 7 0");
        check("Gain 2 Armour and 1 Strength for the rest of combat.", "SELF, FORTIFY 2 0, STRENGTH 1 0");
        check("Heal 2 health per turn for 4 turns. Remove all debuffs.", "SELF, HEAL 2 4, CLEANSE 1 0");
    }

    #[test]
    fn a_statement_needs_no_imperative() {
        check("You gain 7 Block.", "SELF, BLOCK 7 0");
        check("Does 7 damage", "SINGLE_ENEMY, DAMAGE 7 0");
        check("ALL enemies take 5 damage", "ALL_ENEMIES, DAMAGE 5 0");
        check("+2 Strength, +4 Block", "SELF, STRENGTH 2 0, BLOCK 4 0");
        check("Heals you for 15 hp", "SELF, HEAL 15 0");
        check("Enemy loses 4 Armour", "SINGLE_ENEMY, SUNDER 4 0");
        check("Deal 3 damage 3 times", "SINGLE_ENEMY, DAMAGE 3 0, DAMAGE 3 0, DAMAGE 3 0");
        check("Apply 3 Vulnerable", "SINGLE_ENEMY, VULNERABLE 1 3");
        check("Enemies lose 3 health.", "ALL_ENEMIES, DAMAGE 3 0");
        check("Prevent 5 damage and gain 1 extra energy", "SELF, BLOCK 5 0, ENERGY_GAIN 1 0");
        check("Deal 6 dmg + 2 poison for 2 turns", "SINGLE_ENEMY, DAMAGE 6 0, POISON 2 2");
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
