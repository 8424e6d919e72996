//! Finds out which strings in the tests mean a renamed card. The rename itself leaves such a string alone.
//!
//! Every such string in a failing test gets the new id. Then each is reverted, and stays reverted unless its test gets
//! worse.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::outcome::{NewValue, NewValueKind};
use super::trial::compile_edited;
use crate::cards::syntax::{Edit, SourceFile, escape, quote};
use crate::checkout::java::JavaFile;
use crate::workflow::test_runner::explain::ExperimentResults;
use crate::workflow::test_runner::run::events::{AssertionOutcome, RunRecord, TestCase};
use crate::workflow::test_runner::run::sandbox::Sandbox;
use crate::workflow::test_runner::test_sources::TestSources;

/// The limit on strings outside test methods, each of which costs a compilation.
const MAX_SHARED: usize = 12;

#[derive(Default)]
pub struct NewNames {
    pub values: Vec<NewValue>,
    /// The tests that the new names improve.
    pub fixed: HashSet<TestCase>,
}

struct OldName {
    value: NewValue,
    /// The test method that contains it, as `Class.method`. `None` in a field or a helper.
    test: Option<String>,
}

/// How badly a test method fails. Lower is better.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct FailureScore {
    stops: usize,
    wrong_values: usize,
    /// Of two runs that stop, the one that passed more assertions is better.
    held: Reverse<usize>,
}

type Scores = BTreeMap<String, FailureScore>;

/// The sandbox's tests must be whole classes, since a string in a field may also be used by methods that pass.
pub fn try_new_names(sandbox: &mut Sandbox, evidence: &ExperimentResults) -> Result<NewNames> {
    if evidence.renames().is_empty() {
        return Ok(NewNames::default());
    }
    let before = score_tests(&sandbox.run_current(&[])?);
    let sites = find_old_names(evidence, &before, &mut sandbox.sources);
    if sites.is_empty() {
        return Ok(NewNames::default());
    }
    let mut run = |is_changed: &[bool]| -> Result<Option<Scores>> {
        if !is_changed.contains(&true) {
            return Ok(Some(before.clone()));
        }
        let changed = sites.iter().zip(is_changed).filter(|(_, is_changed)| **is_changed);
        let edits =
            changed.map(|(OldName { value, .. }, _)| (&*value.file, Edit::replace(value.span, value.new.clone())));
        let Some(compiled) = compile_edited(sandbox, edits.collect())? else { return Ok(None) };
        Ok(Some(score_tests(&sandbox.run_current(&[&compiled])?)))
    };
    let mut is_changed = vec![true; sites.len()];
    let Some(mut best) = run(&is_changed)? else { return Ok(NewNames::default()) };

    // A wrongly changed string can stop its test and hide the effect of the others, so a first pass reverts those.
    let is_stopped = best.values().any(|score| score.stops > 0);
    let passes: &[bool] = if is_stopped { &[true, false] } else { &[false] };
    for &must_be_better in passes {
        for round in independent_groups(&sites, &is_changed) {
            let mut trial = is_changed.clone();
            round.iter().for_each(|&index| trial[index] = false);
            let Some(without) = run(&trial)? else { continue };
            for index in round {
                let own = |scores: &Scores| sites[index].own_scores(scores);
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
    let is_fixed = |test: &&TestCase| after.get(&name_of(test)) < before.get(&name_of(test));
    let fixed = evidence.current.failed_tests().into_iter().filter(is_fixed).cloned().collect();
    let kept = sites.into_iter().zip(is_changed).filter(|(_, is_changed)| *is_changed);
    Ok(NewNames { values: kept.map(|(site, _)| site.value).collect(), fixed })
}

/// The old names in the files of the failing tests, except within a test method that passes.
fn find_old_names(evidence: &ExperimentResults, scores: &Scores, sources: &mut TestSources) -> Vec<OldName> {
    let files = evidence.current.failures().flat_map(|failure| sources.lines(failure)).map(|(file, _)| file);
    let files = files.sorted_by(|one, other| one.path.cmp(&other.path)).dedup();
    let files: Vec<(JavaFile, Arc<SourceFile>)> = files.map(|file| (JavaFile::new(&file.text), file)).collect();
    let mut sites: Vec<OldName> = Vec::new();
    for (renamed, (java, file)) in evidence.renames().iter().cartesian_product(&files) {
        for span in java.places_of(&renamed.old) {
            let method = java.method_around(span).unwrap_or_default();
            let test = Some(format!("{}.{method}", file.class())).filter(|test| scores.contains_key(test));
            let is_worth_trying = match &test {
                Some(test) => scores[test].stops + scores[test].wrong_values > 0,
                None => sites.iter().filter(|site| site.test.is_none()).count() < MAX_SHARED,
            };
            if is_worth_trying {
                let is_quoted = file.text[span.range()].starts_with('"');
                let new = if is_quoted { quote(&renamed.new) } else { escape(&renamed.new) };
                let measured = if method.is_empty() { file.class() } else { method };
                let value = NewValue::new(NewValueKind::OldName, &renamed.card, measured, file, span, new);
                sites.push(OldName { value, test });
            }
        }
    }
    sites
}

/// Groups the changed names so that each group can be reverted in one run. A group has at most one name from each test
/// method, or else one name from a field or helper.
fn independent_groups(sites: &[OldName], is_changed: &[bool]) -> Vec<Vec<usize>> {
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
    fn own_scores(&self, scores: &Scores) -> Scores {
        let mut own = scores.clone();
        own.retain(|name, _| self.test.as_ref().is_none_or(|test| test == name));
        own
    }
}

fn score_tests(record: &RunRecord) -> Scores {
    let mut scores: Scores = record.tests().into_iter().map(|test| (name_of(test), FailureScore::default())).collect();
    for check in &record.checks {
        let score = scores.entry(name_of(&check.test)).or_default();
        match check.outcome {
            AssertionOutcome::Stopped => score.stops += 1,
            AssertionOutcome::Failed => score.wrong_values += 1,
            AssertionOutcome::Passed => score.held.0 += 1,
        }
    }
    scores
}

/// A test is missing from a run if its class could not be set up. The class then has a score of its own.
fn is_no_worse(new: &Scores, old: &Scores) -> bool {
    let is_fine = |score: &FailureScore| score.stops == 0;
    new.iter().all(|(name, score)| old.get(name).map_or_else(|| is_fine(score), |old| score <= old))
        && (!new.is_empty() || old.is_empty())
}

/// A test in a nested class is named after its file.
fn name_of(test: &TestCase) -> String {
    format!("{}.{}", test.file_class(), test.method)
}
