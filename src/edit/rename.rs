//! Which of the checkout's strings mean a card, and their edits when it is renamed.
//!
//! A string is changed only where it is known to be the card's id. The author is asked about each other one.

use std::sync::Arc;

use super::FileEdit;
use crate::files::SourceFile;
use crate::java::{IdMeaning, csv_cells, id_meanings, literals_of};
use crate::project::Facts;
use crate::syntax::{Edit, Span, escape, quote};

/// Replaces each old text by its new one: first the id, then the path of a picture that moves with it. The edits to
/// Java are not laid out yet.
pub fn renamed(facts: &Facts, texts: &[(String, String)], with_doubtful: bool) -> Vec<FileEdit> {
    let [(old, new), paths @ ..] = texts else { return Vec::new() };
    let lists = facts.every_list().map(|list| &list.file).chain(facts.config.as_ref().map(|config| &config.file));
    let mut files: Vec<&Arc<SourceFile>> = lists.chain(facts.sources.files().map(|file| &file.source)).collect();
    files.sort_by_key(|file| &file.path);
    files.dedup_by_key(|file| &file.path);
    let in_file = |file: &Arc<SourceFile>| {
        let (mut edits, mut doubts) = (Vec::new(), Vec::new());
        for (span, meaning) in meanings(facts, file, old) {
            doubts.extend((meaning == IdMeaning::Doubtful).then_some(span));
            if meaning == IdMeaning::TheCard || (meaning == IdMeaning::Doubtful && with_doubtful) {
                let is_cell = !file.text[span.range()].starts_with('"') && file.is_java();
                edits.push(Edit::replace(span, if is_cell { escape(new) } else { quote(new) }));
            }
        }
        for (old, new) in paths {
            edits.extend(literals_of(&file.text, old).into_iter().map(|span| Edit::replace(span, quote(new))));
        }
        (!edits.is_empty() || !doubts.is_empty()).then(|| FileEdit { doubts, ..FileEdit::of(file, edits) })
    };
    files.into_iter().filter_map(in_file).collect()
}

fn meanings(facts: &Facts, file: &SourceFile, id: &str) -> Vec<(Span, IdMeaning)> {
    let lists = facts.every_list().filter(|list| list.file.path == file.path);
    let listed = lists.flat_map(|list| &list.ids).filter(|(other, _)| other == id).map(|&(_, span)| span);
    // An id that the Java works out, as in `"poison_" + kind`, has no literal to replace.
    let listed: Vec<Span> = listed.filter(|span| !file.is_java() || file.text[span.range()] == quote(id)).collect();
    let mut others = literals_of(&file.text, id);
    others.retain(|span| !listed.contains(span));
    let of_others: Vec<IdMeaning> = match file.is_java() && !others.is_empty() {
        true => id_meanings(&file.text, &others),
        false => others.iter().map(|&span| meaning_in_json(facts, file, id, span)).collect(),
    };
    let mut cells = if file.is_java() && file.text.contains(id) { csv_cells(&file.text) } else { Vec::new() };
    cells.retain(|cell| file.text[cell.range()] == *id && !others.iter().any(|literal| literal.meets(*cell)));

    let mut meanings: Vec<(Span, IdMeaning)> = others.into_iter().zip(of_others).collect();
    meanings.extend(listed.into_iter().map(|span| (span, IdMeaning::TheCard)));
    meanings.extend(cells.into_iter().map(|span| (span, IdMeaning::Doubtful)));
    meanings.sort_by_key(|&(span, _)| span);
    meanings.dedup();
    meanings
}

fn meaning_in_json(facts: &Facts, file: &SourceFile, id: &str, span: Span) -> IdMeaning {
    let config = facts.config.iter().filter(|config| config.file.path == file.path);
    let mut waivers = config.flat_map(|config| config.waivers.iter().zip(&facts.settings.waivers));
    if waivers.any(|(place, waiver)| place.meets(span) && waiver.card == id) {
        IdMeaning::TheCard
    } else if file.text.contains("\"texturePath\"") && file.text.contains("\"effects\"") {
        IdMeaning::Another
    } else {
        IdMeaning::Doubtful
    }
}
