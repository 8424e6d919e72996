//! The history on disk, in git's own folder, where it outlasts a run of `update` and a restart of the editor.

use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;
use std::{fs, mem};

use anyhow::Result;
use ropey::Rope;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use super::baseline::Baseline;
use super::history::History;
use crate::git::{HEAD, Repository};

const FOLDER: &str = "cards-lsp-changes";

/// Where one cards file's history is kept, and the commits that it belongs to.
#[derive(Clone, PartialEq, Eq)]
pub struct Record {
    path: PathBuf,
    /// The baseline's commit, and `HEAD`.
    commits: [String; 2],
}

/// All that git and the record know of the time before now.
pub struct Past {
    pub record: Record,
    pub baseline: Arc<Baseline>,
    pub history: History,
    /// `HEAD` has moved since the history was written.
    pub is_of_another_commit: bool,
    pub since_then: SinceThen,
}

/// What git knows to have happened to the cards file while nobody was looking.
pub enum SinceThen {
    Nothing,
    /// The file has had this text, as it does after a stash or a restore.
    HadText(String),
    /// Git may have merged changes into it, as it does to bring a stash back.
    Merged,
}

#[derive(Serialize, Deserialize)]
struct Stored<H> {
    commits: [String; 2],
    history: H,
}

impl Past {
    /// The baseline is the last commit that `revision` and `HEAD` have in common.
    pub fn read(repository: &Repository, cards: &Path, revision: &str) -> Result<Self> {
        let base = repository.at_merge_base(cards, revision)?;
        let head = if revision == HEAD { None } else { Some(repository.at_merge_base(cards, HEAD)?) };
        let name = repository.name_of(cards).unwrap_or_default().replace('/', "+");
        let commits = [base.commit(), head.as_ref().unwrap_or(&base).commit()].map(String::from);
        let record = Record { path: repository.git_path(FOLDER)?.join(name), commits };
        let baseline = Arc::new(Baseline::new(Rope::from_str(&base.text)));
        let mut past = Self {
            record,
            baseline,
            history: History::default(),
            is_of_another_commit: false,
            since_then: SinceThen::Nothing,
        };

        if let Some((stored, written)) = past.record.load() {
            past.is_of_another_commit = stored.commits != past.record.commits;
            past.history = stored.history;
            past.since_then = match repository.last_as_staged(cards)? {
                Some(time) if time > written => SinceThen::HadText(repository.staged_text(cards)?),
                Some(_) => SinceThen::Nothing,
                None => SinceThen::Merged,
            };
        }
        // The branch's own commits lie between its baseline and the file.
        if let Some(head) = head.filter(|head| head.commit() != base.commit())
            && (mem::take(&mut past.is_of_another_commit) || past.history.is_empty())
        {
            (past.history, past.since_then) = (History::default(), SinceThen::HadText(head.text));
        }
        Ok(past)
    }
}

impl Record {
    /// Replaces the file in one step, since the editor and a terminal may both use it.
    pub fn save(&self, history: &History) -> io::Result<()> {
        let folder = self.path.parent().unwrap_or(&self.path);
        fs::create_dir_all(folder)?;
        let mut draft = BufWriter::new(NamedTempFile::new_in(folder)?);
        serde_json::to_writer(&mut draft, &Stored { commits: self.commits.clone(), history })?;
        draft.into_inner()?.persist(&self.path)?;
        Ok(())
    }

    /// With the time of its writing. One that another release has written in another shape counts as missing.
    fn load(&self) -> Option<(Stored<History>, SystemTime)> {
        let written = fs::metadata(&self.path).ok()?.modified().ok()?;
        Some((serde_json::from_slice(&fs::read(&self.path).ok()?).ok()?, written))
    }
}
