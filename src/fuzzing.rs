//! What the fuzzer runs. Only `cargo fuzz` and the tests compile it.

use std::sync::Arc;

use crate::cards::diagnostics::{Fixes, Severity};
use crate::cards::diff::Baseline;
use crate::cards::document::Document;
use crate::cards::syntax::{Span, apply_edits, decode};
use crate::checkout::write_log::WriteLog;
use crate::ide::{self, Action, AssistContext, Demand, WorkingCopy};
use crate::workflow::update::UPDATE_ASSISTS;

/// Separates the file from its edits, and one edit from the next. UTF-8 never has this byte.
const SEPARATOR: u8 = 0xFF;
const MAX_EDITS: usize = 6;

/// `data` is a file, then edits: two bytes of offset, one of length, and the new text.
pub fn exercise(data: &[u8]) {
    let mut parts = data.split(|&byte| byte == SEPARATOR);
    let mut document = Document::new(&decode(parts.next().unwrap_or_default().into()).text, Arc::default());
    let (baseline, log) = (Baseline::new(document.text().clone(), Vec::new()), WriteLog::default());
    let mut cursor = document.text().len_bytes() / 2;
    document.assert_equals_fresh_read();
    for edit in parts.take(MAX_EDITS) {
        let [low, high, len, new @ ..] = edit else { continue };
        cursor = usize::from(u16::from_le_bytes([*low, *high])) % (document.text().len_bytes() + 1);
        document.edit(Span::new(cursor, cursor + usize::from(*len)), &String::from_utf8_lossy(new));
        document.assert_equals_fresh_read();
    }

    let text = document.text().to_string();
    let cursor = text.floor_char_boundary(cursor);
    let errors = |document: &Document| document.findings(Fixes::Skip).counts.count(Severity::Error);
    if serde_json::from_str::<serde_json::Value>(&text).is_ok() && text.matches(['[', '{']).count() < 16 {
        assert!(!document.is_broken(), "valid JSON has a syntax error: {text:?}");
    }
    for located in document.findings(Fixes::Skip).shown {
        assert!(text.get(located.span().range()).is_some(), "{located:?} is outside {text:?}");
    }
    for completion in ide::complete(&document, cursor) {
        let span = completion.change.edits[0].span;
        assert!(span.touches(cursor) && text.get(span.range()).is_some(), "{text:?}");
    }
    ide::hover(&document, cursor);
    assert!(ide::linked_numbers(&document, cursor).iter().flatten().all(|span| text.get(span.range()).is_some()));
    ide::outline(&document);
    assert!(ide::enclosing(&document, cursor).iter().all(|span| text.get(span.range()).is_some()), "{text:?}");
    ide::hints(&document, Span::new(0, text.len()));
    if let Some(formatted) = ide::format(&document, 2, false) {
        assert_eq!(errors(&Document::new(&formatted, Arc::default())), errors(&document), "{text:?}");
    }
    let copy = WorkingCopy::new(&document, Some(&baseline), &log);
    let spans = [Span::new(0, text.len()), Span::empty(cursor)];
    let actions =
        |span| ide::actions(AssistContext::new(&copy, span, Default::default()), UPDATE_ASSISTS, |_| Demand::Now);
    for Action { fix, .. } in spans.into_iter().flat_map(actions) {
        let after = Document::new(&apply_edits(&text, &fix.change.edits).text, Arc::default());
        assert!(document.is_broken() || !after.is_broken(), "{:?} breaks {text:?}", fix.title);
        let is_harmless = fix.safe || fix.id.starts_with("add-upgrade");
        assert!(!is_harmless || errors(&document) > 0 || errors(&after) == 0, "{:?} spoils {text:?}", fix.title);
    }
}

#[cfg(test)]
mod tests {
    use super::{SEPARATOR, exercise};
    use crate::testing::files::{config, valid_file};
    use proptest::prelude::*;
    use proptest::sample::select;

    proptest! {
        #![proptest_config(config(150))]

        #[test]
        fn every_feature_survives_edits(
            text in valid_file(1..3),
            edits in prop::collection::vec((any::<[u8; 2]>(), 0..3_u8, select(&b"\"{}[],:\\/*'\n x0"[..])), 0..4),
        ) {
            let edits = edits.into_iter().flat_map(|([low, high], len, new)| [SEPARATOR, low, high, len, new]);
            exercise(&text.bytes().chain(edits).collect::<Vec<u8>>());
        }
    }
}
