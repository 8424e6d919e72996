//! Which of the checkout's literals mean a card, and their edits when it is renamed.

use std::sync::Arc;

use super::FileEdit;
use crate::files::SourceFile;
use crate::java::{Provenance, literals_of, provenances, replace_expressions};
use crate::project::Facts;
use crate::syntax::{Edit, Span, quote};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    TheCard,
    Doubtful,
    /// A fixture's card, or one that a test builds.
    Another,
}

/// Replaces each old text by its new one. The first is the id.
pub fn renamed(facts: &Facts, texts: &[(String, String)], with_doubtful: bool) -> Vec<FileEdit> {
    let lists = facts.every_list().map(|list| &list.file).chain(facts.config.as_ref().map(|config| &config.file));
    let mut files: Vec<&Arc<SourceFile>> = lists.chain(facts.sources.files().map(|file| &file.source)).collect();
    files.sort_by_key(|file| &file.path);
    files.dedup_by_key(|file| &file.path);
    let in_file = |file: &Arc<SourceFile>| {
        let (mut edits, mut doubts) = (Vec::new(), Vec::new());
        for (old, new) in texts {
            for (span, verdict) in verdicts(facts, file, old) {
                doubts.extend((verdict == Verdict::Doubtful).then_some(span));
                if verdict == Verdict::TheCard || (verdict == Verdict::Doubtful && with_doubtful) {
                    edits.push(Edit::replace(span, quote(new)));
                }
            }
        }
        if is_java(file) && !edits.is_empty() {
            edits = replace_expressions(&file.text, &edits);
        }
        (!edits.is_empty() || !doubts.is_empty()).then(|| FileEdit { doubts, ..FileEdit::of(file, edits) })
    };
    files.into_iter().filter_map(in_file).collect()
}

fn verdicts(facts: &Facts, file: &SourceFile, old: &str) -> Vec<(Span, Verdict)> {
    let lists = facts.every_list().filter(|list| list.file.path == file.path);
    let listed = lists.flat_map(|list| &list.ids).filter(|(id, _)| id == old).map(|&(_, span)| span);
    // An id that the Java works out, as in `"poison_" + kind`, has no literal to replace.
    let listed: Vec<Span> = listed.filter(|span| !is_java(file) || file.text[span.range()] == quote(old)).collect();
    let mut others = literals_of(&file.text, old);
    others.retain(|span| !listed.contains(span));
    let sources = if is_java(file) && !others.is_empty() { provenances(&file.text, &others) } else { Vec::new() };
    let judge = |(index, &span): (usize, &Span)| {
        let verdict = match sources.get(index).copied().unwrap_or_default() {
            Provenance { real: true, own: false } => Verdict::TheCard,
            Provenance { real: false, own: true } => Verdict::Another,
            Provenance { real: true, own: true } => Verdict::Doubtful,
            _ if !is_java(file) && file.text.contains("\"texturePath\"") && file.text.contains("\"effects\"") => {
                Verdict::Another
            }
            _ if speaks_of_cards(file, span) => Verdict::TheCard,
            _ => Verdict::Doubtful,
        };
        (span, verdict)
    };
    let mut verdicts: Vec<(Span, Verdict)> =
        others.iter().enumerate().map(judge).chain(listed.iter().map(|&span| (span, Verdict::TheCard))).collect();
    verdicts.sort_by_key(|&(span, _)| span);
    verdicts.dedup();
    verdicts
}

/// Whether the code before a literal has "card" or "deck" in it, as `giftCard = "jab"` has. In a test that proves
/// nothing, since the card may be a mock.
fn speaks_of_cards(file: &SourceFile, span: Span) -> bool {
    let before = &file.text[..span.start];
    let lead = match is_java(file) {
        true if file.text.contains("@Test") => None,
        true => before.rsplit([';', '{', '}']).next(),
        false => before.rsplit_once(':').and_then(|(key, _)| key.rsplit('"').nth(1)),
    };
    lead.map(str::to_lowercase).is_some_and(|lead| lead.contains("card") || lead.contains("deck"))
}

fn is_java(file: &SourceFile) -> bool {
    file.path.extension().is_some_and(|ending| ending == "java")
}
