//! Writing new results over the values that the tests expect.
//!
//! Nothing here touches the author's files. Each new value is tried in a compiled copy of its test, and is kept only
//! if its assertion then holds and no other assertion breaks.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::blame::{Blame, Blames, Experiment};
use super::report::describe;
use super::run::events::{Check, Outcome, RunRecord, Test};
use super::run::lab::{Lab, TrialClasses};
use super::test_sources::{Candidate, TestSources};
use super::variants::Variants;
use crate::files::SourceFile;
use crate::git::Committed;
use crate::java::replace_expressions;
use crate::syntax::{Edit, Span, apply_edits};

/// An assertion that is not soft hides the next until it is mended, so each round may uncover more.
const MAX_ROUNDS: usize = 12;
/// Each guess at the right one of several equal literals costs a compilation.
const MAX_CANDIDATES: usize = 6;

#[derive(Default)]
pub struct Accepted {
    pub updates: Vec<Update>,
    pub left_alone: Vec<LeftAlone>,
}

pub struct Update {
    pub file: Arc<SourceFile>,
    pub span: Span,
    pub new: String,
}

pub struct LeftAlone {
    /// The test's line, or its literal.
    pub place: Option<(Arc<SourceFile>, Span)>,
    /// Names the test and says why.
    pub reason: String,
}

pub struct Acceptor<'a, 'l> {
    pub lab: &'a mut Lab<'l>,
    pub sources: TestSources,
    /// The text of the author's cards.
    pub cards: &'a str,
    pub changes: &'a Variants,
    /// The test classes that must not get worse.
    pub classes: &'a [String],
    pub committed: &'a Committed,
    /// Gives a test's source as the revision has it.
    pub read_committed: &'a dyn Fn(&SourceFile) -> Result<String>,
}

/// The literals that are worth trying for a failure, or else why there are none.
type Plan = Result<Vec<Candidate>, String>;

/// The tests with some literals replaced, and how they then run.
struct Trial {
    updates: Vec<Candidate>,
    classes: Option<TrialClasses>,
    record: RunRecord,
}

impl Update {
    /// On one line.
    pub fn old(&self) -> String {
        self.file.text[self.span.range()].lines().map(str::trim).collect::<Vec<&str>>().join(" ")
    }
}

impl Accepted {
    /// Each file that changes, with its new text, laid out as the formatter would.
    pub fn new_texts(&self) -> Vec<(Arc<SourceFile>, String)> {
        let edit = |update: &Update| (Arc::clone(&update.file), Edit::replace(update.span, update.new.clone()));
        let new_text = |(file, edits): (Arc<SourceFile>, Vec<Edit>)| {
            let text = apply_edits(&file.text, &replace_expressions(&file.text, &edits)).text;
            (file, text)
        };
        by_file(self.updates.iter().map(edit)).into_iter().map(new_text).collect()
    }
}

impl Acceptor<'_, '_> {
    pub fn accept(mut self) -> Result<Accepted> {
        let mut best =
            Trial { updates: Vec::new(), classes: None, record: self.lab.run(self.cards, self.classes, None)? };
        let mut refusals: Vec<(Check, String)> = Vec::new();
        for _ in 0..MAX_ROUNDS {
            let is_new = |failure: &&Check| !refusals.iter().any(|(known, _)| known.is_same_failure(failure));
            let failures: Vec<Check> = best.record.failures().filter(is_new).cloned().collect();
            if failures.is_empty() {
                break;
            }
            let mut plans: Vec<(Check, Vec<Candidate>)> = Vec::new();
            for (failure, plan) in self.plan(failures, &best)? {
                match plan {
                    Ok(candidates) => plans.push((failure, candidates)),
                    Err(reason) => refusals.push((failure, reason)),
                }
            }
            for attempt in 0..MAX_CANDIDATES {
                plans.retain(|(failure, _)| best.record.repeats(failure));
                let mut guesses: Vec<Candidate> = Vec::new();
                for guess in plans.iter().filter_map(|(_, candidates)| candidates.get(attempt)) {
                    if !guesses.iter().chain(&best.updates).any(|known| known.is_at(guess)) {
                        guesses.push(guess.clone());
                    }
                }
                self.keep_what_works(&guesses, &mut best)?;
            }
            let reason = "writing the new result there does not make the tests pass";
            refusals.extend(plans.into_iter().map(|(failure, _)| (failure, reason.into())));
        }

        refusals.retain(|(failure, _)| best.record.repeats(failure));
        let left_alone = refusals.iter().map(|(failure, reason)| self.left_alone(failure, reason)).collect();
        let update = |Candidate { file, span, new }: Candidate| Some(Update { file, span, new: new? });
        let mut updates: Vec<Update> = best.updates.into_iter().filter_map(update).collect();
        updates.sort_by(|one, other| (&one.file.path, one.span).cmp(&(&other.file.path, other.span)));
        Ok(Accepted { updates, left_alone })
    }

    fn plan(&mut self, failures: Vec<Check>, best: &Trial) -> Result<Vec<(Check, Plan)>> {
        let mut experiment =
            Experiment { lab: self.lab, changes: self.changes, trial: best.classes.as_ref(), present: &best.record };
        let Blames { blames, baselines } = experiment.blame(failures)?;
        let held = best.record.checks.iter().filter(|check| check.outcome == Outcome::Held);
        let needed = held.filter(|check| blames.iter().any(|blame| blame.failure.expected == check.expected));
        // Where a check has several candidates, none of them is known to be the one that it needs.
        let needed: Vec<Candidate> =
            needed.map(|check| self.sources.candidates(check)).filter(|all| all.len() == 1).flatten().collect();

        let (mut plans, mut committed_runs) = (Vec::new(), HashMap::new());
        for blame in blames {
            let (mut candidates, revision) = (self.sources.candidates(&blame.failure), self.committed.name());
            candidates.retain(|candidate| candidate.new.is_some());
            let has_literal = !candidates.is_empty();
            candidates.retain(|candidate| !needed.iter().any(|other| other.is_at(candidate)));
            let plan = if blame.cards.is_empty() {
                Err(format!("no change to a card since {revision} explains it"))
            } else if !has_literal {
                Err("that is not an expected value written as one literal".into())
            } else if candidates.is_empty() {
                Err("an assertion that passes needs this value too".into())
            } else if !blame.is_proven || !self.held_before(&blame, &baselines[blame.baseline], &mut committed_runs)? {
                Err(format!("it does not pass on the cards of {revision} either, so more than a card may have changed"))
            } else {
                Ok(candidates)
            };
            plans.push((blame.failure, plan));
        }
        Ok(plans)
    }

    /// Whether the game gives the right result on the old cards. If not, its code has changed too, and the new result
    /// would hide that. The literal may have been updated since the revision, so the revision's own test has a say.
    fn held_before(
        &mut self,
        blame: &Blame,
        on_old_cards: &RunRecord,
        committed_runs: &mut HashMap<(Vec<PathBuf>, usize), Option<RunRecord>>,
    ) -> Result<bool> {
        let failure = &blame.failure;
        let is_this = |check: &&Check| {
            check.is_at(failure) && (check.expected == failure.expected || check.actual == failure.actual)
        };
        let Some(old) = on_old_cards.failures().find(is_this) else { return Ok(true) };

        let mut files: Vec<Arc<SourceFile>> = self.sources.lines(failure).into_iter().map(|(file, _)| file).collect();
        files.sort_by(|one, other| one.path.cmp(&other.path));
        files.dedup();
        let key = (files.iter().map(|file| file.path.clone()).collect(), blame.baseline);
        if !committed_runs.contains_key(&key) {
            let texts = files.iter().map(|file| Ok((file.name(), (self.read_committed)(file)?)));
            let cards = self.changes.without(|index| blame.baseline == 0 || self.changes.changes[index].is_edit());
            let classes = self.compile(&texts.collect::<Result<Vec<(String, String)>>>()?)?;
            let run = classes.map(|classes| self.lab.run(&cards, self.classes, Some(&classes))).transpose()?;
            committed_runs.insert(key.clone(), run);
        }
        // The lines differ between the two versions of the test, so the check is known by its method and its value.
        Ok(committed_runs[&key].as_ref().is_some_and(|run| {
            let is_in_method = |test: &Test| test.short_name() == failure.test.short_name();
            let mut checks =
                run.checks.iter().filter(|check| is_in_method(&check.test) && check.actual == old.actual).peekable();
            let has_run = checks.peek().is_some() || run.finished.iter().any(is_in_method);
            has_run && checks.all(|check| check.outcome == Outcome::Held)
        }))
    }

    /// Tries the guesses together, and each half by itself if that fails.
    fn keep_what_works(&mut self, guesses: &[Candidate], best: &mut Trial) -> Result<()> {
        if guesses.is_empty() {
            return Ok(());
        }
        let updates = [&best.updates[..], guesses].concat();
        if let Some(classes) = self.compile(&trial_texts(&updates))? {
            let record = self.lab.run(self.cards, self.classes, Some(&classes))?;
            if self.is_better(&record, &best.record, guesses) {
                *best = Trial { updates, classes: Some(classes), record };
                return Ok(());
            }
        }
        if guesses.len() > 1 {
            let (first, second) = guesses.split_at(guesses.len() / 2);
            self.keep_what_works(first, best)?;
            self.keep_what_works(second, best)?;
        }
        Ok(())
    }

    /// Whether each guess has mended the failures that it was made for, and nothing fails that did not before.
    fn is_better(&mut self, new: &RunRecord, old: &RunRecord, guesses: &[Candidate]) -> bool {
        let mended: Vec<&Check> = old.failures().filter(|failure| !new.repeats(failure)).collect();
        let mended_literals: Vec<Candidate> =
            mended.iter().flat_map(|failure| self.sources.candidates(failure)).collect();
        // A test that used to stop at a mended failure now goes on, and may meet one that was hidden.
        let was_hidden = |failure: &Check| {
            mended.iter().any(|earlier| earlier.test == failure.test && earlier.outcome == Outcome::Ended)
                && !old.checks.iter().any(|check| check.is_at(failure))
        };
        guesses.iter().all(|guess| mended_literals.iter().any(|literal| literal.is_at(guess)))
            && new.failures().all(|failure| old.repeats(failure) || was_hidden(failure))
    }

    /// Other tests are compiled along if they name one of these classes, since javac copies constants into them.
    fn compile(&self, texts: &[(String, String)]) -> Result<Option<TrialClasses>> {
        let users = self.sources.users_of(texts.iter().map(|(name, _)| name.as_str()).collect());
        let sources = texts.iter().chain(&users).map(|(name, text)| (name.as_str(), text.as_str()));
        self.lab.compile(&sources.collect::<Vec<(&str, &str)>>())
    }

    fn left_alone(&mut self, failure: &Check, reason: &str) -> LeftAlone {
        let literal = self.sources.candidates(failure).into_iter().next().map(|literal| (literal.file, literal.span));
        let place = literal.or_else(|| self.sources.lines(failure).into_iter().next());
        LeftAlone { place, reason: format!("{}: {}; {reason}", failure.test.short_name(), describe(failure)) }
    }
}

/// Each file's name and its text with the updates. Every line keeps its number, so that stacks can be compared.
fn trial_texts(updates: &[Candidate]) -> Vec<(String, String)> {
    let edit = |update: &Candidate| {
        let line_ends = "\n".repeat(update.old().matches('\n').count());
        (Arc::clone(&update.file), Edit::replace(update.span, update.new.clone().unwrap_or_default() + &line_ends))
    };
    by_file(updates.iter().map(edit))
        .into_iter()
        .map(|(file, edits)| (file.name(), apply_edits(&file.text, &edits).text))
        .collect()
}

fn by_file(edits: impl Iterator<Item = (Arc<SourceFile>, Edit)>) -> Vec<(Arc<SourceFile>, Vec<Edit>)> {
    let mut files: Vec<(Arc<SourceFile>, Vec<Edit>)> = Vec::new();
    for (file, edit) in edits {
        match files.iter_mut().find(|(known, _)| known.path == file.path) {
            Some((_, edits)) => edits.push(edit),
            None => files.push((file, vec![edit])),
        }
    }
    files
}
