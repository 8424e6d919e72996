//! The tests of one cards file, from a request to its report.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::accept::{Accepted, Acceptor};
use super::blame::{Blame, Experiment, classes_of};
use super::build::Build;
use super::build::class_files::{TestClass, has_string};
use super::build::inputs::hash;
use super::build::javac::runner_jar;
use super::build::wrapper::Wrapper;
use super::report::{Cause, TestReport};
use super::run::events::{Check, RunRecord};
use super::run::jvm::{Jvm, RunContext, RunRequest};
use super::run::lab::{Lab, LabEquipment};
use super::test_sources::TestSources;
use super::variants::Variants;
use crate::files::{SourceFile, cache_folder, read_file};
use crate::git::{Committed, HEAD, Repository};
use crate::process::Cancellation;

pub const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(60);

/// It keeps its JVMs from one run to the next. They end when it is dropped.
pub struct TestSession {
    wrapper: Wrapper,
    cards: PathBuf,
    /// What is remembered of this game's build. It is outside the game, so that `git status` never shows it.
    cache: PathBuf,
    /// It runs in the real working folder, on the real files, and gives the verdict.
    jvm: Jvm,
    lab: LabEquipment,
}

pub struct TestOptions {
    /// The revision whose cards count as the old ones. `None` is `HEAD`, or none if there is no git.
    pub since: Option<String>,
    /// Also run the tests that cannot reach the cards.
    pub all: bool,
    /// For one test.
    pub time_limit: Duration,
}

/// The compiled game and the saved cards, as they were at the start of a request.
struct Prepared {
    build: Build,
    runner_jar: PathBuf,
    text: String,
    /// Or else why the cards cannot be compared with a revision's.
    history: Result<(Committed, Variants), String>,
    classes: Vec<String>,
}

impl TestSession {
    /// Runs nothing yet. Fails if the game has no Gradle wrapper.
    pub fn new(cards: &Path) -> Result<Self> {
        let cards = dunce::canonicalize(cards).with_context(|| format!("cannot find {}", cards.display()))?;
        let cache = cache_folder()?.join("builds").join(format!("{:x}", hash(&cards)));
        Ok(Self { wrapper: Wrapper::find(&cards)?, cards, cache, jvm: Jvm::default(), lab: LabEquipment::default() })
    }

    /// Runs the tests on the saved files. Also returns the text of the cards that they ran on.
    pub fn run(&mut self, options: &TestOptions, cancellation: &Cancellation) -> Result<(TestReport, String)> {
        let prepared = self.prepare(options, cancellation)?;
        let (build, context) = (&prepared.build, prepared.context(&self.wrapper, &self.cards, options, cancellation));
        let request = RunRequest {
            classes: &prepared.classes,
            overrides: &[],
            working_folder: &build.working_folder,
            jvm_arguments: &build.jvm_arguments,
        };
        let verdict = self.jvm.run(context, &request)?;
        if read_file(&self.cards).ok().is_none_or(|now| now.text != prepared.text) {
            bail!("the cards were saved again while the tests ran");
        }
        let mut report = count(&verdict)?;
        if report.failed > 0 {
            let causes = prepared.history.as_ref().map_err(Clone::clone).and_then(|(committed, changes)| {
                let mut lab = Lab::open(&mut self.lab, context).map_err(|error| format!("{error:#}"))?;
                find_causes(&mut lab, &verdict, &prepared.text, committed, changes)
                    .map_err(|error| format!("{error:#}"))
            });
            cancellation.check()?;
            // The verdict stands even if the experiments could not be run.
            let unexplained = |reason: String| {
                verdict.failures().map(|check| (check.clone(), Cause::Unknown(reason.clone()))).collect()
            };
            let mut sources = TestSources::new(&build.test_source_folders);
            for (check, cause) in causes.unwrap_or_else(unexplained) {
                report.add(&check, cause, &mut sources);
            }
        }
        Ok((report, prepared.text))
    }

    /// Works out the new values for the tests to expect. It changes no file.
    pub fn accept(&mut self, options: &TestOptions, cancellation: &Cancellation) -> Result<Accepted> {
        let prepared = self.prepare(options, cancellation)?;
        let (committed, changes) = match &prepared.history {
            Ok(history) => history,
            Err(reason) => bail!("only a card's change may update a test, and {reason}"),
        };
        let repository = Repository::of(&self.cards, cancellation)?;
        let acceptor = Acceptor {
            lab: &mut Lab::open(&mut self.lab, prepared.context(&self.wrapper, &self.cards, options, cancellation))?,
            sources: TestSources::new(&prepared.build.test_source_folders),
            cards: &prepared.text,
            changes,
            classes: &prepared.classes,
            committed,
            read_committed: &|file: &SourceFile| repository.text_at(committed, &file.path),
        };
        acceptor.accept()
    }

    fn prepare(&self, options: &TestOptions, cancellation: &Cancellation) -> Result<Prepared> {
        let revision = options.since.as_deref().unwrap_or(HEAD);
        let committed =
            Repository::of(&self.cards, cancellation).and_then(|git| git.at_merge_base(&self.cards, revision));
        let committed = match committed {
            Err(error) if options.since.is_some() => return Err(error),
            committed => committed.map_err(|_| "git has no earlier cards to compare with".to_owned()),
        };
        let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
        let build = Build::current(&self.wrapper, &self.cards, &self.cache, scratch.path(), cancellation)?;
        let runner_jar = runner_jar(&build, &self.cache, cancellation)?;

        let text = read_file(&self.cards).with_context(|| format!("cannot read {}", self.cards.display()))?.text;
        let history = committed.and_then(|committed| match Variants::between(&committed.text, &text) {
            Some(changes) => Ok((committed, changes)),
            None => Err(format!("the cards cannot be compared with {}, as one of the two is broken", committed.name())),
        });
        let changed = || history.iter().flat_map(|(_, changes)| &changes.changes);
        let mut classes: Vec<&TestClass> =
            build.test_classes.iter().filter(|class| options.all || class.reaches_cards).collect();
        classes.sort_by_cached_key(|class| !changed().any(|change| has_string(&class.file, &change.id)));
        if classes.is_empty() {
            bail!("no test was found{}", if options.all { "" } else { " that can reach the cards" });
        }
        let classes = classes.into_iter().map(|class| class.name.clone()).collect();
        Ok(Prepared { build, runner_jar, text, history, classes })
    }
}

impl Prepared {
    fn context<'c>(
        &'c self,
        wrapper: &'c Wrapper,
        cards: &'c Path,
        options: &TestOptions,
        cancellation: &'c Cancellation,
    ) -> RunContext<'c> {
        RunContext {
            wrapper,
            cards,
            cancellation,
            build: &self.build,
            runner_jar: &self.runner_jar,
            time_limit: options.time_limit,
        }
    }
}

/// A run in which nothing ran is no pass.
fn count(verdict: &RunRecord) -> Result<TestReport> {
    let failed = verdict.failed_tests();
    if verdict.finished.is_empty() && failed.is_empty() {
        bail!("no test was found, or all are disabled");
    }
    let outer_class =
        |class: &str| class.rsplit('.').next().unwrap_or(class).split('$').next().unwrap_or(class).to_owned();
    let mut report = TestReport { passed: verdict.finished.len(), failed: failed.len(), ..TestReport::default() };
    report.passed_classes = verdict.finished.iter().map(|test| outer_class(&test.class)).collect();
    report.passed_classes.retain(|class| !failed.iter().any(|test| outer_class(&test.class) == *class));
    Ok(report)
}

/// Every failed assertion of the verdict's failed tests, once for each card that causes it.
fn find_causes(
    lab: &mut Lab<'_>,
    verdict: &RunRecord,
    text: &str,
    committed: &Committed,
    changes: &Variants,
) -> Result<Vec<(Check, Cause)>> {
    let no_card = Cause::NoCard { revision: committed.name() };
    if changes.changes.is_empty() {
        return Ok(verdict.failures().map(|check| (check.clone(), no_card.clone())).collect());
    }
    let (present, failed) = (lab.run(text, &classes_of(verdict.failures()), None)?, verdict.failed_tests());
    let mut experiment = Experiment { lab, changes, trial: None, present: &present };
    let blames =
        experiment.blame(present.failures().filter(|check| failed.contains(&check.test)).cloned().collect())?;

    let mut causes: Vec<(Check, Cause)> = Vec::new();
    for (index, change) in changes.changes.iter().enumerate() {
        let own: Vec<&Check> =
            blames.blames.iter().filter(|blame| blame.cards.contains(&index)).map(|blame| &blame.failure).collect();
        for (&failure, field) in own.iter().zip(experiment.fields(index, &own)?) {
            let field = field.map(|field| change.fields[field].clone()).unwrap_or_default();
            causes.push((failure.clone(), Cause::Card { id: change.id.clone(), field }));
        }
    }
    for Blame { failure, baseline, .. } in blames.blames.iter().filter(|blame| blame.cards.is_empty()) {
        let is_old = blames.baselines[*baseline].repeats(failure);
        causes.push((
            failure.clone(),
            if is_old { no_card.clone() } else { Cause::Unknown("no one card's change explains it".into()) },
        ));
    }
    let failed_again = present.failed_tests();
    for failure in verdict.failures().filter(|check| !failed_again.contains(&check.test)) {
        causes
            .push((failure.clone(), Cause::Unknown("it passed when it was run again without the other tests".into())));
    }
    Ok(causes)
}
