//! Adds, removes and reorders sentences, so that a description states exactly the card's effects. Flavour text and
//! correct sentences stay.

use itertools::Itertools;

use super::coverage::EffectCoverage;
use super::lexicon::WordRole;
use super::reading::NumberMatch;
use super::rewrite::{Rewrite, RewrittenText};
use super::sentences::{add_sentence, effect_sentence};
use super::statements::Statement;
use crate::cards::model::{DurationRule, EffectStats, NumberField, Numbers, Quantity, Vocabulary};
use crate::cards::syntax::{Edit, Snippet, Span, apply_edits};

/// How much of the description is rewritten.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RewriteScope {
    WhatIsFalse,
    /// What is false, and also the order of the sentences.
    Order,
    Everything,
}

/// Updates a text that was written for the `old` numbers, or for other effects, to the `new` numbers. `old` and `new`
/// have the same effect types.
pub struct SentenceSync<'a> {
    pub text: &'a str,
    pub target: Option<&'a str>,
    pub vocabulary: &'a Vocabulary,
    pub old: &'a Numbers<'a>,
    pub new: &'a Numbers<'a>,
    /// The text's numbers for these fields are not changed, even if they are wrong.
    pub left_alone: &'a [NumberField],
    /// The names of the effects that the text was written for, and that the card no longer has.
    pub lost: &'a [&'a str],
}

impl<'a> SentenceSync<'a> {
    /// For a text that should give these very numbers.
    pub fn of(text: &'a str, target: Option<&'a str>, vocabulary: &'a Vocabulary, numbers: &'a Numbers<'a>) -> Self {
        Self { text, target, vocabulary, old: numbers, new: numbers, left_alone: &[], lost: &[] }
    }

    /// Changes numbers and adds words, but takes none out.
    pub fn run_on_numbers(&self) -> RewrittenText {
        self.renumber(self.text, self.old)
    }

    /// Makes a text that was written for another target name the card's present target.
    pub fn retarget(&self) -> RewrittenText {
        let corrected = apply_edits(self.text, &self.coverage(self.text, self.old).wrong_targets()).text;
        let text = apply_edits(&corrected, &self.coverage(&corrected, self.old).missing_targets());
        let is_sure = !self.coverage(&text.text, self.old).omits_target();
        RewrittenText { text, is_sure }
    }

    /// Whether the text has the right effects and enemies, whatever its numbers.
    pub fn has_right_effects(&self) -> bool {
        let coverage = self.coverage(self.text, self.old);
        coverage.wrong_targets().is_empty() && coverage.with_its_effects(RewriteScope::WhatIsFalse) == self.text
    }

    pub fn run(&self, extent: RewriteScope) -> RewrittenText {
        let aimed = apply_edits(self.text, &self.coverage(self.text, self.old).wrong_targets()).text;
        let stated = self.coverage(&aimed, self.old).with_its_effects(extent);
        let renumbered = self.renumber(&stated, self.old);
        let coverage = self.coverage(&stated, self.old);
        let is_only_orders = !coverage.statements.is_empty()
            && !coverage.has_other_rules()
            && !coverage.statements.iter().any(|statement| coverage.says_more(statement));
        if !is_only_orders || self.is_exact(&renumbered.text.text) {
            return renumbered;
        }
        // A text of nothing but sentences like "Deal 6 damage." can be generated again without losing anything.
        let again = |(text, extent): (&String, RewriteScope)| {
            self.renumber(&self.coverage(text, self.new).with_its_effects(extent), self.new)
        };
        // The last attempt reads the text without its false sentences, whose numbers may have misled the reading.
        let mut attempts =
            [(&aimed, extent), (&aimed, RewriteScope::Everything), (&stated, extent)].into_iter().map(again);
        attempts.find(|attempt| self.is_exact(&attempt.text.text)).unwrap_or(renumbered)
    }

    fn coverage<'t>(&'t self, text: &'t str, numbers: &'t Numbers<'t>) -> EffectCoverage<'t> {
        EffectCoverage::after_losing(self.lost, text, &numbers.effects, self.target, self.vocabulary)
    }

    /// If the text states the cost, that is updated too. A cost is never added.
    fn renumber(&self, text: &str, old: &Numbers) -> RewrittenText {
        Rewrite {
            old_cost: self.new.cost,
            left_alone: self.left_alone,
            ..Rewrite::new(text, self.target, old, self.new)
        }
        .run()
    }

    /// Whether the text gives each of the new effects once, with its numbers.
    fn is_exact(&self, text: &str) -> bool {
        let coverage = self.coverage(text, self.new);
        let is_wrong =
            |matched: &NumberMatch| matched.is_wrong(coverage.effects) && !self.left_alone.contains(&matched.field());
        coverage.with_its_effects(RewriteScope::WhatIsFalse) == text
            && !coverage.reading.matches.iter().any(is_wrong)
            && coverage.statements.iter().flat_map(|statement| &statement.effects).all_unique()
    }
}

/// A sentence of the new text.
struct NewSentence {
    /// The first effect that it gives, by which the sentences are ordered.
    effect: usize,
    text: String,
}

impl EffectCoverage<'_> {
    /// The text with a statement of each effect and of no other. Its numbers may still be wrong.
    fn with_its_effects(&self, extent: RewriteScope) -> String {
        let wants_all = extent == RewriteScope::Everything || self.inventions().next().is_some();
        let missing: Vec<usize> = if wants_all { self.unstated().collect() } else { self.omissions() };
        let is_in_order = self.statements.iter().flat_map(|statement| &statement.effects).is_sorted();
        let is_due = extent == RewriteScope::Everything || (extent == RewriteScope::Order && !is_in_order);
        if !is_due && missing.is_empty() && !self.statements.iter().any(|statement| self.is_false(statement)) {
            return self.text.into();
        }

        let mut added: Vec<NewSentence> = missing.iter().map(|&effect| self.sentence_for(effect)).collect();
        let (mut parts, mut edits, mut stated) = (Vec::new(), Vec::<Edit>::new(), Vec::new());
        for group in self.statements.chunk_by(|one, other| one.sentence == other.sentence) {
            let span = self.sentence_span(group[0].sentence);
            if self.stays_whole(group, extent) {
                parts.push(NewSentence { effect: group[0].effects[0], text: self.text[span.range()].into() });
            } else {
                let mut new = self.split_up(group, extent, &mut stated);
                // A statement that is wholly false gives its place to a missing one.
                if new.is_empty() && !added.is_empty() {
                    new.push(added.remove(0));
                }
                parts.extend(self.with_other_words(&group[0], new));
            }
            let gap = if edits.is_empty() { span.start } else { self.text[..span.start].trim_end().len() };
            edits.push(Edit::delete(Span::new(gap, span.end)));
        }
        added.extend(parts);
        added.sort_by_key(|part| part.effect);
        let mut rules = Snippet::from(if edits.is_empty() { self.text } else { "" });
        added.iter().for_each(|part| add_sentence(&mut rules, &part.text.as_str().into()));
        let Some(first) = edits.first_mut() else { return rules.text };
        if rules.text.is_empty() {
            first.span.start = self.text[..first.span.start].trim_end().len();
        }
        first.new = rules;
        apply_edits(self.text, &edits).text.trim_start().into()
    }

    fn is_false(&self, statement: &Statement) -> bool {
        statement.is_invented()
            || self.has_wrong_duration(statement)
            || self.understated(statement).is_some()
            || self.wrong_hits(statement).is_some()
    }

    /// Whether the sentence of these statements needs no new words.
    fn stays_whole(&self, group: &[Statement], extent: RewriteScope) -> bool {
        if group.iter().any(|statement| self.is_false(statement)) {
            return false;
        }
        let is_in_order = group.iter().flat_map(|statement| &statement.effects).is_sorted();
        match extent {
            RewriteScope::WhatIsFalse => true,
            RewriteScope::Order => is_in_order,
            RewriteScope::Everything => is_in_order && group.iter().any(|statement| self.says_more(statement)),
        }
    }

    /// Writes a sentence for each correct statement of one sentence. `stated` collects the effects that have one.
    fn split_up(&self, group: &[Statement], extent: RewriteScope, stated: &mut Vec<usize>) -> Vec<NewSentence> {
        let mut parts = Vec::new();
        for statement in group {
            let is_kept =
                (extent != RewriteScope::Everything || self.says_more(statement)) && !self.is_false(statement);
            let own = if is_kept { self.own_words(statement) } else { None };
            let new: Vec<usize> = statement.effects.iter().copied().filter(|effect| !stated.contains(effect)).collect();
            match (own, new.first()) {
                (Some(text), Some(&effect)) => parts.push(NewSentence { effect, text }),
                (Some(text), None) if self.says_more(statement) => {
                    parts.push(NewSentence { effect: statement.effects[0], text })
                }
                _ => parts.extend(new.iter().map(|&effect| self.sentence_for(effect))),
            }
            stated.extend(new);
        }
        parts
    }

    /// Adds the rest of the sentence that `parts` replace. Words before its first statement, such as "Rule 3:", stay in
    /// front of them. Later ones become sentences of their own.
    fn with_other_words(&self, first: &Statement, mut parts: Vec<NewSentence>) -> Vec<NewSentence> {
        let mut leftovers: Vec<Span> = self.leftovers(first.sentence).collect();
        let has_opening = leftovers.first().is_some_and(|words| words.start < first.span.start);
        if has_opening && let Some(part) = parts.iter_mut().min_by_key(|part| part.effect) {
            let opening = &self.text[self.sentence_span(first.sentence).start..first.span.start];
            let is_lower_case = self.text[first.span.start..].starts_with(char::is_lowercase);
            let rest = if is_lower_case { lower_first_letter(&part.text) } else { part.text.clone() };
            part.text = format!("{opening}{rest}");
            leftovers.remove(0);
        }
        for words in leftovers {
            let effect = if words.start < first.span.start { 0 } else { usize::MAX };
            parts.push(NewSentence { effect, text: as_sentence(&self.text[words.range()]) });
        }
        parts
    }

    /// Whether the statement describes a lasting effect as instant, or an instant one as lasting.
    fn has_wrong_duration(&self, statement: &Statement) -> bool {
        let lasts = statement.speaks_of_time(&self.reading.sentences[statement.sentence]);
        statement.effects.iter().any(|&effect| {
            let EffectStats { kind, duration, .. } = self.effects[effect];
            let is_timed = self.reading.matches_of(effect, Quantity::Duration).next().is_some();
            let is_alone = self.leftovers(statement.sentence).next().is_none();
            kind.duration == DurationRule::Optional
                && if duration > 0 { !lasts && !is_timed && is_alone } else { is_timed }
        })
    }

    fn says_more(&self, statement: &Statement) -> bool {
        statement.has_extra_words || (statement.hits.is_some() && self.wrong_hits(statement).is_none())
    }

    fn sentence_for(&self, effect: usize) -> NewSentence {
        NewSentence { effect, text: effect_sentence(self.effects[effect], self.target, |_| None).text }
    }

    /// The statement as a sentence of its own, unless its turns stand elsewhere.
    fn own_words(&self, statement: &Statement) -> Option<String> {
        let sentence = &self.reading.sentences[statement.sentence];
        let is_whole = statement.speaks_of_time(sentence)
            || statement.effects.iter().all(|&effect| self.effects[effect].duration == 0);
        let verb = match statement.verb.filter(|verb| !statement.words.contains(verb)) {
            // "Takes 3 damage" would have lost its subject.
            Some(verb) if sentence.word(verb).ends_with('s') => return None,
            Some(verb) => format!("{} ", sentence.word(verb)),
            // The plus of "+4 Block" is no word of the statement.
            None if sentence.words[statement.words.start].has_plus => return None,
            None => String::new(),
        };
        is_whole.then(|| as_sentence(&(verb + &self.text[statement.span.range()])))
    }

    /// The clauses of a sentence that are no statement.
    fn leftovers(&self, index: usize) -> impl Iterator<Item = Span> {
        let sentence = &self.reading.sentences[index];
        let free: Vec<usize> =
            (0..sentence.words.len()).filter(|&word| self.statement_at(index, word).is_none()).collect();
        let is_word = |&&word: &&usize| !sentence.words[word].is_punctuation() && sentence.role(word) != WordRole::Join;
        let runs = free.chunk_by(|one, next| one + 1 == *next);
        runs.filter_map(|run| Some(sentence.span_of(*run.iter().find(is_word)?..*run.iter().rfind(is_word)? + 1)))
            .collect_vec()
            .into_iter()
    }

    /// The span of a sentence, including the punctuation next to its first and last word.
    fn sentence_span(&self, index: usize) -> Span {
        let is_mark = |c: char| !c.is_whitespace() && !c.is_alphanumeric();
        let end_of = |index: usize| {
            let limit = self.reading.sentences.get(index + 1).map_or(self.text.len(), |next| next.words[0].span.start);
            let last = self.reading.sentences[index].words.last().map_or(0, |word| word.span.end);
            limit - self.text[last..limit].trim_start_matches(is_mark).len()
        };
        let (from, first) = (index.checked_sub(1).map_or(0, end_of), self.reading.sentences[index].words[0].span.start);
        Span::new(from + self.text[from..first].trim_end_matches(is_mark).len(), end_of(index))
    }
}

fn as_sentence(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

fn lower_first_letter(sentence: &str) -> String {
    let mut letters = sentence.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}
