//! The checks of `check --staged` on the commit as a whole: whether it loses the cards, whether its tests are known to
//! fail, and which files the author forgot to stage.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use itertools::Itertools;

use super::files::{STDIN, display_relative};
use super::input_file::{Access, InputFile};
use super::search::FoundFile;
use crate::cards::diagnostics::{Fixes, Severity};
use crate::cards::document::{Document, LocatedFinding};
use crate::cards::model::{counted, list_at_most};
use crate::cards::syntax::is_java;
use crate::checkout::project::is_game_cards_path;
use crate::system::files::{FileStore, absolute, differ_only_in_case};
use crate::system::git::{Repository, StagedFiles};
use crate::system::process::Cancellation;
use crate::workflow::test_runner::known_failures;

/// Each experiment checks the whole checkout. After this many, every remaining file counts as needed.
const MAX_EXPERIMENTS: usize = 30;
const MAX_NAMED_FILES: usize = 12;

/// Each error's rule and message, which stay the same when lines move.
type ErrorSet = HashSet<(&'static str, String)>;

type OpenResult = Result<Option<InputFile>>;

/// Finds the files to stage, by checking the commit as if some of them were staged.
struct StagingSearch<'s> {
    staged: &'s StagedFiles,
    cards: &'s FoundFile,
    /// The errors of the working copy, which no staging can fix.
    unavoidable: ErrorSet,
    experiments: usize,
}

/// The index of the repository that holds the first of the paths.
pub fn read_index(paths: &[PathBuf]) -> Result<StagedFiles> {
    if paths.iter().any(|path| path == Path::new(STDIN)) {
        bail!("standard input is not staged in git; name a file");
    }
    let first = absolute(paths.first().map_or(Path::new("."), PathBuf::as_path));
    let folder = first.ancestors().find(|folder| folder.is_dir()).unwrap_or(&first);
    let repository = Repository::of(folder, &Cancellation::default())?;
    // Git follows links in the path to its top. Our paths keep the caller's spelling.
    let is_top = |folder: &&Path| dunce::canonicalize(folder).is_ok_and(|real| real == repository.top);
    let top = folder.ancestors().find(is_top).context("a link leads into the repository; name the real path")?;
    StagedFiles::read(repository, top)
}

/// A message for each game below `paths` whose cards the commit deletes. Moving or deleting a whole game is allowed.
pub fn lost_cards(staged: &StagedFiles, commit: &FileStore, paths: &[PathBuf]) -> Result<Vec<String>> {
    let mut deleted = staged.deleted()?;
    deleted
        .retain(|path| is_game_cards_path(path, commit) && paths.iter().any(|place| path.starts_with(absolute(place))));
    if !deleted.is_empty() && staged.added()?.iter().any(|path| is_game_cards_path(path, commit)) {
        return Ok(Vec::new());
    }
    let sentence = |path: &PathBuf| {
        let (name, respelled) =
            (display_relative(path), staged.paths().find(|other| differ_only_in_case(other.as_ref(), path.as_ref())));
        match respelled {
            Some(other) => format!(
                "This commit renames {name} to {}, which the game cannot find on Linux. Rename it back with `git mv`.",
                display_relative(other)
            ),
            None => format!(
                "This commit deletes {name}, and the game cannot start without it. If the file is still there, `git add` it. \
                 If not, `git checkout HEAD` on its path brings it back."
            ),
        }
    };
    Ok(deleted.iter().map(sentence).collect())
}

/// A message if the tests have run on exactly the files of this commit, and a card has made one fail.
pub fn failed_run(staged: &StagedFiles, commit: &FileStore, cards: &Path) -> Option<String> {
    let java: Vec<&Path> = staged.paths().filter(|path| is_java(path)).collect();
    let failures = known_failures(&absolute(cards), commit.disk(), &java)?;
    let others = (failures.len() > 1).then(|| format!(", with {}", counted(failures.len() - 1, "other failure")));
    Some(format!(
        "The tests have run on exactly these cards and this Java, and {}{}. Change the card, or accept the new results \
         with `cards-lsp test --update` and stage the tests.",
        failures.first()?,
        others.unwrap_or_default()
    ))
}

/// A message that names the files to stage, if the commit has an error that the working copy does not have.
pub fn forgotten_files(staged: &StagedFiles, cards: &FoundFile, in_commit: &OpenResult) -> Option<String> {
    let in_commit = errors_in(in_commit);
    if in_commit.is_empty() {
        return None;
    }
    let working = InputFile::open(cards, Access::ReadQuietly).ok()??;
    let unavoidable = errors_of(working.document());
    if in_commit.is_subset(&unavoidable) {
        return None;
    }
    let (unstaged, pictures) = (staged.unstaged().ok()?, pictures_of(working.document()));
    let tracked: HashSet<&Path> = staged.paths().collect();
    let ignored: Vec<PathBuf> =
        pictures.iter().filter(|path| !tracked.contains(path.as_path()) && !unstaged.contains(path)).cloned().collect();
    let is_source = |path: &Path| path.extension().is_some_and(|ending| ending == "java" || ending == "json");
    let suspects = unstaged.into_iter().filter(|path| is_source(path) || pictures.contains(path));
    let suspects: Vec<PathBuf> = suspects.chain(ignored.clone()).sorted().dedup().collect();

    let mut search = StagingSearch { staged, cards, unavoidable, experiments: 0 };
    if suspects.is_empty() || !search.is_enough(&suspects) {
        return None;
    }
    let needed = search.needed(&[], &suspects);
    let command = if needed.iter().any(|path| ignored.contains(path)) { "git add --force" } else { "git add" };
    let names = list_at_most(needed.iter().map(|path| display_relative(path)), MAX_NAMED_FILES);
    let it = if needed.len() == 1 { "it" } else { "them" };
    Some(format!("Stage {names} with `{command}`, and commit {it} too. Without {it}, the commit has errors."))
}

impl StagingSearch<'_> {
    /// Bisects for the fewest `suspects` that fix the commit when they are staged with `given`, which alone does not.
    fn needed(&mut self, given: &[PathBuf], suspects: &[PathBuf]) -> Vec<PathBuf> {
        if suspects.len() < 2 || self.experiments >= MAX_EXPERIMENTS {
            return suspects.into();
        }
        let (first, second) = suspects.split_at(suspects.len() / 2);
        let of_second = self.still_needed(&[given, first].concat(), second);
        let of_first = if of_second.is_empty() {
            self.needed(given, first)
        } else {
            self.still_needed(&[given, &of_second].concat(), first)
        };
        [of_first, of_second].concat()
    }

    fn still_needed(&mut self, given: &[PathBuf], suspects: &[PathBuf]) -> Vec<PathBuf> {
        if self.is_enough(given) { Vec::new() } else { self.needed(given, suspects) }
    }

    fn is_enough(&mut self, files: &[PathBuf]) -> bool {
        self.experiments += 1;
        let commit = FileStore::of_snapshot(self.staged.snapshot(files));
        errors_in(&InputFile::open_staged(self.cards, &commit, Access::ReadQuietly)).is_subset(&self.unavoidable)
    }
}

/// Cards that cannot be opened, as when their config is broken, have that one error.
fn errors_in(opened: &OpenResult) -> ErrorSet {
    match opened {
        Ok(file) => file.as_ref().map(|file| errors_of(file.document())).unwrap_or_default(),
        Err(error) => ErrorSet::from([("", error.to_string())]),
    }
}

fn errors_of(document: &Document) -> ErrorSet {
    let elsewhere = document.findings_in_other_files(Fixes::Skip).into_iter().flat_map(|other| other.findings);
    let all = document.findings(Fixes::Skip).shown.into_iter().chain(elsewhere);
    let errors = all.filter(|located: &LocatedFinding| located.finding.severity == Severity::Error);
    errors.map(|located| (located.finding.rule.code, located.finding.message.clone())).collect()
}

fn pictures_of(document: &Document) -> Vec<PathBuf> {
    let picture = |piece| {
        document
            .visit(piece, |context| context.facts.artwork.as_ref()?.file(context.card.as_ref()?.texture_path.get()?))
    };
    document.pieces().filter_map(picture).collect()
}
