//! A rename leaves a string alone that may or may not mean the card. Here a run decides.
//!
//! All such strings of the failing tests get the new id. Then each is put back, and stays so unless its test gets worse.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use anyhow::Result;

use super::outcome::{NewValue, NewValueKind};
use super::trial::by_file;
use crate::cards::syntax::{Edit, SourceFile, apply_edits, escape, quote};
use crate::checkout::java::JavaFile;
use crate::workflow::test_runner::explain::Evidence;
use crate::workflow::test_runner::run::events::{Outcome, RunRecord, Test};
use crate::workflow::test_runner::run::jvm::TestSelection;
use crate::workflow::test_runner::run::sandbox::Sandbox;
use crate::workflow::test_runner::test_sources::TestSources;

/// Each string outside the test methods costs a compilation.
const MAX_SHARED: usize = 12;

#[derive(Default)]
pub struct NewNames {
    pub values: Vec<NewValue>,
    /// The tests that fail less with them.
    pub fixed: HashSet<Test>,
}

struct OldName {
    value: NewValue,
    /// The one test method that it can affect, as `Class.method`. `None` for a field or a helper.
    test: Option<String>,
}

/// How badly a test method fails. Less is better.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct FailureScore {
    stops: usize,
    wrong_values: usize,
    /// Of two runs that stop, the one that gets further is better.
    held: Reverse<usize>,
}

type Scores = BTreeMap<String, FailureScore>;

/// `tests` are the failed classes, whole, since a string in a field may serve the methods that pass too.
pub fn try_new_names(
    sandbox: &mut Sandbox<'_>,
    evidence: &Evidence,
    tests: &TestSelection,
    sources: &mut TestSources,
) -> Result<NewNames> {
    if evidence.renames().is_empty() {
        return Ok(NewNames::default());
    }
    let before = scores(&sandbox.run(sandbox.context.text, tests, &[])?);
    let sites = sites(evidence, &before, sources);
    let mut run = |is_changed: &[bool]| -> Result<Option<Scores>> {
        let changed = sites.iter().zip(is_changed).filter(|(_, is_changed)| **is_changed);
        let edits = changed
            .map(|(OldName { value, .. }, _)| (Arc::clone(&value.file), Edit::replace(value.span, value.new.clone())));
        let texts: Vec<(String, String)> = by_file(edits)
            .into_iter()
            .map(|(file, edits)| (file.name(), apply_edits(&file.text, &edits).text))
            .collect();
        if texts.is_empty() {
            return Ok(Some(before.clone()));
        }
        let Some(compiled) = sandbox.compile(&sources.with_their_users(texts))? else { return Ok(None) };
        Ok(Some(scores(&sandbox.run(sandbox.context.text, tests, &[&compiled])?)))
    };
    let mut is_changed = vec![true; sites.len()];
    let Some(mut best) = run(&is_changed)?.filter(|_| !sites.is_empty()) else { return Ok(NewNames::default()) };

    // A string that does harm hides the use of the others, so those are found first.
    let is_stopped = best.values().any(|score| score.stops > 0);
    for must_be_better in [true, false].into_iter().filter(|&must_be_better| is_stopped || !must_be_better) {
        for round in rounds(&sites, &is_changed) {
            let mut trial = is_changed.clone();
            round.iter().for_each(|&index| trial[index] = false);
            let Some(without) = run(&trial)? else { continue };
            for index in round {
                let own = |scores: &Scores| sites[index].part_of(scores);
                if is_no_worse(&own(&without), &own(&best)) && (!must_be_better || own(&without) != own(&best)) {
                    is_changed[index] = false;
                    best.extend(own(&without));
                }
            }
        }
    }

    // A test that still stops has not shown that its strings mean the card.
    for (site, is_changed) in sites.iter().zip(&mut is_changed) {
        *is_changed &= site.test.as_ref().is_none_or(|test| best.get(test).is_some_and(|score| score.stops == 0));
    }
    let Some(after) = run(&is_changed)?.filter(|after| is_no_worse(after, &before)) else {
        return Ok(NewNames::default());
    };
    let is_fixed = |test: &&Test| after.get(&name_of(test)) < before.get(&name_of(test));
    let fixed = evidence.present.failed_tests().into_iter().filter(is_fixed).cloned().collect();
    let kept = sites.into_iter().zip(is_changed).filter(|(_, is_changed)| *is_changed);
    Ok(NewNames { values: kept.map(|(site, _)| site.value).collect(), fixed })
}

/// The old names in the files of the failing tests, but for those within a test that passes.
fn sites(evidence: &Evidence, scores: &Scores, sources: &mut TestSources) -> Vec<OldName> {
    let mut files: Vec<Arc<SourceFile>> =
        evidence.present.failures().flat_map(|failure| sources.lines(failure)).map(|(file, _)| file).collect();
    files.sort_by(|one, other| one.path.cmp(&other.path));
    files.dedup();
    let mut sites: Vec<OldName> = Vec::new();
    for renamed in evidence.renames() {
        for (file, span) in files.iter().flat_map(|file| {
            JavaFile::new(&file.text).places_of(&renamed.old).into_iter().map(move |span| (file, span))
        }) {
            let method = JavaFile::new(&file.text).method_around(span).unwrap_or_default();
            let test = Some(format!("{}.{method}", file.class())).filter(|test| scores.contains_key(test));
            let is_due = match &test {
                Some(test) => scores[test].stops + scores[test].wrong_values > 0,
                None => sites.iter().filter(|site| site.test.is_none()).count() < MAX_SHARED,
            };
            let new = if file.text[span.range()].starts_with('"') { quote(&renamed.new) } else { escape(&renamed.new) };
            let (cards, measured) = (renamed.card.clone(), if method.is_empty() { file.class() } else { method });
            let value = NewValue {
                cards,
                measured,
                file: Arc::clone(file),
                span,
                new,
                kind: NewValueKind::OldName,
                changed_code: Vec::new(),
            };
            sites.extend(is_due.then_some(OldName { value, test }));
        }
    }
    sites
}

/// The changed sites, in groups that can be put back in one run: one of each test method, or one that all may use.
fn rounds(sites: &[OldName], is_changed: &[bool]) -> Vec<Vec<usize>> {
    let mut rounds: Vec<Vec<usize>> = Vec::new();
    for index in (0..sites.len()).filter(|&index| is_changed[index]) {
        let is_apart = |&other: &usize| {
            sites[index].test.as_ref().zip(sites[other].test.as_ref()).is_some_and(|(one, other)| one != other)
        };
        match rounds.iter_mut().find(|round| round.iter().all(is_apart)) {
            Some(round) => round.push(index),
            None => rounds.push(vec![index]),
        }
    }
    rounds
}

impl OldName {
    fn part_of(&self, scores: &Scores) -> Scores {
        let mut own = scores.clone();
        own.retain(|name, _| self.test.as_ref().is_none_or(|test| test == name));
        own
    }
}

fn scores(record: &RunRecord) -> Scores {
    let mut scores: Scores = record.tests().into_iter().map(|test| (name_of(test), FailureScore::default())).collect();
    for check in &record.checks {
        let score = scores.entry(name_of(&check.test)).or_default();
        match check.outcome {
            Outcome::Ended => score.stops += 1,
            Outcome::Failed => score.wrong_values += 1,
            Outcome::Held => score.held.0 += 1,
        }
    }
    scores
}

/// A test that is missing has not run, as its class could not be set up. That class then has a score of its own.
fn is_no_worse(new: &Scores, old: &Scores) -> bool {
    let is_fine = |score: &FailureScore| score.stops == 0;
    new.iter().all(|(name, score)| old.get(name).map_or_else(|| is_fine(score), |old| score <= old))
        && (!new.is_empty() || old.is_empty())
}

/// A nested class goes by its file.
fn name_of(test: &Test) -> String {
    format!("{}.{}", test.top_class().rsplit('.').next().unwrap_or_default(), test.method)
}
