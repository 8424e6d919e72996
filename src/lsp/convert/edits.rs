//! Converts edits to the protocol's text edits and snippets.

use std::collections::HashMap;

use itertools::Itertools;
use tower_lsp::lsp_types::TextEdit;

use super::positions::Positions;
use crate::cards::syntax::{Edit, TabStop, escape};
use crate::lsp::view::CardsView;

pub fn text_edit(positions: Positions, edit: &Edit) -> TextEdit {
    TextEdit::new(positions.range(edit.span), edit.new.text.clone())
}

/// The edit's text in snippet syntax. Returns `None` if it has no tab stops, or a snippet would indent it wrongly.
///
/// Editors indent a snippet's later lines like its first, so that indentation is removed.
pub fn snippet_text(view: CardsView, edit: &Edit) -> Option<String> {
    if edit.new.stops().is_empty() {
        return None;
    }
    let mut order: Vec<&TabStop> = edit.new.stops().iter().map(|(stop, _)| stop).unique().collect();
    order.sort_by_key(|stop| matches!(stop, TabStop::Optional(_)));
    let mut snippet = String::new();
    let mut first_with_text: HashMap<&str, &TabStop> = HashMap::new();
    for (stop, text) in edit.new.parts() {
        let number = order.iter().take_while(|&&earlier| Some(earlier) != stop).count() + 1;
        snippet.push_str(&match stop {
            None => escaped(text, "\\$"),
            Some(TabStop::Choice { names, .. }) if view.support().snippet_choices => {
                format!("${{{number}|{}|}}", names.iter().map(|name| escaped(&escape(name), "\\,|")).join(","))
            }
            Some(_) if text.is_empty() => format!("${{{number}}}"),
            // LSP4IJ would link it to the other stop with this text. It never links a choice.
            Some(stop) if view.support().is_lsp4ij && *first_with_text.entry(text).or_insert(stop) != stop => {
                format!("${{{number}|{}|}}", escaped(text, "\\,|"))
            }
            Some(_) => format!("${{{number}:{}}}", escaped(text, "\\$}")),
        });
    }

    let (indent, line_end) = (view.document.indent_at(edit.span.start), view.document.line_end());
    let mut lines = snippet.split(line_end);
    let mut relative = lines.next()?.to_owned();
    for line in lines {
        relative.push('\n');
        relative.push_str(line.strip_prefix(&indent)?);
    }
    Some(relative)
}

fn escaped(text: &str, special: &str) -> String {
    text.chars().flat_map(|c| special.contains(c).then_some('\\').into_iter().chain([c])).collect()
}
