//! Runs the user's own `git`, and reads its answers.

use std::collections::BTreeMap;
use std::io::{BufRead, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use itertools::Itertools;

use crate::cards::syntax::{Decoded, MAX_FILE_BYTES, decode, excerpt};
use crate::system::files::{MAY_IGNORE_CASE, absolute, differ_only_in_case, join};
use crate::system::process::{self, Cancellation, RunError};

pub const HEAD: &str = "HEAD";
/// In a repository that keeps its refs in tables and not in files, git rewrites this whenever one moves.
const REFTABLE_LIST: &str = "reftable/tables.list";
/// Names git's program, for a machine that keeps it off `PATH`.
const PROGRAM_VARIABLE: &str = "CARDS_LSP_GIT";
const INSTALL_ADVICE: &str = "install it from https://git-scm.com, or give its path in VS Code's setting `git.path` \
    or in the environment variable CARDS_LSP_GIT";
const SHALLOW_ADVICE: &str =
    "this clone is shallow; run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`";
/// For one run of git. It is generous, because a partial clone may have to fetch a file first.
const TIME_LIMIT: Duration = Duration::from_secs(60);

pub struct Repository {
    pub top: PathBuf,
    pub cancellation: Cancellation,
    tracked: OnceLock<Vec<String>>,
}

/// Files with the text that they once had, or `None` if they did not exist.
pub type OldTexts = BTreeMap<PathBuf, Option<String>>;

/// A file as a commit has it.
#[derive(Clone)]
pub struct CommittedFile {
    revision: String,
    commit: String,
    /// Empty if the commit has no such file.
    pub text: String,
}

impl CommittedFile {
    /// The commit's name for a message, as in "main (1a2b3c4)".
    pub fn name(&self) -> String {
        let short: String = self.commit.chars().take(7).collect();
        if self.commit.starts_with(&self.revision) { short } else { format!("{} ({short})", self.revision) }
    }

    /// The commit's hash, for a command that someone will paste into a shell, where a branch's name might not be safe.
    pub fn hash_unless_head(&self) -> Option<String> {
        (self.revision != HEAD).then(|| self.commit.chars().take(12).collect())
    }
}

impl Repository {
    /// The repository that holds this file or folder. Links are followed.
    pub fn of(file: &Path, cancellation: &Cancellation) -> Result<Self> {
        let file = dunce::canonicalize(file).with_context(|| format!("cannot find {}", file.display()))?;
        let folder = if file.is_dir() { &file } else { file.parent().unwrap_or(&file) };
        let output = run_git(folder, &["rev-parse", "--show-cdup"], cancellation)?;
        if !output.status.success() {
            let cause = error_output(&output);
            bail!("{} is not in a git repository that can be read; git says: {cause}", file.display());
        }
        let levels = String::from_utf8_lossy(&output.stdout).matches("..").count();
        let top = folder.ancestors().nth(levels).unwrap_or(folder).to_owned();
        Ok(Self { top, cancellation: cancellation.clone(), tracked: OnceLock::new() })
    }

    /// The file at the last commit that `revision` and the checked-out one have in common.
    pub fn at_merge_base(&self, file: &Path, revision: &str) -> Result<CommittedFile> {
        let commit = match revision {
            HEAD => self.commit(HEAD)?,
            _ => self.answer(&["merge-base", &self.commit(revision)?, &self.commit(HEAD)?])?.ok_or_else(|| {
                self.with_shallow_advice(format!("{} and {HEAD} have no commit in common", excerpt(revision)))
            })?,
        };
        self.in_commit(file, revision, commit)
    }

    pub fn at(&self, file: &Path, revision: &str) -> Result<CommittedFile> {
        self.in_commit(file, revision, self.commit(revision)?)
    }

    fn in_commit(&self, file: &Path, revision: &str, commit: String) -> Result<CommittedFile> {
        let name = self.name_within(file)?;
        let blob = match self.blob_in(&commit, &name)? {
            None if let Some(former) = self.former_name(&commit, &name)? => self.blob_in(&commit, &former)?,
            blob => blob,
        };
        let text = if let Some(blob) = blob { self.read(&blob)?.text } else { String::new() };
        Ok(CommittedFile { revision: revision.into(), text, commit })
    }

    /// The branch that this one is likely to be merged into, unless this is that branch.
    pub fn default_branch(&self) -> Result<Option<String>> {
        let branches = self.branches()?;
        let of_remote = self.answer(&["symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD"])?;
        let usual = ["origin/main", "origin/master", "main", "master"].map(String::from);
        let default = of_remote.into_iter().chain(usual).find(|name| branches.contains(name));
        let own = self.answer(&["symbolic-ref", "--quiet", "--short", HEAD])?;
        Ok(default.filter(|default| Some(default.trim_start_matches("origin/")) != own.as_deref()))
    }

    /// The local and remote branches, the most recently changed first.
    pub fn branches(&self) -> Result<Vec<String>> {
        let format = "--format=%(if)%(symref)%(then)%(else)%(refname:short)%(end)";
        let listing = self.text(&["for-each-ref", "--sort=-committerdate", format, "refs/heads", "refs/remotes"])?;
        Ok(listing.split_whitespace().map(String::from).collect())
    }

    /// The parents of the latest commits that have changed this file, the newest first.
    pub fn before_changes_to(&self, file: &Path, count: usize) -> Result<Vec<String>> {
        let (limit, name) = (format!("--max-count={count}"), self.name_within(file)?);
        let listing = self.text(&["rev-list", "--first-parent", &limit, HEAD, "--", &name])?;
        let parents: Vec<String> = listing.lines().map(|commit| format!("{commit}^@")).collect();
        let arguments: Vec<&str> = ["rev-parse"].into_iter().chain(parents.iter().map(String::as_str)).collect();
        Ok(self.text(&arguments)?.lines().map(String::from).collect())
    }

    /// The wanted files that are not as a commit has them, each with its text there, if it has one.
    pub fn differing_files(&self, committed: &CommittedFile, is_wanted: impl Fn(&Path) -> bool) -> Result<OldTexts> {
        let mut names =
            self.names(&["diff", "--name-only", "--no-renames", "--no-ext-diff", "-z", &committed.commit, "--"])?;
        names.extend(self.names(&["ls-files", "--others", "--exclude-standard", "-z"])?);
        names.retain(|name| is_wanted(&join(&self.top, name)));
        Ok(names.iter().map(|name| join(&self.top, name)).zip(self.read_all(committed, &names)?).collect())
    }

    /// The text of each of these files in a commit, if it has one, by one run of git.
    pub fn read_all(&self, committed: &CommittedFile, names: &[String]) -> Result<Vec<Option<String>>> {
        if names.is_empty() {
            return Ok(Vec::new());
        }
        let mut input = tempfile::tempfile().context("cannot make a temporary file")?;
        let lines: String =
            names.iter().map(|name| format!("{}:{}\n", committed.commit, name.replace('\n', ""))).collect();
        input.write_all(lines.as_bytes()).and_then(|()| input.rewind())?;
        let output = run_with_input(&self.top, &["cat-file", "--batch"], input.into(), &self.cancellation)?.stdout;
        // Each answer is "HASH blob SIZE", then the content and a line end. Or it is "NAME missing".
        let mut rest = &output[..];
        let mut next = || {
            let mut header = String::new();
            rest.read_line(&mut header).ok()?;
            let size: usize = header.trim_end().rsplit(' ').next()?.parse().ok()?;
            Some(decode(rest.split_off(..=size)?[..size].into()).text)
        };
        Ok(names.iter().map(|_| next()).collect())
    }

    fn name_within(&self, file: &Path) -> Result<String> {
        self.name_of(file).with_context(|| format!("{} is outside the repository", file.display()))
    }

    fn blob_in(&self, commit: &str, name: &str) -> Result<Option<String>> {
        Ok(self.text(&["ls-tree", "-z", commit, "--", name])?.split([' ', '\t']).nth(2).map(String::from))
    }

    /// What a file was called in a commit, if it has been moved since. Git does not see a move until it is staged, so
    /// the only file of the same name that has gone counts too.
    fn former_name(&self, commit: &str, name: &str) -> Result<Option<String>> {
        let listing = self.text(&["diff-index", "-z", "-M", "--name-status", "--diff-filter=RD", commit, "--"])?;
        let (mut fields, mut gone) = (listing.split_terminator('\0'), Vec::new());
        while let (Some(status), Some(old)) = (fields.next(), fields.next()) {
            if status == "D" {
                gone.extend(Some(old).filter(|old| old.rsplit('/').next() == name.rsplit('/').next()));
            } else if fields.next() == Some(name) {
                return Ok(Some(old.into()));
            }
        }
        Ok(if let [only] = gone[..] { Some(only.into()) } else { None })
    }

    /// The value of one of a file's attributes, or a word such as `unspecified`.
    pub fn attribute(&self, name: &str, attribute: &str) -> Result<String> {
        let answer = self.names(&["check-attr", "-z", attribute, "--", name])?;
        Ok(answer.into_iter().nth(2).unwrap_or_else(|| "unspecified".into()))
    }

    /// Where git keeps a file of its own, such as `hooks/pre-commit`.
    pub fn git_path(&self, name: &str) -> Result<PathBuf> {
        Ok(self.paths(&["--git-path", name])?.swap_remove(0))
    }

    /// The files of which at least one changes when `HEAD` comes to be another commit, or the clone is set up.
    pub fn files_to_watch(&self) -> Result<Vec<PathBuf>> {
        let branch = self.answer(&["symbolic-ref", "--quiet", HEAD])?;
        let names = [HEAD, "logs/HEAD", "index", "config", REFTABLE_LIST].into_iter().chain(branch.as_deref());
        let questions: Vec<&str> = names.flat_map(|name| ["--git-path", name]).collect();
        let mut paths = self.paths(&[&["--git-common-dir"], &questions[..]].concat())?;
        // A second worktree has tables of its own, but its branch is in those that all share.
        paths[0] = join(&paths[0], REFTABLE_LIST);
        Ok(paths)
    }

    /// What `git rev-parse` answers to these questions, made absolute. There is at least one.
    pub fn paths(&self, questions: &[&str]) -> Result<Vec<PathBuf>> {
        let answer = String::from_utf8(self.output(&[&["rev-parse"], questions].concat())?)?;
        let lines = answer.trim_end_matches(['\r', '\n']).split('\n');
        Ok(lines.map(|line| absolute(&self.top.join(line.trim_end_matches('\r')))).collect())
    }

    /// The file as git left it when the merge stopped, which it records from version 2.34 on.
    pub fn as_left_by_merge(&self, name: &str) -> Option<String> {
        self.read(&format!("AUTO_MERGE:{name}")).ok().map(|file| file.text)
    }

    pub fn read(&self, blob: &str) -> Result<Decoded> {
        let bytes = self.output(&["cat-file", "blob", blob])?;
        if bytes.len() > MAX_FILE_BYTES {
            bail!("a version in git is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
        }
        Ok(decode(bytes))
    }

    /// The file's path as git spells it.
    pub fn name_of(&self, file: &Path) -> Option<String> {
        let file = dunce::canonicalize(file).ok()?;
        let name = file.strip_prefix(&self.top).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
        Some(if MAY_IGNORE_CASE { self.as_tracked(name) } else { name })
    }

    /// Git keeps its own spelling when a folder is renamed to another letter case.
    fn as_tracked(&self, name: String) -> String {
        let tracked = self.tracked.get_or_init(|| self.names(&["ls-files", "-z"]).unwrap_or_default());
        let alike = tracked.iter().filter(|tracked| differ_only_in_case(tracked.as_ref(), name.as_ref()));
        alike.min_by_key(|&tracked| *tracked != name).cloned().unwrap_or(name)
    }

    /// The commit that a revision names. The revision is the user's text, so only this hash goes into other commands.
    fn commit(&self, revision: &str) -> Result<String> {
        let resolve = |name: &str| self.answer(&["rev-parse", "--verify", "--quiet", name]);
        let is_hash = |answer: &String| answer.bytes().all(|byte| byte.is_ascii_hexdigit());
        let object = if revision.starts_with('-') { None } else { resolve(revision)?.filter(is_hash) };
        match object.map(|object| resolve(&format!("{object}^{{commit}}"))).transpose()?.flatten() {
            Some(commit) => Ok(commit),
            None if revision == HEAD => bail!("the repository has no commit yet"),
            None => Err(self.with_shallow_advice(format!("git knows no revision {}", excerpt(revision)))),
        }
    }

    fn with_shallow_advice(&self, fault: String) -> anyhow::Error {
        match self.answer(&["rev-parse", "--is-shallow-repository"]) {
            Ok(Some(answer)) if answer == "true" => anyhow!("{fault}: {SHALLOW_ADVICE}"),
            _ => anyhow!(fault),
        }
    }

    /// Git's output on one line, or `None` if the command fails.
    pub fn answer(&self, arguments: &[&str]) -> Result<Option<String>> {
        let output = run_git(&self.top, arguments, &self.cancellation)?;
        Ok(output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned()))
    }

    /// Git's output as text.
    pub fn text(&self, arguments: &[&str]) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.output(arguments)?).into())
    }

    /// The entries of a command that was given `-z`.
    pub fn names(&self, arguments: &[&str]) -> Result<Vec<String>> {
        Ok(self.text(arguments)?.split_terminator('\0').map(String::from).collect())
    }

    pub fn output(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        let output = run_git(&self.top, arguments, &self.cancellation)?;
        if output.status.success() { Ok(output.stdout) } else { bail!("git says: {}", error_output(&output)) }
    }
}

pub fn run_git(folder: &Path, arguments: &[&str], cancellation: &Cancellation) -> Result<Output> {
    run_with_input(folder, arguments, Stdio::null(), cancellation)
}

fn run_with_input(folder: &Path, arguments: &[&str], input: Stdio, cancellation: &Cancellation) -> Result<Output> {
    let mut git =
        Command::new(std::env::var_os(PROGRAM_VARIABLE).filter(|path| !path.is_empty()).unwrap_or("git".into()));
    // A repository's `core.fsmonitor` can name any program, and git would start it just to read the index.
    git.args(["--literal-pathspecs", "-c", "core.fsmonitor="]).args(arguments).current_dir(folder);
    // Git sets GIT_DIR for its hooks. Without GIT_WORK_TREE, that would make our working folder count as the
    // repository's top.
    if std::env::var_os("GIT_WORK_TREE").is_none() {
        git.env_remove("GIT_DIR");
    }
    process::run(git, input, &cancellation.with_time_limit(TIME_LIMIT)).map_err(|error| match error {
        RunError::NotFound => anyhow!("cannot run git: {error}; {INSTALL_ADVICE}"),
        _ => anyhow!(error).context("cannot run git"),
    })
}

/// Git's error output, joined into one line. The later lines may hold the remedy, as they do for `safe.directory`.
pub fn error_output(output: &Output) -> String {
    let text = String::from_utf8_lossy(&output.stderr);
    let lines = text.trim_start_matches("fatal: ").lines().map(str::trim).filter(|line| !line.is_empty()).join(" ");
    if lines.is_empty() { "nothing".into() } else { lines }
}

/// Whether this folder is the top of a git working tree.
pub fn is_repository(folder: &Path) -> bool {
    folder.join(".git").exists()
}
