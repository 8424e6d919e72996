//! What the user's own `git` knows.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};

use crate::files::{MAY_IGNORE_CASE, absolute, differ_only_in_case};
use crate::merge::{Labels, Merged, Versions};
use crate::process::{self, Cancellation};
use crate::syntax::{Decoded, MAX_FILE_BYTES, decode, excerpt};

pub const HEAD: &str = "HEAD";
const SHALLOW_ADVICE: &str =
    "this clone is shallow; run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`";
/// `git merge-file` exits with the number of conflicts, up to this.
const MAX_CONFLICTS: i32 = 127;
/// For one run of git. It is generous, because a partial clone may have to fetch a file first.
const TIME_LIMIT: Duration = Duration::from_secs(60);

pub struct Repository {
    top: PathBuf,
    cancellation: Cancellation,
    tracked: OnceCell<Vec<String>>,
}

/// A file as a commit has it.
pub struct Committed {
    revision: String,
    commit: String,
    /// Empty if the commit has no such file.
    pub text: String,
}

/// A file that git could not merge.
pub struct Unmerged {
    pub name: String,
    /// `None` for a version that lacks the file.
    pub blobs: Versions<Option<String>>,
}

impl Committed {
    /// "main (1a2b3c4)".
    pub fn name(&self) -> String {
        let short: String = self.commit.chars().take(7).collect();
        if self.commit.starts_with(&self.revision) { short } else { format!("{} ({short})", self.revision) }
    }
}

impl Repository {
    /// The one that holds this file, or the file that it is a link to.
    pub fn of(file: &Path, cancellation: &Cancellation) -> Result<Self> {
        let file = dunce::canonicalize(file).with_context(|| format!("cannot find {}", file.display()))?;
        let folder = file.parent().unwrap_or(&file);
        let output = run(folder, &["rev-parse", "--show-cdup"], cancellation)?;
        if !output.status.success() {
            bail!("{} is not in a git repository that can be read; git says: {}", file.display(), complaint(&output));
        }
        let levels = String::from_utf8_lossy(&output.stdout).matches("..").count();
        let top = folder.ancestors().nth(levels).unwrap_or(folder).to_owned();
        Ok(Self { top, cancellation: cancellation.clone(), tracked: OnceCell::new() })
    }

    pub(super) fn top(&self) -> &Path {
        &self.top
    }

    pub(super) fn cancellation(&self) -> &Cancellation {
        &self.cancellation
    }

    /// The file at the last commit that `revision` and the checked-out one have in common.
    pub fn at_merge_base(&self, file: &Path, revision: &str) -> Result<Committed> {
        let tip = self.commit(revision)?;
        let commit = match revision {
            HEAD => tip,
            _ => self.answer(&["merge-base", &tip, &self.commit(HEAD)?])?.ok_or_else(|| {
                self.with_shallow_advice(format!("{} and {HEAD} have no commit in common", excerpt(revision)))
            })?,
        };
        Ok(Committed { revision: revision.into(), text: self.text_in(&commit, file)?, commit })
    }

    /// Another file of the same commit. It is empty if the commit has no such file.
    pub fn text_at(&self, committed: &Committed, file: &Path) -> Result<String> {
        self.text_in(&committed.commit, file)
    }

    fn text_in(&self, commit: &str, file: &Path) -> Result<String> {
        let name = self.name_of(file).with_context(|| format!("{} is outside the repository", file.display()))?;
        let listing = self.output(&["ls-tree", "-z", commit, "--", &name])?;
        let blob = String::from_utf8_lossy(&listing).split([' ', '\t']).nth(2).map(String::from);
        Ok(blob.map(|blob| self.read(&blob)).transpose()?.map(|file| file.text).unwrap_or_default())
    }

    /// Where git keeps a file of its own, such as `hooks/pre-commit`.
    pub fn git_path(&self, name: &str) -> Result<PathBuf> {
        Ok(self.paths(&["--git-path", name])?.swap_remove(0))
    }

    /// The files of which at least one changes when `HEAD` comes to be another commit.
    pub fn files_behind_head(&self) -> Result<Vec<PathBuf>> {
        self.paths(&[HEAD, "logs/HEAD", "index"].map(|name| ["--git-path", name]).concat())
    }

    /// What `git rev-parse` answers to these questions, made absolute. There is at least one.
    pub(super) fn paths(&self, questions: &[&str]) -> Result<Vec<PathBuf>> {
        let answer = String::from_utf8(self.output(&[&["rev-parse"], questions].concat())?)?;
        let lines = answer.trim_end_matches(['\r', '\n']).split('\n');
        Ok(lines.map(|line| absolute(&self.top.join(line.trim_end_matches('\r')))).collect())
    }

    /// By name from the top of the repository.
    pub fn unmerged(&self) -> Result<BTreeMap<String, Unmerged>> {
        let listing = self.output(&["ls-files", "--unmerged", "-z"])?;
        let mut files = BTreeMap::new();
        for entry in String::from_utf8_lossy(&listing).split_terminator('\0') {
            let Some((details, name)) = entry.split_once('\t') else { continue };
            let blobs = Versions { base: None, ours: None, theirs: None };
            let blobs = &mut files.entry(name.into()).or_insert(Unmerged { name: name.into(), blobs }).blobs;
            match details.split(' ').collect::<Vec<&str>>()[..] {
                [_, blob, "1"] => blobs.base = Some(blob.into()),
                [_, blob, "2"] => blobs.ours = Some(blob.into()),
                [_, blob, "3"] => blobs.theirs = Some(blob.into()),
                _ => {}
            }
        }
        Ok(files)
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
        let tracked = self.tracked.get_or_init(|| {
            let listing = self.output(&["ls-files", "-z"]).unwrap_or_default();
            String::from_utf8_lossy(&listing).split_terminator('\0').map(String::from).collect()
        });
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

    /// One line, or `None` if git has no answer.
    pub(super) fn answer(&self, arguments: &[&str]) -> Result<Option<String>> {
        let output = run(&self.top, arguments, &self.cancellation)?;
        Ok(output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned()))
    }

    pub(super) fn output(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        let output = run(&self.top, arguments, &self.cancellation)?;
        if output.status.success() { Ok(output.stdout) } else { bail!("git says: {}", complaint(&output)) }
    }
}

/// Git's own merge of three texts, line by line.
pub fn merge_lines(
    texts: Versions<&str>,
    labels: &Labels,
    options: &[&str],
    cancellation: &Cancellation,
) -> Result<Merged> {
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    for (name, text) in [("base", texts.base), ("ours", texts.ours), ("theirs", texts.theirs)] {
        std::fs::write(folder.path().join(name), text).context("cannot write a temporary file")?;
    }
    let labels = ["-L", &labels.ours, "-L", "base", "-L", &labels.theirs];
    let arguments = [&["merge-file", "-p"], options, &labels, &["ours", "base", "theirs"]].concat();
    let output = run(folder.path(), &arguments, cancellation)?;
    match output.status.code() {
        Some(0..=MAX_CONFLICTS) => Ok(Merged::counted(String::from_utf8(output.stdout)?)),
        _ => bail!("git says: {}", complaint(&output)),
    }
}

fn run(folder: &Path, arguments: &[&str], cancellation: &Cancellation) -> Result<Output> {
    let mut git = Command::new("git");
    // A repository's `core.fsmonitor` can name any program, and git would start it just to read the index.
    git.args(["--literal-pathspecs", "-c", "core.fsmonitor="]).args(arguments).current_dir(folder);
    // Git sets GIT_DIR for its hooks. Without GIT_WORK_TREE, that would make our working folder count as the
    // repository's top.
    if std::env::var_os("GIT_WORK_TREE").is_none() {
        git.env_remove("GIT_DIR");
    }
    process::run(git, TIME_LIMIT, cancellation).context("cannot run git")
}

fn complaint(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or("nothing").trim_start_matches("fatal: ").into()
}
