//! Finds the strings in the checkout that mean a card, and edits them when the card is renamed.
//!
//! A string is changed only where it is known to be the card's id. The author is asked about the others.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use aho_corasick::AhoCorasick;
use itertools::{Itertools, izip};

use super::cases::labels_of_card;
use super::file_edit::FileEdit;
use crate::cards::facts::{Facts, IdList};
use crate::cards::syntax::{Edit, SourceFile, Span, escape, quote};
use crate::checkout::java::{DECK_FACTORY, IdMeaning, JavaFile, cells_holding, literals_of};
use crate::system::files::in_parallel;

const FILES_FOR_A_THREAD: usize = 64;

/// One card's rename.
pub struct IdRename<'i> {
    old: &'i str,
    new: &'i str,
    /// The old and new path of a picture that moves with it.
    paths: &'i [(String, String)],
    with_doubtful: bool,
}

impl<'i> IdRename<'i> {
    /// `texts` are those of the intent: first the id, and then any path.
    pub fn of(texts: &'i [(String, String)], with_doubtful: bool) -> Option<Self> {
        let [(old, new), paths @ ..] = texts else { return None };
        Some(Self { old, new, paths, with_doubtful })
    }
}

/// The edits for all these renames, reading each file once. Edits to Java are not formatted yet. `presumed` are the
/// sets that are assumed to hold all ids.
pub fn renamed(facts: &Facts, presumed: &[&IdList], renames: &[IdRename]) -> Vec<FileEdit> {
    let old_texts =
        renames.iter().flat_map(|rename| rename.paths.iter().map(|(old, _)| old.as_str()).chain([rename.old]));
    let Some(search) = AhoCorasick::new(old_texts.map(escape)).ok().filter(|_| !renames.is_empty()) else {
        return Vec::new();
    };
    let mut lists: HashMap<&Path, Vec<&IdList>> = HashMap::new();
    let every_list = facts.every_list().chain(presumed.iter().copied());
    every_list.for_each(|list| lists.entry(&list.file.path).or_default().push(list));
    let others = facts.config.iter().map(|config| &config.file).chain(facts.sources.files().map(|file| &file.source));
    let mut files: Vec<&Arc<SourceFile>> = facts.every_list().map(|list| &list.file).collect();
    files.extend(others.filter(|file| search.is_match(&file.text)));
    files.sort_by_key(|file| &file.path);
    files.dedup_by_key(|file| &file.path);
    let mut edits = in_parallel(&files, FILES_FOR_A_THREAD, |file| {
        let lists = lists.get(file.path.as_path()).map_or(&[][..], Vec::as_slice);
        let has_all_ids = presumed.iter().any(|set| set.file.path == file.path);
        let java = JavaFile::new(if file.is_java() { &file.text } else { "" });
        SearchedFile { facts, file, java, lists, has_all_ids }.edits(renames)
    });
    edits.sort_by(|one, other| one.path.cmp(&other.path));
    edits
}

/// A file that may name the renamed cards.
struct SearchedFile<'f> {
    facts: &'f Facts,
    file: &'f Arc<SourceFile>,
    /// Empty for a JSON file.
    java: JavaFile,
    /// The lists of ids in this file.
    lists: &'f [&'f IdList],
    has_all_ids: bool,
}

impl SearchedFile<'_> {
    fn edits(&self, renames: &[IdRename]) -> Option<FileEdit> {
        let (file, cells) = (self.file, self.java.csv_cells());
        let (mut edits, mut uncertain) = (Vec::new(), Vec::new());
        let certain = renames.iter().map(|rename| self.certain_places(rename.old)).collect_vec();
        let mut others = renames.iter().map(|rename| literals_of(&file.text, rename.old)).collect_vec();
        others.iter_mut().zip(&certain).for_each(|(others, certain)| others.retain(|span| !certain.contains(span)));
        for (rename, certain, literals, in_java) in izip!(renames, certain, &others, self.java.id_meanings(&others)) {
            let meaning = |(&span, in_java)| {
                (span, if file.is_java() { in_java } else { self.meaning_in_json(rename.old, span) })
            };
            let mut places: Vec<(Span, IdMeaning)> = literals.iter().zip(in_java).map(meaning).collect();
            places.extend(certain.into_iter().map(|span| (span, IdMeaning::TheCard)));
            let own_cells = cells_holding(&file.text, &cells, rename.old, literals);
            places.extend(own_cells.into_iter().map(|span| (span, IdMeaning::Uncertain)));
            for (span, meaning) in places.into_iter().sorted_by_key(|&(span, _)| span) {
                if meaning == IdMeaning::Uncertain {
                    uncertain.push(span);
                }
                if meaning == IdMeaning::TheCard || (meaning == IdMeaning::Uncertain && rename.with_doubtful) {
                    let is_cell = !file.text[span.range()].starts_with('"') && file.is_java();
                    edits.push(Edit::replace(span, if is_cell { escape(rename.new) } else { quote(rename.new) }));
                }
            }
            for (old, new) in rename.paths {
                edits.extend(literals_of(&file.text, old).into_iter().map(|span| Edit::replace(span, quote(new))));
            }
        }
        (!edits.is_empty() || !uncertain.is_empty()).then(|| FileEdit { uncertain, ..FileEdit::of(file, edits) })
    }

    /// The places where the id certainly means the card.
    fn certain_places(&self, id: &str) -> HashSet<Span> {
        let Self { facts, file, java, lists, has_all_ids } = self;
        // A deck with an id such as `Briar` is not read as a list of ids, and yet names the card.
        if file.path.ends_with(DECK_FACTORY) {
            return literals_of(&file.text, id).into_iter().collect();
        }
        let places = lists.iter().flat_map(|list| &list.ids).filter(|(other, _)| other == id).map(|&(_, span)| span);
        let tests = facts.expectations.files().iter().filter(|test| test.source.path == file.path);
        let used_as_ids = tests.filter_map(|test| test.test_facts.as_ref()).flat_map(|facts| &facts.id_literals);
        let labels = if *has_all_ids { labels_of_card(java, &java.switches(), id, true) } else { Vec::new() };
        let places = places.chain(used_as_ids.copied()).chain(labels);
        // An id that the Java works out, as in `"poison_" + kind`, has no literal to replace.
        places.filter(|span| !file.is_java() || file.text[span.range()] == quote(id)).collect()
    }

    fn meaning_in_json(&self, id: &str, span: Span) -> IdMeaning {
        let config = self.facts.config.iter().filter(|config| config.file.path == self.file.path);
        let mut waivers = config.flat_map(|config| config.waivers.iter().zip(&self.facts.settings.waivers));
        if waivers.any(|(place, waiver)| place.meets(span) && waiver.card == id) {
            return IdMeaning::TheCard;
        }
        if self.file.has_cards() { IdMeaning::AnotherCard } else { IdMeaning::Uncertain }
    }
}
