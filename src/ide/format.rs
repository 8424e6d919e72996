//! Format Document.

use std::path::Path;

use dprint_plugin_json::configuration::{ConfigurationBuilder, TrailingCommaKind};

use crate::document::Document;

/// Wide enough that an effect on one line stays there, however deep the indentation.
const LINE_WIDTH: u32 = 200;

/// The formatted text, unless it is the same or is not JSON with comments.
pub fn format(document: &Document, indent_width: u8, use_tabs: bool) -> Option<String> {
    // The formatter would misread what only the game forgives.
    let is_json = |piece| document.visit(piece, |subject| Some(subject.piece.problems.is_empty())) == Some(true);
    if document.is_broken() || !document.pieces().all(is_json) {
        return None;
    }
    let configuration = ConfigurationBuilder::new()
        .line_width(LINE_WIDTH)
        .indent_width(indent_width)
        .use_tabs(use_tabs)
        .trailing_commas(TrailingCommaKind::Never)
        .comment_line_force_space_after_slashes(false)
        .build();
    let old = document.text().to_string();
    let unix = old.replace("\r\n", "\n").replace('\r', "\n");
    let formatted = dprint_plugin_json::format_text(Path::new("cards.json"), &unix, &configuration).ok()?;
    Some(formatted.unwrap_or(unix).replace('\n', document.line_end())).filter(|new| *new != old)
}

#[cfg(test)]
mod tests {
    use super::format;
    use crate::rules::SAMPLE;
    use crate::testing::{document, plain_card, sample_with};

    #[test]
    fn keeps_comments_line_ends_and_one_line_effects() {
        let commented = sample_with("\"cost\": 1,", "//why\n      \"cost\": 1, /* é */");
        let compact = plain_card("SELF", "\\u00e9", r#"{ "type": "BLOCK", "value": 5, "duration": 0 }"#);
        for tidy in [commented.replace('\n', "\r\n"), commented, compact] {
            let messy = tidy.replace("  ", " ").replace("\": ", "\":");
            assert_eq!(format(&document(&messy), 2, false).unwrap(), tidy);
            assert_eq!(format(&document(&tidy), 2, false), None);
        }
        assert_eq!(format(&document(SAMPLE), 4, true).unwrap(), SAMPLE.replace("  ", "\t"));
    }

    #[test]
    fn leaves_broken_and_loose_text_alone() {
        for broken in ["\"cost\"   1,", "\"cost\":   1", "cost:   1,", "\"cost\":   007,"] {
            assert_eq!(format(&document(&sample_with("\"cost\": 1,", broken)), 2, false), None, "{broken}");
        }
    }
}
