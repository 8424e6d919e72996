//! Resolves the conflicts that git has left in the cards, the pool and the Java's lists of ids.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use aho_corasick::AhoCorasick;
use anyhow::{Context, Result, bail};

use super::card_history::CommittedCards;
use super::criss_cross::possible_bases;
use super::git::{Blobs, markers_in, merge_lines, unmerged_files};
use super::java::{NUMBER_CONFLICT_ADVICE, align_java};
use super::json::merge_json;
use super::markers::{Markers, Merged, Resolutions};
use super::renames::with_renames_followed;
use super::versions::{Texts, Versions};
use crate::cards::change::EditIntent;
use crate::cards::diff::CardList;
use crate::cards::facts::{Facts, POOL_KEY};
use crate::cards::syntax::{KeyOwners, Piece, PieceReader, PieceRole, SourceFile, line_end_of, next_token};
use crate::checkout::java::literals;
use crate::system::git::Repository;
use crate::system::process::Cancellation;

/// What a merge by card would do.
#[derive(Default)]
pub struct MergePlan {
    /// The new text of the cards, if they have a conflict.
    pub cards: Option<String>,
    pub intents: Vec<EditIntent>,
    pub files: Vec<MergedFile>,
    /// How many files with conflicts hold no cards or lists.
    pub other_conflicts: usize,
    /// How to resolve the remaining conflicts, if we know.
    pub advice: Option<&'static str>,
}

pub struct MergedFile {
    pub path: PathBuf,
    /// `None` if one side deleted the file, which is then left alone.
    pub conflicts: Option<usize>,
}

/// A file that git could not merge, with the text that it has now.
struct UnmergedFile<'f> {
    name: &'f str,
    blobs: Blobs,
    text: &'f str,
}

/// What happens to a file that has been edited since git stopped.
#[derive(Clone, Copy, PartialEq)]
pub enum HandEdits {
    /// The merge fails, and nothing is lost.
    Keep,
    Discard,
}

impl MergePlan {
    /// `text` is that of the cards file at `cards`. Fails if any of the files cannot be merged.
    pub fn of(cards: &Path, text: &str, facts: &Facts, edits: HandEdits, cancellation: &Cancellation) -> Result<Self> {
        let repository = Repository::of(cards, cancellation)?;
        let mut unmerged = unmerged_files(&repository)?;
        let lists = merged_files(text, facts).map(|file| (file.path.as_path(), file.text.as_str()));
        let files = [(cards, text)].into_iter().chain(lists);

        let counts_cards = unmerged.keys().any(|name| name.ends_with(".java"));
        let count = |cards: &str| if counts_cards { count_cards(cards) } else { None };
        let (mut plan, mut card_count) = (Self::default(), count(text));
        for (path, text) in files {
            let Some((name, blobs)) = repository.name_of(path).and_then(|name| unmerged.remove_entry(&name)) else {
                continue;
            };
            if blobs.ours.is_none() || blobs.theirs.is_none() {
                plan.files.push(MergedFile { path: path.to_owned(), conflicts: None });
                continue;
            }
            let file = UnmergedFile { name: &name, blobs, text };
            let merged =
                resolve(&repository, file, card_count, edits).with_context(|| format!("cannot merge {name}"))?;
            let Some(merged) = merged else {
                plan.other_conflicts += 1;
                continue;
            };
            plan.files.push(MergedFile { path: path.to_owned(), conflicts: Some(merged.conflicts) });
            plan.advice = plan.advice.or(merged.advice);
            if path == cards {
                card_count = count(&merged.text);
                plan.cards = Some(merged.text);
            } else if merged.text != text {
                plan.intents.push(EditIntent::Rewrite { path: path.to_owned(), text: merged.text });
            }
        }
        plan.other_conflicts += unmerged.len();
        Ok(plan)
    }

    pub fn conflicts(&self) -> usize {
        self.files.iter().map(|file| file.conflicts.unwrap_or(1)).sum()
    }
}

/// The files besides the cards that we merge: the lists of ids, and the tests that name a card. One may come twice.
pub fn merged_files<'f>(cards: &str, facts: &'f Facts) -> impl Iterator<Item = &'f Arc<SourceFile>> + use<'f> {
    let ids = CardList::read(cards, &facts.vocabulary).cards.into_iter().filter_map(|card| card.id);
    let search = AhoCorasick::new(ids.filter(|id| !id.is_empty())).ok();
    let names_a_card = move |file: &&Arc<SourceFile>| {
        file.text.contains("org.junit") && search.as_ref().is_some_and(|search| search.is_match(&file.text))
    };
    facts.list_files().chain(facts.sources.files().map(|file| &file.source).filter(names_a_card))
}

/// Merges any kind of file by its content, since git gives a merge driver temporary file names.
pub fn merge_any(texts: Texts, markers: &Markers) -> Result<Merged> {
    let texts = texts.with_line_end(texts.line_end());
    let texts = texts.as_ref().map(AsRef::as_ref);
    let is_json =
        [texts.base, texts.ours, texts.theirs].iter().any(|text| matches!(next_token(text, 0), Some('{' | '[')));
    // Git runs a driver at the top of the repository.
    let history = &CommittedCards::around(".".into(), &Cancellation::default());
    if is_json {
        return merge_cards_or_pool(texts, markers, history);
    }
    merge_java(texts, None, markers, history)?
        .map_or_else(|| merge_lines(texts, markers, &[], &history.cancellation), Ok)
}

/// Merges one file. `None` for Java whose conflict is not in a set of ids, a `case` or a number.
fn resolve(
    repository: &Repository,
    file: UnmergedFile,
    count: Option<usize>,
    edits: HandEdits,
) -> Result<Option<Merged>> {
    let UnmergedFile { name, blobs, text } = file;
    let stored = blobs.as_ref().try_map(|blob, version| {
        match blob.as_ref().map(|blob| repository.read(blob)).transpose()? {
            Some(decoded) if !decoded.encoding.is_utf8() => bail!("{version} is not saved as UTF-8"),
            decoded => Ok(decoded.map(|decoded| decoded.text).unwrap_or_default()),
        }
    })?;
    let texts = stored.as_strs().with_line_end(line_end_of(text));
    let (texts, left) = (texts.as_ref().map(AsRef::as_ref), repository.as_left_by_merge(name));
    let markers = &markers_in(repository, Some(name))?.labelled_like(left.as_deref().unwrap_or(text));
    let cancellation = &repository.cancellation;
    let history = &CommittedCards::around(repository.top.clone(), cancellation);
    let merged = if name.ends_with(".java") {
        merge_java(texts, count, markers, history)?
    } else {
        Some(merge_cards_or_pool(texts, markers, history)?)
    };
    let Some(merged) = merged else { return Ok(None) };

    let now = Resolutions::of(text);
    let is_now = |candidate: &str| Resolutions::of(candidate) == now;
    let is_gits =
        |options: &[&str]| merge_lines(texts, markers, options, cancellation).is_ok_and(|merged| is_now(&merged.text));
    let is_unedited = edits == HandEdits::Discard
        || left.is_some_and(|left| is_now(&left))
        || is_now(&merged.text)
        || is_gits(&[])
        || is_gits(&["--diff-algorithm=histogram"]);
    if !is_unedited {
        bail!(
            "it has been edited since git stopped. To keep those edits, finish them and `git add` the file; \
             to drop them, choose \"Start the merge again\" in the editor, or run `git checkout --merge` on it"
        );
    }
    Ok(Some(merged))
}

fn merge_cards_or_pool(texts: Texts, markers: &Markers, history: &CommittedCards) -> Result<Merged> {
    let by_item = merge_json(texts, markers)?;
    if !texts.all(|text| text.contains(POOL_KEY)) || texts.changed_side().is_some() {
        return Ok(by_item);
    }
    match with_renames_followed(texts, texts.map(|text| literals(text).collect()), history) {
        Some(renamed) => Ok(merge_json(renamed.as_strs(), markers)?),
        None => merge_lines(texts, markers, &[], &history.cancellation),
    }
}

fn merge_java(
    texts: Texts,
    count: Option<usize>,
    markers: &Markers,
    history: &CommittedCards,
) -> Result<Option<Merged>> {
    let from = |base: &str| {
        let Some(aligned) = align_java(Versions { base, ..texts }, count, history)? else { return Ok(None) };
        let merged = merge_lines(aligned.texts.as_strs(), markers, &[], &history.cancellation)?;
        Ok(Some(Merged { advice: aligned.has_number_conflict.then_some(NUMBER_CONFLICT_ADVICE), ..merged }))
    };
    let Some([one, other]) = possible_bases(texts) else { return from(texts.base) };
    // The base has conflicts of its own. If it matters how those are resolved, git's line merge is used instead.
    Ok(from(&one)?.zip(from(&other)?).filter(|(one, other)| one.text == other.text).map(|(merged, _)| merged))
}

/// `None` for a text with conflicts or other syntax errors.
fn count_cards(text: &str) -> Option<usize> {
    let count = |piece: Piece| (!piece.has_errors()).then_some(usize::from(piece.role == PieceRole::Card));
    PieceReader::new(text, true, KeyOwners::NONE).map(count).sum()
}
